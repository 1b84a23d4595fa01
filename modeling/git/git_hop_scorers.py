"""Small networks that say what comes after a set of chosen paragraphs.

A scorer takes a question's candidates and `is_chosen` [sets, paragraphs]. It returns log-probabilities
[sets, paragraphs + 2]: for each next paragraph, for "the next one is missing from the context", and for stopping.
In a padded batch each tensor starts with one more dimension, of questions, and `is_paragraph` marks what is no padding.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .configuration_git import GITConfig
from .git_heads import MASKED_LOGIT
from .git_name_features import NAME_LINK_FEATURES, NAME_PARAGRAPH_FEATURES
from .git_selection_features import LINK_FEATURES, PARAGRAPH_FEATURES

# A reranker's logits run from about -10 to 10, and the other features from 0 to 1.
_RELEVANCE_SCALE = 0.2
# With little data, the lexical features must be learnt from before the encoder's vectors can be memorised.
_FEATURE_GAIN = 3
_SEMANTIC_WEIGHT = 0.1

_RELEVANCE_FEATURES = 2
_HOP_FEATURES = 2


class Candidates(NamedTuple):
    """One question's paragraphs, as a scorer sees them."""

    encoded: Tensor  # [paragraphs, 1 + size], the encoder's relevance and its vector
    features: Tensor  # [paragraphs, features]
    links: Tensor  # [paragraphs, paragraphs, features]
    coverage: Tensor  # [paragraphs, question terms]


def _num_step_features(num_paragraph_features: int, num_link_features: int) -> int:
    return 2 * (num_paragraph_features + _RELEVANCE_FEATURES) + 2 * num_link_features + 1 + _HOP_FEATURES


def _step_features(candidates: Candidates, is_chosen: Tensor, is_paragraph: Tensor) -> Tensor:
    """[sets, paragraphs, features]: each paragraph as the next after each set."""
    relevance = candidates.encoded[..., :1] * _RELEVANCE_SCALE
    best_relevance = relevance.masked_fill(~is_paragraph[..., None], MASKED_LOGIT).amax(-2, keepdim=True)
    paragraph_features = torch.cat([candidates.features, relevance, relevance - best_relevance], dim=-1)
    chosen = is_chosen.to(paragraph_features.dtype)
    num_chosen = chosen.sum(-1, keepdim=True)

    links_both_ways = torch.cat([candidates.links, candidates.links.transpose(-3, -2)], dim=-1)
    links_to_chosen = torch.einsum("...sc,...cpf->...spf", chosen, links_both_ways)
    is_uncovered = (chosen @ candidates.coverage == 0).to(chosen.dtype)  # [sets, question terms]
    new_coverage = is_uncovered @ candidates.coverage.mT

    chosen_mean = chosen @ paragraph_features / num_chosen.clamp(min=1)
    set_features = torch.cat([chosen_mean, num_chosen.clamp(max=1), (num_chosen - 1).relu()], dim=-1)
    parts = [
        paragraph_features[..., None, :, :].expand(*chosen.shape, -1),
        links_to_chosen,
        new_coverage[..., None],
        set_features[..., None, :].expand(*chosen.shape, -1),
    ]
    return torch.cat(parts, dim=-1)


def _without_padding(candidates: Candidates) -> Tensor:
    """`is_paragraph` for one question."""
    return torch.ones_like(candidates.features[..., 0], dtype=torch.bool)


def _weighted_sum(weights: Tensor, hidden_states: Tensor) -> Tensor:
    """[sets, paragraphs] and [sets, paragraphs, size] to [sets, size]."""
    return torch.einsum("...sp,...spd->...sd", weights.to(hidden_states.dtype), hidden_states)


def _with_stopping(next_logits: Tensor, stop_logits: Tensor, may_stop: Tensor, must_stop: Tensor) -> Tensor:
    stop_logits = stop_logits.float().masked_fill(~may_stop, MASKED_LOGIT).masked_fill(must_stop, -MASKED_LOGIT)
    going_on = next_logits.log_softmax(-1) + nn.functional.logsigmoid(-stop_logits)
    return torch.cat([going_on, nn.functional.logsigmoid(stop_logits)], dim=-1)


class HopScorer(nn.Module):
    """For `selector_features="titles"`. As in SAE, the paragraphs' vectors attend to each other."""

    def __init__(self, encoder_size: int, config: GITConfig) -> None:
        super().__init__()
        size = config.selector_size
        num_features = _num_step_features(PARAGRAPH_FEATURES, LINK_FEATURES)
        self.min_hops = config.min_hops
        self.max_hops = config.max_hops
        self.project = nn.Sequential(nn.LayerNorm(encoder_size), nn.Linear(encoder_size, size))
        self.attend = nn.Linear(size, 3 * size)  # Query, key and value.
        self.semantic_projection = nn.Linear(size, size)
        self.feature_projection = nn.Linear(num_features, size)
        self.mlp = nn.Sequential(nn.GELU(), nn.Linear(size, size), nn.GELU())
        self.next = nn.Linear(size + num_features, 1)
        self.stop = nn.Linear(size + 1, 1)

    def forward(self, candidates: Candidates, is_chosen: Tensor, is_paragraph: Tensor | None = None) -> Tensor:
        if is_paragraph is None:
            is_paragraph = _without_padding(candidates)
        vectors = self.project(candidates.encoded[..., 1:])  # [paragraphs, size]
        query, key, value = self.attend(vectors).chunk(3, dim=-1)
        vectors = vectors + nn.functional.scaled_dot_product_attention(query, key, value, is_paragraph[..., None, :])

        chosen = is_chosen.to(vectors.dtype)
        num_chosen = chosen.sum(-1, keepdim=True)
        chosen_mean = chosen @ vectors / num_chosen.clamp(min=1)  # [sets, size]
        conditioned_vectors = vectors[..., None, :, :] * (1 + chosen_mean[..., None, :])  # [sets, paragraphs, size]
        features = _step_features(candidates, is_chosen, is_paragraph) * _FEATURE_GAIN
        hidden_states = self.mlp(
            self.feature_projection(features) + _SEMANTIC_WEIGHT * self.semantic_projection(conditioned_vectors)
        )

        may_be_next = ~is_chosen & is_paragraph[..., None, :]
        next_logits = self.next(torch.cat([hidden_states, features], dim=-1))[..., 0].float()
        next_logits = next_logits.masked_fill(~may_be_next, MASKED_LOGIT)
        likely_next = _weighted_sum(next_logits.softmax(-1), hidden_states)
        stop_logits = self.stop(torch.cat([likely_next, num_chosen], dim=-1))

        never_missing = torch.full_like(next_logits[..., :1], MASKED_LOGIT)
        none_is_left = ~may_be_next.any(-1, keepdim=True)
        return _with_stopping(
            torch.cat([next_logits, never_missing], dim=-1),
            stop_logits,
            may_stop=(num_chosen >= self.min_hops) | none_is_left,
            must_stop=(num_chosen >= self.max_hops) | none_is_left,
        )


class NameHopScorer(nn.Module):
    """For `selector_features="names"`. It leaves out the encoder's vectors, which would tie it to one kind of text."""

    def __init__(self, config: GITConfig) -> None:
        super().__init__()
        size = config.selector_size
        num_features = _num_step_features(NAME_PARAGRAPH_FEATURES, NAME_LINK_FEATURES)
        self.min_hops = config.min_hops
        self.max_hops = config.max_hops
        self.paragraph_mlp = nn.Sequential(nn.Linear(num_features, size), nn.GELU())
        self.next = nn.Linear(size + num_features, 1)
        # Two logits: that the next paragraph is missing, and that the set is complete.
        self.set_mlp = nn.Sequential(nn.Linear(2 * size + 2, size), nn.GELU(), nn.Linear(size, 2))

    def forward(self, candidates: Candidates, is_chosen: Tensor, is_paragraph: Tensor | None = None) -> Tensor:
        if is_paragraph is None:
            is_paragraph = _without_padding(candidates)
        features = _step_features(candidates, is_chosen, is_paragraph)
        hidden_states = self.paragraph_mlp(features)  # [sets, paragraphs, size]
        may_be_next = ~is_chosen & is_paragraph[..., None, :]
        next_logits = self.next(torch.cat([hidden_states, features], dim=-1))[..., 0].float()
        next_logits = next_logits.masked_fill(~may_be_next, MASKED_LOGIT)

        chosen = is_chosen.to(hidden_states.dtype)
        num_chosen = chosen.sum(-1, keepdim=True)
        likely_next = _weighted_sum(next_logits.softmax(-1) * may_be_next, hidden_states)  # Zero when none is left.
        chosen_mean = _weighted_sum(chosen, hidden_states) / num_chosen.clamp(min=1)
        is_covered = (chosen @ candidates.coverage > 0).to(chosen.dtype)
        covered_share = is_covered @ candidates.coverage.amax(-2)[..., None]
        set_states = torch.cat([likely_next, chosen_mean, covered_share, num_chosen], dim=-1)
        missing_logits, stop_logits = self.set_mlp(set_states).float().chunk(2, dim=-1)

        none_is_left = ~may_be_next.any(-1, keepdim=True)
        return _with_stopping(
            torch.cat([next_logits, missing_logits], dim=-1),
            stop_logits,
            may_stop=(num_chosen >= self.min_hops) | none_is_left,
            must_stop=num_chosen >= self.max_hops,
        )
