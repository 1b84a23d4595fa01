"""Thin checkpoints, on tiny backbones, and how a pipeline's name stands for one."""

import json
import logging
import shutil
import socket
from pathlib import Path

import pytest
import tiny
import torch
from huggingface_hub import constants
from peft import LoraConfig, LoraModel
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, AutoProcessor, pipeline

from edgewise.modeling import DownloadError, GITConfig, GITForMultiHopQA, GITProcessor, InputError
from edgewise.modeling.common.checkpoints import downloads, ready_made
from edgewise.modeling.common.checkpoints.code import code_files
from edgewise.modeling.common.checkpoints.thin import THIN_WEIGHTS_NAME, is_thin_checkpoint, save_thin_checkpoint

TASK = "multi-hop-qa"
EXAMPLES = tiny.examples("git", 2)
SHIPPED = sorted(path.parent for path in ready_made.READY_MADE_FOLDER.glob("*/config.json"))


@pytest.fixture(scope="module")
def trained(backbone):
    """A reader on two backbones, with adapters on one and the other frozen."""
    torch.manual_seed(0)
    model, processor = tiny.reader("git", backbone(), selector_name_or_path=backbone("electra"))
    adapted = LoraModel(model.git.backbone, LoraConfig(r=2, target_modules=["query", "value"]), "default")
    model.selector.encoder.base_model.requires_grad_(False)
    tiny.fit(model, [processor(EXAMPLES)] * 2, 1e-2)
    adapted.merge_and_unload()
    return model, processor


@pytest.fixture
def thin(trained, tmp_path, monkeypatch):
    """That reader, shipped as the ready-made one."""
    monkeypatch.setattr(ready_made, "READY_MADE_FOLDER", tmp_path / "ready_made")
    folder = tmp_path / "ready_made" / TASK
    save_thin_checkpoint(trained[0], folder, torch.float32)
    return folder


def change_config(folder, **settings):
    config_file = folder / "config.json"
    config_file.write_text(json.dumps(json.loads(config_file.read_text()) | settings))


def test_only_our_own_weights_are_stored(trained, tmp_path):
    save_thin_checkpoint(trained[0], tmp_path)
    stored = load_file(tmp_path / THIN_WEIGHTS_NAME)
    trainable = {name for name, parameter in trained[0].named_parameters() if parameter.requires_grad}
    assert {name for name in stored if ".adapter_" not in name} <= trainable
    assert stored["git.backbone.encoder.layer.0.attention.self.query.adapter_up"].shape == (32, 2)
    assert stored["git.backbone.encoder.layer.0.attention.self.query.adapter_up"].dtype == torch.float16
    assert sorted(path.name for path in tmp_path.iterdir()) == ["config.json", THIN_WEIGHTS_NAME]
    assert {parameter.dtype for parameter in AutoModel.from_pretrained(tmp_path).parameters()} == {torch.float32}


def test_a_pipeline_with_no_model_quietly_runs_the_ready_made_reader(trained, thin, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("transformers"), "propagate", True)
    read = pipeline(TASK, dtype="float32")
    assert caplog.messages == []
    tiny.assert_same(read(EXAMPLES), trained[1].predict(trained[0], EXAMPLES))


def test_the_pipelines_name_stands_for_its_reader(thin, backbone):
    model = GITForMultiHopQA.from_pretrained(TASK, dtype=torch.bfloat16, beam_size=3)
    assert (model.dtype, model.config.beam_size) == (torch.bfloat16, 3)
    assert all(parameter.requires_grad for parameter in model.parameters())
    assert GITConfig.from_pretrained(TASK).selector_name_or_path == backbone("electra")
    assert GITProcessor.from_pretrained(TASK).config.backbone_name_or_path == backbone()


def test_a_users_checkpoint_of_the_same_name_comes_first(thin, checkpoint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(TASK).mkdir()
    assert ready_made.resolve_checkpoint(TASK) == str(thin)
    shutil.copytree(checkpoint("git"), TASK, dirs_exist_ok=True)
    assert ready_made.resolve_checkpoint(TASK) == TASK


def test_saving_again_gives_a_whole_checkpoint(thin):
    read = pipeline(TASK)
    read.save_pretrained(thin)
    assert not is_thin_checkpoint(thin)
    assert {"modeling_git.py", "processing_git.py"} <= set(code_files(thin))
    assert not any("adapter" in name for name in load_file(thin / "model.safetensors"))
    whole = AutoModel.from_pretrained(thin)
    torch.testing.assert_close(whole.state_dict(), read.model.state_dict(), rtol=0, atol=0)
    tiny.assert_same(
        AutoProcessor.from_pretrained(thin).predict(whole.to_fastest_precision(), EXAMPLES), read(EXAMPLES)
    )


@pytest.mark.parametrize("flags", [["--lora_rank", 0], ["--lora_rank", 2]], ids=["in full", "with LoRA"])
def test_a_ready_made_reader_fine_tunes_into_a_whole_checkpoint(flags, thin, run, tmp_path):
    rows = tiny.write_jsonl(tmp_path / "rows.jsonl", EXAMPLES)
    files = ["--train_file", rows, "--validation_file", rows, "--output_dir", tmp_path / "tuned"]
    run(
        "train",
        "--model_name_or_path",
        TASK,
        *files,
        "--max_steps",
        1,
        "--learning_rate",
        0.01,
        "--warmup_steps",
        0,
        "--save_whole",
        *flags,
    )
    before = GITForMultiHopQA.from_pretrained(TASK).state_dict()
    after = load_file(tmp_path / "tuned" / "model.safetensors")
    assert after.keys() == before.keys()
    adapted = "git.backbone.encoder.layer.2.attention.self.query.weight"
    assert 1e-5 < (after[adapted] - before[adapted]).abs().max() < 0.011  # One step of Adam from the merged weights.


def test_a_backbone_that_was_trained_in_bfloat16_is_still_recognised(backbone, tmp_path):
    model, _ = tiny.reader("breakpoint", backbone("t5"))
    model.encoder.backbone.to(torch.bfloat16)
    save_thin_checkpoint(model, tmp_path)
    assert not any(".backbone." in name for name in load_file(tmp_path / THIN_WEIGHTS_NAME))
    original = load_file(Path(backbone("t5"), "model.safetensors"))["shared.weight"]
    assert torch.equal(AutoModel.from_pretrained(tmp_path).get_input_embeddings().weight, original)


def test_missing_weights_are_refused(thin):
    weights_file = thin / THIN_WEIGHTS_NAME
    with safe_open(weights_file, "pt") as opened:
        metadata = opened.metadata()
    weights = {name: tensor.clone() for name, tensor in load_file(weights_file).items()}
    del weights["heads.span.weight"]
    save_file(weights, weights_file, metadata)
    with pytest.raises(InputError, match=r"no weights for heads\.span\.weight"):
        AutoModel.from_pretrained(thin)


def test_a_backbone_with_other_weights_is_refused(thin, backbone, tmp_path):
    other = AutoModel.from_pretrained(backbone())
    other.get_input_embeddings().weight.data += 1
    other.save_pretrained(shutil.copytree(backbone(), tmp_path / "other"))
    with pytest.raises(InputError, match="other are not those that this reader was trained on"):
        AutoModel.from_pretrained(thin, backbone_name_or_path=str(tmp_path / "other"))


def test_offline_one_message_names_the_model_to_download(thin, run, tmp_path):
    change_config(thin, backbone_name_or_path="someone/encoder")
    with pytest.raises(DownloadError, match="hf download someone/encoder") as caught:
        pipeline(TASK)
    assert "\n" not in str(caught.value)
    assert caught.value.__suppress_context__
    rows = tiny.write_jsonl(tmp_path / "rows.jsonl", EXAMPLES)
    assert run("predict", TASK, rows, status=2).err == f"edgewise: {caught.value}\n"


def test_a_hub_that_never_answers_gives_the_same_message(thin, monkeypatch):
    change_config(thin, backbone_name_or_path="someone/encoder")
    with socket.create_server(("127.0.0.1", 0)) as silent_server:
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{silent_server.getsockname()[1]}")
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(downloads, "_SECONDS_TO_REACH_HUB", 0.1)
        with pytest.raises(DownloadError, match=r"timed out.*hf download someone/encoder"):
            pipeline(TASK)


def test_a_task_without_a_ready_made_reader_says_so(thin):
    with pytest.raises(InputError, match="cloze has no ready-made reader: train one"):
        pipeline("cloze")


@pytest.mark.parametrize("folder", SHIPPED, ids=lambda folder: folder.name)
def test_a_shipped_reader_is_small_and_has_a_card(folder):
    assert is_thin_checkpoint(folder)
    assert (folder / THIN_WEIGHTS_NAME).stat().st_size <= 5_000_000
    assert (folder / "README.md").is_file()
    config = AutoConfig.from_pretrained(folder)
    for name in config.backbone_names().values():
        assert not Path(name).is_absolute()
        assert len(config.revision_of(name)) == 40
