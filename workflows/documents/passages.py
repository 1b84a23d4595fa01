"""From a document's blocks to passages: the units that are searched and read, each titled by its headings."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

from .model import (
    BOLD_LEVEL,
    CAPTION_LEVEL,
    MAX_HEADING_LENGTH,
    MAX_PASSAGE_LENGTH,
    TOP_LEVEL,
    Block,
    Table,
    ends_a_sentence,
    plain,
)
from .tables import with_tables_as_rows

_SHORT_LENGTH = 150  # A paragraph of a sentence or so, which seldom makes sense alone.
_MAX_JOINED_LENGTH = 800
_MAX_LEAD_IN_LENGTH = 300
_MAX_HEADING_WORDS = 12
_MAX_WORDS_OF_A_LABEL = 2  # "Travel plans" is a heading, where "Ana likes tea" says something.
_LONGEST_MINOR_WORD = 3  # Titles leave "of" and "the" in lower case.

_BLOCK_SEPARATOR = "\n\n"  # No sentence runs across a blank line.
_BLOCK_FIELDS = [field.name for field in fields(Block)]
_HAS_WORD = re.compile(r"[^\W_]")
_UP_TO_LAST_SENTENCE = re.compile(r".*[.!?]\s(?=[^a-z])")
_QUALIFIER = re.compile(r"\s\([^()]*\)$")
_CONTENTS_HEADINGS = ("table of contents", "on this page", "in this article")
# A heading that is made of these alone names a part of a report, a manual or a CV, and not its subject.
_SECTION_WORDS = frozenset(
    """about and background career conclusion contact description details early education history introduction life
    notes overview personal references summary work""".split()
)


@dataclass(slots=True)
class Passage:
    """A paragraph or a few short ones, a part of a long one, a list with its lead-in, or a table's row.

    Args:
        title: Made of the document's title, the headings above the passage and a table's caption.
        blocks: What it holds.
        number: Its position in the document, from 0, so that the next passage has the next number.
        parent: The number of the passage that opens its section or, if it is that one, the section around it.
    """

    title: str
    blocks: list[Block]
    number: int = 0
    parent: int | None = None

    @property
    def text(self) -> str:
        """What the reader is given."""
        return _BLOCK_SEPARATOR.join([block.plain_text for block in self.blocks])

    @property
    def table(self) -> int | None:
        """The rows of one table have the same number."""
        return self.blocks[0].table

    @property
    def links(self) -> list[str]:
        """The targets of its links, as the file writes them."""
        return list(dict.fromkeys(link for block in self.blocks for link in block.links))

    def quote(self, start: int, end: int) -> Block:
        """The document's own words for `text[start:end]`, which lies within one block."""
        for block in self.blocks:
            length = len(block.plain_text)
            if start < length:
                return block.quote(max(0, start), end)
            start -= length + len(_BLOCK_SEPARATOR)
            end -= length + len(_BLOCK_SEPARATOR)
        raise IndexError("the span lies outside the passage")

    def to_json(self) -> str:
        blocks = []
        for block in self.blocks:
            blocks.append({name: value for name in _BLOCK_FIELDS if (value := getattr(block, name))})
            if block.table == 0:
                blocks[-1]["table"] = 0
        return json.dumps([self.title, blocks, self.number, self.parent])

    @classmethod
    def from_json(cls, text: str) -> Self:
        title, blocks, number, parent = json.loads(text)
        return cls(title, [Block(**block) for block in blocks], number, parent)


def make_passages(elements: Iterable[Block | Table], file_stem: str) -> Iterator[Passage]:
    """Every block's text ends up in a passage or in a passage's title.

    Args:
        elements: What a format has read, in order.
        file_stem: The file's name without its ending, which stands in for a missing top-level heading.
    """
    file_title = " ".join(re.split(r"[-_\s]+", file_stem)).strip()
    openers: list[tuple[Block, int]] = []  # The open sections that have a passage: their heading, and its number.
    number = 0
    for headings, section in _sections(with_tables_as_rows(elements)):
        names = [heading.plain_text for heading in headings if heading.level < CAPTION_LEVEL]
        if not headings or headings[0].level > TOP_LEVEL:
            names.insert(0, file_title)
        captions = [heading.plain_text for heading in headings if heading.level >= CAPTION_LEVEL]
        title = title_from_headings(names, captions)
        openers = [(opened, first) for opened, first in openers if any(opened is heading for heading in headings)]
        for group in _group_blocks(section):
            yield Passage(title, group, number, openers[-1][1] if openers else None)
            is_prose = not captions and group[0].table is None
            if is_prose and headings and not (openers and openers[-1][0] is headings[-1]):
                openers.append((headings[-1], number))
            number += 1


def title_from_headings(headings: Sequence[str], captions: Sequence[str] = ()) -> str:
    """A title in Wikipedia's form, "Subject (qualifier)", since the reader follows mentions of the subject.

    The subject is the innermost heading that looks like a name, or else the outermost.

    Example:
        >>> title_from_headings(["Authors", "Ines Duarte", "Early life"])
        'Ines Duarte (Authors, Early life)'
    """
    parts = list(dict.fromkeys(filter(None, [*headings, *captions])))
    if len(parts) <= 1:
        return "".join(parts)
    names = [heading for heading in headings if heading and _looks_like_a_name(heading)]
    subject = names[-1] if names else parts[0]
    parts.remove(subject)
    qualifier = ", ".join(plain(part.replace("(", " ").replace(")", "")) for part in parts)
    return f"{subject} ({qualifier})"


def subject_of_title(title: str) -> str:
    """The title without its qualifiers."""
    while _QUALIFIER.search(title):
        title = _QUALIFIER.sub("", title)
    return title


def reads_like_heading(text: str) -> bool:
    is_short = len(text) <= MAX_HEADING_LENGTH and len(text.split()) <= _MAX_HEADING_WORDS
    return is_short and bool(_HAS_WORD.search(text)) and not (ends_a_sentence(text) or text.endswith((",", ":", ";")))


def as_heading(block: Block, level: int) -> list[Block]:
    """For a line that only looks like a heading. If it may as well be a fact without its stop, it can be cited too."""
    words = subject_of_title(block.plain_text).split()
    has_lower_case_word = any(word.islower() and len(word) > _LONGEST_MINOR_WORD for word in words)
    heading = replace(block, kind="heading", level=level)
    may_be_fact = len(words) > _MAX_WORDS_OF_A_LABEL and has_lower_case_word
    return [heading, replace(block, is_bold=False)] if may_be_fact else [heading]


def _looks_like_a_name(heading: str) -> bool:
    words = subject_of_title(heading).split()
    is_numbered = words[0][0].isdecimal()
    names_a_section = is_numbered or _SECTION_WORDS.issuperset(word.lower() for word in words)
    return not names_a_section and not words[-1].islower()


def _with_true_headings(blocks: Iterable[Block]) -> Iterator[Block]:
    """Bold lines become headings, overlong headings become text, and tables of contents are left out."""
    follows_colon = False
    for block in blocks:
        if block.kind != "item":
            follows_colon = block.text.rstrip("*_ ").endswith(":")
        elif block.is_jump and not follows_colon:
            continue
        if (block.kind == "heading" or block.is_bold) and block.plain_text.lower() in _CONTENTS_HEADINGS:
            continue  # What follows the list of contents would stand under it.
        if block.kind == "heading" and len(block.text) > MAX_HEADING_LENGTH < len(block.plain_text):
            yield replace(block, kind="paragraph")
        elif block.is_bold and block.kind == "paragraph" and reads_like_heading(block.plain_text):
            yield from as_heading(block, BOLD_LEVEL)
        else:
            yield block


def _sections(blocks: Iterable[Block]) -> Iterator[tuple[list[Block], list[Block]]]:
    """Each run of blocks under one heading, with the headings above it from the outermost on."""
    headings: list[Block] = []
    body: list[Block] = []
    for block in _with_true_headings(blocks):
        if headings and headings[-1].table is not None and block.table is None and block.kind != "heading":
            yield _section(headings, body)
            headings, body = [heading for heading in headings if heading.table is None], []
        if block.kind != "heading":
            body.append(block)
            continue
        opens_subsection = bool(headings) and block.level > headings[-1].level
        if body or not opens_subsection:
            yield _section(headings, body)
        headings, body = [*(heading for heading in headings if heading.level < block.level), block], []
    yield _section(headings, body)


def _section(headings: list[Block], body: list[Block]) -> tuple[list[Block], list[Block]]:
    """A heading with nothing under it is itself the text, or it would be lost."""
    if body:
        return headings, body
    return headings[:-1], headings[-1:]


def _group_blocks(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    group: list[Block] = []
    length = 0
    lead_ins: list[Block] = []  # The paragraph above a list, and the items that the present one is nested in.
    last_text = ""
    for part in (part for block in blocks for part in block.split(MAX_PASSAGE_LENGTH)):
        text = part.plain_text
        if not _HAS_WORD.search(text):  # A rule, or a heading's underline.
            continue
        lead_ins = [
            each for each in lead_ins if part.kind == "item" and (each.kind != "item" or each.level < part.level)
        ]
        if group and length + len(text) > _room_for(part, len(text), length, last_text):
            yield group
            group = _repeated(lead_ins, room=MAX_PASSAGE_LENGTH - len(text))
            length = sum(len(each.plain_text) + len(_BLOCK_SEPARATOR) for each in group)
        group.append(part)
        length += len(text) + len(_BLOCK_SEPARATOR)
        last_text = text
        if part.kind in ("paragraph", "item"):
            lead_ins.append(part)
    if group:
        yield group


def _room_for(block: Block, own_length: int, group_length: int, last_text: str) -> int:
    """How long the passage before a block may grow by taking it in."""
    if block.kind == "row":
        return 0
    if block.kind == "item" or last_text.endswith(":"):
        return MAX_PASSAGE_LENGTH
    return _MAX_JOINED_LENGTH if min(own_length, group_length) < _SHORT_LENGTH else 0


def _repeated(lead_ins: Sequence[Block], room: int) -> list[Block]:
    """Where a list goes on in a new passage, so does the last sentence of each block that leads to it."""
    sentences = []
    for block in reversed(lead_ins):
        text = block.plain_text
        earlier = _UP_TO_LAST_SENTENCE.match(text)
        start = earlier.end() if earlier and not block.reworded else 0
        room -= len(text) - start + len(_BLOCK_SEPARATOR)
        if room >= 0 and len(text) - start <= _MAX_LEAD_IN_LENGTH:
            sentences.append(block.quote(start, len(text)))
    return sentences[::-1]
