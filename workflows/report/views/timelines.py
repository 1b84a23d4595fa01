"""A proposition's beliefs over a story, as stretches of sentences in which the label stays the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from ...methods.gold_beliefs import gold_labels
from ...typedefs import Example, Result

STARTING_LABEL = "unknown"  # what holds before the first sentence


class Stretch(NamedTuple):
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
        stretches: The beliefs, from the first sentence to the last.
        changes: One for each stretch, but for a first one in which nothing is known yet.
        last_belief: The belief after the whole story.
        gold_stretches: The labels, where the story has any.
        mistakes: The stretches in which the belief is not the gold label, with that label.
    """

    proposition: str
    stretches: list[Stretch]
    changes: list[Change]
    last_belief: Result
    gold_stretches: list[Stretch]
    mistakes: list[Stretch]


def timelines_of(story: Example, result: Result) -> list[Timeline]:
    """A timeline for each of a built story's propositions, from the tracker's result for that story."""
    gold_table = gold_labels(story)
    timelines = []
    for column, proposition in enumerate(story["propositions"]):
        beliefs = [sentence_beliefs[column] for sentence_beliefs in result["beliefs"]]
        gold = [sentence_labels[column] for sentence_labels in gold_table]
        stretches = _stretches([belief["label"] for belief in beliefs])
        timeline = Timeline(
            proposition=proposition,
            stretches=stretches,
            changes=_changes(stretches, beliefs),
            last_belief=beliefs[-1],
            gold_stretches=_stretches(gold),
            mistakes=_mistakes(beliefs, gold),
        )
        timelines.append(timeline)
    return timelines


def _stretches(labels: Sequence[str | None]) -> list[Stretch]:
    stretches = []
    start = 0
    for label, repeats in groupby(labels):
        length = len(list(repeats))
        stretches.append(Stretch(label, start, length))
        start += length
    return stretches


def _changes(stretches: list[Stretch], beliefs: list[Result]) -> list[Change]:
    changes = []
    for stretch in stretches:
        if stretch.start == 0 and stretch.label == STARTING_LABEL:
            continue
        belief = beliefs[stretch.start]
        since = belief.get("since")  # None where a belief has lapsed into unknown
        deciding_sentence = stretch.start if since is None else since
        changes.append(Change(belief["label"], belief["score"], stretch.start, deciding_sentence))
    return changes


def _mistakes(beliefs: list[Result], gold: list[str | None]) -> list[Stretch]:
    missed_labels = []
    for belief, gold_label in zip(beliefs, gold, strict=False):  # A story without labels has no gold at all.
        missed_labels.append(None if belief["label"] == gold_label else gold_label)
    return [stretch for stretch in _stretches(missed_labels) if stretch.label is not None]
