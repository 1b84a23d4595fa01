"""The document model. Every format reads a `DocumentFile` into a run of `Block`s and `Table`s."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Literal, NamedTuple, Self

from sentencex import get_sentence_boundaries

from edgewise.data_builders import DataError
from edgewise.data_builders.io.decoding import decode_text

MASK = "\0"  # Stands in `Block.masked` for each character of markup.
# About 350 tokens, so that a passage fits the reader's window with the question. Few paragraphs are longer.
MAX_PASSAGE_LENGTH = 1500
MAX_HEADING_LENGTH = 150  # Anything longer is a paragraph that was styled as a heading.

# The levels of headings. A document's title stands above all others, and a caption holds only for its table.
TITLE_LEVEL = 0
TOP_LEVEL = 1
BOLD_LEVEL = 50
CAPTION_LEVEL = 100

Kind = Literal["heading", "paragraph", "item", "code", "row"]
# What a citation gives beside the line: `page`, `slide`, `sheet` and `cell`, or a record's `id` and `url`.
Place = Mapping[str, str | int]
NOWHERE: Place = MappingProxyType({})

# Soft hyphens and zero-width characters would split a word where a person sees none.
_INVISIBLE = f"{MASK}\u00ad\u200b\u2060\ufeff"
_INVISIBLE_CHARACTER = re.compile(f"[{_INVISIBLE}]")
_WORD = re.compile(r"\S+")
_WHITE_SPACE = re.compile(r"\s")
_STOP_AT_END = re.compile(r"""[.!?。！？]["'”’)\]]*\s*$""")
_STRAY_ZERO_SHARE = 0.001  # Random bytes have four times as many zeros.
_NOT_TEXT = "it holds binary data, as a compressed or encrypted file does"

_NOTE_MARK = re.compile(r"(?:(?i:note|nb|fn)\.?)?[\d\s,–*†‡§()-]*|\[.*\]|\(?(?:[a-z](?:,\s?[a-z])*|[ivx]+)\)?")
_EXPONENT = re.compile(r"[-−–+]\d+|[2-9]|\d\d+|[a-z]")
_BASE = re.compile(r"(?:(?<![\w.,])(?:10|\d|[b-zA-HJ-Z])|(?<![^\W\d])(?:[kcdmµ]?m|ft|yd|mi|mc)|x10|/s)\Z")


@dataclass
class DocumentFile:
    """What a format's `read` is given. It raises `DataError` if nothing in the file can be read.

    Args:
        name: The path to show in messages.
        data: The whole file.
        encoding: That of a text that turns out not to be Unicode.
        omissions: Where `read` names each part that it leaves out, and why.
    """

    name: str
    data: bytes
    encoding: str | None = None
    omissions: list[str] = field(default_factory=list)

    def text(self) -> str:
        """The decoded text, with every line end as one line feed."""
        try:
            text = decode_text(self.data, self.name, self.encoding)
        except DataError:
            if b"\0" in self.data:
                raise DataError(_NOT_TEXT) from None
            raise
        if text.count("\0") > max(1, _STRAY_ZERO_SHARE * len(text)):
            raise DataError(_NOT_TEXT)
        return text.replace("\r\n", "\n").replace("\r", "\n")


@dataclass(slots=True)
class Block:
    """A heading, a paragraph, a list's item, some code or a table's row.

    The reader is given its `plain_text`, and citations quote its `text`.

    Args:
        text: Verbatim from the file, or from the text that was extracted from it. An item has no bullet.
        kind: What it is. Rows are made from a `Table`, and not by a format.
        level: A heading's rank, or an item's depth from 1.
        line: The line of the file where `text` starts, if the format has lines.
        place: Where `text` starts otherwise.
        later_places: Each offset in `text` at which another place begins, as where a paragraph crosses a page.
        masked: `text` at the same length, with `MASK` in place of its markup. None if it has no markup.
        reworded: What the reader is given in place of a row, which is cited whole.
        is_bold: All of it is bold, so that it is a heading if it reads like one.
        is_jump: All of it links to a place in the same file, as an entry in a table of contents does.
        links: The targets of its links, as the file writes them.
        table: For a row, which of the document's tables it is in.
    """

    text: str
    kind: Kind = "paragraph"
    level: int = 0
    line: int | None = None
    place: Place = field(default_factory=lambda: NOWHERE)
    later_places: Sequence[tuple[int, Place]] = ()
    masked: str | None = None
    reworded: str | None = None
    is_bold: bool = False
    is_jump: bool = False
    links: Sequence[str] = ()
    table: int | None = None

    @property
    def plain_text(self) -> str:
        """On one line, and without markup."""
        return plain(self.reworded or self.masked or self.text)

    def quote(self, start: int, end: int) -> Self:
        """The part of the block that `plain_text[start:end]` came from, with the markup that touches it."""
        if self.reworded:
            return self
        offsets = self._offsets_of_plain_text()[start:end]
        first = offsets[0]
        last = offsets[-1]
        masked = self.masked or self.text
        while first > 0 and masked[first - 1] == MASK and not self.text[first - 1].isspace():
            first -= 1
        while last + 1 < len(masked) and masked[last + 1] == MASK and not self.text[last + 1].isspace():
            last += 1
        return self._part(first, last + 1, self.line and self.line + self.text.count("\n", 0, first))

    def split(self, max_length: int) -> Iterator[Self]:
        """Parts of at most `max_length` characters, which end where sentences do if they can."""
        if len(self.text) <= max_length or len(self.plain_text) <= max_length:
            yield self
            return
        masked = self.masked or self.text
        line = self.line
        start = 0
        while start < len(masked):
            end = len(masked)
            if end - start > max_length:
                end = start + _last_boundary(masked[start : start + max_length])
            yield self._part(start, end, line)
            line = line and line + self.text.count("\n", start, end)
            start = end

    def _part(self, start: int, end: int, line: int | None) -> Self:
        places = [self.place, *(place for offset, place in self.later_places if offset <= start)]
        later_places = [(offset - start, place) for offset, place in self.later_places if start < offset < end]
        part = replace(self, text=self.text[start:end], line=line, place=places[-1], later_places=later_places)
        part.masked = self.masked and self.masked[start:end]
        part.reworded = None
        return part

    def _offsets_of_plain_text(self) -> list[int]:
        """Where in `text` each character of `plain_text` stands."""
        masked = self.masked or self.text
        offsets: list[int] = []
        for word in _WORD.finditer(masked):
            visible = [offset for offset in range(*word.span()) if masked[offset] not in _INVISIBLE]
            if visible and offsets:
                offsets.append(word.start() - 1)  # The one space between two words.
            offsets.extend(visible)
        return offsets


class Cell(NamedTuple):
    """A cell as it is shown. `is_header` says that the file marks it as one, or sets all of it in bold."""

    text: str
    rowspan: int = 1
    colspan: int = 1
    is_header: bool = False


class Row(NamedTuple):
    """A table's row. As in HTML, a merged cell stands once, and the positions that it covers are left out.

    Args:
        cells: From left to right, blank ones included.
        line: As in `Block`, like `place` and `links`.
        text: The row as the file writes it, for citations. Without it they give the cells with " | " between them.
    """

    cells: Sequence[Cell]
    line: int | None = None
    place: Place = NOWHERE
    text: str | None = None
    links: Sequence[str] = ()


class Table(NamedTuple):
    """All of a table's rows, with any title rows, headers and blank rows: `tables.py` tells them apart.

    `rows` may be a generator, which is used up before the next block is asked for.
    """

    rows: Iterable[Row]
    caption: str = ""


def plain(text: str) -> str:
    """On one line, and without masked or invisible characters."""
    text = text.replace(MASK, "")
    if text.isprintable() and "  " not in text:  # Of all white space, only the plain space is printable.
        return text.strip()
    if not text.isascii():
        text = _INVISIBLE_CHARACTER.sub("", text)
    return " ".join(text.split())


def masked_except(match: re.Match[str], *groups: str) -> str:
    """A piece of markup with `MASK` in place of all but the first of these groups that it has."""
    start, end = next((match.span(group) for group in groups if match[group]), (match.end(), match.end()))
    return MASK * (start - match.start()) + match.string[start:end] + MASK * (match.end() - end)


def ends_a_sentence(text: str) -> bool:
    longest_ending = 8  # A stop, and a few closing marks.
    return _STOP_AT_END.search(text.rstrip()[-longest_ending:]) is not None


def superscript(before: str, raised: str) -> str:
    """How raised text reads after the text before it: as a power, as nothing if it marks a note, or as it is.

    Example:
        >>> [superscript(*pair) for pair in [("holds 10", "3"), ("40 m", "2"), ("is 450", "2"), ("the 4", "th")]]
        ['^3', '^2', '', 'th']
    """
    raised = raised.strip()
    if _EXPONENT.fullmatch(raised) and (raised[0] in "-−–+" or _BASE.search(before[-8:])):
        return f"^{raised}"
    if _NOTE_MARK.fullmatch(raised):
        return ""
    return f"^{raised}" if any(map(str.isdecimal, raised)) else raised


def _last_boundary(window: str) -> int:
    """Where to cut: after the last whole sentence, or else the last whole word."""
    one_line = _WHITE_SPACE.sub(" ", window)
    # The last "sentence" is whatever the window cuts off.
    sentences = get_sentence_boundaries("en", one_line)[:-1]
    after_sentence = sentences[-1]["end_index"] if sentences else 0
    after_word = one_line.rfind(" ") + 1
    return int(after_sentence or after_word or len(window))
