"""bAbI's text files: numbered sentences, and among them questions with their answers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import DataError, excerpt
from ..io.records import Record
from ..io.sources import PlacedLine, Source
from .format import Credit, Example, Format, digest

CREDIT = Credit("bAbI", "Weston et al. (2015)", "cc-by-3.0")
TEXT_START = re.compile(r"1[ \t]+\S")
_NUMBERED_LINE = re.compile(r"(?P<number>\d{1,9})\s+(?P<text>\S.*)", re.DOTALL)


class StoryLine(NamedTuple):
    """A statement, or a question with its answer if the file gives one."""

    place: str
    text: str
    is_question: bool
    answer: str | None


def split_stories(source: Source) -> Iterator[Record]:
    """A record for each story, whose value is its lines. A story starts where the numbering returns to 1."""
    lines: list[PlacedLine] = []
    for line in source.filled_lines():
        number = line.text.split(maxsplit=1)[0]
        if lines and number == "1":
            yield Record(lines[0].place, lines)
            lines = []
        lines.append(line)
    yield Record(lines[0].place, lines)


def unnumbered_lines(record: Record) -> Iterator[PlacedLine]:
    """A story's lines without their numbers, which must count up from 1."""
    for expected_number, line in enumerate(record.value, start=1):
        match = _NUMBERED_LINE.fullmatch(line.text)
        if not match or int(match["number"]) != expected_number:
            expected = "1" if expected_number == 1 else f"{expected_number}, or 1 for a new story,"
            raise DataError(
                f"{line.place}: expected the number {expected} and then a sentence; found {excerpt(line.text)}"
            )
        yield PlacedLine(line.place, match["text"])


def parse_story(record: Record) -> list[StoryLine]:
    """Tell a story's statements from its questions. The numbers of the supporting facts are not used."""
    story: list[StoryLine] = []
    for line in unnumbered_lines(record):
        columns = [column.strip() for column in line.text.split("\t")]
        text = columns[0]
        answer = columns[1] if len(columns) > 1 else None
        is_question = text.endswith("?")

        has_answer_without_tab = "?" in text[:-1]
        has_stray_tab = answer is not None and not (is_question and answer)
        if has_answer_without_tab or has_stray_tab:
            raise DataError(f"{line.place}: expected a question, a tab and its answer; found {excerpt(line.text)}")
        if is_question and not story:
            raise DataError(f"{line.place}: expected a sentence before the first question")
        story.append(StoryLine(line.place, text, is_question, answer))
    return story


def _parse_cloze(record: Record) -> Iterator[Example]:
    story = parse_story(record)
    if not any(line.is_question for line in story):
        raise DataError(f"{story[-1].place}: expected a question before the story ends")
    group = digest([line.text for line in story])
    statements: list[str] = []
    for line in story:
        if line.is_question:
            yield {"group": group, "context": " ".join(statements), "query": line.text, "answer": line.answer}
        else:
            statements.append(line.text)


BABI_CLOZE = Format(
    name="babi",
    method="mage",
    parse=_parse_cloze,
    text_start=TEXT_START,
    split_text=split_stories,
    credit=CREDIT,
)
