"""What a MAGE scan is given. The graph is checked here, once, so that the scans need no bounds checks."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from ..common.errors import InputError


class Slice(NamedTuple):
    """An edge copies `width` numbers from `read` in its source's state to `write` in its target's memory."""

    read: int
    write: int
    width: int


class ScanWeights(NamedTuple):
    """Rows are in the order r, z, n. G is the memory's width, which is H unless the state is shared."""

    input_weight: Tensor  # [directions, 3H, D]
    input_bias: Tensor  # [directions, 3H]
    memory_weight: Tensor  # [directions, 3H, G]
    candidate_bias: Tensor  # [directions, H]


@dataclass(frozen=True)
class ScanGraph:
    """A batch without its padding: the N real tokens are numbered row after row. All tensors are on the CPU."""

    lengths: Tensor  # [B]
    starts: Tensor  # [B], the number of each row's first token
    earlier: Tensor  # [E], each edge's source when reading forward, and its target when reading backward
    later: Tensor  # [E]
    types: Tensor  # [E]
    sequential_width: int
    slices: tuple[Slice, ...]  # one an edge type

    def ends(self, direction: int) -> tuple[Tensor, Tensor]:
        """Sources and targets of the forward (0) or the backward (1) DAG."""
        return (self.later, self.earlier) if direction else (self.earlier, self.later)

    @property
    def carries_mean(self) -> bool:
        """Where edges bring whole states, carrying their sum on would grow exponentially along the text."""
        return any(piece.read < self.sequential_width for piece in self.slices)


def checked_lengths(lengths: Tensor | list[int] | None, batch_size: int, steps: int) -> Tensor:
    if lengths is None:
        return torch.full((batch_size,), steps)
    lengths = torch.as_tensor(lengths, device="cpu")
    if lengths.shape != (batch_size,) or lengths.is_floating_point():
        raise InputError(f"lengths must be {batch_size} integers, one a row; got shape {tuple(lengths.shape)}")
    if ((lengths < 0) | (lengths > steps)).any():
        raise InputError(f"lengths must lie between 0 and {steps}; got {lengths.tolist()}")
    return lengths.long().contiguous()


def build_graph(edges: Tensor | None, lengths: Tensor, sequential_width: int, slices: tuple[Slice, ...]) -> ScanGraph:
    """`edges` is [B, E, 3] of (source, target, type), padded with rows of -1; `lengths` is [B]."""
    if edges is None:
        edges = torch.empty(len(lengths), 0, 3, dtype=torch.long)
    if edges.ndim != 3 or edges.shape[0] != len(lengths) or edges.shape[2] != 3 or edges.is_floating_point():
        raise InputError(
            f"edges must be integers of shape [{len(lengths)}, E, 3]; got {edges.dtype} of shape {list(edges.shape)}"
        )
    edges = edges.to("cpu", torch.long)
    rows, columns = (edges != -1).any(-1).nonzero(as_tuple=True)
    sources, targets, types = edges[rows, columns].unbind(-1)
    earlier, later = torch.minimum(sources, targets), torch.maximum(sources, targets)
    for faulty, cause in [
        ((earlier < 0) | (later >= lengths[rows]), "is out of range: that row has {length} tokens"),
        (earlier == later, "joins a token to itself"),
        ((types < 0) | (types >= len(slices)), f"has a type out of range: the layer has {len(slices)} edge types"),
    ]:
        if faulty.any():
            row, column = int(rows[faulty][0]), int(columns[faulty][0])
            edge = tuple(edges[row, column].tolist())
            raise InputError(f"edges[{row}, {column}] = {edge} {cause.format(length=int(lengths[row]))}")
    starts = lengths.cumsum(0) - lengths
    return ScanGraph(lengths, starts, earlier + starts[rows], later + starts[rows], types, sequential_width, slices)
