"""Fit the hop scorer, on the frozen reranker's scores and the lexical features."""

import logging
import random
from collections import defaultdict
from typing import NamedTuple

import torch
from mix import Example
from relevance import RelevanceCache
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import get_linear_schedule_with_warmup
from variants import selector_variants, unanswerable

from benchmarks.multi_hop.searched import Searched
from edgewise.modeling.git.selection.selector import ParagraphSelector
from edgewise.modeling.git.selection.training import HopLabel, hop_label, hop_loss, hop_targets
from edgewise.modeling.git.types import Candidates

logger = logging.getLogger(__name__)

# MuSiQue has few questions and alone has three hops, so it is drawn several times.
_MUSIQUE_DRAWS = 3
_DOCUMENT_COUNTS = {"written": 1100, "TAT-QA": 400, "ContractNLI": 100, "COVID-QA": 250, "FairytaleQA": 50}
_NUM_UNANSWERABLE = 100
_UNANSWERABLE_SEED = 20_000
_EPOCHS = 8
_WARMUP_STEPS = 50
_BATCH_SIZE = 16
_LEARNING_RATE = 6e-3
_WEIGHT_DECAY = 0.1


class Item(NamedTuple):
    candidates: Candidates
    label: HopLabel


def as_item(example: Example, cache: RelevanceCache) -> Item:
    built = cache.build(example)
    return Item(cache.candidates(built), hop_label(built))


def training_items(
    train: dict[str, list[Example]], documents: dict[str, list[Searched]], cache: RelevanceCache
) -> list[Item]:
    rng = random.Random(0)
    examples = unanswerable(train, _NUM_UNANSWERABLE, _UNANSWERABLE_SEED)
    for source, originals in train.items():
        for example in originals * (_MUSIQUE_DRAWS if source == "musique" else 1):
            examples += selector_variants(example, rng)
    for source, count in _DOCUMENT_COUNTS.items():
        # Only the reader can tell that the passages on a topic are silent on the point.
        examples += [each.found for each in documents[source] if each.complete["answer"]][:count]
    return [as_item(example, cache) for example in examples]


def train_selector(selector: ParagraphSelector, items: list[Item]) -> dict[str, Tensor]:
    """Returns the hop scorer's weights."""
    rng = random.Random(0)
    optimizer = torch.optim.AdamW(selector.hops.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True)
    epochs = [_batches(items, rng) for _ in range(_EPOCHS)]
    schedule = get_linear_schedule_with_warmup(optimizer, _WARMUP_STEPS, sum(map(len, epochs)))
    for epoch, batches in enumerate(epochs, start=1):
        total_loss = 0.0
        for batch in batches:
            targets = hop_targets([item.label for item in batch], selector.config)
            log_probabilities = selector.hops(_stacked(batch), targets["is_chosen"])
            loss = hop_loss(log_probabilities, targets) * len(batch) / _BATCH_SIZE
            loss.backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            total_loss += loss.item()
        logger.info("selector, epoch %d: loss %.3f", epoch, total_loss / len(batches))
    return dict(selector.hops.state_dict())


def _batches(items: list[Item], rng: random.Random) -> list[list[Item]]:
    """The questions of a batch have the same number of paragraphs."""
    by_size = defaultdict(list)
    for item in rng.sample(items, len(items)):
        by_size[item.label.num_paragraphs].append(item)
    batches = []
    for group in by_size.values():
        batches += [group[first : first + _BATCH_SIZE] for first in range(0, len(group), _BATCH_SIZE)]
    return rng.sample(batches, len(batches))


def _stacked(batch: list[Item]) -> Candidates:
    encoded, features, links, coverage = zip(*(item.candidates for item in batch), strict=True)
    padded_coverage = pad_sequence([by_paragraph.T for by_paragraph in coverage], batch_first=True).mT
    return Candidates(torch.stack(encoded), torch.stack(features), torch.stack(links), padded_coverage)
