"""The Breakpoint Transformer on CLUTRR: beliefs on chains of the trained lengths and on longer ones."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from datasets import Dataset

from benchmarks.beliefs.baselines import Rule, both_named, result_by_rule
from benchmarks.papers.runner import Experiment, Measurement, Results, Run, Setup
from benchmarks.papers.tables import gain_cell, line_plot, markdown_table, mean_cell, reports, values
from edgewise.data_builders import build_dataset
from edgewise.data_builders.generators.kinship_renaming import renamed_stories
from edgewise.metrics.proposition_scores.proposition_tally import gold_labels
from edgewise.workflows import evaluate

TRAIN_FILE = "clutrr/1.2,1.3_train.csv.gz"
TRAINED_LENGTHS = (2, 3)
LONGER_LENGTHS = range(4, 11)
CONSTRAINT_LOSS_WEIGHT = 0.2
SCORES = {
    "Accuracy": "proposition_accuracy",
    "F1 on true": "proposition_f1_true",
    "Constraints broken": "constraint_violations",
    "Answers": "answer_accuracy",
}
TEST_SETS = {"trained": "Chains of 2 and 3", "renamed": "The same, renamed", "longer": "Chains of 4 to 10"}


def build_test_sets(data: Path) -> dict[str, Dataset]:
    """The test files have the training file's families, so their short chains come again under shuffled names."""
    trained, longer = (
        build_dataset("breakpoint", [data / f"clutrr/1.{length}_test.csv.gz" for length in lengths])
        for lengths in (TRAINED_LENGTHS, LONGER_LENGTHS)
    )
    renamed = build_dataset("breakpoint", list(renamed_stories(trained, len(trained), seed=0)))
    return {"trained": trained, "renamed": renamed, "longer": longer}


def train_and_score(setup: Setup, recipe: str, settings: Mapping[str, Any], folder: Path, seed: int) -> Measurement:
    flags = {"train_file": setup.data / TRAIN_FILE, "config_overrides": settings, "keep_checkpoints": False}
    model = setup.train(recipe, folder, seed, **flags)
    score = partial(evaluate, model, by="task_name", per_example=True, batch_size=48, bf16=setup.bf16)
    return {name: score(rows) for name, rows in build_test_sets(setup.data).items()}


def names_by_heart(train_file: Path) -> Rule:
    """A rule that reads no relation: once both people are named, a proposition has its commonest final label."""
    counts: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for [story] in build_dataset("breakpoint", train_file)["stories"]:
        for proposition, label in zip(story["propositions"], gold_labels(story)[-1], strict=True):
            if label:
                counts[tuple(re.findall(r"\w+", proposition))][label] += 1
    commonest = {words: labels.most_common(1)[0][0] for words, labels in counts.items()}

    def rule(sentences: Sequence[list[str]], proposition: list[str]) -> str:
        label = both_named(sentences, proposition)
        return label if label == "unknown" else commonest.get(tuple(proposition), label)

    return rule


def score_rule(data: Path, learns_names: bool, _folder: Path, _seed: int) -> Measurement:
    rule = names_by_heart(data / TRAIN_FILE) if learns_names else both_named
    measurement = {}
    for name, rows in build_test_sets(data).items():
        results = [result_by_rule(story, rule) for [story] in rows["stories"]]
        measurement[name] = evaluate(results, rows, method="breakpoint", by="task_name")
    return measurement


def score_table(results: Results, titles: Mapping[str, str]) -> str:
    rows = []
    for test_set, test_title in TEST_SETS.items():
        for run, title in titles.items():
            seeds = reports(results, run, test_set)
            rows.append([test_title, title, *(mean_cell(seeds, score) for score in SCORES.values())])
    return markdown_table(["Test", "", *SCORES], rows)


def length_plot(results: Results, titles: Mapping[str, str], folder: Path) -> str:
    lines: dict[str, dict[float, list[float]]] = defaultdict(dict)
    for run, title in titles.items():
        for length in (*TRAINED_LENGTHS, *LONGER_LENGTHS):
            seeds = reports(results, run, "trained" if length in TRAINED_LENGTHS else "longer")
            lines[title][length] = values(seeds, "proposition_accuracy", ("task_name", f"task_1.{length}"))
    return line_plot(folder / "clutrr-lengths.png", lines, "Links in the chain", "Accuracy")


def published(setup: Setup) -> Experiment:
    """The paper's head, with and without the loss on constraints, beside two rules that read only names."""
    is_full = setup.scale == "full"
    recipe = "breakpoint-clutrr" if is_full else "breakpoint-clutrr-cpu"
    train = partial(train_and_score, setup, recipe)
    minutes, seeds = (None, 3) if is_full else (6, 1)
    constrained = {"constraint_loss_weight": CONSTRAINT_LOSS_WEIGHT}
    runs = {
        f"`{recipe}`": Run("clutrr", minutes, partial(train, {}), seeds),
        "With the constraint loss": Run("clutrr-constraints", minutes, partial(train, constrained), seeds),
        "False once both are named": Run("clutrr-named", 0.2, partial(score_rule, setup.data, False), is_random=False),
        "Names by heart": Run("clutrr-by-heart", 0.4, partial(score_rule, setup.data, True), is_random=False),
    }
    titles = {run.name: title for title, run in runs.items()}

    def write(results: Results, folder: Path) -> str:
        gains = []
        for test_set in ("trained", "longer"):
            with_loss, without = (reports(results, run, test_set) for run in ("clutrr-constraints", "clutrr"))
            gains.append([TEST_SETS[test_set], *(gain_cell(with_loss, without, score) for score in SCORES.values())])
        parts = [
            "## Beliefs on CLUTRR",
            score_table(results, titles),
            "The paper has an accuracy of 0.852, with T5-large on stories and labels of its own.",
            markdown_table(["The constraint loss's gain", *SCORES], gains),
            length_plot(results, titles, folder),
        ]
        return "\n\n".join(parts)

    return Experiment("clutrr", list(runs.values()), write)


def ours(setup: Setup) -> Experiment:
    """Our own head, which composes relations."""
    is_full = setup.scale == "full"
    recipe = "breakpoint-relations-clutrr" if is_full else "breakpoint-relations-clutrr-cpu"
    run = Run("clutrr-relations", None if is_full else 4, partial(train_and_score, setup, recipe, {}), seeds=1)

    def write(results: Results, _folder: Path) -> str:
        return f"## Our relations head on CLUTRR\n\n{score_table(results, {run.name: f'`{recipe}`'})}"

    return Experiment("clutrr-ours", [run], write)


def experiments(setup: Setup) -> list[Experiment]:
    return [published(setup), ours(setup)]
