"""One token's arithmetic in the compiled scan. `scan.interface` explains the four runs of `gates`.

Loops run over one-dimensional views from index 0 and write one array each, which is the form that LLVM vectorises.
"""

import numpy as np

from .simd import Floats

try:  # The `try` keeps transformers from demanding Numba before it loads a checkpoint's code.
    from numba import njit
except ImportError as error:
    raise ImportError("the compiled scan needs Numba") from error

NUMBA_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}
inlined = njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False, **NUMBA_OPTIONS)

# A Python float would widen the arithmetic around it to 64 bits.
ZERO = np.float32(0)
HALF = np.float32(0.5)
ONE = np.float32(1)
TANH_SATURATION = np.float32(8)  # tanh(8) is within 3e-7 of 1.
TANH_TERMS = 13  # Enough for float32 up to the saturation.
NEGLIGIBLE_GRADIENT = np.float32(1e-24)  # Gradients that fade into denormal numbers would slow the processor down.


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


@inlined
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


@inlined
def _sigmoid(x: np.float32) -> np.float32:
    return HALF + HALF * _tanh(HALF * x)  # type: ignore[no-any-return]


@inlined
def add(target: Floats, source: Floats, count: int) -> None:
    for index in range(count):
        target[index] += source[index]


@inlined
def copy(target: Floats, source: Floats, count: int) -> None:
    for index in range(count):
        target[index] = source[index]


@inlined
def clear(target: Floats) -> None:
    for index in range(len(target)):
        target[index] = ZERO


@inlined
def divide(values: Floats, divisor: int, count: int) -> None:
    scale = ONE / np.float32(divisor)
    for index in range(count):
        values[index] *= scale


@inlined
def sum_states(carried: Floats, memory: Floats) -> None:
    """Fill `carried` with the memory itself, or with a shared state the sum of the whole states in it."""
    hidden_size = len(carried)
    copy(carried, memory, hidden_size)
    for start in range(hidden_size, len(memory), hidden_size):
        add(carried, memory[start:], hidden_size)


@inlined
def cell_forward(input_terms: Floats, memory_terms: Floats, carried: Floats, gates: Floats, state: Floats) -> None:
    """Fill `gates` and `state`. The terms are W x and U g, with their biases."""
    size = len(state)
    reset = gates
    update = gates[size:]
    candidate = gates[2 * size :]
    input_term = input_terms[2 * size :]
    memory_term = memory_terms[2 * size :]

    for index in range(2 * size):  # The reset and update gates together.
        gates[index] = _sigmoid(input_terms[index] + memory_terms[index])
    for index in range(size):
        candidate[index] = _tanh(input_term[index] + reset[index] * memory_term[index])
    copy(gates[3 * size :], memory_term, size)
    for index in range(size):
        state[index] = carried[index] + update[index] * (candidate[index] - carried[index])


@inlined
def cell_backward(
    state_grad: Floats, gates: Floats, carried: Floats, input_term_grads: Floats, memory_term_grads: Floats
) -> None:
    """Fill the gradients of W x and U g, and turn `state_grad` into the gradient of `carried`."""
    size = len(state_grad)
    reset = gates
    update = gates[size:]
    candidate = gates[2 * size :]
    memory_term = gates[3 * size :]
    reset_grad = input_term_grads
    update_grad = input_term_grads[size:]
    candidate_grad = input_term_grads[2 * size :]
    memory_term_grad = memory_term_grads[2 * size :]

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
    copy(memory_term_grads, input_term_grads, 2 * size)  # The two gates take both terms alike.
