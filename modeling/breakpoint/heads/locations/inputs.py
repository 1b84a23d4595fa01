"""The inputs of the locations head: who the propositions are about, and where the story names them and their places."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple, TypedDict

import numpy as np
import torch
from torch import Tensor

from ....common.batches import pad
from ....common.errors import InputError
from ....common.inputs import describe
from ....text.words import DETERMINERS, folded_words, is_content_word, singular
from ...batch import Array, HostData, TensorGroup
from ...types import StoryTexts
from ..inputs import FEW_NAMES, HeadInputs, number_sentences

NO_PLACE = -1  # of a proposition on existence

_EXISTS = re.compile(r"(?P<subject>.+) exists?\.?")
_IS_IN = re.compile(r"(?P<subject>.+?) (?:is|are) (?:located )?(?:in|at|on) (?P<place>.+?)\.?")
_BETWEEN_NAMES = re.compile(r" or |[;/()]")
_CACHED_TEXTS = 1 << 17  # An epoch of a small data set, so that later epochs parse nothing.

Words = tuple[str, ...]  # folded and singular, so that "Leaves" and "leaf" are one word


class Role(IntEnum):
    """What a word is to the subject that is being followed."""

    NONE = 0
    OTHER_SUBJECT = 1
    PART_OF_NAME = 2
    NAME = 3


@dataclass(frozen=True, eq=False)
class LocationSizes(HostData):
    num_places: int  # K, the most in a story, and at least 1


class LocationTensors(TypedDict):
    """The E subjects of B stories of T sentences of up to L words, and the M mentions of a story's places."""

    story_of_subject: Tensor  # [E]
    subjects_in_story: Tensor  # [B]
    subject_pairs: Tensor  # [pairs, 2], every two subjects of one story, both ways round
    real_sentences: Tensor  # the places in the flattened [E, T] that are not padding
    roles: Tensor  # [E, T, L], each word's `Role` for the subject
    place_mentions: Tensor  # [B, M, 4] of sentence, first word, last word and place, and -1 in the padding
    queries: Tensor  # [B, P, 2] of each proposition's subject and place, and -1 in the padding
    sizes: LocationSizes


class _Query(NamedTuple):
    subject: str
    place: Words | None


class _StoryIndex(NamedTuple):
    """One story of T sentences of up to L words, with E subjects, K places and P propositions."""

    roles: Array  # [E, T, L]
    place_mentions: list[tuple[int, int, int, int]]  # sentence, first word, last word, place
    num_places: int
    queries: list[tuple[int, int]]  # for each proposition, its subject and its place


class LocationInputs(HeadInputs):
    """A proposition is not encoded. It names a subject and perhaps a place, and both are looked up in the story."""

    def proposition_inputs(self, stories: Sequence[StoryTexts]) -> TensorGroup:
        return {}

    def head_tensors(self, stories: Sequence[StoryTexts]) -> LocationTensors:
        indexes = [self._index_story(story) for story in stories]

        story_of_subject: list[int] = []
        subject_pairs: list[tuple[int, int]] = []
        queries = []
        for story_number, index in enumerate(indexes):
            first_subject = len(story_of_subject)
            story_of_subject += [story_number] * len(index.roles)
            subject_pairs += permutations(range(first_subject, len(story_of_subject)), 2)
            queries.append([(first_subject + subject, place) for subject, place in index.queries])

        is_sentence = number_sentences(stories)[story_of_subject] >= 0  # [E, T]
        return {
            "story_of_subject": torch.tensor(story_of_subject, dtype=torch.long),
            "subjects_in_story": torch.tensor([len(index.roles) for index in indexes]),
            "subject_pairs": torch.tensor(subject_pairs, dtype=torch.long).view(len(subject_pairs), 2),
            "real_sentences": is_sentence.flatten().nonzero()[:, 0],
            "roles": _stack_roles(indexes),
            "place_mentions": pad([index.place_mentions for index in indexes], -1, item_shape=(4,)),
            "queries": pad(queries, -1, item_shape=(2,)),
            "sizes": LocationSizes(max(1, *(index.num_places for index in indexes))),
        }

    def padded_shape(self, story: StoryTexts) -> list[int]:
        """Decoding weighs every move between two places."""
        places = {_parse_query(proposition).place for proposition in story["propositions"]}
        return [*super().padded_shape(story), max(FEW_NAMES, len(places)) ** 2]

    def _index_story(self, story: StoryTexts) -> _StoryIndex:
        subject_numbers: dict[str, int] = {}
        place_numbers: dict[Words, int] = {}
        queries = []
        for proposition in story["propositions"]:
            query = _parse_query(proposition)
            subject = subject_numbers.setdefault(query.subject, len(subject_numbers))
            place = NO_PLACE if query.place is None else place_numbers.setdefault(query.place, len(place_numbers))
            queries.append((subject, place))

        sentences = [_words_of(sentence) for sentence in story["sentences"]]
        # Decoding weighs every move between two places, and each subject reads the story.
        size_per_subject = len(sentences) * len(place_numbers) ** 2 + sum(map(len, sentences))
        self.config.check_limit("max_beliefs", len(subject_numbers) * size_per_subject, "moves between places")

        finder = _PhraseFinder(sentences)
        place_mentions = []
        for words, place in place_numbers.items():
            for sentence, start in finder.find(words):
                place_mentions.append((sentence, start, start + len(words) - 1, place))
        return _StoryIndex(_find_roles(list(subject_numbers), finder), place_mentions, len(place_numbers), queries)


class _PhraseFinder:
    def __init__(self, sentences: list[Words]) -> None:
        self.sentences = sentences
        self.positions_of_word = defaultdict(list)
        for sentence, words in enumerate(sentences):
            for position, word in enumerate(words):
                self.positions_of_word[word].append((sentence, position))

    def find(self, phrase: Words) -> list[tuple[int, int]]:
        """The sentence and the first word of each place where the phrase stands."""
        starts = self.positions_of_word.get(phrase[0], []) if phrase else []
        return [(row, start) for row, start in starts if self.sentences[row][start : start + len(phrase)] == phrase]


def phrase_key(text: str) -> Words:
    """The words by which a name or a place is looked up: without case, number or a leading determiner.

    Example:
        >>> phrase_key("the Tree Roots")
        ('tree', 'root')
    """
    words = _words_of(text)
    has_determiner = len(words) > 1 and words[0] in DETERMINERS
    return words[1:] if has_determiner else words


@lru_cache(maxsize=_CACHED_TEXTS)
def _words_of(text: str) -> Words:
    return tuple(singular(word) for word in folded_words(text))


@lru_cache(maxsize=_CACHED_TEXTS)
def _parse_query(proposition: str) -> _Query:
    text = " ".join(proposition.split())
    on_existence = _EXISTS.fullmatch(text)
    on_place = _IS_IN.fullmatch(text)
    if on_place:
        return _Query(_subject_key(on_place["subject"]), phrase_key(on_place["place"]))
    if on_existence:
        return _Query(_subject_key(on_existence["subject"]), None)
    raise InputError(f"the locations head judges only 'X exists' and 'X is in Y'; got {describe(proposition)}")


def _subject_key(subject: str) -> str:
    """An article makes no other subject. Case and number may, as a grid can list both "plant" and "plants"."""
    return subject.removeprefix("the ").removeprefix("The ")


def _find_roles(subjects: list[str], finder: _PhraseFinder) -> Array:
    """[E, T, L]. A subject may have several names, as in "water or ice"."""
    max_words = max(map(len, finder.sentences)) + 1  # with the breakpoint
    roles = np.zeros((len(subjects), len(finder.sentences), max_words), np.int64)
    for subject_roles, subject in zip(roles, subjects, strict=True):
        names = [phrase_key(name) for name in _BETWEEN_NAMES.split(subject)]
        for word in {word for name in names for word in name if is_content_word(word)}:
            for sentence, position in finder.find((word,)):
                subject_roles[sentence, position] = Role.PART_OF_NAME
        for name in names:
            for sentence, start in finder.find(name):
                subject_roles[sentence, start : start + len(name)] = Role.NAME
    names_any_subject = (roles == Role.NAME).any(0)
    roles[names_any_subject & (roles == Role.NONE)] = Role.OTHER_SUBJECT
    return roles


def _stack_roles(indexes: list[_StoryIndex]) -> Tensor:
    max_sentences = max(index.roles.shape[1] for index in indexes)
    max_words = max(index.roles.shape[2] for index in indexes)
    padded = []
    for index in indexes:
        _, num_sentences, num_words = index.roles.shape
        padded.append(np.pad(index.roles, [(0, 0), (0, max_sentences - num_sentences), (0, max_words - num_words)]))
    return torch.from_numpy(np.concatenate(padded))
