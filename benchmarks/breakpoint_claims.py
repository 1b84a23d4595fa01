"""The Breakpoint paper's claims, on bAbI task 2: that one reading is as good as many, and that beliefs help answers.

Strict reading is compared with the authors' look-ahead too. A run has half of the recipe's generated stories, and
tables share their runs.
"""

from argparse import Namespace
from functools import partial

from claims import Scores, over_seeds, parse, write_table
from runs import evaluated, trained

SETTINGS = {
    "strict": "lookahead=false",
    "lookahead": "lookahead=true",
    "multi-pass": "multi_pass=true",
    "answers-only": "proposition_loss_weight=0",
}
TABLES = {"reading": ["strict", "lookahead", "multi-pass"], "questions": ["strict", "answers-only"]}
SCORES = ("proposition_accuracy", "proposition_macro_f1", "proposition_f1_true", "answer_accuracy")


def run(given: Namespace, setting: str, seed: int) -> Scores:
    folder = given.output_dir / f"breakpoint-claims-{setting}-{seed}"
    train_file, test_file = (given.data / f"babi/qa2_two-supporting-facts_{split}.txt" for split in ("train", "test"))
    precision = ["--bf16"] if given.bf16 else []
    flags = ["--config_overrides", SETTINGS[setting], "--extra_examples", 600, "--seed", seed, *precision]
    validation = trained(folder, "breakpoint-babi-cpu.yaml", "--train_file", train_file, *flags)
    test = evaluated(folder, "test", test_file, "--batch_size", 4, *precision)
    return {name: test[name] for name in SCORES} | {"train_seconds": validation["train_seconds"]}


def main() -> None:
    given = parse(__doc__, TABLES)
    for name in given.tables:
        table = {setting: over_seeds(partial(run, given, setting), given.seeds) for setting in TABLES[name]}
        write_table(given.output_dir / f"breakpoint-{name}.json", table)


if __name__ == "__main__":
    main()
