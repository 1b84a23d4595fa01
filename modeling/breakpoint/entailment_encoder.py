"""An entailment model as a story's reader: what does this sentence, after those before it, say of a proposition?"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from ..common.backbones import build_backbone, check_supported, copy_weights, freeze, load_pretrained
from ..common.errors import InputError
from .breakpoint_host import upload_indices
from .configuration_breakpoint import BreakpointConfig
from .entailment_attention import Block, Packing, check_deberta_parts, make_block, make_packing, run_layer

# An entailment model's labels, in the order of our false, unknown and true.
ENTAILMENT_LABELS = ("contradiction", "neutral", "entailment")

# The texts of a block are scored against each other and then masked, so a large block wastes work.
BLOCK_TOKENS = 64


class Verdicts(NamedTuple):
    """What K pairs of a sentence and a proposition came to.

    Attributes:
        logits: [K, 3]: the sentence makes the proposition false, leaves it as it was, or makes it true.
        hidden_states: [K, D] for each pair's [CLS], before and after each layer that judges pairs.
        memory: [layers, H, M, 2d], the keys and values of the story's last tokens, for the sentences to come.
    """

    logits: Tensor
    hidden_states: list[Tensor]
    memory: Tensor


class EntailmentEncoder(nn.Module):
    """Reads each sentence once into a bounded memory of keys and values, and judges propositions against that.

    With `config.separate_layers` at 0, a sentence is also read together with each proposition, as the backbone was
    trained to read. Otherwise sentences and propositions are encoded once, apart, and in the layers above a
    proposition's few tokens attend to the memory.

    Attributes:
        backbone: A DeBERTa-v3 with its entailment classifier.
        size: The width of its states.
    """

    def __init__(self, config: BreakpointConfig) -> None:
        super().__init__()
        settings = config.backbone or {}
        check_supported(settings, ["deberta-v2"])
        self.backbone = build_backbone(
            settings,
            config._attn_implementation,
            auto_class=AutoModelForSequenceClassification,
            layers=config.encoder_layers,
            dropout=config.dropout,
        )
        _check_attention(self.backbone.config)
        check_deberta_parts(self.backbone)
        if not 0 <= config.separate_layers < len(self.stack.layer):
            raise InputError(
                f"separate_layers must be from 0 to {len(self.stack.layer) - 1}, which leaves one to judge"
            )

        self.label_order = entailment_label_order(self.backbone.config)
        self.size: int = self.backbone.config.hidden_size
        self.separate_layers = config.separate_layers
        self.context_tokens = config.context_tokens
        self.frozen_layers = config.frozen_layers
        self.freeze_words = config.freeze_words

    @property
    def stack(self) -> Any:
        """The backbone's layers and relative positions."""
        return self.backbone.base_model.encoder

    def load_backbone(self, config: BreakpointConfig) -> None:
        """Take the pretrained model's weights."""
        pretrained = load_pretrained(AutoModelForSequenceClassification, config.backbone_name_or_path, config)
        copy_weights(pretrained, self.backbone)

    def apply_freezing(self) -> None:
        freeze(self.backbone, self.frozen_layers)
        if self.freeze_words:
            self.backbone.get_input_embeddings().requires_grad_(False)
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
        """The tokens that it takes to judge one proposition after one sentence."""
        return proposition_length if self.separate_layers else sentence_length + proposition_length - 1

    def forward(
        self, sentences: Sequence[Tensor], propositions: Sequence[Sequence[Tensor]], memory: Tensor
    ) -> Verdicts:
        """Read the next sentences of a story.

        Args:
            sentences: Each one's ids, with [CLS] and [SEP].
            propositions: For each sentence, those to judge after it, from `encode_propositions`.
            memory: From `empty_memory`, or from the verdicts on the sentences before these.
        """
        hidden_states = self._embed(sentences)
        sentence_states = hidden_states.split([len(ids) for ids in sentences])
        story_tokens, story_blocks, pair_contexts = self._plan_story(sentences, memory.shape[2])

        pair_states: list[Tensor] = []
        pair_blocks = []
        for sentence, judged, context in zip(sentence_states, propositions, pair_contexts, strict=True):
            pairs = judged if self.separate_layers else [torch.cat([sentence, states[1:]]) for states in judged]
            pair_states.extend(pairs)
            pair_blocks.extend(self._blocks([len(pair) for pair in pairs], context))
        pair_lengths = upload_indices([len(pair) for pair in pair_states], memory.device)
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
        logits = self.backbone.classifier(pooled)[:, upload_indices(self.label_order, memory.device)]
        return Verdicts(logits.float(), [*class_states, hidden_states], torch.stack(new_memory))

    def _plan_story(
        self, sentences: Sequence[Tensor], memory_length: int
    ) -> tuple[list[int], list[Block], list[slice]]:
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

    def _blocks(self, lengths: Sequence[int], context: slice) -> list[Block]:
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


def _check_attention(backbone_config: Any) -> None:
    has_both_position_terms = set(backbone_config.pos_att_type or ()) == {"c2p", "p2c"}
    is_relative = backbone_config.relative_attention and not backbone_config.position_biased_input
    shares_projections = getattr(backbone_config, "share_att_key", False)
    has_convolution = getattr(backbone_config, "conv_kernel_size", 0) > 0
    if has_convolution or not (has_both_position_terms and is_relative and shares_projections):
        raise InputError("the entailment head needs a DeBERTa-v3, which has relative positions only and no convolution")


def _token_groups(lengths: Sequence[int], max_tokens: int) -> Iterator[slice]:
    """Runs of neighbouring texts with at most `max_tokens` in all. A longer text stands alone."""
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
