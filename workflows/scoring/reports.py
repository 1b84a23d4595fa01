"""What `evaluate` and `score` give: the overall scores and, if asked, those by a column or of each example."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from ..errors import UsageError
from ..typedefs import Example, Result, ScoreReport
from .scorer import Scorer, Scoring

MAX_GROUPS = 1_000


@dataclass(frozen=True)
class Detail:
    """What a report has beside the overall scores.

    Args:
        by: Columns, each of whose values gets the scores of its examples.
        per_example: Whether each example's own scores are listed.
    """

    by: Sequence[str] = ()
    per_example: bool = False

    @classmethod
    def of(cls, by: str | Sequence[str] | None, per_example: bool) -> Self:
        names = [by] if isinstance(by, str) else by or ()
        return cls(tuple(dict.fromkeys(names)), per_example)

    def check_columns(self, columns: Iterable[str]) -> None:
        known = sorted(columns)
        for name in self.by:
            if name not in known:
                raise UsageError(f"there is no column {name!r} to give scores by; the columns are {', '.join(known)}")


def make_report(scoring: Scoring, predictions: Iterable[tuple[Example, Result]], detail: Detail) -> ScoreReport:
    """Score rows and their results in one pass."""
    overall = Scorer(scoring, keeps_examples=detail.per_example)
    groups: dict[str, dict[str, Scorer]] = {column: defaultdict(lambda: Scorer(scoring)) for column in detail.by}
    headings = []
    for row, result in predictions:
        overall.add(row, result)
        for column, scorers in groups.items():
            for name in group_names(row.get(column), column):
                scorers[name].add(row, result)
            if len(scorers) > MAX_GROUPS:
                raise UsageError(f"the column {column!r} has over {MAX_GROUPS:,} values; ask for per_example instead")
        if detail.per_example:
            headings.append({"id": row["id"], **_columns_of(row, detail.by)})

    report: ScoreReport = _summary(overall)
    if groups:
        report["by"] = {column: _summaries(scorers) for column, scorers in groups.items()}
    if detail.per_example:
        report["per_example"] = []
        for heading, (scores, weights) in zip(headings, overall.example_scores(), strict=True):
            report["per_example"].append(heading | scores | ({"weights": weights} if weights else {}))
    return report


def report_against(
    report_of: Callable[[Any, Detail], ScoreReport], system: object, other: object | None, detail: Detail
) -> ScoreReport:
    """The report of one system and, if there is another, their differences under `against`."""
    if other is None:
        return report_of(system, detail)
    from .comparison import compare  # SciPy takes longer to import than most files take to score.

    with_examples = replace(detail, per_example=True)
    report = report_of(system, with_examples)
    differences = compare(report, report_of(other, with_examples))
    if not detail.per_example:
        del report["per_example"]
    return report | {"against": differences}


def group_names(value: object, column: str) -> list[str]:
    """The groups that an example with this value is in. A list puts it in the group of each item."""
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, dict | list) for item in items):
        raise UsageError(f"the column {column!r} is nested; scores can be given by text, numbers, or lists of them")
    names = [item if isinstance(item, str) else json.dumps(item, default=str).strip('"') for item in items]
    return list(dict.fromkeys(names or ["null"]))


def _columns_of(row: Example, columns: Sequence[str]) -> dict[str, dict[str, list[str]]]:
    return {"groups": {column: group_names(row.get(column), column) for column in columns}} if columns else {}


def _summary(scorer: Scorer) -> ScoreReport:
    return {**scorer.scores(), "examples": scorer.num_rows}


def _summaries(scorers: dict[str, Scorer]) -> dict[str, ScoreReport]:
    """In the order of the values, with 2 before 10."""
    names = sorted(scorers, key=lambda name: (0, int(name), "") if name.isdecimal() else (1, 0, name))
    return {name: _summary(scorers[name]) for name in names}
