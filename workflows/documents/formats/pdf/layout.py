"""One page's paragraphs and tables, in the order in which liteparse reads them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from liteparse import LayoutBlock, ParsedPage

from ...model import MAX_HEADING_LENGTH, Kind
from .grids import CAPTION, Cells, FoundTable
from .words import Line, Word, box_of, lines_of, text_of

_HEADING_SCALE = 1.15  # Of the body's font size.
_BULLET = re.compile(r"[•◦▪▫●○■□‣∙·➢►✓\ue000-\uf8ff]\s*")
_ITEM_MARK = re.compile(r"(?:[-*o]|\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)])\s+")
_SECTION_NUMBER = re.compile(r"\d+\.\d[\d.]* [A-Z].{,60}$")
_LABEL = re.compile(r"[A-Z][\w' ]{1,30}: ")
_HEADING = re.compile(r"(?![a-z]+ ).*[^\W\d_]{2}.*(?<![.,;-])")


@dataclass(slots=True)
class Paragraph:
    """A heading, an item, some code or a paragraph, or as much of one as stands in one column.

    Args:
        top: Where its first line stands, and `bottom` its last.
        is_aside: It is a caption, or is set as small as a footnote.
        is_full: Its last line is nearly as long as the page's longest, so that it may have been wrapped.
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


def body_of(words: Sequence[Word]) -> Body:
    """Notes may outweigh the text itself, so its size is the largest that is common."""
    sizes = Counter([word.size for word in words])
    size = max((size for size, count in sizes.items() if 3 * count > max(sizes.values())), default=0.0)
    return Body(size or 1.0, sum(word.is_bold for word in words) > 0.7 * len(words))


def _usual_size(words: Iterable[Word]) -> float:
    return mode([word.size for word in words])


def lay_out(
    page: ParsedPage, words: list[Word], tables: Sequence[FoundTable], body: Body
) -> Iterator[Paragraph | PageTable]:
    """Each table stands where the first of its words would."""
    blocks = [*(page.blocks or []), LayoutBlock("paragraph")]
    block_of = _blocks_by_item(page)
    contents = defaultdict(list)
    for word in words:
        contents[block_of.get(word.item, len(blocks) - 1)].append(word)
    tables_at = defaultdict(list)
    for table in sorted(tables, key=lambda table: table.top):
        tables_at[min(block_of.get(word.item, len(blocks) - 1) for word in table.words)].append(table)
    width = max((block.bbox.width for block in blocks if block.bbox and block.kind == "paragraph"), default=0.0)

    for number, block in enumerate(blocks):
        content = contents[number]
        for table in tables_at[number]:
            above = [word for word in content if word.top < table.top]
            content = [word for word in content if word.top >= table.top]
            yield from _paragraphs(block.kind, above, page.page_num, body, width)
            yield PageTable(table.cells, page.page_num)
        yield from _paragraphs(block.kind, content, page.page_num, body, width)


def _blocks_by_item(page: ParsedPage) -> dict[int, int]:
    """The index of the block of each of the page's items. One that no block lists belongs to the nearest."""
    blocks = list(enumerate(page.blocks or []))
    found = {item: number for number, block in blocks for item in block.text_item_indices}
    boxes = {number: box_of(block.bbox) for number, block in blocks if block.bbox and block.kind != "figure"}
    for index, item in enumerate(page.text_items):
        if index not in found and boxes:
            x, y = item.x + item.width / 2, item.y + item.height / 2
            distances = {
                n: max(left - x, top - y, x - right, y - bottom) for n, (left, top, right, bottom) in boxes.items()
            }
            found[index] = min(distances, key=distances.__getitem__)
    return found


def _paragraphs(found: str, words: list[Word], page: int, body: Body, width: float) -> Iterator[Paragraph]:
    """`found` is the kind of liteparse's block, and `width` that of the page's widest paragraph."""
    lines = [line for column in _columns(words) for line in lines_of(column)]
    for number, run in enumerate([[line] for line in lines] if found == "table" else _runs(lines)):
        if not (texts := list(filter(None, map(text_of, run)))):
            continue
        size = _usual_size(word for line in run for word in line)
        is_bold = not body.is_bold and all(word.is_bold for line in run for word in line)
        kind = _kind(found if number == 0 or found == "code" else "paragraph", texts, size / body.size, is_bold)
        if kind == "item" and (mark := _BULLET.match(texts[0]) or _ITEM_MARK.match(texts[0])):
            texts[0] = texts[0][mark.end() :]
        is_aside = (size < 0.95 * body.size and kind != "heading") or CAPTION.match(texts[0]) is not None
        is_full = run[-1][-1].right - run[-1][0].left > 0.7 * width and len(texts[-1]) > 50
        yield Paragraph(texts, kind, page, size, run[0][0].top, run[-1][0].top, is_bold, is_aside, is_full)


def _columns(words: list[Word]) -> list[list[Word]]:
    """A block may run on into the next column, which starts higher up and further right."""
    columns = [words[:1]]
    for word, next_word in pairwise(words):
        if next_word.top < word.top - 3 * word.size and all(next_word.left > each.right for each in columns[-1]):
            columns.append([])
        columns[-1].append(next_word)
    return columns


def _runs(lines: list[Line]) -> list[list[Line]]:
    """liteparse's blocks may hold a heading with its text, a list's items, or lines that each have a label."""
    runs = [lines[:1]] if lines else []
    styles = [(_usual_size(line), all(word.is_bold for word in line)) for line in lines]
    right = max((line[-1].right for line in lines), default=0.0)
    for (line, next_line), ((size, is_bold), (next_size, is_next_bold)) in zip(
        pairwise(lines), pairwise(styles), strict=True
    ):
        start = " ".join(word.text for word in next_line[:5])
        is_short = line[-1].right + next_line[0].right - next_line[0].left + size < right
        is_labelled = _LABEL.match(start) and (is_short or len(line) < 5 or _LABEL.match(text_of(line)))
        is_far = next_line[0].bottom - line[0].bottom > (1.5 if is_bold else 2.5) * size
        is_heading = is_short and is_bold and not is_next_bold
        if abs(size - next_size) > 0.12 * size or is_heading or is_labelled or is_far or _BULLET.match(start):
            runs.append([])
        runs[-1].append(next_line)
    return runs


def _kind(found: str, lines: list[str], scale: float, is_bold: bool) -> Kind:
    """`found` is the kind that liteparse gives, and `scale` the size of the type beside the body's."""
    text = " ".join(lines)
    is_marked = is_bold or text.isupper() or _SECTION_NUMBER.match(text)
    is_set_off = scale > _HEADING_SCALE or (found == "heading" and scale > 0.95 and is_marked)
    if _BULLET.match(text):
        return "item"
    if is_set_off and len(text) <= MAX_HEADING_LENGTH and _HEADING.fullmatch(text):
        return "heading"
    if found == "code":
        return "code"
    return "item" if found == "list_item" else "paragraph"
