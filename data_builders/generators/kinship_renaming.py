"""Kinship stories with their people renamed. CLUTRR has few families, so two names alone often give the answer away."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from edgewise.modeling.breakpoint.configuration_breakpoint import TRUE

from ..formats.format import Example
from .kinship import RELATION_OF_WORD, WORDS

Row = Mapping[str, Any]


def renamed_stories(rows: Sequence[Row], count: int, seed: int) -> Iterator[Example]:
    """Copies of built rows, in which each person has another of the rows' names of the same gender."""
    rng, genders = random.Random(seed), _genders(rows)
    pools = [[name for name, own in genders.items() if own == gender] for gender in (0, 1)]
    for number in range(count):
        row = rows[number % len(rows)]
        new_names: dict[str, str] = {}
        for pool in pools:
            new_names |= dict(zip(pool, rng.sample(pool, len(pool)), strict=True))
        stories = [_renamed(story, new_names) for story in row["stories"]]
        yield {**row, "id": f"renamed-{number}", "stories": stories, "notes": []}


def _genders(rows: Sequence[Row]) -> dict[str, int]:
    """Each name's place in a pair of `WORDS`, from what is true of it by a story's end."""
    genders = {}
    for story in (story for row in rows for story in row["stories"] if story["labels"]):
        for proposition, label in zip(story["propositions"], story["labels"][-1], strict=True):
            name, word = proposition.partition(" ")[0], proposition.rpartition(" ")[2]
            if label == TRUE and word in RELATION_OF_WORD:
                genders[name] = WORDS[RELATION_OF_WORD[word]].index(word)
    return genders


def _renamed(story: Row, new_names: Mapping[str, str]) -> dict[str, Any]:
    def rename(text: str) -> str:
        return re.sub(r"\w+", lambda word: new_names.get(word[0], word[0]), text)

    return {
        **story,
        "sentences": list(map(rename, story["sentences"])),
        "propositions": list(map(rename, story["propositions"])),
        "questions": [question | {"question": rename(question["question"])} for question in story["questions"]],
    }
