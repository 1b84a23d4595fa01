"""bAbI's text files and the Hub's copy: numbered sentences, and among them questions with their answers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from edgewise.modeling.common.inputs import as_text, optional_text

from ...errors import DataError, excerpt
from ...io.records import Record
from ...io.sources import PlacedLine, Source
from ..base.columns import objects_in
from ..base.format import Credit, Example, Format, digest

CREDIT = Credit("bAbI", "Weston et al. (2015)", "cc-by-3.0")
TEXT_START = re.compile(r"1[ \t]+\S")
HUB_FIELDS = ("story.type", "story.text")
_NUMBERED_LINE = re.compile(r"(?P<number>\d{1,9})\s+(?P<text>\S.*)", re.DOTALL)
_STATEMENT_END = re.compile(r"""[.!?"”’')]$""")
_QUESTION_START = re.compile(r"(?i)(wh(at|ere|o|om|ose|ich|y|en)|how|is|are|was|were|do|does|did|will|can|has|have)\b")
# The Hub's `type` of a line is a class label, which an export holds as its number or its name.
_IS_QUESTION_OF_TYPE = {"0": False, "context": False, "1": True, "question": True}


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
    story = _hub_lines(record) if isinstance(record.value, dict) else _text_lines(record)
    if not story:
        raise DataError("field 'story' has no sentences")
    if story[0].is_question:
        raise DataError(f"{story[0].place}: expected a sentence before the first question")
    return story


def _story_notes(story: list[StoryLine]) -> list[str]:
    """Such a line may also be a question that has lost its tab and its answer."""
    return ["statement_with_a_question_mark" for line in story if not line.is_question and "?" in line.text]


def _text_lines(record: Record) -> list[StoryLine]:
    lines = list(unnumbered_lines(record))
    has_answers = any("\t" in line.text for line in lines)
    story = []
    for line in lines:
        text, *later_columns = (column.strip() for column in line.text.split("\t"))
        answer = later_columns[0] if later_columns else None
        is_question = text.endswith("?")
        if has_answers and answer is None and not _QUESTION_START.match(text):
            is_question = False

        has_answer_without_tab = "?" in text and not _STATEMENT_END.search(text)
        has_stray_tab = answer is not None and not (is_question and answer)
        if has_answer_without_tab or has_stray_tab:
            raise DataError(f"{line.place}: expected a question, a tab and its answer; found {excerpt(line.text)}")
        story.append(StoryLine(line.place, text, is_question, answer))
    return story


def _hub_lines(record: Record) -> list[StoryLine]:
    story = []
    for line in objects_in(record.get("story"), "story"):
        is_question = _IS_QUESTION_OF_TYPE.get(str(line.get("type")).removesuffix(".0"))
        if is_question is None:
            raise DataError(f"field 'story.type' must be 0 or 1; got {excerpt(str(line.get('type')))}")
        text = as_text(line.get("text"), "story.text").strip()
        story.append(StoryLine(record.place, text, is_question, optional_text(line, "answer")))
    return story


def _parse_cloze(record: Record) -> Iterator[Example]:
    story = parse_story(record)
    if not any(line.is_question for line in story):
        raise DataError(f"{story[-1].place}: expected a question before the story ends")
    group = digest([line.text for line in story])
    statements: list[StoryLine] = []
    for line in story:
        if not line.is_question:
            statements.append(line)
            continue
        yield {
            "group": group,
            "context": " ".join(statement.text for statement in statements),
            "query": line.text,
            "answer": line.answer,
            "builder_notes": _story_notes(statements),
        }


BABI_CLOZE = Format(
    name="babi",
    method="mage",
    parse=_parse_cloze,
    fields=HUB_FIELDS,
    text_start=TEXT_START,
    split_text=split_stories,
    credit=CREDIT,
)
