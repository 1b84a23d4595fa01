"""One pass of a reader over built rows, which gives the loss, the results and the task's scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from datasets import Dataset
from torch import Tensor

from edgewise.data_builders.building import stream_rows
from edgewise.modeling.common.errors import run_and_name_faulty_example

from ..prediction.data import scoring_options
from ..prediction.loading import Reader
from ..scoring.scorer import Scorer
from ..typedefs import Example, Result, Scores

# Each validation also reports, under this name, the score that matters most for its data.
MAIN_SCORE = "main_score"
# The endings of what the Trainer reports beside the scores.
_NOT_SCORES = ("runtime", "per_second", "preparation_time", "_delta")


@dataclass
class RowBatch:
    """Rows as they are. The Trainer would search a plain list, value by value, for tensors to move."""

    rows: list[Example]


class ValidationPass:
    """Takes the rows in the order of `order_of`. There are scores only if every row has labels.

    Args:
        reader: The model, with its processor and its method.
        rows: A built dataset.
        options: The pipeline's. With any, there is no loss.
        keeps_results: Otherwise a result is dropped once it has been scored.
    """

    def __init__(self, reader: Reader, rows: Dataset, options: Mapping[str, Any], keeps_results: bool) -> None:
        is_labelled = True
        has_loss = not options
        for row in stream_rows(rows):
            is_labelled = is_labelled and reader.method.is_labelled(row)
            has_loss = has_loss and reader.method.missing_training_label(row) is None

        self._reader = reader
        self._rows = rows
        self._has_loss = has_loss
        self._options = {**(scoring_options(rows, reader.processor) if is_labelled else {}), **options}
        self._scorer = Scorer(reader.method) if is_labelled else None
        self._results: list[Result] | None = [] if keeps_results else None

    @staticmethod
    def order_of(rows: Dataset) -> list[int]:
        """The rows' indices from the shortest to the longest, which spares padding."""
        lengths = rows["length"][:]
        return sorted(range(len(rows)), key=lengths.__getitem__)

    @torch.no_grad()
    def read(self, batch: list[Example]) -> tuple[Tensor | None, Sequence[Any]]:
        """A batch's loss, and the results that the pipeline would give it."""
        _, model, processor = self._reader
        if not self._has_loss:
            results = run_and_name_faulty_example(partial(processor.predict, model, **self._options), batch)
            return None, results
        return run_and_name_faulty_example(partial(processor.predict_with_loss, model, **self._options), batch)

    def add(self, predictions: Iterable[tuple[Example, Result]]) -> None:
        for row, result in predictions:
            if self._scorer is not None:
                self._scorer.add(row, result)
            if self._results is not None:
                self._results.append({"id": row["id"], **result})

    def scores(self) -> Scores:
        """Those of `edgewise evaluate`, and the main one again."""
        if self._scorer is None:
            return {}
        scores = self._scorer.scores()
        return {**scores, MAIN_SCORE: scores[self._scorer.main_score_name(scores)], "examples": len(self._rows)}

    def main_score_name(self) -> str:
        assert self._scorer is not None, "only labelled rows have scores"
        return self._scorer.main_score_name(self._scorer.scores())

    def results(self) -> list[Result] | None:
        """In the rows' own order, each with its row's `id`, by which a metric finds its reference."""
        if self._results is None:
            return None
        by_index = dict(zip(self.order_of(self._rows), self._results, strict=True))
        return [by_index[index] for index in range(len(by_index))]


def task_scores(metrics: Mapping[str, float], prefix: str) -> Scores:
    """The loss and the task's scores among a Trainer's metrics, without their prefix."""
    scores = {}
    for key, value in metrics.items():
        name = key.removeprefix(f"{prefix}_")
        if name != key and name not in (MAIN_SCORE, "examples") and not name.endswith(_NOT_SCORES):
            scores[name] = value
    return scores
