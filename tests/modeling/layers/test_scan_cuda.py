"""The Triton scan on a GPU, against the portable scan in float64 on the CPU."""

import copy
from contextlib import contextmanager

import pytest
import torch
from torch.nn.utils.rnn import pack_padded_sequence

from edgewise.modeling import InputError, MageGru
from edgewise.modeling.layers.scan import choice as scan_choice

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(autouse=True)
def triton_or_nothing(monkeypatch):
    """A fall back to the portable scan would pass every comparison."""
    pytest.importorskip("triton")
    choose = scan_choice._load_triton_scan

    def choose_triton(*arguments):
        scan = choose(*arguments)
        assert scan is not scan_choice.PORTABLE_SCAN
        return scan

    monkeypatch.setattr(scan_choice, "_load_triton_scan", choose_triton)


def random_batch(layer, batch_size=5, num_steps=40):
    lengths = torch.randint(2, num_steps + 1, (batch_size,))
    sources = (torch.rand(batch_size, num_steps) * lengths[:, None]).long()
    targets = (torch.rand(batch_size, num_steps) * lengths[:, None]).long()
    edges = torch.stack([sources, targets, torch.randint_like(sources, max(1, len(layer.edge_sizes)))], dim=-1)
    lengths[0] = 0
    edges[(sources == targets) | (lengths[:, None] == 0) | (not layer.edge_sizes)] = -1
    inputs = torch.randn(batch_size, num_steps, layer.input_size)
    inputs[torch.arange(num_steps) >= lengths[:, None]] = torch.nan
    initial_state = torch.randn(layer.num_layers * (1 + layer.bidirectional), batch_size, layer.hidden_size)
    return inputs, edges, lengths, initial_state


def values_and_gradients(layer, batch):
    weight = layer.input_weight
    inputs, edges, lengths, initial_state = [part.to(weight.device) for part in batch]
    leaves = [part.detach().to(weight.dtype).requires_grad_() for part in (inputs, initial_state)]
    outputs = layer(leaves[0], edges, lengths, initial_state=leaves[1], return_final_state=True)
    loss = sum((part.flatten() * torch.linspace(-1, 1, part.numel(), device=part.device)).sum() for part in outputs)
    return [*outputs, *torch.autograd.grad(loss, [*leaves, *layer.parameters()])]


def assert_near_float64(layer, batch, actual, tolerance=1e-4):
    expected = values_and_gradients(copy.deepcopy(layer).to("cpu", torch.float64), batch)
    for index, (value, exact) in enumerate(zip(actual, expected, strict=True)):
        assert (value.cpu() - exact).norm() <= tolerance * exact.norm(), index


@contextmanager
def waits_are_errors():
    torch.cuda.set_sync_debug_mode("error")
    try:
        yield
    finally:
        torch.cuda.set_sync_debug_mode("default")


@pytest.mark.parametrize("state", ["sliced", "shared", "untyped"])
@pytest.mark.parametrize("sizes", [(5, (3, 2)), (48, (16,)), (130, (20,)), (192, (64,))], ids=str)
def test_it_equals_the_portable_scan(sizes, state):
    layer = MageGru(7, *sizes, state=state).cuda()
    batch = random_batch(layer)
    assert_near_float64(layer, batch, values_and_gradients(layer, batch))


@pytest.mark.parametrize("sizes", [(48, (16,)), (192, (64,))], ids=str)
def test_more_rows_than_processors_give_the_same_result_every_time(sizes):
    layer = MageGru(7, *sizes).cuda()
    batch = random_batch(layer, batch_size=301, num_steps=60)
    first = values_and_gradients(layer, batch)
    assert_near_float64(layer, batch, first)
    for _ in range(10):
        assert all(map(torch.equal, values_and_gradients(layer, batch), first))


def test_stacked_layers_that_read_one_way_without_edges():
    layer = MageGru(7, 33, (), bidirectional=False, num_layers=2).cuda()
    batch = random_batch(layer)
    assert_near_float64(layer, batch, values_and_gradients(layer, batch))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision(dtype):
    layer = MageGru(7).cuda()
    batch = random_batch(layer)
    with torch.autocast("cuda", dtype):
        assert_near_float64(layer, batch, values_and_gradients(layer, batch))
    results = values_and_gradients(layer.to(dtype), batch)
    assert {result.dtype for result in results} == {dtype}
    assert_near_float64(layer, batch, results, tolerance=0.02)


def test_a_step_never_waits_for_the_gpu():
    layer = MageGru(7, num_layers=2).cuda()
    batch = [part.cuda() for part in random_batch(layer)]
    packed = pack_padded_sequence(torch.randn(3, 6, 7, device="cuda"), [2, 6, 4], True, enforce_sorted=False)
    values_and_gradients(layer, batch)  # The first use has its trial.
    with waits_are_errors():
        values_and_gradients(layer, batch)
        layer(packed).data.sum().backward()


def test_edges_on_the_cpu_are_checked_there():
    layer = MageGru(7).cuda()
    inputs, edges, lengths, _ = random_batch(layer)
    expected = layer(inputs.cuda(), edges.cuda(), lengths.cuda())
    assert torch.equal(layer(inputs.cuda(), edges, lengths.tolist()), expected)
    with pytest.raises(InputError, match="out of range"):
        layer(inputs.cuda(), edges + 1000, lengths)


@pytest.mark.parametrize("mode", ["default", "reduce-overhead"])
def test_it_compiles_whole(mode):
    layer = MageGru(7).cuda()
    compiled = torch.compile(layer, fullgraph=True, mode=mode)
    for _ in range(4):  # CUDA graphs are recorded in the second step, and replayed after it.
        batch = random_batch(layer)
        torch.compiler.cudagraph_mark_step_begin()
        assert_near_float64(layer, batch, values_and_gradients(compiled, batch))
