"""Running heads and page numbers."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from .words import Line, Word, lines_of, text_of

_MARGIN = 0.15  # Of the page's height.
_MAX_LINES = 3
_ROMAN = re.compile(r"^[ivx]+ | [ivx]+$")
_FACT = re.compile(r"(?<!Page): \S")
_PAGE_NUMBER = re.compile(
    r"\W*(?:page|p\.|seite|página)?\s*(?:\d{1,3}|[ivx]{1,6})(?:\s*(?:of|von|de|/)\s*\d+)?[ -]*", re.I
)


def _margin_lines(words: Sequence[Word], height: float, in_tables: Container[Word], body_size: float) -> list[Line]:
    """The lines at a page's top and bottom that stand apart from its text, and are no title and no table's row."""
    top = lines_of(word for word in words if word.top < 1.5 * _MARGIN * height and not word.is_turned)
    bottom = lines_of(word for word in words if word.bottom > (1 - 1.5 * _MARGIN) * height and not word.is_turned)
    return [
        line
        for line in _outer_lines(top) + _outer_lines(bottom[::-1])
        if not _MARGIN * height < line[0].middle < (1 - _MARGIN) * height
        and line[0].size < 1.3 * body_size
        and line[0] not in in_tables
    ]


def _outer_lines(lines: list[Line]) -> list[Line]:
    if len(lines) <= _MAX_LINES:
        return lines
    pairs = enumerate(pairwise(lines[: _MAX_LINES + 1]), start=1)
    gaps = [count for count, (line, inner) in pairs if abs(line[0].middle - inner[0].middle) > 1.7 * line[0].size]
    return lines[: max(gaps, default=0)]


def running_words(
    pages: Sequence[list[Word]], page_heights: Sequence[float], in_tables: Container[Word], body_size: float
) -> set[Word]:
    """The words of the lines in a margin that number their page, or that another page repeats at the same height."""
    lines = [
        (line, set(_keys(line, number)))
        for number, (words, height) in enumerate(zip(pages, page_heights, strict=True))
        for line in _margin_lines(words, height, in_tables, body_size)
    ]
    counts = Counter(key for _, keys in lines for key in keys)
    repeated = [line for line, keys in lines if any(counts[key] > 1 for key in keys)]
    # A short chapter's head stands only once, but where most pages have theirs.
    heights = Counter(map(_height, repeated))
    running = [line for line, _ in lines if heights[_height(line)] > max(2, len(pages) / 2)]
    numbers = [line for line, _ in lines if _PAGE_NUMBER.fullmatch(text_of(line))]
    # A head such as "Invoice no.: 17" states a fact, so it is read once.
    first_page = set(pages[0]) if pages else set()
    heads = [line for line in repeated + running if not (line[0] in first_page and _FACT.search(text_of(line)))]
    return {word for line in heads + numbers for word in line}


def _keys(line: Line, page_number: int) -> Iterator[tuple[int, str]]:
    """The line as it is, and with each of its numbers as if that counted the pages."""
    text = text_of(line)
    yield _height(line), _ROMAN.sub("", text)
    for number in re.finditer(r"\d{1,5}", text):
        yield _height(line), f"{text[: number.start()]}<{int(number[0]) - page_number}>{text[number.end() :]}"


def _height(line: Line) -> int:
    return round(line[0].bottom / 3)
