"""The Graph-Induced Transformer's masks (Hong et al., 2022): attention heads that follow a typed graph.

A batch of graphs is `node_mask` [batch, nodes, tokens], and `edges` [batch, edges, 3] of (node, node, type), padded
with -1. With M the membership of tokens in nodes and A the adjacency of one edge type, the head of that type may attend
where Mᵀ (A + I) M is not zero.
"""

from typing import Any

import torch
from torch import Tensor, nn

from ..common.errors import InputError
from .mask_hooks import SDPA_BY_HEAD, MaskAndOptions, MaskOverride, allowed_pairs, as_mask


def token_pairs(node_mask: Tensor, is_joined: Tensor, nodes_see_themselves: bool) -> Tensor:
    """[batch, tokens, tokens]: whether two tokens lie in two nodes that `is_joined` [batch, nodes, nodes] joins."""
    _, num_nodes, num_tokens = node_mask.shape
    if nodes_see_themselves:
        is_joined = is_joined | torch.eye(num_nodes, dtype=torch.bool, device=node_mask.device)
    membership = node_mask.float()  # [batch, nodes, tokens]
    node_sees_token = is_joined.float() @ membership
    token_sees_token = (membership.mT @ node_sees_token).bool()
    if not nodes_see_themselves:
        token_sees_token |= torch.eye(num_tokens, dtype=torch.bool, device=node_mask.device)
    return token_sees_token


def graph_mask_override(
    backbone: Any,
    node_mask: Tensor,
    joined: Tensor,
    heads: tuple[int, ...],
    layers: tuple[int, ...],
    seen_by_all: Tensor | None = None,
    nodes_see_themselves: bool = True,
) -> MaskOverride:
    """Masks under which the head of each edge type lets a node's tokens see that node and its neighbours alone.

    Tokens that are in no node keep the backbone's own mask, and so do all other heads and layers.

    Args:
        backbone: The model that the masks are for.
        node_mask: [batch, nodes, tokens], true where a token belongs to a node.
        joined: [batch, types, nodes, nodes], from `adjacency`.
        heads: The head of each edge type. Types may share a head.
        layers: The layers that follow the graph.
        seen_by_all: [batch, tokens], true for tokens that are joined to every node, such as a question's.
        nodes_see_themselves: Otherwise a node needs an edge to itself for that, and each token sees just itself.

    Returns:
        An override for `overriding_masks`.
    """
    is_in_node = node_mask.any(1)  # [batch, tokens]
    is_outside_graph = ~is_in_node[..., None].expand(-1, -1, node_mask.shape[-1])  # [batch, tokens, tokens]

    def graph_masks(backbone_mask: Tensor | None) -> MaskAndOptions:
        default_pairs = allowed_pairs(backbone_mask, is_outside_graph)
        pairs_in_every_head = default_pairs & is_outside_graph
        if seen_by_all is not None:
            pairs_in_every_head |= is_in_node[:, :, None] & seen_by_all[:, None, :]
            pairs_in_every_head |= seen_by_all[:, :, None] & is_in_node[:, None, :]
        head_masks = {}
        for head in sorted(set(heads)):
            joined_by_type = [joined[:, edge_type] for edge_type, typed_head in enumerate(heads) if typed_head == head]
            graph_pairs = token_pairs(node_mask, torch.stack(joined_by_type).any(0), nodes_see_themselves)
            head_masks[head] = graph_pairs.logical_or_(pairs_in_every_head)

        if backbone.config._attn_implementation == SDPA_BY_HEAD:
            return backbone_mask, {"head_masks": head_masks}
        every_head = [head_masks.get(head, default_pairs) for head in range(backbone.config.num_attention_heads)]
        return as_mask(torch.stack(every_head, dim=1), backbone), {}

    # They are made once for each of the backbone's own masks. Most have one mask, and ModernBERT has two.
    cache: list[tuple[Tensor | None, MaskAndOptions]] = []

    def override(layer: int, backbone_mask: Tensor | None) -> MaskAndOptions:
        if layer not in layers:
            return backbone_mask, {}
        for known_mask, masks in cache:
            if known_mask is backbone_mask:
                return masks
        masks = graph_masks(backbone_mask)
        cache.append((backbone_mask, masks))
        return masks

    return override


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


def check_graph_shapes(node_mask: Tensor, edges: Tensor, token_shape: torch.Size) -> None:
    """Refuse a graph whose tensors do not fit the batch."""
    batch_size, num_tokens = token_shape
    if node_mask.ndim != 3 or node_mask.shape[::2] != token_shape:
        raise InputError(f"node_mask must have shape [{batch_size}, N, {num_tokens}]; got {list(node_mask.shape)}")
    if edges.ndim != 3 or edges.shape[::2] != (batch_size, 3) or edges.is_floating_point():
        raise InputError(f"edges must be integers of shape [{batch_size}, E, 3]; got {list(edges.shape)}")


def check_edges(node_mask: Tensor, edges: Tensor, num_types: int) -> None:
    """Refuse the first edge that names no node or no type. On a GPU this waits for the device."""
    # An end that is out of range looks up one more node, which has no tokens.
    num_nodes = node_mask.shape[1]
    has_tokens = nn.functional.pad(node_mask.any(-1), (0, 1))  # [batch, nodes + 1]
    ends = edges[..., :2].long()
    ends = ends.masked_fill((ends < 0) | (ends >= num_nodes), num_nodes)
    end_has_tokens = has_tokens.gather(1, ends.flatten(1)).view_as(ends)
    _refuse_edges(edges, ~end_has_tokens.all(-1), "names a node that is missing or has no tokens")

    types = edges[..., 2]
    _refuse_edges(edges, (types < 0) | (types >= num_types), f"has a type out of range: there are {num_types}")


def _is_padding(edges: Tensor) -> Tensor:
    return (edges == -1).all(-1)


def _refuse_edges(edges: Tensor, is_faulty: Tensor, cause: str) -> None:
    faults = (is_faulty & ~_is_padding(edges)).nonzero().tolist()
    if faults:
        row, column = faults[0]
        edge = tuple(edges[row, column].tolist())
        raise InputError(f"edges[{row}, {column}] = {edge} {cause}")
