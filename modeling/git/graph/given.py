"""The builder's graph with the user's own edges, which an example brings or an edge finder returns."""

import logging
from collections.abc import Mapping
from functools import cache
from typing import Any

from ...common.edge_finders import call_edge_finder, function_name
from ...common.errors import InputError
from ...common.inputs import as_index, as_list, as_mapping, as_text, describe, optional_list
from ..configuration_git import GITConfig
from ..types import Edge, Example, GraphColumns, Paragraph
from .builders import QUESTION_PART, Graph, builder_graph, builder_of
from .edge_types import EDGE_TYPES_BY_BUILDER
from .paragraphs import sentences_of

logger = logging.getLogger(__name__)

_HOW_TO_ADD = "leave 'nodes' out, and give each edge's source and target as a place, such as {'paragraph': 0}"


def graph_of(example: Mapping[str, Any], question: str, paragraphs: list[Paragraph], config: GITConfig) -> GraphColumns:
    """A raw example's graph. Its `edges` are added to those that are found, unless its `nodes` replace them all."""
    edges = optional_list(example, "edges")
    if example.get("nodes") is not None:
        return _whole_graph(as_list(example["nodes"], "nodes"), edges, paragraphs, config)
    return _with_edges(find_graph(question, paragraphs, config), edges, "edges", paragraphs, config)


def find_graph(question: str, paragraphs: list[Paragraph], config: GITConfig) -> GraphColumns:
    """The edges of the config's `graph_builder`, and then those of its `edge_finder`, which sees no label."""
    graph = builder_graph(question, paragraphs, config)
    if config.edge_finder is None:
        return graph
    shown = [{"title": each["title"], "text": each["text"], "sentences": sentences_of(each)} for each in paragraphs]
    edges = call_edge_finder(config.edge_finder, question, shown)
    graph = _with_edges(graph, edges, f"{function_name(config.edge_finder)}()", paragraphs, config)
    return {**graph, "num_found_edges": len(graph["edges"]), "edge_finder": config.edge_finder}


def with_question(example: Example, question: str, config: GITConfig) -> Example:
    """A built example with another question.

    HGN's graph and an edge finder's are found again, as they depend on it. The user's edges among the paragraphs stay.
    """
    if builder_of(example) != "hgn" and config.edge_finder is None:
        return {**example, "question": question}
    found = find_graph(question, example["context"], config)
    graph = Graph(found["nodes"], found["edges"])
    num_found = example["num_found_edges"]
    for edge in () if num_found is None else example["edges"][num_found:]:
        nodes = [example["nodes"][number] for number in edge["nodes"]]
        graph.join(edge["type"], [graph.number_of(node) for node in nodes if node["part"] != QUESTION_PART])
    return {**example, "question": question, **found, "nodes": graph.nodes, "edges": graph.edges}


def check_takes_whole_graph(config: GITConfig) -> None:
    """Refuse an example's `nodes` where the model would then run without its edge finder's edges."""
    if config.edge_finder is not None:
        raise InputError(
            f"an example's own 'nodes' would replace the edges of {function_name(config.edge_finder)}; {_HOW_TO_ADD}"
        )


def _with_edges(
    columns: GraphColumns, edges: list[Any], field: str, paragraphs: list[Paragraph], config: GITConfig
) -> GraphColumns:
    """The graph with more edges, each between two places in the text, which become nodes."""
    config.check_limit("max_edges", len(edges), "edges")
    graph = Graph(columns["nodes"], columns["edges"])
    for number, item in enumerate(edges):
        edge = as_mapping(item, f"{field}[{number}]")
        members = []
        for name in ("source", "target"):
            paragraph, start, end = read_node(edge.get(name), f"{field}[{number}].{name}", paragraphs)
            members.append(graph.number_of({"paragraph": paragraph, "start": start, "end": end, "part": None}))
        graph.join(as_text(edge.get("type"), f"{field}[{number}].type"), members)
    return {**columns, "nodes": graph.nodes, "edges": graph.edges}


def _whole_graph(nodes: list[Any], edges: list[Any], paragraphs: list[Paragraph], config: GITConfig) -> GraphColumns:
    check_takes_whole_graph(config)
    config.check_limit("max_edges", max(len(nodes), len(edges)), "nodes or edges")
    graph = Graph()
    for number, item in enumerate(nodes):
        graph.add_node(*read_node(item, f"nodes[{number}]", paragraphs))
    for number, item in enumerate(edges):
        graph.edges.append(read_edge(item, f"edges[{number}]", len(nodes)))
    built_types = set(EDGE_TYPES_BY_BUILDER[config.graph_builder]).intersection(config.edge_types)
    if built_types and built_types.isdisjoint(edge["type"] for edge in graph.edges):
        _warn_of_replaced_edges(", ".join(sorted(built_types)))
    return graph.as_columns(builder=None, entity_finder=None)


@cache
def _warn_of_replaced_edges(edge_types: str) -> None:
    logger.warning(
        f"an example's own nodes and edges replace the builder's, so it has no edges of type {edge_types}. "
        f"To keep those, {_HOW_TO_ADD}"
    )


def read_node(item: Any, field: str, paragraphs: list[Paragraph]) -> tuple[int, int, int]:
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
        return index, start, end
    inner_start = start + as_index(node.get("start"), f"{field}.start")
    inner_end = start + as_index(node.get("end"), f"{field}.end")
    if not inner_start < inner_end <= end:
        raise InputError(f"field {field!r} is {describe(node)}; expected start < end <= {end - start}")
    return index, inner_start, inner_end


def read_edge(item: Any, field: str, num_nodes: int) -> Edge:
    """An edge as a raw example gives it, from a `source` to a `target`."""
    edge = as_mapping(item, field)
    ends = [as_index(edge.get(name), f"{field}.{name}") for name in ("source", "target")]
    return _checked_edge(edge, ends, field, num_nodes)


def read_stored_edge(item: Any, field: str, num_nodes: int) -> Edge:
    """An entry of a built row's `edges`. One that the user has added may be written as in a raw example."""
    edge = as_mapping(item, field)
    if edge.get("nodes") is None:
        return read_edge(edge, field, num_nodes)
    members = [as_index(member, f"{field}.nodes") for member in as_list(edge["nodes"], f"{field}.nodes")]
    if len(members) < 2:
        raise InputError(f"field {field!r} must join two nodes or more; got {describe(members)}")
    return {**_checked_edge(edge, members, field, num_nodes), "entity": edge.get("entity")}


def _checked_edge(edge: Mapping[str, Any], members: list[int], field: str, num_nodes: int) -> Edge:
    if max(members) >= num_nodes:
        raise InputError(f"field {field!r} names node {max(members)}, and there are {num_nodes} nodes")
    return {"type": as_text(edge.get("type"), f"{field}.type"), "nodes": members, "entity": None}
