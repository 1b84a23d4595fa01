"""The scan under PyTorch's compilers, the graph's checks as a GPU makes them, and Numba without a cache."""

import errno
import io

import numba
import pytest
import torch
from host_waits import count_step
from numba.core import caching

from edgewise.modeling import InputError, MageGru
from edgewise.modeling.layers.scan import graph as scan_graph
from edgewise.modeling.layers.scan.compiled import kernels as scan_kernels

EXAMPLE = (torch.linspace(-1, 1, 72).view(2, 9, 4), torch.tensor([[[0, 7, 0]], [[1, 2, 0]]]), torch.tensor([9, 4]))
OTHER_EDGES = (EXAMPLE[0], torch.tensor([[[1, 5, 0]], [[-1, -1, -1]]]), torch.tensor([6, 9]))
OTHER_SHAPES = (
    torch.linspace(-1, 1, 60).view(3, 5, 4),
    torch.tensor([[[0, 3, 0], [1, 3, 0]]] * 3),
    torch.full((3,), 4),
)


def compiled(layer):
    torch.compiler.reset()
    return torch.compile(layer, backend="aot_eager", fullgraph=True, dynamic=True)


def exported(layer):
    free = torch.export.Dim.AUTO
    with torch.no_grad():
        shapes = [{0: free, 1: free}, {0: free, 1: free}, {0: free}]
        return torch.export.export(layer, OTHER_SHAPES, dynamic_shapes=shapes).module()


def traced(layer):
    return torch.jit.trace(layer, EXAMPLE)


@pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("convert", [compiled, exported, traced])
def test_a_converted_layer_follows_the_edges_that_it_is_given(convert):
    layer = MageGru(4, 4, (4,))
    converted = convert(layer)
    for batch in (EXAMPLE, OTHER_EDGES, OTHER_SHAPES):
        results = []
        for read in (converted, layer):
            states = read(*batch)
            results.append([states, *torch.autograd.grad(states.sum(), list(read.parameters()))])
        torch.testing.assert_close(*results)
    with pytest.raises((InputError, RuntimeError), match="out of range: that row has 3 tokens"):
        converted(*OTHER_SHAPES[:2], torch.full((3,), 3))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_onnx_is_refused():
    with pytest.raises(InputError, match="cannot be exported to ONNX"):
        torch.onnx.export(MageGru(4), EXAMPLE, io.BytesIO(), dynamo=False)


@pytest.mark.parametrize("edge_sizes", [(), (3,)])
def test_the_operator_keeps_to_what_it_declares(edge_sizes):
    layer = MageGru(4, 2, edge_sizes)
    inputs, edges, _ = EXAMPLE
    graph = scan_graph.plan_graph(inputs, edges if edge_sizes else None, None, len(edge_sizes))
    floats = [inputs, torch.zeros(2, 2, layer.hidden_size), *layer.parameters()]
    arguments = (floats, list(graph), 2, list(edge_sizes), "sliced", "auto", True)
    checks = ("test_schema", "test_autograd_registration", "test_faketensor")
    assert set(torch.library.opcheck(torch.ops.edgewise.mage_scan, arguments, test_utils=checks).values()) == {
        "SUCCESS"
    }


@pytest.mark.parametrize(
    ("edge", "length"),
    [
        ((0, 4, 0), 4),
        ((-1, 2, 0), 4),
        ((2, 2, 0), 4),
        ((0, 2, 1), 4),
        ((0, 2, -1), 4),
        ((-1, -1, -2), 4),
        ((0, 1, 0), 7),
    ],
)
def test_what_the_cpu_refuses_fails_the_assertion_for_a_gpu(edge, length):
    edges, lengths = torch.tensor([[edge]]), torch.tensor([length])
    with pytest.raises(InputError):
        scan_graph.plan_graph(torch.empty(1, 6), edges, lengths, num_types=1)
    with pytest.raises(RuntimeError, match="out of range; run the batch on the CPU"):
        scan_graph.assert_on_device(edges, lengths, num_steps=6, num_types=1)


def test_planning_on_a_gpu_never_waits():
    _, edges, lengths = OTHER_EDGES
    checking = count_step(lambda: scan_graph.assert_on_device(edges, lengths, num_steps=9, num_types=1))
    sorting = count_step(lambda: scan_graph.sort_edges(edges, num_steps=9, num_types=1))
    assert checking.waits == sorting.waits == []
    assert checking.launches + sorting.launches <= 43


def test_a_graph_that_was_planned_for_something_else_is_refused():
    inputs, edges, lengths = EXAMPLE
    graph = scan_graph.plan_graph(inputs, edges, lengths, num_types=1)
    with pytest.raises(InputError, match="another batch"):
        MageGru(4)(inputs[:, :5], graph)
    with pytest.raises(InputError, match="other edge types"):
        MageGru(4, edge_sizes=())(inputs, graph)


def double(number):
    return 2 * number


def test_a_kernel_runs_where_numba_has_no_folder_for_its_cache(monkeypatch):
    def refuse(_):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    with pytest.raises(RuntimeError, match="cannot cache"):
        numba.njit(cache=True)(double)
    assert scan_kernels._kernel(double)(2) == 4


def test_a_kernel_runs_where_the_disk_is_full(monkeypatch, tmp_path):
    attempts = []

    def refuse(*_):
        attempts.append("save")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(caching.IndexDataCacheFile, "save", refuse)
    assert scan_kernels._kernel(double)(2) == 4
    assert attempts == ["save"]
