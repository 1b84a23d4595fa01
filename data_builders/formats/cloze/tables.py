"""Cloze examples in tables: users' own, and BABILong, ReCoRD, WikiHop and the Hub's Children's Book Test."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from edgewise.modeling.common.inputs import as_index, as_text, as_texts

from ...errors import DataError
from ...io.cells import list_cell, passages_cell
from ...io.records import Record
from ..base.answers import ANSWER_FIELDS, with_one_answer
from ..base.columns import EACH
from ..base.format import Credit, Example, Format, digest
from .corpora import CBT, cbt_example

_LIST_FIELDS = ("candidates", "clusters", "token_clusters", "edges", "context_tokens", "query_tokens")
_HIGHLIGHT = re.compile(r"\s*@highlight\s*")


def _cloze_example(record: Record) -> Example:
    example = with_one_answer(record)
    for name in example.keys() & _LIST_FIELDS:
        example[name] = list_cell(example[name], name)
    if "context" in example:
        example["context"] = passages_cell(example["context"], "context", record.is_sheet_row)
    return example


def _grouped(example: Example) -> Example:
    """Questions on the same text stay on one side of a validation split."""
    if example.get("group") not in (None, ""):
        return example
    return example | {"group": digest(example.get("context") or example.get("context_tokens"))}


def _parse(record: Record) -> Iterator[Example]:
    """An `answer` of "" says that the passages have none. A sheet's blank cell is no label."""
    example = _cloze_example(record)
    if record.get("answer") == "" and "answer" not in example and example.get("is_impossible") is None:
        example["is_impossible"] = True
    yield _grouped(example)


def _parse_babilong(record: Record) -> Iterator[Example]:
    example = _cloze_example(record)
    yield _grouped(example | {"query": as_text(example["query"], "question").strip()})


def _parse_record(record: Record) -> Iterator[Example]:
    """The article and each of its highlights are passages. The candidates are the entities that the file marks."""
    example = _cloze_example(record)
    text = as_text(example["context"], "passage")
    names = example.get("candidates") or [_entity_name(text, span) for span in example.get("entities", ())]
    example["candidates"] = list(dict.fromkeys(as_texts(names, "entities")))
    example["context"] = [passage for passage in _HIGHLIGHT.split(text) if passage.strip()]
    yield _grouped(example)


def _entity_name(text: str, span: dict[str, Any]) -> str:
    """The file's ends are inclusive."""
    start = as_index(span.get("start"), "passage.entities.start")
    end = as_index(span.get("end"), "passage.entities.end")
    if not start <= end < len(text):
        raise DataError(f"field 'passage.entities' has the span {start} to {end}, in a text of {len(text)} characters")
    return text[start : end + 1]


def _parse_wikihop(record: Record) -> Iterator[Example]:
    """A query is a relation, with underscores between its words, and then the subject."""
    example = _cloze_example(record)
    relation, space, subject = as_text(example["query"], "query").strip().partition(" ")
    yield _grouped(example | {"query": relation.replace("_", " ") + space + subject})


def _parse_cbt(record: Record) -> Iterator[Example]:
    example = _cloze_example(record)
    sentences = as_texts(list_cell(example["context"], "sentences"), "sentences")
    candidates = as_texts(example.get("candidates"), "options", allow_blank=True)
    yield cbt_example(sentences, as_text(example["query"], "question"), example.get("answer"), candidates)


BABILONG = Format(
    name="babilong",
    method="mage",
    parse=_parse_babilong,
    fields=("input", "question", "target"),
    columns={"id": "id", "context": "input", "query": "question", "answer": "target"},
    credit=Credit("BABILong", "Kuratov et al. (2024)"),
)
RECORD = Format(
    name="record",
    method="mage",
    parse=_parse_record,
    fields=("passage.text", "qas"),
    columns={
        EACH: "qas",
        "id": "idx|id",
        "context": "passage.text",
        "query": "query",
        "answers": "answers",
        "entities.start": "passage.entities.start",
        "entities.end": "passage.entities.end",
    },
    credit=Credit("ReCoRD", "Zhang, Liu, Liu, Gao, Duh and Van Durme (2018)"),
    evaluation="record",
)
# Its own release, before SuperGLUE, is one object.
RECORD_IN_AN_OBJECT = replace(RECORD, fields=("data.passage.entities",), columns={**RECORD.columns, EACH: "data.qas"})
RECORD_HUB = replace(
    RECORD,
    fields=("passage", "query", "entities"),
    columns={"id": "idx.query", "context": "passage", "query": "query", "answers": "answers", "candidates": "entities"},
)
WIKIHOP = Format(
    name="wikihop",
    method="mage",
    parse=_parse_wikihop,
    fields=("supports", "query|question", "candidates"),
    columns={
        "id": "id",
        "context": "supports",
        "query": "query|question",
        "answer": "answer",
        "candidates": "candidates",
    },
    credit=Credit("WikiHop and MedHop", "Welbl, Stenetorp and Riedel (2018)", "cc-by-sa-3.0"),
)
CBT_HUB = Format(
    name=CBT.name,
    method="mage",
    parse=_parse_cbt,
    fields=("sentences", "question", "options"),
    columns={"context": "sentences", "query": "question", "answer": "answer", "candidates": "options"},
    credit=CBT.credit,
)
CLOZE = Format(
    name="cloze",
    method="mage",
    parse=_parse,
    fields=("context|context_tokens", "query|question|query_tokens"),
    optional_fields=("id", "group", *ANSWER_FIELDS, "is_impossible", *_LIST_FIELDS),
)
