"""Tables in a drawn grid. liteparse knows no merged cells and often joins rows, so the rules decide."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from liteparse import ParsedPage

from ...model import Cell
from ..office import NUMBER
from .characters import Box
from .words import THIN, Line, Word, lines_of, phrases_of, text_of

Cells = list[list[Cell]]  # By row. The lines of a cell's text are not yet joined.

CELL_GAP = 0.85  # In multiples of the font's size, the least space between the texts of two cells.
_MAX_RULES = 1000  # A page with more is a drawing.
CAPTION = re.compile(r"(?:table|figure|fig\.|exhibit) [\dA-Z][\d.-]*(?:[:.]|$)", re.IGNORECASE)


class FoundTable(NamedTuple):
    words: list[Word]
    cells: Cells

    @property
    def top(self) -> float:
        return min(word.top for word in self.words)


def rules_of(page: ParsedPage) -> list[Box]:
    """The horizontal and the vertical lines, with no thickness, and each whole however many pieces drew it."""
    graphics = page.vector_graphics
    if graphics is None:
        return []
    boxes = [(min(r.x1, r.x2), min(r.y1, r.y2), abs(r.x2 - r.x1), abs(r.y2 - r.y1)) for r in graphics.lines if r.stroke]
    boxes += [shape.bbox for shape in graphics.shapes if min(shape.bbox[2:]) <= THIN and not shape.has_curve]
    across = _joined((y + height / 2, x, x + width) for x, y, width, height in boxes if width > height)
    down = _joined((x + width / 2, y, y + height) for x, y, width, height in boxes if width <= height)
    rules = [(left, y, right, y) for y, left, right in across] + [(x, top, x, bottom) for x, top, bottom in down]
    return rules if len(rules) <= _MAX_RULES else []


def _joined(pieces: Iterable[tuple[float, float, float]]) -> Iterator[tuple[float, float, float]]:
    """Each piece of a line is its position, its start and its end."""
    by_position: dict[float, list[tuple[float, float]]] = defaultdict(list)
    anchor = float("-inf")
    for position, start, end in sorted(pieces):
        anchor = position if position > anchor + THIN else anchor
        by_position[anchor].append((start, end))
    for position, spans in by_position.items():
        start, end = min(spans)
        for next_start, next_end in [*sorted(spans), (float("inf"), 0.0)]:
            if next_start > end + THIN:
                if end - start > THIN:
                    yield position, start, end
                start = next_start
            end = max(end, next_end)


def ruled_tables(rules: Sequence[Box], words: Sequence[Word]) -> Iterator[FoundTable]:
    """Each grid that holds a table, and is no chart or frame."""
    for grid in _grids(rules):
        xs = _edges([rule[0] for rule in grid if rule[0] == rule[2]], [x for rule in grid for x in rule[::2]])
        ys = _edges([rule[1] for rule in grid if rule[1] == rule[3]], [y for rule in grid for y in rule[1::2]])
        inside = [word for word in words if word.lies_in((xs[0], ys[0], xs[-1], ys[-1]))]
        if len(xs) < 3 or len(ys) < 3 or not inside:
            continue
        owners = _owners([*grid, *_undrawn_walls(grid, inside, xs, ys)], xs, ys)
        contents: dict[tuple[int, int], list[Word]] = {owner: [] for owner in owners.values()}
        for word in inside:
            row, column = bisect(ys[1:-1], word.middle), bisect(xs[1:-1], (word.left + word.right) / 2)
            contents[owners[row, column]].append(word)
        lines = {owner: lines_of(content) for owner, content in contents.items()}
        # The boxes of a form or a diagram share few of their edges.
        if 4 * len(lines) > len(owners) and _holds_table(lines):
            rows = _ruled_rows(owners, lines, len(ys) - 1)
            names = [] if any(cell.is_header for cell in rows[0][1:]) else _names_above(words, xs, ys[0])
            header = [[cell_of([name] if name else []) for name in names]] if names else []
            yield FoundTable([word for name in names for word in name] + inside, header + rows)


def _names_above(words: Sequence[Word], xs: list[float], top: float) -> list[Line]:
    """A header may stand outside the frame, with a name above each column. The first may lack one."""
    lines = lines_of(word for word in words if word.lies_in((xs[0], top - 1.5 * word.size, xs[-1], top)))
    phrases = phrases_of(lines[-1], CELL_GAP) if lines else []
    columns = [bisect(xs[1:-1], (phrase[0].left + phrase[-1].right) / 2) for phrase in phrases]
    is_bold = all(word.is_bold for phrase in phrases for word in phrase)
    if len(phrases) < (2 if is_bold else 3) or columns != list(range(min(columns[0], 1), len(xs) - 1)):
        return []
    if any(":" in text or CAPTION.match(text) for text in map(text_of, phrases)):
        return []
    return [[], *phrases] if columns[0] else phrases


def _grids(rules: Sequence[Box]) -> list[list[Box]]:
    """The groups of rules that touch."""
    grids: list[list[Box]] = []
    across = [rule for rule in rules if rule[1] == rule[3]]
    for rule in rules:
        x, top, right, bottom = rule
        if x == right:
            met = {
                each for each in across if top - THIN < each[1] < bottom + THIN and each[0] - THIN < x < each[2] + THIN
            }
            joined = [each for grid in grids if met.intersection(grid) for each in grid]
            grids = [*(grid for grid in grids if not met.intersection(grid)), [*{rule, *met, *joined}]]
    return [grid for grid in grids if len(grid) > 2]


def _edges(positions: list[float], ends: list[float]) -> list[float]:
    """Where rules stand, and where the others end if the grid has no frame."""
    outer = [end for end in (min(ends), max(ends)) if all(abs(end - position) > 2 * THIN for position in positions)]
    return sorted({*positions, *outer})


def _undrawn_walls(grid: list[Box], words: list[Word], xs: list[float], ys: list[float]) -> Iterator[Box]:
    """A header often lacks the walls of the rows below it. Its text then parts where they would stand."""
    for top, bottom in pairwise(ys):
        walls = sorted({xs[0], xs[-1], *(x for x, start, _, end in grid if start < (top + bottom) / 2 < end)})
        if len(walls) == len(xs):
            continue
        lines = lines_of(word for word in words if top < word.middle < bottom)
        spans = [(phrase[0].left, phrase[-1].right) for line in lines for phrase in phrases_of(line, CELL_GAP)]
        for start, end in pairwise(walls):
            between = [(left, right) for left, right in spans if start < (left + right) / 2 < end]
            for x in xs:
                sides = {(left < x, right < x) for left, right in between}
                if sides == {(True, True), (False, False)}:
                    yield x, top, x, bottom


def _owners(grid: list[Box], xs: list[float], ys: list[float]) -> dict[tuple[int, int], tuple[int, int]]:
    """For each row and column, those at which its cell starts. Where no rule parts two positions, they are one cell."""
    walls: set[tuple[int, int]] = set()
    floors: set[tuple[int, int]] = set()
    rows, columns = ([(start + end) / 2 for start, end in pairwise(edges)] for edges in (ys, xs))
    for left, top, right, bottom in grid:
        if left == right:
            walls.update(product(range(bisect(rows, top), bisect(rows, bottom)), [xs.index(left)]))
        else:
            floors.update(product([ys.index(top)], range(bisect(columns, left), bisect(columns, right))))
    owners: dict[tuple[int, int], tuple[int, int]] = {}
    for start in product(range(len(rows)), range(len(columns))):
        if start in owners:
            continue
        row, column = start
        ends = (end for end in range(column + 1, len(columns)) if (row, end) in walls or (row, end) in owners)
        span = range(column, next(ends, len(columns)))
        ends = (end for end in range(row + 1, len(rows)) if any((end, each) in floors for each in span))
        owners.update(dict.fromkeys(product(range(row, next(ends, len(rows))), span), start))
    return owners


def _holds_table(cells: Mapping[tuple[int, int], list[Line]]) -> bool:
    """A chart's grid is mostly empty, and a table with few of its columns ruled has gaps within its cells."""
    filled = [cell for cell in cells.values() if cell]
    widths = Counter(row for (row, _), cell in cells.items() if cell)
    lines = [line for cell in filled for line in cell]
    with_gaps = sum(sum(any(map(str.isdigit, part[0].text)) for part in phrases_of(line, 1)) > 1 for line in lines)
    has_columns = sum(width > 1 for width in widths.values()) > len(widths) / 3
    return has_columns and len(filled) >= max(3, len(cells) / 4) and with_gaps < len(lines) / 6


def _ruled_rows(
    owners: Mapping[tuple[int, int], tuple[int, int]], lines: Mapping[tuple[int, int], list[Line]], num_rows: int
) -> Cells:
    ends = {owner: position for position, owner in sorted(owners.items())}
    rows: Cells = []
    for row in range(num_rows):
        starts = [start for start in lines if start[0] == row]
        spans = [(ends[start][0] - row + 1, ends[start][1] - start[1] + 1) for start in starts]
        contents = [lines[start] for start in starts]
        is_merged = any(start[0] <= row <= end[0] and start[0] < end[0] for start, end in ends.items())
        for parts in [contents] if is_merged else _unruled_rows(contents):
            rows.append([cell_of(part, *span) for part, span in zip(parts, spans, strict=True)])
    return rows


def _unruled_rows(cells: list[list[Line]]) -> list[list[list[Line]]]:
    """Several rows may stand between two rules. A cell then holds a stack of numbers, each level with its name."""
    stacks = [cell for cell in cells[1:] if len(cell) > 1 and all(NUMBER.fullmatch(text_of(line)) for line in cell)]
    heights = {len(cell) for cell in cells if cell}
    if not stacks and len(heights) == 1 and min(heights) > 2:
        stacks = [cell for cell in cells if cell and not any(line[0].text[0].islower() for line in cell)][1:]
    tops = [line[0].top for line in max(stacks, key=len, default=[])]
    if not tops or len(cells[0]) < len(tops):
        return [cells]
    rows: list[list[list[Line]]] = [[[] for _ in cells] for _ in tops]
    for column, cell in enumerate(cells):
        for line in cell:
            rows[bisect(tops[1:], line[0].middle)][column].append(line)
    return rows


def cell_of(lines: Sequence[Line], rowspan: int = 1, colspan: int = 1) -> Cell:
    is_bold = bool(lines) and all(word.is_bold for line in lines for word in line)
    return Cell("\n".join(map(text_of, lines)), rowspan, colspan, is_bold)
