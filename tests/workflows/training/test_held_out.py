"""Validation is on text that training has not seen."""

import json

import pytest
import tiny
from huggingface_hub import ModelCard

from edgewise.data_builders import build_dataset, generate_belief_examples
from edgewise.modeling import BreakpointConfig
from edgewise.workflows.errors import UsageError
from edgewise.workflows.methods.registry import METHODS
from edgewise.workflows.prediction.data import DataSource
from edgewise.workflows.training.held_out import hold_out, unseen_indices
from edgewise.workflows.training.run_arguments import RunArguments
from edgewise.workflows.training.splits import make_splits


def question(supporting, distractors=(), text="Which pier?"):
    context = [{"title": f"Pier {n}", "text": f"Pier {n} is long. Boat {n} moors there."} for n in supporting]
    facts = [[paragraph["title"], 0] for paragraph in context]
    context += [{"title": f"Pier {n}", "text": f"Pier {n} is long. Boat {n} moors there."} for n in distractors]
    return {"question": text, "context": context, "answer": "long", "supporting_facts": facts}


def about(method, number, variant):
    """The same text for each `variant`, typed in another way and with another question and id."""
    sentences = [f"Noor rowed to pier {number}.", "She tied up."]
    sentences = [[sentence, sentence.upper(), sentence.replace(" ", "  ")][variant] for sentence in sentences]
    identifier = {"id": f"{number}-{variant}"}
    if method == "git":
        context = [{"title": "Log", "text": sentences}, {"title": "Sky", "text": f"It rained on day {number}."}]
        facts = [["Sky" if variant else "Log", 0]]
        labels = {"answer": str(number), "supporting_facts": facts}
        return identifier | labels | {"question": f"Which, {variant}?", "context": context[:: -1 if variant else 1]}
    if method == "mage":
        return identifier | {"context": " ".join(sentences), "query": f"Who, {variant}?", "answer": "Noor"}
    story = sentences if variant else " ".join(sentences)
    return identifier | {"story": story, "propositions": [f"Noor is {variant}"], "labels": [["true"], ["true"]]}


def titles(rows, only_supporting=False):
    return {each["title"] for row in rows for each in row["context"] if each["is_supporting"] or not only_supporting}


@pytest.mark.parametrize("method", tiny.METHODS)
def test_rows_with_one_context_stay_on_one_side(method):
    rows = build_dataset(method, [about(method, number, variant) for variant in range(3) for number in range(10)])
    for seed in range(3):
        train, validation = hold_out(rows, METHODS[method], 0.2, seed)
        numbers = [{name.partition("-")[0] for name in part["id"]} for part in (train, validation)]
        assert (len(train), len(validation)) == (24, 6) and not numbers[0] & numbers[1]


def test_a_story_that_grows_stays_on_one_side():
    rows = [
        {"context": f"Noor took boat {n}. She left." + " It rained." * length, "query": "Who?", "answer": "Noor"}
        for length in range(3)
        for n in range(10)
    ]
    _, validation = hold_out(build_dataset("mage", rows), METHODS["mage"], 0.1, 0)
    assert len(validation) == 3 and len({context[0].partition(".")[0] for context in validation["context"]}) == 1


def test_no_paragraph_is_on_both_sides_where_the_data_allows_that():
    rows = build_dataset("git", [question([10 * n + k], [10 * n + k + 1]) for k in range(3) for n in range(10)])
    train, validation = hold_out(rows, METHODS["git"], 0.2, 0)
    assert len(validation) == 6 and not titles(train) & titles(validation)


def test_distractors_that_tie_all_rows_do_not_shrink_the_held_out_part():
    rows = build_dataset("git", [question([10 * n + k, 10 * n + k + 1], [999]) for k in range(3) for n in range(10)])
    train, validation = hold_out(rows, METHODS["git"], 0.2, 0)
    assert len(validation) == 6 and not titles(train, True) & titles(validation, True)


def test_one_large_cluster_stays_in_training():
    rows = [question([0, n]) for n in range(1, 31)] + [question([n]) for n in range(100, 110)]
    for seed in range(5):
        _, validation = hold_out(build_dataset("git", rows), METHODS["git"], 0.1, seed)
        assert len(validation) == 4 and "Pier 0" not in titles(validation)


def test_support_that_ties_all_rows_is_reported(caplog):
    rows = build_dataset("git", [question([0, n], text=text) for n in range(1, 11) for text in ("Which?", "What?")])
    _, validation = hold_out(rows, METHODS["git"], 0.1, 0)
    assert len(validation) == 2 and len(titles(validation)) == 2
    assert "2 of 2 validation examples have a context of their own, but share" in caplog.text


def test_questions_on_one_context_cannot_be_split():
    rows = build_dataset("git", [question([1], [2]), question([2], [1])])
    with pytest.raises(UsageError, match="cannot be split"):
        hold_out(rows, METHODS["git"], 0.1, 0)


def test_made_examples_do_not_repeat_a_validation_story():
    sources = {"train": DataSource(list(generate_belief_examples(10, seed=0)), "stories")}
    splits = make_splits(sources, BreakpointConfig(), RunArguments(extra_examples=10), seed=0)
    stories = [{tuple(row["stories"][0]["sentences"]) for row in part} for part in (splits.train, splits.validation)]
    assert len(splits.train) == 18 and not stories[0] & stories[1]


def test_other_distractors_do_not_make_a_question_new():
    train = build_dataset("git", [question([1, 2], [3])])
    validation = build_dataset("git", [question([2, 1], [4]), question([5], [3])])
    assert unseen_indices(validation, train, METHODS["git"]) == [1]


@pytest.mark.parametrize("method", tiny.METHODS)
def test_given_validation_rows_that_training_has_are_not_scored_as_held_out(method, checkpoint, run, tmp_path):
    def train_with(numbers):
        files = [
            tiny.write_jsonl(tmp_path / "a.jsonl", [about(method, number, 0) for number in range(3)]),
            tiny.write_jsonl(tmp_path / "b.jsonl", [about(method, number, 1) for number in numbers]),
        ]
        words = ["--model_name_or_path", checkpoint(method), "--train_file", files[0], "--validation_file", files[1]]
        return run("train", *words, "--max_steps", 1, "--output_dir", tmp_path / "m", "--overwrite_output_dir")

    done = train_with([1, 2, 7])
    scores = done.json()
    assert "2 of 3 validation examples overlap" in done.err
    assert (scores["train_examples"], scores["validation_examples"], scores["seen_examples"]) == (3, 1, 2)
    expected = run("evaluate", tmp_path / "m", tiny.write_jsonl(tmp_path / "c.jsonl", [about(method, 7, 1)])).json()
    del expected["examples"]
    assert {name: scores[name] for name in expected} == pytest.approx(expected)

    scores = train_with([1, 2]).json()
    assert scores["validation_examples"] == 0 and "seen_loss" in scores and not scores.keys() & {"loss", *expected}
    assert not ModelCard.load(tmp_path / "m/README.md").data.eval_results


@pytest.mark.parametrize(
    ("names", "given"),
    [
        (["train", "test"], ""),
        (["train", "test"], "*.jsonl"),
        (["piers_train", "piers_test"], ""),
        (["train", "test", "more"], ""),
        (["rain", "test"], ""),
    ],
)
def test_a_test_split_is_never_trained_on(names, given, train_mage, tmp_path):
    (tmp_path / "data").mkdir()
    for name in names:
        rows = [{"context": f"Noor saw {name[-4:]}fish {n}.", "query": "Who?", "answer": "Noor"} for n in range(3)]
        tiny.write_jsonl(tmp_path / "data" / f"{name}.jsonl", rows)
    scores = train_mage("--train_file", tmp_path / "data" / given).json()
    words = json.loads((tmp_path / "model/tokenizer.json").read_text())["model"]["vocab"]
    assert "rainfish" in words and "testfish" not in words and scores["train_examples"] == 3 * (len(names) - 1)
