"""TRIP's three official tiers, and the F1 of the states behind the third."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

logger = logging.getLogger("edgewise.metrics")

_UNKNOWN = 0
_TRUE = 2
TRUE_BY_DEFAULT = ("conscious", "exist", "functional", "moveable")
_ID_FIELDS = ("example_id", "id")
_ORDER_ID = re.compile(r"\d+-O\d+")  # A pair of the Cloze set has a C there.


class ScoringError(ValueError):
    """Input that cannot be scored. Each metric has its own, since `evaluate.load` copies one folder alone."""

    is_user_mistake = True


class _State(NamedTuple):
    phase: str  # "preconditions" or "effects"
    entity: str
    sentence: int
    attribute: str
    value: int


class _Explanation(NamedTuple):
    """The plausible story of a pair, and the other story's conflict and states."""

    story: int | None
    conflict: list[int]
    states: set[_State]
    has_entities: bool = False  # States were labelled, if only as unknown or default ones.


_NO_PREDICTION = _Explanation(story=None, conflict=[], states=set())


class Measurement(NamedTuple):
    """The scores of one pair. `num_states`, predicted and gold together, is the weight of its `state_f1`."""

    key: str
    scores: dict[str, float]
    num_states: int


def trip_scores(predictions: Iterable[Any], references: Iterable[Any] | None = None) -> dict[str, float]:
    """Score pairs of stories. Each tier needs the tier before it, and is a share of the pairs that have its labels.

    Args:
        predictions: A record a pair, in the official results layout: `example_id`, `story_pred`, `conflict_pred`,
            `preconditions_pred` and `effects_pred`.
        references: Records with the same fields in `_label`. Without them, the predictions must have those too.

    Returns:
        `accuracy`; `consistency` if pairs have a conflict; `verifiability` and `state_f1` if they have states. Keys
        such as `consistency_examples` count the pairs of a score that some lack. Beside TRIP's Cloze set, the scores
        of its Order set stand apart, and start with `order_`.

    Example:
        >>> trip_scores([{"story_pred": 0, "conflict_pred": [0, 2], "story_label": 0, "conflict_label": [1, 2]}])
        {'accuracy': 1.0, 'consistency': 0.0}
    """
    return pooled_scores(measure_all(predictions, references))


def measure_all(predictions: Iterable[Any], references: Iterable[Any] | None = None) -> list[Measurement]:
    """The scores of each reference, in their order. The arguments are those of `trip_scores`."""
    predicted_records = _as_records(predictions)
    gold_records = predicted_records if references is None else _as_records(references)
    gold_keys = _keys_of(gold_records)
    has_ids = any(_id_of(record) for record in predicted_records)
    if not has_ids:
        _check_order(predicted_records, gold_records)
    predicted = _read_explanations(predicted_records, _keys_of(predicted_records) if has_ids else gold_keys, "pred")
    gold = _read_explanations(gold_records, gold_keys, "label")
    if has_ids and not predicted.keys() <= gold.keys() and not any(map(_id_of, gold_records)):
        raise ScoringError("the predictions have ids and the references have none; give both an example_id")
    _check_ids(set(predicted), set(gold))
    return [_measure(key, predicted.get(key, _NO_PREDICTION), reference) for key, reference in gold.items()]


def pooled_scores(measurements: Sequence[Measurement]) -> dict[str, float]:
    """The scores of all the pairs. If they are of both of TRIP's sets, each set has its own."""
    sets: dict[str, list[Measurement]] = {}
    for prefix, measurement in zip(set_prefixes(measurements), measurements, strict=True):
        sets.setdefault(prefix, []).append(measurement)
    if len(sets) == 1:
        return _scores_of_set(measurements)
    scores = _scores_of_set(sets[""]) | {"cloze_examples": len(sets[""])}
    order_scores = _scores_of_set(sets["order_"]) | {"examples": len(sets["order_"])}
    return scores | {f"order_{name}": value for name, value in order_scores.items()}


def set_prefixes(measurements: Sequence[Measurement]) -> list[str]:
    """What the names of each pair's scores start with: `order_` for a pair of the Order set among others."""
    is_of_order_set = [bool(_ORDER_ID.fullmatch(each.key)) for each in measurements]
    has_others = not all(is_of_order_set)
    return ["order_" if is_of_it and has_others else "" for is_of_it in is_of_order_set]


def _measure(key: str, prediction: _Explanation, reference: _Explanation) -> Measurement:
    is_accurate = prediction.story == reference.story
    is_consistent = is_accurate and len(prediction.conflict) == 2 and prediction.conflict == reference.conflict
    scores = {"accuracy": float(is_accurate)}
    if reference.conflict:
        scores["consistency"] = float(is_consistent)
    if not reference.has_entities:
        return Measurement(key, scores, num_states=0)
    if reference.conflict:
        scores["verifiability"] = float(is_consistent and _states_explain_conflict(prediction, reference))
    # States describe the story that was taken as implausible, so with the wrong story none can be right.
    num_right_states = len(prediction.states & reference.states) if is_accurate else 0
    num_states = len(prediction.states) + len(reference.states)
    return Measurement(key, scores | {"state_f1": 2 * num_right_states / max(num_states, 1)}, num_states)


def _scores_of_set(measurements: Sequence[Measurement]) -> dict[str, float]:
    scores = {}
    counts = {}
    for name in ("accuracy", "consistency", "verifiability", "state_f1"):
        scored = [each for each in measurements if name in each.scores]
        weights = [each.num_states if name == "state_f1" else 1 for each in scored]
        if scored:
            total = sum(round(each.scores[name] * weight) for each, weight in zip(scored, weights, strict=True))
            scores[name] = total / max(sum(weights), 1)
        if 0 < len(scored) < len(measurements):
            counts[f"{name.removesuffix('_f1')}_examples"] = len(scored)
    return scores | counts


def _check_ids(predicted_ids: set[str], gold_ids: set[str]) -> None:
    if predicted_ids.isdisjoint(gold_ids):
        raise ScoringError("no prediction has the example_id of any reference")
    if gold_ids - predicted_ids:
        logger.warning("references without a prediction, scored as wrong: %d", len(gold_ids - predicted_ids))
    if predicted_ids - gold_ids:
        logger.warning("predictions whose id is in no reference, left out: %d", len(predicted_ids - gold_ids))


def _states_explain_conflict(prediction: _Explanation, reference: _Explanation) -> bool:
    """Of the first sentence's effects and the second's preconditions, some are predicted and none is wrong."""
    first_sentence, second_sentence = prediction.conflict
    deciding = {("effects", first_sentence), ("preconditions", second_sentence)}
    reasons = {state for state in prediction.states if (state.phase, state.sentence) in deciding}
    return bool(reasons) and reasons <= reference.states


def _as_records(rows: Iterable[Any]) -> list[Mapping[str, Any]]:
    records = list(rows)
    if not records:
        raise ScoringError("there are no pairs")
    for number, record in enumerate(records):
        if not isinstance(record, Mapping):
            raise ScoringError(f"record {number}: expected an object in TRIP's results layout")
    return records


def _id_of(record: Mapping[str, Any]) -> str | None:
    """A table may have written the id 7 as 7.0."""
    identifier = next((record[name] for name in _ID_FIELDS if record.get(name) is not None), None)
    return None if identifier is None else str(identifier).removesuffix(".0" if isinstance(identifier, float) else "")


def _keys_of(records: Sequence[Mapping[str, Any]]) -> list[str]:
    """The ids, or where there are none the records' numbers."""
    ids = [_id_of(record) for record in records]
    if any(ids) and not all(ids):
        raise ScoringError(f"record {[bool(each) for each in ids].index(False)} has no example_id, though others do")
    return [identifier or str(number) for number, identifier in enumerate(ids)]


def _check_order(predicted: Sequence[Mapping[str, Any]], gold: Sequence[Mapping[str, Any]]) -> None:
    """Any field may be an id under another name. It is one if it has the values of one of the references' fields."""
    if len(predicted) != len(gold):
        raise ScoringError(f"{len(predicted)} predictions without an example_id cannot go with {len(gold)} references")
    identifying = [[str(record.get(name)) for record in gold] for name in gold[0] if not name.endswith("_label")]
    for name in predicted[0]:
        values = [str(record.get(name)) for record in predicted]
        may_be_id = len(set(values)) == len(values) and not name.endswith(("_pred", "_label"))
        if may_be_id and values not in identifying and set(values) in map(set, identifying):
            raise ScoringError(
                f"the predictions have no example_id, and their field {name!r} shows another order than the "
                "references'; give each its reference's example_id"
            )
    if len(gold) > 1 and any(map(_id_of, gold)):
        logger.warning("the predictions have no example_id, so they are paired with the references in order")


def _read_explanations(
    records: Sequence[Mapping[str, Any]], keys: Sequence[str], suffix: str
) -> dict[str, _Explanation]:
    explanations = {}
    num_reordered = 0
    for number, (key, record) in enumerate(zip(keys, records, strict=True)):
        if key in explanations:
            raise ScoringError(f"record {number}: the example_id {key!r} stands twice")
        explanation = _read_explanation(record, suffix, f"record {number} ({key})")
        if explanation.story not in (0, 1):
            raise ScoringError(f"record {number} ({key}): story_{suffix} must be 0 or 1; got {explanation.story}")
        explanations[key] = explanation._replace(conflict=sorted(explanation.conflict))
        num_reordered += explanations[key].conflict != explanation.conflict
    if num_reordered:
        logger.warning(
            "conflict_%s with the later sentence first, put in order here and not by the official script: %d",
            suffix,
            num_reordered,
        )
    return explanations


def _read_explanation(record: Mapping[str, Any], suffix: str, place: str) -> _Explanation:
    for field in (f"story_{suffix}", f"conflict_{suffix}"):
        if record.get(field) is None:
            hint = "; give the references in a second file" if suffix == "label" else ""
            raise ScoringError(f"{place}: field {field!r} is missing{hint}")
    try:
        return _Explanation(
            story=_whole_number(record[f"story_{suffix}"]),
            conflict=[_whole_number(sentence) for sentence in record[f"conflict_{suffix}"]],
            states={state for state in _read_states(record, suffix) if _tells_something(state)},
            has_entities=bool(record.get(f"preconditions_{suffix}") or record.get(f"effects_{suffix}")),
        )
    except (TypeError, ValueError, AttributeError, OverflowError):
        raise ScoringError(
            f"{place}: expected a number in story_{suffix}, numbers in conflict_{suffix}, and "
            f"{{entity: {{sentence: {{attribute: value}}}}}} in preconditions_{suffix} and effects_{suffix}"
        ) from None


def _read_states(record: Mapping[str, Any], suffix: str) -> Iterator[_State]:
    for phase in ("preconditions", "effects"):
        entities = record.get(f"{phase}_{suffix}") or {}
        for entity, sentences in entities.items():
            for sentence, values in sentences.items():
                for attribute, value in values.items():
                    yield _State(phase, entity, _whole_number(sentence), attribute, _whole_number(value))


def _tells_something(state: _State) -> bool:
    is_default = state.attribute in TRUE_BY_DEFAULT and state.value == _TRUE
    return state.value != _UNKNOWN and not is_default


def _whole_number(value: Any) -> int:
    """The official files have numbers as text and as floats."""
    number = float(value)
    if not number.is_integer():
        raise ValueError(value)
    return int(number)
