"""An entailment model as a story's reader: what does this sentence, after those before it, say of a proposition?

DeBERTa's own attention keeps no keys and values between calls, so it would read the story again for every proposition.
`run_layer` runs the same layers and equations (He et al., 2021) on many short texts at once, which share the story's
keys and values.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, PreTrainedModel

from ....common.compat import missing_from_library, private_name
from ....common.errors import InputError
from ....layers.int8 import product_dtype
from ...batch import Array, indices_to_device, to_device
from ...configuration_breakpoint import BreakpointConfig
from ...encoding.backbone import Encoder

# An entailment model's labels, in the order of our false, unknown and true.
ENTAILMENT_LABELS = ("contradiction", "neutral", "entailment")

# The texts of a block are scored against each other and then masked, so a large block wastes work.
BLOCK_TOKENS = 48

# A score has three terms: content to content, content to position, and position to content.
NUM_SCORE_TERMS = 3

# What the head takes from inside DeBERTa's encoder and its layers, none of which transformers promises to keep.
_ENCODER_PARTS = ("layer", "get_rel_embedding", "rel_embeddings", "position_buckets", "max_relative_positions")
_LAYER_PARTS = (
    "attention.self.query_proj", "attention.self.key_proj", "attention.self.value_proj", "attention.self.dropout",
    "attention.self.pos_dropout", "attention.self.num_attention_heads", "attention.self.attention_head_size",
    "attention.output", "intermediate", "output", "gradient_checkpointing",
)  # fmt: skip


class AttentionBlock(NamedTuple):
    """Q packed tokens of one or more texts, which attend to the same C tokens of the story and to their own text.

    Attributes:
        context: The C tokens, among those that the story keeps.
        distances: [Q, C + Q], each pair's row in the table of relative positions.
        mask: [Q, Q], minus infinity where a token would see another text, and otherwise 0.
    """

    context: slice
    distances: Array
    mask: Array


class DeviceBlock(NamedTuple):
    """An `AttentionBlock` on the device. Its distances count from the first of its `rows` of `position_embeddings`."""

    context: slice
    rows: slice
    distances: Tensor
    mask: Tensor


class Packing(NamedTuple):
    """How the N packed tokens of a pass attend.

    Attributes:
        blocks: In the order of the tokens.
        position_embeddings: [R, D], the part of the table of relative positions that the blocks use.
        story_tokens: The packed tokens that the story keeps, after those of the memory.
    """

    blocks: list[DeviceBlock]
    position_embeddings: Tensor
    story_tokens: Tensor


def make_block(stack: Any, text_lengths: Sequence[int], context: slice) -> AttentionBlock:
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
    mask = np.where(text_of_token[:, None] == text_of_token[None, :], np.float32(0), np.float32(-np.inf))
    return AttentionBlock(context, rows.take(distances + len(rows) // 2, mode="clip"), mask)


@cache
def _rows_by_distance(num_buckets: int, max_distance: int, table_size: int) -> Array:
    """The row of the table of relative positions for each distance, with 0 in the middle. Farther ones add no row."""
    distances = torch.arange(-2 * max_distance, 2 * max_distance + 1, device="cpu")
    if num_buckets > 0:
        distances = _log_bucket_function()(distances, num_buckets, max_distance).long()
    return (distances + table_size // 2).clamp(0, table_size - 1).numpy()


def make_packing(stack: Any, blocks: Sequence[AttentionBlock], story_tokens: Sequence[int]) -> Packing:
    """Cut the table of relative positions to what the blocks use, since every layer projects all of its rows."""
    table = stack.get_rel_embedding()
    ranges = [(int(block.distances.min()), int(block.distances.max())) for block in blocks]
    first_row = min(lowest for lowest, _ in ranges)
    last_row = max(highest for _, highest in ranges)
    placed_blocks = []
    for block, (lowest, highest) in zip(blocks, ranges, strict=True):
        rows = slice(lowest - first_row, highest - first_row + 1)
        distances = indices_to_device(block.distances - lowest, table.device)
        placed_blocks.append(DeviceBlock(block.context, rows, distances, to_device(block.mask, table.device)))
    return Packing(placed_blocks, table[first_row : last_row + 1], indices_to_device(story_tokens, table.device))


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

    dtype = product_dtype(attention.query_proj, hidden_states)
    with torch.autocast(hidden_states.device.type, enabled=False):
        keys_and_values = torch.cat([keys, values], dim=-1)
        story = torch.cat([memory, keys_and_values.index_select(1, packing.story_tokens)], dim=1)
        positions = _position_scores(queries, keys, story, position_queries.to(dtype), position_keys.to(dtype))
        attended = _attend(queries, keys_and_values, story, positions, packing.blocks, attention.dropout)
    attended = attended.flatten(1).to(hidden_states.dtype)  # [N, D]

    if output_tokens is not None:
        attended = attended[output_tokens]
        hidden_states = hidden_states[output_tokens]
    hidden_states = layer.attention.output(attended, hidden_states)
    return layer.output(layer.intermediate(hidden_states), hidden_states), story


def _split_heads(states: Tensor, num_heads: int) -> Tensor:
    """[N, D] to [H, N, d], in float32."""
    by_head: Tensor = states.unflatten(1, (num_heads, -1)).transpose(0, 1)
    return by_head.float()


class PositionScores(NamedTuple):
    """The score of each query [H, N, R], each key [H, N, R] and each of the story's keys [H, R, M] at each distance."""

    queries: Tensor
    keys: Tensor
    story_keys: Tensor


def _position_scores(
    queries: Tensor, keys: Tensor, story: Tensor, position_queries: Tensor, position_keys: Tensor
) -> PositionScores:
    """Most of attention's arithmetic, in the positions' type. The queries and keys are [H, N, d]."""
    head_size, dtype = queries.shape[2], position_keys.dtype
    return PositionScores(
        queries.to(dtype) @ position_keys.mT,
        keys.to(dtype) @ position_queries.mT,
        (position_queries @ story[..., :head_size].to(dtype).mT).float(),
    )


def _attend(
    queries: Tensor,
    keys_and_values: Tensor,
    story: Tensor,
    positions: PositionScores,
    blocks: Sequence[DeviceBlock],
    dropout: Callable[[Tensor], Tensor],
) -> Tensor:
    """[N, H, d]: disentangled attention, a block at a time, so that its scores stay in the processor's cache.

    No two blocks' products are of one shape, and a CPU would compile each anew in bfloat16. So they are in float32.
    """
    num_heads, _, head_size = queries.shape
    scale = 1 / math.sqrt(NUM_SCORE_TERMS * head_size)
    story_keys, story_values = story.split(head_size, dim=-1)

    block_sizes = [len(block.distances) for block in blocks]
    by_block = [
        each.split(block_sizes, dim=1) for each in (queries, keys_and_values, positions.queries, positions.keys)
    ]
    outputs = []
    for block, query, tokens, query_scores, key_scores in zip(blocks, *by_block, strict=True):
        key, value = tokens.split(head_size, dim=-1)
        distances = block.distances.expand(num_heads, -1, -1)
        sizes = [distances.shape[2] - len(block.distances), len(block.distances)]  # of the context, and of the block
        context_distances, own_distances = distances.split(sizes, dim=2)
        context_scores = positions.story_keys[:, block.rows, block.context].gather(1, context_distances)
        context_scores.baddbmm_(query, story_keys[:, block.context].mT)
        own_scores = key_scores[..., block.rows].float().mT.gather(1, own_distances).baddbmm_(query, key.mT)
        scores = torch.cat([context_scores, own_scores.add_(block.mask)], dim=2)  # [H, Q, C + Q]
        scores += query_scores[..., block.rows].float().gather(2, distances)
        context_weights, own_weights = dropout(scores.mul_(scale).softmax(-1)).split(sizes, dim=2)
        outputs.append((own_weights @ value).baddbmm_(context_weights, story_values[:, block.context]).transpose(0, 1))
    return torch.cat(outputs)


class PairOutput(NamedTuple):
    """The encoder's output for K pairs of a sentence and a proposition.

    Attributes:
        logits: [K, 3]: the sentence makes the proposition false, leaves it as it was, or makes it true.
        hidden_states: [K, D] for each pair's [CLS], before and after each layer that reads pairs.
        memory: [layers, H, M, 2d], the keys and values of the story's last tokens, for the sentences to come.
    """

    logits: Tensor
    hidden_states: list[Tensor]
    memory: Tensor


class EntailmentEncoder(Encoder):
    """Reads each sentence once into a bounded memory of keys and values, and reads propositions against that.

    With `config.separate_layers` at 0, a sentence is also read together with each proposition, as the backbone was
    trained to read. Otherwise sentences and propositions are encoded once, apart, and in the layers above a
    proposition's few tokens attend to the memory.
    """

    model_types = ("deberta-v2",)

    def __init__(self, config: BreakpointConfig) -> None:
        super().__init__(config)
        _check_attention(self.backbone.config)
        _check_deberta_parts(self.backbone)
        if not 0 <= config.separate_layers < len(self.stack.layer):
            raise InputError(
                f"separate_layers must be from 0 to {len(self.stack.layer) - 1}, which leaves one to read pairs"
            )

        self.label_order = entailment_label_order(self.backbone.config)
        self.separate_layers = config.separate_layers
        self.context_tokens = config.context_tokens

    def auto_class(self, config: BreakpointConfig) -> Any:
        return AutoModelForSequenceClassification

    @property
    def stack(self) -> Any:
        """The backbone's layers and relative positions."""
        return self.backbone.base_model.encoder

    def apply_freezing(self) -> None:
        super().apply_freezing()
        if self.frozen_layers is not None:  # Every layer uses the positions, so they would undo the saving.
            for name, parameter in self.stack.named_parameters():
                if not name.startswith("layer."):
                    parameter.requires_grad_(False)

    def empty_memory(self) -> Tensor:
        """The memory before a story's first sentence."""
        attention = self.stack.layer[0].attention.self
        shape = (len(self.stack.layer), attention.num_attention_heads, 0, 2 * attention.attention_head_size)
        return torch.zeros(shape, dtype=torch.float32, device=self.backbone.device)

    def encode_propositions(self, propositions: Sequence[Tensor]) -> list[Tensor]:
        """From each proposition's ids, with [CLS] and [SEP], to its states [tokens, D] after the separate layers."""
        states = []
        for group in _token_groups([len(ids) for ids in propositions], self.backbone.config.max_position_embeddings):
            lengths = [len(ids) for ids in propositions[group]]
            hidden_states = self._embed(propositions[group])
            if self.separate_layers:
                packing = make_packing(self.stack, self._blocks(lengths, slice(0, 0)), story_tokens=[])
                for layer, memory in zip(self.stack.layer[: self.separate_layers], self.empty_memory(), strict=False):
                    hidden_states, _ = self._run_layer(layer, hidden_states, memory, packing)
            states.extend(hidden_states.split(lengths))
        return states

    def pair_length(self, sentence_length: int, proposition_length: int) -> int:
        """The tokens that it takes to read one proposition after one sentence."""
        return proposition_length if self.separate_layers else sentence_length + proposition_length - 1

    def forward(
        self, sentences: Sequence[Tensor], propositions: Sequence[Sequence[Tensor]], memory: Tensor
    ) -> PairOutput:
        """Read the next sentences of a story.

        Args:
            sentences: Each one's ids, with [CLS] and [SEP].
            propositions: For each sentence, those to read after it, from `encode_propositions`.
            memory: From `empty_memory`, or from the output for the sentences before these.
        """
        hidden_states = self._embed(sentences)
        sentence_states = hidden_states.split([len(ids) for ids in sentences])
        story_tokens, story_blocks, pair_contexts = self._story_blocks(sentences, memory.shape[2])

        pair_states: list[Tensor] = []
        pair_blocks = []
        for sentence, asked, context in zip(sentence_states, propositions, pair_contexts, strict=True):
            pairs = asked if self.separate_layers else [torch.cat([sentence, states[1:]]) for states in asked]
            pair_states.extend(pairs)
            pair_blocks.extend(self._blocks([len(pair) for pair in pairs], context))
        pair_lengths = indices_to_device([len(pair) for pair in pair_states], memory.device)
        class_tokens = len(hidden_states) + pair_lengths.cumsum(0) - pair_lengths

        new_memory = []
        class_states = []
        packing = make_packing(self.stack, story_blocks, story_tokens)
        for number, layer in enumerate(self.stack.layer):
            if number == self.separate_layers:
                hidden_states = torch.cat([hidden_states, *pair_states])
                packing = make_packing(self.stack, story_blocks + pair_blocks, story_tokens)
            if number >= self.separate_layers:
                class_states.append(hidden_states[class_tokens])
            output_tokens = class_tokens if number == len(self.stack.layer) - 1 else None
            hidden_states, story = self._run_layer(layer, hidden_states, memory[number], packing, output_tokens)
            new_memory.append(story[:, -self.context_tokens :])

        pooled = self.backbone.dropout(self.backbone.pooler(hidden_states[:, None]))
        logits = self.backbone.classifier(pooled)[:, indices_to_device(self.label_order, memory.device)]
        return PairOutput(logits.float(), [*class_states, hidden_states], torch.stack(new_memory))

    def _story_blocks(
        self, sentences: Sequence[Tensor], memory_length: int
    ) -> tuple[list[int], list[AttentionBlock], list[slice]]:
        """The packed tokens that the story keeps, each sentence's block, and what the pairs after each one see."""
        story_tokens: list[int] = []
        blocks = []
        pair_contexts = []
        start = 0
        for ids in sentences:
            num_earlier = memory_length + len(story_tokens)
            earlier = slice(max(0, num_earlier - self.context_tokens), num_earlier)
            blocks.append(make_block(self.stack, [len(ids)], earlier))
            if self.separate_layers:  # A pair has no copy of the sentence. The [SEP]s show it where the newest starts.
                story_tokens.extend(range(start + 1, start + len(ids)))
                pair_contexts.append(slice(earlier.start, memory_length + len(story_tokens)))
            else:
                story_tokens.extend(range(start + 1, start + len(ids) - 1))
                pair_contexts.append(earlier)
            start += len(ids)
        return story_tokens, blocks, pair_contexts

    def _blocks(self, lengths: Sequence[int], context: slice) -> list[AttentionBlock]:
        return [make_block(self.stack, lengths[group], context) for group in _token_groups(lengths, BLOCK_TOKENS)]

    def _embed(self, texts: Sequence[Tensor]) -> Tensor:
        """[N, D]. A token's embedding does not depend on its place, so each is a sequence of its own."""
        embeddings: Tensor = self.backbone.base_model.embeddings(torch.cat(list(texts))[:, None])
        return embeddings[:, 0]

    def _run_layer(
        self, layer: Any, hidden_states: Tensor, memory: Tensor, packing: Packing, output_tokens: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        arguments = (layer, hidden_states, memory, packing, output_tokens)
        if layer.gradient_checkpointing and self.training:
            outputs: tuple[Tensor, Tensor] = layer._gradient_checkpointing_func(run_layer, *arguments)
            return outputs
        return run_layer(*arguments)


def entailment_label_order(backbone_config: Any) -> list[int]:
    """Where an entailment model has the logits for false, unknown and true."""
    label_ids = {name.lower(): int(number) for number, name in backbone_config.id2label.items()}
    if set(label_ids) != set(ENTAILMENT_LABELS):
        raise InputError(
            f"the entailment head needs a backbone with the labels {', '.join(ENTAILMENT_LABELS)}; "
            f"this one has {', '.join(label_ids)}"
        )
    return [label_ids[name] for name in ENTAILMENT_LABELS]


def _check_deberta_parts(backbone: PreTrainedModel) -> None:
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


def _check_attention(backbone_config: Any) -> None:
    has_both_position_terms = set(backbone_config.pos_att_type or ()) == {"c2p", "p2c"}
    is_relative = backbone_config.relative_attention and not backbone_config.position_biased_input
    shares_projections = getattr(backbone_config, "share_att_key", False)
    has_convolution = getattr(backbone_config, "conv_kernel_size", 0) > 0
    if has_convolution or not (has_both_position_terms and is_relative and shares_projections):
        raise InputError("the entailment head needs a DeBERTa-v3, which has relative positions only and no convolution")


def _token_groups(lengths: Sequence[int], max_tokens: int) -> Iterator[slice]:
    """Groups of neighbouring texts with at most `max_tokens` in all. A longer text stands alone."""
    start = 0
    num_tokens = 0
    for end, length in enumerate(lengths):
        if num_tokens and num_tokens + length > max_tokens:
            yield slice(start, end)
            start = end
            num_tokens = 0
        num_tokens += length
    if num_tokens:
        yield slice(start, len(lengths))
