"""The hop scorer of `selector_features="titles"`, which links paragraphs mostly by their titles."""

import numpy as np
import torch
from torch import Tensor, nn

from ..configuration_git import GITConfig
from ..terms import ContextWords
from ..types import MASKED_LOGIT, Candidates, Example
from .features import (
    NUM_LINK_FEATURES,
    NUM_PARAGRAPH_FEATURES,
    SelectionFeatures,
    entity_links,
    paragraph_features,
    question_coverage,
    title_links,
)
from .selector import HopScorer, num_step_features, step_features, weighted_sum

# With little data, the lexical features must be learnt from before the encoder's vectors can be memorised.
_FEATURE_GAIN = 3
_SEMANTIC_WEIGHT = 0.1


class TitleHopScorer(HopScorer):
    """As in SAE, the paragraphs' vectors attend to each other."""

    def __init__(self, config: GITConfig, encoder_size: int) -> None:
        super().__init__(config)
        size = config.selector_size
        num_features = num_step_features(NUM_PARAGRAPH_FEATURES, NUM_LINK_FEATURES)
        self.project = nn.Sequential(nn.LayerNorm(encoder_size), nn.Linear(encoder_size, size))
        self.attend = nn.Linear(size, 3 * size)  # Query, key and value.
        self.semantic_projection = nn.Linear(size, size)
        self.feature_projection = nn.Linear(num_features, size)
        self.mlp = nn.Sequential(nn.GELU(), nn.Linear(size, size), nn.GELU())
        self.next = nn.Linear(size + num_features, 1)
        self.stop = nn.Linear(size + 1, 1)

    @staticmethod
    def features_of(example: Example) -> SelectionFeatures:
        words = ContextWords(example["question"], example["context"])
        coverage = question_coverage(words)
        links = np.concatenate([title_links(words), entity_links(example, words)], axis=-1)
        return SelectionFeatures(paragraph_features(words, coverage), links, coverage, words)

    def step_logits(
        self, candidates: Candidates, chosen: Tensor, is_paragraph: Tensor, may_be_next: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        vectors = self.project(candidates.encoded[..., 1:])  # [paragraphs, size]
        query, key, value = self.attend(vectors).chunk(3, dim=-1)
        vectors = vectors + nn.functional.scaled_dot_product_attention(query, key, value, is_paragraph[..., None, :])

        num_chosen = chosen.sum(-1, keepdim=True)
        chosen_mean = chosen @ vectors / num_chosen.clamp(min=1)  # [sets, size]
        conditioned_vectors = vectors[..., None, :, :] * (1 + chosen_mean[..., None, :])  # [sets, paragraphs, size]
        features = step_features(candidates, chosen, is_paragraph) * _FEATURE_GAIN
        hidden_states = self.mlp(
            self.feature_projection(features) + _SEMANTIC_WEIGHT * self.semantic_projection(conditioned_vectors)
        )

        next_logits = self.next(torch.cat([hidden_states, features], dim=-1))[..., 0].float()
        next_logits = next_logits.masked_fill(~may_be_next, MASKED_LOGIT)
        never_missing = torch.full_like(next_logits[..., :1], MASKED_LOGIT)
        likely_next = weighted_sum(next_logits.softmax(-1), hidden_states)
        stop_logits = self.stop(torch.cat([likely_next, num_chosen], dim=-1))
        return next_logits, never_missing, stop_logits
