"""What train, evaluate, predict and push need to know of a method."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from ..errors import UsageError
from ..report.page import View

Example = dict[str, Any]
Predictions = Iterator[tuple[Example, dict[str, Any]]]  # each example with the pipeline's result


def write_json_lines(predictions: Predictions, stream: IO[str]) -> None:
    for example, result in predictions:
        print(json.dumps({"id": example["id"], **result}, ensure_ascii=False), file=stream)


def backbone_name(arguments: Namespace) -> str:
    if not arguments.model_name_or_path:
        raise UsageError("--model_name_or_path is missing: it names the pretrained encoder to start from")
    return str(arguments.model_name_or_path)


@dataclass(frozen=True)
class CardText:
    """What a model card says of the method. `example` is an input for the pipeline."""

    summary: str
    example: Example
    limits: str
    citation: str


@dataclass(frozen=True, kw_only=True)
class Method:
    """
    Args:
        create: A new model and its processor, from the config, the training rows and the command's flags.
        extend: Fits a checkpoint's model and processor to new training rows.
        extra_examples: Makes that many more training examples, from the training rows and a seed.
        is_labelled: Whether an example can be trained on and scored.
        main_scores: Keys of `score`. The first that the data has picks the best checkpoint.
        as_page: Shows an example with its result, which has the evidence.
        as_text: The same as lines for a terminal, without the evidence.
    """

    model_class: Any
    processor_class: Any
    create: Callable[[Any, Any, Namespace], tuple[Any, Any]]
    is_labelled: Callable[[Example], bool]
    score: Callable[[Predictions], dict[str, float]]
    main_scores: tuple[str, ...]
    card: CardText
    as_page: Callable[[Example, dict[str, Any]], View]
    as_text: Callable[[Example, dict[str, Any]], list[str]]
    extend: Callable[[Any, Any, Any, Namespace], tuple[Any, Any]] | None = None
    extra_examples: Callable[[Any, int, int], Iterable[Example]] | None = None
    write_predictions: Callable[[Predictions, IO[str]], None] = write_json_lines

    @property
    def config_class(self) -> Any:
        return self.processor_class.config_class
