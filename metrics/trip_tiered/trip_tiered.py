"""TRIP's tiers, for `evaluate.load`."""

import json
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import datasets
import evaluate
import pandas

from .trip_scoring import ScoringError, trip_scores

_INPUTS = """
Args:
    predictions: A record a pair in the official results layout, with example_id, story_pred, conflict_pred,
        preconditions_pred and effects_pred. Stories and sentences are numbered from 0.
    references: Records with the same fields in _label. Without them, the predictions must have those too.
Returns:
    accuracy, consistency, verifiability and state_f1, from 0 to 1. Each is over the pairs that have its labels, and
    a key such as consistency_examples counts them where they are not all.
Example:
    >>> pair = {"story_pred": 0, "conflict_pred": [0, 2], "story_label": 0, "conflict_label": [1, 2]}
    >>> metric.compute(predictions=[pair])["accuracy"]
    1.0
"""


class TripTiered(evaluate.Metric):
    def _info(self) -> Any:
        as_json = datasets.Value("large_string")  # Entities are keys, which no Arrow schema can hold.
        return evaluate.MetricInfo(
            description="Whether the plausible story, its rival's conflict and the states behind that were all found.",
            citation="Storks, Gao, Zhang and Chai (2021). Tiered Reasoning for Intuitive Physics.",
            inputs_description=_INPUTS,
            features=datasets.Features(predictions=as_json, references=as_json),
        )

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add one pair."""
        self.add_batch(predictions=[prediction], references=None if reference is None else [reference])

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add some pairs."""
        predicted = _as_json(predictions, "predictions")
        gold = predicted if references is None else _as_json(references, "references")
        super().add_batch(predictions=[predicted], references=[gold])

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        predicted_records = chain.from_iterable(json.loads(batch) for batch in predictions)
        reference_records = chain.from_iterable(json.loads(batch) for batch in references)
        return trip_scores(predicted_records, reference_records)


def _as_json(rows: Any, side: str) -> str:
    """pandas also writes NumPy's values, and NaN as null."""
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise ScoringError(f"{side}: expected a list; got {type(rows).__name__}")
    table = rows if isinstance(rows, pandas.DataFrame) else pandas.Series(list(rows), dtype=object)
    return str(table.to_json(orient="records", default_handler=dict))
