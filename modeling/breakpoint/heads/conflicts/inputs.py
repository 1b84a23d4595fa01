"""The processor's side of pairs of stories: the candidates for their conflict, its labels, and the result."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple, TypedDict

import numpy as np
import torch
from torch import Tensor

from ....common.batches import pad
from ....common.errors import InputError, check_finite
from ....common.subwords import FramedTokens
from ...batch import Targets
from ...configuration_breakpoint import BreakpointConfig
from ...encoding.cache import HostRows, group_rows
from ...encoding.tokens import Sentence, TextEncoder
from ...structure import PERSISTS
from ...types import PairResult, Story, StoryExample, StoryResult

# A sentence's length in words is capped, and divided so that it lies near the other features, which are 0 or 1.
MAX_LENGTH_FEATURE = 20
LENGTH_UNIT = 10


class Candidate(NamedTuple):
    """Two sentences of one story of a pair, which may be those in conflict."""

    story: int
    earlier: int
    later: int


class PairFeatures(NamedTuple):
    """What is known of a candidate without the encoder. The order is that of the checkpoints' weights.

    The other story is sound, so two sentences that it also has, in this order, are unlikely to be at fault. A pair
    that it lacks is called new.
    """

    is_new: bool
    is_adjacent: bool
    ends_story: bool
    earlier_is_unshared: bool
    later_is_unshared: bool
    shares_words: bool
    is_new_and_shares_words: bool
    earlier_length_if_new: float
    later_length_if_new: float


class SentencePairs(TypedDict):
    """N pairs of sentences, each as one row of K tokens for the backbone's NLI head."""

    input_ids: Tensor  # [N, K]
    type_ids: Tensor  # [N, K]
    lengths: Tensor  # [N]
    rows_by_length: Tensor  # [N], in groups of like length
    host: HostRows


class ConflictTensors(TypedDict):
    """The C candidates of a batch of B stories, of which N are new."""

    places: Tensor  # [C, 4] of example, story in the batch, earlier sentence and later sentence
    features: Tensor  # [C, 9], the `PairFeatures`
    persisting: Tensor  # [B, constraints, 2] of the propositions that are an effect and a precondition
    new_candidates: Tensor  # [N], if the config has entailment as evidence
    pairs: SentencePairs  # their sentences


class ConflictInputs:
    """Makes the tensors of `ConflictHead`, and reads its logits. A batch may have single stories among its pairs."""

    def __init__(self, config: BreakpointConfig, text: TextEncoder) -> None:
        self.config = config
        self.text = text

    def batch(self, examples: Sequence[StoryExample]) -> ConflictTensors:
        window = self.config.window_size
        places: list[tuple[int, int, int, int]] = []
        features = []
        new_candidates = []
        nli_inputs = []
        persisting: list[list[list[int]]] = []
        for example_index, example in enumerate(examples):
            stories = example["stories"]
            first_story = len(persisting)
            persisting += [_persisting_propositions(story) for story in stories]
            if len(stories) != 2:
                continue
            longest = max(len(story["sentences"]) for story in stories)
            self.config.check_limit("max_paired_sentences", longest, "sentences")

            for candidate, pair_features in zip(
                candidates_of(stories), _pair_features(stories, self.text), strict=True
            ):
                places.append((example_index, first_story + candidate.story, candidate.earlier, candidate.later))
                features.append(pair_features)
                if pair_features.is_new and "entailment" in self.config.conflict_evidence:
                    new_candidates.append(len(places) - 1)
                    nli_inputs.append(_nli_input(stories[candidate.story]["sentences"], candidate, self.text, window))

        return {
            "places": torch.tensor(places),
            "features": torch.tensor(features, dtype=torch.float32),
            "persisting": pad(persisting, fill=-1, item_shape=(2,)),
            "new_candidates": torch.tensor(new_candidates, dtype=torch.long),
            "pairs": _padded_pairs(nli_inputs, self.text.subwords.pad_id),
        }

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


def _padded_pairs(pairs: Sequence[FramedTokens], pad_id: int) -> SentencePairs:
    input_ids = pad([pair.ids for pair in pairs], pad_id)
    lengths = [len(pair.ids) for pair in pairs]
    rows_by_length, group_shapes = group_rows(lengths)
    return {
        "input_ids": input_ids,
        "type_ids": pad([pair.type_ids for pair in pairs]),
        "lengths": torch.tensor(lengths, dtype=torch.long),
        "rows_by_length": torch.tensor(rows_by_length, dtype=torch.long),
        "host": HostRows(input_ids.numpy(), np.array(lengths), group_shapes),
    }


def _persisting_propositions(story: Story) -> list[list[int]]:
    return [constraint["propositions"] for constraint in story["constraints"] if constraint["kind"] == PERSISTS]


def _pair_features(stories: Sequence[Story], text: TextEncoder) -> list[PairFeatures]:
    """One for each of `candidates_of(stories)`."""
    ordered_pairs = [set(combinations(story["sentences"], 2)) for story in stories]
    features = []
    for story, earlier_index, later_index in candidates_of(stories):
        sentences = stories[story]["sentences"]
        other_sentences = stories[1 - story]["sentences"]
        earlier = sentences[earlier_index]
        later = sentences[later_index]
        is_new = (earlier, later) not in ordered_pairs[1 - story]
        shares_words = _share_a_content_word(text.sentence(earlier), text.sentence(later))
        features.append(
            PairFeatures(
                is_new=is_new,
                is_adjacent=later_index == earlier_index + 1,
                ends_story=later_index == len(sentences) - 1,
                earlier_is_unshared=earlier not in other_sentences,
                later_is_unshared=later not in other_sentences,
                shares_words=shares_words,
                is_new_and_shares_words=is_new and shares_words,
                earlier_length_if_new=is_new * _length_feature(text.sentence(earlier)),
                later_length_if_new=is_new * _length_feature(text.sentence(later)),
            )
        )
    return features


def _share_a_content_word(earlier: Sentence, later: Sentence) -> bool:
    """First words do not count: they are mostly the subject, which a whole story shares."""
    shared = set(earlier.keys[1:]) & set(later.keys[1:])
    return bool(shared - {None})


def _length_feature(sentence: Sentence) -> float:
    return min(len(sentence.keys), MAX_LENGTH_FEATURE) / LENGTH_UNIT


def _nli_input(sentences: Sequence[str], candidate: Candidate, text: TextEncoder, window: int) -> FramedTokens:
    """The earlier sentence as premise and the later as hypothesis, without their breakpoints."""
    premise = text.sentence(sentences[candidate.earlier]).ids[:-1]
    hypothesis = text.sentence(sentences[candidate.later]).ids[:-1]
    framed = text.subwords.frame(premise, hypothesis)
    if len(framed.ids) > window:
        raise InputError(
            f"sentences {candidate.earlier} and {candidate.later} together do not fit the encoder's window of "
            f"{window} tokens"
        )
    return framed
