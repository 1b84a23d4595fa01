"""The reader's losses. Each gives one number a window."""

import torch
from torch import Tensor, nn

from .git_heads import MASKED_LOGIT
from .git_reader_inputs import NO_LABEL


def boundary_loss(logits: Tensor, is_right: Tensor) -> Tensor:
    """For the start or the end of a span, both [windows, tokens]. Any mention of the answer counts as right."""
    log_probabilities = logits.log_softmax(-1).masked_fill(~is_right, MASKED_LOGIT)
    has_label = is_right.any(-1)
    return torch.where(has_label, -log_probabilities.logsumexp(-1), 0)


def support_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The mean over the sentences that have a label. Both are [windows, sentences]."""
    has_label = labels != NO_LABEL
    losses = nn.functional.binary_cross_entropy_with_logits(
        logits, labels.clamp(min=0).float(), weight=has_label.float(), reduction="none"
    )
    return losses.sum(-1) / has_label.sum(-1).clamp(min=1)


def decoder_loss(logits: Tensor, answer_ids: Tensor) -> Tensor:
    """The negative log-probability of the whole answer, so that a yes weighs no more for being short."""
    losses = nn.functional.cross_entropy(
        logits.flatten(0, 1), answer_ids.flatten(), ignore_index=NO_LABEL, reduction="none"
    )
    return losses.view_as(answer_ids).sum(-1)
