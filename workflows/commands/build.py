"""`edgewise build`."""

import hashlib
import json
import re
from argparse import Namespace
from pathlib import Path

from pyarrow.parquet import ParquetWriter

from edgewise.data_builders.building import count_notes, stream_batches

from ..data import read_rows
from ..errors import UsageError
from ..hub.cards import DATA_FILE, dataset_card
from ..methods.registry import METHODS
from ..outputs import staging_folder
from ..settings import parse_overrides


def build(arguments: Namespace) -> None:
    folder = Path(arguments.output_dir)
    if not re.fullmatch(r"\w+", arguments.split, re.ASCII):
        raise UsageError(f"--split must be letters, digits and underscores; got {arguments.split!r}")
    if folder.is_dir() and any(folder.iterdir()) and not arguments.overwrite_output_dir:
        raise UsageError(f"{folder}: the folder is not empty; choose another, or pass --overwrite_output_dir")
    config = METHODS[arguments.method].config_class().updated(**parse_overrides(arguments.config_overrides))
    rows = read_rows(arguments.files, ", ".join(arguments.files), config, arguments)
    with staging_folder(folder) as scratch:
        with ParquetWriter(scratch / "data.parquet", rows.features.arrow_schema) as writer:
            for batch in stream_batches(rows):
                writer.write(batch)
        # load_dataset keys its cache on the card and not on the data, so the card must change with the data.
        with (scratch / "data.parquet").open("rb") as stream:
            name = f"data-{hashlib.file_digest(stream, 'sha256').hexdigest()[:16]}.parquet"
        dataset_card(rows, config, arguments.split, name).save(scratch / "README.md")
        (scratch / "data.parquet").replace(folder / name)
        (scratch / "README.md").replace(folder / "README.md")
    for path in folder.iterdir():
        if re.fullmatch(DATA_FILE, path.name) and path.name != name:
            path.unlink()
    print(json.dumps({"examples": len(rows), **count_notes(rows)}, indent=2))
