"""The model-written, model-labelled stories of this folder. See stories/README.md."""

import re
from pathlib import Path
from typing import NamedTuple

import torch
from slot_pairs import GoldSlot
from torch import Tensor

from edgewise.modeling.breakpoint.configuration_breakpoint import FALSE, NO_LABEL, TRUE, UNKNOWN

STORY_FOLDER = Path(__file__).with_name("stories")

_LABEL_OF_MARK = {"T": TRUE, "F": FALSE, "U": UNKNOWN, "?": NO_LABEL}
WITHDRAWN = "-"


class WrittenStory(NamedTuple):
    """T sentences, P propositions with their labels [T, P], and any slots."""

    sentences: list[str]
    propositions: list[str]
    labels: Tensor
    slots: list[GoldSlot]


def read_stories(kind: str) -> list[WrittenStory]:
    """The stories of one of its folders."""
    stories = []
    for path in sorted(STORY_FOLDER.glob(f"{kind}/*.txt")):
        stories += [_parse_story(text, path) for text in path.read_text("utf-8").strip().split("\n\n")]
    return stories


def _parse_story(text: str, path: Path) -> WrittenStory:
    sentences = re.findall(r"^\d+ (.+)$", text, re.MULTILINE)

    def index_of(number: str, statement: str) -> int:
        if not 1 <= int(number) <= len(sentences):
            raise ValueError(f"{path.name}: {statement!r} changes at sentence {number}, which is not there")
        return int(number) - 1

    rows = re.findall(r"^- (.+?) *\|(.*)$", text, re.MULTILINE)
    labels = torch.full((len(sentences), len(rows)), UNKNOWN)
    for column, (proposition, changes) in enumerate(rows):
        for change in changes.split():
            labels[index_of(change[:-1], proposition) :, column] = _LABEL_OF_MARK[change[-1]]

    slots = []
    for slot_text, changes in re.findall(r"^= (.+?) *(\|.*)$", text, re.MULTILINE):
        slot = GoldSlot(slot_text, [[] for _ in sentences], [[] for _ in sentences], [True] * len(sentences))
        for number, is_offer, value in re.findall(r"\| (\d+)(\??) ([^|]*[^| ])", changes):
            index = index_of(number, slot_text)
            if is_offer:
                slot.offers[index].append(value)
            else:
                slot.values[index:] = [[] if value == WITHDRAWN else [value]] * (len(sentences) - index)
        slots.append(slot)
    return WrittenStory(sentences, [proposition for proposition, _ in rows], labels, slots)
