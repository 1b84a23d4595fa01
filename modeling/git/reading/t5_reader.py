"""Read with a T5: its decoder chooses among the text's own phrases, the titles, yes and no. Citing comes after."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor, nn
from transformers import AutoModelForSeq2SeqLM, AutoModelForTextEncoding, PreTrainedModel

from ...common.backbones import build_backbone, copy_weights, load_pretrained, masked_mean
from ...common.batches import pad
from ...layers.mask_hooks import backbone_attention
from ...text.subwords import SubwordTokenizer
from ..configuration_git import GITConfig
from ..terms import is_yes_no
from ..types import NO_LABEL, Answer, Example, Reading, SentenceId, Window
from .citations import CitationHead, labelled_sentence_features, score_sentences
from .reader import EncodedWindows, Reader, WindowFrame, distinct_answers
from .t5_answers import answer_tokens, separator_id, window_answers
from .t5_decoder import (
    AnswerDecoder,
    PrefixScorer,
    layers_named,
    prevent_float16_overflow,
    with_fused_gelu,
)
from .training import lacks_answer


class T5Model(Protocol):
    """What this reader knows of `GITForMultiHopQA`."""

    config: GITConfig
    dtype: torch.dtype
    decoder: AnswerDecoder
    citations: CitationHead

    def get_input_embeddings(self) -> nn.Module: ...


class T5Reader(Reader[T5Model]):
    marks_untitled_paragraphs = False  # A T5 expects plain prose.

    def prompt(self, question: str, config: GITConfig) -> str:
        """With a capital and a question mark, which people leave out when they type and a T5 has learnt to expect."""
        question = question.strip()
        ending = "?" if question[-1].isalnum() else ""
        return f"{question[0].upper()}{question[1:]}{ending} {_wording(question, config).instruction}"

    def window_size(self, subwords: SubwordTokenizer, config: GITConfig) -> int:
        return config.window - subwords.overhead(1)  # T5's positions are relative, and have no end.

    def frame(self, question_ids: list[int], text_ids: list[int], subwords: SubwordTokenizer) -> WindowFrame:
        tokens = subwords.frame(text_ids + question_ids)
        text_start = tokens.starts[0]
        # The end token counts as the question's, since T5's heads rest on it when they have nothing to attend to.
        return WindowFrame(tokens, range(text_start + len(text_ids), len(tokens.ids)), text_start)

    def own_inputs(self, windows: Sequence[Window]) -> dict[str, Tensor]:
        return {"sentence_features": labelled_sentence_features(windows)}

    def own_labels(self, windows: Sequence[Window], subwords: SubwordTokenizer, config: GITConfig) -> dict[str, Tensor]:
        """`answer_ids` [windows, answer tokens]: what to write for each window, with its end token."""
        rows = []
        for window in windows:
            example = window.example
            text = _wording(example["question"], config).no_answer if lacks_answer(window) else example["answer"] or ""
            rows.append(subwords.frame(answer_tokens(text, subwords, config)).ids)
        return {"answer_ids": pad(rows, fill=NO_LABEL)}

    def build_encoder(self, config: GITConfig) -> PreTrainedModel:
        encoder = build_backbone(
            with_fused_gelu(config.backbone or {}),
            backbone_attention(config._attn_implementation),
            auto_class=AutoModelForTextEncoding,
            extra_layers=config.num_extra_layers,
            dropout=config.dropout,
        )
        for position_bias in layers_named(encoder, "relative_attention_bias"):
            position_bias.register_forward_hook(_lay_out_by_head)
        prevent_float16_overflow(encoder)
        return encoder

    def add_heads(self, model: T5Model, size: int) -> None:
        model.decoder = AnswerDecoder(model.config)
        model.citations = CitationHead(size)

    def load_pretrained(self, model: T5Model, name_or_path: str) -> PreTrainedModel:
        pretrained = load_pretrained(AutoModelForSeq2SeqLM, name_or_path, model.config)
        copy_weights(pretrained.decoder, model.decoder.stack)
        copy_weights(pretrained.lm_head, model.decoder.lm_head)
        return pretrained

    def resize_vocabulary(self, model: T5Model, size: int) -> None:
        model.decoder.resize_vocabulary(size)

    def forward(self, model: T5Model, encoded: EncodedWindows) -> dict[str, Tensor]:
        """The citation head and the decoder need an answer. Until there is one, only the states are of use."""
        hidden_states = encoded.hidden_states
        sentence_states = masked_mean(encoded.support_states(), encoded.sentence_mask)
        outputs = {"last_hidden_state": hidden_states, "sentence_states": sentence_states}
        if encoded.sentence_features is not None:
            outputs["support_logits"] = model.citations(sentence_states, encoded.sentence_features)
        if encoded.answer_ids is None:  # No tokens, so that a Trainer can still join this batch to a labelled one.
            shape = len(hidden_states), 0, model.decoder.lm_head.out_features
            outputs["answer_logits"] = hidden_states.new_empty(shape, dtype=torch.float32)
        else:
            embeddings = model.get_input_embeddings()(model.decoder.shift_right(encoded.answer_ids))
            outputs["answer_logits"] = model.decoder(
                embeddings, hidden_states, encoder_attention_mask=encoded.attention_mask, use_cache=False
            )
        return outputs

    def answer_loss(self, outputs: Mapping[str, Tensor], labels: Mapping[str, Tensor], config: GITConfig) -> Tensor:
        """The negative log-probability of the whole answer, so that a yes weighs no more for being short."""
        answer_ids = labels["answer_ids"]
        losses = nn.functional.cross_entropy(
            outputs["answer_logits"].flatten(0, 1), answer_ids.flatten(), ignore_index=NO_LABEL, reduction="none"
        )
        return losses.view_as(answer_ids).sum(-1)

    def decode(self, model: T5Model, windows: Sequence[Window], subwords: SubwordTokenizer, top_k: int) -> Reading:
        wording = _wording(windows[0].example["question"], model.config)
        no_answer_ids = tuple(subwords.split([wording.no_answer])[0].ids)
        separator = separator_id(subwords, model.config)
        no_answer = 1.0
        answers = []
        sentence_states: dict[SentenceId, Tensor] = {}
        for window in windows:
            token_states = window.outputs["last_hidden_state"][None, : len(window.ids)].to(model.dtype)
            scorer = PrefixScorer(model.decoder, model.get_input_embeddings(), token_states, separator)
            scorer.score([no_answer_ids])
            no_answer = min(no_answer, math.exp(scorer.log_probability(no_answer_ids)))
            answers += window_answers(scorer, window, subwords, model.config, top_k)
            sentence_states.update(zip(window.sentences, window.outputs["sentence_states"], strict=False))

        best_text = max(answers, key=lambda answer: answer.probability).text if answers else ""
        support = score_sentences(model.citations, windows[0].example, sentence_states, best_text)

        def rank(answer: Answer) -> tuple[float, float]:
            """Of the mentions of one answer, that in the best supporting sentence comes first."""
            sentence_score = support.get(answer.span[:2], 0.0) if answer.span else -1.0
            return -answer.probability, -sentence_score

        answers = distinct_answers(sorted(answers, key=rank), top_k)
        return Reading(answers, no_answer, support, len(windows), sentence_states)

    def cite(
        self, model: T5Model, example: Example, reading: Reading, paragraphs: list[int]
    ) -> dict[SentenceId, float]:
        """A sentence's features depend on the other paragraphs, so those that are not used must now be left out."""
        if not reading.answers:
            return reading.support
        states = {sentence: state for sentence, state in reading.sentence_states.items() if sentence[0] in paragraphs}
        return reading.support | score_sentences(model.citations, example, states, reading.answers[0].text)


class _Wording(NamedTuple):
    instruction: str
    no_answer: str


def _wording(question: str, config: GITConfig) -> _Wording:
    """Flan-T5 has learnt to decline a yes/no question in other words than it does the rest."""
    if not is_yes_no(question):
        return _Wording(config.instruction, config.no_answer_text)
    return _Wording(config.yes_no_instruction or config.instruction, config.not_said_text or config.no_answer_text)


def _lay_out_by_head(module: nn.Module, args: Any, bias: Tensor) -> Tensor:
    """The same [tokens, tokens, heads], stored head by head. Otherwise every layer would transpose it again."""
    return bias.permute(2, 0, 1).contiguous().permute(1, 2, 0)
