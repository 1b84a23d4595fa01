"""Accuracy of cloze answers, compared without regard to case, spacing or the style of quotes."""

import re
import unicodedata
from collections.abc import Mapping
from statistics import fmean
from typing import Any


class ScoringError(ValueError):
    """Input that cannot be scored. Each metric has its own, since `evaluate.load` copies one folder alone."""

    is_user_mistake = True


class ClozeTally:
    """Counts the pipeline's results against the rows that it read, one at a time."""

    def __init__(self) -> None:
        self.is_right: list[bool] = []
        self.in_passage: list[bool | None] = []

    def add(self, row: Mapping[str, Any], result: Mapping[str, Any]) -> None:
        """Count an example, built or as the pipeline takes it. Any of its aliases is right, and "" if it has none."""
        ids = [str(record["id"]) for record in (result, row) if record.get("id") is not None]
        if len(set(ids)) > 1:
            raise ScoringError(f"the result with the id {ids[0]!r} stands where {ids[1]!r} should; keep their order")
        answer = result.get("answer")
        gold_answers = _right_answers(row)
        if not gold_answers or not isinstance(answer, str):
            side = "result" if gold_answers else "reference"
            raise ScoringError(f"example {len(self.is_right)}: its {side} must have text as its answer")
        self.is_right.append(any(is_same_answer(answer, each) for each in gold_answers))
        self.in_passage.append(_has_answer_in_passage(row, gold_answers[0]))

    def scores(self) -> dict[str, float]:
        """`accuracy`, also split by whether the passage has the answer if every row told that."""
        if not self.is_right:
            raise ScoringError("there are no answers to score")
        scores = {"accuracy": fmean(self.is_right)}
        if None in self.in_passage:
            return scores
        scores["answer_in_passage"] = fmean(map(bool, self.in_passage))
        for name, side in [("accuracy_in_passage", True), ("accuracy_not_in_passage", False)]:
            on_side = [right for right, inside in zip(self.is_right, self.in_passage, strict=True) if inside == side]
            if on_side:
                scores[name] = fmean(on_side)
        return scores

    def weights(self) -> dict[str, float]:
        """None are needed, since each score is a plain mean over the rows that have it."""
        return {}


def _right_answers(row: Mapping[str, Any]) -> list[str]:
    if str(row.get("is_impossible")).lower() in ("true", "yes", "1"):
        return [""]
    answers: list[Any] = []
    for name in ("answer", "answers", "answer_aliases"):
        answers += row[name] if isinstance(row.get(name), list) else [row.get(name)]
    return [str(answer) if type(answer) is int else answer for answer in answers if answer is not None]


def _has_answer_in_passage(row: Mapping[str, Any], answer: str) -> bool | None:
    if row.get("format_version") is not None:
        return "answer_not_in_passage" not in row["notes"]
    context = row.get("context")
    if context is None:
        return None
    return any(is_in_passage(answer, passage) for passage in (context if isinstance(context, list) else [context]))


def is_same_answer(prediction: str, reference: str) -> bool:
    return _normalize(prediction) == _normalize(reference)


def is_in_passage(answer: str, passage: str) -> bool:
    """Whether the answer stands in the passage as whole words."""
    return bool(_normalize(answer)) and f" {_normalize(answer)} " in f" {_normalize(passage)} "


def _normalize(text: object) -> str:
    if not isinstance(text, str):
        raise ScoringError(f"answers and passages must be text; got {text!r}")
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    tokens = re.findall(r"\w+|\S", folded)
    return " ".join(tokens)
