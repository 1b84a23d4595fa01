"""Pretrained encoders inside our models: building, loading, freezing, and running them without wasted padding."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel
from transformers.modeling_layers import GradientCheckpointingLayer
from transformers.models.albert.modeling_albert import AlbertLayer

from .errors import InputError

# Where each architecture keeps its layers.
LAYER_PATHS = {
    "albert": "encoder.albert_layer_groups",
    "bert": "encoder.layer",
    "deberta-v2": "encoder.layer",
    "distilbert": "transformer.layer",
    "electra": "encoder.layer",
    "modernbert": "layers",
    "roberta": "encoder.layer",
    "xlm-roberta": "encoder.layer",
}
_DROPOUT_SETTINGS = (
    "attention_dropout", "attention_probs_dropout_prob", "dropout", "dropout_rate", "embedding_dropout",
    "hidden_dropout_prob", "mlp_dropout",
)  # fmt: skip


class CheckpointedAlbertLayer(AlbertLayer, GradientCheckpointingLayer):
    """ALBERT alone has no gradient checkpointing of its own."""

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return super().forward(*args, **kwargs)


def backbone_settings(name_or_path: str) -> dict[str, Any]:
    settings = AutoConfig.from_pretrained(name_or_path, trust_remote_code=False).to_dict()
    return {name: value for name, value in settings.items() if name not in ("_name_or_path", "dtype")}


def check_supported(settings: Mapping[str, Any], supported: Sequence[str]) -> None:
    if not settings:
        raise InputError("the config has no backbone; make the model with from_backbone")
    if settings["model_type"] not in supported or settings.get("is_decoder"):
        kind = settings["model_type"] + (" decoder" if settings.get("is_decoder") else "")
        raise InputError(f"a {kind} backbone is not supported; use one of {', '.join(supported)}")


def build_backbone(
    settings: Mapping[str, Any],
    attention: str | None,
    *,
    auto_class: Any = AutoModel,
    layers: int | None = None,
    extra_layers: int = 0,
    dropout: float | None = None,
) -> Any:
    """From settings and never from a live config, which would share its attention implementation with its owner."""
    config = AutoConfig.for_model(**settings)
    layers = (layers or config.num_hidden_layers) + extra_layers
    if layers != config.num_hidden_layers:
        if getattr(config, "num_hidden_groups", 1) > 1:
            raise InputError("the depth of an ALBERT with several layer groups cannot be changed")
        config.num_hidden_layers = layers
        if kinds := getattr(config, "layer_types", None):
            config.layer_types = (kinds + ["full_attention"] * layers)[:layers]
    if dropout is not None:
        config.update({name: dropout for name in _DROPOUT_SETTINGS if hasattr(config, name)})
    attention = "eager" if config.model_type == "deberta-v2" else attention
    backbone = auto_class.from_config(config, attn_implementation=attention)
    if auto_class is AutoModel and hasattr(backbone, "pooler"):
        backbone.pooler = None  # Unused weights would stall distributed training.
    for module in backbone.modules():
        if type(module) is AlbertLayer:
            module.__class__ = CheckpointedAlbertLayer
    return backbone


def copy_weights(pretrained: nn.Module, backbone: nn.Module) -> None:
    """Layers that only one of the two has are left as they are."""
    backbone.load_state_dict(pretrained.state_dict(), strict=False)


def get_layers(backbone: Any) -> nn.ModuleList:
    path = "encoder.block" if backbone.config.model_type == "t5" else LAYER_PATHS[backbone.config.model_type]
    layers: nn.ModuleList = backbone.base_model.get_submodule(path)
    return layers


def freeze(backbone: Any, layers: int | None) -> None:
    """The embeddings and the lowest `layers` layers. None leaves everything trainable."""
    if layers is not None:
        getattr(backbone.base_model, "embeddings", backbone.get_input_embeddings()).requires_grad_(False)
        get_layers(backbone)[:layers].requires_grad_(False)


def max_input_tokens(settings: Mapping[str, Any]) -> int:
    """The most tokens that the backbone reads at once. RoBERTa's positions start after its padding id."""
    offset = settings["pad_token_id"] + 1 if settings["model_type"] in ("roberta", "xlm-roberta") else 0
    return int(settings.get("max_position_embeddings", 512) - offset)


def group_by_length(lengths: Sequence[int], max_tokens: int = 8192) -> Iterator[list[int]]:
    """Groups of rows that can share a batch with little padding."""
    group: list[int] = []
    for row in sorted(range(len(lengths)), key=lambda row: -lengths[row]):
        longest = lengths[group[0]] if group else 0
        if group and (lengths[row] < 0.9 * longest - 1 or (len(group) + 1) * longest > max_tokens):
            yield group
            group = []
        group.append(row)
    if group:
        yield group


def run_in_length_groups(read: Callable[[Tensor, int], Tensor], attention_mask: Tensor) -> Tensor:
    """Call `read(rows, width)` on groups of like length, and join the results in the rows' order."""
    lengths = attention_mask.sum(1).tolist()
    groups = list(group_by_length(lengths))
    rows = [torch.tensor(group, device=attention_mask.device) for group in groups]
    results = [read(part, lengths[group[0]]) for part, group in zip(rows, groups, strict=True)]
    return torch.cat(results)[torch.cat(rows).argsort()]


def masked_mean(states: Tensor, masks: Tensor) -> Tensor:
    """`states` [B, T, D] and `masks` [B, N, T] to [B, N, D]. An empty mask gives zeros."""
    weights = masks.to(states.dtype)
    return weights @ states / weights.sum(-1, keepdim=True).clamp(min=1)
