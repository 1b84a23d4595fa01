"""What the tests of the papers' claims share: seeds, their summary, and a JSON file for each table."""

import argparse
import json
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from runs import parser

Scores = Mapping[str, float]
Summary = dict[str, dict[str, float]]


def parse(description: str | None, tables: Iterable[str]) -> argparse.Namespace:
    flags = parser(description)
    flags.add_argument("--tables", nargs="+", choices=list(tables), default=list(tables))
    flags.add_argument("--seeds", type=int, default=3, choices=range(2, 101), metavar="N")
    flags.add_argument("--bf16", action="store_true", help="for a processor with bfloat16 instructions")
    return flags.parse_args()


def over_seeds(run: Callable[[int], Scores], seeds: int) -> Summary:
    """The mean and the sample standard deviation of each score."""
    runs = [run(seed) for seed in range(seeds)]
    return {name: _spread([each[name] for each in runs]) for name in runs[0]}


def write_table(path: Path, table: Mapping[str, object]) -> None:
    path.write_text(json.dumps(table, indent=2) + "\n", encoding="utf-8")
    print(json.dumps({path.stem: table}), flush=True)


def _spread(values: Sequence[float]) -> dict[str, float]:
    return {"mean": round(statistics.mean(values), 4), "sd": round(statistics.stdev(values), 4)}
