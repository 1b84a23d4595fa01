"""TRIP's physical states as propositions, and back. An effect reads "is", and a precondition "was"."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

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

# An entity's values, by sentence, then precondition or effect, then attribute.
States = dict[str, list[list[list[int]]]]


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


def blank_history(steps: int) -> list[list[list[int]]]:
    return [[[0] * len(ATTRIBUTES) for _ in (PRECONDITION, EFFECT)] for _ in range(steps)]


def label_of(claim: Claim, phases: Sequence[Sequence[int]]) -> str:
    value = phases[claim.phase][ATTRIBUTES.index(claim.attribute)]
    return _LABELS[value] if claim.value is None else "true" if value == claim.value else "false"


def states_from(propositions: Sequence[str], labels: Sequence[Sequence[str | None]]) -> States:
    """The way back from labels [sentence][proposition]."""
    claims, states = _unknown_states(propositions, len(labels))
    for step, row in enumerate(labels):
        for text, label in zip(propositions, row, strict=True):
            _put(states, step, claims[text], label or "unknown")
    return states


def believed_states(beliefs: Sequence[Sequence[Mapping[str, Any]]], conflict: Sequence[int]) -> States:
    """From the pipeline's beliefs. Of two places that are both believed, the surer holds.

    A conflict needs a reason, so the likeliest state that could be one is always given, even below even odds.
    """
    claims, states = _unknown_states([belief["proposition"] for belief in beliefs[0]], len(beliefs))
    for step, row in enumerate(beliefs):
        for belief in sorted(row, key=lambda belief: belief["score"]):
            _put(states, step, claims[belief["proposition"]], belief["label"])
    reasons = [
        (belief["probabilities"][label], step, claim, label)
        for step, phase in zip(conflict, (EFFECT, PRECONDITION), strict=True)
        for belief in beliefs[step]
        if (claim := claims[belief["proposition"]]).phase == phase or claim.value
        for label in (
            ["true"] if claim.value else ["false"] if claim.attribute in _TRUE_BY_DEFAULT else ["false", "true"]
        )
    ]
    if reasons:
        _put(states, *max(reasons, key=lambda reason: reason[0])[1:])
    return states


def _unknown_states(propositions: Sequence[str], steps: int) -> tuple[dict[str, Claim], States]:
    pattern = re.compile(r"the (.*) is existent|(.*) is conscious", re.DOTALL)
    entities = [match[1] or match[2] for text in propositions if (match := pattern.fullmatch(text))]
    return claims_about(entities), {entity: blank_history(steps) for entity in entities}


def _put(states: States, step: int, claim: Claim, label: str) -> None:
    phases, column = states[claim.entity][step], ATTRIBUTES.index(claim.attribute)
    if claim.value is None:
        phases[claim.phase][column] = _LABELS.index(label)
    elif label == "true":
        phases[PRECONDITION][column] = phases[EFFECT][column] = claim.value


def official_states(states: States) -> dict[str, Any]:
    """Preconditions and effects as `{entity: {sentence: {attribute: value}}}`, without unknown and default values."""

    def stated(values: list[int]) -> dict[str, int]:
        pairs = zip(ATTRIBUTES, values, strict=True)
        return {name: value for name, value in pairs if value and not (name in _TRUE_BY_DEFAULT and value == 2)}

    return {
        name: {
            entity: {str(n): stated(step[phase]) for n, step in enumerate(steps)} for entity, steps in states.items()
        }
        for name, phase in [("preconditions", PRECONDITION), ("effects", EFFECT)]
    }
