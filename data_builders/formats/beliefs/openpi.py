"""OpenPI-C's procedures. After a step, each new state that it brings about is true, and the old one is false."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from edgewise.modeling.common.inputs import as_index, as_list, as_text, as_texts, describe, require

from ...errors import DataError
from ...io.cells import text_or_list_cell
from ...io.records import Record, join_rows
from ..base.format import Credit, Example, Format, normalize_text, with_lists
from .tables import SentenceLabels, story_example

_CREDIT = Credit("OpenPI-C", "Wu, Li and Ji (2023), from OpenPI by Tandon et al. (2020); text by wikiHow", "other")

_DETERMINERS = "a an the my your his her its our their some each this that these those".split()
_PRONOUNS = "i you he she it we they".split()
_PLURAL_WORDS = "you we they people children men women feet teeth".split()
_SINGULAR_ENDINGS = ("ss", "us", "is", "gas")
_PREPOSITION = re.compile(r" (?:of|in|on|for|with|from) ")
# "The pan is higher" would not say what is higher.
_DEGREES = "high higher low lower more less greater increased decreased reduced normal same changed unchanged".split()


def state_proposition(entity: str, attribute: str, state: str) -> str:
    """Word a state as a plain sentence. The attribute is named only where the state is a bare degree.

    Example:
        >>> state_proposition("eggs", "location", "now in the pan")
        'The eggs are in the pan'
        >>> state_proposition("the pan", "temperature", "higher")
        'The temperature of the pan is higher'
    """
    subject = normalize_text(entity)
    state = normalize_text(state).removeprefix("now ")
    first_word = subject.partition(" ")[0].lower()
    if first_word not in _DETERMINERS and subject.lower() not in _PRONOUNS:
        subject = f"the {subject}"

    if state.lower() in _DEGREES:
        return f"The {normalize_text(attribute)} of {subject} is {state}"
    return f"{subject[0].upper()}{subject[1:]} {_form_of_be(subject)} {state}"


def _form_of_be(subject: str) -> str:
    head_noun = _PREPOSITION.split(subject.lower())[0].split()[-1]
    if head_noun == "i":
        return "am"
    has_plural_ending = head_noun.endswith("s") and not head_noun.endswith(_SINGULAR_ENDINGS)
    return "are" if has_plural_ending or head_noun in _PLURAL_WORDS else "is"


def _procedure_of(identifier: Any) -> Any:
    """A step's id is `[procedure, number]`. One that is damaged names none here, and is refused with its row."""
    with suppress(DataError):
        identifier = text_or_list_cell(identifier, "id")
    return identifier[0] if isinstance(identifier, list) and identifier else None


def _parse(record: Record) -> Iterator[Example]:
    rows: list[Record] = record.value
    sentences = []
    labels_by_sentence = []
    notes: list[str] = []
    for step, row in enumerate(rows, start=1):
        with row.placing():
            fields = with_lists(row, "id", "answers")
            identifier = as_list(require(fields, "id"), "id")
            if len(identifier) != 2 or as_index(identifier[1], "id[1]") != step:
                raise DataError(f"field 'id' must be [procedure, {step}], the next step; got {describe(identifier)}")
            sentences.append(as_text(require(fields, "query"), "query"))
            step_labels = _step_labels(as_list(require(fields, "answers"), "answers"))
        labels_by_sentence.append(step_labels)
        notes += ["state_both_old_and_new"] * list(step_labels.values()).count(None)
    procedure = _procedure_of(rows[0].get("id"))
    yield story_example(sentences, labels_by_sentence) | {"id": procedure, "builder_notes": notes}


def _step_labels(changes: list[Any]) -> SentenceLabels:
    """A state that one change leaves and another reaches has no label."""
    labels: SentenceLabels = {}
    for index, change in enumerate(changes):
        parts = as_texts(change, f"answers[{index}]")
        if len(parts) != 4:
            raise DataError(f"field 'answers[{index}]' must be [entity, attribute, before, after]")
        entity, attribute, old_state, new_state = parts
        for state, label in [(old_state, "false"), (new_state, "true")]:
            proposition = state_proposition(entity, attribute, state)
            agrees = labels.get(proposition, label) == label
            labels[proposition] = label if agrees else None
    return labels


OPENPI = Format(
    name="openpi",
    method="breakpoint",
    parse=_parse,
    fields=("id.1", "query", "answers"),
    absent_fields=("context", "context_tokens", "story", "sentences", "stories", "text"),
    group_rows=join_rows("id", read_key=_procedure_of),
    credit=_CREDIT,
)
