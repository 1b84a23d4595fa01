"""TRIP's pairs as stories with propositions, and further pairs made from them."""

import random
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from edgewise.modeling.breakpoint.structure import PERSISTS

from ...io.records import Record
from ..base.format import Credit, Example, Format
from .trip_files import Story, pair_records, read_pair
from .trip_states import ATTRIBUTES, EFFECT, PRECONDITION, Claim, claims_about, label_of

_REORDER_PROBABILITY = 0.5  # of a remixed pair keeping its own other sentences, and not taking another story's


class _ConflictPair(NamedTuple):
    plausible: list[str]
    implausible: list[str]
    conflict: list[int]


def _parse(record: Record) -> Iterator[Example]:
    pair = read_pair(record)
    notes: list[str] = []
    for story in pair.stories:
        notes += _story_notes(story)
    if pair.plausible is not None and not pair.conflict:
        notes.append("conflict_not_given")
    yield {
        "id": pair.identifier,
        "group": pair.identifier.partition("-")[0],  # Such pairs share their plausible story.
        "stories": [_story_example(story) for story in pair.stories],
        "plausible": pair.plausible,
        "conflict": pair.conflict,
        "split": pair.split,
        "builder_notes": notes,
    }


def _story_example(story: Story) -> Example:
    claim_of_proposition = claims_about(story.entities)
    claims = list(claim_of_proposition.values())
    labels = []
    if story.states:
        for step in range(len(story.sentences)):
            labels.append([_label_at(step, claim, story) for claim in claims])
    return {
        "story": story.sentences,
        "propositions": list(claim_of_proposition),
        "labels": labels,
        "constraints": _persistence_constraints(claims),
    }


def _label_at(step: int, claim: Claim, story: Story) -> str | None:
    """A few stories have fewer steps of states than sentences."""
    history = story.states[claim.entity]
    return label_of(claim, history[step]) if step < len(history) else None


def _persistence_constraints(claims: list[Claim]) -> list[Example]:
    """An effect lasts until a later sentence needs it as a precondition."""
    column_of_claim = {claim: column for column, claim in enumerate(claims)}
    constraints = []
    for column, claim in enumerate(claims):
        if claim.phase == PRECONDITION:
            effect_column = column_of_claim[claim._replace(phase=EFFECT)]
            constraints.append({"kind": PERSISTS, "propositions": [effect_column, column]})
    return constraints


def _story_notes(story: Story) -> Iterator[str]:
    if any(len(history) != len(story.sentences) for history in story.states.values()):
        yield "story_with_states_for_another_number_of_sentences"
    covered = {(claim.entity, claim.attribute) for claim in claims_about(story.entities).values()}
    for entity, history in story.states.items():
        if any((entity, attribute) not in covered for attribute in _stated_attributes(history)):
            yield "entity_with_states_left_out_as_person_or_thing"


def _stated_attributes(history: list[list[list[int]]]) -> set[str]:
    stated = set()
    for phases in history:
        for values in phases:
            stated |= {attribute for attribute, value in zip(ATTRIBUTES, values, strict=True) if value}
    return stated


def remixed_pairs(rows: Iterable[Mapping[str, Any]], count: int, seed: int) -> Iterator[Example]:
    """Make more pairs: each keeps a conflict, and has its other sentences reordered or taken from another story.

    Args:
        rows: Built pairs. Those with a conflict and two stories of one length are used.
        count: How many pairs to make.
        seed: For the random choices.

    Returns:
        Pairs with `plausible` and `conflict`, and without states. There are none if no row can be used.
    """
    pairs = list(_conflict_pairs(rows))
    if not pairs:
        return
    rng = random.Random(seed)
    for _ in range(count):
        pair = rng.choice(pairs)
        donor = rng.choice(pairs).plausible
        yield _remix(pair, donor, rng)


def _conflict_pairs(rows: Iterable[Mapping[str, Any]]) -> Iterator[_ConflictPair]:
    for row in rows:
        if not row["conflict"]:
            continue
        plausible = row["stories"][row["plausible"]]["sentences"]
        implausible = row["stories"][1 - row["plausible"]]["sentences"]
        if len(plausible) == len(implausible):
            yield _ConflictPair(plausible, implausible, row["conflict"])


def _remix(pair: _ConflictPair, donor: list[str], rng: random.Random) -> Example:
    free_positions = []
    for position, sentence in enumerate(pair.plausible):
        if position not in pair.conflict and sentence == pair.implausible[position]:
            free_positions.append(position)
    if rng.random() < _REORDER_PROBABILITY:
        fillers = rng.sample([pair.plausible[position] for position in free_positions], len(free_positions))
    else:
        fillers = rng.choices(donor, k=len(free_positions))
    filler_at = dict(zip(free_positions, fillers, strict=True))

    stories = []
    for sentences in (pair.plausible, pair.implausible):
        remixed = [filler_at.get(position, sentence) for position, sentence in enumerate(sentences)]
        stories.append({"story": remixed, "propositions": []})
    plausible_side = rng.randrange(2)
    if plausible_side == 1:
        stories.reverse()
    return {"stories": stories, "plausible": plausible_side, "conflict": pair.conflict}


TRIP = Format(
    name="trip",
    method="breakpoint",
    parse=_parse,
    # A story in CGLI's layout, a pair in the official one, or the official file's object of splits.
    fields=("para_id|example_id|train|dev|test", "sentence_texts|confl_sents|length|train|dev|test"),
    optional_fields=("stories", "label", "breakpoint", "participants", "states", "plausible", "confl_pairs"),
    group_rows=pair_records,
    credit=Credit("TRIP", "Storks, Gao, Zhang and Chai (2021), with stories by crowd workers"),
    evaluation="trip",
    extra_examples=remixed_pairs,
)
