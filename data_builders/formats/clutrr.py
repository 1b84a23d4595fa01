"""CLUTRR, in the layout of its release and in the Hub's."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from edgewise.modeling.common.inputs import as_text, describe, require
from edgewise.modeling.text.sentences import sentence_spans

from ..errors import DataError
from ..generators.kinship import RELATION_OF_WORD, Edge, Pair
from ..generators.kinship_beliefs import kinship_example
from ..generators.kinship_renaming import renamed_stories
from ..io.records import Record
from .format import Credit, Example, Format, digest, normalize_text

_CREDIT = Credit(
    "CLUTRR", "Sinha, Sodhani, Dong, Pineau and Hamilton (2019), with templates by crowd workers", "cc-by-nc-4.0"
)
_MAX_LITERAL_SIZE = 10_000  # characters; Python's parser can run out of memory on a long one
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
    links = _read_links(fields, people)
    answer = _read_answer(fields)

    bracketed_sentences = _split_sentences(story)
    names_by_sentence = [set(_BRACKETED_NAME.findall(sentence)) for sentence in bracketed_sentences]
    sentences = [_BRACKETED_NAME.sub(r"\1", sentence) for sentence in bracketed_sentences]
    edges = [_place_edge(first, second, word, names_by_sentence) for first, second, word in links]

    example = kinship_example(sentences, edges, is_female, query, answer)
    for name in people:
        if f"[{name}]" not in story:
            example["builder_notes"].append("person_not_named_in_the_story")
    yield example | {"id": fields.get("id"), "group": digest(story)}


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


def _read_links(fields: dict[str, Any], people: list[str]) -> list[tuple[str, str, str]]:
    """Two people, and the word for what the second is to the first."""
    number_pairs = _read_literal(fields, "story_edges")
    words = _read_literal(fields, "edge_types")
    if not all(_is_kinship_word(word) for word in words):
        raise _field_error("edge_types", "kinship words", fields["edge_types"])
    if len(number_pairs) != len(words) or not all(_is_pair_below(len(people), pair) for pair in number_pairs):
        raise _field_error("story_edges", "a pair of people's numbers for each edge type", fields["story_edges"])
    return [(people[first], people[second], word) for (first, second), word in zip(number_pairs, words, strict=True)]


def _read_answer(fields: dict[str, Any]) -> str | None:
    """The Hub's layout has a number in `target`, and the word in `target_text`."""
    answer = fields.get("target_text") or fields.get("target")
    if answer is not None and not _is_kinship_word(answer):
        raise _field_error("target", "a kinship word", answer)
    return answer


def _read_literal(fields: dict[str, Any], name: str) -> list[Any]:
    """The cell is parsed as a Python literal, and never run."""
    value = require(fields, name)
    if isinstance(value, str) and len(value) <= _MAX_LITERAL_SIZE:
        try:
            value = ast.literal_eval(value)
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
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
    credit=_CREDIT,
    extra_examples=renamed_stories,
)
