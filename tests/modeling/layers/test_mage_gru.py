import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from edgewise.modeling import InputError, MageGru
from edgewise.modeling.layers.mage_gru import plain_scan
from edgewise.modeling.layers.scan import choice as scan_choice

SCANS = ["auto", "portable"]


def literal(layer, inputs, edges, lengths, initial_state):
    outputs = inputs.new_zeros(*inputs.shape[:2], layer.candidate_bias.numel())
    for row, length in enumerate(lengths):
        if length:
            row_edges = [edge for edge in edges[row].tolist() if edge != [-1, -1, -1]]
            halves = []
            for direction, state in enumerate(initial_state[:, row]):
                halves.append(plain_scan(layer, direction, inputs[row, :length], row_edges, state))
            outputs[row, :length] = torch.cat(halves, dim=-1)
    return outputs


@st.composite
def graphs(draw):
    edge_sizes = draw(st.lists(st.integers(1, 9), max_size=3))
    lengths = draw(st.lists(st.integers(0, 7), min_size=1, max_size=6).filter(any))
    edges = torch.full((len(lengths), 8, 3), -1)
    for row, length in enumerate(lengths):
        if length > 1 and edge_sizes:
            for slot in draw(st.sets(st.integers(0, 7))):
                ends = draw(st.lists(st.integers(0, length - 1), min_size=2, max_size=2, unique=True))
                edges[row, slot] = torch.tensor([*ends, draw(st.integers(0, len(edge_sizes) - 1))])
    return edge_sizes, lengths, edges


def values_and_gradients(layer, read, *inputs):
    outputs = read(*inputs)
    weights = torch.linspace(-1, 1, outputs.numel()).view_as(outputs)
    return outputs, *torch.autograd.grad((outputs * weights).sum(), [*inputs, *layer.parameters()])


@pytest.mark.parametrize("state", ["sliced", "shared", "untyped"])
@pytest.mark.parametrize("scan", SCANS)
@given(graph=graphs(), sequential_size=st.integers(1, 20), bidirectional=st.booleans(), padding=st.integers(0, 2))
def test_scan_equals_the_equations(scan, state, graph, sequential_size, bidirectional, padding):
    edge_sizes, lengths, edges = graph
    torch.manual_seed(0)
    layer = MageGru(5, sequential_size, edge_sizes, bidirectional, state=state, scan=scan)
    inputs = torch.randn(len(lengths), max(lengths) + padding, 5, requires_grad=True)
    first = torch.randn(1 + bidirectional, len(lengths), layer.hidden_size, requires_grad=True)
    actual = values_and_gradients(layer, lambda x, h: layer(x, edges, lengths, initial_state=h), inputs, first)
    expected = values_and_gradients(layer, lambda x, h: literal(layer, x, edges, lengths, h), inputs, first)
    torch.testing.assert_close(actual, expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("state", ["sliced", "shared", "untyped"])
@pytest.mark.parametrize("scan", SCANS)
@pytest.mark.parametrize("distances", [[2], [2, 2], [1, 2], range(1, 300)], ids=["chain", "twice", "nested", "all"])
def test_no_graph_makes_states_or_gradients_blow_up(scan, state, distances):
    layer = MageGru(4, 6, (2,), state=state, scan=scan)
    layer.input_bias.data[:, 8:16] = -2  # The update gate keeps most of what arrives.
    edges = torch.tensor([[[token - step, token, 0] for step in distances for token in range(step, 300)]])
    states = layer(torch.randn(1, 300, 4), edges)
    states.mean().backward()
    assert states.abs().max() <= 1 + 1e-5 and layer.memory_weight.grad.isfinite().all()


@pytest.mark.parametrize("state", ["sliced", "shared", "untyped"])
def test_a_link_counts_once_however_it_is_given(state):
    layer, inputs = MageGru(4, 6, (2, 3), state=state), torch.randn(1, 9, 4)
    once = [[0, 5, 0], [2, 5, 0], [0, 5, 1]]
    repeated = [*once, [5, 0, 0], [0, 5, 0], [5, 0, 1]]
    assert torch.equal(layer(inputs, torch.tensor([repeated])), layer(inputs, torch.tensor([once])))


@pytest.mark.parametrize("scan", SCANS)
def test_with_open_gates_the_untyped_state_is_dag_rnn_which_sums_its_predecessors(scan):
    layer = MageGru(4, 3, (1, 1), bidirectional=False, state="untyped", scan=scan)
    layer.input_bias.data[:, :10] = 100  # The reset gate and the update gate.
    inputs, predecessors = torch.randn(4, 4), [[], [0], [1, 0], [2, 0, 1]]
    w, u = layer.input_weight[0, 10:], layer.memory_weight[0, 10:]
    bias = layer.input_bias[0, 10:] + layer.candidate_bias[0]
    states = []
    for x, sources in zip(inputs, predecessors, strict=True):
        states.append(torch.tanh(w @ x + u @ sum((states[source] for source in sources), torch.zeros(5)) + bias))
    actual = layer(inputs[None], [[(0, 2, 0), (0, 3, 0), (1, 3, 1)]])
    torch.testing.assert_close(actual[0], torch.stack(states), atol=1e-5, rtol=0)


def test_edges_may_be_lists_of_any_length_or_an_array():
    layer, inputs = MageGru(4), torch.randn(3, 9, 4)
    padded = torch.tensor([[[0, 7, 0], [1, 2, 0]], [[-1] * 3] * 2, [[3, 5, 0], [-1] * 3]])
    expected = layer(inputs, padded)
    assert torch.equal(layer(inputs, [[(0, 7, 0), (1, 2, 0)], [], [[3, 5, 0]]]), expected)
    assert torch.equal(layer(inputs, padded.numpy()), expected)
    assert torch.equal(layer(inputs, [[], [], []]), layer(inputs))


@pytest.mark.parametrize("edges", [[[0, 7, 0]], [[[0, 7]]], [[[0, 7.5, 0]]], [[[0, 7, "is-a"]]], [], [5], 5])
def test_lists_that_are_not_edges_are_refused(edges):
    with pytest.raises(InputError, match="edges must"):
        MageGru(4)(torch.zeros(1, 9, 4), edges)


def gru_and_twin(scan="auto", bidirectional=True, **options):
    """An `nn.GRU`, and a `MageGru` without edge types that has the same weights."""
    gru = torch.nn.GRU(6, 19, batch_first=True, bidirectional=bidirectional, **options)
    twin = MageGru(6, 19, (), bidirectional, scan=scan, **options)
    sign = torch.tensor([1, -1, 1]).repeat_interleave(19)  # PyTorch's z keeps the old state; ours writes the new.
    with torch.no_grad():
        for index, (w, u, b_w, b_u) in enumerate(gru.all_weights):
            depth, direction = divmod(index, 1 + bidirectional)
            layer = [twin, *twin.upper_layers][depth]
            layer.input_weight[direction], layer.memory_weight[direction] = w * sign[:, None], u * sign[:, None]
            layer.input_bias[direction] = (b_w + torch.cat([b_u[:38], torch.zeros(19)])) * sign
            layer.candidate_bias[direction] = b_u[38:]
    return gru, twin


@pytest.mark.parametrize("scan", SCANS)
@pytest.mark.parametrize("scale", [1, 100])
def test_without_edge_types_it_is_a_gru(scan, scale):
    gru, layer = gru_and_twin(scan)
    inputs = scale * torch.randn(3, 40, 6)
    torch.testing.assert_close(layer(inputs), gru(inputs)[0], atol=3e-5, rtol=0)


@pytest.mark.parametrize("bidirectional", [True, False])
@pytest.mark.parametrize("lengths", [None, [7, 4, 1], [2, 7, 5]])
def test_stacks_packed_rows_and_both_end_states_are_those_of_a_gru(bidirectional, lengths):
    gru, layer = gru_and_twin(bidirectional=bidirectional, num_layers=3)
    inputs, initial_state = torch.randn(3, 7, 6), torch.randn(3 + 3 * bidirectional, 3, 19)
    if lengths:
        inputs = pack_padded_sequence(inputs, lengths, batch_first=True, enforce_sorted=lengths[0] == 7)
    actual = layer(inputs, initial_state=initial_state, return_final_state=True)
    assert type(actual[0]) is type(inputs)
    torch.testing.assert_close(actual, gru(inputs, initial_state), atol=1e-5, rtol=0)


def test_edges_count_a_packed_batch_in_its_order_before_packing():
    layer, inputs, lengths = MageGru(4, num_layers=2), torch.randn(2, 6, 4), [3, 6]
    edges = torch.tensor([[[0, 2, 0]], [[1, 5, 0]]])
    packed = layer(pack_padded_sequence(inputs, lengths, batch_first=True, enforce_sorted=False), edges)
    torch.testing.assert_close(pad_packed_sequence(packed, batch_first=True)[0], layer(inputs, edges, lengths))


def test_dropout_acts_between_layers_and_only_in_training():
    gru, layer = gru_and_twin(num_layers=2, dropout=1.0)
    inputs = torch.randn(2, 5, 6)
    for is_training in (True, False):
        torch.testing.assert_close(layer.train(is_training)(inputs), gru.train(is_training)(inputs)[0])
    with pytest.warns(UserWarning, match="between layers"):
        MageGru(4, dropout=0.5)


@pytest.mark.parametrize("scan", SCANS)
@pytest.mark.parametrize(("batch_size", "num_steps"), [(2, 3), (2, 0), (0, 3)])
def test_a_row_without_tokens_keeps_its_initial_state(scan, batch_size, num_steps):
    layer, initial_state = MageGru(4, scan=scan), torch.randn(2, batch_size, 64)
    inputs, lengths = torch.ones(batch_size, num_steps, 4), torch.zeros(batch_size, dtype=torch.long)
    states, final_state = layer(inputs, None, lengths, initial_state=initial_state, return_final_state=True)
    states.sum().backward()
    assert states.shape == (batch_size, num_steps, 128)
    assert not states.any() and not layer.memory_weight.grad.any()
    assert torch.equal(final_state, initial_state)


@pytest.mark.parametrize("state", ["sliced", "shared"])
def test_blocks_and_tiles_of_the_compiled_scan_leave_nothing_out(state):
    """More rows than a task takes, more tokens than a block, and sizes that fill no tile."""
    layer = MageGru(70, 45, (22,), state=state)
    inputs, lengths = torch.randn(53, 11, 70, requires_grad=True), torch.randint(4, 12, (53,))
    edges = torch.tensor([[[0, 3, 0], [1, 3, 0]]]).expand(53, 2, 3)
    compiled = values_and_gradients(layer, lambda x: layer(x, edges, lengths), inputs)
    with torch.no_grad():
        assert torch.equal(layer(inputs, edges, lengths), compiled[0])
    layer.scan = "portable"
    portable = values_and_gradients(layer, lambda x: layer(x, edges, lengths), inputs)
    torch.testing.assert_close(compiled, portable, atol=2e-4, rtol=1e-4)


@pytest.mark.parametrize("scan", SCANS)
def test_padding_and_batch_order_change_nothing(scan):
    layer = MageGru(4, scan=scan)
    inputs, lengths = torch.randn(3, 9, 4), torch.tensor([4, 9, 6])
    edges = torch.tensor([[[0, 3, 0], [-1, -1, -1]], [[8, 1, 0], [2, 8, 0]], [[-1, -1, -1], [1, 5, 0]]])
    inputs[0, 4:] = torch.nan
    together = layer(inputs, edges, lengths)
    torch.testing.assert_close(layer(inputs.flip(0), edges.flip(0), lengths.flip(0)), together.flip(0))
    torch.testing.assert_close(layer(inputs[:1, :4], edges[:1, :1]), together[:1, :4])
    assert not together[0, 4:].any()


def test_rows_spread_over_threads_give_the_same_result(monkeypatch):
    layer, inputs = MageGru(4), torch.randn(19, 90, 4, requires_grad=True)
    lengths, edges = torch.randint(60, 91, (19,)), torch.tensor([[[3, 50, 0]]]).expand(19, 1, 3)
    results = []
    for threads in (1, 8):
        monkeypatch.setattr(torch, "get_num_threads", lambda threads=threads: threads)
        results.append(values_and_gradients(layer, lambda x: layer(x, edges, lengths), inputs))
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-4)  # The weights' gradients are summed in other groups.


def test_float32_on_the_cpu_runs_the_compiled_scan_also_under_autocast(monkeypatch):
    monkeypatch.setattr(scan_choice, "PORTABLE_SCAN", None)
    layer, inputs = MageGru(4), torch.randn(2, 5, 4)
    with torch.autocast("cpu", torch.bfloat16):
        narrow = layer(inputs)
    torch.testing.assert_close(narrow, layer(inputs), atol=0.02, rtol=0)


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float64, 1e-5), (torch.bfloat16, 0.03)])
def test_other_dtypes_give_their_own_back(dtype, tolerance):
    layer, inputs, edges = MageGru(4), torch.randn(1, 5, 4), torch.tensor([[[0, 3, 0]]])
    expected = layer(inputs, edges)
    outputs = layer.to(dtype)(inputs.to(dtype), edges)
    outputs.sum().backward()
    assert outputs.dtype == layer.memory_weight.grad.dtype == dtype
    torch.testing.assert_close(outputs.float(), expected, atol=tolerance, rtol=0)


@pytest.mark.parametrize("scan", SCANS)
def test_a_nan_is_not_hidden(scan):
    assert MageGru(1, scan=scan)(torch.tensor([[[torch.nan]]])).isnan().all()


@pytest.mark.parametrize("scan", SCANS)
@pytest.mark.parametrize(
    ("edge", "message"),
    [
        ((0, 4, 0), "out of range: that row has 4 tokens"),
        ((2**40, 1, 0), "out of range"),
        ((-1, 2, 0), "out of range"),
        ((2, 2, 0), "to itself"),
        ((0, 2, 1), "has 1 edge types"),
        ((0, 2, -1), "has 1 edge types"),
    ],
)
def test_a_bad_edge_is_named(scan, edge, message):
    with pytest.raises(InputError, match=rf"edges\[1, 0\].*{message}"):
        MageGru(3, scan=scan)(torch.zeros(2, 6, 3), torch.tensor([[(0, 5, 0)], [edge]]), [6, 4])


@pytest.mark.parametrize("lengths", [[7, 1], [-1, 2], [3], [1.5, 2.0]])
def test_bad_lengths_are_refused(lengths):
    with pytest.raises(InputError, match="lengths must"):
        MageGru(3)(torch.zeros(2, 6, 3), None, lengths)


def test_a_state_in_the_wrong_place_or_shape_is_refused():
    layer, inputs = MageGru(3), torch.zeros(5, 6, 3)
    with pytest.raises(InputError, match="by name, as initial_state"):
        layer(inputs, torch.zeros(2, 5, 64))
    with pytest.raises(InputError, match=r"shape \[2, 5, 64\]; got \[1, 5, 64\]"):
        layer(inputs, initial_state=torch.zeros(1, 5, 64))
    with pytest.raises(InputError, match="have their own"):
        layer(pack_padded_sequence(inputs, [6] * 5, batch_first=True), lengths=[6] * 5)
