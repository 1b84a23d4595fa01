"""The nodes and edges that an example brings, checked."""

import logging
from collections.abc import Mapping
from functools import cache
from typing import Any

from ...common.errors import InputError
from ...common.inputs import as_index, as_list, as_mapping, as_text, describe, optional_list
from ..configuration_git import GITConfig
from ..types import Edge, GraphColumns, Paragraph
from .builders import Graph
from .edge_types import EDGE_TYPES_BY_BUILDER

logger = logging.getLogger(__name__)


def given_graph(example: Mapping[str, Any], paragraphs: list[Paragraph], config: GITConfig) -> GraphColumns:
    """The example's own `nodes` and `edges`."""
    given_nodes = as_list(example.get("nodes"), "nodes")
    given_edges = optional_list(example, "edges")
    config.check_limit("max_edges", max(len(given_nodes), len(given_edges)), "nodes or edges")

    graph = Graph()
    for number, item in enumerate(given_nodes):
        graph.add_node(*read_node(item, f"nodes[{number}]", paragraphs))
    for number, item in enumerate(given_edges):
        graph.edges.append(read_edge(item, f"edges[{number}]", len(given_nodes)))
    built_types = set(EDGE_TYPES_BY_BUILDER[config.graph_builder]).intersection(config.edge_types)
    if built_types and built_types.isdisjoint(edge["type"] for edge in graph.edges):
        _warn_of_replaced_edges(", ".join(sorted(built_types)))
    return graph.as_columns(builder=None, entity_finder=None)


@cache
def _warn_of_replaced_edges(edge_types: str) -> None:
    logger.warning(
        "an example's own nodes and edges replace the builder's, so it has no edges of type %s. "
        "To keep those, build it without yours, and append yours to the built row's edges",
        edge_types,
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
