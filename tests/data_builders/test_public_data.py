"""Every public data file loads with its known counts, and the metrics agree with the official scripts."""

import json
from collections import Counter

import pytest

from edgewise.data_builders import build_dataset, read_conll
from edgewise.data_builders.building import count_notes

BELIEF_TASKS = [1, 2, 3, *range(5, 14)]


@pytest.mark.parametrize(
    ("method", "pattern", "count", "notes"),
    [
        ("git", "hotpotqa/train.json.gz", 1587, {}),
        ("git", "hotpotqa/dev.json.gz", 1441, {}),
        ("git", "2wiki/train.json.gz", 500, {"fact_points_nowhere": 6}),
        ("git", "2wiki/dev.json.gz", 164, {}),
        ("git", "musique/train.jsonl.gz", 100, {}),
        ("git", "musique/dev.jsonl.gz", 292, {}),
        ("breakpoint", "clutrr/*_train.csv.gz", 10_094, {}),
        ("breakpoint", "clutrr/*_test.csv.gz", 1146, {}),
        ("breakpoint", "clutrr/hub_layout", 1146, {}),
        ("breakpoint", "trip/dev.jsonl.gz", 322, {}),
        ("breakpoint", "trip/test.jsonl.gz", 351, {"story_with_states_for_another_number_of_sentences": 5}),
        ("breakpoint", "trip/official_layout_sample.json.gz", 60, {"test": 10, "order_test": 10}),
        ("breakpoint", "clutrr-noisy", 301, {"edge_without_a_type": 402}),
        ("git", "squad2", 6078, {"unanswerable": 3168}),
        ("git", "hotpotqa-fullwiki", 18, {}),
        ("breakpoint", "propara/grids.v1.train.json.gz", 391, {"participant_listed_twice": 4}),
        ("breakpoint", "propara/grids.v1.dev.json.gz", 43, {}),
        ("breakpoint", "openpi-c/train.jsonl.gz", 539, {"state_both_old_and_new": 25}),
        ("breakpoint", "openpi-c/dev.jsonl.gz", 50, {}),
        ("breakpoint", "sgd/dev.tar.gz", 622, {}),
        ("mage", "babi/*_train.txt", 20_000, {}),
        ("mage", "babi/*_test.txt", 20_000, {}),
        ("mage", "lambada/*development*", 4869, {}),
        ("mage", "lambada/*test_plain*", 5153, {}),
        ("mage", "lambada/*.jsonl.gz", 5153, {}),
        ("mage", "cnn", 789, {"train": 650, "validation": 69, "test": 70}),
        ("mage", "cbt", 2000, {}),
    ],
)
def test_counts(method, pattern, count, notes, real_data):
    rows = build_dataset(method, real_data / pattern)
    assert len(rows) == count and notes.items() <= (count_notes(rows) | Counter(rows["split"])).items()


def test_litbank(real_data):
    assert len(read_conll(real_data / "litbank")) == 5


@pytest.mark.parametrize("task", BELIEF_TASKS)
def test_the_replayed_state_agrees_with_babis_answers(task, real_data):
    rows = build_dataset("breakpoint", real_data / f"babi/qa{task}_*.txt")
    assert sum(len(stories[0]["questions"]) for stories in rows["stories"]) == 2000
    # Task 5 asks what was given where two things were, and task 10 says maybe of "either the park or the park".
    assert count_notes(rows) == ({"answer_differs_from_replay": {5: 4, 10: 29}[task]} if task in (5, 10) else {})


def test_hotpotqa_equals_the_official_script(real_data, run):
    folder = real_data / "hotpotqa"
    scores = run("score", "hotpotqa", folder / "sample_predictions.json.gz", folder / "dev.json.gz").json()
    assert scores == pytest.approx(json.loads((folder / "sample_predictions.scores.json").read_text()), abs=1e-9)


@pytest.mark.parametrize(("split", "pairs", "tiers"), [("dev", 322, [237, 72, 34]), ("test", 351, [256, 67, 32])])
def test_trip_equals_the_official_tiers(split, pairs, tiers, real_data, run):
    scores = run("score", "trip", real_data / f"trip/roberta_results_{split}.json.gz").json()
    assert [scores[name] for name in ("accuracy", "consistency", "verifiability")] == [count / pairs for count in tiers]


@pytest.mark.parametrize(
    ("predictions", "overall", "conversions"),
    [
        ("test/dummy-predictions", [1.0, 0.195, 0.326], [1.0, 0.185]),
        ("predictions/proglobal.test", [0.617, 0.448, 0.519], [0.492, 0.324]),
        ("predictions/prostruct.test", [0.743, 0.43, 0.545], [0.878, 0.2]),
    ],
)
def test_propara_equals_the_official_evaluator(predictions, overall, conversions, real_data, run):
    folder = real_data / "propara"
    scores = run("score", "propara", folder / f"{predictions}.tsv.gz", folder / "test/answers.tsv.gz").json()
    assert [scores["precision"], scores["recall"], scores["f1"]] == overall
    assert [scores["conversions_precision"], scores["conversions_recall"]] == conversions
