"""The Breakpoint Transformer as published: its beliefs, T5's generated answers, and one reading against multi-pass.

Each run prints its test scores and the CPU time of its training, which includes making the data.
"""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch

from benchmarks.beliefs.baselines import baseline_scores, both_named, last_mention
from benchmarks.data_files import babi_files
from benchmarks.runs import evaluated, parser, print_row, trained
from benchmarks.timing import cpu_seconds
from edgewise.data_builders import build_dataset
from edgewise.modeling import BreakpointForPropositionCls, BreakpointProcessor

BELIEFS_RECIPE = "breakpoint-paper-cpu.yaml"
ANSWERS_RECIPE = "breakpoint-t5-cpu.yaml"
SCORES = ("proposition_accuracy", "proposition_macro_f1", "proposition_f1_true", "answer_accuracy")
REGENERATED_STORIES = 20

TASK_2 = '--curriculum_examples 8000 --lr_scheduler_kwargs {"num_decay_steps":150}'
CLUTRR = (
    '--curriculum_examples 0 --validation_fraction 0.01 --max_steps 250 --lr_scheduler_kwargs {"num_decay_steps":100}'
)
# The model of task 1 goes on for a few epochs on the task's own stories, in each way of reading.
ADAPTING = (
    "--curriculum_examples 0 --num_train_epochs 4 --learning_rate 1e-4 --warmup_steps 5 "
    '--lr_scheduler_kwargs {"num_decay_steps":25}'
)


class Run(NamedTuple):
    """`starts_from` names the run whose model is trained further."""

    recipe: str
    data: str
    flags: str = ""
    starts_from: str | None = None


RUNS = {
    "babi-1": Run(BELIEFS_RECIPE, "babi-1"),
    "babi-2": Run(BELIEFS_RECIPE, "babi-2", TASK_2, starts_from="babi-1"),
    "clutrr": Run(BELIEFS_RECIPE, "clutrr", CLUTRR),
    "t5": Run(ANSWERS_RECIPE, "babi-1"),
    "t5-no-regeneration": Run(ANSWERS_RECIPE, "babi-1", "--config_overrides generation_loss_weight=0"),
    "t5-no-propositions": Run(ANSWERS_RECIPE, "babi-1", "--config_overrides proposition_loss_weight=0"),
    "t5-untrained": Run(ANSWERS_RECIPE, "babi-1", "--max_steps 1 --learning_rate 0 --head_learning_rate 0"),
    "one-reading": Run(BELIEFS_RECIPE, "babi-1", ADAPTING, starts_from="babi-1"),
    "lookahead": Run(BELIEFS_RECIPE, "babi-1", f"{ADAPTING} --config_overrides lookahead=true", starts_from="babi-1"),
    "multi-pass": Run(BELIEFS_RECIPE, "babi-1", f"{ADAPTING} --config_overrides multi_pass=true", starts_from="babi-1"),
}


def data_files(name: str, data: Path) -> tuple[Path, list[Path]]:
    """The training file and the test files."""
    if name == "clutrr":
        return data / "clutrr/1.2,1.3_train.csv.gz", sorted(data.glob("clutrr/*_test.csv.gz"))
    train_file, test_file = babi_files(data, task=2 if name == "babi-2" else 1)
    return train_file, [test_file]


@torch.no_grad()
def regeneration_loss(folder: Path, test_files: Sequence[Path]) -> float:
    """The cross-entropy a token of writing each sentence of the first test stories again from its breakpoint."""
    model = BreakpointForPropositionCls.from_pretrained(
        folder, proposition_loss_weight=0.0, answer_loss_weight=0.0, generation_loss_weight=1.0
    )
    rows = build_dataset("breakpoint", test_files).select(range(REGENERATED_STORIES))
    batch = BreakpointProcessor.from_config(model.config)(list(rows))
    return float(model(**batch).loss)


def train_and_score(name: str, data: Path, output_dir: Path, precision: Sequence[str]) -> dict[str, Any]:
    run = RUNS[name]
    folder = output_dir / f"published-{name}"
    train_file, test_files = data_files(run.data, data)
    flags = ["--train_file", str(train_file), *run.flags.split(), *precision]
    if run.starts_from:
        train_and_score(run.starts_from, data, output_dir, precision)
        flags += ["--model_name_or_path", str(output_dir / f"published-{run.starts_from}")]

    time_file = folder / "cpu_seconds.json"
    if not time_file.exists():
        seconds = cpu_seconds(partial(trained, folder, run.recipe, *flags))
        time_file.write_text(json.dumps(round(seconds)))
    test = evaluated(folder, "test", *test_files, *precision)
    scores = {score: round(test[score], 3) for score in SCORES}
    if run.recipe == ANSWERS_RECIPE:
        scores["regeneration_loss"] = round(regeneration_loss(folder, test_files), 2)
    return scores | {"cpu_seconds": json.loads(time_file.read_text())}


def main() -> None:
    flags = parser(__doc__, bf16=True)
    flags.add_argument("--runs", nargs="+", choices=list(RUNS), default=list(RUNS))
    args = flags.parse_args()
    args.output_dir.mkdir(parents=True, exist_ok=True)

    for name in args.runs:
        scores = train_and_score(name, args.data, args.output_dir, ["--bf16"] if args.bf16 else [])
        print_row({"run": name, **scores})
    for data_name in dict.fromkeys(RUNS[name].data for name in args.runs):
        _, test_files = data_files(data_name, args.data)
        rule = both_named if data_name == "clutrr" else last_mention
        print_row({"data": data_name, **baseline_scores(test_files, rule)})


if __name__ == "__main__":
    main()
