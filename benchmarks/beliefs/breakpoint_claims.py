"""The Breakpoint paper's claims, on bAbI task 2: that one reading is as good as many, and that beliefs help answers.

Strict reading is compared with the authors' look-ahead too. A run has half of the recipe's generated stories, and
tables share their runs.
"""

from argparse import Namespace
from functools import partial

from benchmarks.data_files import babi_files
from benchmarks.runs import Scores, evaluated, over_seeds, parser, trained, write_table

SETTINGS = {
    "strict": "lookahead=false",
    "lookahead": "lookahead=true",
    "multi-pass": "multi_pass=true",
    "answers-only": "proposition_loss_weight=0",
}
TABLES = {"reading": ["strict", "lookahead", "multi-pass"], "questions": ["strict", "answers-only"]}
SCORES = ("proposition_accuracy", "proposition_macro_f1", "proposition_f1_true", "answer_accuracy")
GENERATED_STORIES = 600


def run(args: Namespace, setting: str, seed: int) -> Scores:
    folder = args.output_dir / f"breakpoint-claims-{setting}-{seed}"
    train_file, test_file = babi_files(args.data, task=2)
    precision = ["--bf16"] if args.bf16 else []
    flags = ["--config_overrides", SETTINGS[setting], "--extra_examples", GENERATED_STORIES, "--seed", seed]
    validation = trained(folder, "breakpoint-babi-cpu.yaml", "--train_file", train_file, *flags, *precision)
    test = evaluated(folder, "test", test_file, "--batch_size", 4, *precision)
    scores = {name: test[name] for name in SCORES}
    scores["train_seconds"] = validation["train_seconds"]
    return scores


def main() -> None:
    flags = parser(__doc__, bf16=True, seeds=True)
    flags.add_argument("--tables", nargs="+", choices=list(TABLES), default=list(TABLES))
    args = flags.parse_args()
    for name in args.tables:
        table = {}
        for setting in TABLES[name]:
            table[setting] = over_seeds(partial(run, args, setting), args.seeds)
        write_table(args.output_dir / f"breakpoint-{name}.json", table)


if __name__ == "__main__":
    main()
