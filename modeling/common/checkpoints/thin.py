"""Thin checkpoints: a reader's own weights, and where to find the others in its public backbones.

A thin checkpoint is a folder with `config.json` and `thin.safetensors`. That file holds the tensors that training made
or changed. Its metadata says, for each of the others, which tensor of which backbone it is.
"""

import json
import os
import zlib
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from transformers.utils import CONFIG_NAME, SAFE_WEIGHTS_INDEX_NAME, SAFE_WEIGHTS_NAME

from ...layers.adapters import merge_adapter_weights
from ..configuration import ReaderConfig
from ..errors import InputError
from .downloads import backbone_folder
from .saving import share_like_config

THIN_WEIGHTS_NAME = "thin.safetensors"

# The first values of each tensor tell one training run from another, and take no time to read.
_CHECKSUM_VALUES = 256


def is_thin_checkpoint(folder: str | os.PathLike[str]) -> bool:
    """Whether the folder holds a thin checkpoint, and no whole one that was saved over it."""
    is_whole = Path(folder, SAFE_WEIGHTS_NAME).is_file() or Path(folder, SAFE_WEIGHTS_INDEX_NAME).is_file()
    return Path(folder, THIN_WEIGHTS_NAME).is_file() and not is_whole


def save_thin_checkpoint(model: Any, folder: str | os.PathLike[str], dtype: torch.dtype = torch.float16) -> int:
    """Save a model without the tensors that its backbones already have.

    Args:
        model: A reader made by `from_backbone`, with its adapters not merged.
        folder: Where to write the config and the weights.
        dtype: The precision of the stored matrices. Vectors and scalars, such as calibration, stay in float32.

    Returns:
        The size of the weights' file in bytes.

    Example:
        >>> add_adapters(model.git.backbone, rank=8, targets=["query", "value"])
        >>> trainer.train()
        >>> save_thin_checkpoint(model, "modeling/ready_made/multi-hop-qa")
    """
    remaining = {name: tensor.cpu() for name, tensor in model.state_dict().items()}
    backbones = {}
    for setting, name_or_path in model.config.backbone_names().items():
        pretrained = _pretrained_weights(name_or_path, model.config, {})
        sources = _find_sources(remaining, pretrained)
        backbones[setting] = {"sources": sources, "checksum": _checksum(pretrained, sources)}
        for name in sources:
            del remaining[name]

    stored = {name: _for_storage(name, tensor, dtype) for name, tensor in remaining.items()}
    weights_file = Path(folder, THIN_WEIGHTS_NAME)
    weights_file.parent.mkdir(parents=True, exist_ok=True)
    save_file(stored, weights_file, metadata={"backbones": json.dumps(backbones, separators=(",", ":"))})
    _save_config(model, Path(folder, CONFIG_NAME))
    share_like_config([weights_file])
    return weights_file.stat().st_size


def load_thin_weights(folder: str | os.PathLike[str], config: Any, **options: Any) -> dict[str, Tensor]:
    """The whole state dict of a thin checkpoint, with its adapters merged.

    Args:
        folder: The checkpoint.
        config: Its config. A backbone's name there may have been replaced by the folder of a copy.
        options: Those of `from_pretrained`, for the downloads.
    """
    weights_file = Path(folder, THIN_WEIGHTS_NAME)
    with safe_open(weights_file, "pt") as opened:
        backbones = json.loads(opened.metadata()["backbones"])

    state_dict: dict[str, Tensor] = load_file(weights_file)
    for setting, backbone in backbones.items():
        name_or_path = getattr(config, setting)
        pretrained = _pretrained_weights(name_or_path, config, options)
        sources = backbone["sources"]
        has_all = pretrained.keys() >= set(sources.values())
        if not has_all or _checksum(pretrained, sources) != backbone["checksum"]:
            raise InputError(
                f"the weights of {name_or_path} are not those that this reader was trained on; name the commit that "
                f"has them with backbone_revisions={{{name_or_path!r}: COMMIT}}, or their folder with {setting}"
            )

        taken = set()
        for name, source in sources.items():
            # Two layers that start out equal must not share memory, or training one would change the other.
            state_dict[name] = pretrained[source].clone() if source in taken else pretrained[source]
            taken.add(source)
    merge_adapter_weights(state_dict)
    return state_dict


def _pretrained_weights(name_or_path: str, config: ReaderConfig, options: Mapping[str, Any]) -> dict[str, Tensor]:
    weights_file = backbone_folder(name_or_path, config.revision_of(name_or_path), **options) / SAFE_WEIGHTS_NAME
    if not weights_file.is_file():
        raise InputError(f"{name_or_path} has no {SAFE_WEIGHTS_NAME}, which a thin checkpoint's backbone needs")
    weights: dict[str, Tensor] = load_file(weights_file)
    return weights


def _find_sources(weights: Mapping[str, Tensor], pretrained: Mapping[str, Tensor]) -> dict[str, str]:
    """For each of `weights` that `pretrained` has too, its name there.

    Tensors are matched by value, since names differ by prefixes, by old spellings, and where a head was copied.
    """
    names_by_shape = defaultdict(list)
    for source, tensor in pretrained.items():
        names_by_shape[tensor.shape].append(source)

    sources = {}
    for name, tensor in weights.items():
        start = tensor.flatten()[:_CHECKSUM_VALUES]
        for source in names_by_shape[tensor.shape]:
            candidate = pretrained[source]
            if candidate.is_floating_point() != tensor.is_floating_point():
                continue
            # Compared in the model's precision, which may have been lowered for training.
            starts_alike = torch.equal(candidate.flatten()[:_CHECKSUM_VALUES].to(tensor.dtype), start)
            if starts_alike and torch.equal(candidate.to(tensor.dtype), tensor):
                sources[name] = source
                break
    return sources


def _checksum(pretrained: Mapping[str, Tensor], sources: Mapping[str, str]) -> int:
    checksum = 0
    for source in sources.values():
        start = pretrained[source].flatten()[:_CHECKSUM_VALUES]
        checksum = zlib.crc32(start.float().numpy().tobytes(), checksum)
    return checksum


def _for_storage(name: str, tensor: Tensor, dtype: torch.dtype) -> Tensor:
    if not tensor.is_floating_point():
        return tensor.contiguous()
    stored = tensor.to(dtype if tensor.ndim > 1 else torch.float32, copy=True).contiguous()
    if not stored.isfinite().all():
        raise InputError(f"{name} has values that are not finite in {stored.dtype}")
    return stored


def _save_config(model: Any, config_file: Path) -> None:
    """A thin checkpoint has no code of its own, and keeps its backbones' names whole."""
    saved = model.config.to_diff_dict() | model.config.backbone_names()
    saved["architectures"] = [type(model).__name__]
    saved["dtype"] = "float32"  # What it loads as, whatever it was trained or stored in.
    saved.pop("auto_map", None)
    saved.pop("custom_pipelines", None)
    config_file.write_text(json.dumps(saved, indent=2, sort_keys=True) + "\n", encoding="utf-8")
