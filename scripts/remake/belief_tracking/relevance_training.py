"""Train the gate that skips sentences, and choose how much it may skip."""

import random
from collections.abc import Sequence
from typing import Any

import torch
from labelled_stories import LabelledStory
from torch import Tensor, nn

from edgewise.modeling.breakpoint.entailment_head import story_contexts

EPOCHS = 3
LEARNING_RATE = 5e-3


def relevance_logits(model: Any, sentences: Sequence[Tensor], propositions: Sequence[Tensor]) -> Tensor:
    """[T, P] for a whole story."""
    start = model.head.start(model.encoder, len(propositions))
    contexts = story_contexts(start.context_ids, sentences)[:-1]
    logits: Tensor = model.head.relevance(model.get_input_embeddings(), contexts, sentences, propositions)
    return logits


def train_gate(model: Any, stories: Sequence[LabelledStory], rng: random.Random) -> None:
    gate = model.head.relevance.requires_grad_(True)
    optimizer = torch.optim.AdamW(gate.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, EPOCHS * len(stories))
    for _ in range(EPOCHS):
        for story in rng.sample(stories, len(stories)):
            # Half of the stories follow another's last sentences, as a passage in a long text would.
            preamble = rng.choice(stories).sentences[-3:] if rng.random() < 0.5 else []
            logits = relevance_logits(model, preamble + story.sentences, story.propositions)
            targets = nn.functional.pad(story.is_change.float(), (0, 0, len(preamble), 0))
            nn.functional.binary_cross_entropy_with_logits(logits, targets).backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    gate.requires_grad_(False)


@torch.no_grad()
def threshold_for_recall(model: Any, stories: Sequence[LabelledStory], recall: float) -> float:
    """The `skip_threshold` at which that share of the stories' changes is still read."""
    chances = []
    for story in stories:
        chances.append(relevance_logits(model, story.sentences, story.propositions)[story.is_change].sigmoid())
    return round(float(torch.cat(chances).quantile(1 - recall)), 4)
