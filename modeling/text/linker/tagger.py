"""A small convolutional tagger in NumPy: each word's part of speech, its role in its clause, and its type of name."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..words import fold, singular
from .lexicon import FIRST_NAMES, PERSON_NOUNS, PLACE_ENDINGS, TITLES

Array = NDArray[Any]

PARTS_OF_SPEECH = (
    "other", "noun", "plural", "name", "adjective", "number", "verb", "participle", "auxiliary", "adverb",
    "determiner", "possessive", "pronoun", "preposition", "conjunction", "subordinator",
)  # fmt: skip
ROLES = (
    "other", "main_subject", "subject", "object", "prepositional", "owner", "apposition", "predicate", "conjunct",
    "modifier", "addressee",
)  # fmt: skip
NAME_TYPES = ("none", "person", "place", "organisation", "other")

DILATIONS = (1, 1, 2, 4, 1)  # Of the convolutions, each three words wide.
NUM_ENDINGS = 1024  # Words' last letters are hashed into this many embeddings.
NUM_SHAPES = 4 * 2 * 5  # Case, whether the word is a common one, and its list.
UNKNOWN_WORD = 0

_ENDING_LENGTH = 3
_WORDS_AT_ONCE = 2048  # Keeps the layers' states in the processor's cache.


class Tags(NamedTuple):
    """What the tagger makes of each token."""

    parts_of_speech: list[str]
    roles: list[str]
    probabilities: Array  # [tokens, parts of speech + roles + name types]


class Tagger:
    """Tags tokens in time linear in their number.

    Args:
        vocabulary: The folded words that have an embedding. The first is row 1.
        common_words: The words that are mostly written in lower case.
        weights: The network's arrays.
    """

    def __init__(self, vocabulary: Sequence[str], common_words: Sequence[str], weights: Mapping[str, Array]) -> None:
        self.word_ids = {word: index for index, word in enumerate(vocabulary, start=1)}
        self.common_words = frozenset(common_words)
        self.weights = weights

    def __call__(self, tokens: Sequence[str]) -> Tags:
        input_ids = self.input_ids(tokens)
        reach = sum(DILATIONS)
        parts = []
        for start in range(0, len(tokens), _WORDS_AT_ONCE):
            margin = min(start, reach)
            logits = self._logits(input_ids[start - margin : start + _WORDS_AT_ONCE + reach])
            parts.append(logits[margin : margin + _WORDS_AT_ONCE])
        ends = [len(PARTS_OF_SPEECH), len(PARTS_OF_SPEECH) + len(ROLES)]
        logits_by_task = np.split(np.concatenate(parts), ends, axis=1)
        part_probabilities, role_probabilities, type_probabilities = map(softmax, logits_by_task)
        return Tags(
            parts_of_speech=[PARTS_OF_SPEECH[index] for index in part_probabilities.argmax(1).tolist()],
            roles=[ROLES[index] for index in role_probabilities.argmax(1).tolist()],
            probabilities=np.concatenate([part_probabilities, role_probabilities, type_probabilities], axis=1),
        )

    def input_ids(self, tokens: Sequence[str]) -> Array:
        """[tokens, 3]: the word, its ending and its shape."""
        ids_of_token = {token: self._ids_of(token) for token in set(tokens)}
        return np.array([ids_of_token[token] for token in tokens])

    def _ids_of(self, token: str) -> tuple[int, int, int]:
        word = fold(token)
        ending = zlib.crc32(word[-_ENDING_LENGTH:].encode()) % NUM_ENDINGS
        shape = (_case_of(token) * 2 + (word in self.common_words)) * 5 + _list_of(word)
        return self.word_ids.get(word, UNKNOWN_WORD), ending, shape

    def _logits(self, input_ids: Array) -> Array:
        weights = self.weights
        word_ids, endings, shapes = input_ids.T
        embeddings = weights["words"][word_ids] + weights["endings"][endings] + weights["shapes"][shapes]
        states = embeddings @ weights["projection"]
        for layer, dilation in enumerate(DILATIONS):
            left, centre, right = states @ weights[f"convolution_{layer}"]  # Each [tokens, width]
            centre += weights[f"bias_{layer}"]
            centre[dilation:] += left[:-dilation]
            centre[:-dilation] += right[dilation:]
            states += np.maximum(centre, 0)
        logits: Array = states @ weights["output"] + weights["output_bias"]
        return logits


def softmax(logits: Array) -> Array:
    """Over the last axis."""
    exponentials = np.exp(logits - logits.max(-1, keepdims=True))
    probabilities: Array = exponentials / exponentials.sum(-1, keepdims=True)
    return probabilities


def _case_of(token: str) -> int:
    if token[:1].isupper():
        return 3 if token.isupper() else 2
    return 1 if token[:1].isdigit() else 0


def _list_of(word: str) -> int:
    if word in FIRST_NAMES:
        return 1
    if word in TITLES:
        return 2
    if singular(word) in PERSON_NOUNS:
        return 3
    return 4 if word.endswith(PLACE_ENDINGS) else 0
