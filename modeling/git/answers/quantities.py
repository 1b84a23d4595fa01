"""Dates and amounts in English text, as values that can be ordered."""

import re
from typing import NamedTuple

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = re.compile(rf"\b({'|'.join(_MONTHS)})[a-z]*", re.IGNORECASE)
_YEAR = re.compile(r"\b\d{3,4}(?!\d)")
_DAY = re.compile(r"\b\d{1,2}(?!\d)")
_ISO_DATE = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)\b")
_BEFORE_COMMON_ERA = re.compile(r"\bB\.?C")
_RANGE_DASH = re.compile(r"[–—]| - |(?<=\d{4})-(?=\d{4})")

_SMALL_NUMBERS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen
""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_NUMBER_WORDS = dict(zip([*_SMALL_NUMBERS, *_TENS], [*range(20), *range(20, 100, 10)], strict=True))
NUMBER_IN_WORDS = rf"\b(?:(?:{'|'.join(_TENS)})[ -])?(?:{'|'.join(_NUMBER_WORDS)})\b"
_MULTIPLIERS = {
    "dozen": 12, "hundred": 1e2, "thousand": 1e3, "k": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7, "billion": 1e9,
    "bn": 1e9, "trillion": 1e12,
}  # fmt: skip
_RATE = r"(?:\s(?:per|an?|each|every)\s|\s?/\s?)([a-z]+)|\s(hour|dai|week|month|year|annual)ly\b"
_AMOUNT = re.compile(
    rf"""
    (?P<minus>(?<!\w)[-−])? (?P<currency>[$£¥₠-₿])?
    (?P<number> \d+(?:[,\s]\d{{3}}(?!\d))*(?:\.\d+)? | {NUMBER_IN_WORDS} )
    (?: \s*(?P<multiplier>{"|".join(_MULTIPLIERS)})\b )?
    (?: (?!{_RATE}) [\s-]*(?P<unit>[a-z%]+) )?
    (?P<second_number> [^\w(]{{1,3}} (?!(?:19|20)\d\d\b) \d )?   # 5 ft 10 in, 400 to 950, and 1.200,50
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Quantity(NamedTuple):
    """Two can be compared if they have the same rate, and the same unit or one has none."""

    value: tuple[float, ...]
    unit: str | None
    rate: str | None = None  # The "month" of "20 euros a month".


def read_date(text: str, last: bool = False) -> Quantity | None:
    """The year, month and day, as far as they are given. Of a range, its start, or with `last` its end."""
    iso_date = _ISO_DATE.search(text)
    if iso_date:
        return Quantity(tuple(map(int, iso_date.groups())), "year")
    text = _RANGE_DASH.split(text)[-1 if last else 0]
    year = _YEAR.search(text)
    month = _MONTH.search(text)
    day = _DAY.search(text)

    value = []
    if year:
        value.append(-int(year[0]) if _BEFORE_COMMON_ERA.search(text) else int(year[0]))
    if month:
        value.append(_MONTHS.index(month[1].lower()) + 1)
    if month and day:
        value.append(int(day[0]))
    return Quantity(tuple(value), "year" if year else "month") if value else None


def read_amount(text: str, following: str = "") -> Quantity | None:
    """The first number, with its currency and the word after it as its unit. None if it is only a part of the amount.

    A reader tends to leave a rate out of its answer, so that is also looked for in the text `following` the answer.
    """
    match = _AMOUNT.search(text.lower())
    if match is None or match["second_number"]:
        return None
    number = match["number"]
    words = number.replace("-", " ").split()
    value = float(re.sub(r"[,\s]", "", number)) if number[0].isdigit() else sum(_NUMBER_WORDS[word] for word in words)
    multiplier = _MULTIPLIERS.get(match["multiplier"], 1) * (-1 if match["minus"] else 1)
    unit = (match["currency"] or "") + (match["unit"] or "").removesuffix("s")
    rate = re.match(_RATE, match.string[match.end() :] + following.lower())
    return Quantity((value * multiplier,), unit or None, rate[1] or rate[2] if rate else None)


def count_numbers(text: str) -> int:
    return len(_AMOUNT.findall(text))


def is_larger(first: Quantity | None, second: Quantity | None) -> bool | None:
    """None if the two are equal as far as both are known, or cannot be compared."""
    if first is None or second is None or first.rate != second.rate:
        return None
    if first.unit and second.unit and first.unit != second.unit:
        return None
    for first_part, second_part in zip(first.value, second.value, strict=False):
        if first_part != second_part:
            return first_part > second_part
    return None
