"""The columns of a method's built dataset, and the processor that fills them."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from datasets import ClassLabel, Features, List, Value

from edgewise.modeling.common.processing import ReaderProcessor

from .errors import DataError

# Every built dataset has these after its method's own.
_SHARED_COLUMNS = {
    "id": "string",
    "group": "string",
    "source": "string",
    "split": "string",
    "length": "int32",
    "notes": ["string"],
    "format_version": "int32",
}


class Schema(NamedTuple):
    processor: Any
    features: Features


@cache
def schema_of(method: str) -> Schema:
    """Find a method's processor, and the features that its `dataset_columns` describe.

    Args:
        method: The `method` of the processor's config class.

    Returns:
        The processor's class, and the built dataset's features.

    Example:
        >>> schema_of("mage").features["tokens"]
        List(Value('string'))
    """
    processors: dict[str, type[ReaderProcessor]] = {}
    for subclass in ReaderProcessor.__subclasses__():
        if hasattr(subclass, "dataset_columns"):
            processors.setdefault(subclass.config_class.method, subclass)
    if method not in processors:
        raise DataError(f"there is no method {method!r}; the methods are {', '.join(sorted(processors))}")
    processor = processors[method]
    columns = {**processor.dataset_columns, **_SHARED_COLUMNS}
    return Schema(processor, Features(_as_feature(columns)))


def _as_feature(column: Any) -> Any:
    """A column is a type's name, a tuple of the names of classes, a list of one column, or a dict of columns."""
    if isinstance(column, Mapping):
        return {name: _as_feature(field) for name, field in column.items()}
    if isinstance(column, list):
        return List(_as_feature(column[0]))
    if isinstance(column, tuple):
        return ClassLabel(names=list(column))
    return Value(column)
