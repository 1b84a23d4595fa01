"""Declining, calibration, languages, whole words, float16 and edge types, on tiny models."""

import json
import sys

import pytest
import tiny
import torch
from transformers import Trainer, TrainingArguments, pipeline

from edgewise.modeling import GITConfig, GITForMultiHopQA, GITProcessor, InputError
from edgewise.modeling.common.compat import UnsupportedLibraryError
from edgewise.modeling.git.answers.results import foreign_paragraphs, language_doubt
from edgewise.modeling.git.reading.reader import quote
from edgewise.modeling.git.types import Reading, SentenceSpan

EXAMPLE = {"question": "Where is the kiln?", "context": ["The kiln is in the yard.", "Noor fires it on Sundays."]}
GERMAN = "Der Ofen steht seit vielen Jahren hinter dem Haus, und niemand hat ihn bisher benutzt."


@pytest.fixture(params=["bert", "t5"])
def make_reader(request, backbone):
    def make(**settings):
        torch.manual_seed(0)
        if request.param == "t5":
            settings |= {"selector_name_or_path": backbone(), "instruction": "", "max_answer_tokens": 6}
        model, processor = tiny.reader("git", backbone(request.param), **{"min_hops": 1} | settings)
        if request.param == "bert":
            model.heads.answer_type[-1].bias.data[0] = 10  # Always a span.
        return model, processor

    return make


def answerer(model, processor):
    return pipeline("multi-hop-qa", model=model, processor=processor)


def test_a_model_that_learnt_to_decline_does_so_unless_asked_for_a_guess(make_reader):
    model, processor = make_reader(can_abstain=True, no_answer_threshold=0)
    answer = answerer(model, processor)
    for result in (answer(EXAMPLE), processor.predict(model, [EXAMPLE])[0]):
        assert result["answer"] == "" and result["score"] == result["no_answer_score"]
    assert answer(EXAMPLE, handle_impossible_answer=False)["answer"]
    assert answer({"question": "Who?"}, retriever=lambda query, k: [])["answer"] == ""

    rows = [processor.add_structure(example, model.config) for example in tiny.examples("git", 1)]
    assert processor.predict_with_loss(model, rows)[1][0]["answer"] == ""
    assert processor.predict_with_loss(model, rows, handle_impossible_answer=False)[1][0]["answer"]


def test_a_model_that_never_learnt_to_decline_guesses(make_reader):
    result = answerer(*make_reader(no_answer_threshold=0))(EXAMPLE)
    assert result["answer"] and "no_answer_score" not in result


@pytest.mark.parametrize("calibrated", [True, False])
def test_a_config_saved_with_only_calibrated_has_its_head_and_declines(calibrated):
    saved = json.loads(GITConfig().to_json_string()) | {"calibrated": calibrated}
    del saved["confidence_head"], saved["can_abstain"]
    config = GITConfig.from_dict(saved)
    assert (config.calibrated, config.confidence_head, config.can_abstain) == (calibrated,) * 3


def train_by_hand(model, processor, folder):
    tiny.fit(model, [processor(tiny.examples("git", 2))], 1e-3)


def train_in_evaluation_mode_on_logits(model, processor, folder):
    model(**processor(EXAMPLE)).support_logits.sum().backward()


def train_compiled(model, processor, folder):
    torch.compiler.reset()
    torch.compile(model, backend="eager", fullgraph=True)(**processor(tiny.examples("git", 2))).loss.backward()


def train_with_trainer(model, processor, folder):
    arguments = TrainingArguments(folder, max_steps=1, remove_unused_columns=False, save_strategy="no", use_cpu=True)
    Trainer(model, arguments, data_collator=processor, train_dataset=tiny.examples("git", 2)).train()


@pytest.mark.parametrize(
    "train", [train_by_hand, train_in_evaluation_mode_on_logits, train_compiled, train_with_trainer]
)
def test_training_ends_calibration_and_keeps_the_head_and_the_declining(train, backbone, tmp_path):
    settings = {"calibrated": True, "can_abstain": True, "no_answer_threshold": 0}
    model, processor = tiny.reader("git", backbone(), **settings)
    processor = processor.with_config(model.config.updated())  # As when the two are loaded apart.
    head = model.confidence.weight.clone()
    model(**processor(tiny.examples("git", 2)))
    answerer(model, processor)(EXAMPLE)
    assert model.config.calibrated

    train(model, processor, tmp_path)
    model.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    assert not any('"calibrated": true' in file.read_text(encoding="utf-8") for file in tmp_path.glob("*config.json"))
    answer = pipeline("multi-hop-qa", model=str(tmp_path))
    assert not answer.model.config.calibrated and torch.equal(answer.model.confidence.weight, head)
    assert answer(EXAMPLE)["answer"] == ""


@pytest.mark.parametrize(
    ("example", "part"),
    [
        ({**EXAMPLE, "context": [GERMAN]}, "text"),
        ({**EXAMPLE, "question": "Wo steht der Ofen, den sie jeden Sonntag benutzt?"}, "question"),
    ],
)
def test_an_unknown_language_gets_no_confident_answer(make_reader, example, part):
    answer = answerer(*make_reader(known_languages=["en"], can_abstain=True, no_answer_threshold=1))
    result = answer(example)
    assert result["answer"] == "" and result["note"].startswith(f"the {part} seems to be in German")
    assert answer(example, handle_impossible_answer=False)["score"] == 0
    assert "note" not in answerer(*make_reader())(example)


def test_a_foreign_paragraph_among_known_ones_is_left_out(make_reader):
    # With three hops, the foreign one is chosen.
    answer = answerer(*make_reader(known_languages=["en"], can_abstain=True, no_answer_threshold=1, min_hops=3))
    result = answer({**EXAMPLE, "context": [GERMAN, *EXAMPLE["context"]]})
    assert (result["paragraphs"], result["skipped_for_language"]) == ([1, 2], [0])
    assert result["answer"] == answer(EXAMPLE)["answer"] != ""


def test_of_one_text_in_two_languages_only_the_known_block_may_answer():
    config = GITConfig(known_languages=["en"])
    text = f"{GERMAN} {GERMAN} Nur im Hof.\n\nThe kiln is in the yard."
    row = GITProcessor.add_structure({**EXAMPLE, "context": text}, config)
    assert foreign_paragraphs(row, [0], config) == []
    for word, sentence, is_doubted in [("yard", 3, False), ("Hof", 2, True)]:
        answer = quote(row, SentenceSpan(0, sentence, text.index(word), text.index(word) + len(word)), 0.9)
        reading = Reading([answer], 0.0, {(0, sentence): 0.9}, 1)
        assert (language_doubt(row, reading, [0], config) is not None) is is_doubted


@pytest.mark.parametrize(
    ("written", "expected"), [("14.", "14"), ("9,", "9"), ("1,200.50.", "1,200.50"), ("Roe Ltd.", "Roe Ltd.")]
)
def test_an_answer_leaves_out_the_stop_after_a_number(written, expected):
    text = "Of 9, the kiln took 1,200.50. Roe Ltd. has 14."
    row = GITProcessor.add_structure({**EXAMPLE, "context": [{"sentences": [text]}]}, GITConfig())
    start = text.index(written)
    answer = quote(row, SentenceSpan(0, 0, start, start + len(written)), 0.9)
    assert answer.text == text[answer.span.start : answer.span.end] == expected


def test_a_comparison_that_is_not_settled_is_declined_or_is_a_guess_at_half_the_score(make_reader):
    example = {**EXAMPLE, "question": "Which is not hotter, the kiln or the yard?"}
    settings = {"can_abstain": True, "no_answer_threshold": 1}
    answer = answerer(*make_reader(split_comparisons=True, **settings))
    assert answer(example)["answer"] == "" and "comparison" in answer(example)["note"]
    plain = answerer(*make_reader(**settings))(example)
    assert answer(example, handle_impossible_answer=False)["score"] == pytest.approx(plain["score"] / 2)


@pytest.mark.parametrize("word", ["2031-04-09", "forty-two", "O'Dowd", "-7.25", "3/8", "cup\u00adboard", "£1,250"])
def test_an_answer_cuts_no_written_word(make_reader, word):
    result = answerer(*make_reader())({"question": "What is it?", "context": [word]}, top_k=3)
    assert (result["answer"], result["start"], result["end"], result["alternatives"]) == (word, 0, len(word), [])


def test_a_t5_whose_layers_overflow_float16_gives_float32s_states_under_autocast(backbone):
    model, processor = tiny.reader("git", backbone("t5"), use_gold_paragraphs=True)
    for name, weight in model.named_parameters():
        if name.endswith("wo.weight"):
            weight.data *= 60_000
    batch = processor(tiny.examples("git", 1))
    expected = model(**batch, output_hidden_states=True)
    assert expected.hidden_states[1].abs().max() > torch.finfo(torch.float16).max
    with torch.autocast("cpu", dtype=torch.float16):
        outputs = model(**batch)
    torch.testing.assert_close(outputs.answer_logits, expected.answer_logits, atol=0.05, rtol=0.05)


def test_scores_that_are_not_finite_are_an_error(make_reader):
    model, processor = make_reader()
    model.get_input_embeddings().weight.data.fill_(torch.nan)
    with pytest.raises(InputError, match="not finite"):
        processor.predict(model, [EXAMPLE])


def test_a_transformers_without_t5s_stack_is_named(backbone, monkeypatch):
    model, _ = tiny.reader("git", backbone("t5"), use_gold_paragraphs=True)
    monkeypatch.setattr("edgewise.modeling.git.modeling_git.GITModel", lambda config: model.git)
    monkeypatch.delattr(sys.modules["transformers.models.t5.modeling_t5"], "T5Stack")
    with pytest.raises(UnsupportedLibraryError, match="T5Stack"):
        GITForMultiHopQA(model.config)


@pytest.mark.parametrize(
    ("name", "meant"),
    [("same_paragraph", "same-paragraph"), ("Shared Entity", "shared-entity"), ("question-entitiy", "question-entity")],
)
def test_a_misspelt_edge_type_is_refused_with_a_suggestion(name, meant):
    saved = json.loads(GITConfig().to_json_string())
    for make in (GITConfig, GITConfig().updated, lambda **settings: GITConfig.from_dict(saved, **settings)):
        with pytest.raises(InputError, match=f"did you mean '{meant}'"):
            make(edge_types=["cites", name])
    assert GITConfig.from_dict(saved | {"edge_types": [name]}).updated(window=64).edge_types == (name,)


def test_edge_types_of_ones_own_are_accepted():
    names = ("same-section", "same-page", "shared-author", "cites")
    assert GITConfig(edge_types=names).edge_types == GITConfig(graph_builder="dfgn", edge_types=names).edge_types
