"""Training costs nothing that was in its folder: not on a full disk, not on a kill, and not beside another run."""

import json
import os
import shutil
import stat
from pathlib import Path

import pytest
import tiny
from full_disk import files_limited_to
from huggingface_hub import ModelCard
from transformers import pipeline

from edgewise.workflows.hub import model_files
from edgewise.workflows.training.run_folder import RunFolder
from edgewise.workflows.training.run_trainer import RunTrainer

WIDER = ["--overwrite_output_dir", "--config_overrides", "embedding_size=1024"]
LARGER_THAN_ANY_CODE = 800_000  # bytes; the weights are larger still


class Killed(BaseException):
    """Nothing catches it."""


@pytest.fixture
def model(tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    return folder


def names_in(folder, pattern="checkpoint-*"):
    return sorted(path.name for path in folder.glob(pattern))


def test_a_users_readme_stays_and_the_card_is_pushed_in_its_place(train_mage, model, hub, run, unchecked):
    (model / "README.md").write_text("My notes")
    assert "MODEL_CARD.md" in train_mage().err
    train_mage("--overwrite_output_dir")
    assert (model / "README.md").read_text() == "My notes"
    run("push", model, "me/model")
    assert ModelCard(hub.files("me/model")["README.md"].decode()).data.tags == ["edgewise", "cloze"]
    assert not any(b"My notes" in data for data in hub.files("me/model").values())


def test_what_was_added_to_the_card_is_kept(train_mage, model):
    train_mage()
    train_mage("--overwrite_output_dir")
    assert names_in(model, "README*") == ["README.md"]
    edited_card = (model / "README.md").read_text().replace("## Limits", "## Limits\n\nIt fails on Tuesdays.")
    (model / "README.md").write_text(edited_card)
    train_mage("--overwrite_output_dir")
    assert (model / "README.old1").read_text() == edited_card


@pytest.mark.parametrize("name", ["modeling_mage.py", "tokenizer.json", "validation_scores.json", "config.json"])
def test_a_users_file_with_one_of_our_names_stops_the_run_before_it_trains(name, train_mage, model):
    (model / name).write_text("{}")
    assert f"{name}: saving the model would overwrite this" in train_mage("--overwrite_output_dir", status=2).err
    assert tiny.contents(model) == {model / name: b"{}"}


def test_a_limit_on_checkpoints_removes_only_the_runs_own(train_mage, model):
    for name in ("checkpoint-notes", "checkpoint-1-favourite"):
        (model / name).mkdir()
    train_mage("--max_steps", 4, "--save_steps", 1, "--save_total_limit", 2)
    assert names_in(model) == ["checkpoint-1-favourite", "checkpoint-3", "checkpoint-4", "checkpoint-notes"]


def test_the_best_checkpoint_outlasts_the_limit(train_mage, model, tmp_path):
    schedule = ["--max_steps", 3, "--save_steps", 1, "--eval_strategy", "steps", "--eval_steps", 1]
    choice = ["--load_best_model_at_end", "--metric_for_best_model", "loss", "--greater_is_better", "true"]
    validation = ["--validation_file", tmp_path / "rows.jsonl", "--learning_rate", 1e-3]
    train_mage(*schedule, *choice, *validation, "--save_total_limit", 1)
    assert names_in(model) == ["checkpoint-1"]
    assert (model / "model.safetensors").read_bytes() == (model / "checkpoint-1/model.safetensors").read_bytes()


def test_the_checkpoint_or_backbone_that_a_run_starts_from_is_spared(train_mage, model, backbone, run, tmp_path):
    train_mage("--keep_checkpoints")
    start = tiny.contents(model / "checkpoint-2")
    flags = ["--max_steps", 3, "--save_steps", 1, "--save_total_limit", 1, "--overwrite_output_dir"]
    train_mage("--model_name_or_path", model / "checkpoint-2", *flags)
    assert tiny.contents(model / "checkpoint-2") == start and names_in(model) == ["checkpoint-2", "checkpoint-3"]

    encoder = shutil.copytree(backbone(), tmp_path / "encoder")
    in_place = ["--method", "git", "--model_name_or_path", encoder, "--output_dir", encoder, "--overwrite_output_dir"]
    assert "overwrite its own backbone" in train_mage(*in_place, status=2).err


@pytest.mark.parametrize("save_strategy", ["no", "steps"])
def test_a_full_disk_leaves_the_earlier_model_and_its_checkpoints(save_strategy, train_mage, model):
    train_mage("--keep_checkpoints")
    before = tiny.contents(model)
    with files_limited_to(LARGER_THAN_ANY_CODE):
        error = train_mage(*WIDER, "--save_strategy", save_strategy, status=2).err
    assert error.splitlines()[-1].endswith(": cannot be written: File too large")
    assert tiny.contents(model) == before


def test_a_disk_with_room_for_the_weights_and_none_for_the_optimizer(train_mage, model):
    train_mage(*WIDER)
    with files_limited_to((model / "model.safetensors").stat().st_size + 1000):
        error = train_mage(*WIDER, "--keep_checkpoints", status=2).err
    assert error.splitlines()[-1].startswith(f"edgewise: {model / 'checkpoint-2'}: cannot be written")


@pytest.mark.parametrize("num_moves", [0, 3])
def test_a_kill_while_the_new_model_is_moved_in_leaves_no_mixture(num_moves, train_mage, model, run, tmp_path):
    train_mage()
    moves = iter(range(num_moves))
    replace = Path.replace

    def move_or_die(path, target):
        if model_files.is_being_replaced(model) and next(moves, None) is None:
            raise Killed
        return replace(path, target)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Path, "replace", move_or_die)
        train_mage(*WIDER)
    with pytest.raises(ValueError, match="model_type"):
        pipeline("cloze", model=str(model))
    run("predict", model, tmp_path / "rows.jsonl")
    assert pipeline("cloze", model=str(model)).model.config.embedding_size == 1024
    assert names_in(model, ".*") == []


def test_a_second_run_is_refused_while_the_first_goes_on(train_mage, model, monkeypatch):
    refusals = []
    add_model = RunFolder.add_model

    def start_another_run(*arguments):
        refusals.append(train_mage("--overwrite_output_dir", "--max_steps", 1, status=2).err)
        add_model(*arguments)

    monkeypatch.setattr(RunFolder, "add_model", start_another_run)
    train_mage()
    assert refusals == [f"edgewise: {model}: another run is writing to this folder; wait, or choose another\n"]
    assert names_in(model) == names_in(model, ".*") == []


def test_ctrl_c_gets_one_line_and_leaves_the_earlier_model(train_mage, model, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    train_mage()
    before = tiny.contents(model)
    monkeypatch.setattr(RunTrainer, "training_step", interrupt)
    assert train_mage(*WIDER, status=130).err.splitlines()[-1] == "edgewise: interrupted"
    assert tiny.contents(model) == before


def test_a_failure_in_validation_does_not_cost_the_training(train_mage, model, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    train_mage()
    monkeypatch.setattr(RunTrainer, "evaluate", interrupt)
    train_mage(*WIDER, "--validation_file", tmp_path / "rows.jsonl", status=130)
    assert json.loads((model / "config.json").read_text())["embedding_size"] == 1024
    assert not (model / "validation_scores.json").exists() and "No scores" in (model / "README.md").read_text()


@pytest.mark.parametrize("umask", [0o022, 0o002, 0o077])
def test_every_file_follows_the_umask(umask, train_mage, tmp_path):
    earlier_umask = os.umask(umask)
    try:
        train_mage()
    finally:
        os.umask(earlier_umask)
    for path in (tmp_path / "model").rglob("*"):
        assert stat.S_IMODE(path.stat().st_mode) == (0o777 if path.is_dir() else 0o666) & ~umask, path
