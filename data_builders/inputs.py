"""What a builder is given, as parts that can each be read and told apart from other data."""

import os
import uuid
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from datasets import Dataset, Features, IterableDataset

from edgewise.modeling.common.batches import is_batch_of_columns, rows_of_columns
from edgewise.modeling.common.inputs import plain_values

from .errors import DataError
from .fingerprints import file_digest, rows_digest
from .formats.base.format import Format
from .formats.base.splits import split_name
from .formats.catalogue import FORMATS
from .io.sources import PathLike
from .reading import (
    DataFile,
    ExampleReader,
    OnInvalid,
    PlacedExample,
    ReadingOptions,
    aliases_file,
    find_data_files,
)
from .schemas import schema_of

# Files, folders, archives or patterns; or rows, as a Dataset, an IterableDataset, a DataFrame or a list of dicts.
Data = PathLike | Iterable[PathLike] | Iterable[Mapping[str, Any]]


class DataPart(NamedTuple):
    """Files or rows, and the split that the user gave them as, if any."""

    split: str | None
    files: list[DataFile]
    rows: Dataset | IterableDataset | list[Any] | None = None

    @property
    def features(self) -> Features:
        """The types that the rows declare."""
        return getattr(self.rows, "features", None) or Features()

    def digests(self, options: ReadingOptions) -> list[object]:
        """What changes with the content. A stream's cannot be known without reading it, so it is never reused."""
        aliases = aliases_file(self.files, options)
        if self.rows is None:
            content: object = [(file_digest(file.path), file.split) for file in self.files]
        else:
            content = uuid.uuid4().hex if isinstance(self.rows, IterableDataset) else rows_digest(self.rows)
        return [self.split, content, str(self.features), aliases and file_digest(aliases)]

    def examples(
        self, method: str, options: ReadingOptions, on_invalid: OnInvalid, warnings: list[str]
    ) -> Iterator[PlacedExample]:
        """Read the part. What the reader has to say besides errors is appended to `warnings`."""
        if self.rows is not None and options.name is None:
            options = replace(options, name=self.split)
        reader = ExampleReader(method, _formats_for(method), options, on_invalid)
        reader.warnings = warnings
        for place, example in reader.read_files(self.files) if self.rows is None else reader.read_rows(self.rows):
            yield PlacedExample(place, example | {"split": split_name(self.split)} if self.split else example)


def data_parts(data: Data | Mapping[str, Data], folder: PathLike | None = None) -> list[DataPart]:
    """A part for each split of a dict, and otherwise one. Relative paths start in `folder`."""
    if isinstance(data, Mapping) and is_batch_of_columns(data):
        data = rows_of_columns(data)
    if not isinstance(data, Mapping):
        return [_data_part(None, data, folder)]
    if not data or any(name in layout.field_names for layout in FORMATS if not layout.credit for name in data):
        raise DataError(
            f"expected files, rows or a dict of splits; got the fields {list(data)}. Give a list of examples"
        )
    return [_data_part(str(split), part, folder) for split, part in data.items()]


def _data_part(split: str | None, data: Any, folder: PathLike | None) -> DataPart:
    if isinstance(data, Dataset | IterableDataset):
        return DataPart(split, [], data.with_format(None))
    if hasattr(data, "iloc") and hasattr(data, "columns"):  # A DataFrame, which would give its columns' names.
        data = data.to_dict("records")
    if isinstance(data, str | os.PathLike):
        data = [data]
    if isinstance(data, Mapping) or not isinstance(data, Iterable):
        raise DataError(f"{split or 'the data'}: expected files or rows; got {type(data).__name__}")

    items = [plain_values(item) for item in data]
    if not items or not all(isinstance(item, str | os.PathLike) for item in items):
        return DataPart(split, [], items)
    for path in items:
        if "://" in str(path):
            raise DataError(f"{path}: only local files are read. Give the builder what datasets.load_dataset returns")
    return DataPart(split, find_data_files(Path(folder, path) if folder else path for path in items))


def _formats_for(method: str) -> tuple[Format, ...]:
    """A method needs no format to start with: each record then goes to its processor as it is."""
    if any(layout.method == method for layout in FORMATS):
        return FORMATS
    any_column = "|".join(schema_of(method).features)
    return (Format(name="records", method=method, fields=(any_column,)),)
