"""Running a paper's experiments: their cost is stated first, and a run that has finished is never repeated."""

import json
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import torch
from filelock import FileLock, Timeout

from benchmarks.runs import parser
from edgewise.workflows import train

Report = dict[str, Any]  # what `evaluate` gives
Measurement = dict[str, Any]  # a report for each test set, by its name, and whatever else JSON can hold
Results = Mapping[str, list[Measurement]]  # by the run's name, and then by seed

_RESULT_FILE = "result.json"


@dataclass(frozen=True)
class Setup:
    """What the command was asked for. `output_dir` is this paper's own, at this scale."""

    data: Path
    output_dir: Path
    scale: Literal["cpu", "full"]
    bf16: bool

    def folder(self, run_name: str, seed: int) -> Path:
        return self.output_dir / run_name / f"seed-{seed}"

    def train(self, recipe: str, folder: Path, seed: int, **flags: Any) -> Path:
        """Train into a run's folder, or go on where an earlier command was stopped. Returns the model's folder."""
        model = folder / "model"
        scores_file = folder / "validation.json"
        if not scores_file.exists():
            resuming = {"resume_from_checkpoint": True, "overwrite_output_dir": True}
            scores = train(recipe, output_dir=model, **{"seed": seed, "bf16": self.bf16, **resuming, **flags})
            _write_json(scores_file, scores)
        return model


@dataclass(frozen=True)
class Run:
    """One system, trained and scored once for each seed. Experiments that name the same run share it.

    Args:
        name: Its folder, and its key in the results.
        minutes: What one seed takes on one core with bfloat16. None where that was never measured.
        measure: Trains and scores, given the folder and the seed.
        seeds: How many, unless `--seeds` says otherwise.
        is_random: False for a baseline that no seed changes, which runs once.
    """

    name: str
    minutes: float | None
    measure: Callable[[Path, int], Measurement]
    seeds: int = 3
    is_random: bool = True


@dataclass(frozen=True)
class Experiment:
    """Runs, in an order in which each may go on from an earlier one, and what is made of them.

    Args:
        name: What `--only` calls it.
        runs: Those that it needs.
        write: Gives its section in Markdown, and may save plots in the folder that it is given.
    """

    name: str
    runs: Sequence[Run]
    write: Callable[[Results, Path], str]


def run_paper(paper: str, description: str | None, experiments_of: Callable[[Setup], Sequence[Experiment]]) -> None:
    """The whole command: parse its flags, state the cost, do the runs that are left, and write `tables.md`."""
    flags = _flags(description)
    args = flags.parse_args()
    if args.seeds is not None and args.seeds < 1:
        flags.error("--seeds must be at least 1")
    setup = Setup(args.data, args.output_dir / f"paper-{paper}-{args.scale}", args.scale, args.bf16)
    experiments = experiments_of(setup)
    names = [experiment.name for experiment in experiments]
    if not set(args.only or ()) <= set(names):
        flags.error(f"--only takes any of {', '.join(names)}")
    chosen = [experiment for experiment in experiments if not args.only or experiment.name in args.only]

    plan = {experiment.name: _seeded_runs(experiment, args.seeds) for experiment in experiments}
    print(_cost({experiment.name: plan[experiment.name] for experiment in chosen}, setup), flush=True)
    if args.dry_run:
        return
    setup.output_dir.mkdir(parents=True, exist_ok=True)
    for experiment in chosen:
        _finish(plan[experiment.name], setup)

    sections = []
    for experiment in experiments:
        if all(_result_file(setup, run, seed).exists() for run, seed in plan[experiment.name]):
            sections.append(experiment.write(_results(plan[experiment.name], setup), setup.output_dir).strip())
    tables_file = setup.output_dir / "tables.md"
    tables_file.write_text("\n\n".join(sections) + "\n", encoding="utf-8")
    print(*sections, f"These tables are in {tables_file}, with their plots beside them.", sep="\n\n")


def _flags(description: str | None) -> ArgumentParser:
    flags = parser(description)
    flags.add_argument("--scale", choices=("cpu", "full"), default="cpu", help="full needs a GPU and the whole data")
    flags.add_argument("--seeds", type=int, metavar="N", help="for each run; by default 3, and fewer for long ones")
    flags.add_argument("--only", nargs="+", metavar="EXPERIMENT", help="of those that --dry_run lists")
    flags.add_argument("--dry_run", action="store_true", help="state the cost, and stop")
    flags.add_argument("--float32", dest="bf16", action="store_false", help="even where the device has bfloat16")
    flags.set_defaults(bf16=_has_bfloat16())
    return flags


def _has_bfloat16() -> bool:
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return any(is_present for name, is_present in torch.cpu.get_capabilities().items() if name.endswith("bf16"))


def _seeded_runs(experiment: Experiment, num_seeds: int | None) -> list[tuple[Run, int]]:
    """Seed by seed, so that a stopped command leaves runs that can be compared."""
    pairs = [(run, seed) for run in experiment.runs for seed in range(num_seeds or run.seeds)]
    return sorted(((run, seed) for run, seed in pairs if run.is_random or seed == 0), key=lambda pair: pair[1])


def _cost(plan: Mapping[str, Sequence[tuple[Run, int]]], setup: Setup) -> str:
    lines = []
    counted: dict[tuple[str, int], Run] = {}
    for name, pairs in plan.items():
        undone = {(run.name, seed): run for run, seed in pairs if not _result_file(setup, run, seed).exists()}
        left = [run for key, run in undone.items() if key not in counted]
        counted |= undone
        lines.append(f"{name}: {len(left)} of {len(pairs)} runs are left, {_duration(left)}")
    device = "one core with bfloat16" if setup.scale == "cpu" else "one GPU, as an estimate"
    slower = "" if setup.bf16 else " In float32, as here, expect up to three times that."
    return "\n".join([*lines, f"In all, on {device}: {_duration(list(counted.values()))}.{slower}"])


def _duration(runs: Sequence[Run]) -> str:
    if num_untimed := sum(run.minutes is None for run in runs):
        return f"an unknown time, since {num_untimed} of the runs have never been timed"
    return f"about {sum(run.minutes or 0 for run in runs):.0f} minutes"


def _finish(pairs: Sequence[tuple[Run, int]], setup: Setup) -> None:
    """Commands that run side by side share the work: each passes over a run that another holds, and then waits."""
    for timeout in (0, -1):
        for run, seed in pairs:
            folder = setup.folder(run.name, seed)
            folder.mkdir(parents=True, exist_ok=True)
            with suppress(Timeout), FileLock(folder / "run.lock", timeout=timeout):
                if not (folder / _RESULT_FILE).exists():
                    _measure(run, folder, seed)


def _measure(run: Run, folder: Path, seed: int) -> None:
    start = time.process_time()
    with redirect_stdout(sys.stderr):
        measurement = run.measure(folder, seed)
    minutes = (time.process_time() - start) / 60
    _write_json(folder / _RESULT_FILE, measurement | {"cpu_minutes": minutes})
    print(f"{run.name}, seed {seed}: done in {minutes:.1f} CPU minutes", flush=True)


def _results(pairs: Sequence[tuple[Run, int]], setup: Setup) -> Results:
    results: dict[str, list[Measurement]] = {}
    for run, seed in pairs:
        results.setdefault(run.name, []).append(json.loads(_result_file(setup, run, seed).read_bytes()))
    return results


def _result_file(setup: Setup, run: Run, seed: int) -> Path:
    return setup.folder(run.name, seed) / _RESULT_FILE


def _write_json(path: Path, value: object) -> None:
    """A file that exists is whole."""
    partial_file = path.with_suffix(".part")
    partial_file.write_text(json.dumps(value), encoding="utf-8")
    partial_file.replace(path)
