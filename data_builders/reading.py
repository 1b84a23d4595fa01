"""From files or Hub rows to plain examples: find the format, parse, and say where anything went wrong."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from .errors import DataError, excerpt, placed
from .formats.catalogue import FORMATS
from .formats.format import Example, Format
from .io.json_files import is_json
from .io.records import Record
from .io.sources import Source, open_sources
from .io.tables import read_records
from .schemas import schema_of

OnInvalid = Callable[[DataError], None]


class PlacedExample(NamedTuple):
    place: str
    example: Example


def refuse(error: DataError) -> None:
    """Stop at the first invalid record."""
    raise error from None


class ExampleReader:
    """Reads one method's examples, in whichever format each file has.

    Args:
        method: The method's name.
        format_name: Overrides the format that the content suggests.
        on_invalid: Gets the error of each record that cannot be used. If it returns, reading goes on.

    Example:
        >>> reader = ExampleReader("mage")
        >>> next(reader.read_rows([{"context": "Ana ran.", "query": "Who ran?"}])).example["source"]
        'cloze'
    """

    def __init__(self, method: str, format_name: str | None = None, on_invalid: OnInvalid = refuse) -> None:
        self.method = method
        self.format_name = format_name
        self.on_invalid = on_invalid

        self.method_formats = [layout for layout in FORMATS if layout.method == method]
        if self.method_formats:
            # Other methods' formats are tried too, to tell the user whose data a file is.
            known_formats = list(FORMATS)
        else:
            self.method_formats = [_plain_records_format(method)]
            known_formats = self.method_formats
        self.known_columns: set[str] = set().union(*(layout.columns for layout in known_formats))

        if format_name is None:
            self.candidates = [layout for layout in known_formats if not layout.by_name_only]
        else:
            self.candidates = [layout for layout in self.method_formats if layout.name == format_name]
        if not self.candidates:
            raise DataError(f"{method} has no format {format_name!r}; it reads {_names_of(self.method_formats)}")

    def read_files(self, files: Iterable[Path], max_record_size: int) -> Iterator[PlacedExample]:
        for source in open_sources(files, max_record_size):
            if self._is_table(source):
                yield from self._read_table(read_records(source, self.known_columns), source.name)
            else:
                yield from self._read_text(source)

    def read_rows(self, rows: Iterable[Any]) -> Iterator[PlacedExample]:
        records = (Record(f"row {index}", row) for index, row in enumerate(rows))
        return self._read_table(records, "the rows")

    def _is_table(self, source: Source) -> bool:
        if source.is_parquet or is_json(source):
            return True
        first_csv_row = next(read_records(source, self.known_columns), None)
        return first_csv_row is not None

    def _read_text(self, source: Source) -> Iterator[PlacedExample]:
        matching = []
        for layout in self.candidates:
            if layout.split_text and (self.format_name or layout.has_start_of(source)):
                matching.append(layout)
        if not matching:
            raise self._unknown_text_error(source)
        layout = self._first_for_method(matching, source.name)
        assert layout.split_text is not None
        return self._parse(layout, layout.split_text(source))

    def _read_table(self, records: Iterator[Record], origin: str) -> Iterator[PlacedExample]:
        # The first sound record tells the format.
        leading_records = []
        for record in records:
            leading_records.append(record)
            if not record.fault:
                break
        if not leading_records:
            raise DataError(f"{origin}: there are no records")
        layout = self._table_format(leading_records[-1], origin)

        records = chain(leading_records, records)
        if layout.group_rows:
            records = layout.group_rows(records)
        return self._parse(layout, records)

    def _table_format(self, first_record: Record, origin: str) -> Format:
        table_formats = [layout for layout in self.candidates if layout.fields]
        if not table_formats:
            raise DataError(f"{origin}: the format {self.format_name} is for text files, and this is a table")
        matching = [layout for layout in table_formats if layout.has_fields_of(first_record.value)]
        if not matching:
            # The method's own layout will say which field is missing.
            return self._first_for_method(table_formats[::-1], origin)
        # A public data set's fields are more telling than those of a layout for users' own data.
        public = [layout for layout in matching if layout.credit]
        return self._first_for_method(public or matching, origin)

    def _first_for_method(self, layouts: list[Format], origin: str) -> Format:
        for layout in layouts:
            if layout.method == self.method:
                return layout
        other = layouts[0]
        raise DataError(
            f"{origin}: this is {other.name} data, which is for the method {other.method}, not {self.method}"
        )

    def _parse(self, layout: Format, records: Iterable[Record]) -> Iterator[PlacedExample]:
        for record in records:
            try:
                examples = _examples_of(record, layout)
            except ValueError as error:
                self.on_invalid(placed(record.place, error))
                continue
            for example in examples:
                yield PlacedExample(record.place, example)

    def _unknown_text_error(self, source: Source) -> DataError:
        first_line = next(source.filled_lines(), None)
        place = first_line.place if first_line else source.name
        columns = " and ".join(field.partition("|")[0] for field in self.method_formats[-1].fields)
        expected = f"JSON, JSON Lines, Parquet, CSV with rows under columns such as {columns}"
        text_formats = [layout for layout in self.method_formats if layout.split_text]
        if text_formats:
            expected += f", or a text format ({_names_of(text_formats)})"
        return DataError(f"{place}: expected {expected}; found {excerpt(source.head.splitlines()[0])}")


def _examples_of(record: Record, layout: Format) -> list[Example]:
    if record.fault:
        raise DataError(record.fault)
    is_built_row = record.get("format_version") is not None
    if is_built_row:
        return [record.value]
    return [example | {"source": layout.name} for example in layout.parse(record)]


def _plain_records_format(method: str) -> Format:
    """A method needs no format to start with: each record goes to its processor as it is."""
    any_column = "|".join(schema_of(method).features)
    return Format(name="records", method=method, parse=lambda record: [record.fields()], fields=(any_column,))


def _names_of(layouts: list[Format]) -> str:
    return ", ".join(dict.fromkeys(layout.name for layout in layouts))
