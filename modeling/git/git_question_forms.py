"""What the wording of an English question says about its answer."""

import re

_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|may|must)"
_OPENS_WITH_AUXILIARY = re.compile(rf"(?:^|[.,;:]\s+){_AUXILIARY}(?:n['’]t)?\s[^.]*$|^{_AUXILIARY}\s", re.IGNORECASE)
_QUESTION_WORD = re.compile(r"\b(?:who|whom|whose|what|which|when|where|why|how)\b", re.IGNORECASE)
_STARTS_WITH_AUXILIARY = re.compile(rf"{_AUXILIARY}(?:n['’]t)?\s", re.IGNORECASE)
_POLITE_REQUEST = re.compile(r"(?:can|could|would|will|do) you\b", re.IGNORECASE)
_ASKS_FOR_NUMBER = re.compile(
    r"^when\b|\bwhen\W*$|\b(?:what|which) (?:year|date|day|time|century|decade)\b|\bhow (?:many|much|old|long)\b"
    r"|\bpopulation\b",
    re.IGNORECASE,
)
_ASKS_FOR_NAME = re.compile(r"^(?:who|where)\b|\b(?:whom?|where)\W*$", re.IGNORECASE)


def offers_choice(question: str) -> bool:
    return " or " in question and " or not" not in question


def is_yes_no(question: str) -> bool:
    """Whether only yes or no can answer it."""
    question = question.strip()
    if offers_choice(question) or _POLITE_REQUEST.match(question):
        return False
    may_start_with_name = question.startswith(("Will ", "May "))
    if _STARTS_WITH_AUXILIARY.match(question) and not may_start_with_name:
        return True
    return bool(_OPENS_WITH_AUXILIARY.search(question)) and not _QUESTION_WORD.search(question)


def may_be_yes_no(question: str) -> bool:
    """Also for a statement with a question mark, and for "Is it Ana's or Rui's?"."""
    return is_yes_no(question) or not _QUESTION_WORD.search(question)


def asks_for_number(question: str) -> bool:
    """Dates count as numbers."""
    return bool(_ASKS_FOR_NUMBER.search(question.strip()))


def asks_for_name(question: str) -> bool:
    return bool(_ASKS_FOR_NAME.search(question.strip()))
