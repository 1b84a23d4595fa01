"""What the span reader and the T5 reader have in common: their interface, and how they quote the text."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from torch import Tensor, nn
from transformers import PreTrainedModel

from ...common.backbones import masked_mean
from ...text.amounts import widen_to_amount, widen_to_unit
from ...text.subwords import FramedTokens, SubwordTokenizer
from ...text.words import widen_to_words
from ..configuration_git import GITConfig
from ..terms import phrase_of, words_of
from ..types import Answer, Example, Reading, SentenceId, SentenceSpan, Window

# Up to this many middle names or nicknames may stand between a name's first word and its last.
_MAX_WORDS_BETWEEN = 3
Model = TypeVar("Model")


class EncodedWindows(NamedTuple):
    """A batch of windows after GIT, as a reader's heads take it."""

    hidden_states: Tensor  # [windows, tokens, size]
    attention_mask: Tensor  # [windows, tokens]
    question_mask: Tensor  # [windows, tokens]
    sentence_mask: Tensor  # [windows, sentences, tokens]
    node_mask: Tensor  # [windows, nodes, tokens]
    convolve: Callable[[Tensor], Tensor] | None  # The graph module over these windows' nodes, if there is one.
    sentence_features: Tensor | None  # [windows, sentences, features], for a T5's citations
    answer_ids: Tensor | None  # [windows, answer tokens], what a T5 should write

    def support_states(self) -> Tensor:
        """The hidden states, with each token moved as far as the graph module moves its nodes."""
        if self.convolve is None:
            return self.hidden_states
        nodes = masked_mean(self.hidden_states, self.node_mask)  # [windows, nodes, size]
        return self.hidden_states + masked_mean(self.convolve(nodes) - nodes, self.node_mask.mT)


class WindowFrame(NamedTuple):
    """A question and some text among the backbone's special tokens."""

    tokens: FramedTokens
    question: range
    text_start: int


class Reader(ABC, Generic[Model]):
    """All that depends on whether the backbone is an encoder or a T5. The config's `reader_part` names the one.

    A reader has no state. Its layers are the model's own, so that checkpoints, adapters and device maps find them.
    """

    marks_untitled_paragraphs: ClassVar[bool]  # With a lone colon, where a title would stand.

    # How the processor lays out a window.

    def prompt(self, question: str, config: GITConfig) -> str:
        """The question as the backbone reads it."""
        return question

    @abstractmethod
    def window_size(self, subwords: SubwordTokenizer, config: GITConfig) -> int:
        """The tokens of prompt and text that a window holds."""

    @abstractmethod
    def frame(self, question_ids: list[int], text_ids: list[int], subwords: SubwordTokenizer) -> WindowFrame:
        """Put the question and the text in the order that the backbone expects."""

    def own_inputs(self, windows: Sequence[Window]) -> dict[str, Tensor]:
        """What only this reader needs in a training batch."""
        return {}

    def own_labels(self, windows: Sequence[Window], subwords: SubwordTokenizer, config: GITConfig) -> dict[str, Tensor]:
        """The labels that only this reader needs."""
        return {}

    # The model's layers.

    @abstractmethod
    def build_encoder(self, config: GITConfig) -> PreTrainedModel:
        """The backbone of `GITModel`, with untrained weights."""

    @abstractmethod
    def add_heads(self, model: Model, size: int) -> None:
        """Give the model its layers above an encoder of this width."""

    @abstractmethod
    def load_pretrained(self, model: Model, name_or_path: str) -> PreTrainedModel:
        """Fill those layers from a pretrained model, as far as it has them, and return that model."""

    def resize_vocabulary(self, model: Model, size: int) -> None:
        """Follow a change in the number of the encoder's embeddings."""

    # Training and answering.

    @abstractmethod
    def forward(self, model: Model, encoded: EncodedWindows) -> dict[str, Tensor]:
        """This reader's fields of `MultiHopOutput`."""

    @abstractmethod
    def answer_loss(self, outputs: Mapping[str, Tensor], labels: Mapping[str, Tensor], config: GITConfig) -> Tensor:
        """The loss of each window's answer, [windows]."""

    @abstractmethod
    def decode(self, model: Model, windows: Sequence[Window], subwords: SubwordTokenizer, top_k: int) -> Reading:
        """One question's reading, from all of its windows and their `outputs`."""

    def cite(self, model: Model, example: Example, reading: Reading, paragraphs: list[int]) -> dict[SentenceId, float]:
        """The final score of each sentence that was read, once the `paragraphs` of the best answer are known."""
        return reading.support


def quote(example: Example, span: SentenceSpan, probability: float) -> Answer:
    """The answer at `span`, widened so that it cuts no written word, amount or date, and keeps its unit."""
    paragraph = example["context"][span.paragraph]
    offset, sentence_end = paragraph["sentence_spans"][span.sentence]
    sentence = paragraph["text"][offset:sentence_end]
    start, end = widen_to_words(sentence, span.start - offset, span.end - offset)
    if re.search(r"\d[.,]$", sentence[start:end]):  # T5 has single tokens such as "14." and "9,".
        end -= 1
    start, end = widen_to_amount(sentence, start, end, example["question"])
    end = widen_to_unit(sentence, end, example["question"])
    whole_span = span._replace(start=offset + start, end=offset + end)
    return Answer(sentence[start:end], probability, whole_span, span.paragraph)


def quote_name(example: Example, name: str, index: int, probability: float) -> Answer:
    """A name as the paragraph at `index` first has it: in any case, or with words added. Failing that, as it is."""
    words = [re.escape(word) for word in name.split()]
    patterns = [r"(?i:" + r"\s+".join(words) + ")"]
    if len(words) > 1:
        patterns.append(rf"{words[0]}(?:\s+[^\sa-z(]\S*){{0,{_MAX_WORDS_BETWEEN}}}?\s+{words[-1]}")

    paragraph = example["context"][index]
    for pattern in patterns:
        whole_words = re.compile(rf"(?<!\w){pattern}(?!\w)")
        for number, (start, end) in enumerate(paragraph["sentence_spans"]):
            match = whole_words.search(paragraph["text"], start, end)
            if match:
                return quote(example, SentenceSpan(index, number, match.start(), match.end()), probability)
    return Answer(name, probability, paragraph=index)


def distinct_answers(answers: Iterable[Answer], limit: int) -> list[Answer]:
    """The first `limit` answers that are not part of an earlier one, or an earlier one with words added."""
    kept: list[Answer] = []
    phrases: list[str] = []
    for answer in answers:
        phrase = phrase_of(words_of(answer.text) or [answer.text])
        if not any(phrase in earlier or earlier in phrase for earlier in phrases):
            kept.append(answer)
            phrases.append(phrase)
        if len(kept) == limit:
            break
    return kept


def merge_support(scores: Iterable[tuple[SentenceId, float]]) -> dict[SentenceId, float]:
    """A sentence that was read twice keeps its higher score."""
    support: dict[SentenceId, float] = {}
    for sentence, score in scores:
        support[sentence] = max(score, support.get(sentence, 0.0))
    return support


def build_mlp(input_size: int, hidden_size: int, output_size: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(input_size, hidden_size), nn.GELU(), nn.Linear(hidden_size, output_size))
