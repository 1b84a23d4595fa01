"""Kinship as CLUTRR composes it: the relations, their words, and what a story's edges entail."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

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
INVERSE = {
    "child": "parent",
    "parent": "child",
    "spouse": "spouse",
    "sibling": "sibling",
    "grandchild": "grandparent",
    "grandparent": "grandchild",
    "child-in-law": "parent-in-law",
    "parent-in-law": "child-in-law",
    "uncle": "nephew",
    "nephew": "uncle",
}
# B is A's X and C is B's Y, so C is A's COMPOSED[X, Y].
COMPOSED = {
    ("child", "child"): "grandchild",
    ("child", "spouse"): "child-in-law",
    ("child", "sibling"): "child",
    ("child", "uncle"): "sibling",
    ("child", "grandparent"): "parent",
    ("parent", "child"): "sibling",
    ("parent", "parent"): "grandparent",
    ("parent", "sibling"): "uncle",
    ("spouse", "parent"): "parent-in-law",
    ("spouse", "grandchild"): "grandchild",
    ("spouse", "child"): "child",
    ("sibling", "sibling"): "sibling",
    ("sibling", "grandparent"): "grandparent",
    ("sibling", "child"): "nephew",
    ("sibling", "parent"): "parent",
    ("grandchild", "sibling"): "grandchild",
}

Pair = tuple[str, str]
Relations = dict[Pair, str]  # what the second of each pair is to the first


class Edge(NamedTuple):
    """`second` is `first`'s `relation`. The story tells so somewhere from sentence `earliest` to `latest`."""

    first: str
    second: str
    relation: str
    earliest: int
    latest: int


def word_for(relation: str, is_female: bool) -> str:
    """The word for a man or a woman in a relation, such as "niece" for a woman who is a `nephew`."""
    male_word, female_word = WORDS[relation]
    return female_word if is_female else male_word


def closure(edges: Iterable[Edge]) -> Relations:
    """Every relation that the edges entail. Where two paths disagree, the shorter one holds.

    Example:
        >>> closure([Edge("Ana", "Leon", "child", 0, 0), Edge("Leon", "Maya", "child", 1, 1)])["Maya", "Ana"]
        'grandparent'
    """
    known: Relations = {}
    newly_found = [(edge.first, edge.second, edge.relation) for edge in edges]
    while newly_found:
        for first, second, relation in newly_found:
            known.setdefault((first, second), relation)
            known.setdefault((second, first), INVERSE[relation])
        newly_found = list(_compositions(known))
    return known


def _compositions(known: Relations) -> Iterator[tuple[str, str, str]]:
    """The relations of pairs that are not known yet, and that two known ones lead to."""
    relatives_of = defaultdict(list)
    for (person, relative), relation in known.items():
        relatives_of[person].append((relative, relation))
    for (first, second), relation in known.items():
        for third, next_relation in relatives_of[second]:
            is_new_pair = third != first and (first, third) not in known
            if is_new_pair and (relation, next_relation) in COMPOSED:
                yield first, third, COMPOSED[relation, next_relation]
