"""Stories with propositions: users' own, as records or as rows of a sheet, and the layout of the paper's authors."""

from collections.abc import Iterator
from typing import Any

from edgewise.modeling.breakpoint.configuration_breakpoint import LABELS
from edgewise.modeling.breakpoint.structure_breakpoint import as_label
from edgewise.modeling.common.inputs import as_list, as_text, as_texts, describe, require

from ..errors import DataError
from ..io.records import Record, join_rows, list_cell
from .format import Example, Format, digest


def _own(record: Record) -> Iterator[Example]:
    fields = record.fields()
    lists = {name: list_cell(fields.get(name), name) for name in ("propositions", "labels", "questions")}
    yield {
        **fields,
        **lists,
        "group": fields.get("group") or digest(fields.get("story"), fields.get("sentences"), fields.get("stories")),
    }


def _table(sentences: list[str], by_sentence: list[dict[str, Any]]) -> Example:
    propositions = list(dict.fromkeys(text for own in by_sentence for text in own))
    labels = [[own.get(text) for text in propositions] for own in by_sentence]
    is_labelled = any(label is not None for own in by_sentence for label in own.values())
    return {
        "story": sentences,
        "propositions": propositions,
        "labels": labels if is_labelled else None,
        "group": digest(sentences),
    }


def _put(labels: dict[str, Any], proposition: str, label: Any, field: str) -> None:
    if as_label(labels.setdefault(proposition, label), field) != as_label(label, field):
        raise DataError(f"field {field!r} gives {describe(proposition)} two labels after one sentence")


def _authors(record: Record) -> Iterator[Example]:
    fields = record.fields()
    sentences, lists = as_texts(require(fields, "texts"), "texts"), as_list(require(fields, "prop_lists"), "prop_lists")
    lists = [as_texts(texts, f"prop_lists[{index}]") for index, texts in enumerate(lists)]
    outputs = (
        [[None] * len(texts) for texts in lists]
        if fields.get("outputs") is None
        else as_list(fields["outputs"], "outputs")
    )
    if len(lists) != len(sentences) or [len(as_list(row, "outputs")) for row in outputs] != [
        len(texts) for texts in lists
    ]:
        raise DataError("fields 'prop_lists' and 'outputs' must have a list for each of 'texts', of equal lengths")
    by_sentence: list[dict[str, Any]] = [{} for _ in sentences]
    for labels, texts, codes in zip(by_sentence, lists, outputs, strict=True):
        for text, code in zip(texts, codes, strict=True):
            is_code = not isinstance(code, bool) and code in (0, 1, 2, "0", "1", "2")
            _put(labels, text, LABELS[int(float(str(code)))] if is_code else code, "outputs")
    asked, answers = (
        [value] if not isinstance(value, list) else value for value in (fields.get("question"), fields.get("answer"))
    )
    if len(answers := answers if answers != [None] else [None] * len(asked)) != len(asked):
        raise DataError("fields 'question' and 'answer' must be of equal lengths")
    questions = [{"question": text, "answer": answer} for text, answer in zip(asked, answers, strict=True) if text]
    yield _table(sentences, by_sentence) | {"id": fields.get("guid"), "questions": questions}


def _sheet(record: Record) -> Iterator[Example]:
    """A row with a sentence starts the story's next one, unless it repeats the last with another proposition."""
    sentences: list[str] = []
    by_sentence: list[dict[str, Any]] = []
    for row in record.value:
        with row.placing() as fields:
            sentence, proposition = fields.get("sentence"), fields.get("proposition")
            is_repeat = sentences[-1:] == [sentence] and proposition is not None and proposition not in by_sentence[-1]
            if not sentences or (sentence is not None and not is_repeat):
                sentences.append(as_text(sentence, "sentence"))
                by_sentence.append({})
            if proposition is not None or fields.get("label") is not None:
                _put(by_sentence[-1], as_text(proposition, "proposition"), fields.get("label"), "label")
    yield _table(sentences, by_sentence) | {"id": record.value[0].value.get("id")}


AUTHORS = Format(name="breakpoint-authors", method="breakpoint", parse=_authors, fields=("texts", "prop_lists"))
SHEET = Format(
    name="sentence-rows",
    method="breakpoint",
    parse=_sheet,
    fields=("id", "sentence", "proposition"),
    group=join_rows("id"),
)
OWN = Format(
    name="beliefs",
    method="breakpoint",
    parse=_own,
    fields=("story|sentences|stories", "propositions|questions|stories"),
)
