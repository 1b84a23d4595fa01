"""What every MAGE scan is given and returns.

A token's `gates` are four runs of `hidden_size`: reset, update, candidate, and the memory's term in the candidate,
U_n g + b. Their gradients, each taken before its activation, have the same layout.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from .graph import ScanGraph

NUM_GATES = 3  # Reset, update and candidate.
GATE_RUNS = NUM_GATES + 1
STATES = ("sliced", "shared", "untyped")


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


class StateLayout(NamedTuple):
    """How a token's memory is put together from earlier states. The fields are the arguments of `MageGru`."""

    sequential_size: int
    edge_sizes: tuple[int, ...]
    state: str

    @property
    def hidden_size(self) -> int:
        return self.sequential_size + sum(self.edge_sizes)

    @property
    def states_per_memory(self) -> int:
        """A shared state's memory holds the previous token's whole state, and then one for each edge type."""
        return 1 + len(self.edge_sizes) if self.state == "shared" else 1

    @property
    def memory_size(self) -> int:
        return self.states_per_memory * self.hidden_size

    @property
    def sequential_width(self) -> int:
        """How much of the previous token's state goes into the memory."""
        return self.sequential_size if self.state == "sliced" else self.hidden_size

    @property
    def carries_mean(self) -> bool:
        """Where edges bring whole states, carrying their sum on would grow exponentially along the text."""
        return self.state != "sliced" and bool(self.edge_sizes)

    @property
    def averages_slices(self) -> bool:
        """Slices of one type that meet at a token are averaged. Their sum could double the state at each such token."""
        return self.state == "sliced" and bool(self.edge_sizes)

    @property
    def edge_slices(self) -> list[EdgeSlice]:
        """One for each edge type."""
        edge_slices = []
        for edge_type, width in enumerate(self.edge_sizes):
            if self.state == "sliced":
                start = self.sequential_size + sum(self.edge_sizes[:edge_type])
                edge_slices.append(EdgeSlice(source_start=start, target_start=start, width=width))
            else:
                start = (1 + edge_type) * self.hidden_size if self.state == "shared" else 0
                edge_slices.append(EdgeSlice(source_start=0, target_start=start, width=self.hidden_size))
        return edge_slices


class ScanWeights(NamedTuple):
    """Rows are in the order reset, update, candidate."""

    input_weight: Tensor  # [directions, 3 × hidden_size, input_size]
    input_bias: Tensor  # [directions, 3 × hidden_size]
    memory_weight: Tensor  # [directions, 3 × hidden_size, memory_size]
    candidate_bias: Tensor  # [directions, hidden_size]


class ScanCall(NamedTuple):
    """A batch with at least one token. The tensors are contiguous and on one device, and the floats of one dtype."""

    inputs: Tensor  # [batch, tokens, input_size]; the padding may hold anything
    initial_state: Tensor  # [directions, batch, hidden_size]
    weights: ScanWeights
    graph: ScanGraph
    layout: StateLayout


class Activations(NamedTuple):
    """What the backward pass needs. Each scan keeps the tokens in an order of its own."""

    gates: Tensor  # [directions, batch × tokens, 4 × hidden_size]
    memories: Tensor  # [directions, batch × tokens, memory_size]


class ScanGrads(NamedTuple):
    inputs: Tensor
    initial_state: Tensor
    weights: ScanWeights


class Scan(NamedTuple):
    """One way to run the recurrence. States and their gradients are [batch, tokens, directions, hidden_size].

    `forward` is told whether to keep its activations. If not, those that it returns are of no use.
    """

    forward: Callable[[ScanCall, bool], tuple[Tensor, Activations]]
    backward: Callable[[ScanCall, Activations, Tensor], ScanGrads]


def padding_mask(call: ScanCall) -> Tensor:
    """[batch, tokens], true past each row's length."""
    positions = torch.arange(call.inputs.shape[1], device=call.inputs.device)
    return positions >= call.graph.lengths[:, None]
