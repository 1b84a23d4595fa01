"""What every reader's processor has: the call that makes a batch, saving and loading."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from torch import Tensor
from transformers import PreTrainedModel, PreTrainedTokenizerFast, ProcessorMixin, SequenceFeatureExtractor
from transformers.utils import PROCESSOR_NAME

from .batches import (
    SHARED_COLUMNS,
    ColumnType,
    ReaderBatch,
    TypedColumn,
    is_batch_of_columns,
    map_tensors,
    rows_of_columns,
)
from .checkpoints.downloads import backbone_folder, find_file, hub_options_in
from .checkpoints.ready_made import resolve_checkpoint
from .checkpoints.saving import exporting_code
from .checkpoints.subclasses import is_called_by_auto_class, saved_subclass
from .checkpoints.thin import is_thin_checkpoint
from .checkpoints.vocabularies import check_saved_tokenizer, check_tokenizer_size, vocabulary_digest
from .configuration import ReaderConfig
from .edge_finders import check_has_edge_finder, load_edge_finder
from .errors import InputError, naming_example, run_and_name_faulty_example
from .pipeline import ReaderPipeline

Example = dict[str, Any]

_DIGESTS_KEY = "vocabulary_digests"
_TEXT_FIELDS = ("context", "context_tokens", "story", "sentences", "stories")
_TRAINER_HINT = (
    "A Trainer drops the columns that the processor needs, unless its arguments have remove_unused_columns=False"
)


class ReaderProcessor(ProcessorMixin, SequenceFeatureExtractor):
    """Turns examples into tensors, and the model's outputs into results. It is also the Trainer's data collator.

    A subclass gives `dataset_columns`, `add_structure`, `encode` and `predict`. The base class
    `SequenceFeatureExtractor` tells a Trainer that has no `data_collator` to make its batches with `pad`.

    Args:
        config: The model's config.
        tokenizer: The backbone's tokenizer, or the vocabulary of a model without one.
    """

    config_class: ClassVar[type[ReaderConfig]]
    dataset_columns: ClassVar[Mapping[str, ColumnType]]  # The method's own keys in `add_structure`'s result.
    pipeline_class: ClassVar[type] = ReaderPipeline  # Named here so that its code is saved with the processor's.
    options: ClassVar[tuple[str, ...]] = ("evidence",)  # The keyword arguments of `predict`.
    model_input_names: ClassVar[list[str]] = ["input_ids"]
    chat_template = None

    def __init__(self, config: Any, tokenizer: PreTrainedTokenizerFast) -> None:
        self.config = config
        self.tokenizer = tokenizer

    def __call__(
        self,
        examples: Mapping[str, Any] | Sequence[Mapping[str, Any]],
        return_tensors: str | None = None,
        padding: bool | str = True,
        truncation: bool = False,
    ) -> ReaderBatch:
        """Make the model's inputs or, as the function of `Dataset.map`, add the structure to a dataset's rows.

        Args:
            examples: One example, a list of them, a `DataFrame` or a batch of columns, raw or from a built dataset.
            return_tensors: `"pt"` for PyTorch tensors or `"np"` for NumPy arrays. None also gives tensors, except for
                a batch of columns and for a row within `map`. These get the columns of a built dataset, since a
                batch's tensors cannot be stored row by row.
            padding: `True` or `"longest"`. Tensors are always padded to the longest in the batch.
            truncation: Has no effect, since long text is read in windows and never cut.

        Returns:
            A padded batch, with labels if the examples have them.
        """
        if return_tensors not in ("pt", "np", None):
            raise InputError(f"return_tensors must be 'pt' or 'np'; got {return_tensors!r}")
        if padding not in (True, "longest"):
            raise InputError(f"padding must be True or 'longest', since a batch is always padded so; got {padding!r}")

        if hasattr(examples, "iterrows"):  # A DataFrame, whose items are the names of its columns.
            examples = [row.to_dict() for _, row in examples.iterrows()]
        if not isinstance(examples, Mapping):
            inputs = self.collate(examples)
        elif is_batch_of_columns(examples):
            if return_tensors is None:
                return ReaderBatch(self._built_columns(rows_of_columns(examples)))
            inputs = self.collate(rows_of_columns(examples))
        elif return_tensors is None and hasattr(examples, "pa_table"):  # Only the rows within `map` have one.
            return ReaderBatch(self._built_row(examples))
        else:
            inputs = self._structure_and_encode([examples])
        return ReaderBatch(map_tensors(Tensor.numpy, inputs) if return_tensors == "np" else inputs)

    def pad(self, examples: Sequence[Mapping[str, Any]], **padding_options: object) -> ReaderBatch:
        """Make a batch for `DataCollatorWithPadding`, which is a Trainer's default for this processor."""
        return self(examples)

    def collate(self, examples: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        """The arguments of the model's `forward` for a list of examples. A subclass may add what a Trainer needs."""
        if any(map(_is_stripped_belief_row, examples)):
            raise InputError(f"a built row has lost its 'format_version'. {_TRAINER_HINT}")
        try:
            return run_and_name_faulty_example(self._structure_and_encode, examples)
        except InputError as error:
            if not len(examples) or not all(map(_has_no_text, examples)):
                raise
            raise InputError(f"{error}. {_TRAINER_HINT}") from None

    def _built_row(self, example: Mapping[str, Any]) -> Example:
        row = {**example, **self.add_structure(example, self.config)}
        return {name: row.get(name) for name in (*self.dataset_columns, *SHARED_COLUMNS)}

    def _built_columns(self, examples: Sequence[Example]) -> dict[str, TypedColumn]:
        rows = []
        for position, example in enumerate(examples):
            with naming_example(example, position):
                rows.append(self._built_row(example))
        column_types = {**self.dataset_columns, **SHARED_COLUMNS}
        return {name: TypedColumn([row[name] for row in rows], column_types[name]) for name in column_types}

    def _structure_and_encode(self, examples: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        if not len(examples):
            raise InputError("a batch needs at least one example")
        return self.encode([self.add_structure(example, self.config) for example in examples])

    @staticmethod
    def add_structure(example: Mapping[str, Any], config: Any) -> Mapping[str, Any]:
        """Check a raw example and find its structure. A built example passes as it is."""
        raise NotImplementedError

    def encode(self, examples: Sequence[Any]) -> dict[str, Any]:
        """The arguments of the model's `forward`, for examples that have their structure."""
        raise NotImplementedError

    def predict(
        self, model: PreTrainedModel, examples: Sequence[Any], evidence: bool = False
    ) -> Sequence[Mapping[str, Any]]:
        """Run the model, and give a result for each example. With `evidence`, add what the evidence page shows."""
        raise NotImplementedError

    @torch.no_grad()
    def predict_with_loss(
        self, model: PreTrainedModel, examples: Sequence[Any]
    ) -> tuple[Tensor, Sequence[Mapping[str, Any]]]:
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

    def check_fits(self, config: ReaderConfig) -> None:
        """Refuse a model's config if this processor's tokenizers, or its edge finder, cannot be that model's."""
        own_finder, models_finder = (getattr(each, "edge_finder", None) for each in (self.config, config))
        check_has_edge_finder(own_finder, models_finder, "the processor")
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
        """As in transformers. A pipeline's name stands for its ready-made reader. It also takes `edge_finder`."""
        if "edge_finder" in kwargs:
            edge_finder = kwargs.pop("edge_finder")
            loaded = cls.from_pretrained(name_or_path, subfolder, **kwargs)
            return loaded.with_config(loaded.config.from_dict(loaded.config.to_dict(), edge_finder=edge_finder))
        checkpoint = resolve_checkpoint(name_or_path)
        hub_options = hub_options_in(kwargs)
        if is_thin_checkpoint(Path(checkpoint, subfolder)):
            return cls._from_thin_checkpoint(Path(checkpoint, subfolder), hub_options)

        settings_file = find_file(checkpoint, PROCESSOR_NAME, subfolder=subfolder, **hub_options)
        if settings_file is None:
            raise InputError(
                f"{name_or_path} has no {PROCESSOR_NAME}: the processor was not saved with the model. Call "
                "processor.save_pretrained or processor.push_to_hub with the same name, or give a Trainer "
                "processing_class=processor"
            )
        settings = json.loads(Path(settings_file).read_text(encoding="utf-8"))
        saved_name = settings.get("processor_class", cls.__name__)
        if is_called_by_auto_class(kwargs) and saved_name != cls.__name__:
            reference = settings.get("auto_map", {}).get("AutoProcessor")
            subclass = saved_subclass(ReaderProcessor, saved_name, reference, checkpoint, kwargs)
            processor: Self = subclass.from_pretrained(checkpoint, subfolder, **kwargs)
            return processor

        config = cls.config_class.from_dict(settings["config"])
        load_edge_finder(getattr(config, "edge_finder", None), checkpoint, kwargs)
        tokenizers = {}
        for name in cls.get_attributes():
            location = "/".join(filter(None, [subfolder, _tokenizer_subfolder(name)]))
            tokenizers[name] = PreTrainedTokenizerFast.from_pretrained(checkpoint, subfolder=location, **hub_options)
            check_saved_tokenizer(name, tokenizers[name], config, settings.get(_DIGESTS_KEY))
        processor = cls(config, **tokenizers)
        processor.load_resources(partial(find_file, checkpoint, subfolder=subfolder, **hub_options))
        return processor

    @classmethod
    def _from_thin_checkpoint(cls, folder: Path, hub_options: Mapping[str, Any]) -> Self:
        """The tokenizers are the backbones'. They are read from their folders, which needs no network."""
        config = cls.config_class.from_pretrained(folder)
        backbone_folders = {}
        for setting, name in config.backbone_names().items():
            backbone_folders[setting] = str(backbone_folder(name, config.revision_of(name), **hub_options))
        processor = cls.from_config(config.updated(**backbone_folders)).with_config(config)
        processor.load_resources(partial(find_file, str(folder)))
        return processor

    @classmethod
    def register_for_auto_class(cls, auto_class: str | type = "AutoProcessor") -> None:
        """Nothing to register: saving always writes the code."""


def _is_stripped_belief_row(example: object) -> bool:
    """`stories` is also an argument of a `forward`, so a Trainer leaves it, and the row would pass for a raw pair."""
    stories = example.get("stories") if isinstance(example, Mapping) and "format_version" not in example else None
    return isinstance(stories, list) and any(isinstance(story, Mapping) and "separators" in story for story in stories)


def _has_no_text(example: object) -> bool:
    return isinstance(example, Mapping) and example.keys().isdisjoint(_TEXT_FIELDS)


def _tokenizer_subfolder(name: str) -> str:
    """The main tokenizer lies in the checkpoint's own folder, where AutoTokenizer finds it."""
    return "" if name == "tokenizer" else name
