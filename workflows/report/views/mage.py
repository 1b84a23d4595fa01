"""A cloze answer, shown with the coreference arcs and where the attention fell."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from edgewise.modeling.text.words import folded_words

from ...typedefs import Example, Result
from ..page import Arcs, View

MIN_SHOWN_ATTENTION = 0.005  # Less would read as 0.00.


class Word(NamedTuple):
    """`gap` is the text before it, and `node` its number if an edge ends at it."""

    gap: str
    text: str
    attention: float
    node: int | None
    is_answer: bool


@dataclass(frozen=True, kw_only=True)
class ClozeContent:
    question: str
    answer: str
    score: float
    gold_answer: str | None
    arcs: list[Arcs]
    passages: list[list[Word]]
    query: list[Word]


def as_page(row: Example, result: Result) -> View:
    *passages, query = _sequences(row, result)
    content = ClozeContent(
        question=row["query"],
        answer=result["answer"],
        score=result["score"],
        gold_answer=row["answer"],
        arcs=_arcs(row),
        passages=passages,
        query=query,
    )
    is_right = None
    if row["answer"] is not None:
        is_right = folded_words(result["answer"]) in map(folded_words, [row["answer"], *row["answer_aliases"]])
    return View("cloze.html.jinja", content, is_right)


def as_text(row: Example, result: Result) -> list[str]:
    return [row["query"], f"  {result['answer']}  ({result['score']:.2f})"]


def _arcs(row: Example) -> list[Arcs]:
    edges = row["edges"]
    pairs_by_type = defaultdict(list)
    for source, target, edge_type in zip(edges["source"], edges["target"], edges["type"], strict=True):
        pairs_by_type[edge_type].append((source, target))
    return [Arcs(name, style, pairs) for style, (name, pairs) in enumerate(pairs_by_type.items())]


def _sequences(row: Example, result: Result) -> list[list[Word]]:
    """The words of each passage, and then those of the query."""
    linked_tokens = {*row["edges"]["source"], *row["edges"]["target"]}
    texts = [*row["context"], row["query"]]
    token_bounds = pairwise([*row["sequence_starts"], row["length"]])
    sequences = []
    for number, (first_token, end_token) in enumerate(token_bounds):
        holds_answer = number == result.get("passage")
        words = []
        previous_end = 0
        for token in range(first_token, end_token):
            start = row["token_starts"][token]
            attention = result["attention"][token]
            word = Word(
                gap=texts[number][previous_end:start],
                text=row["tokens"][token],
                attention=attention if attention >= MIN_SHOWN_ATTENTION else 0.0,
                node=token if token in linked_tokens else None,
                is_answer=holds_answer and result["start"] <= start < result["end"],
            )
            words.append(word)
            previous_end = start + len(word.text)
        sequences.append(words)
    return sequences
