"""PEFT on the readers, as people type it."""

import json
import shutil

import pytest
import tiny
import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModel, AutoProcessor, pipeline

from edgewise.modeling import InputError, lora_config_for, ready_made_path
from edgewise.modeling.common.checkpoints import ready_made
from edgewise.modeling.common.checkpoints.thin import save_thin_checkpoint
from edgewise.modeling.common.lora import merge_adapters


def trained(method, model, processor, config):
    """The PEFT model after a few steps, with its results, which must differ from those before."""
    examples = tiny.examples(method, 2)
    before = pipeline(tiny.TASKS[method], model=model, processor=processor)(examples)
    adapted = tiny.fit(get_peft_model(model, config), [processor(examples)] * 3, 1e-2)
    after = pipeline(tiny.TASKS[method], model=adapted, processor=processor)(examples)
    assert after != before
    return adapted, after


def results_of(method, folder):
    return pipeline(tiny.TASKS[method], model=str(folder))(tiny.examples(method, 2))


@pytest.mark.parametrize(
    ("method", "kind", "settings"),
    [
        ("git", "bert", {"num_extra_layers": 1}),
        ("git", "t5", {"calibrated": True}),
        ("breakpoint", "roberta", {}),
        ("breakpoint", "t5", {"head": "published"}),
        ("mage", "bert", {}),
    ],
)
def test_an_adapter_of_a_new_model_has_all_that_it_needs(method, kind, settings, backbone, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # A saved config names a local backbone by its folder's name.
    shutil.copytree(backbone(kind), "reader")
    shutil.copytree(backbone(), "selector")
    if method == "git":
        settings = settings | {"selector_name_or_path": "selector"}
    model, processor = tiny.reader(method, "reader", **settings)
    adapted, results = trained(method, model, processor, lora_config_for(model, r=2))
    adapted.save_pretrained("adapter")
    processor.save_pretrained("adapter")

    torch.manual_seed(1)
    tiny.assert_same(results_of(method, "adapter"), results)


def test_heads_that_stay_random_are_named(backbone, tmp_path, caplog, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model, processor = tiny.reader("git", shutil.copytree(backbone(), "reader"))
    adapted = get_peft_model(model, LoraConfig(target_modules=["query"], modules_to_save=["heads"])).train()
    assert "neither train nor save them: selector.hops." in caplog.text

    adapted.save_pretrained("adapter")
    processor.save_pretrained("adapter")
    with pytest.raises(InputError, match=r"no weights for selector\.hops; train with lora_config_for"):
        AutoModel.from_pretrained("adapter")


@pytest.mark.parametrize("is_thin", [True, False], ids=["ready-made", "whole"])
@pytest.mark.parametrize("targets", ["ours", "all-linear"])
@pytest.mark.parametrize("method", ["git", "breakpoint"])
def test_a_saved_adapter_loads_on_its_base(method, targets, is_thin, backbone, tmp_path, monkeypatch):
    monkeypatch.setattr(ready_made, "READY_MADE_FOLDER", tmp_path / "modeling" / "ready_made")
    base = ready_made.READY_MADE_FOLDER / tiny.TASKS[method] if is_thin else tmp_path / "base"
    model, processor = tiny.reader(method, backbone(), **{"calibrated": True} if method == "git" else {})
    if is_thin:
        save_thin_checkpoint(model, base, torch.float32)
        assert ready_made_path(tiny.TASKS[method]) == str(base)
    else:
        model.save_pretrained(base)
        processor.save_pretrained(base)
    model, processor = AutoModel.from_pretrained(base), AutoProcessor.from_pretrained(base)
    config = lora_config_for(model, r=2) if targets == "ours" else LoraConfig(r=2, target_modules=targets)
    adapted, results = trained(method, model, processor, config)

    folder = tmp_path / "adapter"
    adapted.save_pretrained(folder)
    tiny.assert_same(results_of(method, folder), results)

    processor.save_pretrained(folder)
    if is_thin:  # As a colleague gets it, whose package lies elsewhere.
        settings = json.loads((folder / "adapter_config.json").read_text())
        settings["base_model_name_or_path"] = rf"C:\env\edgewise\modeling\ready_made\{tiny.TASKS[method]}"
        (folder / "adapter_config.json").write_text(json.dumps(settings))
    tiny.assert_same(results_of(method, folder), results)
    loaded = type(model).from_pretrained(folder)
    tiny.assert_same(processor.predict(loaded, tiny.examples(method, 2)), results)
    assert not getattr(loaded.config, "calibrated", False)

    merge_adapters(loaded)
    loaded.save_pretrained(tmp_path / "merged")
    processor.save_pretrained(tmp_path / "merged")
    assert not (tmp_path / "merged" / "adapter_config.json").exists()
    tiny.assert_same(results_of(method, tmp_path / "merged"), results)


def test_an_unknown_ready_made_reader_is_answered_with_the_names():
    with pytest.raises(InputError, match=r"no ready-made reader 'qa'; they are belief-tracking, .*multi-hop-qa"):
        ready_made_path("qa")
