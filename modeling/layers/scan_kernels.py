"""The MAGE scan's loops over time, compiled by Numba. Each call reads some rows of a batch in one direction.

Indices are trusted here: `scan_graph.build_graph` has checked them. Inner loops run over one-dimensional views from
index 0, which is the form that LLVM vectorises.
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
_helper = njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False, **_OPTIONS)

ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)
SATURATION = np.float32(8)  # tanh(8) is within 3e-7 of 1
NEGLIGIBLE = np.float32(1e-24)  # gradients that fade into denormal numbers would slow the processor down


def _tanh_fraction(terms: int) -> tuple[tuple[np.float32, ...], ...]:
    """P and Q, highest power first, of tanh(x) ≈ x P(x²) / Q(x²), from Lambert's continued fraction."""
    top, bottom = np.poly1d([0.0]), np.poly1d([1.0])
    for odd in range(2 * terms - 1, 0, -2):
        top, bottom = bottom, odd * bottom + np.poly1d([1.0, 0.0]) * top
    return tuple(tuple((part.coeffs / bottom.coeffs[-1]).astype(np.float32)) for part in (top, bottom))


TANH_TOP, TANH_BOTTOM = _tanh_fraction(13)


class Walk(NamedTuple):
    """Rows to read, longest first, and the edges into each token of the batch."""

    direction: int
    first_tokens: Integers  # [rows], where reading starts
    lengths: Integers  # [rows]
    edge_starts: Integers  # [N + 1], each token's run of `edges`
    edges: Integers  # [E, 4] of source, read, write, width
    sequential_width: int
    carries_mean: bool


@_helper
def _tanh(x: np.float32) -> np.float32:
    """libm's tanh would stop the loop around it from being vectorised."""
    x = SATURATION if x > SATURATION else x  # Not min and max, so that a NaN stays a NaN.
    x = -SATURATION if x < -SATURATION else x
    square, top, bottom = x * x, TANH_TOP[0], TANH_BOTTOM[0]
    for power in range(1, len(TANH_TOP)):
        top = top * square + TANH_TOP[power]
        bottom = bottom * square + TANH_BOTTOM[power]
    return x * top / bottom


@_helper
def _add(target: Floats, source: Floats, count: int) -> None:
    for index in range(count):
        target[index] += source[index]


@_helper
def _copy(target: Floats, source: Floats, count: int) -> None:
    for index in range(count):
        target[index] = source[index]


@_helper
def _multiply(left: Floats, panels: Floats, out: Floats, rows: int) -> None:
    for panel in range(len(panels)):
        for row in range(0, rows, TILE_ROWS):
            multiply_tile(left, panels, out, row, panel)


@_helper
def _share(values: Floats, step: int, edges: int) -> None:
    """Divide by the number of states that arrive at a token."""
    share = ONE / np.float32(max(1, min(step, 1) + edges))
    for index in range(len(values)):
        values[index] *= share


@_helper
def _carry(carried: Floats, memory: Floats) -> None:
    """The memory itself, or with a shared state the sum of the whole states in it."""
    _copy(carried, memory, len(carried))
    for start in range(len(carried), len(memory), len(carried)):
        _add(carried, memory[start:], len(carried))


@_helper
def _cell(recalled: Floats, bias: Floats, carried: Floats, gates: Floats, state: Floats) -> None:
    """`gates` comes with W x, and leaves with r, z, n and U_n g + b. `recalled` is U g."""
    size = len(state)
    for index in range(2 * size):
        gates[index] = HALF + HALF * _tanh(HALF * (gates[index] + recalled[index] + bias[index]))
    reset, update, candidate, biased = gates, gates[size:], gates[2 * size :], gates[3 * size :]
    recalled, input_bias, candidate_bias = recalled[2 * size :], bias[2 * size :], bias[3 * size :]
    for index in range(size):
        biased[index] = recalled[index] + candidate_bias[index]
    for index in range(size):
        candidate[index] = _tanh(candidate[index] + input_bias[index] + reset[index] * biased[index])
    for index in range(size):
        state[index] = carried[index] + update[index] * (candidate[index] - carried[index])


@_helper
def _cell_backward(state_grad: Floats, gates: Floats, carried: Floats, grads: Floats) -> None:
    """Fill `grads` for the inputs of r, z and n, and for U_n g; leave the carried part's gradient in `state_grad`."""
    size = len(state_grad)
    reset, update, candidate, biased = gates, gates[size:], gates[2 * size :], gates[3 * size :]
    reset_grad, update_grad, candidate_grad, biased_grad = grads, grads[size:], grads[2 * size :], grads[3 * size :]
    for index in range(size):
        state_grad[index] = ZERO if abs(state_grad[index]) < NEGLIGIBLE else state_grad[index]
    for index in range(size):
        candidate_grad[index] = state_grad[index] * update[index] * (ONE - candidate[index] * candidate[index])
    for index in range(size):
        state_grad[index] *= ONE - update[index]
    for index in range(size):
        update_grad[index] = state_grad[index] * update[index] * (candidate[index] - carried[index])
    for index in range(size):
        biased_grad[index] = candidate_grad[index] * reset[index]
    for index in range(size):
        reset_grad[index] = biased_grad[index] * biased[index] * (ONE - reset[index])


@_helper
def _rows_still_reading(lengths: Integers, step: int) -> int:
    count = len(lengths)
    while lengths[count - 1] <= step:
        count -= 1
    return count


@_kernel
def scan_forward(walk: Walk, panels: Floats, bias: Floats, memories: Floats, gates: Floats, states: Floats) -> None:
    """Fill `memories` [directions, N, G] and `states` [N, directions, H], and complete `gates` [directions, N, 4H]."""
    direction, first_tokens, lengths, edge_starts, edges, sequential_width, carries_mean = walk
    stride, memory_size = 1 - 2 * direction, memories.shape[2]
    gathered = np.zeros((len(lengths) + TILE_ROWS, memory_size), np.float32)
    recalled = np.zeros((len(gathered), len(panels) * TILE_COLUMNS), np.float32)
    carried = np.zeros(states.shape[2], np.float32)
    for step in range(lengths[0]):
        rows = _rows_still_reading(lengths, step)
        for row in range(rows):
            token, memory = first_tokens[row] + stride * step, gathered[row]
            for index in range(memory_size):
                memory[index] = ZERO
            if step:
                _copy(memory, states[token - stride, direction], sequential_width)
            for edge in range(edge_starts[token], edge_starts[token + 1]):
                _add(memory[edges[edge, 2] :], states[edges[edge, 0], direction, edges[edge, 1] :], edges[edge, 3])
        _multiply(gathered, panels, recalled, rows)
        for row in range(rows):
            token = first_tokens[row] + stride * step
            _copy(memories[direction, token], gathered[row], memory_size)
            _carry(carried, gathered[row])
            if carries_mean:
                _share(carried, step, edge_starts[token + 1] - edge_starts[token])
            _cell(recalled[row], bias, carried, gates[direction, token], states[token, direction])


@_kernel
def scan_backward(
    walk: Walk, panels: Floats, memories: Floats, gates: Floats, state_grads: Floats, gate_grads: Floats
) -> None:
    """Fill `gate_grads` [directions, N, 4H], using up `state_grads` [N, directions, H]."""
    direction, first_tokens, lengths, edge_starts, edges, sequential_width, carries_mean = walk
    stride, memory_size, size = 1 - 2 * direction, memories.shape[2], state_grads.shape[2]
    recalled_grads = np.zeros((len(lengths) + TILE_ROWS, 3 * size), np.float32)
    memory_grads = np.zeros((len(recalled_grads), len(panels) * TILE_COLUMNS), np.float32)
    carried = np.zeros(size, np.float32)
    for step in range(lengths[0] - 1, -1, -1):
        rows = _rows_still_reading(lengths, step)
        for row in range(rows):
            token = first_tokens[row] + stride * step
            grads = gate_grads[direction, token]
            _carry(carried, memories[direction, token])
            if carries_mean:
                _share(carried, step, edge_starts[token + 1] - edge_starts[token])
            _cell_backward(state_grads[token, direction], gates[direction, token], carried, grads)
            if carries_mean:
                _share(state_grads[token, direction], step, edge_starts[token + 1] - edge_starts[token])
            _copy(recalled_grads[row], grads, 2 * size)
            _copy(recalled_grads[row, 2 * size :], grads[3 * size :], size)
        _multiply(recalled_grads, panels, memory_grads, rows)
        for row in range(rows):
            token, memory_grad = first_tokens[row] + stride * step, memory_grads[row]
            for start in range(0, memory_size, size):
                _add(memory_grad[start:], state_grads[token, direction], size)
            if step:
                _add(state_grads[token - stride, direction], memory_grad, sequential_width)
            for edge in range(edge_starts[token], edge_starts[token + 1]):
                source_grad = state_grads[edges[edge, 0], direction, edges[edge, 1] :]
                _add(source_grad, memory_grad[edges[edge, 2] :], edges[edge, 3])
