"""The reader's layers above the encoder: SAE's graph module, and the span, type and support heads."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..common.backbones import masked_mean
from .git_labels import ANSWER_TYPES
from .git_sentence_features import SENTENCE_FEATURES

Convolution = Callable[[Tensor], Tensor]  # From the nodes' states to those after the graph module.

# Far below any real logit, yet finite in float16, so that a row with nothing allowed gives no NaN.
MASKED_LOGIT = -1e4

# The sentence that holds the answer nearly always supports it.
_ANSWER_BONUS = 2.0
_CITATION_HIDDEN_SIZE = 32


class GraphModule(nn.Module):
    """SAE's gated graph convolution, with the same weights at each hop."""

    def __init__(self, size: int, type_count: int, hops: int) -> None:
        super().__init__()
        self.hops = hops
        self.self_projection = nn.Linear(size, size)
        self.neighbours = nn.Linear(type_count * size, size, bias=False)
        self.gate = nn.Linear(2 * size, size)

    def forward(self, hidden_states: Tensor, node_mask: Tensor, is_joined: Tensor) -> Tensor:
        """Move each token as far as the convolution moves its nodes.

        Args:
            hidden_states: [windows, tokens, size].
            node_mask: [windows, nodes, tokens].
            is_joined: [windows, types, nodes, nodes].
        """
        nodes = masked_mean(hidden_states, node_mask)  # [windows, nodes, size]
        return hidden_states + masked_mean(self.convolve(nodes, is_joined) - nodes, node_mask.mT)

    def convolve(self, nodes: Tensor, is_joined: Tensor) -> Tensor:
        """The nodes' states, [windows, nodes, size], after every hop."""
        for _ in range(self.hops):
            neighbour_means = masked_mean(nodes[:, None], is_joined)  # [windows, types, nodes, size]
            messages = neighbour_means.transpose(1, 2).flatten(2)
            update = self.self_projection(nodes) + self.neighbours(messages)
            gate = self.gate(torch.cat([update, nodes], dim=-1)).sigmoid()
            nodes = gate * update.tanh() + (1 - gate) * nodes
        return nodes


class SpanLogits(NamedTuple):
    start_logits: Tensor  # [windows, tokens], where the first token stands for "not in this window"
    end_logits: Tensor  # [windows, tokens]
    type_logits: Tensor  # [windows, 3] for span, yes and no
    support_logits: Tensor  # [windows, sentences]


class ReaderHeads(nn.Module):
    """An encoder's heads for `reader_heads="direct"`: the answer's type is judged from the question and the text."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.span = nn.Linear(size, 2)
        self.answer_type = _mlp(2 * size, size // 4, len(ANSWER_TYPES))
        self.support = _mlp(2 * size, size // 4, 1)

    def forward(
        self, hidden_states: Tensor, support_states: Tensor, sentence_mask: Tensor, question_mask: Tensor
    ) -> SpanLogits:
        """
        Args:
            hidden_states: [windows, tokens, size].
            support_states: The same, after the graph module if there is one.
            sentence_mask: [windows, sentences, tokens].
            question_mask: [windows, tokens].
        """
        is_text = sentence_mask.any(1)
        span_logits = _within_text(self.span(hidden_states), is_text)
        start_logits, end_logits = span_logits.unbind(-1)

        question_and_text = masked_mean(hidden_states, torch.stack([question_mask, is_text], dim=1))
        type_logits = self.answer_type(question_and_text.flatten(1))

        # SAE's mixed pooling: a sentence is also seen through its likeliest answer tokens.
        answer_logits = span_logits.mean(-1).detach()
        pooling_weights = answer_logits[:, None].masked_fill(~sentence_mask, MASKED_LOGIT).softmax(-1)
        answer_pooled = pooling_weights.to(support_states.dtype) @ support_states
        sentence_states = torch.cat([masked_mean(support_states, sentence_mask), answer_pooled], dim=-1)

        answer_probabilities = answer_logits.masked_fill(~is_text, MASKED_LOGIT).softmax(-1)
        holds_answer = sentence_mask.float() @ answer_probabilities[..., None]  # [windows, sentences, 1]
        support_logits = self.support(sentence_states) + _ANSWER_BONUS * holds_answer
        return SpanLogits(start_logits, end_logits, type_logits.float(), support_logits[..., 0].float())


class SaeHeads(nn.Module):
    """An encoder's heads as in SAE. Support and answer type are both judged from the sentences, after the graph module.

    The span is not: it comes straight from the encoder, and guides the pooling.
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        self.span = nn.Linear(size, 2)
        self.pooling = _mlp(size, size // 2, 1)
        self.support = _mlp(size, size // 2, 1)
        self.answer_type = _mlp(size, size // 2, len(ANSWER_TYPES))

    def forward(
        self, hidden_states: Tensor, sentence_mask: Tensor, node_mask: Tensor, convolve: Convolution | None
    ) -> SpanLogits:
        """
        Args:
            hidden_states: [windows, tokens, size].
            sentence_mask: [windows, sentences, tokens].
            node_mask: [windows, nodes, tokens].
            convolve: The graph module, if there is one.
        """
        raw_span_logits = self.span(hidden_states).float()
        start_logits, end_logits = _within_text(raw_span_logits, sentence_mask.any(1)).unbind(-1)

        # Mixed attentive pooling: a token counts by a learnt score, and by its chance of bounding the answer.
        token_scores = self.pooling(hidden_states)[..., 0] + raw_span_logits.sum(-1)  # [windows, tokens]
        sentences = _attend(token_scores, sentence_mask, hidden_states)  # [windows, sentences, size]
        if convolve is not None:
            # A sentence moves as far as the nodes that overlap it. In SAE's graph it is its one node.
            nodes = _attend(token_scores, node_mask, hidden_states)
            overlaps = sentence_mask.float() @ node_mask.float().mT > 0  # [windows, sentences, nodes]
            sentences = sentences + masked_mean(convolve(nodes) - nodes, overlaps)

        support_logits = self.support(sentences)[..., 0].float()
        is_sentence = sentence_mask.any(-1)
        evidence = _attend(support_logits, is_sentence[:, None], sentences)[:, 0]  # [windows, size]
        return SpanLogits(start_logits, end_logits, self.answer_type(evidence).float(), support_logits)


def _within_text(span_logits: Tensor, is_text: Tensor) -> Tensor:
    """[windows, tokens, 2], with only the sentences' tokens and the first left to bound an answer."""
    is_first = torch.arange(is_text.shape[1], device=is_text.device) == 0
    may_bound_answer = is_text | is_first
    return span_logits.float().masked_fill(~may_bound_answer[..., None], MASKED_LOGIT)


def _attend(scores: Tensor, masks: Tensor, states: Tensor) -> Tensor:
    """For each of `masks` [windows, masks, items], the `states` weighted by softmax of `scores` [windows, items]."""
    weights = scores[:, None].masked_fill(~masks, MASKED_LOGIT).softmax(-1) * masks
    return weights.to(states.dtype) @ states


class CitationHead(nn.Module):
    """Which sentences support an answer that a decoder has written."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.lexical = _mlp(SENTENCE_FEATURES, _CITATION_HIDDEN_SIZE, 1)
        self.semantic = nn.Linear(size, 1, bias=False)

    def forward(self, sentence_states: Tensor, features: Tensor) -> Tensor:
        """[..., size] and [..., SENTENCE_FEATURES] to logits [...]."""
        dtype = self.semantic.weight.dtype
        logits: Tensor = self.lexical(features.to(dtype)) + self.semantic(sentence_states.to(dtype))
        return logits[..., 0].float()


def _mlp(input_size: int, hidden_size: int, output_size: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(input_size, hidden_size), nn.GELU(), nn.Linear(hidden_size, output_size))
