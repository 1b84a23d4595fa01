"""What a release saved must open in every later one. The folders under `released/` are never made again."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
import tiny
import torch
from datasets import load_dataset
from safetensors.torch import load_file
from stranger import run_python
from transformers import AutoModel, AutoProcessor, pipeline

from edgewise.modeling import InputError
from edgewise.modeling.common.migrations import FORMAT_VERSION, migrate_weight_name

RELEASED = Path(__file__).parents[1] / "released"
VARIANTS = sorted(path.parent.relative_to(RELEASED).as_posix() for path in RELEASED.glob("*/*/expected.json"))
TRACKERS = sorted(RELEASED.glob("*/trackers/*.safetensors"))
WITH_THEIR_CODE = [
    "v2/git-t5-lists",
    "v1-a1f3318/git-t5",
    "v1-a1f3318/breakpoint-entailment",
    "v1/git-module",
    "v1/breakpoint-t5",
    "v1/mage-answers",
]
MASKED_LOGIT = -1000  # The saved outputs hold this where the model gave the dtype's lowest value.
# These rows have no labelled states or no constraints, so the zeros that the release gave for them were wrong.
WITHDRAWN_SCORES = {
    "v1/breakpoint-pairs": {"verifiability", "state_f1", "constraint_violations"},
    "v1/breakpoint-relations": {"constraint_violations"},
}
# The release cut these answers inside a word. Each has the whole one, and how much earlier that starts.
WHOLE_ANSWERS = {
    "v1/git-windows": {"egan works in the attic": ("Megan works in the attic", 1), "cy": ("Lucy", 2)},
    "v1/git-module": {"s in the attic": ("works in the attic", 4), "ok": ("book", 2)},
    "v1/git-lora": {"s": ("sings", 4)},
}
# The release guessed by default, also with a reader that had learnt to decline.
GUESSING = {"v1-a1f3318/git-t5", "v1-a1f3318/mage-backbone"}

READ_WITHOUT_THE_PACKAGE = """
import json, sys
from transformers import pipeline
for task, checkpoint, examples, options in json.load(sys.stdin):
    print(json.dumps(pipeline(task, model=checkpoint, trust_remote_code=True)(examples, **options)))
"""


def expected_of(variant, with_its_own_code=False):
    expected = json.loads((RELEASED / variant / "expected.json").read_text())
    for result in expected["results"]:
        if not with_its_own_code and result.get("answer") in WHOLE_ANSWERS.get(variant, {}):
            result["answer"], added_characters = WHOLE_ANSWERS[variant][result["answer"]]
            result["start"] -= added_characters
    return expected | {"options": {"handle_impossible_answer": False} if variant in GUESSING else {}}


def released_part(actual, expected):
    """`actual` without the keys that later releases have added."""
    if isinstance(expected, dict):
        return {key: released_part(actual[key], value) for key, value in expected.items()}
    if isinstance(expected, list):
        return [released_part(*pair) for pair in zip(actual, expected, strict=True)]
    return actual


def assert_as_released(actual, expected):
    tiny.assert_same(released_part(actual, expected), expected)


@pytest.mark.parametrize("variant", VARIANTS)
def test_checkpoints_and_datasets_give_what_they_gave(variant, run, monkeypatch, tmp_path):
    monkeypatch.chdir(RELEASED / variant)  # A thin checkpoint names the backbone beside it.
    checkpoint, dataset = RELEASED / variant / "checkpoint", RELEASED / variant / "dataset"
    expected = expected_of(variant)
    model, report = AutoModel.from_pretrained(checkpoint, output_loading_info=True)
    assert not report["missing_keys"] and not report["unexpected_keys"]

    processor = AutoProcessor.from_pretrained(checkpoint)
    read = pipeline(expected["task"], model=model, processor=processor, **expected["options"])
    rows = load_dataset(str(dataset), streaming=True)["train"]
    assert_as_released(read(expected["examples"]), expected["results"])
    assert_as_released(list(read(rows)), expected["results"])
    scores = run("evaluate", checkpoint, dataset).json()
    withdrawn = WITHDRAWN_SCORES.get(variant, set())
    assert expected["scores"].keys() - scores.keys() == withdrawn
    assert_as_released(scores, {name: score for name, score in expected["scores"].items() if name not in withdrawn})

    read.save_pretrained(tmp_path)
    assert json.loads((tmp_path / "config.json").read_text())["format_version"] == FORMAT_VERSION
    assert all(migrate_weight_name(name) == name for name in load_file(tmp_path / "model.safetensors"))
    saved_again = pipeline(expected["task"], model=str(tmp_path), **expected["options"])
    assert_as_released(saved_again(expected["examples"]), expected["results"])

    with torch.no_grad():
        outputs = model(**read.processor(expected["examples"]))
    for name, values in expected.get("outputs", {}).items():
        torch.testing.assert_close(outputs[name].clamp(min=MASKED_LOGIT), torch.tensor(values), atol=1e-4, rtol=0)


@pytest.mark.parametrize("path", TRACKERS, ids=lambda path: path.stem)
def test_a_saved_tracker_goes_on_as_it_would_have(path, tmp_path):
    expected = json.loads(path.with_suffix(".json").read_text())
    track = pipeline("belief-tracking", model=str(RELEASED / expected["checkpoint"]))
    track.save_pretrained(tmp_path / "model")
    saved_again = pipeline("belief-tracking", model=str(tmp_path / "model"))
    track.restore(path).save(tmp_path / "tracker.safetensors")

    for tracker in (track.restore(path), saved_again.restore(path), track.restore(tmp_path / "tracker.safetensors")):
        assert tracker.sentences == expected["sentences"]
        assert_as_released(tracker.beliefs, expected["beliefs"])
        assert_as_released(tracker.values, expected.get("values", []))
        assert_as_released([tracker.add(sentence) for sentence in expected["next_sentences"]], expected["next_beliefs"])
        assert_as_released(tracker.values, expected.get("next_values", []))
        assert_as_released(tracker.add_propositions(expected["new_propositions"]), expected["new_beliefs"])


def test_checkpoints_with_their_own_code_load_and_can_be_saved_and_pushed_again(hub, run, tmp_path):
    checkpoints = []
    for variant in WITH_THEIR_CODE:
        expected = expected_of(variant)
        original = shutil.copytree(RELEASED / variant / "checkpoint", tmp_path / variant)
        with zipfile.ZipFile((RELEASED / variant).with_name("code.zip")) as code:
            code.extractall(original)
        read = pipeline(expected["task"], model=str(original), **expected["options"])
        assert type(read.model).__module__.startswith("edgewise.")
        assert_as_released(read(expected["examples"]), expected["results"])

        # Saved over the old files, which is harder than into an empty folder.
        saved_again = shutil.copytree(original, tmp_path / f"{variant}-again")
        read.save_pretrained(saved_again)
        checkpoints += [(str(original), expected_of(variant, with_its_own_code=True)), (str(saved_again), expected)]

    # The old processor must still run after the model alone is saved over its folder.
    model_only = shutil.copytree(original, tmp_path / "model-only")
    read.model.save_pretrained(model_only)
    checkpoints.append((str(model_only), expected))

    # These import files that the package no longer has under those names.
    for variant, repository in (("v1/git-module", "me/oldest"), ("v1-a1f3318/git-t5", "me/old")):
        run("push", tmp_path / variant, repository)
        checkpoints.append((repository, expected_of(variant, with_its_own_code=True)))

    requests = [
        [expected["task"], checkpoint, expected["examples"], expected["options"]]
        for checkpoint, expected in checkpoints
    ]
    output = run_python(READ_WITHOUT_THE_PACKAGE, tmp_path, stdin=json.dumps(requests), **hub.variables)
    for line, (_, expected) in zip(output.splitlines(), checkpoints, strict=True):
        assert_as_released(json.loads(line), expected["results"])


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
