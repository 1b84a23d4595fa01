"""Train one reader of the GIT tables, and let many such runs share the work of their frozen layers."""

from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from pathlib import Path

import torch
import yaml
from datasets import Dataset
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, PreTrainedModel, TrainingArguments, set_seed
from transformers.trainer_utils import get_last_checkpoint

from benchmarks.runs import RECIPES
from edgewise.modeling import GITForMultiHopQA, GITProcessor
from edgewise.workflows import ReaderTrainer


def train_reader(
    recipe: str, settings: Mapping[str, object], rows: Dataset, folder: Path, **flags: object
) -> ReaderTrainer:
    """Train by a recipe, with `settings` laid over its `config_overrides` and `flags` over its flags."""
    given = yaml.safe_load((RECIPES / f"{recipe}.yaml").read_text(encoding="utf-8")) | flags
    given["learning_rate"] = float(given["learning_rate"])  # YAML reads 1e-4 as text.
    known = {field.name: given[field.name] for field in fields(TrainingArguments) if field.name in given}
    arguments = TrainingArguments(str(folder), use_cpu=not torch.cuda.is_available(), disable_tqdm=True, **known)

    set_seed(arguments.seed)
    model = GITForMultiHopQA.from_backbone(given["model_name_or_path"], **given["config_overrides"] | settings)
    speed_up(model)
    processor = GITProcessor.from_config(model.config)
    trainer = ReaderTrainer(model, arguments, train_dataset=rows, processing_class=processor)
    trainer.train(get_last_checkpoint(folder))
    return trainer


def speed_up(model: GITForMultiHopQA) -> None:
    """Take a RoBERTa's frozen layers from a cache that all runs share, which leaves the outputs as they were."""
    config = model.config
    backbone = model.git.backbone
    depth = config.frozen_layers
    if not depth:
        return
    has_frozen_graph = any(layer < depth for layer in config.graph_layers(backbone.config.num_hidden_layers))
    if has_frozen_graph or config.dropout != 0 or backbone.config.model_type != "roberta":
        raise ValueError("frozen layers are shared only in a RoBERTa without dropout, and with no graph in them")

    def look_up(input_ids: Tensor, **_: object) -> Tensor:
        unpadded = [tuple(ids[ids != backbone.config.pad_token_id].tolist()) for ids in input_ids]
        states = [_frozen_states(config.backbone_name_or_path, depth, ids) for ids in unpadded]
        return pad_sequence(states, batch_first=True).to(input_ids.device)

    model.set_attn_implementation("eager")  # On a CPU in bfloat16, SDPA takes twice as long.
    backbone.embeddings.forward = look_up
    for layer in backbone.encoder.layer[:depth]:
        layer.forward = lambda hidden_states, *args, **kwargs: hidden_states


@cache
@torch.no_grad()
def _frozen_states(backbone_name: str, depth: int, ids: tuple[int, ...]) -> Tensor:
    """[tokens, size]."""
    states: Tensor = _lowest_layers(backbone_name, depth)(torch.tensor([ids])).last_hidden_state[0]
    return states


@cache
def _lowest_layers(backbone_name: str, depth: int) -> PreTrainedModel:
    with torch.random.fork_rng():  # Only the first run loads them, and its random numbers must not differ for that.
        backbone: PreTrainedModel = AutoModel.from_pretrained(backbone_name, add_pooling_layer=False)
    del backbone.encoder.layer[depth:]
    return backbone
