"""TRIP's three official tiers, and the F1 of the states behind the third."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

logger = logging.getLogger("edgewise.metrics")

_TRUE_BY_DEFAULT = ("conscious", "exist", "functional", "moveable")

State = tuple[str, str, int, str, int]  # preconditions or effects, entity, sentence, attribute, value


class ScoringError(ValueError):
    is_user_mistake = True


class _Side(NamedTuple):
    story: int
    conflict: list[int]
    states: set[State]


def trip_scores(predictions: Iterable[Any], references: Iterable[Any] | None = None) -> dict[str, float]:
    """
    Args:
        predictions: A record a pair, in the official results layout: `example_id`, `story_pred`, `conflict_pred`,
            `preconditions_pred` and `effects_pred`.
        references: Records with the same fields in `_label`. Without them, the predictions must have those too.
    """
    records = list(predictions)
    predicted, gold = _sides(records, "pred"), _sides(records if references is None else references, "label")
    if not predicted.keys() & gold.keys():
        raise ScoringError("no prediction has the example_id of any reference")
    if missing := len(gold.keys() - predicted.keys()):
        logger.warning("references without a prediction, scored as wrong: %d", missing)
    if extra := len(predicted.keys() - gold.keys()):
        logger.warning("predictions whose id is in no reference, left out: %d", extra)

    counts: Counter[str] = Counter()
    for key, truth in gold.items():
        guess = predicted.get(key, _Side(-1, [], set()))
        accurate = guess.story == truth.story
        consistent = accurate and len(guess.conflict) == 2 and guess.conflict == truth.conflict
        counts.update(
            accuracy=int(accurate),
            consistency=int(consistent),
            verifiability=int(consistent and _verified(guess, truth)),
        )
        # States describe the story that was taken as implausible, so with the wrong story none can be right.
        counts.update(right=len(guess.states & truth.states) * accurate, states=len(guess.states) + len(truth.states))
    scores = {tier: counts[tier] / len(gold) for tier in ("accuracy", "consistency", "verifiability")}
    return scores | {"state_f1": 2 * counts["right"] / (counts["states"] or 1)}


def _verified(guess: _Side, truth: _Side) -> bool:
    places = {("effects", guess.conflict[0]), ("preconditions", guess.conflict[1])}
    given = {state for state in guess.states if (state[0], state[2]) in places}
    return bool(given) and given <= truth.states


def _sides(records: Iterable[Any], suffix: str) -> dict[str, _Side]:
    sides = {}
    for number, record in enumerate(records):
        if not isinstance(record, Mapping):
            raise ScoringError(f"record {number}: expected an object in TRIP's results layout")
        key = str(record.get("example_id", number))
        if key in sides:
            raise ScoringError(f"record {number}: the example_id {key!r} stands twice")
        if absent := [name for part in ("story", "conflict") if record.get(name := f"{part}_{suffix}") is None]:
            hint = "; give the references in a second file" if suffix == "label" else ""
            raise ScoringError(f"record {number} ({key}): field {absent[0]!r} is missing{hint}")
        try:
            conflict = [_whole(index) for index in record[f"conflict_{suffix}"]]
            sides[key] = _Side(_whole(record[f"story_{suffix}"]), conflict, _states(record, suffix))
        except (TypeError, ValueError, AttributeError, OverflowError):
            raise ScoringError(
                f"record {number} ({key}): expected a number in story_{suffix}, numbers in conflict_{suffix}, and "
                f"{{entity: {{sentence: {{attribute: value}}}}}} in preconditions_{suffix} and effects_{suffix}"
            ) from None
    return sides


def _states(record: Mapping[str, Any], suffix: str) -> set[State]:
    return {
        (phase, entity, _whole(sentence), attribute, _whole(value))
        for phase in ("preconditions", "effects")
        for entity, sentences in (record.get(f"{phase}_{suffix}") or {}).items()
        for sentence, values in sentences.items()
        for attribute, value in values.items()
        if _whole(value) not in (0, 2 if attribute in _TRUE_BY_DEFAULT else 0)
    }


def _whole(value: Any) -> int:
    if float(value) != int(float(value)):
        raise ValueError(value)
    return int(float(value))
