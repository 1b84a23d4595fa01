"""LoRA on a reader's pretrained parts, through PEFT. Our own layers train in full."""

from typing import Any

from torch import nn
from transformers import PreTrainedModel

from ..errors import UsageError


def backbones_of(module: nn.Module) -> list[Any]:
    if isinstance(module, PreTrainedModel) and not module.config.model_type.startswith("edgewise-"):
        return [module]
    return [backbone for child in module.children() for backbone in backbones_of(child)]


def add_lora(model: nn.Module, rank: int) -> list[Any]:
    """The adapters go into the model in place. Each that is returned has `merge_and_unload`."""
    try:
        from peft import LoraConfig, LoraModel
    except ImportError:
        raise UsageError("--lora_rank needs PEFT, which comes with edgewise's `peft` extra") from None
    adapters = []
    for backbone in backbones_of(model):
        targets = [
            name
            for name, module in backbone.named_modules()
            if isinstance(module, nn.Linear)
            and module.weight.requires_grad
            and module is not backbone.get_output_embeddings()
        ]
        if targets:
            adapters.append(
                LoraModel(backbone, LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=targets), "default")
            )
    if not adapters:
        raise UsageError("--lora_rank: this model has no pretrained layers that are not frozen")
    return adapters
