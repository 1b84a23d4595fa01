"""Markdown, through markdown-it. A block keeps the file's own characters, with its markup masked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ..blocks import MASK, TOP_LEVEL, Block, DocumentFile, reword_row
from .html import split_html
from .plain_text import split_text, text_of

# Without "text_join", an escape or an entity stays a token of its own, which can be found in the source.
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")

_FRONT_MATTER = re.compile(r"---[ \t]*\n((?:[\w-]+:.*\n)(?:(?!---).*\n)*?)---[ \t]*(?:\n|$)")
_TITLE_FIELD = re.compile(r"""^title:[ \t]*["']?(.*[^"'\s])""", re.MULTILINE)
_LISTS = ("bullet_list_open", "ordered_list_open")


def read_markdown(file: DocumentFile) -> Iterator[Block]:
    text = text_of(file)
    front_matter = _FRONT_MATTER.match(text)
    if front_matter:
        yield from _front_matter_blocks(front_matter[1])
        text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]  # The lines keep their numbers.
    yield from _body_blocks(_PARSER.parse(text), text.split("\n"))


def _front_matter_blocks(fields: str) -> Iterator[Block]:
    title = _TITLE_FIELD.search(fields)
    if title:
        yield Block(title[1], heading_level=TOP_LEVEL)
    for number, line in enumerate(fields.splitlines(), start=2):
        yield Block(line, line=number, continues=True)


def _body_blocks(tokens: Sequence[Token], lines: list[str]) -> Iterator[Block]:
    headers: list[str] = []
    in_list = False
    continues = False
    for index, token in enumerate(tokens):
        if token.level == 0:
            in_list = token.type in _LISTS
            continues = False
        if token.map is None:
            continue
        first_line, end_line = token.map
        if token.type == "tr_open":
            cells = _cells_of_row(tokens, index)
            if tokens[index - 1].type == "thead_open":
                headers = cells
            else:
                yield Block(lines[first_line].strip(), line=first_line + 1, reworded=reword_row(cells, headers))
        elif token.type in ("paragraph_open", "heading_open"):
            source = "\n".join(lines[first_line:end_line])
            block = Block(source, line=first_line + 1, masked=_mask_markup(source, tokens[index + 1]))
            block.heading_level = int(token.tag.removeprefix("h")) if token.type == "heading_open" else 0
            block.continues = continues
            yield block
            continues = in_list
        elif token.type in ("fence", "code_block"):
            first_line += token.type == "fence"
            code_lines = lines[first_line : first_line + len(token.content.splitlines())]
            yield from _moved_down(split_text("\n".join(code_lines)), first_line)
        elif token.type == "html_block":
            yield from _moved_down(split_html(token.content), first_line)


def _moved_down(blocks: Iterator[Block], num_lines: int) -> Iterator[Block]:
    for block in blocks:
        yield replace(block, line=(block.line or 1) + num_lines)


def _cells_of_row(tokens: Sequence[Token], row_index: int) -> list[str]:
    cells = []
    index = row_index
    while tokens[index].type != "tr_close":
        token = tokens[index]
        if token.type == "inline":
            cells.append(Block(token.content, masked=_mask_markup(token.content, token)).plain_text)
        index += 1
    return cells


def _mask_markup(source: str, inline: Token) -> str | None:
    """markdown-it gives no offsets within a paragraph, so each run of text is found in the source, in order."""
    pieces = []
    position = 0
    for written, shown in _text_runs(inline.children or []):
        start = source.find(written, position)
        if start < 0:  # The parser has changed it, as it does a tab. The reader then sees the markup too.
            return None
        pieces.append(MASK * (start - position))
        pieces.append(shown.ljust(len(written), MASK))
        position = start + len(written)
    masked = "".join(pieces).ljust(len(source), MASK)
    # The brackets of a wiki's [[link]] are not Markdown, and so came through as text.
    masked = masked.replace("[[", 2 * MASK).replace("]]", 2 * MASK)
    return None if masked == source else masked


def _text_runs(children: Sequence[Token]) -> Iterator[tuple[str, str]]:
    """What is written and what a person is shown, for each run of visible text."""
    for child in children:
        if child.type == "text":
            yield child.content, child.content
        elif child.type == "text_special":
            yield child.markup, child.content
        elif child.type in ("softbreak", "hardbreak"):
            yield "\n", "\n"
        elif child.type == "code_inline":
            yield child.content, child.content
        elif child.type == "html_inline":
            yield child.content, " " if child.content.lower().startswith("<br") else ""
        elif child.type == "image":
            yield from _text_runs(child.children or [])
