"""A built story's labels and answers, in the form in which they are compared with a tracker's."""

from edgewise.modeling.breakpoint.configuration_breakpoint import LABELS, NO_LABEL

from ..typedefs import Example


def gold_labels(story: Example) -> list[list[str | None]]:
    """`"true"`, `"false"`, `"unknown"` or None, by sentence and proposition. Empty for a story without labels."""
    table = []
    for codes in story["labels"]:
        table.append([None if code == NO_LABEL else LABELS[code] for code in codes])
    return table


def is_right_answer(answer: str | None, gold_answer: str) -> bool:
    return (answer or "").casefold() == gold_answer.casefold()
