"""Tables without a grid, found by how their cells line up. liteparse cuts many of them up, or takes them for prose."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from ...model import Cell
from ..office import NUMBER
from .characters import Box
from .grids import CAPTION, CELL_GAP, FoundTable, cell_of
from .words import BULLET, Line, Word, lines_of, phrases_of, text_of

Span = tuple[float, float]  # A column's left and right.
Placed = dict[int, tuple[list[Line], int]]  # By its first column, each cell's lines and its colspan.

# In multiples of the font's size.
_ROW_PITCH = 3.2
_LINE_PITCH = 1.3

_MARK = re.compile(r"\W|o|\(?(?:[\d.]{1,6}|\w|[ivx]+)[.)]|\d\d?(?:\.\d\d?)*|\[\w+\]")


def aligned_tables(words: Sequence[Word], rules: Sequence[Box]) -> Iterator[FoundTable]:
    # A form's line of boxes to tick is no row.
    for band in _bands([[] if line[0].text in "☐☒" else line for line in lines_of(words)]):
        lines = _placed_in_columns(band)
        if lines is None:
            continue
        rows = _rows(lines, rules)
        if _is_table(rows):
            yield FoundTable([word for line in band for phrase in line for word in phrase], list(map(_cells, rows)))


def _bands(lines: list[Line]) -> Iterator[list[list[Line]]]:
    """Runs of lines, as phrases, that have gaps or fit between the gaps of the others."""
    band: list[list[Line]] = []
    for line in [*lines, []]:
        phrases = phrases_of(line, CELL_GAP)
        if band and not (line and _belongs(phrases, band)):
            while len(band[-1]) == 1 and not _is_wrapped(band[-1][0], band[-2]):
                band.pop()
            if sum(len(each) > 1 for each in band) > 1:
                yield band
            band = []
        if band or (len(phrases) > 1 and not CAPTION.match(text_of(phrases[0]))):
            band.append(phrases)


def _belongs(phrases: list[Line], band: list[list[Line]]) -> bool:
    first, above = phrases[0][0], band[-1][0][0]
    if first.bottom - above.bottom > _ROW_PITCH * above.size or first.size > 1.15 * above.size:
        return False
    fullest = max(reversed(band[-10:]), key=len)
    return len(phrases) > 1 or len(_overlapped(phrases[0], list(map(_span, fullest)))) < 2


def _is_wrapped(phrase: Line, above: list[Line]) -> bool:
    """Whether a lone phrase at a table's end is the rest of a cell, and not the text that follows."""
    word, first = phrase[0], above[0][0]
    is_tight = word.bottom - first.bottom < 1.5 * word.size and word.size == first.size
    return is_tight and (word.text[0].islower() or word.left > above[0][-1].right)


def _span(phrase: Line) -> Span:
    return phrase[0].left, phrase[-1].right


def _overlapped(phrase: Line, columns: Sequence[Span]) -> list[int]:
    return [n for n, (left, right) in enumerate(columns) if phrase[0].left < right and left < phrase[-1].right]


def _placed_in_columns(band: list[list[Line]]) -> list[Placed] | None:
    """The columns are those of the lines with the most phrases that nearly all other lines agree with."""
    for count in sorted({len(line) for line in band} - {1}, reverse=True):
        columns = _columns([list(map(_span, line)) for line in band if len(line) == count])
        lines = [_placed(line, columns) for line in band]
        fitting = [all(colspan == 1 for _, colspan in line.values()) for line in lines if len(line) > 1]
        if sum(fitting) >= max(2, 0.6 * len(fitting)):
            return [_grouped(lines[0], count), *lines[1:]]
    return None


def _columns(lines: list[list[Span]]) -> list[Span]:
    """From the lines whose gaps overlap where most do."""
    for number in range(1, len(lines[0])):
        gaps = [(line[number - 1][1], line[number][0]) for line in lines]
        x = max({right for _, right in gaps}, key=lambda x: sum(left < x <= right for left, right in gaps))
        lines = [line for line in lines if line[number - 1][1] < x <= line[number][0]]
    return [(min(stack)[0], max(right for _, right in stack)) for stack in zip(*lines, strict=True)]


def _placed(phrases: list[Line], columns: Sequence[Span]) -> Placed:
    placed: Placed = {}
    for phrase in phrases:
        # A full cell may come as near to the next as a word does.
        starts = [n for n, word in enumerate(phrase) if n == 0 or any(abs(word.left - x) < 0.5 for x, _ in columns)]
        for part in (phrase[start:end] for start, end in pairwise([*starts, None])):
            left, right = _span(part)
            distances = [max(start - right, left - end) for start, end in columns]
            covered = _overlapped(part, columns) or [distances.index(min(distances))]
            before = placed[covered[0]][0][0] if covered[0] in placed else []
            placed[covered[0]] = ([before + part], len(covered))
    return placed


def _grouped(line: Placed, width: int) -> Placed:
    """Names in a first line that each stand somewhere above an equal share of the columns span all of that share."""
    starts = sorted(line.keys() - {0})
    share, rest = divmod(width - 1, len(starts) or 1)
    if len(starts) < 2 or rest or any((start - 1) // share != n for n, start in enumerate(starts)):
        return line
    return {0: line.get(0, ([], 1))} | {1 + n * share: (line[start][0], share) for n, start in enumerate(starts)}


def _rows(lines: list[Placed], rules: Sequence[Box]) -> list[Placed]:
    """With the lines of wrapped cells together."""
    firsts = [next(content[0][0] for content, _ in line.values() if content) for line in lines]
    pitches = [below.bottom - above.bottom for above, below in pairwise(firsts)]
    tight = max(1.15 * min(pitches), _LINE_PITCH * firsts[0].size)
    are_parted = [
        pitch > tight or any(above.middle < y < below.middle and x <= below.left < right for x, y, right, _ in rules)
        for pitch, (above, below) in zip(pitches, pairwise(firsts), strict=True)
    ]
    parts_all_rows = sum(are_parted) >= max(2, len(are_parted) / 3)
    width = max(map(len, lines))
    rows = [lines[0]]
    for line, is_parted in zip(lines[1:], are_parted, strict=True):
        if is_parted or not _goes_on(rows[-1], line, width, parts_all_rows):
            rows.append({})
        for column, (content, colspan) in line.items():
            above, colspan = rows[-1].get(column, ([], colspan))
            rows[-1][column] = (above + content, colspan)
    return rows


def _goes_on(row: Placed, line: Placed, width: int, parts_all_rows: bool) -> bool:
    """`parts_all_rows` says that the table has a rule or some space between its rows."""
    shared = {n: (text_of(row[n][0][0]), text_of(line[n][0][0])) for n in line if n in row and row[n][0]}
    if any(NUMBER.fullmatch(above) and NUMBER.fullmatch(below) for above, below in shared.values()):
        return False
    if any(row[column][1] > line[column][1] for column in shared):
        return False
    is_mid_phrase = [below[:1].islower() and not above[:1].islower() for above, below in shared.values()]
    if len(line) == width:
        return not shared or all(is_mid_phrase) or (parts_all_rows and (len(row) < width or any(is_mid_phrase)))
    return parts_all_rows or any(is_mid_phrase) or (0 not in shared and len(shared) < max(2, width - 1))


def _is_table(rows: list[Placed]) -> bool:
    """Columns of prose line up too, and so do a list's marks and its items."""
    columns = [[row[n][0] for row in rows if n in row and row[n][0]] for n in sorted({n for row in rows for n in row})]
    columns = list(filter(None, columns))
    if len(rows) < 2 or len(columns) < 2:
        return False
    if len(columns) == 2 and all(_MARK.fullmatch(text_of(cell[0])) for cell in columns[0]):
        return False
    return not all(map(_is_running_text, columns))


def _is_running_text(cells: list[list[Line]]) -> bool:
    lines = [line for cell in cells for line in cell]
    widths = [line[-1].right - line[0].left for line in lines]
    is_list = sum(BULLET.match(line[0].text) is not None for line in lines) > len(cells) / 2
    return is_list or median(widths) > max(10 * lines[0][0].size, 0.8 * max(widths))


def _cells(row: Placed) -> list[Cell]:
    cells: list[Cell] = []
    column = 0
    for start, (lines, colspan) in sorted(row.items()):
        cells += [Cell("")] * (start - column)
        colspan = min(colspan, min((each for each in row if each > start), default=start + colspan) - start)
        cells.append(cell_of(lines, 1, colspan))
        column = start + colspan
    return cells
