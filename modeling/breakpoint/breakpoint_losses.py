"""The parts of the Breakpoint Transformer's loss. Each is already weighted by its examples' shares of the batch.

`logits` are [B, T, P, 3]. `is_judged` [B, T, P] is false in the padding and for propositions that were not asked.
`targets` come from `breakpoint_labels.batch_labels`.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from .configuration_breakpoint import LABELS, NO_LABEL, TRUE

MASKED_LOGIT = -1e4  # Vanishes in a softmax, and is still finite in float16.
MIN_TOTAL_WEIGHT = 1e-6  # A story without labels divides zero by this.


def belief_loss(logits: Tensor, is_judged: Tensor, targets: Mapping[str, Tensor], true_weight: float) -> Tensor:
    """The mean cross-entropy of each story's labelled beliefs, in which a true one counts `true_weight` times."""
    gold = targets["beliefs"]
    losses = -logits.log_softmax(-1).gather(-1, gold.clamp(min=0)[..., None])[..., 0]
    is_labelled = is_judged & (gold != NO_LABEL)
    weights = is_labelled * torch.where(gold == TRUE, true_weight, 1.0)
    story_losses = (losses * weights).sum((1, 2)) / weights.sum((1, 2)).clamp(min=MIN_TOTAL_WEIGHT)
    return (story_losses * targets["weight"]).sum()


def constraint_loss(logits: Tensor, is_judged: Tensor, targets: Mapping[str, Tensor]) -> Tensor:
    """How far truth adds up past 1 where at most one may be true, and how far equivalent beliefs differ."""
    beliefs = logits.softmax(-1) * is_judged[..., None]

    members = targets["at_most_one"]  # [B, K, P]
    total_truth = torch.einsum("btp,bkp->btk", beliefs[..., TRUE], members.float())
    num_groups = members.any(-1).sum(-1)
    num_sentences = is_judged.any(-1).sum(-1)
    mean_excess = (total_truth - 1).relu().sum((1, 2)) / (num_groups * num_sentences).clamp(min=1)

    signs = targets["equivalent"].float()  # [B, K, P]
    are_both_judged = torch.einsum("btp,bkp->btk", is_judged.float(), signs.abs()) == 2
    distances = torch.einsum("btpc,bkp->btkc", beliefs, signs).square().sum(-1) * are_both_judged
    mean_distance = distances.sum((1, 2)) / are_both_judged.sum((1, 2)).clamp(min=1)

    return ((mean_excess + mean_distance) * targets["weight"]).sum()


def option_loss(logits: Tensor, is_judged: Tensor, targets: Mapping[str, Tensor]) -> Tensor:
    """A softmax over each question's options, on the log-odds of the belief behind each. The right one is first."""
    stories, sentences, propositions, labels = targets["options"].unbind(-1)  # [questions, options]
    option_logits = logits[stories, sentences, propositions]
    is_label = nn.functional.one_hot(labels.clamp(min=0), len(LABELS)).bool()
    label_logit = option_logits[is_label].view_as(stories)
    other_labels_logit = option_logits.masked_fill(is_label, MASKED_LOGIT).logsumexp(-1)

    is_option = (stories >= 0) & is_judged[stories, sentences, propositions]
    log_odds = (label_logit - other_labels_logit).masked_fill(~is_option, MASKED_LOGIT)
    losses = -log_odds.log_softmax(-1)[:, 0]
    return (losses * targets["option_weight"]).sum()


def conflict_loss(conflict_logits: Tensor, examples: Tensor, targets: Mapping[str, Tensor]) -> Tensor:
    """One softmax over the candidates of both stories. `examples` has each candidate's example in the batch."""
    num_candidates = examples.bincount().tolist()
    logits_by_example = conflict_logits.split(num_candidates)
    is_right_by_example = targets["conflicts"].split(num_candidates)

    total = 0 * conflict_logits.sum()  # A batch without a labelled pair must still have a gradient.
    for logits, is_right in zip(logits_by_example, is_right_by_example, strict=True):
        if is_right.any():
            total = total + (logits.logsumexp(0) - logits[is_right].logsumexp(0))
    return total / targets["examples"]


def text_loss(t5: Any, target_ids: Tensor, weights: Tensor, **source: Any) -> Tensor:
    """T5's mean cross-entropy on each row of `target_ids` [N, T], given `source`, summed with `weights` [N]."""
    logits = t5(**source, labels=target_ids, use_cache=False).logits
    token_losses = nn.functional.cross_entropy(logits.flatten(0, 1).float(), target_ids.flatten(), reduction="none")
    row_losses = token_losses.view_as(target_ids).sum(1) / (target_ids >= 0).sum(1)
    return (row_losses * weights).sum()
