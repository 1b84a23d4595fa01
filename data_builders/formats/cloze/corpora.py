"""The CNN and Daily Mail `.question` files, and the Children's Book Test."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

from edgewise.modeling.text.words import PLACEHOLDER

from ...errors import DataError, excerpt
from ...io.records import Record
from ...io.sources import PlacedLine, Source
from ..base.format import Credit, Example, Format, digest
from .babi import split_stories, unnumbered_lines

_ENTITY = re.compile(r"@entity\d+")
_ENTITY_WITH_NAME = re.compile(rf"({_ENTITY.pattern}):")
_FEWEST_LINES = 5  # URL, passage, query, answer, and one entity's name
_CBT_PLACEHOLDER = "XXXXX"


class _QuestionFile(NamedTuple):
    folder_name: str
    lines: list[PlacedLine]


def _read_question_file(source: Source) -> Iterator[Record]:
    lines = list(source.filled_lines())
    yield Record(lines[0].place, _QuestionFile(PurePath(source.name).parent.name, lines))


def _parse_cnn(record: Record) -> Iterator[Example]:
    file: _QuestionFile = record.value
    if len(file.lines) < _FEWEST_LINES:
        raise DataError(
            f"{file.lines[-1].place}: expected a URL, a passage, a query, an answer and the entities' names"
        )
    url, passage, query, answer, *name_lines = file.lines
    if PLACEHOLDER not in query.text:
        raise DataError(f"{query.place}: expected a query with {PLACEHOLDER}")
    if not _ENTITY.fullmatch(answer.text):
        raise DataError(f"{answer.place}: expected an answer such as @entity3; found {excerpt(answer.text)}")

    entities = _ENTITY.findall(passage.text)
    for line in name_lines:
        match = _ENTITY_WITH_NAME.match(line.text)
        if not match:
            raise DataError(
                f"{line.place}: expected an entity and its name, as in @entity3:Oslo; found {excerpt(line.text)}"
            )
        entities.append(match[1])
    yield {
        "context": passage.text,
        "query": query.text,
        "answer": answer.text,
        "candidates": list(dict.fromkeys(entities)),
        "group": digest(url.text),
        "split": file.folder_name,
    }


def _parse_cbt(record: Record) -> Iterator[Example]:
    *sentences, query_line = unnumbered_lines(record)
    columns = [column.strip() for column in query_line.text.split("\t") if column.strip()]
    if not sentences or len(columns) != 3 or columns[0].count(_CBT_PLACEHOLDER) != 1:
        raise DataError(
            f"{query_line.place}: expected a query with {_CBT_PLACEHOLDER}, then its answer and candidates after tabs"
        )
    query, answer, candidates = columns
    yield cbt_example([sentence.text for sentence in sentences], query, answer, candidates.split("|"))


def cbt_example(sentences: list[str], query: str, answer: Any, candidates: list[str]) -> Example:
    if query.count(_CBT_PLACEHOLDER) != 1:
        raise DataError(f"expected a query with {_CBT_PLACEHOLDER}; found {excerpt(query)}")
    context = " ".join(sentences)
    return {
        "context": context,
        "query": query.replace(_CBT_PLACEHOLDER, PLACEHOLDER),
        "answer": answer,
        "candidates": [candidate for candidate in candidates if candidate.strip()],
        "group": digest(context),
    }


CNN = Format(
    name="cnn",
    method="mage",
    parse=_parse_cnn,
    text_start=re.compile(r"https?://\S+\s*\n"),
    split_text=_read_question_file,
    credit=Credit("CNN and Daily Mail questions", "Hermann et al. (2015)"),
)
CBT = Format(
    name="cbt",
    method="mage",
    parse=_parse_cbt,
    # Numbered lines as in bAbI, but the gap comes before any line with a tab.
    text_start=re.compile(rf"1 (?:[^\n\t]*\n)+?\d+ [^\n\t]*{_CBT_PLACEHOLDER}"),
    split_text=split_stories,
    credit=Credit("Children's Book Test", "Hill, Bordes, Chopra and Weston (2016)"),
)
