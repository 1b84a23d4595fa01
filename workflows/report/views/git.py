"""A multi-hop answer, shown with its passages, the sentences' support scores and the typed edges."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import answer_match
from edgewise.modeling.git.graph.builders import joined_pairs
from edgewise.modeling.git.graph.paragraphs import metadata_of, title_of
from edgewise.modeling.git.types import Paragraph

from ...typedefs import Example, Result
from ..page import Arcs, View

NOT_FOUND = "Not found"

_PLACE_KEYS = ("page", "slide", "part", "sheet", "cell", "paragraph", "table", "row", "footnote", "endnote", "line")

# All pairs of a larger group would be thousands of arcs, which nobody could follow. It is drawn as a chain.
_MAX_FULLY_DRAWN_NODES = 40


class SentenceId(NamedTuple):
    paragraph: int
    sentence: int


@dataclass(frozen=True, kw_only=True)
class Sentence:
    """Its text is `before + answer + after`. One that was not read has no score, and no node for arcs to end at."""

    before: str
    answer: str
    after: str
    score: float | None
    node: int | None
    is_cited: bool
    place: str | None  # In its file, where a citation gives one.
    is_gold: bool


@dataclass(frozen=True, kw_only=True)
class Passage:
    title: str
    source: str | None
    is_gold: bool
    sentences: list[Sentence]


@dataclass(frozen=True, kw_only=True)
class MultiHopContent:
    """An empty `answer` was not found. `queries` are those that a retriever was given."""

    question: str
    answer: str
    score: float
    note: str | None
    gold_answer: str | None
    alternatives: list[Result]
    queries: list[str]
    arcs: list[Arcs]
    read_passages: list[Passage]
    other_passages: list[Passage]
    num_left_out: int


def as_page(row: Example, result: Result) -> View:
    """A page is passed on to others, who should get no more of the user's text than the answer rests on."""
    cited = {fact["paragraph"] for fact in result["supporting_facts"]} | {result.get("paragraph")}
    indices = range(len(row["context"]))
    cited_or_gold = [index for index in indices if index in cited or row["context"][index]["is_supporting"]]
    # A search after the first is made of words from passages, cited or not.
    content = _content(row, result, cited_or_gold, queries=[])
    content_with_uncited = _content(row, result, indices, result.get("queries", []))
    return View("multi_hop.html.jinja", content, _is_right(row, result), content_with_uncited)


def _content(row: Example, result: Result, shown: Collection[int], queries: list[str]) -> MultiHopContent:
    evidence = _Evidence(row, result, shown)
    read_indices = [index for index in evidence.read_paragraphs() if index in shown]
    alternatives = [each for each in result.get("alternatives", ()) if each.get("paragraph") in (None, *shown)]
    return MultiHopContent(
        question=row["question"],
        answer=result["answer"],
        score=result["score"],
        note=result.get("note"),
        gold_answer=row["answer"],
        alternatives=alternatives,
        queries=queries,
        arcs=evidence.arcs(),
        read_passages=[evidence.passage(index) for index in read_indices],
        other_passages=[evidence.passage(index) for index in shown if index not in read_indices],
        num_left_out=len(row["context"]) - len(shown),
    )


def as_text(row: Example, result: Result) -> list[str]:
    lines = [row["question"], f"  {result['answer'] or NOT_FOUND}  ({result['score']:.2f})"]
    for fact in result["supporting_facts"]:
        origin = fact.get("source") or title_of(fact, fact["paragraph"])
        lines.append(f"  [{origin}] {fact['text'].strip()}")
    return lines


def _is_right(row: Example, result: Result) -> bool | None:
    if row["answer"] is None:
        return None
    gold_answers = [row["answer"], *row["answer_aliases"]]
    return any(answer_match(result["answer"], gold_answer).em for gold_answer in gold_answers)


class _Evidence:
    """Looks up, by a sentence's place, what the result says of it."""

    def __init__(self, row: Example, result: Result, shown: Collection[int]) -> None:
        self.row = row
        self.result = result
        self.scores = {_place_of(entry): entry["score"] for entry in result.get("sentence_scores", ())}
        self.facts = {_place_of(fact): fact for fact in result["supporting_facts"]}
        shown_places = sorted(place for place in self.scores if place.paragraph in shown)
        self.nodes = {place: number for number, place in enumerate(shown_places)}

    def read_paragraphs(self) -> list[int]:
        """Those that the answer rests on, in the order of the hops, and then any others that were read."""
        indices = [*self.result.get("paragraphs", ()), *(place.paragraph for place in self.scores)]
        return list(dict.fromkeys(indices))

    def passage(self, index: int) -> Passage:
        paragraph = self.row["context"][index]
        places = [SentenceId(index, number) for number in range(len(paragraph["sentence_spans"]))]
        return Passage(
            title=paragraph["title"] or f"Paragraph {index}",
            source=_source_of(paragraph),
            is_gold=paragraph["is_supporting"],
            sentences=[self._sentence(place) for place in places],
        )

    def arcs(self) -> list[Arcs]:
        """Edges between paragraphs are the hops. Those within one are far more, and so are minor."""
        if not self.nodes:
            return []
        places = self._places_of_graph_nodes()
        between_paragraphs: dict[str, set[tuple[int, int]]] = defaultdict(set)
        within_paragraphs: dict[str, set[tuple[int, int]]] = defaultdict(set)
        for source, target, edge_type in self._pairs_to_draw(places):
            if places[source] == places[target]:  # Such as two entities of one sentence.
                continue
            is_within = places[source].paragraph == places[target].paragraph
            pairs_by_type = within_paragraphs if is_within else between_paragraphs
            pairs_by_type[edge_type].add((self.nodes[places[source]], self.nodes[places[target]]))

        edge_types = list(between_paragraphs | within_paragraphs)
        arcs = []
        for name, pairs in between_paragraphs.items():
            arcs.append(Arcs(name, edge_types.index(name), sorted(pairs)))
        for name, pairs in within_paragraphs.items():
            label = f"{name}, within a paragraph" if name in between_paragraphs else name
            arcs.append(Arcs(label, edge_types.index(name), sorted(pairs), is_minor=True))
        return arcs

    def _pairs_to_draw(self, places: dict[int, SentenceId]) -> Iterator[tuple[int, int, str]]:
        """The edges among the nodes that were read, as (node, node, the name to show)."""
        for edge in self.row["edges"]:
            members = [number for number in edge["nodes"] if number in places]
            if len(members) <= _MAX_FULLY_DRAWN_NODES:
                for source, target in joined_pairs(self.row, edge["type"], members):
                    yield source, target, edge["type"]
                continue
            for neighbours in pairwise(members):
                for source, target in joined_pairs(self.row, edge["type"], neighbours):
                    yield source, target, f"{edge['type']} (a large group, drawn as a chain)"

    def _sentence(self, place: SentenceId) -> Sentence:
        paragraph = self.row["context"][place.paragraph]
        start, end = paragraph["sentence_spans"][place.sentence]
        answer_start = answer_end = end
        quotations = self.result.get("items", [self.result])
        if here := [each for each in quotations if place == (each.get("paragraph"), each.get("sent_id"))]:
            # The result's offsets count in what the user gave: the sentence if it came apart, and else the paragraph.
            origin = start if paragraph["came_split"] else 0
            answer_start = origin + min(each["start"] for each in here)
            answer_end = origin + max(each["end"] for each in here)
        return Sentence(
            before=paragraph["text"][start:answer_start],
            answer=paragraph["text"][answer_start:answer_end],
            after=paragraph["text"][answer_end:end],
            score=self.scores.get(place),
            node=self.nodes.get(place),
            is_cited=place in self.facts,
            place=self.facts.get(place, {}).get("place"),
            is_gold=place.sentence in paragraph["supporting_sentences"],
        )

    def _places_of_graph_nodes(self) -> dict[int, SentenceId]:
        """A node of the graph is drawn at the sentence in which it starts, if that was read."""
        places = {}
        for number, node in enumerate(self.row["nodes"]):
            if node["paragraph"] is None:  # It is in the question.
                continue
            sentence_spans = self.row["context"][node["paragraph"]]["sentence_spans"]
            num_sentences_before = bisect_right(sentence_spans, node["start"], key=lambda span: span[1])
            place = SentenceId(node["paragraph"], num_sentences_before)
            if place in self.nodes:
                places[number] = place
        return places


def _place_of(entry: Result) -> SentenceId:
    return SentenceId(entry["paragraph"], entry["sent_id"])


def _source_of(paragraph: Paragraph) -> str | None:
    """Where the caller says that a paragraph is from. It is shown as text, and never as a link."""
    metadata = metadata_of(paragraph)
    origin = metadata.get("source") or metadata.get("url") or ""
    return ", ".join(filter(None, [str(origin), describe_place(metadata)])) or None


def describe_place(citation: Mapping[str, object]) -> str:
    """Where in its file a text stands, as in "page 3" or "sheet Rates, cell A4"."""
    return ", ".join(f"{name} {citation[name]}" for name in _PLACE_KEYS if citation.get(name) is not None)
