"""PDF, through pdfminer.six, which groups a page's characters into boxes of text in reading order."""

import io
import logging
import re
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTChar, LTFigure, LTTextBox
from pdfminer.pdfdocument import PDFEncryptionError

from edgewise.data_builders import DataError

from ..blocks import MASK, TOP_LEVEL, Block, DocumentFile, ends_a_sentence
from .plain_text import NARROWEST_WRAP

# It warns of every oddity in a file that it goes on to read rightly.
logging.getLogger("pdfminer").setLevel(logging.ERROR)

_LAYOUT = LAParams(all_texts=True)  # Some programs put a whole page into one figure.
_HEADING_SCALE = 1.15  # Of the body's font size.
_UNKNOWN_GLYPH = re.compile(r"\(cid:\d+\)")
_BROKEN_WORD = re.compile(r"(?<=[a-z])-\n(?=[a-z])")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_BULLETS = ("•", "◦", "▪", "–")
_PAGES_TO_NAME = 10


@dataclass
class _TextBox:
    text: str
    font_size: int
    page: int


def read_pdf(file: DocumentFile) -> Iterator[Block]:
    pages = _read_pages(file.data)
    boxes = [box for page in pages for box in page]
    if not boxes:
        raise DataError("it has no text that can be extracted; a scan needs OCR first")
    blank_pages = [str(number) for number, page in enumerate(pages, start=1) if not page]
    if blank_pages:
        more = ", ..." if len(blank_pages) > _PAGES_TO_NAME else ""
        file.omissions.append(f"pages with no text to extract: {', '.join(blank_pages[:_PAGES_TO_NAME])}{more}")

    heading_levels = _heading_levels(boxes)
    for box in _join_broken_paragraphs(boxes):
        masked = _BROKEN_WORD.sub(2 * MASK, box.text)
        yield Block(
            box.text,
            masked=None if masked == box.text else masked,
            heading_level=heading_levels.get(box.font_size, 0),
            continues=box.text.startswith(_BULLETS),
            metadata={"page": box.page},
        )


def _read_pages(data: bytes) -> list[list[_TextBox]]:
    pages = []
    try:
        for number, layout in enumerate(extract_pages(io.BytesIO(data), laparams=_LAYOUT), start=1):
            pages.append(list(_text_boxes(layout, number)))
    except PDFEncryptionError:
        raise DataError("it is encrypted; save a copy without the password") from None
    except Exception as error:  # Damage surfaces as whichever error the parser's code happens to meet.
        raise DataError(f"it is damaged, or is no PDF ({type(error).__name__})") from None
    return pages


def _text_boxes(layout: Iterable[Any], page: int) -> Iterator[_TextBox]:
    for element in layout:
        if isinstance(element, LTFigure):
            yield from _text_boxes(element, page)
        elif isinstance(element, LTTextBox):
            yield from _runs_of_one_size(element, page)


def _runs_of_one_size(box: Iterable[Any], page: int) -> list[_TextBox]:
    """A heading that is set close above its paragraph shares a box with it."""
    runs: list[_TextBox] = []
    for line in box:
        text = _UNKNOWN_GLYPH.sub("", line.get_text()).translate(_LIGATURES).strip()
        text = text.encode(errors="replace").decode()  # A broken font may give half a surrogate pair.
        if not text:
            continue
        font_size = statistics.mode(round(character.size) for character in line if isinstance(character, LTChar))
        if runs and runs[-1].font_size == font_size:
            runs[-1].text += f"\n{text}"
        else:
            runs.append(_TextBox(text, font_size, page))
    return runs


def _heading_levels(boxes: list[_TextBox]) -> dict[int, int]:
    """The level of each font size that is plainly larger than that of most of the text."""
    characters_by_size: Counter[int] = Counter()
    for box in boxes:
        characters_by_size[box.font_size] += len(box.text)
    body_size = max(characters_by_size, key=characters_by_size.__getitem__)
    heading_sizes = [size for size in characters_by_size if size > _HEADING_SCALE * body_size]
    return {size: level for level, size in enumerate(sorted(heading_sizes, reverse=True), start=TOP_LEVEL)}


def _join_broken_paragraphs(boxes: list[_TextBox]) -> list[_TextBox]:
    """Wide line spacing, or the end of a column, puts the halves of a sentence into different boxes."""
    joined = boxes[:1]
    for box in boxes[1:]:
        if _goes_on(joined[-1], box):
            joined[-1].text += f"\n{box.text}"
        else:
            joined.append(box)
    return joined


def _goes_on(box: _TextBox, next_box: _TextBox) -> bool:
    if (box.page, box.font_size) != (next_box.page, next_box.font_size) or ends_a_sentence(box.text):
        return False
    # A page's running title is short, and neither its number nor a bullet goes on with a sentence.
    last_line = box.text.rpartition("\n")[2]
    may_be_wrapped = len(last_line) >= NARROWEST_WRAP and not next_box.text.isdecimal()
    return next_box.text[0].islower() or (may_be_wrapped and not next_box.text.startswith(_BULLETS))
