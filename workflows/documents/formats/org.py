"""Org: plain text with starred headings, keywords, drawers and a little markup."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..model import TITLE_LEVEL, Block, DocumentFile, Table, masked_except
from .plain_text import paragraph_elements, paragraphs

_STRUCTURE = re.compile(
    r"""^(?: (?P<stars>\*+)[ ]+ (?:\[\#\w\][ ]+)? (?P<heading>.*?) (?:[ \t]:[\w@:]+:[ \t]*)? $
    | [ \t]* (?: \#\+ (?P<key>title|caption|author|date): [ \t]* (?P<value>.*)
               | \#\+begin_(?P<block>src|example|comment|export).*\n
                 (?P<body>(?:(?![ \t]*\#\+begin_).*\n)*?) [ \t]*\#\+end_.*
               | :(?:properties|logbook):.*\n (?:[ \t]*[-:c].*\n){0,200}? [ \t]*:end:
               | \#(?:[+ ].*)?$ | :\w+:$ ))""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_MARKUP = re.compile(
    r"""\[\[ (?P<target>[^\[\]]+) \]\[ (?P<label>[^\[\]]+) \]\] | \[\[ (?P<link>[^\[\]]+) \]\] | \[fn:[\w-]+\]
    | (?<![^\s('"]) (?: (?P<mark>[*/_=~]) (?P<marked>\S(?:[^\n]{0,300}?\S)??) (?P=mark) | \+\S(?:[^+]{0,300}\S)?\+ )
      (?![^\s.,;:!?'")-])""",
    re.VERBOSE,
)


def read(file: DocumentFile) -> Iterator[Block | Table]:
    text = file.text()
    position = 0
    line = 1
    caption = ""
    commented_level = 0  # A heading that starts with COMMENT takes out all that is under it.
    for match in _STRUCTURE.finditer(text):
        between = text[position : match.start()]
        if not commented_level:
            yield from _prose(between, line, caption)
        line += between.count("\n")

        if (match["key"] or "").lower() == "caption":
            caption = match["value"]
        elif between.strip():
            caption = ""
        level = len(match["stars"] or "")
        if level and not 0 < commented_level < level:
            commented_level = level if match["heading"].split()[:1] == ["COMMENT"] else 0
        if not commented_level:
            yield from _structure_blocks(match, line)
        line += match[0].count("\n")
        position = match.end()
    if not commented_level:
        yield from _prose(text[position:], line, caption)


def _structure_blocks(match: re.Match[str], line: int) -> Iterator[Block]:
    key = (match["key"] or "").lower()
    if match["stars"]:
        yield _without_markup(Block(match["heading"].rstrip(), "heading", len(match["stars"]), line))
    elif key == "title":
        yield Block(match["value"], "heading", TITLE_LEVEL, line)
    elif key in ("author", "date") and match["value"]:
        yield Block(match[0].lstrip(" \t#+"), "item", 1, line)
    elif (match["block"] or "").lower() in ("src", "example"):
        yield Block(match["body"], "code", line=line + 1)
    elif match[0].lstrip().lower().startswith(":properties:"):
        for number, entry in enumerate(match[0].split("\n")[1:-1], line + 1):
            yield Block(entry.lstrip(" \t:"), "item", 1, number)


def _prose(text: str, first_line: int, caption: str) -> Iterator[Block | Table]:
    for line, lines in paragraphs(text.split("\n"), first_line):
        for element in paragraph_elements(lines, line):
            if isinstance(element, Block):
                yield _without_markup(element)
                continue
            rows = (
                row._replace(cells=[cell._replace(text=_masked(cell.text)) for cell in row.cells])
                for row in element.rows
            )
            yield Table(rows, caption)


def _without_markup(block: Block) -> Block:
    matches = list(_MARKUP.finditer(block.text))
    if not matches:
        return block
    links = [match["target"] or match["link"] for match in matches if match["target"] or match["link"]]
    is_bold = matches[0]["mark"] == "*" and matches[0][0] == block.text.strip()
    return replace(block, masked=_masked(block.text), links=links, is_bold=is_bold)


def _masked(text: str) -> str:
    return _MARKUP.sub(lambda match: masked_except(match, "label", "link", "marked"), text)
