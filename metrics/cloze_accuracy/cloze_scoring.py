"""Accuracy of cloze answers, compared without regard to case, spacing or the style of quotes."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any


class ScoringError(ValueError):
    """Input that cannot be scored. Each metric has its own, since `evaluate.load` copies one folder alone."""

    is_user_mistake = True


def cloze_scores(
    predictions: Sequence[str], references: Sequence[str], in_passage: Sequence[bool] | None = None
) -> dict[str, float]:
    """Score answers.

    Args:
        predictions: An answer for each example.
        references: The right answers.
        in_passage: Whether each right answer stands in its passage.

    Returns:
        `accuracy`. With `in_passage`, also the share of such answers, and the accuracy on each side that has any.

    Example:
        >>> cloze_scores(["Barn", "yard"], ["barn", "attic"])
        {'accuracy': 0.5}
    """
    count = len(references)
    flags_fit = in_passage is None or len(in_passage) == count
    if count == 0 or len(predictions) != count or not flags_fit:
        raise ScoringError(f"expected one prediction for each reference; got {len(predictions)} and {count}")
    is_right = []
    for prediction, reference in zip(predictions, references, strict=True):
        is_right.append(is_same_answer(prediction, reference))
    scores = {"accuracy": fmean(is_right)}
    if in_passage is None:
        return scores

    scores["answer_in_passage"] = fmean(in_passage)
    for name, side in [("accuracy_in_passage", True), ("accuracy_not_in_passage", False)]:
        is_right_on_side = [right for right, inside in zip(is_right, in_passage, strict=True) if inside == side]
        if is_right_on_side:
            scores[name] = fmean(is_right_on_side)
    return scores


class ClozeTally:
    """Counts the pipeline's results against the rows that it read, one at a time."""

    def __init__(self) -> None:
        self.answers: list[str] = []
        self.gold_answers: list[str] = []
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
            raise ScoringError(f"example {len(self.answers)}: its {side} must have text as its answer")
        self.answers.append(answer)
        self.gold_answers.append(next((each for each in gold_answers if is_same_answer(answer, each)), gold_answers[0]))
        self.in_passage.append(_has_answer_in_passage(row, gold_answers[0]))

    def scores(self) -> dict[str, float]:
        """Those of `cloze_scores`, split by whether the passage has the answer if every row told that."""
        in_passage = None if None in self.in_passage else list(map(bool, self.in_passage))
        return cloze_scores(self.answers, self.gold_answers, in_passage)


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
