"""Seeded stories of a chain of relatives."""

import random
from collections.abc import Iterator

from ..formats.base.format import Example
from .kinship import COMPOSED, INVERSE, Edge, closure, word_for
from .kinship_beliefs import kinship_example
from .stories import FEMALE_NAMES, MALE_NAMES

_EVEN_ODDS = 0.5
_TEMPLATES = [
    "{relative} is {person}'s {word}.",
    "{person} has a {word} called {relative}.",
    "{person} went to the market with {their} {word} {relative}.",
    "{person}'s {word}, {relative}, made dinner.",
    "{relative} is the {word} of {person}.",
    "{person} wrote a letter to {relative}, {their} {word}.",
    "{person} and {their} {word} {relative} planted beans.",
    "{person} took {their} {word}, {relative}, to see the boats.",
    "{person} was glad that {their} {word} {relative} could come.",
    "{relative}, who is {person}'s {word}, lost a glove.",
]


def generate_kinship_examples(count: int, seed: int = 0, max_hops: int = 10) -> Iterator[Example]:
    """Make up chains of relatives, told in random order, with a question on the two people at the ends.

    Args:
        count: How many stories.
        seed: The same seed gives the same stories.
        max_hops: The most links in a chain, which has at least two. Each link is one sentence.

    Returns:
        Examples for the belief tracker, with `story`, `propositions`, `labels`, `constraints` and `questions`.

    Example:
        >>> len(next(generate_kinship_examples(1, max_hops=2))["story"])
        2
    """
    rng = random.Random(seed)
    for _ in range(count):
        num_hops = rng.randint(2, max_hops)
        relations, overall_relation = _sample_chain(rng, num_hops)
        is_female = _sample_people(rng, relations)
        people = list(is_female)

        sentences = []
        edges = []
        for step, hop in enumerate(rng.sample(range(num_hops), num_hops)):
            edge = Edge(people[hop], people[hop + 1], relations[hop], earliest=step, latest=step)
            edges.append(edge)
            sentences.append(_sentence_for(rng, edge, is_female))
        answer = word_for(overall_relation, is_female[people[-1]])
        yield kinship_example(sentences, edges, is_female, (people[0], people[-1]), answer)


def _sample_chain(rng: random.Random, num_hops: int) -> tuple[list[str], str]:
    """Start from the answer, and keep replacing a relation by two that compose to it."""
    while True:
        overall_relation = rng.choice(list(COMPOSED.values()))
        relations = [overall_relation]
        while len(relations) < num_hops:
            position, parts = rng.choice(_possible_splits(relations))
            relations[position : position + 1] = parts
        # Composing in another order may give another relation. Such a chain is drawn again.
        if _relation_between_ends(relations) == overall_relation:
            return relations, overall_relation


def _possible_splits(relations: list[str]) -> list[tuple[int, tuple[str, str]]]:
    splits = []
    for position, relation in enumerate(relations):
        splits += [(position, parts) for parts, composed in COMPOSED.items() if composed == relation]
    return splits


def _relation_between_ends(relations: list[str]) -> str | None:
    edges = [Edge(str(hop), str(hop + 1), relation, 0, 0) for hop, relation in enumerate(relations)]
    return closure(edges).get(("0", str(len(relations))))


def _sample_people(rng: random.Random, relations: list[str]) -> dict[str, bool]:
    """Whether each person is a woman, by name, in the chain's order. CLUTRR's couples are a man and a woman."""
    is_female: dict[str, bool] = {}
    is_woman = False
    for relation in [None, *relations]:
        is_woman = not is_woman if relation == "spouse" else rng.random() < _EVEN_ODDS
        names = FEMALE_NAMES if is_woman else MALE_NAMES
        name = rng.choice([name for name in names if name not in is_female])
        is_female[name] = is_woman
    return is_female


def _sentence_for(rng: random.Random, edge: Edge, is_female: dict[str, bool]) -> str:
    """A sentence that states the edge, from either side."""
    if rng.random() >= _EVEN_ODDS:
        edge = edge._replace(first=edge.second, second=edge.first, relation=INVERSE[edge.relation])
    return rng.choice(_TEMPLATES).format(
        person=edge.first,
        relative=edge.second,
        word=word_for(edge.relation, is_female[edge.second]),
        their="her" if is_female[edge.first] else "his",
    )
