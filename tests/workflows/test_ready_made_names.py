"""Wherever a command takes a checkpoint, a pipeline's name means its ready-made reader: here a tiny one."""

import pytest
import tiny
import torch
from safetensors.torch import load_file
from transformers import AutoModel

from edgewise.modeling.common.checkpoints import ready_made
from edgewise.modeling.common.checkpoints.thin import save_thin_checkpoint
from edgewise.workflows.hub import upload_checks


@pytest.fixture
def shipped(backbone, tmp_path, monkeypatch):
    folder = tmp_path / "ready_made/belief-tracking"
    save_thin_checkpoint(tiny.reader("breakpoint", backbone())[0], folder)
    (folder / "README.md").write_text('pipeline("belief-tracking", model="anywhere")')
    monkeypatch.setattr(ready_made, "READY_MADE_FOLDER", folder.parent)
    return folder


def test_every_command_takes_a_pipelines_name(shipped, hub, run, tmp_path, monkeypatch):
    rows = tiny.write_jsonl(tmp_path / "rows.jsonl", tiny.examples("breakpoint", 4))
    predictions = run("predict", shipped, rows).out
    assert run("predict", "belief-tracking", rows).out == predictions
    assert run("evaluate", "belief-tracking", rows).json()["examples"] == 4
    run("explain", "belief-tracking", rows, "--output", tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text("utf-8").count("<section") == 4

    training = ["--train_file", rows, "--output_dir", tmp_path / "tuned", "--max_steps", 1, "--learning_rate", 0]
    run("train", "--model_name_or_path", "belief-tracking", *training)
    assert run("predict", tmp_path / "tuned", rows).out == run("predict", "belief-tracking", rows, "--float32").out

    monkeypatch.setattr(upload_checks, "check_loads", lambda *_: None)
    run("push", "belief-tracking", "me/tracker")
    files = hub.files("me/tracker")
    assert files["README.md"].startswith(b'pipeline("belief-tracking", model="me/tracker", trust_remote_code=True)')
    assert {"modeling_breakpoint.py", "tokenizer.json"} < files.keys() and "thin.safetensors" not in files
    (tmp_path / "pushed.safetensors").write_bytes(files["model.safetensors"])
    expected = AutoModel.from_pretrained(shipped).state_dict()
    for name, tensor in load_file(tmp_path / "pushed.safetensors").items():
        torch.testing.assert_close(tensor, expected[name])


@pytest.mark.parametrize("words", [["predict", "cloze", "a.json"], ["push", "cloze", "me/cloze", "--dry_run"]])
def test_a_pipeline_without_a_reader_says_so(words, shipped, run):
    assert "cloze has no ready-made reader: train one" in run(*words, status=2).err
