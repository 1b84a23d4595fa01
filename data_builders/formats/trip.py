"""TRIP's pairs as stories with propositions, and further pairs made from them."""

import random
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from edgewise.modeling.breakpoint.structure_breakpoint import PERSISTS

from ..io.records import Record
from .format import Credit, Example, Format, split_note
from .trip_files import Story, pair_records, read_pair
from .trip_states import ATTRIBUTES, EFFECT, PRECONDITION, claims_about, label_of

_CREDIT = Credit("TRIP", "Storks, Gao, Zhang and Chai (2021), with stories by crowd workers")


def _parse(record: Record) -> Iterator[Example]:
    pair = read_pair(record)
    notes = [note for story in pair.stories for note in _notes(story)]
    notes += ["conflict_not_given"] * (pair.plausible is not None and not pair.conflict)
    yield {
        "id": pair.identifier,
        "group": pair.identifier.partition("-")[0],  # Such pairs share their plausible story.
        "stories": [_story(story) for story in pair.stories],
        "plausible": pair.plausible,
        "conflict": pair.conflict,
        "builder_notes": notes + ([split_note(str(pair.split))] if pair.split else []),
    }


def _story(story: Story) -> Example:
    claims = claims_about(story.entities)
    index = {claim: number for number, claim in enumerate(claims.values())}
    labels = [
        [
            label_of(claim, story.states[claim.entity][step]) if step < len(story.states[claim.entity]) else None
            for claim in index
        ]
        for step in range(len(story.sentences) if story.states else 0)
    ]
    constraints = [
        {"kind": PERSISTS, "propositions": [index[claim._replace(phase=EFFECT)], number]}
        for claim, number in index.items()
        if claim.phase == PRECONDITION
    ]
    return {"story": story.sentences, "propositions": list(claims), "labels": labels, "constraints": constraints}


def _notes(story: Story) -> Iterator[str]:
    if any(len(steps) != len(story.sentences) for steps in story.states.values()):
        yield "story_with_states_for_another_number_of_sentences"
    covered = {(claim.entity, claim.attribute) for claim in claims_about(story.entities).values()}
    for entity, steps in story.states.items():
        stated = {
            name for step in steps for phase in step for name, value in zip(ATTRIBUTES, phase, strict=True) if value
        }
        if any((entity, name) not in covered for name in stated):
            yield "entity_with_states_left_out_as_person_or_thing"


def remixed_pairs(rows: Iterable[Mapping[str, Any]], count: int, seed: int) -> Iterator[Example]:
    """More pairs, without states: a conflict kept, and the other sentences reordered or spliced in from elsewhere."""
    rng, pairs = random.Random(seed), []
    for row in rows:
        if row["conflict"]:
            sound, faulty = (row["stories"][side]["sentences"] for side in (row["plausible"], 1 - row["plausible"]))
            pairs += [(sound, faulty, row["conflict"])] * (len(sound) == len(faulty))
    for _ in range(count if pairs else 0):
        (sound, faulty, conflict), (donor, _, _) = rng.choice(pairs), rng.choice(pairs)
        idle = [index for index in range(len(sound)) if index not in conflict and sound[index] == faulty[index]]
        fillers = (
            rng.sample([sound[i] for i in idle], len(idle)) if rng.random() < 0.5 else rng.choices(donor, k=len(idle))
        )
        replaced, side = dict(zip(idle, fillers, strict=True)), rng.randrange(2)
        texts = [[replaced.get(index, text) for index, text in enumerate(story)] for story in (sound, faulty)]
        stories = [{"story": sentences, "propositions": []} for sentences in texts]
        yield {"stories": stories[::-1] if side else stories, "plausible": side, "conflict": conflict}


_FIELDS = ("para_id|example_id|train|dev|test", "sentence_texts|confl_sents|length|train|dev|test")
TRIP = Format(name="trip", method="breakpoint", parse=_parse, fields=_FIELDS, group=pair_records, credit=_CREDIT)
