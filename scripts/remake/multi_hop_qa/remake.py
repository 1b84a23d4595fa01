"""Remake the weights of the ready-made `multi-hop-qa` reader.

    PYTHONPATH=. python scripts/remake/multi_hop_qa/remake.py --data DATA

Each slow step keeps its result in --work_dir, so a stopped run goes on where it was. With --only, two runs can work
side by side: on the `adapters` and the `selector`, and then on the held-out `paragraphs` and `documents`, whose answers
the score is fitted to. A run without it then finishes.
"""

import argparse
import copy
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from calibrate import Outcome, calibration_examples, document_outcomes, fit_confidence, paragraph_outcomes
from documents import searched_questions
from mix import Example, load_mix, load_squad
from reading_tasks import reading_tasks
from relevance import RelevanceCache
from settings import READER, untrained_reader
from train_adapters import attach_adapters, train_adapters
from train_citations import labelled_sentences, train_lexical, train_semantic
from train_selector import train_selector, training_items

from benchmarks.multi_hop.searched import Searched
from edgewise.modeling import GITForMultiHopQA, GITProcessor
from edgewise.modeling.common.checkpoints.thin import save_thin_checkpoint

SHIPPED_DIR = Path(__file__).parents[3] / "modeling/ready_made/multi-hop-qa"

Paragraphs = dict[str, list[Example]]
Documents = dict[str, list[Searched]]


def once(file: Path, step: Callable[[], Any]) -> Any:
    """The step's result, from the file if an earlier run of this script wrote it."""
    if not file.exists():
        torch.save(step(), file.with_suffix(".part"))
        file.with_suffix(".part").replace(file)
    return torch.load(file, weights_only=False)


def teach_to_read(model: GITForMultiHopQA, train: Paragraphs, documents: Documents, args: argparse.Namespace) -> None:
    """Train the adapters and the citation head, and merge them into the model."""
    examples = [example for examples in train.values() for example in examples]
    examples += [each.complete for searched in documents.values() for each in searched if each.complete["answer"]]
    lexical = once(
        args.work_dir / "citations.pt",
        lambda: train_lexical(model.citations, labelled_sentences(examples, model.config)),
    )
    model.citations.lexical.load_state_dict(lexical)

    def train_a_copy() -> dict[str, Any]:
        pupil = untrained_reader(args.reader, args.dtype, use_gold_paragraphs=True)
        pupil.citations.lexical.load_state_dict(lexical)
        return train_adapters(pupil, reading_tasks(train, documents, args.data), args.work_dir / "progress.pt")

    adapters = once(args.work_dir / "adapters.pt", train_a_copy)
    adapted = attach_adapters(model)
    model.load_state_dict(adapters["weights"], strict=False)
    for backbone in adapted:
        backbone.merge_and_unload()
    train_semantic(model.citations.requires_grad_(), adapters["sentences"])


def teach_to_select(model: GITForMultiHopQA, train: Paragraphs, documents: Documents, args: argparse.Namespace) -> None:
    assert model.selector is not None
    pupil = copy.deepcopy(model.selector)
    pupil.encoder.to(args.dtype)
    cache = RelevanceCache(args.work_dir / "relevance.jsonl", pupil, GITProcessor.from_config(model.config))
    weights = once(
        args.work_dir / "selector.pt", lambda: train_selector(pupil, training_items(train, documents, cache))
    )
    model.selector.hops.load_state_dict(weights)


def held_out_answers(model: GITForMultiHopQA, held_out: Paragraphs, args: argparse.Namespace) -> list[Outcome]:
    reader = copy.deepcopy(model).to(args.dtype)  # The weights are saved from the other, unrounded.
    examples = calibration_examples(held_out, load_squad(args.data))
    steps = {
        "paragraphs": lambda: paragraph_outcomes(reader, examples),
        "documents": lambda: document_outcomes(reader, args.data, args.work_dir / "documents"),
    }
    outcomes = []
    for name, step in steps.items():
        if args.only in (None, name):
            outcomes += once(args.work_dir / f"answers-on-{name}.pt", step)
    return outcomes


def remake(args: argparse.Namespace) -> None:
    args.work_dir.mkdir(parents=True, exist_ok=True)
    train, held_out = load_mix(args.data)
    documents = once(args.work_dir / "searched.pt", lambda: searched_questions(args.data, args.work_dir / "documents"))
    model = untrained_reader(args.reader, torch.float32).eval()
    if args.only != "selector":
        teach_to_read(model, train, documents, args)
    if args.only != "adapters":
        teach_to_select(model, train, documents, args)
    outcomes = held_out_answers(model, held_out, args)
    if args.only:
        return
    fit_confidence(model, outcomes)
    size = save_thin_checkpoint(model, args.output_dir)
    print(f"{size:,} bytes of weights in {args.output_dir}")


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    flags.add_argument("--data", type=Path, required=True, help="the folder of the public data sets")
    flags.add_argument("--work_dir", type=Path, default=Path("out/multi-hop-qa"))
    flags.add_argument("--output_dir", type=Path, default=SHIPPED_DIR)
    flags.add_argument("--reader", default=READER, help="another size of Flan-T5")
    flags.add_argument("--only", choices=["adapters", "selector", "paragraphs", "documents"], help="one slow step")
    flags.add_argument("--bf16", action="store_true", help="run the backbones in bfloat16")
    args = flags.parse_args()
    args.dtype = torch.bfloat16 if args.bf16 else torch.float32
    logging.basicConfig(format="%(message)s")
    for step in (train_adapters, train_selector):
        logging.getLogger(step.__module__).setLevel(logging.INFO)
    remake(args)


if __name__ == "__main__":
    main()
