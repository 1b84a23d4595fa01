"""The backbone as an encoder of sentences, which in strict mode never see those after them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoModelForSequenceClassification

from ..common.backbones import LAYER_PATHS, build_backbone, check_supported, freeze, group_by_length
from ..common.errors import InputError
from ..layers.graph_attention import EarlyExit, allowed_pairs, as_mask, install_hooks, overriding_masks
from .breakpoint_text import BREAKPOINT_ID
from .configuration_breakpoint import BreakpointConfig


class Words(NamedTuple):
    """S sentences of up to L words. A sentence's last word is its breakpoint."""

    states: Tensor  # [S, L, D]
    counts: Tensor  # [S]

    @property
    def breakpoints(self) -> Tensor:
        return self.states[torch.arange(len(self.counts)), self.counts - 1]

    @property
    def means(self) -> Tensor:
        return self.states.sum(1) / self.counts[:, None]


def auto_class_for(config: BreakpointConfig) -> Any:
    if "entailment" not in config.conflict_evidence:
        return AutoModelForSeq2SeqLM if config.has_decoder else AutoModel
    if config.has_decoder:
        raise InputError("conflict_evidence 'entailment' needs an encoder with an NLI head, not T5")
    return AutoModelForSequenceClassification


class BreakpointEncoder(nn.Module):
    def __init__(self, config: BreakpointConfig) -> None:
        super().__init__()
        settings = config.backbone or {}
        check_supported(settings, [*LAYER_PATHS, "t5"])
        self.is_strict = not (config.lookahead or config.multi_pass)
        if self.is_strict and settings.get("conv_kernel_size", 0) > 0:
            raise InputError("this backbone's convolution sees the next sentence; set lookahead, or take another")
        self.backbone = build_backbone(
            settings,
            config._attn_implementation,
            auto_class=auto_class_for(config),
            layers=config.encoder_layers,
            dropout=config.dropout,
        )
        install_hooks(self.backbone)
        self.size: int = self.backbone.config.hidden_size
        self.breakpoint = nn.Embedding(1, self.backbone.get_input_embeddings().embedding_dim)
        self.belief_layers = config.belief_layers
        self.frozen_layers, self.cache_tokens = config.frozen_layers, config.cache_tokens
        self._cache: dict[bytes, Tensor] = {}
        self._cached_tokens, self._cached_weights = 0, ()  # type: int, tuple[Any, ...]

    @property
    def stack(self) -> Any:
        return self.backbone.encoder if self.backbone.config.is_encoder_decoder else self.backbone.base_model

    def apply_freezing(self) -> None:
        freeze(self.backbone, self.frozen_layers)
        self.breakpoint.requires_grad_(self.frozen_layers is None)
        if (self.frozen_layers or 0) >= self.backbone.config.num_hidden_layers:
            (self.stack if self.backbone.config.is_encoder_decoder else self.backbone).requires_grad_(False)

    def train(self, mode: bool = True) -> Any:
        super().train(mode)
        if self._is_frozen():
            self.backbone.eval()
        elif mode:
            self._cache, self._cached_tokens = {}, 0
        return self

    def forward(
        self, input_ids: Tensor, steps: Tensor, word_of_token: Tensor, word_counts: Tensor, reuse: bool = False
    ) -> Words:
        """
        Args:
            input_ids: [W, T] windows, with BREAKPOINT_ID after each sentence.
            steps: [W, T], rising with each sentence, and -1 in the padding.
            word_of_token: [W, T], each token's place in the flattened [S, L] result, or -1.
            word_counts: [S].
            reuse: These texts are likely to come again, so keep their states.
        """
        width = int(word_counts.max()) if len(word_counts) else 1
        if self.is_strict:  # Nothing would see the special tokens after the last breakpoint.
            steps = steps.masked_fill((input_ids == BREAKPOINT_ID).flip(1).cumsum(1).flip(1) == 0, -1)
        lengths = (steps >= 0).sum(1).tolist()
        rows = self.cached(self._read, torch.stack([input_ids, steps], dim=-1), lengths, reuse)
        tokens = torch.cat(rows) if rows else self.breakpoint.weight.new_empty(0, self.size)
        # One more place takes the tokens that belong to no word.
        places = word_of_token[steps >= 0] % (len(word_counts) * width + 1)
        sums = tokens.new_zeros(len(word_counts) * width + 1, self.size).index_add_(0, places, tokens)
        sizes = places.bincount(minlength=len(sums)).clamp(min=1)
        return Words((sums / sizes[:, None])[:-1].view(len(word_counts), width, self.size), word_counts)

    def entailment(self, input_ids: Tensor, type_ids: Tensor, lengths: Tensor) -> Tensor:
        """For pairs of sentences [N, T], the NLI head's log-probabilities and then the vector that it read."""

        def read(inputs: Tensor, mask: Tensor) -> Tensor:
            types = (
                {"token_type_ids": inputs[..., 1]} if getattr(self.backbone.config, "type_vocab_size", 0) > 1 else {}
            )
            outputs = self.backbone(input_ids=inputs[..., 0], attention_mask=mask, output_hidden_states=True, **types)
            return torch.cat([outputs.logits.log_softmax(-1), outputs.hidden_states[-1][:, 0]], dim=-1)[:, None]

        return torch.cat(self.cached(read, torch.stack([input_ids, type_ids], dim=-1), lengths.tolist(), reuse=False))

    def cached(
        self, read: Callable[[Tensor, Tensor], Tensor], inputs: Tensor, lengths: list[int], reuse: bool
    ) -> list[Tensor]:
        """`read` on the rows of `inputs` [N, T, 2] that have not been read before, in groups of like length."""
        keep = self._is_frozen() if self.training else reuse and not torch.is_grad_enabled()
        weights = (
            sum(p._version for p in self.parameters()),
            self.breakpoint.weight.data_ptr(),
            torch.is_autocast_enabled(inputs.device.type),
        )
        if weights != self._cached_weights:
            self._cache, self._cached_tokens, self._cached_weights = {}, 0, weights
        cache = self._cache if keep or self._is_frozen() else {}
        keys = [
            read.__name__.encode() + row[:n].tobytes() for row, n in zip(inputs.cpu().numpy(), lengths, strict=True)
        ]
        found = {key: cache[key] for key in keys if key in cache}
        missing = list({key: row for row, key in enumerate(keys) if key not in found}.values())
        for group in group_by_length([lengths[row] for row in missing]):
            rows = [missing[index] for index in group]
            sizes = torch.tensor([lengths[row] for row in rows], device=inputs.device)
            mask = torch.arange(lengths[rows[0]], device=inputs.device) < sizes[:, None]
            for row, states in zip(rows, read(inputs[rows, : mask.shape[1]], mask.long()), strict=True):
                found[keys[row]] = states[: lengths[row]]
                if keep and self._cached_tokens + lengths[row] <= self.cache_tokens:
                    cache[keys[row]] = found[keys[row]].detach().clone()
                    self._cached_tokens += len(found[keys[row]])
        return [found[key] for key in keys]

    def _read(self, inputs: Tensor, mask: Tensor) -> Tensor:
        input_ids, steps = inputs.unbind(-1)
        embedded = self.backbone.get_input_embeddings()(input_ids.clamp(min=0))
        embedded = torch.where((input_ids == BREAKPOINT_ID)[..., None], self.breakpoint.weight[0], embedded)
        visible = (steps[:, None] <= steps[:, :, None]) & (steps[:, None] >= 0)
        itself = torch.eye(steps.shape[1], dtype=torch.bool, device=steps.device)

        def steer(_: int, usual: Tensor | None) -> tuple[Tensor | None, dict[str, Any]]:
            if not self.is_strict:
                return usual, {}
            return as_mask((visible & allowed_pairs(usual, visible) | itself)[:, None], self.backbone), {}

        try:
            with overriding_masks(self.backbone, steer, self.belief_layers):
                states: Tensor = self.stack(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
        except EarlyExit as early:
            states = early.args[0]
        return states

    def _is_frozen(self) -> bool:
        return not any(weight.requires_grad for weight in (self.breakpoint.weight, *self.stack.parameters()))
