"""Propositions about a story of people, places and objects, labelled with what the text so far entails."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from edgewise.modeling.breakpoint.structure import AT_MOST_ONE

from ..formats.base.format import Example
from .stories import generate_story
from .world import Event, World

_LABEL_OF_TRUTH = {True: "true", False: "false", None: "unknown"}


class Cast:
    """The people, places and objects of a story, and the propositions about them: whereabouts, then possessions.

    Args:
        events: The story.
        people: Further people, whom no event names.
        places: Further places.

    Example:
        >>> Cast([Event("go", ("Ana",), ("barn",))], places=["yard"]).propositions()
        ['Ana is in the barn', 'Ana is in the yard']
    """

    def __init__(self, events: Sequence[Event], people: Iterable[str] = (), places: Iterable[str] = ()) -> None:
        all_people = set(people)
        all_places = set(places)
        all_things = set()
        for event in events:
            all_people.update(event.people)
            if event.is_move:
                all_places.update(event.targets)
            else:
                thing, *receivers = event.targets
                all_things.add(thing)
                all_people.update(receivers)
        self.people = sorted(all_people)
        self.places = sorted(all_places)
        self.things = sorted(all_things)
        self.whereabouts = [(subject, place) for subject in self.people + self.things for place in self.places]
        self.possessions = [(person, thing) for thing in self.things for person in self.people]

    def propositions(self) -> list[str]:
        propositions = []
        for subject, place in self.whereabouts:
            article = "the " if subject in self.things else ""
            propositions.append(f"{article}{subject} is in the {place}")
        for person, thing in self.possessions:
            propositions.append(f"{person} has the {thing}")
        return propositions

    def labels(self, world: World) -> list[str]:
        """Each proposition's label in a state of the story."""
        truths = [world.is_in(subject, place) for subject, place in self.whereabouts]
        truths += [world.has(person, thing) for person, thing in self.possessions]
        return [_LABEL_OF_TRUTH[truth] for truth in truths]

    def constraints(self) -> list[dict[str, Any]]:
        """Each is in one place, and an object has one holder."""
        rivals = defaultdict(list)
        for column, (subject, _) in enumerate(self.whereabouts):
            rivals["place of", subject].append(column)
        for column, (_, thing) in enumerate(self.possessions, start=len(self.whereabouts)):
            rivals["holder of", thing].append(column)
        return [{"kind": AT_MOST_ONE, "propositions": columns} for columns in rivals.values()]

    def place_options(self, subject: str) -> list[dict[str, Any]]:
        """The answers to "Where is the subject?", each with the proposition that says so."""
        options = []
        for column, (located, place) in enumerate(self.whereabouts):
            if located == subject:
                options.append({"answer": place, "proposition": column})
        return options


def belief_example(sentences: list[str], events: Sequence[Event], cast: Cast) -> Example:
    """A story with all of its cast's propositions labelled after each sentence."""
    world = World()
    labels = []
    for event in events:
        world.apply(event)
        labels.append(cast.labels(world))
    return {
        "story": sentences,
        "propositions": cast.propositions(),
        "labels": labels,
        "constraints": cast.constraints(),
    }


def generate_belief_examples(count: int, seed: int = 0, max_sentences: int = 20) -> Iterator[Example]:
    """Make up stories, with every proposition about their people, places and objects labelled after every sentence.

    Args:
        count: How many stories.
        seed: The same seed gives the same stories.
        max_sentences: The longest story. The shortest is half as long.

    Returns:
        Examples for the belief tracker, with `story`, `propositions`, `labels` and `constraints`.

    Example:
        >>> example = next(generate_belief_examples(1, max_sentences=1))
        >>> example["labels"]
        [['true']]
    """
    rng = random.Random(seed)
    min_sentences = (max_sentences + 1) // 2
    for _ in range(count):
        story = generate_story(rng, rng.randint(min_sentences, max_sentences))
        yield belief_example(story.sentences, story.events, Cast(story.events))
