"""`edgewise train`. Its flags are ours and all those of `TrainingArguments`, from a recipe and the command line."""

import copy
import tempfile
from argparse import ArgumentDefaultsHelpFormatter
from collections.abc import Sequence
from dataclasses import fields

from transformers import TrainingArguments

from ..outputs import print_json, print_text
from ..training.job import flag_parser, make_job
from ..training.run import run_job
from ..training.run_arguments import RunArguments
from ..typedefs import Flags
from .demo import DEMO_FLAGS, run_demo

_COMMON_FLAGS = """
    recipe method model_name_or_path train_file validation_file dataset_name output_dir overwrite_output_dir
    config_overrides learning_rate head_learning_rate num_train_epochs max_steps per_device_train_batch_size
    eval_strategy early_stopping_patience lora_rank save_whole bf16 seed resume_from_checkpoint push_to_hub hub_model_id
""".split()
_DESCRIPTION = """Train a reader, or fine-tune a ready-made one, and print its validation scores. With no recipe and no
data, run the demo. Every flag of transformers' TrainingArguments works too: --help_all lists them."""


def main(argv: Sequence[str]) -> None:
    wants_all_flags = not {"--help_all", "--help-all"}.isdisjoint(argv)
    if wants_all_flags or "--help" in argv or "-h" in argv:
        print_text(_help_text(wants_all_flags))
        raise SystemExit(0)

    flags = parse_flags(argv)
    if flags.keys() & {"recipe", "train_file", "dataset_name", "model_name_or_path"}:
        scores = run_job(make_job(flags))
        if scores is not None:
            print_json(scores)
        return
    with tempfile.TemporaryDirectory() as scratch:
        run_demo(make_job({**DEMO_FLAGS, "output_dir": scratch, **flags}))


def parse_flags(argv: Sequence[str]) -> Flags:
    """The flags that the words give. `make_job` adds the recipe's and the defaults."""
    return flag_parser().from_words(argv)


def _help_text(wants_all_flags: bool) -> str:
    sections = {"common flags": _COMMON_FLAGS, "more flags": _uncommon_flags(RunArguments)}
    if wants_all_flags:
        sections["the Trainer's other flags"] = _uncommon_flags(TrainingArguments)

    parser = flag_parser()
    formatter = ArgumentDefaultsHelpFormatter(parser.prog)
    formatter.add_usage(parser.usage, [], [])
    formatter.add_text(_DESCRIPTION)
    for title, names in sections.items():
        formatter.start_section(title)
        for name in names:
            for action in parser.actions_of(name):
                shown = copy.copy(action)
                shown.option_strings = [flag for flag in action.option_strings if "-" not in flag.lstrip("-")]
                formatter.add_argument(shown)
        formatter.end_section()
    return formatter.format_help().rstrip()


def _uncommon_flags(arguments_class: type) -> list[str]:
    return [field.name for field in fields(arguments_class) if field.name not in _COMMON_FLAGS]
