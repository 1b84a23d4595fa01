"""A register-blocked matrix product for the compiled scan.

A step multiplies a few rows by the same weights again and again. BLAS would repack the weights on every call, and
Numba does not keep a tile of sums in registers by itself, so the inner loop is given to LLVM as vector operations.
LLVM maps them to whatever the processor has.
"""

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


def as_panels(matrix: Floats) -> Floats:
    """[K, N] to [ceil(N / TILE_COLUMNS), K, TILE_COLUMNS], so that a tile reads its weights in one run."""
    depth, width = matrix.shape
    padded = np.zeros((depth, width + -width % TILE_COLUMNS), np.float32)
    padded[:, :width] = matrix
    return np.ascontiguousarray(padded.reshape(depth, -1, TILE_COLUMNS).transpose(1, 0, 2))


@intrinsic
def multiply_tile(_: Any, left: Any, panels: Any, out: Any, row: Any, panel: Any) -> Any:
    """Write `left[row : row + TILE_ROWS] @ panels[panel]` to its place in `out`. All are C-contiguous float32."""
    signature = types.void(left, panels, out, types.intp, types.intp)

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), TILE_COLUMNS)
        first_lane = ir.Constant(ir.VectorType(ir.IntType(32), TILE_COLUMNS), None)
        first_row, panel_index = arguments[3:]
        zero = first_row.type(0)
        arrays = [context.make_array(signature.args[index])(context, builder, arguments[index]) for index in range(3)]

        def address(which: int, *indices: Any) -> Any:
            return cgutils.get_item_pointer(context, builder, signature.args[which], arrays[which], list(indices))

        rows = [builder.add(first_row, first_row.type(offset)) for offset in range(TILE_ROWS)]
        sums = [cgutils.alloca_once_value(builder, ir.Constant(vector, None)) for _ in rows]
        with cgutils.for_range(builder, builder.extract_value(arrays[1].shape, 1)) as loop:
            weights_at = builder.bitcast(address(1, panel_index, loop.index, zero), vector.as_pointer())
            weights = builder.load(weights_at, align=4)
            for index, total in zip(rows, sums, strict=True):
                value = builder.load(address(0, index, loop.index))
                single = builder.insert_element(ir.Constant(vector, None), value, ir.IntType(32)(0))
                product = builder.fmul(builder.shuffle_vector(single, single, first_lane), weights, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
        column = builder.mul(panel_index, first_row.type(TILE_COLUMNS))
        for index, total in zip(rows, sums, strict=True):
            builder.store(builder.load(total), builder.bitcast(address(2, index, column), vector.as_pointer()), align=4)

    return signature, generate
