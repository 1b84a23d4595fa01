"""Sentences, as spans of the user's text."""

import re
import warnings
from itertools import pairwise

try:
    from sentencex import get_sentence_boundaries
except ImportError:  # A checkpoint's code also runs where edgewise and its dependencies are not installed.
    get_sentence_boundaries = None  # type: ignore[assignment, unused-ignore]

_SIMPLE_END = re.compile(
    r"""(?<!\b[A-Z])(?<!\bMr|\bMs|\bDr|\bSt)(?<!\bMrs)[.!?]["'”’)]*\s+(?![a-z])|[。！？]|\n\s*\n"""
)


def sentence_spans(text: str, language: str = "en") -> list[tuple[int, int]]:
    """Every character but the white space between sentences is in exactly one span."""
    if get_sentence_boundaries is None:
        warnings.warn(
            "sentencex is not installed, so a simpler rule splits sentences: pip install sentencex", stacklevel=2
        )
        ends = [match.end() for match in _SIMPLE_END.finditer(text)]
    else:
        ends = [boundary["end_index"] for boundary in get_sentence_boundaries(language, text)]
    cuts = sorted({0, len(text), *(end for end in ends if end < len(text))})
    spans = (trimmed(text, start, end) for start, end in pairwise(cuts))
    return [(start, end) for start, end in spans if start < end]


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())
