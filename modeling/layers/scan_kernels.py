"""The MAGE scan's loops over time, compiled by Numba. Each call reads some rows of a batch in one direction.

Indices are trusted here: `scan_graph.build_graph` has checked them. Inner loops run over one-dimensional views from
index 0 and write one array each, which is the form that LLVM vectorises.

A token's `gates` are four runs of `hidden_size`: reset, update, candidate, and the memory's term in the candidate,
U_n g + b. Their gradients have the same layout.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .scan_simd import TILE_COLUMNS, TILE_ROWS, Floats, multiply_tile

try:  # The `try` keeps transformers from demanding Numba before it loads a checkpoint's code.
    from numba import njit
except ImportError as error:
    raise ImportError("the compiled scan needs Numba") from error

Integers = NDArray[np.int64]

_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}
_kernel = njit(cache=True, **_OPTIONS)
_inlined = njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False, **_OPTIONS)

# A Python float would widen the arithmetic around it to 64 bits.
ZERO = np.float32(0)
HALF = np.float32(0.5)
ONE = np.float32(1)
TANH_SATURATION = np.float32(8)  # tanh(8) is within 3e-7 of 1.
TANH_TERMS = 13  # Enough for float32 up to the saturation.
NEGLIGIBLE_GRADIENT = np.float32(1e-24)  # Gradients that fade into denormal numbers would slow the processor down.

# The columns of `ScanTask.edges`. The last three are the fields of `scan_graph.EdgeSlice`.
SOURCE, SOURCE_START, TARGET_START, WIDTH = range(4)


class ScanTask(NamedTuple):
    """Rows to read in one direction, longest first, and the edges into each token of the batch."""

    direction: int
    first_tokens: Integers  # [rows], where reading starts
    lengths: Integers  # [rows]
    edge_starts: Integers  # [tokens + 1], each token's run of `edges`
    edges: Integers  # [edges, 4], sorted by target
    sequential_width: int
    carries_mean: bool


def _tanh_coefficients() -> tuple[tuple[np.float32, ...], tuple[np.float32, ...]]:
    """P and Q, highest power first, of tanh(x) ≈ x P(x²) / Q(x²), from Lambert's continued fraction."""
    x_squared = np.poly1d([1.0, 0.0])
    numerator = np.poly1d([0.0])
    denominator = np.poly1d([1.0])
    for odd_number in reversed(range(1, 2 * TANH_TERMS, 2)):
        next_denominator = odd_number * denominator + x_squared * numerator
        numerator = denominator
        denominator = next_denominator

    constant_term = denominator.coeffs[-1]  # Dividing by it keeps the coefficients within float32.
    p = (numerator.coeffs / constant_term).astype(np.float32)
    q = (denominator.coeffs / constant_term).astype(np.float32)
    return tuple(p), tuple(q)


TANH_NUMERATOR, TANH_DENOMINATOR = _tanh_coefficients()


@_inlined
def _tanh(x: np.float32) -> np.float32:
    """libm's tanh would stop the loop around it from being vectorised."""
    x = TANH_SATURATION if x > TANH_SATURATION else x  # Not min and max, so that a NaN stays a NaN.
    x = -TANH_SATURATION if x < -TANH_SATURATION else x
    x_squared = x * x
    numerator = TANH_NUMERATOR[0]
    denominator = TANH_DENOMINATOR[0]
    for index in range(1, len(TANH_NUMERATOR)):
        numerator = numerator * x_squared + TANH_NUMERATOR[index]
        denominator = denominator * x_squared + TANH_DENOMINATOR[index]
    return x * numerator / denominator


@_inlined
def _sigmoid(x: np.float32) -> np.float32:
    return HALF + HALF * _tanh(HALF * x)  # type: ignore[no-any-return]


@_inlined
def _add(target: Floats, source: Floats, count: int) -> None:
    for index in range(count):
        target[index] += source[index]


@_inlined
def _copy(target: Floats, source: Floats, count: int) -> None:
    for index in range(count):
        target[index] = source[index]


@_inlined
def _clear(target: Floats) -> None:
    for index in range(len(target)):
        target[index] = ZERO


@_inlined
def _matmul(left: Floats, panels: Floats, out: Floats, num_rows: int) -> None:
    """The last tile may reach past `num_rows`, so `left` and `out` have spare rows."""
    for panel in range(len(panels)):
        for row in range(0, num_rows, TILE_ROWS):
            multiply_tile(left, panels, out, row, panel)


@_inlined
def _divide_by_predecessors(values: Floats, step: int, num_edges: int) -> None:
    """Divide by the number of states that arrive at a token: one for each edge, and the previous token's."""
    num_predecessors = num_edges + min(step, 1)
    scale = ONE / np.float32(max(1, num_predecessors))
    for index in range(len(values)):
        values[index] *= scale


@_inlined
def _sum_states(carried: Floats, memory: Floats) -> None:
    """Fill `carried` with the memory itself, or with a shared state the sum of the whole states in it."""
    hidden_size = len(carried)
    _copy(carried, memory, hidden_size)
    for start in range(hidden_size, len(memory), hidden_size):
        _add(carried, memory[start:], hidden_size)


@_inlined
def _cell_forward(projected_memory: Floats, bias: Floats, carried: Floats, gates: Floats, state: Floats) -> None:
    """Complete `gates`, which comes with W x in its first three runs, and fill `state`. `projected_memory` is U g."""
    size = len(state)
    reset = gates
    update = gates[size:]
    candidate = gates[2 * size :]
    memory_term = gates[3 * size :]
    projected_for_candidate = projected_memory[2 * size :]
    input_term_bias = bias[2 * size :]
    memory_term_bias = bias[3 * size :]

    for index in range(2 * size):  # The reset and update gates together.
        gates[index] = _sigmoid(gates[index] + projected_memory[index] + bias[index])
    for index in range(size):
        memory_term[index] = projected_for_candidate[index] + memory_term_bias[index]
    for index in range(size):
        candidate[index] = _tanh(candidate[index] + input_term_bias[index] + reset[index] * memory_term[index])
    for index in range(size):
        state[index] = carried[index] + update[index] * (candidate[index] - carried[index])


@_inlined
def _cell_backward(state_grad: Floats, gates: Floats, carried: Floats, gate_grads: Floats) -> None:
    """Fill `gate_grads`, each before its activation, and turn `state_grad` into the gradient of `carried`."""
    size = len(state_grad)
    reset = gates
    update = gates[size:]
    candidate = gates[2 * size :]
    memory_term = gates[3 * size :]
    reset_grad = gate_grads
    update_grad = gate_grads[size:]
    candidate_grad = gate_grads[2 * size :]
    memory_term_grad = gate_grads[3 * size :]

    for index in range(size):
        state_grad[index] = ZERO if abs(state_grad[index]) < NEGLIGIBLE_GRADIENT else state_grad[index]
    for index in range(size):
        candidate_grad[index] = state_grad[index] * update[index] * (ONE - candidate[index] * candidate[index])
    for index in range(size):
        state_grad[index] *= ONE - update[index]
    for index in range(size):
        update_grad[index] = state_grad[index] * update[index] * (candidate[index] - carried[index])
    for index in range(size):
        memory_term_grad[index] = candidate_grad[index] * reset[index]
    for index in range(size):
        reset_grad[index] = memory_term_grad[index] * memory_term[index] * (ONE - reset[index])


@_inlined
def _count_unfinished_rows(lengths: Integers, step: int) -> int:
    count = len(lengths)
    while lengths[count - 1] <= step:
        count -= 1
    return count


@_kernel
def scan_forward(task: ScanTask, panels: Floats, bias: Floats, memories: Floats, gates: Floats, states: Floats) -> None:
    """Read the task's rows.

    Args:
        task: The rows and their edges.
        panels: The transposed memory weight of the task's direction, from `as_panels`.
        bias: [4 × hidden_size], laid out as the gates are.
        memories: [directions, tokens, memory_size], to be filled.
        gates: [directions, tokens, 4 × hidden_size], with the projected inputs, to be completed.
        states: [tokens, directions, hidden_size], to be filled.
    """
    direction, first_tokens, lengths, edge_starts, edges, sequential_width, carries_mean = task
    stride = -1 if direction else 1
    memory_size = memories.shape[2]
    padded_rows = len(lengths) + TILE_ROWS
    step_memories = np.zeros((padded_rows, memory_size), np.float32)
    projected_memories = np.zeros((padded_rows, len(panels) * TILE_COLUMNS), np.float32)
    carried = np.zeros(states.shape[2], np.float32)

    for step in range(lengths[0]):
        num_rows = _count_unfinished_rows(lengths, step)
        for row in range(num_rows):
            token = first_tokens[row] + stride * step
            memory = step_memories[row]
            _clear(memory)
            if step > 0:
                _copy(memory, states[token - stride, direction], sequential_width)
            for edge in range(edge_starts[token], edge_starts[token + 1]):
                source_slice = states[edges[edge, SOURCE], direction, edges[edge, SOURCE_START] :]
                _add(memory[edges[edge, TARGET_START] :], source_slice, edges[edge, WIDTH])

        _matmul(step_memories, panels, projected_memories, num_rows)

        for row in range(num_rows):
            token = first_tokens[row] + stride * step
            _copy(memories[direction, token], step_memories[row], memory_size)
            _sum_states(carried, step_memories[row])
            if carries_mean:
                _divide_by_predecessors(carried, step, edge_starts[token + 1] - edge_starts[token])
            _cell_forward(projected_memories[row], bias, carried, gates[direction, token], states[token, direction])


@_kernel
def scan_backward(
    task: ScanTask, panels: Floats, memories: Floats, gates: Floats, state_grads: Floats, gate_grads: Floats
) -> None:
    """Pass gradients back along the task's rows.

    Args:
        task: The rows and their edges.
        panels: The memory weight of the task's direction, from `as_panels`.
        memories: As `scan_forward` left them.
        gates: As `scan_forward` left them.
        state_grads: [tokens, directions, hidden_size], which is overwritten.
        gate_grads: [directions, tokens, 4 × hidden_size], to be filled.
    """
    direction, first_tokens, lengths, edge_starts, edges, sequential_width, carries_mean = task
    stride = -1 if direction else 1
    memory_size = memories.shape[2]
    size = state_grads.shape[2]
    padded_rows = len(lengths) + TILE_ROWS
    projection_grads = np.zeros((padded_rows, 3 * size), np.float32)
    memory_grads = np.zeros((padded_rows, len(panels) * TILE_COLUMNS), np.float32)
    carried = np.zeros(size, np.float32)

    for step in range(lengths[0] - 1, -1, -1):
        num_rows = _count_unfinished_rows(lengths, step)
        for row in range(num_rows):
            token = first_tokens[row] + stride * step
            num_edges = edge_starts[token + 1] - edge_starts[token]
            token_gate_grads = gate_grads[direction, token]
            _sum_states(carried, memories[direction, token])
            if carries_mean:
                _divide_by_predecessors(carried, step, num_edges)
            _cell_backward(state_grads[token, direction], gates[direction, token], carried, token_gate_grads)
            if carries_mean:
                _divide_by_predecessors(state_grads[token, direction], step, num_edges)
            # U g feeds the reset gate, the update gate and the memory's term.
            _copy(projection_grads[row], token_gate_grads, 2 * size)
            _copy(projection_grads[row, 2 * size :], token_gate_grads[3 * size :], size)

        _matmul(projection_grads, panels, memory_grads, num_rows)

        for row in range(num_rows):
            token = first_tokens[row] + stride * step
            memory_grad = memory_grads[row]
            for start in range(0, memory_size, size):
                _add(memory_grad[start:], state_grads[token, direction], size)
            if step > 0:
                _add(state_grads[token - stride, direction], memory_grad, sequential_width)
            for edge in range(edge_starts[token], edge_starts[token + 1]):
                source_grad = state_grads[edges[edge, SOURCE], direction, edges[edge, SOURCE_START] :]
                _add(source_grad, memory_grad[edges[edge, TARGET_START] :], edges[edge, WIDTH])
