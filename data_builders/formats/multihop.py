"""Multi-hop questions: HotpotQA, 2WikiMultihopQA, MuSiQue, and users' own."""

from collections.abc import Iterator

from edgewise.modeling.common.inputs import as_index, as_list, as_mapping, as_text, optional_list
from edgewise.modeling.text.sentences import sentence_spans

from ..errors import DataError
from ..io.records import Record, join_rows, list_cell
from .format import Credit, Example, Format

_HOTPOTQA = Credit("HotpotQA", "Yang, Qi, Zhang, Bengio, Cohen, Salakhutdinov and Manning (2018)", "cc-by-sa-4.0")
_TWO_WIKI = Credit("2WikiMultihopQA", "Ho, Nguyen, Sugawara and Aizawa (2020)", "apache-2.0")
_MUSIQUE = Credit("MuSiQue", "Trivedi, Balasubramanian, Khot and Sabharwal (2022)", "cc-by-4.0")


def _as_given(record: Record) -> Iterator[Example]:
    fields = record.fields()
    lists = {name: list_cell(fields.get(name), name) for name in ("supporting_facts", "answer_aliases")}
    context = fields.get("context")
    if isinstance(context, str) and context.startswith(('[{"', '[["', '["')):
        context = list_cell(context, "context")
    yield {**fields, **lists, "context": context, "id": fields.get("_id", fields.get("id"))}


def _musique(record: Record) -> Iterator[Example]:
    """It marks paragraphs. The sentences that hold each step's answer stand in for supporting sentences."""
    fields, context = record.fields(), list[Example]()
    for index, item in enumerate(as_list(fields.get("paragraphs"), "paragraphs")):
        paragraph = as_mapping(item, f"paragraphs[{index}]")
        if as_index(paragraph.get("idx", index), f"paragraphs[{index}].idx") != index:
            raise DataError(f"field 'paragraphs[{index}].idx' must be {index}, its place in the list")
        text = as_text(paragraph.get("paragraph_text"), f"paragraphs[{index}].paragraph_text", allow_blank=True)
        context.append({"title": paragraph.get("title"), "text": text, "is_supporting": paragraph.get("is_supporting")})
    facts = []
    for number, item in enumerate(optional_list(fields, "question_decomposition")):
        step = as_mapping(item, field := f"question_decomposition[{number}]")
        if step.get("paragraph_support_idx") is not None:
            index = as_index(step["paragraph_support_idx"], f"{field}.paragraph_support_idx")
            if index >= len(context):
                raise DataError(f"field {field!r} names paragraph {index}, and there are {len(context)}")
            text, answer = context[index]["text"], as_text(step.get("answer"), f"{field}.answer").casefold()
            holders = [n for n, (start, end) in enumerate(sentence_spans(text)) if answer in text[start:end].casefold()]
            facts += [{"paragraph": index, "sent_id": sentence} for sentence in holders[:1]]
    yield {**fields, "context": context, "supporting_facts": facts}


def _sheet(record: Record) -> Iterator[Example]:
    """A row is a paragraph. `supporting_sentences` has their numbers, from 0, between bars."""
    example: Example = {"context": [], "supporting_facts": []}
    for index, row in enumerate(record.value):
        with row.placing() as fields:
            for name in ("id", "question", "answer"):
                if fields.get(name) is not None and example.setdefault(name, fields[name]) != fields[name]:
                    raise DataError(f"field {name!r} differs from the question's earlier rows")
        example["context"].append({name: fields.get(name) for name in ("title", "text", "is_supporting")})
        sentences = list_cell(fields.get("supporting_sentences"), "supporting_sentences")
        sentences = sentences if isinstance(sentences, list) else [] if sentences is None else [sentences]
        example["supporting_facts"] += [{"paragraph": index, "sent_id": sentence} for sentence in sentences]
    yield example


TWO_WIKI = Format(name="2wiki", method="git", parse=_as_given, fields=("_id", "context", "evidences"), credit=_TWO_WIKI)
HOTPOTQA = Format(
    name="hotpotqa", method="git", parse=_as_given, fields=("_id", "question", "context"), credit=_HOTPOTQA
)
HOTPOTQA_HUB = Format(
    name="hotpotqa",
    method="git",
    parse=_as_given,
    fields=("id", "question", "context", "type", "level"),
    credit=_HOTPOTQA,
)
MUSIQUE = Format(name="musique", method="git", parse=_musique, fields=("question", "paragraphs"), credit=_MUSIQUE)
SHEET = Format(
    name="paragraph-rows", method="git", parse=_sheet, fields=("question", "text"), group=join_rows("id", "question")
)
OWN = Format(name="multi-hop", method="git", parse=_as_given, fields=("question", "context"))
