"""The words that a page shows, and the lines that they make. Lengths are in points, from the page's top left."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from ctypes import c_double, c_uint
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import groupby, pairwise
from math import cos, radians, sin
from operator import attrgetter
from statistics import median_low
from typing import NamedTuple

from liteparse import ParsedPage, TextItem
from liteparse.types import AnnotationRect, WordBox
from pypdfium2 import PdfDocument, PdfTextPage, raw

from ...model import superscript

Box = tuple[float, float, float, float]  # Left, top, right and bottom.

THIN = 3.0  # A filled shape that is no thicker than this is a rule.
_SIZE = attrgetter("size")
_WHITE = "ffffffff"
_BOLD_FONT = re.compile(r"bold|black|heavy|demi|-medi$|cmbx|sfbx|[-.,]bd?$", re.IGNORECASE)
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufefc]")


@dataclass(slots=True, eq=False)
class Word:
    """A word, with its font's size. `item` is the index of the run of text in which liteparse found it."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    is_bold: bool
    item: int
    is_turned: bool = False
    is_raised: bool = False

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def lies_in(self, box: Box) -> bool:
        return box[1] <= self.middle <= box[3] and box[0] <= (self.left + self.right) / 2 <= box[2]


Line = list[Word]


class _Glyph(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float  # It grows upwards.
    height: float
    is_white: bool


def box_of(rect: AnnotationRect | WordBox | TextItem) -> Box:
    return rect.x, rect.y, rect.x + rect.width, rect.y + rect.height


def shown_words(page: ParsedPage, rules: Sequence[Box], document: PdfDocument) -> list[Word]:
    """Without what is struck out or white on white, and with raised type in words of its own."""
    words = []
    for number, item in enumerate(page.text_items):
        size = item.font_height or item.height
        is_bold = _is_bold(item.font_name)
        is_turned = 3 < item.rotation % 360 < 357
        boxes: Sequence[WordBox | TextItem] = _word_boxes(item) if item.words and not is_turned else [item]
        words += [Word(box.text, *box_of(box), size, is_bold, number, is_turned) for box in boxes if box.text.strip()]

    strokes = _strokes(words, rules, page)
    white = [
        item
        for item in page.text_items
        if item.fill_color == _WHITE and not _has_background(box_of(item), page, document)
    ]
    maybe_white = {word for item in white for word in words if abs(word.top - item.y) < 2 * item.height}
    heights = {
        size: median_low([word.height for word in group]) for size, group in groupby(sorted(words, key=_SIZE), _SIZE)
    }
    shown = []
    for word in words:
        is_uneven = len(word.text) > 1 and not 0.9 < word.height / (heights[word.size] or 1) < 1.1
        if is_uneven or word in strokes or word in maybe_white:
            hides_white = word in maybe_white and not _has_background(
                (word.left, word.top, word.right, word.bottom), page, document
            )
            shown += _shown_parts(word, _glyphs(word, page, document), strokes.get(word, []), hides_white)
        else:
            shown.append(word)
    return shown


def _word_boxes(item: TextItem) -> list[WordBox]:
    """A word that is drawn in pieces has a box for each, and only the item's text shows that they belong together."""
    if len(item.words) <= item.text.count(" ") + 1:
        return item.words
    boxes: list[WordBox] = []
    end = 0
    for box in item.words:
        start = item.text.find(box.text, end)
        if boxes and start == end and box.height > 0.9 * boxes[-1].height:
            last = boxes.pop()
            boxes.append(WordBox(last.text + box.text, last.x, last.y, box.x + box.width - last.x, last.height))
        else:
            boxes.append(box)
        end = max(end, start + len(box.text))
    return boxes


@cache
def _is_bold(font_name: str | None) -> bool:
    return _BOLD_FONT.search(font_name or "") is not None


def _has_background(box: Box, page: ParsedPage, document: PdfDocument) -> bool:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    for shape in page.vector_graphics.shapes if page.vector_graphics else []:
        left, top, width, height = shape.bbox
        is_coloured = shape.stroke or shape.fill_color != _WHITE
        if is_coloured and left <= x <= left + width and top <= y <= top + height:
            return True
    return any(
        _characters(document, page.page_num).page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING])
    )


def _strokes(words: Sequence[Word], rules: Sequence[Box], page: ParsedPage) -> dict[Word, list[Box]]:
    """The strokes through each word. One ends where its words do, while a rule that crosses text goes further."""
    strokes = defaultdict(list)
    for left, y, right, bottom in rules:
        near = [word for word in words if word.top < y < word.bottom] if bottom == y else []
        crossed = [word for word in near if left < word.right and word.left < right]
        crossed = [word for word in crossed if 0.35 < (y - word.top) / word.height < 0.7]
        if sum(min(right, word.right) - max(left, word.left) for word in crossed) > 0.6 * (right - left):
            for word in crossed:
                strokes[word].append((left, y, right, y))
    for note in page.annotations or []:
        rects = note.quadpoint_rects or [note.rect] if note.subtype.lower() == "strikeout" else []
        for box in map(box_of, filter(None, rects)):
            for word in words:
                if box[1] < word.middle < box[3]:
                    strokes[word].append(box)
    return strokes


def _shown_parts(word: Word, glyphs: list[_Glyph], strokes: list[Box], hides_white: bool) -> Iterator[Word]:
    baseline = max(glyphs, key=attrgetter("height")).baseline
    shown = [
        glyph
        for glyph in glyphs
        if not (hides_white and glyph.is_white)
        and not any(left < (glyph.left + glyph.right) / 2 < right for left, _, right, _ in strokes)
    ]
    runs = [(is_raised, list(run)) for is_raised, run in groupby(shown, lambda glyph: glyph.baseline > baseline + 1.5)]
    for is_raised, run in runs:
        part = replace(word, text="".join(glyph.text for glyph in run), left=run[0].left, right=run[-1].right)
        if len(runs) > 1:
            part.is_raised = is_raised
            part.bottom = max(word.bottom, word.top + run[0].height)
        yield part


def _glyphs(word: Word, page: ParsedPage, document: PdfDocument) -> list[_Glyph]:
    """A word's characters, from PDFium, since liteparse gives one colour and one baseline to a whole run of text."""
    characters = _characters(document, page.page_num)
    x, y = c_double(), c_double()
    width, height = round(10 * page.width), round(10 * page.height)
    raw.FPDF_DeviceToPage(
        characters.page, 0, 0, width, height, 0, int(10 * word.left + 10), int(10 * word.middle), x, y
    )
    start = characters.get_index(x.value, y.value, word.size / 3, word.size / 2)
    if start is None or word.is_turned:
        return [_Glyph(word.text, word.left, word.right, 0, word.height, False)]
    found = []
    sine, cosine = sin(turn := radians(characters.page.get_rotation())), cos(turn)
    red, green, blue, alpha = (c_uint() for _ in range(4))
    indices = range(start, start + 2 * len(word.text))
    indices = [index for index in indices if raw.FPDFText_GetUnicode(characters, index) > ord(" ")][: len(word.text)]
    for index in indices:
        raw.FPDFText_GetCharOrigin(characters, index, x, y)
        raw.FPDFText_GetFillColor(characters, index, red, green, blue, alpha)
        left, bottom, right, top = characters.get_charbox(index, loose=True)
        size = abs(cosine * (top - bottom) + sine * (right - left))
        is_white = red.value == green.value == blue.value == 255
        found.append((cosine * x.value + sine * y.value, cosine * y.value - sine * x.value, size, is_white))
    lefts = [word.left + each[0] - found[0][0] for each in found]
    if len(found) < len(word.text) or lefts != sorted(lefts) or lefts[-1] > word.right:
        return [_Glyph(word.text, word.left, word.right, 0, word.height, bool(found) and found[0][3])]
    spans = pairwise([*lefts, word.right])
    return [_Glyph(text, *span, *each[1:]) for text, span, each in zip(word.text, spans, found, strict=True)]


@lru_cache(maxsize=1)
def _characters(document: PdfDocument, page_number: int) -> PdfTextPage:
    return document[page_number - 1].get_textpage()


def lines_of(words: Iterable[Word]) -> list[Line]:
    """From the top down, each from left to right."""
    lines: list[Line] = []
    bottom = 0.0
    for word in sorted(words, key=lambda word: word.top + word.bottom):
        if not lines or word.top + 0.4 * (word.bottom - word.top) > bottom:
            lines.append([])
            bottom = word.bottom
        lines[-1].append(word)
        if word.top < bottom - 0.75 * word.size:  # A raised mark may have come first.
            bottom = max(bottom, min(word.bottom, word.top + 1.2 * word.size))
    return [sorted(line, key=attrgetter("left")) for line in lines]


def text_of(line: Line) -> str:
    """With raised type as it reads: a power, or nothing if it marks a note."""
    if sum(_RIGHT_TO_LEFT.match(word.text) is not None for word in line) > len(line) / 2:
        return " ".join(word.text for word in reversed(line))
    longest = max(line, key=lambda word: word.right - word.left)
    text = ""
    previous = line[0]
    for word in line:
        gap = word.left - previous.right
        if word.is_raised or (
            word.bottom < longest.bottom - 0.2 * longest.height and word.height < 0.9 * longest.height
        ):
            part = superscript(text, word.text)
            text += f" {part}" if part and gap > 0.2 * word.size else part
        else:
            is_next_in_item = word.item == previous.item and word.top == previous.top and not previous.is_raised
            text += f" {word.text}" if gap > 0.1 * word.size or is_next_in_item else word.text
        previous = word
    return text.strip()


def phrases_of(line: Line, min_gap: float) -> list[Line]:
    """The line's parts, between which lie gaps of at least `min_gap` times the font's size."""
    phrases = [line[:1]]
    for word, next_word in pairwise(line):
        if next_word.left - word.right >= min_gap * word.size:
            phrases.append([])
        phrases[-1].append(next_word)
    return phrases
