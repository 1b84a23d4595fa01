"""CLUTRR with and without the constraint loss, beside always giving the training set's commonest answer and label."""

import json
from collections import Counter

from runs import evaluated, parser, trained

from edgewise.data_builders import build_dataset


def main() -> None:
    given = parser(__doc__).parse_args()
    train_file, test_files = given.data / "clutrr/1.2,1.3_train.csv.gz", sorted(given.data.glob("clutrr/*_test.csv.gz"))
    for weight in (0.2, 0):
        folder = given.output_dir / f"clutrr-constraints-{weight}"
        overrides = ["--config_overrides", f"constraint_loss_weight={weight}"]
        trained(folder, "breakpoint-clutrr-cpu.yaml", "--train_file", train_file, *overrides)
        print(json.dumps({"constraint_loss_weight": weight, **evaluated(folder, "test", *test_files)}), flush=True)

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
