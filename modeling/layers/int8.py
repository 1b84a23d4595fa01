"""Transformer blocks that predict in 8-bit integers on a CPU, with the oneDNN kernels that come with PyTorch.

Each token has a scale of its own. With one scale for a whole batch, as in `torch.ao.quantization`, results would depend
on the batch, and a T5's few huge activations would round the others to zero. torchao scales as here, but is fast only
after `torch.compile`, which takes longer than most commands do.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn
from transformers.activations import GELUActivation, GELUTanh
from transformers.modeling_layers import GradientCheckpointingLayer
from transformers.pytorch_utils import Conv1D

from ..common.compat import missing_from_library
from ..common.errors import InputError

# Weights run from -127 to 127 steps. Inputs are lopsided, so theirs run from 0 to 255 above a token's lowest value.
_WEIGHT_STEPS = 127
_INPUT_STEPS = 255
# Without VNNI instructions, two products are added in 16 bits. With more steps than this, their sum could be clipped.
_WEIGHT_STEPS_WITHOUT_VNNI = 64
_PRIVATE_OPERATORS = (
    ("onednn", "qlinear_prepack"),
    ("onednn", "qlinear_pointwise"),
    ("quantized", "embedding_bag_byte_prepack"),
)
_PROBE_SIZE = 64
_SMALLEST_RANGE = 1e-12  # Gives a row of zeros a scale that can be divided by.
_OUTLIER_RATIO = 5  # of a column's length to the median. Most of DeBERTa-v3's layers have one column at 13 to 30.
_MAX_EXACT_COLUMNS = 4
_GELU_CUBIC = 0.044715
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
        outputs = self.multiply(torch.cat([rounded, rows - rounded]), None).unflatten(0, (2, len(rows))).sum(0)
        return outputs if bias is None else outputs + bias


class _PredictsInInt8(nn.Module):
    """A linear layer that keeps its weight, and predicts with a rounded copy, which it makes when that is first needed.

    With gradients, in training, under autocast and on another device it is the layer that it was.
    """

    weight: Tensor
    bias: Tensor | None
    input_scales: Tensor | None = None  # [inputs]. The input is divided by these, and the rounded weight multiplied.
    is_fine = False
    _rounded: tuple[Int8Weight, tuple[int, int], Tensor] | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        if self.training or torch.is_grad_enabled() or not inputs.is_cpu or torch.is_autocast_enabled("cpu"):
            exact: Tensor = super().forward(inputs)
            return exact
        weight = self._int8_weight()
        rows = inputs.reshape(-1, inputs.shape[-1]).float()
        rows = rows if self.input_scales is None else rows / self.input_scales
        outputs = (weight.multiply_finely if self.is_fine else weight.multiply)(rows, self.bias)
        return outputs.view(*inputs.shape[:-1], len(weight.scales)).to(inputs.dtype)

    def _int8_weight(self) -> Int8Weight:
        """A change through `.data`, as when PEFT merges an adapter, shows only in the values."""
        weight = self.weight
        version = weight.data_ptr(), 0 if weight.is_inference() else weight._version
        if self._rounded is None or self._rounded[1] != version or not torch.equal(self._rounded[2], weight[0]):
            matrix = weight.T if isinstance(self, Conv1D) else weight
            matrix = matrix if self.input_scales is None else matrix * self.input_scales
            self._rounded = Int8Weight.from_float(matrix), version, weight[0].clone()
        return self._rounded[0]

    def __getstate__(self) -> dict[str, Any]:
        """oneDNN's layout cannot be copied."""
        state: dict[str, Any] = super().__getstate__()  # type: ignore[no-untyped-call]
        state.pop("_rounded", None)
        return state


class Int8Linear(_PredictsInInt8, nn.Linear):
    """What `quantize_blocks` makes of a `Linear`."""


class Int8Conv1D(_PredictsInInt8, Conv1D):
    """The same for GPT-2's linear layer, whose weight is transposed."""


def _quantize_rows(rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each row as unsigned bytes, with the size of its step and its lowest value, both [rows, 1].

    This operator was made for embedding tables. It does in one pass what plain operators do in five times as long.
    """
    width = rows.shape[1]
    packed = torch.ops.quantized.embedding_bag_byte_prepack.default(rows)  # A row's bytes are followed by two floats.
    steps, floats = packed[:, :width], packed[:, width:]
    floats = floats.clone(memory_format=torch.contiguous_format).view(torch.float32)
    return steps.contiguous(), floats[:, :1], floats[:, 1:]


# Beside products this fast, the activations take a tenth of the time. These are the same functions, and take less.


def _gelu(inputs: Tensor) -> Tensor:
    """In place. A new tensor that lies a whole number of pages after its input can take ten times as long to fill."""
    outputs: Tensor = nn.functional.gelu(inputs) if inputs.requires_grad else torch.ops.aten.gelu_(inputs)
    return outputs


def _tanh_gelu(inputs: Tensor) -> Tensor:
    """A sigmoid is the faster way to (1 + tanh) / 2."""
    if inputs.requires_grad or not inputs.is_cpu or inputs.dtype != torch.float32:
        return nn.functional.gelu(inputs, approximate="tanh")
    factor = math.sqrt(8 / math.pi)
    gates = torch.addcmul(inputs.new_tensor(factor), inputs, inputs, value=factor * _GELU_CUBIC).mul_(inputs)
    return gates.sigmoid_().mul_(inputs)


@cache
def _safe_weight_steps() -> int:
    """Try the largest products. The processor's flags would not tell which instructions oneDNN is allowed to use."""
    steps = torch.full([_PROBE_SIZE, _PROBE_SIZE], _WEIGHT_STEPS, dtype=torch.int8)
    weight = Int8Weight.from_steps(steps, torch.ones(_PROBE_SIZE, dtype=torch.float32))
    products = weight.multiply_steps(torch.full_like(steps, _INPUT_STEPS, dtype=torch.uint8))
    is_exact = bool((products == _PROBE_SIZE * _INPUT_STEPS * _WEIGHT_STEPS).all())
    return _WEIGHT_STEPS if is_exact else _WEIGHT_STEPS_WITHOUT_VNNI


def quantize_blocks(model: nn.Module, fine_layers: Sequence[nn.Module] = ()) -> None:
    """Let the linear layers of the model's Transformer blocks predict in int8.

    Embeddings and small heads stay as they are: they take little of the time, and much of the precision. Each layer
    keeps its weights, its hooks and its name, and only its class changes, as under `torch.nn.utils.parametrize`.

    Args:
        model: It must be on the CPU.
        fine_layers: Linear layers, in a block or not, that read only a few tokens and take two bytes for each input.
    """
    if not has_x86_kernels():
        raise InputError("int8 needs an x86 processor with AVX2 or later")
    for namespace, name in _PRIVATE_OPERATORS:
        if not hasattr(getattr(torch.ops, namespace), name):
            raise missing_from_library("torch", f"torch.ops.{namespace}.{name} for int8")
    if not all(parameter.is_cpu for parameter in model.parameters()):
        raise InputError("int8 is for the CPU, and the model is on another device")

    blocks = [module for module in model.modules() if isinstance(module, GradientCheckpointingLayer)]
    int8_classes = {nn.Linear: Int8Linear, Conv1D: Int8Conv1D}
    for layer in nn.ModuleList([*blocks, *fine_layers]).modules():
        layer.__class__ = int8_classes.get(type(layer), type(layer))
        if isinstance(layer, GELUActivation | GELUTanh):
            layer.act = _tanh_gelu if isinstance(layer, GELUTanh) else _gelu
    for layer in fine_layers:
        if isinstance(layer, _PredictsInInt8):
            layer.is_fine = True
    for block in blocks:
        _even_out_inputs(block)
    # What was computed with the exact weights and kept, as by a tracker, is known to be stale by these numbers.
    torch.autograd.graph.increment_version(list(model.parameters()))


def _even_out_inputs(block: nn.Module) -> None:
    """In a BERT's block, a norm makes a few features so large that they would leave no steps for the others.

    Its largest gains move into the next weight, as in Outlier Suppression (Wei et al., 2022). In DeBERTa-v3 that cuts
    the layer's error to between a half and a tenth.
    """
    parts = dict(block.named_modules())
    norm, layer = parts.get("attention.output.LayerNorm"), parts.get("intermediate.dense")
    if isinstance(norm, nn.LayerNorm) and isinstance(layer, Int8Linear) and layer.input_scales is None:
        gains = norm.weight.detach().float().abs()
        layer.input_scales = (gains / gains.median().clamp(min=_SMALLEST_RANGE)).clamp(min=1)
        layer._rounded = None


def has_x86_kernels() -> bool:
    """Whether this is an x86 processor with AVX2 or later, for which PyTorch comes with oneDNN's fast kernels."""
    return torch.backends.cpu.get_cpu_capability().startswith("AVX")


def is_quantized(model: nn.Module) -> bool:
    return any(isinstance(module, _PredictsInInt8) for module in model.modules())
