"""Steer a backbone's attention from outside: hooks on its layers swap the mask that each is called with.

The masks of a call live in a context variable, so threads do not share them. A hook runs before gradient checkpointing
records the layer's arguments, so the recomputation sees the same mask.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

from ..common.backbones import get_layers
from ..common.errors import InputError

SDPA_BY_HEAD = "edgewise_sdpa"

# From a layer's number and its mask to the mask it should have, and further keyword arguments for its attention.
MaskOverride = Callable[[int, Tensor | None], tuple[Tensor | None, dict[str, Any]]]


@dataclass
class _Call:
    steer: MaskOverride
    depth: int | None
    layers_run: int = 0  # ALBERT runs one module many times, so a module cannot know its own number.


class EarlyExit(Exception):
    """Ends a backbone's forward pass early, with the hidden states so far."""


_CALL: ContextVar[_Call | None] = ContextVar("edgewise_call", default=None)


def install_hooks(backbone: Any) -> None:
    for layer in get_layers(backbone):
        layer.register_forward_pre_hook(_swap_mask, with_kwargs=True)


@contextmanager
def overriding_masks(backbone: Any, steer: MaskOverride, depth: int | None = None) -> Iterator[None]:
    """With `depth`, the backbone raises `EarlyExit` after that many layers, if it has more."""
    if (attention := backbone.config._attn_implementation) not in ("eager", "sdpa", SDPA_BY_HEAD):
        raise InputError(f"{attention} attention cannot take a mask of token pairs; use eager or sdpa")
    call = _Call(steer, depth)
    token = _CALL.set(call)
    try:
        yield
    finally:
        _CALL.reset(token)
    if call.layers_run != backbone.config.num_hidden_layers:
        raise RuntimeError(f"only {call.layers_run} layers of the {backbone.config.model_type} backbone got masks")


def _swap_mask(_: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]] | None:
    if (call := _CALL.get()) is None:
        return None
    if call.layers_run == call.depth:
        raise EarlyExit(args[0])
    mask, extra = call.steer(call.layers_run, args[1] if len(args) > 1 else kwargs["attention_mask"])
    call.layers_run += 1
    if len(args) > 1:
        return (args[0], mask, *args[2:]), kwargs | extra
    return args, kwargs | extra | {"attention_mask": mask}


def allowed_pairs(mask: Tensor | None, like: Tensor) -> Tensor:
    """A backbone's mask, in any of its forms, as booleans of the shape of `like` [B, T, T]."""
    if mask is None:
        return like.new_ones((), dtype=torch.bool).expand_as(like)
    return (mask == 0 if mask.is_floating_point() else mask.bool())[:, 0].expand_as(like)


def as_mask(allowed: Tensor, backbone: Any) -> Tensor:
    """Booleans [B, heads or 1, T, T] in the form that this backbone's layers take."""
    if backbone.config._attn_implementation != "eager" or backbone.config.model_type == "deberta-v2":
        return allowed
    return torch.zeros_like(allowed, dtype=backbone.dtype).masked_fill_(~allowed, torch.finfo(backbone.dtype).min)


def adjacency(edges: Tensor, node_count: int, type_count: int) -> Tensor:
    """`edges` [B, E, 3], padded with -1, to symmetric booleans [B, types, N, N]."""
    rows, columns = (edges != -1).any(-1).nonzero(as_tuple=True)
    sources, targets, types = edges[rows, columns].unbind(-1)
    joined = torch.zeros(len(edges), type_count, node_count, node_count, dtype=torch.bool, device=edges.device)
    joined[rows, types, sources, targets] = joined[rows, types, targets, sources] = True
    return joined


def check_graph(node_mask: Tensor, edges: Tensor, token_shape: torch.Size, type_count: int) -> None:
    batch_size, steps = token_shape
    if node_mask.ndim != 3 or node_mask.shape[::2] != token_shape:
        raise InputError(f"node_mask must have shape [{batch_size}, N, {steps}]; got {list(node_mask.shape)}")
    if edges.ndim != 3 or edges.shape[::2] != (batch_size, 3) or edges.is_floating_point():
        raise InputError(f"edges must be integers of shape [{batch_size}, E, 3]; got {list(edges.shape)}")
    node_count, ends = node_mask.shape[1], edges[..., :2].long()
    exists = torch.nn.functional.pad(node_mask.any(-1), (0, 1))
    looked_up = ends.masked_fill((ends < 0) | (ends >= node_count), node_count).flatten(1)
    for faulty, cause in [
        (~exists.gather(1, looked_up).view_as(ends).all(-1), "names a node that is missing or has no tokens"),
        ((edges[..., 2] < 0) | (edges[..., 2] >= type_count), f"has a type out of range: there are {type_count}"),
    ]:
        if places := (faulty & (edges != -1).any(-1)).nonzero().tolist():
            row, column = places[0]
            raise InputError(f"edges[{row}, {column}] = {tuple(edges[row, column].tolist())} {cause}")


def graph_mask_override(
    backbone: Any, node_mask: Tensor, joined: Tensor, heads: tuple[int, ...], layers: tuple[int, ...]
) -> MaskOverride:
    """In `layers`, the head of each edge type lets a node's tokens see that node and its neighbours, and nothing else.

    `node_mask` is [B, N, T] and `joined` [B, types, N, N]. Tokens in no node keep the backbone's own mask.
    """
    members, free = node_mask.float(), ~node_mask.any(1)[..., None]
    itself = torch.eye(node_mask.shape[1], dtype=torch.bool, device=joined.device)

    @cache  # Most layers are given the same tensor, and tensors hash by identity.
    def masks_given(mask: Tensor | None) -> tuple[Tensor, dict[int, Tensor]]:
        usual, head_masks = allowed_pairs(mask, free.expand(-1, -1, free.shape[1])), {}
        when_free = usual & free
        for head in set(heads):
            neighbours = joined[:, [index for index, own in enumerate(heads) if own == head]].any(1) | itself
            head_masks[head] = (members.mT @ (neighbours.float() @ members)).bool().logical_or_(when_free)
        return usual, head_masks

    def steer(layer: int, mask: Tensor | None) -> tuple[Tensor | None, dict[str, Any]]:
        if layer not in layers:
            return mask, {}
        usual, head_masks = masks_given(mask)
        if backbone.config._attn_implementation == SDPA_BY_HEAD:
            return mask, {"head_masks": head_masks}
        every_head = [head_masks.get(head, usual) for head in range(backbone.config.num_attention_heads)]
        return as_mask(torch.stack(every_head, dim=1), backbone), {}

    return steer


def _sdpa_by_head(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    head_masks: Mapping[int, Tensor] | None = None,
    **kwargs: Any,
) -> Any:
    """SDPA on each typed head apart: one mask for all heads would be larger than the layer's activations."""
    if not head_masks:
        return sdpa_attention_forward(module, query, key, value, attention_mask, **kwargs)
    outputs = []
    for head, run in groupby(range(query.shape[1]), key=lambda head: head if head in head_masks else None):
        heads = list(run)
        parts = (tensor[:, heads[0] : heads[-1] + 1] for tensor in (query, key, value))
        mask = attention_mask if head is None else head_masks[head][:, None]
        outputs.append(sdpa_attention_forward(module, *parts, mask, **kwargs)[0])
    return torch.cat(outputs, dim=2), None


AttentionInterface.register(SDPA_BY_HEAD, _sdpa_by_head)
AttentionMaskInterface.register(SDPA_BY_HEAD, sdpa_mask)
