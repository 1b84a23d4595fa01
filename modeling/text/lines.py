"""Which line breaks end an entry of a log, a chat or a list, and which only wrap prose."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from .words import FUNCTION_WORDS, word_set

# A line is full if the next word would take it past this share of the width. Wrapping by hand leaves some room.
FULL_SHARE = 0.8
# Short lines are often alike in length by chance, so their fullness shows wrapping only from this width on.
MIN_WRAPPED_WIDTH = 25
MIN_WIDTH_WITHOUT_STOP = 60  # The same, for lines that have no full stop to show that they are prose.

LINE_BREAKS = "\n\r\f\v\x85\u2028\u2029"
LIST_NUMBER = r"\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-z])[.)]\s"

_LINE = re.compile(rf"([^{LINE_BREAKS}]*)(?:\r\n|[{LINE_BREAKS}]|\Z)")
_OPENING = re.compile(
    rf"""
      (?P<item> [-*+•◦▪‣–☐☑☒✅❌✓✗]\s | \#{{1,6}}\s | \| | {LIST_NUMBER} )
    | (?P<time> [\[(]? (?: \d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}} | (?:\w{{3}},?\s+)?(?:\w{{3}}\s+\d\d?\s)? \d\d?:\d\d )
        | \[[^\]]{{1,40}}\][\s:] | (?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b )
    | (?P<speaker> <[^\s<>]{{1,30}}>\s | [*@]{{0,2}}\w[\w.'’-]{{0,30}} (?:\s[^\W_a-z][\w.'’-]{{0,30}}){{0,2}}
        (?:\s[(\[][^)\]]{{1,30}}[)\]])? \*{{0,2}} (?: :\*{{0,2}}\s | ：) )
    """,
    re.VERBOSE,
)
_STOP = r"""(?:[.!?…]["'”’»)\]*_]*(?!\S)|[。！？][」』”）]*)"""
_HAS_STOP = re.compile(_STOP)
_ENDS_WITH_STOP = re.compile(rf"(?:{_STOP}|:)\Z")
_HEADING_OR_ROW = re.compile(r"#{1,6}\s|\|")
_LINK = re.compile(r"\]\(|://")  # It may run far past the width.
_UNBREAKABLE = re.compile(r"\[[^\]]*\]\S*|\S+")  # A word, or a link, which formatters keep on one line.
_FIRST_WORD = re.compile(r"\W*(\w*)")
# No entry ends on one of these.
_UNFINISHED_ENDINGS = (",", "，", "、", "&")
_UNFINISHED_WORDS = word_set("a an the and or but of to with from by for at into than whose mr. mrs. ms. dr. st. prof.")


class Entry(NamedTuple):
    """A paragraph, a heading, an item of a list, or a line of a log or a chat, with the lines that it wraps onto.

    Attributes:
        start: Its first character in the text.
        end: The end of its last line.
        is_message: Whether it opens with a time or a speaker, as others in the text do.
    """

    start: int
    end: int
    is_message: bool


class _Line(NamedTuple):
    start: int
    end: int
    text: str  # Without its indent and any ">" of a quotation.
    indent: int
    opening: str | None  # The group of `_OPENING` that it starts with.

    @property
    def width(self) -> int:
        return self.indent + len(self.text)

    @property
    def first_word(self) -> str:
        match = _FIRST_WORD.match(self.text)
        return match[1] if match else ""

    @property
    def ends_with_stop(self) -> bool:
        return _ENDS_WITH_STOP.search(self.text[-8:]) is not None

    @property
    def is_unfinished(self) -> bool:
        last_word = self.text.rsplit(maxsplit=1)[-1]
        is_broken_word = last_word.endswith("-") and last_word[-2:-1].isalpha()
        is_listed = last_word != "A" and last_word.lower() in _UNFINISHED_WORDS
        is_in_link = self.text.count("[") > self.text.count("]")
        return is_listed or is_broken_word or is_in_link or last_word.endswith(_UNFINISHED_ENDINGS)


def find_entries(text: str) -> list[Entry]:
    """Cut a text at the line breaks that its writer meant, so that no sentence runs from one entry into the next.

    Example:
        >>> text = "Ana: the van is here\\nBo: good"
        >>> [text[entry.start : entry.end] for entry in find_entries(text)]
        ['Ana: the van is here', 'Bo: good']
    """
    blocks = [list(block) for has_text, block in groupby(_lines(text), key=lambda line: bool(line.text)) if has_text]
    items = [item for block in blocks for item in _items(block)]
    num_openings = Counter(item[0].opening for item in items)

    entries = []
    for item in items:
        opening = item[0].opening
        has_message = opening in ("time", "speaker") and num_openings[opening] >= max(2, len(items) / 4)
        for number, run in enumerate(_wrapped_runs(item)):
            entries.append(Entry(run[0].start, run[-1].end, is_message=has_message and number == 0))
    return entries


def _lines(text: str) -> Iterator[_Line]:
    for match in _LINE.finditer(text):
        line = match[1].rstrip()
        content = line.lstrip().lstrip("> ").lstrip()
        opening = _OPENING.match(content)
        kind = opening.lastgroup if opening else None
        yield _Line(match.start(), match.start() + len(line), content, len(line) - len(content), kind)


def _items(block: Sequence[_Line]) -> list[list[_Line]]:
    """Cut before each bullet, time or speaker. Wrapping puts a lone one at a line's start by chance, so it stays."""
    counts = Counter(line.opening for line in block)
    items = [[block[0]]]
    for previous, line in pairwise(block):
        is_like_last = line.opening == items[-1][0].opening
        if line.opening == "speaker" and not previous.ends_with_stop:  # Any word may stand before a colon.
            is_usual = counts["speaker"] >= max(2, len(block) / 2)
            starts_item = is_usual or (is_like_last and not (line.text[0].islower() and block[0].text[0].isupper()))
        else:
            is_expected = counts[line.opening] > 1 or block[0].opening is not None or previous.ends_with_stop
            starts_item = line.opening is not None and is_expected and (is_like_last or not previous.is_unfinished)
        if starts_item or _HEADING_OR_ROW.match(previous.text) or _is_rule(previous):
            items.append([])
        items[-1].append(line)
    return items


def _wrapped_runs(lines: Sequence[_Line]) -> list[list[_Line]]:
    """Join each line to the one before it where the break between them is only a wrap."""
    if len(lines) == 1:
        return [list(lines)]
    is_prose = _is_wrapped_prose(lines)
    usual_width = median_low(line.width for line in lines[:-1])

    runs = [[lines[0]]]
    for previous, line in pairwise(lines):
        is_hanging = runs[-1][0].opening is not None and line.indent > runs[-1][0].indent
        goes_on = is_prose and (line.first_word[:1].islower() or _is_full(previous, line, usual_width))
        if not (goes_on or is_hanging or previous.is_unfinished or _is_rule(line)):
            runs.append([])
        runs[-1].append(line)
    return runs


def _is_wrapped_prose(lines: Sequence[_Line]) -> bool:
    """Whether the lines that end with no stop go on in the next, rather than being entries that lack one."""
    breaks = [(previous, line) for previous, line in pairwise(lines) if not previous.ends_with_stop]
    num_continued = sum(previous.is_unfinished or _may_continue(line) for previous, line in breaks)
    starts_in_lower_case = lines[0].first_word[:1].islower() and lines[0].opening is None
    is_written_in_sentences = lines[0].first_word[:1].isupper() and lines[-1].ends_with_stop
    if is_written_in_sentences and 2 * num_continued >= len(breaks):
        return True

    width = max((line.width for line in lines if not _LINK.search(line.text)), default=MIN_WIDTH_WITHOUT_STOP)
    has_stop = any(_HAS_STOP.search(line.text) for line in lines)
    num_full = sum(_is_full(previous, line, width) for previous, line in breaks)
    if 4 * num_full < 3 * len(breaks) or width < (MIN_WRAPPED_WIDTH if has_stop else MIN_WIDTH_WITHOUT_STOP):
        return False
    if num_continued:
        return has_stop or not starts_in_lower_case
    # Each line starts with a capital. Once or twice that may be a name's, but a capital "The" starts a sentence.
    starts_sentence = any(line.first_word != "I" and line.first_word.lower() in FUNCTION_WORDS for _, line in breaks)
    is_few = len(breaks) <= width // MIN_WRAPPED_WIDTH
    has_stop_within = any(_HAS_STOP.search(line.text.rpartition(" ")[0]) for line in lines)
    return lines[-1].ends_with_stop and (is_few or has_stop_within) and not starts_sentence


def _may_continue(line: _Line) -> bool:
    """Whether the line starts with a letter that is no capital, or is in capitals throughout."""
    letter = line.first_word[:1]
    return letter.isalpha() and (not letter.isupper() or (line.text.isupper() and line.width > MIN_WRAPPED_WIDTH))


def _is_full(line: _Line, next_line: _Line, width: int) -> bool:
    next_word = _UNBREAKABLE.match(next_line.text)
    return line.width + 1 + (next_word.end() if next_word else 0) > FULL_SHARE * width


def _is_rule(line: _Line) -> bool:
    """A heading's underline, or the line under a table's header."""
    return len(line.text) > 2 and not line.text.strip("=-~_*|:+ ")
