"""Does a document's structure help GIT? Flan-T5-small with and without those edges, trained alike over several seeds.

Both learn from TAT-QA and ContractNLI together, and read the evidence among the search's best other passages. The
test is on other documents, and on claims that training has not seen. Finished runs are kept in --output_dir.
"""

import json
import random
from argparse import Namespace
from collections import Counter
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np
from scipy.stats import bootstrap
from transformers import TrainingArguments, set_seed

from benchmarks.multi_hop.ask_documents import SEEN_CLAIM, UNSCORED_KINDS, macro_f1
from benchmarks.multi_hop.document_edges import EDGE_HEADS, document_edges
from benchmarks.multi_hop.document_sets import indexed, load_split
from benchmarks.multi_hop.searched import Example, among_results, search_for
from benchmarks.multi_hop.systems import NOT_SAID, YES_NO_OPTIONS
from benchmarks.runs import parser, print_row
from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import answer_match
from edgewise.modeling import GITForMultiHopQA, GITProcessor
from edgewise.workflows import ReaderTrainer

BACKBONE = "google/flan-t5-small"
NUM_DISTRACTORS = {"TAT-QA": 2, "ContractNLI": 1}
GRAPHS = ("none", "git")
SETTINGS: dict[str, Any] = {
    "graph_builder": "none",
    "edge_finder": document_edges,
    "edge_types": list(EDGE_HEADS),
    "edge_heads": list(EDGE_HEADS.values()),
    "git_layers": [4, 5, 6],
    "frozen_layers": 4,
    "use_gold_paragraphs": True,
    "yes_no_instruction": YES_NO_OPTIONS,
    "not_said_text": NOT_SAID,
    "max_answer_tokens": 64,
    "max_answer_items": 8,
    "window": 768,
    "dropout": 0.0,
}


def load_examples(split: str, args: Namespace) -> list[Example]:
    left_out = (*UNSCORED_KINDS, SEEN_CLAIM) if split == "test" else UNSCORED_KINDS
    rng = random.Random(0)
    examples = []
    for name, num_distractors in NUM_DISTRACTORS.items():
        for folder in load_split(name, split, args.data):
            index = indexed(folder, args.output_dir / "documents")
            for question in folder.questions:
                if question.kind not in left_out and (searched := search_for(index, question, name, rng)):
                    examples.append(with_titles_in_text(among_results(searched.complete, num_distractors)))
    return examples


def with_titles_in_text(example: Example) -> Example:
    """An edge finder's places lie in the text. Only answers are scored, so the supporting sentences go."""
    context = [{"text": f"{each['title']}:\n\n{each['text']}", "is_supporting": True} for each in example["context"]]
    return example | {"context": context, "supporting_facts": None}


def answers_after_training(
    graph: str, seed: int, train: list[Example], test: list[Example], args: Namespace
) -> list[str]:
    set_seed(seed)
    model = GITForMultiHopQA.from_backbone(BACKBONE, graph=graph, **SETTINGS)
    model.decoder.lm_head.requires_grad_(False)
    processor = GITProcessor.from_config(model.config)
    arguments = TrainingArguments(
        str(args.output_dir / "document-graph" / "trainer"),
        num_train_epochs=args.epochs,
        learning_rate=5e-4,
        warmup_steps=10,
        train_sampling_strategy="group_by_length",
        save_strategy="no",
        seed=seed,
        bf16=args.bf16,
        use_cpu=args.bf16,
    )
    built = [processor.add_structure(example, model.config) for example in train]
    ReaderTrainer(model=model, args=arguments, train_dataset=built, processing_class=processor).train()
    return [result["answer"] for result in processor.predict(model.eval(), test, handle_impossible_answer=True)]


def kept_answers(file: Path, *run: Any) -> list[str]:
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(answers_after_training(*run)))
    return list(json.loads(file.read_text()))


def score(name: str, gold: list[str], answers: list[str]) -> float:
    if name == "ContractNLI":
        return macro_f1(gold, answers)
    return fmean(answer_match(answer, right).f1 for answer, right in zip(answers, gold, strict=True))


def report(name: str, test: list[Example], runs: dict[str, list[list[str]]]) -> dict[str, Any]:
    """Each graph's mean and deviation over the seeds, and the gain with its 95% interval over questions."""

    def scores(graph: str, rows: Any) -> list[float]:
        return [score(name, [test[row]["answer"] for row in rows], [run[row] for row in rows]) for run in runs[graph]]

    def gain(rows: Any) -> float:
        return fmean(scores("git", rows)) - fmean(scores("none", rows))

    rows = np.array([row for row, example in enumerate(test) if example["source"] == name])
    interval = bootstrap([rows], gain, n_resamples=500, method="percentile", rng=0).confidence_interval
    means = {graph: f"{fmean(scores(graph, rows)):.3f} ± {stdev(scores(graph, rows)):.3f}" for graph in GRAPHS}
    edges = Counter(edge["type"] for row in rows for edge in document_edges("", test[row]["context"]))
    summary = f"{gain(rows):+.3f} [{interval.low:+.3f}, {interval.high:+.3f}]"
    return {"set": name, "questions": len(rows), **means, "gain": summary, "edges": dict(edges)}


def main() -> None:
    flags = parser(__doc__, bf16=True, seeds=True)
    flags.add_argument("--epochs", type=float, default=1)
    args = flags.parse_args()
    train, test = load_examples("train", args), load_examples("test", args)
    runs: dict[str, list[list[str]]] = {graph: [] for graph in GRAPHS}
    for seed in range(args.seeds):
        for graph in GRAPHS:
            file = args.output_dir / "document-graph" / f"{graph}-{args.epochs}-{seed}.json"
            runs[graph].append(kept_answers(file, graph, seed, train, test, args))
    for name in NUM_DISTRACTORS:
        print_row({"training examples": len(train), **report(name, test, runs)})


if __name__ == "__main__":
    main()
