"""What a MAGE scan is given. The graph is checked here, once, so that the scans need no bounds checks."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from ..common.errors import InputError

FORWARD = 0
BACKWARD = 1


class EdgeSlice(NamedTuple):
    """An edge adds `width` numbers, from `source_start` in its source's state, at `target_start` in a memory."""

    source_start: int
    target_start: int
    width: int

    @property
    def in_state(self) -> slice:
        return slice(self.source_start, self.source_start + self.width)

    @property
    def in_memory(self) -> slice:
        return slice(self.target_start, self.target_start + self.width)


class ScanWeights(NamedTuple):
    """Rows are in the order reset, update, candidate. The memory is as wide as the state, unless that is shared."""

    input_weight: Tensor  # [directions, 3 × hidden_size, input_size]
    input_bias: Tensor  # [directions, 3 × hidden_size]
    memory_weight: Tensor  # [directions, 3 × hidden_size, memory_size]
    candidate_bias: Tensor  # [directions, hidden_size]


@dataclass(frozen=True)
class ScanGraph:
    """A batch without its padding: the real tokens are numbered row after row. All tensors are on the CPU."""

    lengths: Tensor  # [batch]
    starts: Tensor  # [batch], the number of each row's first token
    earlier: Tensor  # [edges], each edge's source when reading forward, and its target when reading backward
    later: Tensor  # [edges]
    types: Tensor  # [edges]
    sequential_width: int  # How much of the previous token's state goes into the memory.
    edge_slices: tuple[EdgeSlice, ...]  # One for each edge type.

    def ends(self, direction: int) -> tuple[Tensor, Tensor]:
        """The sources and the targets of the edges, in the DAG of one direction."""
        if direction == FORWARD:
            return self.earlier, self.later
        return self.later, self.earlier

    @property
    def carries_mean(self) -> bool:
        """Where edges bring whole states, carrying their sum on would grow exponentially along the text."""
        return any(edge_slice.source_start < self.sequential_width for edge_slice in self.edge_slices)


def checked_lengths(lengths: Tensor | list[int] | None, batch_size: int, num_steps: int) -> Tensor:
    """The number of real tokens in each row, as integers on the CPU. None means that there is no padding."""
    if lengths is None:
        return torch.full((batch_size,), num_steps)
    lengths = torch.as_tensor(lengths, device="cpu")
    if lengths.shape != (batch_size,) or lengths.is_floating_point():
        raise InputError(f"lengths must be {batch_size} integers, one a row; got shape {tuple(lengths.shape)}")
    is_out_of_range = (lengths < 0) | (lengths > num_steps)
    if is_out_of_range.any():
        raise InputError(f"lengths must lie between 0 and {num_steps}; got {lengths.tolist()}")
    return lengths.long().contiguous()


def build_graph(
    edges: Tensor | None, lengths: Tensor, sequential_width: int, edge_slices: tuple[EdgeSlice, ...]
) -> ScanGraph:
    """Check the edges and number their ends through the whole batch.

    Args:
        edges: [batch, edges, 3] of (source, target, type), padded with rows of -1.
        lengths: [batch], from `checked_lengths`.
        sequential_width: See `ScanGraph`.
        edge_slices: See `ScanGraph`.
    """
    batch_size = len(lengths)
    if edges is None:
        edges = torch.empty(batch_size, 0, 3, dtype=torch.long)
    if edges.ndim != 3 or edges.shape[::2] != (batch_size, 3) or edges.is_floating_point():
        raise InputError(
            f"edges must be integers of shape [{batch_size}, E, 3]; got {edges.dtype} of shape {list(edges.shape)}"
        )
    edges = edges.to("cpu", torch.long)
    is_edge = (edges != -1).any(-1)
    rows, columns = is_edge.nonzero(as_tuple=True)
    sources, targets, types = edges[rows, columns].unbind(-1)
    earlier = torch.minimum(sources, targets)
    later = torch.maximum(sources, targets)

    num_types = len(edge_slices)
    faults = {
        "is out of range: that row has {length} tokens": (earlier < 0) | (later >= lengths[rows]),
        "joins a token to itself": earlier == later,
        f"has a type out of range: the layer has {num_types} edge types": (types < 0) | (types >= num_types),
    }
    for cause, is_faulty in faults.items():
        if is_faulty.any():
            row = int(rows[is_faulty][0])
            column = int(columns[is_faulty][0])
            edge = tuple(edges[row, column].tolist())
            raise InputError(f"edges[{row}, {column}] = {edge} {cause.format(length=int(lengths[row]))}")

    starts = lengths.cumsum(0) - lengths
    return ScanGraph(
        lengths=lengths,
        starts=starts,
        earlier=earlier + starts[rows],
        later=later + starts[rows],
        types=types,
        sequential_width=sequential_width,
        edge_slices=edge_slices,
    )
