"""The inputs of the entailment head: each text in plain words, as a row of ids between [CLS] and [SEP]."""

import unicodedata
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
import regex
import torch
from torch import Tensor

from ....common.batches import pad
from ...batch import HostArray
from ...types import StoryTexts
from ..inputs import HeadInputs

_CHECKS = "✅✓✔☑"
_CROSSES = "❌❎✗✘✖☒☐"
# Only a field's value or a box to tick is a yes or a no. Elsewhere a cross may be emphasis, as in "❌ Build failed".
_MARKED_FIELD = regex.compile(
    rf"""
    (?<=[^\s:|=]) \s* [:|=] \s* (?P<mark>[{_CHECKS}{_CROSSES}]) \ufe0f?
    (?: \s*[|.,;] | $ | (?=\s\w[^:]{{0,40}}:\s*[{_CHECKS}{_CROSSES}]) )    # The field ends, or the next one starts.
    """,
    regex.VERBOSE,
)
_TICK_BOX = regex.compile(r"^[\s*-]*(?P<mark>[☐☑])\ufe0f?\s*(?P<item>\S.*?)\.?$")
_EXPONENT = regex.compile(r"(?<=\d)⁻?[⁰¹²³⁴-⁹]+")  # The tokenizer would make 103 of 10³.
_INVISIBLE = regex.compile(r"\p{Cf}")  # such as a soft hyphen, which would cut its word into unrelated tokens


class TokenRows(TypedDict):
    """N texts of up to K tokens."""

    input_ids: Tensor  # [N, K]
    host_lengths: HostArray  # [N]


class EntailmentInputs(HeadInputs):
    """There are no windows and no breakpoints: the encoder keeps the last tokens, and a sentence ends at its [SEP]."""

    def story_inputs(self, stories: Sequence[StoryTexts]) -> TokenRows:
        return self._padded([ids for story in stories for ids in self.sentence_ids(story["sentences"])])

    def proposition_inputs(self, stories: Sequence[StoryTexts]) -> TokenRows:
        ids_of_text: dict[str, Tensor] = {}
        for story in stories:
            texts = story["propositions"]
            ids_of_text.update(zip(texts, self.proposition_ids(texts), strict=True))
        return self._padded(list(ids_of_text.values()))

    def count_windows(self, sentences: Sequence[str]) -> int:
        """The story is read in one window, which slides along it."""
        return 1

    def sentence_ids(self, texts: Sequence[str], first_index: int = 0) -> list[Tensor]:
        """The ids of each sentence. `first_index` is the number of the first, for errors."""
        return self._framed_ids(texts, "sentence", first_index)

    def proposition_ids(self, texts: Sequence[str], first_index: int = 0) -> list[Tensor]:
        """The ids of each proposition without a closing full stop, so that typing one or not makes no difference."""
        bare_texts = [text.strip().removesuffix(".") or text for text in texts]
        return self._framed_ids(bare_texts, "proposition", first_index)

    def _framed_ids(self, texts: Sequence[str], kind: str, first_index: int) -> list[Tensor]:
        subwords = self.text.subwords
        room = self.config.window_size - subwords.overhead(1)
        plain_texts = [in_plain_words(text) for text in texts]
        rows = []
        for index, (text, tokens) in enumerate(zip(plain_texts, subwords.split(plain_texts), strict=True), first_index):
            ids = tokens.ids if text else []  # A tokenizer may make a token even of nothing.
            self.config.check_fits_window(f"{kind} {index}", len(ids), room)
            rows.append(torch.tensor(subwords.frame(ids).ids))
        return rows

    def _padded(self, rows: Sequence[Tensor]) -> TokenRows:
        input_ids = pad([row.tolist() for row in rows], self.text.subwords.pad_id)
        return {"input_ids": input_ids, "host_lengths": HostArray(np.array([len(row) for row in rows]))}


def in_plain_words(text: str) -> str:
    """The text without the marks that an entailment model has tokens for and still misreads.

    A check or a cross becomes a question and its answer, since the model overlooks the "no" of "Alarm set: no".

    Example:
        >>> in_plain_words("Alarm set: ❌")
        'Alarm set? No.'
    """
    if text.isascii():
        return text
    text = _INVISIBLE.sub("", text).strip()
    text = _EXPONENT.sub(lambda match: " to the power of " + unicodedata.normalize("NFKC", match[0]), text)
    text = _TICK_BOX.sub(lambda match: match["item"] + _answer(match["mark"]), text)
    text = _MARKED_FIELD.sub(lambda match: _answer(match["mark"]), text)
    return text.removeprefix("| ")


def _answer(mark: str) -> str:
    return "? Yes." if mark in _CHECKS else "? No."
