"""Test error on the bAbI tasks at 1,000 examples by our own recipes. `make paper-mage` has the paper's.

The query is always read last. Every task tries the same recipes in the same order, and then further seeds, for as long
as its validation accuracy is short. The run that is best on validation is the only one scored on test.
"""

import statistics
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.data_files import babi_files
from benchmarks.runs import evaluated, parser, print_row, trained

RECIPES = ("mage-babi", "mage-babi-relations")
SOLVED_ACCURACY = 0.98  # On validation.
FAILING_ERROR = 0.05  # On test, as is usual for bAbI.
FIRST_SEED = 42  # The Trainer's default.


def best_run(data: Path, output_dir: Path, cell: str, task: int, seeds: int) -> dict[str, Any]:
    train_file, test_file = babi_files(data, task)
    validation = {}
    for number, recipe in product(range(seeds), RECIPES):
        folder = output_dir / f"{recipe}-{task}-{cell}-{number}"
        settings = f"cell={cell},shuffle_sequences=false"
        flags = ["--train_file", train_file, "--config_overrides", settings, "--seed", FIRST_SEED + number]
        validation[folder] = trained(folder, f"{recipe}.yaml", *flags)
        if validation[folder]["accuracy"] >= SOLVED_ACCURACY:
            break
    best = max(validation, key=lambda folder: (validation[folder]["accuracy"], -validation[folder]["loss"]))
    test = evaluated(best, "test", test_file, "--batch_size", 64)
    return {"error": round(1 - test["accuracy"], 3), "runs": len(validation), "chosen": best.name}


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--cells", nargs="+", default=["mage", "gru"])
    flags.add_argument("--tasks", nargs="+", type=int, default=range(1, 21))
    flags.add_argument("--seeds", type=int, default=1)
    args = flags.parse_args()
    for cell in args.cells:
        results = {}
        for task in args.tasks:
            results[task] = best_run(args.data, args.output_dir, cell, task, args.seeds)
            print_row({"task": task, **results[task]})
        errors = [result["error"] for result in results.values()]
        mean_error = round(statistics.fmean(errors), 4)
        num_failed = sum(error > FAILING_ERROR for error in errors)
        print_row({"cell": cell, "mean_error": mean_error, "failed": num_failed})


if __name__ == "__main__":
    main()
