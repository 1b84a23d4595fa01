"""The backbone as an encoder of sentences, which in strict mode never see those after them."""

from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoModelForSequenceClassification
from transformers.modeling_outputs import BaseModelOutput

from ..common.backbones import LAYER_PATHS, build_backbone, check_supported, copy_weights, freeze, load_pretrained
from ..common.errors import InputError
from ..layers.graph_attention import EarlyExit, MaskOverride, allowed_pairs, as_mask, install_hooks, overriding_masks
from .breakpoint_cache import Encode, HostRows, StateCache, row_groups
from .breakpoint_short_rows import JOINABLE_BACKBONES, first_position, is_worth_joining, join_windows, separate_windows
from .breakpoint_text import BREAKPOINT_ID
from .breakpoint_windows import NO_WORD, PADDING_STEP, HostWindows
from .configuration_breakpoint import BreakpointConfig

# transformers reads a mask of tokens on the host, to see whether it has padding. So the hooks on the layers mask the
# padding instead, except where a backbone needs that mask elsewhere: for its convolution, or to pool for its NLI head.
_READS_TOKEN_MASK = ("deberta-v2",)
_CLASSIFIER_READS_TOKEN_MASK = ("deberta-v2", "modernbert")


class WordStates(NamedTuple):
    """S encoded sentences of up to L words. A sentence's last word is its breakpoint."""

    states: Tensor  # [S, L, D], zero in the padding
    counts: Tensor  # [S]

    @property
    def breakpoints(self) -> Tensor:
        """[S, D]"""
        return self.states[torch.arange(len(self.counts), device=self.counts.device), self.counts - 1]

    @property
    def means(self) -> Tensor:
        """[S, D]"""
        return self.states.sum(1) / self.counts[:, None]


class BreakpointEncoder(nn.Module):
    """Encodes windows of sentences, and averages each word's tokens.

    Attributes:
        backbone: The pretrained model, with its decoder or NLI head if the config uses one.
        breakpoint: The embedding of the marker after each sentence.
        size: The width of the states.
    """

    def __init__(self, config: BreakpointConfig) -> None:
        super().__init__()
        settings = config.backbone or {}
        check_supported(settings, [*LAYER_PATHS, "t5"])
        self.is_strict = config.masks_later_sentences
        if self.is_strict and settings.get("conv_kernel_size", 0) > 0:
            raise InputError("this backbone's convolution sees the next sentence; set lookahead, or take another")

        self.auto_class = _auto_class(config)
        self.backbone = build_backbone(
            settings,
            config._attn_implementation,
            auto_class=self.auto_class,
            layers=config.encoder_layers,
            dropout=config.dropout,
        )
        install_hooks(self.backbone)
        self.breakpoint = nn.Embedding(1, self.backbone.get_input_embeddings().embedding_dim)

        self.size: int = self.backbone.config.hidden_size
        self.belief_layers = config.belief_layers
        self.frozen_layers = config.frozen_layers
        self.freeze_words = config.freeze_words
        self._cache = StateCache(config.cache_tokens)

    @property
    def stack(self) -> Any:
        """The backbone without its decoder or NLI head."""
        if self.backbone.config.is_encoder_decoder:
            return self.backbone.encoder
        return self.backbone.base_model

    @torch.no_grad()
    def load_backbone(self, config: BreakpointConfig) -> None:
        """Take the pretrained model's weights. The breakpoint starts as an average token."""
        copy_weights(load_pretrained(self.auto_class, config.backbone_name_or_path, config), self.backbone)
        self.breakpoint.weight.copy_(self.backbone.get_input_embeddings().weight.mean(0))

    def apply_freezing(self) -> None:
        freeze(self.backbone, self.frozen_layers)
        if self.freeze_words:
            self.backbone.get_input_embeddings().requires_grad_(False)
            if self.backbone.config.is_encoder_decoder:
                self.backbone.get_output_embeddings().requires_grad_(False)
        self.breakpoint.requires_grad_(self.frozen_layers is None)
        if (self.frozen_layers or 0) >= self.backbone.config.num_hidden_layers:
            # With every layer frozen, so are final norms and the NLI head. T5's decoder still learns.
            frozen_part = self.stack if self.backbone.config.is_encoder_decoder else self.backbone
            frozen_part.requires_grad_(False)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        if self._is_frozen():
            self.backbone.eval()  # Without dropout, cached states are the true ones.
        elif mode:
            self._cache.clear()
        return self

    def forward(
        self,
        input_ids: Tensor,
        steps: Tensor,
        word_of_token: Tensor,
        word_counts: Tensor,
        rows_by_length: Tensor,
        host: HostWindows,
        reuse: bool = False,
    ) -> WordStates:
        """Encode W windows of T tokens, which hold S sentences of up to L words.

        Args:
            input_ids: [W, T], with `BREAKPOINT_ID` after each sentence.
            steps: [W, T], rising with each sentence, and -1 in the padding.
            word_of_token: [W, T], each token's place in the flattened [S, L] result, or -1.
            word_counts: [S].
            rows_by_length: [W], the windows in groups of like length.
            host: What decides the shapes.
            reuse: These texts are likely to come again, so keep their states.
        """
        if len(input_ids) == 0:
            return WordStates(self.breakpoint.weight.new_zeros(0, 1, self.size), word_counts)
        inputs = torch.stack([input_ids, self._without_unseen_tokens(input_ids, steps)], dim=-1)
        encode = self._encode_joining_short_windows if self._can_join(host) else self._encode_windows
        if self._uses_cache(reuse):
            token_states, places = self._cached_token_states(encode, inputs, word_of_token, host, reuse)
        else:
            groups = row_groups(rows_by_length, host.group_shapes)
            token_states = torch.cat([encode(group.cut_from(inputs)).flatten(0, 1) for group in groups])
            places = torch.cat([group.cut_from(word_of_token).flatten() for group in groups])
        return average_words(token_states, places, word_counts, host.max_words)

    def forward_with_layers(
        self,
        input_ids: Tensor,
        steps: Tensor,
        word_of_token: Tensor,
        word_counts: Tensor,
        rows_by_length: Tensor,
        host: HostWindows,
        output_attentions: bool,
    ) -> tuple[WordStates, BaseModelOutput]:
        """As `forward`, and what each layer computed. The windows run as one padded batch, past the cache."""
        steps = self._without_unseen_tokens(input_ids, steps)
        with overriding_masks(self.backbone, self._window_masks(steps)):
            outputs = self.stack(
                inputs_embeds=self.embed(input_ids),
                attention_mask=self._token_mask(steps != PADDING_STEP, _READS_TOKEN_MASK),
                output_hidden_states=True,
                output_attentions=output_attentions,
            )

        # `forward` stops after `belief_layers`, but a pass that is stopped returns no record of its layers.
        depth = self.backbone.config.num_hidden_layers if self.belief_layers is None else self.belief_layers
        hidden_states = outputs.hidden_states[: depth + 1]
        attentions = outputs.attentions[:depth] if output_attentions else None
        words = average_words(hidden_states[-1].flatten(0, 1), word_of_token.flatten(), word_counts, host.max_words)
        return words, BaseModelOutput(hidden_states[-1], hidden_states, attentions)

    def encode_window(self, input_ids: list[int], steps: list[int]) -> Tensor:
        """The token states [T, D] of one window without padding."""
        device = self.breakpoint.weight.device
        inputs = torch.tensor([input_ids, steps], device=device).T[None]  # [1, T, 2]
        return self._encode_windows(inputs)[0]

    def entailment(
        self, input_ids: Tensor, type_ids: Tensor, lengths: Tensor, rows_by_length: Tensor, host: HostRows
    ) -> Tensor:
        """For N pairs of sentences [N, T]: the NLI head's log-probabilities, joined with the vector that it read."""
        is_token = torch.arange(input_ids.shape[1], device=lengths.device) < lengths[:, None]
        inputs = torch.stack([input_ids, type_ids, is_token.long()], dim=-1)
        if self._uses_cache(reuse=False):
            return torch.cat(self._encode_with_cache(b"pair", self._encode_pairs, inputs, host, reuse=False))
        groups = row_groups(rows_by_length, host.group_shapes)
        features = torch.cat([self._encode_pairs(group.cut_from(inputs))[:, 0] for group in groups])
        return features[rows_by_length.argsort()]

    def embed(self, input_ids: Tensor) -> Tensor:
        """[W, T] to [W, T, E], with the breakpoint's own embedding in its places."""
        token_embeddings = self.backbone.get_input_embeddings()(input_ids.clamp(min=0))
        is_breakpoint = input_ids == BREAKPOINT_ID
        return torch.where(is_breakpoint[..., None], self.breakpoint.weight[0], token_embeddings)

    def run_stack(self, input_ids: Tensor, mask_override: MaskOverride, **options: Any) -> Tensor:
        """The states [W, T, D] after `belief_layers` layers. `options` go to the backbone."""
        try:
            with overriding_masks(self.backbone, mask_override, self.belief_layers):
                states: Tensor = self.stack(inputs_embeds=self.embed(input_ids), **options).last_hidden_state
        except EarlyExit as early_exit:
            states = early_exit.args[0]
        return states

    def _without_unseen_tokens(self, input_ids: Tensor, steps: Tensor) -> Tensor:
        """In strict mode nothing attends to the special tokens after the last breakpoint: they become padding."""
        if not self.is_strict:
            return steps
        breakpoints_from_here = (input_ids == BREAKPOINT_ID).flip(1).cumsum(1).flip(1)
        return steps.masked_fill(breakpoints_from_here == 0, PADDING_STEP)

    def _window_masks(self, steps: Tensor) -> MaskOverride:
        """Hides the padding, and in strict mode the sentences after a token's own."""
        query_steps = steps[:, :, None]
        key_steps = steps[:, None, :]
        is_visible = key_steps != PADDING_STEP
        if self.is_strict:
            is_visible = is_visible & (key_steps <= query_steps)
        return self._narrowed_masks(is_visible)

    def _narrowed_masks(self, is_visible: Tensor) -> MaskOverride:
        """Narrows each layer's own mask to `is_visible` [W, T or 1, T]."""
        # A padding token that saw nothing at all would come out as NaN.
        is_itself = torch.eye(is_visible.shape[-1], dtype=torch.bool, device=is_visible.device)
        is_visible = is_visible | is_itself
        plain_mask = as_mask(is_visible[:, None], self.backbone)

        def narrow(_layer: int, mask: Tensor | None) -> tuple[Tensor | None, dict[str, Any]]:
            if mask is None:
                return plain_mask, {}
            is_allowed = (is_visible & allowed_pairs(mask, is_visible)) | is_itself
            return as_mask(is_allowed[:, None], self.backbone), {}

        return narrow

    def _token_mask(self, is_token: Tensor, model_types: tuple[str, ...]) -> Tensor | None:
        """The backbone's `attention_mask`, if it is of a type that needs one."""
        return is_token.long() if self.backbone.config.model_type in model_types else None

    def _encode_windows(self, inputs: Tensor) -> Tensor:
        input_ids, steps = inputs.unbind(-1)
        attention_mask = self._token_mask(steps != PADDING_STEP, _READS_TOKEN_MASK)
        return self.run_stack(input_ids, self._window_masks(steps), attention_mask=attention_mask)

    def _can_join(self, host: HostWindows) -> bool:
        """Not in training, where dropout is drawn for each window."""
        is_joinable = self.backbone.config.model_type in JOINABLE_BACKBONES
        return self.is_strict and is_joinable and host.num_opening == 1 and not self.backbone.training

    def _encode_joining_short_windows(self, inputs: Tensor) -> Tensor:
        num_windows, width, _ = inputs.shape
        if not is_worth_joining(num_windows, width):
            return self._encode_windows(inputs)
        rows = join_windows(*inputs.unbind(-1))
        position_ids = first_position(self.backbone.config) + rows.positions
        # Given no mask, transformers starts a new text wherever the positions restart, which hides the opening token.
        options = {"position_ids": position_ids, "attention_mask": as_mask(rows.is_visible[:, None], self.backbone)}
        states = self.run_stack(rows.input_ids, self._narrowed_masks(rows.is_visible), **options)
        return separate_windows(states, num_windows, width)

    def _encode_pairs(self, inputs: Tensor) -> Tensor:
        input_ids, type_ids, is_token = inputs.unbind(-1)
        options = {"attention_mask": self._token_mask(is_token, _CLASSIFIER_READS_TOKEN_MASK)}
        if getattr(self.backbone.config, "type_vocab_size", 0) > 1:
            options["token_type_ids"] = type_ids
        with overriding_masks(self.backbone, self._narrowed_masks(is_token[:, None].bool())):
            outputs = self.backbone(input_ids=input_ids, output_hidden_states=True, **options)
        first_token_states = outputs.hidden_states[-1][:, 0]
        features = torch.cat([outputs.logits.log_softmax(-1), first_token_states], dim=-1)
        return features[:, None]

    def _uses_cache(self, reuse: bool) -> bool:
        return self._cache.max_tokens > 0 and (self._stores_states(reuse) or self._is_frozen())

    def _stores_states(self, reuse: bool) -> bool:
        """Cached states carry no gradient, so in training only a frozen encoder has any."""
        if self.training:
            return self._is_frozen()
        return reuse and not torch.is_grad_enabled()

    @torch.compiler.disable
    def _cached_token_states(
        self, encode: Encode, inputs: Tensor, word_of_token: Tensor, host: HostRows, reuse: bool
    ) -> tuple[Tensor, Tensor]:
        """The states [N, D] of all real tokens, and the place of each one's word [N]."""
        windows = self._encode_with_cache(b"window", encode, inputs, host, reuse)
        places = [row[: len(window)] for row, window in zip(word_of_token, windows, strict=True)]
        return torch.cat(windows), torch.cat(places)

    @torch.compiler.disable
    def _encode_with_cache(
        self, kind: bytes, encode: Encode, inputs: Tensor, host: HostRows, reuse: bool
    ) -> list[Tensor]:
        # An optimizer's step raises the versions, and a move to another device or type changes the address.
        num_updates = sum(weight._version for weight in self.parameters())
        address = self.breakpoint.weight.data_ptr()
        self._cache.follow_weights((num_updates, address, torch.is_autocast_enabled(inputs.device.type)))
        return self._cache.encode_rows(kind, encode, inputs, host, store=self._stores_states(reuse))

    def _is_frozen(self) -> bool:
        weights = (self.breakpoint.weight, *self.stack.parameters())
        return not any(weight.requires_grad for weight in weights)


def average_words(token_states: Tensor, word_of_token: Tensor, word_counts: Tensor, max_words: int) -> WordStates:
    """Average `token_states` [N, D] by `word_of_token` [N], each token's place in the flattened result or -1."""
    num_sentences = len(word_counts)
    num_places = num_sentences * max_words
    size = token_states.shape[-1]

    # One more place takes the tokens that belong to no word.
    places = word_of_token.masked_fill(word_of_token == NO_WORD, num_places)
    sums = token_states.new_zeros(num_places + 1, size).index_add_(0, places, token_states)
    num_tokens = places.new_zeros(num_places + 1).index_add_(0, places, torch.ones_like(places))
    means = sums / num_tokens.clamp(min=1)[:, None]
    return WordStates(means[:num_places].view(num_sentences, max_words, size), word_counts)


def _auto_class(config: BreakpointConfig) -> Any:
    if "entailment" in config.conflict_evidence:
        if config.has_decoder:
            raise InputError("conflict_evidence 'entailment' needs an encoder with an NLI head, not T5")
        return AutoModelForSequenceClassification
    return AutoModelForSeq2SeqLM if config.has_decoder else AutoModel
