"""The cells, tables and plots that the papers' results are written in."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.papers.runner import Report, Results
from edgewise.workflows import compare

Group = tuple[str, str]  # a column, and one of its values


def reports(results: Results, run: str, test_set: str = "test") -> list[Report]:
    """A run's report on one test set, for each seed."""
    return [measurement[test_set] for measurement in results[run]]


def values(seeds: Sequence[Report], score: str, group: Group | None = None) -> list[float]:
    """One score for each seed, of all examples or of a group."""
    return [(report["by"][group[0]][group[1]] if group else report)[score] for report in seeds]


def mean_cell(seeds: Sequence[Report], score: str, group: Group | None = None, percent: bool = False) -> str:
    """The mean over the seeds and, if there are several, their sample standard deviation: `0.515 ± 0.006`."""
    scores = values(seeds, score, group)
    mean = _number(statistics.mean(scores), percent)
    return f"{mean} ± {_number(statistics.stdev(scores), percent)}" if len(scores) > 1 else mean


def gain_cell(
    seeds: Sequence[Report], baseline: Sequence[Report], score: str, group: Group | None = None, percent: bool = False
) -> str:
    """The gain over a baseline with its 95% interval, over examples and paired seeds: `+0.011 [+0.002, +0.020]`."""
    comparison = compare(_only(seeds, group), _only(baseline, group))[score]
    gain, low, high = (_number(comparison[name], percent, sign="+") for name in ("difference", "low", "high"))
    return f"{gain} [{low}, {high}]"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A row that is shorter than the header ends in empty cells, and None is an empty cell too."""
    lines = ["| " + " | ".join(header) + " |", "|" + "---|" * len(header)]
    for row in rows:
        cells = ["" if cell is None else str(cell) for cell in row] + [""] * (len(header) - len(row))
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines)


def line_plot(
    path: Path, lines: Mapping[str, Mapping[float, Sequence[float]]], x_label: str, y_label: str, log_x: bool = False
) -> str:
    """Save a plot of each line's mean over the seeds, with bars for their range, and give its Markdown.

    Args:
        path: A PNG file.
        lines: By their names, then by x, a value for each seed. A name that has "paper" in it is drawn dashed.
        x_label: What x is.
        y_label: What the values are.
        log_x: Whether x is on a logarithmic scale.
    """
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, points in lines.items():
        means = [statistics.mean(scores) for scores in points.values()]
        below = [mean - min(scores) for mean, scores in zip(means, points.values(), strict=True)]
        above = [max(scores) - mean for mean, scores in zip(means, points.values(), strict=True)]
        style = "o--" if "paper" in name.lower() else "o-"
        axes.errorbar(list(points), means, [below, above], fmt=style, markersize=4, capsize=3, label=name)
    axes.set(xlabel=x_label, ylabel=y_label, xscale="log" if log_x else "linear")
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(path, dpi=120)
    return f"![{y_label} against {x_label}]({path.name})"


def _only(seeds: Sequence[Report], group: Group | None) -> list[Report]:
    """The examples of one group, or all of them, without the columns that `compare` would go through one by one."""
    chosen = []
    for report in seeds:
        records = [each for each in report["per_example"] if not group or group[1] in each["groups"][group[0]]]
        chosen.append({"per_example": [record | {"groups": {}} for record in records]})
    return chosen


def _number(value: float, percent: bool, sign: str = "") -> str:
    return f"{100 * value:{sign}.1f}" if percent else f"{value:{sign}.3f}"
