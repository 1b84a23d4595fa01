"""TRIP's pairs of stories, from the official layout and CGLI's. Scoring reads these too, so this needs no torch."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..errors import DataError
from ..io.records import Record
from .format import plain
from .trip_states import ATTRIBUTES, States, blank_history, is_place, official_states

# A raw label's precondition and effect: 0 unknown, 1 false, 2 true.
_DECODED = [(0, 0), (1, 1), (2, 2), (2, 1), (1, 2), (0, 1), (0, 2), (1, 0), (2, 0)]
_ALONE = "expected the pair's other story on the next line"


class Story(NamedTuple):
    sentences: list[str]
    entities: list[str]
    states: States  # empty without labels


class Pair(NamedTuple):
    identifier: str
    stories: list[Story]
    plausible: int | None
    conflict: list[int]
    split: str | None = None

    def gold_result(self) -> dict[str, Any]:
        if self.plausible is None:
            raise DataError("the pair has no labels")
        return result_fields(
            self.identifier, "label", self.plausible, self.conflict, self.stories[1 - self.plausible].states
        )


def result_fields(identifier: str, suffix: str, plausible: int, conflict: list[int], states: States) -> dict[str, Any]:
    """One side, `pred` or `label`, of the official results layout."""
    values = {"story": plausible, "conflict": conflict, **official_states(states)}
    return {"example_id": identifier, **{f"{name}_{suffix}": value for name, value in values.items()}}


def pair_records(records: Iterator[Record]) -> Iterator[Record]:
    """A record for each pair. CGLI has a line a story, and the official file a list for each set and split."""
    waiting = None
    for record in records:
        fields = record.value if isinstance(record.value, dict) else {}
        if waiting and _pair_id(waiting) == _pair_id(record):
            yield Record(waiting.place, [waiting, record])
            waiting = None
            continue
        if waiting:
            yield Record(waiting.place, None, _ALONE)
        waiting = record if "para_id" in fields else None
        if fields and all(isinstance(pairs, list) for pairs in fields.values()) and "stories" not in fields:
            for split, pairs in fields.items():
                for number, pair in enumerate(pairs):
                    yield Record(
                        f"{record.place}, {split}[{number}]",
                        pair | {"split": split} if isinstance(pair, dict) else pair,
                    )
        elif not waiting:
            yield record
    if waiting:
        yield Record(waiting.place, None, _ALONE)


def read_pair(record: Record) -> Pair:
    is_cgli = isinstance(record.value, list) and record.value and isinstance(record.value[0], Record)
    return _cgli(record.value) if is_cgli else _official(record.fields())


def _pair_id(record: Record) -> str:
    """`para_id` is the pair's id, such as 7-C0, and then the story's."""
    return "-".join(str(record.value.get("para_id") if isinstance(record.value, dict) else "").split("-")[:2])


def _list(fields: dict[str, Any], name: str, kind: type, required: bool = True) -> list[Any]:
    value = fields.get(name)
    if value is None and not required:
        return []
    if not isinstance(value, list) or not all(type(item) is kind for item in value):
        raise DataError(f"field {name!r} must be a list of {kind.__name__}; got {str(value)[:60]}")
    return value


def _cgli(rows: list[Record]) -> Pair:
    stories, flags, conflict = [], [], list[int]()
    for row in rows:
        with row.placing() as fields:
            entities, states = _list(fields, "participants", str), _list(fields, "states", list, required=False)
            if states and (len(states) != len(entities) or not all(_is_step(step) for own in states for step in own)):
                raise DataError("field 'states' must be [entity][sentence][2][20] of decoded values")
            stories.append(
                Story(_list(fields, "sentence_texts", str), entities, dict(zip(entities, states, strict=False)))
            )
            flags.append(fields.get("plausible"))
            conflict = [conflict, *_list(fields, "confl_pairs", list, required=False)][-1]
    if flags not in ([True, False], [False, True], [None, None]):
        raise DataError("field 'plausible' must be true for one story of a pair, and false for the other")
    return Pair(_pair_id(rows[0]), stories, flags.index(True) if True in flags else None, conflict)


def _is_step(step: Any) -> bool:
    def is_phase(values: Any) -> bool:
        limits = (len(_DECODED) if is_place(name) else 3 for name in ATTRIBUTES)
        fits = isinstance(values, list) and len(values) == len(ATTRIBUTES)
        return fits and all(
            type(value) is int and 0 <= value < limit for value, limit in zip(values, limits, strict=True)
        )

    return isinstance(step, list) and len(step) == 2 and all(map(is_phase, step))


def _official(fields: dict[str, Any]) -> Pair:
    stories = []
    for story in _list(fields, "stories", dict):
        states = _decoded(_list(story, "states", dict, required=False))
        stories.append(Story(_list(story, "sentences", str), sorted(states), states))
    identifier, label, last = fields.get("example_id"), fields.get("label"), fields.get("breakpoint")
    if identifier is None or len(stories) != 2:
        raise DataError("expected an 'example_id' and two 'stories'")
    if label in (None, -1):
        return Pair(str(identifier), stories, None, [], fields.get("split"))
    if label not in (0, 1) or type(last) is not int:
        raise DataError(
            f"field 'label' must be 0 or 1, and 'breakpoint' a sentence's number; got {label!r} and {last!r}"
        )
    earlier = [index for index in _list(fields, "confl_sents", int) if index < last]
    return Pair(str(identifier), stories, int(label), [earlier[-1], last] if earlier else [], fields.get("split"))


def _decoded(steps: list[dict[str, Any]]) -> States:
    states: States = {}
    for step, attributes in enumerate(steps):
        for name in attributes:
            for entry in _list(attributes, name, list, required=False):
                if name not in ATTRIBUTES or len(entry) != 2 or str(entry[1]) not in map(str, range(len(_DECODED))):
                    raise DataError(f"field 'states' must give known attributes [entity, 0 to 8]; got {name}: {entry}")
                entity, raw = plain(str(entry[0])), int(entry[1])
                phases = states.setdefault(entity, blank_history(len(steps)))[step]
                for phase, value in zip(phases, (raw, raw) if is_place(name) else _DECODED[raw], strict=True):
                    phase[ATTRIBUTES.index(name)] = value
    return states
