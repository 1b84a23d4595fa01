"""Fitting the gate's threshold and the scores on labelled stories that the encoder was not trained on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ...batch import Array
from ...configuration_breakpoint import FALSE, NO_LABEL, TRUE, UNKNOWN

MIN_LABELS = 50  # Fewer say too little about the scores to be worth a change.
MIN_CHANGES = 20  # With fewer, a single one would set the gate's threshold.
MIN_GATE_RECALL = 0.95  # The share of changes that a gate must let through, as the fast ready-made reader's does.

STEPS = 300
LEARNING_RATE = 0.02
MIN_PENALTY = 0.003  # on the squared distance of the weights from where they started


class LabelledStory(NamedTuple):
    """T sentences and P propositions as token ids, with the labels [T, P] and any `bearings` [T, P] of the rules."""

    sentences: list[Tensor]
    propositions: list[Tensor]
    labels: Tensor
    bearings: Array | None = None

    @property
    def earlier_labels(self) -> Tensor:
        """[T, P]: each belief before each sentence."""
        return torch.cat([torch.full_like(self.labels[:1], UNKNOWN), self.labels[:-1]])

    @property
    def is_change(self) -> Tensor:
        """[T, P]: the sentence makes the proposition true or false."""
        is_settled = (self.labels == TRUE) | (self.labels == FALSE)
        return is_settled & (self.labels != self.earlier_labels)

    @property
    def is_kept(self) -> Tensor:
        """[T, P]: the sentence leaves the belief as it was."""
        return (self.labels != NO_LABEL) & (self.labels == self.earlier_labels)


def threshold_for_recall(
    relevance_logits: Sequence[Tensor], stories: Sequence[LabelledStory], recall: float
) -> float | None:
    """The `skip_threshold` at which that share of the stories' changes is still read, or None if they have too few.

    Args:
        relevance_logits: The gate's [T, P] for each story.
        stories: The stories.
        recall: The share.
    """
    logits_of_changes = []
    for logits, story in zip(relevance_logits, stories, strict=True):
        logits_of_changes.append(logits[story.is_change])
    probabilities = torch.cat(logits_of_changes).detach().sigmoid()
    if len(probabilities) < MIN_CHANGES:
        return None
    return round(float(probabilities.quantile(1 - recall)), 4)


@torch.enable_grad()
def refit(layers: nn.Module, compute_logits: Callable[[], Tensor], labels: Tensor) -> None:
    """Lower the cross-entropy of some logits, in place. The fewer the labels, the nearer the weights stay as they are.

    Args:
        layers: What to fit. If only some of their weights are trainable, as under PEFT, only those are fitted, since
            only those are saved.
        compute_logits: Gives [N, 3], through those layers.
        labels: [N], with `NO_LABEL` where there is none.
    """
    was_frozen = not any(weight.requires_grad for weight in layers.parameters())
    if was_frozen:
        layers.requires_grad_(True)
    weights = [weight for weight in layers.parameters() if weight.requires_grad]
    starts = [weight.detach().clone() for weight in weights]
    penalty = max(MIN_PENALTY, 1 / int((labels != NO_LABEL).sum()))

    optimizer = torch.optim.Adam(weights, LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, STEPS)
    for _ in range(STEPS):
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(compute_logits(), labels, ignore_index=NO_LABEL)
        for weight, start in zip(weights, starts, strict=True):
            loss = loss + penalty * (weight - start).square().sum()
        torch.autograd.backward(loss)
        optimizer.step()
        schedule.step()
    optimizer.zero_grad()
    if was_frozen:
        layers.requires_grad_(False)
