"""HotpotQA's official scores, for `evaluate.load`."""

import json
from collections.abc import Mapping
from typing import Any

import datasets
import evaluate

from .hotpotqa_scoring import hotpotqa_scores

_INPUTS = """
Args:
    predictions: The official {"answer": {id: text}, "sp": {id: facts}}, or records like the references.
    references: Records with `id` or `_id`, `answer` and `supporting_facts`. Facts are [title, number] pairs,
        {"title", "sent_id"} objects, or the Hub's {"title": [], "sent_id": []}. Without ids, order pairs them up.
Returns:
    em, f1, prec and recall for the answer, the same with sp_ for the facts, and with joint_ for both, from 0 to 1.
"""


class HotpotqaJoint(evaluate.Metric):
    def _info(self) -> Any:
        return evaluate.MetricInfo(
            description="Answer, supporting-fact and joint scores of multi-hop question answering.",
            citation="Yang et al. (2018). HotpotQA: A Dataset for Diverse, Explainable Multi-hop Question Answering.",
            inputs_description=_INPUTS,
            # A row is a whole batch as JSON: Arrow would reject [title, number] pairs, and coerce others silently.
            features=datasets.Features(
                predictions=datasets.Value("large_string"), references=datasets.Value("large_string")
            ),
        )

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add one question."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add some questions."""
        if isinstance(predictions, Mapping):
            answers, facts = predictions.get("answer", {}), predictions.get("sp", {})
            predictions = [
                {"id": key, "answer": answers.get(key), "sp": facts.get(key)} for key in {**answers, **facts}
            ]
        needed = ("id", "_id", "answer", "supporting_facts")
        references = [
            {k: row[k] for k in needed if k in row} if isinstance(row, Mapping) else row for row in references
        ]
        super().add_batch(predictions=[json.dumps(list(predictions))], references=[json.dumps(references)])

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        return hotpotqa_scores(
            *([row for batch in side for row in json.loads(batch)] for side in (predictions, references))
        )
