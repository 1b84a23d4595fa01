"""A built dataset as a folder that `datasets.load_dataset` opens: one Parquet file and a card."""

import hashlib
import re
from pathlib import Path
from typing import Any

from datasets import Dataset
from pyarrow.parquet import ParquetWriter

from edgewise.data_builders.building import count_notes, stream_batches

from ..outputs import staging_folder
from .cards import dataset_card

# load_dataset keys its cache on the card and not on the data. The card names this file, so the name holds a digest.
DIGEST_LENGTH = 16
DATA_FILE = re.compile(rf"data-[0-9a-f]{{{DIGEST_LENGTH}}}\.parquet")


def save_dataset(rows: Dataset, config: Any, split: str, folder: Path) -> dict[str, int]:
    """Write the rows and their card, in place of any that were saved there before.

    Returns:
        The number of `examples`, and how often the builder made each note.
    """
    with staging_folder(folder) as scratch:
        staged_rows = scratch / "data.parquet"
        with ParquetWriter(staged_rows, rows.features.arrow_schema) as writer:
            for batch in stream_batches(rows):
                writer.write(batch)
        with staged_rows.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        data_file = f"data-{digest[:DIGEST_LENGTH]}.parquet"
        dataset_card(rows, config, split, data_file).save(scratch / "README.md")
        staged_rows.replace(folder / data_file)
        (scratch / "README.md").replace(folder / "README.md")

    for path in folder.iterdir():
        if DATA_FILE.fullmatch(path.name) and path.name != data_file:
            path.unlink()
    return {"examples": len(rows), **count_notes(rows)}
