"""Accuracy of cloze answers, compared without regard to case, spacing or the style of quotes."""

import re
import unicodedata
from collections.abc import Sequence


class ScoringError(ValueError):
    is_user_mistake = True


def cloze_scores(
    predictions: Sequence[str], references: Sequence[str], in_passage: Sequence[bool] | None = None
) -> dict[str, float]:
    """`accuracy`, and given `in_passage` also the share of such answers and the accuracy on each side that has any."""
    if len(predictions) != len(references) or not len(references) or len(in_passage or references) != len(references):
        raise ScoringError(f"expected one prediction for each reference; got {len(predictions)} and {len(references)}")
    right = [_key(prediction) == _key(answer) for prediction, answer in zip(predictions, references, strict=True)]
    scores = {"accuracy": sum(right) / len(right)}
    if in_passage is not None:
        scores["answer_in_passage"] = sum(in_passage) / len(right)
        for name, side in [("accuracy_in_passage", True), ("accuracy_not_in_passage", False)]:
            if part := [hit for hit, inside in zip(right, in_passage, strict=True) if inside == side]:
                scores[name] = sum(part) / len(part)
    return scores


def is_in_passage(answer: str, passage: str) -> bool:
    return f" {_key(answer)} " in f" {_key(passage)} "


def _key(text: object) -> str:
    if not isinstance(text, str):
        raise ScoringError(f"answers and passages must be text; got {text!r}")
    return " ".join(re.findall(r"\w+|\S", unicodedata.normalize("NFKC", text).casefold().replace("’", "'")))
