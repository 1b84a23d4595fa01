"""The MAGE scan on the CPU in float32: the compiled loops, spread over PyTorch's number of threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from .scan_graph import ScanGraph, ScanWeights
from .scan_kernels import Walk, scan_backward, scan_forward
from .scan_simd import TILE_ROWS, as_panels

# Below this many multiplications, starting a thread costs more than it saves.
MIN_THREADED_WORK = 20_000_000
# Weights this small stay in the cache, so a few rows at a time cost no more, and the processor can prefetch them.
CACHED_WEIGHT_BYTES = 128 << 10


def compiled_scan(tokens: Tensor, weights: ScanWeights, graph: ScanGraph) -> Tensor:
    """`tokens` [N, D] to states [N, directions, H]."""
    threads = torch.get_num_threads() if len(tokens) * weights.memory_weight.numel() >= MIN_THREADED_WORK else 1
    walks = _plan_walks(graph, weights.memory_weight, threads)
    states: Tensor = _Scan.apply(walks, threads, tokens, *weights)  # type: ignore[no-untyped-call]
    return states


def _plan_walks(graph: ScanGraph, weight: Tensor, threads: int) -> list[Walk]:
    lengths, starts = graph.lengths.numpy(), graph.starts.numpy()
    longest_first = np.argsort(-lengths, kind="stable")
    directions = len(weight)
    if weight[0].nbytes <= CACHED_WEIGHT_BYTES:
        groups = np.split(longest_first, range(TILE_ROWS, len(lengths), TILE_ROWS))
    else:
        count = max(1, min(threads // directions, len(lengths) // TILE_ROWS))
        groups = [longest_first[start::count] for start in range(count)]
    slices = np.array(graph.slices, np.int64).reshape(-1, 3)[graph.types.numpy()]
    walks, wiring = [], (graph.sequential_width, graph.carries_mean)
    for direction in range(directions):
        sources, targets = (ends.numpy() for ends in graph.ends(direction))
        edges = np.column_stack([sources, slices])[np.argsort(targets, kind="stable")]
        edge_starts = np.bincount(targets + 1, minlength=lengths.sum() + 1).cumsum()
        first_tokens = starts + direction * (lengths - 1)
        for rows in groups:
            walks.append(Walk(direction, first_tokens[rows], lengths[rows], edge_starts, edges, *wiring))
    return walks


def _run(task: Callable[[Walk], None], walks: list[Walk], threads: int) -> None:
    remaining = iter(walks)  # Each thread takes the next walk when it is free.

    def work() -> None:
        for walk in remaining:
            task(walk)

    with ThreadPoolExecutor(threads) as pool:
        others = [pool.submit(work) for _ in range(min(threads, len(walks)) - 1)]
        work()
        for other in others:
            other.result()


def _empty(*shape: int) -> Tensor:
    """NumPy asks for huge pages where PyTorch does not, and page faults are a large part of the time."""
    return torch.from_numpy(np.empty(shape, np.float32))


class _Scan(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, walks: list[Walk], threads: int, tokens: Tensor, *parameters: Tensor) -> Tensor:
        weights = ScanWeights(*(parameter.detach().contiguous() for parameter in parameters))
        directions, size = weights.candidate_bias.shape
        widths = weights.memory_weight.shape[-1], 4 * size
        memories, gates = (_empty(directions, len(tokens), width) for width in widths)
        states = _empty(len(tokens), directions, size)
        for direction in range(directions):
            torch.mm(tokens, weights.input_weight[direction].T, out=gates[direction, :, : 3 * size])

        panels = [as_panels(matrix.T) for matrix in weights.memory_weight.numpy()]
        biases = torch.cat([weights.input_bias, weights.candidate_bias], dim=1).numpy()
        arrays = [tensor.numpy() for tensor in (memories, gates, states)]
        _run(lambda walk: scan_forward(walk, panels[walk.direction], biases[walk.direction], *arrays), walks, threads)
        ctx.save_for_backward(tokens, weights.input_weight, weights.memory_weight, memories, gates)
        ctx.walks, ctx.threads = walks, threads
        return states

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, output_grads: Tensor) -> tuple[Tensor | None, ...]:
        tokens, input_weight, memory_weight, memories, gates = ctx.saved_tensors
        size = output_grads.shape[-1]
        state_grads, gate_grads = _empty(*output_grads.shape).copy_(output_grads), _empty(*gates.shape)
        panels = [as_panels(matrix) for matrix in memory_weight.numpy()]
        arrays = [tensor.numpy() for tensor in (memories, gates, state_grads, gate_grads)]
        _run(lambda walk: scan_backward(walk, panels[walk.direction], *arrays), ctx.walks, ctx.threads)

        token_grads = _empty(*tokens.shape)
        input_grads, memory_grads = torch.empty_like(input_weight), torch.empty_like(memory_weight)
        for direction, (grads, memory) in enumerate(zip(gate_grads, memories, strict=True)):
            token_grads.addmm_(grads[:, : 3 * size], input_weight[direction], beta=direction)
            torch.mm(grads[:, : 3 * size].T, tokens, out=input_grads[direction])
            torch.mm(grads[:, : 2 * size].T, memory, out=memory_grads[direction, : 2 * size])
            torch.mm(grads[:, 3 * size :].T, memory, out=memory_grads[direction, 2 * size :])
        input_bias_grads, candidate_bias_grads = gate_grads.sum(1).split(3 * size, dim=1)
        return None, None, token_grads, input_grads, input_bias_grads, memory_grads, candidate_bias_grads
