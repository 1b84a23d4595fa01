"""Stories and propositions as windows of tokens, with a breakpoint after each sentence."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor

from ..common.errors import InputError
from ..common.processing_reader import pad
from ..common.subwords import SubwordTokenizer
from ..text.words import fold, is_content_word, singular, split_words

# A breakpoint has an embedding of its own and no place in the vocabulary, so no text can be taken for one.
BREAKPOINT_ID = -1


class Sentence(NamedTuple):
    ids: list[int]  # with the breakpoint last
    word_of_token: list[int]  # the breakpoint is a word of its own
    keys: list[str | None]  # for each word, what it is remembered by; None for function words


class TextEncoder:
    def __init__(self, subwords: SubwordTokenizer) -> None:
        self.subwords = subwords
        self.sentence = lru_cache(maxsize=1 << 16)(self._sentence)

    def __reduce__(self) -> tuple[type, tuple[SubwordTokenizer]]:
        return type(self), (self.subwords,)

    def _sentence(self, text: str) -> Sentence:
        words, pieces, word = split_words(text), self.subwords.split([text])[0], 0
        word_of_token = []
        for start, _ in pieces.spans:
            while word < len(words) - 1 and words[word].end <= start:
                word += 1
            word_of_token.append(word)
        folded = [fold(word.text) for word in words]
        keys = [singular(word) if is_content_word(word) or word.isdecimal() else None for word in folded]
        return Sentence([*pieces.ids, BREAKPOINT_ID], [*word_of_token, len(words)], [*keys, None])

    def framed(self, texts: Sequence[str]) -> list[list[int]]:
        return [self.subwords.frame(pieces.ids).ids for pieces in self.subwords.split(texts)]

    def questions(self, asked: Sequence[tuple[Sequence[str], str]], window: int) -> dict[str, Tensor]:
        """T5's inputs, in the wording that it was pretrained on."""
        rows = self.framed([f"question: {question} context: {' '.join(sentences)}" for sentences, question in asked])
        if (longest := max(map(len, rows))) > window:
            raise InputError(f"a question with its story has {longest} tokens; raise the config's window of {window}")
        return {"input_ids": pad(rows, self.subwords.pad_id), "attention_mask": pad([[1] * len(row) for row in rows])}

    def windows(self, texts: Sequence[Sequence[Sentence]], window: int, multi_pass: bool = False) -> dict[str, Tensor]:
        """The arguments of `BreakpointEncoder`, with the sentences of all texts numbered in one run."""
        room, first = window - self.subwords.overhead(1), 0
        width = max((len(sentence.keys) for text in texts for sentence in text), default=1)
        ids, steps, targets = [], [], []
        for text in texts:
            for span, owned in _window_spans([len(sentence.ids) for sentence in text], room, multi_pass):
                framed = self.subwords.frame([token for index in span for token in text[index].ids])
                own_steps = [step for step, index in enumerate(span, start=1) for _ in text[index].ids]
                own_targets = [
                    (first + index) * width + word if index in owned else -1
                    for index in span
                    for word in text[index].word_of_token
                ]
                before, after = framed.starts[0], len(framed.ids) - framed.starts[0] - len(own_steps)
                ids.append(framed.ids)
                steps.append([0] * before + own_steps + [len(span) + 1] * after)
                targets.append([-1] * before + own_targets + [-1] * after)
            first += len(text)
        return {
            "input_ids": pad(ids, self.subwords.pad_id),
            "steps": pad(steps, fill=-1),
            "word_of_token": pad(targets, fill=-1),
            "word_counts": torch.tensor([len(sentence.keys) for text in texts for sentence in text], dtype=torch.long),
        }


def window_count(text: Sequence[Sentence], room: int) -> int:
    return sum(1 for _ in _window_spans([len(sentence.ids) for sentence in text], room, multi_pass=False))


def _window_spans(lengths: list[int], room: int, multi_pass: bool) -> Iterator[tuple[range, range]]:
    """The sentences of each window, and those among them whose states are taken from it."""
    start = used = 0
    for index, length in enumerate(lengths):
        if length > room:
            raise InputError(
                f"sentence or proposition {index} has {length} tokens, and the encoder's window has room for {room}; "
                "split it, or raise the config's window"
            )
        used += length
        if multi_pass:
            while used > room:
                used, start = used - lengths[start], start + 1
            yield range(start, index + 1), range(index, index + 1)
        elif used > room:
            yield range(start, index), range(start, index)
            start, used = index, length
    if not multi_pass:
        yield range(start, len(lengths)), range(start, len(lengths))
