"""TRIP's pairs of stories, in the official layout and in CGLI's, and further pairs made from them."""

import random
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from edgewise.modeling.inputs import as_flag, as_index, as_list, as_mapping, as_text, as_texts, describe, optional_list, require

from .errors import DataError
from .formats import Credit, Example, Format
from .records import Record
from .trip_states import ATTRIBUTES, claims_about, is_place, story_example

_CREDIT = Credit("TRIP", "Storks, Gao, Zhang and Chai (2021), with stories by crowd workers")
# A raw label's precondition and effect: 0 unknown, 1 false, 2 true.
_DECODED = [(0, 0), (1, 1), (2, 2), (2, 1), (1, 2), (0, 1), (0, 2), (1, 0), (2, 0)]

Values = dict[str, list[list[list[int]]]]


def _blank(entities: Iterable[str], steps: int) -> Values:
    return {entity: [[[0] * len(ATTRIBUTES) for _ in range(2)] for _ in range(steps)] for entity in entities}


def _story(sentences: list[str], entities: list[str], states: Values, notes: list[str]) -> Example:
    covered = {(claim.entity, claim.attribute) for claim in claims_about(entities).values()}
    for entity, steps in states.items():
        if len(steps) != len(sentences):
            notes.append("entity_with_states_for_another_number_of_sentences")
        steps += _blank([entity], max(0, len(sentences) - len(steps)))[entity]
        values = ((name, value) for step in steps for phase in step for name, value in zip(ATTRIBUTES, phase, strict=True))
        notes += ["state_of_a_person_on_a_thing_or_the_reverse" for name, value in values if value and (entity, name) not in covered]
    return story_example(sentences, entities, states)


def _pair(identifier: str, stories: list[Example], plausible: int | None, conflict: list[int], notes: list[str]) -> Example:
    """Pairs whose ids start alike share their plausible story."""
    labels = {"plausible": plausible, "conflict": conflict, "builder_notes": notes}
    return {"id": identifier, "group": identifier.partition("-")[0], "stories": stories, **labels}


def _in_twos(records: Iterator[Record]) -> Iterator[Record]:
    waiting: list[Record] = []
    for record in records:
        if waiting and not (record.fault or waiting[0].fault) and _pair_id(record) != _pair_id(waiting[0]):
            yield Record(waiting[0].place, None, "expected the pair's other story on the next line")
            waiting = []
        if len(waiting := [*waiting, record]) == 2:
            yield Record(waiting[0].place, waiting)
            waiting = []
    if waiting:
        yield Record(waiting[0].place, None, "expected the pair's other story on the next line")


def _pair_id(record: Record) -> str:
    """`para_id` is the pair's id, such as 7-C0, and then the story's."""
    return "-".join(str(record.value.get("para_id") if isinstance(record.value, dict) else "").split("-")[:2])


def _cgli(record: Record) -> Iterator[Example]:
    stories, flags, conflict, notes = [], [], list[int](), list[str]()
    for row in record.value:
        with row.placing() as fields:
            sentences = as_texts(require(fields, "sentence_texts"), "sentence_texts")
            entities, states = as_texts(require(fields, "participants"), "participants"), optional_list(fields, "states")
            if states and (len(states) != len(entities) or not all(map(_is_history, states))):
                raise DataError("field 'states' must be [entity][sentence][2][20] of decoded values")
            stories.append(_story(sentences, entities, dict(zip(entities, states, strict=False)), notes))
            flags.append(None if fields.get("plausible") is None else as_flag(fields["plausible"], "plausible"))
            conflict = as_list((optional_list(fields, "confl_pairs") or [conflict])[-1], "confl_pairs")
    if flags[0] == flags[1] is not None:
        raise DataError("field 'plausible' must be true for exactly one story of a pair")
    yield _pair(_pair_id(record.value[0]), stories, flags.index(True) if True in flags else None, conflict, notes)


def _is_history(steps: Any) -> bool:
    def is_phase(values: Any) -> bool:
        limits = (9 if is_place(name) else 3 for name in ATTRIBUTES)
        fits = isinstance(values, list) and len(values) == len(ATTRIBUTES)
        return fits and all(type(value) is int and 0 <= value < limit for value, limit in zip(values, limits, strict=True))

    return isinstance(steps, list) and all(isinstance(step, list) and len(step) == 2 and all(map(is_phase, step)) for step in steps)


def _unnested(records: Iterator[Record]) -> Iterator[Record]:
    """The official file is `[cloze, order]`, each with a list of pairs for every split."""
    for record in records:
        if not isinstance(record.value, dict) or "stories" in record.value:
            yield record
            continue
        for split, pairs in record.value.items():
            for number, pair in enumerate(pairs if isinstance(pairs, list) else [None]):
                yield Record(f"{record.place}, {split}[{number}]", {**pair, "split": split} if isinstance(pair, dict) else pair)


def _official(record: Record) -> Iterator[Example]:
    fields, stories, notes = record.fields(), [], list[str]()
    for item in as_list(require(fields, "stories"), "stories"):
        story = as_mapping(item, "stories")
        states = _decoded(optional_list(story, "states"))
        stories.append(_story(as_texts(story.get("sentences"), "stories.sentences"), sorted(states), states, notes))
    plausible, conflict = None, []
    if fields.get("label") not in (None, -1):
        plausible, last = as_index(fields["label"], "label"), as_index(fields.get("breakpoint"), "breakpoint")
        earlier = [index for given in optional_list(fields, "confl_sents") if (index := as_index(given, "confl_sents")) < last]
        conflict = [earlier[-1], last] if earlier else []
    notes += ["conflict_not_given"] * (plausible is not None and not conflict)
    pair = _pair(as_text(require(fields, "example_id"), "example_id"), stories, plausible, conflict, notes)
    yield pair | {"split": fields.get("split")}


def _decoded(steps: list[Any]) -> Values:
    states: Values = {}
    for step, attributes in enumerate(steps):
        for name, entries in as_mapping(attributes, "stories.states").items():
            for entry in as_list(entries or [], f"stories.states.{name}"):
                is_pair = isinstance(entry, list) and len(entry) == 2 and isinstance(entry[0], str)
                if name not in ATTRIBUTES or not is_pair or (raw := as_index(entry[1], name)) >= len(_DECODED):
                    raise DataError(f"field 'states' must give known attributes [entity, 0 to 8]; got {name}: {describe(entry)}")
                phases = states.setdefault(entry[0], _blank(entry[:1], len(steps))[entry[0]])[step]
                for phase, value in zip(phases, (raw, raw) if is_place(name) else _DECODED[raw], strict=True):
                    phase[ATTRIBUTES.index(name)] = value
    return states


def remixed_pairs(rows: Iterable[Mapping[str, Any]], wanted: int, seed: int) -> Iterator[Example]:
    """More pairs, without states: the same conflict with the other sentences reordered, or spliced from another story."""
    rng = random.Random(seed)
    pairs = [(row["stories"][row["plausible"]]["sentences"], row["stories"][1 - row["plausible"]]["sentences"], row["conflict"]) for row in rows if row["conflict"]]
    pairs = [pair for pair in pairs if len(pair[0]) == len(pair[1])]
    for _ in range(wanted if pairs else 0):
        (sound, faulty, conflict), (donor, _, _) = rng.choice(pairs), rng.choice(pairs)
        idle = [index for index in range(len(sound)) if index not in conflict and sound[index] == faulty[index]]
        fillers = rng.sample([sound[index] for index in idle], len(idle)) if rng.random() < 0.5 else rng.choices(donor, k=len(idle))
        replaced, side = dict(zip(idle, fillers, strict=True)), rng.randrange(2)
        stories = [{"story": [replaced.get(i, text) for i, text in enumerate(story)], "propositions": []} for story in (sound, faulty)]
        yield {"stories": stories[::-1] if side else stories, "plausible": side, "conflict": conflict}


CGLI = Format(name="trip", method="breakpoint", parse=_cgli, fields=("para_id", "sentence_texts"), group=_in_twos, credit=_CREDIT)
OFFICIAL = Format(
    name="trip", method="breakpoint", parse=_official, fields=("example_id|train|dev|test", "stories|train|dev|test"), group=_unnested, credit=_CREDIT
)
