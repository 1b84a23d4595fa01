"""MAGE-GRU (Dhingra et al., 2017): a GRU that also remembers along typed edges.

A text with its edges is split into two directed acyclic graphs, one for each direction of reading. The state has one
slice for word order and one for each type of edge. Where a GRU takes the previous state, this cell takes a memory `g`,
which joins each slice from the token that its kind of edge comes from.

The first three functions are the method as the paper gives it, a token at a time. `MageGru` computes the same with the
fast scans in `scan/`, which are tested against them.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence, pad_packed_sequence

from ..common.errors import InputError
from .scan.dispatch import run_scan
from .scan.graph import FORWARD, Edges, ScanGraph, plan_graph
from .scan.interface import NUM_GATES, STATES, ScanCall, ScanWeights, StateLayout


def mage_cell(x: Tensor, g: Tensor, carried: Tensor, weights: ScanWeights) -> Tensor:
    """One token's state, from its input `x` and its memory `g`. In MAGE, `carried` is `g` itself."""
    w_r, w_z, w_n = weights.input_weight.chunk(NUM_GATES)
    u_r, u_z, u_n = weights.memory_weight.chunk(NUM_GATES)
    b_r, b_z, b_n = weights.input_bias.chunk(NUM_GATES)

    r = torch.sigmoid(w_r @ x + u_r @ g + b_r)  # The reset gate.
    z = torch.sigmoid(w_z @ x + u_z @ g + b_z)  # The update gate.
    n = torch.tanh(w_n @ x + b_n + r * (u_n @ g + weights.candidate_bias))  # The candidate state.
    return (1 - z) * carried + z * n


def gather_memory(previous: Tensor, arriving: list[list[Tensor]], layout: StateLayout) -> tuple[Tensor, Tensor]:
    """A token's memory `g`, and what the update gate may carry on.

    Args:
        previous: The state of the token before it.
        arriving: For each edge type, the states of the tokens whose edges arrive at it.
        layout: The slices' widths, and whether the state is sliced at all.
    """
    sums = [sum(states, torch.zeros_like(previous)) for states in arriving]
    if layout.state == "sliced":
        slices = [previous[: layout.sequential_size]]
        for edge_slice, total, states in zip(layout.edge_slices, sums, arriving, strict=True):
            slices.append(total[edge_slice.in_state] / max(len(states), 1))  # A sum could grow without bound.
        g = torch.cat(slices)
        return g, g

    # The paper's baselines, in which whole states travel along the edges.
    total = sum(sums, previous)
    g = torch.cat([previous, *sums]) if layout.state == "shared" else total
    return g, total / (1 + sum(map(len, arriving)))


def plain_scan(
    layer: "MageGru", direction: int, inputs: Tensor, edges: Iterable[Sequence[int]], initial_state: Tensor
) -> Tensor:
    """Read one text in one direction, with the weights of a `MageGru` of one layer.

    Args:
        layer: The weights and their layout.
        direction: 0 reads forward, and 1 backward.
        inputs: [tokens, input_size].
        edges: Triples of (source, target, type), without padding.
        initial_state: [hidden_size].

    Returns:
        The states, [tokens, hidden_size].
    """
    weights = ScanWeights(*[weight[direction] for weight in layer.scan_weights])
    neighbours = defaultdict(set)
    for source, target, edge_type in edges:
        neighbours[source, edge_type].add(target)
        neighbours[target, edge_type].add(source)

    states: dict[int, Tensor] = {}
    state = initial_state
    positions = range(len(inputs))
    for t in positions if direction == FORWARD else reversed(positions):
        arriving = []
        for edge_type in range(len(layer.edge_sizes)):  # An edge leads from the token that is read first.
            arriving.append([states[other] for other in neighbours[t, edge_type] if other in states])
        g, carried = gather_memory(state, arriving, layer.layout)
        state = states[t] = mage_cell(inputs[t], g, carried, weights)
    return torch.stack([states[t] for t in positions])


class MageGru(nn.Module):
    """A batch-first recurrent layer whose state has one slice for word order and one for each type of edge.

    At each token the memory `g` joins the sequential slice of the previous token with, for each edge type, the mean
    slice of the tokens whose edges arrive there, so that no graph can make the state grow. Then, with biases:

        r = σ(W_r x + U_r g)    z = σ(W_z x + U_z g)    n = tanh(W_n x + r ⊙ U_n g)    h = (1 − z) ⊙ g + z ⊙ n

    Args:
        input_size: Features of each input token.
        sequential_size: Width of the slice that follows word order.
        edge_sizes: Width of each edge type's slice. With none, the layer is a GRU.
        bidirectional: Also read backward, with separate weights.
        state: `"sliced"` is MAGE. The paper's baselines send the whole state along each edge: `"shared"` keeps the
            edge types apart in the gates, and `"untyped"` (DAG-RNN) gives the gates the sum of all predecessors. Both
            put the predecessors' mean in place of the last `g`, since carrying their sum on overflows.
        scan: `"auto"` runs a compiled loop, Numba's on the CPU and Triton's on an NVIDIA GPU. `"portable"` always runs
            plain PyTorch, as do float64 and other devices.
        num_layers: Layers to stack, each reading the states of the one below along the same edges.
        dropout: Dropout on the states between layers.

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
        num_layers: int = 1,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        if min(input_size, sequential_size, num_layers, *edge_sizes) < 1:
            raise InputError(
                f"sizes must be positive; got {input_size=}, {sequential_size=}, {edge_sizes=}, {num_layers=}"
            )
        if state not in STATES:
            raise InputError(f"state must be 'sliced', 'shared' or 'untyped'; got {state!r}")
        if scan not in ("auto", "portable"):
            raise InputError(f"scan must be 'auto' or 'portable'; got {scan!r}")
        if not 0 <= dropout <= 1:
            raise InputError(f"dropout must lie between 0 and 1; got {dropout}")
        if dropout and num_layers == 1:
            warnings.warn(f"dropout acts between layers, so {dropout=} does nothing with num_layers=1", stacklevel=2)
        self.input_size = input_size
        self.sequential_size = sequential_size
        self.edge_sizes = tuple(edge_sizes)
        self.hidden_size = sequential_size + sum(edge_sizes)
        self.bidirectional = bidirectional
        self.state = state
        self.scan = scan
        self.num_layers = num_layers
        self.dropout = dropout

        directions = 2 if bidirectional else 1
        gates_size = NUM_GATES * self.hidden_size
        self.input_weight = nn.Parameter(torch.empty(directions, gates_size, input_size))
        self.input_bias = nn.Parameter(torch.empty(directions, gates_size))
        self.memory_weight = nn.Parameter(torch.empty(directions, gates_size, self.layout.memory_size))
        self.candidate_bias = nn.Parameter(torch.empty(directions, self.hidden_size))
        self.reset_parameters()
        self.upper_layers = nn.ModuleList()
        for _ in range(num_layers - 1):
            layer = MageGru(directions * self.hidden_size, sequential_size, edge_sizes, bidirectional, state=state)
            self.upper_layers.append(layer)

    @property
    def layout(self) -> StateLayout:
        return StateLayout(self.sequential_size, self.edge_sizes, self.state)

    @property
    def scan_weights(self) -> ScanWeights:
        return ScanWeights(self.input_weight, self.input_bias, self.memory_weight, self.candidate_bias)

    def reset_parameters(self) -> None:
        """Draw the weights as `torch.nn.GRU` does."""
        bound = self.hidden_size**-0.5
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -bound, bound)

    def forward(
        self,
        inputs: Tensor | PackedSequence,
        edges: Edges | ScanGraph | None = None,
        lengths: Tensor | list[int] | None = None,
        initial_state: Tensor | None = None,
        return_final_state: bool = False,
    ) -> Any:
        """Read a batch. This never waits for a GPU, so a faulty edge that is on one fails an assertion there.

        Args:
            inputs: [batch, tokens, input_size], or a `PackedSequence`. Its rows count in their order before packing.
            edges: [batch, edges, 3] of (source, target, type), padded with -1, or a list of them for each row. Reading
                forward a link leads from the earlier token to the later, and reading backward the other way. It counts
                once, however often and whichever way round it is given.
                Our models, whose layers read one batch, give its `ScanGraph` instead.
            lengths: [batch], the real tokens at the start of each row.
            initial_state: [num_layers × directions, batch, hidden_size], as `nn.GRU` takes it. It stands for the token
                before the first, so with a sliced state only its sequential slice is read. By default, zeros.
            return_final_state: Also return the state after each row's last token, shaped like `initial_state`.

        Returns:
            The last layer's states, [batch, tokens, directions × hidden_size], forward first, and zero in the padding.
            They are packed if the inputs were. With `return_final_state`, a pair of these and the final state.
        """
        if torch.onnx.is_in_onnx_export():
            raise InputError("MageGru cannot be exported to ONNX, which has no operator that follows its edges")
        if lengths is not None and (isinstance(inputs, PackedSequence) or isinstance(edges, ScanGraph)):
            raise InputError("lengths cannot be given with a PackedSequence or a ScanGraph, which have their own")
        if isinstance(inputs, PackedSequence):
            states, lengths = _unpack(inputs)
        else:
            states = inputs
        self._check_shapes(states, edges, initial_state)
        graph = edges if isinstance(edges, ScanGraph) else plan_graph(states, edges, lengths, len(self.edge_sizes))

        directions = 2 if self.bidirectional else 1
        if initial_state is None:
            initial_state = self.input_weight.new_zeros(self.num_layers * directions, states.shape[0], self.hidden_size)
        layers: list[Any] = [self, *self.upper_layers]
        layer_initial_states = initial_state.split(directions) if self.num_layers > 1 else [initial_state]
        final_states = []
        for index, layer in enumerate(layers):
            if index > 0:
                states = nn.functional.dropout(states, self.dropout, self.training)
            states_by_direction = layer._read(states, layer_initial_states[index], graph, self.scan)
            states = states_by_direction.flatten(2)
            if return_final_state:
                final_states.append(_final_state(states_by_direction, layer_initial_states[index], graph.lengths))

        outputs = _pack_like(states, inputs) if isinstance(inputs, PackedSequence) else states
        return (outputs, torch.cat(final_states)) if return_final_state else outputs

    def _check_shapes(self, inputs: Tensor, edges: Edges | ScanGraph | None, initial_state: Tensor | None) -> None:
        if inputs.ndim != 3 or inputs.shape[-1] != self.input_size:
            raise InputError(f"inputs must have shape [B, T, {self.input_size}]; got {list(inputs.shape)}")
        batch_size, num_steps, _ = inputs.shape
        state_shape = [self.num_layers * len(self.candidate_bias), batch_size, self.hidden_size]
        if initial_state is not None and list(initial_state.shape) != state_shape:
            raise InputError(f"initial_state must have shape {state_shape}; got {list(initial_state.shape)}")
        if isinstance(edges, Tensor) and edges.is_floating_point() and list(edges.shape) == state_shape:
            raise InputError("the second argument is for edges; give a state by name, as initial_state=...")
        if isinstance(edges, ScanGraph) and edges.fan_ins.shape != (batch_size, 2 * num_steps, len(self.edge_sizes)):
            raise InputError(
                f"the graph was planned for another batch than this one of shape {list(inputs.shape)}, "
                f"or for other edge types than this layer's {len(self.edge_sizes)}"
            )

    def _read(self, inputs: Tensor, initial_state: Tensor, graph: ScanGraph, scan: str) -> Tensor:
        """This layer alone: [batch, tokens, directions, hidden_size]."""
        dtype = torch.promote_types(self.input_weight.dtype, torch.float32)  # Rounding would add up along the text.
        weights = ScanWeights(*[weight.to(dtype) for weight in self.scan_weights])
        call = ScanCall(inputs.to(dtype), initial_state.to(dtype), weights, graph, self.layout)
        return run_scan(call, scan).to(self.input_weight.dtype)

    def extra_repr(self) -> str:
        stack = f", num_layers={self.num_layers}, dropout={self.dropout}" if self.num_layers > 1 else ""
        return (
            f"{self.input_size}, sequential_size={self.sequential_size}, edge_sizes={self.edge_sizes}, "
            f"bidirectional={self.bidirectional}, state={self.state!r}{stack}"
        )


def _final_state(states: Tensor, initial_state: Tensor, lengths: Tensor) -> Tensor:
    """[directions, batch, hidden_size]. A row without tokens keeps its initial state."""
    initial_state = initial_state.to(states.dtype)
    if states.shape[1] == 0:
        return initial_state
    last_positions = (lengths - 1).clamp(min=0)[:, None, None].expand(-1, 1, states.shape[3])
    forward_state = states[:, :, 0].gather(1, last_positions)
    backward_state = states[:, 0, 1:]  # Empty if the layer reads one way.
    final_state = torch.cat([forward_state, backward_state], dim=1).transpose(0, 1)
    return torch.where(lengths[:, None] > 0, final_state, initial_state)


def _unpack(packed: PackedSequence) -> tuple[Tensor, Tensor]:
    """The padded rows and their lengths. Given the rows' order, `pad_packed_sequence` would wait for the GPU."""
    rows, lengths = pad_packed_sequence(PackedSequence(packed.data, packed.batch_sizes), batch_first=True)
    if packed.unsorted_indices is None:
        return rows, lengths
    lengths = lengths.to(rows.device, non_blocking=True)
    return rows.index_select(0, packed.unsorted_indices), lengths.index_select(0, packed.unsorted_indices)


def _pack_like(states: Tensor, packed: PackedSequence) -> PackedSequence:
    if packed.sorted_indices is not None:
        states = states.index_select(0, packed.sorted_indices)
    sorted_lengths = (packed.batch_sizes > torch.arange(len(states), device="cpu")[:, None]).sum(1)
    packed_states = pack_padded_sequence(states, sorted_lengths, batch_first=True).data
    return PackedSequence(packed_states, packed.batch_sizes, packed.sorted_indices, packed.unsorted_indices)
