"""Training stories that grow from one sentence to full length, for a head that cannot start on whole stories."""

import random
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from edgewise.modeling.breakpoint.configuration_breakpoint import LABELS, NO_LABEL

from ..errors import DataError
from ..formats.base.format import Example
from ..formats.beliefs.babi import BABI_BELIEFS, parse_sentences
from .world import Action, Event, World
from .world_beliefs import Cast, belief_example

# The share of the examples over which the stories grow. The rest are whole.
GROWING_SHARE = 0.5
# The first length before rounding. One sentence is soon learned, and two take the longest.
FIRST_LENGTH = 1.3
# Few of the sentences that drop an object fit at any point. With one try, such sentences would all but vanish.
TRIES_PER_ACTION = 30
MAX_ACTIONS_TRIED = 100


def curriculum_examples(rows: Iterable[Example], count: int, seed: int) -> Iterator[Example]:
    """Make examples from built training rows, the shortest first.

    bAbI's few stories would be learned by heart, so their sentences are recombined into new ones. Other stories are
    cut short.

    Args:
        rows: Rows of a built dataset.
        count: How many examples.
        seed: The same seed gives the same examples.

    Returns:
        Examples for the belief tracker, with `story`, `propositions`, `labels` and `constraints`.
    """
    stories = []
    sources = set()
    for row in rows:
        stories += [story for story in row["stories"] if story["labels"] and story["propositions"]]
        sources.add(row["source"])
    if not stories:
        raise DataError("a curriculum is made from stories with labelled propositions, and the training data has none")
    recombiner = StoryRecombiner(stories) if sources == {BABI_BELIEFS.name} else None
    mean_length = statistics.mean(len(story["sentences"]) for story in stories)

    rng = random.Random(seed)
    for number in range(count):
        story = rng.choice(stories)
        length = len(story["sentences"])
        progress = number / (GROWING_SHARE * count)
        if progress < 1:
            length = min(length, round(FIRST_LENGTH * (mean_length / FIRST_LENGTH) ** progress))
        yield recombiner.example(length, rng) if recombiner else _opening(story, length)


def _opening(story: Example, length: int) -> Example:
    labels = []
    for row in story["labels"][:length]:
        labels.append([None if label == NO_LABEL else LABELS[label] for label in row])
    return {
        "story": story["sentences"][:length],
        "propositions": story["propositions"],
        "labels": labels,
        "constraints": story["constraints"],
    }


class _Statement(NamedTuple):
    sentence: str
    event: Event

    @property
    def has_pronoun(self) -> bool:
        return self.event.people[0] not in self.sentence


class StoryRecombiner:
    """Makes bAbI stories from the sentences of given ones, in any order in which nothing impossible happens.

    It uses no name, place or wording that the given stories lack.

    Args:
        stories: Built stories of one of the tasks that `BABI_BELIEFS` reads.
    """

    def __init__(self, stories: Sequence[Example]) -> None:
        self._events_by_story = []
        self._statements: list[_Statement] = []
        self._statements_by_action: dict[Action, list[_Statement]] = defaultdict(list)
        for story in stories:
            events = parse_sentences(story["sentences"])
            self._events_by_story.append(events)
            self._statements += map(_Statement, story["sentences"], events)
        for statement in self._statements:
            self._statements_by_action[statement.event.action].append(statement)

    def example(self, length: int, rng: random.Random) -> Example:
        """A labelled story of `length` sentences, or fewer if none fits, with a question if it can answer one."""
        world = World()
        sentences = []
        events: list[Event] = []
        for _ in range(length):
            statement = self._next_statement(world, events, rng)
            if statement is None:
                break
            world.apply(statement.event)
            sentences.append(statement.sentence)
            events.append(statement.event)
        # A short story is also asked about the people and places of a whole one, as the start of a whole one is.
        cast = Cast([*events, *rng.choice(self._events_by_story)])
        questions = _where_questions(world, cast, random.Random(" ".join(sentences)))  # The same for the same story.
        return belief_example(sentences, events, cast) | {"questions": questions}

    def _next_statement(self, world: World, events: list[Event], rng: random.Random) -> _Statement | None:
        """Each kind of action is drawn as often as the given stories have it."""
        last_people = events[-1].people if events else ()
        for _ in range(MAX_ACTIONS_TRIED):
            candidates = self._statements_by_action[rng.choice(self._statements).event.action]
            for _ in range(TRIES_PER_ACTION):
                statement = rng.choice(candidates)
                means_the_same = not statement.has_pronoun or statement.event.people == last_people
                if means_the_same and _is_possible(statement.event, world):
                    return statement
        return None


def _where_questions(world: World, cast: Cast, rng: random.Random) -> list[Example]:
    """One question at the story's end, so that a decoder has an answer to learn: about an object, if one is placed."""
    for subjects, article in ((cast.things, "the "), (cast.people, "")):
        placed = [subject for subject in subjects if world.place_of(subject)]
        if placed:
            subject = rng.choice(placed)
            question = f"Where is {article}{subject}?"
            return [{"question": question, "answer": world.place_of(subject), "options": cast.place_options(subject)}]
    return []


def _is_possible(event: Event, world: World) -> bool:
    person = event.people[0]
    here = world.place_of(person)
    if event.action == "go":
        return (here,) != event.targets
    if event.action == "leave":
        return True

    holder = None if event.action == "take" else person
    places = {world.place_of(target) for target in event.targets} | {here}
    return world.holder_of(event.targets[0]) == holder and len(places - {None}) <= 1
