"""From the tables of any format to rows that can be understood alone, with their column names and captions."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, zip_longest

from .headers import (
    MAX_REPEATED_LENGTH,
    GridRow,
    column_names,
    count_header_rows,
    count_title_rows,
    grid_of,
    lists_amounts,
    separate_tables,
)
from .model import (
    CAPTION_LEVEL,
    MAX_HEADING_LENGTH,
    MAX_PASSAGE_LENGTH,
    TOP_LEVEL,
    Block,
    Kind,
    Table,
    ends_a_sentence,
    plain,
)

_CAPTION = re.compile(
    r"(?i:table|tab\.|exhibit|tabelle|tableau|tabla|tabel+a)(?::|\s(?:[A-Z]?[\d.-]*\d|[IVX]+)(?:\s?[:.–—-](?!\d)|$|\s[A-Z]))"
)
_NAME = re.compile(r"[^\W\d_a-z][^\s?]*(?: [^\s?]+){0,4}")
_MAX_LEAD_IN_CAPTION = 80
_PIECE_LENGTH = MAX_PASSAGE_LENGTH - 5 * MAX_HEADING_LENGTH - 30  # It leaves room for names, and the row's first cell.

Field = tuple[str, str]  # A cell's name, which may be blank, and its text.


def with_tables_as_rows(elements: Iterable[Block | Table]) -> Iterator[Block]:
    """The blocks as they are, and in place of each table its caption, as a heading, and its rows."""
    numbers = count()
    above: Block | None = None  # It is held back, since it may be the next table's caption.
    grid: list[GridRow] = []
    caption = ""
    for element in elements:
        if isinstance(element, Table):
            next_grid = grid_of(element.rows)
            if _goes_on(grid, next_grid):
                next_grid[0].follows_gap = True
                grid += next_grid
                continue
            if grid:
                yield from _captioned(grid, caption, above, numbers)
                above = None
            grid, caption = next_grid, plain(element.caption)
            continue
        if grid and not caption and not _is_caption(above) and _is_caption(element) and element.kind != "heading":
            caption = element.plain_text
            continue
        yield from _captioned(grid, caption, above, numbers)
        above, grid, caption = element, [], ""
    yield from _captioned(grid, caption, above, numbers)


def _goes_on(grid: Sequence[GridRow], next_grid: Sequence[GridRow]) -> bool:
    """Whether one table was cut in two: by a page's end, or below a header that is to stay in view."""
    if not grid or not next_grid:
        return False
    page, next_page = grid[-1].source.place.get("page"), next_grid[0].source.place.get("page")
    width, next_width = (max(len(row.texts) for row in rows[-50:]) for rows in (grid, next_grid))
    is_header_apart = len(grid) == 1 and grid[0].is_marked and not next_grid[0].is_marked
    return width == next_width and (is_header_apart or (isinstance(page, int) and next_page == page + 1))


def _is_caption(block: Block | None) -> bool:
    return block is not None and block.kind in ("paragraph", "heading") and _CAPTION.match(block.plain_text) is not None


def _captioned(grid: list[GridRow], caption: str, above: Block | None, numbers: Iterator[int]) -> Iterator[Block]:
    """The block above a table, unless that is its caption, and then the table."""
    if above and grid and not caption and _is_caption(above):
        caption = above.plain_text
    elif above:
        yield above
        is_lead_in = above.kind == "paragraph" and above.text.rstrip("*_ ").endswith(":")
        if grid and not caption and is_lead_in and len(above.plain_text) <= _MAX_LEAD_IN_CAPTION:
            caption = above.plain_text
    if not grid:
        return
    if len(caption) > MAX_HEADING_LENGTH:
        yield Block(caption, line=grid[0].source.line, place=grid[0].source.place)
        caption = caption[:MAX_HEADING_LENGTH].rpartition(" ")[0]
    tables = [deque(table) for table in separate_tables(grid)]
    grid.clear()  # Each row is freed once it has been worded.
    for table in tables:
        yield from _table_blocks(table, caption.rstrip(":."), next(numbers), opens_file=above is None)


def _table_blocks(rows: deque[GridRow], caption: str, number: int, opens_file: bool) -> Iterator[Block]:
    title_rows = [rows.popleft() for _ in range(count_title_rows(list(rows)))]
    if rows and title_rows and _is_label(title_rows[0]):
        title = title_rows.pop(0)
        is_files_title = opens_file and number == 0 and not caption
        if is_files_title:
            yield _label(title, TOP_LEVEL)
        else:
            caption = f"{caption}, {title.texts[-1]}" if caption else title.texts[-1]
    first_row = (rows or title_rows)[0].source
    yield Block(caption, "heading", CAPTION_LEVEL, first_row.line, first_row.place, table=number)
    header = [rows.popleft() for _ in range(count_header_rows(list(rows)))]
    shortened = [row for row in header if max(map(len, row.texts)) > MAX_REPEATED_LENGTH]
    for row in title_rows + shortened:
        yield from _row_blocks(row, [], number, "item")
    yield from _body_blocks(rows, header, number)


def _body_blocks(rows: deque[GridRow], header: Sequence[GridRow], number: int) -> Iterator[Block]:
    """The rows below the header: those of data, the labels of their groups, and notes."""
    names = column_names(header)
    if len(names) == 2 and names[1].lower() in ("value", "details"):  # It is a form.
        names = []
    # A form's fields speak of one thing, and stay together. The reader mixes up amounts that do.
    kind: Kind = "row" if names or lists_amounts(rows) else "item"
    header_texts = [row.texts for row in header]
    has_groups = bool(rows) and rows[0].num_filled == 1 and len(names) != 2
    while rows:
        row = rows.popleft()
        if row.texts in header_texts:  # It is repeated on each page.
            continue
        is_lone = row.num_filled == 1 and bool(row.texts[0])
        stands_apart = is_lone and (len(row.texts) > 1 or row.is_marked or has_groups or row.texts[0][-1] == ":")
        if stands_apart and rows and _is_label(row):
            yield replace(_label(row, CAPTION_LEVEL + 1), table=number)
            continue
        is_note = stands_apart or (is_lone and row.follows_gap)
        if is_note:
            yield from _row_blocks(row, [], number, "item")
        else:
            yield from _row_blocks(row, names, number, kind)
        if names and row.texts[0].startswith(("Total", "Subtotal")):  # It ends its group.
            yield Block("", "heading", CAPTION_LEVEL + 1, table=number)


def _is_label(row: GridRow) -> bool:
    """Whether the row is one short cell that names the rows below it. A program's "# comment" does not."""
    text = row.texts[-1]
    return row.num_filled == 1 and len(text) <= MAX_HEADING_LENGTH and not (ends_a_sentence(text) or text[0] == "#")


def _label(row: GridRow, level: int) -> Block:
    return Block(row.texts[-1].rstrip(":"), "heading", level, row.source.line, row.source.place)


def _row_blocks(row: GridRow, names: Sequence[str], table: int, kind: Kind) -> Iterator[Block]:
    """One block, or several if the row is too long for a passage."""
    pairs = zip_longest(names, row.texts, fillvalue="") if names else _labelled_cells(row)
    fields = [(name, text) for name, text in pairs if text]
    if row.num_filled < len(fields):  # A merged cell is said once under each name.
        fields = list(dict.fromkeys(fields))
    has_header = 0 < len(row.texts[0]) <= MAX_HEADING_LENGTH and len(fields) > 1
    wording = partial(reword, has_header=has_header) if names else _as_form

    _, line, place, text, links = row.source
    text = text or " | ".join(filter(None, row.texts) if row.num_filled > 1 else [fields[0][1]])
    reworded = wording(fields)
    block = Block(text, kind, 1, line, place, reworded=reworded, links=links, table=table)
    if len(reworded) <= MAX_PASSAGE_LENGTH:
        yield block
        return
    lead = [fields.pop(0)] if has_header else []
    for piece in _pieces(fields):
        yield replace(block, text=" | ".join(text for _, text in piece), reworded=wording(lead + piece))


def _labelled_cells(row: GridRow) -> Iterator[Field]:
    """Without column names, a cell is named by the one on its left, if that is a header or the first of two."""
    has_merged_cells = row.num_filled < sum(map(bool, row.texts))
    label = ""
    for column, text in enumerate(row.texts):
        if not text or (has_merged_cells and column and text == row.texts[column - 1]):
            continue
        is_label = column in row.marks or text.endswith(":") or (column == 0 and row.num_filled == 2)
        if is_label and not label and len(text) <= MAX_HEADING_LENGTH:
            label = text
        else:
            yield label.rstrip(": "), text
            label = ""
    yield "", label


def _pieces(fields: Sequence[Field]) -> Iterator[list[Field]]:
    """Runs of a long row's cells, each of which fits into a passage."""
    piece: list[Field] = []
    for name, text in fields:
        for part in Block(text).split(_PIECE_LENGTH):
            if piece and len(reword(piece)) + len(part.text) > _PIECE_LENGTH:
                yield piece
                piece = []
            piece.append((name, part.text.strip()))
    yield piece


def _as_form(fields: Sequence[Field]) -> str:
    """A short value under a label becomes a sentence. A key such as "tags" or "-v" keeps its colon."""
    if not all(_NAME.fullmatch(name) and not ends_a_sentence(text) for name, text in fields):
        return "; ".join([f"{name}: {text}" if name else text for name, text in fields])
    return " ".join([f"{name} {text}." if name.endswith(" by") else f"The {name} is {text}." for name, text in fields])


def reword(fields: Sequence[Field], has_header: bool = True) -> str:
    """A row as a sentence about its first cell. The reader answers from that far more often than from "Year: 1987".

    Example:
        >>> reword([("Book", "Blue Tide"), ("Year", "1987"), ("Price", "9 euros")])
        'For Blue Tide (Book), the Year is 1987, and the Price is 9 euros.'
    """
    (name, subject), *others = fields
    if not others:
        return _as_form(fields)
    clauses = ", and ".join([f"the {name} is {text}" if name else text for name, text in fields[has_header:]])
    if not ends_a_sentence(clauses):
        clauses += "."
    if not has_header:
        return f"T{clauses[1:]}" if name else clauses
    return f"For {subject} ({name}), {clauses}" if name else f"For {subject}, {clauses}"
