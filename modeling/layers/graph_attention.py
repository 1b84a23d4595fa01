"""The Graph-Induced Transformer's masks (Hong et al., 2022): attention heads that follow a typed graph.

A batch of graphs is `node_mask` [batch, nodes, tokens], and `edges` [batch, edges, 3] of (node, node, type), padded
with -1. With M the membership of tokens in nodes and A the adjacency of one edge type, the head of that type may attend
where Mᵀ (A + I) M is not zero.
"""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import reduce
from itertools import groupby
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import Cache, PreTrainedModel

from ..common.backbones import CAUSAL_LAYER_PATHS
from ..common.errors import InputError
from .mask_hooks import TAKE_HEAD_MASKS, MaskAndOptions, allowed_pairs, as_mask, overriding_masks

# Up to this many pairs of tokens in a batch, one mask for all heads is faster than a call for each run of heads.
_MAX_PAIRS_IN_ONE_CALL = 64 * 64


class GraphInputs(NamedTuple):
    """A batch of graphs, as `GITModel` takes it."""

    node_mask: Tensor
    edges: Tensor | None
    question_mask: Tensor | None  # [batch, tokens], true for the tokens that are joined to every node.


class GraphLayout(NamedTuple):
    """Where a model follows a graph."""

    heads: Sequence[Sequence[int]]  # Those of each edge type. Types may share a head.
    layers: Sequence[int]
    nodes_see_themselves: bool = True  # Otherwise that takes an edge to itself, and each token sees just itself.


class _Tokens(NamedTuple):
    """The tokens on one side of the attention: its queries, or its keys."""

    positions: Tensor  # [tokens]
    node_mask: Tensor  # [batch, nodes, tokens]
    question_mask: Tensor  # [batch, tokens]

    def at(self, positions: Tensor) -> "_Tokens":
        """The tokens at other positions. Those past the end, such as generated ones, are in no node."""
        columns = positions.clamp(max=len(self.positions))
        node_mask, question_mask = (nn.functional.pad(mask, (0, 1))[..., columns] for mask in self[1:])
        return _Tokens(positions, node_mask, question_mask)


def following_graph(
    backbone: PreTrainedModel,
    layout: GraphLayout,
    graph: GraphInputs,
    inputs: Mapping[str, Any],
    past: Cache | None = None,
    check: bool = True,
) -> AbstractContextManager[None]:
    """The context for one forward pass in which the head of each edge type follows the graph.

    There a node's tokens see only that node, its neighbours and the question. Tokens that are in no node keep the
    backbone's own mask, and so do all other heads and layers. In a causal model the graph only narrows that mask.

    Args:
        backbone: A model that `install_hooks` has prepared.
        layout: Its heads and layers that follow the graph.
        graph: Its tokens count from the first in `past`.
        inputs: The backbone's `input_ids` or `inputs_embeds`, and any `attention_mask`.
        past: A causal model's cache of keys and values.
        check: Refuse edges that name no node or no type. On a GPU this waits for the device.
    """
    tokens = inputs.get("inputs_embeds") if inputs.get("input_ids") is None else inputs["input_ids"]
    if tokens is None:
        raise InputError("input_ids or inputs_embeds is missing")
    batch_size, num_queries = tokens.shape[:2]
    num_past = 0 if past is None else past.get_seq_length()
    is_causal = backbone.config.model_type in CAUSAL_LAYER_PATHS and getattr(backbone.config, "is_causal", True)
    num_tokens = _graph_length(graph.node_mask, tokens, num_past) if is_causal else num_queries
    if isinstance(num_past, int) and num_past >= num_tokens:
        return nullcontext()

    node_mask, edges, question_mask = _checked_shapes(graph, batch_size, num_tokens, tokens.device)
    if check:
        check_edges(node_mask, edges, len(layout.heads))
    attention_mask = inputs.get("attention_mask")
    only_narrows = is_causal or (attention_mask is not None and attention_mask.ndim > 2)
    if attention_mask is not None and not only_narrows:
        node_mask, question_mask = node_mask & attention_mask.bool()[:, None], question_mask & attention_mask.bool()
    joined = adjacency(edges, node_mask.shape[1], len(layout.heads))
    if layout.nodes_see_themselves:
        joined |= torch.eye(node_mask.shape[1], dtype=torch.bool, device=tokens.device)
    given = _Tokens(torch.arange(num_tokens, device=tokens.device), node_mask, question_mask)
    queries = given.at(torch.arange(num_queries, device=tokens.device) + num_past) if is_causal else given

    # They are made once for each of the backbone's own masks. Most have one mask, and ModernBERT has two.
    made: list[tuple[Tensor | None, int, MaskAndOptions]] = []

    def override(layer: int, backbone_mask: Tensor | None) -> MaskAndOptions:
        if layer not in layout.layers:
            return backbone_mask, {}
        num_keys, first_key = (num_queries, 0) if past is None else past.get_mask_sizes(num_queries, layer)
        for known_mask, known_num_keys, masks in made:
            if known_mask is backbone_mask and known_num_keys == num_keys:
                return masks
        keys = queries if past is None else given.at(torch.arange(num_keys, device=tokens.device) + first_key)
        default_pairs = allowed_pairs(backbone_mask, node_mask.new_empty(()).expand(batch_size, num_queries, num_keys))
        if is_causal and backbone_mask is None:
            default_pairs = default_pairs & (queries.positions[:, None] >= keys.positions)
        runs = _masks_by_head(queries, keys, joined.unbind(1), default_pairs, only_narrows, layout, backbone)
        masks = _in_backbones_form(runs, default_pairs, backbone_mask, backbone)
        made.append((backbone_mask, num_keys, masks))
        return masks

    return overriding_masks(backbone, override)


def _masks_by_head(
    queries: _Tokens,
    keys: _Tokens,
    joined: Sequence[Tensor],
    default_pairs: Tensor,
    only_narrows: bool,
    layout: GraphLayout,
    backbone: PreTrainedModel,
) -> list[tuple[slice, Tensor | None]]:
    """Each run of heads that follow the same types, with its mask [batch, queries, keys], or None without any type."""
    is_in_node = queries.node_mask.any(1)[:, :, None]
    pairs_in_every_head = torch.where(is_in_node, keys.question_mask[:, None], default_pairs)
    pairs_in_every_head |= queries.question_mask[:, :, None] & keys.node_mask.any(1)[:, None]
    if not layout.nodes_see_themselves:
        pairs_in_every_head |= queries.positions[:, None] == keys.positions
    query_nodes, key_nodes = queries.node_mask.float().mT, keys.node_mask.float()  # Mᵀ and M

    types_by_head = []
    for head in range(backbone.config.num_attention_heads):
        types_by_head.append([edge_type for edge_type, heads in enumerate(layout.heads) if head in heads])
    runs: list[tuple[slice, Tensor | None]] = []
    first_head = 0
    for types, run in groupby(types_by_head):
        heads = slice(first_head, first_head + len(list(run)))
        first_head = heads.stop
        mask = None
        if types:
            is_joined = reduce(torch.logical_or, [joined[edge_type] for edge_type in types])
            mask = (query_nodes @ (is_joined.float() @ key_nodes)).bool().logical_or_(pairs_in_every_head)
            mask = mask.logical_and_(default_pairs) if only_narrows else mask
        runs.append((heads, mask))
    return runs


def _in_backbones_form(
    runs: list[tuple[slice, Tensor | None]], default_pairs: Tensor, mask: Tensor | None, backbone: PreTrainedModel
) -> MaskAndOptions:
    is_large = default_pairs.numel() > _MAX_PAIRS_IN_ONE_CALL
    if is_large and backbone.config._attn_implementation in TAKE_HEAD_MASKS:
        return mask, {"head_masks": runs}
    every_head = []
    for heads, pairs in runs:
        every_head += [default_pairs if pairs is None else pairs] * (heads.stop - heads.start)
    return as_mask(torch.stack(every_head, dim=1), backbone), {}


def adjacency(edges: Tensor, num_nodes: int, num_types: int) -> Tensor:
    """The edges, each of (node, node, type), as symmetric booleans [batch, types, nodes, nodes]."""
    sources, targets, types = edges.long().unbind(-1)
    num_cells = num_types * num_nodes * num_nodes
    cells = (types * num_nodes + sources) * num_nodes + targets
    # Padding is written to a spare cell, since picking out the real edges would wait for the GPU.
    cells = cells.masked_fill(_is_padding(edges), num_cells)
    is_joined = edges.new_zeros(len(edges), num_cells + 1, dtype=torch.bool).scatter(1, cells, True)
    is_joined = is_joined[:, :num_cells].reshape(len(edges), num_types, num_nodes, num_nodes)
    return is_joined | is_joined.mT


def _graph_length(node_mask: Tensor, tokens: Tensor, num_past: int | Tensor) -> int:
    """How many tokens a causal model's graph has to cover: any number, unless they seem to be counted otherwise.

    Prompt tuning puts embeddings before the text, and prefix tuning fills the cache, so both shift the nodes.
    """
    length, num_new = node_mask.shape[-1], tokens.shape[1]
    is_shifted = length < num_new if tokens.is_floating_point() else length == num_new > 1 and bool(num_past)
    return int(num_past) + num_new if is_shifted else length


def _checked_shapes(
    graph: GraphInputs, batch_size: int, num_tokens: int, device: torch.device
) -> tuple[Tensor, Tensor, Tensor]:
    """The graph's three tensors, on the device. One that does not fit the batch is refused."""
    node_mask, edges, question_mask = graph
    if node_mask.ndim != 3 or node_mask.shape[::2] != (batch_size, num_tokens):
        raise InputError(f"node_mask must have shape [{batch_size}, N, {num_tokens}]; got {list(node_mask.shape)}")
    if edges is None:
        edges = node_mask.new_empty(batch_size, 0, 3, dtype=torch.long)
    if edges.ndim != 3 or edges.shape[::2] != (batch_size, 3) or edges.is_floating_point():
        raise InputError(f"edges must be integers of shape [{batch_size}, E, 3]; got {list(edges.shape)}")
    if question_mask is None:
        question_mask = node_mask.new_zeros(batch_size, num_tokens)
    if question_mask.shape != (batch_size, num_tokens):
        raise InputError(f"question_mask must have shape {[batch_size, num_tokens]}; got {list(question_mask.shape)}")
    return node_mask.to(device, torch.bool), edges.to(device), question_mask.to(device, torch.bool)


def check_edges(node_mask: Tensor, edges: Tensor, num_types: int) -> None:
    """Refuse the first edge that names no node or no type. On a GPU this waits for the device."""
    # An end that is out of range looks up one more node, which has no tokens.
    num_nodes = node_mask.shape[1]
    has_tokens = nn.functional.pad(node_mask.any(-1), (0, 1))  # [batch, nodes + 1]
    ends = edges[..., :2].long()
    ends = ends.masked_fill((ends < 0) | (ends >= num_nodes), num_nodes)
    end_has_tokens = has_tokens.gather(1, ends.flatten(1)).view_as(ends)
    has_nodes = end_has_tokens.all(-1)
    has_type = (edges[..., 2] >= 0) & (edges[..., 2] < num_types)

    is_sound = has_nodes & has_type | _is_padding(edges)
    if not is_sound.all():
        row, column = is_sound.logical_not().nonzero()[0].tolist()
        cause = f"has a type out of range: there are {num_types}"
        if not has_nodes[row, column]:
            cause = "names a node that is missing or has no tokens"
        raise InputError(f"edges[{row}, {column}] = {tuple(edges[row, column].tolist())} {cause}")


def _is_padding(edges: Tensor) -> Tensor:
    return (edges == -1).all(-1)
