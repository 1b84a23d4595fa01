"""The answers that an example allows, where they lie among the model's logits, and the best of them."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..text.words import folded_words
from .configuration_mage import MageConfig
from .structure_mage import occurrences


class Choice(NamedTuple):
    """One possible answer. It may be pointed at, be one of `config.answers`, or both."""

    positions: list[int]  # The tokens of the passages where it starts.
    answer_index: int | None


# An example's choices, by `answer_key`.
Choices = dict[str, Choice]


def answer_key(answer: str) -> str:
    """Equal for answers that differ only in case, spacing or the form of their accents and quotes."""
    return " ".join(folded_words(answer))


def find_choices(example: Mapping[str, Any], passage_words: list[str], answer_indices: Mapping[str, int]) -> Choices:
    """The example's candidates, or without any the known answers and each word of the passages.

    Args:
        example: An example with its structure.
        passage_words: The folded words that may be pointed at.
        answer_indices: The place of each key in `config.answers`.
    """
    positions_by_key: dict[str, list[int]] = {}
    if example["candidates"]:
        for candidate in example["candidates"]:
            positions_by_key[answer_key(candidate)] = occurrences(candidate, passage_words)
    else:
        for key in answer_indices:
            positions_by_key[key] = []
        for position, word in enumerate(passage_words):
            positions_by_key.setdefault(word, []).append(position)

    choices = {}
    for key, positions in positions_by_key.items():
        if positions or key in answer_indices:
            choices[key] = Choice(positions, answer_indices.get(key))
    return choices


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


def best_answer(
    example: Mapping[str, Any], choices: Choices, probabilities: list[float], config: MageConfig
) -> dict[str, Any]:
    """The result for one example, given the softmax of its logits."""
    if not choices:
        return {"answer": "", "score": 0.0, "note": "no candidate is in the passage or among the known answers"}

    num_tokens = len(probabilities) - len(config.answers)
    scores = {}
    for key, choice in choices.items():
        scores[key] = sum(probabilities[position] for position in choice.positions)
        if choice.answer_index is not None:
            scores[key] += probabilities[num_tokens + choice.answer_index]
    best_key = max(scores, key=scores.__getitem__)
    best = choices[best_key]
    score = min(1.0, scores[best_key])  # Rounding can take a sum past 1.
    if best.answer_index is not None and not best.positions:
        return {"answer": config.answers[best.answer_index], "score": score}

    first_token = max(best.positions, key=probabilities.__getitem__)
    last_token = first_token
    if example["candidates"]:  # Only a candidate can have several words.
        last_token += best_key.count(" ")
    passage = bisect_right(example["sequence_starts"], first_token) - 1
    start = example["token_starts"][first_token]
    end = example["token_starts"][last_token] + len(example["tokens"][last_token])
    answer = example["context"][passage][start:end]
    return {"answer": answer, "score": score, "passage": passage, "start": start, "end": end}
