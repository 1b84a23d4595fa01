"""A checkpoint keeps the linker that it was trained with, and carries only the code that its settings use."""

import hashlib
import json
import pickle

import pytest
import tiny
from safetensors.numpy import load, save
from stranger import run_python
from transformers import AutoConfig, AutoModel, AutoProcessor, pipeline

from edgewise.data_builders import build_dataset
from edgewise.modeling import InputError, MageConfig, MageProcessor
from edgewise.modeling.common.checkpoints.thin import save_thin_checkpoint
from edgewise.modeling.text.linker import weights
from edgewise.modeling.text.linker.weights import LINKER_WEIGHTS_NAME, SHIPPED_WEIGHTS

EXAMPLE = {"context": "Maria lit the lamp. Then she slept.", "query": "Who slept?"}
MARIA, SHE = [0, 1], [6, 7]


def links_the_pronoun(row):
    return [MARIA, SHE] in row["chains"]


@pytest.fixture
def retrained(tmp_path, monkeypatch):
    """A checkpoint whose ranker gives no pronoun an antecedent, in a process that has not yet seen that ranker."""
    arrays = load(SHIPPED_WEIGHTS.read_bytes())
    arrays["no_antecedent"] = arrays["no_antecedent"] * 0 + 100
    with monkeypatch.context() as earlier_process:
        earlier_process.setattr(weights, "_weights_by_digest", {})
        model, processor = tiny.reader("mage", linker_digest=weights.register_weights(save(arrays)))
        model.save_pretrained(tmp_path / "reader")
        processor.save_pretrained(tmp_path / "reader")
    monkeypatch.setattr(weights, "_weights_by_digest", {})
    return tmp_path / "reader"


def test_the_shipped_linker_is_the_one_that_version_1_checkpoints_were_trained_with():
    """Those have no linker of their own and name none, so they get this file.

    A retrained linker must be shipped beside it and not in its place, and the migration of a version 1 config must
    then set `linker_digest` to this one's.
    """
    digest = hashlib.sha256(SHIPPED_WEIGHTS.read_bytes()).hexdigest()
    assert digest == "d8fe0466282e9dd001a43e8a100b0d233f1aa1ebefda3238844af3bc0f14bf0f"
    assert MageConfig(format_version=1).linker_digest == digest[:16]


def test_the_pipeline_links_with_the_checkpoints_own_linker(retrained):
    assert links_the_pronoun(MageProcessor.add_structure(EXAMPLE, MageConfig()))
    assert not links_the_pronoun(pipeline("cloze", model=str(retrained))(EXAMPLE, evidence=True))


def test_the_builder_links_with_the_models_linker_and_builds_anothers_rows_again(retrained):
    config = AutoModel.from_pretrained(retrained).config
    ours = build_dataset("mage", [EXAMPLE])
    assert links_the_pronoun(ours[0])
    for data in ([EXAMPLE], ours):
        [row] = build_dataset("mage", data, config=config)
        assert not links_the_pronoun(row) and row["linker_digest"] == config.linker_digest
    assert links_the_pronoun(MageProcessor.add_structure(row, MageConfig()))


def test_a_processors_config_leads_another_process_to_its_linker_and_is_saved_without_the_path(retrained, tmp_path):
    processor = AutoProcessor.from_pretrained(retrained).extended([EXAMPLE])
    config = pickle.loads(pickle.dumps(processor.config))
    weights._weights_by_digest.clear()
    assert not links_the_pronoun(MageProcessor.add_structure(EXAMPLE, config))
    processor.save_pretrained(tmp_path / "again")
    assert (tmp_path / "again" / LINKER_WEIGHTS_NAME).read_bytes() == (retrained / LINKER_WEIGHTS_NAME).read_bytes()
    assert str(retrained) not in (tmp_path / "again/processor_config.json").read_text("utf-8")


def test_a_thin_checkpoint_keeps_its_linker(retrained, tmp_path):
    save_thin_checkpoint(AutoModel.from_pretrained(retrained), tmp_path / "thin")
    AutoProcessor.from_pretrained(retrained).save_resources(tmp_path / "thin")
    weights._weights_by_digest.clear()
    assert not links_the_pronoun(MageProcessor.add_structure(EXAMPLE, AutoConfig.from_pretrained(tmp_path / "thin")))


def test_a_missing_or_another_linker_is_refused_and_never_replaced_by_ours(retrained):
    (retrained / LINKER_WEIGHTS_NAME).write_bytes(SHIPPED_WEIGHTS.read_bytes())
    with pytest.raises(InputError, match="is not the linker that the config's linker_digest names"):
        AutoProcessor.from_pretrained(retrained)
    (retrained / LINKER_WEIGHTS_NAME).unlink()
    with pytest.raises(InputError, match="no such linker was found"):
        pipeline("cloze", model=str(retrained))(EXAMPLE)


@pytest.mark.parametrize(
    ("settings", "has_ranker", "has_rules"),
    [
        ({}, True, False),
        ({"linker": "rules"}, False, True),
        ({"linker": "exact"}, False, False),
        ({"linker": "exact", "answer_span": "mention"}, True, False),
    ],
)
def test_a_checkpoint_carries_only_the_linker_that_it_uses(settings, has_ranker, has_rules, tmp_path):
    for part in tiny.reader("mage", **settings):
        part.save_pretrained(tmp_path)
    names = {file.name for file in tmp_path.iterdir()}
    assert (LINKER_WEIGHTS_NAME in names) == ("text_linker_tagger.py" in names) == has_ranker
    assert ("text_linker_legacy_rules.py" in names) == has_rules
    assert not any(name.startswith("mage_backbone") for name in names)


def test_the_checkpoints_linker_runs_without_the_package(retrained, tmp_path):
    code = f"""
import json
from transformers import pipeline
print(json.dumps(pipeline("cloze", model={str(retrained)!r}, trust_remote_code=True)({EXAMPLE}, evidence=True)))
"""
    result = json.loads(run_python(code, tmp_path))
    assert not links_the_pronoun(result)
    tiny.assert_same(result, pipeline("cloze", model=str(retrained))(EXAMPLE, evidence=True))
