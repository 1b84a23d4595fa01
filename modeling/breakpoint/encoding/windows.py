"""Stories and propositions as windows of whole sentences that fit the encoder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

import numpy as np
import torch
from torch import Tensor

from ...common.batches import pad
from ..batch import Array
from ..configuration_breakpoint import BreakpointConfig
from .cache import HostRows, group_rows
from .tokens import Sentence, TextEncoder

NO_WORD = -1
PADDING_SEGMENT = -1  # in `segment_ids`, a token that nothing attends to


class SentenceWindow(NamedTuple):
    """Sentences that are encoded together. Those before `first_output` are there only as context."""

    start: int
    first_output: int
    end: int


@dataclass(frozen=True, eq=False)
class HostWindows(HostRows):
    """What the encoder must know on the host of the windows that hold S sentences.

    Attributes:
        word_counts: [S], the words of each sentence.
        max_words: L, the most of them.
    """

    word_counts: Array
    max_words: int


class EncoderInputs(TypedDict):
    """The arguments of `BreakpointEncoder`, for W windows of K tokens that hold S sentences of up to L words."""

    input_ids: Tensor  # [W, K], with `BREAKPOINT_ID` after each sentence
    segment_ids: Tensor  # [W, K], rising with each sentence of a window
    word_of_token: Tensor  # [W, K], each token's place in the flattened [S, L], or `NO_WORD`
    word_counts: Tensor  # [S]
    rows_by_length: Tensor  # [W], the windows in groups of like length
    host: HostWindows


class WindowPacker:
    """Decides which sentences share a window, and makes the tensors of `BreakpointEncoder`.

    Args:
        config: The model's settings.
        text: Its tokenizer.
        sentences_apart: Give each sentence a window of its own.

    Attributes:
        room: The most tokens of sentences in a window, beside the backbone's special tokens.
    """

    def __init__(self, config: BreakpointConfig, text: TextEncoder, sentences_apart: bool = False) -> None:
        self.config = config
        self.text = text
        self.sentences_apart = sentences_apart
        self.room = config.window_size - text.subwords.overhead(1)

    def tokenize(self, texts: Sequence[str], kind: str, first_index: int = 0) -> list[Sentence]:
        """Tokenize texts that must each fit a window. `kind` and `first_index` name one that does not."""
        sentences = []
        for index, text in enumerate(texts, start=first_index):
            sentence = self.text.sentence(text)
            self.config.check_fits_window(f"{kind} {index}", len(sentence.ids), self.room)
            sentences.append(sentence)
        return sentences

    def split(self, sentences: Sequence[Sentence]) -> list[SentenceWindow]:
        """The windows in which a story is encoded. No window depends on the sentences after it."""
        if self.config.multi_pass:
            return list(self._sliding_windows(sentences))
        return list(self._consecutive_windows(sentences))

    def count(self, sentences: Sequence[Sentence]) -> int:
        """How many windows the story fills. Multi-pass reading does not add to that."""
        return len(list(self._consecutive_windows(sentences)))

    def pack(self, stories: Sequence[Sequence[Sentence]]) -> EncoderInputs:
        """The arguments of `BreakpointEncoder`, with the sentences of all stories numbered in one run."""
        word_counts = [len(sentence.keys) for story in stories for sentence in story]
        max_words = max(word_counts, default=1)

        input_ids, segment_ids, word_of_token, lengths = [], [], [], []
        num_earlier_sentences = 0
        for story in stories:
            for window in self.split(story):
                window_ids, window_segments, first_token = self.frame(story[window.start : window.end])
                words = [NO_WORD] * first_token
                for index in range(window.start, window.first_output):
                    words += [NO_WORD] * len(story[index].ids)
                for index in range(window.first_output, window.end):
                    first_word = (num_earlier_sentences + index) * max_words
                    words += [first_word + word for word in story[index].word_of_token]
                # In strict mode nothing attends to the special tokens after the last breakpoint.
                length = len(words) if self.config.masks_later_sentences else len(window_ids)
                window_segments[length:] = [PADDING_SEGMENT] * (len(window_ids) - length)
                words += [NO_WORD] * (len(window_ids) - len(words))

                input_ids.append(window_ids)
                segment_ids.append(window_segments)
                word_of_token.append(words)
                lengths.append(length)
            num_earlier_sentences += len(story)

        padded_ids = pad(input_ids, self.text.subwords.pad_id)
        rows_by_length, group_shapes = group_rows(lengths)
        host = HostWindows(padded_ids.numpy(), np.array(lengths), group_shapes, np.array(word_counts), max_words)
        return {
            "input_ids": padded_ids,
            "segment_ids": pad(segment_ids, fill=PADDING_SEGMENT),
            "word_of_token": pad(word_of_token, fill=NO_WORD),
            "word_counts": torch.tensor(word_counts, dtype=torch.long),
            "rows_by_length": torch.tensor(rows_by_length, dtype=torch.long),
            "host": host,
        }

    def pack_propositions(self, propositions: Sequence[Sentence]) -> EncoderInputs:
        """As `pack`, with a window for each proposition."""
        return self.pack([[proposition] for proposition in propositions])

    def frame(self, sentences: Sequence[Sentence]) -> tuple[list[int], list[int], int]:
        """One window's token ids, each token's segment, and the position at which its first sentence starts.

        The opening special tokens are segment 0, the sentences count from 1, and the closing tokens come last.
        """
        ids: list[int] = []
        segment_ids: list[int] = []
        for segment, sentence in enumerate(sentences, start=1):
            ids += sentence.ids
            segment_ids += [segment] * len(sentence.ids)

        framed = self.text.subwords.frame(ids)
        num_opening = framed.starts[0]
        num_closing = len(framed.ids) - num_opening - len(ids)
        segment_ids = [0] * num_opening + segment_ids + [len(sentences) + 1] * num_closing
        return framed.ids, segment_ids, num_opening

    def _consecutive_windows(self, sentences: Sequence[Sentence]) -> Iterator[SentenceWindow]:
        """Each window is filled, and then the next starts empty."""
        start = 0
        num_tokens = 0
        for index, sentence in enumerate(sentences):
            is_full = self.sentences_apart or num_tokens + len(sentence.ids) > self.room
            if is_full and index > start:
                yield SentenceWindow(start=start, first_output=start, end=index)
                start = index
                num_tokens = 0
            num_tokens += len(sentence.ids)
        yield SentenceWindow(start=start, first_output=start, end=len(sentences))

    def _sliding_windows(self, sentences: Sequence[Sentence]) -> Iterator[SentenceWindow]:
        """Each sentence ends a window, which reaches as far back as fits."""
        start = 0
        num_tokens = 0
        for index, sentence in enumerate(sentences):
            num_tokens += len(sentence.ids)
            while num_tokens > self.room:
                num_tokens -= len(sentences[start].ids)
                start += 1
            yield SentenceWindow(start=start, first_output=index, end=index + 1)
