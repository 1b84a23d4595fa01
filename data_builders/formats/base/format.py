"""What a file format tells the shared reader, and the commands, about itself."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ...errors import DataError, excerpt
from ...io.cells import text_or_list_cell
from ...io.records import Record, RowGrouper
from ...io.sources import Source
from .columns import Columns, has_path, renamed_fields, roots_of, value_at

Example = dict[str, Any]

# A layout that has one of these refuses a record without it.
_NEEDED_FIELDS = ("question", "query", "context", "context.text", "story", "propositions")
_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,9})(\.0*)?")
_DIGEST_LENGTH = 16
_FIELDS_TO_NAME = 20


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
        columns: Our names for a table's fields, as `--columns` gives them. `parse` then gets these alone, and `group`.
        fields: A record is of this format if it has all of these paths. `a|b` means either.
        absent_fields: And none of these.
        field_patterns: And its values of these fields match these patterns, where names alone cannot tell.
        optional_fields: What `parse` reads besides, for `--columns` and for the warning of a misspelt column.
        kept_fields: Those of `fields` that only tell the format, and are kept as the user's own columns.
        group_rows: Joins the rows of a table that make up one example.
        text_start: A text file is of this format if it starts so.
        split_text: From a text file to its records.
        by_name_only: Never chosen from the content, since any file would match.
        has_unanswerable_twins: A question may stand twice under one id, once with paragraphs that lack the answer.
        credit: For a public data set, for the cards. A format without one is a layout for users' own data.
        evaluation: Names the data set's official scores and prediction file, if it has them.
        extra_examples: Makes more training examples like these, from the built rows, a count and a seed.

    Example:
        >>> columns = {"context": "passage.text", "query": "gap"}
        >>> gaps = Format(name="gaps", method="mage", fields=("passage.text", "gap"), columns=columns)
        >>> gaps.examples_of(Record("row 0", {"passage": {"text": "Ana ran."}, "gap": "Who ran?"}))
        [{'context': 'Ana ran.', 'query': 'Who ran?', 'source': 'gaps'}]
    """

    name: str
    method: str
    parse: Callable[[Record], Iterable[Example]] = lambda record: [record.fields()]
    columns: Columns = field(default_factory=dict)
    fields: tuple[str, ...] = ()
    absent_fields: tuple[str, ...] = ()
    field_patterns: tuple[tuple[str, str], ...] = ()
    optional_fields: tuple[str, ...] = ()
    kept_fields: tuple[str, ...] = ()
    group_rows: RowGrouper | None = None
    text_start: re.Pattern[str] | None = None
    split_text: Callable[[Source], Iterator[Record]] | None = None
    by_name_only: bool = False
    has_unanswerable_twins: bool = False
    credit: Credit | None = None
    evaluation: str | None = None
    extra_examples: Callable[[Sequence[Example], int, int], Iterable[Example]] | None = None

    def __post_init__(self) -> None:
        if not (self.fields or self.split_text or self.by_name_only):
            raise ValueError(f"the format {self.name!r} would match any table: give it fields, or set by_name_only")

    @cached_property
    def field_names(self) -> set[str]:
        """Every field of a record that this format reads."""
        paths = [*self.fields, *self.optional_fields, *self.columns.values()]
        names = {name for path in paths for name in roots_of(path)}
        return names | {"group"} if self.columns else names

    @cached_property
    def _needed_names(self) -> list[set[str]]:
        return [{*roots_of(path), *roots_of(path.lower())} for path in self.fields]

    def has_fields_of(self, value: object) -> bool:
        """Whether a table's record is of this format."""
        record = value if isinstance(value, dict) else {}
        if any(map(record.keys().isdisjoint, self._needed_names)):  # Most formats are ruled out by this quick test.
            return False
        if not record.keys().isdisjoint(self.absent_fields) or not all(has_path(record, path) for path in self.fields):
            return False
        return all(re.fullmatch(pattern, str(record.get(name))) for name, pattern in self.field_patterns)

    def has_start_of(self, source: Source) -> bool:
        """Whether a text file starts as this format's do."""
        return self.text_start is not None and self.text_start.match(source.head) is not None

    def examples_of(self, record: Record) -> list[Example]:
        """A record's plain examples, each with this format's name as its `source`."""
        if self.columns:
            record = replace(record, value=self._renamed(record.fields()))
        elif isinstance(record.value, dict) and not self.group_rows:
            # Checked here, since later the example also has fields of our own, which the message would list.
            for path in self.fields:
                if path.partition("|")[0] in _NEEDED_FIELDS and value_at(record.value, path) is None:
                    raise _missing_field_error(path, record.value)
        return [example | {"source": self.name} for example in self.parse(record)]

    def _renamed(self, fields: dict[str, Any]) -> dict[str, Any]:
        renamed = renamed_fields(fields, {"group": "group", **self.columns})
        for column, path in self.columns.items():
            name, _, part = column.partition(".")
            is_there = name in renamed and (not part or all(part in item for item in renamed[name]))
            if column in _NEEDED_FIELDS and not is_there:
                raise _missing_field_error(path, fields)
        return renamed


def _missing_field_error(path: str, fields: dict[str, Any]) -> DataError:
    name = path.partition("|")[0]
    cause = "is empty" if name in fields else f"is missing; the fields are {listed_fields(fields)}"
    return DataError(f"field {name!r} {cause}")


def listed_fields(names: Iterable[Any]) -> str:
    """A record's fields, for a message."""
    quoted = [excerpt(str(name)) for name in names]
    more = f" and {len(quoted) - _FIELDS_TO_NAME:,} more" if len(quoted) > _FIELDS_TO_NAME else ""
    return ", ".join(quoted[:_FIELDS_TO_NAME]) + more or "none"


def listed_paths(fields: Mapping[str, Any]) -> str:
    """A record's fields, each with one level of its parts as `--columns` names them, for a message."""
    paths = []
    for name, value in fields.items():
        item = value[0] if isinstance(value, list) and value else value
        paths += [f"{name}.{part}" for part in item] if isinstance(item, dict) and item else [name]
    return listed_fields(paths)


def with_note(example: Mapping[str, Any], note: str) -> Example:
    """The example with one more thing for the builder to count and report."""
    notes = example.get("builder_notes") or []
    if not isinstance(notes, list):
        raise DataError(f"field 'builder_notes' must be a list; got {excerpt(str(notes))}")
    return {**example, "builder_notes": [*notes, note]}


def with_lists(record: Record, *names: str) -> dict[str, Any]:
    """A record's fields, with the lists among these read from their text where a table holds them so."""
    fields = dict(record.fields())
    for name in fields.keys() & names:
        fields[name] = text_or_list_cell(fields[name], name)
    return fields


def whole_number(value: Any) -> int | None:
    """A number that a table may have written as `"3"` or `3.0`. None for anything else."""
    match = _WHOLE_NUMBER.fullmatch(str(value).strip())
    return int(match[1]) if match else None


def merge_shared_fields(rows: Sequence[Record], names: Sequence[str]) -> dict[str, Any]:
    """The fields that belong to a whole example. Any of its rows may give them, and they must agree."""
    shared: dict[str, Any] = {}
    for row in rows:
        with row.placing() as fields:
            for name in names:
                if fields.get(name) is not None and shared.setdefault(name, fields[name]) != fields[name]:
                    raise DataError(f"field {name!r} differs from the example's earlier rows")
    return shared


def normalize_text(text: str) -> str:
    """Compose accents and leave single spaces, for text in which names are matched by rule."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def digest(*texts: object) -> str:
    """A short name for a story, by which its examples stay on one side of a split."""
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:_DIGEST_LENGTH]
