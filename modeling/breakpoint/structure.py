"""From a story and its propositions to sentences and a checked table of labels.

A reader refuses a story that is not in one of its `known_languages`, and passes over a lone foreign sentence.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from ..common.batches import ColumnType
from ..common.errors import InputError
from ..common.inputs import (
    Edits,
    as_index,
    as_list,
    as_mapping,
    as_phrase,
    as_text,
    as_texts,
    builder_notes,
    cannot_rebuild,
    count_characters,
    describe,
    digest,
    find_edits,
    is_built,
    optional_list,
    optional_text,
    plain_example,
    plain_values,
    reading_column,
    require,
)
from ..common.migrations import FORMAT_VERSION, migrate_row
from ..text.languages import language_name, unknown_language
from ..text.sentences import sentence_spans
from .configuration_breakpoint import FALSE, LABELS, NO_LABEL, TRUE, UNKNOWN, BreakpointConfig
from .texts import as_propositions, as_row, as_slots
from .types import Constraint, Option, Question, Story

AT_MOST_ONE = "at-most-one"  # of these propositions is true
EQUIVALENT = "equivalent"  # two propositions have the same label
IMPLIES = "implies"  # the last proposition is true wherever all the others are
PERSISTS = "persists"  # an effect of one sentence is a precondition of a later one
CONSTRAINT_KINDS = (AT_MOST_ONE, EQUIVALENT, IMPLIES, PERSISTS)

UNREAD = ""  # What the model is given in place of a foreign sentence.
SENTENCES_PER_CHECK = 20  # A short sentence shows its language only among others: the story's last this many.

_LABEL_OF_WORD = {"true": TRUE, "yes": TRUE, "false": FALSE, "no": FALSE, "unknown": UNKNOWN, "maybe": UNKNOWN}
_WORD_OF_LABEL = {NO_LABEL: None, **dict(enumerate(LABELS))}
_STORY_FIELDS = ("story", "sentences", "propositions", "slots", "labels", "constraints", "questions")

# What `add_structure` gives a built dataset, beside the columns that every method has.
DATASET_COLUMNS: dict[str, ColumnType] = {
    "stories": [
        {
            "sentences": ["string"],
            "separators": ["string"],  # The white space between the sentences. None if they came split.
            "propositions": ["string"],
            "slots": ["string"],
            "labels": [[LABELS]],
            "constraints": [{"kind": "string", "propositions": ["int32"]}],
            "questions": [
                {
                    "question": "string",
                    "sentence": "int32",
                    "answer": "string",
                    "kind": "string",
                    "options": [{"answer": "string", "proposition": "int32", "label": LABELS}],
                }
            ],
        }
    ],
    "plausible": "int32",
    "conflict": ["int32"],
    "language": "string",
    "digests": {"sentences": "string", "labels": "string"},
}


def add_structure(example: Mapping[str, Any], config: BreakpointConfig) -> dict[str, Any]:
    """Check an example, and split its stories into sentences.

    Args:
        example: One story with its propositions or slots; or under `stories` a pair, one of which has two
            sentences in conflict. A built row is checked again if it was edited, and split again if its language was
            another.
        config: Gives the language and the limits.

    Returns:
        A row of a built dataset, which has its one or two stories under `stories`.

    Example:
        >>> example = {"story": "Ana left. It rained.", "propositions": ["Ana is here"]}
        >>> add_structure(example, BreakpointConfig())["stories"][0]["sentences"]
        ['Ana left.', 'It rained.']
    """
    if is_built(example, "plausible"):
        return _up_to_date(migrate_row(example, config.method), config)

    example = plain_example(example)
    if example.get("stories") is None:
        stories = [_story(example, config)]
    else:
        stories = _pair_of_stories(example["stories"], config)
    return {
        "id": optional_text(example, "id"),
        "group": optional_text(example, "group"),
        **_columns(stories, example, config),
        "notes": builder_notes(example),
        "format_version": FORMAT_VERSION,
    }


def as_label(value: object, field: str) -> int:
    """The index in `LABELS` of a word such as "true" or "maybe", or `NO_LABEL` for a blank."""
    value = plain_values(value)
    word = "" if value is None else str(value).strip().lower()
    if not word:
        return NO_LABEL
    if word not in _LABEL_OF_WORD:
        is_number = word.replace(".", "").isdecimal()
        reason = ", since layouts number their labels differently" if is_number else ""
        raise InputError(f"field {field!r} is {describe(value)}; write true, false or unknown{reason}")
    return _LABEL_OF_WORD[word]


def readable_sentences(sentences: Sequence[str], known_languages: Sequence[str]) -> list[str]:
    """The sentences, with `UNREAD` in place of each that is surely in another language."""
    return [UNREAD if unknown_language(sentence, known_languages) else sentence for sentence in sentences]


def unread_indices(readable: Sequence[str]) -> list[int]:
    return [index for index, sentence in enumerate(readable) if sentence == UNREAD]


def check_story_language(
    readable: Sequence[str], unread: Sequence[str], propositions: Sequence[str], known_languages: Sequence[str]
) -> None:
    """Refuse a story that is foreign as a whole. `readable` is from `readable_sentences`, and lacks the `unread`."""
    if not known_languages:
        return
    if len(unread) > max(1, len(readable) / 2):
        _check_language(unread[0], "the story", known_languages)
    latest = readable[-SENTENCES_PER_CHECK:]
    _check_language("\n".join(latest), "the story", known_languages)
    claims = [f"{proposition}." for proposition in propositions[:SENTENCES_PER_CHECK]]  # Or a short one is a label.
    _check_language("\n".join([*latest, *claims]), "the story", known_languages)


def check_proposition_languages(propositions: Sequence[str], known_languages: Sequence[str]) -> None:
    """Refuse a proposition that is surely in another language."""
    if known_languages:
        for proposition in propositions:
            _check_language(proposition, f"the proposition {describe(proposition)}", known_languages)


def _columns(stories: list[Story], example: Mapping[str, Any], config: BreakpointConfig) -> dict[str, Any]:
    conflict = [as_index(index, "conflict") for index in optional_list(example, "conflict")]
    plausible = None
    if len(stories) == 2 and example.get("plausible") is not None:
        plausible = _index_below(len(stories), example["plausible"], "plausible")
        _check_conflict(conflict, faulty_story=stories[1 - plausible])
    columns = {
        "stories": stories,
        "plausible": plausible,
        "conflict": conflict,
        "language": config.language,
        "length": sum(len(story["sentences"]) for story in stories),
    }
    return {**columns, "digests": _digests(columns)}


def _digests(row: Mapping[str, Any]) -> dict[str, str]:
    with reading_column("stories"):
        sentences = [story.get("sentences") for story in row["stories"]]
    return {"sentences": digest(sentences), "labels": digest(row["stories"], row["plausible"], row.get("conflict"))}


def _up_to_date(row: dict[str, Any], config: BreakpointConfig) -> dict[str, Any]:
    """A built row, checked as a raw one is if it was edited or is of another language."""
    edits = find_edits(row, _digests(row), settings=("language",))
    given_fields = {name: row[name] for name in _STORY_FIELDS if row.get(name) is not None}
    if edits.is_intact and row.get("language") == config.language and not given_fields:
        for story in row["stories"]:
            _check_size(story["sentences"], [*story["propositions"], *optional_list(story, "slots")], config)
        return row

    with reading_column("stories"):
        raw_stories = [_raw_story(story) for story in row["stories"]]
    if len(raw_stories) == 1 and given_fields and not edits.touch("labels"):
        # A story's fields were set beside `stories`, where a raw example has them.
        raw_stories[0] |= given_fields
    stories = [_story(raw_stories[0], config)] if len(raw_stories) == 1 else _pair_of_stories(raw_stories, config)
    for story, raw_story in zip(stories, raw_stories, strict=True):
        if raw_story.get("story") is None and "sentences" not in given_fields:
            _restore_split(story, raw_story.get("separators"), row, edits, config)
    kept_columns = {name: value for name, value in row.items() if name not in _STORY_FIELDS}
    return kept_columns | _columns(stories, row, config)


def _raw_story(story: Mapping[str, Any]) -> dict[str, Any]:
    """A built story with its labels as words again."""
    labels = [[_WORD_OF_LABEL.get(label, label) for label in row] for row in optional_list(story, "labels")]
    questions = []
    for question in optional_list(story, "questions"):
        if isinstance(question, Mapping):
            options = optional_list(question, "options")
            options = [{**each, "label": _WORD_OF_LABEL.get(each.get("label"), each.get("label"))} for each in options]
            question = {**question, "options": options}
        questions.append(question)
    return {**story, "labels": labels, "questions": questions}


def _restore_split(
    story: Story, given_separators: object, row: Mapping[str, Any], edits: Edits, config: BreakpointConfig
) -> None:
    """Split a story that came as one text in the config's language, in place. Edited sentences count as given split."""
    if given_separators is None or edits.touch("sentences"):
        return
    separators = as_texts(given_separators, "separators", allow_blank=True)
    if len(separators) != len(story["sentences"]) - 1:
        return
    story["separators"] = separators
    if row.get("language") == config.language:
        return
    text = "".join(sentence + space for sentence, space in zip(story["sentences"], [*separators, ""], strict=True))
    sentences, story["separators"] = _split_sentences(text, config.language)
    has_labels_by_sentence = story["labels"] or story["questions"] or row.get("conflict")
    if sentences != story["sentences"] and has_labels_by_sentence:
        raise cannot_rebuild(f"language={config.language} splits its story otherwise, and its labels go by sentence")
    _check_size(sentences, story["propositions"], config)
    story["sentences"] = sentences


def _pair_of_stories(value: object, config: BreakpointConfig) -> list[Story]:
    items = as_list(value, "stories")
    stories = [_story(plain_example(as_mapping(item, "stories")), config) for item in items if len(items) == 2]
    if not stories or any(len(story["sentences"]) < 2 for story in stories):
        raise InputError("field 'stories' must have two stories, each of two sentences or more")
    return stories


def _check_conflict(conflict: list[int], faulty_story: Story) -> None:
    if not conflict:
        return
    if len(conflict) != 2 or not conflict[0] < conflict[1] < len(faulty_story["sentences"]):
        raise InputError(f"field 'conflict' must be two sentences of the other story, in order; got {conflict}")


def _story(example: Mapping[str, Any], config: BreakpointConfig) -> Story:
    story = require(example, "story", "sentences")
    is_split = isinstance(story, list | tuple)
    propositions = _given_propositions(example)
    slots = optional_list(example, "slots")
    _check_size(story if is_split else [story], propositions + slots, config)  # A huge input is refused quickly.
    propositions, slots = as_propositions(propositions), as_slots(slots)
    if is_split:
        sentences, separators = [as_row(item, f"story[{index}]") for index, item in enumerate(story)], None
    else:
        sentences, separators = _split_sentences(as_text(story, "story"), config.language)
    _check_size(sentences, propositions + slots, config)
    if not sentences:
        raise InputError("field 'story' has no sentences")

    labels = _labels(optional_list(example, "labels"), len(sentences), len(propositions))
    constraints = []
    for index, item in enumerate(optional_list(example, "constraints")):
        constraints.append(_constraint(item, f"constraints[{index}]", len(propositions)))
    questions = []
    config.check_limit("max_propositions", len(optional_list(example, "questions")), "questions")
    for index, item in enumerate(optional_list(example, "questions")):
        questions.append(_question(item, f"questions[{index}]", len(sentences), len(propositions)))

    return {
        "sentences": sentences,
        "separators": separators,
        "propositions": propositions,
        "slots": slots,
        "labels": labels,
        "constraints": constraints,
        "questions": questions,
    }


def _check_size(sentences: Sequence[object], propositions: Sequence[object], config: BreakpointConfig) -> None:
    config.check_limit("max_propositions", len(propositions), "propositions")
    config.check_limit("max_sentences", len(sentences), "sentences")
    config.check_limit("max_characters", count_characters(sentences) + count_characters(propositions), "characters")
    config.check_limit("max_beliefs", len(sentences) * len(propositions), "beliefs")


def _given_propositions(example: Mapping[str, Any]) -> list[Any]:
    """A story with questions or slots may have none."""
    if (example.get("questions") or example.get("slots")) and example.get("propositions") is None:
        return []
    return as_list(require(example, "propositions"), "propositions")


def _split_sentences(text: str, language: str) -> tuple[list[str], list[str]]:
    """The sentences, and the white space between each and the next."""
    spans = sentence_spans(text, language, whole_messages=True)
    separators = [text[end:next_start] for (_, end), (next_start, _) in pairwise(spans)]
    return [text[start:end] for start, end in spans], separators


def _labels(rows: list[Any], num_sentences: int, num_propositions: int) -> list[list[int]]:
    if rows and num_sentences == 1 and not any(isinstance(row, list | tuple) for row in rows):
        rows = [rows]  # A story of one sentence may give its only row bare.
    if rows and len(rows) != num_sentences:
        raise InputError(f"field 'labels' has {len(rows)} rows, and the story has {num_sentences} sentences")
    labels = []
    for index, row in enumerate(rows):
        field = f"labels[{index}]"
        values = as_list(row, field)
        if len(values) != num_propositions:
            raise InputError(f"field {field!r} has {len(values)} labels for {num_propositions} propositions")
        labels.append(_row_of_labels(values, field))
    return labels


def _row_of_labels(values: list[Any], field: str) -> list[int]:
    """A data set has millions of labels, nearly always the bare words, and those are only looked up."""
    try:
        return [_LABEL_OF_WORD[value] for value in values]
    except (KeyError, TypeError):
        return [as_label(value, field) for value in values]


def _constraint(item: object, field: str, num_propositions: int) -> Constraint:
    constraint = as_mapping(item, field)
    kind = constraint.get("kind")
    members = [_index_below(num_propositions, index, field) for index in as_list(constraint.get("propositions"), field)]
    if kind not in CONSTRAINT_KINDS:
        raise InputError(f"field {field!r} must have a kind among {', '.join(CONSTRAINT_KINDS)}; got {describe(kind)}")
    if kind in (EQUIVALENT, PERSISTS) and len(members) != 2:
        raise InputError(f"field {field!r} is of kind {kind}, which takes two propositions; got {members}")
    if kind == IMPLIES and (len(members) < 2 or members[-1] in members[:-1]):
        raise InputError(f"field {field!r} must list its premises, and then another as its conclusion; got {members}")
    return {"kind": kind, "propositions": members}


def _question(item: object, field: str, num_sentences: int, num_propositions: int) -> Question:
    """A question is asked after its `sentence`, which is the last unless given."""
    question = {"question": item} if isinstance(item, str) else as_mapping(item, field)
    sentence = num_sentences - 1
    if question.get("sentence") is not None:
        sentence = _index_below(num_sentences, question["sentence"], f"{field}.sentence")
    options = optional_list(question, "options")
    return {
        "question": as_phrase(question.get("question"), f"{field}.question"),
        "sentence": sentence,
        "answer": optional_text(question, "answer"),
        "kind": optional_text(question, "kind"),
        "options": [_option(option, f"{field}.options", num_propositions) for option in options],
    }


def _option(item: object, field: str, num_propositions: int) -> Option:
    """Ties an answer to a proposition's label, true unless given, so that beliefs can answer without a decoder."""
    option = as_mapping(item, field)
    label = as_label(option.get("label"), f"{field}.label")
    return {
        "answer": as_phrase(option.get("answer"), f"{field}.answer"),
        "proposition": _index_below(num_propositions, option.get("proposition"), f"{field}.proposition"),
        "label": TRUE if label == NO_LABEL else label,
    }


def _index_below(count: int, value: object, field: str) -> int:
    index = as_index(value, field)
    if index >= count:
        raise InputError(f"field {field!r} names number {index}; expected 0 to {count - 1}")
    return index


def _check_language(text: str, what: str, known_languages: Sequence[str]) -> None:
    language = unknown_language(text, known_languages)
    if language is not None:
        known = " and ".join(map(language_name, known_languages))
        raise InputError(
            f"{what} is in {language}, and this reader knows only {known}; translate it, or train a reader whose "
            "known_languages include it"
        )
