"""Documents with coreference, in the layout of CoNLL-2012."""

import re
from collections import defaultdict
from collections.abc import Iterator

from edgewise.modeling.text.words import PLACEHOLDER

from ..errors import DataError, placed
from ..io.records import Record
from ..io.sources import PathLike, Source, find_files, open_sources
from .format import Example, Format, digest
from .text_cloze import find_gaps

_WORD_COLUMN = 3


def read_conll(path: PathLike) -> list[Example]:
    """Each document's `context_tokens` and `token_clusters`. Add a `query` to one, and the cloze pipeline takes it."""
    documents = []
    for source in open_sources(find_files([path])):
        for record in _documents(source):
            try:
                documents.append(_document(record))
            except DataError as error:
                raise placed(record.place, error) from None
    return documents


def _documents(source: Source) -> Iterator[Record]:
    lines: list[tuple[str, str]] = []
    for number, line in source.lines():
        if line.strip():
            lines.append((f"{source.name}, line {number}", line.strip()))
        if line.startswith("#end document"):
            yield Record(lines[0][0], lines)
            lines = []
    if lines:
        yield Record(lines[0][0], lines)


def _document(record: Record) -> Example:
    lines = record.value
    if not lines[0][1].startswith("#begin document") or not lines[-1][1].startswith("#end document"):
        raise DataError("expected a document between '#begin document' and '#end document'")
    tokens: list[str] = []
    opened, clusters = defaultdict(list), defaultdict(list)
    for place, line in lines[1:-1]:
        columns = line.split("\t" if "\t" in line else None)
        # LitBank leaves the last column empty where other files have a dash.
        marks = [] if columns[-1] in ("-", "_", "*") else columns[-1].split("|")
        if len(columns) <= _WORD_COLUMN + 1 or not all(re.fullmatch(r"\(\d+\)?|\d+\)", mark) for mark in marks):
            raise DataError(f"{place}: expected the word in column 4, and marks such as (7 or 7) in the last")
        for mark in marks:
            entity = mark.strip("()")
            if mark.startswith("("):
                opened[entity].append((len(tokens), place))
            if mark.endswith(")"):
                if not opened[entity]:
                    raise DataError(f"{place}: a mention of entity {entity} ends here and never began")
                clusters[entity].append([opened[entity].pop()[0], len(tokens) + 1])
        tokens.append(columns[_WORD_COLUMN].strip() or "_")
    for entity, starts in opened.items():
        if starts:
            raise DataError(f"{starts[0][1]}: a mention of entity {entity} begins here and never ends")
    return {"context_tokens": tokens, "token_clusters": [sorted(spans) for spans in clusters.values()]}


def _cloze_examples(record: Record) -> Iterator[Example]:
    """A mention that reaches the hidden word is left out, since its chain would give the answer away."""
    document = _document(record)
    tokens, group = document["context_tokens"], digest(document["context_tokens"])
    for start, query, target in find_gaps(tokens):
        clusters = [
            [
                [0, first - start, last - start] if last <= query else ["query", first - query, last - query]
                for first, last in spans
                if start <= first and last <= target and not first < query < last
            ]
            for spans in document["token_clusters"]
        ]
        yield {
            "context_tokens": tokens[start:query],
            "query_tokens": [*tokens[query:target], PLACEHOLDER],
            "token_clusters": [cluster for cluster in clusters if cluster],
            "answer": tokens[target],
            "group": group,
        }


CONLL = Format(
    name="conll", method="mage", parse=_cloze_examples, text_start=re.compile("#begin document"), split=_documents
)
