"""TRIP's physical states as propositions. An effect reads "is", and a precondition "was".

The metric `trip_tiered` reads these wordings back.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

# In the data set's order. A place has a word for each of its values from 1; any other state has its word for true.
_WORDS_FOR_PEOPLE: dict[str, str | list[str]] = {
    "h_location": ["gone", "somewhere new"],
    "conscious": "conscious",
    "wearing": "dressed",
    "h_wet": "wet",
    "hygiene": "clean",
}
_WORDS_FOR_THINGS: dict[str, str | list[str]] = {
    "location": ["gone", "picked up", "put down", "put on", "removed", "put into a container", "taken out", "moved"],
    "exist": "existent",
    "clean": "clean",
    "power": "powered",
    "functional": "functional",
    "pieces": "in pieces",
    "wet": "wet",
    "open": "open",
    "temperature": "hot",
    "solid": "solid",
    "contain": "occupied",
    "running": "turned on",
    "moveable": "moveable",
    "mixed": "mixed",
    "edible": "edible",
}
_WORDS = _WORDS_FOR_PEOPLE | _WORDS_FOR_THINGS
_TRUE_BY_DEFAULT = ("conscious", "exist", "functional", "moveable")

ATTRIBUTES = list(_WORDS)
LABELS = ("unknown", "false", "true")  # in the order of TRIP's values
PRECONDITION = 0
EFFECT = 1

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
    """Every proposition about the entities, with what it says. People are told from things by their capital letter.

    Example:
        >>> claims_about(["lamp"])["the lamp was powered"]
        Claim(entity='lamp', phase=0, attribute='power', value=None)
    """
    claims = {}
    for entity in entities:
        is_person = entity[:1].isupper() and not entity.isupper()
        subject = entity if is_person else f"the {entity}"
        for attribute, words in (_WORDS_FOR_PEOPLE if is_person else _WORDS_FOR_THINGS).items():
            if isinstance(words, list):  # A place's label is the same before and after, so it needs no "was".
                for value, word in enumerate(words, start=1):
                    claims[f"{subject} is {word}"] = Claim(entity, EFFECT, attribute, value)
            else:
                claims[f"{subject} is {words}"] = Claim(entity, EFFECT, attribute, None)
                claims[f"{subject} was {words}"] = Claim(entity, PRECONDITION, attribute, None)
    return claims


def blank_history(num_steps: int) -> list[list[list[int]]]:
    """One entity's states, all unknown."""
    return [[[0] * len(ATTRIBUTES), [0] * len(ATTRIBUTES)] for _ in range(num_steps)]


def label_of(claim: Claim, phases: Sequence[Sequence[int]]) -> str:
    """A claim's label, given its entity's precondition and effect at one sentence."""
    value = phases[claim.phase][ATTRIBUTES.index(claim.attribute)]
    if claim.value is None:
        return LABELS[value]
    return "true" if value == claim.value else "false"


def official_states(states: States) -> dict[str, Any]:
    """Preconditions and effects as `{entity: {sentence: {attribute: value}}}`, without unknown and default values."""
    official: dict[str, Any] = {"preconditions": {}, "effects": {}}
    for name, phase in [("preconditions", PRECONDITION), ("effects", EFFECT)]:
        for entity, history in states.items():
            official[name][entity] = {str(step): _stated(phases[phase]) for step, phases in enumerate(history)}
    return official


def _stated(values: list[int]) -> dict[str, int]:
    stated = {}
    for attribute, value in zip(ATTRIBUTES, values, strict=True):
        is_default = attribute in _TRUE_BY_DEFAULT and value == LABELS.index("true")
        if value and not is_default:
            stated[attribute] = value
    return stated
