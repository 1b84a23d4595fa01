"""TRIP's pairs of stories, from the official layout and CGLI's. Scoring reads these too, so this needs no torch."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...errors import EXCERPT_LENGTH, DataError
from ...io.records import Record
from ..base.columns import objects_in
from ..base.format import normalize_text, whole_number, with_lists
from ..base.splits import ON_REQUEST, split_name
from .trip_states import ATTRIBUTES, LABELS, States, blank_history, is_place, official_states

# The precondition and the effect that each raw label stands for: 0 unknown, 1 false, 2 true.
_PHASES_OF_RAW_LABEL = [(0, 0), (1, 1), (2, 2), (2, 1), (1, 2), (0, 1), (0, 2), (1, 0), (2, 0)]
_NO_LABEL = -1
_ORDER_ID = re.compile(r"\d+-O\d+")  # A pair of the Cloze set has a C there.
_LONE_STORY_FAULT = "expected the pair's other story on the next line"


class Story(NamedTuple):
    sentences: list[str]
    entities: list[str]
    states: States  # empty without labels


class Pair(NamedTuple):
    """Two stories. `conflict` is two sentences of the one that is not `plausible`."""

    identifier: str
    stories: list[Story]
    plausible: int | None
    conflict: list[int]
    split: str | None = None

    def gold_result(self) -> dict[str, Any]:
        """The pair's labels in the official results layout."""
        if self.plausible is None:
            raise DataError(f"the pair {self.identifier} has no labels")
        implausible_story = self.stories[1 - self.plausible]
        values = {"story": self.plausible, "conflict": self.conflict, **official_states(implausible_story.states)}
        return {"example_id": self.identifier, **{f"{name}_label": value for name, value in values.items()}}


def pair_records(records: Iterator[Record]) -> Iterator[Record]:
    """A record for each pair. CGLI has a line a story, and the official file a list for each set and split."""
    first_story = None
    for record in records:
        if first_story is not None and _pair_id(first_story) == _pair_id(record):
            yield Record(first_story.place, [first_story, record])
            first_story = None
            continue
        if first_story is not None:
            yield Record(first_story.place, None, fault=first_story.fault or _LONE_STORY_FAULT)
            first_story = None

        fields = record.value if isinstance(record.value, dict) else {}
        if "para_id" in fields:
            first_story = record
        elif _is_object_of_splits(fields) and not record.fault:
            yield from _pairs_of_splits(record)
        else:
            yield record
    if first_story is not None:
        yield Record(first_story.place, None, fault=first_story.fault or _LONE_STORY_FAULT)


def read_pair(record: Record) -> Pair:
    """Check and read one record of `pair_records`."""
    has_a_row_a_story = isinstance(record.value, list) and any(isinstance(row, Record) for row in record.value)
    if has_a_row_a_story:
        return _read_cgli_pair(record.value)
    return _read_official_pair(with_lists(record, "stories", "confl_sents"))


def _is_object_of_splits(fields: dict[str, Any]) -> bool:
    holds_only_lists = all(isinstance(value, list) for value in fields.values())
    return bool(fields) and holds_only_lists and "stories" not in fields


def _pairs_of_splits(record: Record) -> Iterator[Record]:
    for split, pairs in record.value.items():
        for index, pair in enumerate(pairs):
            value = pair | {"split": split} if isinstance(pair, dict) else pair
            yield Record(f"{record.place}, {split}[{index}]", value)


def _pair_id(record: Record) -> str:
    """`para_id` is the pair's id, such as 7-C0, and then the story's."""
    parts = str(record.get("para_id")).split("-")
    return "-".join(parts[:2])


def _list_of(kind: type, fields: dict[str, Any], name: str, required: bool = True) -> list[Any]:
    value = fields.get(name)
    if value is None and not required:
        return []
    if kind is int and isinstance(value, list):
        value = [_typed(item) for item in value]
    if not isinstance(value, list) or not all(type(item) is kind for item in value):
        raise DataError(f"field {name!r} must be a list of {kind.__name__}; got {str(value)[:EXCERPT_LENGTH]}")
    return value


def _typed(value: Any) -> Any:
    """A flag or a whole number that a table holds as text or as a float. Anything else is left for the checks."""
    number = whole_number(value)
    return {"true": True, "false": False}.get(str(value).lower(), value) if number is None else number


def _read_cgli_pair(rows: list[Record]) -> Pair:
    stories = []
    plausible_flags = []
    conflict: list[int] = []
    for row in rows:
        with row.placing():
            fields = with_lists(row, "sentence_texts", "participants", "states", "confl_pairs")
            stories.append(_read_cgli_story(fields))
            plausible_flags.append(_typed(fields.get("plausible")))
            conflicts = _list_of(list, fields, "confl_pairs", required=False)
        if conflicts:
            conflict = conflicts[-1]

    if plausible_flags == [None, None]:
        return Pair(_pair_id(rows[0]), stories, None, conflict)
    if plausible_flags not in ([True, False], [False, True]):
        raise DataError("field 'plausible' must be true for one story of a pair, and false for the other")
    return Pair(_pair_id(rows[0]), stories, plausible_flags.index(True), conflict)


def _read_cgli_story(fields: dict[str, Any]) -> Story:
    entities = _list_of(str, fields, "participants")
    histories = _list_of(list, fields, "states", required=False)
    steps_are_valid = all(_is_cgli_step(step) for history in histories for step in history)
    if histories and (len(histories) != len(entities) or not steps_are_valid):
        raise DataError(f"field 'states' must be [entity][sentence][2][{len(ATTRIBUTES)}] of decoded values")
    states = dict(zip(entities, histories, strict=False))
    return Story(_list_of(str, fields, "sentence_texts"), entities, states)


def _is_cgli_step(step: Any) -> bool:
    return isinstance(step, list) and len(step) == 2 and all(_is_cgli_phase(values) for values in step)


def _is_cgli_phase(values: Any) -> bool:
    if not isinstance(values, list) or len(values) != len(ATTRIBUTES):
        return False
    for attribute, value in zip(ATTRIBUTES, values, strict=True):
        num_values = len(_PHASES_OF_RAW_LABEL) if is_place(attribute) else len(LABELS)
        if type(value) is not int or not 0 <= value < num_values:
            return False
    return True


def _read_official_pair(fields: dict[str, Any]) -> Pair:
    stories = []
    for story in objects_in(fields.get("stories"), "stories"):
        states = _decode_states(objects_in(story.get("states") or [], "states"))
        stories.append(Story(_list_of(str, story, "sentences"), sorted(states), states))
    if fields.get("example_id") is None or len(stories) != 2:
        raise DataError("expected an 'example_id' and two 'stories'")
    identifier = str(fields["example_id"])
    split = None if fields.get("split") is None else split_name(str(fields["split"]))
    if split and _ORDER_ID.fullmatch(identifier):
        split = ON_REQUEST + split.removeprefix(ON_REQUEST)

    label = _typed(fields.get("label"))
    if label is None or label == _NO_LABEL:
        return Pair(identifier, stories, None, [], split)
    later_sentence = _typed(fields.get("breakpoint"))
    if label not in (0, 1) or type(later_sentence) is not int:
        raise DataError(
            f"field 'label' must be 0 or 1, and 'breakpoint' a sentence's number; got {label!r} and {later_sentence!r}"
        )
    earlier_sentences = [index for index in _list_of(int, fields, "confl_sents") if index < later_sentence]
    conflict = [earlier_sentences[-1], later_sentence] if earlier_sentences else []
    return Pair(identifier, stories, int(label), conflict, split)


def _decode_states(steps: list[dict[str, Any]]) -> States:
    """From `[sentence][attribute]` lists of `[entity, raw label]`."""
    states: States = {}
    for step, attributes in enumerate(steps):
        for attribute in attributes:
            for entry in _state_entries(attributes, attribute):
                entity, raw_label = _read_state_entry(attribute, entry)
                if entity not in states:
                    states[entity] = blank_history(len(steps))
                # A place's label goes unchanged into both phases.
                decoded = (raw_label, raw_label) if is_place(attribute) else _PHASES_OF_RAW_LABEL[raw_label]
                for values, value in zip(states[entity][step], decoded, strict=True):
                    values[ATTRIBUTES.index(attribute)] = value
    return states


def _state_entries(attributes: dict[str, Any], attribute: str) -> list[list[Any]]:
    """A table has one type for a list's items, so there each `[entity, raw label]` is an object of the two."""
    entries = attributes[attribute]
    if isinstance(entries, dict) or (isinstance(entries, list) and entries and isinstance(entries[0], dict)):
        return [list(entry.values()) for entry in objects_in(entries, attribute)]
    return _list_of(list, attributes, attribute, required=False)


def _read_state_entry(attribute: str, entry: list[Any]) -> tuple[str, int]:
    if attribute not in ATTRIBUTES or len(entry) != 2 or _typed(entry[1]) not in range(len(_PHASES_OF_RAW_LABEL)):
        raise DataError(f"field 'states' must give known attributes [entity, 0 to 8]; got {attribute}: {entry}")
    return normalize_text(str(entry[0])), int(_typed(entry[1]))
