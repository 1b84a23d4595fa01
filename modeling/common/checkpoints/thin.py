"""Thin checkpoints: a reader's own weights, and where to find the others in its public backbones.

A thin checkpoint is a folder with `config.json` and `thin.safetensors`. That file holds the tensors that training made
or changed. Its metadata says, for each of the others, which tensor of which backbone it is. A matrix that differs
from a backbone's by one of low rank, as after LoRA (Hu et al., 2021), is stored as the two factors of the difference.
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
from transformers import PreTrainedModel, ProcessorMixin
from transformers.utils import CONFIG_NAME, SAFE_WEIGHTS_NAME

from ..configuration import ReaderConfig
from ..errors import InputError
from .downloads import backbone_folder
from .saving import THIN_WEIGHTS_NAME, has_whole_weights, share_like_config

# The first values of each tensor tell one training run from another, and take no time to read.
_CHECKSUM_VALUES = 256

_DOWN_SUFFIX = ".adapter_down"
_UP_SUFFIX = ".adapter_up"
_SCALE_SUFFIX = ".adapter_scale"
_MAX_RANK = 128
# What is left of a difference beyond its rank is rounding, if it is this small beside the matrix.
_ROUNDING = 4 * torch.finfo(torch.float32).eps


def is_thin_checkpoint(folder: str | os.PathLike[str]) -> bool:
    """Whether the folder holds a thin checkpoint, and no whole one that was saved over it."""
    return Path(folder, THIN_WEIGHTS_NAME).is_file() and not has_whole_weights(folder)


def save_thin_checkpoint(
    model: PreTrainedModel,
    folder: str | os.PathLike[str],
    dtype: torch.dtype = torch.float16,
    processor: ProcessorMixin | None = None,
) -> int:
    """Save a model without the tensors that its backbones already have.

    Args:
        model: A reader. Any adapters must have been merged, in float32.
        folder: Where to write the config and the weights.
        dtype: The precision of the stored matrices. Vectors and scalars, such as calibration, stay in float32.
        processor: Its processor, if that has files of its own. The tokenizers are always the backbones'.

    Returns:
        The size of the weights' file in bytes.
    """
    if any(hasattr(module, "base_layer") or hasattr(module, "modules_to_save") for module in model.modules()):
        raise InputError("the model has PEFT adapters; call merge_and_unload() before it is saved thin")
    remaining = {name: tensor.cpu() for name, tensor in model.state_dict().items()}
    backbones = {}
    for setting, name_or_path in model.config.backbone_names().items():
        pretrained = _pretrained_weights(name_or_path, model.config, {})
        sources = _take_backbones_tensors(remaining, pretrained)
        backbones[setting] = {"sources": sources, "checksum": _checksum(pretrained, sources)}

    stored = {name: _for_storage(name, tensor, dtype) for name, tensor in remaining.items()}
    weights_file = Path(folder, THIN_WEIGHTS_NAME)
    weights_file.parent.mkdir(parents=True, exist_ok=True)
    save_file(stored, weights_file, metadata={"backbones": json.dumps(backbones, separators=(",", ":"))})
    _save_config(model, Path(folder, CONFIG_NAME))
    if processor is not None:
        processor.save_resources(Path(folder))
    share_like_config([weights_file])
    return weights_file.stat().st_size


def load_thin_weights(folder: str | os.PathLike[str], config: ReaderConfig, **options: Any) -> dict[str, Tensor]:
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
    _add_differences(state_dict)
    return state_dict


def _pretrained_weights(name_or_path: str, config: ReaderConfig, options: Mapping[str, Any]) -> dict[str, Tensor]:
    weights_file = backbone_folder(name_or_path, config.revision_of(name_or_path), **options) / SAFE_WEIGHTS_NAME
    if not weights_file.is_file():
        raise InputError(f"{name_or_path} has no {SAFE_WEIGHTS_NAME}, which a thin checkpoint's backbone needs")
    weights: dict[str, Tensor] = load_file(weights_file)
    return weights


def _take_backbones_tensors(weights: dict[str, Tensor], pretrained: Mapping[str, Tensor]) -> dict[str, str]:
    """Remove from `weights` all that `pretrained` can stand for, and give each one's name there.

    Tensors are matched by value, since names differ by prefixes, by old spellings, and where a head was copied. A
    matrix that differs by one of low rank is replaced by the factors of the difference.
    """
    names_by_shape = defaultdict(list)
    for name, tensor in pretrained.items():
        names_by_shape[tensor.shape, tensor.is_floating_point()].append(name)

    sources = {}
    for name, tensor in list(weights.items()):
        candidates = {source: pretrained[source] for source in names_by_shape[tensor.shape, tensor.is_floating_point()]}
        source = _equal_tensor(tensor, candidates)
        if source is None and candidates and tensor.ndim == 2 and name.endswith(".weight"):
            nearest = min(candidates, key=lambda candidate: _distance(tensor, candidates[candidate]))
            factors = _low_rank_factors(tensor, candidates[nearest])
            if factors is not None:
                layer, source = name.removesuffix(".weight"), nearest
                weights[layer + _UP_SUFFIX], weights[layer + _DOWN_SUFFIX] = factors
                weights[layer + _SCALE_SUFFIX] = torch.tensor(1.0)
        if source is not None:
            sources[name] = source
            del weights[name]
    return sources


def _equal_tensor(tensor: Tensor, candidates: Mapping[str, Tensor]) -> str | None:
    """They are compared in the model's precision, which may have been lowered for training."""
    for name, candidate in candidates.items():
        if _distance(tensor, candidate) == 0 and torch.equal(candidate.to(tensor.dtype), tensor):
            return name
    return None


def _distance(tensor: Tensor, other: Tensor) -> float:
    """How far apart their first values are."""
    start = tensor.flatten()[:_CHECKSUM_VALUES]
    other_start = other.flatten()[:_CHECKSUM_VALUES].to(tensor.dtype)
    return float(torch.dist(start.double(), other_start.double()))


def _low_rank_factors(weight: Tensor, original: Tensor) -> tuple[Tensor, Tensor] | None:
    """`up` and `down` with `weight = original + up @ down` to within rounding, if they are much smaller than it."""
    rows, columns = weight.shape
    max_rank = min(_MAX_RANK, rows * columns // (2 * (rows + columns)))
    if max_rank == 0:
        return None
    difference = weight.double() - original.double()
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        left, singular_values, right = torch.svd_lowrank(difference, q=max_rank)

    tolerance = _ROUNDING * weight.double().norm()
    rank = max(1, int((singular_values > tolerance / 4).sum()))
    roots = singular_values[:rank].sqrt()
    up, down = left[:, :rank] * roots, (right[:, :rank] * roots).T
    return (up.float(), down.float()) if (difference - up @ down).norm() <= tolerance else None


def _add_differences(state_dict: dict[str, Tensor]) -> None:
    """Add each pair of factors into its backbone's matrix, in float32."""
    layers = [name.removesuffix(_UP_SUFFIX) for name in state_dict if name.endswith(_UP_SUFFIX)]
    for layer in layers:
        up = state_dict.pop(layer + _UP_SUFFIX).float()
        down = state_dict.pop(layer + _DOWN_SUFFIX).float()
        scale = float(state_dict.pop(layer + _SCALE_SUFFIX))
        state_dict[f"{layer}.weight"] = torch.addmm(state_dict[f"{layer}.weight"].float(), up, down, alpha=scale)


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


def _save_config(model: PreTrainedModel, config_file: Path) -> None:
    """A thin checkpoint has no code of its own, and keeps its backbones' names whole."""
    saved = model.config.to_diff_dict() | model.config.backbone_names()
    saved["architectures"] = [type(model).__name__]
    saved["dtype"] = "float32"  # What it loads as, whatever it was trained or stored in.
    saved.pop("auto_map", None)
    saved.pop("custom_pipelines", None)
    config_file.write_text(json.dumps(saved, indent=2, sort_keys=True) + "\n", encoding="utf-8")
