"""What a file format tells the shared reader about itself."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..io.records import Record
from ..io.sources import Source

Example = dict[str, Any]

# Starts the note on an example from a file that holds several splits.
SPLIT_NOTE = "from_split_"


@dataclass(frozen=True)
class Credit:
    """Who made a public data set, and on what terms. `licence` is the Hub's identifier."""

    title: str
    authors: str
    licence: str = "unknown"


@dataclass(frozen=True, kw_only=True)
class Format:
    """
    Args:
        parse: From one record to plain examples, as the method's pipeline takes them.
        fields: A table is of this format if its first record has all these. `a|b` means either.
        absent_fields: And none of these.
        text_start: A text file is of this format if it starts so.
        split: From a text file to its records.
        group: Joins rows of a table that make up one example.
        by_name_only: Never chosen from the content, since any file would match.
        credit: For a public data set. The format without one is the layout for users' own data.
    """

    name: str
    method: str
    parse: Callable[[Record], Iterable[Example]]
    fields: tuple[str, ...] = ()
    absent_fields: tuple[str, ...] = ()
    text_start: re.Pattern[str] | None = None
    split: Callable[[Source], Iterator[Record]] | None = None
    group: Callable[[Iterator[Record]], Iterator[Record]] | None = None
    by_name_only: bool = False
    credit: Credit | None = None

    def has_fields_of(self, value: object) -> bool:
        names = set(value) if isinstance(value, dict) else set()
        has_all = all(names.intersection(field.split("|")) for field in self.fields)
        return has_all and names.isdisjoint(self.absent_fields)


def split_note(split: str) -> str:
    return SPLIT_NOTE + {"training": "train", "dev": "validation"}.get(split, split)


def plain(text: str) -> str:
    """With composed accents and single spaces, for text in which names are matched by rule."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def digest(*texts: object) -> str:
    """A short name for a story, by which its examples stay on one side of a split."""
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:16]
