"""The answers that an example allows, where they lie among the model's logits, and the best of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...text.linker.legacy_rules import Span
from ...text.words import fold
from ..configuration_mage import NO_ANSWER, MageConfig
from ..structure import SINGLE_WORD, answer_key
from .matches import find_matches
from .mentions import LEADING_WORDS, MentionFinder, place_of, whole_words

_NEGLIGIBLE = 1e-4  # Of the likeliest token's probability. Tokens below it are not widened to their mentions.


class Choice(NamedTuple):
    """One possible answer. It may be pointed at, be one of `config.answer_classes`, or both."""

    positions: list[int]  # The tokens of the passages that stand for it.
    answer_index: int | None


# An example's choices, by `answer_key`.
Choices = dict[str, Choice]


def find_choices(
    example: Mapping[str, Any], passage_words: list[str], answer_indices: Mapping[str, int], config: MageConfig
) -> Choices:
    """The example's candidates, or without any the known answers and each word of the passages.

    Args:
        example: An example with its structure.
        passage_words: The folded words that may be pointed at.
        answer_indices: The place of each key in `config.answer_classes`.
        config: The model's.
    """
    positions_by_key: dict[str, list[int]] = {}
    if example["candidates"]:
        positions_by_key = positions_of(map(answer_key, example["candidates"]), passage_words, config)
        if config.can_abstain:
            positions_by_key[NO_ANSWER] = []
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


def positions_of(keys: Iterable[str], passage_words: list[str], config: MageConfig) -> dict[str, list[int]]:
    """A phrase is pointed at where it starts. A reader of mentions also takes its head, and skips its article."""
    if config.answer_span == "word":
        return find_matches(keys, passage_words, config)

    bare_keys = {key: _without_article(key) for key in keys}
    starts = find_matches([*bare_keys.values()], passage_words, config)
    positions = {}
    for key, bare_key in bare_keys.items():
        heads = [start + bare_key.count(" ") for start in starts[bare_key]]
        positions[key] = sorted({*starts[bare_key], *heads})
    return positions


def _without_article(key: str) -> str:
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


def best_answer(
    example: Mapping[str, Any], choices: Choices, probabilities: list[float], config: MageConfig
) -> dict[str, Any]:
    """The result for one example, given the softmax of its logits."""
    num_tokens = len(probabilities) - len(config.answer_classes)
    is_free = not example["candidates"] and SINGLE_WORD not in example["notes"]  # The task names no form for it.
    if is_free and config.answer_span == "word":
        choices = _by_written_word(example, choices, probabilities)
    scores = {}
    for key, choice in choices.items():
        scores[key] = sum(probabilities[position] for position in choice.positions)
        if choice.answer_index is not None:
            scores[key] += probabilities[num_tokens + choice.answer_index]
    abstention = {"no_answer_score": scores.pop(NO_ANSWER)} if config.can_abstain else {}
    if not scores:
        note = "no candidate is in the passage or among the known answers"
        return {"answer": "", "score": 0.0, **abstention, "note": note}

    best_key = max(scores, key=scores.__getitem__)
    best = choices[best_key]
    score = scores[best_key]
    if best.answer_index is not None and not best.positions:
        return {"answer": config.answer_classes[best.answer_index], "score": min(1.0, score), **abstention}

    position = max(best.positions, key=probabilities.__getitem__)
    span = (position, position + 1)
    if example["candidates"]:
        span = _candidate_span(example, best_key, position, config)
    elif is_free and config.answer_span == "mention":
        span, score = _best_mention(example, probabilities, config)
    elif is_free:
        span = whole_words(example, span)

    passage, start, end = place_of(example, span)
    answer = example["context"][passage][start:end]
    place = {"passage": passage, "start": start, "end": end}
    if example["candidates"] and config.answer_span == "mention" and answer_key(answer) != best_key:
        # The passage has it with another article.
        answer = next(candidate for candidate in example["candidates"] if answer_key(candidate) == best_key)
    return {"answer": answer, "score": min(1.0, score), **place, **abstention}  # Rounding can take a sum past 1.


def _by_written_word(example: Mapping[str, Any], choices: Choices, probabilities: list[float]) -> Choices:
    """The tokens of "twenty-five" are one choice, and another than a "five" that stands alone."""
    threshold = _NEGLIGIBLE * max(probabilities)
    positions_by_key: dict[str, list[int]] = {key: [] for key in choices}
    for key, choice in choices.items():
        for position in choice.positions:
            whole_key = key
            if probabilities[position] >= threshold:
                start, end = whole_words(example, (position, position + 1))
                whole_key = " ".join(map(fold, example["tokens"][start:end]))
            positions_by_key.setdefault(whole_key, []).append(position)

    regrouped = {}
    for key, positions in positions_by_key.items():
        answer_index = choices[key].answer_index if key in choices else None
        if positions or answer_index is not None:
            regrouped[key] = Choice(positions, answer_index)
    return regrouped


def _candidate_span(example: Mapping[str, Any], key: str, position: int, config: MageConfig) -> Span:
    """The tokens of the candidate that was pointed at here."""
    if config.answer_span == "word":
        return position, position + key.count(" ") + 1
    tokens = example["tokens"]
    bare_key = _without_article(key)
    length = bare_key.count(" ") + 1
    is_start = answer_key(" ".join(tokens[position : position + length])) == bare_key
    start = position if is_start else position + 1 - length
    has_article = bare_key != key and start not in example["sequence_starts"]
    has_article = has_article and answer_key(tokens[start - 1]) == key.partition(" ")[0]
    return start - has_article, start + length


def _best_mention(example: Mapping[str, Any], probabilities: list[float], config: MageConfig) -> tuple[Span, float]:
    """Tokens that lead to the same words add up, as "Ana", "Roca" and a later "Ana" do."""
    finder = MentionFinder(example, config.linker)
    positions = sorted(range(finder.query_start), key=probabilities.__getitem__, reverse=True)
    spans: dict[tuple[str, ...], Span] = {}
    scores: defaultdict[tuple[str, ...], float] = defaultdict(float)
    for position in positions:
        if probabilities[position] < _NEGLIGIBLE * probabilities[positions[0]]:
            break
        start, end = finder.answer_span(position)
        has_leading_word = end - start > 1 and finder.words[start] in LEADING_WORDS
        words = tuple(finder.words[start + has_leading_word : end])
        spans.setdefault(words, (start, end))
        scores[words] += probabilities[position]
    best = max(scores, key=scores.__getitem__)
    return spans[best], scores[best]
