"""What the three readers' processors share: saving, loading, and padding."""

import copy
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor
from transformers import BatchFeature, PreTrainedTokenizerFast, ProcessorMixin
from transformers.utils import PROCESSOR_NAME, cached_file

from .configuration_reader import ReaderConfig
from .errors import run_and_name_faulty_example
from .pipeline_reader import ReaderPipeline
from .saving import export_code

Example = dict[str, Any]

_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "proxies", "revision", "token")


class ReaderProcessor(ProcessorMixin):
    """Turns examples into tensors, and the model's outputs into results. It is also the Trainer's data collator.

    A subclass gives `add_structure`, `encode` and `predict`.
    """

    config_class: ClassVar[type[ReaderConfig]]
    # Named here so that its code is saved with every processor.
    pipeline_class: ClassVar[type] = ReaderPipeline
    options: ClassVar[tuple[str, ...]] = ("evidence",)  # the keyword arguments of `predict`
    model_input_names: ClassVar[list[str]] = ["input_ids"]
    chat_template = None

    def __init__(self, config: Any, tokenizer: Any) -> None:
        self.config, self.tokenizer = config, tokenizer

    def __call__(self, examples: Mapping[str, Any] | Sequence[Mapping[str, Any]]) -> BatchFeature:
        """Padded tensors for raw or built examples, with labels if they have them."""

        def encode(batch: Sequence[Mapping[str, Any]]) -> dict[str, Tensor]:
            return self.encode([self.add_structure(example, self.config) for example in batch])

        return BatchFeature(
            encode([examples]) if isinstance(examples, Mapping) else run_and_name_faulty_example(encode, examples)
        )

    @staticmethod
    def add_structure(example: Mapping[str, Any], config: Any) -> Example:
        """Check a raw example and find its structure. A built example passes as it is."""
        raise NotImplementedError

    def encode(self, examples: Sequence[Example]) -> dict[str, Tensor]:
        raise NotImplementedError

    def predict(self, model: Any, examples: Sequence[Example], evidence: bool = False) -> list[dict[str, Any]]:
        raise NotImplementedError

    def with_config(self, config: Any) -> Self:
        other = copy.copy(self)
        other.config = config
        return other

    def to_dict(self) -> dict[str, Any]:
        return {"processor_class": type(self).__name__, "config": self.config.to_diff_dict()}

    def save_pretrained(self, save_directory: str | os.PathLike[str], **_: Any) -> None:
        folder, settings = Path(save_directory), self.to_dict()
        folder.mkdir(parents=True, exist_ok=True)
        settings["auto_map"] = {"AutoProcessor": export_code(type(self), folder)}
        for name in self.get_attributes():
            getattr(self, name).save_pretrained(folder / _subfolder(name))
        (folder / PROCESSOR_NAME).write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")

    @classmethod
    def from_pretrained(cls, name_or_path: str | os.PathLike[str], subfolder: str = "", **kwargs: Any) -> Self:
        hub_options = {name: kwargs[name] for name in _HUB_OPTIONS if name in kwargs}
        settings_file = cached_file(name_or_path, PROCESSOR_NAME, subfolder=subfolder, **hub_options)
        config = cls.config_class(**json.loads(Path(settings_file).read_text(encoding="utf-8"))["config"])
        tokenizers = {
            name: PreTrainedTokenizerFast.from_pretrained(
                name_or_path, subfolder="/".join(filter(None, [subfolder, _subfolder(name)])), **hub_options
            )
            for name in cls.get_attributes()
        }
        return cls(config, **tokenizers)


def _subfolder(tokenizer_name: str) -> str:
    return "" if tokenizer_name == "tokenizer" else tokenizer_name


def pad(rows: Sequence[Any], fill: float = 0, dtype: Any = np.int64, item_shape: tuple[int, ...] = ()) -> Tensor:
    """Rows of unequal length, each of items of `item_shape`, as one tensor."""
    padded = np.full((len(rows), max(map(len, rows), default=0), *item_shape), fill, dtype)
    for target, row in zip(padded, rows, strict=True):
        if len(row):
            target[: len(row)] = row
    return torch.from_numpy(padded)


def move_to_device(inputs: Mapping[str, Any], device: torch.device) -> dict[str, Any]:
    return {
        name: value.to(device) if isinstance(value, Tensor) else move_to_device(value, device)
        for name, value in inputs.items()
    }
