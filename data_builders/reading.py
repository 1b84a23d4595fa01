"""From files or Hub rows to plain examples: rename, find the format, parse, and say where anything went wrong."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count, islice
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from .errors import DataError, UnusableFileError, excerpt, placed
from .formats.base.columns import (
    EACH,
    Columns,
    fields_named,
    has_path,
    keyed_rows,
    nested_records,
    renamed_fields,
    root_of,
    roots_of,
    rows_of_frame,
    unflattened,
)
from .formats.base.format import Example, Format, listed_paths
from .formats.base.splits import split_in_folder, split_in_path, usual_split
from .formats.multi_hop.id_aliases import IdAliases, aliases_beside
from .io.decoding import known_encoding
from .io.json_files import is_json
from .io.records import Record
from .io.sources import MAX_RECORD_SIZE, PathLike, Source, find_files, open_sources
from .io.tables import read_records
from .recognition import Recogniser, ignored_column_warnings

OnInvalid = Callable[[DataError], None]

# A table's first records may be broken, or lack a field. This many are looked at before it is refused.
_MAX_LEADING_RECORDS = 100

# The key under which an example carries the fields of its record that were not read.
OWN_COLUMNS = "own_columns"


class PlacedExample(NamedTuple):
    place: str
    example: Example


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    """
    Args:
        format: Overrides the format that the content suggests.
        columns: Our names for a table's fields.
        aliases: 2Wiki's `id_aliases.json`. By default, the one beside the files.
        encoding: For text files that are not Unicode.
        max_record_size: The most characters in one record of a file.
        name: What messages call the data, in place of its files' names.
        keeps_own_columns: Give each example the fields that its format does not read, under `OWN_COLUMNS`.
    """

    format: str | None = None
    columns: Columns = field(default_factory=dict)
    aliases: PathLike | None = None
    encoding: str | None = None
    max_record_size: int = MAX_RECORD_SIZE
    name: str | None = None
    keeps_own_columns: bool = False

    def __post_init__(self) -> None:
        if self.encoding is not None:
            known_encoding(self.encoding)


class DataFile(NamedTuple):
    """A file, and its split if the files are named for several."""

    path: Path
    split: str | None = None


def find_data_files(paths: Iterable[PathLike]) -> list[DataFile]:
    """As `find_files`, with each file's split. A folder's `id_aliases.json` belongs to its other files."""
    found = []
    is_set_apart = False
    for path in paths:
        files = find_files([path])
        folder = Path(path).expanduser()
        if folder.is_dir():
            aliases = aliases_beside(files[:1])
            in_folder = [DataFile(file, split_in_folder(folder, file)) for file in files if file != aliases]
            is_set_apart |= _sets_a_split_apart(folder, in_folder)
            found += in_folder
        else:
            # The folder counts last, since it may be a project's own `test`.
            splits = [split_in_path(PurePath(file.name)) or usual_split(file.parent.name) for file in files]
            found += map(DataFile, files, splits)
    # Names tell splits only where they tell files apart. One file that is called test.jsonl is just the data.
    has_several = len({file.split for file in found} - {None}) > 1
    return found if has_several or is_set_apart else [DataFile(file.path) for file in found]


def _sets_a_split_apart(folder: Path, files: Sequence[DataFile]) -> bool:
    """Whether training data, or something like test.jsonl or dev/, lies beside files of no split."""
    splits = {file.split for file in files}
    names = {file.path.relative_to(folder).parts[0].partition(".")[0] for file in files}
    return None in splits and ("train" in splits or any(map(usual_split, names)))


def aliases_file(files: Sequence[DataFile], options: ReadingOptions) -> Path | None:
    if options.aliases is not None:
        return find_files([options.aliases])[0]
    return aliases_beside(file.path for file in files[:1])


def refuse(error: DataError) -> None:
    """Stop at the first invalid record."""
    raise error from None


class ExampleReader:
    """Reads one method's examples, in whichever format each file has.

    An example without an id gets `example-N`. Invalid records count too, so N does not depend on what is skipped.

    Args:
        method: The method's name.
        formats: Those to try, in order.
        options: How to read.
        on_invalid: Gets the error of each record or file that cannot be used. If it returns, reading goes on.
    """

    def __init__(
        self, method: str, formats: Sequence[Format], options: ReadingOptions, on_invalid: OnInvalid = refuse
    ) -> None:
        self.options = options
        self.on_invalid = on_invalid
        self.recogniser = Recogniser(method, formats, options.format, options.columns)
        self.aliases = IdAliases(aliases_file([], options))
        self.warnings: list[str] = []
        self._numbers = count()

    def read_files(self, files: Sequence[DataFile]) -> Iterator[PlacedExample]:
        self.aliases = IdAliases(aliases_file(files, self.options))
        encoding = self.options.encoding or "utf-8"
        for path, split_of_file in files:
            for source in open_sources([path], self.options.max_record_size, self.options.name, encoding):
                try:
                    examples = self._read_source(source)
                except UnusableFileError as error:
                    self.on_invalid(error)
                    continue
                split = split_in_path(PurePath(source.member_path)) or split_of_file
                for place, example in examples:
                    # A split that the file's own content names comes first.
                    yield PlacedExample(place, example if example.get("split") else example | {"split": split})

    def read_rows(self, rows: Iterable[Any]) -> Iterator[PlacedExample]:
        prefix = f"{self.options.name}, " if self.options.name else ""
        records = (Record(f"{prefix}row {index}", row) for index, row in enumerate(rows))
        return self._read_table(records, self.options.name or "the rows")

    def _read_source(self, source: Source) -> Iterator[PlacedExample]:
        """Raises at once for a file of no known kind, and reads its records only as they are asked for."""
        if self._is_table(source):
            return self._read_table(read_records(source, self.recogniser.known_fields), source.name)
        layout = self.recogniser.text_format(source)
        assert layout.split_text is not None
        return self._parse(layout, layout.split_text(source))

    def _is_table(self, source: Source) -> bool:
        if source.is_columnar or is_json(source):
            return True
        # A line of a text format may pass for a header, as one of CoNLL-U does that has "answers" and its lemma.
        if self.recogniser.text_formats(source):
            return self._is_sheet_of_a_known_layout(source)
        return next(read_records(source, self.recogniser.known_fields), None) is not None

    def _is_sheet_of_a_known_layout(self, source: Source) -> bool:
        try:
            first_row = next(read_records(source, self.recogniser.known_fields), None)
        except DataError:
            return False
        return first_row is not None and not first_row.fault and bool(self.recogniser.table_matches(first_row.value))

    def _read_table(self, records: Iterator[Record], origin: str) -> Iterator[PlacedExample]:
        records = chain.from_iterable(map(rows_of_frame, records))
        known_fields = self.recogniser.known_fields
        records = chain.from_iterable(keyed_rows(record, known_fields) for record in records)
        records = (unflattened(record, known_fields) for record in records)
        if self.options.columns:
            records = _with_user_columns(records, self.options.columns)

        leading_records = []
        for record in islice(records, _MAX_LEADING_RECORDS):
            leading_records.append(record)
            if not record.fault and self.recogniser.table_matches(record.value):
                break
        if not leading_records:
            raise UnusableFileError(f"{origin}: there are no records")
        layout = self.recogniser.table_format(leading_records, origin)
        if isinstance(leading_records[-1].value, dict):
            self.warnings += ignored_column_warnings(leading_records[-1].value, layout, origin)

        records = chain(leading_records, records)
        if layout.group_rows:
            records = layout.group_rows(records)
        return self._parse(layout, records)

    def _parse(self, file_format: Format, records: Iterable[Record]) -> Iterator[PlacedExample]:
        for record in records:
            is_built_row = not record.fault and record.get("format_version") is not None
            if is_built_row:
                next(self._numbers)
                own_columns = {OWN_COLUMNS: record.value} if self.options.keeps_own_columns else {}
                yield PlacedExample(record.place, record.value | own_columns)
                continue
            layout = self.recogniser.record_format(record, file_format)
            for inner_record in nested_records(record, layout.columns.get(EACH)):
                yield from self._parse_record(inner_record, layout)

    def _parse_record(self, record: Record, layout: Format) -> Iterator[PlacedExample]:
        try:
            if record.fault:
                raise DataError(record.fault)
            examples = layout.examples_of(record)
            if layout.evaluation == "2wiki":
                examples = [self.aliases.add_to(example) for example in examples]
        except ValueError as error:
            next(self._numbers)
            self.on_invalid(placed(record.place, error))
            return
        own_columns = {OWN_COLUMNS: self._unread_fields(record, layout)} if self.options.keeps_own_columns else {}
        for example in examples:
            yield PlacedExample(record.place, self._with_id_and_split(example) | own_columns)

    def _unread_fields(self, record: Record, layout: Format) -> dict[str, Any]:
        """Of an example's several rows, a field has the one value that they give, or else a list with each row's."""
        is_joined = isinstance(record.value, list) and all(isinstance(row, Record) for row in record.value)
        rows = [row.value for row in (record.value if is_joined else [record]) if isinstance(row.value, dict)]
        unread = {}
        for name in dict.fromkeys(name for row in rows for name in row):
            if name in layout.field_names and name not in layout.kept_fields:
                continue
            values = [row.get(name) for row in rows]
            filled = [value for value in values if value is not None]
            is_of_another_layout = not filled and name in self.recogniser.known_fields
            is_read_by_all = name == "builder_notes" or (name == "split" and all(map(usual_split, filled)))
            if not is_of_another_layout and not is_read_by_all:
                is_shared = all(value == filled[0] for value in filled[1:])
                unread[str(name)] = next(iter(filled), None) if is_shared else values
        return unread

    def _with_id_and_split(self, example: Example) -> Example:
        """A column `split` may also hold folds or topics, which are no splits here."""
        number = next(self._numbers)
        has_id = example.get("id") is not None and str(example["id"]).strip()
        identifier = example["id"] if has_id else f"example-{number}"
        return example | {"id": identifier, "split": usual_split(example.get("split"))}


def _with_user_columns(records: Iterator[Record], columns: Columns) -> Iterator[Record]:
    """Fields that `columns` do not name stay as they are."""
    records = chain.from_iterable(nested_records(record, columns.get(EACH)) for record in records)
    paths = [path for name, path in columns.items() if name != EACH]
    records = _checking_paths(records, paths)

    roots = [root for path in paths for root in roots_of(path)]
    for record in records:
        if not isinstance(record.value, dict):
            yield record
            continue
        # A field that was renamed is gone, so that it cannot also be read under its old name.
        replaced_names = set(map(root_of, columns)).union(*(fields_named(root, record.value) for root in roots))
        kept = {name: value for name, value in record.value.items() if name not in replaced_names}
        blanks = dict.fromkeys(root_of(name) for name in columns if name != EACH)
        try:
            yield replace(record, value=kept | blanks | renamed_fields(record.value, columns))
        except DataError as error:
            yield replace(record, fault=record.fault or str(error))


def _checking_paths(records: Iterator[Record], paths: list[str]) -> Iterator[Record]:
    """Refuse a path that none of the first records has. A misspelt one would otherwise read as a blank."""
    leading_records = []
    first_object = None
    for record in islice(records, _MAX_LEADING_RECORDS):
        leading_records.append(record)
        if record.fault or not isinstance(record.value, dict):
            continue
        first_object = first_object or record
        paths = [path for path in paths if not has_path(record.value, path)]
        if not paths:
            break
    if paths and first_object:
        raise UnusableFileError(
            f"{first_object.place}: --columns names {excerpt(paths[0])}, which is not there; "
            f"the fields are {listed_paths(first_object.value)}"
        )
    return chain(leading_records, records)
