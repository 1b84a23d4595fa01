"""A proposition's beliefs or a slot's values over a story, as intervals of sentences in which they stay the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from edgewise.metrics.proposition_scores.proposition_tally import gold_labels

from ...typedefs import Example, Result

STARTING_LABEL = "unknown"  # what holds before the first sentence


class Interval(NamedTuple):
    """Sentences `start` to `start + length - 1`, counted from 0. A gold label of None was not given."""

    label: str | None
    start: int
    length: int


class Change(NamedTuple):
    """A new belief, which holds from the sentence `start` on and was decided by the sentence `since`."""

    label: str
    score: float
    start: int
    since: int


@dataclass(frozen=True, kw_only=True)
class Timeline:
    """
    Args:
        proposition: Its text.
        intervals: The beliefs, from the first sentence to the last.
        changes: One for each interval, but for a first one in which nothing is known yet.
        last_belief: The belief after the whole story.
        gold_intervals: The labels, where the story has any.
        mistakes: The intervals in which the belief is not the gold label, with that label.
    """

    proposition: str
    intervals: list[Interval]
    changes: list[Change]
    last_belief: Result
    gold_intervals: list[Interval]
    mistakes: list[Interval]


class SlotTimeline(NamedTuple):
    """A slot's values, as the labels of its `intervals`, and the result at each sentence that set or withdrew one."""

    slot: str
    intervals: list[Interval]
    changes: list[Result]
    last_value: Result


def slot_timelines_of(result: Result) -> list[SlotTimeline]:
    """A timeline for each slot of the tracker's result for a story."""
    timelines = []
    for values in zip(*result.get("slots", ()), strict=True):
        changes = [value for index, value in enumerate(values) if value["since"] == index]
        intervals = _intervals([value["value"] for value in values])
        timelines.append(SlotTimeline(values[-1]["slot"], intervals, changes, values[-1]))
    return timelines


def timelines_of(story: Example, result: Result) -> list[Timeline]:
    """A timeline for each of a built story's propositions, from the tracker's result for that story."""
    gold_table = gold_labels(story)
    timelines = []
    for column, proposition in enumerate(story["propositions"]):
        beliefs = [sentence_beliefs[column] for sentence_beliefs in result["beliefs"]]
        gold = [sentence_labels[column] for sentence_labels in gold_table]
        intervals = _intervals([belief["label"] for belief in beliefs])
        timeline = Timeline(
            proposition=proposition,
            intervals=intervals,
            changes=_changes(intervals, beliefs),
            last_belief=beliefs[-1],
            gold_intervals=_intervals(gold),
            mistakes=_mistakes(beliefs, gold),
        )
        timelines.append(timeline)
    return timelines


def _intervals(labels: Sequence[str | None]) -> list[Interval]:
    intervals = []
    start = 0
    for label, repeats in groupby(labels):
        length = len(list(repeats))
        intervals.append(Interval(label, start, length))
        start += length
    return intervals


def _changes(intervals: list[Interval], beliefs: list[Result]) -> list[Change]:
    changes = []
    for interval in intervals:
        if interval.start == 0 and interval.label == STARTING_LABEL:
            continue
        belief = beliefs[interval.start]
        since = belief.get("since")  # None where a belief has lapsed into unknown
        deciding_sentence = interval.start if since is None else since
        changes.append(Change(belief["label"], belief["score"], interval.start, deciding_sentence))
    return changes


def _mistakes(beliefs: list[Result], gold: list[str | None]) -> list[Interval]:
    missed_labels = []
    for belief, gold_label in zip(beliefs, gold, strict=False):  # A story without labels has no gold at all.
        missed_labels.append(None if belief["label"] == gold_label else gold_label)
    return [interval for interval in _intervals(missed_labels) if interval.label is not None]
