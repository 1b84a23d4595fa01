"""Transformer blocks that multiply in 8-bit integers on a CPU, with the oneDNN kernels that come with PyTorch.

Each token has a scale of its own. With one scale for a whole batch, as in `torch.ao.quantization`, results would depend
on the batch, and a T5's few huge activations would round the others to zero. torchao scales as here, but is fast only
after `torch.compile`, which takes longer than most commands do.
"""

from functools import cache, cached_property
from typing import Any

import torch
from torch import Tensor, nn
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


class Int8Linear(nn.Module):
    """A linear layer for inference, with a scale for each row of its weight and for each token of its input."""

    weight: Tensor
    weight_scales: Tensor
    weight_sums: Tensor
    bias: Tensor

    @torch.no_grad()
    def __init__(self, linear: nn.Linear | Conv1D) -> None:
        super().__init__()
        weight: Tensor = linear.weight.float()
        if isinstance(linear, Conv1D):  # GPT-2's linear layer, whose weight is transposed.
            weight = weight.T.contiguous()
        self.out_features, self.in_features = weight.shape
        scales = weight.abs().amax(1).clamp(min=_SMALLEST_RANGE) / _safe_weight_steps()
        steps = (weight / scales[:, None]).round_()
        bias = weight.new_zeros(self.out_features) if linear.bias is None else linear.bias.detach().float()
        self.register_buffer("weight", steps.to(torch.int8))
        self.register_buffer("weight_scales", scales)
        self.register_buffer("weight_sums", steps.sum(1) * scales)
        self.register_buffer("bias", bias)
        self.train(linear.training)

    @cached_property
    def _packed_weight(self) -> Tensor:
        packed: Tensor = torch.ops.onednn.qlinear_prepack(self.weight, None)
        return packed

    def __getstate__(self) -> dict[str, Any]:
        """The packed weight is in a layout that cannot be copied, and is made again when it is needed."""
        state: dict[str, Any] = super().__getstate__()  # type: ignore[no-untyped-call]
        state.pop("_packed_weight", None)
        return state

    def forward(self, inputs: Tensor) -> Tensor:
        """[..., in_features] to [..., out_features]."""
        if self.training or not inputs.is_cpu:
            raise InputError("an int8 model only predicts, on the CPU; load it again to train it or to move it")
        rows = inputs.detach().reshape(-1, self.in_features).float()
        steps, scales, lowest = _quantize_rows(rows)
        products = _multiply(steps, self._packed_weight, self.weight_scales.float())
        outputs = torch.addcmul(self.bias, products, scales, out=products)
        outputs.addcmul_(lowest, self.weight_sums)
        return outputs.view(*inputs.shape[:-1], self.out_features).to(inputs.dtype)


def _quantize_rows(rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each row as unsigned bytes, with the size of its step and its lowest value, both [rows, 1].

    This operator was made for embedding tables. It does in one pass what plain operators do in five times as long.
    """
    width = rows.shape[1]
    packed = torch.ops.quantized.embedding_bag_byte_prepack(rows)  # Each row's bytes are followed by its two floats.
    floats = packed[:, width:].clone(memory_format=torch.contiguous_format).view(torch.float32)
    return packed[:, :width].contiguous(), floats[:, :1], floats[:, 1:]


def _multiply(steps: Tensor, packed_weight: Tensor, weight_scales: Tensor) -> Tensor:
    products: Tensor = torch.ops.onednn.qlinear_pointwise(
        qx=steps,
        x_scale=1.0,
        x_zero_point=0,
        qw=packed_weight,
        w_scale=weight_scales,
        w_zero_point=torch.zeros_like(weight_scales, dtype=torch.int32),
        bias=None,
        output_scale=1.0,
        output_zero_point=0,
        output_dtype=torch.float32,
        post_op_name="none",
        post_op_args=[],
        post_op_algorithm="",
    )
    return products


@cache
def _safe_weight_steps() -> int:
    """Try the largest products. The processor's flags would not tell which instructions oneDNN is allowed to use."""
    steps = torch.full([_PROBE_SIZE, _PROBE_SIZE], _INPUT_STEPS, dtype=torch.uint8)
    weight = torch.full([_PROBE_SIZE, _PROBE_SIZE], _WEIGHT_STEPS, dtype=torch.int8)
    scales = torch.ones(_PROBE_SIZE, dtype=torch.float32)
    products = _multiply(steps, torch.ops.onednn.qlinear_prepack(weight, None), scales)
    is_exact = bool((products == _PROBE_SIZE * _INPUT_STEPS * _WEIGHT_STEPS).all())
    return _WEIGHT_STEPS if is_exact else _WEIGHT_STEPS_WITHOUT_VNNI


def quantize_blocks(model: nn.Module) -> None:
    """Replace each linear layer of the model's Transformer blocks with an `Int8Linear`.

    Embeddings and heads stay as they are: they take little of the time, and much of the precision.
    """
    if not has_x86_kernels():
        raise InputError("int8 needs an x86 processor with AVX2 or later")
    for namespace, name in _PRIVATE_OPERATORS:
        if not hasattr(getattr(torch.ops, namespace), name):
            raise missing_from_library("torch", f"torch.ops.{namespace}.{name} for int8")
    if not all(parameter.is_cpu for parameter in model.parameters()):
        raise InputError("int8 is for the CPU, and the model is on another device")
    if any(hasattr(module, "base_layer") for module in model.modules()):
        raise InputError("the model has PEFT adapters; call merge_and_unload() before it is quantised")

    blocks = [module for module in model.modules() if isinstance(module, GradientCheckpointingLayer)]
    for block in blocks:
        for name, module in list(block.named_modules()):
            if isinstance(module, nn.Linear | Conv1D):
                block.set_submodule(name, Int8Linear(module))
    # What was computed with the old weights and kept, as by a tracker, is known to be stale by these numbers.
    torch.autograd.graph.increment_version(list(model.parameters()))


def has_x86_kernels() -> bool:
    """Whether this is an x86 processor with AVX2 or later, for which PyTorch comes with oneDNN's fast kernels."""
    return torch.backends.cpu.get_cpu_capability().startswith("AVX")


def is_quantized(model: nn.Module) -> bool:
    return any(isinstance(module, Int8Linear) for module in model.modules())
