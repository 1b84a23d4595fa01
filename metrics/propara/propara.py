"""ProPara's document-level scores, for `evaluate.load`."""

import json
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import datasets
import evaluate
import pandas

from .propara_actions import Action, ScoringError, read_action
from .propara_grids import gold_actions, predicted_actions
from .propara_scoring import propara_scores

_INPUTS = """
Args:
    predictions: The pipeline's results for built rows. Or action rows of paragraph id, step from 1, participant,
        action (NONE, CREATE, DESTROY or MOVE), location before and location after. Such a row is a sequence, a line of
        the official file, or a dict of paragraph_id, step, participant, action, before and after.
    references: The built rows, in the order of the results. Or the answers' action rows, in any order.
Returns:
    precision, recall and f1, and the same three after inputs_, outputs_, conversions_ and moves_, from 0 to 1.
Example:
    answers = [("1", 1, "rain", "MOVE", "cloud", "soil")]
    guesses = [("1", 1, "rain", "MOVE", "?", "the soil")]
    metric.compute(predictions=guesses, references=answers)["moves_f1"]  # 0.667
"""


class Propara(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        # A row here is a whole batch, since evaluate wants as many predictions as references.
        batch = datasets.Value("large_string")
        return evaluate.MetricInfo(
            description="How well the inputs, outputs, conversions and moves of a process were found.",
            citation="Dalvi, Huang, Tandon, Yih and Clark (2018). Tracking State Changes in Procedural Text.",
            inputs_description=_INPUTS,
            features=datasets.Features(predictions=batch, references=batch),
        )

    def add(self, *, prediction: Any = None, reference: Any = None, **plural: Any) -> None:
        """Add one action row or one result. `evaluate.combine` passes it as `predictions` and `references`."""
        prediction = plural.pop("predictions", prediction)
        reference = plural.pop("references", reference)
        self.add_batch(predictions=[prediction], references=[reference], **plural)

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add some action rows, or some results with their built rows."""
        predicted = _as_records(predictions, "predictions")
        gold = _as_records(references, "references")
        if not any(_has(prediction, "beliefs") for prediction in predicted):
            actions = [read_action(row) for row in predicted]
        elif len(predicted) == len(gold) and all(_has(row, "stories") for row in gold):
            actions = list(chain.from_iterable(map(predicted_actions, gold, predicted)))
        else:
            raise ScoringError(f"each of the {len(predicted)} results needs its built row as the reference")
        answers = list(chain.from_iterable(map(_actions_of, gold)))
        super().add_batch(predictions=[json.dumps(actions)], references=[json.dumps(answers)])

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        predicted_rows = chain.from_iterable(json.loads(batch) for batch in predictions)
        reference_rows = chain.from_iterable(json.loads(batch) for batch in references)
        return propara_scores(predicted_rows, reference_rows)


def _actions_of(reference: Any) -> list[Action]:
    return gold_actions(reference) if _has(reference, "stories") else [read_action(reference)]


def _has(record: object, field: str) -> bool:
    return isinstance(record, Mapping) and field in record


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
