"""ProPara's action rows, checked as the official evaluator checks them, and read into each participant's history."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

COLUMNS = ("paragraph_id", "step", "participant", "action", "before", "after")

# The evaluator's words for "-" and "?". It then compares them like any other location.
NONEXISTENT = "null"
UNKNOWN = "unk"

_MAX_STEP = 10_000  # A history is as long as the largest step, so a mistyped one must not decide the memory.
_ACTION_RULES = {
    "NONE": "the same location before and after",
    "CREATE": "'-' before and a place after",
    "DESTROY": "a place before and '-' after",
    "MOVE": "a place before and a place after",
}


class ScoringError(ValueError):
    """Input that cannot be scored. Each metric has its own, since `evaluate.load` copies one folder alone."""

    is_user_mistake = True


class Action(NamedTuple):
    """One row of an action file. A location is `-` where the participant does not exist, and `?` where unknown."""

    paragraph_id: str
    step: int
    participant: str
    action: str
    before: str
    after: str


class History(NamedTuple):
    """One participant through n steps. `actions[t - 1]` leads from `states[t - 1]` to `states[t]`."""

    actions: list[str]
    states: list[str]


Process = dict[str, History]  # one paragraph, by participant


def read_action(row: Any) -> Action:
    """Check one row: six values in order, a dict of `COLUMNS`, or a line with tabs between the values."""
    if isinstance(row, str):
        row = row.rstrip("\r\n").split("\t")
    elif isinstance(row, Mapping):
        unread = [name for name in row if "pred" in str(name).lower()]
        if unread:
            raise ScoringError(f"the field {unread[0]!r} is not read; a prediction goes in {', '.join(COLUMNS[3:])}")
        row = [row.get(name) for name in COLUMNS]
    has_six_values = isinstance(row, list | tuple) and len(row) == len(COLUMNS)
    if not has_six_values or not all(isinstance(value, str | int) for value in row):
        raise ScoringError(f"expected six values between tabs: {', '.join(COLUMNS)}; got {str(row)[:120]}")

    paragraph_id, step, participant, action, before, after = (str(value) for value in row)
    step = step.strip()
    if not step.isdecimal() or len(step) > len(str(_MAX_STEP)) or not 1 <= int(step) <= _MAX_STEP:
        raise ScoringError(f"the step must be a number from 1 to {_MAX_STEP:,}; got {step[:60]!r}")
    if action not in _ACTION_RULES:
        raise ScoringError(f"the action must be one of {', '.join(_ACTION_RULES)}; got {action[:60]!r}")
    if not _locations_fit(action, before, after):
        raise ScoringError(f"{action} needs {_ACTION_RULES[action]}; got {before!r} and {after!r}")
    return Action(paragraph_id.strip(), int(step), participant, action, before, after)


def read_processes(rows: Iterable[Any], side: str) -> dict[str, Process]:
    """Each paragraph's histories, by its id. `side` names the rows in messages."""
    actions_by_paragraph = defaultdict(list)
    for number, row in enumerate(rows, start=1):
        try:
            action = read_action(row)
        except ScoringError as error:
            raise ScoringError(f"{side}, row {number}: {error}") from None
        actions_by_paragraph[action.paragraph_id].append(action)
    return {paragraph_id: _as_process(actions) for paragraph_id, actions in actions_by_paragraph.items()}


def _locations_fit(action: str, before: str, after: str) -> bool:
    if action == "NONE":
        return before == after
    if action == "CREATE":
        return before == "-" and _is_place(after)
    if action == "DESTROY":
        return _is_place(before) and after == "-"
    return _is_place(before) and _is_place(after)


def _is_place(location: str) -> bool:
    return location not in ("", "-")


def _as_process(actions: list[Action]) -> Process:
    """A missing row is no action at an unknown place, and of repeated rows the last counts."""
    num_steps = max(action.step for action in actions)
    process: Process = {}
    for action in actions:
        if action.participant not in process:
            process[action.participant] = History(["NONE"] * num_steps, [UNKNOWN] * (num_steps + 1))
        history = process[action.participant]
        history.actions[action.step - 1] = action.action
        history.states[action.step] = _as_state(action.after)
        if action.step == 1:  # No other row's location before is read.
            history.states[0] = _as_state(action.before)
    return process


def _as_state(location: str) -> str:
    return {"-": NONEXISTENT, "?": UNKNOWN}.get(location, location)
