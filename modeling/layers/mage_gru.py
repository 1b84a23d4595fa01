"""MAGE-GRU (Dhingra et al., 2017): a GRU that also remembers along typed edges."""

from collections.abc import Callable, Sequence
from functools import cache

import torch
from torch import Tensor, nn

from ..common.errors import InputError
from .scan_graph import EdgeSlice, ScanGraph, ScanWeights, build_graph, checked_lengths
from .scan_portable import portable_scan

Scan = Callable[[Tensor, ScanWeights, ScanGraph], Tensor]

NUM_GATES = 3  # Reset, update and candidate.


@cache
def _load_compiled_scan() -> Scan | None:
    """None without Numba, as where a checkpoint's code runs without edgewise."""
    try:
        from .scan_compiled import compiled_scan
    except ImportError:
        return None
    return compiled_scan


class MageGru(nn.Module):
    """A batch-first recurrent layer whose state has one slice for word order and one for each type of edge.

    At each token the memory `g` joins the sequential slice of the previous token with, for each edge type, the summed
    slices of the tokens whose edges arrive there. Then, with biases:

        r = σ(W_r x + U_r g)    z = σ(W_z x + U_z g)    n = tanh(W_n x + r ⊙ U_n g)    h = (1 − z) ⊙ g + z ⊙ n

    Args:
        input_size: Features of each input token.
        sequential_size: Width of the slice that follows word order.
        edge_sizes: Width of each edge type's slice. With none, the layer is a GRU.
        bidirectional: Also read backward, with separate weights.
        state: `"sliced"` is MAGE. The paper's baselines send the whole state along each edge: `"shared"` keeps the
            edge types apart in the gates, and `"untyped"` (DAG-RNN) sums all predecessors. Both put the
            predecessors' mean in place of the last `g`, since their sum would overflow.
        scan: `"auto"` runs the compiled loop for float32 on the CPU, and `"portable"` always runs plain PyTorch.

    Example:
        >>> layer = MageGru(32, sequential_size=48, edge_sizes=(16,))
        >>> layer(torch.randn(1, 9, 32), torch.tensor([[[0, 7, 0], [-1, -1, -1]]])).shape
        torch.Size([1, 9, 128])
    """

    def __init__(
        self,
        input_size: int,
        sequential_size: int = 48,
        edge_sizes: Sequence[int] = (16,),
        bidirectional: bool = True,
        *,
        state: str = "sliced",
        scan: str = "auto",
    ) -> None:
        super().__init__()
        if min(input_size, sequential_size, *edge_sizes) < 1:
            raise InputError(f"sizes must be positive; got {input_size=}, {sequential_size=}, {edge_sizes=}")
        if scan not in ("auto", "portable"):
            raise InputError(f"scan must be 'auto' or 'portable'; got {scan!r}")
        self.input_size = input_size
        self.sequential_size = sequential_size
        self.edge_sizes = tuple(edge_sizes)
        self.hidden_size = sequential_size + sum(edge_sizes)
        self.bidirectional = bidirectional
        self.state = state
        self.scan = scan
        self._edge_slices = _edge_slices(state, sequential_size, self.edge_sizes)

        directions = 2 if bidirectional else 1
        gates_size = NUM_GATES * self.hidden_size
        memory_size = self._edge_slices[-1].in_memory.stop if self._edge_slices else self.hidden_size
        self.input_weight = nn.Parameter(torch.empty(directions, gates_size, input_size))
        self.input_bias = nn.Parameter(torch.empty(directions, gates_size))
        self.memory_weight = nn.Parameter(torch.empty(directions, gates_size, memory_size))
        self.candidate_bias = nn.Parameter(torch.empty(directions, self.hidden_size))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """As `torch.nn.GRU` does."""
        bound = self.hidden_size**-0.5
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -bound, bound)

    def forward(self, inputs: Tensor, edges: Tensor | None = None, lengths: Tensor | list[int] | None = None) -> Tensor:
        """Read a batch.

        Args:
            inputs: [batch, tokens, input_size].
            edges: [batch, edges, 3] of (source, target, type), padded with -1. Give each link once, either way round:
                reading forward it leads from the earlier token to the later, and reading backward the other way.
            lengths: [batch], the real tokens at the start of each row.

        Returns:
            [batch, tokens, directions × hidden_size], forward first, and zero in the padding.
        """
        if inputs.ndim != 3 or inputs.shape[-1] != self.input_size:
            raise InputError(f"inputs must have shape [B, T, {self.input_size}]; got {list(inputs.shape)}")
        batch_size, num_steps, _ = inputs.shape
        output_size = self.candidate_bias.numel()
        lengths = checked_lengths(lengths, batch_size, num_steps)
        sequential_width = self.sequential_size if self.state == "sliced" else self.hidden_size
        graph = build_graph(edges, lengths, sequential_width, self._edge_slices)
        if not lengths.any():
            return inputs.new_zeros(batch_size, num_steps, output_size)

        tokens = inputs.flatten(0, 1)
        if int(lengths.min()) == num_steps:
            return self._run_scan(tokens, graph).view(batch_size, num_steps, output_size)

        is_real = torch.arange(num_steps) < lengths[:, None]
        real_indices = is_real.flatten().nonzero()[:, 0].to(inputs.device)
        real_states = self._run_scan(tokens.index_select(0, real_indices), graph)
        states = real_states.new_zeros(len(tokens), output_size)
        states.index_copy_(0, real_indices, real_states)
        return states.view(batch_size, num_steps, output_size)

    def _run_scan(self, tokens: Tensor, graph: ScanGraph) -> Tensor:
        """[real tokens, input_size] to [real tokens, directions × hidden_size]."""
        weights = ScanWeights(self.input_weight, self.input_bias, self.memory_weight, self.candidate_bias)
        scan = self._choose_scan()
        with torch.autocast(self.input_weight.device.type, enabled=False):  # Rounding would add up along the text.
            states = scan(tokens.to(self.input_weight.dtype), weights, graph)
        return states.flatten(1)

    def _choose_scan(self) -> Scan:
        if self.scan == "auto" and self.input_weight.is_cpu and self.input_weight.dtype == torch.float32:
            return _load_compiled_scan() or portable_scan
        return portable_scan

    def extra_repr(self) -> str:
        return (
            f"{self.input_size}, sequential_size={self.sequential_size}, edge_sizes={self.edge_sizes}, "
            f"bidirectional={self.bidirectional}, state={self.state!r}"
        )


def _edge_slices(state: str, sequential_size: int, edge_sizes: tuple[int, ...]) -> tuple[EdgeSlice, ...]:
    """For each edge type, what it takes from its source's state and where that goes in its target's memory."""
    if state not in ("sliced", "shared", "untyped"):
        raise InputError(f"state must be 'sliced', 'shared' or 'untyped'; got {state!r}")
    hidden_size = sequential_size + sum(edge_sizes)
    edge_slices = []
    for edge_type, width in enumerate(edge_sizes):
        if state == "sliced":
            start = sequential_size + sum(edge_sizes[:edge_type])
            edge_slices.append(EdgeSlice(source_start=start, target_start=start, width=width))
        elif state == "shared":  # The memory holds the previous token's whole state, and then one for each type.
            start = (1 + edge_type) * hidden_size
            edge_slices.append(EdgeSlice(source_start=0, target_start=start, width=hidden_size))
        else:
            edge_slices.append(EdgeSlice(source_start=0, target_start=0, width=hidden_size))
    return tuple(edge_slices)
