"""An example's graph: SAE's, found in its text, or the one that the example brings.

A node is a span of a paragraph. An entry of `edges` joins all pairs of its nodes, which keeps a name that is
everywhere from taking n² room.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import combinations, dropwhile
from typing import Any

from ..common.errors import InputError
from ..common.inputs import as_index, as_list, as_mapping, as_text, describe, optional_list
from ..text.entities import load_finder
from ..text.words import FUNCTION_WORDS, fold_text, folded_words
from .configuration_git import QUESTION_ENTITY, SAME_PARAGRAPH, SHARED_ENTITY, GITConfig
from .git_paragraphs import Paragraph, subject_of

Node = dict[str, int]


def sentence_graph(question: str, paragraphs: list[Paragraph], config: GITConfig) -> dict[str, Any]:
    """SAE's graph over sentences. A paragraph's title counts as an entity of its first sentence."""
    nodes = []
    sentences = []
    for index, paragraph in enumerate(paragraphs):
        for start, end in paragraph["sentence_spans"]:
            sentence = paragraph["text"][start:end]
            if sentence.strip():
                nodes.append({"paragraph": index, "start": start, "end": end})
                sentences.append(sentence)
    question_entities, *sentence_entities = load_finder(config.entity_finder)([question, *sentences])

    nodes_by_paragraph: dict[int, list[int]] = defaultdict(list)
    nodes_by_entity: dict[str, list[int]] = defaultdict(list)
    for number, (node, entities) in enumerate(zip(nodes, sentence_entities, strict=True)):
        index = node["paragraph"]
        if index not in nodes_by_paragraph:
            entities = [subject_of(paragraphs[index]["title"]), *entities]
        nodes_by_paragraph[index].append(number)
        for key in _entity_keys(entities):
            nodes_by_entity[key].append(number)

    question_keys = _entity_keys(question_entities)
    question_nodes = _sentences_naming(question_keys, sentences)
    for key in question_keys:
        question_nodes.update(nodes_by_entity.get(key, ()))

    edges = []
    for members in nodes_by_paragraph.values():
        if len(members) > 1:
            edges.append({"type": SAME_PARAGRAPH, "nodes": members, "entity": None})
    if _spans_paragraphs(question_nodes, nodes):
        edges.append({"type": QUESTION_ENTITY, "nodes": sorted(question_nodes), "entity": None})
    for key, members in nodes_by_entity.items():
        if _spans_paragraphs(members, nodes):
            edges.append({"type": SHARED_ENTITY, "nodes": members, "entity": key})
    return {"nodes": nodes, "edges": edges, "entity_finder": config.entity_finder}


def _entity_keys(phrases: Iterable[str]) -> list[str]:
    """Distinct keys, in order of first mention."""
    keys = dict.fromkeys(map(_entity_key, phrases))
    return [key for key in keys if key]


@lru_cache(maxsize=1 << 14)
def _entity_key(phrase: str) -> str:
    """One spelling for "The Blue Tide" and "blue tide"."""
    return " ".join(dropwhile(FUNCTION_WORDS.__contains__, folded_words(phrase)))


def _sentences_naming(keys: list[str], sentences: list[str]) -> set[int]:
    first_words = [key.partition(" ")[0] for key in keys]
    numbers = set()
    for number, sentence in enumerate(sentences):
        # Splitting into words is the slow part, and most sentences have no word of any key.
        folded = fold_text(sentence)
        if not any(word in folded for word in first_words):
            continue
        words = " ".join(folded_words(sentence))
        if any(f" {key} " in f" {words} " for key in keys):
            numbers.add(number)
    return numbers


def _spans_paragraphs(members: Iterable[int], nodes: list[Node]) -> bool:
    return len({nodes[number]["paragraph"] for number in members}) > 1


def given_graph(example: Mapping[str, Any], paragraphs: list[Paragraph], config: GITConfig) -> dict[str, Any] | None:
    """The example's own `nodes` and `edges`, checked. None if it has neither."""
    if example.get("nodes") is None and example.get("edges") is None:
        return None
    given_nodes = as_list(example.get("nodes"), "nodes")
    given_edges = optional_list(example, "edges")
    config.check_limit("max_edges", max(len(given_nodes), len(given_edges)), "nodes or edges")

    nodes = [_read_node(item, f"nodes[{number}]", paragraphs) for number, item in enumerate(given_nodes)]
    edges = [_read_edge(item, f"edges[{number}]", len(nodes)) for number, item in enumerate(given_edges)]
    return {"nodes": nodes, "edges": edges, "entity_finder": None}


def _read_node(item: Any, field: str, paragraphs: list[Paragraph]) -> Node:
    """A paragraph, one of its sentences, or characters `start` to `end` of either."""
    node = as_mapping(item, field)
    index = as_index(node.get("paragraph"), f"{field}.paragraph")
    if index >= len(paragraphs):
        raise InputError(f"field {field!r} names paragraph {index}, and there are {len(paragraphs)}")
    start = 0
    end = len(paragraphs[index]["text"])

    if node.get("sent_id") is not None:
        sentence = as_index(node["sent_id"], f"{field}.sent_id")
        spans = paragraphs[index]["sentence_spans"]
        if sentence >= len(spans):
            raise InputError(f"field {field!r} names sentence {sentence}, and that paragraph has {len(spans)}")
        start, end = spans[sentence]

    if node.get("start") is None and node.get("end") is None:
        return {"paragraph": index, "start": start, "end": end}
    inner_start = start + as_index(node.get("start"), f"{field}.start")
    inner_end = start + as_index(node.get("end"), f"{field}.end")
    if not inner_start < inner_end <= end:
        raise InputError(f"field {field!r} is {describe(node)}; expected start < end <= {end - start}")
    return {"paragraph": index, "start": inner_start, "end": inner_end}


def _read_edge(item: Any, field: str, num_nodes: int) -> dict[str, Any]:
    edge = as_mapping(item, field)
    ends = [as_index(edge.get(name), f"{field}.{name}") for name in ("source", "target")]
    if max(ends) >= num_nodes:
        raise InputError(f"field {field!r} names node {max(ends)}, and there are {num_nodes} nodes")
    return {"type": as_text(edge.get("type"), f"{field}.type"), "nodes": ends, "entity": None}


def edge_pairs(example: Mapping[str, Any], among: Container[int]) -> Iterator[tuple[int, int, str]]:
    """The edges between some of a built example's nodes, as (node, node, type).

    SAE's entity edges join different paragraphs only.
    """
    nodes = example["nodes"]
    is_sae_graph = example["entity_finder"] is not None
    for edge in example["edges"]:
        must_cross = is_sae_graph and edge["type"] != SAME_PARAGRAPH
        members = [number for number in edge["nodes"] if number in among]
        for source, target in combinations(members, 2):
            if not must_cross or nodes[source]["paragraph"] != nodes[target]["paragraph"]:
                yield source, target, edge["type"]
