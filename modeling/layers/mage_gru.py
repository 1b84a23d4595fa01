"""MAGE-GRU (Dhingra et al., 2017): a GRU that also remembers along typed edges."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate

import torch
from torch import Tensor, nn

from ..common.errors import InputError
from .scan_graph import ScanGraph, ScanWeights, Slice, build_graph, checked_lengths
from .scan_portable import portable_scan

Scan = Callable[[Tensor, ScanWeights, ScanGraph], Tensor]


@cache
def _load_compiled_scan() -> Scan | None:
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
        self.input_size, self.sequential_size, self.edge_sizes = input_size, sequential_size, tuple(edge_sizes)
        self.bidirectional, self.state, self.scan = bidirectional, state, scan
        self.hidden_size = size = sequential_size + sum(edge_sizes)
        self._slices = _wire(state, sequential_size, self.edge_sizes)
        memory_size = max((piece.write + piece.width for piece in self._slices), default=size)

        directions = 2 if bidirectional else 1
        self.input_weight = nn.Parameter(torch.empty(directions, 3 * size, input_size))
        self.input_bias = nn.Parameter(torch.empty(directions, 3 * size))
        self.memory_weight = nn.Parameter(torch.empty(directions, 3 * size, memory_size))
        self.candidate_bias = nn.Parameter(torch.empty(directions, size))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        bound = self.hidden_size**-0.5
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -bound, bound)

    def forward(self, inputs: Tensor, edges: Tensor | None = None, lengths: Tensor | list[int] | None = None) -> Tensor:
        """Read a batch.

        Args:
            inputs: [B, T, input_size].
            edges: [B, E, 3] of (source, target, type), padded with -1. Give each link once, either way round: reading
                forward it leads from the earlier token to the later, and reading backward the other way.
            lengths: [B], the real tokens at the start of each row.

        Returns:
            [B, T, directions × hidden_size], forward first, and zero in the padding.
        """
        if inputs.ndim != 3 or inputs.shape[-1] != self.input_size:
            raise InputError(f"inputs must have shape [B, T, {self.input_size}]; got {list(inputs.shape)}")
        batch_size, steps, _ = inputs.shape
        lengths = checked_lengths(lengths, batch_size, steps)
        sequential_width = self.sequential_size if self.state == "sliced" else self.hidden_size
        graph = build_graph(edges, lengths, sequential_width, self._slices)
        if not lengths.any():
            return inputs.new_zeros(batch_size, steps, self.candidate_bias.numel())

        tokens = inputs.flatten(0, 1)
        if int(lengths.min()) == steps:
            states = self._read(tokens, graph)
        else:
            real = (torch.arange(steps) < lengths[:, None]).flatten().nonzero()[:, 0].to(inputs.device)
            states = self._read(tokens.index_select(0, real), graph)
            states = states.new_zeros(len(tokens), states.shape[-1]).index_copy_(0, real, states)
        return states.view(batch_size, steps, -1)

    def _read(self, tokens: Tensor, graph: ScanGraph) -> Tensor:
        weights = ScanWeights(self.input_weight, self.input_bias, self.memory_weight, self.candidate_bias)
        device, dtype = self.input_weight.device, self.input_weight.dtype
        compilable = self.scan == "auto" and device.type == "cpu" and dtype == torch.float32
        scan = (_load_compiled_scan() if compilable else None) or portable_scan
        with torch.autocast(device.type, enabled=False):  # Rounding would add up along the recurrence.
            return scan(tokens.to(dtype), weights, graph).flatten(1)

    def extra_repr(self) -> str:
        settings = ("sequential_size", "edge_sizes", "bidirectional", "state")
        return ", ".join([str(self.input_size), *(f"{name}={getattr(self, name)!r}" for name in settings)])


def _wire(state: str, sequential_size: int, edge_sizes: tuple[int, ...]) -> tuple[Slice, ...]:
    *starts, size = accumulate(edge_sizes, initial=sequential_size)
    if state == "sliced":
        return tuple(Slice(start, start, width) for start, width in zip(starts, edge_sizes, strict=True))
    if state == "shared":
        return tuple(Slice(0, size * (1 + edge_type), size) for edge_type in range(len(edge_sizes)))
    if state == "untyped":
        return (Slice(0, 0, size),) * len(edge_sizes)
    raise InputError(f"state must be 'sliced', 'shared' or 'untyped'; got {state!r}")
