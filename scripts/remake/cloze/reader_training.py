"""Train the cloze reader's own layers on kept vectors, and calibrate them."""

import logging
import random
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import torch
from cached_reader import Batch, in_groups, make_batch, run
from state_cache import BACKBONE, DEVICE, Row, StateCache
from torch import Tensor
from transformers import get_linear_schedule_with_warmup

from edgewise.modeling import MageGruForCloze, MageProcessor

SETTINGS: dict[str, Any] = {
    "embedding_size": 128,
    "num_hidden_layers": 2,
    "answer_mode": "extractive",
    "answer_span": "mention",
    "can_abstain": True,
    "dropout": 0.2,
    "known_languages": ["en"],
}
EPOCHS = 4
LEARNING_RATE = 2e-3
WEIGHT_DECAY = 0.05
WARMUP_SHARE = 0.05
LENGTH_NOISE = 0.25  # Rows are batched by length. This much noise mixes the sources, whose lengths differ.


def untrained_reader(seed: int, **settings: Any) -> MageGruForCloze:
    torch.manual_seed(seed)
    model = MageGruForCloze.from_backbone(BACKBONE, **SETTINGS | settings)
    model.to(DEVICE)
    return model


def own_weights(model: MageGruForCloze) -> dict[str, Tensor]:
    return {name: weight for name, weight in model.named_parameters() if weight.requires_grad}


def make_batches(model: MageGruForCloze, rows: Sequence[Row], cache: StateCache, seed: int) -> list[Batch]:
    rng = random.Random(seed)
    processor = MageProcessor.from_config(model.config)
    cache.encode(rows)
    by_length = sorted(rows, key=lambda row: row["length"] * rng.uniform(1, 1 + LENGTH_NOISE))
    return [make_batch(processor, group, cache) for group in in_groups(by_length)]


def train(model: MageGruForCloze, batches: list[Batch], seed: int) -> None:
    rng = random.Random(seed)
    weights = list(own_weights(model).values())
    optimizer = torch.optim.AdamW(weights, LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    num_steps = EPOCHS * len(batches)
    schedule = get_linear_schedule_with_warmup(optimizer, int(WARMUP_SHARE * num_steps), num_steps)
    model.train()
    for epoch in range(EPOCHS):
        losses = []
        for batch in rng.sample(batches, len(batches)):
            loss = run(model, batch).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            losses.append(loss.item())
        logging.info("epoch %d: loss %.3f", epoch + 1, fmean(losses))
    model.eval()


def calibrate(model: MageGruForCloze, batches: list[Batch]) -> None:
    """Fit a temperature and a bias toward "no answer" to held-out examples, and fold both into the last layers."""
    with torch.no_grad():
        logits = [run(model, batch).logits.cpu() for batch in batches]
    scale = torch.ones((), requires_grad=True)
    bias = torch.zeros((), requires_grad=True)
    optimizer = torch.optim.LBFGS([scale, bias], line_search_fn="strong_wolfe")

    def held_out_loss() -> Tensor:
        optimizer.zero_grad()
        losses = [_losses(each, batch, scale, bias) for each, batch in zip(logits, batches, strict=True)]
        loss = torch.cat(losses).mean()
        loss.backward()
        return loss

    optimizer.step(held_out_loss)
    logging.info("calibration: logits times %.2f, and %+.2f for no answer", scale.item(), bias.item())
    assert model.classifier is not None
    classifier = model.classifier[-1]
    with torch.no_grad():
        for layer in (model.pointer, model.mage.embeddings.evidence_scorer, classifier):
            for weight in layer.parameters():
                weight.mul_(scale.item())
        classifier.get_parameter("bias").add_(bias.item())


def _losses(logits: Tensor, batch: Batch, scale: Tensor, bias: Tensor) -> Tensor:
    """Each example's. The last logit is that of "no answer"."""
    is_choice = batch.inputs["choices"]
    scaled = logits.masked_fill(~is_choice, 0) * scale
    scaled = torch.cat([scaled[:, :-1], scaled[:, -1:] + bias], dim=1)
    log_probabilities = scaled.masked_fill(~is_choice, -torch.inf).log_softmax(-1)
    return -log_probabilities.masked_fill(~batch.inputs["labels"], -torch.inf).logsumexp(-1)
