"""Remake the weights of the ready-made belief readers.

    PYTHONPATH=. python scripts/remake/belief_tracking/remake.py --data DATA --work_dir out/remake

DATA is a folder that holds `sgd/train.tar.gz`. It takes about 120 minutes of one core of a Zen 5. Each stage is kept
in the work folder, so a run that was stopped goes on from there. The readers are written to modeling/ready_made.
"""

import argparse
import logging
import math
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
from edgewise.modeling.layers.int8 import has_bfloat16_kernels

BACKBONE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
ADAPTER_RANK = 8
ADAPTED_LAYERS = ["query_proj", "key_proj", "value_proj", "dense"]
SEED = 0
NUM_DIALOGUES = {"train": 620, "validation": 20}
FIRST_STAGE = "first-pass.pt"


class Reader(NamedTuple):
    """What sets the two readers apart.

    Attributes:
        name: Its folder, and the name that users give.
        separate_layers: The config's setting.
        first_adapted_layer: The layers below need no backward pass.
        gate_recall: The share of the validation stories' changes that its gate lets through.
        last_stage: The file in the work folder that has its final adapters.
    """

    name: str
    separate_layers: int
    first_adapted_layer: int
    gate_recall: float
    last_stage: str


class TrainingPass(NamedTuple):
    """Its steps are drawn from a pool that holds all slots once, and each folder's stories `visits` times."""

    visits: dict[str, float]
    schedule: Schedule


ACCURATE = Reader("belief-tracking", 0, first_adapted_layer=4, gate_recall=0.99, last_stage="second-pass.pt")
FAST = Reader("belief-tracking-fast", 7, first_adapted_layer=7, gate_recall=0.95, last_stage="distilled.pt")
# With few procedures, the reader stops inferring what a step brings about.
FIRST_PASS = TrainingPass(
    {"tidy": 0.55, "untidy": 2, "implied": 2, "procedures": 3}, Schedule(2400, 4e-4, num_changes=7, num_kept=10)
)
SECOND_PASS = TrainingPass(
    {"tidy": 0.5, "untidy": 1, "implied": 1, "procedures": 1.5, "near-misses": 4},
    Schedule(1700, 3e-4, num_changes=6, num_kept=12),
)
DISTILLING = Schedule(700, 8e-4, num_changes=14, num_kept=20)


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


def read_beliefs(model: BreakpointForPropositionCls, kind: str) -> list[LabelledStory]:
    inputs = _head_inputs(model)
    return [labelled_story(inputs, story.sentences, story.propositions, story.labels) for story in read_stories(kind)]


def read_slots(model: BreakpointForPropositionCls, kind: str, data: Path, split: str) -> list[Pairs]:
    """Those of a folder's stories, and of a split's dialogues."""
    inputs = _head_inputs(model)
    stories = [(story.sentences, story.slots) for story in read_stories(kind) if story.slots]
    stories += read_dialogues(data, split, NUM_DIALOGUES[split], random.Random(SEED))
    slots = [slot_pairs(inputs, sentences, gold) for sentences, gold in stories]
    return [story for story in slots if story.is_labelled.any()]


def _head_inputs(model: BreakpointForPropositionCls) -> EntailmentInputs:
    inputs = BreakpointProcessor.from_config(model.config).head_inputs()
    assert isinstance(inputs, EntailmentInputs)
    return inputs


def model_to_train(reader: Reader, earlier_stage: Path | None = None) -> BreakpointForPropositionCls:
    model = untrained_model(reader)[0]
    if earlier_stage:
        model.load_state_dict(torch.load(earlier_stage)["weights"], strict=False)
    if has_bfloat16_kernels():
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


def draw_steps(
    model: BreakpointForPropositionCls, data: Path, training: TrainingPass, rng: random.Random
) -> tuple[list[Pairs], list[Pairs]]:
    """All the stories of a pass, and the one for each of its steps."""
    beliefs = []
    for kind, visits in training.visits.items():
        written = read_beliefs(model, kind)
        beliefs += rng.sample(written * math.ceil(visits), round(visits * len(written)))
    stories = belief_pairs(beliefs, rng) + read_slots(model, "untidy", data, "train")
    return stories, rng.sample(stories, training.schedule.num_steps)


def first_pass(data: Path, file: Path) -> None:
    """Train the gate, and then the accurate reader's adapters."""
    model = model_to_train(ACCURATE)
    rng = random.Random(SEED)
    stories, steps = draw_steps(model, data, FIRST_PASS, rng)
    gate, gate_file = entailment_parts(model)[0].relevance, file.with_name("gate.pt")
    if not gate_file.exists():
        train_gate(model, stories, rng)
        torch.save(gate.state_dict(), gate_file)
    gate.load_state_dict(torch.load(gate_file))
    save_stage(model, train_adapters(model, steps, FIRST_PASS.schedule, file.with_suffix(".progress")), file)


def second_pass(data: Path, file: Path) -> None:
    """Go on with the stories that were written against the first pass's faults on the validation stories."""
    model = model_to_train(ACCURATE, file.with_name(FIRST_STAGE))
    _, steps = draw_steps(model, data, SECOND_PASS, random.Random(SEED + 1))
    save_stage(model, train_adapters(model, steps, SECOND_PASS.schedule, file.with_suffix(".progress")), file)


def distil(data: Path, file: Path) -> None:
    """The fast reader starts from the accurate one, and learns from the logits of its last steps."""
    teacher_file = file.with_name(ACCURATE.last_stage)
    model = model_to_train(FAST, teacher_file)
    steps = draw_steps(model, data, SECOND_PASS, random.Random(SEED + 1))[1][-DISTILLING.num_steps :]
    teacher = [PairLogits(*logits) for logits in torch.load(teacher_file)["logits"][-len(steps) :]]
    save_stage(model, train_adapters(model, steps, DISTILLING, file.with_suffix(".progress"), teacher), file)


def calibrate_and_save(reader: Reader, data: Path, folder: Path) -> None:
    model, adapters = untrained_model(reader)
    model.load_state_dict(torch.load(folder / reader.last_stage)["weights"], strict=False)
    adapters.merge_and_unload()
    stories = read_beliefs(model, "validation")
    slots = read_slots(model, "validation", data, "validation")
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
    stages = {FIRST_STAGE: first_pass, ACCURATE.last_stage: second_pass}
    if FAST.name in arguments.readers:
        stages[FAST.last_stage] = distil
    for file_name, train in stages.items():
        if not (arguments.work_dir / file_name).exists():
            train(arguments.data, arguments.work_dir / file_name)
    for name in arguments.readers:
        calibrate_and_save(readers[name], arguments.data, arguments.work_dir)


if __name__ == "__main__":
    main()
