"""`edgewise ask` on documents that the reader was not trained on, each asked through an index of its own.

The baseline has no training: our search, the same reranker, and Flan-T5-base writing freely from the best three
passages. Results are kept question by question, so a run can be stopped and taken up again.
"""

import json
import random
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from statistics import fmean, median

import numpy as np
from transformers import pipeline

import edgewise.modeling  # noqa: F401 (registers the pipeline)
from benchmarks.multi_hop.document_sets import SETS, Folder, Question, indexed, load_split
from benchmarks.multi_hop.ready_made import RIGHT_FROM_F1, auroc
from benchmarks.multi_hop.systems import Result, SearchAndWrite
from benchmarks.runs import parser, print_row
from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import answer_match
from edgewise.workflows.retrieval.document_index import DocumentIndex

# Left out: what must be computed, and the claims that training has seen.
UNSCORED_KINDS = ("arithmetic", "count")
SEEN_CLAIM = "claim"
YES_NO_KINDS = ("yesno", "silent", "claim", "held-out claim")
HIGH_SCORE = 0.9

System = Callable[[DocumentIndex, str], Result]
Scored = list[tuple[Question, Result]]


def ready_made(checkpoint: str | None, dtype: str) -> System:
    reader = pipeline("multi-hop-qa", model=checkpoint, dtype=dtype)

    def ask(index: DocumentIndex, question: str) -> Result:
        result = reader({"question": question}, retriever=index.search)
        return {"answer": result["answer"], "score": result["score"]}

    return ask


def sample(name: str, split: str, size: int | None, data: Path) -> list[tuple[Folder, Question]]:
    """A seeded sample, in the order of its documents."""
    left_out = (*UNSCORED_KINDS, SEEN_CLAIM) if split == "test" else UNSCORED_KINDS
    folders = load_split(name, split, data)
    asked = [(folder, question) for folder in folders for question in folder.questions if question.kind not in left_out]
    numbers = random.Random(0).sample(range(len(asked)), len(asked))[:size]
    return [asked[number] for number in sorted(numbers)]


def results_of(system: Callable[[], System], asked: list[tuple[Folder, Question]], file: Path, parent: Path) -> Scored:
    results = dict(map(json.loads, file.read_text(encoding="utf-8").splitlines())) if file.exists() else {}
    indexes: dict[str, DocumentIndex] = {}
    for folder, question in asked:
        key = f"{folder.name}: {question.text}"
        if key not in results:
            if folder.name not in indexes:
                indexes = {folder.name: indexed(folder, parent)}
            results[key] = system()(indexes[folder.name], question.text)
            with file.open("a", encoding="utf-8") as stream:
                print(json.dumps([key, results[key]]), file=stream)
    return [(question, results[f"{folder.name}: {question.text}"]) for folder, question in asked]


def answer_f1(question: Question, result: Result) -> float:
    """Of the words. A decline has 0, unless the documents do not say."""
    if not question.answer or not result["answer"]:
        return float(question.answer == result["answer"])
    return answer_match(result["answer"], question.answer).f1


def macro_f1(gold: list[str], predicted: list[str]) -> float:
    """Over yes, no and not said."""
    scores = []
    for label in ("yes", "no", ""):
        num_right = sum(ours == theirs == label for ours, theirs in zip(predicted, gold, strict=True))
        scores.append(2 * num_right / max(1, gold.count(label) + predicted.count(label)))
    return fmean(scores)


def figures(scored: Scored) -> Iterator[tuple[str, float]]:
    opened = [(question, result) for question, result in scored if question.kind not in YES_NO_KINDS]
    closed = [(question.answer, result["answer"]) for question, result in scored if question.kind in YES_NO_KINDS]
    if answerable := [(question, result) for question, result in opened if question.answer]:
        yield "answer F1", fmean(answer_f1(*pair) for pair in answerable)
        yield "declined", fmean(not result["answer"] for _, result in answerable)
        yield "median words", median(len(result["answer"].split()) for _, result in answerable if result["answer"])
    if unanswerable := [result for question, result in opened if not question.answer]:
        yield "unanswerable declined", fmean(not result["answer"] for result in unanswerable)
    if closed:
        yield "yes/no macro F1", macro_f1([gold for gold, _ in closed], [answer for _, answer in closed])
        yield "silent declined", fmean(not answer for gold, answer in closed if not gold)
        yield "spoken right", fmean(answer == gold for gold, answer in closed if gold)


def score_figures(scored: Scored) -> Iterator[tuple[str, float]]:
    """Of the answers that were given."""
    given = [(question, result) for question, result in scored if result["answer"] and "score" in result]
    if not given:
        return
    scores = np.array([result["score"] for _, result in given])
    is_right = np.array([answer_f1(*pair) >= RIGHT_FROM_F1 for pair in given])
    yield "AUROC", auroc(scores, is_right)
    yield "scoring 0.9 or more", fmean(scores >= HIGH_SCORE)
    if (scores >= HIGH_SCORE).any():
        yield "right of those", is_right[scores >= HIGH_SCORE].mean()


def main() -> None:
    flags = parser(__doc__, dtype=True)
    flags.add_argument("sets", nargs="*", default=list(SETS), help="NAME, or NAME=SIZE for a sample")
    flags.add_argument("--split", choices=["test", "validation"], default="test")
    flags.add_argument("--systems", nargs="+", choices=["ready-made", "baseline"], default=["ready-made", "baseline"])
    flags.add_argument("--model", help="a checkpoint; the ready-made reader otherwise")
    args = flags.parse_args()
    folder = args.output_dir / f"ask-documents-{args.dtype}"
    folder.mkdir(parents=True, exist_ok=True)
    systems: dict[str, Callable[[], System]] = {
        "ready-made": cache(lambda: ready_made(args.model, args.dtype)),
        "baseline": cache(lambda: SearchAndWrite(args.dtype)),
    }

    for system in args.systems:
        pooled: Scored = []
        for name, _, size in (each.partition("=") for each in args.sets):
            asked = sample(name, args.split, int(size) if size else None, args.data)
            scored = results_of(systems[system], asked, folder / f"{system}.jsonl", args.output_dir / "documents")
            rounded = {figure: round(float(value), 3) for figure, value in [*figures(scored), *score_figures(scored)]}
            print_row({"system": system, "set": name, "questions": len(scored), **rounded})
            pooled += scored
        print_row({"system": system, "set": "all", **{name: round(float(v), 3) for name, v in score_figures(pooled)}})


if __name__ == "__main__":
    main()
