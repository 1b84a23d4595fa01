"""What goes into the cloze reader once it has its structure, and what comes out."""

from typing import NotRequired, TypedDict

# What the builder may note of an example.
ANSWER_NOT_IN_PASSAGE = "answer_not_in_passage"
ANSWER_OF_SEVERAL_WORDS = "answer_of_several_words"
SINGLE_WORD = "single_word"  # The task asks for one word, as LAMBADA does, even of a reader of mentions.


class ClozeEdges(TypedDict):
    source: list[int]
    target: list[int]
    type: list[str]


class ClozeExample(TypedDict):
    """A row of a built dataset. Its tokens are numbered through the passages and then the query."""

    context: list[str]
    query: str
    answer: str | None  # "" if the passages hold no answer, and None if the example has no label.
    candidates: list[str]
    notes: list[str]
    length: int  # The number of tokens.
    tokens: list[str]
    token_starts: list[int]  # Each token's first character in its own passage, or in the query.
    sequence_starts: list[int]  # The first token of each passage, and last that of the query.
    chains: list[list[list[int]]]  # For each entity, the [start, end] of its mentions in tokens.
    edges: ClozeEdges
    linker: str | None  # What found the chains. None if the user brought them.
    edge_finder: str | None  # The user's function that found further edges.


class ClozeResult(TypedDict):
    """An answer. `MageProcessor.predict` says when each optional key is there."""

    answer: str
    score: float
    passage: NotRequired[int]
    start: NotRequired[int]
    end: NotRequired[int]
    no_answer_score: NotRequired[float]
    note: NotRequired[str]
    tokens: NotRequired[list[str]]
    attention: NotRequired[list[float]]
    chains: NotRequired[list[list[list[int]]]]
