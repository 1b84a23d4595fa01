"""The inputs of the entailment head: each text in plain words, as a row of ids between [CLS] and [SEP]."""

import unicodedata
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
import regex
import torch
from torch import Tensor

from ....common.batches import pad
from ...batch import Array, HostArray
from ...english.negation import Claim, as_claim
from ...english.subjects import FULLY, bearings
from ...english.turns import as_report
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


class RuleTables(TypedDict):
    """What the config's `english_rules` say of a batch."""

    is_negated: HostArray  # [B, P]
    bearings: HostArray  # [B, T, P]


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

    def head_tensors(self, stories: Sequence[StoryTexts]) -> RuleTables:
        num_sentences = max(len(story["sentences"]) for story in stories)
        num_propositions = max(len(story["propositions"]) for story in stories)
        is_negated = np.zeros((len(stories), num_propositions), bool)
        table = np.full((len(stories), num_sentences, num_propositions), FULLY, np.int8)
        for index, story in enumerate(stories):
            sentences, propositions = story["sentences"], story["propositions"]
            is_negated[index, : len(propositions)] = self.is_negated(propositions)
            table[index, : len(sentences), : len(propositions)] = self.bearings(sentences, 0, propositions)
        return {"is_negated": HostArray(is_negated), "bearings": HostArray(table)}

    def count_windows(self, sentences: Sequence[str]) -> int:
        """The story is read in one window, which slides along it."""
        return 1

    def sentence_ids(self, story: Sequence[str], first: int = 0) -> list[Tensor]:
        """The ids of a story's sentences from `first` on. The wording of a turn depends on the turns before it."""
        indices = range(first, len(story))
        texts = [as_report(story, index) if self.config.english_rules else story[index] for index in indices]
        return self._framed_ids(texts, "sentence", first)

    def proposition_ids(self, texts: Sequence[str], first_index: int = 0) -> list[Tensor]:
        """The ids of each proposition, or of its affirmative if it `is_negated`. `first_index` is for errors.

        A closing full stop is left out, so that typing one or not makes no difference.
        """
        bare_texts = [claim.text.strip().removesuffix(".") or claim.text for claim in self._claims(texts)]
        return self._framed_ids(bare_texts, "proposition", first_index)

    def is_negated(self, propositions: Sequence[str]) -> Array:
        """[P]: the model is asked about the proposition's affirmative, so its true and false change places."""
        return np.array([claim.is_negated for claim in self._claims(propositions)], bool)

    def bearings(self, story: Sequence[str], first: int, propositions: Sequence[str]) -> Array:
        """[T, P]: how far each of a story's sentences from `first` on may change the belief in each proposition."""
        if not self.config.english_rules:
            return np.full((len(story) - first, len(propositions)), FULLY, np.int8)
        return bearings(story, first, [claim.text for claim in self._claims(propositions)])

    def check_fits(self, text: str, name: str) -> None:
        """Refuse a text that is longer than the window."""
        [tokens] = self.text.subwords.split([text])
        self.config.check_fits_window(name, len(tokens.ids), self.config.window_size - self.text.subwords.overhead(1))

    def _claims(self, propositions: Sequence[str]) -> list[Claim]:
        return [as_claim(text) if self.config.english_rules else Claim(text, False) for text in propositions]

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
