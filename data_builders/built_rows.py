"""What a row must pass, or lose, before it is stored."""

import json
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

import pyarrow
from datasets import Features

from edgewise.modeling.git.graph.paragraphs import metadata_of

from .errors import DataError
from .formats.base.format import Example

_FILE_SCHEME = "file://"


def check_types(row: Example, features: Features) -> None:
    """Name the column of a row built before that no longer has its type."""
    for column in features.type:
        try:
            pyarrow.scalar(row[column.name], column.type)
        except (pyarrow.ArrowException, TypeError, OverflowError) as error:
            raise DataError(f"field {column.name!r} of a built dataset is damaged: {error}") from None


def without_local_paths(row: Example) -> Example:
    """The row with only the file's name where a paragraph's `origin` has an absolute path, since rows are shared."""
    paragraphs = row.get("context")
    if not isinstance(paragraphs, list) or not any(
        isinstance(each, dict) and each.get("origin") for each in paragraphs
    ):
        return row
    return row | {"context": [_with_shareable_origin(paragraph) for paragraph in paragraphs]}


def _with_shareable_origin(paragraph: dict[str, Any]) -> dict[str, Any]:
    if not paragraph.get("origin"):
        return paragraph
    origin = {}
    for key, value in metadata_of(paragraph).items():
        origin[key] = PureWindowsPath(value).name if _is_local_path(key, value) else value
    return paragraph | {"origin": json.dumps(origin, ensure_ascii=False)}


def _is_local_path(key: str, value: object) -> bool:
    """An id or a URL may start with a slash too, as `/wiki/Porto` does. It is a path if it starts in a real folder."""
    if not isinstance(value, str):
        return False
    if value.startswith(_FILE_SCHEME) or (not value.startswith("//") and PureWindowsPath(value).is_absolute()):
        return True
    path = PurePosixPath(value)
    if not path.is_absolute():
        return False
    return key == "source" or any(folder == Path(*path.parts[:2]) for folder in Path("/").iterdir())
