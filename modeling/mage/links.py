"""A cloze example's coreference chains and edges: those that a linker finds, and those that the user brings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple, Self

from ..common.edge_finders import call_edge_finder, function_name
from ..common.errors import InputError
from ..common.inputs import Edits, as_index, as_list, as_mapping, as_text, cannot_rebuild, optional_list, reading_column
from ..common.parts import IS_INSTALLED, load_part
from ..text.mentions import link_equal_words
from ..text.words import Span
from .configuration_mage import COREFERENCE, RANKER, RULES, MageConfig
from .tokens import JoinedText

CLUSTER_FIELDS = ("clusters", "token_clusters")


class Edge(NamedTuple):
    """From an earlier token to a later one."""

    source: int
    target: int
    type: str


@dataclass(frozen=True)
class Links:
    """What joins an example's tokens.

    Attributes:
        linker: What found the chains. None if the user brought them.
        linker_digest: That of the ranker's weights, if it was the ranker.
        chains: The mentions of each entity.
        edge_finder: The user's function that has read the text, if any.
        finder_edges: What it found.
        own_edges: The edges that the user brought, or added to a built row.
        removed_edges: The edges of the chains that the user took out of a built row.
    """

    linker: str | None = None
    linker_digest: str | None = None
    chains: list[list[Span]] = field(default_factory=list)
    edge_finder: str | None = None
    finder_edges: list[Edge] = field(default_factory=list)
    own_edges: list[Edge] = field(default_factory=list)
    removed_edges: set[Edge] = field(default_factory=set)

    @classmethod
    def of_row(cls, row: Mapping[str, Any], edits: Edits, config: MageConfig) -> Self:
        """A built row's links, with whatever the user has done to its `chains` and `edges`."""
        if edits.touch("chains") and not edits.touch("edges"):
            return cls(chains=_stored_chains(row), own_edges=_stored_edges(row)[row["num_found_edges"] :])
        links = cls.as_stored(row)
        if edits.touch("edges"):  # Their places no longer tell the finder's from the user's, so all are kept.
            links = replace(links, finder_edges=[], own_edges=links.finder_edges + links.own_edges)
        if not edits.are_known:
            return links.with_chains(links.chains, _config_that_finds(links.chains, row["tokens"], config))
        return links.with_chains(links.chains) if edits.touch("chains") else links

    @classmethod
    def as_stored(cls, row: Mapping[str, Any]) -> Self:
        """A built row's links. Its own edges are those after the found ones, and any that nothing could have found."""
        chains = _stored_chains(row)
        edges = _stored_edges(row)
        num_found = as_index(row.get("num_found_edges", len(edges)), "num_found_edges")
        chain_edges = set(coreference_edges(chains))
        further_edges = [edge for edge in edges[:num_found] if edge not in chain_edges]
        edge_finder = row.get("edge_finder")
        return cls(
            linker=row.get("linker"),
            linker_digest=row.get("linker_digest"),
            chains=chains,
            edge_finder=edge_finder,
            finder_edges=further_edges if edge_finder else [],
            own_edges=edges[num_found:] if edge_finder else further_edges + edges[num_found:],
            removed_edges=chain_edges.difference(edges),
        )

    def with_chains(self, chains: list[list[Span]], found_by: MageConfig | None = None) -> Self:
        """These links with chains that a config's linker found, or else that the user brought."""
        linker, linker_digest = (None, None) if found_by is None else linker_columns(found_by)
        return replace(self, linker=linker, linker_digest=linker_digest, chains=chains)

    def with_finder_edges(self, text: JoinedText, config: MageConfig) -> Self:
        """These links with what the config's `edge_finder` finds in the text, in place of what any found before."""
        edges = []
        if config.edge_finder:
            found = call_edge_finder(config.edge_finder, text.query.text, [passage.text for passage in text.passages])
            edges = checked_edges(found, f"{function_name(config.edge_finder)}()", text, config)
        return replace(self, edge_finder=config.edge_finder, finder_edges=edges)

    def without_chains(self) -> Self:
        """Only the other edges, for a row that gets other chains."""
        if self.removed_edges:
            raise cannot_rebuild("it needs other chains than it has, and some of their edges were removed")
        return replace(self, chains=[])

    def moved(self, new_positions: Mapping[int, int]) -> Self:
        """The same links where their tokens now stand."""
        try:
            chains = [sorted(_moved_span(span, new_positions) for span in chain) for chain in self.chains]
            finder_edges = [_moved_edge(edge, new_positions) for edge in self.finder_edges]
            own_edges = [_moved_edge(edge, new_positions) for edge in self.own_edges]
            removed_edges = {_moved_edge(edge, new_positions) for edge in self.removed_edges}
        except KeyError:
            raise cannot_rebuild("its own clusters or edges lie in the part of the text that has changed") from None
        return replace(self, chains=chains, finder_edges=finder_edges, own_edges=own_edges, removed_edges=removed_edges)

    def as_columns(self) -> dict[str, Any]:
        """Equal edges count once, since a state is the sum over its edges. The user's own come last."""
        own_edges = dict.fromkeys(self.own_edges)
        left_out = self.removed_edges.union(own_edges)
        all_found = dict.fromkeys(coreference_edges(self.chains) + self.finder_edges)
        found_edges = [edge for edge in all_found if edge not in left_out]
        edges = [*found_edges, *own_edges]
        return {
            "chains": [list(map(list, chain)) for chain in self.chains],
            "edges": {
                "source": [edge.source for edge in edges],
                "target": [edge.target for edge in edges],
                "type": [edge.type for edge in edges],
            },
            "num_found_edges": len(found_edges),
            "linker": self.linker,
            "linker_digest": self.linker_digest,
            "edge_finder": self.edge_finder,
        }


def find_chains(tokens: list[str], config: MageConfig) -> list[list[Span]]:
    """The chains that the config's linker finds."""
    if config.linker == "none":
        return []
    if config.linker == "exact":
        return link_equal_words(tokens)
    link = load_part(RULES) if config.linker == "rules" else load_part(RANKER)(config.linker_weights())
    chains: list[list[Span]] = link(tokens)
    return chains


def linker_columns(config: MageConfig) -> tuple[str, str | None]:
    """The `linker` and the `linker_digest` of a row whose chains the config's linker found."""
    return config.linker, config.linker_digest if config.linker == "ranker" else None


def coreference_edges(chains: list[list[Span]]) -> list[Edge]:
    """An edge joins the last token of each mention to that of the next in its chain. Equal ones are given once."""
    edges = []
    for chain in chains:
        last_tokens = sorted({end - 1 for _, end in chain})
        for source, target in pairwise(last_tokens):
            edges.append(Edge(source, target, COREFERENCE))
    return list(dict.fromkeys(edges))


def has_clusters(example: Mapping[str, Any]) -> bool:
    return any(example.get(name) is not None for name in CLUSTER_FIELDS)


def given_chains(example: Mapping[str, Any], text: JoinedText, config: MageConfig) -> list[list[Span]]:
    """The example's `clusters` and `token_clusters`, each once."""
    chains = []
    num_tokens = 0
    for name in CLUSTER_FIELDS:
        for index, cluster in enumerate(optional_list(example, name)):
            place = f"{name}[{index}]"
            mentions = as_list(cluster, place)
            config.check_limit("max_edges", len(mentions), "mentions")
            spans = {text.token_span(mention, place, in_tokens=name == "token_clusters") for mention in mentions}
            num_tokens += sum(end - start for start, end in spans)
            config.check_limit("max_edges", num_tokens, "or more tokens in mentions")
            if spans:
                chains.append(tuple(sorted(spans)))
    return [list(chain) for chain in dict.fromkeys(chains)]


def checked_edges(given: Sequence[object], origin: str, text: JoinedText, config: MageConfig) -> list[Edge]:
    """A user's edges, each between the last tokens of two spans of characters. Messages call them by `origin`."""
    config.check_limit("max_edges", len(given), "edges")
    edges = []
    for index, item in enumerate(given):
        place = f"{origin}[{index}]"
        edge = as_mapping(item, place)
        _, source_end = text.token_span(edge.get("source"), f"{place}.source")
        _, target_end = text.token_span(edge.get("target"), f"{place}.target")
        edges.append(_checked_edge(source_end - 1, target_end - 1, edge.get("type"), place))
    return edges


def _checked_edge(one_token: int, other_token: int, edge_type: object, place: str) -> Edge:
    if one_token == other_token:
        raise InputError(f"field {place!r} joins a word to itself")
    return Edge(min(one_token, other_token), max(one_token, other_token), as_text(edge_type, f"{place}.type"))


def _stored_chains(row: Mapping[str, Any]) -> list[list[Span]]:
    with reading_column("chains"):
        chains = []
        for chain in row["chains"]:
            chains.append([(as_index(start, "chains"), as_index(end, "chains")) for start, end in chain])
    num_tokens = len(row["tokens"])
    if not all(start < end <= num_tokens for chain in chains for start, end in chain):
        raise InputError(f"field 'chains' has a span that is not among the row's {num_tokens} tokens")
    return chains


def _stored_edges(row: Mapping[str, Any]) -> list[Edge]:
    with reading_column("edges"):
        triples = list(zip(*(row["edges"][name] for name in Edge._fields), strict=True))
    edges = []
    for index, (source, target, edge_type) in enumerate(triples):
        place = f"edges[{index}]"
        edge = _checked_edge(as_index(source, place), as_index(target, place), edge_type, place)
        if edge.target >= len(row["tokens"]):
            raise InputError(f"field {place!r} names token {edge.target}, and there are {len(row['tokens'])}")
        edges.append(edge)
    return edges


def _config_that_finds(chains: list[list[Span]], tokens: list[str], config: MageConfig) -> MageConfig | None:
    """For a row that does not record its linker, a config that finds just these chains. None if they are the user's."""
    for candidate in [config, *_configs_of_our_linkers()]:
        if _as_set(find_chains(tokens, candidate)) == _as_set(chains):
            return candidate
    return None


@cache
def _configs_of_our_linkers() -> list[MageConfig]:
    """A checkpoint's own code may lack the last two."""
    linkers = ("none", "exact", "rules", "ranker") if IS_INSTALLED else ("none", "exact")
    return [MageConfig(linker=linker) for linker in linkers]


def _as_set(chains: Iterable[Iterable[Span]]) -> set[frozenset[Span]]:
    return {frozenset(chain) for chain in chains}


def _moved_span(span: Span, new_positions: Mapping[int, int]) -> Span:
    positions = [new_positions[position] for position in range(*span)]
    return positions[0], positions[-1] + 1


def _moved_edge(edge: Edge, new_positions: Mapping[int, int]) -> Edge:
    earlier, later = sorted([new_positions[edge.source], new_positions[edge.target]])
    return Edge(earlier, later, edge.type)
