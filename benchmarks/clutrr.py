"""CLUTRR with and without the constraint loss, beside always giving the training set's commonest answer and label."""

import json
from collections import Counter

from runs import evaluated, parser, trained

from edgewise.data_builders import build_dataset

SETTINGS = {
    "recipe": "",
    "no-constraints": "--config_overrides constraint_loss_weight=0",
    "memory-head": "--config_overrides head=memory,train_propositions=16,true_weight=2,answer_loss_weight=1 "
    "--extra_examples 0 --learning_rate 3e-3 --num_train_epochs 2",
}


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--settings", nargs="+", choices=list(SETTINGS), default=list(SETTINGS))
    given = flags.parse_args()
    train_file, test_files = given.data / "clutrr/1.2,1.3_train.csv.gz", sorted(given.data.glob("clutrr/*_test.csv.gz"))
    for setting in given.settings:
        folder = given.output_dir / f"clutrr-{setting}"
        trained(folder, "breakpoint-clutrr-cpu.yaml", "--train_file", train_file, *SETTINGS[setting].split())
        print(json.dumps({"setting": setting, **evaluated(folder, "test", *test_files)}), flush=True)

    train, test = (
        [row["stories"][0] for row in build_dataset("breakpoint", files)] for files in (train_file, test_files)
    )
    commonest = Counter(story["questions"][0]["answer"] for story in train).most_common(1)[0][0]
    totals = Counter(story["questions"][0]["kind"] for story in test)
    right = Counter(story["questions"][0]["kind"] for story in test if story["questions"][0]["answer"] == commonest)
    labels = Counter(label for story in test for row in story["labels"] for label in row if label >= 0)
    baseline = {kind: round(right[kind] / total, 3) for kind, total in totals.items()}
    print(json.dumps({"majority answer": baseline, "majority label": max(labels.values()) / labels.total()}))


if __name__ == "__main__":
    main()
