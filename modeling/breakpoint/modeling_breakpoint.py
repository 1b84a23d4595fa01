"""The Breakpoint Transformer (Richardson, Tamari et al., 2022), in the paper's order.

1. `BreakpointEncoder` reads a story once, with a marker after each sentence, and reads each proposition apart.
2. `PublishedHead` lets each marker attend to the earlier ones, and compares it with each proposition.
3. `belief_loss` is the cross-entropy of false, unknown and true. T5's and the other losses are in `losses.py`.
4. `BreakpointForPropositionCls` joins them. Its config may name one of our own heads, in `heads/`, instead.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import GenerationMixin
from transformers.utils import ModelOutput, can_return_tuple

from ..common.backbones import with_pretrained
from ..common.errors import InputError
from ..common.modeling import TRAINER_PADDING, ReaderPreTrainedModel, evaluating, labels_not_gathered
from ..common.parts import load_part
from ..layers.mask_hooks import MaskOverride, as_mask
from .batch import BeliefBatch, HostLayout, Targets, TensorGroup
from .configuration_breakpoint import LABELS, NO_LABEL, TRUE, BreakpointConfig
from .encoding.backbone import MaskedEncoder, WordStates, average_words
from .encoding.positions import distance_bias, positions_in_sentences
from .encoding.tokens import BREAKPOINT_ID
from .encoding.windows import PADDING_SEGMENT, HostWindows
from .heads.base import BeliefHead, HeadOutput
from .heads.initialization import AttentionProjections, CosineStartBilinear, IdentityStartLinear, ZeroStartLinear
from .heads.registry import head_class
from .losses import answer_loss, conflict_loss, constraint_loss, option_loss, regeneration_loss, with_gradient

MIN_TOTAL_WEIGHT = 1e-6  # A story without labels divides zero by this.


class BreakpointEncoder(MaskedEncoder):
    """Encodes sentences that each end in a breakpoint.

    In strict mode a token sees only its own sentence and earlier ones. The authors' encoder, which `lookahead` gives,
    sees the whole window. In a causal language model a token sees only earlier tokens, as it was pretrained to.

    Attributes:
        breakpoint: The embedding of the marker, `[B]` in the paper.
    """

    def __init__(self, config: BreakpointConfig) -> None:
        super().__init__(config)
        self.is_strict = config.masks_later_sentences
        if self.is_strict and getattr(self.backbone.config, "conv_kernel_size", 0) > 0:
            raise InputError("this backbone's convolution sees the next sentence; set lookahead, or take another")
        self.is_causal = config.is_causal
        if self.is_causal and config.lookahead:
            raise InputError("a causal backbone cannot look ahead; leave lookahead unset, or take an encoder")
        self.has_sentence_positions = config.sentence_positions
        if config.sentence_positions and self.backbone.config.model_type == "deberta-v2":
            raise InputError("DeBERTa's attention takes no bias; leave sentence_positions unset, or take another")
        if self.is_causal:
            self.backbone.config.use_cache = False  # A stream brings its own.
        self.breakpoint = nn.Embedding(1, self.backbone.get_input_embeddings().embedding_dim)

    def forward(
        self,
        input_ids: Tensor,
        segment_ids: Tensor,
        word_of_token: Tensor,
        word_counts: Tensor,
        rows_by_length: Tensor,
        host: HostWindows,
        reuse: bool = False,
        output_hidden_states: bool = False,
        output_attentions: bool = False,
    ) -> WordStates:
        """Encode the windows of `EncoderInputs`, and average each word's tokens.

        With `reuse`, the texts are likely to come again, so their states are cached.
        """
        if len(input_ids) == 0:
            return WordStates(self.breakpoint.weight.new_zeros(0, 1, self.size), word_counts)

        if output_hidden_states or output_attentions:  # The windows then run as one padded batch, past the cache.
            masks, options = self._masks_and_options(segment_ids)
            hidden_states, attentions = self.record_layers(
                self.embed(input_ids), masks, output_attentions=output_attentions, **options
            )
            words = average_words(hidden_states[-1].flatten(0, 1), word_of_token.flatten(), word_counts, host.max_words)
            return words._replace(hidden_states=hidden_states if output_hidden_states else None, attentions=attentions)

        windows = torch.stack([input_ids, segment_ids], dim=-1)
        states, places = self.encode_in_groups(self.encode_windows, windows, word_of_token, rows_by_length, host, reuse)
        return average_words(states, places, word_counts, host.max_words)

    def encode_windows(self, windows: Tensor) -> Tensor:
        """From each token's id and segment [W, K, 2] to its state [W, K, D]."""
        input_ids, segment_ids = windows.unbind(-1)
        masks, options = self._masks_and_options(segment_ids)
        return self.run_stack(self.embed(input_ids), masks, **options)

    def embed(self, input_ids: Tensor) -> Tensor:
        """From ids [W, K] to embeddings [W, K, E], with the breakpoint's own embedding in its places."""
        token_embeddings = self.backbone.get_input_embeddings()(input_ids.clamp(min=0))
        is_breakpoint = input_ids == BREAKPOINT_ID
        return torch.where(is_breakpoint[..., None], self.breakpoint.weight[0], token_embeddings)

    def visible_tokens(self, segment_ids: Tensor, first_query: int = 0) -> Tensor:
        """[W, queries or 1, K]: what the tokens from `first_query` on see. In strict mode that is no later sentence."""
        key_segments = segment_ids[:, None, :]
        is_visible = key_segments != PADDING_SEGMENT
        if self.is_causal:
            indices = torch.arange(segment_ids.shape[1], device=segment_ids.device)
            is_visible = is_visible & (indices <= indices[first_query:, None])
        elif self.is_strict:
            # Padding looks at the first sentence, since a token that saw nothing could come out as NaN.
            query_segments = segment_ids.masked_fill(segment_ids == PADDING_SEGMENT, 1)[:, first_query:, None]
            is_visible = is_visible & (key_segments <= query_segments)
        return is_visible

    def attention_mask(self, segment_ids: Tensor, first_query: int = 0) -> Tensor:
        """`visible_tokens` as the layers take it, with the bias of `sentence_positions`."""
        is_visible = self.visible_tokens(segment_ids, first_query)[:, None]
        if not self.has_sentence_positions:
            return as_mask(is_visible, self.backbone)
        distances = segment_ids[:, first_query:, None] - segment_ids[:, None, :]
        bias = distance_bias(distances, self.backbone.config.num_attention_heads, self.backbone.dtype)
        return bias.masked_fill(~is_visible, torch.finfo(bias.dtype).min)

    def position_options(self, segment_ids: Tensor, first_query: int = 0) -> dict[str, Tensor]:
        """The backbone's argument that places the tokens from `first_query` on. T5's positions are all relative."""
        config = self.backbone.config
        if config.model_type == "t5":
            return {}
        if self.has_sentence_positions:
            positions = positions_in_sentences(segment_ids)
        else:
            positions = torch.arange(segment_ids.shape[1], device=segment_ids.device)[None]
        starts_after_padding_id = config.model_type in ("roberta", "xlm-roberta")
        offset = config.pad_token_id + 1 if starts_after_padding_id else 0
        return {"position_ids": offset + positions[:, first_query:]}

    def _masks_and_options(self, segment_ids: Tensor) -> tuple[MaskOverride, dict[str, Tensor | None]]:
        if self.has_sentence_positions or self.is_causal:
            # The whole mask is ours. The backbone's would take positions that start again for a new text.
            mask = self.attention_mask(segment_ids)
            return lambda _layer, _mask: (mask, {}), {"attention_mask": mask, **self.position_options(segment_ids)}
        token_mask = self.token_mask(segment_ids != PADDING_SEGMENT)
        return self.narrowed_masks(self.visible_tokens(segment_ids)), {"attention_mask": token_mask}

    @torch.no_grad()
    def load_backbone(self, config: BreakpointConfig) -> None:
        """Take the pretrained model's weights. The breakpoint starts as an average token."""
        super().load_backbone(config)
        self.breakpoint.weight.copy_(self.backbone.get_input_embeddings().weight.mean(0))

    def apply_freezing(self) -> None:
        super().apply_freezing()
        self.breakpoint.requires_grad_(self.frozen_layers is None)

    def is_frozen(self) -> bool:
        return not self.breakpoint.weight.requires_grad and super().is_frozen()


class PublishedHead(BeliefHead):
    """The paper's head, as the authors' code has it, at the encoder's full width D.

    With h the encoder's state at a breakpoint t or at a proposition's marker, and one attention head:

        b = W h / ‖W h‖    p likewise, with the same W
        a_t = Σ_{u ≤ t} softmax_u(Q b_t · K b_u / √D) V b_u
        z = LayerNorm(b + a)    s = LayerNorm(z + FeedForward(z))    logit_label = sᵀ M_label p + bias_label

    Only the start is ours. From random weights the head learns what is unknown, and then stays without who is where.
    So it starts as a cosine between a proposition and the breakpoints so far.
    """

    stream = "breakpoint.heads.published.stream.PublishedStream"
    settings = BeliefHead.settings | {"placeholders"}

    def __init__(self, config: BreakpointConfig, encoder_size: int) -> None:
        super().__init__(config, encoder_size)
        self.size = size = encoder_size
        self.projection = IdentityStartLinear(size)
        self.attend: nn.Linear = AttentionProjections(size)
        self.attention_norm = nn.LayerNorm(size)
        self.feed_forward = nn.Sequential(nn.Linear(size, size), nn.ReLU(), ZeroStartLinear(size, size))
        self.output_norm = nn.LayerNorm(size)
        self.bilinear: nn.Bilinear = CosineStartBilinear(size, size, len(LABELS))

    def forward(self, sentences: WordStates, propositions: WordStates, batch: BeliefBatch) -> Tensor:
        breakpoints = self.project_breakpoints(sentences.breakpoints)[batch.sentence_index]  # b: [B, T, D]
        queries, keys, values = self.attend(breakpoints)[:, None].chunk(3, dim=-1)  # [B, 1 head, T, D]
        context = nn.functional.scaled_dot_product_attention(queries, keys, values, is_causal=True)[:, 0]  # a
        situations = self.add_context(breakpoints, context)  # s
        proposition_vectors = self.project_propositions(propositions.breakpoints)[batch.proposition_index]  # p
        return self.compare(situations, proposition_vectors)

    def project_breakpoints(self, states: Tensor) -> Tensor:
        projected = self.projection(states).to(states.dtype)  # Autocast would round the norm.
        return nn.functional.normalize(projected, dim=-1)

    def project_propositions(self, states: Tensor) -> Tensor:
        return self.project_breakpoints(states)

    def add_context(self, breakpoints: Tensor, context: Tensor) -> Tensor:
        """The situation after each sentence, from its breakpoint and what that attended to."""
        attended = self.attention_norm(breakpoints + context)
        situations: Tensor = self.output_norm(attended + self.feed_forward(attended))
        return situations

    def compare(self, situations: Tensor, proposition_vectors: Tensor) -> Tensor:
        """From [B, T, D] and [B, P, D] to logits [B, T, P, 3]. `nn.Bilinear` would copy each situation P times."""
        situations_by_label = torch.einsum("btd,cde->btce", situations, self.bilinear.weight)
        return self.bilinear.bias + torch.einsum("btce,bpe->btpc", situations_by_label, proposition_vectors)


def belief_loss(logits: Tensor, is_counted: Tensor, targets: Targets, true_weight: float) -> Tensor:
    """The cross-entropy of `logits` [B, T, P, 3] at the labelled beliefs of `is_counted` [B, T, P].

    The paper sums it. Here each story has the mean, in which a true belief counts `true_weight` times.
    """
    gold = targets["beliefs"]
    losses = -logits.log_softmax(-1).gather(-1, gold.clamp(min=0)[..., None])[..., 0]
    is_labelled = is_counted & (gold != NO_LABEL)
    weights = is_labelled * torch.where(gold == TRUE, true_weight, 1.0)
    story_losses = (losses * weights).sum((1, 2)) / weights.sum((1, 2)).clamp(min=MIN_TOTAL_WEIGHT)
    return (story_losses * targets["weight"]).sum()


@dataclass
class BeliefOutput(ModelOutput):
    """The output for B stories of up to T sentences and P propositions, encoded in W windows of up to K tokens.

    Args:
        loss: The weighted sum of the losses that the labels call for.
        logits: [B, T, P, 3], for false, unknown and true.
        conflict_logits: For pairs of stories, one for every two sentences of each story.
        example_logits: [examples, beliefs, 3], outside training. Each example's sentences × propositions, a sentence
            after another, then -100. They are what `Trainer.predict` returns, since it cannot join tables.
        hidden_states: [W, K, D] for the embeddings and for each layer that reads the stories. The rows are those of
            `stories["input_ids"]`.
        attentions: [W, heads, K, K] for each of those layers. They need `attn_implementation="eager"`.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    conflict_logits: Tensor | None = None
    example_logits: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: tuple[Tensor, ...] | None = None


# Remote code that has `generate` without this base is replaced by a nameless subclass, which cannot be pickled.
class BreakpointForPropositionCls(ReaderPreTrainedModel, GenerationMixin):
    """Reads a story once, and says of each proposition after each sentence whether it is true, false or unknown.

    Args:
        config: Its settings, which must include a backbone's. `from_backbone` gives a model to train.
    """

    config_class = BreakpointConfig
    base_model_prefix = "breakpoint"
    main_input_name = "sentence_index"
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    def __init__(self, config: BreakpointConfig) -> None:
        super().__init__(config)
        belief_head: type[BeliefHead] = head_class(config.head)
        self.encoder = (belief_head.encoder_class or BreakpointEncoder)(config)
        self.head = belief_head(config, self.encoder.size)
        self.conflicts = load_part(config.conflict_parts[0])(config, self.encoder) if config.conflict_evidence else None
        # The heads use their layers' weights directly, and a tracker calls those layers one by one.
        self._no_split_modules = {belief_head.__name__, "ConflictHead"}
        self.post_init()
        # post_init looks for tied weights, such as T5's embeddings, only in direct children.
        self.all_tied_weights_keys = self.get_expanded_tied_weights_keys(all_submodels=True)
        self.apply_freezing()

    @labels_not_gathered
    @can_return_tuple
    def forward(
        self,
        stories: TensorGroup,
        propositions: TensorGroup,
        sentence_index: Tensor,
        proposition_index: Tensor,
        host_layout: HostLayout,
        head_tensors: TensorGroup | None = None,
        conflict_inputs: TensorGroup | None = None,
        belief_index: Tensor | None = None,
        labels: Targets | None = None,
        example_labels: TensorGroup | None = None,
        output_hidden_states: bool | None = None,
        output_attentions: bool | None = None,
    ) -> BeliefOutput:
        """Classify the P propositions of B stories after each of their T sentences. The processor makes the tensors.

        Args:
            stories: The encoder's inputs for the batch's S sentences.
            propositions: Those for its Q distinct propositions.
            sentence_index: [B, T], each story's sentences among the S, and -1 in the padding.
            proposition_index: [B, P], each story's propositions among the Q, and -1 in the padding.
            host_layout: Both indices on the host.
            head_tensors: What only this model's head reads. The published head has none.
            conflict_inputs: For pairs of stories, the pairs of sentences that may be in conflict.
            belief_index: [examples, beliefs], each example's places in the flattened [B, T, P], and -1 in the padding.
            labels: The targets of the losses.
            example_labels: The labels of `example_logits`. Only a `Trainer` reads them, for its `compute_metrics`.
            output_hidden_states: Also return the backbone's states over the stories.
            output_attentions: Also return its attention weights over them.

        Returns:
            A `BeliefOutput`, or its values as a tuple with `return_dict=False`.
        """
        requested = self.requested_outputs(output_hidden_states, output_attentions)
        batch = BeliefBatch(
            stories,
            propositions,
            sentence_index,
            proposition_index,
            host_layout,
            head_tensors or {},
            labels,
            *requested,
        )
        beliefs = self.head.predict(self.encoder, batch)

        conflict_logits = None
        if self.conflicts is not None and conflict_inputs is not None:
            conflict_logits = self.conflicts.predict(self.encoder, self.head, beliefs, batch, conflict_inputs)

        loss = None
        if labels is not None:
            loss = self._loss(beliefs, conflict_logits, batch, labels)
        elif example_labels is not None and not self.training:
            loss = beliefs.logits.new_zeros(())  # A Trainer demands a loss of each batch whose labels it gathers.

        example_logits = None
        if belief_index is not None and not self.training:
            example_logits = beliefs.logits.flatten(0, 2)[belief_index]
            example_logits = example_logits.masked_fill(belief_index[..., None] < 0, TRAINER_PADDING)

        return BeliefOutput(
            loss=loss,
            logits=beliefs.logits,
            conflict_logits=conflict_logits,
            example_logits=example_logits,
            hidden_states=beliefs.hidden_states,
            attentions=beliefs.attentions,
        )

    def _loss(
        self, beliefs: HeadOutput, conflict_logits: Tensor | None, batch: BeliefBatch, targets: Targets
    ) -> Tensor:
        """The weighted sum of the losses that have targets. The paper's are on beliefs, answers and regeneration."""
        config = self.config
        is_asked = batch.proposition_index >= 0 if beliefs.is_asked is None else beliefs.is_asked
        is_scored = (batch.sentence_index >= 0)[:, :, None] & is_asked[:, None, :]  # [B, T, P]

        loss_on_beliefs = beliefs.belief_loss
        if loss_on_beliefs is None:
            is_counted = is_scored if beliefs.is_drawn is None else beliefs.is_drawn
            loss_on_beliefs = belief_loss(beliefs.logits, is_counted, targets, config.true_weight)
        loss: Tensor = config.proposition_loss_weight * loss_on_beliefs
        if "at_most_one" in targets:
            loss = loss + config.constraint_loss_weight * constraint_loss(beliefs.logits, is_scored, targets)
        if "options" in targets:
            loss = loss + config.answer_loss_weight * option_loss(beliefs.logits, is_scored, targets)

        t5 = self.encoder.backbone
        if "answer_ids" in targets:
            loss = loss + config.answer_loss_weight * answer_loss(t5, targets)
        if "sentence_ids" in targets and beliefs.sentences is not None:
            count = config.regenerated_sentences if self.training else None
            regeneration = regeneration_loss(t5, beliefs.sentences.breakpoints, batch.sentence_index, targets, count)
            loss = loss + config.generation_loss_weight * regeneration
        if conflict_logits is not None:
            loss = loss + conflict_loss(conflict_logits, targets)
        return with_gradient(loss, self)

    def generate(self, input_ids: Tensor, attention_mask: Tensor | None = None, **options: Any) -> Any:
        """Answer questions with T5's decoder.

        Args:
            input_ids: [N, T], from `BreakpointProcessor.question_inputs`.
            attention_mask: [N, T], from the same call.
            options: Those of transformers' `generate`.

        Returns:
            The token ids of the answers.
        """
        if not self.config.has_decoder:
            raise InputError("only a T5 backbone can generate answers")
        options = {"max_new_tokens": self.config.max_answer_tokens, **options}
        return self.encoder.backbone.generate(input_ids=input_ids, attention_mask=attention_mask, **options)

    def calibrate(self, batches: Iterable[BeliefBatch]) -> bool:
        """Refit the head's scores on labelled batches, and say whether it did. The processor's `calibrate` calls it."""
        with evaluating(self):
            return self.head.calibrate(self.encoder, batches, self.config)

    @classmethod
    def from_backbone(cls, name_or_path: str, config: BreakpointConfig | None = None, **settings: Any) -> Self:
        """Start from a pretrained T5, encoder or causal language model.

        Args:
            name_or_path: The backbone's name on the Hub, or its folder.
            config: Settings to start from, in place of the defaults.
            settings: Those of `BreakpointConfig`.

        Returns:
            A model with an untrained head, in evaluation mode.
        """
        config = with_pretrained((config or BreakpointConfig()).updated(**settings), "backbone", name_or_path)
        config.refuse_idle_settings(config.settings())
        model = cls(config)
        model.encoder.load_backbone(config)
        model.eval()
        return model

    def apply_freezing(self) -> None:
        self.encoder.apply_freezing()
        self.head.apply_freezing()

    def resizable_backbone(self) -> Any:
        return self.encoder.backbone

    def get_input_embeddings(self) -> Any:
        return self.encoder.backbone.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Module) -> None:
        self.encoder.backbone.set_input_embeddings(value)

    @classmethod
    def can_generate(cls) -> bool:
        """No generation config is kept: `generate` hands over to the backbone."""
        return False
