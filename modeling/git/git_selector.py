"""Choose paragraphs one hop at a time, each given those already chosen."""

import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from ..common.backbones import build_backbone, get_layers, run_in_length_groups
from ..common.batches import move_to_device
from ..layers.mask_hooks import backbone_attention
from .configuration_git import GITConfig
from .git_hop_scorers import Candidates, HopScorer, NameHopScorer
from .git_hop_targets import HopLabel, ParagraphSet, hop_targets
from .git_losses import selection_loss

# Their layers end in `attention.output(attended, inputs)` and a feed-forward part, which take each token by itself.
_LAID_OUT_LIKE_BERT = ("bert", "deberta-v2", "electra", "roberta", "xlm-roberta")


class _ThreadState(threading.local):
    # Where a hook leaves the encoder's vectors. `output_hidden_states` would install hooks that cannot be pickled.
    first_token_states: Tensor | None = None


_THREAD = _ThreadState()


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
        attention = backbone_attention(config._attn_implementation)
        self.config = config
        self.encoder = build_backbone(
            settings, attention, auto_class=AutoModelForSequenceClassification, dropout=config.dropout
        )
        self.encoder.base_model.register_forward_hook(_keep_first_token_states)
        if self.encoder.config.model_type in _LAID_OUT_LIKE_BERT:
            last_layer: Any = get_layers(self.encoder)[-1]
            last_layer.attention.output.register_forward_pre_hook(_drop_later_tokens)
        self.hops: HopScorer | NameHopScorer
        if config.selector_features == "names":
            self.hops = NameHopScorer(config)
        else:
            self.hops = HopScorer(self.encoder.config.hidden_size, config)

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
        """The log-probability of each next step, [questions, sets, paragraphs + 2], in a padded batch.

        Args:
            pair_groups: The pairs of question and paragraph, in groups of like length. Each has `input_ids`,
                `type_ids` and `attention_mask`, all [pairs, tokens].
            pair_index: [questions, paragraphs], where a paragraph's pair stands, counting through the groups.
            is_paragraph: [questions, paragraphs], false where a question has fewer paragraphs.
            features: Those of `Candidates`, padded, and likewise `links` and `coverage`.
            is_chosen: [questions, sets, paragraphs].
        """
        encoded_pairs = torch.cat([self._encode_pairs(**group) for group in pair_groups.values()])
        encoded = encoded_pairs.index_select(0, pair_index.flatten()).unflatten(0, pair_index.shape)
        candidates = self.as_candidates(encoded, features, links, coverage)
        log_probabilities: Tensor = self.hops(candidates, is_chosen, is_paragraph)
        return log_probabilities

    def encode(self, input_ids: Tensor, type_ids: Tensor, lengths: Tensor) -> Tensor:
        """Pairs of question and paragraph, [pairs, tokens], to their relevance and vectors, [pairs, 1 + size]."""
        attention_mask = (torch.arange(input_ids.shape[1], device=lengths.device) < lengths[:, None]).long()

        def encode_rows(rows: Tensor, width: int) -> Tensor:
            return self._encode_pairs(input_ids[rows, :width], type_ids[rows, :width], attention_mask[rows, :width])

        return run_in_length_groups(encode_rows, attention_mask)

    def _encode_pairs(self, input_ids: Tensor, type_ids: Tensor, attention_mask: Tensor) -> Tensor:
        inputs = {"input_ids": input_ids, "attention_mask": attention_mask}
        if getattr(self.encoder.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = type_ids
        logits = self.encoder(**inputs, return_dict=True).logits
        first_token_states = _THREAD.first_token_states
        _THREAD.first_token_states = None
        assert first_token_states is not None
        return torch.cat([logits, first_token_states], dim=-1)

    def as_candidates(self, *parts: Tensor) -> Candidates:
        """The fields of `Candidates`, on the hop scorer's device and in its precision."""
        parameter = next(self.hops.parameters())
        return Candidates(*(part.to(parameter) for part in parts))

    def loss(self, all_candidates: Sequence[Candidates], is_gold: Tensor, is_impossible: Tensor) -> Tensor:
        """The mean over questions that are already encoded.

        Args:
            all_candidates: Each question's.
            is_gold: [questions, paragraphs].
            is_impossible: [questions].
        """
        losses = []
        for candidates, marks, lacks_answer in zip(all_candidates, is_gold, is_impossible.tolist(), strict=True):
            label = HopLabel(tuple(marks.nonzero()[:, 0].tolist()), len(candidates.features), lacks_answer)
            targets = move_to_device(hop_targets([label], self.config), candidates.features.device)
            log_probabilities = self.hops(candidates, targets["is_chosen"][0])
            losses.append(selection_loss(log_probabilities[None], targets))
        return torch.stack(losses).mean()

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
