"""Fit how entailment becomes beliefs and values, and their scores, on stories that the adapters never saw."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from entailment_parts import entailment_parts
from pairs import Pairs
from torch import Tensor, nn

from edgewise.modeling import BreakpointForPropositionCls
from edgewise.modeling.breakpoint.configuration_breakpoint import FALSE, NO_LABEL, TRUE
from edgewise.modeling.breakpoint.english.subjects import FULLY, NOT_AT_ALL
from edgewise.modeling.breakpoint.heads.entailment.calibration import LabelledStory, refit
from edgewise.modeling.breakpoint.heads.entailment.model import KEEP, BeliefUpdate, initial_beliefs
from edgewise.modeling.breakpoint.slots.reader import slot_verdicts

# A value that is missed stays missed, which a fit to single pairs cannot see. This is added to the logit of true.
# It had the best F1, of 0, 0.7 and 1.4, on `benchmarks.beliefs.sgd_slots --split validation --dialogues 24`.
READINESS = 0.7


class PairTable(NamedTuple):
    """Stories side by side: entailment logits [T, P, 3], and the tables [T, P] of `BeliefUpdate.follow` and labels."""

    logits: Tensor
    is_read: Tensor
    bearings: Tensor
    labels: Tensor


class SlotTable(NamedTuple):
    """The logits [N, 3] of the slots' pairs, and which verdicts [N, 3] would leave each slot right."""

    logits: Tensor
    is_right: Tensor


@torch.no_grad()
def read_pairs(model: BreakpointForPropositionCls, stories: Sequence[LabelledStory]) -> PairTable:
    """The encoder's logits as a user gets them, with the gate's skipping."""
    head, encoder = entailment_parts(model)
    columns: list[tuple[Tensor, ...]] = []
    for story in stories:
        output = head.read_story(encoder, story.sentences, story.propositions, story.bearings)
        tables = output.entailment_logits, output.is_read, torch.tensor(story.bearings), story.labels
        columns += zip(*(table.unbind(1) for table in tables), strict=True)
    logits, is_read, bearings, labels = map(list, zip(*columns, strict=True))
    pad = nn.utils.rnn.pad_sequence
    return PairTable(pad(logits).float(), pad(is_read), pad(bearings), pad(labels, padding_value=NO_LABEL))


@torch.no_grad()
def read_slot_pairs(model: BreakpointForPropositionCls, stories: Sequence[Pairs]) -> SlotTable:
    """Offers are left out, since they are meant to lie between right and wrong."""
    head, encoder = entailment_parts(model)
    logits, labels, is_change = [], [], []
    for story in stories:
        bearings = np.where(story.is_labelled & ~story.is_offer, FULLY, NOT_AT_ALL)
        output = head.read_story(encoder, story.sentences, story.propositions, bearings)
        logits.append(output.entailment_logits[output.is_read])
        labels.append(story.labels[output.is_read])
        is_change.append(story.is_change[output.is_read])
    is_right = nn.functional.one_hot(torch.cat(labels)).bool()
    is_right[:, KEEP] = ~torch.cat(is_change)
    is_right[:, FALSE] |= torch.cat(labels) != TRUE  # To deny a value that a slot does not have changes nothing.
    return SlotTable(torch.cat(logits).float(), is_right)


def fit_update(update: BeliefUpdate, table: PairTable) -> None:
    """Fit both of its layers, where a processor's `calibrate` fits only the last."""
    update.eval()  # For the true gradient through its threshold.
    beliefs = initial_beliefs(table.labels.shape[1], table.labels.device)

    def compute_logits() -> Tensor:
        history = update.follow(beliefs, table.logits, table.is_read, table.bearings)
        return update.calibrated_logits(history).flatten(0, 1)

    refit(update, compute_logits, table.labels.flatten())


def fit_slot_calibration(table: SlotTable) -> tuple[float, float, float]:
    """The config's `slot_calibration` under which the right verdicts are likeliest."""
    settings = torch.tensor([1.0, 0.0, 0.0], requires_grad=True)
    optimizer = torch.optim.LBFGS([settings], max_iter=100, line_search_fn="strong_wolfe")

    def compute_loss() -> Tensor:
        optimizer.zero_grad()
        loss = -(slot_verdicts(table.logits, *settings) * table.is_right).sum(-1).log().mean()
        loss.backward()
        return loss

    optimizer.step(compute_loss)
    scale, true_bias, false_bias = settings.tolist()
    return round(scale, 3), round(true_bias + READINESS, 3), round(false_bias, 3)
