"""A checkpoint whose parts do not belong together is refused, from Python as on the command line."""

import json
import re
import shutil
from pathlib import Path

import pytest
import tiny
import transformers
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoProcessor, pipeline

from edgewise.modeling import InputError, MageConfig, MageGruForCloze, MageProcessor
from edgewise.modeling.common import compat as versions

ROOT = Path(__file__).parents[3]
each_method = pytest.mark.parametrize("method", tiny.METHODS)


@pytest.fixture
def copy_of(checkpoint, tmp_path):
    return lambda method: Path(shutil.copytree(checkpoint(method), tmp_path / method))


def edit_json(path, change):
    settings = json.loads(path.read_text("utf-8"))
    change(settings)
    path.write_text(json.dumps(settings), "utf-8")


def assert_refused(folder, method, message, run):
    with pytest.raises(ValueError, match=message):
        pipeline(tiny.TASKS[method], model=str(folder))
    rows = tiny.write_jsonl(folder.parent / "rows.jsonl", tiny.examples(method, 1))
    assert re.search(message, run("predict", folder, rows, status=2).err)


@pytest.mark.parametrize(
    ("method", "name"), [("mage", ""), ("breakpoint", ""), ("git", ""), ("git", "selector_tokenizer")]
)
def test_a_tokenizer_of_the_same_size_with_other_ids(method, name, copy_of, run):
    def swap_two_words(settings):
        vocabulary = settings["model"]["vocab"]
        one, other = list(vocabulary)[-2:]
        vocabulary[one], vocabulary[other] = vocabulary[other], vocabulary[one]

    folder = copy_of(method)
    edit_json(folder / name / "tokenizer.json", swap_two_words)
    assert_refused(folder, method, "tokenizer does not fit the model", run)


def test_another_models_whole_processor(copy_of, run):
    folder = copy_of("mage")
    MageProcessor.from_examples(tiny.examples("mage", 1), MageConfig()).save_pretrained(folder)
    assert_refused(folder, "mage", "tokenizer does not fit the model", run)


@each_method
def test_added_tokens_and_padded_embeddings_still_fit(method, copy_of):
    folder = copy_of(method)
    model, processor = AutoModel.from_pretrained(folder), AutoProcessor.from_pretrained(folder)
    processor.tokenizer.add_tokens(["quokka"])
    model.resize_token_embeddings(len(processor.tokenizer), pad_to_multiple_of=128, mean_resizing=False)
    model.save_pretrained(folder)
    processor.tokenizer.save_pretrained(folder)
    assert "quokka" in pipeline(tiny.TASKS[method], model=str(folder)).processor.tokenizer.get_vocab()


@each_method
@pytest.mark.parametrize("fault", ["missing", "left over"])
def test_weights_that_are_missing_or_left_over(method, fault, copy_of, run):
    folder = copy_of(method)
    weights = {name: tensor.clone() for name, tensor in load_file(folder / "model.safetensors").items()}
    name = max(weights) if fault == "missing" else "stray.weight"
    if fault == "missing":
        del weights[name]
    else:
        weights[name] = weights[max(weights)].clone()
    save_file(weights, folder / "model.safetensors", metadata={"format": "pt"})

    message = f"the weights do not fit the config, starting with {name}"
    assert_refused(folder, method, message, run)
    with pytest.raises(InputError, match=message):
        AutoModel.from_pretrained(folder)


def test_other_settings_or_another_class_may_add_layers(checkpoint, tmp_path):
    model = AutoModel.from_pretrained(checkpoint("mage"))
    deeper_model = AutoModel.from_pretrained(checkpoint("mage"), num_hidden_layers=tiny.NUM_LAYERS + 1)
    assert deeper_model.state_dict().keys() > model.state_dict().keys()
    model.base_model.save_pretrained(tmp_path)
    assert MageGruForCloze.from_pretrained(tmp_path).state_dict().keys() == model.state_dict().keys()


def test_saving_spares_a_users_script(tmp_path):
    (tmp_path / "common_errors.py").write_text("mine = 1\n")
    with pytest.raises(InputError, match=r"common_errors\.py: saving the model's code would overwrite this"):
        tiny.reader("mage")[0].save_pretrained(tmp_path)
    assert tiny.contents(tmp_path) == {tmp_path / "common_errors.py": b"mine = 1\n"}


def test_a_checkpoints_code_names_the_oldest_transformers(copy_of, monkeypatch):
    folder = copy_of("mage")
    with (folder / "common_compat.py").open("a") as code:  # So that no earlier test's import of this code is reused.
        code.write("# changed\n")
    monkeypatch.setattr(transformers, "__version__", "5.3.0")
    message = f"needs transformers {versions.OLDEST_TRANSFORMERS} or later, and 5.3.0 is installed"
    with pytest.raises(ImportError, match=message):
        transformers.dynamic_module_utils.get_class_from_dynamic_module("configuration_mage.MageConfig", folder)
