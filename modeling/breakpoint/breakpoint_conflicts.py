"""Which of two stories has a conflict, and between which sentences."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..common.batches import pad
from ..common.errors import InputError
from ..common.subwords import FramedTokens
from .breakpoint_cache import HostRows, plan_groups
from .breakpoint_encoder import BreakpointEncoder
from .breakpoint_text import Sentence, TextEncoder
from .configuration_breakpoint import FALSE, TRUE, BreakpointConfig
from .structure import PERSISTS

# A sentence's length in words is capped, and divided so that it lies near the other features, which are 0 or 1.
MAX_LENGTH_FEATURE = 20
LENGTH_UNIT = 10

# How fast each kind of evidence learns. Under Adam a score moves with the number and the spread of its features, so
# the few small ones are scaled up, and the three encoder widths of the breakpoints down.
POSITION_SCALE = 4
BREAKPOINTS_SCALE = 0.025
BELIEFS_SCALE = 4
ENTAILMENT_SCALE = 1.5
NUM_CLASH_FEATURES = 2  # the strongest clash, and all of them together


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


def candidates_of(stories: Sequence[Mapping[str, Any]]) -> list[Candidate]:
    """Every two sentences of each story, in the order of the model's `conflict_logits`."""
    candidates = []
    for story_index, story in enumerate(stories):
        for earlier, later in combinations(range(len(story["sentences"])), 2):
            candidates.append(Candidate(story_index, earlier, later))
    return candidates


def conflict_inputs(
    examples: Sequence[Mapping[str, Any]], text: TextEncoder, window: int, config: BreakpointConfig
) -> dict[str, Any]:
    """The inputs of `ConflictHead` for a batch of B stories with C candidates, of which N are new.

    Returns:
        `places` [C, 4] of example, story in the batch, earlier and later sentence; `features` [C, 9]; `persisting`
        [B, K, 2] of the constraints' effects and preconditions; and for entailment, the `new_candidates` [N], and
        as `pairs` the arguments of the encoder's `entailment`.
    """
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
        config.check_limit("max_paired_sentences", longest, "sentences")

        for candidate, pair_features in zip(candidates_of(stories), _pair_features(stories, text), strict=True):
            places.append((example_index, first_story + candidate.story, candidate.earlier, candidate.later))
            features.append(pair_features)
            if pair_features.is_new and "entailment" in config.conflict_evidence:
                new_candidates.append(len(places) - 1)
                nli_inputs.append(_nli_input(stories[candidate.story]["sentences"], candidate, text, window))

    return {
        "places": torch.tensor(places),
        "features": torch.tensor(features, dtype=torch.float32),
        "persisting": pad(persisting, fill=-1, item_shape=(2,)),
        "new_candidates": torch.tensor(new_candidates, dtype=torch.long),
        "pairs": _padded_pairs(nli_inputs, text.subwords.pad_id),
    }


def _padded_pairs(pairs: Sequence[FramedTokens], pad_id: int) -> dict[str, Any]:
    input_ids = pad([pair.ids for pair in pairs], pad_id)
    lengths = [len(pair.ids) for pair in pairs]
    rows_by_length, group_shapes = plan_groups(lengths)
    return {
        "input_ids": input_ids,
        "type_ids": pad([pair.type_ids for pair in pairs]),
        "lengths": torch.tensor(lengths, dtype=torch.long),
        "rows_by_length": torch.tensor(rows_by_length, dtype=torch.long),
        "host": HostRows(input_ids.numpy(), np.array(lengths), group_shapes),
    }


def _persisting_propositions(story: Mapping[str, Any]) -> list[list[int]]:
    return [constraint["propositions"] for constraint in story["constraints"] if constraint["kind"] == PERSISTS]


def _pair_features(stories: Sequence[Mapping[str, Any]], text: TextEncoder) -> list[PairFeatures]:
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


class ConflictHead(nn.Module):
    """Scores each candidate by the sum of a linear score for each kind of evidence in the config."""

    def __init__(self, encoder: BreakpointEncoder, config: BreakpointConfig) -> None:
        super().__init__()
        self.position = LinearEvidence(len(PairFeatures._fields), POSITION_SCALE)
        self.breakpoints = None
        self.beliefs = None
        self.entailment = None
        if "breakpoints" in config.conflict_evidence:
            self.breakpoints = LinearEvidence(3 * encoder.size, BREAKPOINTS_SCALE)
        if "beliefs" in config.conflict_evidence:
            self.beliefs = LinearEvidence(NUM_CLASH_FEATURES, BELIEFS_SCALE)
        if "entailment" in config.conflict_evidence:
            self.entailment = LinearEvidence(encoder.backbone.config.num_labels + encoder.size, ENTAILMENT_SCALE)

    def features(
        self, encoder: BreakpointEncoder, sentences: Tensor, logits: Tensor, inputs: Mapping[str, Any]
    ) -> dict[str, Tensor]:
        """Each kind of evidence, with a row for each candidate.

        Args:
            encoder: The model's, for its NLI head.
            sentences: [B, T, D], the mean state of each sentence.
            logits: [B, T, P, 3], the beliefs.
            inputs: From `conflict_inputs`.
        """
        _, stories, earlier, later = inputs["places"].unbind(1)
        features = {"position": inputs["features"]}
        if self.breakpoints is not None:
            first = nn.functional.layer_norm(sentences[stories, earlier], (encoder.size,))
            second = nn.functional.layer_norm(sentences[stories, later], (encoder.size,))
            features["breakpoints"] = torch.cat([first, second, first * second], dim=-1)
        if self.beliefs is not None:
            clashes = _clashes(logits.detach(), inputs["persisting"])
            features["beliefs"] = clashes[stories, earlier, later]
        if self.entailment is not None and len(inputs["new_candidates"]) > 0:
            nli_features = encoder.entailment(**inputs["pairs"])
            zeros = nli_features.new_zeros(len(stories), nli_features.shape[-1])
            features["entailment"] = zeros.index_copy(0, inputs["new_candidates"], nli_features)
        return features

    def forward(self, features: Mapping[str, Tensor]) -> Tensor:
        """[C], a logit for each candidate."""
        scores = [self.get_submodule(kind)(values) for kind, values in features.items()]
        return torch.stack(scores).sum(0)


class LinearEvidence(nn.Module):
    """A linear score that starts at zero, and learns `scale` times as fast as a plain one."""

    def __init__(self, num_features: int, scale: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(num_features))
        self.scale = scale

    def reset_parameters(self) -> None:
        nn.init.zeros_(self.weight)

    def forward(self, features: Tensor) -> Tensor:
        return (features.to(self.weight.dtype) @ self.weight).float() * self.scale


def _clashes(logits: Tensor, persisting: Tensor) -> Tensor:
    """[B, T, T, 2]: how surely an effect of one sentence denies a precondition of another, at most and in all."""
    # The padding's index of -1 picks a last proposition of zeros. One more row of it lets a story have no constraint.
    beliefs = nn.functional.pad(logits.softmax(-1), (0, 0, 0, 1))  # [B, T, P + 1, 3]
    persisting = nn.functional.pad(persisting, (0, 0, 0, 1), value=-1)  # [B, K + 1, 2]
    stories = torch.arange(len(beliefs), device=beliefs.device)[:, None]
    effects = beliefs[stories, :, persisting[..., 0]]  # [B, K + 1, T, 3]
    preconditions = beliefs[stories, :, persisting[..., 1]]
    effects = torch.stack([effects[..., FALSE], effects[..., TRUE]], dim=-1)
    opposite_preconditions = torch.stack([preconditions[..., TRUE], preconditions[..., FALSE]], dim=-1)
    clashes = torch.einsum("bkic,bkjc->bijk", effects, opposite_preconditions)
    return torch.stack([clashes.amax(-1), clashes.sum(-1).log1p()], dim=-1)
