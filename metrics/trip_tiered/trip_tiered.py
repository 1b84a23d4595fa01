"""TRIP's tiers, for `evaluate.load`."""

import json
import uuid
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import datasets
import evaluate
import pandas

from .trip_results import prediction_record, reference_record
from .trip_scoring import ScoringError, trip_scores

_INPUTS = """
Args:
    predictions: The pipeline's results for pairs of stories. Or a record a pair in the official results layout, with
        example_id, story_pred, conflict_pred, preconditions_pred and effects_pred, all numbered from 0.
    references: The pairs, built or raw, in the order of the results. Or records with the official fields in _label;
        without references, the predictions must have those too.
Returns:
    accuracy, consistency, verifiability and state_f1, from 0 to 1. Each is over the pairs that have its labels, and
    a key such as consistency_examples counts them where they are not all.
Example:
    pair = {"story_pred": 0, "conflict_pred": [0, 2], "story_label": 0, "conflict_label": [1, 2]}
    metric.compute(predictions=[pair])["accuracy"]  # 1.0
"""


class TripTiered(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        as_json = datasets.Value("large_string")  # Entities are keys, which no Arrow schema can hold.
        return evaluate.MetricInfo(
            description="Whether the plausible story, its rival's conflict and the states behind that were all found.",
            citation="Storks, Gao, Zhang and Chai (2021). Tiered Reasoning for Intuitive Physics.",
            inputs_description=_INPUTS,
            features=datasets.Features(predictions=as_json, references=as_json),
        )

    def add(self, *, prediction: Any = None, reference: Any = None, **plural: Any) -> None:
        """Add one pair. `evaluate.combine` passes it as `predictions` and `references`."""
        prediction = plural.pop("predictions", prediction)
        reference = plural.pop("references", reference)
        self.add_batch(predictions=[prediction], references=None if reference is None else [reference], **plural)

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add some pairs."""
        predicted = _as_records(predictions, "predictions")
        gold = predicted if references is None else _as_records(references, "references")
        if any(_has(prediction, "plausible") or _has(prediction, "beliefs") for prediction in predicted):
            if references is None or len(predicted) != len(gold) or not all(_has(row, "stories") for row in gold):
                raise ScoringError(f"each of the {len(predicted)} results needs its pair of stories as the reference")
            gold = list(map(_row_of_result, gold, predicted))
            predicted = list(map(prediction_record, gold, predicted))
        gold = [reference_record(row) if _has(row, "plausible") else row for row in gold]
        super().add_batch(predictions=[json.dumps(predicted)], references=[json.dumps(gold)])

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        predicted_records = chain.from_iterable(json.loads(batch) for batch in predictions)
        reference_records = chain.from_iterable(json.loads(batch) for batch in references)
        return trip_scores(predicted_records, reference_records)


def _has(record: object, field: str) -> bool:
    return isinstance(record, Mapping) and field in record


def _row_of_result(row: Mapping[str, Any], result: Mapping[str, Any]) -> Mapping[str, Any]:
    """A result meets its row by its place. The ids of rows that were built apart may repeat, but for TRIP's own."""
    ids = [str(record["id"]) for record in (result, row) if record.get("id") is not None]
    if len(set(ids)) > 1:
        raise ScoringError(f"the result with the id {ids[0]!r} stands where {ids[1]!r} should; keep their order")
    if not all(_has(story, "beliefs") for story in result.get("stories") or ()):
        raise ScoringError("predictions: these are rows of the data, whose 'plausible' is the gold; give the results")
    return row if row.get("source") == "trip" else {**row, "id": f"{row.get('id') or 'pair'} ({uuid.uuid4().hex})"}


def _as_records(rows: Any, side: str) -> list[Any]:
    """A list, a `Dataset`, a slice of one or a `DataFrame` as plain values. pandas also writes NaN as null."""
    if isinstance(rows, Mapping) and hasattr(rows.get("format_version"), "__len__"):
        rows = [dict(zip(rows, values, strict=True)) for values in zip(*rows.values(), strict=True)]
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise ScoringError(f"{side}: expected a list; got {type(rows).__name__}")
    table = rows if isinstance(rows, pandas.DataFrame) else pandas.Series(list(rows), dtype=object)
    return list(json.loads(table.to_json(orient="records", double_precision=15, default_handler=_as_plain)))


def _as_plain(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else dict(value)
