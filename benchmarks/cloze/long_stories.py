"""bAbI's tasks 1, 2 and 3 among tales, as in BABILong: accuracy against length, for MAGE and a plain GRU.

One model of each kind learns the three tasks among the training tales. Both then answer the same test questions,
among the validation tales. Writes `long-stories.png`.
"""

import json
import random
from pathlib import Path
from typing import Any

from matplotlib import pyplot
from transformers import pipeline

from benchmarks.data_files import babi_files
from benchmarks.runs import parser, print_row, trained
from edgewise.data_builders import DistractorText, build_dataset

TASKS = (1, 2, 3)
CELL_NAMES = {"mage": "MAGE", "gru": "GRU"}
DEFAULT_SIZES = ["0=1000", "1000=200", "4000=100", "16000=100", "100000=30"]


def trained_folder(data: Path, output_dir: Path, cell: str) -> Path:
    folder = output_dir / f"babilong-{cell}"
    flags = ["--distractor_text", data / "tales/train.txt.gz", "--config_overrides", f"cell={cell}"]
    train_files = [babi_files(data, task)[0] for task in TASKS]
    print_row({"cell": cell, **trained(folder, "mage-babilong.yaml", "--train_file", *train_files, *flags)})
    return folder


def accuracies(
    readers: dict[str, Any], test_file: Path, prose: DistractorText, num_words: int, num_questions: int
) -> dict[str, float]:
    """Each reader's, on one seeded sample. The readers differ only in their cell, so a story is linked once."""
    first_reader = next(iter(readers.values()))
    config = first_reader.model.config
    rows = build_dataset("mage", test_file, config=config)
    rng = random.Random(0)
    num_right = dict.fromkeys(readers, 0)
    for index in rng.sample(range(len(rows)), num_questions):
        example = first_reader.processor.add_structure(prose.scatter(rows[index], num_words, rng), config)
        for cell, read in readers.items():
            num_right[cell] += read(example)["answer"].lower() == example["answer"]
    return {cell: round(count / num_questions, 3) for cell, count in num_right.items()}


def plot(rows: list[dict[str, Any]], file: Path) -> None:
    figure, panels = pyplot.subplots(1, len(TASKS), figsize=(9, 2.8), sharey=True, layout="constrained")
    lengths = sorted({row["words"] for row in rows})
    for task, panel in zip(TASKS, panels, strict=True):
        task_rows = sorted((row for row in rows if row["task"] == task), key=lambda row: row["words"])
        for cell, name in CELL_NAMES.items():
            if cell in task_rows[0]:
                panel.plot(lengths, [row[cell] for row in task_rows], marker="o", label=name)
        panel.set_xscale("symlog", linthresh=1000, linscale=0.6)
        panel.set_xticks(lengths, [f"{words / 1000:g}" for words in lengths])
        panel.set(title=f"Task {task}", xlabel="Thousands of words of prose", ylim=(0, 1.04))
    panels[0].set_ylabel("Accuracy")
    panels[0].legend()
    figure.savefig(file, dpi=110)


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--cells", nargs="+", choices=list(CELL_NAMES), default=list(CELL_NAMES))
    flags.add_argument("--sizes", nargs="+", default=DEFAULT_SIZES, help="words of prose=questions a task")
    flags.add_argument("--tales", choices=["validation", "train"], default="validation")
    args = flags.parse_args()
    readers = {}
    for cell in args.cells:
        readers[cell] = pipeline("cloze", model=str(trained_folder(args.data, args.output_dir, cell)))
    prose = DistractorText.read(args.data / f"tales/{args.tales}.txt.gz")

    rows = []
    for size in args.sizes:
        num_words, num_questions = map(int, size.split("="))
        for task in TASKS:
            result_file = args.output_dir / f"babilong-{'-'.join(args.cells)}-{args.tales}-{task}-{size}.json"
            if not result_file.exists():
                scores = accuracies(readers, babi_files(args.data, task)[1], prose, num_words, num_questions)
                row = {"task": task, "words": num_words, "questions": num_questions, **scores}
                result_file.write_text(json.dumps(row))
            rows.append(json.loads(result_file.read_text()))
            print_row(rows[-1])
    plot(rows, args.output_dir / "long-stories.png")


if __name__ == "__main__":
    main()
