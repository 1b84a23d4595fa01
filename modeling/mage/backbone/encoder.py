"""A frozen masked language model, which gives each token of an example a state and evidence for filling the gap."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForMaskedLM

from ...common.backbones import build_backbone, check_supported, group_by_length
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
_ATTENTION_SCALE = 3.0  # Likewise for the roots of attention weights.


class MageBackbone(nn.Module):
    """Reads the windows of `WindowMaker`, and pools their subwords into the example's tokens.

    A token's vector is its state, the mean over the upper half of the layers, and then `evidence_size` numbers:

    - the log probability that the gap begins as the token does, in two spellings, and that of the likeliest subword;
    - for each layer, how like the gap's state the token's is;
    - for each head, the attention from the gap to the token, and back. Some heads point at what the gap repeats;
    - whether the token has several subwords, which makes its log probability mean less.

    Args:
        settings: The backbone's, from `backbone_settings`.
    """

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__()
        check_backbone(settings)
        self.language_model = build_backbone(settings, "eager", auto_class=AutoModelForMaskedLM, dropout=0.0)
        # transformers asks only a model's direct children for their tied weights.
        tied_keys = self.language_model.all_tied_weights_keys.items()
        self.all_tied_weights_keys = {f"language_model.{key}": f"language_model.{to}" for key, to in tied_keys}
        config = self.language_model.config
        num_heads = config.num_hidden_layers * config.num_attention_heads
        self.state_size: int = config.hidden_size
        self.evidence_size: int = NUM_SPELLINGS + 1 + config.num_hidden_layers + 2 * num_heads + 1

    @torch.no_grad()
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

        sums = torch.zeros(spare_row + 1, self.state_size + self.evidence_size, device=input_ids.device)
        lengths = attention_mask.sum(1).tolist()
        real_windows = [window for window in range(batch_size * num_windows) if lengths[window]]
        for group in group_by_length([lengths[window] for window in real_windows], _SUBWORDS_AT_ONCE):
            windows = [real_windows[index] for index in group]
            length = lengths[windows[0]]
            rows = token_rows[windows, :length]
            vectors = self._read(
                input_ids[windows, :length],
                attention_mask[windows, :length],
                gap_positions[windows],
                first_subwords[rows],
            )
            sums.index_add_(0, rows.flatten(), vectors.flatten(0, 1))
        return self._pool(sums[:spare_row]).view(batch_size, num_tokens, -1)

    def _read(self, input_ids: Tensor, attention_mask: Tensor, gaps: Tensor, first_subwords: Tensor) -> Tensor:
        """[windows, subwords, state_size + evidence_size]. The last column is all ones, to count subwords."""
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
        of_tokens = log_probabilities[windows[:, None, None], first_subwords]
        of_likeliest = log_probabilities.amax(-1)[:, None, None].expand(-1, input_ids.shape[1], 1)

        from_gap = [attention[windows, :, gaps] for attention in outputs.attentions]  # Each [windows, heads, subwords]
        to_gap = [attention[windows, :, :, gaps] for attention in outputs.attentions]
        attention_weights = torch.cat(from_gap + to_gap, dim=1).mT.float()
        ones = torch.ones_like(of_likeliest)
        return torch.cat([states, of_tokens, of_likeliest, similarities, attention_weights, ones], dim=-1)

    def _pool(self, sums: Tensor) -> Tensor:
        """Attention is summed over a token's subwords, and the rest is averaged."""
        num_averaged = self.state_size + NUM_SPELLINGS + 1 + self.language_model.config.num_hidden_layers
        num_subwords = sums[:, -1:]
        means = sums[:, :num_averaged] / num_subwords.clamp(min=1)
        attention_weights = sums[:, num_averaged:-1].sqrt() * _ATTENTION_SCALE
        return torch.cat([means, attention_weights, (num_subwords > 1).float()], dim=-1)


def check_backbone(settings: Mapping[str, Any]) -> None:
    """Refuse a backbone whose way to its vocabulary's logits is not known here."""
    check_supported(settings, list(_PREDICTION_HEADS))
