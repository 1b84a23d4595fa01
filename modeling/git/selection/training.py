"""Training the selector: a padded batch, the right step after each set of chosen paragraphs, and the loss."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ...common.batches import pad, stack_padded
from ..configuration_git import GITConfig
from ..graph.labels import supporting_paragraphs
from ..types import MASKED_LOGIT, Example, ParagraphSet
from .features import SelectorInput, pad_pairs

# The last two of a hop scorer's outputs, after one for each paragraph.
MISSING = -2
STOP = -1

# More gold paragraphs than this have too many subsets to train on all, and are taken in their own order.
_MAX_HOPS_IN_ANY_ORDER = 4


class HopLabel(NamedTuple):
    """What the selector should find for one question."""

    gold: ParagraphSet
    num_paragraphs: int
    is_impossible: bool


def hop_label(example: Example) -> HopLabel:
    return HopLabel(tuple(supporting_paragraphs(example)), len(example["context"]), example["answer"] == "")


def hop_loss(log_probabilities: Tensor, targets: Mapping[str, Tensor]) -> Tensor:
    """The mean over questions, from a hop scorer's [questions, sets, paragraphs + 2] and `hop_targets`."""
    right_step = log_probabilities.masked_fill(~targets["is_right"], MASKED_LOGIT).logsumexp(-1)
    return -(right_step * targets["weight"]).sum()


def hop_targets(labels: Sequence[HopLabel], config: GITConfig) -> dict[str, Tensor]:
    """From any part of a question's gold paragraphs, go on to one of the rest. From all, stop or find one missing.

    Returns:
        `is_chosen` [questions, sets, paragraphs]; `is_right` [questions, sets, paragraphs + 2], true for each right
        step; and `weight` [questions, sets], a set's share of the batch.
    """
    sets_by_question = [_chosen_sets(label, config) for label in labels]
    # Where there is nothing to learn, a set of no weight still gives the gradient that distributed training needs.
    most_sets = max(1, *map(len, sets_by_question))
    most_paragraphs = max(label.num_paragraphs for label in labels)
    is_chosen = np.zeros((len(labels), most_sets, most_paragraphs), bool)
    is_right = np.zeros((len(labels), most_sets, most_paragraphs + 2), bool)
    weights = np.zeros((len(labels), most_sets), np.float32)

    for question, (label, chosen_sets) in enumerate(zip(labels, sets_by_question, strict=True)):
        last_step = MISSING if _ends_in_missing(label, config) else STOP
        for row, chosen in enumerate(chosen_sets):
            still_needed = sorted(set(label.gold).difference(chosen))
            is_chosen[question, row, list(chosen)] = True
            is_right[question, row, still_needed or [last_step]] = True
            weights[question, row] = 1 / len(chosen_sets) / len(labels)
    return {
        "is_chosen": torch.from_numpy(is_chosen),
        "is_right": torch.from_numpy(is_right),
        "weight": torch.from_numpy(weights),
    }


def _ends_in_missing(label: HopLabel, config: GITConfig) -> bool:
    return label.is_impossible and config.can_find_missing and len(label.gold) < config.max_hops


def _chosen_sets(label: HopLabel, config: GITConfig) -> list[ParagraphSet]:
    gold = label.gold
    chosen_sets: list[ParagraphSet] = []
    for size in range(min(len(gold), config.max_hops)):
        if len(gold) <= _MAX_HOPS_IN_ANY_ORDER:
            chosen_sets += combinations(gold, size)
        else:
            chosen_sets.append(gold[:size])
    may_stop = len(gold) >= min(config.min_hops, label.num_paragraphs)
    if may_stop or _ends_in_missing(label, config):
        chosen_sets.append(gold)
    return chosen_sets


def pad_selector_inputs(inputs: Sequence[SelectorInput]) -> dict[str, Any]:
    """The arguments of `ParagraphSelector.forward` that describe the paragraphs."""
    pairs = [pair for question in inputs for pair in question.pairs]
    lengths = np.array([len(pair.ids) for pair in pairs])
    shortest_first = lengths.argsort(kind="stable")
    num_short = _best_cut(lengths[shortest_first])
    pair_groups = {}
    for name, rows in {"short": shortest_first[:num_short], "long": shortest_first[num_short:]}.items():
        if len(rows):
            pair_groups[name] = pad_pairs([pairs[row] for row in rows], inputs[0].pad_id)

    counts = [len(question.pairs) for question in inputs]
    positions = np.split(shortest_first.argsort(), np.cumsum(counts)[:-1])
    return {
        "pair_groups": pair_groups,
        "pair_index": pad(positions),
        "is_paragraph": pad([[True] * count for count in counts], dtype=bool),
        "features": stack_padded([question.features.paragraphs for question in inputs]),
        "links": stack_padded([question.features.links for question in inputs]),
        "coverage": stack_padded([question.features.coverage for question in inputs]),
    }


def _best_cut(sorted_lengths: NDArray[np.int64]) -> int:
    """How many rows go in the first of two groups, for the least padding.

    Two groups save most of what any number would. Each further one would cost a GPU another pass of small kernels.
    """
    first_sizes = np.arange(1, len(sorted_lengths))
    padded_tokens = first_sizes * sorted_lengths[:-1] + first_sizes[::-1] * sorted_lengths[-1]
    return int(first_sizes[padded_tokens.argmin()]) if len(first_sizes) else 0
