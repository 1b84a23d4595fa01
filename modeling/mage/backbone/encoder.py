"""A frozen masked language model, which gives each token of an example a state and evidence for filling the gap."""

from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import torch
from torch import Tensor, nn
from transformers import AutoModelForMaskedLM

from ...common.backbones import build_backbone, check_supported, group_by_length
from ..configuration_mage import MageConfig
from ..embeddings import TOKEN_FEATURES
from .windows import NO_TOKEN, NUM_SPELLINGS

# The supported backbones, and the modules that lead from a state to the vocabulary's logits.
_PREDICTION_HEADS = {
    "bert": ("cls",),
    "distilbert": ("vocab_transform", "activation", "vocab_layer_norm", "vocab_projector"),
    "modernbert": ("head", "decoder"),
    "roberta": ("lm_head",),
    "xlm-roberta": ("lm_head",),
}
_SUBWORDS_AT_ONCE = 1024  # Every layer's attention is held until the backbone returns: 300 MB for two full windows.
_LOG_PROBABILITY_SCALE = 0.2  # Brings log probabilities to about the size of the other evidence.
_ATTENTION_SCALE = 3.0  # Does the same for the roots of attention weights.

# States are learned from slowly and evidence quickly, since a small training set is easily memorised by its states.
_STATE_WEIGHT = 0.3
_EVIDENCE_GAIN = 4.0

Column = TypeVar("Column", int, Tensor)


class Evidence(NamedTuple, Generic[Column]):
    """What the backbone says of a token as the gap's filler, or the widths of that. Stored weights have this order."""

    log_probabilities: Column  # That the gap begins as the token does, in two spellings.
    best_log_probability: Column  # That of the likeliest subword of all.
    similarities: Column  # For each layer, how like the gap's state the token's is.
    attention_from_gap: Column  # For each head. Some heads point at what the gap repeats.
    attention_to_gap: Column
    has_several_subwords: Column  # Which makes the log probabilities mean less.


class MageBackbone(nn.Module):
    """Reads the windows of `WindowMaker`, and pools their subwords into the example's tokens.

    A token's vector is its state, the mean over the upper half of the layers, and then its `Evidence`.

    Args:
        settings: The backbone's, from `backbone_settings`.
    """

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__()
        self.check_supported(settings)
        self.language_model = build_backbone(settings, "eager", auto_class=AutoModelForMaskedLM, dropout=0.0)
        # transformers asks only a model's direct children for their tied weights.
        tied_keys = self.language_model.all_tied_weights_keys.items()
        self.all_tied_weights_keys = {f"language_model.{key}": f"language_model.{to}" for key, to in tied_keys}
        config = self.language_model.config
        num_heads = config.num_hidden_layers * config.num_attention_heads
        self.state_size: int = config.hidden_size
        self.evidence_sizes = Evidence(NUM_SPELLINGS, 1, config.num_hidden_layers, num_heads, num_heads, 1)
        self.evidence_size = sum(self.evidence_sizes)

    @staticmethod
    def check_supported(settings: Mapping[str, Any]) -> None:
        """Refuse a backbone whose way to its vocabulary's logits is not known here."""
        check_supported(settings, list(_PREDICTION_HEADS))

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        token_positions: Tensor,
        gap_positions: Tensor,
        first_subwords: Tensor,
    ) -> Tensor:
        """Encode a batch.

        Args:
            input_ids: [batch, windows, subwords].
            attention_mask: Of the same shape. It is all false for a window that only pads its example.
            token_positions: Of the same shape: the token that each subword belongs to, or -1.
            gap_positions: [batch, windows], where the mask is.
            first_subwords: [batch, tokens, 2], the id with which each token begins, in two spellings.

        Returns:
            [batch, tokens, state_size + evidence_size], in float32.
        """
        batch_size, num_windows, _ = input_ids.shape
        num_tokens = first_subwords.shape[1]
        first_tokens = torch.arange(batch_size, device=input_ids.device)[:, None, None] * num_tokens
        spare_row = batch_size * num_tokens  # Takes the subwords that belong to no token.
        token_rows = torch.where(token_positions == NO_TOKEN, spare_row, first_tokens + token_positions).flatten(0, 1)
        first_subwords = nn.functional.pad(first_subwords.flatten(0, 1), (0, 0, 0, 1))
        input_ids = input_ids.flatten(0, 1)
        attention_mask = attention_mask.flatten(0, 1)
        gap_positions = gap_positions.flatten()

        # Only adapters that a user has added can learn here.
        is_learning = torch.is_grad_enabled() and any(weight.requires_grad for weight in self.parameters())
        sums = torch.zeros(spare_row + 1, self.state_size + self.evidence_size, device=input_ids.device)
        lengths = attention_mask.sum(1).tolist()
        real_windows = [window for window in range(batch_size * num_windows) if lengths[window]]
        for group in group_by_length([lengths[window] for window in real_windows], _SUBWORDS_AT_ONCE):
            windows = [real_windows[index] for index in group]
            length = lengths[windows[0]]
            rows = token_rows[windows, :length]
            with torch.set_grad_enabled(is_learning):
                vectors = self._read(
                    input_ids[windows, :length],
                    attention_mask[windows, :length],
                    gap_positions[windows],
                    first_subwords[rows],
                )
            sums.index_add_(0, rows.flatten(), vectors.flatten(0, 1))
        return self._pool(sums[:spare_row]).view(batch_size, num_tokens, -1)

    def _read(self, input_ids: Tensor, attention_mask: Tensor, gaps: Tensor, first_subwords: Tensor) -> Tensor:
        """[windows, subwords, state_size + evidence_size]. Each subword counts 1 in the evidence's last field."""
        outputs = self.language_model.base_model(
            input_ids=input_ids,
            attention_mask=attention_mask.long(),
            output_hidden_states=True,
            output_attentions=True,
        )
        windows = torch.arange(len(input_ids), device=input_ids.device)
        layer_states = torch.stack(outputs.hidden_states[1:], dim=2).float()  # [windows, subwords, layers, size]
        layer_states = nn.functional.layer_norm(layer_states, [self.state_size])
        states = layer_states[:, :, layer_states.shape[2] // 2 :].mean(2)
        similarities = (layer_states * layer_states[windows, gaps][:, None]).mean(-1)

        logits = outputs.last_hidden_state[windows, gaps]
        for name in _PREDICTION_HEADS[self.language_model.config.model_type]:
            logits = self.language_model.get_submodule(name)(logits)
        log_probabilities = logits.float().log_softmax(-1) * _LOG_PROBABILITY_SCALE  # [windows, vocabulary]
        best_log_probability = log_probabilities.amax(-1)[:, None, None].expand(-1, input_ids.shape[1], 1)

        from_gap = [attention[windows, :, gaps] for attention in outputs.attentions]  # Each [windows, heads, subwords]
        to_gap = [attention[windows, :, :, gaps] for attention in outputs.attentions]
        evidence = Evidence(
            log_probabilities=log_probabilities[windows[:, None, None], first_subwords],
            best_log_probability=best_log_probability,
            similarities=similarities,
            attention_from_gap=torch.cat(from_gap, dim=1).mT.float(),
            attention_to_gap=torch.cat(to_gap, dim=1).mT.float(),
            has_several_subwords=torch.ones_like(best_log_probability),
        )
        return torch.cat([states, *evidence], dim=-1)

    def _pool(self, sums: Tensor) -> Tensor:
        """Attention is summed over a token's subwords, and the rest is averaged."""
        states, *columns = sums.split([self.state_size, *self.evidence_sizes], dim=-1)
        summed = Evidence(*columns)
        num_subwords = summed.has_several_subwords.clamp(min=1)
        evidence = Evidence(
            log_probabilities=summed.log_probabilities / num_subwords,
            best_log_probability=summed.best_log_probability / num_subwords,
            similarities=summed.similarities / num_subwords,
            attention_from_gap=_scaled_root(summed.attention_from_gap),
            attention_to_gap=_scaled_root(summed.attention_to_gap),
            has_several_subwords=(num_subwords > 1).float(),
        )
        return torch.cat([states / num_subwords, *evidence], dim=-1)


def _scaled_root(attention: Tensor) -> Tensor:
    if attention.requires_grad:  # A root's slope is infinite at zero.
        attention = attention.clamp(min=torch.finfo(attention.dtype).tiny)
    return attention.sqrt() * _ATTENTION_SCALE


class BackboneEmbeddings(nn.Module):
    """Projects the vectors of `MageBackbone`, and scores each token as the answer by its evidence alone.

    Args:
        config: The reader's.
        state_size: The width of the vectors' first part, the backbone's state.
        evidence_size: The width of the rest.
    """

    def __init__(self, config: MageConfig, state_size: int, evidence_size: int) -> None:
        super().__init__()
        self.sizes = [state_size, evidence_size]
        self.state_dropout = nn.Dropout(config.dropout)
        self.state_projection = nn.Linear(state_size, config.embedding_size, bias=False)
        self.evidence_projection = nn.Linear(evidence_size + len(TOKEN_FEATURES), config.embedding_size)
        self.evidence_scorer = nn.Linear(evidence_size, 1, bias=False)

    def forward(self, vectors: Tensor, features: Tensor) -> Tensor:
        """From [batch, tokens, state_size + evidence_size] to [batch, tokens, embedding_size]."""
        states, evidence = vectors.to(self.state_projection.weight.dtype).split(self.sizes, dim=-1)
        states = states * self.state_dropout(torch.ones_like(states[:, :1]))
        evidence = torch.cat([evidence, features.to(evidence.dtype)], dim=-1)
        embeddings: Tensor = self.state_projection(states) * _STATE_WEIGHT + self.evidence_projection(evidence)
        return embeddings

    def evidence_logits(self, vectors: Tensor) -> Tensor:
        """[batch, tokens]. This short way lets a few thousand examples teach what the recurrent layers then refine."""
        evidence = vectors[..., self.sizes[0] :].to(self.evidence_scorer.weight.dtype)
        logits: Tensor = self.evidence_scorer(evidence)[..., 0] * _EVIDENCE_GAIN
        return logits
