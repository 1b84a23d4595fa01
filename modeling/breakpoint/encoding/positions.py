"""Positions that count sentences, for the config's `sentence_positions`.

A token's position says where it stands in its sentence, and attention falls off with the distance in sentences, as
ALiBi's does with that in tokens (Press et al., 2022). So "the last time that Ana moved" looks the same anywhere in a
story, and in stories longer than those of training.
"""

import math

import torch
from torch import Tensor

# What a sentence of distance takes from an attention logit, in the first head and in the last.
STEEPEST_SLOPE = 2.0
GENTLEST_SLOPE = 0.25


def positions_in_sentences(segment_ids: Tensor) -> Tensor:
    """[W, K]: each token's place in its sentence, from 1. Position 0 stays the opening special token's.

    Example:
        >>> positions_in_sentences(torch.tensor([[0, 1, 1, 1, 2, 2]])).tolist()
        [[0, 1, 2, 3, 1, 2]]
    """
    indices = torch.arange(segment_ids.shape[1], device=segment_ids.device)
    starts_sentence = segment_ids != segment_ids.roll(1, dims=1)
    sentence_starts = (indices * starts_sentence).cummax(1).values
    return indices - sentence_starts + (segment_ids > 0)


def distance_bias(distances: Tensor, num_heads: int, dtype: torch.dtype) -> Tensor:
    """From distances in sentences [W, queries, keys] to what each head adds to its logits [W, heads, queries, keys]."""
    exponents = math.log2(STEEPEST_SLOPE), math.log2(GENTLEST_SLOPE)
    slopes = torch.logspace(*exponents, steps=num_heads, base=2, device=distances.device).to(dtype)
    return -slopes[:, None, None] * distances.abs()[:, None].to(dtype)
