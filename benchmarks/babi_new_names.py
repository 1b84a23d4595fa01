"""bAbI task 2 with the test's people renamed to names that no training story has, for MAGE and for beliefs."""

from collections import Counter
from itertools import chain
from pathlib import Path

from runs import babi_files, evaluated, parser, print_row, trained

from edgewise.data_builders import build_dataset
from edgewise.metrics.proposition_scores.proposition_scoring import LABELS, PropositionTally

NEW_NAMES = {"Mary": "Ngozi", "John": "Tadeusz", "Sandra": "Xiomara", "Daniel": "Kwabena"}
RUNS = {
    "babi-2-mage-0": ["mage-babi.yaml"],
    "beliefs": ["breakpoint-babi-cpu.yaml"],
    "beliefs-paper-head": ["breakpoint-babi-cpu.yaml", "--config_overrides", "head=paper"],
}


def write_renamed(test_file: Path, output_dir: Path) -> Path:
    text = test_file.read_text()
    for old_name, new_name in NEW_NAMES.items():
        text = text.replace(old_name, new_name)
    output_dir.mkdir(parents=True, exist_ok=True)
    renamed_file = output_dir / "qa2_renamed.txt"
    renamed_file.write_text(text)
    return renamed_file


def print_majority_baseline(test_file: Path) -> None:
    tables = [stories[0]["labels"] for stories in build_dataset("breakpoint", test_file)["stories"]]
    counts: Counter[int] = Counter()
    for table in tables:
        counts.update(chain.from_iterable(table))
    majority = LABELS[max(counts, key=counts.__getitem__)]

    tally = PropositionTally()
    for table in tables:
        predictions = []
        references = []
        for row in table:
            predictions.append([majority] * len(row))
            references.append([LABELS[label] for label in row])
        tally.add(predictions, references)
    print_row({"run": f"always {majority}", **tally.scores()})


def main() -> None:
    args = parser(__doc__).parse_args()
    train_file, test_file = babi_files(args.data, task=2)
    renamed_file = write_renamed(test_file, args.output_dir)
    for name, (recipe, *flags) in RUNS.items():
        folder = args.output_dir / name
        validation = trained(folder, recipe, "--train_file", train_file, *flags)
        test = evaluated(folder, "test", test_file)
        renamed = evaluated(folder, "new-names", renamed_file)
        print_row({"run": name, "train_seconds": validation["train_seconds"], "test": test, "new names": renamed})
    print_majority_baseline(test_file)


if __name__ == "__main__":
    main()
