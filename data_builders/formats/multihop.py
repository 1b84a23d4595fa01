"""Multi-hop questions: HotpotQA, 2WikiMultihopQA, MuSiQue, and users' own."""

from collections.abc import Iterator
from typing import Any

from edgewise.modeling.common.inputs import as_index, as_list, as_mapping, as_text, optional_list
from edgewise.modeling.text.sentences import sentence_spans

from ..errors import DataError
from ..io.csv_files import list_cell
from ..io.records import Record, join_rows
from .format import Credit, Example, Format

_HOTPOTQA_CREDIT = Credit(
    "HotpotQA", "Yang, Qi, Zhang, Bengio, Cohen, Salakhutdinov and Manning (2018)", "cc-by-sa-4.0"
)
_TWO_WIKI_CREDIT = Credit("2WikiMultihopQA", "Ho, Nguyen, Sugawara and Aizawa (2020)", "apache-2.0")
_MUSIQUE_CREDIT = Credit("MuSiQue", "Trivedi, Balasubramanian, Khot and Sabharwal (2022)", "cc-by-4.0")

# A context in one cell is a list only if it starts so. A paragraph of prose may start with a bracket too.
_JSON_LIST_STARTS = ('[{"', '[["', '["')
_PARAGRAPH_COLUMNS = ("title", "text", "is_supporting", "source", "url", "page")


def _parse_question(record: Record) -> Iterator[Example]:
    """The pipeline takes HotpotQA's layouts as they are, so only the id and lists in cells need reading."""
    example = dict(record.fields())
    for name in ("supporting_facts", "answer_aliases"):
        example[name] = list_cell(example.get(name), name)
    context = example.setdefault("context", None)
    if isinstance(context, str) and context.startswith(_JSON_LIST_STARTS):
        example["context"] = list_cell(context, "context")
    example["id"] = example.get("_id", example.get("id"))
    yield example


def _parse_musique(record: Record) -> Iterator[Example]:
    fields = record.fields()
    paragraphs = []
    for index, paragraph in enumerate(as_list(fields.get("paragraphs"), "paragraphs")):
        paragraphs.append(_musique_paragraph(paragraph, index))
    facts = []
    for index, step in enumerate(optional_list(fields, "question_decomposition")):
        fact = _musique_fact(step, f"question_decomposition[{index}]", paragraphs)
        if fact is not None:
            facts.append(fact)
    yield {**fields, "context": paragraphs, "supporting_facts": facts}


def _musique_paragraph(value: Any, index: int) -> Example:
    field = f"paragraphs[{index}]"
    paragraph = as_mapping(value, field)
    if as_index(paragraph.get("idx", index), f"{field}.idx") != index:
        raise DataError(f"field '{field}.idx' must be {index}, its place in the list")
    return {
        "title": paragraph.get("title"),
        "text": as_text(paragraph.get("paragraph_text"), f"{field}.paragraph_text", allow_blank=True),
        "is_supporting": paragraph.get("is_supporting"),
    }


def _musique_fact(value: Any, field: str, paragraphs: list[Example]) -> Example | None:
    """MuSiQue marks paragraphs. The first sentence that holds a step's answer stands in as its supporting sentence."""
    step = as_mapping(value, field)
    if step.get("paragraph_support_idx") is None:
        return None
    paragraph_index = as_index(step["paragraph_support_idx"], f"{field}.paragraph_support_idx")
    if paragraph_index >= len(paragraphs):
        raise DataError(f"field {field!r} names paragraph {paragraph_index}, and there are {len(paragraphs)}")
    text = paragraphs[paragraph_index]["text"]
    answer = as_text(step.get("answer"), f"{field}.answer").casefold()
    for sentence_index, (start, end) in enumerate(sentence_spans(text)):
        if answer in text[start:end].casefold():
            return {"paragraph": paragraph_index, "sent_id": sentence_index}
    return None


def _parse_paragraph_rows(record: Record) -> Iterator[Example]:
    """A row is a paragraph. `supporting_sentences` has their numbers, from 0, between bars."""
    rows: list[Record] = record.value
    example: Example = {"context": [], "supporting_facts": []}
    for paragraph_index, row in enumerate(rows):
        with row.placing() as fields:
            _merge_question_fields(example, fields)
        example["context"].append({name: fields.get(name) for name in _PARAGRAPH_COLUMNS})
        for sentence_index in _supporting_sentences(fields):
            example["supporting_facts"].append({"paragraph": paragraph_index, "sent_id": sentence_index})
    yield example


def _merge_question_fields(example: Example, fields: dict[str, Any]) -> None:
    """Any of a question's rows may give these, and they must agree."""
    for name in ("id", "question", "answer"):
        if fields.get(name) is None:
            continue
        earlier_value = example.setdefault(name, fields[name])
        if earlier_value != fields[name]:
            raise DataError(f"field {name!r} differs from the question's earlier rows")


def _supporting_sentences(fields: dict[str, Any]) -> list[Any]:
    numbers = list_cell(fields.get("supporting_sentences"), "supporting_sentences")
    if numbers is None:
        return []
    return numbers if isinstance(numbers, list) else [numbers]


TWO_WIKI = Format(
    name="2wiki",
    method="git",
    parse=_parse_question,
    fields=("_id", "context", "evidences"),
    credit=_TWO_WIKI_CREDIT,
    evaluation="hotpotqa",
)
HOTPOTQA = Format(
    name="hotpotqa",
    method="git",
    parse=_parse_question,
    fields=("_id", "question", "context"),
    credit=_HOTPOTQA_CREDIT,
    evaluation="hotpotqa",
)
HOTPOTQA_HUB = Format(
    name="hotpotqa",
    method="git",
    parse=_parse_question,
    fields=("id", "question", "context", "type", "level"),
    credit=_HOTPOTQA_CREDIT,
    evaluation="hotpotqa",
)
MUSIQUE = Format(
    name="musique",
    method="git",
    parse=_parse_musique,
    fields=("question", "paragraphs"),
    credit=_MUSIQUE_CREDIT,
    evaluation="musique",
)
PARAGRAPH_ROWS = Format(
    name="paragraph-rows",
    method="git",
    parse=_parse_paragraph_rows,
    fields=("question", "text"),
    group_rows=join_rows("id", "question"),
)
MULTI_HOP = Format(
    name="multi-hop",
    method="git",
    parse=_parse_question,
    fields=("question", "context"),
)
