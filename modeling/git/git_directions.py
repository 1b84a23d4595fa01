"""Which way an English comparison points, and along which scale: "cheaper" asks for the smaller cost.

The functions take a question's frame: its wording with `BLANK` in place of each of the two names.
"""

import re
from typing import NamedTuple

BLANK = "X"  # Stands for each name, so that no cue is found inside one.

# Each scale with the adjectives that point up it and down it.
_SCALES = {
    "date": ("late recent", "early soon"),
    "age": ("young new", "old eld"),  # Up is a later birth.
    "cost": ("expensive costly pricey", "cheap inexpensive affordable"),
    "weight": ("heavy", "light lightweight"),
    "population": ("populous populated", ""),
    "tallness": ("tall", ""),
    "height": ("high", "low"),
    "length": ("long", "short"),
    "depth": ("deep", "shallow"),
    "width": ("wide", "narrow"),
    "size": ("large big great", "small"),
}
# These make a question a comparison, though not one that numbers can settle. An ending cannot tell them from nouns.
_OTHER_ADJECTIVES = """
    fast quick slow near close far strong weak rich wealthy poor hot warm cold cool wet dry loud noisy quiet bright dark
    thick thin slim broad steep busy safe risky easy hard simple soft rare dense clean healthy dear tiny
""".split()
_IRREGULAR = "better best worse worst farther farthest further furthest lesser superior inferior".split()
_DEGREES = {"more": True, "most": True, "less": False, "least": False, "fewer": False, "fewest": False}
_ORDER_WORDS = {"first": False, "before": False, "last": True, "second": True, "after": True, "recently": True}


def _graded_forms(adjective: str) -> list[str]:
    stem = re.sub(r"e?y$", "i", adjective).removesuffix("e")
    stem += stem[-1] * (adjective in ("big", "hot", "wet", "thin", "slim"))
    return [f"{stem}er", f"{stem}est"]


class Direction(NamedTuple):
    scale: str | None  # None for a bare "more" or "less", which takes its scale from a noun or a verb.
    asks_for_larger: bool


_ADJECTIVES = {
    adjective: Direction(scale, is_up)
    for scale, sides in _SCALES.items()
    for is_up, adjectives in zip((True, False), sides, strict=True)
    for adjective in adjectives.split()
}
_GRADED: dict[str, Direction | None] = {
    form: _ADJECTIVES.get(adjective)
    for adjective in (*_ADJECTIVES, *_OTHER_ADJECTIVES)
    for form in _graded_forms(adjective)
} | dict.fromkeys(_IRREGULAR)

_CUE = rf"""\b(?:
    (?<!at[ ])(?P<degree>{"|".join(_DEGREES)}) (?:[ ](?P<adjective>{"|".join(_ADJECTIVES)})(?:ly)?)?
    | (?P<graded>{"|".join(_GRADED)})
    | (?P<order>(?:first|last|second)(?![ ][a-z]) | recently | before | after)
    | (?:(?<=is[ ])|(?<=the[ ]))(?:{"|".join(_ADJECTIVES)})(?=[ ]one\b|,[ ].*[ ]or[ ])  # Which is the cheap one?
    | as[ ](?:{"|".join([*_ADJECTIVES, *_OTHER_ADJECTIVES, "many", "much", "good", "bad"])})(?=[ ](?:\w+[ ])?as\b)
)(?![\w-])"""
_NEGATION = re.compile(
    r"\b(?:(?<!or )not|no(?!\.)|never|neither|nor|cannot|hardly|except|other than|untrue|false)\b"
    r"|\b(?:fail(?:s|ed)? to|unlikely|anything but|far from)\b|n['’]t\b|\b(?:is|was|does)nt\b",
    re.IGNORECASE,
)
# "Before" compares the two things only where the second follows it, or nothing does.
_COMPARED_OBJECT = re.compile(rf"\s*(?:$|[,:?]|the other\b|(?:the )?(?:[a-z]+ (?:of )?){{0,3}}\W?{BLANK}\b(?!\W? or))")

Cue = re.Match[str]


def find_cues(frame: str) -> list[Cue]:
    """The words that compare. One with a capital is taken for part of a name, unless there is no other."""
    cues = list(re.finditer(_CUE, frame, re.VERBOSE)) or list(re.finditer(_CUE, frame, re.VERBOSE | re.IGNORECASE))
    comparing = [cue for cue in cues if not _is_condition(cue)]
    # "Before 1990" compares with a number, where "named after a poet" compares nothing.
    return comparing or [cue for cue in cues if re.match(r" (?:\w+ )?\d", frame[cue.end() :])]


def is_negated(frame: str) -> bool:
    return _NEGATION.search(frame) is not None


def sole_cue(frame: str) -> Cue | None:
    """The cue of a frame that has exactly one, and no negation."""
    cues = find_cues(frame)
    return cues[0] if len(cues) == 1 and not is_negated(frame) else None


def direction_of(cue: Cue) -> Direction | None:
    """None if that is not certain.

    Example:
        >>> direction_of(sole_cue("Which is the least cheap, X or X?"))
        Direction(scale='cost', asks_for_larger=True)
    """
    if cue["graded"]:
        return _GRADED[cue["graded"].lower()]
    if cue["order"] and not _is_condition(cue):
        return Direction("date", _ORDER_WORDS[cue["order"].lower()])
    if not cue["degree"]:
        return None
    is_more = _DEGREES[cue["degree"].lower()]
    if not cue["adjective"]:
        return Direction(None, is_more)
    scale, is_up = _ADJECTIVES[cue["adjective"].lower()]
    return Direction(scale, is_up == is_more)


def _is_condition(cue: Cue) -> bool:
    """As in "the lower price before tax"."""
    return cue[0].lower() in ("before", "after") and not _COMPARED_OBJECT.match(cue.string, cue.end())
