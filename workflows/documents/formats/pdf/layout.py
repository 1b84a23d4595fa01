"""The paragraphs, headings and items of one column."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from ...model import MAX_HEADING_LENGTH, Kind, ends_a_sentence
from .columns import has_room
from .grids import CAPTION, Cells, FoundTable
from .words import BULLET, Line, Word, lines_of, phrases_of, text_of

_HEADING_SCALE = 1.15  # Of the body's font size.
_ITEM_MARK = re.compile(r"(?:[-*o]|\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)]|\[\d+\])\s+")
_SECTION_NUMBER = re.compile(r"\d\d?(?P<subsection>\.\d[\d.]*)?\.? [A-Z].{,60}$")
_LABEL = re.compile(r"[A-Z][\w' ]{1,30}: ")
_HEADING = re.compile(r"(?![a-z]+ ).*[^\W\d_]{2}.*(?<![.,;-])")
_UNFINISHED = re.compile(r"(?:,|\b[a-z]{1,3}|\w-)$")


@dataclass(slots=True)
class Paragraph:
    """A heading, an item or a paragraph, or as much of one as stands in one column.

    Args:
        top: Where its first line stands, and `bottom` its last.
        is_aside: It is a caption, or is set as small as a footnote.
        is_full: Its last line is long and nearly fills the column, so that it may have been wrapped.
    """

    lines: list[str]
    kind: Kind
    page: int
    size: float
    top: float
    bottom: float
    is_bold: bool
    is_aside: bool
    is_full: bool


class PageTable(NamedTuple):
    cells: Cells
    page: int


class Body(NamedTuple):
    """The type of a document's ordinary text."""

    size: float
    is_bold: bool


class _Line(NamedTuple):
    words: Line
    text: str
    size: float
    is_bold: bool

    @property
    def width(self) -> float:
        return self.words[-1].right - self.words[0].left

    @property
    def has_gap(self) -> bool:
        return len(phrases_of(self.words, min_gap=4)) > 1

    @property
    def bottom(self) -> float:
        return self.words[len(self.words) // 2].bottom


def body_of(words: Sequence[Word]) -> Body:
    """Notes may outweigh the text itself, so its size is the largest that is common."""
    sizes = Counter([word.size for word in words])
    size = max((size for size, count in sizes.items() if 3 * count > max(sizes.values())), default=0.0)
    return Body(size or 1.0, sum(word.is_bold for word in words) > 0.7 * len(words))


def lay_out(words: list[Word], tables: Iterable[FoundTable], page: int, body: Body) -> Iterator[Paragraph | PageTable]:
    lines = [
        _Line(line, text, median_low([word.size for word in line]), not body.is_bold and all(w.is_bold for w in line))
        for line in lines_of(words)
        if (text := text_of(line))
    ]
    width = max((line.width for line in lines), default=0.0)
    for table in sorted(tables, key=lambda table: table.top):
        above = [line for line in lines if line.words[0].top < table.top]
        yield from _paragraphs(above, page, body, width)
        yield PageTable(table.cells, page)
        lines = lines[len(above) :]
    yield from _paragraphs(lines, page, body, width)


def _paragraphs(lines: list[_Line], page: int, body: Body, width: float) -> Iterator[Paragraph]:
    """`width` is the column's."""
    for run, next_run in pairwise([*_runs(lines, body, width), []]):
        texts = [line.text for line in run]
        size = median_low([line.size for line in run])
        is_bold = all(line.is_bold for line in run)
        kind = _kind(" ".join(texts), size / body.size, is_bold, opens_text=len(run) == 1 < len(next_run))
        if kind == "item" and (mark := BULLET.match(texts[0]) or _ITEM_MARK.match(texts[0])):
            texts[0] = texts[0][mark.end() :]
        is_aside = (size < 0.95 * body.size and kind != "heading") or CAPTION.match(texts[0]) is not None
        is_full = run[-1].width > 0.7 * width and len(texts[-1]) > 50
        yield Paragraph(texts, kind, page, size, run[0].words[0].top, run[-1].words[0].top, is_bold, is_aside, is_full)


def _runs(lines: list[_Line], body: Body, width: float) -> list[list[_Line]]:
    """The lines of each paragraph."""
    wraps = [(above, line) for above, line in pairwise(lines) if line.words[0].is_uncapitalised]
    pitches = [(line.bottom - above.bottom) / line.size for above, line in wraps]
    max_pitch = max(1.4, 1.15 * median_low(pitches) if len(pitches) > 2 else 0)
    runs = [lines[:1]] if lines else []
    for number, (above, line) in enumerate(pairwise(lines)):
        is_large = line.size > _HEADING_SCALE * body.size
        is_far = line.bottom - above.bottom > (1.7 if is_large else max_pitch) * line.size
        edge = max(each.words[-1].right for each in lines[max(0, number - 2) : number + 4])
        is_short = has_room(above.words, line.words, edge)
        is_stub = above.width < width / 2 and (is_short or len(above.words) < 5)
        is_resized = abs(above.size - line.size) > 0.12 * line.size
        if is_far or is_resized or (not is_large and _starts_paragraph(line, runs[-1], is_short, is_stub)):
            runs.append([])
        runs[-1].append(line)
    return runs


def _starts_paragraph(line: _Line, run: list[_Line], is_short: bool, is_stub: bool) -> bool:
    """The line above, which ends `run`, `is_short` if it has room for another word, and `is_stub` if for many."""
    above = run[-1]
    has_ended = ends_a_sentence(above.text) or above.text.endswith(":")
    if BULLET.match(line.text) or above.has_gap or line.has_gap:
        return True
    if _ITEM_MARK.match(line.text) or _SECTION_NUMBER.match(line.text):
        return has_ended or is_short or is_stub or above.text.endswith(";") or bool(_ITEM_MARK.match(run[0].text))
    if line.text[0].islower():
        return False
    if _LABEL.match(line.text) and (is_short or is_stub or has_ended or _LABEL.match(above.text)):
        return True
    if above.is_bold != line.is_bold:
        return has_ended or is_short or (above.is_bold and len(run) == 1)
    if has_ended:
        return is_short or (line.words[0].left > above.words[0].left + line.size / 2 and len(run) > 1)
    return is_stub and not _UNFINISHED.search(above.text)


def _kind(text: str, scale: float, is_bold: bool, opens_text: bool) -> Kind:
    """`scale` is the size of the type beside the body's. Other bold lines become headings with those of any format."""
    number = _SECTION_NUMBER.match(text)
    is_marked = (number and (is_bold or number["subsection"])) or (text.isupper() and opens_text)
    is_set_off = scale > _HEADING_SCALE or (scale > 1.05 and is_bold) or (scale > 0.95 and is_marked)
    if BULLET.match(text):
        return "item"
    if is_set_off and len(text) <= MAX_HEADING_LENGTH and _HEADING.fullmatch(text):
        return "heading"
    return "item" if _ITEM_MARK.match(text) else "paragraph"
