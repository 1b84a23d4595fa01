"""Padded tensors, and the batch that holds them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor
from transformers import BatchFeature


class ReaderBatch(BatchFeature):
    """A model's inputs. Unlike its base class, it also moves the tensors in nested dicts, such as the labels."""

    def to(self, *args: Any, **kwargs: Any) -> Self:
        """Move every tensor to a device, or cast the floating-point ones, in place.

        Example:
            >>> model(**processor(examples).to(model.device))
        """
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
