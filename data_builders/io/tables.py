"""Records with named fields, streamed from JSON, JSON Lines, CSV, Parquet or Arrow. The content tells which."""

import math
from collections.abc import Collection, Iterator
from typing import IO, Any

from ..errors import DataError
from .csv_files import csv_records
from .json_files import is_json, json_records
from .records import Record
from .sources import ARROW_FILE_SIGNATURE, Source

_BATCH_SIZE = 256  # rows
_END_OF_ARROW_STREAM = b"\xff\xff\xff\xff\0\0\0\0"


def read_records(source: Source, known_columns: Collection[str] = ()) -> Iterator[Record]:
    """Stream a table's rows.

    Args:
        source: A file, or a member of an archive.
        known_columns: Names by which a CSV's header is found. Without them, a CSV has no records.

    Returns:
        The records. Text that is no table has none.
    """
    if source.is_columnar:
        return _columnar_records(source)
    if is_json(source):
        return json_records(source)
    return csv_records(source, known_columns)


def _columnar_records(source: Source) -> Iterator[Record]:
    import pyarrow  # Here, so that scoring a JSON file does not wait for it.

    row_number = 0
    with source.open_bytes() as stream:
        try:
            for batch in _batches(source, stream):
                for start in range(0, len(batch), _BATCH_SIZE):
                    for row in batch.slice(start, _BATCH_SIZE).to_pylist():
                        row_number += 1
                        yield Record(f"{source.name}, row {row_number}", _without_nan(row))
        except (pyarrow.ArrowException, UnicodeError) as error:
            kind = "Parquet" if source.is_parquet else "Arrow"
            raise DataError(f"{source.name}: not valid {kind}: {error}") from None


def _batches(source: Source, stream: IO[bytes]) -> Iterator[Any]:
    import pyarrow.parquet

    if source.is_parquet:
        yield from pyarrow.parquet.ParquetFile(stream).iter_batches(batch_size=_BATCH_SIZE)
    elif source.first_bytes.startswith(ARROW_FILE_SIGNATURE):
        file = pyarrow.ipc.open_file(stream)
        yield from map(file.get_batch, range(file.num_record_batches))
    else:
        yield from pyarrow.ipc.open_stream(stream)
        # pyarrow takes a stream that is cut between two batches for a whole one.
        stream.seek(stream.tell() - len(_END_OF_ARROW_STREAM))
        if stream.read(len(_END_OF_ARROW_STREAM)) != _END_OF_ARROW_STREAM:
            raise DataError(f"{source.name}: not valid Arrow: the file seems to be cut short")


def _without_nan(row: dict[str, Any]) -> dict[str, Any]:
    """NaN is how a column of numbers marks an empty cell."""
    return {name: None if isinstance(value, float) and math.isnan(value) else value for name, value in row.items()}
