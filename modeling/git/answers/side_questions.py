"""The question to ask about each of two compared things, as a template with `{}` in place of the thing.

The functions take a question's frame: its wording with `BLANK` in place of each of the two names. The first of them
find which way it points, and along which scale: "cheaper" asks for the smaller cost.
"""

import re
from typing import Literal, NamedTuple

from ...text.words import FUNCTION_WORDS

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


# From the direction and the words around its cue to a question.

Kind = Literal["both", "same", "date", "amount"]

_STATED_AGE = re.compile(r"\byears?[ -]old\b|\baged? \d|\b(?:is|turned) \d\d?[.,](?!\d)")
_WHEN_STARTED = "When did {} start"
_EVENT = re.compile(r"\b(\w{3,}ed|born|built|made|written|held|due)\b")
_MEASURE = re.compile(
    r"\b(?:population|budget|capacity|elevation|altitude|area|price|salary|revenue|size|weight|height)\b"
)
_SCALE_QUESTIONS = {
    "cost": "How much does {} cost",
    "weight": "How much does {} weigh",
    "population": "What is the population of {}",
    "tallness": "How tall is {}",
    "height": "How high is {}",
    "length": "How long is {}",
    "depth": "How deep is {}",
    "width": "How wide is {}",
}
_SCALES_OF_ANY_MEASURE = ("size", "height", "length")  # A "higher" price, a "longer" warranty.
_RANK = re.compile(r"\b(?:rank|place|position|seed|priority|tier|class|grade|division|chart)")  # The highest is 1.
_HAS = re.compile(r"\b(?:has|have|had|having|with|contains?|includes?)(?: the| an?)? $")
_CLAUSE_END = re.compile(
    rf"[,;:?(–—]| - |\.\s*$|\b(?:than|and|between|out of|of the|of these|the other|either|{BLANK})\b|$"
)
_CONDITION = re.compile(
    r"\b(?:before|after|during|since|until|with|without|including|excluding|at|on|in|for|to|per|when|if) \S.*"
)
_CONDITION_ELSEWHERE = re.compile(
    rf"\b(?:(?i:before|after|during|since|without|excluding|per) [^,;:?{BLANK}]+(?=[,;:?]|$)|[Ii]n \d{{4}}\b)"
)
# These ask for more than which of the two is ahead.
_ASKS_BY_HOW_MUCH = re.compile(
    r"\bthan (?:\W?\d|one|two|three)"  # more than 500 euros
    r"|(?:\d\w*(?: [a-z]+)?|%|\btwice|\btimes|\byears?) (?:(?:more|less) )?\w+ than"  # 5 kg heavier than
    r"|\b(?:second|third|fourth|next)[ -](?:most|least|\w+est)\b"
)

_SHARED_ATTRIBUTE = re.compile(r"\bsame ((?:[a-z]+ )??[a-z]+(?: of [a-z]+)?)(?=\s*[?.,]|\s*$| as| in| or)")
_MUTUAL = re.compile(r"\b(?:together|each other|married|related|siblings|friends|neighbou?rs|different|similar)\b")
_SINGULAR_VERBS = {"are": "Is", "were": "Was", "do": "Does", "have": "Has"}


class SideQuestion(NamedTuple):
    kind: Kind
    template: str
    asks_for_larger: bool = False


class _Clause(NamedTuple):
    """The words around a cue. "Which has more desks after the move?" has "Which has ", "desks" and the rest."""

    before: str
    noun: str
    condition: str


def ordering_question(frame: str, text: str) -> SideQuestion | None:
    """For "Which is cheaper, X or X?" and the like. None unless both the direction and the measure are certain.

    The `text` is the paragraph that will be asked.
    """
    cue = sole_cue(frame)
    direction = direction_of(cue) if cue else None
    if cue is None or direction is None or _ASKS_BY_HOW_MUCH.search(frame):
        return None

    clause = _clause_of(cue)
    elsewhere = _CONDITION_ELSEWHERE.search(frame)
    if elsewhere and not clause.condition and direction.scale not in ("date", "age"):
        clause = clause._replace(condition=elsewhere[0][0].lower() + elsewhere[0][1:])
    kind: Kind
    if direction.scale in ("date", "age"):
        asks_who = re.search(r"\b[Ww]ho\b", frame) and not _STATED_AGE.search(text)
        is_person = bool(asks_who or re.search(r"\bborn\b", text))
        kind, template = "date", _date_question(frame, clause, direction.scale, is_person)
        if direction.scale == "age" and template == _WHEN_STARTED and _STATED_AGE.search(text):
            return SideQuestion("amount", "How old is {}?", not direction.asks_for_larger)
    elif direction.scale is None:
        kind, template = "amount", _count_question(clause)
    else:
        kind, template = "amount", _scale_question(frame, clause, direction.scale)
    if template is None or (cue["adjective"] and clause.noun.endswith("s")):  # "More new members" may count them.
        return None
    return SideQuestion(kind, f"{template} {clause.condition}".rstrip() + "?", direction.asks_for_larger)


def _clause_of(cue: Cue) -> _Clause:
    frame = cue.string
    rest = "" if cue[0] in ("before", "after") else _CLAUSE_END.split(frame[cue.end() :])[0].strip()
    match = _CONDITION.search(rest)
    noun, condition = (rest[: match.start()], match[0]) if match else (rest, "")
    if _MEASURE.search(condition) and not noun:  # "Larger in area" names the measure.
        condition = ""
    words = noun.split()
    while words and words[-1] in FUNCTION_WORDS:
        words.pop()
    return _Clause(frame[: cue.start()], " ".join(words), condition)


def _date_question(frame: str, clause: _Clause, scale: str, is_person: bool) -> str | None:
    if _HAS.search(clause.before) and clause.noun:  # "The older engine" is not as old as the thing that has it.
        return f"What is the {clause.noun} of {{}}" if clause.noun.endswith(("date", "year", "deadline")) else None
    if scale == "age" and re.search(r"\b(?:died?|death|when|age at)\b", frame):  # That takes two dates for each.
        return None
    if re.search(r"\b(?:died?|pass(?:ed)? away)\b", frame):
        return "When did {} die"
    if re.search(r"\b(?:came|come) out\b", frame):
        return "When was {} released"
    event = _EVENT.search(frame)
    if event:
        return f"When was {{}} {event[1]}"
    verb = re.search(rf"(?:^Who|\bwho|{BLANK}) ([a-z]+) $", clause.before)
    if verb and verb[1] not in FUNCTION_WORDS and verb[1] != "came":
        return f"When did {{}} {verb[1]}"
    return "When was {} born" if is_person else _WHEN_STARTED


def _count_question(clause: _Clause) -> str | None:
    """For a bare "more" or "less". Before an adjective that is not known, as in "more sparsely", it has no scale."""
    if clause.noun.endswith("ago"):
        return None
    if _MEASURE.fullmatch(clause.noun):
        return f"What is the {clause.noun} of {{}}"
    if re.match(r"(?:\w+ )?inhabitants", clause.noun):
        return _SCALE_QUESTIONS["population"]
    counted = re.match(r"(?:[\w-]+ ){0,3}?(?:[\w-]+(?<![su])s|people|staff|children)\b", clause.noun)
    if counted:
        return f"How many {counted[0]} does {{}} have"
    if clause.noun in ("", "money") and (verb := re.search(r"\b(cost|weigh)", clause.before)):
        return f"How much does {{}} {verb[1]}"
    if _HAS.search(clause.before) and clause.noun.isalpha():
        return f"How much {clause.noun} does {{}} have"
    return None


def _scale_question(frame: str, clause: _Clause, scale: str) -> str | None:
    if _RANK.search(frame):
        return None
    is_of_a_part = bool(_HAS.search(clause.before) and clause.noun)
    if scale in _SCALES_OF_ANY_MEASURE:
        if counted := re.match("(?:number|count) of (.*)", clause.noun):
            return _count_question(clause._replace(noun=counted[1]))
        if clause.noun.endswith(("ed", "paid")) and not is_of_a_part:  # "Higher rated" is no height.
            return _SCALE_QUESTIONS["cost"] if clause.noun == "priced" else None
        if measure := _MEASURE.search(frame):
            return f"What is the {clause.noun if is_of_a_part else measure[0]} of {{}}"
        if is_of_a_part:
            return f"What is the {clause.noun} of {{}}"
        follows_copula = re.search(rf"(?:\b(?:is|was|are|were|be|stands)|{BLANK})(?: the| an?)? $", clause.before)
        if not follows_copula:  # As in "Who lived longer?".
            return None
    template = _SCALE_QUESTIONS.get(scale)
    if template and is_of_a_part and not _MEASURE.fullmatch(clause.noun):
        return template.replace("{}", f"the {clause.noun} of {{}}")
    return template


def yes_no_question(frame: str) -> SideQuestion | None:
    """For "Are X and X from the same country?" and "Are both X and X films?"."""
    if is_negated(frame):
        return None
    if re.search(r"\bsame\b", frame, re.IGNORECASE):
        template = _shared_attribute_question(frame)
        return SideQuestion("same", template) if template else None

    pair = re.search(rf"(?:both (?:[a-z]+,? )?)?{BLANK}\W* and [^{BLANK}]*{BLANK}\W*?(?: both)?(?= )", frame)
    verb, _, _ = frame.partition(" ")
    if pair is None or _MUTUAL.search(frame) or verb.lower() not in (*_SINGULAR_VERBS, "did", "can", "is"):
        return None
    subject = frame[len(verb) : pair.start()] + "{}"
    predicate = re.sub(r" both\b", "", frame[pair.end() :])
    return SideQuestion("both", _SINGULAR_VERBS.get(verb.lower(), verb) + subject + predicate)


def _shared_attribute_question(frame: str) -> str | None:
    attribute = _SHARED_ATTRIBUTE.search(frame)
    if attribute is None:
        return None
    event = re.search(r"\b(?:born|released|founded|formed)\b", frame)
    if event:
        return f"In which {attribute[1]} was {{}} {event[0]}?"
    if re.search(r"\b(?:located|in the same)\b", frame, re.IGNORECASE):
        return f"In which {attribute[1]} is {{}}?"
    return f"What is the {attribute[1]} of {{}}?"
