"""A subject's life as a chain of states, one after each sentence: its loss, and beliefs that agree along one path.

The states are `NOT_YET`, `GONE`, and then those in which the subject exists: `SOMEWHERE`, and one for each of K places.
Before the first sentence it is `NOT_YET`, so a subject that is there from the start is created by that sentence.
"""

from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ...losses import MASKED_LOGIT

NOT_YET = 0
GONE = 1
SOMEWHERE = 2
FIRST_PLACE = 3

# Gold states that are no state of the chain.
UNLISTED_PLACE = -1  # It exists, at a place that no proposition names.
UNLABELLED = -2

_IGNORED = -100  # what PyTorch's cross-entropy skips


class Change(IntEnum):
    """What a sentence does to a subject. Those that start from the same kind of state share a softmax."""

    WAIT = 0
    CREATE = 1
    STAY_GONE = 2
    RETURN = 3
    STAY = 4
    MOVE = 5
    DESTROY = 6


class ChainScores(NamedTuple):
    """Log-probabilities for E subjects and T sentences.

    Attributes:
        changes: [E, T, 7], of each `Change` given the state before.
        arrivals: [E, T, 1 + K], of `SOMEWHERE` and each place, given that the subject is created or moved.
    """

    changes: Tensor
    arrivals: Tensor


def normalize_changes(logits: Tensor) -> Tensor:
    """From logits [..., 7] to log-probabilities, among the changes that each kind of state allows."""
    groups = logits.tensor_split([Change.STAY_GONE, Change.STAY], dim=-1)
    return torch.cat([group.log_softmax(-1) for group in groups], dim=-1)


def chain_losses(scores: ChainScores, gold_states: Tensor) -> Tensor:
    """[E, T]: the negative log-likelihood of each step of `gold_states` [E, T], and zero where it is not known."""
    previous_states = nn.functional.pad(gold_states[:, :-1], (1, 0), value=NOT_YET)
    changes = _change_between(previous_states, gold_states)
    is_known = (previous_states != UNLABELLED) & (gold_states != UNLABELLED)
    change_targets = changes.masked_fill(~is_known, _IGNORED)

    arrives = is_known & (gold_states >= SOMEWHERE) & (gold_states != previous_states)
    arrival_targets = (gold_states - SOMEWHERE).masked_fill(~arrives, _IGNORED)

    change_losses = nn.functional.nll_loss(scores.changes.transpose(1, 2), change_targets, reduction="none")
    arrival_losses = nn.functional.nll_loss(scores.arrivals.transpose(1, 2), arrival_targets, reduction="none")
    # A place that the story never names cannot be learned.
    return change_losses + arrival_losses * (arrival_losses < -MASKED_LOGIT / 2)


@torch.compiler.disable  # Its loops would be compiled again for every length of story.
@torch.no_grad()
def best_path_scores(scores: ChainScores, is_sentence: Tensor) -> Tensor:
    """[E, T, 3 + K]: the score of the best path through each state. Each sentence's highest lies on the best of all.

    Args:
        scores: The chain's log-probabilities.
        is_sentence: [E, T], false in the padding.
    """
    num_subjects, num_sentences, num_arrivals = scores.arrivals.shape
    states = torch.arange(SOMEWHERE + num_arrivals, device=is_sentence.device)
    changes = _change_between(states[:, None], states[None, :])  # [from, to]
    arrives = (states[None, :] >= SOMEWHERE) & (states[None, :] != states[:, None])
    is_possible = _is_possible(states[:, None], states[None, :])

    # The likeliest place costs nothing. Otherwise doubt about where a subject went would argue that it stayed.
    arrival_scores = scores.arrivals - scores.arrivals.amax(-1, keepdim=True)
    arrival_scores = nn.functional.pad(arrival_scores, (SOMEWHERE, 0))  # [E, T, states]

    def transitions_at(step: int) -> Tensor:
        """[E, from, to]. In the padding every transition is free."""
        transitions = scores.changes[:, step, changes] + arrival_scores[:, step, None, :] * arrives
        return transitions.masked_fill(~is_possible, MASKED_LOGIT) * is_sentence[:, step, None, None]

    best_before = arrival_scores.new_full((num_subjects, len(states)), MASKED_LOGIT)
    best_before[:, NOT_YET] = 0
    path_scores = []
    for step in range(num_sentences):
        best_before = (best_before[:, :, None] + transitions_at(step)).amax(1)
        path_scores.append(best_before)

    best_after = torch.zeros_like(best_before)
    for step in range(num_sentences - 1, 0, -1):
        best_after = (transitions_at(step) + best_after[:, None, :]).amax(2)
        path_scores[step - 1] = path_scores[step - 1] + best_after
    return torch.stack(path_scores, dim=1)


def _change_between(before: Tensor, after: Tensor) -> Tensor:
    exists_after = (after != NOT_YET) & (after != GONE)
    from_not_yet = torch.where(exists_after, Change.CREATE, Change.WAIT)
    from_gone = torch.where(exists_after, Change.RETURN, Change.STAY_GONE)
    stay_or_move = torch.where(after == before, Change.STAY, Change.MOVE)
    from_existing = torch.where(exists_after, stay_or_move, Change.DESTROY)
    return torch.where(before == NOT_YET, from_not_yet, torch.where(before == GONE, from_gone, from_existing))


def _is_possible(before: Tensor, after: Tensor) -> Tensor:
    """Only what has existed can be gone, and it never again is `NOT_YET`."""
    return torch.where(before == NOT_YET, after != GONE, after != NOT_YET)
