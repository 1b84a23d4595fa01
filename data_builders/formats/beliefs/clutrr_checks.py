"""Where CLUTRR's labels say more than its text does, or something else. The labels stay, with a note."""

import re
from collections.abc import Mapping

from ...generators.kinship import COMPOSED, INVERSE, RELATION_OF_WORD, Edge, Pair, closure, word_for

_FORMAL_WORDS = {"dad": "father", "mom": "mother", "grandpa": "grandfather", "grandma": "grandmother"}
_WORD = "|".join(sorted([*RELATION_OF_WORD, *_FORMAL_WORDS], key=len, reverse=True))
_NAME = r"\[(?P<name>[^\[\]]+)\]"
# Not "her son's wife", where the word is said of a third person's relative.
_OWNER = r"(?:\b[Hh]is|\b[Hh]er|\] ?['’]s?) (?:(?:little|older|younger|big|baby|new) )?"
# The ways of saying what the named person is to the sentence's other one.
_ROLES = [
    re.compile(rf"{_OWNER}(?P<word>{_WORD}),? {_NAME}"),
    re.compile(rf"{_NAME}(?: is| was|,) (?:\[[^\[\]]+)?{_OWNER}(?P<word>{_WORD})(?![\w'’-])"),
    re.compile(rf"{_NAME} (?:is|was) (?:the|an?) (?P<word>{_WORD}) (?:of|to) \["),
]
_KINSHIP_WORD = re.compile(rf"\b(?:{_WORD})")

# The data set takes a child's grandmother for a mother and a child's aunt for a sister. Each may be an in-law.
_DOUBTFUL_RULES = (("child", "grandparent"), ("child", "uncle"))
_SURE_RULES = {relations: result for relations, result in COMPOSED.items() if relations not in _DOUBTFUL_RULES}


def contradicts(sentence: str, edge: Edge, is_female: Mapping[str, bool]) -> bool:
    """Whether a sentence about the edge's two people alone, with one kinship word, gives one of them another role.

    Example:
        >>> edge = Edge("Ana", "Leon", "child", 0, 0)
        >>> contradicts("[Ana] sang with her father [Leon].", edge, {"Ana": True, "Leon": False})
        True
    """
    if set(re.findall(_NAME, sentence)) != {edge.first, edge.second} or len(_KINSHIP_WORD.findall(sentence)) != 1:
        return False
    for pattern in _ROLES:
        match = pattern.search(sentence)
        if match:
            relation = edge.relation if match["name"] == edge.second else INVERSE[edge.relation]
            return _FORMAL_WORDS.get(match["word"], match["word"]) != word_for(relation, is_female[match["name"]])
    return False


def allows_two_relations(edges: list[Edge], query: Pair) -> bool:
    """Whether the pair's relation follows only by a rule that passes over in-laws."""
    return query not in closure(edges, _SURE_RULES) and query in closure(edges)
