"""A run says what it cannot learn, refuses to do nothing, and leaves no claim that training has made false."""

import shutil

import pytest
import tiny
import torch
from huggingface_hub import ModelCard
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, Trainer, pipeline

STORY = {"story": ["Noor lit the stove.", "She left."], "propositions": ["The stove is lit"]}
HOP = {"question": "Who rows?", "context": [{"title": "Log", "text": "Noor rows."}], "supporting_facts": [["Log", 0]]}
CLOZE = {"context": "Noor rows home.", "query": "Who rows?"}
# For each method: a row that it can learn from, one that it cannot, and the settings under which that is so.
ROWS = {
    "git": (HOP | {"answer": "Noor"}, HOP | {"answer": "the skipper"}, []),
    "mage": (
        CLOZE | {"answer": "Noor"},
        CLOZE | {"answer": "nobody"},
        ["--config_overrides", "answer_mode=extractive"],
    ),
    "breakpoint": (
        STORY | {"labels": [["true"], ["true"]]},
        STORY | {"questions": [{"question": "Who left?", "answer": "Noor"}]},
        [],
    ),
}


@pytest.fixture
def train(run, backbone, tmp_path):
    def on_rows(method, rows, *flags, **options):
        start = [] if method == "mage" else ["--model_name_or_path", backbone()]
        words = ["--method", method, *start, "--train_file", tiny.write_jsonl(tmp_path / "rows.jsonl", rows)]
        words += ["--validation_fraction", 0, "--max_steps", 2, "--save_strategy", "no"]
        return run("train", *words, "--output_dir", tmp_path / "model", *flags, **options)

    return on_rows


def save_reader(folder, method, backbone=None, **settings):
    for part in tiny.reader(method, backbone, **settings):
        part.save_pretrained(folder)
    return folder


@pytest.mark.parametrize("method", tiny.METHODS)
def test_examples_that_teach_nothing_are_counted_and_all_of_them_refused(method, train, tmp_path):
    good, bad, flags = ROWS[method]
    assert "none of the 2 training examples can be learnt from" in train(method, [bad, bad], *flags, status=2).err
    assert not (tmp_path / "model/config.json").exists()
    done = train(method, [good, bad, bad], *flags)
    assert "cannot learn from 2 of 3 training examples" in done.err and done.json()["unlearnable_examples"] == 2


@pytest.mark.parametrize("method", ["git", "breakpoint"])
def test_a_t5_learns_answers_that_an_encoder_cannot_but_not_in_float16(method, train, backbone):
    words = [method, [ROWS[method][1]], "--model_name_or_path", backbone("t5")]
    if method == "git":
        words += ["--config_overrides", f"selector_name_or_path={backbone()}"]
    assert "pass --bf16" in train(*words, "--fp16", status=2).err
    assert "unlearnable_examples" not in train(*words).json()


def test_edges_are_counted_and_a_type_that_no_example_has_is_refused(train):
    row = HOP | {"answer": "Noor", "context": [{"title": "Log", "text": "Noor rows. It rains."}]}
    message = train("git", [row], "--config_overrides", "edge_types=[same-paragraph,cites]", status=2).err
    assert "no training example has an edge of the type 'cites'" in message
    overrides = "edge_types=[coreference,cites],edge_sizes=[4,4]"
    message = train("mage", tiny.examples("mage", 2), "--config_overrides", overrides, status=2).err
    assert "no training example has an edge of the type 'cites'" in message
    assert "same-paragraph: 2; question-entity: 0; shared-entity: 0" in train("git", [row, row]).err


def test_a_run_that_overflows_before_any_update_does_not_blame_the_learning_rate(train, backbone, tmp_path):
    folder = shutil.copytree(backbone(), tmp_path / "broken")
    weights = {name: weight.clone() for name, weight in load_file(folder / "model.safetensors").items()}
    weights["embeddings.LayerNorm.bias"][0] = torch.nan
    save_file(weights, folder / "model.safetensors", metadata={"format": "pt"})
    message = train("breakpoint", [ROWS["breakpoint"][0]], "--model_name_or_path", folder, status=2).err
    assert "before any update" in message and "--learning_rate" not in message


def test_a_run_that_its_learning_rate_ruins_stops_early_and_says_so(train):
    message = train("mage", tiny.examples("mage", 4), "--learning_rate", 1e30, "--max_steps", 5000, status=2).err
    assert "lower --learning_rate" in message.splitlines()[-1] and "5000" not in message.splitlines()[-1]


def test_a_fine_tuned_reader_is_not_called_calibrated_and_still_declines(train, backbone, tmp_path):
    start = save_reader(tmp_path / "start", "git", backbone(), calibrated=True, can_abstain=True)
    train("git", tiny.examples("git", 2), "--model_name_or_path", start)
    config, card = AutoConfig.from_pretrained(tmp_path / "model"), ModelCard.load(tmp_path / "model/README.md")
    assert config.can_abstain and not config.calibrated
    assert "are not calibrated" in card.text and "| `calibrated` | False |" in card.text


def test_a_reader_learns_to_decline_from_questions_without_an_answer(train, tmp_path):
    train("git", [ROWS["git"][0]])
    assert not AutoConfig.from_pretrained(tmp_path / "model").can_abstain
    impossible = {"question": "Who sails?", "context": HOP["context"], "is_impossible": True}
    train("git", [ROWS["git"][0], impossible], "--overwrite_output_dir")
    assert AutoConfig.from_pretrained(tmp_path / "model").can_abstain


@pytest.mark.parametrize("has_impossible", [False, True])
def test_validation_declines_when_evaluate_does(has_impossible, train, backbone, run, tmp_path):
    start = save_reader(tmp_path / "start", "git", backbone(), can_abstain=True, no_answer_threshold=0.0)
    rows = [{"question": "Who sails?", "context": ["Nobody is out."], "is_impossible": True}] * has_impossible
    file = tiny.write_jsonl(tmp_path / "dev.jsonl", [*tiny.examples("git", 4, seed=5), *rows])
    scores = train("git", [ROWS["git"][0]], "--model_name_or_path", start, "--validation_file", file).json()
    expected = run("evaluate", tmp_path / "model", file).json()
    del expected["examples"]
    assert {name: scores[name] for name in expected} == pytest.approx(expected)
    assert (scores["sp_recall"] == 0) == has_impossible


def test_a_reader_of_english_learns_the_language_that_it_is_tuned_on(train, tmp_path):
    start = save_reader(tmp_path / "start", "mage", known_languages=["en"], can_abstain=True)
    train("mage", tiny.examples("mage", 4), "--model_name_or_path", start)
    assert AutoConfig.from_pretrained(tmp_path / "model").known_languages == ("en",)

    text = "Noor heeft de sleutel op de tafel gelegd en is daarna naar haar werk gefietst."
    row = {"context": text, "query": "Waar ligt de sleutel nu?", "answer": "tafel"}
    flags = ["--model_name_or_path", start, "--overwrite_output_dir", "--max_steps", 20, "--learning_rate", 0.02]
    train("mage", [row], *flags)
    assert ModelCard.load(tmp_path / "model/README.md").data.language == ["en", "nl"]
    assert pipeline("cloze", model=str(tmp_path / "model"))(row)["answer"] == "tafel"


def test_a_trainer_that_lacks_a_method_of_ours_is_named(train_mage, monkeypatch):
    monkeypatch.delattr(Trainer, "_get_output_dir")
    assert "Trainer._get_output_dir, which transformers" in train_mage(status=2).err
