"""From a built ProPara row, or the pipeline's beliefs about it, to the official action rows."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from .propara_actions import Action, ScoringError

NONEXISTENT = "-"
UNKNOWN_PLACE = "?"

Grid = dict[str, list[str]]  # each participant's location before the first sentence, and after each
Belief = Mapping[str, Any]


def gold_actions(row: Mapping[str, Any]) -> list[Action]:
    """The answers that a built row was made from."""
    grid = _gold_grid(row)
    if any(state is None for states in grid.values() for state in states):
        raise ScoringError(f"paragraph {row['id']} has no states")
    return list(action_rows(row["id"], grid))


def predicted_actions(row: Mapping[str, Any], result: Mapping[str, Any]) -> list[Action]:
    """The actions that the pipeline's result for a built row stands for. The row's answers are not used."""
    participants = list(_gold_grid(row))
    story = row["stories"][0]
    beliefs = result["beliefs"]
    propositions = [[belief["proposition"] for belief in sentence_beliefs] for sentence_beliefs in beliefs]
    if propositions != [story["propositions"]] * len(story["sentences"]):
        raise ScoringError(f"the result in the place of paragraph {row['id']} is about another story")

    # Each participant has its existence, and then the same places.
    block_size = len(story["propositions"]) // len(participants)
    grid: Grid = {}
    for index, participant in enumerate(participants):
        block = slice(index * block_size, (index + 1) * block_size)
        grid[participant] = [_believed_state(sentence_beliefs[block]) for sentence_beliefs in beliefs]
    return list(action_rows(row["id"], grid))


def action_rows(paragraph_id: str, grid: Grid) -> Iterator[Action]:
    """The official file's rows for one paragraph.

    Example:
        >>> [row.action for row in action_rows("7", {"rain": ["-", "cloud", "soil"]})]
        ['CREATE', 'MOVE']
    """
    for participant, states in grid.items():
        for step, (before, after) in enumerate(pairwise(states), start=1):
            yield Action(paragraph_id, step, participant, _action_between(before, after), before, after)


def _gold_grid(row: Mapping[str, Any]) -> Grid:
    """The builder keeps the grid as a question for each participant and sentence."""
    if row.get("source") != "propara":
        raise ScoringError("expected action rows, or rows that were built from ProPara's grids")
    grid: Grid = {}
    for question in row["stories"][0]["questions"]:
        participant = question["question"].removeprefix("Where is ").removesuffix("?")
        grid.setdefault(participant, []).append(question["answer"])
    return grid


def _believed_state(beliefs: Sequence[Belief]) -> str:
    """From "X exists" and each "X is located in Y". Of several places that are believed, the surest holds."""
    existence, *locations = beliefs
    if existence["label"] == "false":
        return NONEXISTENT
    believed = [belief for belief in locations if belief["label"] == "true"]
    if not believed:
        return UNKNOWN_PLACE
    subject = existence["proposition"].removesuffix(" exists")
    proposition: str = max(believed, key=lambda belief: belief["score"])["proposition"]
    return proposition.removeprefix(f"{subject} is located in ")


def _action_between(before: str, after: str) -> str:
    if before == after:
        return "NONE"
    if before == NONEXISTENT:
        return "CREATE"
    return "DESTROY" if after == NONEXISTENT else "MOVE"
