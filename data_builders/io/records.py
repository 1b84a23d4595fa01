"""Records with named fields, streamed from JSON, JSON Lines, CSV or Parquet. The content tells which."""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

from ..errors import DataError, placed
from .sources import Source

_DELIMITERS = ",;\t"
_MAX_TITLE_ROWS = 20
_CHUNK_SIZE = 1 << 18
_SPACE = re.compile(r"\s*")


@dataclass(frozen=True)
class Record:
    """`fault` is set where the record could not be parsed and the next ones still can."""

    place: str
    value: Any
    fault: str | None = None

    def fields(self) -> dict[str, Any]:
        if self.fault:
            raise DataError(self.fault)
        if not isinstance(self.value, dict):
            raise DataError(f"expected an object with named fields; got {type(self.value).__name__}")
        return self.value

    @contextmanager
    def placing(self) -> Iterator[dict[str, Any]]:
        """The fields of one row among an example's several. An error within names this row."""
        try:
            yield self.fields()
        except ValueError as error:
            raise placed(self.place, error) from None


def join_rows(*keys: str) -> Callable[[Iterator[Record]], Iterator[Record]]:
    """Rows that follow each other with the same key make one record. A blank key goes on, as people fill in sheets."""

    def join(records: Iterator[Record]) -> Iterator[Record]:
        rows: list[Record] = []
        current: dict[str, Any] = {}
        for record in records:
            fields = record.value if isinstance(record.value, dict) else {}
            key = next((key for key in keys if fields.get(key) is not None), None)
            if rows and key and fields[key] != current.get(key):
                yield Record(rows[0].place, rows)
                rows = []
            current = current if rows else fields
            rows.append(record)
        if rows:
            yield Record(rows[0].place, rows)

    return join


def is_json(source: Source) -> bool:
    return bool(re.match(r'\{\s*["}]|\[\s*[\[{\]]', source.head))


def read_records(source: Source, columns: Collection[str] = ()) -> Iterator[Record]:
    """A CSV's header is the row that has most of `columns`. Text that is no table has no records."""
    if source.is_parquet:
        return _parquet_records(source)
    if is_json(source):
        return _json_lines(source) if _is_json_lines(source.head) else _JsonStream(source).records()
    return _csv_records(source, columns)


def _is_json_lines(head: str) -> bool:
    lines = [line for line in head.split("\n", 50)[:50] if line.strip()]
    return len(lines) > 1 and all(line.startswith("{") for line in lines[:2])


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} stands twice")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_unique_keys)


def _json_fault(error: Exception) -> str:
    cause = "nested too deeply" if isinstance(error, RecursionError) else getattr(error, "msg", error)
    return f"not valid JSON: {cause}"


def _json_lines(source: Source) -> Iterator[Record]:
    for number, line in source.lines():
        if line.strip():
            place = f"{source.name}, line {number}"
            try:
                yield Record(place, _DECODER.decode(line.strip()))
            except (ValueError, RecursionError) as error:
                yield Record(place, None, _json_fault(error))


class _JsonStream:
    """The items of a top-level array, or a run of top-level values, with one of them in memory at a time."""

    def __init__(self, source: Source) -> None:
        self.source, self.text, self.position, self.line = source, "", 0, 1

    def records(self) -> Iterator[Record]:
        with self.source.open_text() as stream:
            in_array = self._accept(stream, "[")
            number = 0
            while not (self._accept(stream, "]") if in_array else not self._peek(stream)):
                if in_array and number and not self._accept(stream, ","):
                    raise self._error("expected ',' or ']'" if self._peek(stream) else "the file ends before its ']'")
                number += 1
                self._peek(stream)
                yield Record(f"{self.source.name}, line {self.line}, record {number}", self._value(stream))
            if self._peek(stream):
                raise self._error("expected nothing after the closing ']'")

    def _value(self, stream: IO[str]) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.position)
            except json.JSONDecodeError as error:
                self.source.check_size(len(self.text) - self.position, self.line)
                cut_short = error.msg.startswith("Unterminated") or error.pos > len(self.text) - 16
                if cut_short and self._read_more(stream):
                    continue
                self._advance(error.pos)
                ending = "; the file seems to be cut short" if cut_short else ""
                raise self._error(_json_fault(error) + ending) from None
            except (ValueError, RecursionError) as error:
                raise self._error(_json_fault(error)) from None
            self.source.check_size(end - self.position, self.line)
            self._advance(end)
            return value

    def _read_more(self, stream: IO[str]) -> bool:
        # Doubling keeps the repeated attempts at one long record linear in its size.
        if more := stream.read(max(_CHUNK_SIZE, len(self.text) - self.position)):
            self.text, self.position = self.text[self.position :] + more, 0
        return bool(more)

    def _advance(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position

    def _peek(self, stream: IO[str]) -> str:
        while True:
            self._advance(next(_SPACE.finditer(self.text, self.position)).end())
            if self.position < len(self.text) or not self._read_more(stream):
                return self.text[self.position : self.position + 1]

    def _accept(self, stream: IO[str], mark: str) -> bool:
        found = self._peek(stream) == mark
        self.position += found
        return found

    def _error(self, cause: str) -> DataError:
        return DataError(f"{self.source.name}, line {self.line}: {cause}")


def _column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lower())


def _find_header(source: Source, columns: Collection[str]) -> tuple[int, str] | None:
    rows = islice(((number, line) for number, line in source.lines() if line.strip()), _MAX_TITLE_ROWS)
    best, header = 1, None
    for number, line in rows:
        for delimiter in _DELIMITERS:
            known = len({_column_name(cell.strip().strip('"')) for cell in line[:4096].split(delimiter)} & set(columns))
            if known > best:
                best, header = known, (number, delimiter)
    return header


def _csv_lines(source: Source, first: int) -> Iterator[str]:
    """Spaces after a row's last quotation mark would be an error. Line ends inside a quoted cell stay as they are."""
    quotes = 0
    for number, line in source.lines(newline=""):
        if number >= first:
            quotes += line.count('"')
            yield line if quotes % 2 else line.rstrip(" \r\n") + "\n"


def _csv_records(source: Source, columns: Collection[str]) -> Iterator[Record]:
    if not (header := _find_header(source, columns)):
        return
    header_line, delimiter = header
    csv.field_size_limit(max(csv.field_size_limit(), min(source.max_record_size, 2**31 - 1)))
    reader = csv.reader(_csv_lines(source, header_line), delimiter=delimiter, strict=True, skipinitialspace=True)
    place = f"{source.name}, line {header_line}"
    try:
        names = [_column_name(cell) for cell in next(reader)]
        if repeated := [name for name, count in Counter(names).items() if count > 1 and name in columns]:
            raise DataError(f"{place}: the column {repeated[0]!r} stands twice")
        width = max((index + 1 for index, name in enumerate(names) if name), default=0)
        while True:
            place = f"{source.name}, line {header_line + reader.line_num}"
            if (row := next(reader, None)) is None:
                return
            cells = [cell.strip() for cell in row]
            if any(cells[len(names) :]) or (any(cells) and len(cells) < width):
                yield Record(place, None, f"expected {len(names)} cells, as in the header; found {len(cells)}")
            elif any(cells) and [_column_name(cell) for cell in cells] != names:
                yield Record(place, {name: cell or None for name, cell in zip(names, cells, strict=False) if name})
    except csv.Error as error:
        raise DataError(f"{place}: not valid CSV: {error}; check its quotation marks") from None


def _parquet_records(source: Source) -> Iterator[Record]:
    import pyarrow.parquet

    with source.open_bytes() as stream:
        try:
            batches = pyarrow.parquet.ParquetFile(stream).iter_batches(batch_size=256)
            for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), start=1):
                yield Record(f"{source.name}, row {number}", row)
        except (pyarrow.ArrowException, UnicodeError) as error:
            raise DataError(f"{source.name}: not valid Parquet: {error}") from None


def list_cell(value: Any, field: str) -> Any:
    """A spreadsheet holds a list as JSON in a cell, or as items between bars."""
    if not isinstance(value, str):
        return value
    if not value.startswith("["):
        return [item.strip() for item in value.split("|") if item.strip()]
    try:
        return _DECODER.decode(value)
    except (ValueError, RecursionError) as error:
        raise DataError(f"field {field!r} is {_json_fault(error)}") from None
