"""Several right answers, however a record gives them, as one `answer` and its `answer_aliases`."""

from typing import Any

from ...io.cells import list_cell, text_or_list_cell
from ...io.records import Record
from .format import Example

ANSWER_FIELDS = ("answer", "answers", "golden_answers", "answer_aliases")


def with_one_answer(record: Record) -> Example:
    """A record's fields, with the first of its right answers as `answer`, and the others as `answer_aliases`.

    Example:
        >>> with_one_answer(Record("row 0", {"answers": ["Oslo", "Kristiania", "Oslo"]}))
        {'answer': 'Oslo', 'answer_aliases': ['Kristiania']}
    """
    example = dict(record.fields())
    answer = example.get("answer")
    if record.is_sheet_row:
        answer = text_or_list_cell(answer, "answer")
    answers = _texts_in(answer)
    for name in ("answers", "golden_answers"):
        answers += _texts_in(list_cell(example.pop(name, None), name))
    if not answers:  # Aliases alone are no label.
        example.pop("answer", None)
        example.pop("answer_aliases", None)
        return example

    aliases = []
    for alias in answers[1:] + _texts_in(list_cell(example.get("answer_aliases"), "answer_aliases")):
        if alias != answers[0] and alias not in aliases:
            aliases.append(alias)
    example["answer"] = answers[0]
    if aliases or "answer_aliases" in example:
        example["answer_aliases"] = aliases
    return example


def _texts_in(value: Any) -> list[Any]:
    """One answer or a list, each perhaps under `text`. Blanks are left out, and other faults left for the checks."""
    if isinstance(value, dict) and "text" in value:
        value = value["text"]
    texts = []
    for item in value if isinstance(value, list | tuple) else [value]:
        text = item.get("text", item) if isinstance(item, dict) else item
        if text is not None and str(text).strip():
            texts.append(text)
    return texts
