"""ProPara's grids as words and back: from a built row, or the beliefs about it, to the official action rows."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

NONEXISTENT = "-"
UNKNOWN_PLACE = "?"

Grid = dict[str, list[str]]  # each participant's location before the first sentence, and after each
ActionRow = tuple[str, int, str, str, str, str]  # paragraph id, step, participant, action, before, after
Story = Mapping[str, Any]
Belief = Mapping[str, Any]


def existence_proposition(participant: str) -> str:
    return f"{_subject(participant)} exists"


def location_proposition(participant: str, place: str) -> str:
    return f"{_subject(participant)} is located in {place}"


def location_question(participant: str) -> str:
    """It has the participant letter for letter, as the official file needs it."""
    return f"Where is {participant}?"


def gold_grid(story: Story) -> Grid:
    """The grid that a built story was made from."""
    grid: Grid = {}
    for question in story["questions"]:
        participant = question["question"].removeprefix("Where is ").removesuffix("?")
        grid.setdefault(participant, []).append(question["answer"])
    return grid


def believed_grid(story: Story, beliefs: Sequence[Sequence[Belief]]) -> Grid:
    """The grid that the pipeline's beliefs about a built story stand for. The story's answers are not used."""
    participants = list(gold_grid(story))
    # Each participant has its existence, and then the same places.
    block_size = len(story["propositions"]) // len(participants)
    grid: Grid = {}
    for index, participant in enumerate(participants):
        block = slice(index * block_size, (index + 1) * block_size)
        grid[participant] = [_believed_state(participant, row[block]) for row in beliefs]
    return grid


def action_rows(paragraph_id: str, grid: Grid) -> Iterator[ActionRow]:
    """The official file's rows for one paragraph.

    Example:
        >>> list(action_rows("7", {"rain": ["-", "cloud", "soil"]}))
        [('7', 1, 'rain', 'CREATE', '-', 'cloud'), ('7', 2, 'rain', 'MOVE', 'cloud', 'soil')]
    """
    for participant, states in grid.items():
        for step, (before, after) in enumerate(pairwise(states), start=1):
            yield paragraph_id, step, participant, _action_between(before, after), before, after


def _subject(participant: str) -> str:
    return " or ".join(name.strip() for name in participant.split(";"))


def _believed_state(participant: str, beliefs: Sequence[Belief]) -> str:
    """Of several places that are believed, the surest holds."""
    existence, *locations = beliefs
    if existence["label"] == "false":
        return NONEXISTENT
    believed = [belief for belief in locations if belief["label"] == "true"]
    if not believed:
        return UNKNOWN_PLACE
    proposition: str = max(believed, key=lambda belief: belief["score"])["proposition"]
    return proposition.removeprefix(location_proposition(participant, place=""))


def _action_between(before: str, after: str) -> str:
    if before == after:
        return "NONE"
    if before == NONEXISTENT:
        return "CREATE"
    return "DESTROY" if after == NONEXISTENT else "MOVE"
