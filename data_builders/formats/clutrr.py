"""CLUTRR, in the layout of its release and in the Hub's."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from edgewise.modeling.common.inputs import as_text, describe, require
from edgewise.modeling.text.sentences import sentence_spans

from ..errors import DataError
from ..generators.kinship import RELATION_OF_WORD, Edge, kinship_example
from ..io.records import Record
from .format import Credit, Example, Format, digest, plain

_CREDIT = Credit(
    "CLUTRR", "Sinha, Sodhani, Dong, Pineau and Hamilton (2019), with templates by crowd workers", "cc-by-nc-4.0"
)
_MAX_LITERAL_SIZE = 10_000
_MAX_PEOPLE = 60


def _parse(record: Record) -> Iterator[Example]:
    fields = {name: plain(value) if isinstance(value, str) else value for name, value in record.fields().items()}
    is_female = _genders(as_text(require(fields, "genders"), "genders"))
    people, story = list(is_female), as_text(require(fields, "story"), "story")
    links, words, query = (_literal(fields, name) for name in ("story_edges", "edge_types", "query"))
    _expect(
        len(query) == 2 and query[0] != query[1] and all(name in people for name in query),
        fields,
        "query",
        "two of the people",
    )
    _expect(
        all(isinstance(word, str) and word in RELATION_OF_WORD for word in words), fields, "edge_types", "kinship words"
    )
    are_pairs = all(isinstance(link, list | tuple) and len(link) == 2 for link in links)
    in_range = are_pairs and all(type(end) is int and 0 <= end < len(people) for link in links for end in link)
    _expect(
        in_range and len(links) == len(words), fields, "story_edges", "a pair of people's numbers for each edge type"
    )
    answer = fields.get("target_text") or fields.get("target")
    _expect(
        answer is None or (isinstance(answer, str) and answer in RELATION_OF_WORD),
        {"target": answer},
        "target",
        "a kinship word",
    )

    # Some templates have no full stop, and the next one starts with a name.
    marked = [part[a:b] for part in re.split(r"(?<=\])\s+(?=\[)", story) for a, b in sentence_spans(part)]
    named = [set(re.findall(r"\[([^\[\]]+)\]", sentence)) for sentence in marked]
    edges = [_edge(people[a], people[b], word, named) for (a, b), word in zip(links, words, strict=True)]
    sentences = [re.sub(r"\[([^\[\]]+)\]", r"\1", sentence) for sentence in marked]
    example = kinship_example(sentences, edges, is_female, (query[0], query[1]), answer)
    example["builder_notes"] += ["person_not_named_in_the_story" for name in people if f"[{name}]" not in story]
    yield example | {"id": fields.get("id"), "group": digest(story)}


def _edge(first: str, second: str, word: str, named: list[set[str]]) -> Edge:
    """Told by the first sentence that names both; failing that, at some point after both have appeared."""
    last = len(named) - 1
    together = next((index for index, names in enumerate(named) if {first, second} <= names), None)
    appeared = max(
        next((index for index, names in enumerate(named) if name in names), last) for name in (first, second)
    )
    return Edge(
        first, second, RELATION_OF_WORD[word], *((appeared, last) if together is None else (together, together))
    )


def _genders(cell: str) -> dict[str, bool]:
    pairs = [[part.strip() for part in item.split(":")] for item in cell.split(",")]
    valid = len(pairs) <= _MAX_PEOPLE and all(len(pair) == 2 and pair[1] in ("male", "female") for pair in pairs)
    _expect(valid, {"genders": cell}, "genders", f"up to {_MAX_PEOPLE} people, as in Ana:female,Omar:male")
    return {name: gender == "female" for name, gender in pairs}


def _literal(fields: dict[str, Any], name: str) -> list[Any]:
    """The cell is parsed as a Python literal, and never run."""
    value = require(fields, name)
    if isinstance(value, str) and len(value) <= _MAX_LITERAL_SIZE:
        try:
            value = ast.literal_eval(value.strip())
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            value = None
    _expect(isinstance(value, list | tuple), fields, name, "a Python list or tuple of plain values")
    return list(value)


def _expect(holds: bool, fields: dict[str, Any], name: str, expected: str) -> None:
    if not holds:
        raise DataError(f"field {name!r} must be {expected}; got {describe(fields.get(name))}")


CLUTRR = Format(
    name="clutrr",
    method="breakpoint",
    parse=_parse,
    fields=("story", "query", "story_edges", "edge_types", "genders"),
    credit=_CREDIT,
)
