"""A register-blocked matrix product for the compiled scan.

A step multiplies a few rows by the same weights again and again. BLAS would repack the weights on every call, and
Numba does not keep a tile of sums in registers by itself, so the inner loop is given to LLVM as vector operations.
LLVM maps them to whatever the processor has.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

try:  # The `try` keeps transformers from demanding Numba before it loads a checkpoint's code.
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils
    from numba.extending import intrinsic
except ImportError as error:
    raise ImportError("the compiled scan needs Numba") from error

Floats = NDArray[np.float32]

# Eight AVX2 registers of sums: enough to hide the latency of a fused multiply-add.
TILE_ROWS = 4
TILE_COLUMNS = 16

_FLOAT_ALIGNMENT = 4  # Bytes. Rows need not start at a multiple of the vector's size.
_MAY_FUSE = ["contract"]  # Lets a multiplication and the addition after it become one instruction.


def as_panels(matrix: Floats) -> Floats:
    """[depth, width] to [panels, depth, TILE_COLUMNS], padded with zeros, so that a tile's weights lie in one run."""
    depth, width = matrix.shape
    num_panels = math.ceil(width / TILE_COLUMNS)
    padded = np.zeros((depth, num_panels * TILE_COLUMNS), np.float32)
    padded[:, :width] = matrix
    panels = padded.reshape(depth, num_panels, TILE_COLUMNS).transpose(1, 0, 2)
    return np.ascontiguousarray(panels)


@intrinsic
def multiply_tile(typing_context: Any, left: Any, panels: Any, out: Any, row: Any, panel: Any) -> Any:
    """Write `left[row : row + TILE_ROWS] @ panels[panel]` to its place in `out`. All are C-contiguous float32."""
    signature = types.void(left, panels, out, types.intp, types.intp)
    return signature, _emit_tile_product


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


def _emit_tile_product(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    left = _Array(context, builder, signature.args[0], arguments[0])
    panels = _Array(context, builder, signature.args[1], arguments[1])
    out = _Array(context, builder, signature.args[2], arguments[2])
    first_row, panel = arguments[3:]
    index_type = first_row.type

    rows = [builder.add(first_row, index_type(offset)) for offset in range(TILE_ROWS)]
    sums = [cgutils.alloca_once_value(builder, _zero_vector()) for _ in rows]
    with cgutils.for_range(builder, panels.size(axis=1)) as depth:
        weights = panels.load_vector(panel, depth.index, index_type(0))
        for row, row_sum in zip(rows, sums, strict=True):
            product = builder.fmul(left.broadcast(row, depth.index), weights, flags=_MAY_FUSE)
            new_sum = builder.fadd(builder.load(row_sum), product, flags=_MAY_FUSE)
            builder.store(new_sum, row_sum)

    first_column = builder.mul(panel, index_type(TILE_COLUMNS))
    for row, row_sum in zip(rows, sums, strict=True):
        out.store_vector(builder.load(row_sum), row, first_column)
