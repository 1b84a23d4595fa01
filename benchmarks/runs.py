"""What the benchmarks share: their flags, their output, and training runs that are never repeated once finished."""

import io
import json
import os
import statistics
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from edgewise.workflows.cli import main

RECIPES = Path(__file__).parent.parent / "recipes"

SEED_COUNTS = range(2, 101)  # A standard deviation takes two runs.

Scores = Mapping[str, float]


def parser(
    description: str | None, *, data: bool = True, bf16: bool = False, dtype: bool = False, seeds: bool = False
) -> ArgumentParser:
    """A benchmark's flags, with those for the public data sets, for autocast, for loading and for several seeds."""
    flags = ArgumentParser(description=description, formatter_class=RawDescriptionHelpFormatter)
    if data:
        folder = os.environ.get("EDGEWISE_DATA")
        flags.add_argument("--data", type=Path, default=folder, required=not folder, help="or set EDGEWISE_DATA")
        flags.add_argument("--output_dir", type=Path, default=Path("out/benchmarks"), help="where runs are kept")
    if bf16:
        flags.add_argument("--bf16", action="store_true", help="for a processor with bfloat16 instructions")
    if dtype:
        choices = ["auto", "float32", "bfloat16"]
        flags.add_argument("--dtype", choices=choices, default="auto", help="by default, what a user gets")
    if seeds:
        flags.add_argument("--seeds", type=int, default=3, choices=SEED_COUNTS, metavar="N")
    return flags


def print_row(row: dict[str, Any]) -> None:
    """A line of JSON, at once, since the next may take an hour."""
    print(json.dumps(row), flush=True)


def write_table(path: Path, table: Mapping[str, object]) -> None:
    path.write_text(json.dumps(table, indent=2) + "\n", encoding="utf-8")
    print_row({path.stem: table})


def over_seeds(run: Callable[[int], Scores], seeds: int) -> dict[str, dict[str, float]]:
    """The mean and the sample standard deviation of each score."""
    runs = [run(seed) for seed in range(seeds)]
    summary = {}
    for name in runs[0]:
        values = [scores[name] for scores in runs]
        summary[name] = {"mean": round(statistics.mean(values), 4), "sd": round(statistics.stdev(values), 4)}
    return summary


def trained(folder: Path, recipe: str, *flags: object) -> dict[str, Any]:
    """Train into `folder`, unless that was done before, and return the validation scores."""
    resuming = ["--output_dir", folder, "--resume_from_checkpoint", "true", "--overwrite_output_dir"]
    return _run_once(folder / "trained.json", "train", RECIPES / recipe, *resuming, *flags)


def evaluated(folder: Path, name: str, *files_and_flags: object) -> dict[str, Any]:
    """The scores of the model in `folder`, which are kept there under `name`."""
    return _run_once(folder / f"{name}.json", "evaluate", folder, *files_and_flags)


def _run_once(result_file: Path, *command: object) -> dict[str, Any]:
    if not result_file.exists():
        with redirect_stdout(io.StringIO()) as output:
            status = main([str(word) for word in command])
        if status:
            raise SystemExit(status)
        partial_file = result_file.with_suffix(".part")
        partial_file.write_text(output.getvalue())
        partial_file.replace(result_file)
    return dict(json.loads(result_file.read_text()))
