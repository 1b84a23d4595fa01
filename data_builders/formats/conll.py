"""Documents with coreference, in the layout of CoNLL-2012."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from edgewise.modeling.text.words import PLACEHOLDER

from ..errors import DataError, placed
from ..io.records import Record
from ..io.sources import PathLike, PlacedLine, Source, find_files, open_sources
from .format import Example, Format, digest
from .text_cloze import Gap, find_gaps

_BEGIN = "#begin document"
_END = "#end document"
_WORD_COLUMN = 3
_MARK = re.compile(r"\(\d+\)?|\d+\)")
# LitBank leaves the last column empty, so its lines end in the filler of the column before.
_NO_MARKS = ("-", "_", "*")


def read_conll(path: PathLike) -> list[Example]:
    """Read documents with their coreference. Add a `query` to one, and the cloze pipeline takes it.

    Args:
        path: A file, a folder, an archive or a pattern.

    Returns:
        For each document, its `context_tokens`, and as `token_clusters` each entity's `[start, end)` token spans.

    Example:
        >>> document = read_conll("novel.conll")[0]  # doctest: +SKIP
        >>> example = document | {"query": "Who opened the gate?"}  # doctest: +SKIP
    """
    documents = []
    for source in open_sources(find_files([path])):
        for record in _split_documents(source):
            try:
                documents.append(_parse_document(record))
            except DataError as error:
                raise placed(record.place, error) from None
    return documents


def _split_documents(source: Source) -> Iterator[Record]:
    lines: list[PlacedLine] = []
    for line in source.filled_lines():
        lines.append(line)
        if line.text.startswith(_END):
            yield Record(lines[0].place, lines)
            lines = []
    if lines:
        yield Record(lines[0].place, lines)


def _parse_document(record: Record) -> Example:
    lines: list[PlacedLine] = record.value
    if not lines[0].text.startswith(_BEGIN) or not lines[-1].text.startswith(_END):
        raise DataError(f"expected a document between {_BEGIN!r} and {_END!r}")
    token_lines = lines[1:-1]

    tokens = []
    open_starts: dict[str, list[int]] = defaultdict(list)  # a stack for each entity, since its mentions may nest
    clusters: dict[str, list[list[int]]] = defaultdict(list)
    for index, line in enumerate(token_lines):
        word, marks = _parse_token_line(line)
        tokens.append(word)
        for mark in marks:
            entity = mark.strip("()")
            if mark.startswith("("):
                open_starts[entity].append(index)
            if mark.endswith(")"):
                if not open_starts[entity]:
                    raise DataError(f"{line.place}: a mention of entity {entity} ends here and never began")
                clusters[entity].append([open_starts[entity].pop(), index + 1])

    for entity, starts in open_starts.items():
        if starts:
            raise DataError(f"{token_lines[starts[0]].place}: a mention of entity {entity} begins here and never ends")
    return {"context_tokens": tokens, "token_clusters": [sorted(spans) for spans in clusters.values()]}


def _parse_token_line(line: PlacedLine) -> tuple[str, list[str]]:
    """The word, and the marks of the mentions that begin or end at it."""
    columns = line.text.split("\t") if "\t" in line.text else line.text.split()
    marks = [] if columns[-1] in _NO_MARKS else columns[-1].split("|")
    if len(columns) <= _WORD_COLUMN + 1 or not all(_MARK.fullmatch(mark) for mark in marks):
        raise DataError(f"{line.place}: expected the word in column 4, and marks such as (7 or 7) in the last")
    return columns[_WORD_COLUMN].strip() or "_", marks


def _parse_cloze(record: Record) -> Iterator[Example]:
    document = _parse_document(record)
    tokens = document["context_tokens"]
    group = digest(tokens)
    for gap in find_gaps(tokens):
        clusters = [_mentions_before_gap(spans, gap) for spans in document["token_clusters"]]
        yield {
            "context_tokens": tokens[gap.context_start : gap.query_start],
            "query_tokens": [*tokens[gap.query_start : gap.hidden_word], PLACEHOLDER],
            "token_clusters": [cluster for cluster in clusters if cluster],
            "answer": tokens[gap.hidden_word],
            "group": group,
        }


def _mentions_before_gap(spans: list[list[int]], gap: Gap) -> list[list[Any]]:
    """Mentions as `[passage 0 or "query", start, end]`. One that reaches the hidden word would give it away."""
    mentions: list[list[Any]] = []
    for start, end in spans:
        if gap.context_start <= start and end <= gap.query_start:
            mentions.append([0, start - gap.context_start, end - gap.context_start])
        elif gap.query_start <= start and end <= gap.hidden_word:
            mentions.append(["query", start - gap.query_start, end - gap.query_start])
    return mentions


CONLL = Format(
    name="conll",
    method="mage",
    parse=_parse_cloze,
    text_start=re.compile(_BEGIN),
    split_text=_split_documents,
)
