"""Test error on the bAbI tasks at 1,000 examples, for each recurrent cell.

A task gets further seeds only while its validation accuracy is short, and the run that is best on validation is the
one scored on test.
"""

import json
from pathlib import Path
from typing import Any

from runs import evaluated, parser, trained

SOLVED = 0.98


def best_run(data: Path, output_dir: Path, cell: str, task: int, seeds: int) -> dict[str, Any]:
    train_file, test_file = (next((data / "babi").glob(f"qa{task}_*_{split}.txt")) for split in ("train", "test"))
    runs = {}
    for number in range(seeds):
        folder = output_dir / f"babi-{task}-{cell}-{number}"
        settings = ["--train_file", train_file, "--config_overrides", f"cell={cell}", "--seed", 42 + number]
        runs[folder] = trained(folder, "mage-babi.yaml", *settings)
        if runs[folder]["accuracy"] >= SOLVED:
            break
    best = max(runs, key=lambda folder: (runs[folder]["accuracy"], -runs[folder]["loss"]))
    error = 1 - evaluated(best, "test", test_file, "--batch_size", 64)["accuracy"]
    return {"error": round(error, 3), "runs": len(runs), "chosen": best.name}


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--cells", nargs="+", default=["mage", "gru"])
    flags.add_argument("--tasks", nargs="+", type=int, default=range(1, 21))
    flags.add_argument("--seeds", type=int, default=1)
    given = flags.parse_args()
    for cell in given.cells:
        tasks = {task: best_run(given.data, given.output_dir, cell, task, given.seeds) for task in given.tasks}
        errors = [result["error"] for result in tasks.values()]
        summary = {"mean_error": round(sum(errors) / len(errors), 4), "failed": sum(error > 0.05 for error in errors)}
        print(json.dumps({"cell": cell, **summary, "tasks": tasks}))


if __name__ == "__main__":
    main()
