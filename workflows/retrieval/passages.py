"""From a document's blocks to passages: the units that are searched and read, each titled by its headings."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from .blocks import TOP_LEVEL, Block

# About 350 tokens, so that a passage fits the reader's window with the question. Few paragraphs are longer.
MAX_PASSAGE_LENGTH = 1500
# Anything longer is a paragraph that was styled as a heading.
MAX_HEADING_LENGTH = 150

_BLOCK_SEPARATOR = "\n\n"  # No sentence runs across a blank line.
_QUALIFIER = re.compile(r"\s\([^()]*\)$")
_SECTION_WORDS = frozenset(
    """about and awards background biography career conclusion contact description details early education family
    history introduction later legacy life notes overview personal plot reception references summary work works
    """.split()
)


@dataclass
class Passage:
    """A paragraph, a part of a long one, or a run of a list's items or a table's rows."""

    title: str
    blocks: list[Block]

    @property
    def text(self) -> str:
        """What the reader is given."""
        return _BLOCK_SEPARATOR.join(block.plain_text for block in self.blocks)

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
            blocks.append({name: value for name, value in vars(block).items() if value})
        return json.dumps({"title": self.title, "blocks": blocks})

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields: dict[str, Any] = json.loads(text)
        return cls(fields["title"], [Block(**block) for block in fields["blocks"]])


def make_passages(blocks: Iterable[Block], file_stem: str) -> Iterator[Passage]:
    """Every block's text ends up in a passage or in a passage's title.

    Args:
        blocks: A document's blocks, in order.
        file_stem: The file's name without its ending, which stands in for a missing top-level heading.
    """
    file_title = " ".join(re.split(r"[-_\s]+", file_stem)).strip()
    for headings, section in _sections(blocks):
        names = [heading.plain_text for heading in headings]
        if not headings or headings[0].heading_level > TOP_LEVEL:
            names.insert(0, file_title)
        title = title_from_headings(names)
        for group in _group_blocks(section):
            yield Passage(title, group)


def title_from_headings(headings: Sequence[str]) -> str:
    """A title in Wikipedia's form, "Subject (qualifier)", since the reader follows mentions of the subject.

    The subject is the innermost heading that looks like a name, or else the outermost.

    Example:
        >>> title_from_headings(["Authors", "Ines Duarte", "Early life"])
        'Ines Duarte (Authors, Early life)'
    """
    headings = list(dict.fromkeys(filter(None, headings)))
    if len(headings) <= 1:
        return "".join(headings)
    names = [heading for heading in headings if _looks_like_a_name(heading)]
    subject = names[-1] if names else headings[0]
    headings.remove(subject)
    qualifier = ", ".join(headings).replace("(", "").replace(")", "")
    return f"{subject} ({qualifier})"


def subject_of_title(title: str) -> str:
    """The title without its qualifiers."""
    while _QUALIFIER.search(title):
        title = _QUALIFIER.sub("", title)
    return title


def _looks_like_a_name(heading: str) -> bool:
    words = subject_of_title(heading).split()
    is_numbered = words[0][0].isdecimal()
    names_a_section = is_numbered or _SECTION_WORDS.issuperset(word.lower() for word in words)
    return not names_a_section and not words[-1].islower()


def _sections(blocks: Iterable[Block]) -> Iterator[tuple[list[Block], list[Block]]]:
    """Each run of blocks under one heading, with the headings above it from the outermost on."""
    headings: list[Block] = []
    body: list[Block] = []
    for block in blocks:
        if not block.heading_level or len(block.plain_text) > MAX_HEADING_LENGTH:
            body.append(block)
            continue
        opens_subsection = bool(headings) and block.heading_level > headings[-1].heading_level
        if body or not opens_subsection:
            yield _section(headings, body)
        outer_headings = [heading for heading in headings if heading.heading_level < block.heading_level]
        headings = [*outer_headings, block]
        body = []
    yield _section(headings, body)


def _section(headings: list[Block], body: list[Block]) -> tuple[list[Block], list[Block]]:
    """A heading with nothing under it is itself the text, or it would be lost."""
    if body:
        return headings, body
    return headings[:-1], headings[-1:]


def _group_blocks(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    group: list[Block] = []
    group_length = 0
    awaits_more = False
    for block in blocks:
        for part in block.split(MAX_PASSAGE_LENGTH):
            text = part.plain_text
            if not any(map(str.isalnum, text)):  # A rule, or a heading's underline.
                continue
            belongs_to_group = bool(group) and (part.continues or awaits_more) and part.metadata == group[0].metadata
            if group and not (belongs_to_group and group_length + len(text) <= MAX_PASSAGE_LENGTH):
                yield group
                group = []
                group_length = 0
            group.append(part)
            group_length += len(text) + len(_BLOCK_SEPARATOR)
            awaits_more = text.endswith(":")
    if group:
        yield group
