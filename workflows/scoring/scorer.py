"""Gathering the scores of predictions as they come."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from ..official.evaluation import OfficialEvaluation
from ..typedefs import Example, ExampleScores, Result, Scores


class Tally(Protocol):
    """Takes predictions one at a time, so that they need not all be in memory."""

    def add(self, row: Example, result: Result) -> None: ...

    def scores(self) -> Scores: ...

    def weights(self) -> Scores:
        """The denominator of each score that is not a plain mean over the rows."""


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """Which scores some data gets.

    Args:
        new_tally: Starts the scores that all of the data gets.
        main_scores: Keys of those scores. The first that the data has picks the best checkpoint, unless an official
            evaluation's does.
        default_evaluation: For data whose format names no official evaluation.
    """

    new_tally: Callable[[], Tally] | None = None
    main_scores: tuple[str, ...] = ()
    default_evaluation: OfficialEvaluation | None = None

    def evaluation_of(self, source: str | None) -> OfficialEvaluation | None:
        """The official evaluation of a row that was read in the format `source`."""
        return self.default_evaluation


class Scorer:
    """The tally's scores, together with the official ones that the data's formats ask for.

    Args:
        scoring: Which those are.
        keeps_examples: Whether `example_scores` will be asked for.
    """

    def __init__(self, scoring: Scoring, keeps_examples: bool = False) -> None:
        self.scoring = scoring
        self.tally = scoring.new_tally() if scoring.new_tally else None
        self.evaluations: dict[str, OfficialEvaluation] = {}
        # By the function that pools them, and then by the row's number.
        self.measurements: dict[Callable[[list[Any]], Scores], dict[int, Any]] = defaultdict(dict)
        self.examples: list[ExampleScores] | None = [] if keeps_examples else None
        self.num_rows = 0

    def add(self, row: Example, result: Result) -> None:
        if self.tally:
            self.tally.add(row, result)
        if self.examples is not None:
            self.examples.append(self._tally_alone(row, result))
        evaluation = self.scoring.evaluation_of(row.get("source"))
        measurement = evaluation.measure(row, result) if evaluation else None
        if evaluation and measurement is not None:
            self.measurements[evaluation.aggregate][self.num_rows] = measurement
            self.evaluations[evaluation.name] = evaluation
        self.num_rows += 1

    def scores(self) -> Scores:
        scores: Scores = {}
        for aggregate, measurements in self.measurements.items():
            scores |= aggregate(list(measurements.values()))
        if self.tally:
            scores |= self.tally.scores()
        for evaluation in self.evaluations.values():
            num_measured = len(self.measurements[evaluation.aggregate])
            if evaluation.count_key and num_measured < self.num_rows:
                scores[evaluation.count_key] = num_measured
        return scores

    def example_scores(self) -> list[ExampleScores]:
        """Each row's own scores, in the order in which the rows were added."""
        assert self.examples is not None, "the scorer was not asked to keep its examples"
        examples = list(self.examples)
        for evaluation in {each.aggregate: each for each in self.evaluations.values()}.values():
            measurements = self.measurements[evaluation.aggregate]
            official_scores = evaluation.example_scores(list(measurements.values()))
            for number, (scores, weights) in zip(measurements, official_scores, strict=True):
                examples[number] = ExampleScores(scores | examples[number].scores, weights | examples[number].weights)
        return examples

    def main_score_name(self, scores: Scores) -> str:
        """The one of `scores` by which checkpoints are compared."""
        names: list[str] = []
        for evaluation in self.evaluations.values():
            names.extend(evaluation.main_scores)
        names.extend(self.scoring.main_scores)
        return next(name for name in names if name in scores)

    def _tally_alone(self, row: Example, result: Result) -> ExampleScores:
        if self.scoring.new_tally is None:
            return ExampleScores({}, {})
        tally = self.scoring.new_tally()
        tally.add(row, result)
        return ExampleScores(tally.scores(), tally.weights())
