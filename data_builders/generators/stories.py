"""Seeded stories of people who move about and carry things, with the events behind each sentence."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from ..formats.base.format import Example
from .world import Event, World

FEMALE_NAMES = """
    Ada Alice Amara Ana Beatrice Carmen Chloe Clara Diana Elena Emma Fatima Fiona Grace Hannah Helen Ines Irene
    Julia Karen Laura Leila Lucy Maya Megan Nadia Nina Olivia Paula Priya Rachel Rosa Ruth Sofia Tara Vera Wendy
    Yasmin Zoe
""".split()
MALE_NAMES = """
    Aaron Adam Ahmed Albert Boris Bruno Carlos Colin David Diego Edgar Ethan Felix George Hassan Henry Hugo Ivan
    Jacob Kevin Leon Louis Marco Martin Nathan Noah Omar Oscar Pablo Peter Ravi Robert Samuel Simon Thomas Victor
    Walter Xavier
""".split()
PLACES = "attic barn cellar garage garden hallway kitchen library office porch studio yard".split()
THINGS = "apple basket book candle hammer kettle key lantern map scarf".split()
_VERBS = {
    "go": ["went to", "walked to", "moved to", "hurried to", "went back to", "travelled to"],
    "take": ["took", "picked up", "grabbed", "got"],
    "drop": ["dropped", "put down", "left", "discarded"],
    "give": ["gave", "handed", "passed"],
}

# The fewest and the most in one story, about as in bAbI.
_NUM_PEOPLE = (2, 4)
_NUM_PLACES = (4, 6)
_NUM_THINGS = (1, 3)
_FEWEST_CLOZE_SENTENCES = 4
_PRONOUN_PROBABILITY = 0.6  # where the same person acts again
_HANDLING_PROBABILITY = 0.55  # of taking, dropping or giving and not moving, where both can be done


class Story(NamedTuple):
    sentences: list[str]
    events: list[Event]  # one a sentence


def generate_story(rng: random.Random, length: int) -> Story:
    """A story of `length` sentences in which nothing impossible happens."""
    people = rng.sample(FEMALE_NAMES + MALE_NAMES, rng.randint(*_NUM_PEOPLE))
    places = rng.sample(PLACES, rng.randint(*_NUM_PLACES))
    things = rng.sample(THINGS, rng.randint(*_NUM_THINGS))
    world = World()
    story = Story([], [])
    for _ in range(length):
        event = _next_event(rng, world, people, places, things)
        has_same_subject = bool(story.events) and story.events[-1].people == event.people
        story.sentences.append(_sentence_for(rng, event, has_same_subject))
        story.events.append(event)
        world.apply(event)
    return story


def generate_cloze_examples(count: int, seed: int = 0, max_sentences: int = 10) -> Iterator[Example]:
    """Make up stories, each with a question on where an object is, or a person if no object's place is known.

    Args:
        count: How many stories.
        seed: The same seed gives the same stories.
        max_sentences: The longest story.

    Returns:
        Examples for the cloze reader, with `context`, `query` and `answer`.

    Example:
        >>> sorted(next(generate_cloze_examples(1)))
        ['answer', 'context', 'query']
    """
    rng = random.Random(seed)
    for _ in range(count):
        length = rng.randint(min(_FEWEST_CLOZE_SENTENCES, max_sentences), max_sentences)
        story = generate_story(rng, length)
        world = World.after(story.events)
        placed_things = [thing for thing in THINGS if world.place_of(thing)]
        if placed_things:
            subject = rng.choice(placed_things)
            query = f"Where is the {subject}?"
        else:
            subject = rng.choice([event.people[0] for event in story.events])
            query = f"Where is {subject}?"
        yield {"context": " ".join(story.sentences), "query": query, "answer": world.place_of(subject)}


def _sentence_for(rng: random.Random, event: Event, has_same_subject: bool) -> str:
    subject = event.people[0]
    if has_same_subject and rng.random() < _PRONOUN_PROBABILITY:
        pronoun = "she" if subject in FEMALE_NAMES else "he"
        subject = f"{rng.choice(['Then', 'After that'])} {pronoun}"
    verb = rng.choice(_VERBS[event.action])
    receiver = f" to {event.targets[1]}" if event.action == "give" else ""
    return f"{subject} {verb} the {event.targets[0]}{receiver}."


def _next_event(rng: random.Random, world: World, people: list[str], places: list[str], things: list[str]) -> Event:
    person = rng.choice(people)
    here = world.place_of(person)
    handlings = _possible_handlings(world, person, people, things)
    if here and handlings and rng.random() < _HANDLING_PROBABILITY:
        return rng.choice(handlings)
    destination = rng.choice([place for place in places if place != here])
    return Event("go", (person,), (destination,))


def _possible_handlings(world: World, person: str, people: list[str], things: list[str]) -> list[Event]:
    here = world.place_of(person)
    company = [other for other in people if other != person and world.place_of(other) == here]
    takings = []
    droppings = []
    gifts = []
    for thing in things:
        holder = world.holder_of(thing)
        if holder is None and world.place_of(thing) in (None, here):
            takings.append(Event("take", (person,), (thing,)))
        elif holder == person:
            droppings.append(Event("drop", (person,), (thing,)))
            gifts += [Event("give", (person,), (thing, receiver)) for receiver in company]
    return takings + droppings + gifts
