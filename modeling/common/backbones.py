"""Pretrained encoders inside our models: building, loading, freezing, and running them without wasted padding."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM
from transformers.modeling_layers import GradientCheckpointingLayer

from .checkpoints.downloads import current_commit
from .compat import private_name
from .configuration import ReaderConfig
from .errors import InputError

Config = TypeVar("Config", bound=ReaderConfig)

# The supported encoders, and where each keeps its layers.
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
# The same for the supported causal models.
CAUSAL_LAYER_PATHS = {"gpt2": "h", "llama": "layers", "mistral": "layers", "qwen2": "layers", "qwen3": "layers"}
ALL_LAYER_PATHS = {**LAYER_PATHS, "t5": "encoder.block", **CAUSAL_LAYER_PATHS}

# Every name that one of these architectures has for a dropout rate.
_DROPOUT_SETTINGS = (
    "attention_dropout",
    "attention_probs_dropout_prob",
    "attn_pdrop",
    "dropout",
    "dropout_rate",
    "embd_pdrop",
    "embedding_dropout",
    "hidden_dropout_prob",
    "mlp_dropout",
    "resid_pdrop",
)

# T5 has relative positions and so no limit in its config. This is the length that it was trained on.
_DEFAULT_MAX_POSITIONS = 512

# A row joins a group while it is this long, as a share of the group's longest. So about a tenth at most is padding.
_MIN_LENGTH_SHARE = 0.9
# The tokens of one group. A CPU thread is slower with more than its share, as the activations outgrow its cache.
_MAX_GROUP_TOKENS = 8192
_GROUP_TOKENS_PER_THREAD = 1024


def with_pretrained(config: Config, role: str, name_or_path: str) -> Config:
    """A copy of the config that starts from a pretrained model: with its name, its settings and its commit.

    Args:
        config: It may already name a commit for this model in `backbone_revisions`. Otherwise the newest is taken.
        role: The setting that holds the model's settings, such as `"backbone"`.
        name_or_path: The model's name on the Hub, or its folder.
    """
    name = str(name_or_path)
    revisions = dict(config.backbone_revisions or {})
    commit = current_commit(name, revisions.pop(name, None))
    if commit is not None:
        revisions[name] = commit
    settings = {f"{role}_name_or_path": name, role: backbone_settings(name, commit)}
    return config.updated(**settings, backbone_revisions=revisions or None)


def load_pretrained(auto_class: Any, name_or_path: str | None, config: ReaderConfig, **options: Any) -> Any:
    """A pretrained model or tokenizer, at the commit that the config names for it."""
    return auto_class.from_pretrained(name_or_path, revision=config.revision_of(str(name_or_path)), **options)


def backbone_settings(name_or_path: str, revision: str | None = None) -> dict[str, Any]:
    """A pretrained model's config as a plain dict, without what describes that one copy of it."""
    config = AutoConfig.from_pretrained(name_or_path, revision=revision, trust_remote_code=False)
    settings: dict[str, Any] = config.to_dict()
    settings.pop("_name_or_path", None)
    settings.pop("dtype", None)
    if settings.get("scale_decoder_outputs") is False:  # All that transformers keeps of a T5's being untied.
        settings["tie_word_embeddings"] = False
    return settings


def check_supported(settings: Mapping[str, Any], supported: Sequence[str], hint: str = "") -> None:
    """Refuse a backbone that is a decoder, or whose model type is not among `supported`."""
    if not settings:
        raise InputError("the config has no backbone; make the model with from_backbone")
    model_type = settings["model_type"]
    is_decoder = settings.get("is_decoder")
    if is_decoder or model_type not in supported:
        kind = f"{model_type} decoder" if is_decoder else model_type
        raise InputError(f"the {kind} backbone is not supported; use one of {', '.join(supported)}{hint}")


def build_backbone(
    settings: Mapping[str, Any],
    attention: str | None,
    *,
    auto_class: Any = AutoModel,
    layers: int | None = None,
    extra_layers: int = 0,
    dropout: float | None = None,
) -> Any:
    """Make a backbone with untrained weights.

    Args:
        settings: From `backbone_settings`. A live config would share its attention implementation with its owner.
        attention: The attention implementation.
        auto_class: Chooses the head, if any.
        layers: Keep only this many of the layers.
        extra_layers: Add this many on top.
        dropout: Replaces each of the backbone's own rates.
    """
    config = AutoConfig.for_model(**settings)
    _set_depth(config, (layers or config.num_hidden_layers) + extra_layers)
    if dropout is not None:
        for name in _DROPOUT_SETTINGS:
            if hasattr(config, name):
                setattr(config, name, dropout)
    if config.model_type == "deberta-v2":  # It has no other implementation.
        attention = "eager"

    backbone = auto_class.from_config(config, attn_implementation=attention)
    if auto_class is AutoModel and hasattr(backbone, "pooler"):
        backbone.pooler = None  # Unused weights would stall distributed training.
    if auto_class is AutoModelForSeq2SeqLM and settings.get("tie_word_embeddings") is False:
        _untie_output_layer(backbone)
    if config.model_type == "albert":
        _make_albert_checkpointable(backbone)
    return backbone


def _make_albert_checkpointable(albert: nn.Module) -> None:
    """ALBERT alone has no gradient checkpointing of its own."""
    checkpointed_layer = _checkpointed_albert_layer()
    for module in albert.modules():
        if type(module) is checkpointed_layer.__base__:
            module.__class__ = checkpointed_layer


@cache
def _checkpointed_albert_layer() -> type:
    albert_layer = private_name("transformers.models.albert.modeling_albert", "AlbertLayer")
    layer_class = type("CheckpointedAlbertLayer", (albert_layer, GradientCheckpointingLayer), {"__module__": __name__})
    globals()[layer_class.__name__] = layer_class  # Pickle finds a class by its name.
    return layer_class


def _untie_output_layer(t5: Any) -> None:
    """transformers ties it in every new T5, so loading Flan-T5's weights would put that layer over the embeddings."""
    t5.lm_head.weight = nn.Parameter(t5.shared.weight.detach().clone())
    t5._tied_weights_keys = {name: source for name, source in t5._tied_weights_keys.items() if name != "lm_head.weight"}
    t5.all_tied_weights_keys = t5.get_expanded_tied_weights_keys(all_submodels=True)


def _set_depth(config: Any, depth: int) -> None:
    if depth == config.num_hidden_layers:
        return
    if getattr(config, "num_hidden_groups", 1) > 1:
        raise InputError("the depth of an ALBERT with several layer groups cannot be changed")
    config.num_hidden_layers = depth

    # ModernBERT says of each layer whether its attention is local. Added layers see the whole text.
    layer_types = getattr(config, "layer_types", None)
    if layer_types:
        added_types = ["full_attention"] * max(0, depth - len(layer_types))
        config.layer_types = layer_types[:depth] + added_types


def copy_weights(pretrained: nn.Module, backbone: nn.Module) -> None:
    """Give `backbone` the weights of `pretrained`. Layers that only one of the two has are left as they are."""
    backbone.load_state_dict(pretrained.state_dict(), strict=False)


def get_layers(backbone: Any) -> nn.ModuleList:
    """The layers of an encoder or of a causal model, lowest first."""
    path = "block" if hasattr(backbone, "block") else ALL_LAYER_PATHS[backbone.config.model_type]  # T5's encoder alone.
    layers: nn.ModuleList = backbone.base_model.get_submodule(path)
    return layers


def freeze(backbone: Any, layers: int | None) -> None:
    """Keep the embeddings and the lowest `layers` layers fixed in training. None leaves everything trainable."""
    if layers is None:
        return
    # Most encoders keep words, positions and their norm in one module. T5 has only the words.
    embeddings = getattr(backbone.base_model, "embeddings", backbone.get_input_embeddings())
    embeddings.requires_grad_(False)
    if hasattr(backbone.base_model, "wpe"):  # GPT-2's positions.
        backbone.base_model.wpe.requires_grad_(False)
    get_layers(backbone)[:layers].requires_grad_(False)


def max_input_tokens(settings: Mapping[str, Any]) -> int:
    """The most tokens that the backbone reads at once."""
    name = "n_positions" if settings["model_type"] == "gpt2" else "max_position_embeddings"
    positions: int = settings.get(name, _DEFAULT_MAX_POSITIONS)
    if settings["model_type"] in ("roberta", "xlm-roberta"):  # Their positions start after the padding id.
        positions -= settings["pad_token_id"] + 1
    return positions


def max_group_tokens(device: torch.device) -> int:
    """The `max_tokens` of `group_by_length` that suits a device."""
    if device.type != "cpu":
        return _MAX_GROUP_TOKENS
    return min(_MAX_GROUP_TOKENS, _GROUP_TOKENS_PER_THREAD * torch.get_num_threads())


def group_by_length(lengths: Sequence[int], max_tokens: int = _MAX_GROUP_TOKENS) -> Iterator[list[int]]:
    """Groups of rows that can share a batch with little padding. Each starts with its longest row.

    Args:
        lengths: The length of each row.
        max_tokens: The most tokens of a group with its padding, which bounds memory. A longer row goes alone.

    Example:
        >>> list(group_by_length([10, 50, 48, 9]))
        [[1, 2], [0, 3]]
    """
    longest_first = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    group: list[int] = []
    for row in longest_first:
        if group:
            width = lengths[group[0]]
            is_too_short = lengths[row] + 1 < _MIN_LENGTH_SHARE * width  # The 1 keeps very short rows together.
            is_full = (len(group) + 1) * width > max_tokens
            if is_too_short or is_full:
                yield group
                group = []
        group.append(row)
    if group:
        yield group


def run_in_length_groups(read: Callable[[Tensor, int], Tensor], attention_mask: Tensor) -> Tensor:
    """Run a model on groups of rows of like length, and join the results in the rows' order.

    Args:
        read: Takes the indices of a group's rows and the length of the longest, and returns a result for each row.
        attention_mask: [rows, tokens], with the padding on the right.
    """
    lengths = attention_mask.sum(1).tolist()
    grouped_rows = []
    results = []
    for group in group_by_length(lengths, max_group_tokens(attention_mask.device)):
        rows = torch.tensor(group, device=attention_mask.device)
        grouped_rows.append(rows)
        results.append(read(rows, lengths[group[0]]))
    original_order = torch.cat(grouped_rows).argsort()
    return torch.cat(results)[original_order]


def masked_mean(states: Tensor, masks: Tensor) -> Tensor:
    """The mean state under each mask, or zeros under an empty one.

    Args:
        states: [batch, tokens, size].
        masks: [batch, masks, tokens].

    Returns:
        [batch, masks, size].
    """
    weights = masks.to(states.dtype)
    token_counts = weights.sum(-1, keepdim=True).clamp(min=1)
    return weights @ states / token_counts
