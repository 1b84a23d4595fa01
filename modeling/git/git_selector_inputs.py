"""Examples as the selector's tensors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..common.backbones import max_input_tokens
from ..common.batches import pad
from ..common.subwords import FramedTokens, SubwordTokenizer
from .configuration_git import GITConfig
from .git_graph_builders import sentence_graph
from .git_name_features import name_features
from .git_selection_features import SelectionFeatures, selection_features
from .git_windows import check_question_fits
from .graph.paragraphs import Paragraph, sentences_of
from .graph.stored import builder_of


@dataclass
class SelectorInput:
    """One question's."""

    features: SelectionFeatures
    pairs: list[FramedTokens]  # The question with each paragraph.
    trimmed: list[int]  # The paragraphs that did not fit the selector's window.


def selector_input(example: Mapping[str, Any], subwords: SubwordTokenizer, config: GITConfig) -> SelectorInput:
    if builder_of(example) not in ("sae", None):  # Whatever the reader follows, the features count SAE's edges.
        example = {**example, **sentence_graph(example["question"], example["context"], config)}
    features = name_features(example) if config.selector_features == "names" else selection_features(example)
    question_ids = subwords.split([example["question"]])[0].ids
    limit = max_input_tokens(config.selector or {}) - subwords.overhead(2)
    check_question_fits(len(question_ids), limit, "selector's backbone")
    # However long the question, the paragraph gets half of the window, if the backbone has room.
    room = max(config.selector_window - len(question_ids), config.selector_window // 2)
    room = min(room, limit - len(question_ids))

    pairs = []
    trimmed = []
    for index, paragraph in enumerate(example["context"]):
        text_ids, was_trimmed = _fit_paragraph(paragraph, features.words.sentence_relevance[index], room, subwords)
        pairs.append(subwords.frame(question_ids, text_ids))
        if was_trimmed:
            trimmed.append(index)
    return SelectorInput(features, pairs, trimmed)


def _fit_paragraph(
    paragraph: Paragraph, relevance: list[float], room: int, subwords: SubwordTokenizer
) -> tuple[list[int], bool]:
    """Its title, its first sentence and the most relevant others that fit, and whether anything was left out."""
    sentences = sentences_of(paragraph)
    title_ids = subwords.split([f"{paragraph['title'] or ''}:"])[0].ids
    first_then_relevant = sorted(range(len(sentences)), key=lambda number: (number > 0, -relevance[number]))
    room_left = room - len(title_ids)
    kept = {}
    for number in first_then_relevant:
        if room_left < 0:  # Something is left out, and the rest of a long paragraph need not even be tokenized.
            break
        sentence_ids = subwords.split([sentences[number]])[0].ids
        kept[number] = sentence_ids[:room_left]
        room_left -= len(sentence_ids)

    ids = title_ids[:room]
    for number in sorted(kept):
        ids += kept[number]
    return ids, room_left < 0


def pad_pairs(pairs: Sequence[FramedTokens], pad_id: int) -> dict[str, Tensor]:
    """The arguments of `ParagraphSelector.encode`."""
    return {
        "input_ids": pad([pair.ids for pair in pairs], pad_id),
        "type_ids": pad([pair.type_ids for pair in pairs]),
        "lengths": torch.tensor([len(pair.ids) for pair in pairs]),
    }


def pad_selector_inputs(inputs: Sequence[SelectorInput], pad_id: int) -> dict[str, Any]:
    """The arguments of `ParagraphSelector.forward` that describe the paragraphs."""
    pairs = [pair for question in inputs for pair in question.pairs]
    lengths = np.array([len(pair.ids) for pair in pairs])
    shortest_first = lengths.argsort(kind="stable")
    num_short = _best_cut(lengths[shortest_first])
    pair_groups = {}
    for name, rows in {"short": shortest_first[:num_short], "long": shortest_first[num_short:]}.items():
        if len(rows):
            pair_groups[name] = _pad_group([pairs[row] for row in rows], pad_id)

    counts = [len(question.pairs) for question in inputs]
    positions = np.split(shortest_first.argsort(), np.cumsum(counts)[:-1])
    return {
        "pair_groups": pair_groups,
        "pair_index": pad(positions),
        "is_paragraph": pad([[True] * count for count in counts], dtype=bool),
        "features": _stack_padded([question.features.paragraphs for question in inputs]),
        "links": _stack_padded([question.features.links for question in inputs]),
        "coverage": _stack_padded([question.features.coverage for question in inputs]),
    }


def _best_cut(sorted_lengths: NDArray[np.int64]) -> int:
    """How many rows go in the first of two groups, for the least padding.

    Two groups save most of what any number would. Each further one would cost a GPU another pass of small kernels.
    """
    first_sizes = np.arange(1, len(sorted_lengths))
    padded_tokens = first_sizes * sorted_lengths[:-1] + first_sizes[::-1] * sorted_lengths[-1]
    return int(first_sizes[padded_tokens.argmin()]) if len(first_sizes) else 0


def _pad_group(pairs: Sequence[FramedTokens], pad_id: int) -> dict[str, Tensor]:
    return {
        "input_ids": pad([pair.ids for pair in pairs], pad_id),
        "type_ids": pad([pair.type_ids for pair in pairs]),
        "attention_mask": pad([[1] * len(pair.ids) for pair in pairs]),
    }


def _stack_padded(arrays: Sequence[Any]) -> Tensor:
    """Arrays that may differ in every dimension."""
    shape = np.max([array.shape for array in arrays], axis=0)
    stacked = np.zeros((len(arrays), *shape), arrays[0].dtype)
    for target, array in zip(stacked, arrays, strict=True):
        target[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(stacked)
