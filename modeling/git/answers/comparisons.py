"""Answer a comparison by asking about each of its two things, and comparing the answers.

Small readers find a date or a count well, yet are near chance at saying which of two is the greater. So an ordering
that the rules cannot settle is only a guess, unless the text itself makes the comparison. The wording that is
recognised is English.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..configuration_git import GITConfig
from ..graph.given import with_question
from ..reading.reader import merge_support, quote_name
from ..terms import is_yes_no, offers_choice, phrase_of, stems_of, terms_of, words_of
from ..types import Answer, Doubt, Example, Reading, Request, Selection
from .compared_entities import Entity, Subjects
from .quantities import NUMBER_IN_WORDS, Quantity, count_numbers, is_larger, read_amount, read_date
from .side_questions import BLANK, Cue, Kind, find_cues, is_negated, ordering_question, sole_cue, yes_no_question

Read = Callable[[Sequence[Request], int], list[Reading]]  # It takes requests, and the most answers to give for each.


UNSETTLED = Doubt("the question is a comparison that this reader cannot settle from the text", weight=0.5)

_PARENTHESES = re.compile(r"\s*\([^()]*\)")
_ROLE = re.compile(
    rf"\b(?:ha(?:s|ve) the|whose) ([a-z]+?)s? (?:who|that|born|died|is|was|from|of)\b"
    rf"|\b([a-z]+?(?:er|or))s? of (?:both )?(?:the )?(?:[a-z]+ )?{BLANK}\b"
)
# "More than five days" compares with a number, and "other than" with nothing.
_THAN = re.compile(rf"\b(?:(?<!other )(?<!rather )than|as \w+ as|[Cc]ompared) (?!\W?\d|{NUMBER_IN_WORDS})")
_ASKS_FOR_OTHER = re.compile(r"\b(?:how|when|where|why)\b", re.IGNORECASE)  # Than one of the things.
# Wordings that compare, whether or not the things can be found.
_COMPARES = re.compile(
    r"\b(?:which|who|what)\b.*[,:;?–—] [^,]{1,60} or [^,]{1,60}$"  # Which is faster, the bus or the tram?
    r"|^(?:between|of|out of) .* (?:and|or) .*, (?:which|who)\b"
    r"|^which (?:of .* |(?:\S+ ){0,3})(?:is|was|has|had|costs?|weighs?) (?:\S+ ){0,3}\S+$"  # Which pump is cheapest?
    r"|^what (?:is|was) the (?:\w+est|(?:most|least) \w+) \S+$",
    re.IGNORECASE,
)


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


class _Pair(NamedTuple):
    """Two things that a question sets side by side."""

    question: str
    entities: tuple[Entity, Entity]
    frame: str  # The question with a blank for each.
    is_ordering: bool  # Otherwise it asks whether both are something, or are the same in something.
    subjects: Subjects


def read_with_comparisons(
    requests: Sequence[Request], selections: Sequence[Selection], read: Read, top_k: int, config: GITConfig
) -> list[Reading]:
    """A reading for each request. Those that are no comparison, or that cannot be split, are read as they stand."""
    candidates = [list(selection.marginals()) for selection in selections]
    readings = {}
    for number, request in enumerate(requests):
        comparison = split_comparison(request.example, candidates[number])
        reading = _read_sides(request.example, comparison, read, config) if comparison else None
        if reading is not None:
            readings[number] = reading

    unsplit = [number for number in range(len(requests)) if number not in readings]
    for number, reading in zip(unsplit, read([requests[number] for number in unsplit], top_k), strict=True):
        example, paragraphs, _ = requests[number]
        if paragraphs and is_unsettled(example, candidates[number], paragraphs):
            reading.doubt = UNSETTLED
        readings[number] = reading
    return [readings[number] for number in range(len(requests))]


def _read_sides(example: Example, comparison: Comparison, read: Read, config: GITConfig) -> Reading | None:
    requests = [Request(with_question(example, side.question, config), side.paragraphs) for side in comparison.sides]
    top_k = 2 if comparison.kind == "both" else 1  # "Both" needs the probability of yes and that of no.
    return compare(example, comparison, read(requests, top_k))


def split_comparison(example: Example, candidates: Sequence[int]) -> Comparison | None:
    """The two questions to ask in place of the example's, if it is a comparison of things among the `candidates`."""
    pair = _find_pair(example, candidates)
    if pair is None or (pair.is_ordering and _has_third_entity(pair)):
        return None
    first, second = pair.entities

    sides = []
    kinds = set()
    for entity in pair.entities:
        name = pair.question[entity.start : entity.end]
        described, paragraphs = _described(name, entity, pair)
        text = example["context"][paragraphs[-1]]["text"]
        asked = ordering_question(pair.frame, text) if pair.is_ordering else yes_no_question(pair.frame)
        if asked is None or (asked.kind == "both" and first.paragraph == second.paragraph):
            return None
        kinds.add(asked.kind)
        if len(kinds) > 1 or not _gives_rates(text, pair.frame):  # One age may be in years, and the other a date.
            return None
        sides.append(Side(name, asked.template.replace("{}", name if asked.kind == "both" else described), paragraphs))
    assert asked is not None
    return Comparison(asked.kind, sides, asked.asks_for_larger, is_yes_no(pair.question))


def _find_pair(example: Example, candidates: Sequence[int]) -> _Pair | None:
    question = _PARENTHESES.sub("", example["question"]).strip()
    yes_no = is_yes_no(question)
    if not yes_no and not offers_choice(question) and not re.search(r"\b[Bb]etween\b.* and ", question):
        return None
    subjects = Subjects(example, candidates)
    entities = subjects.find_pair(question, "than|before|after", first_follows_verb=True) if yes_no else None
    is_ordering = entities is not None or not yes_no
    entities = entities or subjects.find_pair(question, "or" if offers_choice(question) else "and")
    if entities is None:
        return None
    first, second = entities
    frame = BLANK.join([question[: first.start], question[first.end : second.start], question[second.end :]])
    return _Pair(question, entities, frame, is_ordering, subjects)


def _has_third_entity(pair: _Pair) -> bool:
    """As in "A, B or C" and "Are A and B older than C?", where comparing two would leave one out."""
    if re.search(rf"\b{BLANK},? (?:and|or) (?:the )?(?!{BLANK}\b)[A-Z]|\bor {BLANK} or\b", pair.frame):
        return True
    if not is_yes_no(pair.question) and re.search(r"\bthan (?!the other)", pair.frame):
        return True
    _, *listed = re.split(r"[,:?]", pair.frame.partition(BLANK)[0])
    return any(map(pair.subjects.is_subject, listed))


def _gives_rates(text: str, frame: str) -> bool:
    """The reader cannot divide, so a cost "per litre" must stand in the text as one."""
    units = re.findall(r"\bper (\w+)", frame)
    return all(re.search(rf"(?:\b(?:per|an?|each) |/){unit}\b|\b{unit}ly\b", text, re.IGNORECASE) for unit in units)


def _described(name: str, entity: Entity, pair: _Pair) -> tuple[str, list[int]]:
    """What to ask about, and where. For "Which film has the director who is older?" that is not the film."""
    role = _ROLE.search(pair.frame)
    if role is None:
        return name, [entity.paragraph]
    bridge = pair.subjects.named_in(entity.paragraph, excluded=[each.paragraph for each in pair.entities])
    if bridge is None:
        return f"the {role[1] or role[2]} of {name}", [entity.paragraph]
    return pair.subjects.names[bridge][0], [entity.paragraph, bridge]


def is_unsettled(example: Example, candidates: Sequence[int], paragraphs: Sequence[int]) -> bool:
    """Whether reading the `paragraphs` for the whole question would be to guess at a comparison."""
    pair = _find_pair(example, candidates)
    frame = pair.frame if pair else example["question"].strip()
    is_of_names = pair is not None and all(entity.is_named for entity in pair.entities)
    if pair and not pair.is_ordering:
        return is_of_names and is_negated(frame)

    asks_which = is_of_names and not _ASKS_FOR_OTHER.match(frame)
    asks_whether = is_yes_no(frame) and _THAN.search(frame)
    asks_openly = _COMPARES.search(frame) and _has_things_to_weigh(example, candidates)
    if not (asks_which or asks_whether or asks_openly) or not find_cues(frame):
        return False
    cue = sole_cue(frame)
    return cue is None or not any(_states(example["context"][index]["text"], cue) for index in paragraphs)


def _has_things_to_weigh(example: Example, candidates: Sequence[int]) -> bool:
    """Otherwise "What is the latest version?" only looks up a fact."""
    text = "\n".join(example["context"][index]["text"] for index in candidates)
    return offers_choice(example["question"]) or count_numbers(text) > 1 or _THAN.search(text) is not None


def _states(text: str, cue: Cue) -> bool:
    """Whether the text has the cue too. A word as common as "more" or "first" must come with its neighbour."""
    words = words_of(cue[0])
    if not cue["graded"] and not cue["adjective"]:
        following = words_of(re.split(rf"[,:?]|\b{BLANK}\b", cue.string[cue.end() :])[0])[:1]
        words = words + following if following else words_of(cue.string[: cue.start()])[-1:] + words
    return phrase_of(words) in phrase_of(words_of(text))


def compare(example: Example, comparison: Comparison, parts: list[Reading]) -> Reading | None:
    """One reading from those of the two sides. None if their answers cannot be compared."""
    if not all(part.answers for part in parts):
        return None
    first, second = (part.answers[0] for part in parts)
    probability = min(first.probability, second.probability)

    if comparison.kind == "both":
        probability_of_yes = min(map(_probability_of_yes, parts))
        answers = _yes_or_no(probability_of_yes > 0.5, max(probability_of_yes, 1 - probability_of_yes))
    elif comparison.kind == "same":
        answers = _yes_or_no(_are_same(example, first, second), probability)
    else:
        if comparison.kind == "date":
            is_death = bool(re.search(r" die\b", comparison.sides[0].question))
            first_is_larger = is_larger(read_date(first.text, is_death), read_date(second.text, is_death))
        else:
            first_is_larger = is_larger(_amount_of(example, first), _amount_of(example, second))
        if first_is_larger is None:
            return None
        first_wins = first_is_larger == comparison.asks_for_larger
        if comparison.is_yes_no:
            answers = _yes_or_no(first_wins, probability)
        else:
            winner, loser = comparison.sides if first_wins else reversed(comparison.sides)
            answers = [
                quote_name(example, winner.name, winner.paragraphs[0], probability),
                quote_name(example, loser.name, loser.paragraphs[0], 1 - probability),
            ]

    return Reading(
        answers,
        no_answer=max(part.no_answer for part in parts),
        support=merge_support(item for part in parts for item in part.support.items()),
        num_windows=max(part.num_windows for part in parts),
        sentence_states=parts[0].sentence_states | parts[1].sentence_states,
        parts=parts,
    )


def _amount_of(example: Example, answer: Answer) -> Quantity | None:
    span = answer.span
    return read_amount(answer.text, example["context"][span.paragraph]["text"][span.end :] if span else "")


def _probability_of_yes(reading: Reading) -> float:
    probabilities = {answer.text: answer.probability for answer in reading.answers}
    yes = probabilities.get("yes", 0.0)
    return yes / (yes + probabilities.get("no", 0.0) or 1)


def _yes_or_no(is_yes: bool, probability: float) -> list[Answer]:
    likelier, other = ("yes", "no") if is_yes else ("no", "yes")
    return [Answer(likelier, probability), Answer(other, 1 - probability)]


def _are_same(example: Example, first: Answer, second: Answer) -> bool:
    """One answer has all of the other's words, as "Indian" has "India", or is its initials, or is in its sentence."""
    for answer, other in [(first, second), (second, first)]:
        words = words_of(answer.text)
        stems = stems_of(terms_of(words))
        if stems and stems <= stems_of(words_of(other.text)):
            return True
        initials = "".join(word[0] for word in other.text.split() if word.istitle())
        if len(initials) > 1 and answer.text.replace(".", "") == initials:
            return True
        if words and other.span:
            paragraph = example["context"][other.span.paragraph]
            start, end = paragraph["sentence_spans"][other.span.sentence]
            if phrase_of(words) in phrase_of(words_of(paragraph["text"][start:end])):
                return True
    return False
