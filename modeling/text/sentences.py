"""Sentences, as spans of the user's text."""

import re
from itertools import pairwise

from ..common.errors import InputError
from .languages import primary_language
from .lines import LINE_BREAKS, LIST_NUMBER, find_entries

try:
    from sentencex import get_sentence_boundaries
except ImportError:  # A checkpoint's code also runs where edgewise and its dependencies are not installed.
    get_sentence_boundaries = None  # type: ignore[assignment, unused-ignore]

MAX_MESSAGE_CHARACTERS = 400  # A longer message of a log or a chat says too much for one row of beliefs.

_BREAKS_AS_SPACES = str.maketrans(dict.fromkeys(LINE_BREAKS, " "))
# sentencex ends no sentence between two marks that look like a pair, so those that open nothing are hidden from it.
_QUOTATION_OR_STRAY_MARK = re.compile(
    rf"""
      (?P<quotation> "(?<![\w.!?]") [^"]* " | "(?<=[\w.!?]")(?=\w) [^"]* " )
    | "                                                                 # inches, or a quotation's end alone
    | ['‘](?<!\w.) (?= \d\d(?:s|\b) | (?i:em|till?|tis|twas|cause|bout|round|n)\b )   # the '90s, go get 'em
    | [(\[](?<=[\s][:;=].) | \((?<=[:;]-.)                              # a sad face
    | <(?![^\W\d]|/) | \*(?<=\s.)(?=\s)                                 # less than, times
    | ^[\s>#]* {LIST_NUMBER}                                            # An item's number is no sentence either.
    """,
    re.VERBOSE,
)
# sentencex takes these for abbreviations, as of Maine and Illinois, and would end no sentence at "Bo fell ill."
_ORDINARY_LAST_WORD = re.compile(r"\b(?:me|[Nn]o|[Mm]ay|ill|art|miss|fed|ore|ok|OK|mm)(?=\.\s+\W?(?:[A-Z][a-z]|I\s))")


def sentence_spans(text: str, language: str = "en", whole_messages: bool = False) -> list[tuple[int, int]]:
    """Split a text into sentences. Every character but the white space between them is in exactly one.

    A heading, an item of a list and a line of a log or a chat each end a sentence, with or without a full stop, while
    wrapped prose is joined. A quotation or a bracket is never split.

    Args:
        text: Any text.
        language: Its two-letter ISO 639 code, which decides what counts as an abbreviation.
        whole_messages: Keep a short line of a log or a chat in one piece, with its time or its speaker.

    Returns:
        The character offsets of each sentence. The end is exclusive.

    Example:
        >>> sentence_spans("Dr. Reyes left.  She ran.")
        [(0, 15), (17, 25)]
    """
    if get_sentence_boundaries is None:
        raise InputError("splitting text into sentences needs sentencex: pip install sentencex, or give a list of them")
    language = primary_language(language)
    starts = []
    for start, end, is_message in find_entries(text):
        starts.append(start)
        if not (whole_messages and is_message and end - start <= MAX_MESSAGE_CHARACTERS):
            starts += [start + offset for offset in _later_sentence_starts(text[start:end], language)]

    spans = [trimmed(text, start, end) for start, end in pairwise([0, *starts[1:], len(text)])]
    return [(start, end) for start, end in spans if start < end]


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """A span of the text without the white space at its ends."""
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())


def _later_sentence_starts(entry: str, language: str) -> list[int]:
    """Where each of an entry's sentences starts, but for the first."""
    one_line = entry.translate(_BREAKS_AS_SPACES)
    plain = _QUOTATION_OR_STRAY_MARK.sub(lambda match: match["quotation"] or " " * len(match[0]), one_line)
    plain = _ORDINARY_LAST_WORD.sub(lambda match: match[0][:-1] + "q", plain)  # Now they are no abbreviations.
    starts = []
    for boundary in get_sentence_boundaries(language, plain)[1:]:
        start = boundary["start_index"]
        while plain[start - 1] == " " and not one_line[start - 1].isspace():  # A hidden mark opens this sentence.
            start -= 1
        starts.append(start)
    return starts
