"""Cloze accuracy, for `evaluate.load`."""

from typing import Any

import datasets
import evaluate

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
        cloze_scores(list(predictions), list(references))
        super().add_batch(predictions=predictions, references=references)

    def _compute(self, predictions: list[str], references: list[str], contexts: Any = None) -> dict[str, float]:
        if contexts is None:
            return cloze_scores(predictions, references)
        if len(contexts) != len(references):
            raise ScoringError(f"expected a context for each of {len(references)} answers; got {len(contexts)}")
        in_passage = [is_in_passage(answer, context) for answer, context in zip(references, contexts, strict=True)]
        return cloze_scores(predictions, references, in_passage)
