"""The three graphs that the GIT paper tries, found in an example's text: SAE's, DFGN's and HGN's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import combinations, dropwhile, pairwise
from typing import Any, NamedTuple, cast

from ...common.errors import InputError
from ...common.inputs import check_edge_types, describe
from ...text.entities import TitleFinder, is_mostly_latin, load_finder
from ...text.words import FUNCTION_WORDS, folded_words
from ..configuration_git import GITConfig
from ..types import Edge, Example, GraphColumns, Node, Paragraph
from .edge_types import (
    EDGE_TYPES_BY_BUILDER,
    NEXT_SENTENCE,
    PARAGRAPH_PARAGRAPH,
    PARAGRAPH_SENTENCE,
    QUESTION_ENTITY,
    QUESTION_PARAGRAPH,
    SAME_ENTITY,
    SAME_PARAGRAPH,
    SAME_SENTENCE,
    SELF_LOOP,
    SENTENCE_ENTITY,
    SENTENCE_LINK,
    SHARED_ENTITY,
    TITLE_ENTITY,
)
from .paragraphs import subject_of

TITLE_PART = "title"
QUESTION_PART = "question"


class Graph:
    """A graph in the making."""

    def __init__(self, nodes: Iterable[Node] = (), edges: Iterable[Edge] = ()) -> None:
        self.nodes = list(nodes)
        self.edges = list(edges)
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._num_indexed = 0

    def add_node(self, paragraph: int | None, start: int, end: int, part: str | None = None) -> int:
        """Returns the node's number."""
        self.nodes.append({"paragraph": paragraph, "start": start, "end": end, "part": part})
        return len(self.nodes) - 1

    def number_of(self, node: Node) -> int:
        """The number of the node with the same span, which is added if the graph has none."""
        for number in range(self._num_indexed, len(self.nodes)):
            self._numbers[_span_of(self.nodes[number])] = number
        self._num_indexed = len(self.nodes)
        known = self._numbers.get(_span_of(node))
        return self.add_node(*_span_of(node)) if known is None else known

    def join(self, edge_type: str, members: list[int], entity: str | None = None) -> None:
        """Join each pair of `members`, if there is one."""
        if len(members) > 1:
            self.edges.append({"type": edge_type, "nodes": members, "entity": entity})

    def as_columns(self, builder: str | None, entity_finder: str | None) -> GraphColumns:
        return {
            "nodes": self.nodes,
            "edges": self.edges,
            "num_found_edges": len(self.edges) if builder else 0,
            "graph_builder": builder,
            "entity_finder": entity_finder,
            "edge_finder": None,
        }


def _span_of(node: Node) -> tuple[Any, ...]:
    return node["paragraph"], node["start"], node["end"], node["part"]


class _Sentence(NamedTuple):
    paragraph: int
    start: int  # In the paragraph's text.
    end: int
    text: str
    entities: list[str]
    titles: list[str]  # Those that stand in it verbatim, where it is not English.


def builder_graph(question: str, paragraphs: list[Paragraph], config: GITConfig) -> GraphColumns:
    """The graph of the config's `graph_builder`, as columns of a built dataset."""
    if config.graph_builder == "none":
        return Graph().as_columns("none", entity_finder=None)
    builders = {"sae": sentence_graph, "dfgn": entity_graph, "hgn": hierarchical_graph}
    return builders[config.graph_builder](question, paragraphs, config)


def sentence_graph(question: str, paragraphs: list[Paragraph], config: GITConfig) -> GraphColumns:
    """SAE's graph over sentences (Tu et al., 2020). A paragraph's title counts as an entity of its first sentence."""
    question_entities, sentences = _find_entities(question, paragraphs, config)
    graph = Graph()
    nodes_by_paragraph: dict[int, list[int]] = defaultdict(list)
    nodes_by_entity: dict[str, list[int]] = defaultdict(list)
    for sentence in sentences:
        node = graph.add_node(sentence.paragraph, sentence.start, sentence.end)
        entities = sentence.entities
        if sentence.paragraph not in nodes_by_paragraph:
            entities = [subject_of(paragraphs[sentence.paragraph]["title"]), *entities]
        nodes_by_paragraph[sentence.paragraph].append(node)
        for key in _entity_keys(entities):
            nodes_by_entity[key].append(node)

    question_keys = _entity_keys(question_entities)
    question_index = _KeyIndex(question_keys)
    question_nodes = {node for node, sentence in enumerate(sentences) if question_index.named_in(sentence)}
    for key in question_keys:
        question_nodes.update(nodes_by_entity.get(key, ()))

    for members in nodes_by_paragraph.values():
        graph.join(SAME_PARAGRAPH, members)
    if _spans_paragraphs(question_nodes, sentences):
        graph.join(QUESTION_ENTITY, sorted(question_nodes))
    for key, members in nodes_by_entity.items():
        if _spans_paragraphs(members, sentences):
            graph.join(SHARED_ENTITY, members, entity=key)
    return graph.as_columns("sae", config.entity_finder)


def entity_graph(question: str, paragraphs: list[Paragraph], config: GITConfig) -> GraphColumns:
    """DFGN's graph over mentions of entities (Qiu et al., 2019). A title is a mention of its paragraph's subject."""
    _, sentences = _find_entities(question, paragraphs, config)
    graph = Graph()
    nodes_by_entity: dict[str, list[int]] = defaultdict(list)
    title_nodes = {}
    for index, paragraph in enumerate(paragraphs):
        title = paragraph["title"] or ""
        if title.strip():
            title_nodes[index] = graph.add_node(index, 0, len(title), TITLE_PART)
            nodes_by_entity[_entity_key(subject_of(title))].append(title_nodes[index])

    for sentence in sentences:
        mention_nodes = []
        for start, end in _mentions(sentence.text, sentence.entities):
            node = graph.add_node(sentence.paragraph, sentence.start + start, sentence.start + end)
            mention_nodes.append(node)
            nodes_by_entity[_entity_key(sentence.text[start:end])].append(node)
            if sentence.paragraph in title_nodes:
                graph.join(TITLE_ENTITY, [title_nodes[sentence.paragraph], node])
        graph.join(SAME_SENTENCE, mention_nodes)

    for key, members in nodes_by_entity.items():
        if key:
            graph.join(SAME_ENTITY, members, entity=key)
    return graph.as_columns("dfgn", config.entity_finder)


def hierarchical_graph(question: str, paragraphs: list[Paragraph], config: GITConfig) -> GraphColumns:
    """HGN's graph over the question, paragraphs, sentences and entities (Fang et al., 2020)."""
    question_entities, sentences = _find_entities(question, paragraphs, config)
    graph = Graph()
    question_node = graph.add_node(None, 0, len(question), QUESTION_PART)
    for start, end in _mentions(question, question_entities):
        graph.join(QUESTION_ENTITY, [question_node, graph.add_node(None, start, end, QUESTION_PART)])

    sentence_nodes: dict[int, list[int]] = defaultdict(list)  # By paragraph.
    paragraph_nodes = {}
    for index in dict.fromkeys(sentence.paragraph for sentence in sentences):
        paragraph_nodes[index] = graph.add_node(index, 0, len(paragraphs[index]["text"]))
        graph.join(QUESTION_PARAGRAPH, [question_node, paragraph_nodes[index]])
    graph.join(PARAGRAPH_PARAGRAPH, list(paragraph_nodes.values()))

    for sentence, linked_paragraphs in zip(sentences, _links(sentences, paragraphs), strict=True):
        node = graph.add_node(sentence.paragraph, sentence.start, sentence.end)
        sentence_nodes[sentence.paragraph].append(node)
        graph.join(PARAGRAPH_SENTENCE, [paragraph_nodes[sentence.paragraph], node])
        for index in linked_paragraphs:
            graph.join(SENTENCE_LINK, [node, paragraph_nodes[index]])
        for start, end in _mentions(sentence.text, sentence.entities):
            entity_node = graph.add_node(sentence.paragraph, sentence.start + start, sentence.start + end)
            graph.join(SENTENCE_ENTITY, [node, entity_node])

    for members in sentence_nodes.values():
        for neighbours in pairwise(members):
            graph.join(NEXT_SENTENCE, list(neighbours))
    for node in range(len(graph.nodes)):
        graph.join(SELF_LOOP, [node, node])
    return graph.as_columns("hgn", config.entity_finder)


def with_sentence_graph(question: str, paragraphs: list[Paragraph], config: GITConfig) -> Example:
    """An example as the selector takes it. Whatever graph the reader follows, its features count SAE's edges."""
    return cast(Example, {"question": question, "context": paragraphs, **sentence_graph(question, paragraphs, config)})


def builder_of(example: Mapping[str, Any]) -> str | None:
    """What found a built example's graph. None if the example brought its own."""
    builder: str | None = example.get("graph_builder")
    if builder is not None and str(builder) not in EDGE_TYPES_BY_BUILDER:
        raise InputError(f"field 'graph_builder' of a built dataset is damaged: got {describe(builder)}")
    return builder


def joined_pairs(example: Mapping[str, Any], edge_type: str, members: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The pairs among some members of an entry of `edges`. SAE's entity edges join different paragraphs only."""
    nodes = example["nodes"]
    must_cross = builder_of(example) == "sae" and edge_type in (QUESTION_ENTITY, SHARED_ENTITY)
    for source, target in combinations(members, 2):
        if not must_cross or nodes[source]["paragraph"] != nodes[target]["paragraph"]:
            yield source, target


def check_graph_fits(example: Example, config: GITConfig) -> None:
    """Refuse a graph that the model would silently read without. Its config may leave out only a builder's edges."""
    if config.graph == "none":
        return
    builder = builder_of(example)
    builder_types = EDGE_TYPES_BY_BUILDER[builder] if builder else ()
    own_types = {edge["type"] for edge in example["edges"]}.difference(builder_types)
    check_edge_types(own_types, config.edge_types)
    if builder_types and not own_types and not config.edge_finder and set(builder_types).isdisjoint(config.edge_types):
        raise InputError(
            f"the model follows edges of type {', '.join(config.edge_types)}, and the graph builder {builder!r} finds "
            f"only {', '.join(builder_types)}; give the example its own 'edges', or the config an edge_finder"
        )


class _KeyIndex:
    """Finds the entities of a list that a sentence names, in a time that does not grow with the list."""

    def __init__(self, keys: Iterable[str]) -> None:
        self.keys = set(keys)
        self.lengths_by_first_word: dict[str, set[int]] = defaultdict(set)
        for key in self.keys:
            words = key.split(" ")
            self.lengths_by_first_word[words[0]].add(len(words))

    def named_in(self, sentence: _Sentence) -> set[str]:
        words = folded_words(sentence.text)
        phrases = set(map(_entity_key, sentence.titles))
        for position, word in enumerate(words):
            for length in self.lengths_by_first_word.get(word, ()):
                phrases.add(" ".join(words[position : position + length]))
        return phrases & self.keys


def _links(sentences: list[_Sentence], paragraphs: list[Paragraph]) -> list[list[int]]:
    """The paragraphs that each sentence links to.

    HGN follows Wikipedia's hyperlinks. Plain text has none, so a sentence links to each other title that it names.
    """
    subjects = {}
    first_paragraphs: dict[str, int] = {}  # A link leads to the start of a document of several paragraphs.
    for index in dict.fromkeys(sentence.paragraph for sentence in sentences):
        subjects[index] = _entity_key(subject_of(paragraphs[index]["title"]))
        first_paragraphs.setdefault(subjects[index], index)

    subject_index = _KeyIndex(first_paragraphs)
    links = []
    for sentence in sentences:
        named = subject_index.named_in(sentence) - {subjects[sentence.paragraph]}
        links.append(sorted(first_paragraphs[subject] for subject in named))
    return links


def _find_entities(question: str, paragraphs: list[Paragraph], config: GITConfig) -> tuple[list[str], list[_Sentence]]:
    """The question's entities, and the sentences that are not blank with theirs."""
    places = []
    texts = []
    for index, paragraph in enumerate(paragraphs):
        for start, end in paragraph["sentence_spans"]:
            text = paragraph["text"][start:end]
            if text.strip():
                places.append((index, start, end))
                texts.append(text)
    question_entities, *sentence_entities = load_finder(config.entity_finder)([question, *texts])
    question_titles, *sentence_titles = _verbatim_titles([question, *texts], paragraphs, config)

    sentences = []
    for place, text, entities, titles in zip(places, texts, sentence_entities, sentence_titles, strict=True):
        sentences.append(_Sentence(*place, text, _with_titles(entities, titles), titles))
    return _with_titles(question_entities, question_titles), sentences


def _verbatim_titles(texts: list[str], paragraphs: list[Paragraph], config: GITConfig) -> list[list[str]]:
    """The titles that stand in each text that is not English, where the entity finders would miss them."""
    is_english = [config.language == "en" and is_mostly_latin(text) for text in texts]
    if all(is_english):
        return [[] for _ in texts]
    finder = TitleFinder(subject_of(paragraph["title"]) for paragraph in paragraphs)
    return [[] if skips else finder.titles_in(text) for text, skips in zip(texts, is_english, strict=True)]


def _with_titles(entities: list[str], titles: list[str]) -> list[str]:
    found = set(entities)
    return entities + [title for title in titles if title not in found]


def _mentions(text: str, entities: list[str]) -> list[tuple[int, int]]:
    """Where a finder's phrases stand in the text. They come in order, but spaCy's noun phrases start over."""
    spans = set()
    end = 0
    for entity in entities:
        span = _find_words(entity, text, end) or _find_words(entity, text, 0)
        if span is not None:
            spans.add(span)
            _, end = span
    return sorted(spans)


def _find_words(phrase: str, text: str, start: int) -> tuple[int, int] | None:
    """The phrase's first place from `start` on, other than inside a longer word."""
    start = text.find(phrase, start)
    while start >= 0 and phrase.strip():
        end = start + len(phrase)
        neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
        # Letters without case do not count, since their scripts may have no spaces between words.
        touches_letter = neighbours.lower() != neighbours.upper()
        if not touches_letter:
            return start, end
        start = text.find(phrase, start + 1)
    return None


def _entity_keys(phrases: Iterable[str]) -> list[str]:
    """Distinct keys, in order of first mention."""
    keys = dict.fromkeys(map(_entity_key, phrases))
    return [key for key in keys if key]


@lru_cache(maxsize=1 << 14)
def _entity_key(phrase: str) -> str:
    """One spelling for "The Blue Tide" and "blue tide"."""
    return " ".join(dropwhile(FUNCTION_WORDS.__contains__, folded_words(phrase)))


def _spans_paragraphs(numbers: Iterable[int], sentences: list[_Sentence]) -> bool:
    return len({sentences[number].paragraph for number in numbers}) > 1
