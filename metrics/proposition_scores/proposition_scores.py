"""Scores of beliefs, for `evaluate.load`."""

import json
from typing import Any

import datasets
import evaluate

from .proposition_scoring import PropositionTally, ScoringError

_INPUTS = """
Args:
    predictions: For each story, "true", "false" or "unknown" as [sentence][proposition].
    references: The same. None marks a label that is left out.
    constraints: Optional, to `compute`. For each story, a list of {"kind": "at-most-one" or "equivalent",
        "propositions": [numbers]}.
Returns:
    proposition_accuracy, proposition_macro_f1, proposition_f1_ for each class, and constraint_violations: the share
    of constraints, counted after each sentence, that the predictions break.
Example:
    >>> metric.compute(predictions=[[["true", "true"]]], references=[[["true", "false"]]])["proposition_accuracy"]
    0.5
"""


class PropositionScores(evaluate.Metric):
    def _info(self) -> Any:
        story = datasets.Value("large_string")  # As JSON, since Arrow would turn a stray number into text silently.
        return evaluate.MetricInfo(
            description="Accuracy, F1 and logical consistency of beliefs after each sentence of a story.",
            citation="Richardson, Tamari et al. (2022). Breakpoint Transformers for Modeling and Tracking "
            "Intermediate Beliefs.",
            inputs_description=_INPUTS,
            features=datasets.Features(predictions=story, references=story),
        )

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add one story."""
        super().add(prediction=json.dumps(prediction), reference=json.dumps(reference))

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add some stories."""
        predicted_stories = [json.dumps(story) for story in predictions]
        reference_stories = [json.dumps(story) for story in references]
        super().add_batch(predictions=predicted_stories, references=reference_stories)

    def _compute(self, predictions: list[str], references: list[str], constraints: Any = None) -> dict[str, float]:
        if constraints is None:
            constraints = [[]] * len(references)
        if len(constraints) != len(references):
            raise ScoringError(f"expected constraints for each of {len(references)} stories; got {len(constraints)}")
        tally = PropositionTally()
        for predicted, gold, story_constraints in zip(predictions, references, constraints, strict=True):
            tally.add(json.loads(predicted), json.loads(gold), story_constraints)
        return tally.scores()
