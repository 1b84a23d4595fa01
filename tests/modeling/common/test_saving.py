"""The code that is saved with a checkpoint."""

import importlib
import json
import shutil
import sys
from pathlib import Path

import pytest
import tiny
from stranger import run_python
from transformers import AutoModel, AutoProcessor
from transformers.dynamic_module_utils import get_class_from_dynamic_module

from edgewise.modeling import InputError, MageGruForCloze
from edgewise.modeling.common.checkpoints import saving
from edgewise.modeling.common.checkpoints.code import code_files

SUBCLASS = """
from edgewise.modeling import MageGruForCloze
from {helper} import FACTOR

class Scaled(MageGruForCloze):
    factor = FACTOR
"""


def auto_model_entry(folder):
    return json.loads((folder / "config.json").read_text())["auto_map"]["AutoModel"]


def code_in(folder):
    return {name: Path(folder, name).read_text("utf-8") for name in code_files(folder)}


def test_only_the_code_that_the_checkpoint_needs_is_saved_and_listed(checkpoint, tmp_path):
    folder = shutil.copytree(checkpoint("mage"), tmp_path / "model")
    saved = sorted(path.name for path in folder.glob("*.py"))
    (folder / "my_script.py").write_text("")
    assert code_files(folder) == saved
    assert {"modeling_mage.py", "processing_mage.py", "common_pipeline.py", "layers_mage_gru.py"} <= set(saved)
    assert "modeling_git.py" not in saved

    (folder / "layers_mage_gru.py").unlink()
    with pytest.raises(InputError, match=r"mage_gru\.py is missing"):
        code_files(folder)


def test_saving_the_model_alone_renews_all_of_an_older_releases_code(checkpoint, tmp_path):
    folder = shutil.copytree(checkpoint("mage"), tmp_path / "model")
    for path in folder.glob("*.py"):
        path.write_text("from .gone import name\n")
    (folder / "gone.py").write_text("name = 1\n")
    tiny.reader("mage")[0].save_pretrained(folder)
    assert code_in(folder) == code_in(checkpoint("mage"))


def test_remote_code_saves_the_same_code_again(checkpoint, tmp_path):
    folder = checkpoint("mage")
    for reference in ("modeling_mage.MageGruForCloze", "processing_mage.MageProcessor"):
        get_class_from_dynamic_module(reference, folder).from_pretrained(folder).save_pretrained(tmp_path)
    assert code_in(tmp_path) == code_in(folder)


def test_only_the_main_process_writes(tmp_path):
    for part in tiny.reader("mage"):
        part.save_pretrained(tmp_path, is_main_process=False)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("package", "helper", "entry"),
    [("with_file", ".constants", "scaled.Scaled"), ("with_folder", ".parts", "modeling_mage.MageGruForCloze")],
)
def test_a_users_subclass_is_saved_with_its_code_if_that_can_be_flat(package, helper, entry, tmp_path, monkeypatch):
    (tmp_path / package / "parts").mkdir(parents=True)
    (tmp_path / package / "parts" / "__init__.py").write_text("FACTOR = 2\n")
    (tmp_path / package / "constants.py").write_text("FACTOR = 2\n")
    (tmp_path / package / "scaled.py").write_text(SUBCLASS.format(helper=helper))
    monkeypatch.syspath_prepend(tmp_path)
    model_class = importlib.import_module(f"{package}.scaled").Scaled

    model_class(tiny.reader("mage")[0].config).save_pretrained(tmp_path / "model")
    assert auto_model_entry(tmp_path / "model") == entry
    assert get_class_from_dynamic_module(entry, tmp_path / "model").__name__ == entry.partition(".")[2]
    assert model_class.from_pretrained(tmp_path / "model").factor == 2


def test_a_subclass_without_a_module_saves_as_its_base_and_says_so(tmp_path, caplog):
    class Local(MageGruForCloze):
        pass

    Local(tiny.reader("mage")[0].config).save_pretrained(tmp_path)
    assert auto_model_entry(tmp_path) == "modeling_mage.MageGruForCloze"
    assert "The code of Local is not saved" in caplog.text
    assert type(AutoModel.from_pretrained(tmp_path)) is Local

    config = tmp_path / "config.json"
    config.write_text(config.read_text().replace('"Local"', '"Forgotten"'))
    with pytest.raises(InputError, match=r"saved from Forgotten.*define or import"):
        AutoModel.from_pretrained(tmp_path, trust_remote_code=True)
    assert type(MageGruForCloze.from_pretrained(tmp_path)) is MageGruForCloze


LOUD_READER = """
from edgewise.modeling import (
    MageGruForCloze as Base,  # the reader
    MageProcessor,
)

class Loud(Base):
    pass

class LoudProcessor(MageProcessor):
    def predict(self, *args, **kwargs):
        return [{"answer": "LOUD"} for _ in super().predict(*args, **kwargs)]
"""
READ_LOUDLY = """
from transformers import pipeline
read = pipeline("cloze", model="model", trust_remote_code=True)
print(type(read.model).__name__, read({"context": "Bo ran.", "query": "Who ran?"})["answer"])
"""
REFUSED_FIRST = """
import pytest, edgewise.modeling, transformers
with pytest.raises(ValueError, match="saved from Loud.*trust_remote_code=True"):
    transformers.AutoModel.from_pretrained("model")
"""


def test_a_subclass_loads_as_itself_with_and_without_the_package(tmp_path, monkeypatch):
    (tmp_path / "code").mkdir()
    (tmp_path / "code" / "loud.py").write_text(LOUD_READER)
    monkeypatch.syspath_prepend(tmp_path / "code")
    monkeypatch.delitem(sys.modules, "loud", raising=False)
    loud = importlib.import_module("loud")
    _, processor = tiny.reader("mage")
    loud.Loud(processor.config).save_pretrained(tmp_path / "model")
    loud.LoudProcessor(processor.config, processor.tokenizer).save_pretrained(tmp_path / "model")

    assert type(AutoModel.from_pretrained(tmp_path / "model")) is loud.Loud
    assert run_python(READ_LOUDLY, tmp_path) == "Loud LOUD\n"
    assert run_python(REFUSED_FIRST + READ_LOUDLY, tmp_path, with_package=True) == "Loud LOUD\n"


def test_saving_with_push_to_hub_sends_the_code_too(checkpoint, tmp_path, monkeypatch):
    sent = set()

    class Repository:
        repo_id = "me/reader"

    def create_commit(self, repo_id, operations, **options):
        assert repo_id == "me/reader"
        sent.update(operation.path_in_repo for operation in operations)

    monkeypatch.setattr(saving, "create_repo", lambda *args, **kwargs: Repository)
    monkeypatch.setattr("huggingface_hub.HfApi.create_commit", create_commit)
    (tmp_path / "notes.txt").write_text("private")
    for auto_class in (AutoModel, AutoProcessor):
        auto_class.from_pretrained(checkpoint("mage")).save_pretrained(tmp_path, push_to_hub=True, repo_id="reader")
    assert sent == {path.name for path in Path(checkpoint("mage")).iterdir()}


def test_words_of_the_training_text_are_told_of_before_they_go_up(tmp_path, caplog, monkeypatch):
    def create_repo(*_, **__):
        raise ConnectionError(caplog.text)

    saving._warn_once.cache_clear()
    monkeypatch.setattr(saving, "create_repo", create_repo)
    with pytest.raises(ConnectionError, match=r"can read words of its training text: tokenizer\.json"):
        tiny.reader("mage")[1].save_pretrained(tmp_path, push_to_hub=True)


READ_WITHOUT_A_PROCESSOR = """
import pytest, transformers
with pytest.raises(ValueError, match="the processor was not saved"):
    transformers.pipeline(model="model", trust_remote_code=True)
"""


def test_a_model_that_was_saved_alone_says_so_without_the_package(tmp_path):
    tiny.reader("mage")[0].save_pretrained(tmp_path / "model")
    run_python(READ_WITHOUT_A_PROCESSOR, tmp_path)
