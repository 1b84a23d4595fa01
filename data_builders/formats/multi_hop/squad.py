"""SQuAD and MRQA. They mark where an answer starts, and that sentence stands in as the support for training."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...errors import DataError, excerpt
from ...io.cells import list_cell
from ...io.records import Record
from ..base.columns import EACH, objects_in
from ..base.format import Credit, Example, Format, digest, whole_number, with_note
from .hotpotqa import fact_at_answer, question_example

_MRQA_MARKER = re.compile(r"(\[(?:DOC|TLE|PAR|SEP)\])")


def _parse_squad(record: Record) -> Iterator[Example]:
    example = question_example(record)
    paragraph = example["context"][0] if example["context"] else {}
    if isinstance(paragraph.get("title"), str):
        paragraph["title"] = paragraph["title"].replace("_", " ")
    example.setdefault("group", digest(paragraph.get("text")))

    # The Hub's copy of SQuAD 2 has no `is_impossible`, only empty lists. The official test files have no lists.
    starts = list_cell(example.get("answer_starts"), "answer_start")
    if starts == [] and "answer" not in example and "is_impossible" not in example:
        example["is_impossible"] = isinstance(list_cell(record.get("answers"), "answers"), dict)
    if "answer" not in example or not paragraph:
        yield example
        return

    start = whole_number(starts[0]) if isinstance(starts, list) and starts else None
    if start is not None and start >= 0 and str(paragraph["text"]).startswith(str(example["answer"]), start):
        yield example | {"supporting_facts": [{"paragraph": 0, "character": start}]}
    else:
        yield _supported_by_first_mention(example)


def _supported_by_first_mention(example: Example) -> Example:
    """For a file whose offset is missing or wrong."""
    example = with_note(example, "answer_not_at_its_start")
    for index, paragraph in enumerate(example["context"]):
        fact = fact_at_answer(example["answer"], paragraph, index)
        if fact is not None:
            return example | {"supporting_facts": [fact]}
    return example


def _without_header(records: Iterator[Record]) -> Iterator[Record]:
    for record in records:
        if record.fault or record.get("header") is None or record.get("qas") is not None:
            yield record


def _parse_mrqa(record: Record) -> Iterator[Example]:
    """Of the answers, which are all right, the first that was found in the text is the one to train on."""
    text = record.get("context")
    if not isinstance(text, str):
        raise DataError(f"field 'context' must be text; got {excerpt(str(text))}")
    paragraphs, paragraph_starts = _mrqa_paragraphs(text)
    example = {"group": digest(text), **question_example(record), "context": paragraphs}
    if "answer" not in example:
        yield example
        return

    start, end = _first_span(objects_in(record.get("detected_answers") or [], "detected_answers"))
    for index, paragraph in enumerate(paragraphs):
        character = start - paragraph_starts[index]
        if start < end and 0 <= character < len(paragraph["text"]):
            facts = [{"paragraph": index, "character": character}]
            yield _with_answer_first(example, text[start:end]) | {"supporting_facts": facts}
            return
    yield _supported_by_first_mention(example)


def _first_span(detected: list[dict[str, Any]]) -> tuple[int, int]:
    """The file's ends are inclusive. Without a sound span, the span is empty."""
    spans = detected[0].get("char_spans") if detected else None
    if isinstance(spans, dict):  # the Hub's object of lists
        spans = [[span.get("start"), span.get("end")] for span in objects_in(spans, "char_spans")]
    span = spans[0] if isinstance(spans, list) and spans else None
    if not isinstance(span, list | tuple) or len(span) != 2:
        return 0, 0
    start, last = map(whole_number, span)
    return (0, 0) if start is None or last is None else (start, last + 1)


def _with_answer_first(example: Example, span_text: str) -> Example:
    """The span's own words are not added, since the official script would not accept them."""
    answers = [example["answer"], *example.get("answer_aliases", ())]
    answers.sort(key=lambda answer: str(answer).strip().casefold() != span_text.casefold())
    return example | {"answer": answers[0], "answer_aliases": answers[1:]}


def _mrqa_paragraphs(text: str) -> tuple[list[Example], list[int]]:
    """The paragraphs between the markers, each with its document's title, and where each starts in the text."""
    paragraphs: list[Example] = []
    starts = []
    title = None
    marker = None
    position = 0
    for part in _MRQA_MARKER.split(text):
        content = part.strip()
        if _MRQA_MARKER.fullmatch(part):
            marker = part
            title = None if marker == "[DOC]" else title
        elif marker == "[TLE]":
            title = content or None
            paragraphs.append({"title": title, "text": ""})
            starts.append(position)
        elif content:
            is_first_of_title = title is not None and not paragraphs[-1]["text"]
            if is_first_of_title:
                paragraphs.pop()
                starts.pop()
            paragraphs.append({"title": title, "text": content})
            starts.append(position + part.index(content))
        position += len(part)
    return paragraphs, starts


SQUAD_ROWS = Format(
    name="squad",
    method="git",
    parse=_parse_squad,
    fields=("question", "context", "answers.answer_start"),
    columns={
        "id": "id",
        "question": "question",
        "context.title": "title",
        "context.text": "context",
        "answers": "answers",
        "answer_starts": "answers.answer_start",
        "is_impossible": "is_impossible",
    },
    credit=Credit("SQuAD", "Rajpurkar et al. (2016, 2018)", "cc-by-sa-4.0"),
    evaluation="squad",
)
SQUAD = replace(
    SQUAD_ROWS, fields=("data.paragraphs.qas",), columns={EACH: "data.paragraphs.qas", **SQUAD_ROWS.columns}
)
# Its list of articles without the object around it, and the Hub's rows inside such an object.
SQUAD_ARTICLES = replace(SQUAD_ROWS, fields=("paragraphs.qas",), columns={EACH: "paragraphs.qas", **SQUAD_ROWS.columns})
SQUAD_ROWS_IN_AN_OBJECT = replace(
    SQUAD_ROWS, fields=("data.answers.answer_start",), columns={EACH: "data", **SQUAD_ROWS.columns}
)
MRQA_ROWS = Format(
    name="mrqa",
    method="git",
    parse=_parse_mrqa,
    fields=("qid", "question", "context", "detected_answers"),
    columns={
        "id": "qid",
        "question": "question",
        "context": "context",
        "answers": "answers",
        "detected_answers": "detected_answers",
    },
    optional_fields=("context_tokens", "question_tokens"),  # They only repeat the text, so they are not kept.
    credit=Credit("MRQA 2019", "Fisch, Talmor, Jia, Seo, Choi and Chen (2019)"),
    evaluation="squad",
)
MRQA = replace(
    MRQA_ROWS,
    fields=("header.dataset|qas.qid",),
    columns={EACH: "qas", **MRQA_ROWS.columns},
    group_rows=_without_header,
)
