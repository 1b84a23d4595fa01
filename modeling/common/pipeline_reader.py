"""The `cloze`, `multi-hop-qa` and `belief-tracking` pipelines. What differs between them is in their processors."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from transformers import Pipeline

from .errors import InputError, run_and_name_faulty_example


class ReaderPipeline(Pipeline):
    """Takes one example and returns one result, or takes a list and returns a list.

    A dataset or a generator gives an iterator, which holds one batch at a time.
    """

    _load_processor = True
    _load_tokenizer = _load_image_processor = _load_video_processor = _load_feature_extractor = False

    def __init__(self, model: Any, processor: Any = None, task: str = "", **kwargs: Any) -> None:
        own_task = getattr(model.config, "task", None)
        if own_task is None or task not in ("", own_task):
            raise InputError(f"a {task} pipeline cannot run this model, which is for {own_task or 'another library'}")
        if processor is None:
            raise InputError("the pipeline needs the checkpoint's processor: pass processor=...")
        super().__init__(model=model, processor=processor.with_config(model.config), task=own_task, **kwargs)

    def __call__(self, inputs: Any, batch_size: int | None = None, **options: Any) -> Any:
        options = {**self._forward_params, **self._sanitize_parameters(**options)[1]}
        batch_size = batch_size or self._batch_size or 1
        if isinstance(inputs, Mapping):
            return self.forward([self.preprocess(inputs)], **options)[0]
        if isinstance(inputs, str | bytes) or not (isinstance(inputs, Iterable) or hasattr(inputs, "__getitem__")):
            raise InputError(f"expected an example as a dict, or a list of them; got {type(inputs).__name__}")
        results = self._results(inputs, batch_size, options)
        return list(results) if isinstance(inputs, list | tuple) else results

    def _results(self, inputs: Iterable[Any], batch_size: int, options: dict[str, Any]) -> Iterator[dict[str, Any]]:
        def read(batch: Sequence[Any]) -> Any:
            return self.forward([self.preprocess(example) for example in batch], **options)

        remaining, done = iter(inputs), 0
        while batch := list(islice(remaining, batch_size)):
            yield from run_and_name_faulty_example(read, batch, done)
            done += len(batch)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        if unknown := sorted(options.keys() - set(self.processor.options)):
            raise InputError(f"unknown option {unknown[0]!r}; {self.task} takes {', '.join(self.processor.options)}")
        return {}, options, {}

    def preprocess(self, example: Any) -> Any:
        return self.processor.add_structure(example, self.model.config)

    def _forward(self, examples: list[dict[str, Any]], **options: Any) -> Any:
        return self.processor.predict(self.model, examples, **options)

    def postprocess(self, results: Any) -> Any:
        return results

    def forward(self, examples: list[Any], **options: Any) -> Any:
        """The base class would walk every token and edge of the examples in search of tensors to move."""
        was_training = self.model.training
        try:
            with self.device_placement(), self.get_inference_context()():
                self.model.eval()
                return self._forward(examples, **options)
        finally:
            self.model.train(was_training)

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(save_directory)
