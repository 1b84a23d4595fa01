"""The pretrained model inside an encoder: building and freezing it, masking its attention, and caching its states."""

from typing import Any, ClassVar, NamedTuple, Self

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoModelForSequenceClassification

from ...common.backbones import ALL_LAYER_PATHS, build_backbone, check_supported, copy_weights, freeze, load_pretrained
from ...common.errors import InputError
from ...layers.mask_hooks import EarlyExit, MaskOverride, allowed_pairs, as_mask, install_hooks, overriding_masks
from ..configuration_breakpoint import BreakpointConfig
from .cache import Encode, HostRows, StateCache, row_groups, weights_version
from .windows import NO_WORD

# transformers reads a mask of tokens on the host, to see whether it has padding. So the hooks on the layers mask the
# padding instead, except where a backbone needs that mask for its convolution.
_READS_TOKEN_MASK = ("deberta-v2",)


class WordStates(NamedTuple):
    """S encoded sentences or propositions of up to L words. The last word of each is its breakpoint.

    Attributes:
        states: [S, L, D], zero in the padding.
        counts: [S], the words of each.
        hidden_states: The backbone's states over the windows, after its embeddings and each layer, if asked for.
        attentions: Its attention weights in each layer, if asked for.
    """

    states: Tensor
    counts: Tensor
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: tuple[Tensor, ...] | None = None

    @property
    def breakpoints(self) -> Tensor:
        """[S, D], the state at each breakpoint."""
        return self.states[torch.arange(len(self.counts), device=self.counts.device), self.counts - 1]

    @property
    def means(self) -> Tensor:
        """[S, D], the mean state of each one's words."""
        return self.states.sum(1) / self.counts[:, None]


class Encoder(nn.Module):
    """The part of the model that holds the backbone.

    Attributes:
        model_types: The architectures that it takes.
        backbone: The pretrained model.
        size: The width of its states.
    """

    model_types: ClassVar[tuple[str, ...]] = tuple(ALL_LAYER_PATHS)

    def __init__(self, config: BreakpointConfig) -> None:
        super().__init__()
        settings = config.backbone or {}
        check_supported(settings, self.model_types)
        self.backbone = build_backbone(
            settings,
            config._attn_implementation,
            auto_class=self.auto_class(config),
            layers=config.encoder_layers,
            dropout=config.dropout,
        )
        self.size: int = self.backbone.config.hidden_size
        self.frozen_layers = config.frozen_layers
        self.freeze_words = config.freeze_words

    def auto_class(self, config: BreakpointConfig) -> Any:
        """The Auto class of transformers that builds the backbone, with the decoder or NLI head that it needs."""
        if "entailment" not in config.conflict_evidence:
            return AutoModelForSeq2SeqLM if config.has_decoder else AutoModel
        if config.has_decoder or config.is_causal:
            raise InputError("conflict_evidence 'entailment' needs an encoder with an NLI head, not T5 or a decoder")
        return AutoModelForSequenceClassification

    def load_backbone(self, config: BreakpointConfig) -> None:
        """Take the pretrained model's weights."""
        copy_weights(load_pretrained(self.auto_class(config), config.backbone_name_or_path, config), self.backbone)

    def apply_freezing(self) -> None:
        freeze(self.backbone, self.frozen_layers)
        if self.freeze_words:
            self.backbone.get_input_embeddings().requires_grad_(False)
            if self.backbone.config.is_encoder_decoder:
                self.backbone.get_output_embeddings().requires_grad_(False)


class MaskedEncoder(Encoder):
    """Runs any supported backbone under an attention mask of our own, and keeps the states of texts that come again."""

    def __init__(self, config: BreakpointConfig) -> None:
        super().__init__(config)
        install_hooks(self.backbone)
        self.belief_layers = config.belief_layers
        self._cache = StateCache(config.cache_tokens)

    @property
    def stack(self) -> Any:
        """The backbone without its decoder or NLI head."""
        if self.backbone.config.is_encoder_decoder:
            return self.backbone.encoder
        return self.backbone.base_model

    def is_frozen(self) -> bool:
        """Whether no weight that a state depends on is trained."""
        return not any(weight.requires_grad for weight in self.stack.parameters())

    def apply_freezing(self) -> None:
        super().apply_freezing()
        if (self.frozen_layers or 0) >= self.backbone.config.num_hidden_layers:
            # With every layer frozen, so are final norms and the NLI head. T5's decoder still learns.
            frozen_part = self.stack if self.backbone.config.is_encoder_decoder else self.backbone
            frozen_part.requires_grad_(False)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        if self.is_frozen():
            self.backbone.eval()  # Without dropout, cached states are the true ones.
        elif mode:
            self._cache.clear()
        return self

    def run_stack(self, embeddings: Tensor, mask_override: MaskOverride, **options: Any) -> Tensor:
        """The states [W, K, D] after `belief_layers` layers. `options` go to the backbone."""
        try:
            with overriding_masks(self.backbone, mask_override, self.belief_layers):
                states: Tensor = self.stack(inputs_embeds=embeddings, **options).last_hidden_state
        except EarlyExit as early_exit:
            states = early_exit.args[0]
        return states

    def record_layers(
        self, embeddings: Tensor, mask_override: MaskOverride, **options: Any
    ) -> tuple[tuple[Tensor, ...], tuple[Tensor, ...] | None]:
        """As `run_stack`, but the states after every layer, and the attention weights if `options` ask for them."""
        with overriding_masks(self.backbone, mask_override):
            outputs = self.stack(inputs_embeds=embeddings, output_hidden_states=True, **options)
        # A pass that is stopped after `belief_layers` would return no record, so the record is cut instead.
        depth = self.backbone.config.num_hidden_layers if self.belief_layers is None else self.belief_layers
        attentions = outputs.attentions[:depth] if options.get("output_attentions") else None
        return outputs.hidden_states[: depth + 1], attentions

    def narrowed_masks(self, is_visible: Tensor) -> MaskOverride:
        """Narrows each layer's own mask to `is_visible` [W, K or 1, K]."""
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

    def token_mask(self, is_token: Tensor) -> Tensor | None:
        """The backbone's `attention_mask`, if it is of a type that needs one."""
        return is_token.long() if self.backbone.config.model_type in _READS_TOKEN_MASK else None

    def encode_in_groups(
        self, encode: Encode, inputs: Tensor, word_of_token: Tensor, rows_by_length: Tensor, host: HostRows, reuse: bool
    ) -> tuple[Tensor, Tensor]:
        """Encode windows in groups of like length, or take their states from the cache.

        Returns:
            The states [N, D] of their tokens, and for each of those its entry [N] of `word_of_token`.
        """
        if self.uses_cache(reuse):
            token_states, places = self._cached_token_states(encode, inputs, word_of_token, host, reuse)
        else:
            groups = row_groups(rows_by_length, host.group_shapes)
            token_states = torch.cat([encode(group.cut_from(inputs)).flatten(0, 1) for group in groups])
            places = torch.cat([group.cut_from(word_of_token).flatten() for group in groups])
        return token_states, places

    def uses_cache(self, reuse: bool) -> bool:
        return self._cache.max_tokens > 0 and (self._stores_states(reuse) or self.is_frozen())

    @torch.compiler.disable
    def encode_with_cache(
        self, kind: bytes, encode: Encode, inputs: Tensor, host: HostRows, reuse: bool
    ) -> list[Tensor]:
        """The states of each row, without padding. `kind` names what `encode` computes."""
        address = next(self.parameters()).data_ptr()  # A move to another device or type changes it.
        self._cache.follow_weights((weights_version(self), address, torch.is_autocast_enabled(inputs.device.type)))
        return self._cache.encode_rows(kind, encode, inputs, host, store=self._stores_states(reuse))

    def _stores_states(self, reuse: bool) -> bool:
        """Cached states carry no gradient, so in training only a frozen encoder has any."""
        if self.training:
            return self.is_frozen()
        return reuse and not torch.is_grad_enabled()

    @torch.compiler.disable
    def _cached_token_states(
        self, encode: Encode, inputs: Tensor, word_of_token: Tensor, host: HostRows, reuse: bool
    ) -> tuple[Tensor, Tensor]:
        windows = self.encode_with_cache(b"window", encode, inputs, host, reuse)
        places = [row[: len(window)] for row, window in zip(word_of_token, windows, strict=True)]
        return torch.cat(windows), torch.cat(places)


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
