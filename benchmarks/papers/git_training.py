"""The GIT tables' readers at the CPU scale, whose many runs share the work of their frozen layers."""

from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

import torch
import yaml
from datasets import Dataset
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, Pipeline, PreTrainedModel, TrainingArguments, pipeline, set_seed

from benchmarks.runs import RECIPES
from edgewise.modeling import GITForMultiHopQA, GITProcessor
from edgewise.workflows import ReaderTrainer


def new_reader(settings: Mapping[str, object]) -> GITForMultiHopQA:
    """The recipe's reader before training, with `settings` laid over its `config_overrides`."""
    recipe = _recipe()
    overrides = recipe["config_overrides"] | settings
    backbone_name = overrides.pop("backbone_name_or_path", recipe["model_name_or_path"])
    return sped_up(GITForMultiHopQA.from_backbone(backbone_name, **overrides))


def train_reader(
    settings: Mapping[str, object], rows: Dataset, folder: Path, seed: int, bf16: bool
) -> GITForMultiHopQA:
    """What `edgewise train` does with the recipe, but with the frozen layers shared."""
    recipe = _recipe()
    flags = {field.name: recipe[field.name] for field in fields(TrainingArguments) if field.name in recipe}
    arguments = TrainingArguments(str(folder), seed=seed, bf16=bf16, use_cpu=True, disable_tqdm=True, **flags)
    set_seed(seed)
    model = new_reader(settings)
    ReaderTrainer(model, arguments, train_dataset=rows, processing_class=GITProcessor.from_config(model.config)).train()
    model.eval()
    return model


def pipeline_of(model: GITForMultiHopQA) -> Pipeline:
    return pipeline("multi-hop-qa", model=model, processor=GITProcessor.from_config(model.config), device="cpu")


def _recipe() -> dict[str, Any]:
    return dict(yaml.safe_load((RECIPES / "git-claims-cpu.yaml").read_text(encoding="utf-8")))


def sped_up(model: GITForMultiHopQA) -> GITForMultiHopQA:
    """The same RoBERTa reader, but faster on a CPU in bfloat16, where plain attention takes half of SDPA's time."""
    model.set_attn_implementation("eager")
    for layer in model.git.backbone.encoder.layer:
        layer.attention.self.register_forward_pre_hook(_cast_mask, with_kwargs=True)
    if model.config.frozen_layers:
        _share_frozen_layers(model, model.config.frozen_layers)
    return model


def _cast_mask(_: nn.Module, args: tuple[Tensor, ...], inputs: dict[str, Any]) -> tuple[object, dict[str, Any]]:
    """A float32 mask would take the softmax out of bfloat16."""
    if inputs["attention_mask"] is not None and torch.is_autocast_enabled("cpu"):
        inputs["attention_mask"] = inputs["attention_mask"].bfloat16()
    return args, inputs


def _share_frozen_layers(model: GITForMultiHopQA, depth: int) -> None:
    """Have the embeddings give the last frozen layer's states, from a cache that all runs share, and skip to there."""
    config = model.config
    backbone = model.git.backbone
    has_frozen_graph = any(layer < depth for layer in config.graph_layers(backbone.config.num_hidden_layers))
    if has_frozen_graph or config.dropout != 0:
        raise ValueError("frozen layers are shared only without dropout, and with no graph in them")

    def look_up(input_ids: Tensor, token_type_ids: Tensor | None = None, **_: object) -> Tensor:
        type_ids = torch.zeros_like(input_ids) if token_type_ids is None else token_type_ids
        states = []
        for ids, types in zip(input_ids, type_ids, strict=True):
            is_token = ids != backbone.config.pad_token_id
            unpadded = (tuple(each[is_token].tolist()) for each in (ids, types))
            states.append(_frozen_states(config.backbone_name_or_path, depth, *unpadded))
        return pad_sequence(states, batch_first=True)

    backbone.embeddings.forward = look_up
    for layer in backbone.encoder.layer[:depth]:
        layer.forward = lambda hidden_states, *args, **kwargs: hidden_states


@cache
@torch.no_grad()
def _frozen_states(backbone_name: str, depth: int, ids: tuple[int, ...], type_ids: tuple[int, ...]) -> Tensor:
    """[tokens, size]."""
    outputs = _lowest_layers(backbone_name, depth)(torch.tensor([ids]), token_type_ids=torch.tensor([type_ids]))
    states: Tensor = outputs.last_hidden_state[0]
    return states


@cache
def _lowest_layers(backbone_name: str, depth: int) -> PreTrainedModel:
    with torch.random.fork_rng():  # Only the first run loads them, and its random numbers must not differ for that.
        backbone: PreTrainedModel = AutoModel.from_pretrained(backbone_name, add_pooling_layer=False)
    del backbone.encoder.layer[depth:]
    return backbone
