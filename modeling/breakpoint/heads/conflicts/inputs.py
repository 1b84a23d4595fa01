"""The inputs of our own conflict head: what is known of each candidate without the encoder, and its NLI inputs."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple, TypedDict

import numpy as np
import torch
from torch import Tensor

from ....common.batches import pad
from ....common.errors import InputError
from ....text.subwords import FramedTokens
from ...encoding.cache import HostRows, group_rows
from ...encoding.tokens import Sentence, TextEncoder
from ...structure import PERSISTS
from ...types import Story, StoryExample
from .pairs import Candidate, PairInputs, candidates_of

# A sentence's length in words is capped, and divided so that it lies near the other features, which are 0 or 1.
MAX_LENGTH_FEATURE = 20
LENGTH_UNIT = 10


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


class ConflictInputs(PairInputs):
    """Makes the tensors of `ConflictHead`."""

    def batch(self, examples: Sequence[StoryExample]) -> ConflictTensors:
        window = self.config.window_size
        places = self.places(examples)
        features: list[PairFeatures] = []
        new_candidates = []
        nli_inputs = []
        for stories in (example["stories"] for example in examples if len(example["stories"]) == 2):
            for candidate, known in zip(candidates_of(stories), _pair_features(stories, self.text), strict=True):
                if known.is_new and "entailment" in self.config.conflict_evidence:
                    new_candidates.append(len(features))
                    nli_inputs.append(_nli_input(stories[candidate.story]["sentences"], candidate, self.text, window))
                features.append(known)

        persisting = [_persisting_propositions(story) for example in examples for story in example["stories"]]
        return {
            "places": torch.tensor(places),
            "features": torch.tensor(features, dtype=torch.float32),
            "persisting": pad(persisting, fill=-1, item_shape=(2,)),
            "new_candidates": torch.tensor(new_candidates, dtype=torch.long),
            "pairs": _padded_pairs(nli_inputs, self.text.subwords.pad_id),
        }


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
