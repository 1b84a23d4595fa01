"""Each full-scale recipe trains, with a tiny backbone and a few examples in place of its own, and twins stay alike."""

import logging

import pytest
import samples
import yaml
from transformers import AutoModel
from transformers.utils import logging as transformers_logging

from edgewise.workflows import train
from edgewise.workflows.training.job import shipped_recipes

RECIPES = {name: yaml.safe_load(path.read_bytes()) for name, path in shipped_recipes().items() if "-cpu" not in name}
PROSE = "Zoë fed the goat at dawn. The gate was open. It rained all day. Hugo came home late. He looked for the goat.\n"
# By a word in the recipe's name.
DATA = {
    "babi": samples.BABI,
    "clutrr": samples.FILES["clutrr"][1],
    "cnn": samples.CNN,
    "hotpotqa": samples.FILES["multi-hop.jsonl"][1],
    "lambada": PROSE * 20,
    "trip": samples.FILES["trip-official"][1],
}
SMALL_RUN = {
    "max_steps": 2,
    "per_device_train_batch_size": 2,
    "validation_fraction": 0,
    "eval_strategy": "no",
    "save_strategy": "no",
    "load_best_model_at_end": False,
    "early_stopping_patience": None,
    "num_proc": 1,
    "dataloader_num_workers": 0,
    "min_word_count": 1,
}


@pytest.mark.parametrize("name", RECIPES)
def test_a_full_scale_recipe_takes_two_steps_and_misses_no_weights(name, backbone, tmp_path, caplog, monkeypatch):
    recipe = RECIPES[name]
    flags = SMALL_RUN | {flag: 2 for flag in ("extra_examples", "curriculum_examples") if flag in recipe}
    if "model_name_or_path" in recipe:
        flags["model_name_or_path"] = backbone("t5" if "t5" in recipe["model_name_or_path"] else "roberta")
    if "selector_name_or_path" in recipe["config_overrides"]:
        flags["config_overrides"] = {"selector_name_or_path": backbone()}
    train_file = tmp_path / "data"
    train_file.write_text(next(text for word, text in DATA.items() if word in name), encoding="utf-8")
    monkeypatch.setattr(transformers_logging.get_logger(), "propagate", True)

    with caplog.at_level(logging.WARNING):
        scores = train(name, train_file=train_file, output_dir=tmp_path / "model", **flags)
        AutoModel.from_pretrained(tmp_path / "model")
    assert scores["train_examples"] and "unlearnable_examples" not in scores
    assert "missing" not in caplog.text.lower()


def test_the_two_names_of_the_babi_recipe_have_the_same_settings():
    paper, babi = (
        yaml.safe_load(shipped_recipes()[f"breakpoint-{name}-cpu"].read_bytes()) for name in ("paper", "babi")
    )
    assert babi == paper
