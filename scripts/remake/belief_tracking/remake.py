"""Remake the weights of the ready-made belief readers.

    python scripts/remake/belief_tracking/remake.py out/remake

It takes a little over an hour of one core with bfloat16. Each stage is kept in the given folder, so a run that
was stopped goes on from there. The readers are written to modeling/ready_made.
"""

import argparse
import logging
import random
from pathlib import Path
from typing import NamedTuple

import torch
from adapter_training import PairLogits, Schedule, train_adapters
from entailment_parts import entailment_parts
from labelled_stories import read_stories, with_foreign_propositions
from peft import LoraConfig, LoraModel
from relevance_training import train_gate
from update_training import PairTable, fit_update, read_pairs

from edgewise.modeling import BreakpointForPropositionCls
from edgewise.modeling.breakpoint.heads.entailment.calibration import threshold_for_recall
from edgewise.modeling.common.checkpoints.ready_made import READY_MADE_FOLDER
from edgewise.modeling.common.checkpoints.thin import save_thin_checkpoint

BACKBONE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
ADAPTER_RANK = 8
ADAPTED_LAYERS = ["query_proj", "key_proj", "value_proj", "dense"]
SEED = 0
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Reader(NamedTuple):
    """What sets the two readers apart.

    Attributes:
        name: Its folder, and the name that users give.
        separate_layers: The config's setting.
        first_adapted_layer: The layers below need no backward pass.
        schedule: Of the adapters' training.
        gate_recall: The share of the validation stories' changes that its gate lets through.
    """

    name: str
    separate_layers: int
    first_adapted_layer: int
    schedule: Schedule
    gate_recall: float


ACCURATE = Reader("belief-tracking", 0, 4, Schedule(480, 4e-4, num_changes=8, num_kept=8), gate_recall=0.99)
FAST = Reader("belief-tracking-fast", 7, 7, Schedule(320, 8e-4, num_changes=16, num_kept=16), gate_recall=0.95)


def untrained_model(reader: Reader) -> tuple[BreakpointForPropositionCls, LoraModel]:
    """The model in float32, and the adapters that PEFT has put into its backbone."""
    torch.manual_seed(SEED)
    model = BreakpointForPropositionCls.from_backbone(
        BACKBONE, head="entailment", separate_layers=reader.separate_layers, english_rules=True, dropout=0.0
    )
    backbone = model.encoder.backbone
    adapted_layers = list(range(reader.first_adapted_layer, backbone.config.num_hidden_layers))
    lora = LoraConfig(
        r=ADAPTER_RANK,
        lora_alpha=2 * ADAPTER_RANK,
        target_modules=ADAPTED_LAYERS,
        layers_to_transform=adapted_layers,
        layers_pattern="layer",
    )
    adapters = LoraModel(backbone, lora, "default")
    backbone.classifier.requires_grad_(True)
    return model, adapters


def train(reader: Reader, folder: Path) -> None:
    """Train the gate and the adapters. The fast reader starts from the accurate one, and learns from its logits."""
    model = untrained_model(reader)[0]
    if HAS_BFLOAT16:
        _, encoder = entailment_parts(model)
        for name, module in encoder.stack.layer.named_modules():
            if isinstance(module, torch.nn.Linear) and "lora_" not in name:
                module.bfloat16()
    stories = read_stories("train", model.config)
    rng = random.Random(SEED)
    stories = with_foreign_propositions(stories, rng)
    teacher = None
    if reader is ACCURATE:
        train_gate(model, stories, rng)
    else:
        accurate = torch.load(folder / f"{ACCURATE.name}.pt")
        model.load_state_dict(accurate["weights"], strict=False)
        teacher = [PairLogits(*logits) for logits in accurate["logits"]]

    logits = train_adapters(model, stories, reader.schedule, rng, teacher)
    weights = {}
    for name, parameter in model.named_parameters():
        if name.startswith("head.relevance.") or (name.startswith("encoder.") and parameter.requires_grad):
            weights[name] = parameter.detach()
    torch.save({"weights": weights, "logits": [tuple(each) for each in logits]}, folder / f"{reader.name}.pt")


def calibrate_and_save(reader: Reader, folder: Path) -> None:
    model, adapters = untrained_model(reader)
    model.load_state_dict(torch.load(folder / f"{reader.name}.pt")["weights"], strict=False)
    adapters.merge_and_unload()
    stories = read_stories("validation", model.config)
    head, encoder = entailment_parts(model)
    relevance = [head.relevance_logits(encoder, story.sentences, story.propositions) for story in stories]
    threshold = threshold_for_recall(relevance, stories, reader.gate_recall)
    assert threshold is not None, "the validation stories have too few changes"
    model.config.skip_threshold = head.skip_threshold = threshold

    table_file = folder / f"{reader.name}-validation.pt"
    if not table_file.exists():
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            torch.save(tuple(read_pairs(model, stories)), table_file)
    fit_update(head.update, PairTable(*torch.load(table_file)))
    size = save_thin_checkpoint(model, READY_MADE_FOLDER / reader.name)
    logging.info("%s: %.1f MB", reader.name, size / 1e6)


def main() -> None:
    readers = {reader.name: reader for reader in (ACCURATE, FAST)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="where to keep the stages")
    parser.add_argument("--readers", nargs="+", choices=readers, default=list(readers))
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.set_flush_denormal(True)  # Small attention weights would slow every product that meets them.

    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.readers:
        if not (arguments.folder / f"{name}.pt").exists():
            train(readers[name], arguments.folder)
        calibrate_and_save(readers[name], arguments.folder)


if __name__ == "__main__":
    main()
