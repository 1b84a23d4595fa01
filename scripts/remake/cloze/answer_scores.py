"""How often a cloze reader is right, and how well its score tells."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from state_cache import Row

from edgewise.metrics.cloze_accuracy.cloze_scoring import is_in_passage, is_same_answer
from edgewise.modeling.mage.types import ANSWER_NOT_IN_PASSAGE, SINGLE_WORD

_NUM_CALIBRATION_BINS = 10


def is_right(row: Row, answer: str) -> bool:
    """LAMBADA and lists of candidates ask for the very words. Otherwise a mention must hold the right ones."""
    if SINGLE_WORD in row["notes"] or row["candidates"]:
        return is_same_answer(answer, row["answer"])
    return any(is_in_passage(gold, answer) for gold in [row["answer"], *row["answer_aliases"]])


def scores_of(rows: Sequence[Row], results: Sequence[Mapping[str, Any]]) -> dict[str, float]:
    """`accuracy` is that of the best guess, which is wrong wherever the passage lacks the answer.

    `right_or_declined` is what the pipeline gives by default, where declining is right for just those rows.
    """
    right = []
    right_or_declined = []
    for row, result in zip(rows, results, strict=True):
        right.append(is_right(row, result["answer"]))
        declines = result["no_answer_score"] > result["score"]
        right_or_declined.append(ANSWER_NOT_IN_PASSAGE in row["notes"] if declines else right[-1])

    confidence = np.array([result["score"] for result in results])
    outcomes = np.array(right)
    bins = np.array_split(confidence.argsort(), _NUM_CALIBRATION_BINS)
    scores = {
        "accuracy": fmean(right),
        "right_or_declined": fmean(right_or_declined),
        "mean_score": fmean(confidence),
        "calibration_error": fmean(abs(confidence[each].mean() - outcomes[each].mean()) for each in bins),
    }
    return {name: round(score, 3) for name, score in scores.items()}
