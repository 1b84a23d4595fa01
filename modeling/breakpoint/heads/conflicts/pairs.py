"""The processor's side of pairs of stories: the candidates for their conflict, its labels, and the result."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import torch
from torch import Tensor

from ....common.batches import pad
from ....common.errors import check_finite
from ...batch import Targets
from ...configuration_breakpoint import BreakpointConfig
from ...encoding.tokens import TextEncoder
from ...types import PairResult, Story, StoryExample, StoryResult


class Candidate(NamedTuple):
    """Two sentences of one story of a pair, which may be those in conflict."""

    story: int
    earlier: int
    later: int


class PairInputs:
    """What all ways to find a conflict share. Each adds a `batch`, which may have single stories among its pairs."""

    def __init__(self, config: BreakpointConfig, text: TextEncoder) -> None:
        self.config = config
        self.text = text

    def places(self, examples: Sequence[StoryExample]) -> list[tuple[int, int, int, int]]:
        """For each candidate: its example, its story among all those of the batch, and its two sentences."""
        places = []
        first_story = 0
        for index, example in enumerate(examples):
            stories = example["stories"]
            if len(stories) == 2:
                longest = max(len(story["sentences"]) for story in stories)
                self.config.check_limit("max_paired_sentences", longest, "sentences")
                places += [(index, first_story + story, first, last) for story, first, last in candidates_of(stories)]
            first_story += len(stories)
        return places

    def targets(self, examples: Sequence[StoryExample]) -> Targets:
        """Which candidates are right. Where only the story is labelled, any two of its sentences are."""
        is_right: list[bool] = []
        candidate_index = []
        for example in examples:
            if len(example["stories"]) != 2:
                continue
            first_candidate = len(is_right)
            faulty_story = None if example["plausible"] is None else 1 - example["plausible"]
            for story, earlier, later in candidates_of(example["stories"]):
                is_right.append(story == faulty_story and example["conflict"] in ([], [earlier, later]))
            candidate_index.append(range(first_candidate, len(is_right)))
        return {
            "conflicts": torch.tensor(is_right),
            "candidate_index": pad(candidate_index, fill=-1),
            "examples": torch.tensor(len(examples)),
        }

    def decode(
        self, stories: Sequence[Story], story_results: list[StoryResult], logits: Tensor
    ) -> tuple[PairResult, Tensor]:
        """The result of the pair with whose candidates `logits` start, and the logits of the pairs after it.

        The story with more of the probability is at fault, in its likeliest candidate.
        """
        candidates = candidates_of(stories)
        own_logits = logits[: len(candidates)]
        check_finite(own_logits)

        scored_by_story: tuple[list[tuple[float, Candidate]], ...] = ([], [])
        story_probabilities = [0.0, 0.0]
        for candidate, probability in zip(candidates, own_logits.softmax(0).tolist(), strict=True):
            scored_by_story[candidate.story].append((probability, candidate))
            story_probabilities[candidate.story] += probability

        faulty_story = int(story_probabilities[1] > story_probabilities[0])
        _, conflict = max(scored_by_story[faulty_story])
        result: PairResult = {
            "plausible": 1 - faulty_story,
            "conflict": [conflict.earlier, conflict.later],
            "score": min(1.0, story_probabilities[faulty_story]),  # Rounding can take the sum past 1.
            "stories": story_results,
        }
        return result, logits[len(candidates) :]


def candidates_of(stories: Sequence[Story]) -> list[Candidate]:
    """Every two sentences of each story, in the order of the model's `conflict_logits`."""
    candidates = []
    for story_index, story in enumerate(stories):
        for earlier, later in combinations(range(len(story["sentences"])), 2):
            candidates.append(Candidate(story_index, earlier, later))
    return candidates
