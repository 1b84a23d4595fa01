"""Train the adapters: one pass, with the graph on."""

import logging
import random
import time
from pathlib import Path
from typing import Any

import torch
from mix import Example
from peft import LoraConfig, LoraModel
from torch import Tensor
from transformers import get_linear_schedule_with_warmup

from edgewise.modeling import GITConfig, GITForMultiHopQA, GITProcessor
from edgewise.modeling.common.backbones import get_layers
from edgewise.modeling.git.types import NO_LABEL
from edgewise.modeling.layers.int8 import quantize_blocks

logger = logging.getLogger(__name__)

_ADAPTED_SHARE = 0.5  # Of the encoder's layers, from the top. Those below need no backward pass.
_RANK = 8
_ALPHA = 16
_LEARNING_RATE = 1e-3
_CITATION_LEARNING_RATE = 1e-2
_WARMUP_STEPS = 30
_STEPS_BETWEEN_SAVES = 100
_CHARACTERS_PER_BATCH = 4500
_MAX_BATCH_SIZE = 8


def attach_adapters(model: GITForMultiHopQA) -> list[LoraModel]:
    """In the encoder's upper layers, and in the decoder."""
    depth = len(get_layers(model.git.backbone))
    layers = list(range(int(depth * (1 - _ADAPTED_SHARE)), depth))
    in_encoder = LoraConfig(
        r=_RANK,
        lora_alpha=_ALPHA,
        target_modules=["q", "k", "v", "o", "wi_0", "wi_1"],
        layers_to_transform=layers,
        layers_pattern="block",
    )
    in_decoder = LoraConfig(r=_RANK, lora_alpha=_ALPHA, target_modules=["q", "v"])
    adapted = [LoraModel(model.git.backbone, in_encoder, "default"), LoraModel(model.decoder, in_decoder, "default")]
    for name, parameter in model.named_parameters():
        if ".lora_" in name:  # They are trained in float32, whatever the backbone runs in.
            parameter.data = parameter.data.float()
    return adapted


def train_adapters(model: GITForMultiHopQA, tasks: list[Example], progress_file: Path) -> dict[str, Any]:
    """Train a model that reads gold paragraphs, and whose citation head has its lexical part.

    Returns:
        The adapters' `weights`, and for the citation head each batch's `sentences`: states, features and labels.
    """
    processor = GITProcessor.from_config(model.config)
    model.requires_grad_(False)
    attach_adapters(model)
    _speed_up_frozen_layers(model)
    adapters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    # The citation head learns along, so that the states come to say which sentence holds the answer.
    citations = model.citations.semantic.requires_grad_()
    groups = [{"params": adapters}, {"params": citations.parameters(), "lr": _CITATION_LEARNING_RATE}]
    optimizer = torch.optim.AdamW(groups, _LEARNING_RATE, weight_decay=0, fused=True)
    batches = _batches(_built(tasks, model.config))
    schedule = get_linear_schedule_with_warmup(optimizer, _WARMUP_STEPS, len(batches))
    citation_inputs: list[tuple[Tensor, ...]] = []
    model.citations.register_forward_pre_hook(lambda _, inputs: citation_inputs.append(inputs))

    progress: dict[str, Any] = {"sentences": []}
    if progress_file.exists():
        progress = torch.load(progress_file)
        model.load_state_dict(progress["weights"], strict=False)
        optimizer.load_state_dict(progress["optimizer"])
        schedule.load_state_dict(progress["schedule"])
    for step in range(len(progress["sentences"]), len(batches)):
        inputs = processor(batches[step])
        support_labels = inputs["labels"]["support"] = _support_labels(batches[step], inputs)
        loss = model(**inputs).loss
        (loss * len(batches[step]) / _MAX_BATCH_SIZE).backward()
        torch.nn.utils.clip_grad_norm_(adapters, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()

        states, features = citation_inputs.pop()
        has_label = support_labels != NO_LABEL
        progress["sentences"].append((states[has_label].detach(), features[has_label], support_labels[has_label]))
        logger.info("step %d of %d: loss %.2f, %.0f s", step + 1, len(batches), loss.item(), time.process_time())
        if (len(batches) - step - 1) % _STEPS_BETWEEN_SAVES == 0:
            weights = {name: weight.data for name, weight in model.named_parameters() if weight.requires_grad}
            progress |= {"weights": weights, "optimizer": optimizer.state_dict(), "schedule": schedule.state_dict()}
            torch.save(progress, progress_file.with_suffix(".part"))
            progress_file.with_suffix(".part").replace(progress_file)
    return progress


def _speed_up_frozen_layers(model: GITForMultiHopQA) -> None:
    """On a CPU, those below the adapters multiply in int8."""
    for layer in get_layers(model.git.backbone):
        if model.device.type == "cpu" and not any(parameter.requires_grad for parameter in layer.parameters()):
            quantize_blocks(layer)
            layer.forward = torch.no_grad()(torch.autocast("cpu", enabled=False)(layer.forward))


def _built(tasks: list[Example], config: GITConfig) -> list[Example]:
    """Without those whose answer could not be quoted."""
    examples: list[Example] = [
        GITProcessor.add_structure(task, config) | {"is_document": "kind" in task} for task in tasks
    ]
    return [example for example in examples if "answer_not_aligned" not in example["notes"]]


def _support_labels(batch: list[Example], inputs: dict[str, Any]) -> Tensor:
    """In documents the distractors count too, since a yes or a no is traced to its passage by these scores."""
    labels: Tensor = inputs["labels"]["support"]
    is_sentence = inputs["sentence_mask"].any(-1)
    for example, windows in zip(batch, inputs["example_windows"].tolist(), strict=True):
        for window in filter(lambda window: window >= 0, windows):
            if not example["answer"]:
                labels[window] = NO_LABEL
            elif example["is_document"]:
                labels[window, is_sentence[window]] = labels[window, is_sentence[window]].clamp(min=0)
    return labels


def _batches(examples: list[Example]) -> list[list[Example]]:
    """Of like length, since padding costs as much as text."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=_length):
        size = len(batches[-1]) + 1
        if size > _MAX_BATCH_SIZE or size * _length(example) > _CHARACTERS_PER_BATCH:
            batches.append([])
        batches[-1].append(example)
    random.Random(0).shuffle(batches)
    return batches


def _length(example: Example) -> int:
    return int(example["length"]) + sum(len(paragraph["title"] or "") for paragraph in example["context"])
