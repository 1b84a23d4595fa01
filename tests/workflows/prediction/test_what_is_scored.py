"""Which rows the commands take, and when they ask a reader for a guess."""

import json

import layout_samples
import pytest
import tiny

ROWS = tiny.examples("mage", 5)
DECLINING = ["--config_overrides", "can_abstain=true,no_answer_threshold=0"]
QUESTION = {"question": "Who rowed?", "context": ["Odile rowed."], "answer": "Odile"}


@pytest.mark.parametrize(
    "names",
    [
        ["train.jsonl", "test.jsonl"],
        ["boats_train-v2.json", "boatsTest.json"],
        ["train/2020/a.jsonl", "test/2021/a.jsonl"],
        ["train.jsonl", "test.jsonl", "more.jsonl"],
    ],
)
def test_splits_are_scored_together_only_on_request(names, checkpoint, run, tmp_path):
    paths = [tmp_path / "data" / name for name in names]
    for path, rows in zip(paths, [ROWS[:3], ROWS[3:], ROWS[:1]], strict=False):
        path.parent.mkdir(parents=True, exist_ok=True)
        tiny.write_jsonl(path, [{name: row[name] for name in ("context", "query", "answer")} for row in rows])
    for data in [tmp_path / "data"], {tmp_path / "data" / name.partition("/")[0] for name in names}:
        assert "choose one with --split" in run("evaluate", checkpoint("mage"), *data, status=2).err
        assert run("evaluate", checkpoint("mage"), *data, "--split", "test").json()["examples"] == 2
    assert run("evaluate", checkpoint("mage"), *data, "--split", "train+test").json()["examples"] == 5


def test_a_test_file_is_set_apart_from_the_other_files_of_its_folder(checkpoint, run, tmp_path):
    tiny.write_jsonl(tmp_path / "boats.jsonl", ROWS[:3])
    tiny.write_jsonl(tmp_path / "test.jsonl", ROWS[3:])
    assert "test and examples of none; choose" in run("evaluate", checkpoint("mage"), tmp_path, status=2).err
    assert run("evaluate", checkpoint("mage"), tmp_path, "--split", "test").json()["examples"] == 2


def test_a_column_may_name_the_splits(checkpoint, run, tmp_path):
    data = tiny.write_jsonl(tmp_path / "rows", [QUESTION | {"split": name} for name in ("train", "dev", "dev")])
    run("predict", checkpoint("git"), data, "--output", tmp_path / "out")
    for command in ["evaluate", checkpoint("git")], ["score", "hotpotqa", tmp_path / "out"]:
        assert "the splits train, validation; choose one" in run(*command, data, status=2).err
    evaluated = run("evaluate", checkpoint("git"), data, "--split", "dev").json()
    assert evaluated == run("score", "hotpotqa", tmp_path / "out", data, "--split", "dev").json() | {"examples": 2}
    folds = tiny.write_jsonl(tmp_path / "folds", [QUESTION | {"split": fold} for fold in (1, 2)])
    assert run("evaluate", checkpoint("git"), folds).json()["examples"] == 2


def test_predict_declines_unless_asked_for_a_guess(checkpoint, run):
    command = ["predict", checkpoint("git"), "--context", "Odile rowed.", "--question", "Who sank?", *DECLINING]
    assert run(*command).json()["answer"] == run(*command, "--handle_impossible_answer").json()["answer"] == ""
    assert run(*command, "--guess").json()["answer"]
    assert "not both" in run(*command, "--guess", "--handle_impossible_answer", status=2).err


def test_evaluate_asks_for_guesses_only_where_every_question_has_an_answer(checkpoint, run, tmp_path):
    def scores(rows, *flags):
        return run("evaluate", checkpoint("git"), tiny.write_jsonl(tmp_path / "rows", rows), *DECLINING, *flags).json()

    guess = run("predict", checkpoint("git"), "--context", "Odile rowed.", "--question", "Who rowed?").json()["answer"]
    answerable = [QUESTION | {"answer": guess}]
    assert (scores(answerable)["em"], scores(answerable, "--handle_impossible_answer")["em"]) == (1, 0)
    mixed = [*answerable, QUESTION | {"answer": None, "is_impossible": True}]
    assert (scores(mixed)["no_answer_em"], scores(mixed, "--guess")["no_answer_em"]) == (1, 0)


def test_only_a_benchmark_whose_questions_all_have_answers_gets_guesses(checkpoint, run, tmp_path):
    def answers(rows):
        written = run("predict", checkpoint("git"), tiny.write_jsonl(tmp_path / "rows", rows), *DECLINING).json()
        return list(written.get("answer", written).values())

    unlabelled = {name: layout_samples.HOTPOTQA[name] for name in ("_id", "question", "context")}
    assert all(answers([unlabelled]) + answers(layout_samples.SQUAD_ROWS[:1]))
    assert not any(answers(layout_samples.SQUAD_ROWS) + answers([QUESTION]))


@pytest.mark.parametrize(
    ("method", "text_flag", "flags"),
    [
        ("breakpoint", "--story", ["--proposition", "The boat is out"]),
        ("mage", "--context", ["--question", "Who rowed?"]),
        ("git", "--context", ["--question", "Who rowed?"]),
    ],
)
def test_beside_a_question_or_a_proposition_a_file_is_the_text(method, text_flag, flags, checkpoint, run, tmp_path):
    text = "Odile rowed out.\nShe came back.\n"
    (tmp_path / "log.txt").write_text(text, "utf-16")
    from_file = run("predict", checkpoint(method), tmp_path / "log.txt", *flags).json()
    assert from_file == run("predict", checkpoint(method), text_flag, text, *flags).json()
    (tmp_path / "rows").write_text(json.dumps(QUESTION))
    assert "holds records" in run("predict", checkpoint(method), tmp_path / "rows", *flags, status=2).err
