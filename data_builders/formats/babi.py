"""bAbI's text files: numbered sentences, and among them questions with their answers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import DataError
from ..io.records import Record
from ..io.sources import Source
from .format import Credit, Example, Format, digest

CREDIT = Credit("bAbI", "Weston et al. (2015)", "cc-by-3.0")
TEXT_START = re.compile(r"1[ \t]+\S")
_NUMBERED = re.compile(r"(\d{1,9})\s+(\S.*)", re.DOTALL)


class Line(NamedTuple):
    place: str
    text: str
    is_question: bool
    answer: str | None


def split_stories(source: Source) -> Iterator[Record]:
    lines: list[tuple[str, str]] = []
    for number, line in source.lines():
        if lines and line.split(maxsplit=1)[:1] == ["1"]:
            yield Record(lines[0][0], lines)
            lines = []
        if line.strip():
            lines.append((f"{source.name}, line {number}", line.strip()))
    yield Record(lines[0][0], lines)


def numbered_lines(record: Record) -> Iterator[tuple[str, str]]:
    """Each line's place, and its text after the number."""
    for expected, (place, line) in enumerate(record.value, start=1):
        if not (match := _NUMBERED.fullmatch(line)) or int(match[1]) != expected:
            number = f"{expected}, or 1 for a new story," if expected > 1 else "1"
            raise DataError(f"{place}: expected the number {number} and then a sentence; found {line[:60]!r}")
        yield place, match[2]


def parse_story(record: Record) -> list[Line]:
    story: list[Line] = []
    for place, line in numbered_lines(record):
        text, *rest = (part.strip() for part in line.split("\t"))
        if "?" in text[:-1] or (rest and not (text.endswith("?") and rest[0])):
            raise DataError(f"{place}: expected a question, a tab and its answer; found {line[:60]!r}")
        if text.endswith("?") and not story:
            raise DataError(f"{place}: expected a sentence before the first question")
        story.append(Line(place, text, text.endswith("?"), rest[0] if rest else None))
    return story


def _cloze_examples(record: Record) -> Iterator[Example]:
    story = parse_story(record)
    if not any(line.is_question for line in story):
        raise DataError(f"{story[-1].place}: expected a question before the story ends")
    group, sentences = digest([line.text for line in story]), list[str]()
    for line in story:
        if line.is_question:
            yield {"group": group, "context": " ".join(sentences), "query": line.text, "answer": line.answer}
        else:
            sentences.append(line.text)


CLOZE = Format(
    name="babi", method="mage", parse=_cloze_examples, text_start=TEXT_START, split=split_stories, credit=CREDIT
)
