"""Examples that have no answer, and the calibration of the reader's scores."""

import pytest
import tiny
import torch
from transformers import pipeline

from edgewise.modeling import InputError, MageConfig, MageGruForCloze, MageProcessor
from edgewise.modeling.mage.answers.calibration import HeldOutLogits, refit

ANSWERABLE = {"context": "Noor fed the goat.", "query": "Who fed the goat?", "answer": "Noor"}
TEXT = {"context": "Noor fed the goat.", "query": "Who sold the cart?"}
UNANSWERABLE = TEXT | {"answer": ""}
SMALL = MageConfig(embedding_size=8, sequential_size=8, edge_sizes=[4], num_hidden_layers=1, name_dropout=0, dropout=0)


@pytest.mark.parametrize(
    "labels",
    [
        {"answer": ""},
        {"answer": " "},
        {"is_impossible": True},
        {"is_impossible": "true", "answer": "Noor"},
        {"answer": "", "candidates": ["Noor", "goat"]},
    ],
)
def test_an_unanswerable_example_is_labelled_with_no_answer(labels):
    processor = MageProcessor.from_examples([TEXT | labels], SMALL)
    row = processor.add_structure(TEXT | labels, processor.config)
    assert (row["answer"], row["notes"]) == ("", ["answer_not_in_passage"])
    assert processor.config.answer_classes == ("",)
    assert processor([row])["labels"].nonzero().tolist() == [[0, row["length"]]]


def test_a_built_row_can_be_marked_and_one_without_an_answer_stays_unlabelled():
    row = MageProcessor.add_structure(ANSWERABLE, SMALL)
    for edit in ({"is_impossible": True}, {"answer": ""}):
        assert MageProcessor.add_structure(row | edit, SMALL)["answer"] == ""
    assert MageProcessor.add_structure(row | {"is_impossible": False}, SMALL)["answer"] == "Noor"
    assert MageProcessor.add_structure(TEXT | {"is_impossible": False}, SMALL)["answer"] is None


def test_training_on_them_teaches_the_reader_to_decline():
    processor = MageProcessor.from_examples([ANSWERABLE, UNANSWERABLE], SMALL)
    model = tiny.fit(MageGruForCloze(processor.config), [processor([ANSWERABLE, UNANSWERABLE])] * 40, 0.03)
    assert [result["answer"] for result in processor.predict(model, [ANSWERABLE, TEXT])] == ["Noor", ""]


def test_a_reader_that_cannot_decline_says_so_and_grows_to_without_losing_its_answers():
    processor = MageProcessor.from_examples([TEXT | {"answer": "yes"}, TEXT | {"answer": "no"}], SMALL)
    model = MageGruForCloze(processor.config).eval()
    assert "cannot decline" in processor.why_unlearnable(UNANSWERABLE)
    extended = processor.extended([UNANSWERABLE])
    assert extended.config.answer_classes == ("", "yes", "no") and extended.why_unlearnable(UNANSWERABLE) is None
    grown_logits = model.grown(extended.config)(**extended(TEXT)).logits
    torch.testing.assert_close(grown_logits[:, -2:], model(**processor(TEXT)).logits[:, -2:])


def drawn(count, temperature, bias):
    """Logits whose labels are drawn at this temperature, and with this bias toward the last choice."""
    logits = 3 * torch.randn(count, 4)
    is_decline = torch.arange(4) == 3
    right = torch.multinomial((logits / temperature + bias * is_decline).softmax(-1), 1)
    return [HeldOutLogits(row, torch.arange(4) == index, is_decline) for row, index in zip(logits, right, strict=True)]


def test_the_fit_finds_the_temperature_and_the_bias_that_the_labels_were_drawn_with():
    held_out = drawn(1000, temperature=2.0, bias=1.0)
    temperature, bias = refit(SMALL, held_out)
    assert (temperature, bias) == pytest.approx((2.0, 1.0), abs=0.25)
    assert refit(SMALL, [example for example in held_out[:50] if not example.is_right[3]])[1] == 0


def test_calibration_lowers_the_held_out_loss_and_is_saved(tmp_path):
    processor = MageProcessor.from_examples([ANSWERABLE, UNANSWERABLE], SMALL)
    model = tiny.fit(MageGruForCloze(processor.config), [processor([ANSWERABLE, UNANSWERABLE])] * 20, 0.03).train()
    held_out = [ANSWERABLE, UNANSWERABLE, ANSWERABLE | {"answer": ""}, ANSWERABLE | {"answer": "goat"}] * 5
    losses = [model(**processor(held_out)).loss.item()]
    for _ in range(2):
        processor.calibrate(model, [*held_out, TEXT])
        losses.append(model(**processor(held_out)).loss.item())
    assert losses[2] <= losses[1] < losses[0] and model.config.temperature > 1 and model.training

    read = pipeline("cloze", model=model, processor=processor)
    read.save_pretrained(tmp_path)
    tiny.assert_same(pipeline("cloze", model=str(tmp_path))(TEXT), read(TEXT))
    with pytest.raises(InputError, match="calibration needs labelled examples"):
        processor.calibrate(model, [TEXT])
