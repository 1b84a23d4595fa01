"""Where the commands' data comes from: the Hub, folders of splits, built datasets, flags and standard input."""

import io
import json
import shutil
import sys
from pathlib import Path

import datasets
import pytest
import samples
import tiny
from huggingface_hub import constants

TRAIN = ["train", "--method", "mage", "--max_steps", 1]


def sizes(result):
    return result.json()["train_examples"], result.json()["validation_examples"]


@pytest.fixture
def splits(tmp_path):
    (tmp_path / "splits").mkdir()
    for name, count in [("train", 5), ("dev", 3), ("test", 2)]:
        tiny.write_jsonl(tmp_path / "splits" / f"{name}.jsonl", tiny.examples("mage", count, seed=count))
    return tmp_path / "splits"


def test_a_data_set_on_the_hub_is_read_at_a_revision(hub, checkpoint, run, tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_ENDPOINT", hub.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", hub.url + "/{repo_id}/resolve/{revision}/{filename}")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(datasets.config, "USE_PARQUET_EXPORT", False)  # That is asked of another host.
    refs = {}
    for revision, count in [("main", 2), ("older", 3)]:
        lines = tiny.write_jsonl(tmp_path / revision, tiny.examples("mage", count)).read_bytes()
        refs[revision] = hub.snapshot({"test.jsonl": lines})
    hub.repos["dataset", "me/stories"] = {"private": False, "refs": refs, "commits": 2}

    flags = ["--dataset_name", "me/stories"]
    assert run("evaluate", checkpoint("mage"), *flags).json()["examples"] == 2
    flags += ["--dataset_revision", "older"]
    assert len(run("predict", checkpoint("mage"), *flags, "--split", "test").out.splitlines()) == 3
    training = [*TRAIN, *flags, "--validation_fraction", 0, "--output_dir", tmp_path / "m"]
    assert "only the splits test; choose one with --train_split" in run(*training, status=2).err
    assert sizes(run(*training, "--train_split", "test")) == (3, 0)


def test_a_data_sets_split_is_chosen_and_never_guessed(splits, checkpoint, run):
    evaluate = ["evaluate", checkpoint("mage"), "--dataset_name", splits]
    assert "choose one with --split" in run(*evaluate, status=2).err
    assert [run(*evaluate, "--split", split).json()["examples"] for split in ("dev", "train[:4]")] == [3, 4]
    assert "not both" in run(*evaluate, splits, status=2).err
    assert "has no revisions" in run(*evaluate, "--dataset_revision", "v1", status=2).err
    assert "overwrite the input" in run("predict", *evaluate[1:], "--output", splits / "test.jsonl", status=2).err


@pytest.mark.parametrize(
    ("flag", "archive"), [("--dataset_name", None), ("--train_file", None), ("--train_file", "zip")]
)
def test_training_takes_its_own_splits_of_a_folder(flag, archive, splits, run, tmp_path):
    if archive:
        splits = shutil.make_archive(splits, archive, splits)
    assert sizes(run(*TRAIN, flag, splits, "--output_dir", tmp_path / "usual")) == (5, 3)
    chosen = ["--train_split", "dev", "--validation_split", "test"]
    assert sizes(run(*TRAIN, flag, splits, *chosen, "--output_dir", tmp_path / "chosen")) == (3, 2)


def test_the_lambada_recipe_validates_on_last_words(run, tmp_path):
    novel = "Ines kept her lantern by the door of the old mill, where no wind could reach it all night. "
    (tmp_path / "novel").write_text(novel + "Tom lit the lantern. Ines shut the door.")
    (tmp_path / "passages").write_text(samples.LAMBADA, "utf-8")
    flags = ["--train_file", tmp_path / "novel", "--validation_file", tmp_path / "passages", "--max_steps", 1]
    flags += ["--num_proc", 1, "--dataloader_num_workers", 0, "--config_overrides", "sequential_size=8"]
    assert sizes(run("train", "mage-lambada", *flags, "--output_dir", tmp_path / "m")) == (2, 2)


@pytest.mark.parametrize(
    ("method", "accepted", "refused", "message"),
    [
        ("mage", "linker=rules", "max_tokens=3", "over the limit of 3"),
        ("git", "language=en", "max_paragraphs=1", "over the limit of 1"),
        ("breakpoint", "language=en", "max_beliefs=1", "over the limit of 1"),
    ],
)
def test_a_built_dataset_is_held_to_the_overrides(method, accepted, refused, message, checkpoint, run, tmp_path):
    data = tiny.write_jsonl(tmp_path / "data", tiny.examples(method, 2))
    run("build", "--method", method, data, "--config_overrides", accepted, "--output_dir", tmp_path / "built")
    predict = ["predict", checkpoint(method), "--config_overrides"]
    assert run(*predict, accepted, tmp_path / "built").out == run(*predict, accepted, data).out
    assert message in run(*predict, refused, tmp_path / "built", status=2).err


def test_typed_and_piped_text_leaves_no_copy(checkpoint, run, tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def predict_piped(text, status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return run("predict", checkpoint("mage"), "-", status=status)

    line = json.dumps({"context": "Ana ran.", "query": "Who ran?"}) + "\n"
    typed = run("predict", checkpoint("mage"), "--context", "Ana ran.", "--question", "Who ran?")
    assert predict_piped(line).json() == typed.json()
    assert predict_piped(line + "{broken", status=2).err.startswith("edgewise: standard input, line 2: not valid JSON")
    assert [path for path in Path(tmp_path).rglob("*") if path.is_file()] == []
