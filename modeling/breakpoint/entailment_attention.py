"""A DeBERTa layer over many short texts at once, each of which also attends to a stretch of the story.

DeBERTa's own attention keeps no keys and values between calls, so it would read the story again for every proposition.
This runs the same weights and equations (He et al., 2021) on packed tokens, with the story's keys and values shared.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..common.compat import missing_from_library, private_name
from .breakpoint_host import Array, upload, upload_indices

# A score has three terms: content to content, content to position, and position to content.
NUM_SCORE_TERMS = 3

# What the head takes from inside DeBERTa's encoder and its layers, none of which transformers promises to keep.
_ENCODER_PARTS = ("layer", "get_rel_embedding", "rel_embeddings", "position_buckets", "max_relative_positions")
_LAYER_PARTS = (
    "attention.self.query_proj", "attention.self.key_proj", "attention.self.value_proj", "attention.self.dropout",
    "attention.self.pos_dropout", "attention.self.num_attention_heads", "attention.self.attention_head_size",
    "attention.output", "intermediate", "output", "gradient_checkpointing",
)  # fmt: skip


class Block(NamedTuple):
    """Q packed tokens of one or more texts, which attend to the same C tokens of the story and to their own text.

    Attributes:
        context: The C tokens, among those that the story keeps.
        distances: [Q, C + Q], each pair's row in the table of relative positions.
        is_hidden: [Q, C + Q], true where a token would see another text.
    """

    context: slice
    distances: Array
    is_hidden: Array


class PlacedBlock(NamedTuple):
    """A `Block` on the device. Its distances count from the first row of its packing's `position_embeddings`."""

    context: slice
    distances: Tensor
    is_hidden: Tensor


class Packing(NamedTuple):
    """How the N packed tokens of a pass attend.

    Attributes:
        blocks: In the order of the tokens.
        position_embeddings: [R, D], the part of the table of relative positions that the blocks use.
        story_tokens: The packed tokens that the story keeps, after those of the memory.
    """

    blocks: list[PlacedBlock]
    position_embeddings: Tensor
    story_tokens: Tensor


def check_deberta_parts(backbone: Any) -> None:
    """Name the first private part of DeBERTa that the installed transformers lacks, before a story is read."""
    _log_bucket_function()
    _check_parts(backbone, ["pooler", "dropout", "classifier", "base_model.embeddings", "base_model.encoder"])
    _check_parts(backbone.base_model.encoder, _ENCODER_PARTS)
    _check_parts(backbone.base_model.encoder.layer[0], _LAYER_PARTS)


def _check_parts(module: nn.Module, paths: Sequence[str]) -> None:
    for path in paths:
        try:
            attrgetter(path)(module)
        except AttributeError as error:
            raise missing_from_library("transformers", f"{type(module).__name__}.{path}") from error


def _log_bucket_function() -> Any:
    return private_name("transformers.models.deberta_v2.modeling_deberta_v2", "make_log_bucket_position")


def make_block(stack: Any, text_lengths: Sequence[int], context: slice) -> Block:
    """Place each text as if its [CLS] opened the context, and its other tokens followed the context.

    Args:
        stack: DeBERTa's encoder.
        text_lengths: The tokens of each text, with its [CLS].
        context: What the texts see of the story.
    """
    context_length = context.stop - context.start
    text_of_token = np.repeat(np.arange(len(text_lengths)), text_lengths)
    offsets = np.concatenate([np.arange(length) for length in text_lengths])
    query_positions = np.where(offsets == 0, 0, context_length + offsets)
    key_positions = np.concatenate([np.arange(1, context_length + 1), query_positions])

    rows = _rows_by_distance(stack.position_buckets, stack.max_relative_positions, stack.rel_embeddings.num_embeddings)
    distances = query_positions[:, None] - key_positions[None, :]
    is_hidden = np.zeros(distances.shape, bool)
    is_hidden[:, context_length:] = text_of_token[:, None] != text_of_token[None, :]
    return Block(context, rows.take(distances + len(rows) // 2, mode="clip"), is_hidden)


@cache
def _rows_by_distance(num_buckets: int, max_distance: int, table_size: int) -> Array:
    """The row of the table of relative positions for each distance, with 0 in the middle. Farther ones add no row."""
    distances = torch.arange(-2 * max_distance, 2 * max_distance + 1, device="cpu")
    if num_buckets > 0:
        distances = _log_bucket_function()(distances, num_buckets, max_distance).long()
    return (distances + table_size // 2).clamp(0, table_size - 1).numpy()


def make_packing(stack: Any, blocks: Sequence[Block], story_tokens: Sequence[int]) -> Packing:
    """Cut the table of relative positions to what the blocks use, since every layer projects all of its rows."""
    table = stack.get_rel_embedding()
    first_row = min(int(block.distances.min()) for block in blocks)
    last_row = max(int(block.distances.max()) for block in blocks)
    placed_blocks = []
    for block in blocks:
        distances = upload_indices(block.distances - first_row, table.device)
        placed_blocks.append(PlacedBlock(block.context, distances, upload(block.is_hidden, table.device)))
    return Packing(placed_blocks, table[first_row : last_row + 1], upload_indices(story_tokens, table.device))


def run_layer(
    layer: Any, hidden_states: Tensor, memory: Tensor, packing: Packing, output_tokens: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    """One of DeBERTa's layers, for H heads of width d.

    Args:
        layer: The layer.
        hidden_states: [N, D], the packed tokens.
        memory: [H, M, 2d], this layer's keys and values of the story's earlier tokens.
        packing: What each token attends to.
        output_tokens: The only tokens whose new states are needed.

    Returns:
        The new states, and the memory followed by the keys and values of `packing.story_tokens`.
    """
    attention = layer.attention.self
    num_heads = attention.num_attention_heads
    # Positions share the projections of the content, so one product serves both.
    position_embeddings = attention.pos_dropout(packing.position_embeddings.to(hidden_states.dtype))
    tokens_and_positions = torch.cat([hidden_states, position_embeddings])
    sizes = [len(hidden_states), len(packing.position_embeddings)]
    queries, position_queries = _split_heads(attention.query_proj(tokens_and_positions), num_heads).split(sizes, dim=1)
    keys, position_keys = _split_heads(attention.key_proj(tokens_and_positions), num_heads).split(sizes, dim=1)
    values = _split_heads(attention.value_proj(hidden_states), num_heads)

    # These products are small, and on a CPU they are slower in bfloat16 than in float32.
    with torch.autocast(hidden_states.device.type, enabled=False):
        keys_and_values = torch.cat([keys, values], dim=-1)
        story = torch.cat([memory, keys_and_values.index_select(1, packing.story_tokens)], dim=1)
        attended = _attend(
            queries, keys_and_values, story, position_queries, position_keys, packing.blocks, attention.dropout
        )
    attended = attended.transpose(0, 1).flatten(1).to(hidden_states.dtype)  # [N, D]

    if output_tokens is not None:
        attended = attended[output_tokens]
        hidden_states = hidden_states[output_tokens]
    hidden_states = layer.attention.output(attended, hidden_states)
    return layer.output(layer.intermediate(hidden_states), hidden_states), story


def _split_heads(states: Tensor, num_heads: int) -> Tensor:
    """[N, D] to [H, N, d], in float32."""
    by_head: Tensor = states.unflatten(1, (num_heads, -1)).transpose(0, 1)
    return by_head.to(torch.float32, memory_format=torch.contiguous_format)


def _attend(
    queries: Tensor,
    keys_and_values: Tensor,
    story: Tensor,
    position_queries: Tensor,
    position_keys: Tensor,
    blocks: Sequence[PlacedBlock],
    dropout: Callable[[Tensor], Tensor],
) -> Tensor:
    """[H, N, d]: disentangled attention, a block at a time."""
    num_heads, num_positions, head_size = position_keys.shape
    scale = 1 / math.sqrt(NUM_SCORE_TERMS * head_size)

    def with_position_scores(tokens: Tensor) -> Tensor:
        """[H, K, 2d] to [H, K, 2d + R]: the score of each key at each distance, found once for all blocks."""
        return torch.cat([tokens, tokens[..., :head_size] @ (scale * position_queries).mT], dim=-1)

    story = with_position_scores(story)
    block_sizes = [len(block.distances) for block in blocks]
    block_queries = queries.split(block_sizes, dim=1)
    block_query_scores = (queries @ (scale * position_keys).mT).split(block_sizes, dim=1)
    block_tokens = with_position_scores(keys_and_values).split(block_sizes, dim=1)

    outputs = []
    for block, query, query_scores, tokens in zip(blocks, block_queries, block_query_scores, block_tokens, strict=True):
        visible = torch.cat([story[:, block.context], tokens], dim=1)
        key, value, key_scores = visible.split([head_size, head_size, num_positions], dim=-1)
        distances = block.distances.expand(num_heads, -1, -1)
        position_scores = query_scores.gather(2, distances) + key_scores.mT.gather(1, distances)
        scores = torch.baddbmm(position_scores, query, key.mT, alpha=scale)  # [H, Q, C + Q]
        weights = scores.masked_fill_(block.is_hidden, -torch.inf).softmax(-1)
        outputs.append(dropout(weights) @ value)
    return torch.cat(outputs, dim=1)
