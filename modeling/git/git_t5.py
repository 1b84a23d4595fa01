"""T5 as a backbone: its encoder follows the graph, and its decoder scores answers."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForTextEncoding, T5Config

from ..common.backbones import build_backbone
from ..common.compat import missing_from_library, private_name
from ..layers.mask_hooks import backbone_attention
from .configuration_git import GITConfig

# Flan-T5's feed-forward layers put out twice what float16 can hold. A power of two scales them without rounding.
_FLOAT16_HEADROOM = 256


def build_t5_encoder(config: GITConfig, attention: str | None) -> Any:
    encoder = build_backbone(
        _with_fused_gelu(config.backbone or {}),
        attention,
        auto_class=AutoModelForTextEncoding,
        extra_layers=config.num_extra_layers,
        dropout=config.dropout,
    )
    for position_bias in _layers_named(encoder, "relative_attention_bias"):
        position_bias.register_forward_hook(_lay_out_by_head)
    _prevent_float16_overflow(encoder)
    return encoder


def _layers_named(t5: nn.Module, name: str) -> list[nn.Module]:
    """T5's inner layers have no public names, so a later transformers may call them otherwise."""
    layers = [module for path, module in t5.named_modules() if path.endswith(f".{name}")]
    if not layers:
        raise missing_from_library("transformers", f"T5's {name}")
    return layers


def _prevent_float16_overflow(t5: nn.Module) -> None:
    """transformers keeps each feed-forward layer's `wo` in float32, but autocast and `half()` take no notice of that.

    The layer has no bias, so it can multiply a scaled-down input in float16, and its output be restored in float32.
    """
    for projection in _layers_named(t5, "wo"):
        projection.register_forward_pre_hook(_scale_down_for_float16)
        projection.register_forward_hook(_scale_up_from_float16)


def _scale_down_for_float16(module: nn.Module, args: tuple[Tensor]) -> tuple[Tensor]:
    [inputs] = args
    device_type = inputs.device.type
    is_autocast = not inputs.is_meta and torch.is_autocast_enabled(device_type)
    dtype = torch.get_autocast_dtype(device_type) if is_autocast else inputs.dtype
    return (inputs / _FLOAT16_HEADROOM,) if dtype == torch.float16 else args


def _scale_up_from_float16(module: nn.Module, args: tuple[Tensor], outputs: Tensor) -> Tensor:
    return outputs.float() * _FLOAT16_HEADROOM if outputs.dtype == torch.float16 else outputs


def _with_fused_gelu(settings: Mapping[str, Any]) -> dict[str, Any]:
    """T5's activation is written out in eight steps. PyTorch has the same function as one."""
    if settings.get("dense_act_fn") == "gelu_new":
        return {**settings, "dense_act_fn": "gelu_pytorch_tanh"}
    return dict(settings)


def _lay_out_by_head(module: nn.Module, args: Any, bias: Tensor) -> Tensor:
    """The same [tokens, tokens, heads], stored head by head. Otherwise every layer would transpose it again."""
    return bias.permute(2, 0, 1).contiguous().permute(1, 2, 0)


class AnswerDecoder(nn.Module):
    """T5's decoder and output layer. Its input embeddings are the encoder's."""

    def __init__(self, config: GITConfig) -> None:
        super().__init__()
        attention = backbone_attention(config._attn_implementation)
        t5_config = T5Config(**_with_fused_gelu(config.backbone or {}), attn_implementation=attention)
        t5_config.is_decoder = True
        t5_config.num_layers = t5_config.num_decoder_layers
        if config.dropout is not None:
            t5_config.dropout_rate = config.dropout
        self.stack = private_name("transformers.models.t5.modeling_t5", "T5Stack")(t5_config)
        self.stack.embed_tokens = None
        _prevent_float16_overflow(self.stack)
        self.lm_head = nn.Linear(t5_config.d_model, t5_config.vocab_size, bias=False)
        self.output_scale = t5_config.d_model**-0.5 if t5_config.scale_decoder_outputs else 1.0
        self.start_id: int = t5_config.decoder_start_token_id
        self.end_id: int = t5_config.eos_token_id

    def forward(self, inputs_embeds: Tensor, encoder_states: Tensor, **stack_inputs: Any) -> Tensor:
        """[windows, answer tokens, size] and [windows, tokens, size] to logits [windows, answer tokens, vocabulary]."""
        outputs = self.stack(
            inputs_embeds=inputs_embeds, encoder_hidden_states=encoder_states, return_dict=True, **stack_inputs
        )
        logits: Tensor = self.lm_head(outputs.last_hidden_state * self.output_scale)
        return logits.float()

    def shift_right(self, answer_ids: Tensor) -> Tensor:
        """The decoder's input for the labels `answer_ids`, whose padding is negative."""
        start_ids = torch.full_like(answer_ids[:, :1], self.start_id)
        return torch.cat([start_ids, answer_ids[:, :-1].clamp(min=0)], dim=1)

    @torch.no_grad()
    def resize_vocabulary(self, size: int) -> None:
        """New tokens start from the mean of the old ones, which leaves the old probabilities nearly as they were."""
        weight = self.lm_head.weight
        new_rows = weight.mean(0).expand(max(0, size - len(weight)), -1)
        self.lm_head.weight = nn.Parameter(torch.cat([weight[:size], new_rows]), weight.requires_grad)
        self.lm_head.out_features = size
