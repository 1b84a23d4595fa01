"""Which of a table's rows are its title, its column names and its body. Few files say, so the cells' shapes decide."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from .model import MAX_HEADING_LENGTH, Row, plain

_MAX_COLSPAN = 100  # Pages write a huge one to mean "to the end".
_MAX_HEADER_ROWS = 4
_SAMPLE_ROWS = 30

_SHAPE = re.compile(
    r"""(?P<blank> [-–—?.]* | n/?a | none | null | nan | unknown | tb[acd] )
    | (?P<year> (?:1[5-9]|20)\d\d )
    | (?P<date> \d{4}[-/]\d\d(?:[-/]\d\d)?(?:[\sT][\d:.+Z]+)? | \d\d?[-/.]\d\d?[-/.]\d{2,4} )
    | (?P<number> [^\w\s]{0,2}\s?\d[\d\s.,:'’/-]* (?:e[-+]?\d+)? \s?(?:[^\w\s]{1,2}|[a-z]{1,6})? )""",
    re.VERBOSE | re.IGNORECASE,
)
_NUMERIC = ("year", "date", "number")


@dataclass(slots=True)
class GridRow:
    """A row with a text for each column, in which a merged cell stands in every position that it covers.

    Args:
        texts: Up to the last that is not blank.
        marks: The columns whose cells are marked as headers.
        num_filled: How many cells have text. A merged one counts once.
        follows_gap: A blank row or a page's end lies above it.
        source: The row as the format gave it, without its cells.
    """

    texts: list[str]
    marks: tuple[int, ...]
    num_filled: int
    follows_gap: bool
    source: Row

    @property
    def is_marked(self) -> bool:
        return bool(self.marks) and all(column in self.marks for column, text in enumerate(self.texts) if text)

    def at(self, column: int) -> str:
        return self.texts[column] if column < len(self.texts) else ""


def grid_of(rows: Iterable[Row]) -> list[GridRow]:
    """The rows that have text, without the blank columns on their left."""
    grid = []
    from_above: dict[int, tuple[int, str, bool]] = {}  # By column: the cell's last row, its text and its mark.
    follows_gap = False
    for number, row in enumerate(rows):
        from_above = {column: cell for column, cell in from_above.items() if cell[0] >= number}
        grid_row = _place_cells(row, number, from_above)
        if grid_row.num_filled:
            grid_row.follows_gap = follows_gap
            grid.append(grid_row)
        follows_gap = not grid_row.num_filled

    while grid and not any(row.texts[0] for row in grid):
        for grid_row in grid:
            del grid_row.texts[0]
            grid_row.marks = tuple(column - 1 for column in grid_row.marks)
    return grid


def _place_cells(row: Row, number: int, from_above: dict[int, tuple[int, str, bool]]) -> GridRow:
    """Put a row's cells into the columns that those from above leave free, and note the ones that reach further."""
    placed = {column: (text, is_header) for column, (_, text, is_header) in from_above.items()}
    num_carried = len({text for text, _ in placed.values() if text})
    num_filled = 0
    column = 0
    for cell in row.cells:
        text = plain(cell.text)
        num_filled += bool(text)
        while column in placed:
            column += 1
        for _ in range(min(cell.colspan, _MAX_COLSPAN)):
            placed[column] = (text, cell.is_header)
            if cell.rowspan > 1:
                from_above[column] = (number + cell.rowspan - 1, text[: 2 * MAX_HEADING_LENGTH], cell.is_header)
            column += 1

    width = max((column + 1 for column, (text, _) in placed.items() if text), default=0)
    texts = [placed[column][0] if column in placed else "" for column in range(width)]
    marks = tuple(column for column, (text, is_header) in placed.items() if text and is_header)
    source = Row((), row.line, row.place, row.text, row.links)
    return GridRow(texts, marks, num_filled and num_filled + num_carried, False, source)


def separate_tables(grid: list[GridRow]) -> Iterator[list[GridRow]]:
    """A sheet may hold several tables, one below the other. A gap alone is no sign of it."""
    wide_rows = [number for number, row in enumerate(grid) if row.num_filled > 1]
    start = 0
    width = 0
    header: list[str] = []
    for above, number in pairwise(wide_rows):
        header = header or grid[above].texts
        width = max(width, len(grid[above].texts))
        gap = next((between for between in range(above + 1, number + 1) if grid[between].follows_gap), None)
        if gap is None or grid[number].texts == header or grid[above].texts is header:
            continue
        if _starts_table(grid[number], grid[above], width, has_title=gap < number):
            yield grid[start:gap]
            start, width, header = gap, 0, []
    yield grid[start:]


def _starts_table(row: GridRow, above: GridRow, width: int, has_title: bool) -> bool:
    shapes = [_shape(text) for text in row.texts]
    if above.follows_gap or "number" in shapes or "date" in shapes:
        return False
    replaces_numbers = any(shape is None and _shape(above.at(n)) in _NUMERIC for n, shape in enumerate(shapes))
    has_other_width = len(shapes) > width or (has_title and len(shapes) < len(above.texts))
    return (row.is_marked and not above.is_marked) or replaces_numbers or has_other_width


def count_title_rows(grid: Sequence[GridRow]) -> int:
    """Above the header may stand a title, and lines such as "Exported, 3 May" that are narrower than the table."""
    widths = Counter(len(row.texts) for row in grid[:_SAMPLE_ROWS] if row.num_filled > 1)
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    for number, row in enumerate(grid):
        is_pair = len(row.texts) == 2 < width and not (row.is_marked and len(row.marks) == 2)
        if not (row.texts[0] and (row.num_filled == 1 or is_pair)):
            return number
    return len(grid)


def count_header_rows(grid: Sequence[GridRow]) -> int:
    """How many rows name the columns, in a table that is without its title rows."""
    if len(grid) < 2 or not _is_header(grid[0], grid[1:_SAMPLE_ROWS]):
        return 0
    count = 1
    while count < min(_MAX_HEADER_ROWS, len(grid) - 1) and _names_subcolumns(grid[count], grid[count - 1]):
        count += 1
    return count


def _is_header(row: GridRow, below: Sequence[GridRow]) -> bool:
    if max(map(len, row.texts)) > MAX_HEADING_LENGTH:
        return False
    if not row.texts[0] or (row.is_marked and not all(each.is_marked for each in below)):
        return True
    labels_its_row = row.marks and not row.is_marked and any(each.marks == row.marks for each in below)
    if labels_its_row or row.texts[0].endswith(":"):
        return False
    for column, shape in enumerate(map(_shape, row.texts)):
        if shape in _NUMERIC and 2 * sum(_shape(each.at(column)) == shape for each in below) >= len(below):
            return False
    if len(row.texts) != 2 or len(below) == _SAMPLE_ROWS - 1:
        return True
    # A column holds one sort of thing, where the values of a form are of all sorts.
    shapes = {_shape(each.at(1)) for each in below}
    return _shape(row.texts[1]) in (None, "year") and not (None in shapes and shapes.intersection(_NUMERIC))


def _names_subcolumns(row: GridRow, above: GridRow) -> bool:
    """Whether the row divides a name above it, which is merged across columns or has blanks on its right."""
    if row.num_filled == 1 or max(map(len, row.texts)) > MAX_HEADING_LENGTH:
        return False
    names = _spread_right(above.texts, len(row.texts))
    is_divided = any(
        name and name == next_name and text and next_text and text != next_text
        for (name, next_name), (text, next_text) in zip(pairwise(names), pairwise(row.texts), strict=True)
    )
    is_worded = not any(_shape(text) in ("number", "date") for text in row.texts)
    has_repeats = len(set(row.texts)) < len(row.texts)
    shares_corner = row.texts[0] in ("", above.texts[0]) or not above.texts[0]
    return is_divided and (row.is_marked or (is_worded and (shares_corner or has_repeats)))


def column_names(header: Sequence[GridRow]) -> list[str]:
    """Each column's names from the top down, as in "2024 Units"."""
    width = max((len(row.texts) for row in header), default=0)
    layers = [_spread_right(row.texts, width) for row in header[:-1]]
    layers += [[row.at(column) for column in range(width)] for row in header[-1:]]
    return [" ".join(dict.fromkeys(filter(None, names))).rstrip(":") for names in zip(*layers, strict=True)]


def _spread_right(texts: Sequence[str], width: int) -> list[str]:
    spread = [*texts, *[""] * width][:width]
    for column in range(1, width):
        spread[column] = spread[column] or spread[column - 1]
    return spread


def _shape(text: str) -> str | None:
    """The group of `_SHAPE` that a cell fits. Words have none."""
    match = _SHAPE.fullmatch(text) if len(text) < MAX_HEADING_LENGTH else None
    return match.lastgroup if match else None
