"""From probabilities to the beliefs of a result, each with the sentence from which it has stood."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from .configuration_breakpoint import LABELS, UNKNOWN
from .structure import unread_indices
from .types import Belief

NEVER_DECIDED = -1
# An unread sentence may have changed anything, so the beliefs after it keep this share. No score then exceeds a half.
CONFIDENCE_AFTER_UNREAD = 0.25


class BeliefRow(NamedTuple):
    """The beliefs about P propositions at one point of a story.

    Attributes:
        probabilities: [P, 3], on the CPU.
        since: [P], the sentence at which each label last changed, or `NEVER_DECIDED`.
    """

    probabilities: Tensor
    since: Tensor

    @classmethod
    def before_the_story(cls, num_propositions: int) -> Self:
        """The row in which everything is surely unknown."""
        labels = torch.full((num_propositions,), UNKNOWN)
        probabilities = nn.functional.one_hot(labels, len(LABELS)).float()
        return cls(probabilities, torch.full((num_propositions,), NEVER_DECIDED))

    def joined(self, other: Self) -> Self:
        """A row with the propositions of another row after these."""
        return type(self)(torch.cat([self.probabilities, other.probabilities]), torch.cat([self.since, other.since]))

    def as_beliefs(self, propositions: Sequence[str], evidence: bool) -> list[Belief]:
        """The row as a result has it. With `evidence`, each belief also has all three `probabilities`."""
        labels = self.probabilities.argmax(-1).tolist()
        columns = zip(propositions, labels, self.probabilities.tolist(), self.since.tolist(), strict=True)
        beliefs = []
        for proposition, label, probabilities, since in columns:
            belief: Belief = {
                "proposition": proposition,
                "label": LABELS[label],
                "score": probabilities[label],
                "since": None if since == NEVER_DECIDED else since,
            }
            if evidence:
                belief["probabilities"] = dict(zip(LABELS, probabilities, strict=True))
            beliefs.append(belief)
        return beliefs


def with_doubt(probabilities: Tensor, readable: Sequence[str]) -> Tensor:
    """The probabilities [T, P, 3], nearer to even after each unread sentence. No label changes."""
    unread = unread_indices(readable)
    if not unread:
        return probabilities
    doubted = probabilities.clone()
    doubted[unread] = CONFIDENCE_AFTER_UNREAD * probabilities[unread] + (1 - CONFIDENCE_AFTER_UNREAD) / len(LABELS)
    return doubted


def belief_rows(probabilities: Tensor, earlier: BeliefRow | None = None, first_sentence: int = 0) -> list[BeliefRow]:
    """A row for each sentence, from the probabilities [T, P, 3] of a story, or of its part after an `earlier` row."""
    probabilities = probabilities.cpu()
    earlier = earlier or BeliefRow.before_the_story(probabilities.shape[1])
    labels = torch.cat([earlier.probabilities[None], probabilities]).argmax(-1)  # [1 + T, P]
    sentence_indices = first_sentence + torch.arange(len(probabilities))[:, None]
    since = torch.where(labels[1:] != labels[:-1], sentence_indices, earlier.since).cummax(0).values
    return [BeliefRow(*row) for row in zip(probabilities, since, strict=True)]
