"""Choose paragraphs one hop at a time, each given those already chosen."""

import threading
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForSequenceClassification

from ...common.backbones import build_backbone, copy_weights, get_layers, load_pretrained, run_in_length_groups
from ...common.batches import move_to_device
from ...common.errors import check_finite
from ...common.parts import load_part
from ...layers.mask_hooks import backbone_attention
from ..configuration_git import GITConfig
from ..types import MASKED_LOGIT, Candidates, Example, ParagraphSet, Selection
from .features import SelectionFeatures, SelectorInput, pad_pairs
from .training import HopLabel, hop_loss, hop_targets

# Their layers end in `attention.output(attended, inputs)` and a feed-forward part, which take each token by itself.
_LAID_OUT_LIKE_BERT = ("bert", "deberta-v2", "electra", "roberta", "xlm-roberta")
# A reranker's logits run from about -10 to 10, and the other features from 0 to 1.
RELEVANCE_SCALE = 0.2


class _ThreadState(threading.local):
    # Where a hook leaves the encoder's vectors. `output_hidden_states` would install hooks that cannot be pickled.
    first_token_states: Tensor | None = None


_THREAD = _ThreadState()


class ParagraphSelector(nn.Module):
    """A cross-encoder that reads each paragraph with the question, and a hop scorer over its outputs."""

    def __init__(self, config: GITConfig) -> None:
        super().__init__()
        settings = {**(config.selector or {}), "id2label": {0: "relevance"}, "label2id": {"relevance": 0}}
        attention = backbone_attention(config._attn_implementation)
        self.config = config
        self.encoder = build_backbone(
            settings, attention, auto_class=AutoModelForSequenceClassification, dropout=config.dropout
        )
        self.encoder.base_model.register_forward_hook(_keep_first_token_states)
        if self.encoder.config.model_type in _LAID_OUT_LIKE_BERT:
            last_layer = get_layers(self.encoder)[-1]
            last_layer.get_submodule("attention.output").register_forward_pre_hook(_drop_later_tokens)
        self.hops: HopScorer = load_part(config.hop_scorer_part)(config, self.encoder.config.hidden_size)

    def load_pretrained(self) -> None:
        """Take the pretrained encoder's weights, with its ranking head if it has one."""
        name = self.config.selector_name_or_path
        if self.config.has_pretrained_head("selector", "ForSequenceClassification", num_labels=1):
            copy_weights(load_pretrained(AutoModelForSequenceClassification, name, self.config), self.encoder)
        else:
            copy_weights(load_pretrained(AutoModel, name, self.config), self.encoder.base_model)

    def forward(
        self,
        pair_groups: Mapping[str, Mapping[str, Tensor]],
        pair_index: Tensor,
        is_paragraph: Tensor,
        features: Tensor,
        links: Tensor,
        coverage: Tensor,
        is_chosen: Tensor,
    ) -> Tensor:
        """The log-probability of each next step, [questions, sets, paragraphs + 2], in a padded training batch.

        Args:
            pair_groups: The pairs of question and paragraph, in groups of like length. Each is from `pad_pairs`.
            pair_index: [questions, paragraphs], where a paragraph's pair stands, counting through the groups.
            is_paragraph: [questions, paragraphs], false where a question has fewer paragraphs.
            features: Those of `Candidates`, padded, and likewise `links` and `coverage`.
            is_chosen: [questions, sets, paragraphs].
        """
        encoded_pairs = torch.cat([self._encode_pairs(**group) for group in pair_groups.values()])
        encoded = encoded_pairs.index_select(0, pair_index.flatten()).unflatten(0, pair_index.shape)
        candidates = self._as_candidates(encoded, features, links, coverage)
        log_probabilities: Tensor = self.hops(candidates, is_chosen, is_paragraph)
        return log_probabilities

    def select(self, inputs: Sequence[SelectorInput]) -> list[Selection]:
        """Search each question's sets of paragraphs. The pairs of all questions share the encoder's batches."""
        if not inputs:
            return []
        selections = []
        for question, encoded in zip(inputs, self._encode_questions(inputs), strict=True):
            check_finite(encoded)
            arrays = question.features.paragraphs, question.features.links, question.features.coverage
            candidates = self._as_candidates(encoded, *map(torch.from_numpy, arrays))
            selection = self.search(candidates, self.config.beam_size)
            selection.relevance = dict(enumerate(encoded[:, 0].tolist()))
            selection.trimmed = question.trimmed
            selections.append(selection)
        return selections

    def search(self, candidates: Candidates, beam_size: int) -> Selection:
        """Beam search over sets of paragraphs. A set that is reached in several orders adds their probabilities."""
        selection = Selection({}, candidates=candidates)
        beam: dict[ParagraphSet, float] = {(): 1.0}
        while beam:
            steps = self.hops(candidates, _as_mask(list(beam), candidates)).exp().tolist()
            grown: dict[ParagraphSet, float] = defaultdict(float)
            for (members, probability), (*next_probabilities, missing, stop) in zip(beam.items(), steps, strict=True):
                selection.missing += probability * missing
                if members:
                    selection.sets[members] = probability * (stop + missing)
                for index, next_probability in enumerate(next_probabilities):
                    if next_probability > 0 and index not in members:
                        grown[tuple(sorted((*members, index)))] += probability * next_probability
            likeliest = sorted(grown.items(), key=lambda item: -item[1])
            beam = dict(likeliest[:beam_size])
        return selection

    def loss(self, selections: Sequence[Selection], labels: Sequence[HopLabel]) -> Tensor:
        """The mean over questions that `select` has already encoded."""
        losses = []
        for selection, label in zip(selections, labels, strict=True):
            targets = move_to_device(hop_targets([label], self.config), self.encoder.device)
            log_probabilities = self.hops(selection.candidates, targets["is_chosen"][0])
            losses.append(hop_loss(log_probabilities[None], targets))
        return torch.stack(losses).mean()

    def encode(self, input_ids: Tensor, type_ids: Tensor, lengths: Tensor) -> Tensor:
        """Pairs of question and paragraph, [pairs, tokens], to their relevance and vectors, [pairs, 1 + size]."""

        def encode_rows(rows: Tensor, width: int) -> Tensor:
            return self._encode_pairs(input_ids[rows, :width], type_ids[rows, :width], lengths[rows])

        return run_in_length_groups(encode_rows, _attention_mask(input_ids, lengths))

    def _encode_questions(self, inputs: Sequence[SelectorInput]) -> list[Tensor]:
        """Each question's [paragraphs, 1 + size]. The encoder runs only on the pairs that it has not seen."""
        new_pairs = [each.pairs if each.encoded is None else each.pairs[len(each.encoded) :] for each in inputs]
        padded = pad_pairs(list(chain.from_iterable(new_pairs)), inputs[0].pad_id)
        all_rows = self.encode(**move_to_device(padded, self.encoder.device))
        encoded = []
        for question, rows in zip(inputs, all_rows.split([len(pairs) for pairs in new_pairs]), strict=True):
            if question.encoded is not None:
                rows = torch.cat([question.encoded, rows.to(question.encoded)])
            encoded.append(rows)
        return encoded

    def _encode_pairs(self, input_ids: Tensor, type_ids: Tensor, lengths: Tensor) -> Tensor:
        inputs = {"input_ids": input_ids, "attention_mask": _attention_mask(input_ids, lengths)}
        if getattr(self.encoder.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = type_ids
        logits = self.encoder(**inputs, return_dict=True).logits
        first_token_states = _THREAD.first_token_states
        _THREAD.first_token_states = None
        assert first_token_states is not None
        return torch.cat([logits, first_token_states], dim=-1)

    def _as_candidates(self, *parts: Tensor) -> Candidates:
        """The fields of `Candidates`, on the hop scorer's device and in its precision."""
        parameter = next(self.hops.parameters())
        return Candidates(*(part.to(parameter) for part in parts))


def _attention_mask(input_ids: Tensor, lengths: Tensor) -> Tensor:
    return (torch.arange(input_ids.shape[1], device=lengths.device) < lengths[:, None]).long()


def _drop_later_tokens(module: nn.Module, args: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    """Only the first token's final state is used, which saves three quarters of the last layer's work."""
    return tuple(states[:, :1] for states in args)


def _keep_first_token_states(module: nn.Module, args: Any, outputs: Any) -> None:
    _THREAD.first_token_states = outputs[0][:, 0]


def _as_mask(sets: list[ParagraphSet], candidates: Candidates) -> Tensor:
    """[sets, paragraphs]."""
    rows = []
    for members in sets:
        rows.append([index in members for index in range(len(candidates.features))])
    return torch.tensor(rows, device=candidates.features.device)


class HopScorer(nn.Module, ABC):
    """A small network that says what comes after a set of chosen paragraphs. `selector_features` names one of two."""

    def __init__(self, config: GITConfig) -> None:
        super().__init__()
        self.min_hops = config.min_hops
        self.max_hops = config.max_hops
        self.can_find_missing = config.can_find_missing

    @staticmethod
    @abstractmethod
    def features_of(example: Example) -> SelectionFeatures:
        """The lexical features that this network takes."""

    @abstractmethod
    def step_logits(
        self, candidates: Candidates, chosen: Tensor, is_paragraph: Tensor, may_be_next: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of each next paragraph [sets, paragraphs], of a missing one [sets, 1], and of stopping [sets, 1].

        `chosen` is `is_chosen` as numbers, and `may_be_next` marks the paragraphs that each set does not have.
        """

    def forward(self, candidates: Candidates, is_chosen: Tensor, is_paragraph: Tensor | None = None) -> Tensor:
        """In a padded batch each tensor starts with one more dimension, of questions.

        Args:
            candidates: A question's paragraphs.
            is_chosen: [sets, paragraphs].
            is_paragraph: [paragraphs], false in the padding.

        Returns:
            Log-probabilities [sets, paragraphs + 2]: of each next paragraph, of a missing one, and of stopping.
        """
        if is_paragraph is None:
            is_paragraph = torch.ones_like(candidates.features[..., 0], dtype=torch.bool)
        may_be_next = ~is_chosen & is_paragraph[..., None, :]
        chosen = is_chosen.to(candidates.features.dtype)
        next_logits, missing_logits, stop_logits = self.step_logits(candidates, chosen, is_paragraph, may_be_next)

        num_chosen = chosen.sum(-1, keepdim=True)
        none_is_left = ~may_be_next.any(-1, keepdim=True)
        may_stop = (num_chosen >= self.min_hops) | none_is_left
        must_stop = num_chosen >= self.max_hops
        if not self.can_find_missing:
            must_stop = must_stop | none_is_left
        stop_logits = stop_logits.float().masked_fill(~may_stop, MASKED_LOGIT).masked_fill(must_stop, -MASKED_LOGIT)

        going_on = torch.cat([next_logits, missing_logits], dim=-1).log_softmax(-1)
        going_on = going_on + nn.functional.logsigmoid(-stop_logits)
        return torch.cat([going_on, nn.functional.logsigmoid(stop_logits)], dim=-1)


def num_step_features(num_paragraph_features: int, num_link_features: int) -> int:
    """The width of `step_features`, whose parts it counts in their order."""
    with_relevance = num_paragraph_features + 2
    return with_relevance + 2 * num_link_features + 1 + (with_relevance + 2)


def step_features(candidates: Candidates, chosen: Tensor, is_paragraph: Tensor) -> Tensor:
    """[sets, paragraphs, features]: each paragraph as the next after each set."""
    relevance = candidates.encoded[..., :1] * RELEVANCE_SCALE
    best_relevance = relevance.masked_fill(~is_paragraph[..., None], MASKED_LOGIT).amax(-2, keepdim=True)
    paragraph_features = torch.cat([candidates.features, relevance, relevance - best_relevance], dim=-1)
    num_chosen = chosen.sum(-1, keepdim=True)

    links_both_ways = torch.cat([candidates.links, candidates.links.transpose(-3, -2)], dim=-1)
    links_to_chosen = torch.einsum("...sc,...cpf->...spf", chosen, links_both_ways)
    is_uncovered = (chosen @ candidates.coverage == 0).to(chosen.dtype)  # [sets, question terms]
    new_coverage = is_uncovered @ candidates.coverage.mT

    chosen_mean = chosen @ paragraph_features / num_chosen.clamp(min=1)
    set_features = torch.cat([chosen_mean, num_chosen.clamp(max=1), (num_chosen - 1).relu()], dim=-1)
    parts = [
        paragraph_features[..., None, :, :].expand(*chosen.shape, -1),
        links_to_chosen,
        new_coverage[..., None],
        set_features[..., None, :].expand(*chosen.shape, -1),
    ]
    return torch.cat(parts, dim=-1)


def weighted_sum(weights: Tensor, hidden_states: Tensor) -> Tensor:
    """[sets, paragraphs] and [sets, paragraphs, size] to [sets, size]."""
    return torch.einsum("...sp,...spd->...sd", weights.to(hidden_states.dtype), hidden_states)
