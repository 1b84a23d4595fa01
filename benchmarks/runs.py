"""Resumable training runs for the result tables. A run that has finished is never repeated."""

import argparse
import io
import json
import os
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from edgewise.workflows.cli import main

RECIPES = Path(__file__).parent.parent / "recipes"

# The `edgewise` command, for a process of its own.
COMMAND_SCRIPT = "import sys; from edgewise.workflows.cli import main; sys.exit(main())"


def parser(description: str | None) -> argparse.ArgumentParser:
    """The flags of every benchmark that reads the public data sets."""
    flags = argparse.ArgumentParser(description=description)
    data = os.environ.get("EDGEWISE_DATA")
    flags.add_argument("--data", type=Path, default=data, required=not data, help="or set EDGEWISE_DATA")
    flags.add_argument("--output_dir", type=Path, default=Path("out/benchmarks"))
    return flags


def print_row(row: dict[str, Any]) -> None:
    """A line of JSON, at once, since the next may take an hour."""
    print(json.dumps(row), flush=True)


def babi_files(data: Path, task: int) -> tuple[Path, Path]:
    """The training file and the test file of a bAbI task."""
    train_file = next(data.glob(f"babi/qa{task}_*_train.txt"))
    test_file = next(data.glob(f"babi/qa{task}_*_test.txt"))
    return train_file, test_file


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
