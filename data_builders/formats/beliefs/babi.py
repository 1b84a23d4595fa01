"""Beliefs for bAbI's tasks 1 to 3 and 5 to 13, by replaying each story. The file's own answers check the replay."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from ...errors import DataError, excerpt
from ...generators.world import Action, Event, World
from ...generators.world_beliefs import Cast, belief_example
from ...io.records import Record
from ..base.format import Example, Format, digest, normalize_text
from ..cloze.babi import CREDIT, HUB_FIELDS, TEXT_START, StoryLine, parse_story, split_stories


def _statement(predicate: str) -> re.Pattern[str]:
    """The groups are the subject, which may be two people, and then the predicate's own."""
    return re.compile(
        rf"(?:(?:Then|Afterwards|After that|Following that) )?(\S+(?: and \S+)?) {predicate}(?: there)?\.?"
    )


_STATEMENTS: list[tuple[Action, re.Pattern[str]]] = [
    ("go", _statement(r"(?:(?:went(?: back)?|moved|journeyed|travelled|walked|hurried) to|is in) the (\S+?)")),
    ("go", _statement(r"is either in the (\S+) or the (\S+?)")),
    ("leave", _statement(r"is (?:not|no longer) in the (\S+?)")),
    ("take", _statement(r"(?:got|grabbed|took|picked up) the (\S+?)")),
    ("drop", _statement(r"(?:dropped|discarded|left|put down) the (\S+?)")),
    ("give", _statement(r"(?:gave|handed|passed) the (\S+) to (\S+?)")),
]
_PRONOUNS = ("he", "she", "they")

_WHERE = re.compile(r"Where is (?:the )?(?P<subject>\S+)\?")
_WHETHER = re.compile(r"Is (?P<person>\S+) in the (?P<place>\S+)\?")
_WHERE_BEFORE = re.compile(r"Where was the (?P<thing>\S+) before the (?P<place>\S+)\?")
_CARRYING = re.compile(r"(?P<asked>How many objects|What) is (?P<person>\S+) carrying\?")
# Each question about a gift, with the role that it asks for.
_GIFT_QUESTIONS = {
    re.compile(r"What did (?P<giver>\S+) give to (?P<receiver>\S+)\?"): "thing",
    re.compile(r"Who did (?P<giver>\S+) give the (?P<thing>\S+) to\?"): "receiver",
    re.compile(r"Who gave the (?P<thing>\S+)(?: to (?P<receiver>\S+))?\?"): "giver",
    re.compile(r"Who received the (?P<thing>\S+)\?"): "receiver",
}
_ANSWER_OF_TRUTH = {True: "yes", False: "no", None: "maybe"}
_COUNT_WORDS = "none one two three four five six seven eight nine".split()


def _parse(record: Record) -> Iterator[Example]:
    lines = [line._replace(text=normalize_text(line.text)) for line in parse_story(record)]
    statements = [line for line in lines if not line.is_question]
    events = parse_sentences([line.text for line in statements], [line.place for line in statements])
    cast = _find_cast(events, lines)

    questions = []
    notes = []
    num_statements = 0
    for line in lines:
        if not line.is_question:
            num_statements += 1
            continue
        options = _answer_options(line.text, cast)
        questions.append(
            {"question": line.text, "answer": line.answer, "sentence": num_statements - 1, "options": options}
        )
        replayed_answer = _replay_answer(line.text, events[:num_statements], cast)
        if line.answer and not replayed_answer:
            notes.append("answer_not_entailed")
        elif line.answer and replayed_answer and _items(line.answer) != _items(replayed_answer):
            notes.append("answer_differs_from_replay")

    example = belief_example([line.text for line in statements], events, cast)
    yield example | {"group": digest(example["story"]), "questions": questions, "builder_notes": notes}


def _items(answer: str) -> list[str]:
    """An answer may be a list, in any order."""
    return sorted(answer.split(","))


def parse_sentences(sentences: Sequence[str], places: Sequence[str] = ()) -> list[Event]:
    """The event behind each sentence of a story. Messages name its place in the file, or else its number."""
    events: list[Event] = []
    for index, sentence in enumerate(sentences):
        events.append(_parse_event(sentence, places[index] if places else f"sentence {index}", events))
    return events


def _parse_event(sentence: str, place: str, earlier_events: list[Event]) -> Event:
    last_people = earlier_events[-1].people if earlier_events else ()
    for action, pattern in _STATEMENTS:
        match = pattern.fullmatch(sentence)
        if not match:
            continue
        subject, *targets = match.groups()
        people = last_people if subject.lower() in _PRONOUNS else tuple(subject.split(" and "))
        if people:
            return Event(action, people, tuple(targets))
    raise DataError(
        f"{place}: expected someone to move, or to take, drop or give something, as in bAbI's tasks 1 to 3 and "
        f"5 to 13; found {excerpt(sentence)}"
    )


def _find_cast(events: list[Event], lines: list[StoryLine]) -> Cast:
    """A yes-or-no question may name a person or a place that no statement does."""
    people = []
    places = []
    for line in lines:
        match = _WHETHER.fullmatch(line.text)
        if match:
            people.append(match["person"])
            places.append(match["place"])
    return Cast(events, people, places)


def _answer_options(question: str, cast: Cast) -> list[dict[str, Any]]:
    """Tie a question's possible answers to propositions, where beliefs can answer it."""
    where = _WHERE.fullmatch(question)
    if where:
        return cast.place_options(where["subject"])
    whether = _WHETHER.fullmatch(question)
    if whether:
        proposition = cast.whereabouts.index((whether["person"], whether["place"]))
        return [{"answer": word, "proposition": proposition, "label": word} for word in _ANSWER_OF_TRUTH.values()]
    return []


def _replay_answer(question: str, events: Sequence[Event], cast: Cast) -> str | None:
    """The answer that the events entail, or None where they do not tell."""
    where_before = _WHERE_BEFORE.fullmatch(question)
    if where_before:
        return _place_before(where_before["thing"], where_before["place"], events)

    world = World.after(events)
    where = _WHERE.fullmatch(question)
    if where:
        return world.place_of(where["subject"])
    whether = _WHETHER.fullmatch(question)
    if whether:
        return _ANSWER_OF_TRUTH[world.is_in(whether["person"], whether["place"])]
    carrying = _CARRYING.fullmatch(question)
    if carrying:
        held = [thing for thing in cast.things if world.holder_of(thing) == carrying["person"]]
        if carrying["asked"] == "What":
            return ",".join(held) or "nothing"
        return _COUNT_WORDS[len(held)] if len(held) < len(_COUNT_WORDS) else None
    return _gift_answer(question, events)


def _place_before(thing: str, later_place: str, events: Sequence[Event]) -> str | None:
    world = World()
    spots = []
    for event in events:
        world.apply(event)
        spots.append(world.spot_of(thing))
    # Places are read only now, since a later sentence may have told where an earlier spot was.
    places = [place for place, _ in groupby(spot.place for spot in spots)]
    for origin, destination in reversed(list(pairwise(places))):
        if destination == later_place:
            return origin
    return None


def _gift_answer(question: str, events: Sequence[Event]) -> str | None:
    """The asked role in the latest gift that fits the question's other roles."""
    for pattern, asked_role in _GIFT_QUESTIONS.items():
        match = pattern.fullmatch(question)
        if not match:
            continue
        known_roles = {role: name for role, name in match.groupdict().items() if name}
        for event in reversed(events):
            if event.action == "give":
                gift = {"giver": event.people[0], "thing": event.targets[0], "receiver": event.targets[1]}
                if known_roles.items() <= gift.items():
                    return gift[asked_role]
    return None


BABI_BELIEFS = Format(
    name="babi",
    method="breakpoint",
    parse=_parse,
    fields=HUB_FIELDS,
    text_start=TEXT_START,
    split_text=split_stories,
    credit=CREDIT,
)
