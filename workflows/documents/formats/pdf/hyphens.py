"""Joining a paragraph's lines. A hyphen at a line's end may belong to its word, or only break it."""

import gzip
import re
from collections.abc import Container
from functools import cache
from importlib.resources import files

WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W\d_]+)-$")
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]{2}")
_CONJUNCTIONS = ("and", "or", "und", "oder")  # As in "pre- and post-war".


def join_lines(text: str, line: str, spellings: Container[str]) -> str:
    """`spellings` holds the document's own words, in lower case.

    Example:
        >>> [join_lines(*lines, ()) for lines in [("a light-", "house"), ("an ice-", "free port"), ("10-", "12")]]
        ['a lighthouse', 'an ice-free port', '10-12']
    """
    if not text or not line or _UNSPACED.fullmatch(text[-1] + line[0]):
        return text + line
    if text[-1] == "\u00ad":
        return text[:-1] + line
    if text[-1] != "-" or text[-2:-1] in " -" or line.partition(" ")[0] in _CONJUNCTIONS:
        return f"{text} {line}"
    start, end = _BROKEN.search(text[-40:]), WORD.match(line)
    if start and end and not _is_compound(start[1], end[0].partition("-")[0], spellings):
        return text[:-1] + line
    return text + line


def _is_compound(start: str, end: str, spellings: Container[str]) -> bool:
    whole = (start + end).lower()
    if f"{start}-{end}".lower() in spellings:
        return True
    if whole in spellings or whole in _english():
        return False
    if start[-1].isupper() != end[0].isupper():
        return start not in ("Mc", "Mac")
    return start.lower() in _english() and end.lower() in _english()


@cache
def _english() -> frozenset[str]:
    """The keys of pyspellchecker's JSON file of counts. Its own loader takes as long as reading ten pages."""
    counts = gzip.decompress(files("spellchecker").joinpath("resources/en.json.gz").read_bytes())
    return frozenset(counts.decode().split('"')[1::2])
