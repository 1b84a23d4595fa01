"""Scores of beliefs, for `evaluate.load`."""

import json
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import datasets
import evaluate
import pandas

from .proposition_scoring import ScoringError
from .proposition_tally import BeliefTally

_INPUTS = """
Args:
    predictions: The pipeline's results, or for each story "true", "false" or "unknown" as [sentence][proposition].
    references: The stories or pairs, built or raw, in the same order. Or such tables, where None is no label.
    constraints: Optional, to `compute`, beside tables. For each story, a list of {"kind": "at-most-one",
        "equivalent" or "implies", "propositions": [numbers]}. An implication's last proposition is its conclusion.
Returns:
    proposition_accuracy, proposition_macro_f1, and proposition_f1_ for each class. With constraints also
    constraint_violations: the share of them, counted after each sentence, that the predictions break. With questions
    also answer_accuracy and questions_answered.
Example:
    metric.compute(predictions=[[["true", "true"]]], references=[[["true", "false"]]])["proposition_accuracy"]  # 0.5
"""


class PropositionScores(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        batch = datasets.Value("large_string")  # As JSON, since Arrow would turn a stray number into text silently.
        return evaluate.MetricInfo(
            description="Accuracy, F1 and logical consistency of beliefs after each sentence of a story.",
            citation="Richardson, Tamari et al. (2022). Breakpoint Transformers for Modeling and Tracking "
            "Intermediate Beliefs.",
            inputs_description=_INPUTS,
            features=datasets.Features(predictions=batch, references=batch),
        )

    def add(self, *, prediction: Any = None, reference: Any = None, **plural: Any) -> None:
        """Add one story. `evaluate.combine` passes it as `predictions` and `references`."""
        prediction = plural.pop("predictions", prediction)
        reference = plural.pop("references", reference)
        self.add_batch(predictions=[prediction], references=[reference], **plural)

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add some stories."""
        predicted = _as_records(predictions, "predictions")
        gold = _as_records(references, "references")
        super().add_batch(predictions=[json.dumps(predicted)], references=[json.dumps(gold)])

    def _compute(self, predictions: list[str], references: list[str], constraints: Any = None) -> dict[str, float]:
        predicted = list(chain.from_iterable(map(json.loads, predictions)))
        gold = list(chain.from_iterable(map(json.loads, references)))
        constraints = [[]] * len(gold) if constraints is None else _as_records(constraints, "constraints")
        for name, stories in [("predictions", predicted), ("constraints", constraints)]:
            if len(stories) != len(gold):
                raise ScoringError(f"expected {name} for each of {len(gold)} stories; got {len(stories)}")
        tally = BeliefTally()
        for prediction, reference, story_constraints in zip(predicted, gold, constraints, strict=True):
            if not isinstance(reference, Mapping):
                tally.propositions.add(_labels_of(prediction), reference, story_constraints)
            elif story_constraints:
                raise ScoringError("constraints go with bare tables of labels; a story or a built row has its own")
            else:
                tally.add(*_result_of(prediction, reference))
        scores = tally.scores()
        if not scores:
            raise ScoringError("there is nothing to score: the references have no labels")
        return scores


def _labels_of(prediction: Any) -> Any:
    """A result that is scored against a bare table counts only with its labels."""
    if not isinstance(prediction, Mapping) or "beliefs" not in prediction:
        return prediction
    return [[belief["label"] for belief in beliefs] for beliefs in prediction["beliefs"]]


def _result_of(prediction: Any, row: Mapping[str, Any]) -> tuple[Mapping[str, Any], Mapping[str, Any]]:
    """The row and its result. A bare table of labels answers no questions."""
    if isinstance(prediction, Mapping):
        ids = [str(record["id"]) for record in (prediction, row) if record.get("id") is not None]
        if len(set(ids)) > 1:
            raise ScoringError(f"the result with the id {ids[0]!r} stands where {ids[1]!r} should; keep their order")
        return row, prediction
    [story, *others] = row.get("stories") or [row]
    propositions = story.get("propositions") or []
    if others or not isinstance(prediction, list) or any(len(labels) != len(propositions) for labels in prediction):
        raise ScoringError("expected the pipeline's result, or one story's labels as [sentence][proposition]")
    beliefs = []
    for labels in prediction:
        beliefs.append(
            [{"proposition": text, "label": label} for text, label in zip(propositions, labels, strict=True)]
        )
    return {**row, "stories": [{**story, "questions": []}]}, {"beliefs": beliefs}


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
