"""Fit how entailment becomes beliefs, and the scores' calibration, on stories that the adapters never saw."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from entailment_parts import entailment_parts
from torch import Tensor, nn

from edgewise.modeling import BreakpointForPropositionCls
from edgewise.modeling.breakpoint.configuration_breakpoint import NO_LABEL
from edgewise.modeling.breakpoint.heads.entailment.calibration import LabelledStory, refit
from edgewise.modeling.breakpoint.heads.entailment.model import BeliefUpdate, initial_beliefs


class PairTable(NamedTuple):
    """Stories side by side: entailment logits [T, P, 3], which pairs were read [T, P], and labels [T, P]."""

    logits: Tensor
    is_read: Tensor
    labels: Tensor


@torch.no_grad()
def read_pairs(model: BreakpointForPropositionCls, stories: Sequence[LabelledStory]) -> PairTable:
    """The encoder's logits as a user gets them, with the gate's skipping."""
    head, encoder = entailment_parts(model)
    logits: list[Tensor] = []
    is_read: list[Tensor] = []
    labels: list[Tensor] = []
    for story in stories:
        output = head.read_story(encoder, story.sentences, story.propositions)
        logits.extend(output.entailment_logits.unbind(1))
        is_read.extend(output.is_read.unbind(1))
        labels.extend(story.labels.unbind(1))
    pad = nn.utils.rnn.pad_sequence
    return PairTable(pad(logits), pad(is_read), pad(labels, padding_value=NO_LABEL))


def fit_update(update: BeliefUpdate, table: PairTable) -> None:
    """Fit both of its layers, where a processor's `calibrate` fits only the last."""
    update.eval()  # For the true gradient through its threshold.
    beliefs = initial_beliefs(table.labels.shape[1], table.labels.device)
    refit(update, lambda: update(beliefs, table.logits, table.is_read)[0].flatten(0, 1), table.labels.flatten())
