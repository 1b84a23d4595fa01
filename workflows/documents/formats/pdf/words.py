"""The words that a page shows, and the lines that they make. Lengths are in points, from the page's top left."""

import re
from collections.abc import Iterable, Iterator, Sequence
from ctypes import c_double
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby, pairwise
from math import cos, radians, sin
from operator import attrgetter
from statistics import median_high

from liteparse import ParsedPage, TextItem
from liteparse.types import AnnotationRect, WordBox
from pypdfium2 import PdfDocument, PdfTextPage, raw

from ...model import superscript

Box = tuple[float, float, float, float]  # Left, top, right and bottom.

THIN = 3.0  # A filled shape that is no thicker than this is a rule.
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

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def lies_in(self, box: Box) -> bool:
        return box[1] <= self.middle <= box[3] and box[0] <= (self.left + self.right) / 2 <= box[2]


Line = list[Word]


def box_of(rect: AnnotationRect | WordBox | TextItem) -> Box:
    return rect.x, rect.y, rect.x + rect.width, rect.y + rect.height


def shown_words(page: ParsedPage, rules: Sequence[Box], document: PdfDocument) -> list[Word]:
    """The words that are neither struck out nor white on white, without the marks of notes that are fused to them."""
    words = []
    heights: dict[tuple[str | None, float | None], float] = {}
    for number, item in enumerate(page.text_items):
        if item.fill_color == _WHITE and not _has_background(item, page, document):
            continue
        size = item.font_height or item.height
        is_bold = _is_bold(item.font_name)
        is_turned = 3 < item.rotation % 360 < 357
        boxes: Sequence[WordBox | TextItem] = item.words if item.words and not is_turned else [item]
        usual_height = heights.setdefault((item.font_name, size), median_high([box.height for box in boxes]))
        for box in boxes:
            word = Word(box.text, box.x, box.y, box.x + box.width, box.y + box.height, size, is_bold, number, is_turned)
            if box.height > 1.1 * usual_height and not is_turned:
                word.text = _with_superscripts(word, page, document)
            words.append(word)
    struck = set(_struck_words(words, rules, page))
    return [word for word in words if word not in struck and word.text.strip()]


@cache
def _is_bold(font_name: str | None) -> bool:
    return _BOLD_FONT.search(font_name or "") is not None


def _has_background(item: TextItem, page: ParsedPage, document: PdfDocument) -> bool:
    x, y = item.x + item.width / 2, item.y + item.height / 2
    for shape in page.vector_graphics.shapes if page.vector_graphics else []:
        left, top, width, height = shape.bbox
        is_coloured = shape.stroke or shape.fill_color != _WHITE
        if is_coloured and left <= x <= left + width and top <= y <= top + height:
            return True
    return any(document[page.page_num - 1].get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING]))


def _struck_words(words: Sequence[Word], rules: Sequence[Box], page: ParsedPage) -> Iterator[Word]:
    """A stroke runs through the middle of its words and ends where they do. A rule that crosses text goes further."""
    for left, y, right, bottom in rules:
        if bottom == y:
            near = [
                word for word in words if word.top < y < word.bottom and left - 1 < word.right and word.left < right
            ]
            crossed = [word for word in near if 0.35 < (y - word.top) / (word.bottom - word.top) < 0.7]
            covered = sum(min(right, word.right) - max(left, word.left) for word in crossed)
            if covered > 0.6 * (right - left):
                yield from (word for word in crossed if word.lies_in((left, word.top, right, word.bottom)))
    for note in page.annotations or []:
        if note.subtype.lower() == "strikeout":
            boxes = [box_of(rect) for rect in note.quadpoint_rects or [note.rect] if rect]
            yield from (word for word in words if any(map(word.lies_in, boxes)))


def _with_superscripts(word: Word, page: ParsedPage, document: PdfDocument) -> str:
    """liteparse leaves raised type inside its word unless it is very small, so the characters' baselines must tell."""
    characters = _characters(document, page.page_num)
    x, y = c_double(), c_double()
    width, height = round(10 * page.width), round(10 * page.height)
    raw.FPDF_DeviceToPage(
        characters.page, 0, 0, width, height, 0, int(10 * word.left + 10), int(10 * word.middle), x, y
    )
    start = characters.get_index(x.value, y.value, word.size / 4, word.size / 2)
    if start is None or characters.get_text_range(start, len(word.text)) != word.text:
        return word.text
    baselines = []
    sine, cosine = sin(turn := radians(characters.page.get_rotation())), cos(turn)
    for index in range(start, start + len(word.text)):
        raw.FPDFText_GetCharOrigin(characters, index, x, y)
        baselines.append(cosine * y.value - sine * x.value)
    text = ""
    for is_raised, run in groupby(zip(word.text, baselines, strict=True), lambda pair: pair[1] > baselines[0] + 1.5):
        part = "".join(character for character, _ in run)
        text += superscript(text, part) if is_raised else part
    return text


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
    height = longest.bottom - longest.top
    text = ""
    previous = line[0]
    for word in line:
        gap = word.left - previous.right
        if word.bottom < longest.bottom - 0.2 * height and word.bottom - word.top < 0.9 * height:
            part = superscript(text, word.text)
            text += f" {part}" if part and gap > 0.2 * word.size else part
        else:
            is_next_in_item = word.item == previous.item and word.top == previous.top and word is not previous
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
