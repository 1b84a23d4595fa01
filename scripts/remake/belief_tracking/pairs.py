"""What the readers learn from: pairs of a sentence and a proposition, each with what the one does to the other."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from edgewise.modeling.breakpoint.configuration_breakpoint import UNKNOWN
from edgewise.modeling.breakpoint.heads.entailment.calibration import LabelledStory
from edgewise.modeling.breakpoint.heads.entailment.inputs import EntailmentInputs
from edgewise.modeling.breakpoint.heads.entailment.model import affirmative_labels

FOREIGN_PROPOSITIONS = 3


class Pairs(NamedTuple):
    """A story's T sentences and P propositions as token ids. The tables are [T, P].

    Attributes:
        labels: The belief after the sentence.
        is_change: The sentence makes the proposition true or false.
        is_offer: The sentence puts a slot's value forward, and does not set it.
        kept_weights: How often to draw a pair that changes nothing, offers included. The others have 0.
    """

    sentences: list[Tensor]
    propositions: list[Tensor]
    labels: Tensor
    is_change: Tensor
    is_offer: Tensor
    kept_weights: Tensor

    @property
    def is_labelled(self) -> Tensor:
        return self.is_change | (self.kept_weights > 0)


def labelled_story(
    inputs: EntailmentInputs, sentences: Sequence[str], propositions: Sequence[str], labels: Tensor
) -> LabelledStory:
    """As the reader's rules word it."""
    ids = inputs.sentence_ids(sentences), inputs.proposition_ids(propositions)
    affirmative = affirmative_labels(labels, inputs.is_negated(propositions))
    return LabelledStory(*ids, affirmative, inputs.bearings(sentences, 0, propositions))


def belief_pairs(stories: Sequence[LabelledStory], rng: random.Random) -> list[Pairs]:
    """Unknown propositions from other stories are added, since most sentences of a long text are about other things."""
    pairs = []
    for story in stories:
        others = [other for other in stories if other is not story]
        foreign = [rng.choice(other.propositions) for other in rng.sample(others, FOREIGN_PROPOSITIONS)]
        labels = nn.functional.pad(story.labels, (0, len(foreign)), value=UNKNOWN)
        extended = LabelledStory(story.sentences, story.propositions + foreign, labels)
        no_offers = torch.zeros_like(extended.is_change)
        pairs.append(Pairs(*extended[:3], extended.is_change, no_offers, extended.is_kept.float()))
    return pairs
