"""A question over 100,000 indexed paragraphs, over the same question over 1,000, in CPU time.

The paragraphs are those of the HotpotQA samples, repeated under new titles. Each size is written as a file a paragraph
and as ten files. Two costs are compared: the whole command, and one question to an index and a reader that are open.
"""

import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

from paragraph_folders import paragraphs_of, read_questions, write_folder
from runs import COMMAND_SCRIPT, parser, print_row
from transformers import pipeline

import edgewise.modeling  # noqa: F401 (registers the pipeline)
from edgewise.modeling.common.checkpoints.ready_made import resolve_checkpoint
from edgewise.workflows import index_documents
from edgewise.workflows.retrieval.answering import answer_question

SMALL = 1_000
LARGE = 100_000
NUM_LARGE_FILES = 10


def repeated(paragraphs: dict[str, str]) -> Iterator[tuple[str, str]]:
    yield from paragraphs.items()
    for copy in count(2):
        for title, text in paragraphs.items():
            yield f"{title} {copy}", text


def command_seconds(folder: Path, model: str, question: str) -> float:
    command = [sys.executable, "-c", COMMAND_SCRIPT, "ask", str(folder), "--model", model, "--question", question]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(folder: Path, model: str, reader: Any, questions: list[str], rounds: int) -> dict[str, float]:
    seconds = {}
    start = time.process_time()
    index_documents(folder)
    seconds["first indexing"] = time.process_time() - start  # Unless an earlier run has done it.
    index_documents(folder)  # Files that had only just been written are read once more.

    start = time.process_time()
    index = index_documents(folder)
    seconds["check for changes"] = time.process_time() - start

    start = time.process_time()
    for question in questions:
        answer_question(reader, index, question)
    seconds["question"] = (time.process_time() - start) / len(questions)
    seconds["command"] = statistics.fmean(command_seconds(folder, model, question) for question in questions[:rounds])
    return {name: round(value, 3) for name, value in seconds.items()}


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--model", default="multi-hop-qa")
    flags.add_argument("--questions", type=int, default=10)
    flags.add_argument("--rounds", type=int, default=3, help="runs of the whole command")
    args = flags.parse_args()
    examples = read_questions(args.data, "train") + read_questions(args.data, "dev")
    paragraphs = paragraphs_of(examples)
    questions = [example["question"] for example in examples[: args.questions]]  # Their paragraphs are in both sizes.
    reader = pipeline("multi-hop-qa", model=resolve_checkpoint(args.model))
    reader({"question": questions[0], "context": examples[0]["context"]})  # A warm-up.

    for layout in ("small-files", "large-files"):
        seconds = {}
        for size in (SMALL, LARGE):
            paragraphs_per_file = 1 if layout == "small-files" else size // NUM_LARGE_FILES
            folder = args.output_dir / f"ask-{layout}-{size}"
            write_folder(folder, islice(repeated(paragraphs), size), paragraphs_per_file)
            seconds[size] = measure(folder, args.model, reader, questions, args.rounds)
        ratios = {name: round(seconds[LARGE][name] / seconds[SMALL][name], 2) for name in ("command", "question")}
        print_row({"layout": layout, "100,000 / 1,000": ratios, "seconds": seconds})


if __name__ == "__main__":
    main()
