"""What train, evaluate, predict, explain and push need to know of a method."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, Any, NamedTuple, Protocol

from edgewise.data_builders.formats.catalogue import format_named
from edgewise.modeling.common.configuration import ReaderConfig
from edgewise.modeling.common.modeling import ReaderPreTrainedModel
from edgewise.modeling.common.processing import ReaderProcessor

from ..official.evaluation import OfficialEvaluation
from ..official.registry import EVALUATIONS
from ..outputs import write_json_lines
from ..report.page import View
from ..training.run_arguments import RunArguments
from ..typedefs import Example, Flags, Predictions, Result, Scores, Splits, Variation

if TYPE_CHECKING:  # Slow to import, and `edgewise ask` has no use for them.
    from datasets import Dataset
    from transformers import EvalPrediction


logger = logging.getLogger(__name__)

ModelAndProcessor = tuple[ReaderPreTrainedModel, ReaderProcessor]


class Tally(Protocol):
    """Takes predictions one at a time, so that they need not all be in memory."""

    def add(self, row: Example, result: Result) -> None: ...

    def scores(self) -> Scores: ...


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


def _lacks_nothing(row: Example) -> None:
    return None


@dataclass(frozen=True, kw_only=True)
class Method:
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
        is_labelled: Whether an example can be scored.
        lack_for_training: What a labelled example lacks to be trained on, in words that follow "it has", or None.
        why_unlearnable: Why a processor's model can learn nothing from a labelled row, in words that follow "since",
            or None.
        passages_of: A row's text, by which validation is kept apart from training. By default only `group` does so.
        edge_types_in: The type of each of a row's edges.
        edge_types_read: The types that the model of a config follows.
        new_tally: Starts the scores that all of the method's data gets.
        main_scores: Keys of those scores. The first that the data has picks the best checkpoint, unless an official
            evaluation's does.
        default_evaluation: For data whose format names no official evaluation.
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
    is_labelled: Callable[[Example], bool]
    lack_for_training: Callable[[Example], str | None] = _lacks_nothing
    why_unlearnable: Callable[[Any, Example], str | None] = lambda processor, row: None
    passages_of: Callable[[Example], Passages] = lambda row: Passages()
    edge_types_in: Callable[[Example], Iterable[str]] = lambda row: ()
    edge_types_read: Callable[[Any], tuple[str, ...]] = lambda config: ()
    new_tally: Callable[[], Tally] | None = None
    main_scores: tuple[str, ...] = ()
    default_evaluation: OfficialEvaluation | None = None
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


class Scorer:
    """A method's own scores, together with the official ones that the data's formats ask for."""

    def __init__(self, method: Method) -> None:
        self.method = method
        self.tally = method.new_tally() if method.new_tally else None
        self.measurements: dict[Callable[[list[Any]], Scores], list[Any]] = defaultdict(list)
        self.evaluations: dict[str, OfficialEvaluation] = {}
        self.num_rows = 0

    def add(self, row: Example, result: Result) -> None:
        self.num_rows += 1
        if self.tally:
            self.tally.add(row, result)
        evaluation = self.method.evaluation_of(row["source"])
        if evaluation is None:
            return
        measurement = evaluation.measure(row, result)
        if measurement is not None:
            self.measurements[evaluation.aggregate].append(measurement)
            self.evaluations[evaluation.name] = evaluation

    def scores(self) -> Scores:
        scores: Scores = {}
        for aggregate, measurements in self.measurements.items():
            scores |= aggregate(measurements)
        if self.tally:
            scores |= self.tally.scores()
        for evaluation in self.evaluations.values():
            num_measured = len(self.measurements[evaluation.aggregate])
            if evaluation.count_key and num_measured < self.num_rows:
                scores[evaluation.count_key] = num_measured
        return scores

    def main_score_name(self, scores: Scores) -> str:
        """The one of `scores` by which checkpoints are compared."""
        names: list[str] = []
        for evaluation in self.evaluations.values():
            names.extend(evaluation.main_scores)
        names.extend(self.method.main_scores)
        return next(name for name in names if name in scores)
