"""Scores by a column and of each example, and the paired bootstrap."""

import json
import random

import numpy as np
import pytest
import tiny
from scipy import stats

from edgewise.workflows import compare, evaluate, score
from edgewise.workflows.arguments import ModelArguments
from edgewise.workflows.errors import UsageError
from edgewise.workflows.prediction.loading import load_pipeline

LABELS = ["true", "false", "unknown"]
PLACES = ["barn", "yard", "mill"]


def questions(count=30):
    context = [["Ana", ["Ana lives by the mill.", "She keeps bees."]], ["Bo", ["Bo lives in the barn."]]]
    return [
        {"_id": f"q{number}", "question": f"Where, {number}?", "answer": "the mill", "context": context}
        | {"supporting_facts": [["Ana", 0]], "type": "bridge" if number % 3 else "comparison", "hops": 2 + number % 9}
        for number in range(count)
    ]


def submission(path, is_right):
    answers = {f"q{number}": "mill" if right else "barn" for number, right in enumerate(is_right)}
    path.write_text(json.dumps({"answer": answers, "sp": {key: [["Ana", 0]] for key in answers}}))
    return path


def accuracies(outcomes):
    return {"per_example": [{"id": number, "accuracy": float(right)} for number, right in enumerate(outcomes)]}


def assert_examples_give_the_whole(report):
    """Every score but the counts is remade from the examples' own, which is what the bootstrap rests on."""
    remade = {name: each["score"] for name, each in compare(report, report, n_resamples=10).items()}
    scores = {name: value for name, value in report.items() if name != "per_example" and "examples" not in name}
    assert remade == pytest.approx(scores, abs=2e-3 if "moves_f1" in scores else 1e-9)


@pytest.fixture
def references(tmp_path):
    return tiny.write_jsonl(tmp_path / "dev.jsonl", questions())


def test_score_gives_each_value_of_a_column_the_scores_of_its_examples(run, references, tmp_path):
    first = submission(tmp_path / "first.json", [number % 3 for number in range(30)])
    report = json.loads(run("score", "hotpotqa", first, references, "--by", "type", "--by", "hops").out)
    assert report["joint_em"] == pytest.approx(2 / 3)
    by_type = {name: (each["joint_em"], each["examples"]) for name, each in report["by"]["type"].items()}
    assert by_type == {"bridge": (1, 20), "comparison": (0, 10)}
    assert list(report["by"]["hops"]) == [str(hops) for hops in range(2, 11)]
    error = run("score", "hotpotqa", first, references, "--by", "kind", status=2).err
    assert "no column 'kind' to give scores by; the columns are answer, group, hops" in error


def test_score_compares_two_files_overall_and_by_a_column(run, references, tmp_path):
    first = submission(tmp_path / "first.json", [True] * 30)
    second = submission(tmp_path / "second.json", [number % 3 for number in range(30)])
    report = json.loads(run("score", "hotpotqa", first, references, "--against", second, "--by", "type").out)
    assert report == score("hotpotqa", first, references, against=second, by="type")
    assert "per_example" not in report
    em = report["against"]["em"]
    assert 0 < em["low"] < em["difference"] == pytest.approx(1 / 3) and em["p_value"] < 0.01
    assert report["against"]["sp_em"] == {"score": 1, "other": 1, "difference": 0, "low": 0, "high": 0, "p_value": 1}
    assert [each["em"]["difference"] for each in report["against"]["by"]["type"].values()] == [1, 0]


def test_the_interval_is_that_of_scipys_own_paired_bootstrap():
    generator = np.random.default_rng(1)
    first = generator.random(300) < 0.6
    other = first ^ (generator.random(300) < 0.2)
    expected = stats.bootstrap(
        (first * 1.0, other * 1.0), lambda a, b, axis: (a - b).mean(axis), paired=True, method="percentile", rng=0
    )
    found = compare(accuracies(first), accuracies(other), n_resamples=9999)["accuracy"]
    assert [found["low"], found["high"]] == pytest.approx(list(expected.confidence_interval), abs=0.004)


def test_examples_are_paired_by_id_and_must_be_the_same():
    report = accuracies([0, 1, 1, 0, 1])
    assert compare(report, {"per_example": report["per_example"][::-1]})["accuracy"]["high"] == 0
    with pytest.raises(UsageError, match="such as the id '4'"):
        compare(report, accuracies([0, 1, 1, 0]))
    with pytest.raises(UsageError, match="per_example=True"):
        compare({"accuracy": 0.5}, report)


def test_seeds_are_resampled_in_pairs():
    runs = [accuracies([number < right for number in range(400)]) for right in (100, 200, 300)]
    assert compare(runs, runs)["accuracy"]["high"] == 0
    against_one = compare(runs, runs[1])["accuracy"]
    assert against_one["difference"] == 0 and against_one["low"] < -0.15 and against_one["high"] > 0.15
    with pytest.raises(UsageError, match="3 reports cannot be paired with 2"):
        compare(runs, runs[:2])


def test_a_single_example_settles_nothing():
    assert compare(accuracies([1]), accuracies([0]))["accuracy"]["p_value"] == 1


def test_questions_with_and_without_answers_give_the_whole():
    rows = [{"question": f"Where, {n}?", "context": "It is by the mill.", "answer": "the old mill"} for n in range(9)]
    rows[2:5] = [row | {"answer": "", "is_impossible": True} for row in rows[2:5]]
    results = [{"answer": answer, "supporting_facts": [], "paragraphs": []} for answer in ["mill", "", "barn"] * 3]
    report = evaluate(results, rows, method="git", per_example=True)
    assert {"has_answer_f1", "no_answer_em", "answerability_accuracy"} <= report.keys()
    assert_examples_give_the_whole(report)


def test_stories_of_any_length_give_the_whole():
    generator = random.Random(0)
    rows, results = [], []
    for length in [1, 2, 7, 3, 12]:
        propositions = [f"Ana is in the {place}" for place in PLACES]
        labels = [generator.choices(LABELS, k=3) for _ in range(length)]
        rows.append({"story": [f"Ana took step {n}." for n in range(length)], "propositions": propositions})
        rows[-1] |= {"labels": labels, "constraints": [{"kind": "at-most-one", "propositions": [0, 1, 2]}]}
        beliefs = [[{"proposition": each, "label": generator.choice(LABELS)} for each in propositions] for _ in labels]
        results.append({"beliefs": beliefs})
    report = evaluate(results, rows, method="breakpoint", per_example=True)
    assert {"proposition_macro_f1", "constraint_violations"} <= report.keys()
    assert_examples_give_the_whole(report)


def test_both_of_trips_sets_give_the_whole(tmp_path):
    records = []
    for number in range(12):
        states = {"jar": {"0": dict.fromkeys(["open", "wet", "pieces"][: 1 + number % 3], 2)}}
        record = {"example_id": f"{number}-{'CO'[number % 2]}0", "story_label": 0, "story_pred": number % 5 // 4}
        record |= {"conflict_label": [0, 2], "conflict_pred": [0, 2 + number % 4 // 3]}
        records.append(record | {"effects_label": states, "effects_pred": {"jar": {"0": {"open": 2}}}})
    report = score("trip", tiny.write_jsonl(tmp_path / "results.jsonl", records), per_example=True)
    assert 0 < report["order_state_f1"] < 1
    assert_examples_give_the_whole(report)


def test_proparas_paragraphs_give_the_whole(tmp_path):
    answers = [f"{number}\t1\train\tMOVE\tcloud\tsoil" for number in range(4)]
    guesses = [*answers[:1], "1\t1\train\tMOVE\t?\tsoil", "2\t1\train\tNONE\t?\t?", "3\t1\train\tDESTROY\tcloud\t-"]
    for name, lines in [("answers.tsv", answers), ("guesses.tsv", guesses)]:
        (tmp_path / name).write_text("\n".join(lines))
    report = score("propara", tmp_path / "guesses.tsv", tmp_path / "answers.tsv", per_example=True)
    assert [each["moves_recall"] for each in report["per_example"]] == [1, 0.667, 0, 0]
    assert_examples_give_the_whole(report)


def cloze_rows():
    rows = [{"context": f"Ana went to the {place}.", "query": "Where is Ana?", "answer": place} for place in PLACES]
    return [row | {"tags": tags} for row, tags in zip(rows, [["a", "b"], ["b"], []], strict=True)]


def test_an_example_is_in_the_group_of_each_item_of_a_list():
    report = evaluate([{"answer": "barn"}] * 3, cloze_rows(), method="mage", by="tags")
    assert {name: each["accuracy"] for name, each in report["by"]["tags"].items()} == {"a": 1, "b": 0.5, "null": 0}


@pytest.mark.parametrize(
    ("system", "options", "message"),
    [
        ([{"answer": "barn"}], {"method": "mage"}, "for each of 3 examples"),
        ([{"answer": "barn"}] * 3, {}, "needs its method"),
        ([{"answer": "barn"}] * 3, {"method": "mage", "by": "edges"}, "'edges' is nested"),
        ([{"answer": "barn"}] * 3, {"method": "mage", "batchsize": 2}, "takes no 'batchsize'"),
        (7, {}, "got int"),
    ],
)
def test_evaluate_says_what_is_wrong(system, options, message):
    with pytest.raises(UsageError, match=message):
        evaluate(system, cloze_rows(), **options)


@pytest.mark.parametrize("method", ["git", "breakpoint", "mage"])
def test_the_command_and_python_agree_on_any_reader(run, checkpoint, tmp_path, method):
    examples = [example | {"side": number % 2} for number, example in enumerate(tiny.examples(method, 6))]
    data = tiny.write_jsonl(tmp_path / "data.jsonl", examples)
    report = run("evaluate", checkpoint(method), data, "--by", "side", "--against", checkpoint(method)).json()
    assert report == evaluate(checkpoint(method), examples, by="side", against=checkpoint(method))
    assert {each["difference"] for each in report["against"]["by"]["side"]["1"].values()} == {0}

    odd_ones = evaluate(load_pipeline(checkpoint(method), ModelArguments()), examples[1::2], per_example=True)
    assert_examples_give_the_whole(odd_ones)
    del odd_ones["per_example"]
    assert report["by"]["side"]["1"] == pytest.approx(odd_ones)
