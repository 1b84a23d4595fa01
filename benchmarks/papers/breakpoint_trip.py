"""The Breakpoint Transformer on TRIP's three tiers, beside baselines that go by the sentences' positions."""

import json
from collections import Counter
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.papers.runner import Experiment, Measurement, Results, Run, Setup
from benchmarks.papers.tables import gain_cell, markdown_table, mean_cell, reports
from edgewise.data_builders import build_dataset
from edgewise.workflows import evaluate

TIERS = {"Accuracy": "accuracy", "Consistency": "consistency", "Verifiability": "verifiability", "State F1": "state_f1"}
PUBLISHED_ROWS = [
    ["TRIP's own RoBERTa, from 799 pairs", 0.729, 0.191, 0.091, 0.336],
    ["The paper: T5-base, from 799 pairs, with another verifiability", 0.806, 0.538, "(0.324)"],
]
# Without propositions there are no beliefs, so our conflict head is left with what it knows without the encoder.
FEATURES_ONLY = {"conflict_evidence": ["beliefs"], "encoder_layers": 1, "frozen_layers": 1}


def train_file(setup: Setup) -> Path:
    """The CPU scale trains on dev."""
    return setup.data / "trip" / ("train.jsonl.gz" if setup.scale == "full" else "dev.jsonl.gz")


def train_and_score(setup: Setup, recipe: str, folder: Path, seed: int) -> Measurement:
    model = setup.train(recipe, folder, seed, train_file=train_file(setup), keep_checkpoints=False)
    return {"test": evaluate(model, setup.data / "trip/test.jsonl.gz", per_example=True, batch_size=8, bf16=setup.bf16)}


def without_states(path: Path) -> list[dict[str, Any]]:
    pairs = []
    for row in build_dataset("breakpoint", path):
        stories = [{"story": story["sentences"], "propositions": []} for story in row["stories"]]
        pairs.append({"stories": stories} | {name: row[name] for name in ("id", "group", "plausible", "conflict")})
    return pairs


def position_baselines(setup: Setup, folder: Path, seed: int) -> Measurement:
    """The commonest conflict in the second story, and a linear model of positions, shared words and sentences."""
    train_pairs, test_pairs = without_states(train_file(setup)), without_states(setup.data / "trip/test.jsonl.gz")
    [(commonest, _)] = Counter(tuple(pair["conflict"]) for pair in train_pairs).most_common(1)
    guess = {"plausible": 0, "conflict": list(commonest), "stories": [{"beliefs": []}] * 2}

    pairs_file = folder / "pairs.jsonl"
    pairs_file.write_text("\n".join(map(json.dumps, train_pairs)), encoding="utf-8")
    model = setup.train(
        "breakpoint-memory-trip-cpu", folder, seed, train_file=pairs_file, config_overrides=FEATURES_ONLY
    )
    return {
        "positions": evaluate([guess] * len(test_pairs), test_pairs, method="breakpoint", per_example=True),
        "features": evaluate(model, test_pairs, per_example=True),
    }


def tier_table(results: Results, systems: Mapping[str, tuple[str, str]]) -> str:
    """`systems` has each row's run and test set."""
    rows: list[list[object]] = []
    for title, (run, test_set) in systems.items():
        seeds = reports(results, run, test_set)
        rows.append([title, *(mean_cell(seeds, tier) for tier in TIERS.values() if tier in seeds[0])])
    return markdown_table(["", *TIERS], [*rows, *PUBLISHED_ROWS])


def published(setup: Setup) -> Experiment:
    """The paper's head, with nothing added."""
    recipe, minutes, seeds = ("breakpoint-trip", None, 3) if setup.scale == "full" else ("breakpoint-trip-cpu", 6, 1)
    runs = [
        Run("trip", minutes, partial(train_and_score, setup, recipe), seeds),
        Run("trip-positions", 0.7, partial(position_baselines, setup), is_random=False),
    ]
    systems = {
        f"`{recipe}`": ("trip", "test"),
        "Positions alone": ("trip-positions", "positions"),
        "Positions, shared words and where the stories differ": ("trip-positions", "features"),
    }

    def write(results: Results, _folder: Path) -> str:
        gains = []
        for title, baseline in list(systems.items())[1:]:
            compared = reports(results, "trip"), reports(results, *baseline)
            gains.append([title, gain_cell(*compared, "accuracy"), gain_cell(*compared, "consistency")])
        gain_table = markdown_table(["The model's gain over", "Accuracy", "Consistency"], gains)
        return f"## TRIP\n\n{tier_table(results, systems)}\n\n{gain_table}"

    return Experiment("trip", runs, write)


def _alone(setup: Setup, name: str, title: str, recipe: str, minutes: float | None) -> Experiment:
    run = Run(name, minutes, partial(train_and_score, setup, recipe), seeds=1)

    def write(results: Results, _folder: Path) -> str:
        return f"## {title}\n\n{tier_table(results, {f'`{recipe}`': (name, 'test')})}"

    return Experiment(name, [run], write)


def experiments(setup: Setup) -> list[Experiment]:
    """Our own conflict head has the baseline's features and an entailment model."""
    ours = partial(_alone, setup, "trip-ours", "Our conflict head on TRIP")
    if setup.scale == "full":
        return [published(setup), ours("breakpoint-memory-trip", None)]
    with_decoder = _alone(setup, "trip-t5", "TRIP, with T5's decoder", "breakpoint-trip-t5-cpu", 17)
    return [published(setup), with_decoder, ours("breakpoint-memory-trip-cpu", 7)]
