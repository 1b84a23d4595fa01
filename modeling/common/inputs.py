"""Checks on the fields of a user's example. Files and pipelines both come through here."""

from collections.abc import Mapping
from typing import Any

from .configuration_reader import check_format_version
from .errors import InputError


def describe(value: object) -> str:
    shown = repr(value)
    return "nothing" if value is None else shown if len(shown) <= 60 else f"{shown[:57]}..."


def is_built(example: object, marker: str) -> bool:
    """Whether the example is a row of a built dataset that has the column `marker`."""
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


def as_text(value: object, field: str, allow_blank: bool = False) -> str:
    """A number counts as text, since spreadsheets and JSON writers turn ids and years into numbers."""
    if isinstance(value, int | float) and not isinstance(value, bool) and value == value:
        value = str(int(value) if isinstance(value, float) and value.is_integer() else value)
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
    value = example.get(field)
    if field == "answer" and isinstance(value, bool):
        return "yes" if value else "no"
    return None if value is None else as_text(value, field, allow_blank=True).strip() or None


def as_list(value: object, field: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise InputError(f"field {field!r} must be a list; got {describe(value)}")
    return list(value)


def optional_list(example: Mapping[str, Any], field: str) -> list[Any]:
    return [] if example.get(field) is None else as_list(example[field], field)


def as_texts(value: object, field: str, allow_blank: bool = False) -> list[str]:
    return [as_text(item, f"{field}[{index}]", allow_blank) for index, item in enumerate(as_list(value, field))]


def as_index(value: object, field: str) -> int:
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < 20:
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 2**31 or value != int(value):
        raise InputError(f"field {field!r} must be a whole number from 0; got {describe(value)}")
    return int(value)


def as_mapping(value: object, field: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"field {field!r} must be an object with named fields; got {describe(value)}")
    return value


def as_flag(value: object, field: str) -> bool:
    word = "no" if value is None else str(value).strip().lower()
    if word not in ("true", "yes", "1", "false", "no", "0"):
        raise InputError(f"field {field!r} must be true or false; got {describe(value)}")
    return word in ("true", "yes", "1")


def builder_notes(example: Mapping[str, Any]) -> list[str]:
    """What a file's reader found worth counting."""
    return as_texts(optional_list(example, "builder_notes"), "builder_notes")
