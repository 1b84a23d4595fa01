"""What the steps of the multi-hop reader hand each other: example, selection, window, reading and result.

What users see, or a dataset stores, is a dict.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

ParagraphSet = tuple[int, ...]  # Sorted indices.
SentenceId = tuple[int, int]  # A paragraph's index, and a sentence's number in it.
TokenMask = NDArray[np.bool_]
Array = NDArray[np.float32]

# Far below any real logit, yet finite in float16, so that a row with nothing allowed gives no NaN.
MASKED_LOGIT = -1e4
NO_LABEL = -1
LIST_SEPARATOR = "; "  # Between the items of an answer.


class Paragraph(TypedDict):
    title: str | None
    text: str
    sentence_spans: list[tuple[int, int]]
    came_split: bool  # Whether the caller gave a list of sentences, in which a result's offsets then count.
    is_supporting: bool
    supporting_sentences: list[int]
    origin: NotRequired[str | None]  # Where it is from, as JSON, which a dataset can store.
    metadata: NotRequired[dict[str, Any]]  # All of the caller's own keys, for citations.


class Node(TypedDict):
    """A span of a paragraph's text, or of the `part` that it names: a title, or the question."""

    paragraph: int | None
    start: int
    end: int
    part: str | None


class Edge(TypedDict):
    """It joins all pairs of its nodes, which keeps a name that is everywhere from taking n² room."""

    type: str
    nodes: list[int]
    entity: str | None


class GraphColumns(TypedDict):
    nodes: list[Node]
    edges: list[Edge]
    num_found_edges: int | None  # This many of the first edges are the graph builder's, and any others the user's.
    graph_builder: str | None  # None if the example brought its own graph.
    entity_finder: str | None
    edge_finder: str | None  # The name of the user's function, whose edges count among the found ones.


class AnswerSpan(TypedDict):
    paragraph: int
    start: int
    end: int


class Example(GraphColumns):
    """The columns of a built row that the reader uses. `DATASET_COLUMNS` lists them all."""

    question: str
    context: list[Paragraph]
    answer: NotRequired[str | None]  # None without a label, and "" if the context holds no answer.
    answer_aliases: NotRequired[list[str]]
    answer_spans: NotRequired[list[AnswerSpan]]


class Candidates(NamedTuple):
    """One question's paragraphs, as a hop scorer sees them."""

    encoded: Tensor  # [paragraphs, 1 + size], the encoder's relevance and its vector
    features: Tensor  # [paragraphs, features]
    links: Tensor  # [paragraphs, paragraphs, features]
    coverage: Tensor  # [paragraphs, question terms]


@dataclass
class Selection:
    """What the selector makes of one question's paragraphs."""

    sets: dict[ParagraphSet, float]  # The probability of each, summed over the orders in which the beam reached it.
    missing: float = 0.0  # The probability that a needed paragraph is not among the candidates.
    relevance: dict[int, float] = field(default_factory=dict)  # The encoder's score of each paragraph that it saw.
    trimmed: list[int] = field(default_factory=list)  # The paragraphs that did not fit the selector's window.
    foreign: list[int] = field(default_factory=list)  # The paragraphs that were left out for their language.
    is_gold: bool = False
    candidates: Candidates | None = None  # Kept so that no paragraph has to be encoded twice.

    def best(self, including: int | None = None) -> ParagraphSet:
        """The likeliest set, or the likeliest of those that have a given paragraph."""
        sets = [members for members in self.sets if including is None or including in members]
        return max(sets, key=self.sets.__getitem__, default=())

    def marginals(self) -> dict[int, float]:
        """The probability that each paragraph is needed, if any is. The likeliest come first."""
        total = sum(self.sets.values()) or 1
        marginals: dict[int, float] = defaultdict(float)
        for members, probability in self.sets.items():
            for index in members:
                marginals[index] += probability / total
        return dict(sorted(marginals.items(), key=lambda item: -item[1]))

    def renumbered(self, indices: Sequence[int]) -> "Selection":
        """The same for a context in which the paragraphs that the selector saw stand at `indices`."""
        sets = {}
        for members, probability in self.sets.items():
            sets[tuple(sorted(indices[member] for member in members))] = probability
        relevance = {indices[member]: score for member, score in self.relevance.items()}
        trimmed = sorted(indices[member] for member in self.trimmed)
        return Selection(sets, self.missing, relevance, trimmed)


@dataclass
class Window:
    """What the reader takes at once."""

    example: Example
    ids: list[int]
    type_ids: list[int]
    question: range  # The positions of its tokens.
    places: NDArray[np.int64]  # [tokens, 4]: each token's paragraph, sentence, and start and end in the paragraph
    text: range  # Which tokens of the chosen paragraphs it has.
    text_start: int  # The position of the first of those.
    nodes: dict[int, range] = field(default_factory=dict)  # From a node's number in the example to its positions.
    edges: set[tuple[int, int, int]] = field(default_factory=set)  # The numbers of two nodes, and of a type.
    answers: list[range] = field(default_factory=list)  # The positions of each mention that the window does not cut.
    outputs: dict[str, Tensor] = field(default_factory=dict)  # Its rows of the model's outputs, once that has run.

    @cached_property
    def sentences(self) -> list[SentenceId]:
        """The sentences that have tokens here, in order."""
        distinct = dict.fromkeys(map(tuple, self.places[:, :2].tolist()))
        return [(paragraph, sentence) for paragraph, sentence in distinct if sentence >= 0]

    @cached_property
    def paragraphs(self) -> list[int]:
        return list(dict.fromkeys(paragraph for paragraph, _ in self.sentences))

    def sentence_masks(self) -> TokenMask:
        """[sentences, tokens]."""
        masks: TokenMask = (np.array(self.sentences).reshape(-1, 1, 2) == self.places[:, :2]).all(-1)
        return masks

    def positions_of(self, text_tokens: range) -> range:
        """Where some tokens of the chosen paragraphs stand here, as far as they do."""
        shift = self.text_start - self.text.start
        return range(max(text_tokens.start, self.text.start) + shift, min(text_tokens.stop, self.text.stop) + shift)


class Request(NamedTuple):
    """A question, and the paragraphs to read for it."""

    example: Example
    paragraphs: list[int]
    windows: Sequence[Window] = ()  # Those of the paragraphs, if the model has already run on them.


class SentenceSpan(NamedTuple):
    """A slice of one sentence. The offsets count in the paragraph's text."""

    paragraph: int
    sentence: int
    start: int
    end: int


class Answer(NamedTuple):
    text: str
    probability: float
    span: SentenceSpan | None = None  # None for yes, no, a list, and a title that its paragraph does not repeat.
    paragraph: int | None = None  # Of a list, that of its first item.
    rival: float | None = None  # From a decoder: the probability of the best phrase that is unlike its window's best.
    alike: float | None = None  # From a decoder: the probability of all phrases that are like that best.
    items: tuple["Answer", ...] = ()  # Those of a list.

    @property
    def quotations(self) -> tuple["Answer", ...]:
        """A list's items, or else the answer itself."""
        return self.items or (self,)


class Doubt(NamedTuple):
    """Why a reading is no more than a guess, however sure the reader is. A model that may decline then does so."""

    note: str
    weight: float  # What the scores of its answers are multiplied by.


@dataclass
class Reading:
    """What the reader makes of a request, whichever backbone it has."""

    answers: list[Answer]  # The best first. Empty if the text has nothing to quote.
    no_answer: float  # The reader's own probability that the text holds no answer.
    support: dict[SentenceId, float]  # The score of every sentence that was read.
    num_windows: int
    sentence_states: dict[SentenceId, Tensor] = field(default_factory=dict)  # From a T5, which cites after answering.
    parts: list["Reading"] = field(default_factory=list)  # Of a comparison: the reading for each of its two sides.
    doubt: Doubt | None = None


class Assessment(NamedTuple):
    """What a reading's best answer rests on, and how far it can be trusted."""

    paragraphs: list[int]
    support: dict[SentenceId, float]
    no_answer: float
    scores: list[float]  # One for each of the reading's answers.


class SentenceScore(TypedDict):
    paragraph: int
    sent_id: int
    score: float


class SupportingFact(SentenceScore):
    """A cited sentence. It also has the caller's own keys of its paragraph."""

    title: str | None
    text: str
    start: int
    end: int
    metadata: NotRequired[dict[str, Any]]  # All of those keys, if one of them has the name of one of these.


class ClosePassage(TypedDict):
    """A retrieved paragraph that bears on the question. It also has the caller's own keys, as a cited sentence does."""

    title: str | None
    text: str
    paragraph: int


class PlacedAnswer(TypedDict):
    """It has a place where it is a slice of the text."""

    answer: str
    paragraph: NotRequired[int]
    sent_id: NotRequired[int]
    start: NotRequired[int]
    end: NotRequired[int]


class ScoredAnswer(PlacedAnswer):
    score: float
    items: NotRequired[list[PlacedAnswer]]  # A list has these, and no place of its own.


class MultiHopResult(ScoredAnswer):
    """What the pipeline returns. `GITProcessor.predict` says which options add which keys."""

    supporting_facts: list[SupportingFact]
    paragraphs: list[int]
    windows: int
    note: NotRequired[str]
    alternatives: NotRequired[list[ScoredAnswer]]
    no_answer_score: NotRequired[float]
    sentence_scores: NotRequired[list[SentenceScore]]
    paragraphs_score: NotRequired[float]
    trimmed_for_selection: NotRequired[list[int]]
    skipped_for_language: NotRequired[list[int]]
    context: NotRequired[list[Any]]
    queries: NotRequired[list[str]]
    closest: NotRequired[list[ClosePassage]]
