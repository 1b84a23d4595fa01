"""The order in which a page is read. liteparse's own runs across the columns of many real pages."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from .characters import Box
from .words import Line, Word, lines_of, phrases_of

Phrases = list[Line]  # Those of one line.

# In multiples of the font's size.
_GUTTER = 0.7
_PROSE_WIDTH = 8
_MAX_PITCH = 2.5

_EDGES_TO_TRY = 12


def columns_of(words: Sequence[Word], rules: Sequence[Box]) -> list[list[Word]]:
    """The page's parts in reading order. None has two texts side by side, unless they are a table's cells."""
    lines = [phrases_of(line, _GUTTER) for line in lines_of(words)]
    return list(_cut(lines, [rule for rule in rules if rule[1] == rule[3]]))


def _cut(lines: list[Phrases], rules: Sequence[Box]) -> Iterator[list[Word]]:
    """Cut along the longest gutter, and then what lies above it, on each side of it and below it."""
    edges = Counter(round(phrase[0].left - _GUTTER / 2 * phrase[0].size) for line in lines for phrase in line[1:])
    gutters = [(x, run) for x, _ in edges.most_common(_EDGES_TO_TRY) for run in _clear_runs(lines, x, rules)]
    for x, run in sorted(gutters, key=lambda gutter: -len(gutter[1])):
        left = [side for n in run if (side := [phrase for phrase in lines[n] if phrase[0].left < x])]
        right = [side for n in run if (side := [phrase for phrase in lines[n] if phrase[0].left >= x])]
        if len(left) > 1 and len(right) > 1 and _are_columns(left, right):
            for part in (lines[: run[0]], left, right, lines[run[-1] + 1 :]):
                yield from _cut(part, rules)
            return
    if lines:
        yield [word for line in lines for phrase in line for word in phrase]


def _clear_runs(lines: list[Phrases], x: float, rules: Sequence[Box]) -> Iterator[list[int]]:
    """The indices of each run of lines in which neither text nor a rule crosses `x`."""
    levels = sorted(y for left, y, right, _ in rules if left < x < right)
    crossed = {n for n, line in enumerate(lines) for phrase in line if phrase[0].left < x < phrase[-1].right}
    bands = groupby(range(len(lines)), lambda n: None if n in crossed else bisect(levels, lines[n][0][0].top))
    for band, group in bands:
        run = list(group)
        if band is None or len(run) < 2:
            continue
        # A short heading below the columns belongs to the text that follows it.
        above, last = lines[run[-2]][0][0], lines[run[-1]][-1][0]
        is_heading = last.left < x and last.top - above.bottom > last.size and run[-1] + 1 < len(lines)
        yield run[:-1] if is_heading else run


def _are_columns(left: list[Phrases], right: list[Phrases]) -> bool:
    """One side must be prose. In a table, what starts on the other side then starts level with a paragraph of it."""
    sides = [_continuations([line[-1] for line in left]), _continuations([line[0] for line in right])]
    other, prose = sorted(sides, key=_count_mid_sentence)
    if _count_mid_sentence(prose) < 2:
        return False
    are_both_prose = _count_mid_sentence(other) > 0
    starts = [word for word, goes_on in other.items() if not (goes_on and are_both_prose)]
    pairs = [(start, word) for start in starts for word in prose if abs(start.middle - word.middle) < 0.6 * word.size]
    as_rows = sum(not prose[word] for _, word in pairs)
    across_rows = sum(prose[word] and not start.text[0].islower() for start, word in pairs)
    if are_both_prose:  # Some of their paragraphs start level by chance.
        return 4 * across_rows >= as_rows or all(len(line) == 1 for line in left + right)
    # Cells of much the same length look wrapped, but then nearly every line has a neighbour on its own baseline.
    num_level = sum(abs(start.bottom - word.bottom) < 0.2 * word.size for start, word in pairs)
    are_marks = all(len(start.text) < 4 for start in starts)
    return across_rows > as_rows and num_level < 0.7 * len(prose) and not are_marks


def _continuations(lines: list[Line]) -> dict[Word, bool]:
    """For the first word of each line but the first, whether it was wrapped from the line above."""
    edge = sorted(line[-1].right for line in lines)[int(0.8 * len(lines))]
    return {
        line[0]: line[0].bottom - above[0].bottom < _MAX_PITCH * line[0].size
        and above[-1].right - above[0].left > _PROSE_WIDTH * line[0].size
        and not has_room(above, line, edge)
        for above, line in pairwise(lines)
    }


def _count_mid_sentence(continuations: dict[Word, bool]) -> int:
    return sum(goes_on and word.is_uncapitalised for word, goes_on in continuations.items())


def has_room(line: Line, next_line: Line, edge: float) -> bool:
    """Whether the next line's first word would have fitted, so that the line was ended on purpose."""
    return line[-1].right + next_line[0].right - next_line[0].left + line[-1].size < edge
