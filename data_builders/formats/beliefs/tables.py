"""Stories with propositions: users' own, as records or as rows of a sheet, and the layout of the paper's authors."""

from collections.abc import Iterator
from itertools import chain, groupby
from typing import Any

from edgewise.modeling.breakpoint.configuration_breakpoint import LABELS
from edgewise.modeling.breakpoint.structure import as_label
from edgewise.modeling.common.inputs import as_list, as_text, as_texts, describe, require

from ...errors import DataError
from ...io.cells import list_cell, passages_cell, split_at_bars
from ...io.records import Record, join_rows
from ..base.format import Example, Format, digest, merge_shared_fields, with_lists

SentenceLabels = dict[str, Any]  # from each proposition that is labelled after one sentence to its label

# The authors number their labels as we do. A sheet turns the numbers into text.
_AUTHORS_CODES = (0, 1, 2, "0", "1", "2")
_LIST_FIELDS = ("propositions", "slots", "labels", "questions", "constraints", "stories", "conflict")


def story_example(sentences: list[str], labels_by_sentence: list[SentenceLabels]) -> Example:
    """A story whose sentences each label their own propositions, as one table with None in the other cells."""
    propositions: dict[str, None] = {}
    for sentence_labels in labels_by_sentence:
        propositions.update(dict.fromkeys(sentence_labels))
    table = []
    for sentence_labels in labels_by_sentence:
        table.append([sentence_labels.get(proposition) for proposition in propositions])
    is_labelled = any(label is not None for row in table for label in row)
    return {
        "story": sentences,
        "propositions": list(propositions),
        "labels": table if is_labelled else None,
        "group": digest(sentences),
    }


def _add_label(sentence_labels: SentenceLabels, proposition: str, label: Any, field: str) -> None:
    earlier_label = sentence_labels.setdefault(proposition, label)
    if as_label(earlier_label, field) != as_label(label, field):
        raise DataError(f"field {field!r} gives {describe(proposition)} two labels after one sentence")


def _parse_beliefs(record: Record) -> Iterator[Example]:
    example = dict(record.fields())
    for name in example.keys() & _LIST_FIELDS:
        example[name] = list_cell(example[name], name)
    for name in example.keys() & {"story", "sentences"}:
        story = passages_cell(example[name], name, record.is_sheet_row)
        has_bars = record.is_sheet_row and isinstance(story, str) and "|" in story
        example[name] = split_at_bars(story) if has_bars else story
    if example.get("group") in (None, ""):
        example["group"] = digest(example.get("story"), example.get("sentences"), example.get("stories"))
    yield example


def _parse_one_step(record: Record) -> Iterator[Example]:
    """The authors' layout for one breakpoint: the whole text is one step, with a flat list of labels."""
    fields = record.fields()
    propositions = as_texts(list_cell(fields["propositions"], "propositions"), "propositions")
    outputs = list_cell(fields.get("outputs"), "outputs")
    codes = [None] * len(propositions) if outputs is None else as_list(outputs, "outputs")
    if len(codes) != len(propositions):
        raise DataError(f"field 'outputs' has {len(codes)} labels for {len(propositions)} propositions")
    labels: SentenceLabels = {}
    for proposition, code in zip(propositions, codes, strict=True):
        _add_label(labels, proposition, _decode_label(code), "outputs")
    example = story_example([as_text(fields.get("text"), "text")], [labels])
    yield example | {"id": fields.get("id"), "group": fields.get("group") or example["group"]}


def _parse_sentence_rows(record: Record) -> Iterator[Example]:
    """A row with a sentence starts the story's next one, unless it repeats the last with another proposition."""
    rows = _in_order_of_sentences(record.value)
    sentences: list[str] = []
    labels_by_sentence: list[SentenceLabels] = []
    questions = []
    for row in rows:
        with row.placing() as fields:
            sentence = fields.get("sentence")
            proposition = fields.get("proposition")
            label = fields.get("label")

            is_last_sentence = bool(sentences) and sentence == sentences[-1]
            adds_to_last = is_last_sentence and proposition is not None and proposition not in labels_by_sentence[-1]
            if not sentences or (sentence is not None and not adds_to_last):
                sentences.append(as_text(sentence, "sentence"))
                labels_by_sentence.append({})
            if proposition is not None or label is not None:
                _add_label(labels_by_sentence[-1], as_text(proposition, "proposition"), label, "label")
            if fields.get("question") is not None:
                question = {"question": fields["question"], "answer": fields.get("answer")}
                questions.append(question | {"sentence": len(sentences) - 1})
    story = story_example(sentences, labels_by_sentence)
    yield story | merge_shared_fields(rows, ("id", "group")) | {"questions": questions}


def _in_order_of_sentences(rows: list[Record]) -> list[Record]:
    """A sheet may go through the whole story for one proposition, and then through it again for the next."""
    runs = [list(run) for _, run in groupby(rows, key=lambda row: row.get("proposition"))]
    has_one_run_each = len({str(run[0].get("proposition")) for run in runs}) == len(runs)
    if len(runs) < 2 or not has_one_run_each or len(rows) < 2 * len(runs) - 1:
        return rows
    stories = [[row.get("sentence") for row in run] for run in runs]
    if all(story == stories[0] for story in stories):
        return list(chain.from_iterable(zip(*runs, strict=True)))

    sentences = [str(sentence) for sentence, _ in groupby(chain.from_iterable(stories)) if sentence is not None]
    if len(set(sentences)) < len(sentences):
        raise DataError(
            "the rows seem to go through the story once for each proposition, but not with the same sentences; "
            "give each proposition a row for every sentence, with a blank label where it has none"
        )
    return rows


def _parse_authors_layout(record: Record) -> Iterator[Example]:
    fields = with_lists(record, "texts", "prop_lists", "outputs", "question", "answer")
    sentences = as_texts(require(fields, "texts"), "texts")
    proposition_lists = []
    for index, propositions in enumerate(as_list(require(fields, "prop_lists"), "prop_lists")):
        proposition_lists.append(as_texts(propositions, f"prop_lists[{index}]"))

    sizes = [len(propositions) for propositions in proposition_lists]
    if fields.get("outputs") is None:
        code_lists: list[list[Any]] = [[None] * size for size in sizes]
    else:
        code_lists = [as_list(codes, "outputs") for codes in as_list(fields["outputs"], "outputs")]
    if len(sizes) != len(sentences) or [len(codes) for codes in code_lists] != sizes:
        raise DataError("fields 'prop_lists' and 'outputs' must have a list for each of 'texts', of equal lengths")

    labels_by_sentence = []
    for propositions, codes in zip(proposition_lists, code_lists, strict=True):
        sentence_labels: SentenceLabels = {}
        for proposition, code in zip(propositions, codes, strict=True):
            _add_label(sentence_labels, proposition, _decode_label(code), "outputs")
        labels_by_sentence.append(sentence_labels)
    example = story_example(sentences, labels_by_sentence)
    yield example | {"id": fields.get("guid"), "questions": _authors_questions(fields)}


def _decode_label(code: Any) -> Any:
    """Anything but a number is left for the usual check of labels."""
    if not isinstance(code, bool) and code in _AUTHORS_CODES:
        return LABELS[int(code)]
    return code


def _authors_questions(fields: dict[str, Any]) -> list[Example]:
    questions = _one_or_more(fields.get("question"))
    answers = _one_or_more(fields.get("answer"))
    if answers == [None]:
        answers = [None] * len(questions)
    if len(answers) != len(questions):
        raise DataError("fields 'question' and 'answer' must be of equal lengths")
    return [{"question": text, "answer": answer} for text, answer in zip(questions, answers, strict=True) if text]


def _one_or_more(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


AUTHORS_LAYOUT = Format(
    name="breakpoint-authors",
    method="breakpoint",
    parse=_parse_authors_layout,
    fields=("texts", "prop_lists"),
    optional_fields=("guid", "outputs", "question", "answer"),
)
AUTHORS_ONE_STEP = Format(
    name=AUTHORS_LAYOUT.name,
    method="breakpoint",
    parse=_parse_one_step,
    fields=("text", "propositions", "outputs"),
    absent_fields=("story", "sentences", "stories", "labels"),
    columns={"id": "id|guid", "text": "text", "propositions": "propositions", "outputs": "outputs"},
)
SENTENCE_ROWS = Format(
    name="sentence-rows",
    method="breakpoint",
    parse=_parse_sentence_rows,
    fields=("id", "sentence", "proposition"),
    optional_fields=("group", "label", "question", "answer"),
    group_rows=join_rows("id"),
)
BELIEFS = Format(
    name="beliefs",
    method="breakpoint",
    parse=_parse_beliefs,
    fields=("story|sentences|stories", "propositions|slots|questions|stories"),
    optional_fields=("id", "group", "plausible", *_LIST_FIELDS),
)
