"""Seeded stories of people who move about and carry things, with the events behind each sentence."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from ..formats.format import Example
from .names import FEMALE_NAMES, MALE_NAMES
from .world import Event, World

PLACES = "attic barn cellar garage garden hallway kitchen library office porch studio yard".split()
THINGS = "apple basket book candle hammer kettle key lantern map scarf".split()
_VERBS = {
    "go": ["went to", "walked to", "moved to", "hurried to", "went back to", "travelled to"],
    "take": ["took", "picked up", "grabbed", "got"],
    "drop": ["dropped", "put down", "left", "discarded"],
    "give": ["gave", "handed", "passed"],
}


class Story(NamedTuple):
    sentences: list[str]
    events: list[Event]  # one a sentence


def generate_story(rng: random.Random, length: int) -> Story:
    people = rng.sample(FEMALE_NAMES + MALE_NAMES, rng.randint(2, 4))
    places, things = rng.sample(PLACES, rng.randint(4, 6)), rng.sample(THINGS, rng.randint(1, 3))
    world, story = World(), Story([], [])
    for _ in range(length):
        event = _next_event(rng, world, people, places, things)
        subject = event.people[0]
        if story.events and story.events[-1].people == event.people and rng.random() < 0.6:
            subject = f"{rng.choice(['Then', 'After that'])} {'she' if subject in FEMALE_NAMES else 'he'}"
        receiver = f" to {event.targets[1]}" if event.action == "give" else ""
        story.sentences.append(f"{subject} {rng.choice(_VERBS[event.action])} the {event.targets[0]}{receiver}.")
        story.events.append(event)
        world.apply(event)
    return story


def generate_cloze_examples(count: int, seed: int = 0, max_sentences: int = 10) -> Iterator[Example]:
    """A story each, with a question on where an object is, or on where a person is if no object's place is known."""
    rng = random.Random(seed)
    for _ in range(count):
        story, world = generate_story(rng, rng.randint(min(4, max_sentences), max_sentences)), World()
        for event in story.events:
            world.apply(event)
        things = [thing for thing in THINGS if world.place_of(thing)]
        subject = rng.choice(things or [event.people[0] for event in story.events])
        yield {
            "context": " ".join(story.sentences),
            "query": f"Where is {'the ' if things else ''}{subject}?",
            "answer": world.place_of(subject),
        }


def _next_event(rng: random.Random, world: World, people: list[str], places: list[str], things: list[str]) -> Event:
    person = rng.choice(people)
    here = world.place_of(person)
    held = [thing for thing in things if world.holder_of(thing) == person]
    company = [other for other in people if other != person and world.place_of(other) == here]
    handling = [
        *(
            Event("take", (person,), (t,))
            for t in things
            if not world.holder_of(t) and world.place_of(t) in (None, here)
        ),
        *(Event("drop", (person,), (thing,)) for thing in held),
        *(Event("give", (person,), (thing, other)) for thing in held for other in company),
    ]
    if here and handling and rng.random() < 0.55:
        return rng.choice(handling)
    return Event("go", (person,), (rng.choice([place for place in places if place != here]),))
