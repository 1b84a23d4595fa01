"""Checks on each text that a user gives: a row of a story, which may be a chat message, a proposition or a slot."""

import re
from collections.abc import Mapping

from ..common.errors import InputError
from ..common.inputs import as_text, as_texts, describe, optional_text, plain_values
from ..text.words import PLACEHOLDER

GAP = re.compile(rf"(?<!\w)_{{2,}}(?!\w)|{PLACEHOLDER}")

_QUESTION = re.compile(
    r".*[?？]\s*|\s*(?:(?:who|where|when|why|how)\s+)?(?:is|are|was|were|does|did)\s[^.]*", re.IGNORECASE | re.DOTALL
)


def as_row(item: object, field: str) -> str:
    """An item of a story as one text. A chat message becomes a line of a transcript.

    Example:
        >>> as_row({"role": "customer", "name": "Ana", "content": "It has arrived."}, "story[0]")
        'Ana (customer): It has arrived.'
    """
    if not isinstance(item, Mapping):
        return as_text(item, field)
    role, name = (optional_text({f"{field}.{key}": item.get(key)}, f"{field}.{key}") for key in ("role", "name"))
    if "content" not in item or not (role or name):
        raise InputError(f"field {field!r} must be text, or a message with 'role' and 'content'; got {describe(item)}")
    speaker = f"{name} ({role})" if name and role else name or role
    return f"{speaker}: {_content(item['content'], f'{field}.content')}".rstrip()


def as_propositions(value: object) -> list[str]:
    """Statements. A reader would call one with a gap, or a question, true as soon as the story has an answer."""
    propositions = as_texts(value, "propositions")
    for index, proposition in enumerate(propositions):
        has_gap = GAP.search(proposition)
        if has_gap or _QUESTION.fullmatch(proposition):
            raise InputError(
                f"field 'propositions[{index}]' {'has a gap' if has_gap else 'is a question'}: "
                f"{describe(proposition)}. Word it as a statement, or ask for a value in 'slots', as in "
                "'The parcel is in ___'"
            )
    return propositions


def as_slots(value: object) -> list[str]:
    """Statements with one gap each."""
    slots = as_texts(value, "slots")
    for index, slot in enumerate(slots):
        parts = GAP.split(slot)
        if len(parts) != 2 or not re.search(r"\w", "".join(parts)) or slot.rstrip().endswith("?"):
            raise InputError(
                f"field 'slots[{index}]' must be a statement with one gap, as in 'The parcel is in ___'; "
                f"got {describe(slot)}"
            )
    return slots


def _content(content: object, field: str) -> str:
    """A message that only calls a tool has no content, and one in parts may have pictures among its texts."""
    content = plain_values(content)
    if not isinstance(content, list):
        return "" if content is None else as_text(content, field, allow_blank=True).strip()
    parts = [part.get("text") if isinstance(part, Mapping) else part for part in content]
    return " ".join(as_texts([part for part in parts if part is not None], field, allow_blank=True)).strip()
