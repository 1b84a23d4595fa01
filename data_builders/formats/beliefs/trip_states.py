"""TRIP's physical states as propositions, and back. An effect reads "is", and a precondition "was"."""

import re
from collections.abc import Iterator, Mapping, Sequence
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
# Every thing and every person has exactly one such proposition, so these give the entities back.
_NAMES_AN_ENTITY = re.compile(r"the (?P<thing>.*) is existent|(?P<person>.*) is conscious", re.DOTALL)

ATTRIBUTES = list(_WORDS)
LABELS = ("unknown", "false", "true")  # in the order of TRIP's values
PRECONDITION = 0
EFFECT = 1

# An entity's values, by sentence, then precondition or effect, then attribute.
States = dict[str, list[list[list[int]]]]
Beliefs = Sequence[Sequence[Mapping[str, Any]]]  # the pipeline's, by sentence and then proposition


class Claim(NamedTuple):
    """What a proposition says. `value` is a place's number, or None where the label itself is the value."""

    entity: str
    phase: int
    attribute: str
    value: int | None


class _Reason(NamedTuple):
    """A state that would explain a conflict."""

    probability: float
    step: int
    claim: Claim
    label: str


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


def states_from(propositions: Sequence[str], labels: Sequence[Sequence[str | None]]) -> States:
    """The states that labels `[sentence][proposition]` stand for."""
    entities = _entities_of(propositions)
    claims = claims_about(entities)
    states = {entity: blank_history(len(labels)) for entity in entities}
    for step, row in enumerate(labels):
        for proposition, label in zip(propositions, row, strict=True):
            _set_state(states, step, claims[proposition], label or "unknown")
    return states


def believed_states(beliefs: Beliefs, conflict: Sequence[int]) -> States:
    """The states that the pipeline's beliefs stand for. Of two places that are both believed, the surer holds.

    A conflict needs a reason, so the likeliest state that could be one is always given, even below even odds.
    """
    entities = _entities_of([belief["proposition"] for belief in beliefs[0]])
    claims = claims_about(entities)
    states = {entity: blank_history(len(beliefs)) for entity in entities}
    for step, row in enumerate(beliefs):
        for belief in sorted(row, key=lambda belief: belief["score"]):
            _set_state(states, step, claims[belief["proposition"]], belief["label"])

    reasons = _possible_reasons(beliefs, conflict, claims)
    likeliest = max(reasons, key=lambda reason: reason.probability, default=None)
    if likeliest is not None:
        _set_state(states, likeliest.step, likeliest.claim, likeliest.label)
    return states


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


def _possible_reasons(beliefs: Beliefs, conflict: Sequence[int], claims: dict[str, Claim]) -> Iterator[_Reason]:
    """The first sentence's effects and the second's preconditions, with each label that is not a default."""
    for step, phase in zip(conflict, (EFFECT, PRECONDITION), strict=True):
        for belief in beliefs[step]:
            claim = claims[belief["proposition"]]
            if claim.value is not None:
                labels = ["true"]
            elif claim.phase != phase:
                continue
            elif claim.attribute in _TRUE_BY_DEFAULT:
                labels = ["false"]
            else:
                labels = ["false", "true"]
            for label in labels:
                yield _Reason(belief["probabilities"][label], step, claim, label)


def _entities_of(propositions: Sequence[str]) -> list[str]:
    entities = []
    for proposition in propositions:
        match = _NAMES_AN_ENTITY.fullmatch(proposition)
        if match:
            entities.append(match["thing"] or match["person"])
    return entities


def _set_state(states: States, step: int, claim: Claim, label: str) -> None:
    phases = states[claim.entity][step]
    column = ATTRIBUTES.index(claim.attribute)
    if claim.value is None:
        phases[claim.phase][column] = LABELS.index(label)
    elif label == "true":
        phases[PRECONDITION][column] = claim.value
        phases[EFFECT][column] = claim.value
