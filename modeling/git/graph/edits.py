"""What can be kept of a built multi-hop row whose text, labels, graph or settings have changed.

Such a row may hold anything, so it is read as a plain mapping.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple, cast

from ...common.errors import InputError
from ...common.inputs import (
    Edits,
    as_index,
    as_list,
    as_mapping,
    as_text,
    cannot_rebuild,
    digest,
    optional_list,
    reading_column,
)
from ...text.words import fold_text
from ..configuration_git import GITConfig
from ..types import Edge, GraphColumns, Node, Paragraph
from .builders import QUESTION_PART, TITLE_PART, Graph, builder_of
from .edge_types import EDGE_TYPES_BY_BUILDER
from .given import read_node, read_stored_edge
from .paragraphs import subject_of, title_of


def is_built_paragraph(item: object) -> bool:
    """A raw paragraph may have been put among a built row's."""
    return isinstance(item, Mapping) and item.get("sentence_spans") is not None


def keeps_its_sentences(paragraph: Mapping[str, Any], row: Mapping[str, Any], edits: Edits, config: GITConfig) -> bool:
    """Whether a built paragraph's `sentence_spans` still hold. Those that the user gave hold in any language."""
    text = as_text(paragraph["text"], "context.text", allow_blank=True)
    with reading_column("sentence_spans"):
        spans = [(as_index(start, "start"), as_index(end, "end")) for start, end in paragraph["sentence_spans"]]
    end = 0
    for start, next_end in spans:
        if not end <= start <= next_end <= len(text) or text[end:start].strip():
            return False
        end = next_end
    if text[end:].strip():
        return False

    is_known_text = not edits.touch("texts") or digest(text) in optional_list(row["digests"], "texts")
    if paragraph.get("came_split"):
        # Sentences that came split were joined with white space, so in other text their starts would cut words.
        return is_known_text or all(_is_at_white_space(text, start) for start, _ in spans[1:])
    return is_known_text and row.get("language") == config.language


def _is_at_white_space(text: str, position: int) -> bool:
    return any(character.isspace() for character in text[position - 1 : position + 1])


def check_support_still_fits(old: Mapping[str, Any], new: Paragraph, field: str) -> None:
    """Supporting sentences go by number, so a paragraph that was split again must number them as it did."""
    supporting = [as_index(number, "supporting_sentences") for number in optional_list(old, "supporting_sentences")]
    if not supporting:
        return
    num_needed = max(supporting) + 1
    old_spans = [tuple(span) for span in old["sentence_spans"]]
    if len(old_spans) != len(new["sentence_spans"]) and old_spans[:num_needed] != new["sentence_spans"][:num_needed]:
        raise cannot_rebuild(
            f"{field} had {len(old_spans)} sentences and now has {len(new['sentence_spans'])}, so its "
            "supporting_facts may name other sentences than they did"
        )


class Support(NamedTuple):
    """A built row's labels of support, as a raw example gives them."""

    facts: list[Any]
    is_supporting: list[bool]


def support_of(row: Mapping[str, Any], items: list[Any], edits: Edits) -> Support:
    """A row has its support twice, as `supporting_facts` and as marks on its paragraphs. The edited one counts."""
    facts = optional_list(row, "supporting_facts")
    marks = {index: {"title": None, **item} for index, item in enumerate(items) if is_built_paragraph(item)}
    marked_facts = _marked_facts(marks)
    is_supporting = [bool(marks.get(index, {}).get("is_supporting")) for index in range(len(items))]

    are_facts_edited = edits.touch("facts") or not all(map(_is_built_fact, facts))
    unmarked_facts = [] if are_facts_edited else _facts_without_a_sentence(facts, marks)
    if not are_facts_edited and not edits.are_known:  # Without digests, the facts count wherever the two differ.
        are_facts_edited = sorted(map(_fact_key, marked_facts + unmarked_facts)) != sorted(map(_fact_key, facts))
    if are_facts_edited:
        for fact in marked_facts:  # These paragraphs were marked because the earlier facts named them.
            is_supporting[fact["paragraph"]] = False
        return Support(facts, is_supporting)

    places = {_fact_key(fact): place for place, fact in enumerate(facts)}
    old_titles = {title for title, _ in places}
    was_retitled = edits.touch("paragraphs") and any(fact["title"] not in old_titles for fact in marked_facts)
    kept_facts = marked_facts if was_retitled else marked_facts + unmarked_facts
    return Support(sorted(kept_facts, key=lambda fact: places.get(_fact_key(fact), len(facts))), is_supporting)


def _marked_facts(marks: Mapping[int, Mapping[str, Any]]) -> list[dict[str, Any]]:
    facts = []
    for index, paragraph in marks.items():
        if paragraph.get("is_supporting"):
            for sentence in optional_list(paragraph, "supporting_sentences"):
                sent_id = as_index(sentence, "supporting_sentences")
                facts.append({"paragraph": index, "title": title_of(paragraph, index), "sent_id": sent_id})
    return facts


def _is_built_fact(fact: object) -> bool:
    return isinstance(fact, Mapping) and isinstance(fact.get("sent_id"), int)


def _facts_without_a_sentence(facts: list[Any], marks: Mapping[int, Mapping[str, Any]]) -> list[Any]:
    """The facts that no mark can stand for."""
    num_sentences: dict[str, int] = {}
    for index, paragraph in marks.items():
        title = title_of(paragraph, index)
        num_sentences[title] = max(num_sentences.get(title, 0), len(paragraph["sentence_spans"]))
    return [fact for fact in facts if fact["sent_id"] >= num_sentences.get(str(fact.get("title")), 0)]


def _fact_key(fact: Mapping[str, Any]) -> tuple[str, int]:
    return str(fact.get("title")), fact["sent_id"]


class StoredGraph:
    """A built row's graph, with whatever the user has added to it.

    Args:
        row: The row as it came.
        edits: What has changed in it.
        paragraphs: Its paragraphs, with the sentences that they have now.
    """

    def __init__(self, row: Mapping[str, Any], edits: Edits, paragraphs: list[Paragraph]) -> None:
        self.row = row
        self.edits = edits
        self.paragraphs = paragraphs
        self.builder = builder_of(row)
        self.nodes = [as_mapping(node, "nodes") for node in as_list(row["nodes"], "nodes")]
        self.edges: list[Edge] = []
        for number, item in enumerate(as_list(row["edges"], "edges")):
            self.edges.append(read_stored_edge(item, f"edges[{number}]", len(self.nodes)))

    @property
    def num_found_edges(self) -> int | None:
        """How many of the first edges are the builder's. None if the user has changed those."""
        if self.builder is None:
            return 0
        if self.edits.are_known:
            return None if self.edits.touch("found_edges") else self.row.get("num_found_edges")
        is_found = [edge["type"] in EDGE_TYPES_BY_BUILDER[self.builder] for edge in self.edges]
        return [*is_found, False].index(False)

    def fits_the_text(self) -> bool:
        """For a row without digests: whether the builder's nodes and entities are those of the row's text now."""
        if not all(map(self._is_in_the_text, self.nodes)) or not all(map(self._names_its_entity, self.edges)):
            return False
        if self.builder != "sae":
            return True
        sentences = []
        for index, paragraph in enumerate(self.paragraphs):
            spans = paragraph["sentence_spans"]
            sentences += [(index, start, end) for start, end in spans if paragraph["text"][start:end].strip()]
        places = [(node.get("paragraph"), node.get("start"), node.get("end")) for node in self.nodes]
        return places[: len(sentences)] == sentences

    def kept(self) -> dict[str, Any]:
        """The same graph, as columns. The user's own nodes follow their paragraphs."""
        follows_paragraphs = self.builder is None and not self.edits.touch("nodes")
        nodes = [self._node(number, follows_paragraphs) for number in range(len(self.nodes))]
        return {"nodes": nodes, "edges": self.edges, "num_found_edges": self.num_found_edges}

    def added_to(self, found: GraphColumns) -> GraphColumns:
        """A graph that was found anew, with the edges that the user had added to the earlier one."""
        if self.num_found_edges is None:
            raise cannot_rebuild("its text or its settings have changed, and so have its graph builder's edges")
        graph = Graph(found["nodes"], found["edges"])
        for edge in self.edges[self.num_found_edges :]:
            members = [graph.number_of(self._node(number, follows_paragraphs=True)) for number in edge["nodes"]]
            graph.join(edge["type"], members, edge["entity"])
        return {**found, "nodes": graph.nodes, "edges": graph.edges}

    def _node(self, number: int, follows_paragraphs: bool) -> Node:
        node = self.nodes[number]
        field = f"nodes[{number}]"
        is_raw = node.get("sent_id") is not None or node.get("start") is None
        if is_raw:
            paragraph, start, end = read_node(node, field, self.paragraphs)
            return {"paragraph": paragraph, "start": start, "end": end, "part": None}

        placed = {name: node.get(name) for name in ("paragraph", "start", "end", "part")}
        if follows_paragraphs and placed["part"] == QUESTION_PART and self.edits.touch("question"):
            raise cannot_rebuild(f"its own graph has {field} in the question, which has changed")
        if follows_paragraphs and placed["part"] != QUESTION_PART and self.edits.touch("texts"):
            placed["paragraph"] = self._new_index(as_index(placed["paragraph"], field), field)
        if not self._is_in_the_text(placed):
            raise InputError(f"field {field!r} of a built dataset lies outside the row's text")
        return cast(Node, placed)

    def _new_index(self, old_index: int, field: str) -> int:
        old_texts = optional_list(self.row["digests"], "texts")
        if old_index >= len(old_texts):  # The node came with a paragraph that was added.
            return old_index
        new_texts = self._text_digests
        if new_texts[old_index : old_index + 1] == [old_texts[old_index]]:
            return old_index
        if old_texts[old_index] not in new_texts:
            raise cannot_rebuild(f"its own graph has {field} in paragraph {old_index}, which has changed or gone")
        return new_texts.index(old_texts[old_index])

    @cached_property
    def _text_digests(self) -> list[str]:
        return [digest(paragraph["text"]) for paragraph in self.paragraphs]

    def _names_its_entity(self, edge: Edge) -> bool:
        words = str(edge["entity"] or "").split()
        for number in edge["nodes"] if words else ():
            node = self.nodes[number]
            if node.get("part") is None:
                paragraph = self.paragraphs[node["paragraph"]]
                span = paragraph["text"][node.get("start") : node.get("end")]
                text = fold_text(f"{subject_of(paragraph['title'])} {span}")
                if not all(word in text for word in words):
                    return False
        return True

    def _is_in_the_text(self, node: Mapping[str, Any]) -> bool:
        if node.get("part") == QUESTION_PART:
            text = self.row["question"]
        elif as_index(node.get("paragraph"), "nodes.paragraph") < len(self.paragraphs):
            text = self.paragraphs[node["paragraph"]]["title" if node.get("part") == TITLE_PART else "text"] or ""
        else:
            return False
        start, end = (as_index(node.get(name) or 0, f"nodes.{name}") for name in ("start", "end"))
        return start <= end <= len(text)
