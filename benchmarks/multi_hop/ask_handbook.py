"""`edgewise ask` on a staff handbook of 246 Markdown pages, with questions as an employee would put them.

The pages are 18F's (18F/handbook at 1e49556, CC0). The 40 questions are model-written and model-labelled, and the pages
answer 36 of them. An answer is right if it has at most 60 words and holds three quarters of the words of one accepted
form, without case or articles. For a yes/no question, its first word must be the gold one.

The baseline has no training: our search, the same reranker, and Flan-T5-base writing freely from the best passages.
"""

import json
import re
import statistics
import tarfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tqdm import tqdm
from transformers import pipeline

import edgewise.modeling  # noqa: F401 (registers the pipeline)
from benchmarks.multi_hop.systems import SearchAndWrite
from benchmarks.runs import parser, print_row
from edgewise.workflows import index_documents
from edgewise.workflows.retrieval.answering import search_and_read

MAX_ANSWER_WORDS = 60
MIN_SHARE_OF_GOLD_WORDS = 0.75
ARTICLES = ("a", "an", "the")
OUTCOMES = ("right", "wrong", "declined")


def unpacked(archive: Path, folder: Path) -> Path:
    if not (folder / "pages").exists():
        with tarfile.open(archive) as pages:
            pages.extractall(folder, filter="data")
    return folder / "pages"


def words_of(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in ARTICLES]


def holds(answer: str, gold: str, kind: str) -> bool:
    answer_words = words_of(answer)
    gold_words = words_of(gold)
    if kind == "yesno":
        return answer_words[:1] == gold_words[:1]
    num_held = sum(word in answer_words for word in gold_words)
    return len(answer.split()) <= MAX_ANSWER_WORDS and num_held >= MIN_SHARE_OF_GOLD_WORDS * len(gold_words)


def outcome_of(answer: str, question: dict[str, Any]) -> str:
    if not answer:
        return "declined"
    return "right" if any(holds(answer, gold, question["kind"]) for gold in question["answers"]) else "wrong"


def run(answer_to: Callable[[str], str], questions: list[dict[str, Any]], answers_file: Path) -> dict[str, Any]:
    """Count the outcomes. Each answer is also written to `answers_file`, to be read."""
    answerable: Counter[str] = Counter()
    unanswerable: Counter[str] = Counter()
    lengths = []
    start = time.process_time()
    with answers_file.open("w", encoding="utf-8") as stream:
        for question in tqdm(questions):
            answer = answer_to(question["question"])
            outcome = outcome_of(answer, question)
            counts = answerable if question["answers"] else unanswerable
            counts[outcome] += 1
            lengths += [len(answer.split())] if answer else []
            print(json.dumps(question | {"answer": answer, "outcome": outcome}), file=stream, flush=True)
    return {
        "answerable": {outcome: answerable[outcome] for outcome in OUTCOMES},
        "unanswerable": {"wrong": unanswerable["wrong"], "declined": unanswerable["declined"]},
        "median words": statistics.median(lengths),
        "CPU seconds a question": round((time.process_time() - start) / len(questions), 2),
    }


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--model", help="a checkpoint; the ready-made reader otherwise")
    flags.add_argument("--words_alone", action="store_true", help="leave out the search by meaning")
    args = flags.parse_args()
    lines = (args.data / "handbook/questions.jsonl").read_text("utf-8").splitlines()
    questions = [json.loads(line) for line in lines]
    folder = args.output_dir / "ask-handbook"
    pages = unpacked(args.data / "handbook/pages.tar.gz", folder)
    index = index_documents(pages, embedding_model=None) if args.words_alone else index_documents(pages)
    reader = pipeline("multi-hop-qa", model=args.model)
    baseline = SearchAndWrite("float32")

    systems: dict[str, Callable[[str], str]] = {
        "baseline": lambda question: baseline(index, question)["answer"],
        "ask": lambda question: search_and_read(reader, index, question)["answer"],
    }
    for name, answer_to in systems.items():
        scores = run(answer_to, questions, folder / f"{name}.jsonl")
        print_row({"setting": name, "passages": index.num_passages, **scores})


if __name__ == "__main__":
    main()
