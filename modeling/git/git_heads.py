"""The reader's layers above the encoder: SAE's graph module, and the span, type and support heads."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..common.backbones import masked_mean

# The sentence that holds the answer nearly always supports it.
_ANSWER_BONUS = 2.0


class GraphModule(nn.Module):
    """SAE's gated graph convolution, with the same weights at each hop."""

    def __init__(self, size: int, type_count: int, hops: int) -> None:
        super().__init__()
        self.hops = hops
        self.itself = nn.Linear(size, size)
        self.neighbours = nn.Linear(type_count * size, size, bias=False)
        self.gate = nn.Linear(2 * size, size)

    def forward(self, hidden: Tensor, node_mask: Tensor, joined: Tensor) -> Tensor:
        """`hidden` [B, T, D], with each token moved as far as its nodes moved. `joined` is [B, types, N, N]."""
        nodes = start = masked_mean(hidden, node_mask)
        for _ in range(self.hops):
            by_type = masked_mean(nodes[:, None], joined).transpose(1, 2).flatten(2)
            update = self.itself(nodes) + self.neighbours(by_type)
            gate = self.gate(torch.cat([update, nodes], dim=-1)).sigmoid()
            nodes = gate * update.tanh() + (1 - gate) * nodes
        return hidden + masked_mean(nodes - start, node_mask.mT)


class Readings(NamedTuple):
    start_logits: Tensor  # [W, T], where the first token stands for "not in this window"
    end_logits: Tensor  # [W, T]
    type_logits: Tensor  # [W, 3] for span, yes and no
    support_logits: Tensor  # [W, S]


class ReaderHeads(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.span = nn.Linear(size, 2)
        self.answer_type = nn.Sequential(nn.Linear(2 * size, size // 4), nn.GELU(), nn.Linear(size // 4, 3))
        self.support = nn.Sequential(nn.Linear(2 * size, size // 4), nn.GELU(), nn.Linear(size // 4, 1))

    def forward(self, hidden: Tensor, for_support: Tensor, sentence_mask: Tensor, question_mask: Tensor) -> Readings:
        """`hidden` and `for_support` are [W, T, D], `sentence_mask` [W, S, T] and `question_mask` [W, T]."""
        in_text = sentence_mask.any(1)
        allowed = in_text | (torch.arange(hidden.shape[1], device=hidden.device) == 0)
        start, end = self.span(hidden).float().masked_fill(~allowed[..., None], -1e4).unbind(-1)

        question = masked_mean(hidden, question_mask[:, None])[:, 0]
        type_logits = self.answer_type(torch.cat([question, masked_mean(hidden, in_text[:, None])[:, 0]], dim=-1))

        # SAE's mixed pooling: a sentence is also seen through its likeliest answer tokens.
        span_scores = ((start + end) / 2).detach()
        focus = span_scores[:, None].masked_fill(~sentence_mask, -1e4).softmax(-1).to(for_support.dtype)
        sentences = torch.cat([masked_mean(for_support, sentence_mask), focus @ for_support], dim=-1)
        answer_share = sentence_mask.float() @ span_scores.masked_fill(~in_text, -1e4).softmax(-1)[..., None]
        support = self.support(sentences) + _ANSWER_BONUS * answer_share
        return Readings(start, end, type_logits.float(), support[..., 0].float())
