"""What a file format tells the shared reader, and the commands, about itself."""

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

_SPLIT_SYNONYMS = {"training": "train", "dev": "validation"}
_DIGEST_LENGTH = 16


@dataclass(frozen=True)
class Credit:
    """Who made a public data set, and on what terms. `licence` is the Hub's identifier."""

    title: str
    authors: str
    licence: str = "unknown"


@dataclass(frozen=True, kw_only=True)
class Format:
    """One layout of data, for one method. A table's format gives `fields`, and a text file's gives `split_text`.

    Args:
        name: What `--format` takes, and what a built row has as its `source`.
        method: The method whose examples it makes.
        parse: From one record to plain examples, as the method's pipeline takes them.
        fields: A table is of this format if its first record has all of these. `a|b` means either.
        absent_fields: And none of these.
        field_patterns: And its values of these fields match these patterns, where names alone cannot tell.
        group_rows: Joins the rows of a table that make up one example.
        text_start: A text file is of this format if it starts so.
        split_text: From a text file to its records.
        by_name_only: Never chosen from the content, since any file would match.
        credit: For a public data set, for the cards. A format without one is a layout for users' own data.
        evaluation: Names the data set's official scores and prediction file, if it has them.
        extra_examples: Makes more training examples like these, from the built rows, a count and a seed.

    Example:
        >>> def parse(record):
        ...     yield {"context": record.get("passage"), "query": record.get("gap")}
        >>> gaps = Format(name="gaps", method="mage", parse=parse, fields=("passage", "gap"))
        >>> gaps.has_fields_of({"passage": "Ana ran.", "gap": "Who ran?"})
        True
    """

    name: str
    method: str
    parse: Callable[[Record], Iterable[Example]]
    fields: tuple[str, ...] = ()
    absent_fields: tuple[str, ...] = ()
    field_patterns: tuple[tuple[str, str], ...] = ()
    group_rows: Callable[[Iterator[Record]], Iterator[Record]] | None = None
    text_start: re.Pattern[str] | None = None
    split_text: Callable[[Source], Iterator[Record]] | None = None
    by_name_only: bool = False
    credit: Credit | None = None
    evaluation: str | None = None
    extra_examples: Callable[[Any, int, int], Iterable[Example]] | None = None

    @property
    def columns(self) -> set[str]:
        """Every name in `fields`."""
        return {name for field in self.fields for name in field.split("|")}

    def has_fields_of(self, value: object) -> bool:
        """Whether a table whose first record is `value` is of this format."""
        record = value if isinstance(value, dict) else {}
        has_all = all(record.keys() & field.split("|") for field in self.fields)
        values_match = all(re.fullmatch(pattern, str(record.get(name))) for name, pattern in self.field_patterns)
        return has_all and values_match and record.keys().isdisjoint(self.absent_fields)

    def has_start_of(self, source: Source) -> bool:
        """Whether a text file starts as this format's do."""
        return self.text_start is not None and self.text_start.match(source.head) is not None


def split_note(split: str) -> str:
    """The note that marks an example as belonging to a split, such as `from_split_validation` for `dev`."""
    return SPLIT_NOTE + _SPLIT_SYNONYMS.get(split, split)


def normalize_text(text: str) -> str:
    """Compose accents and leave single spaces, for text in which names are matched by rule."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def digest(*texts: object) -> str:
    """A short name for a story, by which its examples stay on one side of a split."""
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:_DIGEST_LENGTH]
