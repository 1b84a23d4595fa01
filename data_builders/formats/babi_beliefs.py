"""Beliefs for bAbI's tasks 1 to 3 and 5 to 13, by replaying each story. The file's own answers check the replay."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from ..errors import DataError
from ..generators.world import Event, World
from ..generators.world_beliefs import Cast, belief_example
from ..io.records import Record
from .babi import CREDIT, TEXT_START, Line, parse_story, split_stories
from .format import Example, Format, digest, plain

_SUBJECT = r"(?:(?:Then|Afterwards|After that|Following that) )?(\S+(?: and \S+)?)"
_STATEMENTS: list[tuple[Any, re.Pattern[str]]] = [
    (action, re.compile(rf"{_SUBJECT} {pattern}(?: there)?\.?"))
    for action, pattern in [
        ("go", r"(?:(?:went(?: back)?|moved|journeyed|travelled|walked|hurried) to|is in) the (\S+?)"),
        ("go", r"is either in the (\S+) or the (\S+?)"),
        ("leave", r"is (?:not|no longer) in the (\S+?)"),
        ("take", r"(?:got|grabbed|took|picked up) the (\S+?)"),
        ("drop", r"(?:dropped|discarded|left|put down) the (\S+?)"),
        ("give", r"(?:gave|handed|passed) the (\S+) to (\S+?)"),
    ]
]
_WHERE = re.compile(r"Where is (?:the )?(\S+)\?")
_WHETHER = re.compile(r"Is (\S+) in the (\S+)\?")
_BEFORE = re.compile(r"Where was the (\S+) before the (\S+)\?")
_CARRYING = re.compile(r"(How many objects|What) is (\S+) carrying\?")
_GIVING = {
    re.compile(r"What did (?P<giver>\S+) give to (?P<receiver>\S+)\?"): "thing",
    re.compile(r"Who did (?P<giver>\S+) give the (?P<thing>\S+) to\?"): "receiver",
    re.compile(r"Who gave the (?P<thing>\S+)(?: to (?P<receiver>\S+))?\?"): "giver",
    re.compile(r"Who received the (?P<thing>\S+)\?"): "receiver",
}
_ANSWER_OF_TRUTH = {True: "yes", False: "no", None: "maybe"}
_COUNTS = "none one two three four five six seven eight nine".split()


def _parse(record: Record) -> Iterator[Example]:
    lines = [line._replace(text=plain(line.text)) for line in parse_story(record)]
    statements = [line for line in lines if not line.is_question]
    events: list[Event] = []
    for line in statements:
        events.append(_event(line, events[-1].people if events else ()))
    asked = [match.groups() for line in lines if (match := _WHETHER.fullmatch(line.text))]
    cast = Cast(events, [person for person, _ in asked], [place for _, place in asked])

    questions, notes, told = [], [], 0
    for line in lines:
        told += not line.is_question
        if line.is_question:
            questions.append(
                {"question": line.text, "answer": line.answer, "sentence": told - 1, "options": _options(line, cast)}
            )
            replayed = replayed_answer(line.text, events[:told], cast)
            if line.answer and sorted(line.answer.split(",")) != sorted((replayed or "").split(",")):
                notes.append("answer_differs_from_replay" if replayed else "answer_not_entailed")
    example = belief_example([line.text for line in statements], events, cast)
    yield example | {"group": digest(example["story"]), "questions": questions, "builder_notes": notes}


def _event(line: Line, last_people: tuple[str, ...]) -> Event:
    for action, pattern in _STATEMENTS:
        if match := pattern.fullmatch(line.text):
            subject, *targets = match.groups()
            people = last_people if subject.lower() in ("he", "she", "they") else tuple(subject.split(" and "))
            if people:
                return Event(action, people, tuple(targets))
    raise DataError(
        f"{line.place}: expected someone to move, or to take, drop or give something, as in bAbI's tasks 1 to 3 and "
        f"5 to 13; found {line.text[:60]!r}"
    )


def _options(line: Line, cast: Cast) -> list[dict[str, Any]]:
    if match := _WHERE.fullmatch(line.text):
        return cast.place_options(match[1])
    if (match := _WHETHER.fullmatch(line.text)) and match.groups() in cast.whereabouts:
        index = cast.whereabouts.index((match[1], match[2]))
        return [{"answer": answer, "proposition": index, "label": answer} for answer in _ANSWER_OF_TRUTH.values()]
    return []


def replayed_answer(question: str, events: Sequence[Event], cast: Cast) -> str | None:
    """None where the events do not tell."""
    world, before, trail = World(), _BEFORE.fullmatch(question), []
    for event in events:
        world.apply(event)
        if before:
            trail.append(world.spot_of(before[1]))
    if before:  # A later sentence may have told where an earlier spot was.
        places = [place for place, _ in groupby(spot.place for spot in trail)]
        return next((first for first, second in reversed(list(pairwise(places))) if second == before[2]), None)
    if match := _WHERE.fullmatch(question):
        return world.place_of(match[1])
    if match := _WHETHER.fullmatch(question):
        return _ANSWER_OF_TRUTH[world.is_in(match[1], match[2])]
    if match := _CARRYING.fullmatch(question):
        held = [thing for thing in cast.things if world.holder_of(thing) == match[2]]
        return ",".join(held) or "nothing" if match[1] == "What" else next(iter(_COUNTS[len(held) :]), None)
    gifts = [
        {"giver": event.people[0], "thing": event.targets[0], "receiver": event.targets[1]}
        for event in reversed(events)
        if event.action == "give"
    ]
    for pattern, wanted in _GIVING.items():
        if match := pattern.fullmatch(question):
            known = {role: name for role, name in match.groupdict().items() if name}
            return next((gift[wanted] for gift in gifts if known.items() <= gift.items()), None)
    return None


BELIEFS = Format(
    name="babi", method="breakpoint", parse=_parse, text_start=TEXT_START, split=split_stories, credit=CREDIT
)
