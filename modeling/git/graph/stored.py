"""An example's graph as a built dataset keeps it, and the graph that an example brings.

A node is a span of a paragraph's text, or of the `part` that it names: a title, or the question. An entry of `edges`
joins all pairs of its nodes, which keeps a name that is everywhere from taking n² room. The first `num_found_edges`
entries are the graph builder's, and any others the user's.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from typing import Any

from ...common.errors import InputError
from ...common.inputs import as_index, as_list, as_mapping, as_text, check_edge_types, describe, optional_list
from ..configuration_git import GITConfig
from ..git_edge_types import EDGE_TYPES_BY_BUILDER, QUESTION_ENTITY, SHARED_ENTITY
from .paragraphs import Paragraph

Node = dict[str, Any]
Edge = dict[str, Any]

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

    def as_columns(self, builder: str | None, entity_finder: str | None) -> dict[str, Any]:
        return {
            "nodes": self.nodes,
            "edges": self.edges,
            "num_found_edges": len(self.edges) if builder else 0,
            "graph_builder": builder,
            "entity_finder": entity_finder,
        }


def _span_of(node: Node) -> tuple[Any, ...]:
    return node["paragraph"], node["start"], node["end"], node["part"]


def builder_of(example: Mapping[str, Any]) -> str | None:
    """What found a built example's graph. None if the example brought its own."""
    builder: str | None = example.get("graph_builder")
    if builder is not None and str(builder) not in EDGE_TYPES_BY_BUILDER:
        raise InputError(f"field 'graph_builder' of a built dataset is damaged: got {describe(builder)}")
    return builder


def given_graph(example: Mapping[str, Any], paragraphs: list[Paragraph], config: GITConfig) -> dict[str, Any] | None:
    """The example's own `nodes` and `edges`, checked. None if it has neither."""
    if example.get("nodes") is None and example.get("edges") is None:
        return None
    given_nodes = as_list(example.get("nodes"), "nodes")
    given_edges = optional_list(example, "edges")
    config.check_limit("max_edges", max(len(given_nodes), len(given_edges)), "nodes or edges")

    graph = Graph()
    for number, item in enumerate(given_nodes):
        graph.add_node(*read_node(item, f"nodes[{number}]", paragraphs))
    for number, item in enumerate(given_edges):
        graph.edges.append(read_edge(item, f"edges[{number}]", len(given_nodes)))
    return graph.as_columns(builder=None, entity_finder=None)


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
    return _checked_edge(edge, members, field, num_nodes) | {"entity": edge.get("entity")}


def _checked_edge(edge: Mapping[str, Any], members: list[int], field: str, num_nodes: int) -> Edge:
    if max(members) >= num_nodes:
        raise InputError(f"field {field!r} names node {max(members)}, and there are {num_nodes} nodes")
    return {"type": as_text(edge.get("type"), f"{field}.type"), "nodes": members, "entity": None}


def joined_pairs(example: Mapping[str, Any], edge_type: str, members: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The pairs among some members of an entry of `edges`. SAE's entity edges join different paragraphs only."""
    nodes = example["nodes"]
    must_cross = builder_of(example) == "sae" and edge_type in (QUESTION_ENTITY, SHARED_ENTITY)
    for source, target in combinations(members, 2):
        if not must_cross or nodes[source]["paragraph"] != nodes[target]["paragraph"]:
            yield source, target


def check_graph_fits(example: Mapping[str, Any], config: GITConfig) -> None:
    """Refuse a graph that the model would silently read without. Its config may leave out only a builder's edges."""
    if config.graph == "none":
        return
    builder = builder_of(example)
    builder_types = EDGE_TYPES_BY_BUILDER[builder] if builder else ()
    own_types = {edge["type"] for edge in example["edges"]}.difference(builder_types)
    check_edge_types(own_types, config.edge_types)
    if builder and not own_types and set(builder_types).isdisjoint(config.edge_types):
        raise InputError(
            f"the model follows edges of type {', '.join(config.edge_types)}, and the graph builder {builder!r} finds "
            f"only {', '.join(builder_types)}; give the example its own 'nodes' and 'edges'"
        )
