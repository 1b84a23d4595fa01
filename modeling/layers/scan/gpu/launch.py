"""The MAGE scan on an NVIDIA GPU: how a layer is spread over the processors, and the launches of the two kernels."""

from functools import cache, partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..graph import FORWARD
from ..interface import (
    GATE_RUNS,
    NUM_GATES,
    Activations,
    Scan,
    ScanCall,
    ScanGrads,
    ScanWeights,
    StateLayout,
    padding_mask,
)
from .kernels import backward_kernel, forward_kernel

WARP_SIZE = 32
# A processor has 65,536 registers. These many hold weights, and the rest the step's own values.
MAX_WEIGHTS_PER_PROGRAM = 24_576
MAX_WARPS = 8
MIN_WEIGHTS_PER_THREAD = 96  # With fewer, more warps add more waiting than they take off the product.
# Where programs wait for each other at every step, these many rows share the wait.
ROWS_PER_SPLIT_PROGRAM = 4
COUNTER_STRIDE = 32  # Each group's counter has a cache line to itself.


class Tiling(NamedTuple):
    """How a layer is spread over programs.

    Args:
        units: The units of the state that one program computes, a power of two.
        rows: The rows of the batch that it reads side by side, a power of two.
        warps: The warps of a program.
        processors: How many programs are sure to run at the same time.
    """

    units: int
    rows: int
    warps: int
    processors: int


def choose_tiling(layout: StateLayout, directions: int, device: torch.device) -> Tiling | None:
    """None for a layer whose recurrent weights do not fit in the registers of the whole GPU."""
    processors = _count_processors(device)
    all_units = _power_of_two(layout.hidden_size)
    weights_per_unit = NUM_GATES * layout.states_per_memory * all_units
    units = all_units
    while units * weights_per_unit > MAX_WEIGHTS_PER_PROGRAM:
        units //= 2
    if units == 0 or directions * _count_parts(layout, units) > processors:
        return None
    warps = _power_of_two(max(1, units * weights_per_unit // (WARP_SIZE * MIN_WEIGHTS_PER_THREAD)))
    rows = 1 if units == all_units else ROWS_PER_SPLIT_PROGRAM
    return Tiling(units, rows, min(warps, MAX_WARPS), processors)


def triton_scan(tiling: Tiling) -> Scan:
    return Scan(partial(_forward, tiling), partial(_backward, tiling))


def _count_processors(device: torch.device) -> int:
    return int(torch.cuda.get_device_properties(device).multi_processor_count)


def _power_of_two(size: int) -> int:
    """The smallest that is at least `size`."""
    return 1 << (size - 1).bit_length()


def _count_parts(layout: StateLayout, units: int) -> int:
    return (layout.hidden_size + units - 1) // units


@cache
def kernel_settings(layout: StateLayout, directions: int, tiling: Tiling) -> dict[str, Any]:
    """The constants that the kernels are compiled for, which their file explains, and their launch options."""
    parts = _count_parts(layout, tiling.units)
    type_starts = () if layout.state == "untyped" else tuple(piece.target_start for piece in layout.edge_slices)
    return {
        "HIDDEN": layout.hidden_size,
        "SEQUENTIAL": layout.sequential_width,
        "CARRIES_MEAN": layout.carries_mean,
        "AVERAGES_SLICES": layout.averages_slices,
        "SLOTS": layout.states_per_memory,
        "TYPE_STARTS": type_starts,
        "DEPTH": _power_of_two(layout.hidden_size),
        "DIRECTIONS": directions,
        "ROWS": tiling.rows,
        "UNITS": tiling.units,
        "PARTS": parts,
        "COUNTER_STRIDE": COUNTER_STRIDE,
        "num_warps": tiling.warps,
        "launch_cooperative_grid": parts > 1,  # The driver then runs all programs at once, so none waits in vain.
    }


def _launch(kernel: Any, tiling: Tiling, call: ScanCall, tensors: list[Tensor]) -> None:
    batch_size, num_steps, _ = call.inputs.shape
    directions = len(call.initial_state)
    settings = kernel_settings(call.layout, directions, tiling)
    parts = settings["PARTS"]
    groups = (batch_size + tiling.rows - 1) // tiling.rows
    counters = call.graph.lengths  # Only programs that share their rows count their steps.
    if parts > 1:
        groups = min(groups, tiling.processors // (parts * directions))
        counters = call.graph.lengths.new_zeros(directions * groups * COUNTER_STRIDE)

    sizes = (batch_size, num_steps, call.graph.sources.shape[1])
    with torch.cuda.device_of(call.inputs):  # Triton launches on the current device.
        kernel[groups, parts, directions](*tensors, *call.graph, counters, *sizes, **settings)


def _forward(tiling: Tiling, call: ScanCall, keeps_activations: bool) -> tuple[Tensor, Activations]:
    inputs, initial_state, weights, _, layout = call
    batch_size, num_steps, _ = inputs.shape
    directions, size = weights.candidate_bias.shape
    tokens = inputs.flatten(0, 1)
    gates = inputs.new_empty(directions, len(tokens), GATE_RUNS * size)
    _project_inputs(tokens, weights.input_weight, gates)

    # The kernels never touch the padding.
    memories = inputs.new_zeros(directions, len(tokens), layout.memory_size)
    states = inputs.new_zeros(batch_size, num_steps, directions, size)
    parameters = [weights.memory_weight.mT.contiguous(), weights.input_bias, weights.candidate_bias]
    _launch(forward_kernel, tiling, call, [gates, memories, states, initial_state, *parameters])
    return states, Activations(gates, memories)


def _backward(tiling: Tiling, call: ScanCall, activations: Activations, state_grads: Tensor) -> ScanGrads:
    gates, memories = activations
    gate_grads = torch.zeros_like(gates)
    initial_grads = torch.empty_like(call.initial_state)
    grads = [gate_grads, torch.empty_like(memories), initial_grads]
    _launch(backward_kernel, tiling, call, [gates, memories, state_grads, *grads, call.weights.memory_weight])

    tokens = call.inputs.masked_fill(padding_mask(call)[..., None], 0).flatten(0, 1)  # Zero times a NaN is not zero.
    input_grads = torch.empty_like(call.inputs)
    weight_grads = _project_gate_grads(gate_grads, tokens, memories, call.weights, input_grads.flatten(0, 1))
    return ScanGrads(input_grads, initial_grads, weight_grads)


def _project_inputs(tokens: Tensor, input_weight: Tensor, gates: Tensor) -> None:
    """Write W x, for `tokens` [tokens, input_size], into the first three runs of each direction's `gates`."""
    input_terms = gates[..., : input_weight.shape[1]]
    for direction in range(len(input_weight)):
        torch.mm(tokens, input_weight[direction].T, out=input_terms[direction])


def _project_gate_grads(
    gate_grads: Tensor, tokens: Tensor, memories: Tensor, weights: ScanWeights, token_grads: Tensor
) -> ScanWeights:
    """Fill `token_grads` [tokens, input_size], and return the weights' gradients.

    The directions are taken one at a time: a batched product would not share so long a sum between processors.
    """
    size = weights.candidate_bias.shape[1]
    input_weight_grads = torch.empty_like(weights.input_weight)
    memory_weight_grads = torch.empty_like(weights.memory_weight)
    for direction in range(len(gate_grads)):
        by_unit = gate_grads[direction].T  # [4 × hidden_size, tokens]
        input_term_grads = by_unit[: 3 * size]
        # With a beta of 0, the first direction overwrites what was there.
        token_grads.addmm_(input_term_grads.T, weights.input_weight[direction], beta=0 if direction == FORWARD else 1)
        torch.mm(input_term_grads, tokens, out=input_weight_grads[direction])
        torch.mm(by_unit[: 2 * size], memories[direction], out=memory_weight_grads[direction, : 2 * size])
        torch.mm(by_unit[3 * size :], memories[direction], out=memory_weight_grads[direction, 2 * size :])
    input_bias_grads = gate_grads[..., : 3 * size].sum(1)
    candidate_bias_grads = gate_grads[..., 3 * size :].sum(1)
    return ScanWeights(input_weight_grads, input_bias_grads, memory_weight_grads, candidate_bias_grads)
