"""Checks on the fields of a user's example. Files and pipelines both come through here.

Each `as_...` function takes a value and the field's name, and returns the value in its one form or raises `InputError`.
"""

import difflib
import hashlib
import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from .errors import InputError

# Of a question, a title, an answer or an id: several pages, and more than a reader's window holds.
_MAX_PHRASE_CHARACTERS = 20_000
_MAX_PHRASES = 100_000
_MAX_CHARACTERS_OF_PHRASES = 2_000_000
_MAX_SHOWN_CHARACTERS = 60  # Of a value in a message, so that the message stays one line.
_INDEX_LIMIT = 2**31  # Built datasets keep indices as int32.
_MAX_INDEX_DIGITS = 19  # More cannot be an index, and `int` raises an error of its own for thousands.
_TRUE_WORDS = ("true", "yes", "1")
_FALSE_WORDS = ("false", "no", "0")


def describe(value: object) -> str:
    """A value as an error message shows it."""
    if value is None:
        return "nothing"
    shown = repr(value[:_MAX_SHOWN_CHARACTERS] if isinstance(value, str | list) else value)
    if len(shown) <= _MAX_SHOWN_CHARACTERS:
        return shown
    return shown[: _MAX_SHOWN_CHARACTERS - len("...")] + "..."


def spelling_hint(name: str, known_names: Iterable[str]) -> str:
    """The end of a message about an unknown name. It is empty if no known name is like it."""
    similar = difflib.get_close_matches(name, known_names, n=1)
    return f"; did you mean {similar[0]!r}?" if similar else ""


def plain_values(value: Any) -> Any:
    """The value with Python's lists and numbers for NumPy's and PyTorch's, at any depth.

    NaN becomes None, since it is how an array or a table marks an empty cell. Such a column has its whole numbers as
    floats, and these become integers again.
    """
    if isinstance(value, str):
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {name: plain_values(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_values(item) for item in value]
    if _is_empty_cell(value):
        return None
    return int(value) if isinstance(value, float) and value.is_integer() else value


def plain_example(example: Mapping[str, Any]) -> Mapping[str, Any]:
    """A raw example whose fields are neither arrays nor NaN. What lies in a list is converted when it is read."""
    return {name: _plain(value) for name, value in example.items()}


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    return None if _is_empty_cell(value) else value


def _is_empty_cell(value: object) -> bool:
    """NaN, or the NA of pandas, which is known by name since a checkpoint's code runs without pandas."""
    return (isinstance(value, float) and math.isnan(value)) or type(value).__name__ == "NAType"


def is_built(example: object, marker: str) -> bool:
    """Whether the example is a row of a built dataset. Only this method's rows have the column `marker`."""
    if not isinstance(example, Mapping):
        raise InputError(f"expected an example as a dict; got {describe(example)}")
    if example.get("format_version") is None:
        return False
    if marker not in example:
        raise InputError("this dataset was built for another method")
    return True


def require(example: Mapping[str, Any], *names: str) -> Any:
    """The value under the first of `names` that the example has."""
    for name in names:
        if example.get(name) is not None:
            return example[name]
    raise InputError(f"field {names[0]!r} is missing; the fields are {describe(list(example))}")


def as_text(value: object, field: str, allow_blank: bool = False) -> str:
    """A number counts as text, since spreadsheets and JSON writers turn ids and years into numbers."""
    if not isinstance(value, str):
        value = plain_values(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = str(value)
    if not isinstance(value, str):
        raise InputError(f"field {field!r} must be text; got {describe(value)}")
    if not allow_blank and not value.strip():
        raise InputError(f"field {field!r} is empty")
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"field {field!r} has half of a surrogate pair at character {error.start}") from None
    return value


def as_phrase(value: object, field: str, allow_blank: bool = False) -> str:
    """Text that is read whole, such as a question or an answer, and so cannot be of any length."""
    if isinstance(value, str) and len(value) > _MAX_PHRASE_CHARACTERS:
        limit = _MAX_PHRASE_CHARACTERS
        raise InputError(f"field {field!r} has {len(value):,} characters, which is over the limit of {limit:,}")
    return as_text(value, field, allow_blank)


def optional_text(example: Mapping[str, Any], field: str) -> str | None:
    """The field's text without white space around it, or None if it is absent or blank."""
    value = _plain(example.get(field))
    if value is None:
        return None
    if field == "answer" and isinstance(value, bool):  # YAML and spreadsheets turn yes and no into these.
        return "yes" if value else "no"
    text = as_phrase(value, field, allow_blank=True)
    return text.strip() or None


def as_list(value: object, field: str) -> list[Any]:
    value = _plain(value)
    if not isinstance(value, list | tuple):
        raise InputError(f"field {field!r} must be a list; got {describe(value)}")
    return list(value)


def optional_list(example: Mapping[str, Any], field: str) -> list[Any]:
    """The field's list, which is empty if the field is absent."""
    value = _plain(example.get(field))
    return [] if value is None else as_list(value, field)


def as_texts(value: object, field: str, allow_blank: bool = False) -> list[str]:
    texts = []
    for index, item in enumerate(as_list(value, field)):
        texts.append(as_text(item, f"{field}[{index}]", allow_blank))
    return texts


def optional_phrases(example: Mapping[str, Any], field: str, allow_blank: bool = False) -> list[str]:
    """The field's list of phrases, such as an answer's aliases, which is empty if the field is absent."""
    items = optional_list(example, field)
    if len(items) > _MAX_PHRASES or count_characters(items) > _MAX_CHARACTERS_OF_PHRASES:
        raise InputError(
            f"field {field!r} is over the limit of {_MAX_PHRASES:,} items or {_MAX_CHARACTERS_OF_PHRASES:,} characters"
        )
    return [as_phrase(item, f"{field}[{index}]", allow_blank) for index, item in enumerate(items)]


def count_characters(value: object) -> int:
    """The length of a text, or of the texts in a list, before they are checked."""
    items = value if isinstance(value, list | tuple) else [value]
    return sum(len(item) for item in items if isinstance(item, str))


def as_index(value: Any, field: str) -> int:
    """A whole number from 0, which a table may have written as `"3"` or `3.0`."""
    value = value if isinstance(value, int) else _plain(value)
    is_digits = isinstance(value, str) and value.strip().isdecimal() and len(value) <= _MAX_INDEX_DIGITS
    is_whole_float = isinstance(value, float) and value.is_integer()
    index = int(value) if is_digits or is_whole_float else value
    if isinstance(index, bool) or not isinstance(index, int) or not 0 <= index < _INDEX_LIMIT:
        raise InputError(f"field {field!r} must be a whole number from 0; got {describe(value)}")
    return index


def as_mapping(value: object, field: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"field {field!r} must be an object with named fields; got {describe(value)}")
    return value


def as_flag(value: object, field: str) -> bool:
    """An absent flag is false."""
    value = plain_values(value)
    if value is None:
        return False
    word = str(value).strip().lower()
    if word not in _TRUE_WORDS + _FALSE_WORDS:
        raise InputError(f"field {field!r} must be true or false; got {describe(value)}")
    return word in _TRUE_WORDS


def builder_notes(example: Mapping[str, Any]) -> list[str]:
    """What a file's reader found worth counting in the dataset's report."""
    return as_texts(optional_list(example, "builder_notes"), "builder_notes")


def check_edge_types(edge_types: Iterable[str], known_types: Sequence[str]) -> None:
    """Refuse an edge that the model would not follow, since its config does not name the edge's type."""
    unknown_types = set(edge_types).difference(known_types)
    if not unknown_types:
        return
    name = min(unknown_types)
    hint = spelling_hint(name, known_types)
    raise InputError(f"edge type {describe(name)} is not among the config's edge_types: {', '.join(known_types)}{hint}")


# How a row of a built dataset tells what has been changed in it since it was built.
#
# A row records the settings that it was built with, and under `digests` a digest of each of its parts. Each method's
# `add_structure` lets a row pass whose digests and settings still hold. Otherwise it finds again whatever depends on a
# changed part, and keeps what the user brought.

_DIGEST_BYTES = 8
_encode = json.JSONEncoder(sort_keys=True, default=str, check_circular=False, separators=(",", ":")).encode


class Edits(NamedTuple):
    """The parts of a row that differ from what was built. For a row without digests, none is known to."""

    parts: frozenset[str]
    are_known: bool

    @property
    def is_intact(self) -> bool:
        """Whether the row is certainly as it was built."""
        return self.are_known and not self.parts

    def touch(self, *parts: str) -> bool:
        """Whether any of these parts is known to have changed."""
        return not self.parts.isdisjoint(parts)


def digest(*values: object) -> str:
    """A short name for values, which is the same after they were stored as JSON or Parquet."""
    return hashlib.blake2b(_encode(values).encode(), digest_size=_DIGEST_BYTES).hexdigest()


def find_edits(row: Mapping[str, Any], digests: Mapping[str, object], settings: Iterable[str]) -> Edits:
    """Compare the digests that a row recorded with those of its parts as they are now.

    Args:
        row: A built row.
        digests: Those of its parts now.
        settings: The columns that say how it was built. Without them its structure would pass for the user's own.
    """
    recorded = row.get("digests")
    if not isinstance(recorded, Mapping):
        return Edits(frozenset(), are_known=False)
    for name in settings:
        if name not in row:
            raise InputError(f"field {name!r} of a built dataset is missing")
    return Edits(frozenset(part for part in digests if digests[part] != recorded.get(part)), are_known=True)


@contextmanager
def reading_column(name: str) -> Iterator[None]:
    """Name the column, if what is read from it has not the shape that the builder gave it."""
    try:
        yield
    except InputError:
        raise
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        raise InputError(f"field {name!r} of a built dataset is damaged or missing: {error}") from None


def cannot_rebuild(cause: str) -> InputError:
    """The refusal of a row that could only be built again by losing or misplacing something of the user's."""
    return InputError(f"this built row cannot be built again: {cause}. Change the raw example, and build that")
