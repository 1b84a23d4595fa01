"""English numbers, times and dates of several words. The "3" of "less than 3 million" is no answer by itself."""

import regex

from .words import MONTHS, folded_words, singular

_REACH = 80  # Characters on either side of an answer.

_SCALE = "(?:hundred|thousand|million|billion|trillion|dozen)"
_NUMBER_WORD = """(?:
    one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen
    |(?:twen|thir|for|fif|six|seven|eigh|nine)ty
)"""
_UNIT = """(?:
    second|minute|hour|day|week|fortnight|month|year|decade|century|inch|foot|yard|mile|(?:kilo)?met(?:re|er)|kilo
    |(?:kilo)?gram|ounce|pound|ton|tonne|lit(?:re|er)|pint|gallon|acre|cent|penny|dollar|euro|third|quarter
)"""
_TELEPHONE = r"(?: \+\d{1,3} (?:\ \(\d{1,4}\))? | \(\d{3}\) | 0\d{2,4} ) (?:[-\ ]\d{2,8}\b){2,}"
_NUMBER = rf"""(?:
    (?: {_TELEPHONE} | [-+−]?\p{{Sc}}? (?:\d{{1,3}}(?:\ \d{{3}}\b)+|\d) [\d.,:/]*\b (?:\ \d+/\d+)?
    | {_NUMBER_WORD} (?:[-\ ]{_NUMBER_WORD})? | a(?=\ {_SCALE}) )
    (?: \s{_SCALE} (?: \s(?:and\s)? {_NUMBER_WORD} (?:[-\ ]{_NUMBER_WORD})? \b )? )*
    (?: \sand\sa\shalf )? \b (?: \s?[ap]\.m\. | \s?[ap]m\b )?
    | (?:half\s)? an?\s{_UNIT}\b | half\b
)"""
_BOUND = r"""(?:
    (?: (?:not?\s)?(?:more|less|fewer)\sthan | at\s(?:least|most) | up\sto | almost | nearly | roughly | approximately
    | minus )\s | (?<![-=])(?:[<>]=?|[≤≥~≈])\s?
)"""
_PREPOSITION_AS_BOUND = r"(?:just\s)?(?:over|under|above|below|about|around)\s"
MONTH = "(?:{})".format("|".join(sorted(MONTHS)))
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"

_FLAGS = regex.VERBOSE | regex.IGNORECASE
_AMOUNT = regex.compile(rf"(?<!\w){_BOUND}?{_NUMBER}", _FLAGS)
_AMOUNT_FOR_HOW = regex.compile(rf"(?<!\w)(?:{_BOUND}|{_PREPOSITION_AS_BOUND})?{_NUMBER}", _FLAGS)
_DATE = regex.compile(
    rf"\b (?: {_DAY}\s(?:of\s)?(?-i:(?=[A-Z])){MONTH} | (?-i:(?=[A-Z])){MONTH}(?:\s{_DAY})? ) (?:,?\s\d{{4}})? \b",
    _FLAGS,
)
_ENDS_IN_NUMBER = regex.compile(rf"(?r)(?:\d|\b{_NUMBER_WORD}|\b{_SCALE})$", _FLAGS)
_UNIT_AFTER_NUMBER = regex.compile(
    rf"""\s?(?: % | °[CF]? | \p{{Sc}}(?!\d) )
    | \s(?: (?:(?:working|business|calendar)\s)? {_UNIT}(?:e?s)? | feet | per\s?cent
        | (?-i: [kmc]?[mgl] | [kMGT]i?B | [kM]?Wh? | [kMG]?Hz | ms | lbs? | mph | EUR | USD | GBP ) ) (?![\w/-])""",
    _FLAGS,
)
_ASKS_FOR_PART_OF_DATE = regex.compile(r"\b(?:year|month|day|decade|century)\b|\bin\s+[_@\[<]", regex.IGNORECASE)


def widen_to_amount(text: str, start: int, end: int, query: str) -> tuple[int, int]:
    """The span with the rest of any amount or date that it cuts, but for words that the query says itself.

    Example:
        >>> widen_to_amount("It cost less than 3 million.", 18, 19, "What did it cost?")
        (8, 27)
    """
    query_words = set(folded_words(query))
    patterns = [_AMOUNT_FOR_HOW if "how" in query_words else _AMOUNT]
    if not _ASKS_FOR_PART_OF_DATE.search(query):
        patterns.append(_DATE)
    for pattern in patterns:
        for match in pattern.finditer(text, max(0, start - _REACH), end + _REACH):
            if match.start() < start < match.end() and not _is_said(text[match.start() : start], query_words):
                start = match.start()
            if match.start() < end < match.end() and not _is_said(text[end : match.end()], query_words):
                end = match.end()
    return start, end


def widen_to_unit(text: str, end: int, query: str) -> int:
    """Where an answer ends once a number at its `end` has its unit, unless the query names that unit itself.

    Example:
        >>> widen_to_unit("It weighs 12 kg.", 12, "How heavy is it?")
        15
    """
    unit = _UNIT_AFTER_NUMBER.match(text, end)
    if unit is None or not _ENDS_IN_NUMBER.search(text, max(0, end - _REACH), end):
        return end
    is_named = singular(folded_words(unit[0])[-1]) in map(singular, folded_words(query))
    return end if is_named else unit.end()


def _is_said(text: str, query_words: set[str]) -> bool:
    return query_words.issuperset(word for word in folded_words(text) if word != ",")
