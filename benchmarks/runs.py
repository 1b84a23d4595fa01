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


def parser(description: str | None) -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(description=description)
    data = os.environ.get("EDGEWISE_DATA")
    flags.add_argument("--data", type=Path, default=data, required=not data, help="or set EDGEWISE_DATA")
    flags.add_argument("--output_dir", type=Path, default=Path("out/benchmarks"))
    return flags


def trained(folder: Path, recipe: str, *flags: object) -> dict[str, Any]:
    """The validation scores of the run in `folder`."""
    common = ["--output_dir", folder, "--resume_from_checkpoint", "true", "--overwrite_output_dir"]
    return _once(folder / "trained.json", "train", RECIPES / recipe, *common, *flags)


def evaluated(folder: Path, name: str, *files_and_flags: object) -> dict[str, Any]:
    return _once(folder / f"{name}.json", "evaluate", folder, *files_and_flags)


def _once(record: Path, *command: object) -> dict[str, Any]:
    if not record.exists():
        with redirect_stdout(io.StringIO()) as output:
            if status := main([str(word) for word in command]):
                raise SystemExit(status)
        record.with_suffix(".part").write_text(output.getvalue())
        record.with_suffix(".part").replace(record)
    return dict(json.loads(record.read_text()))
