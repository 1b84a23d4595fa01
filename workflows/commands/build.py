"""`edgewise build`."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..arguments import ReadingArguments, option, positional, required_option, switch
from ..errors import UsageError
from .parsing import parse_arguments


@dataclass(kw_only=True)
class BuildArguments(ReadingArguments):
    """Write a dataset with its structure, as Parquet with a card."""

    files: list[str] = positional("files, folders or patterns", nargs="+", metavar="FILE")
    method: str = required_option("whose structure to add, such as git, breakpoint or mage")
    output_dir: str = required_option("the folder to write")
    split: str = option("the name that load_dataset gives the rows", "train")
    overwrite_output_dir: bool = switch("write into a folder that is not empty")


def main(argv: Sequence[str]) -> None:
    arguments = parse_arguments(BuildArguments, argv, "build")
    folder = Path(arguments.output_dir)
    if not re.fullmatch(r"\w+", arguments.split, re.ASCII):
        raise UsageError(f"--split must be letters, digits and underscores; got {arguments.split!r}")
    if folder.is_dir() and any(folder.iterdir()) and not arguments.overwrite_output_dir:
        raise UsageError(f"{folder}: the folder is not empty; choose another, or pass --overwrite_output_dir")

    from ..data import DataSource, read_rows
    from ..hub.dataset_folder import save_dataset
    from ..methods.registry import method_named

    method = method_named(arguments.method)
    config = method.config_class().updated(**arguments.config_overrides)
    rows = read_rows(DataSource.of_files(arguments.files), config, arguments)
    counts = save_dataset(rows, config, arguments.split, folder)
    print(json.dumps(counts, indent=2))
