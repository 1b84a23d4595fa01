"""bAbI task 2 with the test's people renamed to names that no training story has, for MAGE and for beliefs."""

import json
import re
from collections import Counter

from runs import evaluated, parser, trained

from edgewise.data_builders import build_dataset
from edgewise.metrics.proposition_scores.proposition_scoring import LABELS, PropositionTally

NEW_NAMES = {"Mary": "Ngozi", "John": "Tadeusz", "Sandra": "Xiomara", "Daniel": "Kwabena"}


def main() -> None:
    given = parser(__doc__).parse_args()
    train_file, test_file = (given.data / f"babi/qa2_two-supporting-facts_{split}.txt" for split in ("train", "test"))
    renamed = given.output_dir / "qa2_renamed.txt"
    renamed.parent.mkdir(parents=True, exist_ok=True)
    renamed.write_text(re.sub("|".join(NEW_NAMES), lambda name: NEW_NAMES[name[0]], test_file.read_text()))
    for name, recipe, flags in [
        ("babi-2-mage-0", "mage-babi.yaml", []),
        ("beliefs", "breakpoint-babi-cpu.yaml", []),
        ("beliefs-paper-head", "breakpoint-babi-cpu.yaml", ["--config_overrides", "head=paper"]),
    ]:
        folder = given.output_dir / name
        seconds = trained(folder, recipe, "--train_file", train_file, *flags)["train_seconds"]
        scores = {"test": evaluated(folder, "test", test_file), "new names": evaluated(folder, "new-names", renamed)}
        print(json.dumps({"run": name, "train_seconds": seconds, **scores}), flush=True)

    tables = [stories[0]["labels"] for stories in build_dataset("breakpoint", test_file)["stories"]]
    majority, tally = (
        Counter(label for table in tables for row in table for label in row).most_common(1)[0][0],
        PropositionTally(),
    )
    for table in tables:
        tally.add([[LABELS[majority]] * len(row) for row in table], [[LABELS[label] for label in row] for row in table])
    print(json.dumps({"run": f"always {LABELS[majority]}", **tally.scores()}))


if __name__ == "__main__":
    main()
