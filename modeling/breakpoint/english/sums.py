"""Which sentences change an amount without giving the result. The reader cannot add, and would be sure all the same."""

import re

from ...text.words import folded_words, is_content_word, singular, word_set

_AMOUNT = re.compile(r"(?P<currency>[$€£])\d|\d ?(?!(?:st|nd|rd|th|am|pm)\b)(?P<unit>%|[a-z]+)")
_CHANGES = word_set("""
    added adds deposited deposits poured pours loaded loads gained gains another further extra removed removes drained
    drains withdrew withdrawn withdraws deducted deducts spent spends sold sells took taken takes lost loses used uses
    leaked leaks unloaded unloads gave given gives
""")
_BY_AN_AMOUNT = re.compile(r"\bby [$€£]?\d|\d (?:more|fewer)\b")
_RESULT = re.compile(r"\b(?:to [$€£]?\d|leav(?:es|ing)\b|left\b|now\b|total|remain|making\b|bringing\b)")
_POINTS_BACK = word_set("it them")


def changed_units(sentence: str) -> set[str]:
    """The units of the amounts that a sentence, in lower case, adds or takes away without giving the result."""
    return _units(sentence) if _is_change(sentence) and not _RESULT.search(sentence) else set()


def needs_a_sum(sentence: str, units: set[str], claim: str) -> bool:
    """Whether the claim is of an amount that the sentence changes. `units` are the sentence's `changed_units`.

    Example:
        >>> needs_a_sum("ana withdrew $30 from the account.", {"$"}, "the account holds over $100")
        True
    """
    shared_units = units & _units(claim)
    if not shared_units or _is_change(claim):
        return False
    words = set(map(singular, folded_words(sentence)))
    subject_words = {singular(word) for word in folded_words(claim) if word.isalpha() and is_content_word(word)}
    return not words.isdisjoint((subject_words - shared_units) | _POINTS_BACK)


def _units(text: str) -> set[str]:
    units = (match["currency"] or singular(match["unit"]) for match in _AMOUNT.finditer(re.sub(r" more\b", "", text)))
    return {unit for unit in units if not unit.isalpha() or is_content_word(unit)}


def _is_change(text: str) -> bool:
    return not _CHANGES.isdisjoint(folded_words(text)) or _BY_AN_AMOUNT.search(text) is not None
