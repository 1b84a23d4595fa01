"""The words that a page shows, and the lines that they make. Lengths are in points, from the page's top left."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median_low
from unicodedata import normalize

from liteparse import ParsedPage, TextItem
from liteparse.types import AnnotationRect, WordBox

from ...model import superscript
from .characters import GRADIENT, PICTURE, Box, Characters, Glyph

THIN = 3.0  # A filled shape that is no thicker than this is a rule.
BULLET = re.compile(r"[•◦▪▫●○■□‣∙·➢►✓\ue000-\uf8ff]\s*")
_BLANK = re.compile(r"\s*|[-_=.]{5,}")
_LEADER = re.compile(r"(?:\. ?){5,}")  # The dots that lead the eye along a row.
_MAY_HOLD_MARK = re.compile(r"(?=..)[^\s\\{]*[\d*†‡§][^\s\\{]*")  # A formula is left as it is.
_LOOSE_ACCENT = re.compile("([¨´˜¸])([aeiouyıncAEIOUN])")  # TeX draws it before its letter.
_FRACTION = "\\frac{"  # liteparse writes formulas in LaTeX. A fraction's bar strikes nothing out.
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

    @property
    def box(self) -> Box:
        return self.left, self.top, self.right, self.bottom

    @property
    def is_uncapitalised(self) -> bool:
        """It starts in lower case, or in a script without cases."""
        return self.text[0].isalpha() and not self.text[0].isupper()

    def lies_in(self, box: Box) -> bool:
        return box[1] <= self.middle <= box[3] and box[0] <= (self.left + self.right) / 2 <= box[2]


Line = list[Word]


def box_of(rect: AnnotationRect | WordBox | TextItem) -> Box:
    return rect.x, rect.y, rect.x + rect.width, rect.y + rect.height


def shown_words(page: ParsedPage, rules: Sequence[Box], characters: Characters) -> list[Word]:
    """Without what is struck out or white on white, and with raised type in words of its own."""
    words = [word for number, item in enumerate(page.text_items) for word in _words(item, number, characters)]
    strokes = _strokes(words, rules, page)
    hidden = _maybe_white_on_white(words, page, characters)
    by_size = groupby(sorted(words, key=attrgetter("size")), attrgetter("size"))
    heights = {size: median_low([word.bottom - word.top for word in group]) for size, group in by_size}
    shown: list[Word] = []
    for word in words:
        usual = heights[word.size]
        is_uneven = not 0.9 * usual <= word.bottom - word.top <= 1.1 * usual and _MAY_HOLD_MARK.fullmatch(word.text)
        if (is_uneven or word in strokes or word in hidden) and not word.is_turned:
            glyphs = characters.glyphs(word.text, word.box)
            glyphs = [glyph for glyph in glyphs if not (glyph.is_white and word in hidden)]
            shown += _shown_parts(word, glyphs, strokes.get(word, []))
        else:
            shown.append(word)
    return shown


def _words(item: TextItem, number: int, characters: Characters) -> list[Word]:
    is_turned = 3 < item.rotation % 360 < 357
    boxes: Sequence[WordBox | TextItem] = [item] if is_turned else _word_boxes(item)
    size = item.font_height or item.height
    is_bold = _is_bold(item.font_name)
    # The item may only start in that font, as one with a bold label or a word of code does.
    if is_bold and len(boxes) > 1 and (font := characters.font(box_of(boxes[-1]))):
        is_bold = _is_bold(font[0])
    if len(boxes) > 3 and abs(boxes[0].height - (middle := boxes[len(boxes) // 2]).height) > 0.05 * size:
        first, font = characters.font(box_of(boxes[0])), characters.font(box_of(middle))
        size *= font[1] / first[1] if first and font and first[1] else 1
    size = round(size, 1)
    return [
        Word(box.text, *box_of(box), size, is_bold, number, is_turned)
        for box in boxes
        if not _BLANK.fullmatch(box.text)
    ]


def _word_boxes(item: TextItem) -> list[WordBox]:
    """A word that is drawn in pieces has a box for each, and only the item's text shows that they belong together."""
    if " ".join([box.text for box in item.words]) == item.text:
        return list(item.words)
    if "".join([box.text for box in item.words]) != "".join(item.text.split()):  # A formula has no boxes.
        return [WordBox(item.text, item.x, item.y, item.width, item.height)]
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


def _maybe_white_on_white(words: Sequence[Word], page: ParsedPage, characters: Characters) -> set[Word]:
    """The words with nothing behind them, in or next to a line that starts in white."""
    white = [item for item in page.text_items if item.fill_color == _WHITE]
    if not white or characters.count(PICTURE, GRADIENT):
        return set()
    shapes = page.vector_graphics.shapes if page.vector_graphics else []
    boxes = [shape.bbox for shape in shapes if shape.fill and shape.fill_color != _WHITE]
    behind = [(x, y, x + width, y + height) for x, y, width, height in boxes]
    near = {word for item in white for word in words if abs(word.top - item.y) < 2 * item.height}
    return {word for word in near if not any(map(word.lies_in, behind))}


def _strokes(words: Sequence[Word], rules: Sequence[Box], page: ParsedPage) -> dict[Word, list[Box]]:
    """The strokes through each word. One ends where its words do, while a rule that crosses text goes further."""
    strokes = defaultdict(list)
    for left, y, right, bottom in rules:
        near = [word for word in words if word.top < y < word.bottom] if bottom == y else []
        crossed = [word for word in near if left < word.right and word.left < right]
        crossed = [word for word in crossed if 0.35 < (y - word.top) / word.height < 0.7 and _FRACTION not in word.text]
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


def _shown_parts(word: Word, glyphs: list[Glyph], strokes: list[Box]) -> Iterator[Word]:
    kept = [glyph for glyph in glyphs if not any(box[0] < (glyph.left + glyph.right) / 2 < box[2] for box in strokes)]
    if not kept:
        return
    tallest = max(kept, key=attrgetter("height"))
    for is_raised, group in groupby(kept, lambda glyph: glyph.baseline > tallest.baseline + 0.15 * word.size):
        run = list(group)
        text = "".join(glyph.text for glyph in run)
        bottom = max(word.bottom, word.top + tallest.height)
        yield replace(word, text=text, left=run[0].left, right=run[-1].right, bottom=bottom, is_raised=is_raised)


def lines_of(words: Iterable[Word]) -> list[Line]:
    """From the top down, each from left to right."""
    lines: list[Line] = []
    bottom = first_height = 0.0
    for word in sorted(words, key=lambda word: word.top + word.bottom):
        height = word.bottom - word.top
        follows_mark = first_height < 0.8 * height
        if not lines or word.top + (0.15 if follows_mark else 0.4) * height > bottom:
            lines.append([])
            bottom, first_height = word.bottom, height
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
    base = line[1] if len(line) > 1 and line[1].left - previous.right < line[1].size else previous
    for word in line:
        gap = word.left - previous.right
        if word.is_raised or (gap < base.size / 2 and _is_above(word, base) and _is_above(word, longest)):
            part = superscript(text, word.text)
            text += f" {part}" if part and gap > 0.2 * word.size else part
        else:
            is_next_in_item = word.item == previous.item and word.top == previous.top and not previous.is_raised
            text += f" {word.text}" if gap > 0.1 * word.size or is_next_in_item or word.is_turned else word.text
            base = word
        previous = word
    return _LOOSE_ACCENT.sub(_accented, _LEADER.sub(" ", text)).strip()


def _is_above(mark: Word, word: Word) -> bool:
    return mark.bottom < word.bottom - 0.2 * word.height and mark.height < 0.9 * word.height


def _accented(match: re.Match[str]) -> str:
    return normalize("NFC", match[2].replace("ı", "i") + normalize("NFKD", match[1])[-1])


def phrases_of(line: Line, min_gap: float) -> list[Line]:
    """The line's parts, between which lie gaps of at least `min_gap` times the font's size."""
    phrases = [line[:1]]
    for word, next_word in pairwise(line):
        if next_word.left - word.right >= min_gap * word.size:
            phrases.append([])
        phrases[-1].append(next_word)
    return phrases
