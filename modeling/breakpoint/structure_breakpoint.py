"""From a story and its propositions to sentences and a checked table of labels."""

from collections.abc import Mapping
from typing import Any

from ..common.configuration_reader import FORMAT_VERSION
from ..common.errors import InputError
from ..common.inputs import (
    as_index,
    as_list,
    as_mapping,
    as_text,
    as_texts,
    builder_notes,
    describe,
    is_built,
    optional_list,
    optional_text,
    require,
)
from ..text.sentences import sentence_spans
from .configuration_breakpoint import FALSE, NO_LABEL, TRUE, UNKNOWN, BreakpointConfig

AT_MOST_ONE = "at-most-one"  # of these propositions is true
EQUIVALENT = "equivalent"  # two propositions have the same label
PERSISTS = "persists"  # an effect of one sentence is a precondition of a later one
CONSTRAINT_KINDS = (AT_MOST_ONE, EQUIVALENT, PERSISTS)

_LABEL_OF_WORD = {"true": TRUE, "yes": TRUE, "false": FALSE, "no": FALSE, "unknown": UNKNOWN, "maybe": UNKNOWN}

# What `add_structure` gives a built dataset, beside the columns that every method has.
DATASET_COLUMNS = {
    "stories": [
        {
            "sentences": ["string"],
            "propositions": ["string"],
            "labels": [["int8"]],
            "constraints": [{"kind": "string", "propositions": ["int32"]}],
            "questions": [
                {
                    "question": "string",
                    "sentence": "int32",
                    "answer": "string",
                    "kind": "string",
                    "options": [{"answer": "string", "proposition": "int32", "label": "int8"}],
                }
            ],
        }
    ],
    "plausible": "int32",
    "conflict": ["int32"],
}


def add_structure(example: Mapping[str, Any], config: BreakpointConfig) -> dict[str, Any]:
    """Check an example, and split its stories into sentences.

    Args:
        example: One story with its propositions; or under `stories` a pair, one of which has two sentences in
            conflict. A row of a built dataset passes as it is.
        config: Gives the language and the limits.

    Returns:
        A row of a built dataset, which has its one or two stories under `stories`.

    Example:
        >>> example = {"story": "Ana left. It rained.", "propositions": ["Ana is here"]}
        >>> add_structure(example, BreakpointConfig())["stories"][0]["sentences"]
        ['Ana left.', 'It rained.']
    """
    if is_built(example, "plausible"):
        return dict(example)
    is_pair = example.get("stories") is not None
    stories = _pair_of_stories(example["stories"], config) if is_pair else [_story(example, config)]

    conflict = [as_index(index, "conflict") for index in optional_list(example, "conflict")]
    plausible = None
    if is_pair and example.get("plausible") is not None:
        plausible = _index_below(len(stories), example["plausible"], "plausible")
        _check_conflict(conflict, faulty_story=stories[1 - plausible])

    return {
        "id": optional_text(example, "id"),
        "group": optional_text(example, "group"),
        "stories": stories,
        "plausible": plausible,
        "conflict": conflict,
        "length": sum(len(story["sentences"]) for story in stories),
        "notes": builder_notes(example),
        "format_version": FORMAT_VERSION,
    }


def as_label(value: object, field: str) -> int:
    """The index in `LABELS` of a word such as "true" or "maybe", or `NO_LABEL` for a blank."""
    word = "" if value is None else str(value).strip().lower()
    if not word:
        return NO_LABEL
    if word not in _LABEL_OF_WORD:
        is_number = word.replace(".", "").isdecimal()
        reason = ", since layouts number their labels differently" if is_number else ""
        raise InputError(f"field {field!r} is {describe(value)}; write true, false or unknown{reason}")
    return _LABEL_OF_WORD[word]


def _pair_of_stories(value: object, config: BreakpointConfig) -> list[dict[str, Any]]:
    stories = [_story(as_mapping(item, "stories"), config) for item in as_list(value, "stories")]
    if len(stories) != 2 or any(len(story["sentences"]) < 2 for story in stories):
        raise InputError("field 'stories' must have two stories, each of two sentences or more")
    return stories


def _check_conflict(conflict: list[int], faulty_story: Mapping[str, Any]) -> None:
    if not conflict:
        return
    if len(conflict) != 2 or not conflict[0] < conflict[1] < len(faulty_story["sentences"]):
        raise InputError(f"field 'conflict' must be two sentences of the other story, in order; got {conflict}")


def _story(example: Mapping[str, Any], config: BreakpointConfig) -> dict[str, Any]:
    story = require(example, "story", "sentences")
    is_split = isinstance(story, list | tuple)
    texts = as_texts(story, "story") if is_split else [as_text(story, "story")]
    propositions = _propositions(example)

    # Before splitting, so that a huge input is refused quickly.
    config.check_limit("max_propositions", len(propositions), "propositions")
    config.check_limit("max_characters", sum(map(len, texts + propositions)), "characters")
    sentences = texts if is_split else _split_sentences(texts[0], config.language)
    if not sentences:
        raise InputError("field 'story' has no sentences")
    config.check_limit("max_sentences", len(sentences), "sentences")
    config.check_limit("max_beliefs", len(sentences) * len(propositions), "beliefs")

    labels = _labels(optional_list(example, "labels"), len(sentences), len(propositions))
    constraints = []
    for index, item in enumerate(optional_list(example, "constraints")):
        constraints.append(_constraint(item, f"constraints[{index}]", len(propositions)))
    questions = []
    for index, item in enumerate(optional_list(example, "questions")):
        questions.append(_question(item, f"questions[{index}]", len(sentences), len(propositions)))

    return {
        "sentences": sentences,
        "propositions": propositions,
        "labels": labels,
        "constraints": constraints,
        "questions": questions,
    }


def _propositions(example: Mapping[str, Any]) -> list[str]:
    """A story with questions may have none."""
    if example.get("questions") and example.get("propositions") is None:
        return []
    return as_texts(require(example, "propositions"), "propositions")


def _split_sentences(text: str, language: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, language)]


def _labels(rows: list[Any], num_sentences: int, num_propositions: int) -> list[list[int]]:
    if rows and len(rows) != num_sentences:
        raise InputError(f"field 'labels' has {len(rows)} rows, and the story has {num_sentences} sentences")
    labels = []
    for index, row in enumerate(rows):
        field = f"labels[{index}]"
        values = as_list(row, field)
        if len(values) != num_propositions:
            raise InputError(f"field {field!r} has {len(values)} labels for {num_propositions} propositions")
        labels.append([as_label(value, field) for value in values])
    return labels


def _constraint(item: object, field: str, num_propositions: int) -> dict[str, Any]:
    constraint = as_mapping(item, field)
    kind = constraint.get("kind")
    members = [_index_below(num_propositions, index, field) for index in as_list(constraint.get("propositions"), field)]
    if kind not in CONSTRAINT_KINDS or (kind != AT_MOST_ONE and len(members) != 2):
        raise InputError(
            f"field {field!r} must be of kind at-most-one, or equivalent or persists with two propositions"
        )
    return {"kind": kind, "propositions": members}


def _question(item: object, field: str, num_sentences: int, num_propositions: int) -> dict[str, Any]:
    """A question is asked after its `sentence`, which is the last unless given."""
    question = {"question": item} if isinstance(item, str) else as_mapping(item, field)
    sentence = num_sentences - 1
    if question.get("sentence") is not None:
        sentence = _index_below(num_sentences, question["sentence"], f"{field}.sentence")
    options = optional_list(question, "options")
    return {
        "question": as_text(question.get("question"), f"{field}.question"),
        "sentence": sentence,
        "answer": optional_text(question, "answer"),
        "kind": optional_text(question, "kind"),
        "options": [_option(option, f"{field}.options", num_propositions) for option in options],
    }


def _option(item: object, field: str, num_propositions: int) -> dict[str, Any]:
    """Ties an answer to a proposition's label, true unless given, so that beliefs can answer without a decoder."""
    option = as_mapping(item, field)
    label = as_label(option.get("label"), f"{field}.label")
    return {
        "answer": as_text(option.get("answer"), f"{field}.answer"),
        "proposition": _index_below(num_propositions, option.get("proposition"), f"{field}.proposition"),
        "label": TRUE if label == NO_LABEL else label,
    }


def _index_below(count: int, value: object, field: str) -> int:
    index = as_index(value, field)
    if index >= count:
        raise InputError(f"field {field!r} names number {index}; expected 0 to {count - 1}")
    return index
