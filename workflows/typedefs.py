"""Names for the plain data that the workflows pass around."""

import random
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:  # Slow to import, and most commands have no use for it.
    from datasets import Dataset

Example = dict[str, Any]  # a row of a built dataset
Result = dict[str, Any]  # what a pipeline returns for one example
Predictions = Iterator[tuple[Example, Result]]
Scores = dict[str, float]
ScoreReport = dict[str, Any]  # scores, and what `evaluate` or `score` was asked to add to them
Flags = dict[str, Any]  # by their names, without the dashes
# Makes a training batch's examples from its rows, the share of the run that is done, and a generator.
Variation = Callable[[list[Example], float, random.Random], list[Example]]


class ExampleScores(NamedTuple):
    """One example's scores. Those that count for more or less than others in a set's mean have `weights`."""

    scores: Scores
    weights: Scores


class Splits(NamedTuple):
    """
    Args:
        train: The rows to train on. None in a trainer that only evaluates, or that trains on a stream.
        validation: The rows to score, which are those whose context training lacks unless there are no such rows.
        num_seen: How many of the validation rows that the user gave have their context in training.
        is_held_out: False if that is all of them.
    """

    train: "Dataset"
    validation: "Dataset | None"
    num_seen: int = 0
    is_held_out: bool = True
