"""Plain text, whose paragraphs, lists and headings show only in its line breaks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from edgewise.data_builders import DataError
from edgewise.data_builders.io.decoding import decode_text

from ..blocks import TOP_LEVEL, Block, DocumentFile, ends_a_sentence
from ..passages import subject_of_title

# The widths at which editors and mail programs wrap text.
NARROWEST_WRAP = 35
_WIDEST_WRAP = 160
# A wrapped line, with the first word of the next, is at least this share of its paragraph's longest line.
_FULL_LINE = 0.85

_MAX_HEADING_WORDS = 12
_MAX_WORDS_OF_A_LABEL = 2  # "Travel plans" is a heading, where "Ana likes tea" says something.
_LONGEST_MINOR_WORD = 3  # Titles leave "of" and "the" in lower case.

_STRAY_ZERO_SHARE = 0.001  # Random bytes have four times as many zeros.
_NOT_TEXT = "it holds binary data, as a compressed or encrypted file does"

_LIST_ITEM = re.compile(r"\s*(?:[-*+•]\s|\d{1,3}[.)]\s|[A-Z][\w ]{0,25}:\s)")
_UNDERLINE = re.compile(r"\s*([-=~_*#])\1{2,}\s*")


def read_plain_text(file: DocumentFile) -> Iterator[Block]:
    blocks = list(split_text(text_of(file)))
    for block, next_block in pairwise(blocks):
        if not _may_be_heading(block, next_block):
            yield block
            continue
        yield replace(block, heading_level=TOP_LEVEL if block is blocks[0] else TOP_LEVEL + 1)
        if not _is_plainly_heading(block.text):  # It may as well be a fact that lacks its stop, so it can be cited too.
            yield block
            next_block.continues = True
    yield from blocks[-1:]


def text_of(file: DocumentFile) -> str:
    """The decoded text, with every line end as one line feed."""
    try:
        text = decode_text(file.data, file.name)
    except DataError:
        if b"\0" in file.data:
            raise DataError(_NOT_TEXT) from None
        raise
    if text.count("\0") > max(1, _STRAY_ZERO_SHARE * len(text)):
        raise DataError(_NOT_TEXT)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def split_text(text: str) -> Iterator[Block]:
    """Paragraphs and the items of lists. Lines that were only wrapped stay together."""
    first_line = 1
    for is_break, run in groupby(text.split("\n"), key=_separates_paragraphs):
        lines = list(run)
        if not is_break:
            yield from _split_lines(lines, first_line)
        first_line += len(lines)


def _separates_paragraphs(line: str) -> bool:
    return not line.strip() or _UNDERLINE.fullmatch(line) is not None


def _split_lines(lines: list[str], first_line: int) -> Iterator[Block]:
    width = max(map(len, lines))
    start = 0
    for end in range(1, len(lines) + 1):
        if end < len(lines) and _is_wrapped(lines[end - 1], lines[end], width):
            continue
        # Where nothing is wrapped, each long line is a paragraph of its own.
        continues = start > 0 and max(len(lines[start - 1]), len(lines[start])) <= _WIDEST_WRAP
        yield Block("\n".join(lines[start:end]), line=first_line + start, continues=continues)
        start = end


def _is_wrapped(line: str, next_line: str, width: int) -> bool:
    if _LIST_ITEM.match(next_line):
        return False
    next_word = next_line.split(maxsplit=1)[0]
    if next_word[0].islower():
        return True
    is_full = len(line) + 1 + len(next_word) >= _FULL_LINE * width
    return is_full and NARROWEST_WRAP <= width <= _WIDEST_WRAP


def _may_be_heading(block: Block, next_block: Block) -> bool:
    """A short line with no stop, above a paragraph of sentences."""
    text = block.text.strip()
    if block.continues or "\n" in text or len(text.split(maxsplit=_MAX_HEADING_WORDS)) > _MAX_HEADING_WORDS:
        return False
    if ends_a_sentence(text) or text.endswith((",", ":", ";")) or _LIST_ITEM.match(text):
        return False
    below = next_block.text.rstrip()
    return ends_a_sentence(below) or below.endswith(":") or ". " in below


def _is_plainly_heading(text: str) -> bool:
    words = subject_of_title(text).split()
    has_lower_case_word = any(word.islower() and len(word) > _LONGEST_MINOR_WORD for word in words)
    return len(words) <= _MAX_WORDS_OF_A_LABEL or not has_lower_case_word
