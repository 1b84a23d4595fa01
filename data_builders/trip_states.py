"""TRIP's physical states as propositions, and back. An effect reads "is", and a precondition "was"."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from edgewise.modeling.structure_breakpoint import PERSISTS

from .formats import Example

# In the data set's order. A place has a word for each of its values from 1; any other state has its word for true.
_WORDS = {
    "h_location": ["gone", "somewhere new"], "conscious": "conscious", "wearing": "dressed", "h_wet": "wet",
    "hygiene": "clean",
    "location": ["gone", "picked up", "put down", "put on", "removed", "put into a container", "taken out", "moved"],
    "exist": "existent", "clean": "clean", "power": "powered", "functional": "functional", "pieces": "in pieces",
    "wet": "wet", "open": "open", "temperature": "hot", "solid": "solid", "contain": "occupied",
    "running": "turned on", "moveable": "moveable", "mixed": "mixed", "edible": "edible",
}  # fmt: skip
ATTRIBUTES = list(_WORDS)
_OF_PEOPLE = ATTRIBUTES[:5]
_TRUE_BY_DEFAULT = ("conscious", "exist", "functional", "moveable")
PRECONDITION, EFFECT = range(2)
_LABELS = ("unknown", "false", "true")  # TRIP's own order
_VALUES = {label: value for value, label in enumerate(_LABELS)}

# An entity's values, by sentence, then precondition or effect, then attribute.
States = Mapping[str, Sequence[Sequence[Sequence[int]]]]


class Claim(NamedTuple):
    """What a proposition says. `value` is a place's number, or None where the label itself is the value."""

    entity: str
    phase: int
    attribute: str
    value: int | None


def is_place(attribute: str) -> bool:
    return isinstance(_WORDS[attribute], list)


def claims_about(entities: Sequence[str]) -> dict[str, Claim]:
    """People are told from things by their capital letter. A place's label is the same before and after."""
    claims = {}
    for entity in entities:
        is_person = entity[:1].isupper() and not entity.isupper()
        subject = entity if is_person else f"the {entity}"
        for attribute in _OF_PEOPLE if is_person else ATTRIBUTES[len(_OF_PEOPLE) :]:
            if is_place(attribute):
                for value, word in enumerate(_WORDS[attribute], start=1):
                    claims[f"{subject} is {word}"] = Claim(entity, EFFECT, attribute, value)
            else:
                claims[f"{subject} is {_WORDS[attribute]}"] = Claim(entity, EFFECT, attribute, None)
                claims[f"{subject} was {_WORDS[attribute]}"] = Claim(entity, PRECONDITION, attribute, None)
    return claims


def entities_of(propositions: Sequence[str]) -> list[str]:
    pattern = re.compile(r"the (.*) is existent|(.*) is conscious", re.DOTALL)
    return [match[1] or match[2] for text in propositions if (match := pattern.fullmatch(text))]


def story_example(sentences: list[str], entities: Sequence[str], states: States) -> Example:
    """Without `states`, the story has no labels."""
    claims = claims_about(entities)
    index = {claim: number for number, claim in enumerate(claims.values())}
    labels = [[_label(claim, states[claim.entity][step]) for claim in index] for step in range(len(sentences))] if states else None
    constraints = [
        {"kind": PERSISTS, "propositions": [index[claim._replace(phase=EFFECT)], number]}
        for claim, number in index.items()
        if claim.phase == PRECONDITION
    ]
    return {"story": sentences, "propositions": list(claims), "labels": labels, "constraints": constraints}


def official_states(propositions: Sequence[str], labels: Sequence[Sequence[str]], scores: Sequence[Sequence[float]] = ()) -> list[dict[str, Any]]:
    """Preconditions and effects as `{entity: {sentence: {attribute: value}}}`, without unknown and default values."""
    entities = entities_of(propositions)
    claims = claims_about(entities)
    phases: list[dict[str, Any]] = [{e: {str(step): {} for step in range(len(labels))} for e in entities} for _ in range(2)]
    for step, row in enumerate(labels):
        # Of two places that are both believed, the surer is written last.
        for column in sorted(range(len(row)), key=scores[step].__getitem__) if scores else range(len(row)):
            claim, value = claims[propositions[column]], _VALUES[row[column]]
            if claim.value is not None and value == _VALUES["true"]:
                for phase in phases:
                    phase[claim.entity][str(step)][claim.attribute] = claim.value
            elif claim.value is None and value and not (claim.attribute in _TRUE_BY_DEFAULT and value == _VALUES["true"]):
                phases[claim.phase][claim.entity][str(step)][claim.attribute] = value
    return phases


def _label(claim: Claim, phases: Sequence[Sequence[int]]) -> str:
    value = phases[claim.phase][ATTRIBUTES.index(claim.attribute)]
    return _LABELS[value] if claim.value is None else "true" if value == claim.value else "false"
