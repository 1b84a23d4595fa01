"""bAbI task 2 with the test's people renamed to names that no training story has, for MAGE and for beliefs."""

from pathlib import Path

from benchmarks.beliefs.baselines import baseline_scores, last_mention
from benchmarks.data_files import babi_files
from benchmarks.runs import evaluated, parser, print_row, trained

NEW_NAMES = {"Mary": "Ngozi", "John": "Tadeusz", "Sandra": "Xiomara", "Daniel": "Kwabena"}
RUNS = {
    "mage": ["mage-babi.yaml"],
    "beliefs": ["breakpoint-memory-babi-cpu.yaml"],
}


def write_renamed(test_file: Path, output_dir: Path) -> Path:
    text = test_file.read_text()
    for old_name, new_name in NEW_NAMES.items():
        text = text.replace(old_name, new_name)
    output_dir.mkdir(parents=True, exist_ok=True)
    renamed_file = output_dir / "qa2_renamed.txt"
    renamed_file.write_text(text)
    return renamed_file


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--runs", nargs="+", choices=list(RUNS), default=list(RUNS))
    args = flags.parse_args()
    train_file, test_file = babi_files(args.data, task=2)
    renamed_file = write_renamed(test_file, args.output_dir)
    for name in args.runs:
        recipe, *settings = RUNS[name]
        folder = args.output_dir / name
        validation = trained(folder, recipe, "--train_file", train_file, *settings)
        test = evaluated(folder, "test", test_file)
        renamed = evaluated(folder, "new-names", renamed_file)
        print_row({"run": name, "train_seconds": validation["train_seconds"], "test": test, "new names": renamed})
    print_row(baseline_scores([test_file], last_mention))


if __name__ == "__main__":
    main()
