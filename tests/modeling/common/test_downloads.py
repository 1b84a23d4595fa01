"""Backbones come from one commit, and from the cache whatever else has used it. The Hub is the loopback stand-in."""

import json
import shutil
from pathlib import Path

import pytest
import tiny
import torch
from huggingface_hub import HfApi, constants, hf_hub_download, utils
from transformers import AutoModel, AutoProcessor

from edgewise.modeling import DownloadError, InputError
from edgewise.modeling.common.checkpoints.downloads import backbone_folder
from edgewise.modeling.common.checkpoints.thin import save_thin_checkpoint

NAME = "me/encoder"


def publish(hub, folder):
    api = HfApi(endpoint=hub.url)
    api.create_repo(NAME, exist_ok=True)
    api.upload_folder(repo_id=NAME, folder_path=folder)
    return hub.repos["model", NAME]["refs"]["main"]


@pytest.fixture
def commit(hub, backbone, tmp_path, monkeypatch):
    """That of a tiny encoder on the Hub. The cache is empty."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    return publish(hub, backbone())


def go_offline(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)


def test_a_thin_checkpoint_keeps_its_backbone_when_the_hub_moves_on(hub, commit, backbone, tmp_path):
    model, processor = tiny.reader("breakpoint", NAME)
    assert model.config.backbone_revisions == {NAME: commit}
    save_thin_checkpoint(model, tmp_path / "thin", torch.float32)

    assert publish(hub, backbone("t5")) != commit
    shutil.rmtree(tmp_path / "cache")
    examples = tiny.examples("breakpoint", 1)
    loaded = AutoModel.from_pretrained(tmp_path / "thin")
    results = AutoProcessor.from_pretrained(tmp_path / "thin").predict(loaded, examples)
    tiny.assert_same(results, processor.predict(model.eval(), examples))


@pytest.mark.parametrize("is_pinned", [True, False])
def test_another_program_may_move_the_caches_main(is_pinned, hub, commit, tmp_path, monkeypatch):
    folder = backbone_folder(NAME, commit)
    (tmp_path / "card").mkdir()
    (tmp_path / "card" / "notes.md").write_text("New words.")
    publish(hub, tmp_path / "card")
    hf_hub_download(NAME, "config.json")
    go_offline(monkeypatch)
    assert backbone_folder(NAME, commit if is_pinned else None) == folder


def test_a_snapshot_without_its_vocabulary_is_completed_or_refused(commit, monkeypatch):
    vocabulary = backbone_folder(NAME, commit) / "tokenizer.json"
    vocabulary.unlink()
    assert backbone_folder(NAME, commit) / "tokenizer.json" == vocabulary and vocabulary.is_file()

    vocabulary.unlink()
    with pytest.raises(InputError, match=r"has no tokenizer\.json"):
        backbone_folder(str(vocabulary.parent))
    go_offline(monkeypatch)
    with pytest.raises(DownloadError, match=f"hf download {NAME} --revision {commit} --include"):
        backbone_folder(NAME, commit)


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_hub_is_waited_for(status, hub, commit, monkeypatch):
    hub.failing, hub.failure = "/api/models", (status, "Busy")
    monkeypatch.setattr(utils._http.time, "sleep", lambda _: setattr(hub, "failing", None))
    assert json.loads((backbone_folder(NAME, commit) / "config.json").read_text())["model_type"] == "bert"


def test_a_refusal_gives_the_hubs_reason(hub, commit):
    hub.failing, hub.failure = "/api/models", (403, "Accept the terms first")
    with pytest.raises(DownloadError, match="Accept the terms first"):
        backbone_folder(NAME, commit)
    hub.failing = None
    with pytest.raises(DownloadError, match=r"no such model on the Hub.*hf auth login"):
        backbone_folder("me/absent")


def test_a_mistyped_folder_is_called_a_folder(tmp_path):
    with pytest.raises(InputError, match="encoder: there is no such folder"):
        backbone_folder(str(Path(tmp_path, "models", "encoder")))
