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
_NUMBER_IN_WORDS = rf"\b(?:(?:{'|'.join(_TENS)})[ -])?(?:{'|'.join(_NUMBER_WORDS)})\b"
_MULTIPLIERS = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9}
_AMOUNT = re.compile(
    rf"(?P<minus>(?<!\w)[-−])?(?P<currency>[$£¥₠-₿])?(?P<number>\d+(?:,\d{{3}})*(?:\.\d+)?|{_NUMBER_IN_WORDS})"
    rf"(?:\s*(?P<multiplier>{'|'.join(_MULTIPLIERS)})\b)?(?:[\s-]*(?P<unit>[a-z%]+))?",
    re.IGNORECASE,
)


class Quantity(NamedTuple):
    """Two can be compared if their units are the same, or if one has none."""

    value: tuple[float, ...]
    unit: str | None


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


def read_amount(text: str) -> Quantity | None:
    """The first number, with the currency before it or the word after it as its unit."""
    match = _AMOUNT.search(text)
    if match is None:
        return None
    number = match["number"].lower()
    words = number.replace("-", " ").split()
    value = float(number.replace(",", "")) if number[0].isdigit() else sum(_NUMBER_WORDS[word] for word in words)
    multiplier = _MULTIPLIERS.get((match["multiplier"] or "").lower(), 1) * (-1 if match["minus"] else 1)
    unit = match["currency"] or match["unit"]
    return Quantity((value * multiplier,), unit.lower().removesuffix("s") if unit else None)


def is_larger(first: Quantity | None, second: Quantity | None) -> bool | None:
    """None if the two are equal as far as both are known, or cannot be compared."""
    if first is None or second is None or (first.unit and second.unit and first.unit != second.unit):
        return None
    for first_part, second_part in zip(first.value, second.value, strict=False):
        if first_part != second_part:
            return first_part > second_part
    return None
