"""A document's structure as typed edges, after TableFormer (Yang et al., 2022) and MATE (Eisenschlos et al., 2021).

`document_edges` is an edge finder. It reads passages as `ask` words them, with the title as their first line.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

from edgewise.modeling import find_coreference

Place = dict[str, int]
Edge = dict[str, Any]

# The attention head of each type. Those that seldom meet in one passage share a head.
EDGE_HEADS = {"heading": 0, "lead-in": 0, "row": 1, "pronoun": 1, "column": 2, "defined-term": 2}

_BLOCK = re.compile(r"\S.*")
_ROW = re.compile(r"For (.+?), (?=the )")
_CELL = re.compile(r"\bthe (?P<column>.+?) is .+?(?=, and the |\.?$)")
_DEFINITION = re.compile(r"[\"“]([A-Z][\w -]{2,40})[\"”]")


def document_edges(question: str, paragraphs: Sequence[Mapping[str, Any]]) -> Iterator[Edge]:
    texts = [paragraph["text"] for paragraph in paragraphs]
    for index, text in enumerate(texts):
        yield from _block_edges(index, text)
        for first, *later in find_coreference(text):
            yield from (_edge("pronoun", _place(index, *first), _place(index, *mention)) for mention in later)
    yield from _table_edges(texts)
    yield from _term_edges(texts)


def _block_edges(index: int, text: str) -> Iterator[Edge]:
    """The heading with each block of its section, and a block that ends in a colon with each that follows it."""
    heading, *blocks = [_place(index, *match.span()) for match in _BLOCK.finditer(text)]
    lead_in = None
    for block in blocks:
        yield _edge("heading", heading, block)
        if lead_in:
            yield _edge("lead-in", lead_in, block)
        if text[block["end"] - 1] == ":":
            lead_in = block


def _table_edges(texts: Sequence[str]) -> Iterator[Edge]:
    """A cell with its row's first cell, and with the other cells of its column."""
    columns = defaultdict(list)
    for index, text in enumerate(texts):
        if row := _ROW.match(text, text.rfind("\n") + 1):
            for cell in _CELL.finditer(text, row.end()):
                yield _edge("row", _place(index, *row.span(1)), _place(index, *cell.span()))
                columns[cell["column"]].append(_place(index, *cell.span()))
    for cells in columns.values():
        yield from (_edge("column", *pair) for pair in combinations(cells, 2))


def _term_edges(texts: Sequence[str]) -> Iterator[Edge]:
    """The block that puts a term in quotation marks, with each use of that term."""
    for index, text in enumerate(texts):
        for block in _BLOCK.finditer(text):
            for term in dict.fromkeys(_DEFINITION.findall(block[0])):
                for other, other_text in enumerate(texts):
                    for use in re.finditer(re.escape(term), other_text):
                        yield _edge("defined-term", _place(index, *block.span()), _place(other, *use.span()))


def _place(paragraph: int, start: int, end: int) -> Place:
    return {"paragraph": paragraph, "start": start, "end": end}


def _edge(edge_type: str, source: Place, target: Place) -> Edge:
    return {"type": edge_type, "source": source, "target": target}
