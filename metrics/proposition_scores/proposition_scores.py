"""Scores of beliefs, for `evaluate.load`."""

import json
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import datasets
import evaluate
import pandas

from .proposition_scoring import PropositionTally, ScoringError

_INPUTS = """
Args:
    predictions: For each story, "true", "false" or "unknown" as [sentence][proposition].
    references: The same. None marks a label that is left out.
    constraints: Optional, to `compute`. For each story, a list of {"kind": "at-most-one" or "equivalent",
        "propositions": [numbers]}.
Returns:
    proposition_accuracy, proposition_macro_f1, and proposition_f1_ for each class. With constraints also
    constraint_violations: the share of them, counted after each sentence, that the predictions break.
Example:
    >>> metric.compute(predictions=[[["true", "true"]]], references=[[["true", "false"]]])["proposition_accuracy"]
    0.5
"""


class PropositionScores(evaluate.Metric):
    def _info(self) -> Any:
        batch = datasets.Value("large_string")  # As JSON, since Arrow would turn a stray number into text silently.
        return evaluate.MetricInfo(
            description="Accuracy, F1 and logical consistency of beliefs after each sentence of a story.",
            citation="Richardson, Tamari et al. (2022). Breakpoint Transformers for Modeling and Tracking "
            "Intermediate Beliefs.",
            inputs_description=_INPUTS,
            features=datasets.Features(predictions=batch, references=batch),
        )

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add one story."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add some stories."""
        predicted = _as_json(predictions, "predictions")
        super().add_batch(predictions=[predicted], references=[_as_json(references, "references")])

    def _compute(self, predictions: list[str], references: list[str], constraints: Any = None) -> dict[str, float]:
        predicted = list(chain.from_iterable(map(json.loads, predictions)))
        gold = list(chain.from_iterable(map(json.loads, references)))
        constraints = [[]] * len(gold) if constraints is None else json.loads(_as_json(constraints, "constraints"))
        for name, stories in [("predictions", predicted), ("constraints", constraints)]:
            if len(stories) != len(gold):
                raise ScoringError(f"expected {name} for each of {len(gold)} stories; got {len(stories)}")
        tally = PropositionTally()
        for story in zip(predicted, gold, constraints, strict=True):
            tally.add(*story)
        scores = tally.scores()
        if not scores:
            raise ScoringError("there is nothing to score: the references have no labels")
        return scores


def _as_json(rows: Any, side: str) -> str:
    """pandas also writes NumPy's values, and NaN as null."""
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise ScoringError(f"{side}: expected a list; got {type(rows).__name__}")
    table = rows if isinstance(rows, pandas.DataFrame) else pandas.Series(list(rows), dtype=object)
    return str(table.to_json(orient="records", default_handler=dict))
