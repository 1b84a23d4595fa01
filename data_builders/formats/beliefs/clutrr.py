"""CLUTRR, in the layout of its release and in the Hub's."""

import re
from collections.abc import Iterator
from typing import Any

from edgewise.modeling.common.inputs import as_text, describe, require
from edgewise.modeling.text.sentences import sentence_spans

from ...errors import DataError
from ...generators.kinship import RELATION_OF_WORD, Edge, Pair
from ...generators.kinship_beliefs import kinship_example
from ...generators.kinship_renaming import renamed_stories
from ...io.cells import text_or_list_cell
from ...io.records import Record
from ..base.format import Credit, Example, Format, digest, normalize_text

_CREDIT = Credit(
    "CLUTRR", "Sinha, Sodhani, Dong, Pineau and Hamilton (2019), with templates by crowd workers", "cc-by-nc-4.0"
)
_MAX_LITERAL_SIZE = 10_000  # characters; it bounds the number of edges
_MAX_PEOPLE = 60  # the closure of their relations grows with the cube
_BRACKETED_NAME = re.compile(r"\[([^\[\]]+)\]")
_BETWEEN_TWO_NAMES = re.compile(r"(?<=\])\s+(?=\[)")


def _parse(record: Record) -> Iterator[Example]:
    fields = {}
    for name, value in record.fields().items():
        fields[name] = normalize_text(value) if isinstance(value, str) else value
    is_female = _read_genders(fields)
    people = list(is_female)
    story = as_text(require(fields, "story"), "story")
    query = _read_query(fields, people)
    links, untyped_pairs = _read_links(fields, people)
    answer = _read_answer(fields)

    bracketed_sentences = _split_sentences(story)
    names_by_sentence = [set(_BRACKETED_NAME.findall(sentence)) for sentence in bracketed_sentences]
    sentences = [_BRACKETED_NAME.sub(r"\1", sentence) for sentence in bracketed_sentences]
    edges = [_place_edge(first, second, word, names_by_sentence) for first, second, word in links]

    # Nothing can be labelled of those whom only the noise names.
    on_the_chain = {*query, *(name for edge in edges for name in (edge.first, edge.second))}
    only_in_noise = {name for pair in untyped_pairs for name in pair} - on_the_chain
    labelled_people = {name: is_female[name] for name in people if name not in only_in_noise}

    example = kinship_example(sentences, edges, labelled_people, query, answer)
    example["builder_notes"] += ["edge_without_a_type"] * len(untyped_pairs)
    _leave_out_unknowns(example, _first_sentence_with_a_detour(untyped_pairs, on_the_chain, names_by_sentence))
    for name in people:
        if f"[{name}]" not in story:
            example["builder_notes"].append("person_not_named_in_the_story")
    yield example | {"id": fields.get("id"), "group": digest(story)}


def _first_sentence_with_a_detour(
    untyped_pairs: list[Pair], on_the_chain: set[str], names_by_sentence: list[set[str]]
) -> int:
    """From where the noise may join two people of the chain. Past the story's end if it never does."""
    names_so_far: set[str] = set()
    for index, names in enumerate(names_by_sentence):
        names_so_far |= names
        families: list[set[str]] = []
        for pair in filter(names_so_far.issuperset, untyped_pairs):
            joined = set(pair).union(*(family for family in families if not family.isdisjoint(pair)))
            families = [family for family in families if family.isdisjoint(pair)] + [joined]
        if any(len(family & on_the_chain) > 1 for family in families):
            return index
    return len(names_by_sentence)


def _leave_out_unknowns(example: Example, first_sentence: int) -> None:
    """What the chain has not told yet, an edge of unknown type may have."""
    for labels in example["labels"][first_sentence:]:
        example["builder_notes"] += ["label_left_out"] * labels.count("unknown")
        labels[:] = [None if label == "unknown" else label for label in labels]


def _split_sentences(story: str) -> list[str]:
    sentences = []
    # Some templates have no full stop, and the next one starts with a name.
    for part in _BETWEEN_TWO_NAMES.split(story):
        sentences += [part[start:end] for start, end in sentence_spans(part)]
    return sentences


def _place_edge(first: str, second: str, word: str, names_by_sentence: list[set[str]]) -> Edge:
    """An edge is told by the first sentence that names both people; failing that, some time after both appear."""
    relation = RELATION_OF_WORD[word]
    for index, names in enumerate(names_by_sentence):
        if first in names and second in names:
            return Edge(first, second, relation, earliest=index, latest=index)

    last_sentence = len(names_by_sentence) - 1
    names_so_far: set[str] = set()
    for index, names in enumerate(names_by_sentence):
        names_so_far |= names
        if first in names_so_far and second in names_so_far:
            return Edge(first, second, relation, earliest=index, latest=last_sentence)
    return Edge(first, second, relation, earliest=last_sentence, latest=last_sentence)


def _read_genders(fields: dict[str, Any]) -> dict[str, bool]:
    """Whether each person is a woman, in the order that numbers them."""
    cell = as_text(require(fields, "genders"), "genders")
    entries = cell.split(",")
    is_female = {}
    for entry in entries:
        name, _, gender = entry.partition(":")
        if len(entries) > _MAX_PEOPLE or gender.strip() not in ("male", "female"):
            raise _field_error("genders", f"up to {_MAX_PEOPLE} people, as in Ana:female,Omar:male", cell)
        is_female[name.strip()] = gender.strip() == "female"
    return is_female


def _read_query(fields: dict[str, Any], people: list[str]) -> Pair:
    names = _read_literal(fields, "query")
    if len(names) != 2 or names[0] == names[1] or not all(name in people for name in names):
        raise _field_error("query", "two of the people", fields["query"])
    return names[0], names[1]


def _read_links(fields: dict[str, Any], people: list[str]) -> tuple[list[tuple[str, str, str]], list[Pair]]:
    """Two people with the word for what the second is to the first; and the noise's pairs, which have no word."""
    number_pairs = _read_literal(fields, "story_edges")
    words = _read_literal(fields, "edge_types")
    if not all(_is_kinship_word(word) for word in words):
        raise _field_error("edge_types", "kinship words", fields["edge_types"])
    if len(number_pairs) < len(words) or not all(_is_pair_below(len(people), pair) for pair in number_pairs):
        raise _field_error("story_edges", "a pair of people's numbers for each edge type", fields["story_edges"])
    pairs = [(people[first], people[second]) for first, second in number_pairs]
    links = [(first, second, word) for (first, second), word in zip(pairs, words, strict=False)]
    return links, pairs[len(words) :]


def _read_answer(fields: dict[str, Any]) -> str | None:
    """The Hub's layout has a number in `target`, and the word in `target_text`."""
    answer = fields.get("target_text") or fields.get("target")
    if answer is not None and not _is_kinship_word(answer):
        raise _field_error("target", "a kinship word", answer)
    return answer


def _read_literal(fields: dict[str, Any], name: str) -> list[Any]:
    """The cell is read as what Python prints, and never run."""
    value = require(fields, name)
    if isinstance(value, str) and len(value) <= _MAX_LITERAL_SIZE:
        try:
            value = text_or_list_cell(value, name)
        except DataError:
            value = None
    if not isinstance(value, list | tuple):
        raise _field_error(name, "a Python list or tuple of plain values", fields[name])
    return list(value)


def _is_kinship_word(value: object) -> bool:
    return isinstance(value, str) and value in RELATION_OF_WORD


def _is_pair_below(limit: int, value: object) -> bool:
    if not isinstance(value, list | tuple) or len(value) != 2:
        return False
    return all(type(number) is int and 0 <= number < limit for number in value)


def _field_error(name: str, expected: str, value: object) -> DataError:
    return DataError(f"field {name!r} must be {expected}; got {describe(value)}")


CLUTRR = Format(
    name="clutrr",
    method="breakpoint",
    parse=_parse,
    fields=("story", "query", "story_edges", "edge_types", "genders"),
    optional_fields=("id", "target", "target_text"),
    credit=_CREDIT,
    extra_examples=renamed_stories,
)
