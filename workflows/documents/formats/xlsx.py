"""Excel, through openpyxl: each sheet's cells as they are shown. No formula is computed."""

import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import islice, product
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import TextBlock
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._read_only import ReadOnlyWorksheet
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser
from openpyxl.worksheet.cell_range import CellRange
from xlfmt import format_value

from edgewise.data_builders import DataError

from ..model import TOP_LEVEL, Block, Cell, DocumentFile, Row, Table
from .office import MAX_UNPACKED_BYTES, ON, TOO_LARGE, Run, opened, some, text_of

Grid = dict[int, dict[int, Cell]]  # The cells that show text, by row and column.

MAX_POSITIONS = 20_000_000  # A sheet's filled rows times its filled columns.
_OWN_FORMATS = {
    # Excel shows these two as the reader's own system writes dates, so the file does not say how.
    "mm-dd-yy": "yyyy-mm-dd",
    "m/d/yy h:mm": "yyyy-mm-dd hh:mm",
    BUILTIN_FORMATS[44]: '"$"#,##0.00;"$"(#,##0.00)',  # openpyxl's "Accounting" lacks its semicolons.
}
_DEFAULT_NAME = re.compile(r"(?:Sheet|Tabelle|Feuil|Hoja|Foglio|Blad|Planilha|Лист) ?\d*")
_BLANK = Cell("")


class _Style(NamedTuple):
    number_format: str
    is_bold: bool
    is_struck: bool


class _Sheet(NamedTuple):
    """`rows` and `columns` are the numbers of those that have text and are not hidden."""

    cells: Grid
    rows: list[int]
    columns: list[int]
    hidden_rows: set[int]
    hidden_columns: set[int]


class _SheetParser(WorkSheetParser):
    """openpyxl's own parser. Its public readers either forget what is hidden and merged, or hold all in memory."""

    def __init__(self, sheet: ReadOnlyWorksheet, awaits_calculation: bool) -> None:
        super().__init__(sheet._get_source(), sheet._shared_strings, data_only=True, rich_text=True)
        self.awaits_calculation = awaits_calculation
        self.uncomputed: list[str] = []
        self.num_characters = 0

    def parse_cell(self, element: Element) -> dict[str, object]:
        cell: dict[str, object] = super().parse_cell(element)
        if isinstance(value := cell["value"], str | list):  # A text is stored once, however many cells show it.
            self.num_characters += len(str(value))
            if self.num_characters > MAX_UNPACKED_BYTES:
                raise DataError(TOO_LARGE)
        if not value and element.find(FORMULA_TAG) is not None:
            stored = element.findtext(VALUE_TAG)
            # Libraries that write a formula store nothing for it, or a zero and a request to calculate.
            if (not stored and element.get("t") != "str") or (stored == "0" and self.awaits_calculation):
                self.uncomputed.append(f"{get_column_letter(self.col_counter)}{self.row_counter}")
                cell["value"] = None
        return cell


def read(file: DocumentFile) -> Iterator[Block | Table]:
    with warnings.catch_warnings(action="ignore"):  # They are about what it would lose if it saved the file.
        book = opened(file.data, partial(load_workbook, read_only=True, keep_links=False, rich_text=True))
    parts = [name for name in book._archive.namelist() if re.fullmatch(r"xl/(workbook|drawings/\w+)\.xml", name)]
    markup = b"".join(map(book._archive.read, parts))
    if b"<a:t>" in markup:
        file.omissions.append("the text in its shapes and text boxes")
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if hidden := [sheet.title for sheet in book.worksheets if sheet not in sheets]:
        file.omissions.append(f"hidden sheets: {some(hidden)}")

    has_sheet_above = False
    for sheet in sheets:
        parser = _SheetParser(sheet, awaits_calculation=b'fullCalcOnLoad="1"' in markup)
        shown = _shown_cells(sheet, parser, file.omissions)
        if not shown.rows:
            continue
        if has_sheet_above or not _DEFAULT_NAME.fullmatch(sheet.title):
            yield Block(sheet.title, "heading", TOP_LEVEL, place={"sheet": sheet.title})
        has_sheet_above = True
        tables = list(_defined_tables(sheet))
        headers = _mark_headers(shown, tables)
        for part in _side_by_side(shown, tables):
            covered = _merge(part, parser.merged_cells.mergeCell if parser.merged_cells else [])
            yield Table(_rows(part, covered, headers, sheet.title))


def _shown_cells(sheet: ReadOnlyWorksheet, parser: _SheetParser, omissions: list[str]) -> _Sheet:
    shown = _cell_reader(sheet)
    grid: Grid = {}
    hidden_rows = set()
    with warnings.catch_warnings(action="ignore"), parser.source:
        for number, cells in parser.parse():
            row = {
                cell["column"]: shown(cell["value"], cell["style_id"]) for cell in cells if cell["value"] is not None
            }
            if row := {column: cell for column, cell in row.items() if cell.text}:
                grid[number] = row
            if parser.row_dimensions.pop(str(number), {}).get("hidden") in ON:
                hidden_rows.add(number)
    columns = {column for row in grid.values() for column in row}
    spans = [
        range(int(span["min"]), int(span["max"]) + 1)
        for span in parser.column_dimensions.values()
        if span.get("hidden") in ON
    ]
    hidden_columns = {column for column in columns if any(column in span for span in spans)}

    unread = {
        "hidden rows": sorted(hidden_rows.intersection(grid)),
        "hidden columns": [get_column_letter(column) for column in sorted(hidden_columns)],
        "formulas with no stored value": parser.uncomputed,
    }
    omissions += [f"{what} in sheet {sheet.title}: {some(places)}" for what, places in unread.items() if places]
    if len(grid) * len(columns) > MAX_POSITIONS:
        omissions.append(f"sheet {sheet.title}, whose rows times columns are over {MAX_POSITIONS:,}")
        grid.clear()
    return _Sheet(
        grid, sorted(grid.keys() - hidden_rows), sorted(columns - hidden_columns), hidden_rows, hidden_columns
    )


def _cell_reader(sheet: ReadOnlyWorksheet) -> Callable[[object, int], Cell]:
    """A function from a stored value and its style's number to the cell as it is shown."""
    is_1904 = sheet.parent.epoch == CALENDAR_MAC_1904

    @cache
    def style_of(style_id: int) -> _Style:
        cell = ReadOnlyCell(sheet, 1, 1, None, style_id=style_id or 0)
        return _Style(
            _OWN_FORMATS.get(cell.number_format, cell.number_format), bool(cell.font.b), bool(cell.font.strike)
        )

    def shown(value: object, style_id: int) -> Cell:
        style = style_of(style_id)
        if isinstance(value, list | tuple):
            text = text_of(_runs(value, style))
        elif style.is_struck:
            text = ""
        elif style.number_format == "General" and type(value) in (str, int):
            text = str(value)
        else:
            text = _formatted(value, style.number_format, is_1904)
        return Cell(unescape(text).strip(), is_header=style.is_bold)

    return shown


def _runs(parts: list[str | TextBlock] | tuple[str], style: _Style) -> Iterator[Run]:
    for part in parts:
        if isinstance(part, str):
            yield Run("" if style.is_struck else part)
        elif not part.font.strike:
            yield Run(part.text, is_raised=part.font.vertAlign == "superscript")


def _formatted(value: object, number_format: str, is_1904: bool) -> str:
    try:
        return str(format_value(value, number_format, is_1904))
    except (ValueError, ArithmeticError):  # A date out of range, or a format that xlfmt does not know.
        return str(value)


def _defined_tables(sheet: ReadOnlyWorksheet) -> Iterator[CellRange]:
    """The ranges that are formatted as tables with a header."""
    archive = sheet.parent._archive
    path = get_rels_path(sheet._worksheet_path)
    for relation in get_dependents(archive, path) if path in archive.namelist() else []:
        if relation.Type.endswith("/table"):
            table = fromstring(archive.read(relation.target))
            if table.get("headerRowCount") != "0":
                yield CellRange(table.get("ref"))


def _mark_headers(sheet: _Sheet, tables: Iterable[CellRange]) -> set[int]:
    """Mark the cells in each table's first row, and return those rows."""
    rows = set()
    for table in tables:
        rows.add(table.min_row)
        row = sheet.cells.get(table.min_row, {})
        row.update({n: cell._replace(is_header=True) for n, cell in row.items() if table.min_col <= n <= table.max_col})
    return rows


def _side_by_side(sheet: _Sheet, tables: list[CellRange]) -> Iterator[_Sheet]:
    """A blank column parts two tables if one is defined, or if their rows end apart. Otherwise it is only space."""
    for index in range(2, len(sheet.columns) - (not tables)):
        first = sheet.columns[index]
        if first - 1 in sheet.hidden_columns or first - 1 == sheet.columns[index - 1]:
            continue
        left = [number for number in sheet.rows if min(sheet.cells[number]) < first]
        right = [number for number in sheet.rows if max(sheet.cells[number]) >= first]
        is_block = len(right) > 2 and right[-1] - right[0] < len(right) and all(first in sheet.cells[n] for n in right)
        is_edge = any(table.max_col == sheet.columns[index - 1] or table.min_col == first for table in tables)
        is_crossed = any(table.min_col < first <= table.max_col for table in tables)
        if left and right and not is_crossed and (is_edge or (is_block and abs(left[-1] - right[-1]) > 1)):
            yield sheet._replace(rows=left, columns=sheet.columns[:index])
            yield from _side_by_side(sheet._replace(rows=right, columns=sheet.columns[index:]), tables)
            return
    yield sheet


def _merge(sheet: _Sheet, ranges: Iterable[CellRange]) -> set[tuple[int, int]]:
    """Give each merged cell its spans among the rows and columns that are read, and return the positions it covers."""
    covered: set[tuple[int, int]] = set()
    for merged in ranges:
        cell = sheet.cells.get(merged.min_row, {}).get(merged.min_col)
        rows = sheet.rows[bisect_left(sheet.rows, merged.min_row) : bisect_right(sheet.rows, merged.max_row)]
        columns = sheet.columns[
            bisect_left(sheet.columns, merged.min_col) : bisect_right(sheet.columns, merged.max_col)
        ]
        if cell and rows and columns and (rows[0], columns[0]) not in covered:
            sheet.cells[rows[0]][columns[0]] = cell._replace(rowspan=len(rows), colspan=len(columns))
            covered.update(islice(product(rows, columns), 1, None))
    return covered


def _rows(sheet: _Sheet, covered: set[tuple[int, int]], headers: set[int], name: str) -> Iterator[Row]:
    """With one blank row for each gap, and one above each of the `headers`."""
    above = sheet.rows[0]
    spanned = 0  # The index of the last row that a merged cell reaches.
    for index, number in enumerate(sheet.rows):
        columns = [column for column in sheet.columns if (number, column) not in covered]
        has_gap = any(between not in sheet.hidden_rows for between in range(above + 1, number))
        if (has_gap or number in headers) and index > spanned:
            yield Row([])
        above = number
        row = sheet.cells[number]
        spanned = max(spanned, index + max(cell.rowspan for cell in row.values()) - 1)
        first = next((column for column in columns if column in row), 1)
        yield Row(
            [row.get(column, _BLANK) for column in columns],
            place={"sheet": name, "cell": f"{get_column_letter(first)}{number}"},
        )
