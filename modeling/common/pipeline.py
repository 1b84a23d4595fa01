"""The pipeline that every reader runs in. What differs between the readers is in their processors."""

import functools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

import torch
from torch.utils.data import DataLoader, Dataset
from transformers import Pipeline

from .batches import is_batch_of_columns, rows_of_columns
from .errors import InputError, is_user_mistake, naming_example, run_and_name_faulty_example
from .modeling import ReaderPreTrainedModel, evaluating

Options = dict[str, Any]


class CheckedExample(dict[str, Any]):
    """An example that `add_structure` has just made, so that the processor need not check it again."""


class ReaderPipeline(Pipeline):
    """Runs a reader on raw text: `preprocess` for each example, `_forward` for a batch, `postprocess` for each result.

    Args:
        model: A reader.
        processor: Its processor. The pipeline's copy follows the model's config.
        task: The pipeline's name, which must be that of the model's config.
        int8: Run on the CPU, after the model's `to_int8`. By default a ready-made reader that the pipeline has loaded,
            with no `dtype`, runs in the fastest precision of its device, and any other model runs as it is.
        kwargs: Those of any pipeline, such as `device`, and defaults for the options of a call.
    """

    _load_processor = True
    _load_tokenizer = False
    _load_image_processor = False
    _load_video_processor = False
    _load_feature_extractor = False

    def __init__(
        self,
        model: ReaderPreTrainedModel,
        processor: Any = None,
        task: str = "",
        int8: bool | None = None,
        **kwargs: Any,
    ) -> None:
        model_task = getattr(model.config, "task", None)
        if model_task is None or task not in ("", model_task, *getattr(model.config, "task_aliases", ())):
            raise InputError(f"a {task} pipeline cannot run this model, which is for {model_task or 'another library'}")
        if processor is None:
            raise InputError("the pipeline needs the checkpoint's processor: pass processor=...")
        processor.check_fits(model.config)
        if int8 and kwargs.get("device") is None:
            kwargs["device"] = "cpu"
        super().__init__(model=model, processor=processor.with_config(model.config), task=model_task, **kwargs)
        if int8:
            self.model.to_int8()
        elif int8 is None and self.model.has_open_precision:
            self.model.to_fastest_precision()
        self.model.has_open_precision = False

    def __call__(
        self, inputs: Any = None, batch_size: int | None = None, num_workers: int | None = None, **options: Any
    ) -> Any:
        """Read one example or many.

        Args:
            inputs: An example as a dict, a list of them, a dataset, a generator, or a batch of columns.
            batch_size: Examples that the model reads at once. Results do not depend on it.
            num_workers: Processes that find the examples' structure while the model runs.
            options: Those of the processor's `predict`, such as `evidence`. Without `inputs`, an example's fields too.

        Returns:
            A result for an example, and a list for a list. A dataset or a generator gives an iterator, which holds
            only a few batches at a time.
        """
        if inputs is None:
            inputs = {name: options.pop(name) for name in list(options) if name not in self.processor.options}
        elif isinstance(inputs, Mapping) and is_batch_of_columns(inputs):  # From `Dataset.map`.
            inputs = rows_of_columns(inputs)

        steps = self._steps(options)
        if isinstance(inputs, Mapping):
            [result] = steps.forward([steps.preprocess(inputs)])
            return steps.postprocess(result)

        is_collection = isinstance(inputs, Iterable) or hasattr(inputs, "__getitem__")
        if isinstance(inputs, str | bytes) or not is_collection:
            raise InputError(f"expected an example as a dict, or a list of them; got {type(inputs).__name__}")
        batch_size = batch_size or self._batch_size or 1
        if num_workers is None:
            num_workers = self._num_workers or 0
        results = _read_in_batches(inputs, steps, batch_size, num_workers)
        return list(results) if isinstance(inputs, list | tuple) else results

    def _steps(self, options: Options) -> "_Steps":
        """The three steps, each with the call's options over those that the pipeline was made with."""
        preprocess_options, forward_options, postprocess_options = self._sanitize_parameters(**options)
        return _Steps(
            preprocess=functools.partial(self.preprocess, **self._preprocess_params | preprocess_options),
            forward=functools.partial(self.forward, **self._forward_params | forward_options),
            postprocess=functools.partial(self.postprocess, **self._postprocess_params | postprocess_options),
        )

    def _sanitize_parameters(self, **options: Any) -> tuple[Options, Options, Options]:
        """The options for `preprocess`, `_forward` and `postprocess`."""
        for name in sorted(options):
            if name not in self.processor.options:
                raise InputError(f"unknown option {name!r}; {self.task} takes {', '.join(self.processor.options)}")
        return {}, options, {}

    def preprocess(self, example: Any) -> Any:
        """Check an example and find its structure."""
        return CheckedExample(self.processor.add_structure(example, self.model.config))

    def forward(self, examples: Sequence[Any], **options: Any) -> Any:
        """The base class would walk every token and edge of the examples in search of tensors to move."""
        with self.inference():
            return self._forward(examples, **options)

    def _forward(self, examples: Any, **options: Any) -> Any:
        return self.processor.predict(self.model, examples, **options)

    def postprocess(self, result: Any) -> Any:
        """A subclass may change each example's result here."""
        return result

    @contextmanager
    def inference(self) -> Iterator[None]:
        """The pipeline's device, no gradients and no dropout."""
        with evaluating(self.model), self.device_placement(), self.get_inference_context()():
            yield

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        """Save the model and the processor. `kwargs` are those of the model's `save_pretrained`."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(save_directory, **kwargs)


class _Steps(NamedTuple):
    preprocess: Callable[[Any], Any]
    forward: Callable[[Sequence[Any]], Any]
    postprocess: Callable[[Any], Any]


class _Batch(NamedTuple):
    first: int  # The position of its first example among all.
    examples: list[Any]


class _Preprocessor(Dataset[Any]):
    """A dataset for a DataLoader whose keys are batches of examples.

    So workers can serve any iterable, a generator too, while only the main process reads from it.
    """

    def __init__(self, preprocess: Callable[[Any], Any]) -> None:
        self.preprocess = preprocess

    def __getitem__(self, batch: _Batch) -> _Batch | ValueError:
        """A user's mistake is returned, since a DataLoader would raise it with a traceback in its message."""
        examples = []
        try:
            for position, example in enumerate(batch.examples, batch.first):
                with naming_example(example, position):
                    examples.append(self.preprocess(example))
        except ValueError as error:
            if not is_user_mistake(error):
                raise
            return error
        return _Batch(batch.first, examples)


def _read_in_batches(inputs: Iterable[Any], steps: _Steps, batch_size: int, num_workers: int) -> Iterator[Any]:
    batches = DataLoader(
        _Preprocessor(steps.preprocess),
        sampler=_batches(inputs, batch_size),
        batch_size=None,
        collate_fn=_unchanged,
        num_workers=num_workers,
        generator=torch.Generator(),  # The default would draw from the generator that a training run resumes with.
    )
    for batch in batches:
        if isinstance(batch, ValueError):
            raise batch
        for result in run_and_name_faulty_example(steps.forward, batch.examples, batch.first):
            yield steps.postprocess(result)


def _batches(inputs: Iterable[Any], batch_size: int) -> Iterator[_Batch]:
    remaining = iter(inputs)
    first = 0
    while examples := list(islice(remaining, batch_size)):
        yield _Batch(first, examples)
        first += len(examples)


def _unchanged(batch: Any) -> Any:
    return batch
