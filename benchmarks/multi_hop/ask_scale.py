"""What indexing and a question cost over 1,000 passages and over 100,000.

The first 1,000 are the paragraphs of HotpotQA's first dev questions, and each further one is three sentences drawn from
its other paragraphs. So that all can have a vector, the embedding model is cut down to its word embeddings: the vectors
keep their width, and the layers' time is left out. With a release's folder on PYTHONPATH, it times that release.
"""

import inspect
import json
import random
import resource
import statistics
import time
from pathlib import Path
from typing import Any

from transformers import AutoModel, AutoTokenizer, pipeline

import edgewise.modeling  # noqa: F401 (registers the pipeline)
from benchmarks.data_files import hotpotqa_dev
from benchmarks.runs import parser, print_row
from benchmarks.timing import cpu_seconds
from edgewise.workflows import index_documents

SIZES = (1_000, 100_000)
PASSAGES_PER_FILE = 100
SECONDS_TO_SETTLE = 2  # A fresher file is read again by the next run.


def write_folder(folder: Path, questions: list[dict[str, Any]], size: int) -> Path:
    if folder.exists():
        return folder
    paragraphs = list({title: sentences for row in questions for title, sentences in row["context"]}.items())
    records = [{"title": title, "text": "".join(sentences)} for title, sentences in paragraphs[: SIZES[0]]]
    others = [sentence.strip() for _, sentences in paragraphs[SIZES[0] :] for sentence in sentences]
    generator = random.Random(0)
    for number in range(len(records), size):
        records.append({"title": f"Note {number}", "text": " ".join(generator.sample(others, 3))})
    folder.mkdir(parents=True)
    for start in range(0, size, PASSAGES_PER_FILE):
        lines = map(json.dumps, records[start : start + PASSAGES_PER_FILE])
        (folder / f"{start}.jsonl").write_text("\n".join(lines))
    time.sleep(SECONDS_TO_SETTLE)
    return folder


def embedding_options(folder: Path) -> dict[str, Any]:
    """None for a release that searches by words alone."""
    parameter = inspect.signature(index_documents).parameters.get("embedding_model")
    if parameter is None:
        return {}
    if not folder.exists():
        AutoModel.from_pretrained(parameter.default, num_hidden_layers=0).save_pretrained(folder)
        AutoTokenizer.from_pretrained(parameter.default).save_pretrained(folder)
    return {"embedding_model": folder, "max_embedded": max(SIZES)}


def peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--questions", type=int, default=10)
    args = flags.parse_args()
    questions = hotpotqa_dev(args.data)
    folders = {size: write_folder(args.output_dir / f"ask-scale/{size}", questions, size) for size in SIZES}
    options = embedding_options(args.output_dir / "ask-scale/embedder")

    indexes = {}
    for size, folder in folders.items():
        row: dict[str, float] = {"passages": size, "peak MB before": peak_megabytes()}
        runs = {"words": options and {"embedding_model": None}, "vectors": options, "unchanged": options}
        for name, settings in runs.items():
            start = time.process_time()
            indexes[size] = index_documents(folder, **settings)
            row[f"CPU seconds, {name}"] = round(time.process_time() - start, 2)
        print_row(row | {"peak MB": peak_megabytes()})

    reader = pipeline("multi-hop-qa", dtype="float32")  # As the release runs.

    def seconds_to_answer(question: str, size: int) -> float:
        return cpu_seconds(lambda: reader({"question": question}, retriever=indexes[size].search))

    seconds_to_answer("Who warms up the reader?", SIZES[0])
    turns = [[seconds_to_answer(row["question"], size) for size in SIZES] for row in questions[: args.questions]]
    for size, seconds in zip(SIZES, zip(*turns, strict=True), strict=True):
        print_row({"passages": size, "CPU seconds a question": round(statistics.fmean(seconds), 3)})


if __name__ == "__main__":
    main()
