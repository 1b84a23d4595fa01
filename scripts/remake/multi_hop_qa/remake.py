"""Remake the weights of the ready-made `multi-hop-qa` reader.

    python scripts/remake/multi_hop_qa/remake.py --data DATA

Each slow step keeps its result in --work_dir, so a stopped run goes on where it was.
"""

import argparse
import copy
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from calibrate import calibration_examples, fit_confidence, read
from mix import Example, load_mix, load_squad
from reading_tasks import reading_tasks
from relevance import RelevanceCache
from settings import untrained_reader
from train_adapters import attach_adapters, train_adapters
from train_citations import train_citations
from train_selector import train_selector, training_items

from edgewise.modeling import GITForMultiHopQA, GITProcessor
from edgewise.modeling.common.checkpoints.thin import save_thin_checkpoint

SHIPPED_DIR = Path(__file__).parents[3] / "modeling/ready_made/multi-hop-qa"


def once(file: Path, step: Callable[[], Any]) -> Any:
    """The step's result, from the file if an earlier run of this script wrote it."""
    if not file.exists():
        torch.save(step(), file.with_suffix(".part"))
        file.with_suffix(".part").replace(file)
    return torch.load(file, weights_only=False)


def load_new_adapters(model: GITForMultiHopQA, train: dict[str, list[Example]], args: argparse.Namespace) -> list[Any]:
    """Train the adapters and merge them into the model. Returns the sentences that they encoded on the way."""
    dtype = torch.bfloat16 if args.bf16 else torch.float32
    adapters = once(args.work_dir / "adapters.pt", lambda: train_adapters(reading_tasks(train), dtype))
    adapted = attach_adapters(model)
    model.load_state_dict(adapters["weights"], strict=False)
    for backbone in adapted:
        backbone.merge_and_unload()
    return list(adapters["sentences"])


def load_shipped_adapters(model: GITForMultiHopQA) -> None:
    """With the part of the citation head that reads their states."""
    shipped = GITForMultiHopQA.from_pretrained(SHIPPED_DIR)
    for name in ("git", "decoder", "citations.semantic"):
        model.get_submodule(name).load_state_dict(shipped.get_submodule(name).state_dict())


def remake(args: argparse.Namespace) -> None:
    work_dir = args.work_dir
    work_dir.mkdir(parents=True, exist_ok=True)
    train, held_out = load_mix(args.data)

    model = untrained_reader(torch.float32).eval()
    assert model.selector is not None
    sentences = []
    if args.keep_adapters:
        load_shipped_adapters(model)
    else:
        sentences = load_new_adapters(model, train, args)
    citation_weights = once(work_dir / "citations.pt", lambda: train_citations(model, train, sentences))
    model.citations.load_state_dict(citation_weights)

    reader = copy.deepcopy(model)  # The weights are saved from the other, unrounded.
    if args.bf16:
        for backbone in (reader.git, reader.decoder, reader.selector.encoder):
            backbone.to(torch.bfloat16)
    cache = RelevanceCache(work_dir / "relevance.jsonl", reader, GITProcessor.from_config(model.config))
    hop_weights = once(work_dir / "selector.pt", lambda: train_selector(cache.selector, training_items(train, cache)))
    cache.selector.hops.load_state_dict(hop_weights)
    model.selector.hops.load_state_dict(hop_weights)

    examples = calibration_examples(held_out, load_squad(args.data))
    outcomes = once(work_dir / "outcomes.pt", lambda: read(reader, examples, cache))
    fit_confidence(model, outcomes)
    size = save_thin_checkpoint(model, args.output_dir)
    print(f"{size:,} bytes of weights in {args.output_dir}")


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    flags.add_argument("--data", type=Path, required=True, help="a folder with hotpotqa, 2wiki, musique and squad2")
    flags.add_argument("--work_dir", type=Path, default=Path("out/multi-hop-qa"))
    flags.add_argument("--output_dir", type=Path, default=SHIPPED_DIR)
    flags.add_argument("--keep_adapters", action="store_true", help="fit only the heads, over the shipped adapters")
    flags.add_argument("--bf16", action="store_true", help="run the backbones in bfloat16")
    logging.basicConfig(format="%(message)s")
    for step in (train_adapters, train_selector):
        logging.getLogger(step.__module__).setLevel(logging.INFO)
    remake(flags.parse_args())


if __name__ == "__main__":
    main()
