"""HotpotQA's official scores, for `evaluate.load`."""

import json
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any, cast, get_args

import datasets
import evaluate
import pandas

# `evaluate.load` copies only the files that this one imports.
from .hotpotqa_layouts import plain_reference, rules_of, scored_part
from .hotpotqa_matching import Match as Match
from .hotpotqa_pairing import submission_records
from .hotpotqa_paragraphs import Paragraphs as Paragraphs
from .hotpotqa_records import EntryReader, Rules, ScoringError
from .hotpotqa_scoring import measure_all, pooled_scores

_INPUTS = """
References in the layout of HotpotQA, 2WikiMultihopQA, MuSiQue or SQuAD are scored by that data set's rules. Others are
scored by those of the `config_name`: "hotpotqa" (the default), "2wiki", "musique" or "squad".
Args:
    predictions: The pipeline's results, the official {"answer": {id: text}, "sp": {id: facts}}, or records like the
        references.
    references: Built rows, or records with `id` or `_id`, `answer` and `supporting_facts`. Facts are [title, number]
        pairs, {"title", "sent_id"} objects, or the Hub's {"title": [], "sent_id": []}. Without ids, order pairs them
        up. The best of `answer_aliases` counts. With its `context`, a fact may be {"paragraph", "sent_id"}, and chunks
        that share a title are told apart. One that has `is_impossible` is matched by the answer "".
Returns:
    em, f1, prec and recall for the answer, the same with sp_ for the facts, and with joint_ for both, from 0 to 1.
    A score that only some references have labels for is their mean, and a key such as sp_examples counts them.
Example:
    gold = {"id": "1", "answer": "Porto", "supporting_facts": [["Ines Roca", 1]]}
    metric.compute(predictions=[gold], references=[gold])["joint_f1"]  # 1.0
"""


class HotpotqaJoint(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        if self.config_name not in ("default", *get_args(Rules)):
            raise ScoringError(f"config_name must be one of {', '.join(get_args(Rules))}; got {self.config_name!r}")
        return evaluate.MetricInfo(
            description="Answer, supporting-fact and joint scores of multi-hop question answering.",
            citation="Yang et al. (2018). HotpotQA: A Dataset for Diverse, Explainable Multi-hop Question Answering.",
            inputs_description=_INPUTS,
            # A row is a whole batch as JSON: Arrow would reject [title, number] pairs, and coerce others silently.
            features=datasets.Features(
                predictions=datasets.Value("large_string"), references=datasets.Value("large_string")
            ),
        )

    def add(self, *, prediction: Any = None, reference: Any = None, **plural: Any) -> None:
        """Add one question. `evaluate.combine` passes it as `predictions` and `references`."""
        prediction = plural.pop("predictions", prediction)
        reference = plural.pop("references", reference)
        self.add_batch(predictions=[prediction], references=[reference], **plural)

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add some questions."""
        if isinstance(predictions, Mapping):
            predictions = submission_records(predictions)
        records = _as_records(references, "references")
        if not all(isinstance(record, dict) for record in records):
            raise ScoringError("references: expected objects with id, answer and supporting_facts")
        default_rules = cast(Rules, "hotpotqa" if self.config_name == "default" else self.config_name)
        labels = [(scored_part(plain_reference(record)), rules_of(record, default_rules)) for record in records]
        predicted = _as_records(predictions, "predictions")
        super().add_batch(predictions=[json.dumps(predicted)], references=[json.dumps(labels)])

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        reader = EntryReader()
        labels = chain.from_iterable(map(json.loads, references))
        gold = [reader.read_reference(record, rules, number) for number, (record, rules) in enumerate(labels)]
        return pooled_scores(measure_all(chain.from_iterable(map(json.loads, predictions)), gold, reader))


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
