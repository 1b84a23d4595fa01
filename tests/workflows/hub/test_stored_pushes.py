"""What a release saved can still be pushed, but not with a claim that its training made false."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
import tiny
from transformers import pipeline

from edgewise.workflows.hub.publishing import push_to_hub

RELEASED = Path(__file__).parents[2] / "released/v1-a1f3318"
OUR_CARD = "---\ntags: [edgewise]\n---\n| Setting | Value |\n| --- | --- |\n| `calibrated` | True |\n"


@pytest.fixture
def calibrated(tmp_path):
    """A multi-hop checkpoint of the release, with a confidence head and its own code."""
    folder = shutil.copytree(RELEASED / "git-t5/checkpoint", tmp_path / "model")
    with zipfile.ZipFile(RELEASED / "code.zip") as code:
        code.extractall(folder)
    assert json.loads((folder / "config.json").read_text())["calibrated"]
    return folder


@pytest.mark.parametrize(
    "card_text", [f"{OUR_CARD}| `steps` | 9 |\n", "---\ntags: [generated_from_trainer]\n---\n"], ids=["ours", "stock"]
)
def test_a_fine_tune_of_the_release_goes_up_uncalibrated_and_answers_as_before(card_text, calibrated, hub, unchecked):
    (calibrated / "README.md").write_text(card_text)
    before = tiny.contents(calibrated)
    push_to_hub(calibrated, "me/tuned")
    files = hub.files("me/tuned")
    assert json.loads(files["config.json"])["calibrated"] is False and b"`calibrated` | True" not in files["README.md"]
    assert not json.loads(files["processor_config.json"])["config"].get("calibrated")
    assert tiny.contents(calibrated) == before

    examples = tiny.examples("git", 2)
    folders = [hub.clone("me/tuned", calibrated.with_name("clone")), str(calibrated)]
    answers = [pipeline("multi-hop-qa", model=name)(examples) for name in folders]
    tiny.assert_same(*answers)


def test_one_that_was_not_fine_tuned_goes_up_as_it_is(calibrated, hub):
    (calibrated / "README.md").write_text(OUR_CARD)
    push_to_hub(calibrated, "me/copy")
    assert hub.files("me/copy")["config.json"] == (calibrated / "config.json").read_bytes()
