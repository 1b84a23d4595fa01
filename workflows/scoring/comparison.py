"""Whether two systems differ by more than the choice of examples, and of seeds, would explain: a paired bootstrap."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ..errors import UsageError
from ..typedefs import ScoreReport

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Record = Mapping[str, Any]  # an item of a report's `per_example`

_NOT_SCORES = ("id", "groups", "weights")
_CLASS_F1 = "proposition_f1_"
_DRAWS_AT_ONCE = 5_000_000  # This bounds the memory.


class Difference(TypedDict):
    """One score of two systems. `difference` is the first's less the other's, and `low` to `high` its interval."""

    score: float
    other: float
    difference: float
    low: float
    high: float
    p_value: float


def compare(
    first: ScoreReport | Sequence[ScoreReport],
    other: ScoreReport | Sequence[ScoreReport],
    *,
    confidence_level: float = 0.95,
    n_resamples: int = 2_000,
    seed: int = 0,
) -> dict[str, Any]:
    """Compare two systems on the same examples, by a paired percentile bootstrap.

    Each resample draws examples with replacement, the same for both systems, and computes each score again. Given a
    report for each of several training seeds, it draws pairs of seeds too, and a score is the mean over them.

    Args:
        first: What `evaluate` or `score` gave with `per_example=True`, or a list with one for each seed.
        other: The same for the other system, with the seeds in the same order. One report stands for all seeds.
        confidence_level: Of the intervals.
        n_resamples: How many are drawn. The smallest p-value is about twice its inverse.
        seed: Of the draws.

    Returns:
        For each score of both systems: `score`, `other`, their `difference`, its interval from `low` to `high`, and a
        two-sided `p_value`. Reports with scores by a column also give these for each of its values, under `by`.

    Example:
        >>> right = {"per_example": [{"id": number, "accuracy": 1.0} for number in range(40)]}
        >>> mixed = {"per_example": [{"id": number, "accuracy": number % 2} for number in range(40)]}
        >>> accuracy = compare(right, mixed)["accuracy"]
        >>> accuracy["difference"], accuracy["low"] > 0
        (0.5, True)
    """
    first_runs, other_runs = _runs_of(first), _runs_of(other)
    if len(first_runs) != len(other_runs) and 1 not in (len(first_runs), len(other_runs)):
        raise UsageError(f"{len(first_runs)} reports cannot be paired with {len(other_runs)}; give one for each seed")
    runs = _in_one_order([*first_runs, *other_runs])
    options = {"confidence_level": confidence_level, "n_resamples": n_resamples, "rng": seed}

    def differences_among(numbers: Sequence[int]) -> dict[str, Difference]:
        chosen = [[records[number] for number in numbers] for records in runs]
        return _differences(chosen[: len(first_runs)], chosen[len(first_runs) :], options)

    comparison: dict[str, Any] = differences_among(range(len(runs[0])))
    for column, groups in _groups_of(runs[0]).items():
        comparison.setdefault("by", {})[column] = {name: differences_among(group) for name, group in groups.items()}
    return comparison


class _Runs:
    """One system's scores, as sums over the examples that can be taken again for any resample."""

    def __init__(self, runs: Sequence[Sequence[Record]]) -> None:
        keys = dict.fromkeys(name for records in runs for record in records for name in record)
        self.names = [name for name in keys if name not in _NOT_SCORES]
        shape = (len(runs[0]), len(runs), len(self.names))  # [examples, seeds, scores]
        self.totals = np.zeros(shape)
        self.weights = np.zeros(shape)
        for seed, records in enumerate(runs):
            self.weights[:, seed] = [[_weight_of(record, name) for name in self.names] for record in records]
            self.totals[:, seed] = [[record.get(name, 0.0) for name in self.names] for record in records]
        self.totals *= self.weights

    def scores(self, counts: Floats) -> dict[str, Floats]:
        """Each score as [resamples, seeds], from how often each example was drawn, as [resamples, examples].

        A score that none of the drawn examples has is NaN.
        """
        means = np.tensordot(counts, self.totals, 1) / np.tensordot(counts, self.weights, 1)
        scores = {name: means[..., index] for index, name in enumerate(self.names)}
        return scores | _scores_of_scores(scores)


def _differences(
    first_runs: Sequence[Sequence[Record]], other_runs: Sequence[Sequence[Record]], options: Mapping[str, Any]
) -> dict[str, Difference]:
    first, other = _Runs(first_runs), _Runs(other_runs)
    names = [name for name in first.names if name in other.names]
    num_examples = len(first_runs[0])
    num_seeds = max(len(first_runs), len(other_runs))
    if not names:
        return {}

    def mean_differences(examples: Indices, seeds: Indices | None = None, axis: int = -1) -> Floats:
        """[scores, resamples], from the drawn examples' and seeds' numbers, each as [resamples, draws]."""
        counts = np.array([np.bincount(draw, minlength=num_examples) for draw in np.atleast_2d(examples)], dtype=float)
        first_scores, other_scores = first.scores(counts), other.scores(counts)
        by_seed = np.nan_to_num([first_scores[name] - other_scores[name] for name in names])
        if seeds is not None:
            by_seed = np.take_along_axis(by_seed, np.atleast_2d(seeds)[None], axis=-1)
        return np.asarray(by_seed.mean(axis))

    samples = [np.arange(num_examples)]
    if num_seeds > 1:
        samples.append(np.arange(num_seeds))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of the NaN, and of equal systems
        whole = np.ones((1, num_examples))
        first_means = {name: float(np.nanmean(scores)) for name, scores in first.scores(whole).items()}
        other_means = {name: float(np.nanmean(scores)) for name, scores in other.scores(whole).items()}
        if num_examples < 2:  # One example shows nothing of how examples vary.
            return {name: _difference(first_means[name], other_means[name], -1.0, 1.0, 1.0) for name in names}
        batch = max(1, _DRAWS_AT_ONCE // num_examples)
        result = stats.bootstrap(samples, mean_differences, method="percentile", batch=batch, **options)

    differences = {}
    lows, highs = result.confidence_interval
    for name, low, high, resampled in zip(names, lows, highs, result.bootstrap_distribution, strict=True):
        differences[name] = _difference(first_means[name], other_means[name], low, high, _p_value(resampled))
    return differences


def _difference(score: float, other: float, low: float, high: float, p_value: float) -> Difference:
    return Difference(
        score=score, other=other, difference=score - other, low=float(low), high=float(high), p_value=p_value
    )


def _p_value(resampled: Floats) -> float:
    """Twice the share of resamples on the rarer side of zero, with the data itself counted among them."""
    rounded = resampled.round(12)
    num_rarer = min(np.sum(rounded <= 0), np.sum(rounded >= 0))
    return min(1.0, 2 * (int(num_rarer) + 1) / (len(resampled) + 1))


def _weight_of(record: Record, name: str) -> float:
    return float(record.get("weights", {}).get(name, 1)) if name in record else 0.0


def _scores_of_scores(scores: Mapping[str, Floats]) -> dict[str, Floats]:
    """The two kinds of score that are no mean over examples: the beliefs' macro F1, and ProPara's F1."""
    derived = {}
    class_scores = [values for name, values in scores.items() if name.startswith(_CLASS_F1)]
    if class_scores:
        derived["proposition_macro_f1"] = np.nanmean(class_scores, axis=0)
    for prefix in (name.removesuffix("precision") for name in scores if name.endswith("precision")):
        precision, recall = scores[f"{prefix}precision"], scores[f"{prefix}recall"]
        derived[f"{prefix}f1"] = np.nan_to_num(2 * precision * recall / (precision + recall))
    return derived


def _runs_of(system: ScoreReport | Sequence[ScoreReport]) -> list[Sequence[Record]]:
    reports = [system] if isinstance(system, Mapping) else list(system)
    if not reports or not all(isinstance(report, Mapping) and report.get("per_example") for report in reports):
        raise UsageError("compare takes what evaluate or score gives with per_example=True, or a list of those")
    return [report["per_example"] for report in reports]


def _in_one_order(runs: Sequence[Sequence[Record]]) -> list[list[Record]]:
    """Each run's records in the order of the first's. Examples that share an id are paired in their own order."""
    by_key: list[dict[tuple[str, int], Record]] = []
    for records in runs:
        times_seen: Counter[str] = Counter()
        by_key.append({})
        for record in records:
            identifier = str(record["id"])
            by_key[-1][identifier, times_seen[identifier]] = record
            times_seen[identifier] += 1
        unpaired = by_key[0].keys() ^ by_key[-1].keys()
        if unpaired:
            raise UsageError(
                f"a paired comparison needs the same examples; {len(unpaired):,} are in only one of the reports, "
                f"such as the id {min(unpaired)[0]!r}"
            )
    return [[keyed[key] for key in by_key[0]] for keyed in by_key]


def _groups_of(records: Sequence[Record]) -> dict[str, dict[str, list[int]]]:
    """The examples' numbers, by column and then by value."""
    groups: dict[str, dict[str, list[int]]] = {}
    for number, record in enumerate(records):
        for column, names in record.get("groups", {}).items():
            for name in names:
                groups.setdefault(column, {}).setdefault(name, []).append(number)
    return groups
