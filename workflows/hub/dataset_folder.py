"""A built dataset as a folder that `datasets.load_dataset` opens: a Parquet file for each split, and a card."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from datasets import Dataset
from pyarrow.parquet import ParquetWriter

from edgewise.data_builders.building import stream_batches
from edgewise.data_builders.schemas import schema_of
from edgewise.modeling.common.configuration import ReaderConfig

from ..errors import UsageError, writing
from ..methods.registry import METHODS
from ..outputs import SCRATCH_PREFIX, check_output_file, flush_to_disk, staging_folder
from .card_files import CARD_FILE, DATA_FILE, DIGEST_LENGTH, keep_edits, kind_of_card, read_card, read_contents, sealed
from .cards import Split, count_rows, dataset_card
from .provenance import Provenance, provenance_of

_BUILT_COLUMNS = {"format_version", "notes", "source"}  # Built rows of every method have these.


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
    rows: Dataset, config: ReaderConfig, split: str, folder: Path, provenance: Provenance
) -> dict[str, int]:
    """Write rows that were just built, and their card, in place of any that were saved there before.

    Returns:
        The number of `examples`, and how often the builder made each note.
    """
    earlier_files = _saved_rows(folder)
    with staging_folder(folder) as scratch, writing(folder):
        staged_rows = scratch / "data.parquet"
        with ParquetWriter(staged_rows, rows.features.arrow_schema) as writer:
            for batch in stream_batches(rows):
                writer.write(batch)
        data_file = folder / _name_for(staged_rows)
        staged_card = scratch / CARD_FILE
        card = dataset_card(type(config), [Split(split, rows, data_file.name, provenance)])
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


def write_splits(
    rows_by_split: Mapping[str, Dataset], folder: Path, credits: Sequence[str], licence: str | None
) -> list[Split]:
    """Write built rows, which a script may have changed since, and their card into an empty folder."""
    config_class = _check_splits(rows_by_split)
    splits = []
    for name, formatted_rows in rows_by_split.items():
        rows = formatted_rows.with_format(None)
        staged_rows = folder / "data.parquet"
        rows.to_parquet(staged_rows)
        data_file = staged_rows.replace(folder / _name_for(staged_rows))
        splits.append(Split(name, rows, data_file.name, provenance_of(rows).with_claims(credits, licence)))
    (folder / CARD_FILE).write_text(str(dataset_card(config_class, splits)), "utf-8")
    return splits


def split_of(rows: Dataset) -> str:
    """The split that all the rows name, or else the dataset's own, or else `train`."""
    if "split" in rows.column_names:
        names = set(rows.with_format(None)["split"])
        if len(names) == 1 and None not in names:
            return str(names.pop())
    return str(rows.split or "train")


def _check_splits(rows_by_split: Mapping[str, Dataset]) -> type[ReaderConfig]:
    """Refuse what `load_dataset` could not open, and return the config class of the method that built the rows."""
    if not rows_by_split:
        raise UsageError("nothing was sent, since the dataset has no splits")
    first_name, first_rows = next(iter(rows_by_split.items()))
    for name, rows in rows_by_split.items():
        if not re.fullmatch(r"\w+", name, re.ASCII):
            raise UsageError(f"a split's name must be letters, digits and underscores; got {name!r}")
        missing_columns = _BUILT_COLUMNS - set(rows.column_names)
        if missing_columns:
            raise UsageError(
                f"split {name}: expected rows from build_dataset, and these have no column {min(missing_columns)!r}"
            )
        if not len(rows):
            raise UsageError(f"split {name}: nothing was sent, since it has no rows")
        if rows.features != first_rows.features:
            raise UsageError(f"nothing was sent, since the splits {first_name} and {name} differ in their columns")
    method = max(METHODS, key=lambda name: len(schema_of(name).features.keys() & first_rows.features.keys()))
    config_class: type[ReaderConfig] = METHODS[method].config_class
    return config_class


def _name_for(data_file: Path) -> str:
    with data_file.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    return f"data-{digest[:DIGEST_LENGTH]}.parquet"


def _saved_rows(folder: Path) -> list[Path]:
    """The files that an earlier build wrote. Any that its card does not name, the user has put there."""
    card_file = folder / CARD_FILE
    if kind_of_card(card_file) != "dataset":
        return []
    names = read_contents(read_card(card_file), str(card_file)).all_files
    return [folder / name for name in names if DATA_FILE.fullmatch(name) and (folder / name).exists()]
