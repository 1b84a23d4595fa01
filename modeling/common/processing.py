"""What every reader's processor has: the call that makes a batch, saving and loading."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from torch import Tensor
from transformers import PreTrainedTokenizerFast, ProcessorMixin
from transformers.utils import PROCESSOR_NAME, cached_file

from .batches import ReaderBatch, map_tensors
from .checkpoints.downloads import HUB_OPTIONS, backbone_folder
from .checkpoints.ready_made import resolve_checkpoint
from .checkpoints.saving import exporting_code
from .checkpoints.subclasses import is_called_by_auto_class, saved_subclass
from .checkpoints.thin import is_thin_checkpoint
from .checkpoints.vocabularies import check_saved_tokenizer, check_tokenizer_size, vocabulary_digest
from .configuration import ReaderConfig
from .errors import InputError, run_and_name_faulty_example
from .pipeline import ReaderPipeline

Example = dict[str, Any]

_DIGESTS_KEY = "vocabulary_digests"


class ReaderProcessor(ProcessorMixin):
    """Turns examples into tensors, and the model's outputs into results. It is also the Trainer's data collator.

    A subclass gives `dataset_columns`, `add_structure`, `encode` and `predict`.

    Args:
        config: The model's config.
        tokenizer: The backbone's tokenizer, or the vocabulary of a model without one.
    """

    config_class: ClassVar[type[ReaderConfig]]
    # The keys of `add_structure`'s result that are the method's own. Each is a type's name such as "string" or
    # "int32", a list of one column, or a dict of columns.
    dataset_columns: ClassVar[dict[str, Any]]
    pipeline_class: ClassVar[type] = ReaderPipeline  # Named here so that its code is saved with the processor's.
    options: ClassVar[tuple[str, ...]] = ("evidence",)  # The keyword arguments of `predict`.
    model_input_names: ClassVar[list[str]] = ["input_ids"]
    chat_template = None

    def __init__(self, config: Any, tokenizer: Any) -> None:
        self.config = config
        self.tokenizer = tokenizer

    def __call__(
        self, examples: Mapping[str, Any] | Sequence[Mapping[str, Any]], return_tensors: str | None = "pt"
    ) -> ReaderBatch:
        """Make the model's inputs.

        Args:
            examples: One example or several, raw or from a built dataset.
            return_tensors: `"pt"` for PyTorch tensors or `"np"` for NumPy arrays. None also gives tensors.

        Returns:
            A padded batch, with labels if the examples have them.

        Example:
            >>> loss = model(**processor(examples).to(model.device)).loss
        """
        if return_tensors not in ("pt", "np", None):
            raise InputError(f"return_tensors must be 'pt' or 'np'; got {return_tensors!r}")
        if isinstance(examples, Mapping):
            inputs = self._structure_and_encode([examples])
        else:
            inputs = run_and_name_faulty_example(self._structure_and_encode, examples)
        if return_tensors == "np":
            inputs = map_tensors(Tensor.numpy, inputs)
        return ReaderBatch(inputs)

    def _structure_and_encode(self, examples: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        if not len(examples):
            raise InputError("a batch needs at least one example")
        return self.encode([self.add_structure(example, self.config) for example in examples])

    @staticmethod
    def add_structure(example: Mapping[str, Any], config: Any) -> Example:
        """Check a raw example and find its structure. A built example passes as it is."""
        raise NotImplementedError

    def encode(self, examples: Sequence[Example]) -> dict[str, Any]:
        """The arguments of the model's `forward`, for examples that have their structure."""
        raise NotImplementedError

    def predict(self, model: Any, examples: Sequence[Example], evidence: bool = False) -> list[dict[str, Any]]:
        """Run the model, and give a result for each example. With `evidence`, add what the evidence page shows."""
        raise NotImplementedError

    @torch.no_grad()
    def predict_with_loss(self, model: Any, examples: Sequence[Example]) -> tuple[Tensor, list[dict[str, Any]]]:
        """The loss on labelled examples, and their results. A subclass can get both from one run of the model."""
        loss = model(**self(examples).to(model.device))[0]
        return loss, self.predict(model, examples)

    @classmethod
    def from_config(cls, config: Any) -> Self:
        """The processor for a new model of this config."""
        raise NotImplementedError

    def with_config(self, config: Any) -> Self:
        """A processor with the same tokenizers that follows another config, such as that of a loaded model."""
        other = object.__new__(type(self))
        other.__dict__.update(vars(self), config=config)
        return other

    def check_fits(self, config: Any) -> None:
        """Refuse a model's config if this processor's tokenizers cannot be that model's."""
        for name in self.get_attributes():
            check_tokenizer_size(name, getattr(self, name), config)

    def __getstate__(self) -> dict[str, Any]:
        """What a processor has cached may not pickle, and is made again when it is needed."""
        state = {}
        for name, value in vars(self).items():
            if not isinstance(getattr(type(self), name, None), cached_property):
                state[name] = value
        return state

    def save_resources(self, folder: Path) -> None:
        """Write the files, beside its tokenizers, on which this processor's results depend."""

    def load_resources(self, find_file: Callable[[str], str | None]) -> None:
        """Read what `save_resources` wrote. `find_file` gives a file's path, or None if the checkpoint lacks it."""

    def to_dict(self) -> dict[str, Any]:
        return {"processor_class": type(self).__name__, "config": self.config.to_diff_dict()}

    def save_pretrained(self, save_directory: str | os.PathLike[str], push_to_hub: bool = False, **kwargs: Any) -> None:
        """As in transformers, with the code that runs the processor and its pipeline without edgewise."""
        if not kwargs.get("is_main_process", True):
            return
        with exporting_code(self, save_directory, push_to_hub, kwargs) as class_reference:
            digests = {}
            for name in self.get_attributes():
                tokenizer = getattr(self, name)
                tokenizer.save_pretrained(Path(save_directory, _tokenizer_subfolder(name)))
                digests[name] = vocabulary_digest(tokenizer)
            self.save_resources(Path(save_directory))
            settings = self.to_dict() | {"auto_map": {"AutoProcessor": class_reference}, _DIGESTS_KEY: digests}
            Path(save_directory, PROCESSOR_NAME).write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")

    @classmethod
    def from_pretrained(cls, name_or_path: str | os.PathLike[str], subfolder: str = "", **kwargs: Any) -> Self:
        """As in transformers. A pipeline's name stands for its ready-made reader.

        Example:
            >>> processor = GITProcessor.from_pretrained("multi-hop-qa")
        """
        checkpoint = resolve_checkpoint(name_or_path)
        hub_options = {name: kwargs[name] for name in HUB_OPTIONS if name in kwargs}
        if is_thin_checkpoint(Path(checkpoint, subfolder)):
            return cls._from_thin_checkpoint(Path(checkpoint, subfolder), hub_options)

        settings_file = cached_file(checkpoint, PROCESSOR_NAME, subfolder=subfolder, **hub_options)
        settings = json.loads(Path(settings_file).read_text(encoding="utf-8"))
        saved_name = settings.get("processor_class", cls.__name__)
        if is_called_by_auto_class(kwargs) and saved_name != cls.__name__:
            reference = settings.get("auto_map", {}).get("AutoProcessor")
            subclass = saved_subclass(ReaderProcessor, saved_name, reference, checkpoint, kwargs)
            processor: Self = subclass.from_pretrained(checkpoint, subfolder, **kwargs)
            return processor

        config = cls.config_class.from_dict(settings["config"])
        tokenizers = {}
        for name in cls.get_attributes():
            location = "/".join(filter(None, [subfolder, _tokenizer_subfolder(name)]))
            tokenizers[name] = PreTrainedTokenizerFast.from_pretrained(checkpoint, subfolder=location, **hub_options)
            check_saved_tokenizer(name, tokenizers[name], config, settings.get(_DIGESTS_KEY))
        processor = cls(config, **tokenizers)
        processor.load_resources(partial(_find_file, checkpoint, subfolder=subfolder, **hub_options))
        return processor

    @classmethod
    def _from_thin_checkpoint(cls, folder: Path, hub_options: Mapping[str, Any]) -> Self:
        """The tokenizers are the backbones'. They are read from their folders, which needs no network."""
        config = cls.config_class.from_pretrained(folder)
        backbone_folders = {}
        for setting, name in config.backbone_names().items():
            backbone_folders[setting] = str(backbone_folder(name, config.revision_of(name), **hub_options))
        processor = cls.from_config(config.updated(**backbone_folders)).with_config(config)
        processor.load_resources(partial(_find_file, str(folder)))
        return processor

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = "AutoProcessor") -> None:
        """Nothing to register: saving always writes the code."""


def _find_file(checkpoint: str, name: str, **options: Any) -> str | None:
    path: str | None = cached_file(checkpoint, name, _raise_exceptions_for_missing_entries=False, **options)
    return path


def _tokenizer_subfolder(name: str) -> str:
    """The main tokenizer lies in the checkpoint's own folder, where AutoTokenizer finds it."""
    return "" if name == "tokenizer" else name
