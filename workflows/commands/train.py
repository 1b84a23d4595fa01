"""`edgewise train`. Its flags are ours and all those of `TrainingArguments`, from a recipe and the command line."""

import json
import tempfile
from argparse import Action, Namespace
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
from transformers import TrainingArguments
from transformers.hf_argparser import string_to_bool

from ..errors import UsageError, as_sentence, check_name
from ..hub.publishing import Destination
from ..outputs import print_json
from ..overrides import parse_overrides
from ..processes import count_processes
from ..training.demo import DEMO_FLAGS, run_demo
from ..training.flag_checks import check_flags
from ..training.job import MAIN_SCORE, TrainingJob
from ..training.recipes import read_recipe
from ..training.run import train
from ..training.run_arguments import RunArguments
from .parsing import DataclassParser

Flags = dict[str, Any]

_DATA_FLAGS = ("train_file", "dataset_name")


def main(argv: Sequence[str]) -> None:
    flags = parse_flags(argv)
    if any(flags[name] for name in ("recipe", "train_file", "dataset_name", "model_name_or_path")):
        scores = train(make_job(flags))
        if scores is not None:
            print_json(scores)
        return
    with tempfile.TemporaryDirectory() as scratch:
        demo_flags = parse_flags(argv, defaults={**DEMO_FLAGS, "output_dir": scratch})
        run_demo(make_job(demo_flags))


def parse_flags(argv: Sequence[str], defaults: Mapping[str, Any] | None = None) -> Flags:
    """The value of every flag: from the command line, else from the recipe that it names, else from `defaults`."""
    parser = _TrainParser(defaults or {})
    parser.check_flag_names(argv)
    typed_flags = parser.parse_args(argv)
    recipe_overrides = _use_recipe(parser, typed_flags) if typed_flags.recipe else {}
    flags = vars(parser.parse_args(argv))
    flags["config_overrides"] = recipe_overrides | parse_overrides(flags["config_overrides"])
    return flags


def make_job(flags: Flags) -> TrainingJob:
    """Sort the flags into their dataclasses."""
    if not flags["output_dir"]:
        raise UsageError("--output_dir is missing: it names the folder for the model")
    check_flags(flags)
    arguments = RunArguments(**_flags_of(RunArguments, flags))
    destination = None
    if flags["push_to_hub"]:
        destination = Destination(
            repo_id=flags["hub_model_id"] or Path(flags["output_dir"]).resolve().name,
            private=bool(flags["hub_private_repo"]),
            revision=flags["hub_revision"],
            token=flags["hub_token"],
        )
    return TrainingJob(arguments, _trainer_arguments(flags), destination)


class _TrainParser(DataclassParser):
    def __init__(self, defaults: Mapping[str, Any]) -> None:
        super().__init__([RunArguments, TrainingArguments], "train", usage="%(prog)s [RECIPE] [flags]")
        self.set_defaults(
            report_to="none",
            restore_callback_states_from_checkpoint=True,
            dataloader_pin_memory=torch.cuda.is_available(),
        )
        self.set_defaults(**defaults)
        self.actions_by_name = {flag.removeprefix("--"): action for flag, action in self._option_string_actions.items()}
        # transformers' parser takes it for a switch, and would refuse the words that its help names.
        self.actions_by_name["include_num_input_tokens_seen"].type = _word_or_truth_value

    def check_flag_names(self, argv: Sequence[str]) -> None:
        """Among so many flags, a mistyped one needs a suggestion."""
        for word in argv:
            if word.startswith("--"):
                name = word.removeprefix("--").partition("=")[0]
                check_name(name, self.actions_by_name, "there is no flag")

    def set_checked_default(self, name: str, value: Any) -> None:
        """Pass a recipe's value through the parser, so that it gets the checks that a flag gets."""
        check_name(name, self.actions_by_name, "there is no key")
        action = self.actions_by_name[name]
        if value is not None:
            parsed = self.parse_args(_as_words(name, value, action))
            value = getattr(parsed, action.dest)
        self.set_defaults(**{action.dest: value})


def _word_or_truth_value(text: str) -> str | bool:
    return text if text in ("all", "non_padding") else bool(string_to_bool(text))


def _use_recipe(parser: _TrainParser, typed_flags: Namespace) -> dict[str, Any]:
    """Make the recipe's values the parser's defaults. Returns its config overrides, which are merged, not replaced."""
    recipe = read_recipe(typed_flags.recipe)
    overrides = parse_overrides(recipe.pop("config_overrides", None))
    if any(recipe.get(name) for name in _DATA_FLAGS) and any(getattr(typed_flags, name) for name in _DATA_FLAGS):
        recipe.pop("credit", None)  # It is for the recipe's own data.
    if typed_flags.train_file:  # Files on the command line replace a recipe's data from the Hub.
        for name in ("dataset_name", "dataset_config_name", "dataset_revision"):
            recipe.pop(name, None)
    for name, value in recipe.items():
        try:
            parser.set_checked_default(name, value)
        except UsageError as error:
            raise UsageError(f"{typed_flags.recipe}: {error}") from None
    return overrides


def _as_words(name: str, value: Any, action: Action) -> list[str]:
    """A recipe's entry as it would be typed."""
    is_switch = action.nargs == 0
    if is_switch:
        return [] if value is False else [f"--{name}"]
    if name == "credit" and isinstance(value, list):  # It is repeated, where other flags take several words.
        return [f"--credit={item}" for item in value]
    if isinstance(value, list):
        return [f"--{name}", *map(str, value)]
    if isinstance(value, dict):
        value = json.dumps(value)
    if value is False and "no" in (action.choices or ()):  # YAML reads a bare no as false.
        value = "no"
    return [f"--{name}={value}"]


def _flags_of(dataclass_type: Any, flags: Flags) -> Flags:
    return {field.name: flags[field.name] for field in fields(dataclass_type) if field.init}


def _trainer_arguments(flags: Flags) -> TrainingArguments:
    settings = _flags_of(TrainingArguments, flags)
    settings["remove_unused_columns"] = False  # The collator needs every column.
    settings["include_for_metrics"] = []  # Scores come from decoded results, not from tensors.
    settings["push_to_hub"] = False  # We send the final model ourselves, checked and in one commit.
    settings["hub_token"] = None  # The Trainer would pickle it into each checkpoint.
    settings["save_on_each_node"] = False  # Nodes share the output folder.
    if flags["early_stopping_patience"]:
        settings["load_best_model_at_end"] = True
    needs_best = settings["load_best_model_at_end"] or settings["save_strategy"] == "best"
    if needs_best and not settings["metric_for_best_model"]:
        settings["metric_for_best_model"] = MAIN_SCORE
    if settings["greater_is_better"] is None and (settings["metric_for_best_model"] or "").endswith("violations"):
        settings["greater_is_better"] = False
    # Processes on a CPU find each other only with use_cpu and the gloo backend.
    if not torch.accelerator.is_available():
        settings["use_cpu"] = True
    if settings["use_cpu"] and count_processes() > 1 and not settings["ddp_backend"]:
        settings["ddp_backend"] = "gloo"
    try:
        return TrainingArguments(**settings)
    except Exception as error:  # It does nothing but check flags, and has many kinds of error for them.
        raise UsageError(f"these flags cannot be used: {as_sentence(error)}") from None
