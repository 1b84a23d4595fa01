"""Baselines for beliefs that learn nothing: the commonest label, and rules on the words of bAbI and of CLUTRR."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from edgewise.data_builders import build_dataset
from edgewise.metrics.proposition_scores.proposition_scoring import PropositionTally
from edgewise.metrics.proposition_scores.proposition_tally import gold_labels

# From the words of each sentence so far, and those of a proposition, to its label.
Rule = Callable[[Sequence[list[str]], list[str]], str]

BABI_PLACES = {"bathroom", "bedroom", "garden", "hallway", "kitchen", "office"}
BABI_DROPPING_VERBS = {"discarded", "dropped", "left", "put"}


def last_mention(sentences: Sequence[list[str]], proposition: list[str]) -> str:
    """bAbI: the last sentence that places the subject, or that names the thing, decides. No two are joined."""
    if "has" in proposition:
        person, thing = proposition[0], proposition[-1]
        mentions = [words for words in sentences if thing in words]
        if not mentions:
            return "unknown"
        return "true" if person in mentions[-1] and BABI_DROPPING_VERBS.isdisjoint(mentions[-1]) else "false"

    subject, place = proposition[proposition.index("is") - 1], proposition[-1]
    mentions = [words for words in sentences if subject in words and not BABI_PLACES.isdisjoint(words)]
    if not mentions:
        return "unknown"
    return "true" if place in mentions[-1] else "false"


def both_named(sentences: Sequence[list[str]], proposition: list[str]) -> str:
    """CLUTRR: "Omar is Ana's son" is unknown until the story has named both, and false from then on."""
    names = {proposition[0], proposition[2]}
    return "false" if names.issubset(chain.from_iterable(sentences)) else "unknown"


def baseline_scores(test_files: Sequence[Path], rule: Rule) -> dict[str, Any]:
    """The scores of always giving the commonest label, and those of `rule`."""
    stories = [stories[0] for stories in build_dataset("breakpoint", test_files)["stories"]]
    tables = [gold_labels(story) for story in stories]
    counts = Counter(label for label in chain.from_iterable(chain.from_iterable(tables)) if label)
    [(majority, _)] = counts.most_common(1)

    majority_tally = PropositionTally()
    rule_tally = PropositionTally()
    for story, table in zip(stories, tables, strict=True):
        majority_tally.add([[majority] * len(row) for row in table], table)
        rule_tally.add(_labels_by_rule(story, rule), table)
    return {f"always {majority}": majority_tally.scores(), rule.__name__: rule_tally.scores()}


def _labels_by_rule(story: dict[str, Any], rule: Rule) -> list[list[str]]:
    sentences = [re.findall(r"\w+", sentence) for sentence in story["sentences"]]
    propositions = [re.findall(r"\w+", proposition) for proposition in story["propositions"]]
    table = []
    for length in range(1, len(sentences) + 1):
        table.append([rule(sentences[:length], proposition) for proposition in propositions])
    return table
