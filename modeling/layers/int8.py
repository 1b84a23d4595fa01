"""Transformer blocks that keep their weights, and predict in int8."""

import math
import os
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from transformers.activations import GELUActivation, GELUTanh
from transformers.modeling_layers import GradientCheckpointingLayer
from transformers.pytorch_utils import Conv1D

from ..common.compat import missing_from_library
from ..common.errors import InputError
from .int8_weight import PRIVATE_OPERATORS, Int8Weight

_GELU_CUBIC = 0.044715
# oneDNN compiles a kernel for each shape, and it and PyTorch each keep 1,024. Nearly every text brings new shapes, so
# memory would grow by most of a gigabyte, for no gain. These are read when the first kernel is made.
_KERNEL_CACHE_SIZES = {"ONEDNN_PRIMITIVE_CACHE_CAPACITY": "128", "LRU_CACHE_CAPACITY": "32"}


class _PredictsInInt8(nn.Module):
    """A linear layer that keeps its weight, and predicts with a rounded copy, which it makes when that is first needed.

    With gradients, in training, under autocast and on another device it is the layer that it was.
    """

    weight: Tensor
    bias: Any  # a tensor, or None
    input_scales: Tensor | None = None  # [inputs]. The input is divided by these, and the rounded weight multiplied.
    is_fine = False
    _rounded: tuple[Int8Weight, tuple[int, int], Tensor] | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.rounds(inputs):
            exact: Tensor = super().forward(inputs)
            return exact
        weight = self._int8_weight()
        rows = inputs.reshape(-1, inputs.shape[-1]).float()
        rows = rows if self.input_scales is None else rows / self.input_scales
        outputs = (weight.multiply_finely if self.is_fine else weight.multiply)(rows, self.bias)
        return outputs.view(*inputs.shape[:-1], len(weight.scales)).to(inputs.dtype)

    def rounds(self, inputs: Tensor) -> bool:
        return inputs.is_cpu and not (self.training or torch.is_grad_enabled() or torch.is_autocast_enabled("cpu"))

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
    for namespace, name in PRIVATE_OPERATORS:
        if not hasattr(getattr(torch.ops, namespace), name):
            raise missing_from_library("torch", f"torch.ops.{namespace}.{name} for int8")
    if not all(parameter.is_cpu for parameter in model.parameters()):
        raise InputError("int8 is for the CPU, and the model is on another device")

    for variable, size in _KERNEL_CACHE_SIZES.items():
        os.environ.setdefault(variable, size)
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
        layer.input_scales = (gains / gains.median().clamp(min=torch.finfo(gains.dtype).eps)).clamp(min=1)
        layer._rounded = None


def has_x86_kernels() -> bool:
    """Whether this is an x86 processor with AVX2 or later, for which PyTorch comes with oneDNN's fast kernels."""
    return torch.backends.cpu.get_cpu_capability().startswith("AVX")


def has_bfloat16_kernels() -> bool:
    """Whether this processor has instructions for bfloat16. On others it is slower than float32."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def product_dtype(layer: nn.Module, inputs: Tensor) -> torch.dtype:
    """The type in which to multiply a linear layer's outputs. After int8, bfloat16 loses little more."""
    is_rounded = isinstance(layer, _PredictsInInt8) and layer.rounds(inputs)
    return torch.bfloat16 if is_rounded and has_bfloat16_kernels() else torch.float32


def is_quantized(model: nn.Module) -> bool:
    return any(isinstance(module, _PredictsInInt8) for module in model.modules())
