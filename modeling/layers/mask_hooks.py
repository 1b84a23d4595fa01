"""Give a pretrained backbone's layers other attention masks, without changing the backbone's code.

A hook on each layer replaces the attention mask that the layer is called with. Each thread has its own forward pass,
and so its own masks. The hook runs before gradient checkpointing records the layer's arguments, so the recomputation
sees the same mask.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface, GradientCheckpointingLayer

from ..common.backbones import get_layers
from ..common.errors import InputError
from .t5_attention import attend_in_bfloat16, suits_bfloat16

SDPA_BY_HEAD = "edgewise_sdpa"
GRAPH_ATTENTION = "edgewise_graph"  # The same in a user's own model, where it has transformers' own masks.
TAKE_HEAD_MASKS = (SDPA_BY_HEAD, GRAPH_ATTENTION)
sdpa_attention_forward = AttentionInterface()["sdpa"]
sdpa_mask = AttentionMaskInterface()["sdpa"]

# The mask that a layer should have, and further keyword arguments for its attention.
MaskAndOptions = tuple[Tensor | None, dict[str, Any]]
MaskOverride = Callable[[int, Tensor | None], MaskAndOptions]  # Takes a layer's index and the backbone's own mask.


class EarlyExit(Exception):
    """Ends a backbone's forward pass early. Its argument is the hidden states so far."""


@dataclass
class _ForwardPass:
    override: MaskOverride
    depth: int | None
    mask_position: int  # Among a layer's arguments.
    # Counted here, since ALBERT runs one module many times and so a module cannot know its own index.
    layers_run: int = 0


class _ThreadState(threading.local):
    """torch.compile can follow a thread's variables, where a context variable would break its graph at each layer."""

    forward_pass: _ForwardPass | None = None


_THREAD = _ThreadState()


def backbone_attention(implementation: str | None) -> str | None:
    """The attention implementation for the backbones of a model that has this one."""
    return SDPA_BY_HEAD if implementation == "sdpa" else implementation


def install_hooks(backbone: Any) -> None:
    """Prepare a backbone for `overriding_masks`. Outside that context the hooks do nothing."""
    for layer in get_layers(backbone):
        if _replace_mask not in layer._forward_pre_hooks.values():
            layer.register_forward_pre_hook(_replace_mask, with_kwargs=True)


def check_takes_pair_masks(backbone: Any) -> None:
    implementation = backbone.config._attn_implementation
    if implementation not in ("eager", "sdpa", *TAKE_HEAD_MASKS):
        raise InputError(f"{implementation} attention cannot take a mask of token pairs; use eager or sdpa")


@contextmanager
def overriding_masks(backbone: Any, override: MaskOverride, depth: int | None = None) -> Iterator[None]:
    """Give each layer the mask that `override` returns, for one forward pass of the backbone.

    Args:
        backbone: A model that `install_hooks` has prepared.
        override: Called before each layer, with its index and the backbone's own mask.
        depth: Raise `EarlyExit` after this many layers, if the backbone has more.
    """
    check_takes_pair_masks(backbone)
    if _CHECKPOINTS_HOOKS and backbone.training:
        _checkpoint_after_hooks(backbone)

    forward_pass = _ForwardPass(override, depth, mask_position=2 if backbone.config.model_type == "gpt2" else 1)
    outer_pass = _THREAD.forward_pass
    _THREAD.forward_pass = forward_pass
    try:
        yield
    finally:
        _THREAD.forward_pass = outer_pass

    if forward_pass.layers_run != backbone.config.num_hidden_layers:
        model_type = backbone.config.model_type
        raise RuntimeError(f"only {forward_pass.layers_run} layers of the {model_type} backbone got masks")


def _replace_mask(
    layer: nn.Module, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]] | None:
    forward_pass = _THREAD.forward_pass
    if forward_pass is None:
        return None
    hidden_states = args[0]
    if forward_pass.layers_run == forward_pass.depth:
        raise EarlyExit(hidden_states)

    position = forward_pass.mask_position
    mask_is_positional = len(args) > position
    backbone_mask = args[position] if mask_is_positional else kwargs["attention_mask"]
    mask, attention_kwargs = forward_pass.override(forward_pass.layers_run, backbone_mask)
    forward_pass.layers_run += 1

    kwargs = kwargs | attention_kwargs
    if mask_is_positional:
        return (*args[:position], mask, *args[position + 1 :]), kwargs
    return args, kwargs | {"attention_mask": mask}


def allowed_pairs(mask: Tensor | None, like: Tensor) -> Tensor:
    """A backbone's mask (absent, boolean or additive) as booleans in the shape of `like`, [batch, tokens, tokens]."""
    if mask is None:
        return like.new_ones((), dtype=torch.bool).expand_as(like)
    is_allowed = mask == 0 if mask.is_floating_point() else mask.bool()
    return is_allowed[:, 0].expand_as(like)


def as_mask(allowed: Tensor, backbone: Any) -> Tensor:
    """Booleans [batch, heads or 1, tokens, tokens] in the form that this backbone's layers take."""
    config = backbone.config
    takes_booleans = config._attn_implementation != "eager" or config.model_type == "deberta-v2"
    if takes_booleans:
        return allowed
    additive_mask = torch.zeros_like(allowed, dtype=backbone.dtype)
    return additive_mask.masked_fill_(~allowed, torch.finfo(backbone.dtype).min)


class _Ungrouped(NamedTuple):
    """Stands in for an attention module whose keys have been repeated, or transformers would repeat them again."""

    is_causal: bool


def sdpa_by_head(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    head_masks: Sequence[tuple[slice, Tensor | None]] = (),
    **kwargs: Any,
) -> Any:
    """SDPA on each run of heads apart, since one mask for all heads would be larger than the layer's activations.

    A run of `head_masks` that has no mask takes `attention_mask`.
    """
    position_bias = kwargs.get("position_bias")  # T5's, [1, heads, tokens, tokens]
    if position_bias is not None and suits_bfloat16(module, query, attention_mask):
        return attend_in_bfloat16(query, key, value, position_bias, attention_mask, head_masks), None
    if not head_masks:
        return sdpa_attention_forward(module, query, key, value, attention_mask, **kwargs)

    num_groups = query.shape[1] // key.shape[1]
    if num_groups > 1:  # Under grouped-query attention, a run may end within the heads that share their keys.
        key, value = key.repeat_interleave(num_groups, dim=1), value.repeat_interleave(num_groups, dim=1)
    ungrouped = _Ungrouped(bool(module.is_causal)) if num_groups > 1 else module
    outputs = []
    for heads, head_mask in head_masks:
        mask = attention_mask if head_mask is None else head_mask[:, None]
        if position_bias is not None:
            kwargs["position_bias"] = position_bias[:, heads]
        output, _ = sdpa_attention_forward(ungrouped, query[:, heads], key[:, heads], value[:, heads], mask, **kwargs)
        outputs.append(output)  # [batch, tokens, heads, head_size]
    return torch.cat(outputs, dim=2), None


def _sdpa_mask(*args: Any, allow_is_bidirectional_skip: bool = False, **kwargs: Any) -> Tensor | None:
    """transformers leaves the mask out if nothing is padded. To look would make a training step wait for the GPU."""
    may_skip = allow_is_bidirectional_skip and not torch.is_grad_enabled()
    mask: Tensor | None = sdpa_mask(*args, allow_is_bidirectional_skip=may_skip, **kwargs)
    return mask


AttentionInterface.register(SDPA_BY_HEAD, sdpa_by_head)
AttentionMaskInterface.register(SDPA_BY_HEAD, _sdpa_mask)


# Before 5.24, transformers checkpoints a layer together with its hooks, which would find no masks in the recomputation.
_CHECKPOINTS_HOOKS = "__call__" in vars(GradientCheckpointingLayer)


class _CheckpointAfterHook(NamedTuple):
    """Stands in for such a layer's checkpoint function, and replaces the mask before that records the arguments."""

    layer: nn.Module
    checkpoint: Callable[..., Any]

    def __call__(self, call_layer: partial[Any], *args: Any) -> Any:
        args, kwargs = _replace_mask(self.layer, args, call_layer.keywords) or (args, call_layer.keywords)
        forward_pass = _THREAD.forward_pass
        _THREAD.forward_pass = None
        try:
            return self.checkpoint(partial(call_layer.func, **kwargs), *args)
        finally:
            _THREAD.forward_pass = forward_pass


def _checkpoint_after_hooks(backbone: Any) -> None:
    for layer in get_layers(backbone):
        checkpoint = vars(layer).get("_gradient_checkpointing_func")
        if checkpoint is not None and not isinstance(checkpoint, _CheckpointAfterHook):
            vars(layer)["_gradient_checkpointing_func"] = _CheckpointAfterHook(layer, checkpoint)
