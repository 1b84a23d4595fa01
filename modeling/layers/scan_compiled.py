"""The MAGE scan on the CPU in float32: the compiled loops, spread over PyTorch's number of threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from .scan_graph import FORWARD, ScanGraph, ScanWeights
from .scan_kernels import Integers, ScanTask, scan_backward, scan_forward
from .scan_simd import TILE_ROWS, as_panels

# Below this many multiplications, starting a thread costs more than it saves.
MIN_THREADED_WORK = 20_000_000
# Weights this small stay in the cache, so a few rows at a time cost no more, and the processor can prefetch them.
CACHED_WEIGHT_BYTES = 128 * 1024


def compiled_scan(tokens: Tensor, weights: ScanWeights, graph: ScanGraph) -> Tensor:
    """`tokens` [tokens, input_size] to states [tokens, directions, hidden_size]."""
    num_multiplications = len(tokens) * weights.memory_weight.numel()
    num_threads = torch.get_num_threads() if num_multiplications >= MIN_THREADED_WORK else 1
    tasks = _plan_tasks(graph, weights.memory_weight, num_threads)
    states: Tensor = _CompiledScan.apply(tasks, num_threads, tokens, *weights)  # type: ignore[no-untyped-call]
    return states


def _plan_tasks(graph: ScanGraph, memory_weight: Tensor, num_threads: int) -> list[ScanTask]:
    """Tasks write to different tokens or directions, so they may run in any order and at once."""
    lengths = graph.lengths.numpy()
    starts = graph.starts.numpy()
    row_groups = _group_rows(lengths, memory_weight, num_threads)
    tasks = []
    for direction in range(len(memory_weight)):
        edge_starts, edges = _edges_by_target(graph, direction)
        first_tokens = starts if direction == FORWARD else starts + lengths - 1
        for rows in row_groups:
            task = ScanTask(
                direction=direction,
                first_tokens=first_tokens[rows],
                lengths=lengths[rows],
                edge_starts=edge_starts,
                edges=edges,
                sequential_width=graph.sequential_width,
                carries_mean=graph.carries_mean,
            )
            tasks.append(task)
    return tasks


def _group_rows(lengths: Integers, memory_weight: Tensor, num_threads: int) -> list[Integers]:
    """Rows that advance together, each group longest first."""
    batch_size = len(lengths)
    longest_first = np.argsort(-lengths, kind="stable")
    if memory_weight[0].nbytes <= CACHED_WEIGHT_BYTES:
        return [longest_first[start : start + TILE_ROWS] for start in range(0, batch_size, TILE_ROWS)]

    # Each group fetches the weights at every step, so there are no more groups than the threads need.
    threads_per_direction = num_threads // len(memory_weight)
    num_groups = max(1, min(threads_per_direction, batch_size // TILE_ROWS))
    return [longest_first[start::num_groups] for start in range(num_groups)]


def _edges_by_target(graph: ScanGraph, direction: int) -> tuple[Integers, Integers]:
    """The `edge_starts` and `edges` of a `ScanTask`."""
    sources, targets = graph.ends(direction)
    slice_of_type = np.array(graph.edge_slices, np.int64).reshape(-1, 3)
    edges = np.column_stack([sources.numpy(), slice_of_type[graph.types.numpy()]])
    order = np.argsort(targets.numpy(), kind="stable")
    num_tokens = int(graph.lengths.sum())
    edge_starts = np.bincount(targets.numpy() + 1, minlength=num_tokens + 1).cumsum()
    return edge_starts, edges[order]


def _run_tasks(run_task: Callable[[ScanTask], None], tasks: list[ScanTask], num_threads: int) -> None:
    remaining = iter(tasks)  # Each thread, this one included, takes the next task when it is free.

    def run_remaining() -> None:
        for task in remaining:
            run_task(task)

    num_other_threads = min(num_threads, len(tasks)) - 1
    with ThreadPoolExecutor(num_threads) as pool:
        futures = [pool.submit(run_remaining) for _ in range(num_other_threads)]
        run_remaining()
        for future in futures:
            future.result()


def _empty(*shape: int) -> Tensor:
    """NumPy asks for huge pages where PyTorch does not, and page faults are a large part of the time."""
    return torch.from_numpy(np.empty(shape, np.float32))


class _CompiledScan(torch.autograd.Function):
    """Products over all tokens at once are PyTorch's, and only the recurrence is the kernels'.

    `scan_kernels` explains the four runs of `gates`.
    """

    @staticmethod
    def forward(ctx: Any, tasks: list[ScanTask], num_threads: int, tokens: Tensor, *parameters: Tensor) -> Tensor:
        weights = ScanWeights(*(parameter.detach().contiguous() for parameter in parameters))
        directions, size = weights.candidate_bias.shape
        num_tokens = len(tokens)
        memories = _empty(directions, num_tokens, weights.memory_weight.shape[-1])
        gates = _empty(directions, num_tokens, 4 * size)
        states = _empty(num_tokens, directions, size)
        for direction in range(directions):
            torch.mm(tokens, weights.input_weight[direction].T, out=gates[direction, :, : 3 * size])

        panels = [as_panels(matrix.T) for matrix in weights.memory_weight.numpy()]
        biases = torch.cat([weights.input_bias, weights.candidate_bias], dim=1).numpy()
        arrays = (memories.numpy(), gates.numpy(), states.numpy())

        def run_task(task: ScanTask) -> None:
            scan_forward(task, panels[task.direction], biases[task.direction], *arrays)

        _run_tasks(run_task, tasks, num_threads)
        ctx.save_for_backward(tokens, weights.input_weight, weights.memory_weight, memories, gates)
        ctx.tasks = tasks
        ctx.num_threads = num_threads
        return states

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, output_grads: Tensor) -> tuple[Tensor | None, ...]:
        tokens, input_weight, memory_weight, memories, gates = ctx.saved_tensors
        size = output_grads.shape[-1]
        state_grads = _empty(*output_grads.shape).copy_(output_grads)
        gate_grads = _empty(*gates.shape)
        panels = [as_panels(matrix) for matrix in memory_weight.numpy()]
        arrays = (memories.numpy(), gates.numpy(), state_grads.numpy(), gate_grads.numpy())

        def run_task(task: ScanTask) -> None:
            scan_backward(task, panels[task.direction], *arrays)

        _run_tasks(run_task, ctx.tasks, ctx.num_threads)

        token_grads = _empty(*tokens.shape)
        input_weight_grads = torch.empty_like(input_weight)
        memory_weight_grads = torch.empty_like(memory_weight)
        for direction in range(len(input_weight)):
            input_term_grads = gate_grads[direction, :, : 3 * size]
            reset_and_update_grads = gate_grads[direction, :, : 2 * size]
            memory_term_grads = gate_grads[direction, :, 3 * size :]
            # With a beta of 0, the first direction overwrites the empty tensor.
            token_grads.addmm_(input_term_grads, input_weight[direction], beta=0 if direction == FORWARD else 1)
            torch.mm(input_term_grads.T, tokens, out=input_weight_grads[direction])
            torch.mm(reset_and_update_grads.T, memories[direction], out=memory_weight_grads[direction, : 2 * size])
            torch.mm(memory_term_grads.T, memories[direction], out=memory_weight_grads[direction, 2 * size :])
        input_bias_grads, candidate_bias_grads = gate_grads.sum(1).split(3 * size, dim=1)
        weight_grads = ScanWeights(input_weight_grads, input_bias_grads, memory_weight_grads, candidate_bias_grads)
        return None, None, token_grads, *weight_grads
