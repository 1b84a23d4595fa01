"""Kinship stories with their people renamed. CLUTRR has few families, so two names alone often give the answer away."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from edgewise.modeling.breakpoint.configuration_breakpoint import TRUE

from ..formats.base.format import Example
from .kinship import RELATION_OF_WORD, word_for

Row = Mapping[str, Any]


def renamed_stories(rows: Sequence[Row], count: int, seed: int) -> Iterator[Example]:
    """Copy built rows, giving each person another of the rows' names of the same gender.

    Args:
        rows: Built kinship stories, which are taken in turn.
        count: How many copies to make.
        seed: For the choice of names.

    Returns:
        Built rows with the same labels.
    """
    rng = random.Random(seed)
    is_female = _find_genders(rows)
    male_names = [name for name in is_female if not is_female[name]]
    female_names = [name for name in is_female if is_female[name]]
    for number in range(count):
        row = rows[number % len(rows)]
        new_names: dict[str, str] = {}
        for names in (male_names, female_names):
            new_names.update(zip(names, rng.sample(names, len(names)), strict=True))
        stories = [_rename(story, new_names) for story in row["stories"]]
        yield {**row, "id": f"renamed-{number}", "stories": stories, "notes": []}


def _find_genders(rows: Sequence[Row]) -> dict[str, bool]:
    """Whether each name is a woman's, from what is true by a story's end, such as "Ana is Leon's mother"."""
    is_female = {}
    for row in rows:
        for story in row["stories"]:
            if not story["labels"]:
                continue
            for proposition, label in zip(story["propositions"], story["labels"][-1], strict=True):
                words = proposition.split(" ")
                if label == TRUE and words[-1] in RELATION_OF_WORD:
                    female_word = word_for(RELATION_OF_WORD[words[-1]], is_female=True)
                    is_female[words[0]] = words[-1] == female_word
    return is_female


def _rename(story: Row, new_names: Mapping[str, str]) -> dict[str, Any]:
    def rename_in(text: str) -> str:
        return re.sub(r"\w+", lambda word: new_names.get(word[0], word[0]), text)

    return {
        **story,
        "sentences": [rename_in(sentence) for sentence in story["sentences"]],
        "propositions": [rename_in(proposition) for proposition in story["propositions"]],
        "questions": [question | {"question": rename_in(question["question"])} for question in story["questions"]],
    }
