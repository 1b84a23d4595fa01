"""Train the adapters: one pass, with the graph on."""

import logging
import random
import time
from typing import Any

import torch
from mix import Example
from peft import LoraConfig, LoraModel
from settings import untrained_reader
from torch import Tensor
from transformers import get_linear_schedule_with_warmup

from edgewise.modeling import GITForMultiHopQA, GITProcessor
from edgewise.modeling.common.backbones import get_layers

logger = logging.getLogger(__name__)

_RANK = 8
_ALPHA = 16
_LEARNING_RATE = 1e-3
_WARMUP_STEPS = 10
_CHARACTERS_PER_BATCH = 4000
_MAX_BATCH_SIZE = 8


def attach_adapters(model: GITForMultiHopQA) -> list[LoraModel]:
    """In the encoder from the first GIT layer up, so that those below need no backward pass, and in the decoder."""
    layers = list(range(min(model.git.graph_layers), len(get_layers(model.git.backbone))))
    in_encoder = LoraConfig(
        r=_RANK,
        lora_alpha=_ALPHA,
        target_modules=["q", "k", "v", "o"],
        layers_to_transform=layers,
        layers_pattern="block",
    )
    in_decoder = LoraConfig(r=_RANK, lora_alpha=_ALPHA, target_modules=["q", "v"])
    adapted = [LoraModel(model.git.backbone, in_encoder, "default"), LoraModel(model.decoder, in_decoder, "default")]
    for name, parameter in model.named_parameters():
        if ".lora_" in name:  # They are trained in float32, whatever the backbone runs in.
            parameter.data = parameter.data.float()
    return adapted


def train_adapters(tasks: list[Example], dtype: torch.dtype) -> dict[str, Any]:
    """Returns the `weights`, and for the citation head each batch's `sentences`: states, features and labels."""
    model = untrained_reader(dtype, use_gold_paragraphs=True)
    processor = GITProcessor.from_config(model.config)
    model.requires_grad_(False)
    attach_adapters(model)
    adapters = [parameter for parameter in model.parameters() if parameter.requires_grad]

    batches = _batches([processor.add_structure(task, model.config) for task in tasks])
    optimizer = torch.optim.AdamW(adapters, _LEARNING_RATE, weight_decay=0, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, _WARMUP_STEPS, len(batches))
    citation_inputs: list[tuple[Tensor, ...]] = []
    model.citations.register_forward_pre_hook(lambda _, inputs: citation_inputs.append(inputs))

    no_answer_id = processor.subwords.split([model.config.no_answer_text])[0].ids[0]
    sentences = []
    model.train()
    for step, batch in enumerate(batches):
        inputs = processor(batch)
        labels = inputs["labels"]
        support_labels = labels["support"]
        labels["support"] = torch.full_like(support_labels, -1)  # The citation head is fitted afterwards.
        loss = model(**inputs).loss
        (loss * len(batch) / _MAX_BATCH_SIZE).backward()
        torch.nn.utils.clip_grad_norm_(adapters, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()

        states, features = citation_inputs.pop()
        has_answer = labels["answer_ids"][:, 0] != no_answer_id
        has_label = (support_labels >= 0) & has_answer[:, None]
        sentences.append((states[has_label].detach(), features[has_label], support_labels[has_label]))
        logger.info("step %d of %d: loss %.2f, %.0f s", step + 1, len(batches), loss.item(), time.process_time())

    weights = {name: tensor for name, tensor in model.state_dict().items() if ".lora_" in name}
    return {"weights": weights, "sentences": sentences}


def _batches(examples: list[Example]) -> list[list[Example]]:
    """Of like length, since padding costs as much as text."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: example["length"]):
        size = len(batches[-1]) + 1
        if size > _MAX_BATCH_SIZE or size * example["length"] > _CHARACTERS_PER_BATCH:
            batches.append([])
        batches[-1].append(example)
    random.Random(0).shuffle(batches)
    return batches
