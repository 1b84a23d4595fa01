"""Checks on the fields of a user's example. Files and pipelines both come through here.

Each `as_...` function takes a value and the field's name, and returns the value in its one form or raises `InputError`.
"""

import math
from collections.abc import Mapping
from typing import Any

from .configuration_reader import check_format_version
from .errors import InputError

_MAX_SHOWN_CHARACTERS = 60  # Of a value in a message, so that the message stays one line.
_INDEX_LIMIT = 2**31  # Built datasets keep indices as int32.
_MAX_INDEX_DIGITS = 19  # More cannot be an index, and `int` raises an error of its own for thousands.
_TRUE_WORDS = ("true", "yes", "1")
_FALSE_WORDS = ("false", "no", "0")


def describe(value: object) -> str:
    """A value as an error message shows it."""
    if value is None:
        return "nothing"
    shown = repr(value)
    if len(shown) <= _MAX_SHOWN_CHARACTERS:
        return shown
    return shown[: _MAX_SHOWN_CHARACTERS - len("...")] + "..."


def is_built(example: object, marker: str) -> bool:
    """Whether the example is a row of a built dataset. Only this method's rows have the column `marker`."""
    if not isinstance(example, Mapping):
        raise InputError(f"expected an example as a dict; got {describe(example)}")
    if example.get("format_version") is None:
        return False
    check_format_version(example["format_version"], "the built dataset")
    if marker not in example:
        raise InputError("this dataset was built for another method")
    return True


def require(example: Mapping[str, Any], *names: str) -> Any:
    """The value under the first of `names` that the example has."""
    for name in names:
        if example.get(name) is not None:
            return example[name]
    raise InputError(f"field {names[0]!r} is missing; the fields are {describe(list(example))}")


def _is_number(value: object) -> bool:
    """NaN is none: it is how a table marks an empty cell."""
    if isinstance(value, float):
        return not math.isnan(value)
    return isinstance(value, int) and not isinstance(value, bool)


def as_text(value: object, field: str, allow_blank: bool = False) -> str:
    """A number counts as text, since spreadsheets and JSON writers turn ids and years into numbers."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if _is_number(value):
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


def optional_text(example: Mapping[str, Any], field: str) -> str | None:
    """The field's text without white space around it, or None if it is absent or blank."""
    value = example.get(field)
    if value is None:
        return None
    if field == "answer" and isinstance(value, bool):  # YAML and spreadsheets turn yes and no into these.
        return "yes" if value else "no"
    text = as_text(value, field, allow_blank=True)
    return text.strip() or None


def as_list(value: object, field: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise InputError(f"field {field!r} must be a list; got {describe(value)}")
    return list(value)


def optional_list(example: Mapping[str, Any], field: str) -> list[Any]:
    """The field's list, which is empty if the field is absent."""
    value = example.get(field)
    return [] if value is None else as_list(value, field)


def as_texts(value: object, field: str, allow_blank: bool = False) -> list[str]:
    texts = []
    for index, item in enumerate(as_list(value, field)):
        texts.append(as_text(item, f"{field}[{index}]", allow_blank))
    return texts


def as_index(value: Any, field: str) -> int:
    """A whole number from 0, which a table may have written as `"3"` or `3.0`."""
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
    if value is None:
        return False
    word = str(value).strip().lower()
    if word not in _TRUE_WORDS + _FALSE_WORDS:
        raise InputError(f"field {field!r} must be true or false; got {describe(value)}")
    return word in _TRUE_WORDS


def builder_notes(example: Mapping[str, Any]) -> list[str]:
    """What a file's reader found worth counting in the dataset's report."""
    return as_texts(optional_list(example, "builder_notes"), "builder_notes")
