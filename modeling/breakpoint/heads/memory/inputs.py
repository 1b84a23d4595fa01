"""Where the memory head reads and writes after each sentence. The processor works it out once for a batch."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np
import torch
from torch import Tensor

from ....common.batches import pad
from ...batch import Array, HostData
from ...encoding.tokens import NO_KEY, number_keys
from ...types import StoryTexts
from ..inputs import HeadInputs, number_propositions, number_sentences


@dataclass(frozen=True, eq=False)
class MemorySizes(HostData):
    """The batch's slots, and the mentions in all stories' first sentences, in their second, and so on."""

    num_slots: int
    mentions_per_step: tuple[int, ...]


class MemoryTensors(TypedDict):
    """The N mentions of content words in B stories, in the order in which they are read.

    A key is the number of a content word in the batch. A slot is the memory of one such word in one story.
    """

    words: Tensor  # [N], each mention's place in the flattened [S, L]
    stories: Tensor  # [N]
    slots: Tensor  # [N]
    shares: Tensor  # [N], 1 over the times that its sentence has this word
    slot_of_key: Tensor  # [B, keys + 1], one past the last slot for a word that the story lacks
    proposition_keys: Tensor  # [Q, M], and `NO_KEY` for a function word
    sizes: MemorySizes


class MemoryInputs(HeadInputs):
    def head_tensors(self, stories: Sequence[StoryTexts]) -> MemoryTensors:
        sentences = [sentence for story in stories for sentence in story["sentences"]]
        key_numbers: dict[str, int] = {}
        sentence_keys = self._keys(sentences, key_numbers)
        proposition_keys = self._keys(number_propositions(stories), key_numbers)
        sentence_index = number_sentences(stories)
        return _locate_mentions(sentence_index.numpy(), sentence_keys.numpy(), proposition_keys, len(key_numbers))

    def _keys(self, texts: Iterable[str], key_numbers: dict[str, int]) -> Tensor:
        return pad([number_keys(self.text.sentence(text).keys, key_numbers) for text in texts], NO_KEY)


def _locate_mentions(
    sentence_index: Array, sentence_keys: Array, proposition_keys: Tensor, num_keys: int
) -> MemoryTensors:
    """Order the mentions in `sentence_keys` [S, L] by their sentence's place in its story, and give each a slot."""
    num_stories, num_steps = sentence_index.shape
    story_of_sentence, step_of_sentence = np.nonzero(sentence_index >= 0)  # [S]
    sentences, positions = np.nonzero(sentence_keys != NO_KEY)
    order = np.argsort(step_of_sentence[sentences], kind="stable")
    sentences = sentences[order]
    positions = positions[order]
    stories = story_of_sentence[sentences]
    steps = step_of_sentence[sentences]

    slot_of_key = np.empty((num_stories, num_keys + 1), np.int64)  # `NO_KEY` picks the last column.
    table_places = stories * slot_of_key.shape[1] + sentence_keys[sentences, positions]
    slot_places, slots = np.unique(table_places, return_inverse=True)
    num_slots = len(slot_places)
    slot_of_key.fill(num_slots)
    slot_of_key.flat[slot_places] = np.arange(num_slots)

    _, repeat_groups, num_repeats = np.unique(steps * num_slots + slots, return_inverse=True, return_counts=True)
    mentions_per_step = np.bincount(steps, minlength=num_steps)
    return {
        "words": torch.from_numpy(sentences * sentence_keys.shape[1] + positions),
        "stories": torch.from_numpy(stories),
        "slots": torch.from_numpy(slots),
        "shares": torch.tensor(1 / num_repeats[repeat_groups], dtype=torch.float32),
        "slot_of_key": torch.from_numpy(slot_of_key),
        "proposition_keys": proposition_keys,
        "sizes": MemorySizes(num_slots, tuple(mentions_per_step.tolist())),
    }
