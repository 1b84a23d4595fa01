"""`edgewise build`."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from edgewise.data_builders.io.sources import find_files

from ..arguments import ReadingArguments, option, positional, required_option, switch
from ..errors import UsageError
from ..hub.card_arguments import CardArguments
from ..outputs import locked_folder, print_json
from ..parsing import parse_arguments

logger = logging.getLogger(__name__)

_READING_FLAGS = ("format", "columns", "aliases", "encoding", "skip_invalid", "num_proc", "max_record_size")


@dataclass(kw_only=True)
class BuildArguments(CardArguments, ReadingArguments):
    """Write a dataset with its structure, as Parquet with a card."""

    files: list[str] = positional("files, folders or patterns", nargs="+", metavar="FILE")
    method: str = required_option("whose structure to add, such as git, breakpoint or mage")
    output_dir: str = required_option("the folder to write")
    split: str = option("the name that load_dataset gives the rows", "train")
    overwrite_output_dir: bool = switch(
        "write into a folder that is not empty, in place of an earlier build of this split"
    )


def main(argv: Sequence[str]) -> None:
    arguments = parse_arguments(BuildArguments, argv, "build")
    folder = Path(arguments.output_dir)
    if not re.fullmatch(r"\w+", arguments.split, re.ASCII):
        raise UsageError(f"--split must be letters, digits and underscores; got {arguments.split!r}")
    with locked_folder(folder):
        _build(arguments, folder)


def _build(arguments: BuildArguments, folder: Path) -> None:
    from edgewise.data_builders.building import build_dataset, describe_rows
    from edgewise.data_builders.schemas import schema_of

    from ..hub.dataset_folder import check_dataset_folder, save_dataset
    from ..hub.provenance import find_provenance

    config = schema_of(arguments.method).processor.config_class().updated(**arguments.config_overrides)
    check_dataset_folder(folder, arguments.split, find_files(arguments.files), arguments.overwrite_output_dir)
    options = {name: getattr(arguments, name) for name in _READING_FLAGS}
    rows = build_dataset(arguments.method, arguments.files, config=config, **options)
    logger.info("%s: %s", ", ".join(arguments.files), describe_rows(rows))
    provenance = find_provenance(rows, arguments, arguments.files)
    print_json(save_dataset(rows, config, arguments.split, folder, provenance))
