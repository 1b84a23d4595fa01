"""The attention of a T5 encoder that predicts in int8, where SDPA would take a third of the time.

On a Zen 5, SDPA is no faster in bfloat16. Two plain products are, and take about half as long.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .int8 import product_dtype

_SCORES_AT_ONCE = 320_000  # So many stay in the processor's cache.


def suits_bfloat16(attention: Any, query: Tensor, attention_mask: Tensor | None) -> bool:
    is_in_encoder = not getattr(attention, "is_decoder", True)
    is_boolean = attention_mask is None or attention_mask.dtype == torch.bool
    return is_in_encoder and is_boolean and product_dtype(attention.q, query) == torch.bfloat16


def attend_in_bfloat16(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    position_bias: Tensor,
    attention_mask: Tensor | None,
    head_masks: Sequence[tuple[slice, Tensor | None]],
) -> Tensor:
    """From [batch, heads, tokens, head_size] to [batch, tokens, heads, head_size], with the masks of `sdpa_by_head`."""
    batch_size, num_heads, num_tokens, _ = query.shape
    heads_at_once = max(1, _SCORES_AT_ONCE // (batch_size * num_tokens**2))
    dtype = query.dtype
    query, key, value = query.bfloat16(), key.bfloat16(), value.bfloat16()
    outputs = []
    for run, head_mask in head_masks or [(slice(0, num_heads), None)]:
        mask = attention_mask if head_mask is None else head_mask[:, None]
        for first in range(run.start, run.stop, heads_at_once):
            heads = slice(first, min(first + heads_at_once, run.stop))
            scores = (query[:, heads] @ key[:, heads].mT).float().add_(position_bias[:, heads])  # T5 scales none.
            if mask is not None:
                scores = scores.where(mask.expand(-1, num_heads, -1, -1)[:, heads], torch.finfo(scores.dtype).min)
            outputs.append((scores.softmax(-1).bfloat16() @ value[:, heads]).transpose(1, 2))
    return torch.cat(outputs, dim=2).to(dtype)
