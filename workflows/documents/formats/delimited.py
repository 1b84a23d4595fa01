"""CSV and TSV, with whichever separator the file turns out to have."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from edgewise.data_builders import DataError

from ..headers import MAX_TABLE_ROWS
from ..model import Cell, DocumentFile, Row, Table

_SEPARATORS = "\t;,|"  # Where two fit, the later is more likely to be part of the cells.
_SAMPLE_LINES = 200
_EXCEL_HINT = re.compile(r'"?sep=(.)"?$', re.IGNORECASE)


def read(file: DocumentFile) -> Iterator[Table]:
    lines = file.text().split("\n")
    if len(lines) > MAX_TABLE_ROWS:
        raise DataError(f"it has over {MAX_TABLE_ROWS:,} lines; split it")
    csv.field_size_limit(max(csv.field_size_limit(), min(len(file.data), 2**31 - 1)))
    hint = _EXCEL_HINT.match(lines[0])
    if hint:
        lines[0] = ""
    separator = hint[1] if hint else max(_SEPARATORS, key=lambda each: _fit(lines[:_SAMPLE_LINES], each))
    yield Table(_rows(lines, separator))


def _fit(lines: Sequence[str], separator: str) -> int:
    """How many of the rows a separator cuts into one and the same number of cells."""
    widths = Counter(len(row.cells) for row in _rows(lines, separator))
    num_rows = max((count for width, count in widths.items() if width > 1), default=0)
    return num_rows if 2 * num_rows > widths[1] or widths[1] <= 5 else 0


def _rows(lines: Sequence[str], separator: str) -> Iterator[Row]:
    """A row whose quotation marks do not pair up is one line, and they are part of its text."""
    start = 0
    max_lines = len(lines)
    while start < len(lines):
        texts = lines[start].split(separator) if lines[start].strip() else []
        end = start + 1
        if '"' in lines[start]:
            rest = (lines[number].rstrip(" ") + "\n" for number in range(start, min(start + max_lines, len(lines))))
            reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=True)
            try:
                texts, end = next(reader), start + reader.line_num
            except csv.Error:
                max_lines = _SAMPLE_LINES  # Or each such row might be read to the file's end.
        yield Row([Cell(text) for text in texts], start + 1, text="\n".join(lines[start:end]))
        start = end
