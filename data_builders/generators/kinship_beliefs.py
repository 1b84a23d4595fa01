"""Propositions about a story of relatives, labelled with what the text so far entails."""

import random
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import permutations
from typing import NamedTuple

from edgewise.modeling.breakpoint.structure import AT_MOST_ONE, EQUIVALENT

from ..formats.base.format import Example
from .kinship import INVERSE, RELATION_OF_WORD, WORDS, Edge, Pair, Relations, closure, word_for

_OTHER_PAIRS = 4  # asked about beside the pair in question; all of them would grow with the square


class _Claim(NamedTuple):
    """`second` is `first`'s `word`."""

    first: str
    second: str
    word: str


def kinship_example(
    sentences: list[str], edges: list[Edge], is_female: Mapping[str, bool], query: Pair, answer: str | None
) -> Example:
    """Label a story: every relation for the pair in question, and for a few pairs two relations with their inverses.

    Args:
        sentences: The story.
        edges: What it tells, and where.
        is_female: For each person.
        query: The question asks what the second of these is to the first.
        answer: The kinship word that answers it, if known.

    Returns:
        An example for the belief tracker, with one question that its beliefs can answer.
    """
    final_relations = closure(edges)
    answer_claims = [_Claim(*query, word) for word in RELATION_OF_WORD]
    # Seeded by the text, so that a story has the same propositions wherever it stands in a file.
    rng = random.Random(" ".join(sentences))
    inverse_claims = _sample_inverse_claims(query, final_relations, is_female, rng)

    column_of_claim: dict[_Claim, int] = {}
    for claim in answer_claims + [claim for both in inverse_claims for claim in both]:
        column_of_claim.setdefault(claim, len(column_of_claim))
    claims = list(column_of_claim)
    labels = _label_table(claims, edges, len(sentences), is_female)

    notes = ["edge_not_tied_to_a_sentence" for edge in edges if edge.earliest < edge.latest]
    notes += ["label_left_out"] * sum(row.count(None) for row in labels)
    if answer and _label(_Claim(*query, answer), final_relations, final_relations, is_female) != "true":
        notes.append("answer_differs_from_closure")

    question = {
        "question": f"How is {query[1]} related to {query[0]}?",
        "answer": answer,
        "kind": f"k{len(edges)}",
        "options": [{"answer": claim.word, "proposition": column_of_claim[claim]} for claim in answer_claims],
    }
    return {
        "story": sentences,
        "propositions": [f"{claim.second} is {claim.first}'s {claim.word}" for claim in claims],
        "labels": labels,
        "constraints": _constraints(column_of_claim, inverse_claims),
        "questions": [question],
        "builder_notes": notes,
    }


def _sample_inverse_claims(
    query: Pair, final_relations: Relations, is_female: Mapping[str, bool], rng: random.Random
) -> list[tuple[_Claim, _Claim]]:
    """For some pairs, the true relation and a random one, each said from both sides."""
    other_pairs = []
    for first, second in permutations(is_female, 2):
        if first < second and {first, second} != set(query):
            other_pairs.append((first, second))
    pairs = [query, *rng.sample(other_pairs, min(_OTHER_PAIRS, len(other_pairs)))]

    inverse_claims = []
    for first, second in pairs:
        stand_in_if_unrelated = rng.choice(list(WORDS))
        true_relation = final_relations.get((first, second), stand_in_if_unrelated)
        random_relation = rng.choice(list(WORDS))
        for relation in dict.fromkeys([true_relation, random_relation]):
            forward = _Claim(first, second, word_for(relation, is_female[second]))
            backward = _Claim(second, first, word_for(INVERSE[relation], is_female[first]))
            inverse_claims.append((forward, backward))
    return inverse_claims


def _label_table(
    claims: list[_Claim], edges: list[Edge], num_sentences: int, is_female: Mapping[str, bool]
) -> list[list[str | None]]:
    cached_closure = cache(closure)
    table = []
    for step in range(num_sentences):
        certain = cached_closure(tuple(edge for edge in edges if edge.latest <= step))
        possible = cached_closure(tuple(edge for edge in edges if edge.earliest <= step))
        table.append([_label(claim, certain, possible, is_female) for claim in claims])
    return table


def _label(claim: _Claim, certain: Relations, possible: Relations, is_female: Mapping[str, bool]) -> str | None:
    """None where the story may or may not have told the relation yet."""
    pair = (claim.first, claim.second)
    if pair in certain:
        true_word = word_for(certain[pair], is_female[claim.second])
        return "true" if claim.word == true_word else "false"
    return None if pair in possible else "unknown"


def _constraints(column_of_claim: dict[_Claim, int], inverse_claims: list[tuple[_Claim, _Claim]]) -> list[Example]:
    """A pair has one relation, and a relation holds exactly when its inverse does."""
    columns_of_pair = defaultdict(list)
    for claim, column in column_of_claim.items():
        columns_of_pair[claim.first, claim.second].append(column)

    constraints = []
    for columns in columns_of_pair.values():
        if len(columns) > 1:
            constraints.append({"kind": AT_MOST_ONE, "propositions": columns})
    for forward, backward in inverse_claims:
        constraints.append({"kind": EQUIVALENT, "propositions": [column_of_claim[forward], column_of_claim[backward]]})
    return constraints
