"""Read with an encoder: heads point at the answer's span, give its type, and score the supporting sentences."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForQuestionAnswering, PreTrainedModel

from ...common.backbones import build_backbone, copy_weights, load_pretrained, masked_mean, max_input_tokens
from ...layers.mask_hooks import backbone_attention
from ...text.sentences import trimmed
from ...text.subwords import SubwordTokenizer
from ..configuration_git import GITConfig
from ..graph.labels import ANSWER_TYPES, SPAN_ANSWER
from ..types import MASKED_LOGIT, Answer, Reading, SentenceId, SentenceSpan, Window
from .reader import EncodedWindows, Reader, WindowFrame, build_mlp, distinct_answers, merge_support, quote

# The sentence that holds the answer nearly always supports it.
_ANSWER_BONUS = 2.0

# Most of the likeliest spans are variants of the best, so many are needed for each distinct answer.
_SPANS_PER_ALTERNATIVE = 50


class SpanLogits(NamedTuple):
    start_logits: Tensor  # [windows, tokens], where the first token stands for "not in this window"
    end_logits: Tensor  # [windows, tokens]
    type_logits: Tensor  # [windows, 3] for span, yes and no
    support_logits: Tensor  # [windows, sentences]


class DirectHeads(nn.Module):
    """An encoder's heads for `reader_heads="direct"`: the answer's type is judged from the question and the text."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.span = nn.Linear(size, 2)
        self.answer_type = build_mlp(2 * size, size // 4, len(ANSWER_TYPES))
        self.support = build_mlp(2 * size, size // 4, 1)

    def forward(self, encoded: EncodedWindows) -> SpanLogits:
        hidden_states = encoded.hidden_states
        support_states = encoded.support_states()
        sentence_mask = encoded.sentence_mask
        is_text = sentence_mask.any(1)
        span_logits = _within_text(self.span(hidden_states), is_text)
        start_logits, end_logits = span_logits.unbind(-1)

        question_and_text = masked_mean(hidden_states, torch.stack([encoded.question_mask, is_text], dim=1))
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
        self.pooling = build_mlp(size, size // 2, 1)
        self.support = build_mlp(size, size // 2, 1)
        self.answer_type = build_mlp(size, size // 2, len(ANSWER_TYPES))

    def forward(self, encoded: EncodedWindows) -> SpanLogits:
        hidden_states = encoded.hidden_states
        sentence_mask = encoded.sentence_mask
        node_mask = encoded.node_mask
        raw_span_logits = self.span(hidden_states).float()
        start_logits, end_logits = _within_text(raw_span_logits, sentence_mask.any(1)).unbind(-1)

        # Mixed attentive pooling: a token counts by a learnt score, and by its probability of bounding the answer.
        token_scores = self.pooling(hidden_states)[..., 0] + raw_span_logits.sum(-1)  # [windows, tokens]
        sentences = _attend(token_scores, sentence_mask, hidden_states)  # [windows, sentences, size]
        if encoded.convolve is not None:
            # A sentence moves as far as the nodes that overlap it. In SAE's graph it is its one node.
            nodes = _attend(token_scores, node_mask, hidden_states)
            overlaps = sentence_mask.float() @ node_mask.float().mT > 0  # [windows, sentences, nodes]
            sentences = sentences + masked_mean(encoded.convolve(nodes) - nodes, overlaps)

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


class SpanModel(Protocol):
    """What this reader knows of `GITForMultiHopQA`."""

    config: GITConfig
    heads: DirectHeads | SaeHeads


class _ScoredSpan(NamedTuple):
    strength: float  # Its logit over that of "not in this window", by which windows can be compared.
    probability: float  # Among the spans of its window.
    span: SentenceSpan


class SpanReader(Reader[SpanModel]):
    marks_untitled_paragraphs = True

    def window_size(self, subwords: SubwordTokenizer, config: GITConfig) -> int:
        return min(config.window, max_input_tokens(config.backbone or {})) - subwords.overhead(2)

    def frame(self, question_ids: list[int], text_ids: list[int], subwords: SubwordTokenizer) -> WindowFrame:
        tokens = subwords.frame(question_ids, text_ids)
        question_start, text_start = tokens.starts
        return WindowFrame(tokens, range(question_start, question_start + len(question_ids)), text_start)

    def build_encoder(self, config: GITConfig) -> PreTrainedModel:
        attention = backbone_attention(config._attn_implementation)
        return build_backbone(
            config.backbone or {}, attention, extra_layers=config.num_extra_layers, dropout=config.dropout
        )

    def add_heads(self, model: SpanModel, size: int) -> None:
        model.heads = SaeHeads(size) if model.config.has_sae_heads else DirectHeads(size)

    def load_pretrained(self, model: SpanModel, name_or_path: str) -> PreTrainedModel:
        if not model.config.has_pretrained_head("backbone", "ForQuestionAnswering", num_labels=2):
            return load_pretrained(AutoModel, name_or_path, model.config)
        pretrained = load_pretrained(AutoModelForQuestionAnswering, name_or_path, model.config)
        if hasattr(pretrained, "qa_outputs"):
            copy_weights(pretrained.qa_outputs, model.heads.span)
        return pretrained

    def forward(self, model: SpanModel, encoded: EncodedWindows) -> dict[str, Tensor]:
        logits: SpanLogits = model.heads(encoded)
        return logits._asdict()

    def answer_loss(self, outputs: Mapping[str, Tensor], labels: Mapping[str, Tensor], config: GITConfig) -> Tensor:
        start_losses = _boundary_loss(outputs["start_logits"], labels["start"])
        end_losses = _boundary_loss(outputs["end_logits"], labels["end"])
        type_losses = nn.functional.cross_entropy(outputs["type_logits"], labels["type"], reduction="none")
        return config.span_loss_weight * (start_losses + end_losses) / 2 + type_losses

    def decode(self, model: SpanModel, windows: Sequence[Window], subwords: SubwordTokenizer, top_k: int) -> Reading:
        support_scores: list[tuple[SentenceId, float]] = []
        spans = []
        type_logits = []
        num_spans = 1 + (top_k - 1) * _SPANS_PER_ALTERNATIVE
        for window in windows:
            logits = SpanLogits(*(window.outputs[name].cpu() for name in SpanLogits._fields))
            support_scores += zip(window.sentences, logits.support_logits.sigmoid().tolist(), strict=False)
            spans += _best_spans(window, logits, model.config.max_answer_tokens, num_spans)
            type_logits.append(logits.type_logits)
        spans.sort(reverse=True)
        type_probabilities = torch.stack(type_logits).softmax(-1).mean(0)

        answers = []
        no_answer = 0.0
        if type_probabilities.argmax() == SPAN_ANSWER:
            span_probability = float(type_probabilities[SPAN_ANSWER])
            for _, probability, span in spans:
                answers.append(quote(windows[0].example, span, span_probability * probability))
            no_answer = float(torch.tensor(-spans[0].strength).sigmoid()) if spans else 1.0
        else:
            for index in type_probabilities.argsort(descending=True, stable=True).tolist():
                if index != SPAN_ANSWER:
                    answers.append(Answer(ANSWER_TYPES[index], float(type_probabilities[index])))
        return Reading(distinct_answers(answers, top_k), no_answer, merge_support(support_scores), len(windows))


def _boundary_loss(logits: Tensor, is_right: Tensor) -> Tensor:
    """For the start or the end of a span, both [windows, tokens]. Any mention of the answer counts as right."""
    log_probabilities = logits.log_softmax(-1).masked_fill(~is_right, MASKED_LOGIT)
    has_label = is_right.any(-1)
    return torch.where(has_label, -log_probabilities.logsumexp(-1), 0)


def _best_spans(window: Window, logits: SpanLogits, max_tokens: int, count: int) -> list[_ScoredSpan]:
    """An answer lies within one sentence, and starts and ends on something other than white space."""
    context = window.example["context"]
    places = window.places.tolist()
    has_text = []
    for paragraph, _, start, end in places:
        has_text.append(paragraph >= 0 and bool(context[paragraph]["text"][start:end].strip()))
    may_bound = torch.tensor(has_text)
    sentence_ids = torch.from_numpy(window.places[:, :2])
    in_same_sentence = (sentence_ids[:, None] == sentence_ids[None]).all(-1)  # [first token, last token]
    is_allowed = (in_same_sentence & may_bound[:, None] & may_bound).triu().tril(max_tokens - 1)

    num_tokens = len(places)
    span_logits = logits.start_logits[:num_tokens, None] + logits.end_logits[:num_tokens]
    null_logit = span_logits[0, 0]
    span_logits = span_logits.masked_fill(~is_allowed, -torch.inf).flatten()
    probabilities = span_logits.softmax(0)

    spans = []
    for flat_index in span_logits.topk(min(count, int(is_allowed.sum()))).indices.tolist():
        first, last = divmod(flat_index, num_tokens)
        paragraph, sentence, start, _ = places[first]
        _, _, _, end = places[last]
        span = SentenceSpan(paragraph, sentence, *trimmed(context[paragraph]["text"], start, end))
        spans.append(_ScoredSpan(float(span_logits[flat_index] - null_logit), float(probabilities[flat_index]), span))
    return spans
