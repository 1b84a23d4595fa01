"""A block is a heading, a paragraph, a list's item or a table's row: what every format of document is read into."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from sentencex import get_sentence_boundaries

# Stands in `Block.masked` for each character of markup.
MASK = "\0"
TOP_LEVEL = 1

# Soft hyphens and zero-width characters would split a word where a person sees none.
_INVISIBLE = f"{MASK}\u00ad\u200b\u2060\ufeff"
_WITHOUT_INVISIBLE = dict.fromkeys(map(ord, _INVISIBLE))
_WORD = re.compile(r"\S+")
_WHITE_SPACE = re.compile(r"\s")
_STOP_AT_END = re.compile(r"""[.!?。！？]["'”’)\]]*\s*$""")


@dataclass
class DocumentFile:
    """What a format's reader is given.

    Args:
        name: The path to show in messages.
        data: The whole file.
        omissions: Where the reader notes each part that it has to leave out, and why.
    """

    name: str
    data: bytes
    omissions: list[str] = field(default_factory=list)


@dataclass
class Block:
    """A piece of a document. The reader is given its `plain_text`, and citations quote its `text`.

    Args:
        text: Verbatim from the file, or from the text that was extracted from it.
        line: The line of the file where `text` starts, if the format has lines.
        masked: `text` at the same length, with `MASK` in place of its markup. None if it has no markup.
        reworded: What the reader is given in place of a table's row, which is cited whole.
        heading_level: From 1 for a heading, and 0 for any other block.
        continues: It belongs in one passage with the block before it, as the items of a list do.
        metadata: Further keys for a citation, such as `page`.
    """

    text: str
    line: int | None = None
    masked: str | None = None
    reworded: str | None = None
    heading_level: int = 0
    continues: bool = False
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def plain_text(self) -> str:
        """On one line, and without markup."""
        text = self.reworded or self.masked or self.text
        if MASK in text or not text.isascii():
            text = text.translate(_WITHOUT_INVISIBLE)
        return " ".join(text.split())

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
        return self._part(first, last + 1, self._line_at(first))

    def split(self, max_length: int) -> Iterator[Self]:
        """Parts of at most `max_length` characters, which end where sentences do if they can."""
        if len(self.text) <= max_length:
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
            if line is not None:
                line += self.text.count("\n", start, end)
            start = end

    def _part(self, start: int, end: int, line: int | None) -> Self:
        masked = self.masked and self.masked[start:end]
        return replace(self, text=self.text[start:end], masked=masked, line=line, reworded=None)

    def _line_at(self, offset: int) -> int | None:
        return None if self.line is None else self.line + self.text.count("\n", 0, offset)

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


def ends_a_sentence(text: str) -> bool:
    longest_ending = 8  # A stop, and a few closing marks.
    return _STOP_AT_END.search(text.rstrip()[-longest_ending:]) is not None


def reword_row(cells: Sequence[str], headers: Sequence[str]) -> str:
    """A table's row as a sentence that can be understood without the rows above it.

    Example:
        >>> reword_row(["Blue Tide", "1987"], ["Book", "Year"])
        'Book: Blue Tide; Year: 1987'
    """
    if len(headers) != len(cells):
        headers = [""] * len(cells)
    parts = []
    for header, cell in zip(headers, cells, strict=True):
        if cell:
            parts.append(f"{header}: {cell}" if header else cell)
    return "; ".join(parts)


def _last_boundary(window: str) -> int:
    """Where to cut: after the last whole sentence, or else the last whole word."""
    one_line = _WHITE_SPACE.sub(" ", window)
    # The last "sentence" is whatever the window cuts off.
    sentences = get_sentence_boundaries("en", one_line)[:-1]
    after_sentence = sentences[-1]["end_index"] if sentences else 0
    after_word = one_line.rfind(" ") + 1
    return int(after_sentence or after_word or len(window))
