"""Remake the weights of the ready-made cloze reader.

    python scripts/remake/cloze/remake.py DATA out/cloze

DATA holds lambada/, tales/ and squad2/. It takes about 25 minutes of one core. The backbone's vectors (1 GB) and the
trained weights are kept in the second folder, so a run that was stopped goes on from there. The reader is written to
modeling/ready_made/cloze.
"""

import argparse
import logging
from pathlib import Path

import torch
from answer_scores import scores_of
from cached_reader import predict
from reader_training import calibrate, make_batches, own_weights, train, untrained_reader
from safetensors.torch import load_file, save_file
from state_cache import StateCache
from training_mix import Mix, read_mix

from edgewise.modeling import MageGruForCloze
from edgewise.modeling.common.checkpoints.ready_made import READY_MADE_FOLDER
from edgewise.modeling.common.checkpoints.thin import save_thin_checkpoint

SEED = 0


def trained_reader(mix: Mix, cache: StateCache, folder: Path, cell: str, seed: int) -> MageGruForCloze:
    """A calibrated reader. It is trained unless the folder has its weights."""
    model = untrained_reader(seed, cell=cell)
    weights_file = folder / f"{cell}-{seed}.safetensors"
    if weights_file.exists():
        model.load_state_dict(load_file(weights_file), strict=False)
        return model
    train(model, make_batches(model, mix.train, cache, seed), seed)
    held_out = [row for rows in mix.validation.values() for row in rows]
    calibrate(model, make_batches(model, held_out, cache, seed))
    save_file(own_weights(model), weights_file)
    return model


def start(description: str | None) -> argparse.Namespace:
    """Set the process up, and return its `data` and `folder`."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of the public data sets")
    parser.add_argument("folder", type=Path, help="where to keep the stages")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.set_flush_denormal(True)  # Small attention weights would slow every product that meets them.
    return parser.parse_args()


def main() -> None:
    arguments = start(__doc__)
    cache = StateCache(arguments.folder / "states")
    mix = read_mix(arguments.data)
    model = trained_reader(mix, cache, arguments.folder, "mage", SEED)
    for name, rows in mix.validation.items():
        logging.info("%s, %d held out: %s", name, len(rows), scores_of(rows, predict(model, rows, cache)))
    size = save_thin_checkpoint(model, READY_MADE_FOLDER / "cloze")
    logging.info("saved %.1f MB", size / 1e6)


if __name__ == "__main__":
    main()
