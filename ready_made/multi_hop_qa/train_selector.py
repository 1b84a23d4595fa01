"""Fit the hop scorer, on the frozen reranker's scores and the lexical features."""

import logging
import random
from collections import defaultdict
from typing import NamedTuple

import torch
from mix import Example
from relevance import RelevanceCache
from torch import Tensor
from transformers import get_linear_schedule_with_warmup
from variants import selector_variants, unanswerable

from edgewise.modeling.git.git_hop_scorers import Candidates
from edgewise.modeling.git.git_selector import ParagraphSelector

logger = logging.getLogger(__name__)

# The reranker's time sets these. MuSiQue has few questions and alone has three hops, so it is drawn several times.
_QUESTIONS = {"hotpotqa": 520, "2wiki": 220, "musique": 75, "single-hop": 286, "notes": 300}
_MUSIQUE_DRAWS = 3
_NUM_UNANSWERABLE = 100
_UNANSWERABLE_SEED = 20_000
_EPOCHS = 6
_BATCH_SIZE = 16
_LEARNING_RATE = 6e-3
_WEIGHT_DECAY = 0.1


class Item(NamedTuple):
    source: str
    candidates: Candidates
    is_gold: Tensor  # [1, paragraphs]
    is_impossible: Tensor  # [1]


def as_item(example: Example, cache: RelevanceCache) -> Item:
    built = cache.processor.add_structure(example, cache.processor.config)
    is_gold = torch.tensor([[paragraph["is_supporting"] for paragraph in built["context"]]])
    return Item(example["source"], cache.candidates(example, built), is_gold, torch.tensor([built["answer"] == ""]))


def training_items(train: dict[str, list[Example]], cache: RelevanceCache) -> list[Item]:
    rng = random.Random(0)
    examples = unanswerable(train, _NUM_UNANSWERABLE, _UNANSWERABLE_SEED)
    cache.add(examples)
    for source, count in _QUESTIONS.items():
        originals = train[source][:count]
        cache.add(originals)
        for example in originals * (_MUSIQUE_DRAWS if source == "musique" else 1):
            examples += selector_variants(example, rng)
    return [as_item(example, cache) for example in examples]


def train_selector(selector: ParagraphSelector, items: list[Item]) -> dict[str, Tensor]:
    """Returns the hop scorer's weights."""
    rng = random.Random(0)
    optimizer = torch.optim.AdamW(selector.hops.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True)
    steps_per_epoch = len(items) // _BATCH_SIZE
    schedule = get_linear_schedule_with_warmup(optimizer, steps_per_epoch // 4, _EPOCHS * steps_per_epoch)
    for epoch in range(_EPOCHS):
        shuffled = rng.sample(items, len(items))
        total_loss = 0.0
        for step in range(steps_per_epoch):
            batch = shuffled[step * _BATCH_SIZE : (step + 1) * _BATCH_SIZE]
            losses = [selector.loss([item.candidates], item.is_gold, item.is_impossible) for item in batch]
            loss = torch.stack(losses).mean()
            loss.backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            total_loss += loss.item()
        logger.info("selector, epoch %d: loss %.3f", epoch + 1, total_loss / steps_per_epoch)
    return dict(selector.hops.state_dict())


@torch.no_grad()
def exact_matches(selector: ParagraphSelector, items: list[Item], beam_size: int) -> dict[str, float]:
    """By source, the share of questions whose likeliest set is the gold one."""
    hits = defaultdict(list)
    for item in items:
        gold = tuple(item.is_gold[0].nonzero()[:, 0].tolist())
        hits[item.source].append(selector.search(item.candidates, beam_size).best() == gold)
    return {source: round(sum(values) / len(values), 3) for source, values in hits.items()}
