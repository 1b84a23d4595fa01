"""Cloze accuracy, for `evaluate.load`."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import datasets
import evaluate
import pandas

from .cloze_scoring import ClozeTally, ScoringError

_REFERENCE_FIELDS = ("id", "answer", "answers", "answer_aliases", "is_impossible", "context", "notes", "format_version")
_RESULT_FIELDS = ("id", "answer", "note", "alternatives", "tokens", "attention", "chains")

_INPUTS = """
Args:
    predictions: The pipeline's results, or an answer for each example.
    references: The examples, built or raw, in the same order; or their right answers. Any of an example's aliases
        counts, and "" is right where the passage has no answer.
    contexts: Optional, to `compute`, beside bare answers: each example's passage.
Returns:
    accuracy; with passages also answer_in_passage, accuracy_in_passage and accuracy_not_in_passage.
Example:
    metric.compute(predictions=["Barn", "yard"], references=["barn", "attic"])  # {'accuracy': 0.5}
"""


class ClozeAccuracy(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description="The share of right answers, in any case, split by whether the passage has the answer.",
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features(predictions=datasets.Value("string"), references=datasets.Value("string")),
        )

    def add(self, *, prediction: Any = None, reference: Any = None, **plural: Any) -> None:
        """Add one answer. `evaluate.combine` passes it as `predictions` and `references`."""
        prediction = plural.pop("predictions", prediction)
        reference = plural.pop("references", reference)
        self.add_batch(predictions=[prediction], references=[reference], **plural)

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add some answers. They are checked here, since evaluate checks only the first."""
        if isinstance(predictions, pandas.Series) and isinstance(references, pandas.Series):
            is_reordered = set(predictions.index) == set(references.index) and predictions.index.is_unique
            predictions = predictions.loc[references.index] if is_reordered else predictions
        predicted = _as_records(predictions, "predictions")
        gold = _as_records(references, "references")
        if len(predicted) != len(gold):
            raise ScoringError(f"expected one prediction for each reference; got {len(predicted)} and {len(gold)}")
        results = list(map(_as_result, predicted, gold))
        rows = [_as_fields(each, _REFERENCE_FIELDS) for each in gold]
        _scores(rows, results)
        super().add_batch(predictions=list(map(json.dumps, results)), references=list(map(json.dumps, rows)))

    def _compute(self, predictions: list[str], references: list[str], contexts: Any = None) -> dict[str, float]:
        rows = list(map(json.loads, references))
        if contexts is not None:
            contexts = _as_records(contexts, "contexts")
            if len(contexts) != len(rows):
                raise ScoringError(f"expected a context for each of {len(rows)} answers; got {len(contexts)}")
            rows = [row | {"context": context} for row, context in zip(rows, contexts, strict=True)]
        results = list(map(json.loads, predictions))
        scores = _scores(rows, results)
        unread = sorted({name for result in results for name in result["unread"]})
        if unread and scores["accuracy"] == 1:
            raise ScoringError(
                f"each prediction's 'answer' is its reference's, and {', '.join(map(repr, unread))} is not read. "
                "Put the prediction in 'answer', and leave out the gold and the other fields"
            )
        return scores


def _scores(rows: list[dict[str, Any]], results: list[dict[str, Any]]) -> dict[str, float]:
    tally = ClozeTally()
    for row, result in zip(rows, results, strict=True):
        tally.add(row, result)
    return tally.scores()


def _as_result(record: object, reference: object) -> dict[str, Any]:
    """What scoring reads of a prediction, and the names of its other fields that may hold an answer."""
    known = {*_RESULT_FIELDS, *(reference if isinstance(reference, Mapping) else ())}
    fields = record.items() if isinstance(record, Mapping) else ()
    unread = [name for name, value in fields if name not in known and isinstance(value, str | list | dict)]
    return _as_fields(record, ("id", "answer")) | {"unread": unread}


def _as_fields(record: object, names: tuple[str, ...]) -> dict[str, Any]:
    """The fields that scoring reads. A text stands for its answer."""
    if isinstance(record, str):
        return {"answer": record}
    if not isinstance(record, Mapping):
        raise ScoringError(f"answers must be text, results or rows; got {record!r}")
    return {name: record.get(name) for name in names}


def _as_records(rows: Any, side: str) -> list[Any]:
    """A list, a `Dataset`, a slice of one or a `DataFrame` as plain values. pandas also writes NaN as null."""
    if isinstance(rows, Mapping) and hasattr(rows.get("format_version"), "__len__"):
        rows = [dict(zip(rows, values, strict=True)) for values in zip(*rows.values(), strict=True)]
    if isinstance(rows, str | Mapping | set) or not isinstance(rows, Iterable):
        raise ScoringError(f"{side}: expected a list; got {type(rows).__name__}")
    table = rows if isinstance(rows, pandas.DataFrame) else pandas.Series(list(rows), dtype=object)
    return list(json.loads(table.to_json(orient="records", double_precision=15, default_handler=_as_plain)))


def _as_plain(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else dict(value)
