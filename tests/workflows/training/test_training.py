import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import tiny
import torch
from safetensors.torch import load_file
from transformers import AutoProcessor, pipeline

from edgewise.data_builders import build_dataset
from edgewise.workflows.commands.train import parse_flags
from edgewise.workflows.methods.registry import METHODS
from edgewise.workflows.training.held_out import hold_out
from edgewise.workflows.training.job import make_job
from edgewise.workflows.training.run import make_trainer

each_method = pytest.mark.parametrize("method", tiny.METHODS)

# Each command runs in a fork, so that the libraries are imported once. It prints how each ended.
KILLED_WHILE_SAVING = """
import json, os, signal, sys
from edgewise.workflows.cli import main
from edgewise.workflows.training.trainer import ReaderTrainer

save = ReaderTrainer._save_optimizer_and_scheduler

def die_at_step_8(trainer, folder):
    save(trainer, folder)
    if trainer.state.global_step == 8:
        os.truncate(f"{folder}/optimizer.pt", 100)
        os.kill(os.getpid(), signal.SIGKILL)

ReaderTrainer._save_optimizer_and_scheduler = die_at_step_8
for command in json.loads(sys.argv[1]):
    if os.fork() == 0:
        os._exit(main(command))
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@pytest.fixture
def flags(backbone, tmp_path):
    def for_method(method, output="model", count=20):
        data = tiny.write_jsonl(tmp_path / f"{method}.jsonl", tiny.examples(method, count))
        start = [] if method == "mage" else ["--model_name_or_path", backbone()]
        return ["--method", method, *start, "--train_file", str(data), "--output_dir", str(tmp_path / output)]

    return for_method


def weights(folder):
    return load_file(folder / "model.safetensors")


@pytest.mark.parametrize(
    ("recipe", "extra", "message"),
    [
        ("learning_rat: 1", [], "recipe.yaml: there is no key 'learning_rat'; did you mean 'learning_rate'?"),
        ("learning_rate: fast", [], "recipe.yaml: argument --learning_rate"),
        ("seed: 1\nmethod: [", [], "recipe.yaml, line 2: not valid YAML"),
        ("seed: 1", ["--train_epochs", "1"], "there is no flag 'train_epochs'; did you mean 'num_train_epochs'?"),
        ("seed: 1", ["--config_overrides", "dropuot=0"], "no setting 'dropuot'; did you mean 'dropout'?"),
        ("seed: 1", ["--config_overrides", "cell=lstm"], "cell must be one of mage, shared"),
        ("seed: 1", ["--model_name_or_path", "nobody/nothing"], "nobody/nothing: cannot be loaded: there is no such"),
        ("seed: 1", ["--train_file", "absent.txt"], "absent.txt: no such file or folder"),
        ("seed: 1", ["--lora_rank", "2"], "has no pretrained layers"),
        ("label_smoothing_factor: 0.1", [], "--label_smoothing_factor is not supported"),
        ("use_liger_kernel: true", [], "--use_liger_kernel is not supported"),
        ("per_device_eval_batch_size: 0", [], "--per_device_eval_batch_size must be at least 1"),
        ("learning_rate: -1", [], "--learning_rate must be 0 or more"),
        ("seed: 99999999999", [], "--seed must be at most"),
        ("license: My own", [], "--license takes one of the Hub's identifiers"),
        ("dataloader_drop_last: true", ["--max_train_samples", "2"], "would drop all 2 examples"),
        ("optim: adamw_torch_xla", [], "torch_xla"),
        ("lr_scheduler_kwargs: {laps: 1}", [], "training cannot start with these flags"),
        ("report_to: diary", [], "diary is not supported"),
        (
            "{eval_strategy: steps, load_best_model_at_end: true, metric_for_best_model: nope}",
            [],
            "the validation data has no score 'nope'; it has accuracy",
        ),
    ],
)
def test_a_mistake_gets_one_message_and_leaves_no_model(recipe, extra, message, flags, run, tmp_path):
    (tmp_path / "recipe.yaml").write_text(recipe)
    assert message in run("train", tmp_path / "recipe.yaml", *flags("mage"), *extra, status=2).err.splitlines()[-1]
    assert not list(tmp_path.glob("model/*"))


@pytest.mark.parametrize("kind", ["all", "non_padding"])
def test_tokens_are_counted_when_asked(kind, train_mage, tmp_path):
    train_mage("--include_num_input_tokens_seen", kind, "--keep_checkpoints")
    state = json.loads((tmp_path / "model/checkpoint-2/trainer_state.json").read_text())
    assert state["num_input_tokens_seen"] > 0


def test_a_model_is_never_overwritten_unasked(flags, run, tmp_path):
    run("train", *flags("mage"), "--max_steps", 2, "--keep_checkpoints")
    first = weights(tmp_path / "model")
    assert "already holds a model" in run("train", *flags("mage"), "--max_steps", 1, status=2).err
    torch.testing.assert_close(weights(tmp_path / "model"), first)
    run("train", *flags("mage"), "--max_steps", 1, "--overwrite_output_dir")
    assert not list(tmp_path.glob("model/checkpoint-*"))


def test_checkpoints_are_kept_for_a_users_recipe_and_not_for_a_shipped_one(tmp_path):
    (tmp_path / "recipe.yaml").write_text("save_steps: 5")
    for recipe, is_kept in [(str(tmp_path / "recipe.yaml"), True), ("mage-babi", False)]:
        assert make_job({"recipe": recipe, "output_dir": "unused"}).arguments.keep_checkpoints == is_kept


@pytest.mark.parametrize("warmup_steps", [0.1, 20])
def test_a_run_of_one_step_learns_from_it(warmup_steps, flags, run, tmp_path):
    run("train", *flags("mage"), "--max_steps", 1, "--warmup_steps", warmup_steps)
    run("train", *flags("mage"), "--max_steps", 1, "--output_dir", tmp_path / "cold")
    torch.testing.assert_close(weights(tmp_path / "model"), weights(tmp_path / "cold"), rtol=0, atol=0)


def test_a_run_that_diverges_saves_no_model(flags, run, tmp_path):
    assert "diverged" in run("train", *flags("mage"), "--max_steps", 4, "--learning_rate", 1e30, status=2).err
    assert not (tmp_path / "model/model.safetensors").exists()


def test_a_story_stays_on_one_side_of_the_split():
    rows = build_dataset(
        "mage", [row | {"query": query} for row in tiny.examples("mage", 20) for query in ("A?", "B?")]
    )
    train, validation = hold_out(rows, METHODS["mage"], 0.25, seed=0)
    assert (len(train), len(validation)) == (30, 10) and not set(train["group"]) & set(validation["group"])


@each_method
def test_validation_reads_each_example_once_for_its_loss_and_its_scores(method, flags, tmp_path):
    words = [*flags(method), "--validation_file", str(tmp_path / f"{method}.jsonl")]
    words += ["--per_device_eval_batch_size", "10"]
    if method == "git":  # Otherwise the gold paragraphs give the loss, and the chosen ones the answer.
        words += ["--config_overrides", "use_gold_paragraphs=true"]
    trainer = make_trainer(make_job(parse_flags(words)))
    calls = []
    trainer.model.register_forward_hook(lambda *_: calls.append(1))
    metrics = trainer.evaluate()
    assert len(calls) == 2

    model, processor, rows = trainer.model.eval(), trainer.processing_class, trainer.eval_dataset.to_list()
    assert metrics["eval_loss"] == pytest.approx(model(**processor(rows)).loss.item(), abs=1e-4)
    scores = trainer.method.score(zip(rows, processor.pipeline_class(model, processor)(rows), strict=True))
    assert {name: metrics[f"eval_{name}"] for name in scores} == pytest.approx(scores)


def test_dropping_the_last_training_batch_drops_no_validation_example(flags, tmp_path):
    words = [*flags("mage"), "--validation_file", str(tmp_path / "mage.jsonl"), "--dataloader_drop_last"]
    trainer = make_trainer(make_job(parse_flags(words)))
    assert len(trainer.predict(trainer.eval_dataset).predictions) == 20
    assert len(trainer.get_train_dataloader()) == 2


@each_method
def test_bf16_early_stopping_and_the_best_checkpoint(method, flags, run, tmp_path):
    schedule = ["--eval_strategy", "steps", "--eval_steps", 1, "--save_steps", 1, "--max_steps", 9, "--bf16"]
    scores = run(
        "train", *flags(method), *schedule, "--early_stopping_patience", 2, "--early_stopping_threshold", 2
    ).json()
    state = json.loads((tmp_path / "model/checkpoint-3/trainer_state.json").read_text())
    assert not (tmp_path / "model/checkpoint-4").exists()
    assert state["best_metric"] == max(entry.get("eval_main_score", 0) for entry in state["log_history"])
    assert state["best_metric"] in scores.values()
    torch.testing.assert_close(weights(tmp_path / "model"), weights(Path(state["best_model_checkpoint"])))


@each_method
def test_prediction_in_bf16_stays_close(method, checkpoint, run, tmp_path):
    file = tiny.write_jsonl(tmp_path / "rows.jsonl", tiny.examples(method, 1))
    exact, rounded = (
        run("predict", checkpoint(method), file, "--json_lines", *flag).json() for flag in ([], ["--bf16"])
    )
    exact, rounded = (each["beliefs"][0][0] if method == "breakpoint" else each for each in (exact, rounded))
    assert exact["score"] != rounded["score"] == pytest.approx(exact["score"], abs=0.02)
    run("explain", checkpoint(method), file, "--bf16", "--output", tmp_path / "page.html")


def test_report_to_reaches_the_named_logger(flags, run, monkeypatch):
    from transformers import TrainerCallback
    from transformers.integrations.integration_utils import INTEGRATION_TO_CALLBACK

    logged = {}
    logger = type("Logger", (TrainerCallback,), {"on_log": lambda *_, logs, **__: logged.update(logs)})
    monkeypatch.setitem(INTEGRATION_TO_CALLBACK, "tensorboard", logger)
    scores = run("train", *flags("mage"), "--max_steps", 1, "--report_to", "tensorboard").json()
    assert logged["eval_accuracy"] == scores["accuracy"]


@pytest.mark.parametrize(("method", "kind"), [("git", "bert"), ("breakpoint", "bert"), ("breakpoint", "t5")])
def test_lora_gives_an_ordinary_checkpoint_with_trained_heads(method, kind, flags, backbone, run, tmp_path):
    common = ["--model_name_or_path", backbone(kind), "--max_steps", 3, "--gradient_checkpointing"]
    run("train", *flags(method, "start"), *common, "--learning_rate", 0)
    scores = run(
        "train",
        *flags(method),
        *common,
        "--learning_rate",
        1e-2,
        "--lora_rank",
        2,
        "--validation_file",
        tmp_path / f"{method}.jsonl",
    ).json()
    before, after = weights(tmp_path / "start"), weights(tmp_path / "model")
    changes = {name: after[name] - before[name] for name in before if not torch.equal(before[name], after[name])}
    assert before.keys() == after.keys() and any(name.startswith("head") for name in changes)
    ranks = [torch.linalg.matrix_rank(change, atol=1e-5) for name, change in changes.items() if "backbone" in name]
    assert ranks and max(ranks) == 2
    reloaded = run("evaluate", tmp_path / "model", tmp_path / f"{method}.jsonl").json()
    assert all(scores[f"seen_{name}"] == pytest.approx(value) for name, value in reloaded.items() if name != "examples")


@each_method
def test_training_goes_on_from_a_checkpoint(method, checkpoint, flags, run, tmp_path):
    run("train", *flags(method), "--model_name_or_path", checkpoint(method), "--max_steps", 1, "--learning_rate", 0)
    before, after = weights(Path(checkpoint(method))), weights(tmp_path / "model")
    torch.testing.assert_close({name: after[name][: len(before[name])] for name in before}, before)
    other = "git" if method == "mage" else "mage"
    assert (
        "is for the method"
        in run("train", *flags(other, "x"), "--model_name_or_path", checkpoint(method), status=2).err
    )


def test_going_on_adds_new_words_and_answers(checkpoint, run, tmp_path):
    row = {"context": "A quokka sat.", "query": "Is it wet?", "answer": "dry"}
    start = [
        "--model_name_or_path",
        checkpoint("mage"),
        "--train_file",
        tiny.write_jsonl(tmp_path / "new.jsonl", [row]),
    ]
    run(
        "train",
        *start,
        "--output_dir",
        tmp_path / "m",
        "--validation_fraction",
        0,
        "--max_steps",
        20,
        "--learning_rate",
        0.02,
    )
    old, new = (AutoProcessor.from_pretrained(path).word_ids for path in (checkpoint("mage"), tmp_path / "m"))
    assert old.items() < new.items() and "quokka" in new
    assert pipeline("cloze", model=str(tmp_path / "m"))(row)["answer"] == "dry"


def test_a_run_killed_in_a_save_resumes_to_the_same_weights(flags, run, tmp_path):
    schedule = ["--max_steps", "11", "--save_steps", "2", "--save_total_limit", "1", "--learning_rate", "1e-2"]
    commands = {}
    for method, order in [("git", "random"), ("breakpoint", "group_by_length"), ("mage", "group_by_length")]:
        commands[method] = ["train", *flags(method, method, count=40), *schedule, "--train_sampling_strategy", order]
        run(*commands[method], "--output_dir", tmp_path / f"{method}-unbroken")
    script = [sys.executable, "-c", KILLED_WHILE_SAVING, json.dumps(list(commands.values()))]
    killed = subprocess.run(script, capture_output=True, text=True)
    assert killed.stdout.split() == [f"-{signal.SIGKILL:d}"] * 3, killed.stderr

    for method, command in commands.items():
        assert "checkpoint-6" in run(*command, "--resume_from_checkpoint", "true").err
        unbroken = weights(tmp_path / f"{method}-unbroken")
        torch.testing.assert_close(weights(tmp_path / method), unbroken, rtol=0, atol=0)
