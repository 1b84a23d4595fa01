"""Records with named fields, streamed from JSON, JSON Lines, CSV or Parquet. The content tells which."""

from collections.abc import Collection, Iterator

from ..errors import DataError
from .csv_files import csv_records
from .json_files import is_json, json_records
from .records import Record
from .sources import Source

_PARQUET_BATCH_SIZE = 256


def read_records(source: Source, known_columns: Collection[str] = ()) -> Iterator[Record]:
    """Stream a table's rows.

    Args:
        source: A file, or a member of an archive.
        known_columns: Names by which a CSV's header is found. Without them, a CSV has no records.

    Returns:
        The records. Text that is no table has none.

    Example:
        >>> from pathlib import Path
        >>> from edgewise.data_builders.io.sources import file_source
        >>> next(read_records(file_source(Path("examples/data/cloze.jsonl")))).place
        'examples/data/cloze.jsonl, line 1'
    """
    if source.is_parquet:
        return _parquet_records(source)
    if is_json(source):
        return json_records(source)
    return csv_records(source, known_columns)


def _parquet_records(source: Source) -> Iterator[Record]:
    import pyarrow.parquet  # Here, so that scoring a JSON file does not wait for it.

    row_number = 0
    with source.open_bytes() as stream:
        try:
            for batch in pyarrow.parquet.ParquetFile(stream).iter_batches(batch_size=_PARQUET_BATCH_SIZE):
                for row in batch.to_pylist():
                    row_number += 1
                    yield Record(f"{source.name}, row {row_number}", row)
        except (pyarrow.ArrowException, UnicodeError) as error:
            raise DataError(f"{source.name}: not valid Parquet: {error}") from None
