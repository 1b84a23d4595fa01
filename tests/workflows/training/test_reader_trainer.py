"""`ReaderTrainer` and `train` in a script: what the commands give, from plain arguments and raw examples."""

import json
import logging

import pytest
import tiny
import torch
from datasets import Dataset, DatasetDict
from peft import get_peft_model
from transformers import AutoModel, AutoProcessor, EarlyStoppingCallback, TrainingArguments, pipeline

from edgewise.data_builders import build_dataset
from edgewise.modeling import lora_config_for
from edgewise.workflows import ReaderTrainer, compute_metrics_for, train

each_method = pytest.mark.parametrize("method", tiny.METHODS)
MAIN_SCORES = {"git": "joint_f1", "breakpoint": "proposition_macro_f1", "mage": "accuracy"}
LABEL_FIELDS = ("answer", "supporting_facts", "labels", "questions")
EACH_STEP = {"eval_strategy": "steps", "eval_steps": 1, "save_steps": 1, "learning_rate": 1e-2}


@pytest.fixture
def trainer_for(checkpoint, tmp_path):
    def make(method, settings=None, **options):
        if "model_init" not in options:
            options.setdefault("model", AutoModel.from_pretrained(checkpoint(method)))
        options.setdefault("processing_class", AutoProcessor.from_pretrained(checkpoint(method)))
        options.setdefault("train_dataset", tiny.examples(method, 8))
        options.setdefault("eval_dataset", tiny.examples(method, 5, seed=1))
        settings = {"max_steps": 2, "per_device_eval_batch_size": 2, "disable_tqdm": True, **(settings or {})}
        return ReaderTrainer(args=TrainingArguments(tmp_path / "out", **settings), **options)

    return make


def assert_scores_of_the_command(trainer, examples, run, tmp_path):
    trainer.save_model()
    expected = run("evaluate", tmp_path / "out", tiny.write_jsonl(tmp_path / "dev.jsonl", examples)).json()
    metrics = trainer.evaluate()
    assert {name: metrics[f"eval_{name}"] for name in expected} == pytest.approx(expected)
    return metrics


@each_method
def test_scores_are_those_of_the_command(method, trainer_for, run, tmp_path):
    trainer = trainer_for(method, {"learning_rate": 1e-2})
    trainer.train()
    metrics = assert_scores_of_the_command(trainer, tiny.examples(method, 5, seed=1), run, tmp_path)
    assert metrics["eval_main_score"] == metrics[f"eval_{MAIN_SCORES[method]}"] and metrics["eval_loss"] > 0


def test_pairs_of_stories_get_trips_tiers(trainer_for, backbone, run, tmp_path):
    def pair(name):
        stories = [
            [f"{name} dusted the vase.", f"{name} filled it."],
            [f"{name} broke the vase.", f"{name} filled it."],
        ]
        labelled = [{"story": story, "propositions": ["The vase is whole"]} for story in stories]
        return {"stories": labelled, "plausible": 0, "conflict": [0, 1]}

    model, processor = tiny.reader("breakpoint", backbone(), conflict_evidence=["breakpoints"])
    data = {"train_dataset": [pair("Ona"), pair("Piet")], "eval_dataset": [pair("Rui"), pair("Sanne")]}
    trainer = trainer_for("breakpoint", model=model, processing_class=processor, **data)
    trainer.train()
    metrics = assert_scores_of_the_command(trainer, data["eval_dataset"], run, tmp_path)
    assert {"eval_accuracy", "eval_consistency"} < metrics.keys()


@each_method
def test_predict_gives_the_pipelines_results_in_order_with_or_without_labels(method, trainer_for, checkpoint):
    trainer = trainer_for(method)
    examples = tiny.examples(method, 7, seed=2)
    unlabelled = [{name: value for name, value in each.items() if name not in LABEL_FIELDS} for each in examples]
    read = pipeline(tiny.TASKS[method], model=checkpoint(method))

    rows = build_dataset(method, examples)
    output = trainer.predict(rows.with_format("torch"))
    assert [result.pop("id") for result in output.predictions] == rows["id"][:]
    tiny.assert_same(output.predictions, read(examples))
    assert f"test_{MAIN_SCORES[method]}" in output.metrics
    output = trainer.predict(unlabelled, evidence=True)
    assert [result.pop("id") for result in output.predictions] == rows["id"][:]
    tiny.assert_same(output.predictions, read(unlabelled, evidence=True))
    assert f"test_{MAIN_SCORES[method]}" not in output.metrics


@each_method
@pytest.mark.parametrize("has_adapters", [False, True])
def test_early_stopping_and_the_best_model_go_by_the_tasks_score(method, has_adapters, trainer_for, checkpoint):
    model = AutoModel.from_pretrained(checkpoint(method))
    if has_adapters:
        model = get_peft_model(model, lora_config_for(model))
    name = MAIN_SCORES[method]
    settings = {**EACH_STEP, "max_steps": 9, "load_best_model_at_end": True, "metric_for_best_model": name}
    trainer = trainer_for(method, settings, model=model, callbacks=[EarlyStoppingCallback(2, 2.0)])
    trainer.train()

    history = [entry for entry in trainer.state.log_history if f"eval_{name}" in entry]
    best = max(history, key=lambda entry: entry[f"eval_{name}"])
    assert len(history) == 3 and len({entry["eval_loss"] for entry in history}) == 3
    assert trainer.evaluate()["eval_loss"] == pytest.approx(best["eval_loss"])


def test_model_init_starts_each_run_afresh_and_learns_to_decline(trainer_for, checkpoint):
    examples = [*tiny.examples("git", 3), {"question": "Who sails?", "context": ["Noor rows."], "is_impossible": True}]
    trainer = trainer_for(
        "git", model_init=lambda: AutoModel.from_pretrained(checkpoint("git")), train_dataset=examples
    )
    assert trainer.train().training_loss == trainer.train().training_loss
    assert trainer.model.config.can_abstain and trainer.processing_class.config is trainer.model.config


def test_several_validation_sets_a_stream_and_a_metric_of_ones_own(trainer_for, checkpoint):
    model = AutoModel.from_pretrained(checkpoint("mage"))
    stream = Dataset.from_list(tiny.examples("mage", 16)).to_iterable_dataset()
    validation = {"few": tiny.examples("mage", 2, seed=1), "more": stream}
    trainer = trainer_for(
        "mage", model=model, train_dataset=stream, eval_dataset=validation, compute_metrics=compute_metrics_for(model)
    )
    trainer.train()
    metrics = trainer.evaluate()
    assert (metrics["eval_few_examples"], metrics["eval_more_examples"]) == (2, 16)
    assert {"eval_few_accuracy", "eval_more_top_choice_accuracy"} < metrics.keys()


def test_the_heads_have_a_rate_of_their_own(trainer_for):
    trainer = trainer_for("git", {"learning_rate": 0.0}, head_learning_rate=1e-2)
    before = {name: weight.clone() for name, weight in trainer.model.state_dict().items()}
    trainer.train()
    changed = {name for name, weight in trainer.model.state_dict().items() if not torch.equal(weight, before[name])}
    assert changed and not any("backbone" in name for name in changed)


def test_the_data_is_checked_as_the_command_checks_it(trainer_for, caplog):
    question = {"question": "Who rows?", "context": [{"title": "Log", "text": "Noor rows."}]}
    with pytest.raises(ValueError, match="train_dataset: 1 of 1 examples have no answer or labels"):
        trainer_for("git", train_dataset=[question])
    with pytest.raises(ValueError, match="eval_dataset: 1 of 1 examples have no answer or labels"):
        trainer_for("git", eval_dataset=[question])
    with pytest.raises(ValueError, match="none of the 1 training examples can be learnt from"):
        trainer_for("git", train_dataset=[question | {"answer": "the skipper", "supporting_facts": [["Log", 0]]}])
    with pytest.raises(ValueError, match="pass processing_class=processor"):
        trainer_for("git", processing_class=None)

    with caplog.at_level(logging.WARNING):
        trainer = trainer_for("git", eval_dataset=tiny.examples("git", 2))
    trainer.evaluate()
    assert "2 validation examples have their context in training" in caplog.text and trainer.card_scores() == {}


def test_an_example_that_can_only_be_scored_is_scored(trainer_for):
    example = {"question": "Who rows?", "context": ["Noor rows."], "answer": "Noor"}
    metrics = trainer_for("git", eval_dataset=[example]).evaluate()
    assert "eval_f1" in metrics and "eval_loss" not in metrics


def test_train_does_what_the_command_does(run, tmp_path):
    examples = tiny.examples("mage", 20)
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text("method: mage\nmax_steps: 3\nlearning_rate: 1e-2\nconfig_overrides: {num_hidden_layers: 1}\n")
    scores = train(recipe, train_dataset=examples, output_dir=tmp_path / "a", seed=3, config_overrides={"dropout": 0})
    file = tiny.write_jsonl(tmp_path / "rows.jsonl", examples)
    flags = ["--train_file", file, "--output_dir", tmp_path / "b", "--seed", 3, "--config_overrides", "dropout=0"]
    assert run("train", recipe, *flags).json() | {"train_seconds": 0} == scores | {"train_seconds": 0}
    assert (tmp_path / "a/model.safetensors").read_bytes() == (tmp_path / "b/model.safetensors").read_bytes()
    assert json.loads((tmp_path / "a/validation_scores.json").read_text()) == scores

    with pytest.raises(ValueError, match="did you mean 'learning_rate'"):
        train(recipe, train_file=file, output_dir=tmp_path / "c", learning_rat=1)


def test_the_commands_score_a_saved_adapter_and_train_on_from_it(trainer_for, checkpoint, run, tmp_path):
    model = AutoModel.from_pretrained(checkpoint("git"))
    trainer = trainer_for("git", {"learning_rate": 1e-2}, model=get_peft_model(model, lora_config_for(model)))
    trainer.train()
    metrics = assert_scores_of_the_command(trainer, tiny.examples("git", 5, seed=1), run, tmp_path)
    data = {"train_dataset": tiny.examples("git", 4), "eval_dataset": tiny.examples("git", 5, seed=1)}
    flags = {"max_steps": 1, "learning_rate": 1e-9, "per_device_eval_batch_size": 2}
    scores = train(model_name_or_path=tmp_path / "out", output_dir=tmp_path / "further", **data, **flags)
    assert scores["loss"] == pytest.approx(metrics["eval_loss"], abs=1e-4)


def test_splits_are_not_joined_unasked(trainer_for):
    splits = DatasetDict({name: Dataset.from_list(tiny.examples("mage", 2)) for name in ("train", "test")})
    with pytest.raises(ValueError, match="has the splits train, test; give one of them"):
        trainer_for("mage", train_dataset=splits)


def test_a_scripts_own_rows_are_not_credited_to_the_recipes_data(tmp_path):
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text("{method: mage, max_steps: 1, dataset_name: someone/gaps, credit: [lambada]}")
    train(recipe, train_dataset=tiny.examples("mage", 4), output_dir=tmp_path / "out", validation_fraction=0)
    card = (tmp_path / "out/README.md").read_text()
    assert "someone/gaps" not in card and "LAMBADA" not in card
