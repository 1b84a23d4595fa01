"""PEFT's LoRA on a reader: adapters go on the pretrained layers, and our own layers train in full beside them."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from torch import nn
from transformers import PreTrainedModel
from transformers.pytorch_utils import Conv1D
from transformers.utils import ADAPTER_CONFIG_NAME

from .backbones import get_layers
from .checkpoints.ready_made import READY_MADE_FOLDER
from .errors import InputError

# LoRA scales its update by alpha / rank. A fixed ratio lets one learning rate serve every rank.
_ALPHA_PER_RANK = 2
_NO_TARGETS = "dummy-target-modules"  # PEFT's word for an adapter that has only modules to save.


def lora_config_for(model: PreTrainedModel, r: int = 8, **settings: Any) -> Any:
    """The `LoraConfig` with which `get_peft_model` trains a reader, and saves all that it trained.

    Adapters go on each linear layer of the pretrained models that is not frozen. The heads are trained in full, and
    are saved with the adapters. A cloze reader never trains its backbone, so it gets no adapters.

    Args:
        model: Any of the readers, before PEFT has wrapped it.
        r: The adapters' rank.
        settings: Further arguments of `LoraConfig`, such as `lora_dropout`. They replace ours.

    Example:
        >>> model = MageGruForCloze(MageConfig(num_hidden_layers=1))
        >>> lora_config_for(model).modules_to_save
        ['mage.embeddings', 'mage.layers.0', 'pointer']
    """
    try:  # A checkpoint's code must load without it.
        import peft
    except ImportError:
        raise InputError("LoRA needs PEFT: pip install peft") from None

    # A frozen head that no loss reaches, such as the confidence head, is saved too: it may be refitted.
    own_layers = [module for _, module in _own_modules(model) if not isinstance(module, nn.Embedding)]
    heads = [name for name, module in _heads(model) if _is_trainable(module) or module in own_layers]
    targets = []
    for prefix, backbone in named_backbones(model):
        for name, module in backbone.named_modules(prefix=prefix):
            is_in_head = any(f"{name}.".startswith(f"{head}.") for head in heads)
            is_linear = isinstance(module, nn.Linear | Conv1D)  # The second is GPT-2's, whose weight is transposed.
            if is_linear and _is_trainable(module) and not is_in_head and not _is_word_output(name):
                targets.append(name)
    ours = {"lora_alpha": _ALPHA_PER_RANK * r, "target_modules": targets or _NO_TARGETS, "modules_to_save": heads}
    ours["fan_in_fan_out"] = any(isinstance(module, Conv1D) for module in model.modules())
    return peft.LoraConfig(r=r, **ours | settings)


def base_of_adapter(folder: str | Path) -> str | None:
    """The checkpoint that an adapter was trained on, or None if that was a new model.

    PEFT records a ready-made reader by its folder in the package, which lies elsewhere in another environment.
    """
    settings = json.loads(Path(folder, ADAPTER_CONFIG_NAME).read_text(encoding="utf-8"))
    base: str | None = settings["base_model_name_or_path"]
    *parents, name = (base or "").replace("\\", "/").split("/")
    if parents[-2:] == ["modeling", READY_MADE_FOLDER.name]:
        return name
    return base or None


def requested_adapter(checkpoint: str, options: Mapping[str, Any]) -> str | None:
    """The adapter that `from_pretrained` is to put on: the one that `AutoModel` found, or the one in the folder."""
    found: str | None = (options.get("adapter_kwargs") or {}).get("_adapter_model_path")
    if found is None and Path(checkpoint, ADAPTER_CONFIG_NAME).is_file():
        return checkpoint
    return found


def merge_adapters(model: PreTrainedModel) -> None:
    """Fold the adapter that `from_pretrained` put on a model into its weights, in place, which leaves a plain model."""
    if not getattr(model, "peft_config", None):
        return
    for name, module in reversed(list(model.named_modules())):
        if hasattr(module, "modules_to_save"):
            model.set_submodule(name, module.unload_and_optionally_merge_module(True, False, None))
        elif hasattr(module, "base_layer"):
            module.merge()
            model.set_submodule(name, module.get_base_layer())
    del model.peft_config
    model._hf_peft_config_loaded = False


def unsaved_heads(model: PreTrainedModel) -> list[str]:
    """Our own layers that are meant to learn, and that a model's adapters neither train in full nor save."""
    wrappers = tuple(f"{name}." for name, module in model.named_modules() if hasattr(module, "modules_to_save"))
    meant_to_learn = _weights_meant_to_learn(model)
    unsaved = []
    for head, module in _own_modules(model):
        names = [name for name, _ in module.named_parameters(prefix=head)]
        if any(name in meant_to_learn and not name.startswith(wrappers) for name in names):
            unsaved.append(head)
    return unsaved


def _weights_meant_to_learn(model: PreTrainedModel) -> set[str]:
    """Those that the reader's config leaves trainable, whatever PEFT has frozen since."""
    were_trainable = [(parameter, parameter.requires_grad) for parameter in model.parameters()]
    model.requires_grad_(True).apply_freezing()
    names = {name for name, parameter in model.named_parameters() if parameter.requires_grad}
    for parameter, was_trainable in were_trainable:
        parameter.requires_grad_(was_trainable)
    return names


def _heads(model: PreTrainedModel) -> Iterator[tuple[str, nn.Module]]:
    """All that may have started at random: our own layers, and what a backbone has on top of its pretrained ones."""
    yield from _own_modules(model)
    for number, (prefix, backbone) in enumerate(named_backbones(model)):
        if backbone.base_model is not backbone:
            for name, child in backbone.named_children():
                if child is not backbone.base_model and not _is_word_output(name):
                    yield f"{prefix}.{name}", child
        num_extra_layers = getattr(model.config, "num_extra_layers", 0)
        if number == 0 and num_extra_layers:
            extra_layers = list(get_layers(backbone))[-num_extra_layers:]
            yield from (item for item in backbone.named_modules(prefix=prefix) if item[1] in extra_layers)


def _own_modules(parent: nn.Module, prefix: str = "") -> Iterator[tuple[str, nn.Module]]:
    """The outermost modules with weights that hold no backbone. PEFT cannot wrap a list, so that gives its items."""
    for name, module in parent.named_children():
        if _is_backbone(module) or _is_word_output(name) or next(module.parameters(), None) is None:
            continue
        if isinstance(module, nn.ModuleList | PreTrainedModel) or any(map(_is_backbone, module.modules())):
            yield from _own_modules(module, f"{prefix}{name}.")
        else:
            yield prefix + name, module


def named_backbones(parent: nn.Module, prefix: str = "") -> Iterator[tuple[str, PreTrainedModel]]:
    """The outermost transformers models within a reader that are not ours, each with its name there."""
    for name, module in parent.named_children():
        if _is_backbone(module):
            yield prefix + name, module
        else:
            yield from named_backbones(module, f"{prefix}{name}.")


def _is_backbone(module: nn.Module) -> bool:
    return isinstance(module, PreTrainedModel) and not module.config.model_type.startswith("edgewise-")


def _is_word_output(name: str) -> bool:
    """A T5's output layer is pretrained, as large as its embeddings, and may be tied to them."""
    return name.endswith("lm_head")


def _is_trainable(module: nn.Module) -> bool:
    return any(parameter.requires_grad for parameter in module.parameters())
