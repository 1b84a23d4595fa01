"""Baselines for beliefs that learn nothing: the commonest label, and rules on the words of bAbI and of CLUTRR."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from edgewise.data_builders import build_dataset
from edgewise.metrics.proposition_scores.proposition_scoring import LABELS
from edgewise.metrics.proposition_scores.proposition_tally import gold_labels
from edgewise.workflows import evaluate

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
    """The reports of always giving the commonest label, as `majority`, and of `rule`, under its name."""
    rows = build_dataset("breakpoint", test_files)
    stories = [stories[0] for stories in rows["stories"]]
    counts = Counter(label for story in stories for label in chain.from_iterable(gold_labels(story)) if label)
    [(majority, _)] = counts.most_common(1)

    rules: dict[str, Rule] = {"majority": lambda _sentences, _proposition: majority, rule.__name__: rule}
    return {
        name: evaluate([result_by_rule(story, each) for story in stories], rows, method="breakpoint")
        for name, each in rules.items()
    }


def result_by_rule(story: dict[str, Any], rule: Rule) -> dict[str, Any]:
    """As the pipeline gives it. A question is answered by the first of its options that the rule believes."""
    sentences = [re.findall(r"\w+", sentence) for sentence in story["sentences"]]
    words = {text: re.findall(r"\w+", text) for text in story["propositions"]}
    beliefs = []
    for length in range(1, len(sentences) + 1):
        so_far = sentences[:length]
        beliefs.append([{"proposition": text, "label": rule(so_far, words[text])} for text in story["propositions"]])

    answers = []
    for question in story["questions"]:
        row = beliefs[question["sentence"]]
        believed = [each for each in question["options"] if row[each["proposition"]]["label"] == LABELS[each["label"]]]
        answers.append(believed[0]["answer"] if believed else None)
    return {"beliefs": beliefs, "answers": answers}
