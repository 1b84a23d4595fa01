"""Answer a comparison by asking about each of its two things, and comparing the answers.

Small readers find a date or a count well, yet are near chance at saying which of two is the greater. The wording that
is recognised is English. Any other question, and any whose answers cannot be compared, is read as it stands.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from .git_compared_things import Subjects, Thing
from .git_mentions import find_mention
from .git_quantities import is_larger, read_amount, read_date
from .git_question_forms import is_yes_no, offers_choice
from .git_readings import Answer, Reading, merge_support, quote
from .git_terms import as_phrase, stems_of, terms_of, words_of

_QUALIFIER = re.compile(r"\s*\([^()]*\)")
_BLANK = "X"  # Stands for each name, so that no cue is found inside one.
_EARLIER = r"earli(?:er|est)|old(?:er|est)|elder|sooner|before|first(?! [a-z])"
_LATER = r"lat(?:er|est)|young(?:er|est)|new(?:er|est)|recent(?:ly)?|after|(?:last|second)(?! [a-z])"
_MORE = r"more|most|(?:larg|bigg|high|tall|long|deep|heavi|great|wid)(?:er|est)"
_LESS = r"less|least|(?:few|small|low|short|light|cheap)(?:er|est)"
_EVENT = re.compile(r"\b(\w{3,}ed|born|built|made|written|held|due)\b")
_AMOUNT_QUESTIONS = {
    r"cheap|expensive|cost": "How much does {} cost?",
    r"populous|populated|inhabitants": "What is the population of {}?",
    r"(?:more|most|fewer|fewest|less) ((?:\w+ )??(?:\w+s|people|staff))\b": "How many {noun} does {} have?",
    r"(population|budget|capacity|elevation|area|price|salary|revenue|size)": "What is the {noun} of {}?",
    r"tall": "How tall is {}?",
    r"high": "How high is {}?",
    r"(?:is|was) (?:the )?(?:long|short)": "How long is {}?",
    r"deep": "How deep is {}?",
    r"heav": "How much does {} weigh?",
}
_ROLE = re.compile(
    rf"\b(?:ha(?:s|ve) the|whose) ([a-z]+?)s? (?:who|that|born|died|is|was|from|of)\b"
    rf"|\b([a-z]+?(?:er|or))s? of (?:both )?(?:the )?(?:[a-z]+ )?{_BLANK}\b"
)
_SHARED_ATTRIBUTE = re.compile(r"\bsame ((?:[a-z]+ )??[a-z]+(?: of [a-z]+)?)(?=\s*[?.,]|\s*$| as| in| or)")
_MUTUAL = re.compile(r"\b(?:together|each other|married|related|siblings|friends|neighbou?rs|different|similar)\b")
_SINGULAR_VERBS = {"are": "Is", "were": "Was", "do": "Does", "have": "Has"}
# A paragraph about a person gives a birth, or the years of a life.
_LIFE_DATES = re.compile(r"\bborn\b|\([^)]*\d{3,4}[^)]*[–-][^)]*\d{3,4}")

Kind = Literal["both", "same", "date", "amount"]


class Side(NamedTuple):
    name: str
    question: str
    paragraphs: list[int]  # Its own, then that of the person whom the question asks about, if there is one.


@dataclass
class Comparison:
    kind: Kind
    sides: list[Side]
    asks_for_larger: bool = False
    is_yes_no: bool = False


def plan_comparison(example: Mapping[str, Any], candidates: Sequence[int]) -> Comparison | None:
    """The two questions to ask in place of the example's, if it is a comparison of things among the `candidates`."""
    question = _QUALIFIER.sub("", example["question"]).strip()
    yes_no = is_yes_no(question)
    if not yes_no and not offers_choice(question) and not re.search(r"\b[Bb]etween\b.* and ", question):
        return None
    subjects = Subjects(example, candidates)
    things = subjects.find_pair(question, "than|before|after", first_follows_verb=True) if yes_no else None
    is_ordering = things is not None or not yes_no
    things = things or subjects.find_pair(question, "or" if offers_choice(question) else "and")
    if things is None:
        return None
    first, second = things
    frame = _BLANK.join([question[: first.start], question[first.end : second.start], question[second.end :]])

    sides = []
    for thing in things:
        described, paragraphs = _described(thing, things, question, frame, subjects)
        is_person = bool(_LIFE_DATES.search(example["context"][paragraphs[-1]]["text"]))
        if is_ordering:
            kind, template = _ordering_question(frame, is_person)
        else:
            kind, template = _yes_no_question(frame, is_person)
        if template is None or (kind == "both" and first.paragraph == second.paragraph):
            return None
        name = question[thing.start : thing.end]
        sides.append(Side(name, template.replace("{}", name if kind == "both" else described), paragraphs))
    asks_for_larger = _has(_LATER if kind == "date" else _MORE, frame)
    return Comparison(kind, sides, asks_for_larger, yes_no)


def _has(cue: str, frame: str) -> bool:
    return re.search(rf"\b(?:{cue})\b", frame, re.IGNORECASE) is not None


def _described(
    thing: Thing, things: Sequence[Thing], question: str, frame: str, subjects: Subjects
) -> tuple[str, list[int]]:
    """What to ask about, and where. For "Which film has the older director?" that is not the film."""
    name = question[thing.start : thing.end]
    role = _ROLE.search(frame)
    if role is None:
        return name, [thing.paragraph]
    bridge = subjects.named_in(thing.paragraph, excluded=[each.paragraph for each in things])
    if bridge is None:
        return f"the {role[1] or role[2]} of {name}", [thing.paragraph]
    return subjects.names[bridge][0], [thing.paragraph, bridge]


def _ordering_question(frame: str, is_person: bool) -> tuple[Kind, str | None]:
    if _has(f"{_EARLIER}|{_LATER}", frame):
        event = _EVENT.search(frame)
        if _has("died?", frame):
            return "date", "When did {} die?"
        if _has("came out|come out", frame):
            return "date", "When was {} released?"
        if event:
            return "date", f"When was {{}} {event[1]}?"
        return "date", "When was {} born?" if is_person else "When did {} start?"

    if _has(f"{_MORE}|{_LESS}", frame):
        for cue, template in _AMOUNT_QUESTIONS.items():
            match = re.search(cue, frame)
            if match:
                return "amount", template.replace("{noun}", match[match.lastindex or 0])
    return "amount", None


def _yes_no_question(frame: str, is_person: bool) -> tuple[Kind, str | None]:
    if _has("same", frame):
        attribute = _SHARED_ATTRIBUTE.search(frame)
        if attribute is None:
            return "same", None
        event = re.search(r"\b(?:born|released|founded|formed)\b", frame)
        if event:
            return "same", f"In which {attribute[1]} was {{}} {event[0]}?"
        if attribute[1] in ("country", "nationality") and is_person:
            return "same", "What nationality is {}?"
        if _has("located|in the same", frame):
            return "same", f"In which {attribute[1]} is {{}}?"
        return "same", f"What is the {attribute[1]} of {{}}?"

    pair = re.search(rf"(?:both (?:[a-z]+,? )?)?{_BLANK}\W* and [^{_BLANK}]*{_BLANK}\W*?(?: both)?(?= )", frame)
    verb, _, _ = frame.partition(" ")
    if pair is None or _MUTUAL.search(frame) or verb.lower() not in (*_SINGULAR_VERBS, "did", "can", "is"):
        return "both", None
    subject = frame[len(verb) : pair.start()] + "{}"
    predicate = re.sub(r" both\b", "", frame[pair.end() :])
    return "both", _SINGULAR_VERBS.get(verb.lower(), verb) + subject + predicate


def compare(example: Mapping[str, Any], comparison: Comparison, parts: list[Reading]) -> Reading | None:
    """One reading from those of the two sides. None if their answers cannot be compared."""
    if not all(part.answers for part in parts):
        return None
    first, second = (part.answers[0] for part in parts)
    probability = min(first.probability, second.probability)

    if comparison.kind == "both":
        chance_of_yes = min(map(_chance_of_yes, parts))
        answers = _yes_or_no(chance_of_yes > 0.5, max(chance_of_yes, 1 - chance_of_yes))
    elif comparison.kind == "same":
        answers = _yes_or_no(_are_same(example, first, second), probability)
    else:
        if comparison.kind == "date":
            is_death = comparison.sides[0].question.endswith(" die?")
            first_is_larger = is_larger(read_date(first.text, is_death), read_date(second.text, is_death))
        else:
            first_is_larger = is_larger(read_amount(first.text), read_amount(second.text))
        if first_is_larger is None:
            return None
        first_wins = first_is_larger == comparison.asks_for_larger
        if comparison.is_yes_no:
            answers = _yes_or_no(first_wins, probability)
        else:
            winner, loser = comparison.sides if first_wins else reversed(comparison.sides)
            answers = [_name_of(example, winner, probability), _name_of(example, loser, 1 - probability)]

    return Reading(
        answers,
        no_answer=max(part.no_answer for part in parts),
        support=merge_support(item for part in parts for item in part.support.items()),
        num_windows=max(part.num_windows for part in parts),
        sentence_states=parts[0].sentence_states | parts[1].sentence_states,
        parts=parts,
    )


def _chance_of_yes(reading: Reading) -> float:
    chances = {answer.text: answer.probability for answer in reading.answers}
    yes = chances.get("yes", 0.0)
    return yes / (yes + chances.get("no", 0.0) or 1)


def _yes_or_no(is_yes: bool, probability: float) -> list[Answer]:
    likelier, other = ("yes", "no") if is_yes else ("no", "yes")
    return [Answer(likelier, probability), Answer(other, 1 - probability)]


def _are_same(example: Mapping[str, Any], first: Answer, second: Answer) -> bool:
    """One answer has all of the other's words, as "Indian" has "India", or is its initials, or is in its sentence."""
    for answer, other in [(first, second), (second, first)]:
        words = words_of(answer.text)
        stems = stems_of(terms_of(words))
        if stems and stems <= stems_of(words_of(other.text)):
            return True
        initials = "".join(word[0] for word in other.text.split() if word.istitle())
        if len(initials) > 1 and answer.text.replace(".", "") == initials:
            return True
        if words and other.place:
            paragraph = example["context"][other.place.paragraph]
            start, end = paragraph["sentence_spans"][other.place.sentence]
            if as_phrase(words) in as_phrase(words_of(paragraph["text"][start:end])):
                return True
    return False


def _name_of(example: Mapping[str, Any], side: Side, probability: float) -> Answer:
    place = find_mention(side.name, example, side.paragraphs[0])
    if place is None:
        return Answer(side.name, probability, paragraph=side.paragraphs[0])
    return quote(example, place, probability)
