"""From the flags that a user gives, and a recipe's, to everything that one training run is told."""

import json
import logging
import math
from argparse import Action, Namespace
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from enum import Enum
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import torch
import yaml
from transformers import TrainingArguments
from transformers.hf_argparser import string_to_bool

from edgewise.data_builders.io.sources import file_source
from edgewise.modeling.common.checkpoints.ready_made import resolve_checkpoint
from edgewise.modeling.common.checkpoints.thin import is_thin_checkpoint

from ..arguments import parse_overrides
from ..errors import UsageError, as_sentence, check_name, loading
from ..hub.publishing import Destination
from ..parsing import DataclassParser
from ..prediction.loading import method_of
from ..processes import count_processes
from ..typedefs import Flags
from .run_arguments import RunArguments
from .validation import MAIN_SCORE

logger = logging.getLogger(__name__)

_DATA_FLAGS = ("train_file", "dataset_name")
_CHECKPOINT_FLAGS = ("save_strategy", "save_steps", "save_total_limit", "resume_from_checkpoint")
# The defaults for going on from a ready-made reader. Each method's record adds its rates and its adapters.
_FINE_TUNING_FLAGS = {
    "per_device_train_batch_size": 4,
    "warmup_steps": 0.1,
    "train_sampling_strategy": "group_by_length",
    "validation_fraction": 0.15,
}
_MIN_ADAPTER_RATE = 1e-4  # A lower one is meant for whole weights.

_ABOVE_ZERO = """
    per_device_train_batch_size per_device_eval_batch_size gradient_accumulation_steps eval_accumulation_steps
    dataloader_prefetch_factor
""".split()
_NOT_NEGATIVE = """
    learning_rate head_learning_rate weight_decay max_grad_norm warmup_steps num_train_epochs extra_examples
    curriculum_examples save_steps eval_steps logging_steps dataloader_num_workers seed data_seed lora_rank
    unanswerable_share muon_learning_rate
""".split()
_UNSUPPORTED = {
    "label_smoothing_factor": "each reader has a loss of its own, which smooths no labels",
    "use_liger_kernel": "Liger has kernels only for large decoders",
    "do_predict": "edgewise predict does that with the saved model",
    "fp16_full_eval": "it would round the weights that are trained and saved; pass --bf16, or --fp16 unless it is a T5",
    "bf16_full_eval": "it would round the weights that are trained and saved; pass --bf16",
}
_MAX_SEED = 2**32 - 1  # NumPy's


@dataclass(frozen=True)
class TrainingJob:
    """
    Args:
        arguments: The model and the data.
        trainer_arguments: What the Trainer is given.
        destination: Where on the Hub the final model goes, if anywhere.
        is_fine_tuning: Whether the run starts from a ready-made reader, or from one that was fine-tuned from it.
    """

    arguments: RunArguments
    trainer_arguments: TrainingArguments
    destination: Destination | None = None
    is_fine_tuning: bool = False

    @property
    def output_folder(self) -> Path:
        return Path(self.trainer_arguments.output_dir)

    @property
    def saves_thin(self) -> bool:
        """Whether the saved model leaves out what its public backbones have."""
        return self.is_fine_tuning and self.arguments.lora_rank != 0 and not self.arguments.save_whole

    @property
    def flags(self) -> Flags:
        """The value of each flag, ours and the Trainer's, by its name."""
        return {**vars(self.trainer_arguments), **vars(self.arguments)}


class FlagParser(DataclassParser):
    """Knows our flags and those of `TrainingArguments`. Values from a recipe or a script are checked as typed ones."""

    def __init__(self) -> None:
        super().__init__([RunArguments, TrainingArguments], "train", usage="%(prog)s [RECIPE] [flags]", add_help=False)
        self.set_defaults(
            report_to="none",
            restore_callback_states_from_checkpoint=True,
            dataloader_pin_memory=torch.cuda.is_available(),
        )
        self.actions_by_name = {flag.removeprefix("--"): action for flag, action in self._option_string_actions.items()}
        # transformers' parser takes it for a switch, and would refuse the words that its help names.
        self.actions_by_name["include_num_input_tokens_seen"].type = _word_or_truth_value

    def actions_of(self, name: str) -> list[Action]:
        """A flag that is true by default has a second one, `--no_...`."""
        return [action for action in self._actions if action.dest == name]

    def defaults(self) -> Flags:
        return vars(self.parse_args([]))

    def from_words(self, words: Sequence[str]) -> Flags:
        """The flags that a command line gives, without the defaults of the others."""
        for word in words:
            if word.startswith("--"):  # Among so many flags, a mistyped one needs a suggestion.
                check_name(word.removeprefix("--").partition("=")[0], self.actions_by_name, "there is no flag")
        unset = Namespace(**{action.dest: None for action in self._actions})
        return {name: value for name, value in vars(self.parse_args(words, unset)).items() if value is not None}

    def from_values(self, values: Mapping[str, Any]) -> Flags:
        """The flags that a recipe or a script gives."""
        flags: Flags = {}
        for name, value in values.items():
            check_name(name, self.actions_by_name, "there is no key")
            action = self.actions_by_name[name]
            is_unset_switch = action.nargs == 0 and value is False
            if value is None or name == "config_overrides" or (is_unset_switch and action.dest == name):
                flags[action.dest] = value
            elif not is_unset_switch:
                flags |= self.from_words(_as_words(name, value, action))
        return flags


@cache
def flag_parser() -> FlagParser:
    return FlagParser()


def make_job(given: Flags, has_own_rows: bool = False) -> TrainingJob:
    """Complete the given flags from their recipe and the defaults, check them, and sort them into their dataclasses."""
    given = {"keep_checkpoints": _asks_for_checkpoints(given)} | with_recipe(given, has_own_rows)
    start = given.get("model_name_or_path")
    is_fine_tuning = bool(start) and is_thin_checkpoint(resolve_checkpoint(str(start)))
    flags = flag_parser().defaults() | (_with_fine_tuning_defaults(given) if is_fine_tuning else given)
    if not flags["output_dir"]:
        raise UsageError("--output_dir is missing: it names the folder for the model")
    _check_flags(flags)

    destination = None
    if flags["push_to_hub"]:
        destination = Destination(
            repo_id=flags["hub_model_id"] or Path(flags["output_dir"]).resolve().name,
            private=bool(flags["hub_private_repo"]),
            revision=flags["hub_revision"],
            token=flags["hub_token"],
        )
    arguments = RunArguments(**_flags_of(RunArguments, flags))
    return TrainingJob(arguments, _trainer_arguments(flags), destination, is_fine_tuning)


def with_recipe(given: Flags, has_own_rows: bool = False) -> Flags:
    """The given flags over those of the recipe that they name. Config overrides are merged, and credits add up.

    Data that the flags name, or a script's own training rows, take the place of the recipe's.
    """
    recipe = _read_recipe(given["recipe"]) if given.get("recipe") else {}
    has_own_data = has_own_rows or any(given.get(name) for name in _DATA_FLAGS)
    if has_own_data and any(recipe.get(name) for name in _DATA_FLAGS):
        recipe.pop("credit", None)  # It is for the recipe's own data.
    if has_own_rows or given.get("train_file"):
        for name in ("dataset_name", "dataset_config_name", "dataset_revision"):
            recipe.pop(name, None)

    overrides = parse_overrides(recipe.get("config_overrides")) | parse_overrides(given.get("config_overrides"))
    credits = [*(recipe.get("credit") or ()), *(given.get("credit") or ())]
    return recipe | given | {"config_overrides": overrides, "credit": credits or None}


def _asks_for_checkpoints(given: Flags) -> bool:
    """Whether the user's own flags or recipe speak of checkpoints. A shipped recipe saves them only to resume."""
    recipe = given.get("recipe")
    if recipe and _find_recipe(recipe).resolve() not in map(Path.resolve, shipped_recipes().values()):
        given = _read_recipe(recipe) | given
    return any(name in given for name in _CHECKPOINT_FLAGS)


def _with_fine_tuning_defaults(given: Flags) -> Flags:
    """`--lora_rank 0` trains the backbones in full, which the adapters' rates would ruin."""
    start = given["model_name_or_path"]
    method = method_of(start)
    if method is None or given.get("lora_rank") == 0:
        return given

    with loading(start):
        defaults = _FINE_TUNING_FLAGS | method.fine_tuning_flags(method.config_class.from_pretrained(start))
    if "learning_rate" in given:  # Alone, it is the rate of all weights.
        defaults.pop("head_learning_rate", None)
        if 0 < given["learning_rate"] < _MIN_ADAPTER_RATE and "lora_rank" in defaults.keys() - given.keys():
            logger.warning("adapters learn little at so low a --learning_rate; --lora_rank 0 trains the whole weights")
    overrides = defaults.get("config_overrides", {}) | given["config_overrides"]
    return defaults | given | {"config_overrides": overrides}


def shipped_recipes() -> dict[str, Path]:
    """Each recipe's file by its name, such as `mage-babi`."""
    folder = Path(str(files("edgewise.recipes")))
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def _read_recipe(name_or_path: str) -> Flags:
    """The flags in a YAML file, or where there is no such file, in the shipped recipe of that name."""
    with file_source(_find_recipe(name_or_path)).open_text() as stream:
        try:
            recipe = yaml.safe_load(stream)
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            place = f"{name_or_path}, line {mark.line + 1}" if mark else name_or_path
            raise UsageError(f"{place}: not valid YAML: {getattr(error, 'problem', error)}") from None
    if not isinstance(recipe, dict):
        raise UsageError(f"{name_or_path}: expected a recipe, with lines such as 'method: mage'")
    try:
        return flag_parser().from_values(recipe)
    except UsageError as error:
        raise UsageError(f"{name_or_path}: {error}") from None


def _find_recipe(name_or_path: str) -> Path:
    path = Path(name_or_path)
    # A folder is passed over, since a run's output folder is often named after its recipe.
    if path.exists() and not path.is_dir():
        return path
    recipes = shipped_recipes()
    for name, shipped_path in recipes.items():
        path_in_a_clone = Path("recipes", shipped_path.name)
        if name_or_path == name or path == path_in_a_clone:
            return shipped_path
    raise UsageError(f"{name_or_path}: no such file or shipped recipe; those shipped are {', '.join(recipes)}")


def _word_or_truth_value(text: str) -> str | bool:
    return text if text in ("all", "non_padding") else bool(string_to_bool(text))


def _as_words(name: str, value: Any, action: Action) -> list[str]:
    """A value as it would be typed."""
    if action.nargs == 0:
        return [f"--{name}"]
    if name == "credit" and isinstance(value, list | tuple):  # It is repeated, where other flags take several words.
        return [f"--credit={item}" for item in value]
    if isinstance(value, list | tuple):
        return [f"--{name}", *map(str, value)]
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, dict):
        value = json.dumps(value)
    if value is False and "no" in (action.choices or ()):  # YAML reads a bare no as false.
        value = "no"
    return [f"--{name}={value}"]


def _flags_of(dataclass_type: Any, flags: Flags) -> Flags:
    return {field.name: flags[field.name] for field in fields(dataclass_type) if field.init}


def _trainer_arguments(flags: Flags) -> TrainingArguments:
    settings = _flags_of(TrainingArguments, flags)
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


def _check_flags(flags: Flags) -> None:
    """Refuse what the flags' values alone show to be wrong."""
    for name, reason in _UNSUPPORTED.items():
        if flags.get(name):
            raise UsageError(f"--{name} is not supported: {reason}")
    for name in _ABOVE_ZERO:
        if flags[name] is not None and flags[name] < 1:
            raise UsageError(f"--{name} must be at least 1; got {flags[name]}")
    for name in _NOT_NEGATIVE:
        if flags[name] is not None and not 0 <= flags[name] < math.inf:
            raise UsageError(f"--{name} must be 0 or more, and finite; got {flags[name]}")
    if flags["seed"] > _MAX_SEED:
        raise UsageError(f"--seed must be at most {_MAX_SEED}; got {flags['seed']}")
    if flags["save_strategy"] == "steps" and flags["save_steps"] == 0:
        raise UsageError("--save_steps must be above 0; to save no checkpoints, pass --save_strategy no")
    for name in ("muon", "muon_learning_rate"):
        if flags[name] and not flags["optim"].startswith("adamw_torch"):
            raise UsageError(f"--{name} cannot go with --optim {flags['optim']}: all but the matrices train with AdamW")
    if flags["length_column_name"] != "length":
        raise UsageError("--length_column_name is not supported: a built dataset has its lengths in 'length'")
    if "tpu_metrics_debug" in (flags["debug"] or ""):
        raise UsageError("--debug tpu_metrics_debug is not supported: the readers do not run on TPUs")
