"""The train split of Schema-Guided Dialogue, as stories with slots."""

import random
from pathlib import Path

from slot_pairs import GoldSlot

from benchmarks.beliefs.sgd_slots import VALIDATION_SERVICES, Dialogue, as_dialogue, read_split
from edgewise.data_builders.formats.beliefs.sgd import SlotName, slot_wording

SPEAKERS = [("User", "System"), ("User", "Assistant"), ("Customer", "Agent"), ("Caller", "Clerk")]


def read_dialogues(data: Path, split: str, size: int, rng: random.Random) -> list[tuple[list[str], list[GoldSlot]]]:
    """A sample for `"train"` or `"validation"`, which share no service. Rare services are drawn more often."""
    records, schemas = read_split(data, "train")
    by_service: dict[str, list[Dialogue]] = {}
    for record in rng.sample(records, len(records)):
        services = set(record["services"])
        if services <= VALIDATION_SERVICES if split == "validation" else services.isdisjoint(VALIDATION_SERVICES):
            by_service.setdefault(rng.choice(record["services"]), []).append(as_dialogue(record, schemas))
    ranked = [(rank, dialogue) for dialogues in by_service.values() for rank, dialogue in enumerate(dialogues)]
    return [_as_story(dialogue, rng) for _, dialogue in sorted(ranked, key=lambda each: each[0])[:size]]


def _as_story(dialogue: Dialogue, rng: random.Random) -> tuple[list[str], list[GoldSlot]]:
    """The speakers and the slots go by several names, so that the reader learns none by heart."""
    user, system = rng.choice(SPEAKERS)
    rows = [f"{user if turn.is_users else system}: {turn.row.partition(': ')[2]}" for turn in dialogue.turns]
    has_one_service = len({service for service, _ in dialogue.descriptions}) == 1
    slots = []
    for name, described in zip(dialogue.descriptions, dialogue.slots, strict=True):
        wordings = [described, described, slot_wording(name), *([_bare_wording(name)] if has_one_service else [])]
        values = [turn.state.get(name, []) for turn in dialogue.turns]
        offers = [turn.offers.get(name, []) for turn in dialogue.turns]
        slots.append(GoldSlot(rng.choice(wordings), values, offers, [turn.is_users for turn in dialogue.turns]))
    return rows, slots


def _bare_wording(name: SlotName) -> str:
    return f"The {name[1].replace('_', ' ')} is ___"
