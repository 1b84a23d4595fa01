"""The flags of `edgewise train`, and recipes, which are the same flags in YAML."""

import argparse
import json
import os
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
import yaml
from transformers import HfArgumentParser, TrainingArguments

from edgewise.data_builders.io.sources import file_source

from ..cli import METHOD_NAMES, Parser, add_reading_flags, positive
from ..errors import UsageError
from ..settings import check_name, parse_overrides

# Each evaluation also reports the score that matters most for its task under this name.
MAIN_SCORE = "main_score"


class _TrainParser(Parser, HfArgumentParser):
    pass


def _parser() -> _TrainParser:
    parser_class: Any = _TrainParser
    parser: _TrainParser = parser_class(
        dataclass_types=TrainingArguments,
        prog="edgewise train",
        usage="%(prog)s [RECIPE.yaml] [flags]",
        allow_abbrev=False,
    )
    own: Any = parser.add_argument_group("edgewise")
    own.add_argument("recipe", nargs="?", help="a YAML file of flags; those on the command line override it")
    own.add_argument("--method", choices=METHOD_NAMES)
    own.add_argument("--model_name_or_path", help="a backbone, or one of our checkpoints to go on from")
    own.add_argument("--train_file", nargs="+")
    own.add_argument("--validation_file", nargs="+")
    own.add_argument("--dataset_name", help="a data set on the Hub, instead of files")
    own.add_argument("--dataset_config_name")
    own.add_argument("--max_train_samples", type=positive)
    own.add_argument("--max_eval_samples", type=positive)
    own.add_argument("--validation_fraction", type=float, default=0.1, help="held out if there is no validation data")
    own.add_argument("--extra_examples", type=int, default=0, help="examples that the method makes for training")
    own.add_argument("--head_learning_rate", type=float, help="for the layers that are not pretrained")
    own.add_argument("--early_stopping_patience", type=positive, help="evaluations without a better score")
    own.add_argument("--early_stopping_threshold", type=float, default=0.0, help="the least gain that counts as better")
    own.add_argument("--min_word_count", type=positive, default=1, help="mage: examples that a word must stand in")
    own.add_argument("--word_vectors", help="mage: a GloVe or word2vec text file, or a pretrained model")
    own.add_argument("--lora_rank", type=positive, help="train the backbones through LoRA, merged in at the end")
    own.add_argument("--overwrite_output_dir", action="store_true")
    add_reading_flags(own)
    parser.set_defaults(
        report_to="none", restore_callback_states_from_checkpoint=True, dataloader_pin_memory=torch.cuda.is_available()
    )
    return parser


def parse_train_arguments(argv: Sequence[str], defaults: dict[str, Any] | None = None) -> argparse.Namespace:
    parser = _parser()
    parser.set_defaults(**defaults or {})
    known = {name.removeprefix("--") for name in parser._option_string_actions}
    for flag in (word[2:].partition("=")[0] for word in argv if word.startswith("--")):
        check_name(flag, known, "there is no flag")
    arguments = parser.parse_args(argv)
    recipe = _read_recipe(arguments.recipe) if arguments.recipe else {}
    recipe_overrides = parse_overrides(recipe.pop("config_overrides", None))
    if arguments.train_file:  # Files on the command line replace a recipe's data from the Hub.
        recipe = {name: value for name, value in recipe.items() if not name.startswith("dataset_")}
    for name, value in recipe.items():
        check_name(name, known, f"{arguments.recipe}: there is no key")
        try:
            parsed = parser.parse_args(_as_flag(name, value, parser._option_string_actions[f"--{name}"]))
        except UsageError as error:
            raise UsageError(f"{arguments.recipe}: {error}") from None
        destination = parser._option_string_actions[f"--{name}"].dest
        parser.set_defaults(**{destination: None if value is None else getattr(parsed, destination)})
    arguments = parser.parse_args(argv)
    arguments.config_overrides = recipe_overrides | parse_overrides(arguments.config_overrides)
    if not 0 <= arguments.validation_fraction < 1:
        raise UsageError(f"--validation_fraction must be at least 0 and below 1; got {arguments.validation_fraction}")
    return arguments


def training_arguments(arguments: argparse.Namespace) -> TrainingArguments:
    given = {each.name: getattr(arguments, each.name) for each in fields(TrainingArguments) if each.init}
    # The collator needs every column, and processes on a CPU find each other only with use_cpu.
    given |= {"remove_unused_columns": False, "use_cpu": arguments.use_cpu or not torch.accelerator.is_available()}
    given["push_to_hub"] = False  # `edgewise push` sends the result, checked and in one commit.
    given["hub_token"] = None  # The Trainer would pickle it into each checkpoint.
    given["load_best_model_at_end"] |= bool(arguments.early_stopping_patience)
    if given["load_best_model_at_end"]:
        given["metric_for_best_model"] = given["metric_for_best_model"] or MAIN_SCORE
    if given["use_cpu"] and int(os.environ.get("WORLD_SIZE", "1")) > 1:
        given["ddp_backend"] = given["ddp_backend"] or "gloo"
    try:
        return TrainingArguments(**given)
    except (ValueError, ImportError) as error:
        raise UsageError(str(error)) from None


def _read_recipe(path: str) -> dict[str, Any]:
    with file_source(Path(path)).open_text() as stream:
        try:
            recipe = yaml.safe_load(stream)
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            place = f"{path}, line {mark.line + 1}" if mark else path
            raise UsageError(f"{place}: not valid YAML: {getattr(error, 'problem', error)}") from None
    if not isinstance(recipe, dict):
        raise UsageError(f"{path}: expected a recipe, with lines such as 'method: mage'")
    return recipe


def _as_flag(name: str, value: Any, action: argparse.Action) -> list[str]:
    """Through the parser, a recipe's value gets the checks that a flag gets."""
    if value is None or (action.nargs == 0 and value is False):
        return []
    if action.nargs == 0:
        return [f"--{name}"]
    if value is False and action.choices and "no" in action.choices:  # YAML reads a bare no as false.
        value = "no"
    if isinstance(value, list):
        return [f"--{name}", *map(str, value)]
    return [f"--{name}={json.dumps(value) if isinstance(value, dict) else value}"]
