"""Which format a file has, and what to tell the user when it has none that we know."""

import difflib
from collections.abc import Collection, Sequence
from typing import Any

from .errors import DataError, UnusableFileError, excerpt
from .formats.base.columns import EACH, Columns, fields_named, has_path, root_of, roots_of
from .formats.base.format import Format, listed_fields, listed_paths
from .io.csv_files import column_name
from .io.records import Record
from .io.sources import Source

# What people call our fields. These only make suggestions: nothing is read under a guessed name.
_OTHER_NAMES = {
    "question": "query input prompt q question_text user_input",
    "query": "input prompt q cloze",
    "context": "contexts passage passages paragraph paragraphs document documents docs article retrieved_contexts text",
    "story": "text context passage narrative steps",
    "propositions": "claims statements hypotheses facts",
    "answer": "target gold gold_answer reference ground_truth label output",
    "answer_aliases": "aliases",
    "supporting_facts": "sp facts",
    "candidates": "options choices",
}
_REMARKS = "notes"  # a common column, which is no misspelling of `nodes`
_LIKE_A_MISSPELLING = 0.8  # difflib's ratio: "lables" and "candidate" pass, and "content" for "context" too


class Recogniser:
    """
    Args:
        method: The method whose examples are wanted.
        formats: All that are known. Other methods' are tried too, to tell the user whose data a file is.
        format_name: Leaves only the method's formats of that name.
        columns: The user's `--columns`. It leaves only the formats that read all the fields that it names.
    """

    def __init__(self, method: str, formats: Sequence[Format], format_name: str | None, columns: Columns) -> None:
        self.method = method
        self.format_name = format_name
        self.method_formats = [layout for layout in formats if layout.method == method]
        if format_name is None:
            self.candidates = [layout for layout in formats if not layout.by_name_only]
        else:
            self.candidates = [layout for layout in self.method_formats if layout.name == format_name]
        if not self.candidates:
            raise DataError(f"{method} has no format {format_name!r}; it reads {_names_of(self.method_formats)}")
        if columns:
            self.candidates = self._formats_that_read({root_of(name) for name in columns} - {EACH})
        self.table_formats = [layout for layout in self.candidates if layout.fields]

        # The names by which a CSV's header is found.
        roots = [root for path in columns.values() for root in roots_of(path)]
        self.known_fields = {name for root in roots for name in fields_named(root, ())}
        for layout in formats:
            self.known_fields |= layout.field_names

    def text_formats(self, source: Source) -> list[Format]:
        """The formats, of any method, whose files start as this one does. After them, any that was asked for."""
        text_formats = [layout for layout in self.candidates if layout.split_text]
        matching = [layout for layout in text_formats if layout.has_start_of(source)]
        return matching + text_formats if self.format_name else matching

    def text_format(self, source: Source) -> Format:
        matching = self.text_formats(source)
        if not matching:
            raise self._unknown_text_error(source)
        ours = self._of_method(matching)
        if not ours:
            raise UnusableFileError(f"{source.name}: {self._of_another_method(matching[0])}")
        return ours[0]

    def table_matches(self, fields: object) -> list[Format]:
        """A public data set's fields are more telling than those of a layout for users' own data."""
        matching = [layout for layout in self.table_formats if layout.has_fields_of(fields)]
        return [layout for layout in matching if layout.credit] or matching

    def table_format(self, leading_records: Sequence[Record], origin: str) -> Format:
        """The format of a table, which the last of its leading records tells if any does."""
        if not self.table_formats:
            raise UnusableFileError(f"{origin}: the format {self.format_name} is for text files, and this is a table")
        last_record = leading_records[-1]
        matching = [] if last_record.fault else self.table_matches(last_record.value)
        ours = self._of_method(matching)
        if ours:
            return ours[0]

        objects = [record for record in leading_records if not record.fault and isinstance(record.value, dict)]
        if self.format_name or not objects or objects[0].get("format_version") is not None:
            return self._of_method(self.table_formats)[-1]  # It will say what is wrong with each record.
        advice = self._advice(objects[0].value)
        if not matching:
            raise UnusableFileError(f"{objects[0].place}: {advice}")
        if matching[0].credit:
            raise UnusableFileError(f"{origin}: {self._of_another_method(matching[0])}. If it is not: {advice}")
        raise UnusableFileError(f"{objects[0].place}: {advice}. As it is, it suits the method {matching[0].method}")

    def record_format(self, record: Record, table_format: Format) -> Format:
        """Files that were joined have records of several layouts. Those with a row for a part of an example cannot."""
        if table_format.group_rows or record.fault or not isinstance(record.value, dict):
            return table_format
        # Parquet and CSV give each record the other layouts' fields too, as blanks.
        filled = {name: value for name, value in record.value.items() if value is not None}
        matching = [layout for layout in self._of_method(self.table_matches(filled)) if not layout.group_rows]
        # A record that only lacks a label, or has an empty list, is still of the table's layout.
        fits_the_table = all(has_path(filled, "|".join(roots_of(path))) for path in table_format.fields)
        if not matching or (fits_the_table and not matching[0].credit):
            return table_format
        is_plain_text = matching[0].split_text is not None  # Any record with a `text` would pass for that.
        return table_format if is_plain_text else matching[0]

    def _of_method(self, layouts: Sequence[Format]) -> list[Format]:
        return [layout for layout in layouts if layout.method == self.method]

    def _formats_that_read(self, names: set[str]) -> list[Format]:
        ours = self._of_method(self.candidates)
        readers = [layout for layout in ours if layout.fields and names <= layout.field_names]
        if readers:
            return readers
        own_layouts = [layout for layout in ours if not layout.credit] or ours
        known_names = sorted(set().union(*(layout.field_names for layout in own_layouts)))
        unknown_names = sorted(names.difference(known_names))
        if not unknown_names:
            raise DataError(f"--columns: no layout of {self.method} has all of {listed_fields(sorted(names))}")
        raise DataError(
            f"--columns: {self.format_name or self.method} reads no field {excerpt(unknown_names[0])}. Our name "
            f"goes before the equals sign, and is one of {', '.join([*known_names, EACH])}"
        )

    def _of_another_method(self, layout: Format) -> str:
        return f"this is {layout.name} data, which is for the method {layout.method}, not {self.method}"

    def _advice(self, fields: dict[str, Any]) -> str:
        own_layout = self._of_method(self.table_formats)[-1]
        missing = [path.partition("|")[0] for path in own_layout.fields if not has_path(fields, path)]
        unread = [str(name) for name in fields if name not in own_layout.field_names]
        flag = ",".join(f"{name}={_likely_field(name, unread) or 'FIELD'}" for name in missing) or "NAME=FIELD"
        cause = f"field {missing[0]!r} is missing" if missing else "the fields are those of no known layout"
        return f"{cause}; the fields are {listed_paths(fields)}. Say which is which, as in --columns {flag}"

    def _unknown_text_error(self, source: Source) -> UnusableFileError:
        first_line = next(source.filled_lines(), None)
        place = first_line.place if first_line else source.name
        columns = " and ".join(field.partition("|")[0] for field in self.method_formats[-1].fields)
        expected = f"JSON, JSON Lines, Parquet, CSV with rows under columns such as {columns} (--columns names others)"
        text_formats = [layout for layout in self.method_formats if layout.split_text]
        if text_formats:
            expected += f", or a text format ({_names_of(text_formats)})"
        return UnusableFileError(f"{place}: expected {expected}; found {excerpt(source.head.splitlines()[0])}")


def ignored_column_warnings(fields: dict[str, Any], layout: Format, origin: str) -> list[str]:
    """A warning for each column of a user's own table that is not read, and looks meant for a field that it lacks."""
    if layout.credit or not layout.optional_fields or fields.get("format_version") is not None:
        return []
    unread = [str(name) for name in fields if name not in layout.field_names and name != _REMARKS]
    needed = {name for path in layout.fields for name in roots_of(path)}
    warnings = []
    for name in layout.optional_fields:
        column = None if name in fields or name in needed or name.startswith("_") else _likely_field(name, unread)
        if column is not None:
            unread.remove(column)
            warnings.append(
                f"{origin}: the column {excerpt(column)} is not read; if it is {name}, pass --columns {name}={column}"
            )
    return warnings


def _likely_field(our_name: str, names: Collection[str]) -> str | None:
    name_of_spelling = {column_name(name): name for name in names}
    for spelling in [our_name, *_OTHER_NAMES.get(our_name, "").split()]:
        if spelling in name_of_spelling:
            return name_of_spelling[spelling]
    similar = difflib.get_close_matches(our_name, name_of_spelling, n=1, cutoff=_LIKE_A_MISSPELLING)
    return name_of_spelling[similar[0]] if similar else None


def _names_of(layouts: list[Format]) -> str:
    return ", ".join(dict.fromkeys(layout.name for layout in layouts))
