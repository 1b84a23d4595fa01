"""Single characters, from PDFium. liteparse gives a whole run of text the font, colour and baseline of its first."""

from ctypes import c_double, c_int, c_uint, create_string_buffer
from functools import cached_property
from itertools import pairwise
from math import cos, radians, sin
from typing import NamedTuple

from pypdfium2 import PdfDocument, PdfTextPage, raw

Box = tuple[float, float, float, float]  # Left, top, right and bottom, in points from the page's top left.

TEXT, DRAWING = raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH
PICTURE, GRADIENT = raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING
_PRECISION = 10  # PDFium converts whole pixels, so a point is taken as this many.


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float = 0.0  # It grows upwards.
    height: float = 0.0
    is_white: bool = False


class Characters:
    """Those of one page, which is loaded only if it is asked about. A word is given by its box."""

    def __init__(self, document: PdfDocument, page_number: int) -> None:
        self.document = document
        self.page_number = page_number

    @cached_property
    def _text(self) -> PdfTextPage:
        return self.document[self.page_number - 1].get_textpage()

    def count(self, *kinds: int) -> int:
        """How many objects of these kinds the page has."""
        return sum(1 for _ in self._text.page.get_objects(kinds))

    def share_covered(self, *kinds: int) -> float:
        width, height = self._text.page.get_size()
        bounds = (each.get_bounds() for each in self._text.page.get_objects(kinds))
        return float(sum((right - left) * (top - bottom) for left, bottom, right, top in bounds) / (width * height))

    def font(self, box: Box) -> tuple[str, float] | None:
        """The name and the size, before any scaling, of the font in which a word starts."""
        if (index := self._index(box)) is None:
            return None
        name = create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._text, index, name, len(name), c_int())
        return name.value.decode(errors="replace"), raw.FPDFText_GetFontSize(self._text, index)

    def glyphs(self, text: str, box: Box) -> list[Glyph]:
        """The word's characters, or the whole word as one if they cannot be matched to its text."""
        whole = Glyph(text, box[0], box[2])
        if (start := self._index(box)) is None:
            return [whole]
        indices = [n for n in range(start, start + 2 * len(text)) if raw.FPDFText_GetUnicode(self._text, n) > ord(" ")]
        found = [self._glyph(index, character) for index, character in zip(indices, text, strict=False)]
        edges = [*(box[0] + glyph.left - found[0].left for glyph in found), box[2]]
        if len(found) < len(text) or edges != sorted(edges):
            return [whole._replace(is_white=bool(found) and found[0].is_white)]
        return [
            each._replace(left=left, right=right) for each, (left, right) in zip(found, pairwise(edges), strict=True)
        ]

    def _index(self, box: Box) -> int | None:
        left, top, _, bottom = box
        width, height = (round(_PRECISION * length) for length in self._text.page.get_size())
        pixel = round(_PRECISION * (left + 1)), round(_PRECISION * (top + bottom) / 2)
        x, y = c_double(), c_double()
        raw.FPDF_DeviceToPage(self._text.page, 0, 0, width, height, 0, *pixel, x, y)
        index: int | None = self._text.get_index(x.value, y.value, (bottom - top) / 2, (bottom - top) / 2)
        return index

    def _glyph(self, index: int, text: str) -> Glyph:
        x, y = c_double(), c_double()
        raw.FPDFText_GetCharOrigin(self._text, index, x, y)
        red, green, blue = c_uint(), c_uint(), c_uint()
        raw.FPDFText_GetFillColor(self._text, index, red, green, blue, c_uint())
        left, bottom, right, top = self._text.get_charbox(index, loose=True)
        turn = radians(self._text.page.get_rotation())
        start, baseline = cos(turn) * x.value + sin(turn) * y.value, cos(turn) * y.value - sin(turn) * x.value
        height = abs(cos(turn) * (top - bottom) + sin(turn) * (right - left))
        return Glyph(text, start, start, baseline, height, red.value == green.value == blue.value == 255)
