"""Teach the backbone's adapters what one sentence does to a belief."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from entailment_parts import entailment_parts
from pairs import Pairs
from torch import Tensor, nn

from edgewise.modeling import BreakpointForPropositionCls
from edgewise.modeling.breakpoint.configuration_breakpoint import LABELS, TRUE
from edgewise.modeling.breakpoint.heads.entailment.encoder import EntailmentEncoder
from edgewise.modeling.breakpoint.heads.entailment.model import KEEP

WARMUP_STEPS = 10
STEPS_PER_SAVE = 50
TEACHER_WEIGHT = 0.5
OFFER_PROBABILITY = 0.2  # Too little for a belief, and enough for the slot reader to keep the value in mind.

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
    stories: Sequence[Pairs],
    schedule: Schedule,
    progress_file: Path,
    teacher: Sequence[PairLogits] | None = None,
) -> list[PairLogits]:
    """Train on single pairs, so that a step reads only the few pairs that teach the most.

    Args:
        model: With its gate trained.
        stories: One for each step.
        schedule: The steps' size.
        progress_file: A run that was stopped goes on from it.
        teacher: Another reader's logits at each step.

    Returns:
        The model's logits at each step.
    """
    parameters = {name: weight for name, weight in model.encoder.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(parameters.values(), schedule.learning_rate, betas=(0.9, 0.98), fused=True)
    history: list[PairLogits] = []
    if progress_file.exists():
        weights, optimizer_state, saved_history = torch.load(progress_file)
        model.encoder.load_state_dict(weights, strict=False)
        optimizer.load_state_dict(optimizer_state)
        history = [PairLogits(*each) for each in saved_history]

    _, encoder = entailment_parts(model)
    recent_losses = []
    for step in range(len(history), len(stories)):
        torch.manual_seed(step)
        story = stories[step]
        is_read = _sample_pairs(model, story, schedule)
        logits = _read_pairs(encoder, story, is_read)
        loss = _label_loss(logits, story, is_read)
        recent_losses.append(loss.item())
        if teacher is not None:
            loss = loss + TEACHER_WEIGHT * _teacher_loss(logits, teacher[step], is_read)
        loss.backward()
        nn.utils.clip_grad_norm_(parameters.values(), 1.0)
        rate = min((step + 1) / WARMUP_STEPS, 1 - step / len(stories))
        optimizer.param_groups[0]["lr"] = schedule.learning_rate * rate
        optimizer.step()
        optimizer.zero_grad()

        history.append(PairLogits(torch.zeros(*is_read.shape, len(LABELS)), is_read))
        history[-1].logits[is_read] = logits.detach().float()
        if len(history) % STEPS_PER_SAVE == 0:
            logger.info("step %d of %d: loss %.3f", len(history), len(stories), sum(recent_losses) / len(recent_losses))
            recent_losses.clear()
            partial = progress_file.with_suffix(".partial")
            torch.save((parameters, optimizer.state_dict(), list(map(tuple, history))), partial)
            partial.replace(progress_file)
    return history


@torch.no_grad()
def _sample_pairs(model: BreakpointForPropositionCls, story: Pairs, schedule: Schedule) -> Tensor:
    """[T, P]. Pairs that keep a belief are drawn more often where they look like a change."""
    head, encoder = entailment_parts(model)
    relevance = head.relevance_logits(encoder, story.sentences, story.propositions).sigmoid()
    is_drawn = torch.zeros(relevance.numel(), dtype=torch.bool)
    for weights, count in (
        (story.is_change.float(), schedule.num_changes),
        (story.kept_weights * relevance.sqrt(), schedule.num_kept),
    ):
        count = min(count, int(weights.count_nonzero()))
        if count:
            is_drawn[weights.flatten().multinomial(count)] = True
    return is_drawn.view_as(relevance)


def _read_pairs(encoder: EntailmentEncoder, story: Pairs, is_read: Tensor) -> Tensor:
    """The logits [pairs, 3], in the order of the sentences. What comes after the last pair is not encoded."""
    rows, columns = is_read.nonzero().T.tolist()
    asked = sorted(set(columns))
    uses_bfloat16 = encoder.stack.layer[0].output.dense.weight.dtype == torch.bfloat16
    with torch.autocast("cpu", torch.bfloat16, enabled=uses_bfloat16):
        states = encoder.encode_propositions([story.propositions[column] for column in asked])
        asked_states: list[list[Tensor]] = [[] for _ in range(rows[-1] + 1)]
        for row, column in zip(rows, columns, strict=True):
            asked_states[row].append(states[asked.index(column)])
        logits: Tensor = encoder(story.sentences[: len(asked_states)], asked_states, encoder.empty_memory()).logits
    return logits


def _label_loss(logits: Tensor, story: Pairs, is_read: Tensor) -> Tensor:
    """Where a belief stays, it is as right to say it again as to keep it."""
    is_right = nn.functional.one_hot(story.labels[is_read], len(LABELS)).bool()
    is_right[:, KEEP] = ~story.is_change[is_read]
    log_probabilities = logits.float().log_softmax(-1)
    right = log_probabilities.masked_fill(~is_right, -torch.inf).logsumexp(-1)
    return -torch.lerp(right, log_probabilities[:, TRUE], OFFER_PROBABILITY * story.is_offer[is_read]).mean()


def _teacher_loss(logits: Tensor, teacher: PairLogits, is_read: Tensor) -> Tensor:
    """The cross-entropy against the teacher's probabilities, on the pairs that both have read."""
    losses = nn.functional.cross_entropy(logits, teacher.logits[is_read].softmax(-1), reduction="none")
    return (losses * teacher.is_read[is_read]).mean()
