"""Multi-hop questions as retrieval and long-context projects hand them out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...errors import DataError, excerpt
from ...io.records import Record
from ..base.columns import objects_in
from ..base.format import Credit, Example, Format, with_note
from .hotpotqa import parse_question, question_example

_PASSAGE_HEADING = re.compile(r"^[^\S\n]*Passage[^\S\n]\d+:[^\S\n]*\n", re.MULTILINE)


def _titled_paragraph(passage: str) -> Example:
    """The first of several lines is the title."""
    title, _, text = passage.strip().partition("\n")
    return {"title": title.strip(), "text": text.strip()} if text else {"text": title}


def _parse_flashrag_musique(record: Record) -> Iterator[Example]:
    """FlashRAG keeps only each step's own paragraph, so scores on it are not those among distractors."""
    example = question_example(record)
    paragraphs: list[Example] = []
    for paragraph in example["context"]:
        supporting = paragraph | {"is_supporting": True}
        if paragraph["text"] is not None and supporting not in paragraphs:
            paragraphs.append(supporting)
    yield with_note(example | {"context": paragraphs}, "only_supporting_paragraphs_given")


def _parse_flashrag_output(record: Record) -> Iterator[Example]:
    example = question_example(record)
    for paragraph in example["context"]:
        if isinstance(paragraph["text"], str):
            paragraph |= _titled_paragraph(paragraph["text"])
        if paragraph.get("title"):
            paragraph["title"] = paragraph["title"].removeprefix('"').removesuffix('"')
    yield example


def _parse_ircot(record: Record) -> Iterator[Example]:
    """IIRC's questions are about a pinned paragraph, which comes first."""
    fields = record.fields()
    answers = []
    for answer in objects_in(fields.get("answers_objects", []), "answers_objects"):
        answers.append(_ircot_answer(answer))
    context = [*fields.get("pinned", ()), *fields["context"]]
    yield question_example(replace(record, value=fields | {"answers": answers, "context": context}))


def _ircot_answer(answer: dict[str, Any]) -> Any:
    """As in DROP: a number, spans that together are the answer, or a date."""
    spans = answer.get("spans") or []
    date = answer.get("date") or {}
    if not isinstance(spans, list) or not isinstance(date, dict):
        raise DataError(f"field 'answers_objects' must have a number, spans or a date; got {excerpt(str(answer))}")
    if answer.get("number") not in (None, ""):
        return answer["number"]
    date_parts = [str(date[part]) for part in ("day", "month", "year") if date.get(part)]
    return ", ".join(map(str, spans)) or " ".join(date_parts)


def _parse_longbench(record: Record) -> Iterator[Example]:
    """The tasks on a single document have no headings, and stay one paragraph."""
    example = question_example(record)
    if isinstance(example["context"], str):
        preamble, *passages = _PASSAGE_HEADING.split(example["context"])
        untitled = [{"text": preamble}] if preamble.strip() or not passages else []
        example["context"] = untitled + [_titled_paragraph(passage) for passage in passages]
    yield example


def _refuse_multiple_choice(record: Record) -> Iterator[Example]:
    raise DataError("LongBench v2's answers are the letters of choices, and this reader answers in the text's words")


_FLASHRAG_QUESTION = {"id": "id", "question": "question", "answers": "golden_answers"}

FLASHRAG = Format(
    name="flashrag",
    method="git",
    parse=parse_question,
    fields=("question", "golden_answers", "metadata.context.title"),
    columns={
        **_FLASHRAG_QUESTION,
        "context.title": "metadata.context.title",
        "context.text": "metadata.context.sentences|metadata.context.content",
        "supporting_facts": "metadata.supporting_facts",
    },
    credit=Credit("FlashRAG's copy of a data set", "Jin et al. (2024)"),
)
FLASHRAG_MUSIQUE = replace(
    FLASHRAG,
    parse=_parse_flashrag_musique,
    fields=("question", "golden_answers", "metadata.question_decomposition.support_paragraph"),
    columns={
        **_FLASHRAG_QUESTION,
        "answerable": "metadata.answerable",
        "context.title": "metadata.question_decomposition.support_paragraph.title",
        "context.text": "metadata.question_decomposition.support_paragraph.paragraph_text",
    },
)
# What a run saves. The data set's facts number the sentences of other paragraphs than the retrieved chunks.
FLASHRAG_OUTPUT = replace(
    FLASHRAG,
    parse=_parse_flashrag_output,
    fields=("question", "golden_answers", "output.retrieval_result"),
    columns={
        **_FLASHRAG_QUESTION,
        "context.id": "output.retrieval_result.id",
        "context.text": "output.retrieval_result.contents",
    },
)
IRCOT = Format(
    name="ircot",
    method="git",
    parse=_parse_ircot,
    fields=("question_text", "contexts"),
    columns={
        "id": "question_id",
        "question": "question_text",
        "answers_objects": "answers_objects",
        "context.title": "contexts.title",
        "context.text": "contexts.paragraph_text",
        "context.is_supporting": "contexts.is_supporting",
        "pinned.title": "pinned_contexts.title",
        "pinned.text": "pinned_contexts.paragraph_text",
        "pinned.is_supporting": "pinned_contexts.is_supporting",
    },
    credit=Credit("IRCoT's copy of a data set", "Trivedi, Balasubramanian, Khot and Sabharwal (2023)"),
)
HIPPORAG = Format(
    name="hipporag",
    method="git",
    parse=parse_question,
    fields=("question", "paragraphs.text|contexts.text"),
    columns={
        "id": "id",
        "question": "question",
        "answer": "answer|gold_ans",
        "answers": "answers|reference|possible_answers",
        "answer_aliases": "answer_aliases",
        "answerable": "answerable",
        "supporting_facts": "supporting_facts",
        "context.title": "paragraphs.title|contexts.title",
        "context.text": "paragraphs.text|contexts.text",
        "context.is_supporting": "paragraphs.is_supporting|contexts.is_supporting",
    },
    credit=Credit("Questions in HippoRAG's layout", "Gutiérrez et al. (2024)"),
)
LONGBENCH = Format(
    name="longbench",
    method="git",
    parse=_parse_longbench,
    fields=("input", "context", "answers"),
    columns={"id": "_id|id", "question": "input", "context": "context", "answers": "answers"},
    credit=Credit("LongBench", "Bai et al. (2024)"),
    evaluation="answers",
)
LONGBENCH_V2 = replace(LONGBENCH, parse=_refuse_multiple_choice, fields=("question", "context", "choice_A"), columns={})
# `has_answer` only says that the answer's string is in a passage, so it marks no support.
FID = Format(
    name="fid",
    method="git",
    parse=parse_question,
    fields=("question", "ctxs"),
    columns={
        "id": "id",
        "question": "question",
        "answer": "target|answer",
        "answers": "answers",
        "context.id": "ctxs.id",
        "context.title": "ctxs.title",
        "context.text": "ctxs.text",
    },
    credit=Credit("Retrieved passages in the layout of DPR and FiD", "Karpukhin et al. (2020)"),
    evaluation="answers",
)
