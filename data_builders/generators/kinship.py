"""Kinship as CLUTRR composes it: what a story's edges entail, and seeded stories of our own."""

import random
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import permutations
from typing import Any, NamedTuple

from edgewise.modeling.breakpoint.structure_breakpoint import AT_MOST_ONE, EQUIVALENT

from ..formats.format import Example
from .names import FEMALE_NAMES, MALE_NAMES

# Each relation's words for a man and a woman.
WORDS = {
    "child": ("son", "daughter"),
    "parent": ("father", "mother"),
    "spouse": ("husband", "wife"),
    "sibling": ("brother", "sister"),
    "grandchild": ("grandson", "granddaughter"),
    "grandparent": ("grandfather", "grandmother"),
    "child-in-law": ("son-in-law", "daughter-in-law"),
    "parent-in-law": ("father-in-law", "mother-in-law"),
    "uncle": ("uncle", "aunt"),
    "nephew": ("nephew", "niece"),
}
RELATION_OF_WORD = {word: relation for relation, words in WORDS.items() for word in words}
_OPPOSITES = [
    ("child", "parent"),
    ("grandchild", "grandparent"),
    ("child-in-law", "parent-in-law"),
    ("uncle", "nephew"),
]
_INVERSE = {"spouse": "spouse", "sibling": "sibling"} | dict(_OPPOSITES) | {b: a for a, b in _OPPOSITES}
# B is A's X and C is B's Y, so C is A's _COMPOSED[X][Y].
_COMPOSED = {
    "child": {
        "child": "grandchild",
        "spouse": "child-in-law",
        "sibling": "child",
        "uncle": "sibling",
        "grandparent": "parent",
    },
    "parent": {"child": "sibling", "parent": "grandparent", "sibling": "uncle"},
    "spouse": {"parent": "parent-in-law", "grandchild": "grandchild", "child": "child"},
    "sibling": {"sibling": "sibling", "grandparent": "grandparent", "child": "nephew", "parent": "parent"},
    "grandchild": {"sibling": "grandchild"},
}
_PAIRS_ASKED = 4
_TEMPLATES = [
    "{b} is {a}'s {word}.",
    "{a} has a {word} called {b}.",
    "{a} went to the market with {their} {word} {b}.",
    "{a}'s {word}, {b}, made dinner.",
    "{b} is the {word} of {a}.",
    "{a} wrote a letter to {b}, {their} {word}.",
    "{a} and {their} {word} {b} planted beans.",
    "{a} took {their} {word}, {b}, to see the boats.",
    "{a} was glad that {their} {word} {b} could come.",
    "{b}, who is {a}'s {word}, lost a glove.",
]

Pair = tuple[str, str]


class Edge(NamedTuple):
    """`second` is `first`'s `relation`. The story tells so somewhere from sentence `earliest` to `latest`."""

    first: str
    second: str
    relation: str
    earliest: int
    latest: int


def closure(edges: Iterable[Edge]) -> dict[Pair, str]:
    """What the second of each pair is to the first. Where two paths disagree, the shorter one holds."""
    known: dict[Pair, str] = {}
    found = [(edge.first, edge.second, edge.relation) for edge in edges]
    while found:
        for first, second, relation in found:
            known.setdefault((first, second), relation)
            known.setdefault((second, first), _INVERSE[relation])
        onward: dict[str, list[Pair]] = {}
        for (first, second), relation in known.items():
            onward.setdefault(first, []).append((second, relation))
        found = [
            (first, third, _COMPOSED[relation][step])
            for (first, second), relation in known.items()
            for third, step in onward[second]
            if third != first and (first, third) not in known and step in _COMPOSED.get(relation, ())
        ]
    return known


def kinship_example(
    sentences: list[str], edges: list[Edge], is_female: Mapping[str, bool], query: Pair, answer: str | None
) -> Example:
    """Every relation for the pair in question; for a few other pairs the true one, a false one, and their inverses."""
    rng, final = random.Random(" ".join(sentences)), closure(edges)
    asked = [(*query, word) for word in RELATION_OF_WORD]
    others = [pair for pair in permutations(is_female, 2) if pair[0] < pair[1] and set(pair) != set(query)]
    inverses = []
    for first, second in [query, *rng.sample(others, min(_PAIRS_ASKED, len(others)))]:
        for relation in dict.fromkeys([final.get((first, second), rng.choice(list(WORDS))), rng.choice(list(WORDS))]):
            forward, backward = WORDS[relation][is_female[second]], WORDS[_INVERSE[relation]][is_female[first]]
            inverses.append([(first, second, forward), (second, first, backward)])
    index = {
        triple: number for number, triple in enumerate(dict.fromkeys(asked + [t for both in inverses for t in both]))
    }

    labels, closure_of = [], cache(closure)
    for step in range(len(sentences)):
        certain = closure_of(tuple(edge for edge in edges if edge.latest <= step))
        possible = closure_of(tuple(edge for edge in edges if edge.earliest <= step))
        labels.append([_label(triple, certain, possible, is_female) for triple in index])
    by_pair: dict[Pair, list[int]] = {}
    for (first, second, _), number in index.items():
        by_pair.setdefault((first, second), []).append(number)
    options = [{"answer": triple[2], "proposition": index[triple]} for triple in asked]
    question = {"question": f"How is {query[1]} related to {query[0]}?", "answer": answer, "kind": f"k{len(edges)}"}
    constraints: list[dict[str, Any]] = [{"kind": AT_MOST_ONE, "propositions": g} for g in by_pair.values() if g[1:]]
    constraints += [{"kind": EQUIVALENT, "propositions": [index[triple] for triple in both]} for both in inverses]
    notes = ["edge_not_tied_to_a_sentence" for edge in edges if edge.earliest < edge.latest]
    notes += ["label_left_out" for row in labels for label in row if label is None]
    if answer and _label((*query, answer), final, final, is_female) != "true":
        notes.append("answer_differs_from_closure")
    return {
        "story": sentences,
        "propositions": [f"{second} is {first}'s {word}" for first, second, word in index],
        "labels": labels,
        "constraints": constraints,
        "questions": [question | {"options": options}],
        "builder_notes": notes,
    }


def generate_kinship_examples(count: int, seed: int = 0, max_hops: int = 10) -> Iterator[Example]:
    """Chains of relatives told in random order, with a question on the two at the ends."""
    rng = random.Random(seed)
    for _ in range(count):
        relations, overall = _chain(rng, rng.randint(2, max_hops))
        people, is_female = list[str](), dict[str, bool]()
        for relation in [None, *relations]:
            female = not is_female[people[-1]] if relation == "spouse" else rng.random() < 0.5
            people.append(rng.choice([name for name in (FEMALE_NAMES if female else MALE_NAMES) if name not in people]))
            is_female[people[-1]] = female
        sentences, edges = [], []
        for step, hop in enumerate(rng.sample(range(len(relations)), len(relations))):
            edges.append(Edge(people[hop], people[hop + 1], relations[hop], step, step))
            a, b, relation = people[hop], people[hop + 1], relations[hop]
            a, b, relation = (a, b, relation) if rng.random() < 0.5 else (b, a, _INVERSE[relation])
            their = "her" if is_female[a] else "his"
            sentences.append(rng.choice(_TEMPLATES).format(a=a, b=b, word=WORDS[relation][is_female[b]], their=their))
        yield kinship_example(
            sentences, edges, is_female, (people[0], people[-1]), WORDS[overall][is_female[people[-1]]]
        )


def _chain(rng: random.Random, hops: int) -> tuple[list[str], str]:
    """Start from the answer, and keep replacing a relation by two that compose to it."""
    rules = [(first, second, result) for first, steps in _COMPOSED.items() for second, result in steps.items()]
    while True:
        relations = [overall := rng.choice(rules)[2]]
        while len(relations) < hops:
            choices = [(at, rule) for at, relation in enumerate(relations) for rule in rules if rule[2] == relation]
            at, (first, second, _) = rng.choice(choices)
            relations[at : at + 1] = first, second
        people = [str(number) for number in range(hops + 1)]
        edges = [Edge(a, b, relation, 0, 0) for a, b, relation in zip(people, people[1:], relations, strict=False)]
        if closure(edges).get((people[0], people[-1])) == overall:
            return relations, overall


def _label(
    triple: tuple[str, str, str],
    certain: Mapping[Pair, str],
    possible: Mapping[Pair, str],
    is_female: Mapping[str, bool],
) -> str | None:
    first, second, word = triple
    if (first, second) in certain:
        return "true" if WORDS[certain[first, second]][is_female[second]] == word else "false"
    return None if (first, second) in possible else "unknown"
