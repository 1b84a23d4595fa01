"""What the two readers share: one way through the model, calibration, a Trainer's rows, and the code that is saved."""

import numpy as np
import pytest
import tiny
import torch
from transformers import Trainer, TrainingArguments, pipeline

from edgewise.modeling import GITForMultiHopQA, InputError
from edgewise.modeling.git import processing_git
from edgewise.modeling.git.answers.confidence import FEATURE_NAMES, confidence_labels
from edgewise.modeling.git.types import Answer

EXAMPLES = tiny.examples("git", 20)


def without_labels(example):
    return {"question": example["question"], "context": example["context"]}


@pytest.fixture(params=["bert", "t5"])
def make_reader(request, backbone):
    def make(**settings):
        torch.manual_seed(0)
        if request.param == "t5":
            settings |= {"selector_name_or_path": backbone(), "instruction": "", "max_answer_tokens": 2}
        return tiny.reader("git", backbone(request.param), **settings)

    return make


def test_a_call_builds_its_example_once_and_answers_through_forward(make_reader, monkeypatch):
    model, processor = make_reader()
    calls = []
    model.register_forward_hook(lambda *_: calls.append("forward"))
    monkeypatch.setattr(processing_git, "add_structure", lambda *_, **__: calls.append("built again"))
    pipeline("multi-hop-qa", model=model, processor=processor)(without_labels(EXAMPLES[0]))
    assert calls == ["forward"]


def test_validation_reads_the_gold_paragraphs_once(make_reader):
    model, processor = make_reader(use_gold_paragraphs=True)
    rows = [processor.add_structure(example, model.config) for example in EXAMPLES[:2]]
    expected = processor.predict(model, rows)
    calls = []
    model.git.register_forward_hook(lambda *_: calls.append("git"))
    tiny.assert_same(processor.predict_with_loss(model, rows)[1], expected)
    assert calls == ["git"]


@pytest.mark.parametrize("labelled", [[0, 2], [1, 2], []])
def test_a_trainer_gives_a_row_of_labels_for_each_prediction(make_reader, labelled, tmp_path):
    model, processor = make_reader()
    rows = [example if number in labelled else without_labels(example) for number, example in enumerate(EXAMPLES[:3])]
    arguments = TrainingArguments(tmp_path, per_device_eval_batch_size=1, remove_unused_columns=False, use_cpu=True)
    predictions, labels, _ = Trainer(model, arguments, data_collator=processor).predict(rows)
    assert len(predictions) == (2 if model.config.has_decoder else 4)
    assert {len(array) for array in (*predictions, *labels.values())} == {3}
    assert np.flatnonzero(labels["type"] != -100).tolist() == labelled
    assert np.flatnonzero((labels["support"] >= 0).any(1)).tolist() == labelled


def test_calibration_adds_a_head_that_lowers_the_scores_of_wrong_answers_and_is_saved(backbone, tmp_path):
    model, processor = tiny.reader("git", backbone())
    model.heads.answer_type[-1].bias.data[1] = 3  # It is sure of "yes", which is never right.
    assert processor.calibrate(model, [*EXAMPLES[:19], without_labels(EXAMPLES[19])]) == 0
    assert model.confidence is None and not model.config.calibrated
    assert processor.predict(model, EXAMPLES[:1])[0]["score"] > 0.8

    assert processor.calibrate(model.train(), EXAMPLES) == 20
    assert model.training and model.config.calibrated
    [result] = processor.predict(model.eval(), EXAMPLES[:1])
    assert result["answer"] == "yes" and result["score"] < 0.1
    model.save_pretrained(tmp_path)
    tiny.assert_same(processor.predict(GITForMultiHopQA.from_pretrained(tmp_path), EXAMPLES[:1]), [result])


def test_a_head_that_was_not_fitted_passes_on_the_readers_probabilities(backbone, tmp_path):
    model, processor = tiny.reader("git", backbone())
    model.heads.answer_type[-1].bias.data[1] = 1
    model.save_pretrained(tmp_path)
    [plain] = processor.predict(model, EXAMPLES[:1])
    [result] = processor.predict(GITForMultiHopQA.from_pretrained(tmp_path, confidence_head=True), EXAMPLES[:1])
    assert result["score"] == pytest.approx(plain["score"], abs=2e-3)


@pytest.mark.parametrize(("num_unanswerable", "keeps_declining"), [(0, True), (5, False)])
def test_only_unanswerable_questions_change_how_a_model_declines(backbone, num_unanswerable, keeps_declining):
    model, _ = tiny.reader("git", backbone(), calibrated=True, can_abstain=True)
    before = model.confidence.weight.clone()
    labels = (torch.arange(20)[:, None] >= torch.tensor([num_unanswerable, 10])).float()
    model.fit_confidence(torch.randn(20, len(FEATURE_NAMES), generator=torch.Generator().manual_seed(0)), labels)
    assert (model.confidence.weight == before).all(1).tolist() == [keeps_declining, False]


def test_a_model_without_a_selector_cannot_be_calibrated(backbone):
    model, processor = tiny.reader("git", backbone(), use_gold_paragraphs=True)
    with pytest.raises(InputError, match="calibration needs a model that has a selector"):
        processor.calibrate(model, EXAMPLES)


@pytest.mark.parametrize(
    ("gold", "expected"),
    [
        ("Porto, Portugal", (True, True)),
        ("Braga", (True, False)),
        ("the old port of Porto", (True, False)),
        ("", (False, False)),
    ],
)
def test_an_answer_is_right_if_it_shares_half_its_words(gold, expected):
    assert confidence_labels({"answer": gold, "answer_aliases": []}, Answer("porto", 0.5)) == expected


@pytest.mark.parametrize("settings", [{}, {"selector_features": "names", "split_comparisons": True}])
def test_a_checkpoint_carries_only_the_code_that_its_config_uses(make_reader, settings, tmp_path):
    model, processor = make_reader(**settings)
    model.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    is_used = {
        "git_reading_t5_reader": model.config.has_decoder,
        "git_reading_span_reader": not model.config.has_decoder,
        "git_selection_titles": not settings,
        "git_selection_names": bool(settings),
        "git_answers_comparisons": bool(settings),
    }
    assert {name: (tmp_path / f"{name}.py").exists() for name in is_used} == is_used
