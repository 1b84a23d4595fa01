"""A trainer in a script gives the command's cards, and passes its checks."""

import json
import re
import shutil
from pathlib import Path

import pytest
import tiny
import torch
from card_rules import metadata_errors
from hub_stand_in import TOKEN
from huggingface_hub import ModelCard
from peft import get_peft_model
from stranger import run_python
from transformers import AutoModel, AutoProcessor, Trainer, TrainingArguments, pipeline

from edgewise.data_builders import build_dataset
from edgewise.modeling import MageConfig, MageGruForCloze, MageProcessor, lora_config_for
from edgewise.modeling.common.checkpoints import ready_made
from edgewise.modeling.common.checkpoints.thin import save_thin_checkpoint
from edgewise.workflows import ReaderTrainer, push_to_hub
from edgewise.workflows.hub.provenance import find_parent
from edgewise.workflows.methods.registry import METHODS

SECRET = "hf_" + "aB3" * 12
PARENT_CARD = """---
license: cc-by-sa-4.0
tags: [edgewise]
---

```python
import edgewise.modeling
from transformers import pipeline

track = pipeline("belief-tracking")
```

## Training data

Logbooks of a lighthouse, by Ines Roca.

## Scores

Macro F1 is 0.5.

## Limits

It has seen the harbour's test set.
"""


@pytest.fixture
def make_trainer(tmp_path):
    def make(model, processor, examples=None, trainer_class=ReaderTrainer, **arguments):
        method = model.config.method
        rows = build_dataset(method, examples or tiny.examples(method, 4), config=processor.config)
        validation = build_dataset(method, tiny.examples(method, 3, seed=1), config=processor.config)
        defaults = {"max_steps": 2, "hub_model_id": "me/tuned", "remove_unused_columns": False, "use_cpu": True}
        settings = TrainingArguments(tmp_path / "out", **defaults | arguments)
        data = {"train_dataset": rows, "eval_dataset": validation}
        return trainer_class(model=model, args=settings, data_collator=processor, processing_class=processor, **data)

    return make


@pytest.fixture
def shipped(backbone, tmp_path, monkeypatch):
    """A tiny ready-made belief tracker."""
    folder = tmp_path / "ready_made/belief-tracking"
    save_thin_checkpoint(tiny.reader("breakpoint", backbone())[0], folder)
    (folder / "README.md").write_text(PARENT_CARD)
    monkeypatch.setattr(ready_made, "READY_MADE_FOLDER", folder.parent)
    return folder


def load(name):
    return AutoModel.from_pretrained(name), AutoProcessor.from_pretrained(name)


def pushed_card(hub, repo_id="me/tuned"):
    card_text = hub.files(repo_id)["README.md"].decode()
    assert metadata_errors(card_text, "model") == []
    return ModelCard(card_text)


def snippet_of(card_text):
    """The card's code, changed to print JSON."""
    code = re.search(r"```python\n(.*?)```", card_text, re.DOTALL)[1]
    return "import json\n" + code.replace("print(", "print(json.dumps(").rstrip() + ")\n"


def test_a_trainers_push_has_our_card_and_only_the_model(make_trainer, hub, unchecked, tmp_path):
    trainer = make_trainer(*tiny.reader("mage"))
    trainer.train()
    accuracy = trainer.evaluate()["eval_accuracy"]
    trainer.create_model_card(license="mit", language="en", tags="puzzles", dataset="Barn tales")
    commit = trainer.push_to_hub(credit="babi")

    card = pushed_card(hub)
    assert (card.data.license, card.data.language, card.data.datasets) == ("mit", ["en"], None)
    assert card.data.tags == ["edgewise", "cloze", "puzzles"]
    assert {result.metric_type: result.metric_value for result in card.data.eval_results}["accuracy"] == accuracy
    assert all(words in card.text for words in ("Weston", "Barn tales", "| `steps` | 2 |", 'model="me/tuned"'))
    assert {Path(name).suffix for name in hub.files("me/tuned")} == {".md", ".json", ".py", ".safetensors", ".txt"}
    assert commit.oid == hub.repos["model", "me/tuned"]["refs"]["main"] and trainer.hub_model_id == "me/tuned"


def test_with_push_to_hub_set_only_the_finished_model_goes_up(make_trainer, hub, unchecked, caplog, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(ValueError, match="there is no Hub token"):
        make_trainer(*tiny.reader("mage"), push_to_hub=True)
    pushing = {"push_to_hub": True, "hub_token": TOKEN, "hub_strategy": "all_checkpoints", "hub_private_repo": True}
    trainer = make_trainer(*tiny.reader("mage"), save_steps=1, **pushing)
    assert "It goes to me/tuned when training ends" in caplog.text and not hub.repos
    trainer.train()
    state = hub.repos["model", "me/tuned"]
    assert state["private"] and state["commits"] == 1
    assert not any("checkpoint-" in name or name.endswith((".bin", ".pt")) for name in hub.files("me/tuned"))


@pytest.mark.parametrize("is_automatic", [False, True])
def test_a_token_that_training_learnt_is_not_sent(is_automatic, make_trainer, hub):
    examples = [{"context": f"Noor typed {SECRET} twice.", "query": "Who typed?", "answer": "Noor"}]
    processor = MageProcessor.from_examples(examples, MageConfig(embedding_size=8, num_hidden_layers=1))
    trainer = make_trainer(
        MageGruForCloze(processor.config), processor, examples, push_to_hub=is_automatic, save_steps=1
    )
    with pytest.raises(ValueError, match=r"tokenizer\.json, line \d+: this holds an access token"):
        trainer.train()
        trainer.push_to_hub()
    assert not hub.repos


def test_a_fine_tuned_ready_made_reader_names_its_parent_and_loads_for_a_stranger(shipped, make_trainer, hub, tmp_path):
    trainer = make_trainer(*load(shipped))
    trainer.train()
    trainer.push_to_hub()

    card = pushed_card(hub)
    assert card.data.license == "cc-by-sa-4.0"
    assert "ready-made reader `belief-tracking`, which is under `cc-by-sa-4.0`" in card.text
    assert "> Logbooks of a lighthouse, by Ines Roca." in card.text and "> It has seen the harbour's" in card.text
    assert "Macro F1 is 0.5" not in card.text and "needs Edgewise" not in card.text
    expected = pipeline("belief-tracking", model=str(tmp_path / "out"))(METHODS["breakpoint"].card.example)
    tiny.assert_same(json.loads(run_python(snippet_of(card.text), tmp_path, **hub.variables)), expected)


def test_the_snippet_of_a_thin_fine_tune_runs_before_and_after_its_push(shipped, hub, run, unchecked, tmp_path):
    rows = tiny.write_jsonl(tmp_path / "rows.jsonl", tiny.examples("breakpoint", 4))
    flags = ["--train_file", rows, "--output_dir", tmp_path / "out", "--max_steps", 2, "--validation_fraction", 0]
    run("train", "--model_name_or_path", "belief-tracking", *flags)
    assert (tmp_path / "out/thin.safetensors").exists()
    code = snippet_of((tmp_path / "out/README.md").read_text()).replace("path/to/this/folder", "out")
    expected = json.loads(run_python(code, tmp_path, with_package=True))

    run("push", tmp_path / "out", "me/tuned")
    card = pushed_card(hub)
    assert "ready-made reader `belief-tracking`" in card.text and "needs Edgewise" not in card.text
    tiny.assert_same(json.loads(run_python(snippet_of(card.text), tmp_path, **hub.variables)), expected)


def test_a_pushed_ready_made_readers_snippet_loads_the_repository(shipped, hub, unchecked):
    push_to_hub("belief-tracking", "me/copy")
    text = pushed_card(hub, "me/copy").text
    assert 'pipeline("belief-tracking", model="me/copy", trust_remote_code=True)' in text
    assert "import edgewise" not in text and "- transformers " in text


@pytest.mark.parametrize("name", ["multi-hop-qa", "belief-tracking", "belief-tracking-fast", "cloze"])
def test_each_ready_made_reader_passes_on_its_data_and_its_licence(name):
    parent = find_parent(name, MageConfig())
    assert parent.ready_made_name == name and parent.licences and "model-labelled" in parent.excerpt


def test_a_parent_on_the_hub_is_the_base_model_and_passes_on_its_own_parent(shipped, make_trainer, hub, unchecked):
    make_trainer(*load(shipped), hub_model_id="me/first").push_to_hub(credit="babi")
    make_trainer(*load("me/first")).push_to_hub()
    card = pushed_card(hub)
    assert (card.data.base_model, card.data.license) == ("me/first", "cc-by-sa-4.0")
    assert "> > Logbooks of a lighthouse" in card.text and re.search("> - .*Weston", card.text)


def test_a_local_parent_gives_neither_its_path_nor_the_users_notes(checkpoint, make_trainer, tmp_path):
    parent = shutil.copytree(checkpoint("mage"), tmp_path / "confidential")
    (parent / "README.md").write_text("---\nlicense: cc-by-nc-4.0\n---\n## Data\n\nThe ward's records.\n")
    make_trainer(*load(parent)).create_model_card()
    card = ModelCard.load(tmp_path / "out/README.md")
    assert "a reader in a local folder, which is under `cc-by-nc-4.0`" in card.text
    assert "confidential" not in str(card) and "ward's" not in card.text and card.data.license == "cc-by-nc-4.0"


def assert_is_merged(model, processor, hub, tmp_path):
    assert not any("adapter_" in name and not name.endswith(".py") for name in hub.files("me/tuned"))
    assert pushed_card(hub).data.library_name == "transformers"
    batch = processor(tiny.examples(model.config.method, 2))
    pushed = AutoModel.from_pretrained(hub.clone("me/tuned", tmp_path / "clone"))
    torch.testing.assert_close(pushed(**batch).loss, model.eval()(**batch).loss)


@pytest.mark.parametrize("method", tiny.METHODS)
def test_a_peft_model_goes_up_merged_and_can_train_on(method, make_trainer, backbone, hub, unchecked, tmp_path):
    model, processor = tiny.reader(method, backbone())
    model = get_peft_model(model, lora_config_for(model))
    trainer = make_trainer(model, processor, learning_rate=0.05)
    trainer.train()
    names = set(model.state_dict())
    trainer.push_to_hub()
    assert_is_merged(model, processor, hub, tmp_path)
    assert set(model.state_dict()) == names


def test_a_saved_adapter_goes_up_merged(make_trainer, checkpoint, hub, tmp_path):
    model, processor = load(checkpoint("breakpoint"))
    model = get_peft_model(model, lora_config_for(model))
    make_trainer(model, processor, trainer_class=Trainer, learning_rate=0.05).train()
    model.save_pretrained(tmp_path / "adapter")
    with pytest.raises(ValueError, match="processor was not saved"):
        push_to_hub(tmp_path / "adapter", "me/tuned")
    processor.save_pretrained(tmp_path / "adapter")
    push_to_hub(tmp_path / "adapter", "me/tuned", license="mit")
    assert_is_merged(model, processor, hub, tmp_path)
    assert pushed_card(hub).data.license == "mit" and "fine-tuned from a reader in a local" in pushed_card(hub).text


def test_rows_from_the_hub_name_their_repository_and_pass_on_its_licence(checkpoint, hub, unchecked, tmp_path):
    push_to_hub(build_dataset("mage", tiny.examples("mage", 4)), "me/Barn-Tales", credit="babi", license="cc-by-nc-4.0")
    code = f"""
import datasets, edgewise.modeling
from transformers import AutoModel, AutoProcessor, TrainingArguments
from edgewise.workflows import ReaderTrainer
model, processor = (kind.from_pretrained({checkpoint("mage")!r}) for kind in (AutoModel, AutoProcessor))
rows = datasets.load_dataset("me/Barn-Tales", split="train").shuffle(0)
trainer = ReaderTrainer(model, TrainingArguments("out"), train_dataset=rows, processing_class=processor)
trainer.create_model_card()
"""
    run_python(code, tmp_path, with_package=True, **hub.variables)
    card = ModelCard.load(tmp_path / "out/README.md")
    assert (card.data.datasets, card.data.license) == (["me/Barn-Tales"], "cc-by-nc-4.0") and "Weston" in card.text


def test_a_stock_trainers_card_names_the_backbone_and_no_data_set(make_trainer, backbone, hub, tmp_path):
    files = {path.name: data for path, data in tiny.contents(backbone()).items()}
    hub.repos["model", "me/encoder"] = {"private": False, "refs": {"main": hub.snapshot(files)}, "commits": 0}
    trainer = make_trainer(*tiny.reader("breakpoint", "me/encoder"), trainer_class=Trainer)
    trainer.train()
    trainer.create_model_card()
    card = ModelCard.load(tmp_path / "out/README.md")
    assert (card.data.base_model, card.data.datasets) == ("me/encoder", None)
