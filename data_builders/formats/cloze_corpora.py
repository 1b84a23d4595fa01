"""The CNN and Daily Mail `.question` files, and the Children's Book Test."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from edgewise.modeling.text.words import PLACEHOLDER

from ..errors import DataError
from ..io.records import Record
from ..io.sources import Source
from .babi import numbered_lines, split_stories
from .format import Credit, Example, Format, digest, split_note

_ENTITY = re.compile(r"@entity\d+")
_SPLIT_FOLDERS = ("train", "training", "validation", "test")


def _whole_file(source: Source) -> Iterator[Record]:
    lines = [(f"{source.name}, line {number}", line.strip()) for number, line in source.lines() if line.strip()]
    yield Record(lines[0][0], (PurePath(source.name).parent.name, lines))


def _question_file(record: Record) -> Iterator[Example]:
    folder, lines = record.value
    if len(lines) < 5:
        raise DataError(f"{lines[-1][0]}: expected a URL, a passage, a query, an answer and the entities' names")
    (_, url), (_, passage), (query_place, query), (answer_place, answer), *names = lines
    if PLACEHOLDER not in query:
        raise DataError(f"{query_place}: expected a query with {PLACEHOLDER}")
    if not _ENTITY.fullmatch(answer):
        raise DataError(f"{answer_place}: expected an answer such as @entity3; found {answer[:60]!r}")
    for place, line in names:
        if not re.match(rf"{_ENTITY.pattern}:", line):
            raise DataError(f"{place}: expected an entity and its name, as in @entity3:Oslo; found {line[:60]!r}")
    listed = (line.partition(":")[0] for _, line in names)
    yield {
        "context": passage,
        "query": query,
        "answer": answer,
        "candidates": list(dict.fromkeys([*_ENTITY.findall(passage), *listed])),
        "group": digest(url),
        "builder_notes": [split_note(folder)] if folder in _SPLIT_FOLDERS else [],
    }


def _book_question(record: Record) -> Iterator[Example]:
    *sentences, (place, last) = numbered_lines(record)
    query, *rest = (part.strip() for part in last.split("\t") if part.strip())
    if not sentences or len(rest) != 2 or query.count("XXXXX") != 1:
        raise DataError(f"{place}: expected a query with XXXXX, then its answer and candidates after tabs")
    context = " ".join(text for _, text in sentences)
    yield {
        "context": context,
        "query": query.replace("XXXXX", PLACEHOLDER),
        "answer": rest[0],
        "candidates": [candidate for candidate in rest[1].split("|") if candidate.strip()],
        "group": digest(context),
    }


CNN = Format(
    name="cnn",
    method="mage",
    parse=_question_file,
    text_start=re.compile(r"https?://\S+\s*\n"),
    split=_whole_file,
    credit=Credit("CNN and Daily Mail questions", "Hermann et al. (2015)"),
)
CBT = Format(
    name="cbt",
    method="mage",
    parse=_book_question,
    text_start=re.compile(r"1 (?:[^\n\t]*\n)+?\d+ [^\n\t]*XXXXX"),
    split=split_stories,
    credit=Credit("Children's Book Test", "Hill, Bordes, Chopra and Weston (2016)"),
)
