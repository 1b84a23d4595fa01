"""Multi-hop questions: HotpotQA, 2WikiMultihopQA, MuSiQue, and users' own.

`edgewise score` reads its references through the multi-hop formats, so none of them may import torch.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...errors import DataError, excerpt
from ...io.cells import TEXT_FIELDS, list_cell, passages_cell
from ...io.records import Record, join_rows
from ..base.answers import ANSWER_FIELDS, with_one_answer
from ..base.columns import objects_in
from ..base.format import Credit, Example, Format, listed_fields, merge_shared_fields, whole_number, with_note

NO_EVIDENCE_NOTE = "no_evidence_triples"

_HOTPOTQA_CREDIT = Credit(
    "HotpotQA", "Yang, Qi, Zhang, Bengio, Cohen, Salakhutdinov and Manning (2018)", "cc-by-sa-4.0"
)
_TWO_WIKI_CREDIT = Credit("2WikiMultihopQA", "Ho, Nguyen, Sugawara and Aizawa (2020)", "apache-2.0")
_MUSIQUE_CREDIT = Credit("MuSiQue", "Trivedi, Balasubramanian, Khot and Sabharwal (2022)", "cc-by-4.0")

_LIST_FIELDS = ("supporting_facts", "nodes", "edges")
_QUESTION_FIELDS = ("id", "_id", "group", "question", *ANSWER_FIELDS, "is_impossible", "answerable", *_LIST_FIELDS)
_PARAGRAPH_FIELDS = ("title", "text", "sentences", "is_supporting", "source", "url", "page")
_OPPOSITE_OF_FLAG = {"true": False, "yes": False, "1": False, "false": True, "no": True, "0": True}


def question_example(record: Record) -> Example:
    """The pipeline takes many kinds of paragraph as they are. Left to read are cells, answers and the id."""
    example = with_one_answer(record)
    for name in example.keys() & _LIST_FIELDS:
        example[name] = list_cell(example[name], name)
    if example.get("_id") is not None:
        example["id"] = example.pop("_id")
    if example.get("answerable") is not None:
        example["is_impossible"] = _is_unanswerable(example["answerable"])

    context = passages_cell(example.get("context"), "context", record.is_sheet_row)
    if isinstance(context, dict) and isinstance(context.get("title"), list):
        context = objects_in(context, "context")
    if isinstance(context, list):
        context = [_with_list_of_sentences(paragraph) for paragraph in context]
    if context is not None:
        example["context"] = context
    return with_note(example, "no_paragraphs") if context == [] else example


def _with_list_of_sentences(paragraph: Any) -> Any:
    """No Arrow type holds [title, sentences], so a table may have the sentences as the text of a list."""
    if not isinstance(paragraph, list) or len(paragraph) != 2:
        return paragraph
    sentences = passages_cell(paragraph[1], "context", is_sheet_row=False)
    return [paragraph[0], sentences] if isinstance(sentences, list) else paragraph


def parse_question(record: Record) -> Iterator[Example]:
    yield question_example(record)


def _parse_own_question(record: Record) -> Iterator[Example]:
    """Paragraphs in a layout that we do not know need `--columns` too."""
    example = question_example(record)
    context = example.get("context")
    paragraph = context[0] if isinstance(context, list) and context else None
    if isinstance(paragraph, dict) and paragraph.keys().isdisjoint(TEXT_FIELDS):
        raise DataError(
            f"field 'context[0].text' is missing; the fields of a paragraph are {listed_fields(paragraph)}. "
            f"Say which is which, as in --columns context.text=context.FIELD"
        )
    yield example


def fact_at_answer(answer: Any, paragraph: Example, index: int) -> Example | None:
    """Where a data set marks no sentence, the first that holds the answer stands in as the supporting one."""
    match = re.search(re.escape(str(answer).strip()), str(paragraph.get("text")), re.IGNORECASE)
    return None if match is None else {"paragraph": index, "character": match.start()}


def _is_unanswerable(answerable: Any) -> bool:
    word = str(answerable).strip().lower()
    if word not in _OPPOSITE_OF_FLAG:
        raise DataError(f"field 'answerable' must be true or false; got {excerpt(word)}")
    return _OPPOSITE_OF_FLAG[word]


def _parse_two_wiki(record: Record) -> Iterator[Example]:
    example = question_example(record)
    for name in ("evidences", "evidences_id"):
        example[name] = list_cell(example.get(name), name) or []
    is_labelled = "answer" in example
    yield with_note(example, NO_EVIDENCE_NOTE) if is_labelled and not example["evidences"] else example


def _parse_musique(record: Record) -> Iterator[Example]:
    example = question_example(record)
    paragraphs = example["context"]
    for index, paragraph in enumerate(paragraphs):
        # The official prediction file names paragraphs by `idx`, and ours by their place.
        if whole_number(paragraph.pop("idx", index)) != index:
            raise DataError(f"field 'paragraphs[{index}].idx' must be {index}, its place in the list")

    facts = []
    for number, step in enumerate(example.get("steps", ())):
        if step.get("paragraph") is None:
            continue
        supporting = whole_number(step["paragraph"])
        if supporting is None or not 0 <= supporting < len(paragraphs):
            raise DataError(
                f"field 'question_decomposition[{number}]' names paragraph {excerpt(str(step['paragraph']))}, "
                f"and there are {len(paragraphs)}"
            )
        fact = fact_at_answer(step.get("answer"), paragraphs[supporting], supporting)
        if fact is not None:
            facts.append(fact)
    yield example | {"supporting_facts": facts}


def _parse_paragraph_rows(record: Record) -> Iterator[Example]:
    """A row is a paragraph. `supporting_sentences` has their numbers, from 0, between bars."""
    rows: list[Record] = record.value
    question_fields = merge_shared_fields(rows, _QUESTION_FIELDS)
    example = question_example(replace(rows[0], value=question_fields))
    paragraphs = []
    facts = []
    for paragraph_index, row in enumerate(rows):
        with row.placing() as fields:
            paragraph = {name: fields.get(name) for name in _PARAGRAPH_FIELDS}
            for name in ("text", "sentences"):
                paragraph[name] = passages_cell(paragraph[name], name, row.is_sheet_row)
            paragraphs.append(paragraph)
            for sentence_index in _supporting_sentences(fields):
                facts.append({"paragraph": paragraph_index, "sent_id": sentence_index})
    yield example | {"context": paragraphs, "supporting_facts": facts or example.get("supporting_facts")}


def _supporting_sentences(fields: dict[str, Any]) -> list[Any]:
    numbers = list_cell(fields.get("supporting_sentences"), "supporting_sentences")
    if numbers is None:
        return []
    return numbers if isinstance(numbers, list) else [numbers]


TWO_WIKI = Format(
    name="2wiki",
    method="git",
    parse=_parse_two_wiki,
    fields=("_id", "evidences", "context|supporting_facts"),
    optional_fields=(*_QUESTION_FIELDS, "answer_id", "evidences_id"),
    kept_fields=("type",),
    credit=_TWO_WIKI_CREDIT,
    evaluation="2wiki",
)
TWO_WIKI_HUB = replace(TWO_WIKI, fields=("id", "type", "evidences", "context|supporting_facts"))
HOTPOTQA = Format(
    name="hotpotqa",
    method="git",
    parse=parse_question,
    fields=("_id", "question", "context"),
    optional_fields=_QUESTION_FIELDS,
    credit=_HOTPOTQA_CREDIT,
    evaluation="hotpotqa",
)
HOTPOTQA_HUB = replace(HOTPOTQA, fields=("id", "question", "context", "type", "level"), kept_fields=("type", "level"))
MUSIQUE = Format(
    name="musique",
    method="git",
    parse=_parse_musique,
    fields=("question", "paragraphs.paragraph_text"),
    columns={
        "id": "id",
        "question": "question",
        "answer": "answer",
        "answer_aliases": "answer_aliases",
        "answerable": "answerable",
        "is_impossible": "is_impossible",
        "context.title": "paragraphs.title",
        "context.text": "paragraphs.paragraph_text",
        "context.is_supporting": "paragraphs.is_supporting",
        "context.idx": "paragraphs.idx",
        "steps.answer": "question_decomposition.answer",
        "steps.paragraph": "question_decomposition.paragraph_support_idx",
    },
    has_unanswerable_twins=True,
    credit=_MUSIQUE_CREDIT,
    evaluation="musique",
)
PARAGRAPH_ROWS = Format(
    name="paragraph-rows",
    method="git",
    parse=_parse_paragraph_rows,
    fields=("question", "text"),
    optional_fields=(*_QUESTION_FIELDS, *_PARAGRAPH_FIELDS, "supporting_sentences"),
    absent_fields=("context",),
    group_rows=join_rows("id", "question"),
)
MULTI_HOP = Format(
    name="multi-hop",
    method="git",
    parse=_parse_own_question,
    fields=("question", "context"),
    optional_fields=_QUESTION_FIELDS,
)
