"""From the words of a command, and from a recipe, to its dataclass."""

import re
from dataclasses import fields
from pathlib import Path

import pytest
from transformers import TrainingArguments

from edgewise.workflows.cli import main
from edgewise.workflows.commands.predict import PredictArguments
from edgewise.workflows.commands.train import parse_flags
from edgewise.workflows.methods.registry import METHODS
from edgewise.workflows.parsing import parse_arguments
from edgewise.workflows.training.job import make_job, shipped_recipes, with_recipe

RECIPES = sorted((Path(__file__).parents[3] / "recipes").glob("*.yaml"))


def predict_arguments(line):
    return parse_arguments(PredictArguments, line.split(), "predict")


@pytest.mark.parametrize(
    "line",
    [
        "model a.json - --bf16 --batch_size 3",
        "--bf16 model --batch_size=3 a.json -",
        "model --bf16 a.json --batch-size 3 -",
    ],
)
def test_flags_may_stand_anywhere_among_the_files(line):
    arguments = predict_arguments(line)
    assert (arguments.checkpoint, list(arguments.files)) == ("model", ["a.json", "-"])
    assert (arguments.bf16, arguments.batch_size, arguments.json_lines) == (True, 3, False)


@pytest.mark.parametrize(
    ("line", "example"),
    [
        ("--context A --context B model --query Q", {"context": ["A", "B"], "question": "Q"}),
        ("model --story S --proposition p --proposition q", {"story": "S", "propositions": ["p", "q"]}),
        ("model --story S --question Q", {"story": "S", "questions": ["Q"]}),
    ],
)
def test_flags_spell_out_one_example(line, example):
    assert predict_arguments(line).typed_example() == example


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "required: command"),
        ("fit", "invalid choice: 'fit'"),
        ("predict", "required: checkpoint"),
        ("predict model a.json --batch_size 0", "--batch-size: invalid positive value: '0'"),
        ("predict model a.json --batch 2", "unrecognized arguments: --batch"),
        ("predict model a.json --story S", "give files, - for standard input, --dataset_name, or one example"),
        ("evaluate model", "give files of labelled examples"),
        ("explain model a.json", "required: --output"),
        ("build a.json --method lstm --output_dir x", "no method 'lstm'; the methods are breakpoint, git, mage"),
        ("score hotpotqa a.json", "needs the references"),
        ("train mage-baby --output_dir x", "mage-baby: no such file or shipped recipe; those shipped are breakpoint"),
        ("train mage-babi", "--output_dir is missing"),
        ("train --method git", "git has no demo"),
    ],
)
def test_a_mistake_in_the_flags_gets_one_line(line, message, run):
    [printed] = run(*line.split(), status=2).err.splitlines()
    assert message in printed


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda path: path.stem)
def test_every_recipe_is_shipped_and_valid(recipe):
    assert shipped_recipes()[recipe.stem].read_bytes() == recipe.read_bytes()
    job = make_job(parse_flags([recipe.stem, "--output_dir", "unused"]))
    config = METHODS[job.arguments.method].config_class().updated(**job.arguments.config_overrides)
    assert job.trainer_arguments.learning_rate < 0.01 and config.method == recipe.name.partition("-")[0]


def test_a_recipe_is_found_outside_a_clone_and_a_users_file_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mage-babi").mkdir()
    assert with_recipe(parse_flags(["mage-babi"]))["num_train_epochs"] == 30
    assert with_recipe(parse_flags(["recipes/mage-babi.yaml"]))["num_train_epochs"] == 30
    (tmp_path / "recipes").mkdir()
    (tmp_path / "recipes/mage-babi.yaml").write_text("num_train_epochs: 2")
    assert with_recipe(parse_flags(["recipes/mage-babi.yaml"]))["num_train_epochs"] == 2


def test_flags_override_the_recipe(tmp_path):
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text(
        "learning_rate: 1e-2\nseed: 3\nsave_strategy: no\nskip_invalid: true\ntrain_file: [a, b]\n"
        "config_overrides: {a: 1, b: [2, 3]}\n"
    )
    flags = with_recipe(parse_flags([str(recipe), "--seed", "4", "--config_overrides", "a=1e-3,c=[4,5]"]))
    assert (flags["learning_rate"], flags["seed"], flags["save_strategy"]) == (0.01, 4, "no")
    assert (flags["skip_invalid"], flags["train_file"]) == (True, ["a", "b"])
    assert flags["config_overrides"] == {"a": 0.001, "b": [2, 3], "c": [4, 5]}


def test_help_leads_with_the_common_flags_and_has_the_trainers_others_on_request(capsys):
    listed = {}
    for flag in ("--help", "--help_all"):
        with pytest.raises(SystemExit):
            main(["train", flag])
        listed[flag] = re.findall(r"^  (--\w+)", capsys.readouterr().out, re.MULTILINE)
    assert listed["--help"][:3] == ["--method", "--model_name_or_path", "--train_file"] and len(listed["--help"]) < 60
    trainer_flags = {f"--{field.name}" for field in fields(TrainingArguments) if field.init}
    assert "--adam_beta1" not in listed["--help"] and trainer_flags < set(listed["--help_all"])
