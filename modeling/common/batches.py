"""Batches: as padded tensors for a model, and as columns for `datasets`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import BatchFeature

from .inputs import plain_values

try:
    import pyarrow
except ImportError:  # It comes with `datasets`, which alone asks a column for its type.
    pyarrow = None

# A column's type: a name such as "int32", a tuple of the names of classes, a list of one type, or a dict of types.
ColumnType = str | tuple[str, ...] | list[Any] | Mapping[str, Any]

# Every built dataset has these after its method's own.
SHARED_COLUMNS: dict[str, ColumnType] = {
    "id": "string",
    "group": "string",
    "source": "string",
    "split": "string",
    "length": "int32",
    "notes": ["string"],
    "format_version": "int32",
}

# How deep one example's lists go in fields that are never nested further. In a batch of columns they go one deeper.
_DEPTH_OF_FIELD = {
    "format_version": 0,
    "question": 0,
    "query": 0,
    "query_tokens": 1,
    "propositions": 1,
    "questions": 1,
    "stories": 1,
}


class ReaderBatch(BatchFeature):
    """A model's inputs. Unlike its base class, it also moves the tensors in nested dicts, such as the labels."""

    def to(self, *args: Any, **kwargs: Any) -> Self:
        """Move every tensor to a device, or cast the floating-point ones, in place."""
        super().to(*args, **kwargs)
        for name, value in self.items():
            if isinstance(value, Mapping):
                self[name] = dict(ReaderBatch(dict(value)).to(*args, **kwargs))
        return self


def map_tensors(function: Callable[[Tensor], Any], inputs: Mapping[str, Any]) -> dict[str, Any]:
    """The inputs, with `function` applied to each tensor at any depth."""
    mapped = {}
    for name, value in inputs.items():
        if isinstance(value, Tensor):
            mapped[name] = function(value)
        elif isinstance(value, Mapping):
            mapped[name] = map_tensors(function, value)
        else:
            mapped[name] = value
    return mapped


def move_to_device(inputs: Mapping[str, Any], device: torch.device) -> dict[str, Any]:
    """The inputs, with each tensor at any depth on `device`."""
    return map_tensors(lambda tensor: tensor.to(device), inputs)


def pad(rows: Sequence[Any], fill: float = 0, dtype: Any = np.int64, item_shape: tuple[int, ...] = ()) -> Tensor:
    """Rows of unequal length as one tensor of shape [rows, longest, *item_shape].

    Example:
        >>> pad([[1, 2], [3]], fill=-1).tolist()
        [[1, 2], [3, -1]]
    """
    longest = max(map(len, rows), default=0)
    padded = np.full((len(rows), longest, *item_shape), fill, dtype)
    for padded_row, row in zip(padded, rows, strict=True):
        if len(row):
            padded_row[: len(row)] = row
    return torch.from_numpy(padded)


def stack_padded(arrays: Sequence[Tensor | NDArray[Any]], fill: int = 0, on_left: bool = False) -> Tensor:
    """Arrays that may differ in every dimension as one tensor. Only the last dimension is ever padded on the left."""
    tensors = [array if isinstance(array, Tensor) else torch.from_numpy(array) for array in arrays]
    shape = [max(sizes) for sizes in zip(*(tensor.shape for tensor in tensors), strict=True)]
    stacked = tensors[0].new_full((len(tensors), *shape), fill)
    for number, tensor in enumerate(tensors):
        places = [slice(size) for size in tensor.shape]
        if on_left:
            places[-1] = slice(shape[-1] - tensor.shape[-1], None)
        stacked[number][tuple(places)].copy_(tensor)
    return stacked


def is_batch_of_columns(inputs: Mapping[str, Any]) -> bool:
    """Whether a dict has a list for each field, as `dataset[:8]` and `map(batched=True)` give, and is no example.

    Example:
        >>> is_batch_of_columns({"context": ["Ana ran.", "Bo sat."], "query": "Who ran?"})
        False
        >>> is_batch_of_columns({"context": ["Ana ran.", "Bo sat."], "query": ["Who ran?", "Who sat?"]})
        True
    """
    for name, depth in _DEPTH_OF_FIELD.items():
        if name in inputs and _is_nested_deeper(inputs[name], depth):
            return all(_is_list(column) and len(column) == len(inputs[name]) for column in inputs.values())
    return False


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def _is_nested_deeper(value: Any, depth: int) -> bool:
    return _is_list(value) and (depth == 0 or any(_is_nested_deeper(item, depth - 1) for item in value))


def rows_of_columns(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The examples of a batch of columns."""
    lists = list(columns.values())
    if not all(isinstance(column, list) for column in lists):  # The dataset has a format, such as torch.
        lists = plain_values(lists)
    return [dict(zip(columns, values, strict=True)) for values in zip(*lists, strict=True)]


class TypedColumn(list[Any]):
    """A column's values with their type. `datasets` would guess it from the first batch, where all may be blank."""

    def __init__(self, values: Sequence[Any], column_type: ColumnType) -> None:
        super().__init__(values)
        self.column_type = column_type

    def __arrow_array__(self, type: object = None) -> "pyarrow.Array":
        return pyarrow.array(list(self), _arrow_type(self.column_type))


def _arrow_type(column_type: ColumnType) -> "pyarrow.DataType":
    if isinstance(column_type, Mapping):
        return pyarrow.struct({name: _arrow_type(field) for name, field in column_type.items()})
    if isinstance(column_type, list):
        return pyarrow.list_(_arrow_type(column_type[0]))
    return pyarrow.type_for_alias(column_type if isinstance(column_type, str) else "int64")
