"""A matrix that multiplies in 8-bit integers on a CPU, with the oneDNN kernels that come with PyTorch.

Each token has a scale of its own. With one scale for a whole batch, as in `torch.ao.quantization`, results would depend
on the batch, and a T5's few huge activations would round the others to zero. torchao scales as here, but is fast only
after `torch.compile`, which takes longer than most commands do.
"""

from functools import cache
from typing import NamedTuple, Self

import torch
from torch import Tensor

PRIVATE_OPERATORS = (
    ("onednn", "qlinear_prepack"),
    ("onednn", "qlinear_pointwise"),
    ("quantized", "embedding_bag_byte_prepack"),
)
# Weights run from -127 to 127 steps. Inputs are lopsided, so theirs run from 0 to 255 above a token's lowest value.
_WEIGHT_STEPS = 127
_INPUT_STEPS = 255
# Without VNNI instructions, two products are added in 16 bits. With more steps than this, their sum could be clipped.
_WEIGHT_STEPS_WITHOUT_VNNI = 64
_PROBE_SIZE = 64
_SMALLEST_RANGE = 1e-12  # Gives a row of zeros a scale that can be divided by.
_OUTLIER_RATIO = 5  # of a column's length to the median. Most of DeBERTa-v3's layers have one column at 13 to 30.
_MAX_EXACT_COLUMNS = 4
_ROWS_AT_ONCE = 128  # of a weight, so that they are rounded within the processor's cache


class Int8Weight(NamedTuple):
    """A matrix [outputs, inputs] in whole steps, with a step size for each row.

    Attributes:
        packed: The steps, in oneDNN's own layout.
        scales: [outputs].
        zero_points: [outputs], all zero.
        sums: [outputs], each row's sum as it was rounded.
        exact_columns: By its input, each column [outputs] that was taken out, since it would make the steps too coarse.
    """

    packed: Tensor
    scales: Tensor
    zero_points: Tensor
    sums: Tensor
    exact_columns: dict[int, Tensor]

    @classmethod
    def from_steps(cls, steps: Tensor, scales: Tensor) -> Self:
        zero_points = torch.zeros_like(scales, dtype=torch.int32)
        weight = cls(torch.ops.onednn.qlinear_prepack(steps, None), scales, zero_points, scales, {})
        return weight._replace(sums=weight.multiply_steps(torch.ones(1, steps.shape[1], dtype=torch.uint8))[0])

    @classmethod
    def from_float(cls, matrix: Tensor) -> Self:
        sizes = torch.stack([rows.float().square().sum(0) for rows in matrix.split(_ROWS_AT_ONCE)]).sum(0).sqrt()
        largest = sizes.topk(min(_MAX_EXACT_COLUMNS, len(sizes))).indices
        outliers = largest[sizes[largest] > _OUTLIER_RATIO * sizes.median()]

        steps = torch.empty(matrix.shape, dtype=torch.int8)
        scales = []
        for rows, rows_steps in zip(matrix.split(_ROWS_AT_ONCE), steps.split(_ROWS_AT_ONCE), strict=True):
            ordinary = rows.float().index_fill(1, outliers, 0)
            scale = ordinary.abs().amax(1, keepdim=True).clamp(min=_SMALLEST_RANGE) / _safe_weight_steps()
            rows_steps.copy_(ordinary.div_(scale).round_())
            scales.append(scale[:, 0])
        exact_columns = {column: matrix[:, column].float().contiguous() for column in outliers.tolist()}
        return cls.from_steps(steps, torch.cat(scales))._replace(exact_columns=exact_columns)

    def multiply_steps(self, steps: Tensor) -> Tensor:
        """Unsigned bytes [rows, inputs] to float32 [rows, outputs]."""
        products: Tensor = torch.ops.onednn.qlinear_pointwise.default(
            steps, 1.0, 0, self.packed, self.scales, self.zero_points, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return products

    def multiply(self, rows: Tensor, bias: Tensor | None) -> Tensor:
        """Float32 [rows, inputs] to [rows, outputs], with one byte for each input."""
        steps, scales, lowest = _quantize_rows(rows)
        outputs = self.multiply_steps(steps)
        if bias is None:
            outputs.mul_(scales)
        else:
            torch.addcmul(bias, outputs, scales, out=outputs)
        outputs.addcmul_(lowest, self.sums)
        for index, column in self.exact_columns.items():
            outputs.addcmul_(rows[:, index, None], column)
        return outputs

    def multiply_finely(self, rows: Tensor, bias: Tensor | None) -> Tensor:
        """With a second byte for what the first rounds away. For a few rows, reading the weight takes all the time."""
        steps, scales, lowest = _quantize_rows(rows)
        rounded = steps * scales + lowest
        outputs: Tensor = self.multiply(torch.cat([rounded, rows - rounded]), None).unflatten(0, (2, len(rows))).sum(0)
        return outputs if bias is None else outputs + bias


def _quantize_rows(rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each row as unsigned bytes, with the size of its step and its lowest value, both [rows, 1].

    This operator was made for embedding tables. It does in one pass what plain operators do in five times as long.
    """
    width = rows.shape[1]
    packed = torch.ops.quantized.embedding_bag_byte_prepack.default(rows)  # A row's bytes are followed by two floats.
    steps, floats = packed[:, :width], packed[:, width:]
    floats = floats.clone(memory_format=torch.contiguous_format).view(torch.float32)
    return steps.contiguous(), floats[:, :1], floats[:, 1:]


@cache
def _safe_weight_steps() -> int:
    """Try the largest products. The processor's flags would not tell which instructions oneDNN is allowed to use."""
    steps = torch.full([_PROBE_SIZE, _PROBE_SIZE], _WEIGHT_STEPS, dtype=torch.int8)
    weight = Int8Weight.from_steps(steps, torch.ones(_PROBE_SIZE, dtype=torch.float32))
    products = weight.multiply_steps(torch.full_like(steps, _INPUT_STEPS, dtype=torch.uint8))
    is_exact = bool((products == _PROBE_SIZE * _INPUT_STEPS * _WEIGHT_STEPS).all())
    return _WEIGHT_STEPS if is_exact else _WEIGHT_STEPS_WITHOUT_VNNI
