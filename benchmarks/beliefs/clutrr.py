"""CLUTRR with and without the constraint loss, beside always giving the training set's commonest answer and label."""

from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Any

from benchmarks.runs import evaluated, parser, print_row, trained
from edgewise.data_builders import build_dataset
from edgewise.modeling.breakpoint.configuration_breakpoint import NO_LABEL

SETTINGS = {
    "recipe": "",
    "no-constraints": "--config_overrides constraint_loss_weight=0",
    "memory-head": "--config_overrides head=memory,train_propositions=16,true_weight=2,answer_loss_weight=1 "
    "--extra_examples 0 --learning_rate 3e-3 --num_train_epochs 2",
}


def read_stories(files: list[Path]) -> list[dict[str, Any]]:
    return [row["stories"][0] for row in build_dataset("breakpoint", files)]


def majority_baseline(train_stories: list[dict[str, Any]], test_stories: list[dict[str, Any]]) -> dict[str, Any]:
    answer_counts = Counter(story["questions"][0]["answer"] for story in train_stories)
    commonest_answer = max(answer_counts, key=answer_counts.__getitem__)

    num_asked: Counter[str] = Counter()
    num_right: Counter[str] = Counter()
    label_counts: Counter[int] = Counter()
    for story in test_stories:
        question = story["questions"][0]
        num_asked[question["kind"]] += 1
        num_right[question["kind"]] += question["answer"] == commonest_answer
        label_counts.update(chain.from_iterable(story["labels"]))
    del label_counts[NO_LABEL]

    accuracy_by_kind = {kind: round(num_right[kind] / count, 3) for kind, count in num_asked.items()}
    return {"majority answer": accuracy_by_kind, "majority label": max(label_counts.values()) / label_counts.total()}


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--settings", nargs="+", choices=list(SETTINGS), default=list(SETTINGS))
    args = flags.parse_args()
    train_file = args.data / "clutrr/1.2,1.3_train.csv.gz"
    test_files = sorted(args.data.glob("clutrr/*_test.csv.gz"))
    for setting in args.settings:
        folder = args.output_dir / f"clutrr-{setting}"
        trained(folder, "breakpoint-clutrr-cpu.yaml", "--train_file", train_file, *SETTINGS[setting].split())
        print_row({"setting": setting, **evaluated(folder, "test", *test_files)})
    print_row(majority_baseline(read_stories([train_file]), read_stories(test_files)))


if __name__ == "__main__":
    main()
