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
from .configuration_breakpoint import FALSE, LABELS, NO_LABEL, TRUE, UNKNOWN, BreakpointConfig

AT_MOST_ONE, EQUIVALENT, PERSISTS = CONSTRAINT_KINDS = "at-most-one", "equivalent", "persists"

_LABEL_WORDS = {"true": TRUE, "yes": TRUE, "false": FALSE, "no": FALSE, "unknown": UNKNOWN, "maybe": UNKNOWN}


def add_structure(example: Mapping[str, Any], config: BreakpointConfig) -> dict[str, Any]:
    """An example is one story, or under `stories` a pair, one of which has two sentences in conflict."""
    if is_built(example, "plausible"):
        return dict(example)
    if example.get("stories") is None:
        stories = [_story(example, config)]
    else:
        stories = [_story(as_mapping(item, "stories"), config) for item in as_list(example["stories"], "stories")]
        if len(stories) != 2 or min(len(story["sentences"]) for story in stories) < 2:
            raise InputError("field 'stories' must have two stories, each of two sentences or more")
    plausible, conflict = None, [as_index(index, "conflict") for index in optional_list(example, "conflict")]
    if len(stories) == 2 and example.get("plausible") is not None:
        plausible = _below(2, example["plausible"], "plausible")
        if conflict and not (
            len(conflict) == 2 and conflict[0] < conflict[1] < len(stories[1 - plausible]["sentences"])
        ):
            raise InputError(f"field 'conflict' must be two sentences of the other story, in order; got {conflict}")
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
    word = "" if value is None else str(value).strip().lower()
    if word and word not in _LABEL_WORDS:
        why = ", since layouts number their labels differently" if word.replace(".", "").isdecimal() else ""
        raise InputError(f"field {field!r} is {describe(value)}; write true, false or unknown{why}")
    return _LABEL_WORDS.get(word, NO_LABEL)


def _story(example: Mapping[str, Any], config: BreakpointConfig) -> dict[str, Any]:
    given = require(example, "story", "sentences")
    texts = as_texts(given, "story") if isinstance(given, list | tuple) else [as_text(given, "story")]
    listed = example.get("propositions") if example.get("questions") else require(example, "propositions")
    propositions = as_texts([] if listed is None else listed, "propositions")
    config.check_limit("max_propositions", len(propositions), "propositions")
    config.check_limit("max_characters", sum(map(len, texts + propositions)), "characters")
    if not isinstance(given, list | tuple):
        texts = [texts[0][start:end] for start, end in sentence_spans(texts[0], config.language)]
    if not texts:
        raise InputError("field 'story' has no sentences")
    config.check_limit("max_sentences", len(texts), "sentences")
    config.check_limit("max_beliefs", len(texts) * len(propositions), "beliefs")
    return {
        "sentences": texts,
        "propositions": propositions,
        "labels": _labels(optional_list(example, "labels"), len(texts), len(propositions)),
        "constraints": [
            _constraint(item, f"constraints[{index}]", len(propositions))
            for index, item in enumerate(optional_list(example, "constraints"))
        ],
        "questions": [
            _question(item, f"questions[{index}]", len(texts), len(propositions))
            for index, item in enumerate(optional_list(example, "questions"))
        ],
    }


def _labels(rows: list[Any], sentences: int, propositions: int) -> list[list[int]]:
    if rows and len(rows) != sentences:
        raise InputError(f"field 'labels' has {len(rows)} rows, and the story has {sentences} sentences")
    for index, row in enumerate(rows):
        if len(as_list(row, f"labels[{index}]")) != propositions:
            raise InputError(f"field 'labels[{index}]' has {len(row)} labels for {propositions} propositions")
    return [[as_label(value, f"labels[{index}]") for value in row] for index, row in enumerate(rows)]


def _constraint(item: object, field: str, propositions: int) -> dict[str, Any]:
    constraint = as_mapping(item, field)
    members = [_below(propositions, index, field) for index in as_list(constraint.get("propositions"), field)]
    kind = constraint.get("kind")
    if kind not in CONSTRAINT_KINDS or (kind != AT_MOST_ONE and len(members) != 2):
        raise InputError(
            f"field {field!r} must be of kind at-most-one, or equivalent or persists with two propositions"
        )
    return {"kind": kind, "propositions": members}


def _question(item: object, field: str, sentences: int, propositions: int) -> dict[str, Any]:
    """Each of `options` ties an answer to a proposition's label, so that beliefs can answer without a decoder."""
    question = as_mapping({"question": item} if isinstance(item, str) else item, field)
    options = [as_mapping(option, f"{field}.options") for option in optional_list(question, "options")]
    after = question.get("sentence")
    return {
        "question": as_text(question.get("question"), f"{field}.question"),
        "sentence": sentences - 1 if after is None else _below(sentences, after, f"{field}.sentence"),
        "answer": optional_text(question, "answer"),
        "kind": optional_text(question, "kind"),
        "options": [
            {
                "answer": as_text(option.get("answer"), f"{field}.options.answer"),
                "proposition": _below(propositions, option.get("proposition"), f"{field}.options.proposition"),
                "label": as_label(option.get("label", LABELS[TRUE]), f"{field}.options.label") % len(LABELS),
            }
            for option in options
        ],
    }


def _below(count: int, value: object, field: str) -> int:
    if (index := as_index(value, field)) >= count:
        raise InputError(f"field {field!r} names number {index}; expected 0 to {count - 1}")
    return index
