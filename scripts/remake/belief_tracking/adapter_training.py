"""Teach the backbone's adapters what one sentence does to a belief."""

import logging
import random
from collections.abc import Sequence
from typing import NamedTuple

import torch
from entailment_parts import entailment_parts
from torch import Tensor, nn

from edgewise.modeling import BreakpointForPropositionCls
from edgewise.modeling.breakpoint.configuration_breakpoint import LABELS
from edgewise.modeling.breakpoint.heads.entailment.calibration import LabelledStory
from edgewise.modeling.breakpoint.heads.entailment.encoder import EntailmentEncoder
from edgewise.modeling.breakpoint.heads.entailment.model import KEEP

WARMUP_STEPS = 10
STEPS_PER_LOG = 20
TEACHER_WEIGHT = 0.5

logger = logging.getLogger(__name__)


class Schedule(NamedTuple):
    """A step takes a new story, and from it so many pairs that change a belief and so many that keep it."""

    num_steps: int
    learning_rate: float
    num_changes: int
    num_kept: int


class PairLogits(NamedTuple):
    """The logits [T, P, 3] that a reader gave a story's pairs, and which pairs [T, P] it read."""

    logits: Tensor
    is_read: Tensor


def train_adapters(
    model: BreakpointForPropositionCls,
    stories: Sequence[LabelledStory],
    schedule: Schedule,
    rng: random.Random,
    teacher: Sequence[PairLogits] | None = None,
) -> list[PairLogits]:
    """Train on single pairs, so that a step reads only the few pairs that teach the most.

    Returns:
        The model's logits on each story, as it gave them in training. A story that was not drawn has none.
    """
    parameters = [parameter for parameter in model.encoder.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(parameters, schedule.learning_rate, betas=(0.9, 0.98), fused=True)
    order = rng.sample(range(len(stories)), schedule.num_steps)
    decay = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / WARMUP_STEPS, 1 - step / len(order))
    )

    _, encoder = entailment_parts(model)
    story_logits = []
    for story in stories:
        no_pairs = torch.zeros_like(story.is_change)
        story_logits.append(PairLogits(torch.zeros(*no_pairs.shape, len(LABELS)), no_pairs))
    recent_losses = []
    for step, index in enumerate(order, start=1):
        story = stories[index]
        is_read = _sample_pairs(model, story, schedule)
        logits = _read_pairs(encoder, story, is_read)
        loss = _label_loss(logits, story, is_read)
        recent_losses.append(loss.item())
        if teacher is not None:
            loss = loss + TEACHER_WEIGHT * _teacher_loss(logits, teacher[index], is_read)
        loss.backward()
        nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        decay.step()

        story_logits[index].logits[is_read] = logits.detach()
        story_logits[index].is_read.copy_(is_read)
        if step % STEPS_PER_LOG == 0:
            logger.info("step %d of %d: loss %.3f", step, len(order), sum(recent_losses) / len(recent_losses))
            recent_losses.clear()
    return story_logits


@torch.no_grad()
def _sample_pairs(model: BreakpointForPropositionCls, story: LabelledStory, schedule: Schedule) -> Tensor:
    """[T, P]. Pairs that keep a belief are drawn more often where they look like a change."""
    head, encoder = entailment_parts(model)
    relevance = head.relevance_logits(encoder, story.sentences, story.propositions).sigmoid()
    is_drawn = torch.zeros(relevance.numel(), dtype=torch.bool)
    for weights, count in (
        (story.is_change.float(), schedule.num_changes),
        (story.is_kept * relevance.sqrt(), schedule.num_kept),
    ):
        count = min(count, int(weights.count_nonzero()))
        if count:
            is_drawn[weights.flatten().multinomial(count)] = True
    return is_drawn.view_as(relevance)


def _read_pairs(encoder: EntailmentEncoder, story: LabelledStory, is_read: Tensor) -> Tensor:
    """The logits [pairs, 3], in the order of the sentences."""
    uses_bfloat16 = encoder.stack.layer[0].output.dense.weight.dtype == torch.bfloat16
    with torch.autocast("cpu", torch.bfloat16, enabled=uses_bfloat16):
        states = encoder.encode_propositions(story.propositions)
        asked_states = []
        for row in is_read:
            asked_states.append([states[column] for column in row.nonzero()[:, 0].tolist()])
        logits: Tensor = encoder(story.sentences, asked_states, encoder.empty_memory()).logits
    return logits


def _label_loss(logits: Tensor, story: LabelledStory, is_read: Tensor) -> Tensor:
    """Where a belief stays, it is as right to say it again as to keep it."""
    is_right = nn.functional.one_hot(story.labels[is_read], len(LABELS)).bool()
    is_right[:, KEEP] = story.is_kept[is_read]
    return (logits.logsumexp(-1) - logits.masked_fill(~is_right, -torch.inf).logsumexp(-1)).mean()


def _teacher_loss(logits: Tensor, teacher: PairLogits, is_read: Tensor) -> Tensor:
    """The cross-entropy against the teacher's probabilities, on the pairs that both have read."""
    losses = nn.functional.cross_entropy(logits, teacher.logits[is_read].softmax(-1), reduction="none")
    return (losses * teacher.is_read[is_read]).mean()
