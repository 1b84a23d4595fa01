"""The MAGE scan's loops over time, compiled by Numba. Each call reads some rows of a batch in one direction.

The products that need no earlier state are made here too, for a block of tokens at a time, so that what they pass on
never leaves the cache. Each weight matrix has its bias as a last row, and what it multiplies has a last column of ones.

Indices are trusted: `plan_graph` has checked them.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .cell import NUMBA_OPTIONS, add, cell_backward, cell_forward, clear, copy, divide, inlined, sum_states
from .simd import TILE_COLUMNS, TILE_ROWS, Floats, multiply_one_row, multiply_two_rows, multiply_whole_tile

try:  # The `try` keeps transformers from demanding Numba before it loads a checkpoint's code.
    from numba import njit
except ImportError as error:
    raise ImportError("the compiled scan needs Numba") from error

Integers = NDArray[np.int64]

# Enough tokens to pay for fetching the weights, and few enough that a panel of them stays in the first cache.
BLOCK_TOKENS = 192 if TILE_COLUMNS <= 16 else 96


class ScanTask(NamedTuple):
    """Rows to read in one direction, with the whole batch's `ScanGraph` and its layer's `StateLayout`."""

    direction: int
    rows: Integers  # Longest first.
    lengths: Integers
    ranks: Integers  # [batch], each row's place when the longest come first
    step_starts: Integers  # [tokens], how many real tokens the whole batch has read before each step
    edge_starts: Integers
    sources: Integers
    types: Integers
    fan_ins: Integers
    edge_slices: Integers  # [edge types, 3], the fields of `EdgeSlice`
    sequential_width: int
    carries_mean: bool


class ScanArrays(NamedTuple):
    """What both passes see. Where no backward pass follows, the last two have no tokens."""

    inputs: Floats  # [batch, tokens, input_size]
    memories: Floats  # [directions, real tokens, memory_size]
    gates: Floats  # [directions, real tokens, 4 × hidden_size]


class GradArrays(NamedTuple):
    states: Floats  # [batch, tokens, directions, hidden_size], given, and overwritten
    inputs: Floats  # [directions, batch, tokens, input_size], to be filled but for the padding
    initial_state: Floats  # [directions, batch, hidden_size], to be added to


def _kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compiled on first use, and cached on disk where that can be written to."""
    try:
        compiled = njit(cache=True, **NUMBA_OPTIONS)(function)
    except RuntimeError:  # Numba has found no folder for its cache.
        compiled = njit(**NUMBA_OPTIONS)(function)

    def run(*arguments: Any) -> Any:
        try:
            return compiled(*arguments)
        except OSError:  # The disk is full. Numba saves after compiling, so the code is there now.
            return compiled(*arguments)

    return run


@njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False, **NUMBA_OPTIONS)
def _matmul(left: Floats, panels: Floats, out: Floats, adds: bool) -> None:
    num_rows = len(left)
    in_whole_tiles = num_rows - num_rows % TILE_ROWS
    for panel in range(len(panels)):
        for row in range(0, in_whole_tiles, TILE_ROWS):
            multiply_whole_tile(left, panels, out, row, panel, adds)
        for row in range(in_whole_tiles, num_rows - 1, 2):
            multiply_two_rows(left, panels, out, row, panel, adds)
        if num_rows % 2:
            multiply_one_row(left, panels, out, num_rows - 1, panel, adds)


@inlined
def _count_unfinished_rows(task: ScanTask, step: int) -> int:
    count = len(task.rows)
    while task.lengths[task.rows[count - 1]] <= step:
        count -= 1
    return count


@inlined
def _place(task: ScanTask, index: int, step: int) -> tuple[int, int]:
    """The row and the position of the token that one of the task's rows reads at a step."""
    row = task.rows[index]
    return row, task.lengths[row] - 1 - step if task.direction else step


@inlined
def _kept_index(task: ScanTask, row: int, step: int) -> int:
    """Activations are kept step by step, as in a `PackedSequence`, so that both passes go through them in one run."""
    return int(task.step_starts[step] + task.ranks[row])


@inlined
def _entries(task: ScanTask, row: int, position: int) -> range:
    """Those of the edges that arrive at a token."""
    key = 2 * position + task.direction
    return range(task.edge_starts[row, key], task.edge_starts[row, key + 1])


@inlined
def _count_predecessors(task: ScanTask, row: int, position: int) -> int:
    """The states that arrive at a token: one for each edge, and the previous token's."""
    return len(_entries(task, row, position)) + 1


@inlined
def _fill_carried(task: ScanTask, row: int, position: int, memory: Floats, carried: Floats) -> None:
    sum_states(carried, memory)
    if task.carries_mean:
        divide(carried, _count_predecessors(task, row, position), len(carried))


@inlined
def _average_slices(task: ScanTask, row: int, position: int, memory: Floats) -> None:
    """Turn the sums in a sliced memory into means. Its gradient is scaled in the same way."""
    if task.carries_mean or len(_entries(task, row, position)) < 2:
        return
    for edge_type in range(len(task.edge_slices)):
        _, target_start, width = task.edge_slices[edge_type]
        fan_in = task.fan_ins[row, 2 * position + task.direction, edge_type]
        divide(memory[target_start:], max(fan_in, 1), width)


@_kernel
def scan_forward(
    task: ScanTask, arrays: ScanArrays, input_panels: Floats, memory_panels: Floats, initial: Floats, states: Floats
) -> None:
    """Read the task's rows.

    Args:
        task: The rows and their edges.
        arrays: Its memories and gates are filled.
        input_panels: W of the task's direction, transposed and with its bias, from `as_panels`.
        memory_panels: Likewise U.
        initial: [directions, batch, hidden_size].
        states: [batch, tokens, directions, hidden_size], to be filled but for the padding.
    """
    inputs, memories, gates = arrays
    direction = task.direction
    stride = -1 if direction else 1
    input_size = inputs.shape[2]
    memory_size = memories.shape[2]
    longest = task.lengths[task.rows[0]]
    steps_per_block = max(1, BLOCK_TOKENS // len(task.rows))
    block_inputs = np.ones((steps_per_block * len(task.rows), input_size + 1), np.float32)
    input_terms = np.empty((len(block_inputs), len(input_panels) * TILE_COLUMNS), np.float32)
    step_memories = np.ones((len(task.rows), memory_size + 1), np.float32)
    memory_terms = np.empty((len(task.rows), len(memory_panels) * TILE_COLUMNS), np.float32)
    carried = np.empty(states.shape[3], np.float32)
    unkept_gates = np.empty(gates.shape[2], np.float32)

    slot = 0  # The next token's row in the block.
    for step in range(longest):
        if step % steps_per_block == 0:
            slot = 0
            for block_step in range(step, min(step + steps_per_block, longest)):
                for index in range(_count_unfinished_rows(task, block_step)):
                    row, position = _place(task, index, block_step)
                    copy(block_inputs[slot], inputs[row, position], input_size)
                    slot += 1
            _matmul(block_inputs[:slot], input_panels, input_terms, np.bool_(False))
            slot = 0

        num_rows = _count_unfinished_rows(task, step)
        for index in range(num_rows):
            row, position = _place(task, index, step)
            memory = step_memories[index, :memory_size]
            previous_state = states[row, position - stride, direction] if step else initial[direction, row]
            copy(memory, previous_state, task.sequential_width)
            clear(memory[task.sequential_width :])
            for entry in _entries(task, row, position):
                source_start, target_start, width = task.edge_slices[task.types[row, entry]]
                add(memory[target_start:], states[row, task.sources[row, entry], direction, source_start:], width)
            _average_slices(task, row, position, memory)

        _matmul(step_memories[:num_rows], memory_panels, memory_terms, np.bool_(False))

        for index in range(num_rows):
            row, position = _place(task, index, step)
            memory = step_memories[index, :memory_size]
            token_gates = unkept_gates
            if gates.shape[1]:
                token = _kept_index(task, row, step)
                token_gates = gates[direction, token]
                copy(memories[direction, token], memory, memory_size)
            _fill_carried(task, row, position, memory, carried)
            cell_forward(input_terms[slot], memory_terms[index], carried, token_gates, states[row, position, direction])
            slot += 1


@_kernel
def scan_backward(
    task: ScanTask, arrays: ScanArrays, input_panels: Floats, memory_panels: Floats, grads: GradArrays
) -> tuple[Floats, Floats]:
    """Pass gradients back along the task's rows.

    Args:
        task: The rows and their edges.
        arrays: As `scan_forward` left them.
        input_panels: W of the task's direction, without its bias, from `as_panels`.
        memory_panels: Likewise U.
        grads: Those of the task's rows are written.

    Returns:
        These rows' share of the gradients of W and U, each transposed, with its bias, and padded to whole panels.
    """
    inputs, memories, gates = arrays
    direction = task.direction
    stride = -1 if direction else 1
    input_size = inputs.shape[2]
    memory_size = memories.shape[2]
    size = grads.states.shape[3]
    capacity = max(BLOCK_TOKENS, len(task.rows))
    num_panels = (3 * size + TILE_COLUMNS - 1) // TILE_COLUMNS
    block_places = np.empty((capacity, 2), np.int64)
    block_inputs = np.ones((capacity, input_size + 1), np.float32)
    block_memories = np.ones((capacity, memory_size + 1), np.float32)
    block_input_grads = np.empty((capacity, len(input_panels) * TILE_COLUMNS), np.float32)
    input_term_grads = np.zeros((capacity, num_panels * TILE_COLUMNS), np.float32)
    memory_term_grads = np.zeros((capacity, num_panels * TILE_COLUMNS), np.float32)
    memory_grads = np.empty((len(task.rows), len(memory_panels) * TILE_COLUMNS), np.float32)
    input_weight_grads = np.zeros((input_size + 1, num_panels * TILE_COLUMNS), np.float32)
    memory_weight_grads = np.zeros((memory_size + 1, num_panels * TILE_COLUMNS), np.float32)
    carried = np.empty(size, np.float32)

    slot = 0
    for step in range(task.lengths[task.rows[0]] - 1, -1, -1):
        num_rows = _count_unfinished_rows(task, step)
        for index in range(num_rows):
            row, position = _place(task, index, step)
            token = _kept_index(task, row, step)
            state_grad = grads.states[row, position, direction]
            block_places[slot, 0] = row
            block_places[slot, 1] = position
            copy(block_inputs[slot], inputs[row, position], input_size)
            copy(block_memories[slot], memories[direction, token], memory_size)
            _fill_carried(task, row, position, memories[direction, token], carried)
            cell_backward(state_grad, gates[direction, token], carried, input_term_grads[slot], memory_term_grads[slot])
            if task.carries_mean:
                divide(state_grad, _count_predecessors(task, row, position), size)
            slot += 1

        _matmul(memory_term_grads[slot - num_rows : slot], memory_panels, memory_grads, np.bool_(False))

        for index in range(num_rows):
            row, position = _place(task, index, step)
            memory_grad = memory_grads[index]
            for start in range(0, memory_size, size):
                add(memory_grad[start:], grads.states[row, position, direction], size)
            _average_slices(task, row, position, memory_grad)
            if step:
                add(grads.states[row, position - stride, direction], memory_grad, task.sequential_width)
            else:
                add(grads.initial_state[direction, row], memory_grad, task.sequential_width)
            for entry in _entries(task, row, position):
                source_start, target_start, width = task.edge_slices[task.types[row, entry]]
                source_grad = grads.states[row, task.sources[row, entry], direction, source_start:]
                add(source_grad, memory_grad[target_start:], width)

        if step == 0 or slot + len(task.rows) > capacity:
            _add_weight_grads(block_inputs[:slot], input_term_grads[:slot], input_weight_grads)
            _add_weight_grads(block_memories[:slot], memory_term_grads[:slot], memory_weight_grads)
            _matmul(input_term_grads[:slot], input_panels, block_input_grads, np.bool_(False))
            for index in range(slot):
                row, position = block_places[index]
                copy(grads.inputs[direction, row, position], block_input_grads[index], input_size)
            slot = 0
    return input_weight_grads, memory_weight_grads


@njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **NUMBA_OPTIONS)
def _add_weight_grads(block: Floats, term_grads: Floats, weight_grads: Floats) -> None:
    """A panel is copied out first. In place, its rows lie so far apart that they push each other out of the cache."""
    panel = np.empty((1, len(block), TILE_COLUMNS), np.float32)
    for start in range(0, term_grads.shape[1], TILE_COLUMNS):
        for row in range(len(block)):
            copy(panel[0, row], term_grads[row, start:], TILE_COLUMNS)
        _matmul(block.T, panel, weight_grads[:, start:], np.bool_(True))
