"""A question and its chosen paragraphs, as the windows of tokens that the reader takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..common.backbones import max_input_tokens
from ..common.errors import InputError
from ..common.subwords import SubwordTokenizer
from .configuration_git import GITConfig
from .git_paragraphs import sentences_of

TokenMask = NDArray[np.bool_]
SentenceId = tuple[int, int]  # A paragraph's index, and a sentence's number in it.
_Place = tuple[int, int, int, int]

# The place of a token that is in no sentence: a special token, or one of the question or of a title.
_NOWHERE = (-1, -1, 0, 0)
# A window repeats a quarter of the last, so that an answer that one window cuts is whole in the next.
_OVERLAP_DIVISOR = 4
_MAX_QUESTION_SHARE = 0.75


@dataclass
class Window:
    """What the reader takes at once."""

    example: Mapping[str, Any]
    ids: list[int]
    type_ids: list[int]
    question: range  # The positions of its tokens.
    places: NDArray[np.int64]  # [tokens, 4]: each token's paragraph, sentence, and start and end in the paragraph

    @cached_property
    def sentences(self) -> list[SentenceId]:
        """The sentences that have tokens here, in order."""
        distinct = dict.fromkeys(map(tuple, self.places[:, :2].tolist()))
        return [(paragraph, sentence) for paragraph, sentence in distinct if sentence >= 0]

    @cached_property
    def paragraphs(self) -> list[int]:
        return list(dict.fromkeys(paragraph for paragraph, _ in self.sentences))

    def sentence_masks(self) -> list[TokenMask]:
        return [(self.places[:, :2] == sentence).all(1) for sentence in self.sentences]

    def tokens_in(self, span: Mapping[str, int]) -> TokenMask:
        """The tokens that overlap characters `start` to `end` of a `paragraph`."""
        paragraphs, _, starts, ends = self.places.T
        overlaps: TokenMask = (paragraphs == span["paragraph"]) & (ends > span["start"]) & (starts < span["end"])
        return overlaps


def check_question_fits(num_tokens: int, window: int, setting: str) -> None:
    if num_tokens > window * _MAX_QUESTION_SHARE:
        raise InputError(
            f"the question has {num_tokens} tokens, which leaves no room for text in a {setting} of {window}"
        )


def make_windows(
    example: Mapping[str, Any], chosen: Sequence[int], subwords: SubwordTokenizer, config: GITConfig
) -> list[Window]:
    """The question with the `chosen` paragraphs. Nothing is cut: text that does not fit goes on in another window."""
    if config.has_decoder:
        question = f"{_as_written_question(example['question'])} {config.instruction}"
        size = config.window - subwords.overhead(1)  # T5's positions are relative, and have no end.
    else:
        question = example["question"]
        size = min(config.window, max_input_tokens(config.backbone or {})) - subwords.overhead(2)
    question_ids = subwords.split([question])[0].ids
    check_question_fits(len(question_ids), size, "window")
    text_ids, text_places = _tokenize_paragraphs(example, chosen, subwords, config)

    room = size - len(question_ids)
    overlap = room // _OVERLAP_DIVISOR
    windows = []
    for first in range(0, max(1, len(text_ids) - overlap), room - overlap):
        part = slice(first, first + room)
        if config.has_decoder:
            framed = subwords.frame(text_ids[part] + question_ids)
            text_start = framed.starts[0]
            # The end token counts as the question's, since T5's heads rest on it when they have nothing to attend to.
            question_positions = range(text_start + len(text_ids[part]), len(framed.ids))
        else:
            framed = subwords.frame(question_ids, text_ids[part])
            question_start, text_start = framed.starts
            question_positions = range(question_start, question_start + len(question_ids))

        places = [_NOWHERE] * text_start + text_places[part]
        places += [_NOWHERE] * (len(framed.ids) - len(places))
        windows.append(Window(example, framed.ids, framed.type_ids, question_positions, np.array(places)))
    return windows


def _as_written_question(question: str) -> str:
    """With a capital and a question mark, which people leave out when they type and a T5 has learnt to expect."""
    question = question.strip()
    ending = "?" if question[-1].isalnum() else ""
    return question[0].upper() + question[1:] + ending


def _tokenize_paragraphs(
    example: Mapping[str, Any], chosen: Sequence[int], subwords: SubwordTokenizer, config: GITConfig
) -> tuple[list[int], list[_Place]]:
    ids: list[int] = []
    places: list[_Place] = []
    for index in chosen:
        paragraph = example["context"][index]
        # An encoder learns that a lone colon starts an untitled paragraph. A T5 expects plain prose.
        if paragraph["title"] or not config.has_decoder:
            title_ids = subwords.split([f"{paragraph['title'] or ''}:"])[0].ids
            ids += title_ids
            places += [_NOWHERE] * len(title_ids)

        sentences = sentences_of(paragraph)
        tokenized = subwords.split([sentence.strip() for sentence in sentences])
        for number, (sentence, tokens) in enumerate(zip(sentences, tokenized, strict=True)):
            if not sentence.strip():
                continue
            indent = len(sentence) - len(sentence.lstrip())
            offset = paragraph["sentence_spans"][number][0] + indent
            ids += tokens.ids
            places += [(index, number, offset + start, offset + end) for start, end in tokens.spans]
    return ids, places
