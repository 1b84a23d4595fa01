"""What train, evaluate, predict, explain and push need to know of a method."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from edgewise.data_builders.formats.catalogue import format_named
from edgewise.modeling.common.configuration import ReaderConfig
from edgewise.modeling.common.modeling import ReaderPreTrainedModel
from edgewise.modeling.common.processing import ReaderProcessor

from ..official.evaluation import OfficialEvaluation
from ..official.registry import EVALUATIONS
from ..outputs import write_json_lines
from ..report.page import View
from ..scoring.scorer import Scorer, Scoring
from ..training.run_arguments import RunArguments
from ..typedefs import Example, Flags, Predictions, Result, Scores, Splits, Variation

if TYPE_CHECKING:  # Slow to import, and `edgewise ask` has no use for them.
    from datasets import Dataset
    from transformers import EvalPrediction


logger = logging.getLogger(__name__)

ModelAndProcessor = tuple[ReaderPreTrainedModel, ReaderProcessor]


class Passages(NamedTuple):
    """The texts that a row gives to read, and those of them that its labels are known to rest on."""

    all: Sequence[str] = ()
    supporting: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class CardText:
    """What a model card says of the method.

    Args:
        example: An input for the pipeline.
        limits: What the reader of a config cannot do, and what its scores mean.
        pipeline_tag: The nearest of the Hub's tasks. It takes only its own names.
    """

    summary: str
    example: Example
    limits: Callable[[Any], str]
    citation: str
    pipeline_tag: str = "question-answering"


def batches_of(prediction: EvalPrediction) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """The outputs, without the loss, and the labels that a stock `Trainer` hands to `compute_metrics`.

    They come as one batch, or with `eval_do_concat_batches=False` as many.
    """
    all_outputs = prediction.predictions
    all_labels = prediction.label_ids
    if not isinstance(all_labels, list):
        all_outputs = [all_outputs]
        all_labels = [all_labels]
    for outputs, labels in zip(all_outputs, all_labels, strict=True):
        yield (outputs if isinstance(outputs, tuple) else (outputs,)), labels


def _unchanged(model: ReaderPreTrainedModel, processor: ReaderProcessor, *_: object) -> ModelAndProcessor:
    return model, processor


def lower_two_thirds(config: ReaderConfig) -> dict[str, int]:
    """The setting that leaves adapters only the top third of an encoder, which spares most of a backward pass."""
    num_layers = config.backbone.get("num_hidden_layers") or config.backbone["num_layers"]
    return {"frozen_layers": 2 * num_layers // 3} if config.frozen_layers is None else {}


@dataclass(frozen=True, kw_only=True)
class Method(Scoring):
    """
    Args:
        model_class: The model with its task's head.
        processor_class: Its processor, whose `config_class` names the method and its pipeline.
        create: A new model and its processor, from the config, the training rows and the command's flags.
        extend: Fits a checkpoint's model and processor to new training rows.
        learnt_settings: The settings that become true of a reader that is trained on some rows.
        fine_tuning_flags: The flags that suit a ready-made reader of a config, such as its learning rates.
        has_calibration: Whether the reader of a config has a `score` that the processor's `calibrate` fits.
        min_calibration_rows: The fewest held-out rows on which to fit it.
        calibrates_on_copies: Whether unanswerable copies join those rows.
        without_answer: An unanswerable copy of a row, or None. It takes a second row's text if its own runs out.
        is_unanswerable: Whether a row teaches a reader to decline.
        extra_examples: Makes that many more training examples, from the training rows and a seed, where the data's
            format has no way of its own.
        curriculum_examples: Makes that many examples that lead up to the training rows, the easiest first.
        vary: For `--distractor_text` and `--shuffle_sentences`: the change to each training batch, and the splits
            that go with it, from the splits, the config and the flags.
        is_labelled: Whether an example can be scored. By default, whether it has an `answer`.
        lack_for_training: What a labelled example lacks to be trained on, in words that follow "it has", or None.
        why_unlearnable: Why a processor's model can learn nothing from a labelled row, in words that follow "since",
            or None.
        passages_of: A row's text, by which validation is kept apart from training. By default only `group` does so.
        edge_types_in: The type of each of a row's edges.
        edge_types_read: The types that the model of a config follows.
        compute_metrics: Scores the logits that a stock `Trainer` gathers.
        as_page: Shows an example with its result, which has the evidence.
        as_text: The same as lines for a terminal, without the evidence.
        card: The method's part of a model card.
    """

    model_class: type[ReaderPreTrainedModel]
    processor_class: type[ReaderProcessor]
    create: Callable[[Any, Dataset, RunArguments], ModelAndProcessor]
    extend: Callable[[Any, Any, Dataset, RunArguments], ModelAndProcessor] = _unchanged
    learnt_settings: Callable[[Dataset], dict[str, Any]] = lambda rows: {}
    fine_tuning_flags: Callable[[Any], Flags] = lambda config: {}
    has_calibration: Callable[[Any], bool] = lambda config: False
    min_calibration_rows: int = 20
    calibrates_on_copies: bool = True
    without_answer: Callable[[Example, Example], Example | None] | None = None
    is_unanswerable: Callable[[Example], bool] = lambda row: False
    extra_examples: Callable[[Any, int, int], Iterable[Example]] | None = None
    curriculum_examples: Callable[[Any, int, int], Iterable[Example]] | None = None
    vary: Callable[[Splits, Any, RunArguments], tuple[Variation, Splits]] | None = None
    is_labelled: Callable[[Example], bool] = lambda row: row["answer"] is not None
    lack_for_training: Callable[[Example], str | None] = lambda row: None
    why_unlearnable: Callable[[Any, Example], str | None] = lambda processor, row: None
    passages_of: Callable[[Example], Passages] = lambda row: Passages()
    edge_types_in: Callable[[Example], Iterable[str]] = lambda row: ()
    edge_types_read: Callable[[Any], tuple[str, ...]] = lambda config: ()
    compute_metrics: Callable[[EvalPrediction], Scores]
    as_page: Callable[[Example, Result], View]
    as_text: Callable[[Example, Result], list[str]]
    card: CardText

    @property
    def config_class(self) -> type[ReaderConfig]:
        return self.processor_class.config_class

    @property
    def name(self) -> str:
        return str(self.config_class.method)

    def missing_label(self, row: Example) -> str | None:
        """Why the row cannot be scored, if it cannot."""
        return None if self.is_labelled(row) else "no answer or labels"

    def missing_training_label(self, row: Example) -> str | None:
        """Why the row cannot be trained on, if it cannot."""
        return self.missing_label(row) or self.lack_for_training(row)

    def evaluation_of(self, source: str | None) -> OfficialEvaluation | None:
        """The official evaluation that a row's format asks for, or else the method's default."""
        data_format = format_named(source)
        if data_format and data_format.evaluation:
            return EVALUATIONS[data_format.evaluation]
        return self.default_evaluation

    def score(self, predictions: Predictions) -> Scores:
        """All the scores of labelled rows and the pipeline's results for them."""
        scorer = Scorer(self)
        for row, result in predictions:
            scorer.add(row, result)
        return scorer.scores()

    def write_predictions(self, predictions: Predictions, sources: Collection[str | None], stream: IO[str]) -> None:
        """Write the official file where all of the rows' `sources` have the same, and otherwise a line of JSON each."""
        writers = set()
        for evaluation in map(self.evaluation_of, sources):
            writers.add(evaluation.write_predictions if evaluation else write_json_lines)
        if len(writers) > 1:
            logger.warning("the data's formats have different official files, so each example gets a line of JSON")
            writers = {write_json_lines}
        writers.pop()(predictions, stream)
