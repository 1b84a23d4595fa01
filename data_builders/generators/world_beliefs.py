"""Propositions about a story of people, places and objects, labelled with what the text so far entails."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from edgewise.modeling.breakpoint.structure_breakpoint import AT_MOST_ONE

from ..formats.format import Example
from .stories import generate_story
from .world import Event, World

LABEL_OF_TRUTH = {True: "true", False: "false", None: "unknown"}


class Cast:
    """Everyone, everywhere and everything in a story, and the propositions about them."""

    def __init__(self, events: Sequence[Event], people: Iterable[str] = (), places: Iterable[str] = ()) -> None:
        moves = [event for event in events if event.action in ("go", "leave")]
        handlings = [event for event in events if event.action not in ("go", "leave")]
        actors = [person for event in events for person in event.people]
        self.people = sorted({*actors, *people, *(person for event in handlings for person in event.targets[1:])})
        self.places = sorted({*places, *(place for event in moves for place in event.targets)})
        self.things = sorted({event.targets[0] for event in handlings})
        self.whereabouts = [(subject, place) for subject in self.people + self.things for place in self.places]
        self.possessions = [(person, thing) for thing in self.things for person in self.people]

    def propositions(self) -> list[str]:
        located = [f"{'the ' * (who in self.things)}{who} is in the {place}" for who, place in self.whereabouts]
        return located + [f"{person} has the {thing}" for person, thing in self.possessions]

    def labels(self, world: World) -> list[str]:
        truths = [world.is_in(*pair) for pair in self.whereabouts] + [world.has(*pair) for pair in self.possessions]
        return [LABEL_OF_TRUTH[truth] for truth in truths]

    def constraints(self) -> list[dict[str, Any]]:
        """Each is in one place, and an object has one holder."""
        owners = [("in", subject) for subject, _ in self.whereabouts] + [
            ("has", thing) for _, thing in self.possessions
        ]
        groups: dict[tuple[str, str], list[int]] = {}
        for index, owner in enumerate(owners):
            groups.setdefault(owner, []).append(index)
        return [{"kind": AT_MOST_ONE, "propositions": group} for group in groups.values()]

    def place_options(self, subject: str) -> list[dict[str, Any]]:
        return [
            {"answer": place, "proposition": i} for i, (who, place) in enumerate(self.whereabouts) if who == subject
        ]


def belief_example(sentences: list[str], events: Sequence[Event], cast: Cast) -> Example:
    world, labels = World(), []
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
    """Stories with every proposition about their people, places and objects labelled after every sentence."""
    rng = random.Random(seed)
    for _ in range(count):
        story = generate_story(rng, rng.randint((max_sentences + 1) // 2, max_sentences))
        yield belief_example(story.sentences, story.events, Cast(story.events))
