"""A built dataset as a folder that `datasets.load_dataset` opens: one Parquet file and a card."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from datasets import Dataset
from pyarrow.parquet import ParquetWriter

from edgewise.data_builders.building import stream_batches

from ..errors import UsageError, writing
from ..outputs import SCRATCH_PREFIX, check_output_file, flush_to_disk, staging_folder
from .card_files import CARD_FILE, keep_edits, kind_of_card, read_card, sealed
from .cards import count_rows, dataset_card
from .dataset_splits import read_contents
from .provenance import Provenance

# load_dataset keys its cache on the card and not on the data. The card names this file, so the name holds a digest.
DIGEST_LENGTH = 16
DATA_FILE = re.compile(rf"data-[0-9a-f]{{{DIGEST_LENGTH}}}\.parquet")


def check_dataset_folder(folder: Path, split: str, inputs: Iterable[Path], overwrite: bool) -> None:
    """Refuse a folder in which saving would cost an input, a user's README or another split."""
    entries = [entry for entry in folder.iterdir() if not entry.name.startswith(SCRATCH_PREFIX)]
    if entries and not overwrite:
        raise UsageError(f"{folder}: the folder is not empty; choose another, or pass --overwrite_output_dir")
    card_file = folder / CARD_FILE
    kind = kind_of_card(card_file)
    if kind == "absent":
        return
    if kind != "dataset":
        raise UsageError(f"{card_file}: the dataset's card would overwrite this; move it, or choose another folder")
    for name in read_contents(read_card(card_file), str(card_file)).files:
        if name.split != split:
            raise UsageError(
                f"{folder}: its split {name.split} would be lost; build {split} into another folder. "
                "Pushed to one repository, the two stand side by side"
            )
    input_files = list(inputs)
    for path in _saved_rows(folder):
        check_output_file(path, input_files)


def save_dataset(
    rows: Dataset, config: Any, split: str, folder: Path, provenance: Provenance | None = None
) -> dict[str, int]:
    """Write the rows and their card, in place of any that were saved there before.

    Returns:
        The number of `examples`, and how often the builder made each note.
    """
    earlier_files = _saved_rows(folder)
    with staging_folder(folder) as scratch, writing(folder):
        staged_rows = scratch / "data.parquet"
        with ParquetWriter(staged_rows, rows.features.arrow_schema) as writer:
            for batch in stream_batches(rows):
                writer.write(batch)
        with staged_rows.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        data_file = folder / f"data-{digest[:DIGEST_LENGTH]}.parquet"
        staged_card = scratch / CARD_FILE
        card = dataset_card(rows, config, split, data_file.name, provenance or Provenance())
        staged_card.write_text(sealed(str(card)), encoding="utf-8")
        flush_to_disk(staged_rows)
        flush_to_disk(staged_card)

        keep_edits(folder / CARD_FILE)
        staged_rows.replace(data_file)
        staged_card.replace(folder / CARD_FILE)
    for path in earlier_files:
        if path != data_file:
            path.unlink()
    return count_rows(rows)


def _saved_rows(folder: Path) -> list[Path]:
    """The files that an earlier build wrote. Any that its card does not name, the user has put there."""
    card_file = folder / CARD_FILE
    if kind_of_card(card_file) != "dataset":
        return []
    names = read_contents(read_card(card_file), str(card_file)).all_files
    return [folder / name for name in names if DATA_FILE.fullmatch(name) and (folder / name).exists()]
