"""Which of a table's rows are its title, its column names and its body. Few files say, so the cells' shapes decide."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from edgewise.data_builders import DataError

from .model import MAX_HEADING_LENGTH, Row, plain

MAX_TABLE_ROWS = 2**20  # As in Excel. A table is held in memory, at about a kilobyte a row.
_MAX_COLSPAN = 100  # Pages write a huge one to mean "to the end".
_MAX_HEADER_ROWS = 4
_MAX_NAME_WORDS = 6
_SAMPLE_ROWS = 30
MAX_REPEATED_LENGTH = 2 * MAX_HEADING_LENGTH  # Of a name or a merged cell, which stands again in each row.

_SHAPE = re.compile(
    r"""(?P<blank> [-–—?.]* | n/?a | none | null | nan | unknown | tb[acd] )
    | (?P<year> (?:1[5-9]|20)\d\d (?:\s?[(*$€£].{0,5})? )
    | (?P<date> \d{4}[-/]\d\d(?:[-/]\d\d)?(?:[\sT][\d:.+Z]+)? | \d\d?[-/.]\d\d?[-/.]\d{2,4} )
    | (?P<range> \d+ \s?[-–/]\s? \d+ )
    | (?P<number> (?!\W*000) \W{0,4} \d[\d\s.,:'’/-]* (?:e[-+]?\d+)? (?:\W{1,3}|[a-z]{1,6})? )""",
    re.VERBOSE | re.IGNORECASE,
)
_NUMERIC = ("year", "date", "range", "number")

# The last words of usual names for a column or a form's field, in the singular.
_FIELD_WORDS = frozenset(
    """account address age amount answer author born budget by category city class client code colour color company
    contact cost country customer date deadline default department description detail due duration e-mail email fee
    founded grade height id item job language length level location manager meaning model month name no note number
    office owner period phone place plan port position price priority product project purpose quantity rate reference
    region result role room salary size status subject supplier team telephone term time title total type unit value
    venue version website weight width year""".split()
)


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
        if number >= MAX_TABLE_ROWS:
            raise DataError(f"it has a table of over {MAX_TABLE_ROWS:,} rows; split it")
        from_above = {column: cell for column, cell in from_above.items() if cell[0] >= number}
        grid_row = _place_cells(row, number, from_above)
        if grid_row.num_filled:
            grid_row.follows_gap = follows_gap
            grid.append(grid_row)
        follows_gap = not grid_row.num_filled
    return _without_margin(grid)


def _without_margin(grid: list[GridRow]) -> list[GridRow]:
    margin = min((next(column for column, text in enumerate(row.texts) if text) for row in grid), default=0)
    for grid_row in grid if margin else ():
        del grid_row.texts[:margin]
        grid_row.marks = tuple(column - margin for column in grid_row.marks)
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
            if cell.rowspan > 1 and column < _MAX_COLSPAN:
                from_above[column] = (number + cell.rowspan - 1, text[:MAX_REPEATED_LENGTH], cell.is_header)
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
            yield _without_margin(grid[start:gap])
            start, width, header = gap, 0, []
    yield _without_margin(grid[start:])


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
        below = grid[min(number + 1, len(grid) - 1)]
        opens_header = (row.is_marked and len(row.marks) == 2) or not (below.texts[0] or below.follows_gap)
        is_pair = len(row.texts) == 2 < width and not opens_header
        is_centred = row.num_filled == 1 and below is not row and below.follows_gap
        if not (is_centred or (row.texts[0] and (row.num_filled == 1 or is_pair))):
            return number
    return len(grid)


def count_header_rows(grid: Sequence[GridRow]) -> int:
    """How many rows name the columns, in a table that is without its title rows."""
    below = [row for row in grid[1:_SAMPLE_ROWS] if row.texts != grid[0].texts]
    if not below or not _is_header(grid[0], below):
        return 0
    count = 1
    while count < min(_MAX_HEADER_ROWS, len(grid) - 1):
        if not _extends_header(grid[count], grid[count - 1], grid[count + 1 : _SAMPLE_ROWS]):
            break
        count += 1
    return count


def _is_header(row: GridRow, below: Sequence[GridRow]) -> bool:
    if row.texts[0] and lists_amounts([row]):  # A total, which is often in bold.
        return False
    if not row.texts[0] or (row.is_marked and not all(each.is_marked for each in below)):
        return True
    has_labels = 0 in row.marks and not row.is_marked and any(0 in each.marks for each in below)
    if has_labels and (row.num_filled == 2 or len(row.marks) > 1):
        return False
    if row.texts[0].endswith(":") and below[0].texts[0].endswith(":"):
        return False
    recurs = any(text and text == each.at(column) for each in below for column, text in enumerate(row.texts) if column)
    if recurs and not any(map(_names_a_field, row.texts)) and len(set(row.texts)) == len(row.texts):
        return False
    num_fields_below = sum(_names_a_field(each.texts[0]) for each in below)
    if len(row.texts) == 2 >= len(below[0].texts) and len(below) < _SAMPLE_ROWS - 1:
        return _heads_two_columns(row, below, num_fields_below)
    return not _has_figures(row, _column_shapes(below)) or (_names_a_field(row.texts[0]) and not num_fields_below)


def _heads_two_columns(row: GridRow, below: Sequence[GridRow], num_fields_below: int) -> bool:
    """Or else the table is a form, which has names on its left and values of all sorts on its right."""
    right = row.texts[1]
    has_fields_on_left = 3 * num_fields_below >= len(below)
    if _names_a_field(right):
        return " " not in right or not has_fields_on_left  # "Sales manager" may as well be a role.
    is_value = _shape(right) not in (None, "year") or len(right.split()) > _MAX_NAME_WORDS or right.endswith(".")
    is_glossary = row.texts[0].isupper() and below[0].texts[0].isupper() and not right.isupper()
    if is_value or is_glossary or _has_figures(row, _column_shapes(below)):
        return False
    shapes = [shape for each in below if (shape := _shape(each.at(1))) != "blank"]
    if 2 * shapes.count("number") > len(shapes):
        return True
    is_mixed = None in shapes and any(shapes)
    return not (is_mixed or has_fields_on_left)


def _names_a_field(text: str) -> bool:
    *first_words, last_word = text.lower().partition(" (")[0].rstrip(".:").replace("_", " ").split() or [""]
    return len(first_words) <= 2 and not _FIELD_WORDS.isdisjoint([last_word, last_word.removesuffix("s")])


def _extends_header(row: GridRow, above: GridRow, below: Sequence[GridRow]) -> bool:
    """Whether the row divides a name above it among several columns, or adds a year or a unit to those of figures."""
    shapes = _column_shapes(below)
    if (row.num_filled == 1 and row.texts[0]) or max(map(len, row.texts)) > MAX_HEADING_LENGTH:
        return False
    names = _spread(above, len(row.texts))
    is_divided = any(
        name and name == next_name and text and next_text and text != next_text
        for (name, next_name), (text, next_text) in zip(pairwise(names), pairwise(row.texts), strict=True)
    )
    if is_divided and row.is_marked:
        return True
    if _has_figures(row, shapes):
        return False
    shares_corner = row.texts[0] in ("", above.texts[0])
    heads_figures = any(shape == "number" and _shape(row.at(n)) != "blank" for n, shape in enumerate(shapes) if n)
    has_repeats = len(set(row.texts)) < len(row.texts)
    if is_divided:
        return shares_corner or heads_figures or has_repeats or not above.texts[0] or _names_a_field(row.texts[0])
    return shares_corner and heads_figures


def _column_shapes(rows: Sequence[GridRow]) -> list[str | None]:
    """The commonest shape of each column's cells."""
    shapes = []
    for column in range(max(len(row.texts) for row in rows)):
        counts = Counter(shape for row in rows if (shape := _shape(row.at(column))) != "blank")
        shapes.append(counts.most_common(1)[0][0] if counts else None)
    return shapes


def _has_figures(row: GridRow, column_shapes: Sequence[str | None]) -> bool:
    """Whether most of its cells above figures are figures of the same shape. A year above amounts is a name."""
    pairs = zip(map(_shape, row.texts), column_shapes, strict=False)
    are_alike = [shape == usual for shape, usual in pairs if usual in _NUMERIC and shape != "blank"]
    return any(are_alike) and 2 * sum(are_alike) >= len(are_alike)


def column_names(header: Sequence[GridRow]) -> list[str]:
    """Each column's names from the top down, as in "2024 Units"."""
    width = max((len(row.texts) for row in header), default=0)
    layers = []
    for row in header:
        is_spread = row is not header[-1] or (row.num_filled == 1 and len(header) > 1)
        layers.append(_spread(row, width) if is_spread else [row.at(column) for column in range(width)])
    names = [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*layers, strict=True)]
    return [name[:MAX_REPEATED_LENGTH].rstrip(":,") for name in names]


def _spread(row: GridRow, width: int) -> list[str]:
    """Where cells cannot be merged, a name holds for the blanks on its right. A lone one is often centred."""
    if row.num_filled == 1 and not row.texts[0] and row.texts.count(row.texts[-1]) == 1:
        return ["", *[row.texts[-1]] * (width - 1)]
    names = [row.at(column) for column in range(width)]
    for column in range(1, width):
        names[column] = names[column] or names[column - 1]
    return names


def lists_amounts(rows: Iterable[GridRow]) -> bool:
    """Whether each row is a name and a figure, as at the foot of an invoice."""
    return all(row.num_filled == 2 and _shape(row.texts[-1]) == "number" for row in rows)


def _shape(text: str) -> str | None:
    """The group of `_SHAPE` that a cell fits. Words have none."""
    match = _SHAPE.fullmatch(text) if len(text) < MAX_HEADING_LENGTH else None
    return match.lastgroup if match else None
