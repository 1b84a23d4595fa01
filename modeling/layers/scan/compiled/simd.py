"""A register-blocked matrix product for the compiled scan.

A step multiplies a few rows by the same weights again and again. BLAS would repack the weights on every call, and
Numba does not keep a tile of sums in registers by itself, so the inner loop is given to LLVM as vector operations.
The tile is fitted to the registers of the processor that Numba compiles for.
"""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

try:  # The `try` keeps transformers from demanding Numba before it loads a checkpoint's code.
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils
    from numba.core.registry import cpu_target
    from numba.extending import intrinsic
except ImportError as error:
    raise ImportError("the compiled scan needs Numba") from error

Floats = NDArray[np.float32]


def _vector_registers() -> tuple[int, int]:
    """The floats in a vector register, and the number of such registers. Numba's cache is keyed by the same facts."""
    triple, _, features = cpu_target.target_context.codegen().magic_tuple()
    if "+avx512f" in features.split(","):
        return 16, 32
    if "+avx" in features.split(","):
        return 8, 16
    return 4, 16 if triple.startswith("x86") else 32


_LANES, _NUM_REGISTERS = _vector_registers()
# A tile's sums take three quarters of the registers, which hides the latency of a fused multiply-add. The rest hold
# one row of its weights, and the number that they are multiplied by.
TILE_ROWS = 6
TILE_COLUMNS = _LANES * (_NUM_REGISTERS // 8)

_CACHE_LINE = 64  # Bytes. A vector that lies across two lines takes two loads.
_FLOAT_ALIGNMENT = 4  # Bytes. Rows need not start at a multiple of the vector's size.
_MAY_FUSE = ["contract"]  # Lets a multiplication and the addition after it become one instruction.


def aligned_empty(*shape: int) -> Floats:
    """An array that starts on a cache line. NumPy asks for huge pages, which saves page faults; PyTorch does not."""
    size = math.prod(shape)
    floats = np.empty(size + _CACHE_LINE // _FLOAT_ALIGNMENT, np.float32)
    start = -floats.ctypes.data % _CACHE_LINE // _FLOAT_ALIGNMENT
    return floats[start : start + size].reshape(shape)


def as_panels(matrix: Floats) -> Floats:
    """[depth, width] to [panels, depth, TILE_COLUMNS], padded with zeros, so that a tile's weights lie in one run."""
    depth, width = matrix.shape
    panels = aligned_empty(math.ceil(width / TILE_COLUMNS), depth, TILE_COLUMNS)
    panels[-1] = 0
    for index, panel in enumerate(panels):
        columns = matrix[:, index * TILE_COLUMNS : (index + 1) * TILE_COLUMNS]
        panel[:, : columns.shape[1]] = columns
    return panels


def _tile_product(num_rows: int) -> Any:
    @intrinsic
    def multiply_tile(typing_context: Any, left: Any, panels: Any, out: Any, row: Any, panel: Any, adds: Any) -> Any:
        """Write `left[row : row + num_rows] @ panels[panel]` to its place in `out`, or add it to what is there.

        All are float32. The rows of `panels` and `out` are contiguous, and `left` may be transposed.
        """
        signature = types.void(left, panels, out, types.intp, types.intp, types.boolean)
        return signature, partial(_emit_tile_product, num_rows)

    return multiply_tile


class _Array:
    """Emits loads and stores for an array that the intrinsic is given."""

    def __init__(self, context: Any, builder: Any, array_type: Any, value: Any) -> None:
        self.context = context
        self.builder = builder
        self.array_type = array_type
        self.array = context.make_array(array_type)(context, builder, value)

    def size(self, axis: int) -> Any:
        return self.builder.extract_value(self.array.shape, axis)

    def load_vector(self, *indices: Any) -> Any:
        return self.builder.load(self._vector_pointer(indices), align=_FLOAT_ALIGNMENT)

    def store_vector(self, vector: Any, *indices: Any) -> None:
        self.builder.store(vector, self._vector_pointer(indices), align=_FLOAT_ALIGNMENT)

    def broadcast(self, *indices: Any) -> Any:
        """A vector with one of the array's numbers in every lane."""
        lane_type = ir.IntType(32)
        number = self.builder.load(self._pointer(indices))
        vector = self.builder.insert_element(_zero_vector(), number, lane_type(0))
        first_lane_everywhere = ir.Constant(ir.VectorType(lane_type, TILE_COLUMNS), None)
        return self.builder.shuffle_vector(vector, vector, first_lane_everywhere)

    def _pointer(self, indices: tuple[Any, ...]) -> Any:
        return cgutils.get_item_pointer(self.context, self.builder, self.array_type, self.array, list(indices))

    def _vector_pointer(self, indices: tuple[Any, ...]) -> Any:
        return self.builder.bitcast(self._pointer(indices), _zero_vector().type.as_pointer())


def _zero_vector() -> Any:
    return ir.Constant(ir.VectorType(ir.FloatType(), TILE_COLUMNS), None)


def _emit_tile_product(num_rows: int, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    left = _Array(context, builder, signature.args[0], arguments[0])
    panels = _Array(context, builder, signature.args[1], arguments[1])
    out = _Array(context, builder, signature.args[2], arguments[2])
    first_row, panel, adds = arguments[3:]
    index_type = first_row.type
    first_column = builder.mul(panel, index_type(TILE_COLUMNS))

    rows = [builder.add(first_row, index_type(offset)) for offset in range(num_rows)]
    sums = [cgutils.alloca_once_value(builder, _zero_vector()) for _ in rows]
    with builder.if_then(adds):
        for row, row_sum in zip(rows, sums, strict=True):
            builder.store(out.load_vector(row, first_column), row_sum)

    with cgutils.for_range(builder, panels.size(axis=1)) as depth:
        weights = panels.load_vector(panel, depth.index, index_type(0))
        for row, row_sum in zip(rows, sums, strict=True):
            product = builder.fmul(left.broadcast(row, depth.index), weights, flags=_MAY_FUSE)
            new_sum = builder.fadd(builder.load(row_sum), product, flags=_MAY_FUSE)
            builder.store(new_sum, row_sum)

    for row, row_sum in zip(rows, sums, strict=True):
        out.store_vector(builder.load(row_sum), row, first_column)


multiply_whole_tile = _tile_product(TILE_ROWS)
# For the rows that are left over.
multiply_two_rows = _tile_product(2)
multiply_one_row = _tile_product(1)
