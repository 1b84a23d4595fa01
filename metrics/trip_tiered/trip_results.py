"""From a built pair of stories, or the pipeline's result for it, to TRIP's official results layout."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .trip_scoring import TRUE_BY_DEFAULT, ScoringError

# How the builder words each attribute, in the data set's order. A place has a word for each of its values from 1.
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
# Every thing and every person has exactly one such proposition, so these give the entities back.
_NAMES_AN_ENTITY = re.compile(r"the (?P<thing>.*) is existent|(?P<person>.*) is conscious", re.DOTALL)
_PHASES = ("preconditions", "effects")
_VALUE_OF_LABEL = {"unknown": 0, "false": 1, "true": 2}
_LABEL_OF_CODE = {-1: "unknown", 0: "false", 1: "unknown", 2: "true"}  # as a built row stores its labels

Beliefs = Sequence[Sequence[Mapping[str, Any]]]  # the pipeline's, by sentence and then proposition


class _Claim(NamedTuple):
    """What a proposition says. `place` is a place's value, which holds both before and after its sentence."""

    entity: str
    attribute: str
    phases: tuple[str, ...]
    place: int | None = None


class _States:
    """A story's states by phase, entity, sentence and attribute, without those that are unknown or the default."""

    def __init__(self, propositions: Sequence[str], num_sentences: int) -> None:
        self.claims = dict(_claims_in(propositions))
        entities = dict.fromkeys(claim.entity for claim in self.claims.values())
        self.by_phase: dict[str, dict[str, dict[str, dict[str, int]]]] = {}
        for phase in _PHASES:
            self.by_phase[phase] = {entity: {str(step): {} for step in range(num_sentences)} for entity in entities}

    def set(self, step: int, proposition: str, label: str) -> None:
        claim = self.claims.get(proposition)
        if claim is None or (claim.place and label != "true"):
            return
        is_default = claim.attribute in TRUE_BY_DEFAULT and label == "true"
        for phase in claim.phases:
            values = self.by_phase[phase][claim.entity][str(step)]
            values[claim.attribute] = claim.place or _VALUE_OF_LABEL[label]
            if is_default or label == "unknown":
                del values[claim.attribute]


def reference_record(row: Mapping[str, Any]) -> dict[str, Any]:
    """A pair's labels, in the fields that end in `_label`. Only rows that were built from TRIP have states."""
    if row.get("plausible") not in (0, 1):
        raise ScoringError(f"the pair {row.get('id') or ''} needs 0 or 1 in 'plausible'; got {row.get('plausible')!r}")
    states = _States((), 0)
    story = row["stories"][1 - int(row["plausible"])]
    if row.get("source") == "trip" and story["labels"]:
        states = _States(story["propositions"], len(story["labels"]))
        for step, codes in enumerate(story["labels"]):
            for proposition, code in zip(story["propositions"], codes, strict=True):
                states.set(step, proposition, _LABEL_OF_CODE[code])
    return _record(row, "label", row["plausible"], row.get("conflict") or [], states)


def prediction_record(row: Mapping[str, Any], result: Mapping[str, Any]) -> dict[str, Any]:
    """The pipeline's result for a pair, in the fields that end in `_pred`. The row's labels are not used."""
    if result.get("plausible") is None:
        raise ScoringError("expected the result for a pair of stories, with 'plausible' and 'conflict'")
    states = _States((), 0)
    if row.get("source") == "trip":
        implausible = 1 - result["plausible"]
        beliefs = result["stories"][implausible]["beliefs"]
        if [belief["proposition"] for belief in beliefs[0]] != row["stories"][implausible]["propositions"]:
            raise ScoringError(f"the result in the place of the pair {row['id']} is about another story")
        states = _believed_states(beliefs, result["conflict"])
    return _record(row, "pred", result["plausible"], result["conflict"], states)


def _record(row: Mapping[str, Any], suffix: str, story: int, conflict: list[int], states: _States) -> dict[str, Any]:
    values = {"story": story, "conflict": conflict, **states.by_phase}
    return {"example_id": row.get("id"), **{f"{name}_{suffix}": value for name, value in values.items()}}


def _believed_states(beliefs: Beliefs, conflict: Sequence[int]) -> _States:
    """Of two places that are both believed, the surer holds.

    A conflict needs a reason, so the likeliest state that could be one is always given, even below even odds.
    """
    states = _States([belief["proposition"] for belief in beliefs[0]], len(beliefs))
    for step, sentence_beliefs in enumerate(beliefs):
        for belief in sorted(sentence_beliefs, key=lambda belief: belief["score"]):
            states.set(step, belief["proposition"], belief["label"])

    likeliest = max(_possible_reasons(beliefs, conflict, states.claims), key=lambda reason: reason[0], default=None)
    if likeliest is not None:
        states.set(*likeliest[1:])
    return states


def _possible_reasons(
    beliefs: Beliefs, conflict: Sequence[int], claims: Mapping[str, _Claim]
) -> Iterator[tuple[float, int, str, str]]:
    """The probability, sentence, proposition and label of each state that would explain the conflict."""
    for step, phase in zip(conflict, ("effects", "preconditions"), strict=True):
        for belief in beliefs[step]:
            claim = claims.get(belief["proposition"])
            if claim is None or phase not in claim.phases:
                continue
            if "probabilities" not in belief:
                raise ScoringError("TRIP's states need every label's probability: call the pipeline with evidence=True")
            if not claim.place:
                yield belief["probabilities"]["false"], step, belief["proposition"], "false"
            if claim.attribute not in TRUE_BY_DEFAULT:
                yield belief["probabilities"]["true"], step, belief["proposition"], "true"


def _claims_in(propositions: Sequence[str]) -> Iterator[tuple[str, _Claim]]:
    """Every proposition that the builder makes about the entities which these name, with what it says."""
    for match in filter(None, map(_NAMES_AN_ENTITY.fullmatch, propositions)):
        entity = match["thing"] or match["person"]
        subject = f"the {entity}" if match["thing"] else entity
        for attribute, words in (_WORDS_FOR_THINGS if match["thing"] else _WORDS_FOR_PEOPLE).items():
            if isinstance(words, list):
                for place, word in enumerate(words, start=1):
                    yield f"{subject} is {word}", _Claim(entity, attribute, _PHASES, place)
            else:
                yield f"{subject} is {words}", _Claim(entity, attribute, ("effects",))
                yield f"{subject} was {words}", _Claim(entity, attribute, ("preconditions",))
