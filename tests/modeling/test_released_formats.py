"""What a release saved must open in every later one. The folders under `released/` are never made again."""

import json
import shutil
from pathlib import Path

import pytest
import tiny
from datasets import load_dataset
from transformers import AutoModel, AutoProcessor, pipeline

from edgewise.modeling import InputError
from edgewise.modeling.common.configuration_reader import FORMAT_VERSION

RELEASED = Path(__file__).parents[1] / "released"


@pytest.mark.parametrize("method", tiny.METHODS)
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_checkpoints_and_datasets_give_what_they_gave(version, method, run):
    folder = RELEASED / f"v{version}" / method
    expected = json.loads((folder / "expected.json").read_text())
    read = pipeline(expected["task"], model=str(folder / "checkpoint"))
    tiny.assert_same(read(expected["examples"]), expected["results"])
    tiny.assert_same(list(read(load_dataset(str(folder / "dataset"))["train"])), expected["results"])
    tiny.assert_same(run("evaluate", folder / "checkpoint", folder / "dataset").json(), expected["scores"])


def test_a_newer_format_is_refused_with_advice(checkpoint, run, tmp_path):
    folder = shutil.copytree(checkpoint("mage"), tmp_path / "model")
    for path in (folder / "config.json", folder / "processor_config.json"):
        path.write_text(path.read_text().replace(f'"format_version": {FORMAT_VERSION}', '"format_version": 99'))
    for kind in (AutoModel, AutoProcessor):
        with pytest.raises(InputError, match=r"format version 99.*upgrade edgewise"):
            kind.from_pretrained(folder)
    row = load_dataset(str(RELEASED / "v1/mage/dataset"))["train"][0] | {"format_version": 99}
    newer = tiny.write_jsonl(tmp_path / "rows", [row])
    assert "upgrade edgewise" in run("evaluate", folder, newer, status=2).err
    assert "upgrade edgewise" in run("evaluate", checkpoint("mage"), newer, status=2).err


def test_pickled_weights_are_never_loaded(checkpoint, tmp_path):
    folder = shutil.copytree(checkpoint("mage"), tmp_path / "model")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(OSError, match="safetensors"):
        AutoModel.from_pretrained(folder)
