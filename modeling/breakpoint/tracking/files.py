"""A tracker's state as one safetensors file. Its tensors suit only the model that wrote it, and its texts any."""

import hashlib
import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, NotRequired, TypedDict

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from ...common.errors import InputError
from ...common.migrations import FORMAT_VERSION, check_format_version, weight_name_in_tracker
from ..configuration_breakpoint import BreakpointConfig
from ..encoding.cache import adapter_state, is_adapter
from ..modeling_breakpoint import BreakpointForPropositionCls

METADATA_KEY = "edgewise_tracker"

# Settings that may differ when a tracker is restored, since no belief depends on them. A user who meets a limit can
# so raise it and go on. The backbone's name changes with its folder, and its settings with transformers' version.
_IGNORED_SETTINGS = frozenset({
    "backbone", "backbone_name_or_path", "format_version", "language", "cache_tokens", "dropout", "frozen_layers",
    "train_propositions", "true_weight", "proposition_loss_weight", "constraint_loss_weight", "answer_loss_weight",
    "generation_loss_weight", "max_answer_tokens", "max_sentences", "max_paired_sentences", "max_characters",
    "max_propositions", "max_names", "max_beliefs", "labels_per_sentence", "regenerated_sentences", "freeze_words",
    "backbone_revisions", "known_languages",
})  # fmt: skip


class TrackerState(NamedTuple):
    sentences: list[str]
    propositions: list[str]
    evidence: bool
    tensors: dict[str, Tensor]
    unread: Sequence[int] = ()  # A file has this only if there are any.
    slots: Sequence[Any] = ()  # The state of each, which starts with its text. A file has this only if there are any.


class ModelDescription(TypedDict):
    """All that decides a model's beliefs, as JSON values. All but the settings are digests."""

    weights: str
    vocabulary: str
    settings: dict[str, Any]
    adapters: NotRequired[str]  # which of PEFT's were applied, if it had any


def describe_model(
    model: BreakpointForPropositionCls, tokenizer: PreTrainedTokenizerBase, version: int = FORMAT_VERSION
) -> ModelDescription:
    """The model as a tracker file of that format version records it."""
    settings = {}
    for name in model.config.settings():
        if name not in _IGNORED_SETTINGS:
            settings[name] = getattr(model.config, name)
    weights = {weight_name_in_tracker(name, version): weight for name, weight in model.state_dict().items()}
    vocabulary = json.dumps(tokenizer.get_vocab(), sort_keys=True)
    description: ModelDescription = {
        "weights": _digest_tensors(weights),
        "vocabulary": hashlib.sha256(vocabulary.encode()).hexdigest(),
        "settings": json.loads(json.dumps(settings)),  # Tuples come back from the file as lists.
    }
    adapters = [adapter_state(module) for module in model.modules() if is_adapter(module)]
    if adapters:
        description["adapters"] = hashlib.sha256(json.dumps(adapters).encode()).hexdigest()
    return description


def write_state(path: str | os.PathLike[str], state: TrackerState, model_description: ModelDescription) -> None:
    """Only an earlier tracker at `path` is replaced, and only by a whole new one."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder; a tracker is saved as one file, such as {path / 'tracker.safetensors'}")
    if path.exists() and not _is_replaceable(path):
        raise InputError(f"{path} is not a saved tracker, so it is not replaced; choose another name, or delete it")
    # Copies, since safetensors refuses tensors that share memory.
    tensors = {name: tensor.cpu().contiguous().clone() for name, tensor in state.tensors.items()}
    content: dict[str, Any] = {
        "sentences": state.sentences,
        "propositions": state.propositions,
        "evidence": state.evidence,
    }
    if state.unread:
        content["unread"] = list(state.unread)
    if state.slots:
        content["slots"] = state.slots
    header = {
        "version": FORMAT_VERSION,
        "model": model_description,
        "content": content,
        "checksum": _checksum(content, tensors),
    }

    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        save_file(tensors, draft, metadata={METADATA_KEY: json.dumps(header)})
        draft.replace(path)


def read_state(
    path: str | os.PathLike[str], model: BreakpointForPropositionCls, tokenizer: PreTrainedTokenizerBase
) -> tuple[TrackerState, str | None]:
    """The state, and how the model that saved it differed from this one, if it did.

    Raises:
        InputError: The file is not a whole tracker.
    """
    if not Path(path).is_file():
        raise InputError(f"there is no saved tracker at {path}: it is not a file")
    try:
        with safe_open(path, framework="pt") as file:
            header = json.loads((file.metadata() or {})[METADATA_KEY])
            check_format_version(header["version"], str(path))
            # Copies, so that the tracker does not depend on a mapping of the file.
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118, it is no dict
        if header["checksum"] != _checksum(header["content"], tensors):
            raise InputError(f"{path} is damaged: it has changed since the tracker was saved")
        difference = _difference(header["model"], describe_model(model, tokenizer, header["version"]))
    except (SafetensorError, json.JSONDecodeError, KeyError):
        raise InputError(f"{path} is not a saved tracker, or is damaged") from None
    return TrackerState(**header["content"], tensors=tensors), difference


def _is_replaceable(path: Path) -> bool:
    """Whether the file is a tracker's, or an empty one, such as `tempfile` makes."""
    if not path.is_file():
        return False
    try:
        with safe_open(path, framework="pt") as file:
            return METADATA_KEY in (file.metadata() or {})
    except SafetensorError:
        return path.stat().st_size == 0


def _difference(saved: ModelDescription, current: ModelDescription) -> str | None:
    """A setting that the file lacks came with a later release, and its default is what the earlier one did."""
    for name, value in current["settings"].items():
        saved_value = saved["settings"].get(name, json.loads(json.dumps(getattr(BreakpointConfig, name))))
        if saved_value != value:
            return f"had {name}={saved_value!r}, where this one has {value!r}"
    if saved["weights"] != current["weights"]:
        return "had other weights"
    if "adapters" in saved and saved["adapters"] != current.get("adapters"):
        return "had other adapters switched on"
    return None if saved["vocabulary"] == current["vocabulary"] else "had another vocabulary"


def _checksum(content: dict[str, Any], tensors: dict[str, Tensor]) -> str:
    return hashlib.sha256((json.dumps(content) + _digest_tensors(tensors)).encode()).hexdigest()


def _digest_tensors(tensors: dict[str, Tensor]) -> str:
    digest = hashlib.sha256()
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name} {tensor.dtype} {list(tensor.shape)}".encode())
        if tensor.numel():
            digest.update(tensor.detach().cpu().contiguous().flatten().view(torch.uint8).numpy().data)
    return digest.hexdigest()
