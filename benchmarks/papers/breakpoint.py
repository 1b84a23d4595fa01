"""The tables of the Breakpoint Transformer's paper (Richardson, Tamari et al., 2022), from the paper's own head."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.beliefs.baselines import baseline_scores, last_mention
from benchmarks.data_files import babi_files
from benchmarks.papers.runner import Experiment, Measurement, Results, Run, Setup, run_paper
from benchmarks.papers.tables import markdown_table, mean_cell, reports
from edgewise.workflows import evaluate

SCORES = {
    "Accuracy": "proposition_accuracy",
    "F1 on true": "proposition_f1_true",
    "Constraints broken": "constraint_violations",
    "Answers": "answer_accuracy",
}


def train_and_score(
    setup: Setup, recipe: str, task: int, flags: Mapping[str, Any], folder: Path, seed: int
) -> Measurement:
    train_file, test_file = babi_files(setup.data, task)
    model = setup.train(recipe, folder, seed, train_file=train_file, keep_checkpoints=False, **flags)
    return {"test": evaluate(model, test_file, per_example=True, bf16=setup.bf16)}


def rule_run(setup: Setup, task: int) -> Run:
    def measure(_folder: Path, _seed: int) -> Measurement:
        return baseline_scores([babi_files(setup.data, task)[1]], last_mention)

    return Run(f"babi-{task}-rules", 0.1, measure, is_random=False)


def cells(results: Results, run: str, test_set: str = "test") -> list[str]:
    return [mean_cell(reports(results, run, test_set), score) for score in SCORES.values()]


def babi(setup: Setup) -> Experiment:
    """Beliefs on task 2, where an object's place follows from two sentences."""
    is_full = setup.scale == "full"
    recipe = "breakpoint-babi" if is_full else "breakpoint-paper-cpu"
    measure = partial(train_and_score, setup, recipe, 2, {})
    run = Run("babi-2", None, measure) if is_full else Run("babi-2", 14, measure, seeds=1)

    def write(results: Results, _folder: Path) -> str:
        rows = [
            [f"`{recipe}`", *cells(results, run.name)],
            ["A rule: the last mention decides", *cells(results, "babi-2-rules", "last_mention")],
            ["The commonest label", *cells(results, "babi-2-rules", "majority")],
            ["The paper: T5-base, on its own stories", 0.985, None, None, 0.949],
            ["The paper: the commonest label", 0.659],
        ]
        return f"## Beliefs on bAbI task 2\n\n{markdown_table(['', *SCORES], rows)}"

    return Experiment("babi", [run, rule_run(setup, 2)], write)


def experiments(setup: Setup) -> list[Experiment]:
    return [babi(setup)]


def main() -> None:
    run_paper("breakpoint", __doc__, experiments)


if __name__ == "__main__":
    main()
