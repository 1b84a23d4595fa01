"""Sentences, as spans of the user's text."""

import re
import warnings
from itertools import pairwise

try:
    from sentencex import get_sentence_boundaries
except ImportError:  # A checkpoint's code also runs where edgewise and its dependencies are not installed.
    get_sentence_boundaries = None  # type: ignore[assignment, unused-ignore]

_SIMPLE_SENTENCE_END = re.compile(
    r"""
    (?<!\b[A-Z]) (?<!\bMr|\bMs|\bDr|\bSt) (?<!\bMrs)    # not after an initial or a title
    [.!?] ["'”’)]* \s+ (?![a-z])                        # a stop, unless the text goes on in lower case
    | [。！？]
    | \n\s*\n                                           # a blank line
    """,
    re.VERBOSE,
)


def sentence_spans(text: str, language: str = "en") -> list[tuple[int, int]]:
    """Split a text into sentences. Every character but the white space between them is in exactly one.

    Args:
        text: Any text.
        language: Its ISO 639 code, which decides what counts as an abbreviation.

    Returns:
        The character offsets of each sentence. The end is exclusive.

    Example:
        >>> sentence_spans("Dr. Reyes left.  She ran.")
        [(0, 15), (17, 25)]
    """
    boundaries = {0, len(text)}
    boundaries.update(end for end in _sentence_ends(text, language) if end < len(text))
    spans = []
    for boundary, next_boundary in pairwise(sorted(boundaries)):
        start, end = trimmed(text, boundary, next_boundary)
        if start < end:
            spans.append((start, end))
    return spans


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """A span of the text without the white space at its ends."""
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())


def _sentence_ends(text: str, language: str) -> list[int]:
    if get_sentence_boundaries is not None:
        return [boundary["end_index"] for boundary in get_sentence_boundaries(language, text)]
    warnings.warn("sentencex is not installed, so a simpler rule splits sentences: pip install sentencex", stacklevel=3)
    return [match.end() for match in _SIMPLE_SENTENCE_END.finditer(text)]
