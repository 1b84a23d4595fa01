"""One page's paragraphs and tables, in the order in which liteparse reads them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from liteparse import LayoutBlock, ParsedPage

from ...model import MAX_HEADING_LENGTH, Kind
from .tables import Cells, aligned_table, laid_out_table
from .words import Line, Word, box_of, lines_of, text_of

_HEADING_SCALE = 1.15  # Of the body's font size.
_BULLET = re.compile(r"[•◦▪▫●○■□‣∙·➢►✓\ue000-\uf8ff]\s*")
_ITEM_MARK = re.compile(r"(?:[-*o]|\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)])\s+")
_LABEL = re.compile(r"[A-Z][\w' ]{1,30}: ")
_HEADING = re.compile(r"(?![a-z]+ ).*[^\W\d_]{2}.*(?<![.,;])")


@dataclass(slots=True)
class Paragraph:
    """A heading, an item, some code or a paragraph, or as much of one as stands in one column.

    Args:
        top: Where its first line stands, and `bottom` its last.
        is_small: Its type is smaller than the body's, as a footnote's is.
        is_full: Its last line is nearly as long as the page's longest, so that it may have been wrapped.
    """

    lines: list[str]
    kind: Kind
    page: int
    size: float
    top: float
    bottom: float
    is_bold: bool
    is_small: bool
    is_full: bool


class PageTable(NamedTuple):
    cells: Cells
    page: int


def usual_size(words: Iterable[Word]) -> float:
    sizes = Counter([word.size for word in words])
    return max(sizes, key=sizes.__getitem__, default=0.0)


def blocks_by_item(page: ParsedPage) -> dict[int, int]:
    """The index of the block of each of the page's items. Some tables do not list theirs."""
    blocks = list(enumerate(page.blocks or []))
    found = {item: number for number, block in blocks for item in block.text_item_indices}
    boxes = [(number, box_of(block.bbox)) for number, block in blocks if block.bbox and block.kind == "table"]
    for index, item in enumerate(page.text_items):
        for number, (left, top, right, bottom) in boxes:
            if left <= item.x + item.width / 2 <= right and top <= item.y + item.height / 2 <= bottom:
                found.setdefault(index, number)
    return found


def table_items(page: ParsedPage) -> set[int]:
    return {item for item, number in blocks_by_item(page).items() if (page.blocks or [])[number].kind == "table"}


def lay_out(
    page: ParsedPage, words: list[Word], ruled: Sequence[tuple[list[Word], Cells]], body_size: float
) -> Iterator[Paragraph | PageTable]:
    """Each of the `ruled` tables stands where the first of its words would. Words of no block come last."""
    blocks = [*(page.blocks or []), LayoutBlock("paragraph")]
    block_of = blocks_by_item(page)
    contents = defaultdict(list)
    for word in words:
        contents[block_of.get(word.item, len(blocks) - 1)].append(word)
    tables = defaultdict(list)
    for inside, cells in ruled:
        first = min(block_of.get(word.item, len(blocks) - 1) for word in inside)
        tables[first].append((min(word.top for word in inside), PageTable(cells, page.page_num)))
    broken = {block_of.get(word.item) for inside, _ in ruled for word in inside}
    width = max((block.bbox.width for block in blocks if block.bbox and block.kind == "paragraph"), default=0.0)

    for number, block in enumerate(blocks):
        content = contents[number]
        if content and block.kind == "table" and number not in broken:
            yield PageTable(laid_out_table(block, content), page.page_num)
            content = []
        for top, table in sorted(tables[number], key=lambda pair: pair[0]):
            yield from _text_parts(block, [word for word in content if word.top < top], page.page_num, body_size, width)
            yield table
            content = [word for word in content if word.top >= top]
        yield from _text_parts(block, content, page.page_num, body_size, width)


def _text_parts(
    block: LayoutBlock, words: list[Word], page: int, body_size: float, width: float
) -> Iterator[Paragraph | PageTable]:
    runs = _runs([line for column in _columns(words) for line in lines_of(column)])
    for number, lines in enumerate(runs):
        if block.kind != "code" and (cells := aligned_table(lines)):
            yield PageTable(cells, page)
        elif texts := list(filter(None, map(text_of, lines))):
            size = usual_size(word for line in lines for word in line)
            kind = _kind(block.kind if number == 0 or block.kind == "code" else "paragraph", texts, size / body_size)
            if kind == "item" and (mark := _BULLET.match(texts[0]) or _ITEM_MARK.match(texts[0])):
                texts[0] = texts[0][mark.end() :]
            is_bold = all(word.is_bold for line in lines for word in line)
            is_full = lines[-1][-1].right - lines[-1][0].left > 0.85 * width and len(texts[-1]) > 50
            top, bottom = lines[0][0].top, lines[-1][0].top
            yield Paragraph(texts, kind, page, size, top, bottom, is_bold, size < 0.95 * body_size, is_full)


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
    styles = [(usual_size(line), all(word.is_bold for word in line)) for line in lines]
    right = max((line[-1].right for line in lines), default=0.0)
    for (line, next_line), ((size, is_bold), (next_size, is_next_bold)) in zip(
        pairwise(lines), pairwise(styles), strict=True
    ):
        start = " ".join(word.text for word in next_line[:5])
        is_short = line[-1].right + next_line[0].right - next_line[0].left + size < right
        is_labelled = _LABEL.match(start) and (is_short or _LABEL.match(" ".join(word.text for word in line[:5])))
        is_far = next_line[0].bottom - line[0].bottom > 2.5 * size
        is_heading = is_short and is_bold and not is_next_bold
        if abs(size - next_size) > 0.12 * size or is_heading or is_labelled or is_far or _BULLET.match(start):
            runs.append([])
        runs[-1].append(next_line)
    return runs


def _kind(found: str, lines: list[str], scale: float) -> Kind:
    """`found` is the kind that liteparse gives, and `scale` the size of the type beside the body's."""
    text = " ".join(lines)
    is_set_off = scale > _HEADING_SCALE or (found == "heading" and scale > 0.95 and len(lines) == 1)
    if _BULLET.match(text):
        return "item"
    if is_set_off and len(text) <= MAX_HEADING_LENGTH and _HEADING.fullmatch(text):
        return "heading"
    if found == "code":
        return "code"
    return "item" if found == "list_item" else "paragraph"
