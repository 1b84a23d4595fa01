"""Fine-tuning a ready-made reader with the defaults. The readers here are tiny ones, saved as the shipped ones are."""

import json

import pytest
import tiny
import torch
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModel, AutoModelForMaskedLM, AutoTokenizer, TrainingArguments, pipeline

from edgewise.data_builders import build_dataset
from edgewise.modeling import MageConfig, MageGruForCloze, MageProcessor
from edgewise.modeling.common.checkpoints import ready_made
from edgewise.modeling.common.checkpoints.thin import save_thin_checkpoint
from edgewise.workflows import ReaderTrainer, train
from edgewise.workflows.methods.registry import METHODS
from edgewise.workflows.training.fine_tuning import report_change
from edgewise.workflows.training.job import make_job

each_method = pytest.mark.parametrize("method", tiny.METHODS)
DECLINING = {"can_abstain": True, "confidence_head": True, "calibrated": True}


@pytest.fixture
def shipped(backbone, tmp_path, monkeypatch):
    """From a method's name to its pipeline's, which then stands for a tiny reader."""
    monkeypatch.setattr(ready_made, "READY_MADE_FOLDER", tmp_path / "ready_made")

    def ship(method):
        if method == "mage":
            settings = {"can_abstain": True, "answer_mode": "extractive", "num_hidden_layers": 1}
            language_model = tiny.save_backbone(tmp_path / "language-model", "roberta")
            AutoModelForMaskedLM.from_config(AutoConfig.from_pretrained(language_model)).save_pretrained(language_model)
            AutoTokenizer.from_pretrained(language_model, mask_token="[UNK]").save_pretrained(language_model)
            model = MageGruForCloze.from_backbone(language_model, MageConfig(**settings))
            processor = MageProcessor.from_config(model.config)
        else:
            model, processor = tiny.reader(method, backbone(), **(DECLINING if method == "git" else {}))
        save_thin_checkpoint(model, tmp_path / "ready_made" / tiny.TASKS[method], torch.float32, processor)
        return tiny.TASKS[method]

    return ship


def names_in(folder):
    return {path.name for path in folder.iterdir()}


@each_method
def test_only_what_changed_is_saved_and_the_scores_are_shown_before_and_after(method, shipped, run, tmp_path):
    name, out = shipped(method), tmp_path / "out"
    data = tiny.write_jsonl(tmp_path / "train.jsonl", tiny.examples(method, 8))
    dev = tiny.write_jsonl(tmp_path / "dev.jsonl", tiny.examples(method, 4, seed=1))
    done = run(
        "train", "--model_name_or_path", name, "--train_file", data, "--validation_file", dev, "--output_dir", out
    )

    assert names_in(out) - {"linker.safetensors"} == {
        "README.md",
        "config.json",
        "thin.safetensors",
        "validation_scores.json",
    }
    scores = done.json()
    assert scores["loss"] != scores["loss_before"] and "before    after" in done.err
    for checkpoint, suffix in [(name, "_before"), (out, "")]:
        expected = run("evaluate", checkpoint, dev).json()
        del expected["examples"]
        assert {key: scores[key + suffix] for key in expected} == pytest.approx(expected)

    before, after = (AutoModel.from_pretrained(path).state_dict() for path in (ready_made.ready_made_path(name), out))
    changes = {key: after[key] - before[key] for key in before if not torch.equal(before[key], after[key])}
    in_backbone = [change for key, change in changes.items() if "backbone" in key]
    assert len(changes) > len(in_backbone) and bool(in_backbone) == (method != "mage")
    assert all(torch.linalg.matrix_rank(change, atol=1e-5) <= 8 for change in in_backbone)


def test_saving_whole_and_keeping_checkpoints_are_options_and_a_result_is_tuned_further(shipped, tmp_path):
    examples = tiny.examples("git", 8)
    train(model_name_or_path=shipped("git"), train_dataset=examples, output_dir=tmp_path / "thin")
    train(model_name_or_path="multi-hop-qa", train_dataset=examples, output_dir=tmp_path / "whole", save_whole=True)
    assert {"model.safetensors", "modeling_git.py"} < names_in(tmp_path / "whole")
    thin, whole = (pipeline("multi-hop-qa", model=str(tmp_path / name))(examples) for name in ("thin", "whole"))
    tiny.assert_same(thin, whole)

    again = {"model_name_or_path": tmp_path / "thin", "train_dataset": examples, "output_dir": tmp_path / "again"}
    train(**again, save_steps=2, max_steps=2)
    assert {"thin.safetensors", "checkpoint-2"} < names_in(tmp_path / "again")
    train(**again, save_steps=2, max_steps=4, resume_from_checkpoint=True)
    assert "checkpoint-4" in names_in(tmp_path / "again")


def test_given_flags_come_before_the_defaults(shipped):
    def job(**flags):
        return make_job({"model_name_or_path": "multi-hop-qa", "output_dir": "unused", **flags})

    shipped("git")
    assert job().arguments.head_learning_rate != job().trainer_arguments.learning_rate and job().saves_thin
    assert job(learning_rate=0.01).arguments.head_learning_rate is None
    assert job(config_overrides="frozen_layers=0").arguments.config_overrides == {"frozen_layers": 0}
    in_full = job(lora_rank=0)
    assert in_full.trainer_arguments.learning_rate == TrainingArguments.learning_rate and not in_full.saves_thin


@pytest.mark.parametrize(("num_held_out", "is_calibrated"), [(20, True), (3, False)])
def test_the_score_is_fitted_again_where_enough_is_held_out(num_held_out, is_calibrated, shipped, tmp_path):
    validation = tiny.examples("git", num_held_out, seed=1)
    data = {"train_dataset": tiny.examples("git", 4), "eval_dataset": validation}
    train(model_name_or_path=shipped("git"), output_dir=tmp_path / "out", **data)
    assert AutoConfig.from_pretrained(tmp_path / "out").calibrated == is_calibrated

    folders = (ready_made.READY_MADE_FOLDER / "multi-hop-qa", tmp_path / "out")
    before, after = (AutoModel.from_pretrained(folder).confidence.weight for folder in folders)
    assert torch.allclose(before[0], after[0], atol=1e-5)  # Whether there is an answer.
    assert torch.allclose(before[1], after[1], atol=1e-5) != is_calibrated  # Whether the reader's is right.


@pytest.mark.parametrize("method", ["git", "mage"])
def test_a_reader_that_declines_gets_unanswerable_copies_unless_the_data_has_some(method, shipped, tmp_path):
    read = pipeline(shipped(method))

    def answers_trained_on(examples, **options):
        arguments = TrainingArguments(tmp_path / "out")
        trainer = ReaderTrainer(read.model, arguments, None, examples, None, read.processor, **options)
        return trainer.train_dataset["answer"][:]

    examples = [each for each in tiny.examples(method, 20) if each["answer"] in json.dumps(each["context"])][:8]
    impossible = {"question": "Who sails?", "context": ["Noor rows."], "is_impossible": True}
    assert answers_trained_on(examples).count("") == 2
    assert answers_trained_on(examples, unanswerable_share=0).count("") == 0
    assert answers_trained_on([*examples, impossible]).count("") == 1


LOG = {"title": "Log", "text": "The ferry left at six. Noor steered it. Gulls followed NOOR. It rained."}
OTHER = {"question": "What sank?", "context": ["A punt sank. Noor saw it. Nobody was hurt."], "answer": "punt"}


@pytest.mark.parametrize(
    ("fields", "left"),
    [
        ({"answer": "Noor", "supporting_facts": [["Log", 1]]}, ["The ferry left at six.", "It rained."]),
        ({"answer": "six. Noor steered", "supporting_facts": [["Log", 0]]}, ["Gulls followed NOOR.", "It rained."]),
        ({"answer": "yes", "supporting_facts": [["Log", 0], ["Log", 2]]}, ["Noor steered it.", "It rained."]),
        ({"answer": "Noor", "context": ["Noor steered."]}, ["Nobody was hurt."]),
    ],
)
def test_a_multi_hop_copy_has_nothing_that_answers_it(fields, left):
    row, other = build_dataset("git", [{"question": "Who steered?", "context": [LOG], **fields}, OTHER])
    copy = METHODS["git"].without_answer(row, other)
    assert [paragraph["text"] for paragraph in copy["context"]] == [left] and copy["question"] == "Who steered?"


def test_a_cloze_copy_has_no_mention_of_the_answer():
    examples = [{"context": text, "query": "Who steered?", "answer": "Noor"} for text in (LOG["text"], "Noor steered.")]
    long, short = build_dataset("mage", examples)
    assert METHODS["mage"].without_answer(short, long)["context"] == ["The ferry left at six. It rained."]
    assert METHODS["mage"].without_answer(short, short) is None


def test_an_unanswerable_cloze_example_is_trained_on_and_scored(shipped, run, tmp_path):
    impossible = {"context": "Noor rows.", "query": "Who sails?", "answer": "", "is_impossible": True}
    data = tiny.write_jsonl(tmp_path / "rows.jsonl", [impossible, *tiny.examples("mage", 1)])
    flags = ["--train_file", data, "--output_dir", tmp_path / "out", "--validation_fraction", 0, "--max_steps", 30]
    run("train", "--model_name_or_path", shipped("mage"), *flags, "--learning_rate", 0.01)
    assert (
        run("evaluate", tmp_path / "out", tiny.write_jsonl(tmp_path / "dev.jsonl", [impossible])).json()["accuracy"]
        == 1
    )


@pytest.mark.parametrize(("after", "is_told"), [(0.4, True), (0.5, False)])
def test_a_worse_result_is_told(after, is_told, caplog):
    report_change({"f1": 0.5, "loss": 1.0}, {"f1": after, "loss": 2.0}, "f1", 10)
    assert ("made the reader worse on the validation examples: f1 fell from 0.500" in caplog.text) == is_told


def test_a_t5s_output_layer_is_neither_trained_nor_saved(backbone, tmp_path):
    model, processor = tiny.reader("git", backbone("t5"), selector_name_or_path=backbone())
    save_thin_checkpoint(model, tmp_path / "start", torch.float32, processor)
    train(model_name_or_path=tmp_path / "start", train_dataset=tiny.examples("git", 8), output_dir=tmp_path / "out")
    names = load_file(tmp_path / "out/thin.safetensors").keys()
    assert any(name.startswith("decoder.") for name in names) and "decoder.lm_head.weight" not in names
