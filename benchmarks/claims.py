"""What the tests of the papers' claims share: seeds, their summary, and a JSON file for each table."""

import argparse
import json
import statistics
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from runs import parser, print_row

Scores = Mapping[str, float]
Summary = dict[str, dict[str, float]]

SEED_COUNTS = range(2, 101)  # A standard deviation takes two runs.


def parse(description: str | None, tables: Iterable[str]) -> argparse.Namespace:
    flags = parser(description)
    flags.add_argument("--tables", nargs="+", choices=list(tables), default=list(tables))
    flags.add_argument("--seeds", type=int, default=3, choices=SEED_COUNTS, metavar="N")
    flags.add_argument("--bf16", action="store_true", help="for a processor with bfloat16 instructions")
    return flags.parse_args()


def over_seeds(run: Callable[[int], Scores], seeds: int) -> Summary:
    """The mean and the sample standard deviation of each score."""
    runs = [run(seed) for seed in range(seeds)]
    summary = {}
    for name in runs[0]:
        values = [scores[name] for scores in runs]
        summary[name] = {"mean": round(statistics.mean(values), 4), "sd": round(statistics.stdev(values), 4)}
    return summary


def write_table(path: Path, table: Mapping[str, object]) -> None:
    path.write_text(json.dumps(table, indent=2) + "\n", encoding="utf-8")
    print_row({path.stem: table})
