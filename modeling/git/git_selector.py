"""Choose paragraphs one hop at a time, each given those already chosen."""

from collections import defaultdict
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from ..common.backbones import build_backbone, run_in_length_groups
from .configuration_git import GITConfig
from .git_heads import MASKED_LOGIT
from .git_hop_scorers import Candidates, HopScorer, NameHopScorer

ParagraphSet = tuple[int, ...]  # Sorted indices.

# More gold paragraphs than this have too many subsets to train on all, and are taken in their own order.
_MAX_HOPS_IN_ANY_ORDER = 4

# Where a hook leaves the encoder's vectors. `output_hidden_states` would install hooks that cannot be pickled.
_FIRST_TOKEN_STATES: ContextVar[list[Tensor] | None] = ContextVar("edgewise_first_token_states", default=None)


@dataclass
class Selection:
    """The outcome of the beam search for one question."""

    sets: dict[ParagraphSet, float]  # The probability of each, summed over the orders in which the beam reached it.
    missing: float = 0.0  # The chance that a needed paragraph is not among the candidates.

    def best(self, including: int | None = None) -> ParagraphSet:
        """The likeliest set, or the likeliest of those that have a given paragraph."""
        sets = [members for members in self.sets if including is None or including in members]
        return max(sets, key=self.sets.__getitem__)

    def marginals(self) -> dict[int, float]:
        """The chance that each paragraph is needed, if any is. The likeliest come first."""
        total = sum(self.sets.values()) or 1
        chances: dict[int, float] = defaultdict(float)
        for members, probability in self.sets.items():
            for index in members:
                chances[index] += probability / total
        return dict(sorted(chances.items(), key=lambda item: -item[1]))


class ParagraphSelector(nn.Module):
    """A cross-encoder that reads each paragraph with the question, and a hop scorer over its outputs."""

    def __init__(self, config: GITConfig) -> None:
        super().__init__()
        settings = {**(config.selector or {}), "id2label": {0: "relevance"}, "label2id": {"relevance": 0}}
        self.encoder = build_backbone(
            settings, config._attn_implementation, auto_class=AutoModelForSequenceClassification, dropout=config.dropout
        )
        self.encoder.base_model.register_forward_hook(_keep_first_token_states)
        self.hops: HopScorer | NameHopScorer
        if config.selector_features == "names":
            self.hops = NameHopScorer(config)
        else:
            self.hops = HopScorer(self.encoder.config.hidden_size, config)

    def forward(
        self, input_ids: Tensor, type_ids: Tensor, lengths: Tensor, features: Tensor, links: Tensor, coverage: Tensor
    ) -> list[Candidates]:
        """The candidates of each question in a padded batch.

        Args:
            input_ids: [questions, paragraphs, tokens], and likewise `type_ids`.
            lengths: [questions, paragraphs], 0 where a question has fewer paragraphs.
            features: Those of `Candidates`, padded, and likewise `links` and `coverage`.
        """
        is_paragraph = lengths > 0
        encoded = self.encode(input_ids[is_paragraph], type_ids[is_paragraph], lengths[is_paragraph])
        counts = is_paragraph.sum(1).tolist()
        all_candidates = []
        for row, (count, question_encoded) in enumerate(zip(counts, encoded.split(counts), strict=True)):
            unpadded = features[row, :count], links[row, :count, :count], coverage[row, :count]
            all_candidates.append(self.as_candidates(question_encoded, *unpadded))
        return all_candidates

    def encode(self, input_ids: Tensor, type_ids: Tensor, lengths: Tensor) -> Tensor:
        """Pairs of question and paragraph, [pairs, tokens], to their relevance and vectors, [pairs, 1 + size]."""
        attention_mask = torch.arange(input_ids.shape[1], device=lengths.device) < lengths[:, None]

        def encode_rows(rows: Tensor, width: int) -> Tensor:
            inputs = {"input_ids": input_ids[rows, :width], "attention_mask": attention_mask[rows, :width].long()}
            if getattr(self.encoder.config, "type_vocab_size", 0) > 1:
                inputs["token_type_ids"] = type_ids[rows, :width]
            first_token_states: list[Tensor] = []
            reset_token = _FIRST_TOKEN_STATES.set(first_token_states)
            try:
                logits = self.encoder(**inputs, return_dict=True).logits
            finally:
                _FIRST_TOKEN_STATES.reset(reset_token)
            return torch.cat([logits, *first_token_states], dim=-1)

        return run_in_length_groups(encode_rows, attention_mask)

    def as_candidates(self, *parts: Tensor) -> Candidates:
        """The fields of `Candidates`, on the hop scorer's device and in its precision."""
        parameter = next(self.hops.parameters())
        return Candidates(*(part.to(parameter) for part in parts))

    def loss(self, all_candidates: Sequence[Candidates], is_gold: Tensor, is_impossible: Tensor) -> Tensor:
        """The mean over questions. `is_gold` is [questions, paragraphs], and `is_impossible` [questions]."""
        losses = []
        for candidates, marks, lacks_answer in zip(all_candidates, is_gold, is_impossible.tolist(), strict=True):
            gold = tuple(marks.nonzero()[:, 0].tolist())
            losses.append(self._question_loss(candidates, gold, lacks_answer))
        return torch.stack(losses).mean()

    def _question_loss(self, candidates: Candidates, gold: ParagraphSet, is_impossible: bool) -> Tensor:
        """From any part of the gold paragraphs, go on to one of the rest. From all, stop or find one missing."""
        ends_in_missing = is_impossible and self.hops.finds_missing and len(gold) < self.hops.max_hops
        parts: list[ParagraphSet] = []
        for size in range(min(len(gold), self.hops.max_hops)):
            parts += combinations(gold, size) if len(gold) <= _MAX_HOPS_IN_ANY_ORDER else [gold[:size]]
        if ends_in_missing or len(gold) >= min(self.hops.min_hops, len(candidates.features)):
            parts.append(gold)
        if not parts:  # Nothing to learn. The weights still get a gradient, as distributed training needs.
            return self.hops(candidates, _as_mask([()], candidates)).exp().sum() * 0  # type: ignore[no-any-return]

        is_chosen = _as_mask(parts, candidates)
        is_still_needed = _as_mask([gold], candidates) & ~is_chosen
        is_complete = ~is_still_needed.any(1, keepdim=True)
        is_right = torch.cat([is_still_needed, is_complete & ends_in_missing, is_complete & (not ends_in_missing)], 1)
        log_probabilities: Tensor = self.hops(candidates, is_chosen)
        return -log_probabilities.masked_fill(~is_right, MASKED_LOGIT).logsumexp(-1).mean()

    def search(self, candidates: Candidates, beam_size: int) -> Selection:
        selection = Selection({})
        beam: dict[ParagraphSet, float] = {(): 1.0}
        while beam:
            steps = self.hops(candidates, _as_mask(list(beam), candidates)).exp().tolist()
            grown: dict[ParagraphSet, float] = defaultdict(float)
            for (members, probability), (*next_chances, missing, stop) in zip(beam.items(), steps, strict=True):
                selection.missing += probability * missing
                if members:
                    selection.sets[members] = probability * (stop + missing)
                for index, chance in enumerate(next_chances):
                    if chance > 0 and index not in members:
                        grown[tuple(sorted((*members, index)))] += probability * chance
            likeliest = sorted(grown.items(), key=lambda item: -item[1])
            beam = dict(likeliest[:beam_size])
        return selection


def _keep_first_token_states(module: nn.Module, args: Any, outputs: Any) -> None:
    kept = _FIRST_TOKEN_STATES.get()
    if kept is not None:
        kept.append(outputs[0][:, 0])


def _as_mask(sets: list[ParagraphSet], candidates: Candidates) -> Tensor:
    """[sets, paragraphs]."""
    rows = []
    for members in sets:
        rows.append([index in members for index in range(len(candidates.features))])
    return torch.tensor(rows, device=candidates.features.device)
