"""The ready-made multi-hop reader on four data sets, beside an untrained reranker with a SQuAD reader.

Results are kept question by question, so a run can be stopped, and a sample can be enlarged later.
"""

import json
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch

from benchmarks.multi_hop.question_sets import Question, load_sets
from benchmarks.multi_hop.systems import Backbone, ReadyMade, RerankAndRead, Result
from benchmarks.runs import parser, print_row
from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import Entry, answer_match, mean_scores, question_scores

SYSTEMS = {"ready-made": ReadyMade, "baseline": RerankAndRead, "backbone": Backbone}
SETS = ["hotpotqa", "untitled", "yes-no", "removed", "2wiki", "musique", "squad2"]
BATCH_SIZE = 10
RIGHT_FROM_F1 = 0.5
NUM_CALIBRATION_BINS = 5

Scored = list[tuple[Question, Result]]


def results_of(system: Callable[[], Any], questions: list[Question], file: Path) -> Scored:
    results = {}
    if file.exists():
        results = dict(map(json.loads, file.read_text(encoding="utf-8").splitlines()))
    pending = [question for question in questions if question["id"] not in results]
    for first in range(0, len(pending), BATCH_SIZE):
        batch = pending[first : first + BATCH_SIZE]
        with torch.inference_mode():
            batch_results = system()(batch)
        with file.open("a", encoding="utf-8") as stream:
            for question, result in zip(batch, batch_results, strict=True):
                results[question["id"]] = result
                print(json.dumps([question["id"], result]), file=stream)
    return [(question, results[question["id"]]) for question in questions]


def answer_f1(question: Question, result: Result) -> float:
    return max((answer_match(result["answer"], answer).f1 for answer in question["answers"]), default=0.0)


def squad_f1(question: Question, result: Result) -> float:
    return float(not question["answers"]) if result["declines"] else answer_f1(question, result)


def auroc(scores: Any, is_right: Any) -> float:
    """The probability that a right answer scores above a wrong one."""
    differences = scores[is_right][:, None] - scores[~is_right]
    return float(np.mean((differences > 0) + 0.5 * (differences == 0)))


def calibration_error(scores: Any, is_right: Any) -> float:
    """The mean gap between score and accuracy, over bins of equal size."""
    bins = np.array_split(scores.argsort(), NUM_CALIBRATION_BINS)
    return fmean(abs(scores[rows].mean() - is_right[rows].mean()) for rows in bins)


def figures(name: str, scored: Scored) -> Iterator[tuple[str, float]]:
    yield "declined", fmean(result["declines"] for _, result in scored)
    if name == "removed":
        return
    if name.startswith("squad2"):
        yield "F1", fmean(squad_f1(*pair) for pair in scored)
        return

    f1 = np.array([answer_f1(*pair) for pair in scored])
    yield "answer F1", f1.mean()
    if name in ("hotpotqa", "untitled", "2wiki"):
        rows = []
        for question, result in scored:
            predicted = Entry(result["answer"], frozenset(map(tuple, result["facts"])))
            rows.append(question_scores(predicted, Entry(question["answers"][0], frozenset(question["facts"]))))
        means = mean_scores(rows)
        yield "support F1", means["sp_f1"]
        yield "joint F1", means["joint_f1"]
    if name == "musique":
        hops = np.array([question["hops"] for question, _ in scored])
        for count in np.unique(hops):
            yield f"{count} hops ({np.sum(hops == count)})", f1[hops == count].mean()
    if name != "yes-no":
        scores = np.array([result["score"] for _, result in scored])
        yield "AUROC", auroc(scores, f1 >= RIGHT_FROM_F1)
        yield "AUROC, exact match", auroc(scores, f1 == 1)
        yield "calibration error", calibration_error(scores, f1 >= RIGHT_FROM_F1)


def pooled_auroc(scored: Scored) -> float:
    """Any answer to a question that has none is wrong."""
    scores = np.array([result["score"] for _, result in scored])
    return auroc(scores, np.array([answer_f1(*pair) >= RIGHT_FROM_F1 for pair in scored]))


def main() -> None:
    flags = parser(__doc__, dtype=True)
    flags.add_argument("sets", nargs="*", default=SETS, help="NAME, or NAME=SIZE for a sample")
    flags.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    flags.add_argument("--model", default="multi-hop-qa")
    args = flags.parse_args()
    folder = args.output_dir / f"multi-hop-{args.dtype}"
    folder.mkdir(parents=True, exist_ok=True)
    sets = load_sets(args.data)

    for system_name in args.systems:
        system = cache(lambda name=system_name: SYSTEMS[name](args.model, args.dtype, folder))
        by_set = {}
        for sample in args.sets:
            name, _, size = sample.partition("=")
            if system_name == "backbone" and not name.startswith("squad2"):
                continue
            scored = results_of(system, sets[name][: int(size) if size else None], folder / f"{system_name}.jsonl")
            rounded = {figure: round(float(value), 3) for figure, value in figures(name, scored)}
            print_row({"system": system_name, "set": name, "questions": len(scored), **rounded})
            by_set[name] = scored
        if "hotpotqa" in by_set and "removed" in by_set:
            pooled = pooled_auroc(by_set["hotpotqa"] + by_set["removed"])
            print_row({"system": system_name, "set": "hotpotqa and removed", "AUROC": round(pooled, 3)})


if __name__ == "__main__":
    main()
