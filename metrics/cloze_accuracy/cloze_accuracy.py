"""Cloze accuracy, for `evaluate.load`."""

from collections.abc import Iterable, Mapping
from typing import Any

import datasets
import evaluate
import pandas

from .cloze_scoring import ScoringError, cloze_scores, is_in_passage

_INPUTS = """
Args:
    predictions: An answer for each example.
    references: The right answers.
    contexts: Optional, to `compute`: each example's passage.
Returns:
    accuracy; with contexts also answer_in_passage, accuracy_in_passage and accuracy_not_in_passage.
Example:
    >>> metric.compute(predictions=["Barn", "yard"], references=["barn", "attic"])
    {'accuracy': 0.5}
"""


class ClozeAccuracy(evaluate.Metric):
    def _info(self) -> Any:
        return evaluate.MetricInfo(
            description="The share of right answers, in any case, split by whether the passage has the answer.",
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features(predictions=datasets.Value("string"), references=datasets.Value("string")),
        )

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add some answers. They are checked here, since evaluate checks only the first."""
        if isinstance(predictions, pandas.Series) and isinstance(references, pandas.Series):
            is_reordered = set(predictions.index) == set(references.index) and predictions.index.is_unique
            predictions = predictions.loc[references.index] if is_reordered else predictions
        predictions = _as_list(predictions, "predictions")
        references = _as_list(references, "references")
        cloze_scores(predictions, references)
        super().add_batch(predictions=predictions, references=references)

    def _compute(self, predictions: list[str], references: list[str], contexts: Any = None) -> dict[str, float]:
        if contexts is None:
            return cloze_scores(predictions, references)
        contexts = _as_list(contexts, "contexts")
        if len(contexts) != len(references):
            raise ScoringError(f"expected a context for each of {len(references)} answers; got {len(contexts)}")
        in_passage = [is_in_passage(answer, context) for answer, context in zip(references, contexts, strict=True)]
        return cloze_scores(predictions, references, in_passage)


def _as_list(texts: Any, side: str) -> list[Any]:
    """Going through a string gives its letters, and through a dict or a table its keys."""
    if isinstance(texts, str | Mapping | set | pandas.DataFrame) or not isinstance(texts, Iterable):
        raise ScoringError(f"{side}: expected a list with a text for each example; got {type(texts).__name__}")
    return list(texts)
