"""The answers that an example allows, and where they lie among the model's logits."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...text.words import fold
from ..configuration_mage import NO_ANSWER, MageConfig
from ..tokens import answer_key
from ..types import ClozeExample
from .matches import find_matches


class Choice(NamedTuple):
    """One possible answer. It may be pointed at, be one of `config.answer_classes`, or both."""

    positions: list[int]  # The tokens of the passages that stand for it.
    answer_index: int | None


# An example's choices, by `answer_key`.
Choices = dict[str, Choice]


def find_choices(example: ClozeExample, config: MageConfig) -> Choices:
    """The example's candidates, or without any the known answers and each word of the passages."""
    answer_indices = _answer_indices(config.answer_classes)
    positions_by_key: dict[str, list[int]] = {}
    if example["candidates"]:
        positions_by_key = positions_of(map(answer_key, example["candidates"]), example, config)
        if config.can_abstain:
            positions_by_key[NO_ANSWER] = []
    else:
        for key in answer_indices:
            positions_by_key[key] = []
        for position, word in enumerate(_words_to_point_at(example, config)):
            positions_by_key.setdefault(word, []).append(position)

    choices = {}
    for key, positions in positions_by_key.items():
        if positions or key in answer_indices:
            choices[key] = Choice(positions, answer_indices.get(key))
    return choices


def positions_of(keys: Iterable[str], example: ClozeExample, config: MageConfig) -> dict[str, list[int]]:
    """A phrase is pointed at where it starts. A reader of mentions also takes its head, and skips its article."""
    passage_words = _words_to_point_at(example, config)
    if config.answer_span == "word":
        return find_matches(keys, passage_words, config)

    bare_keys = {key: without_article(key) for key in keys}
    starts = find_matches(bare_keys.values(), passage_words, config)
    positions = {}
    for key, bare_key in bare_keys.items():
        heads = [start + bare_key.count(" ") for start in starts[bare_key]]
        positions[key] = sorted({*starts[bare_key], *heads})
    return positions


def _words_to_point_at(example: ClozeExample, config: MageConfig) -> list[str]:
    if config.answer_mode == "classification":
        return []
    return [fold(token) for token in example["tokens"][: example["sequence_starts"][-1]]]


def without_article(key: str) -> str:
    first_word, _, rest = key.partition(" ")
    return rest if rest and first_word in ("the", "a", "an") else key


def choice_mask(rows: Sequence[Iterable[Choice]], num_tokens: int, num_answers: int) -> Tensor:
    """[batch, tokens + answers], true at the logits of each row's choices."""
    mask = np.zeros((len(rows), num_tokens + num_answers), bool)
    for row, choices in enumerate(rows):
        columns = []
        for choice in choices:
            columns.extend(choice.positions)
            if choice.answer_index is not None:
                columns.append(num_tokens + choice.answer_index)
        mask[row, columns] = True
    return torch.from_numpy(mask)


@lru_cache(maxsize=4)
def _answer_indices(answer_classes: tuple[str, ...]) -> Mapping[str, int]:
    return {answer_key(answer): index for index, answer in enumerate(answer_classes)}
