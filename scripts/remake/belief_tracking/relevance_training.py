"""Train the gate that skips sentences."""

import random
from collections.abc import Sequence

import torch
from entailment_parts import entailment_parts
from pairs import Pairs
from torch import nn

from edgewise.modeling import BreakpointForPropositionCls

EPOCHS = 2
LEARNING_RATE = 5e-3
MAX_PROPOSITIONS = 20  # of a step. A dialogue has many more candidates.


def train_gate(model: BreakpointForPropositionCls, stories: Sequence[Pairs], rng: random.Random) -> None:
    head, encoder = entailment_parts(model)
    gate = head.relevance.requires_grad_(True)
    optimizer = torch.optim.AdamW(gate.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, EPOCHS * len(stories))
    for _ in range(EPOCHS):
        for story in rng.sample(stories, len(stories)):
            # Half of the stories follow another's last sentences, as a passage in a long text would.
            preamble = rng.choice(stories).sentences[-3:] if rng.random() < 0.5 else []
            columns = rng.sample(range(len(story.propositions)), min(MAX_PROPOSITIONS, len(story.propositions)))
            propositions = [story.propositions[column] for column in columns]
            logits = head.relevance_logits(encoder, preamble + story.sentences, propositions)
            padding = (0, 0, len(preamble), 0)
            targets = nn.functional.pad((story.is_change | story.is_offer)[:, columns].float(), padding)
            weights = nn.functional.pad(story.is_labelled[:, columns].float(), padding, value=1)
            nn.functional.binary_cross_entropy_with_logits(logits, targets, weights).backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    gate.requires_grad_(False)
