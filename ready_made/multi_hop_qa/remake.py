"""Remake the weights of the ready-made `multi-hop-qa` reader, in under an hour on one core that has bfloat16.

    python ready_made/multi_hop_qa/remake.py --data DATA

Each slow step keeps its result in --work_dir, so a stopped run goes on where it was.
"""

import argparse
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from calibrate import calibration_examples, features_and_labels, fit_confidence, read
from mix import load_mix
from reading_tasks import reading_tasks
from relevance import RelevanceCache
from settings import untrained_reader
from train_adapters import attach_adapters, train_adapters
from train_citations import train_citations
from train_selector import train_selector, training_items

from edgewise.modeling import GITProcessor
from edgewise.modeling.common.thin_checkpoints import save_thin_checkpoint

OUTPUT_DIR = Path(__file__).parents[2] / "modeling/ready_made/multi-hop-qa"


def once(file: Path, step: Callable[[], Any]) -> Any:
    """The step's result, from the file if an earlier run of this script wrote it."""
    if not file.exists():
        torch.save(step(), file.with_suffix(".part"))
        file.with_suffix(".part").replace(file)
    return torch.load(file, weights_only=False)


def remake(data: Path, work_dir: Path, output_dir: Path) -> None:
    work_dir.mkdir(parents=True, exist_ok=True)
    train, held_out = load_mix(data)
    adapters = once(work_dir / "adapters.pt", lambda: train_adapters(reading_tasks(train)))

    model = untrained_reader()
    selector = model.selector
    assert selector is not None and model.confidence is not None
    attach_adapters(model)
    model.load_state_dict(adapters["weights"], strict=False)
    cache = RelevanceCache(work_dir / "relevance.jsonl", model, GITProcessor.from_config(model.config))

    hop_weights = once(work_dir / "selector.pt", lambda: train_selector(selector, training_items(train, cache)))
    selector.hops.load_state_dict(hop_weights)
    citation_weights = once(work_dir / "citations.pt", lambda: train_citations(model, train, adapters["sentences"]))
    model.citations.load_state_dict(citation_weights)

    outcomes = once(work_dir / "outcomes.pt", lambda: read(model, calibration_examples(held_out, cache), cache))
    fit_confidence(model.confidence, *features_and_labels(outcomes))
    size = save_thin_checkpoint(model, output_dir)
    print(f"{size:,} bytes of weights in {output_dir}")


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    flags.add_argument("--data", type=Path, required=True, help="a folder with hotpotqa, 2wiki and musique in it")
    flags.add_argument("--work_dir", type=Path, default=Path("out/multi-hop-qa"))
    flags.add_argument("--output_dir", type=Path, default=OUTPUT_DIR)
    args = flags.parse_args()
    logging.basicConfig(format="%(message)s")
    for step in (train_adapters, train_selector):
        logging.getLogger(step.__module__).setLevel(logging.INFO)
    remake(args.data, args.work_dir, args.output_dir)


if __name__ == "__main__":
    main()
