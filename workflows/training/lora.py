"""LoRA on a reader's pretrained parts, through PEFT. Our own layers train in full."""

from typing import Any

from torch import nn
from transformers import PreTrainedModel

from ..errors import UsageError

# LoRA scales its update by alpha / rank. A fixed ratio lets one learning rate serve every rank.
ALPHA_PER_RANK = 2


def backbones_of(module: nn.Module) -> list[Any]:
    """The outermost transformers models within `module` that are not ours."""
    if isinstance(module, PreTrainedModel) and not module.config.model_type.startswith("edgewise-"):
        return [module]
    backbones = []
    for child in module.children():
        backbones.extend(backbones_of(child))
    return backbones


def add_lora(model: nn.Module, rank: int) -> list[Any]:
    """Put adapters into the model's backbones, in place.

    Returns:
        A PEFT model for each adapted backbone. Its `merge_and_unload` folds the adapters into the weights.
    """
    try:
        from peft import LoraConfig, LoraModel
    except ImportError:
        raise UsageError("--lora_rank needs PEFT, which comes with edgewise's `peft` extra") from None
    adapters = []
    for backbone in backbones_of(model):
        layer_names = _trainable_linear_layers(backbone)
        if layer_names:
            config = LoraConfig(r=rank, lora_alpha=ALPHA_PER_RANK * rank, target_modules=layer_names)
            adapters.append(LoraModel(backbone, config, "default"))
    if not adapters:
        raise UsageError("--lora_rank: this model has no pretrained layers that are not frozen")
    return adapters


def _trainable_linear_layers(backbone: Any) -> list[str]:
    """The output layer is left out, since it may share its weight with the input embeddings."""
    output_layer = backbone.get_output_embeddings()
    names = []
    for name, module in backbone.named_modules():
        if isinstance(module, nn.Linear) and module.weight.requires_grad and module is not output_layer:
            names.append(name)
    return names
