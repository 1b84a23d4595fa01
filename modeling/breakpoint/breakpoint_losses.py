"""The parts of the Breakpoint Transformer's loss. Each is already weighted by its examples' shares of the batch.

`logits` are [B, T, P, 3]. `real` [B, T, P] is false in the padding and for propositions that were not asked.
"""

from typing import Any

import torch
from torch import Tensor, nn

from .configuration_breakpoint import NO_LABEL, TRUE

Labels = dict[str, Tensor]


def belief_loss(logits: Tensor, real: Tensor, labels: Labels, true_weight: float) -> Tensor:
    gold = labels["beliefs"]
    losses = -logits.log_softmax(-1).gather(-1, gold.clamp(min=0)[..., None])[..., 0]
    weights = (real & (gold != NO_LABEL)) * torch.where(gold == TRUE, true_weight, 1.0)
    return ((losses * weights).sum((1, 2)) / weights.sum((1, 2)).clamp(min=1e-6) * labels["weight"]).sum()


def constraint_loss(logits: Tensor, real: Tensor, labels: Labels) -> Tensor:
    """How far truth adds up past 1 where at most one may be true, and how far equivalent beliefs differ."""
    beliefs = logits.softmax(-1) * real[..., None]
    excess = (torch.einsum("btp,bkp->btk", beliefs[..., TRUE], labels["at_most_one"].float()) - 1).relu()
    signs = labels["equivalent"].float()
    both_asked = torch.einsum("btp,bkp->btk", real.float(), signs.abs()) == 2
    differences = torch.einsum("btpc,bkp->btkc", beliefs, signs).square().sum(-1) * both_asked
    groups = labels["at_most_one"].any(-1).sum(-1) * real.any(-1).sum(-1)
    losses = excess.sum((1, 2)) / groups.clamp(min=1) + differences.sum((1, 2)) / both_asked.sum((1, 2)).clamp(min=1)
    return (losses * labels["weight"]).sum()


def option_loss(logits: Tensor, real: Tensor, labels: Labels) -> Tensor:
    """A softmax over each question's options, on the log-odds of the belief behind each. The right one is first."""
    story, step, proposition, label = labels["options"].unbind(-1)
    own, is_label = logits[story, step, proposition], nn.functional.one_hot(label.clamp(min=0), 3).bool()
    odds = own[is_label].view_as(story) - own.masked_fill(is_label, -1e4).logsumexp(-1)
    odds = odds.masked_fill((story < 0) | ~real[story, step, proposition], -1e4)
    return (-odds.log_softmax(-1)[:, 0] * labels["option_weight"]).sum()


def conflict_loss(conflict_logits: Tensor, examples: Tensor, labels: Labels) -> Tensor:
    """One softmax over the sentence pairs of both stories. `examples` has each pair's place in the batch."""
    sizes = examples.bincount().tolist()
    parts = zip(conflict_logits.split(sizes), labels["conflicts"].split(sizes), strict=True)
    losses = (own.logsumexp(0) - own[right].logsumexp(0) for own, right in parts if right.any())
    return sum(losses, conflict_logits.sum() * 0) / labels["examples"]


def text_loss(t5: Any, targets: Tensor, weights: Tensor, **source: Any) -> Tensor:
    logits = t5(**source, labels=targets, use_cache=False).logits
    losses = nn.functional.cross_entropy(logits.flatten(0, 1).float(), targets.flatten(), reduction="none")
    return (losses.view_as(targets).sum(1) / (targets >= 0).sum(1) * weights).sum()
