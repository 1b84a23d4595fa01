"""Marks that an entailment model has tokens for and still misreads, in words that it reads rightly."""

import unicodedata

import regex

_CHECKS = "✅✓✔☑"
_CROSSES = "❌❎✗✘✖☒☐"
# Only a field's value or a box to tick is a verdict. Elsewhere a cross may be mere emphasis, as in "❌ Build failed".
_MARKED_FIELD = regex.compile(
    rf"""
    (?<=[^\s:|=]) \s* [:|=] \s* (?P<mark>[{_CHECKS}{_CROSSES}]) \ufe0f?
    (?: \s*[|.,;] | $ | (?=\s\w[^:]{{0,40}}:\s*[{_CHECKS}{_CROSSES}]) )    # The field ends, or the next one starts.
    """,
    regex.VERBOSE,
)
_TICK_BOX = regex.compile(r"^[\s*-]*(?P<mark>[☐☑])\ufe0f?\s*(?P<item>\S.*?)\.?$")
_EXPONENT = regex.compile(r"(?<=\d)⁻?[⁰¹²³⁴-⁹]+")  # The tokenizer would make 103 of 10³.
_INVISIBLE = regex.compile(r"\p{Cf}")  # such as a soft hyphen, which would cut its word into unrelated tokens


def in_plain_words(text: str) -> str:
    """The text as the entailment head reads it.

    A verdict becomes a question and its answer, since the model overlooks the "no" of "Alarm set: no".

    Example:
        >>> in_plain_words("Alarm set: ❌")
        'Alarm set? No.'
    """
    if text.isascii():
        return text
    text = _INVISIBLE.sub("", text).strip()
    text = _EXPONENT.sub(lambda match: " to the power of " + unicodedata.normalize("NFKC", match[0]), text)
    text = _TICK_BOX.sub(lambda match: match["item"] + _answer(match["mark"]), text)
    text = _MARKED_FIELD.sub(lambda match: _answer(match["mark"]), text)
    return text.removeprefix("| ")


def _answer(mark: str) -> str:
    return "? Yes." if mark in _CHECKS else "? No."
