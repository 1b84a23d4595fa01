"""Remake the weights of the ready-made belief readers.

    PYTHONPATH=. python scripts/remake/belief_tracking/remake.py --data DATA --work_dir out/remake

DATA is a folder that holds `sgd/train.tar.gz`. It takes about 140 minutes of one core with bfloat16. Each stage is kept
in the work folder, so a run that was stopped goes on from there. The readers are written to modeling/ready_made.
"""

import argparse
import logging
import random
from pathlib import Path
from typing import NamedTuple

import torch
from adapter_training import PairLogits, Schedule, train_adapters
from calibration import PairTable, SlotTable, fit_slot_calibration, fit_update, read_pairs, read_slot_pairs
from dialogues import read_dialogues
from entailment_parts import entailment_parts
from pairs import Pairs, belief_pairs, labelled_story
from peft import LoraConfig, LoraModel
from relevance_training import train_gate
from slot_pairs import slot_pairs
from written_stories import read_stories

from edgewise.modeling import BreakpointForPropositionCls, BreakpointProcessor
from edgewise.modeling.breakpoint.heads.entailment.calibration import LabelledStory, threshold_for_recall
from edgewise.modeling.breakpoint.heads.entailment.inputs import EntailmentInputs
from edgewise.modeling.common.checkpoints.ready_made import READY_MADE_FOLDER
from edgewise.modeling.common.checkpoints.thin import save_thin_checkpoint

BACKBONE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
ADAPTER_RANK = 8
ADAPTED_LAYERS = ["query_proj", "key_proj", "value_proj", "dense"]
SEED = 0
NUM_DIALOGUES = {"train": 520, "implied": 0, "validation": 20}
NUM_TIDY_STORIES = 400  # of those without slots
NUM_REPEATED_STORIES = 80  # in the second pass, so that it forgets nothing
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Reader(NamedTuple):
    """What sets the two readers apart.

    Attributes:
        name: Its folder, and the name that users give.
        separate_layers: The config's setting.
        first_adapted_layer: The layers below need no backward pass.
        schedule: Of the adapters' training.
        gate_recall: The share of the validation stories' changes that its gate lets through.
        last_stage: The file in the work folder that has its final adapters.
    """

    name: str
    separate_layers: int
    first_adapted_layer: int
    schedule: Schedule
    gate_recall: float
    last_stage: str


ACCURATE = Reader(
    "belief-tracking",
    0,
    4,
    Schedule(1650, 4e-4, num_changes=7, num_kept=10),
    gate_recall=0.99,
    last_stage="second-pass.pt",
)
FAST = Reader(
    "belief-tracking-fast",
    7,
    7,
    Schedule(500, 8e-4, num_changes=14, num_kept=20),
    gate_recall=0.95,
    last_stage="belief-tracking-fast.pt",
)
SECOND_PASS = Schedule(450, 3e-4, num_changes=6, num_kept=12)


def untrained_model(reader: Reader) -> tuple[BreakpointForPropositionCls, LoraModel]:
    """The model in float32, and the adapters that PEFT has put into its backbone."""
    torch.manual_seed(SEED)
    model = BreakpointForPropositionCls.from_backbone(
        BACKBONE,
        head="entailment",
        separate_layers=reader.separate_layers,
        english_rules=True,
        known_languages=["en"],
        dropout=0.0,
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


class Split(NamedTuple):
    """The beliefs of the tidy stories, those of the stories that imitate people's texts, and all slots."""

    tidy: list[LabelledStory]
    untidy: list[LabelledStory]
    slots: list[Pairs]


def read_split(
    model: BreakpointForPropositionCls, data: Path, split: str, rng: random.Random, with_mistakes: bool = False
) -> Split:
    inputs = BreakpointProcessor.from_config(model.config).head_inputs()
    assert isinstance(inputs, EntailmentInputs)
    written = read_stories(split)
    tidy = [labelled_story(inputs, *story[:3]) for story in written if not story.slots]
    untidy = [labelled_story(inputs, *story[:3]) for story in written if story.slots]
    with_slots = [(story.sentences, story.slots) for story in written if story.slots]
    with_slots += read_dialogues(data, split, NUM_DIALOGUES[split], rng)
    slots = [slot_pairs(inputs, sentences, gold, with_mistakes) for sentences, gold in with_slots]
    return Split(tidy, untidy, [story for story in slots if story.is_labelled.any()])


def model_to_train(reader: Reader) -> BreakpointForPropositionCls:
    model = untrained_model(reader)[0]
    if HAS_BFLOAT16:
        for name, module in entailment_parts(model)[1].stack.layer.named_modules():
            if isinstance(module, torch.nn.Linear) and "lora_" not in name:
                module.bfloat16()
    return model


def save_stage(model: BreakpointForPropositionCls, logits: list[PairLogits], file: Path) -> None:
    weights = {}
    for name, parameter in model.named_parameters():
        if name.startswith("head.relevance.") or (name.startswith("encoder.") and parameter.requires_grad):
            weights[name] = parameter.detach()
    torch.save({"weights": weights, "logits": [tuple(each) for each in logits]}, file)


def train(reader: Reader, data: Path, folder: Path) -> None:
    """Train the gate and the adapters. The fast reader starts from the accurate one, and learns from its logits."""
    model = model_to_train(reader)
    head, _ = entailment_parts(model)
    rng = random.Random(SEED)
    tidy, untidy, slots = read_split(model, data, "train", rng)
    stories = belief_pairs(rng.sample(tidy, NUM_TIDY_STORIES) + untidy + untidy, rng) + slots
    steps = rng.sample(stories, ACCURATE.schedule.num_steps)[-reader.schedule.num_steps :]

    teacher = None
    if reader is ACCURATE:
        gate_file = folder / "gate.pt"
        if not gate_file.exists():
            train_gate(model, belief_pairs(tidy + untidy, rng) + slots, rng)
            torch.save(head.relevance.state_dict(), gate_file)
        head.relevance.load_state_dict(torch.load(gate_file))
    else:
        accurate = torch.load(folder / f"{ACCURATE.name}.pt")
        model.load_state_dict(accurate["weights"], strict=False)
        teacher = [PairLogits(*logits) for logits in accurate["logits"][-len(steps) :]]

    logits = train_adapters(model, steps, reader.schedule, folder / f"{reader.name}-progress.pt", teacher)
    save_stage(model, logits, folder / f"{reader.name}.pt")


def train_on_harder_pairs(data: Path, folder: Path) -> None:
    """The accurate reader's second pass: slots in which wrong values linger, and what a story only implies."""
    model = model_to_train(ACCURATE)
    model.load_state_dict(torch.load(folder / f"{ACCURATE.name}.pt")["weights"], strict=False)
    rng = random.Random(SEED + 1)
    _, untidy, slots = read_split(model, data, "train", rng, with_mistakes=True)
    implied = read_split(model, data, "implied", rng).tidy
    beliefs = belief_pairs(rng.sample(untidy, NUM_REPEATED_STORIES) + implied + implied, rng)
    steps = beliefs + rng.sample(slots, SECOND_PASS.num_steps - len(beliefs))
    logits = train_adapters(model, rng.sample(steps, len(steps)), SECOND_PASS, folder / "second-pass-progress.pt")
    save_stage(model, logits, folder / ACCURATE.last_stage)


def calibrate_and_save(reader: Reader, data: Path, folder: Path) -> None:
    model, adapters = untrained_model(reader)
    model.load_state_dict(torch.load(folder / reader.last_stage)["weights"], strict=False)
    adapters.merge_and_unload()
    tidy, untidy, slots = read_split(model, data, "validation", random.Random(SEED), with_mistakes=True)
    stories = tidy + untidy
    head, encoder = entailment_parts(model)
    relevance = [head.relevance_logits(encoder, story.sentences, story.propositions) for story in stories]
    threshold = threshold_for_recall(relevance, stories, reader.gate_recall)
    assert threshold is not None, "the validation stories have too few changes"
    model.config.skip_threshold = head.skip_threshold = threshold

    table_file = folder / f"{reader.name}-validation.pt"
    if not table_file.exists():
        model.to_fastest_precision()
        torch.save((tuple(read_pairs(model, stories)), tuple(read_slot_pairs(model, slots))), table_file)
    belief_table, slot_table = torch.load(table_file)
    fit_update(head.update, PairTable(*belief_table))
    model.config.slot_calibration = fit_slot_calibration(SlotTable(*slot_table))
    size = save_thin_checkpoint(model, READY_MADE_FOLDER / reader.name)
    logging.info("%s: %.1f MB", reader.name, size / 1e6)


def main() -> None:
    readers = {reader.name: reader for reader in (ACCURATE, FAST)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the public data sets")
    parser.add_argument("--work_dir", type=Path, required=True, help="where to keep the stages")
    parser.add_argument("--readers", nargs="+", choices=readers, default=list(readers))
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.set_flush_denormal(True)  # Small attention weights would slow every product that meets them.

    arguments.work_dir.mkdir(parents=True, exist_ok=True)
    for name in arguments.readers:
        if not (arguments.work_dir / f"{name}.pt").exists():
            train(readers[name], arguments.data, arguments.work_dir)
        if not (arguments.work_dir / readers[name].last_stage).exists():
            train_on_harder_pairs(arguments.data, arguments.work_dir)
        calibrate_and_save(readers[name], arguments.data, arguments.work_dir)


if __name__ == "__main__":
    main()
