"""ProPara's document-level scores, for `evaluate.load`."""

import json
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import datasets
import evaluate
import pandas

from .propara_actions import ScoringError, read_action
from .propara_scoring import propara_scores

_INPUTS = """
Args:
    predictions: Action rows of paragraph id, step from 1, participant, action (NONE, CREATE, DESTROY or MOVE),
        location before and location after. A row is a sequence, a line of the official file, or a dict of
        paragraph_id, step, participant, action, before and after.
    references: The answers' rows. They need not be as many, or in the same order.
Returns:
    precision, recall and f1, and the same three after inputs_, outputs_, conversions_ and moves_, from 0 to 1.
Example:
    >>> answers = [("1", 1, "rain", "MOVE", "cloud", "soil")]
    >>> metric.compute(predictions=[("1", 1, "rain", "MOVE", "?", "the soil")], references=answers)["moves_f1"]
    0.667
"""


class Propara(evaluate.Metric):
    def _info(self) -> Any:
        # A row here is a whole batch, since evaluate wants as many predictions as references.
        batch = datasets.Value("large_string")
        return evaluate.MetricInfo(
            description="How well the inputs, outputs, conversions and moves of a process were found.",
            citation="Dalvi, Huang, Tandon, Yih and Clark (2018). Tracking State Changes in Procedural Text.",
            inputs_description=_INPUTS,
            features=datasets.Features(predictions=batch, references=batch),
        )

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add one row of each side."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add some rows."""
        predicted_actions = [read_action(row) for row in json.loads(_as_json(predictions, "predictions"))]
        reference_actions = [read_action(row) for row in json.loads(_as_json(references, "references"))]
        super().add_batch(predictions=[json.dumps(predicted_actions)], references=[json.dumps(reference_actions)])

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        predicted_rows = chain.from_iterable(json.loads(batch) for batch in predictions)
        reference_rows = chain.from_iterable(json.loads(batch) for batch in references)
        return propara_scores(predicted_rows, reference_rows)


def _as_json(rows: Any, side: str) -> str:
    """pandas also writes NumPy's values, and NaN as null."""
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise ScoringError(f"{side}: expected a list; got {type(rows).__name__}")
    table = rows if isinstance(rows, pandas.DataFrame) else pandas.Series(list(rows), dtype=object)
    return str(table.to_json(orient="records", default_handler=dict))
