"""The MAGE scan on the CPU in float32: the compiled loops, spread over PyTorch's number of threads."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from ..interface import GATE_RUNS, NUM_GATES, Activations, Scan, ScanCall, ScanGrads, ScanWeights
from .kernels import GradArrays, Integers, ScanArrays, ScanTask, scan_backward, scan_forward
from .simd import TILE_ROWS, Floats, aligned_empty, as_panels

# Below this many multiplications, starting a thread costs more than it saves.
MIN_THREADED_WORK = 20_000_000
# A step's rows share the fetching of the weights. More than these would not stay in the cache themselves.
MAX_ROWS_PER_TASK = 8 * TILE_ROWS

Result = TypeVar("Result")


def _count_threads(call: ScanCall) -> int:
    num_multiplications = int(call.graph.lengths.sum()) * call.weights.memory_weight.numel()
    return torch.get_num_threads() if num_multiplications >= MIN_THREADED_WORK else 1


def _plan_tasks(call: ScanCall) -> list[ScanTask]:
    """Tasks write to different rows or directions, so they may run in any order and at once."""
    lengths, edge_starts, sources, types, fan_ins = [part.numpy() for part in call.graph]
    longest_first = np.argsort(-lengths, kind="stable")
    rows_per_step = len(lengths) - np.bincount(lengths).cumsum()
    step_starts = rows_per_step.cumsum() - rows_per_step
    edge_slices = np.array(call.layout.edge_slices, np.int64).reshape(-1, 3)
    row_groups = _group_rows(longest_first, _count_threads(call) // len(call.initial_state))
    tasks = []
    for direction in range(len(call.initial_state)):
        for rows in row_groups:
            task = ScanTask(
                direction=direction,
                rows=np.ascontiguousarray(rows),
                lengths=lengths,
                ranks=longest_first.argsort(),
                step_starts=step_starts,
                edge_starts=edge_starts,
                sources=sources,
                types=types,
                fan_ins=fan_ins,
                edge_slices=edge_slices,
                sequential_width=call.layout.sequential_width,
                carries_mean=call.layout.carries_mean,
            )
            tasks.append(task)
    return tasks


def _group_rows(longest_first: Integers, num_threads: int) -> list[Integers]:
    """Rows that advance together, each group longest first. They are dealt out in turn, to make the work even."""
    num_rows = len(longest_first)
    num_groups = max(min(num_threads, num_rows), math.ceil(num_rows / MAX_ROWS_PER_TASK))
    return [longest_first[start::num_groups] for start in range(num_groups)]


def _run_tasks(run_task: Callable[[ScanTask], Result], tasks: list[ScanTask], num_threads: int) -> Iterator[Result]:
    if num_threads == 1:
        yield from map(run_task, tasks)
    else:
        with ThreadPoolExecutor(num_threads) as pool:
            yield from pool.map(run_task, tasks)


def _empty(*shape: int) -> Tensor:
    return torch.from_numpy(aligned_empty(*shape))


def _empty_but_for_padding(call: ScanCall, *shape: int) -> Tensor:
    """The kernels never touch the padding, so where there is any, all starts as zeros."""
    has_padding = int(call.graph.lengths.min()) < call.inputs.shape[1]
    return _empty(*shape).zero_() if has_padding else _empty(*shape)


def _panels_with_bias(weight: Tensor, bias: Tensor) -> list[Floats]:
    return [as_panels(matrix) for matrix in torch.cat([weight.mT, bias[:, None]], dim=1).numpy()]


def _forward(call: ScanCall, keeps_activations: bool) -> tuple[Tensor, Activations]:
    weights = call.weights
    batch_size, num_steps, _ = call.inputs.shape
    directions, size = weights.candidate_bias.shape
    num_kept = batch_size * num_steps if keeps_activations else 0  # The real tokens first; the rest is never touched.
    memories = _empty(directions, num_kept, call.layout.memory_size)
    gates = _empty(directions, num_kept, GATE_RUNS * size)
    states = _empty_but_for_padding(call, batch_size, num_steps, directions, size)
    arrays = ScanArrays(call.inputs.numpy(), memories.numpy(), gates.numpy())
    input_panels = _panels_with_bias(weights.input_weight, weights.input_bias)
    memory_panels = _panels_with_bias(weights.memory_weight, nn.functional.pad(weights.candidate_bias, (2 * size, 0)))

    def run_task(task: ScanTask) -> None:
        panels = (input_panels[task.direction], memory_panels[task.direction])
        scan_forward(task, arrays, *panels, call.initial_state.numpy(), states.numpy())

    list(_run_tasks(run_task, _plan_tasks(call), _count_threads(call)))
    return states, Activations(gates, memories)


def _backward(call: ScanCall, activations: Activations, output_grads: Tensor) -> ScanGrads:
    weights = call.weights
    directions, size = weights.candidate_bias.shape
    state_grads = _empty(*output_grads.shape).copy_(output_grads)
    input_grads = _empty_but_for_padding(call, directions, *call.inputs.shape)
    initial_grads = torch.zeros_like(call.initial_state)
    arrays = ScanArrays(call.inputs.numpy(), activations.memories.numpy(), activations.gates.numpy())
    grad_arrays = GradArrays(state_grads.numpy(), input_grads.numpy(), initial_grads.numpy())
    input_panels = [as_panels(matrix) for matrix in weights.input_weight.numpy()]
    memory_panels = [as_panels(matrix) for matrix in weights.memory_weight.numpy()]

    def run_task(task: ScanTask) -> list[Tensor]:
        shares = scan_backward(task, arrays, input_panels[task.direction], memory_panels[task.direction], grad_arrays)
        return [torch.from_numpy(share[:, : NUM_GATES * size]) for share in shares]

    tasks = _plan_tasks(call)
    weight_grads = ScanWeights(*[torch.zeros_like(weight) for weight in weights])
    for task, (of_inputs, of_memory) in zip(tasks, _run_tasks(run_task, tasks, _count_threads(call)), strict=True):
        weight_grads.input_weight[task.direction].add_(of_inputs[:-1].T)
        weight_grads.input_bias[task.direction].add_(of_inputs[-1])
        weight_grads.memory_weight[task.direction].add_(of_memory[:-1].T)
        weight_grads.candidate_bias[task.direction].add_(of_memory[-1, 2 * size :])
    return ScanGrads(input_grads.sum(0), initial_grads, weight_grads)


COMPILED_SCAN = Scan(_forward, _backward)
