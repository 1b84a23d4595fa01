"""Fit how verdicts become beliefs, and the scores' calibration, on stories that the adapters never saw."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from labelled_stories import LabelledStory
from torch import Tensor, nn

from edgewise.modeling.breakpoint.configuration_breakpoint import NO_LABEL
from edgewise.modeling.breakpoint.entailment_head import Propositions
from edgewise.modeling.breakpoint.entailment_update import BeliefUpdate, initial_beliefs

STEPS = 300
LEARNING_RATE = 0.02
# There are few stories, so the corrections are held near zero.
PENALTY = 0.003


class VerdictTable(NamedTuple):
    """Stories side by side: verdict logits [T, P, 3], which pairs were read [T, P], and labels [T, P]."""

    logits: Tensor
    is_judged: Tensor
    labels: Tensor


@torch.no_grad()
def read_verdicts(model: Any, stories: Sequence[LabelledStory]) -> VerdictTable:
    """The model's verdicts as a user gets them, with its skipping."""
    logits: list[Tensor] = []
    is_judged: list[Tensor] = []
    labels: list[Tensor] = []
    for story in stories:
        propositions = Propositions(story.propositions, model.encoder.encode_propositions(story.propositions))
        start = model.head.start(model.encoder, len(story.propositions))
        reading = model.head.read(model.encoder, start, story.sentences, propositions)
        logits.extend(reading.verdict_logits.unbind(1))
        is_judged.extend(reading.is_judged.unbind(1))
        labels.extend(story.labels.unbind(1))
    pad = nn.utils.rnn.pad_sequence
    return VerdictTable(pad(logits), pad(is_judged), pad(labels, padding_value=NO_LABEL))


def belief_logits(update: BeliefUpdate, table: VerdictTable) -> Tensor:
    """[T, P, 3]."""
    beliefs = initial_beliefs(table.labels.shape[1], table.labels.device)
    logits: Tensor = update(beliefs, table.logits, table.is_judged)[0]
    return logits


def fit_update(update: BeliefUpdate, table: VerdictTable) -> None:
    update.eval()  # For the true gradient through its threshold.
    optimizer = torch.optim.Adam(update.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, STEPS)
    for _ in range(STEPS):
        logits = belief_logits(update, table)
        loss = nn.functional.cross_entropy(logits.flatten(0, 1), table.labels.flatten(), ignore_index=NO_LABEL)
        penalty = sum(parameter.square().sum() for parameter in update.parameters())
        (loss + PENALTY * penalty).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
