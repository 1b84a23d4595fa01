"""Choose paragraphs one hop at a time, each given those already chosen."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from ..common.backbones import build_backbone, run_in_length_groups
from .configuration_git import GITConfig
from .git_selection_features import LINK_FEATURES, PARAGRAPH_FEATURES

# A reranker's logits run from about -10 to 10, and the other features from 0 to 1.
_RELEVANCE_SCALE = 0.2
_MAX_HOPS_IN_ANY_ORDER = 4


class Candidates(NamedTuple):
    """One question's P paragraphs."""

    encoded: Tensor  # [P, 1 + D], the encoder's relevance and its vector
    features: Tensor  # [P, PARAGRAPH_FEATURES]
    links: Tensor  # [P, P, LINK_FEATURES]
    coverage: Tensor  # [P, Q]


class HopScorer(nn.Module):
    """The log-probability of each next paragraph, and of stopping."""

    def __init__(self, encoder_size: int, config: GITConfig) -> None:
        super().__init__()
        size, own_size = config.selector_size, PARAGRAPH_FEATURES + 2
        self.min_hops, self.max_hops = config.min_hops, config.max_hops
        self.project = nn.Sequential(nn.LayerNorm(encoder_size), nn.Linear(encoder_size, size))
        self.attend = nn.Linear(size, 3 * size)
        self.meaning = nn.Linear(size, size)
        self.words = nn.Linear(2 * own_size + 2 * LINK_FEATURES + 3, size)
        self.mix = nn.Sequential(nn.GELU(), nn.Linear(size, size), nn.GELU())
        self.next = nn.Linear(size + self.words.in_features, 1)
        self.stop = nn.Linear(size + 1, 1)

    def forward(self, candidates: Candidates, chosen: Tensor) -> Tensor:
        """`chosen` is [S, P] booleans, a row for each set so far. Returns [S, P + 1], with stopping last."""
        relevance, vectors = candidates.encoded[:, :1] * _RELEVANCE_SCALE, self.project(candidates.encoded[:, 1:])
        vectors = vectors + nn.functional.scaled_dot_product_attention(*self.attend(vectors)[None].chunk(3, -1))[0]
        own = torch.cat([candidates.features, relevance, relevance - relevance.max()], dim=-1)

        weights = chosen.to(own.dtype)
        hops = weights.sum(1, keepdim=True)
        links = torch.cat([candidates.links, candidates.links.transpose(0, 1)], dim=-1)
        missing = (weights @ candidates.coverage == 0).to(own.dtype)
        given_chosen = torch.cat([weights @ own / hops.clamp(min=1), hops.clamp(max=1), (hops - 1).relu()], dim=-1)
        features = torch.cat(
            [
                own.expand(len(chosen), -1, -1),
                torch.einsum("sc,cpf->spf", weights, links),
                (missing @ candidates.coverage.T)[..., None],
                given_chosen[:, None].expand(-1, len(own), -1),
            ],
            dim=-1,
        )
        meaning = self.meaning(vectors * (1 + weights @ vectors / hops.clamp(min=1))[:, None])
        hidden = self.mix(self.words(features * 3) + 0.1 * meaning)
        logits = self.next(torch.cat([hidden, features * 3], dim=-1))[..., 0].float().masked_fill(chosen, -1e4)
        best_left = torch.einsum("sp,spd->sd", logits.softmax(-1).to(hidden.dtype), hidden)
        stop = self.stop(torch.cat([best_left, hops], dim=-1)).float()
        stop = stop.masked_fill(hops < min(self.min_hops, len(own)), -1e4)
        stop = stop.masked_fill(hops >= min(self.max_hops, len(own)), 1e4)
        return torch.cat([logits.log_softmax(-1) + nn.functional.logsigmoid(-stop), nn.functional.logsigmoid(stop)], -1)

    def loss(self, candidates: Candidates, gold: list[int]) -> Tensor:
        """From any part of the gold paragraphs, go on to one of the rest; from all of them, stop."""
        in_any_order = len(gold) <= _MAX_HOPS_IN_ANY_ORDER
        sizes = range(min(len(gold), self.max_hops))
        parts = [
            part for size in sizes for part in (combinations(gold, size) if in_any_order else [tuple(gold[:size])])
        ]
        parts += [tuple(gold)] * (len(gold) >= min(self.min_hops, len(candidates.features)))
        chosen = _as_rows(parts, candidates)
        wanted = _as_rows([tuple(gold)], candidates) & ~chosen
        wanted = torch.cat([wanted, ~wanted.any(1, keepdim=True)], dim=1)
        return -self.forward(candidates, chosen).masked_fill(~wanted, -1e4).logsumexp(-1).mean()

    def search(self, candidates: Candidates, beam_size: int) -> tuple[list[int], float]:
        """The likeliest set and its probability, summed over the orders in which the beam reaches it."""
        beam: dict[tuple[int, ...], float] = {(): 1.0}
        finished: dict[tuple[int, ...], float] = {}
        while beam:
            grown: dict[tuple[int, ...], float] = defaultdict(float)
            rows = self.forward(candidates, _as_rows(list(beam), candidates)).exp().tolist()
            for (part, probability), (*nexts, stop) in zip(beam.items(), rows, strict=True):
                finished[part] = probability * stop
                for index, step in enumerate(nexts):
                    if step > 0 and index not in part:
                        grown[tuple(sorted((*part, index)))] += probability * step
            beam = dict(sorted(grown.items(), key=lambda item: -item[1])[:beam_size])
        best = max(finished, key=finished.__getitem__)
        return list(best), min(1.0, finished[best])


class ParagraphSelector(nn.Module):
    def __init__(self, config: GITConfig) -> None:
        super().__init__()
        settings = {**(config.selector or {}), "id2label": {0: "relevance"}, "label2id": {"relevance": 0}}
        self.encoder = build_backbone(
            settings, config._attn_implementation, auto_class=AutoModelForSequenceClassification, dropout=config.dropout
        )
        self.hops = HopScorer(self.encoder.config.hidden_size, config)

    def forward(
        self, input_ids: Tensor, type_ids: Tensor, lengths: Tensor, features: Tensor, links: Tensor, coverage: Tensor
    ) -> list[Candidates]:
        """`input_ids` and `type_ids` are [B, P, L]; `lengths` [B, P] is 0 where a question has fewer paragraphs."""
        real = lengths > 0
        input_ids, type_ids = input_ids[real], type_ids[real]
        mask = torch.arange(input_ids.shape[1], device=lengths.device) < lengths[real][:, None]

        def read(rows: Tensor, width: int) -> Tensor:
            inputs = {"input_ids": input_ids[rows, :width], "attention_mask": mask[rows, :width].long()}
            if getattr(self.encoder.config, "type_vocab_size", 0) > 1:
                inputs["token_type_ids"] = type_ids[rows, :width]
            outputs = self.encoder(**inputs, output_hidden_states=True)
            return torch.cat([outputs.logits, outputs.hidden_states[-1][:, 0]], dim=-1)

        counts = real.sum(1).tolist()
        dtype = self.hops.words.weight.dtype
        return [
            Candidates(
                *(
                    part.to(dtype)
                    for part in (encoded, features[row, :count], links[row, :count, :count], coverage[row, :count])
                )
            )
            for row, (count, encoded) in enumerate(
                zip(counts, run_in_length_groups(read, mask).split(counts), strict=True)
            )
        ]


def _as_rows(sets: list[tuple[int, ...]], candidates: Candidates) -> Tensor:
    rows = [[index in part for index in range(len(candidates.features))] for part in sets]
    return torch.tensor(rows, device=candidates.features.device)
