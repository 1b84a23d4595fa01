"""From a question and its paragraphs to a built row: sentences, nodes, typed edges and aligned labels."""

from collections.abc import Mapping
from typing import Any

from ...common.batches import ColumnType
from ...common.edge_finders import check_has_edge_finder
from ...common.errors import InputError
from ...common.inputs import (
    Edits,
    as_flag,
    as_list,
    as_phrase,
    as_texts,
    builder_notes,
    count_characters,
    digest,
    find_edits,
    is_built,
    optional_list,
    optional_phrases,
    optional_text,
    plain_example,
    reading_column,
    require,
)
from ...common.migrations import FORMAT_VERSION, migrate_row
from ..configuration_git import GITConfig
from ..types import Paragraph
from .builders import builder_of
from .edge_types import EDGE_TYPES_BY_BUILDER
from .edits import StoredGraph, check_support_still_fits, is_built_paragraph, keeps_its_sentences, support_of
from .given import check_takes_whole_graph, find_graph, graph_of
from .labels import FACT_POINTS_NOWHERE, SPAN_ANSWER, answer_type, find_answer_spans, mark_support
from .paragraphs import GivenParagraph, encode_origin, read_context, read_paragraph, split_paragraph

# A file's reader notes this where retrieval found nothing. Such a question still counts in the scores.
_NO_PARAGRAPHS = "no_paragraphs"
_UNANSWERABLE = "unanswerable"
_ANSWER_NOT_ALIGNED = "answer_not_aligned"
_LABEL_NOTES = (FACT_POINTS_NOWHERE, _UNANSWERABLE, _ANSWER_NOT_ALIGNED)

_SPAN_COLUMNS = {"paragraph": "int32", "start": "int32", "end": "int32"}
# What `add_structure` gives a built dataset, beside the columns that every method has.
DATASET_COLUMNS: dict[str, ColumnType] = {
    "question": "string",
    "context": [
        {
            "title": "string",
            "text": "string",
            "sentence_spans": [["int32"]],
            "came_split": "bool",
            "origin": "string",
            "is_supporting": "bool",
            "supporting_sentences": ["int32"],
        }
    ],
    "nodes": [{**_SPAN_COLUMNS, "part": "string"}],
    "edges": [{"type": "string", "nodes": ["int32"], "entity": "string"}],
    "num_found_edges": "int32",
    "graph_builder": "string",
    "entity_finder": "string",
    "edge_finder": "string",
    "language": "string",
    "answer": "string",
    "answer_aliases": ["string"],
    "answer_spans": [_SPAN_COLUMNS],
    "supporting_facts": [{"title": "string", "sent_id": "int32"}],
    "digests": {
        **dict.fromkeys(["question", "paragraphs", "nodes", "found_edges", "own_edges", "facts", "marks"], "string"),
        "answer": "string",
        "texts": ["string"],  # One for each paragraph, so that a paragraph can be found again where it has moved.
    },
}


def add_structure(example: Mapping[str, Any], config: GITConfig, keep_metadata: bool = False) -> dict[str, Any]:
    """Check an example, and find its sentences, its graph and where its labels lie.

    Args:
        example: `question` and `context`, and for training `answer` and `supporting_facts`, or `is_impossible`. A row
            of a built dataset is built again if it was edited, or had other settings.
        config: The model's config.
        keep_metadata: Give each paragraph a `metadata` dict of the caller's own keys, for citations. Otherwise it
            has an `origin`, which a dataset can store.

    Returns:
        A row of a built dataset. Its `answer` is None without a label, and "" if the context holds no answer.

    Example:
        >>> row = add_structure({"question": "Who?", "context": ["Ana sang. Rui danced."]}, GITConfig())
        >>> row["edges"]
        [{'type': 'same-paragraph', 'nodes': [0, 1], 'entity': None}]
    """
    if is_built(example, "nodes"):
        return _up_to_date(migrate_row(example, config.method), config, keep_metadata)

    example = plain_example(example)
    question = as_phrase(require(example, "question"), "question")
    notes = builder_notes(example)
    given_paragraphs = [] if _NO_PARAGRAPHS in notes else read_context(require(example, "context"), config)
    paragraphs = [_split(given, config, keep_metadata) for given in given_paragraphs]
    _check_paragraphs(paragraphs, config)
    row = {
        "id": optional_text(example, "id"),
        "group": optional_text(example, "group"),
        "question": question,
        "context": paragraphs,
        **graph_of(example, question, paragraphs, config),
        "language": config.language,
        **_label_columns(example, question, paragraphs, notes),
        "format_version": FORMAT_VERSION,
    }
    return {**row, "digests": _digests_of(row)}


def _split(given: GivenParagraph, config: GITConfig, keep_metadata: bool) -> Paragraph:
    paragraph = split_paragraph(given, config.language)
    if keep_metadata and given.metadata:
        paragraph["metadata"] = given.metadata
    elif not keep_metadata:
        paragraph["origin"] = encode_origin(given.metadata)
    return paragraph


def _check_paragraphs(paragraphs: list[Paragraph], config: GITConfig) -> None:
    texts = [paragraph["text"] for paragraph in paragraphs]
    titles = [paragraph.get("title") for paragraph in paragraphs]
    config.check_limit("max_paragraphs", len(paragraphs), "paragraphs")
    as_phrase(max(filter(None, titles), key=len, default=""), "context.title", allow_blank=True)
    config.check_limit("max_characters", count_characters(titles), "characters of titles")
    num_joining_spaces = sum(
        len(paragraph["sentence_spans"]) for paragraph in paragraphs if paragraph.get("came_split")
    )
    config.check_limit("max_characters", count_characters(texts) - num_joining_spaces, "characters")
    if paragraphs and not any(text.strip() for text in texts):
        raise InputError("field 'context' has no text")


def _label_columns(
    example: Mapping[str, Any], question: str, paragraphs: list[Paragraph], other_notes: list[str]
) -> dict[str, Any]:
    """The labels and where they lie. The paragraphs are marked in place."""
    facts, fact_notes = ([], []) if example.get("supporting_facts") is None else mark_support(example, paragraphs)
    notes = other_notes + fact_notes
    answer = optional_text(example, "answer")
    if as_flag(example.get("is_impossible"), "is_impossible"):
        answer = ""
        notes.append(_UNANSWERABLE)
    answer_spans = []
    if answer and answer_type(answer) == SPAN_ANSWER:
        answer_spans = find_answer_spans(answer, paragraphs)
        if not answer_spans:
            notes.append(_ANSWER_NOT_ALIGNED)

    # Batches are grouped by the length of what the reader gets in training.
    supporting = [paragraph for paragraph in paragraphs if paragraph["is_supporting"]]
    length = len(question) + sum(len(paragraph["text"]) for paragraph in supporting or paragraphs)
    return {
        "answer": answer,
        "answer_aliases": optional_phrases(example, "answer_aliases", allow_blank=True),
        "answer_spans": answer_spans,
        "supporting_facts": facts,
        "length": length,
        "notes": notes,
    }


def _digests_of(row: Mapping[str, Any]) -> dict[str, Any]:
    """A short name for each part of a row, by which a later edit of that part is noticed."""
    context = row.get("context")
    items = context if isinstance(context, list | tuple) else [context]
    paragraphs = [item if isinstance(item, Mapping) else {} for item in items]
    with reading_column("edges"):
        edges = list(row["edges"])
        num_found = row.get("num_found_edges") or 0
        found_edges, own_edges = edges[:num_found], edges[num_found:]
    return {
        "question": digest(row.get("question")),
        "paragraphs": digest([(each.get("title"), each.get("sentence_spans")) for each in paragraphs]),
        "nodes": digest(row["nodes"]),
        "found_edges": digest(found_edges),
        "own_edges": digest(own_edges),
        "facts": digest(row.get("supporting_facts")),
        "marks": digest([(each.get("is_supporting"), each.get("supporting_sentences")) for each in paragraphs]),
        "answer": digest(row.get("answer")),
        "texts": [digest(paragraph.get("text")) for paragraph in paragraphs],
    }


# A built row that has been edited, or that was built with other settings.


def _up_to_date(row: dict[str, Any], config: GITConfig, keep_metadata: bool) -> dict[str, Any]:
    """A built row, with all that depends on an edited part or on other settings found again."""
    edits = find_edits(row, _digests_of(row), settings=("graph_builder", "entity_finder", "language"))
    if builder_of(row) is None:
        check_takes_whole_graph(config)
    if not set(config.edge_types).issubset(EDGE_TYPES_BY_BUILDER[config.graph_builder]):
        check_has_edge_finder(row.get("edge_finder"), config.edge_finder, "the built row")
    config.check_limit("max_edges", _count_own_edges(row, edits), "edges")
    is_impossible = as_flag(row.pop("is_impossible", None), "is_impossible") and not edits.touch("answer")
    if edits.is_intact and _has_settings_of(config, row) and not is_impossible:
        _check_paragraphs(row["context"], config)
        return row

    question = as_phrase(require(row, "question"), "question")
    context = require(row, "context")
    items = [context] if isinstance(context, str) else as_list(context, "context")
    paragraphs, was_split_again = _paragraphs_of_row(items, row, edits, config, keep_metadata)
    columns: dict[str, Any] = {"question": question, "context": paragraphs, "language": config.language}
    columns |= _aligned_again(row | {"answer": ""} if is_impossible else row, items, edits, question, paragraphs)

    stored = StoredGraph(row, edits, paragraphs)
    has_same_text = not was_split_again and not edits.touch("question", "paragraphs", "texts")
    if not edits.are_known:
        has_same_text = has_same_text and columns["length"] == row.get("length") and stored.fits_the_text()
    if builder_of(row) is None or (has_same_text and _has_settings_of(config, row)):
        columns |= stored.kept()
    else:
        columns |= stored.added_to(find_graph(question, paragraphs, config))
    row = row | columns
    return {**row, "digests": _digests_of(row)}


def _has_settings_of(config: GITConfig, row: Mapping[str, Any]) -> bool:
    """A graph that the user brought holds for any builder and entity finder."""
    names = ["language"]
    if builder_of(row) is not None:
        names += ["graph_builder", "edge_finder"] + (["entity_finder"] if builder_of(row) != "none" else [])
    return all(row.get(name) == getattr(config, name) for name in names)


def _count_own_edges(row: Mapping[str, Any], edits: Edits) -> int:
    num_found = row.get("num_found_edges")
    return len(row["edges"]) - num_found if edits.are_known and isinstance(num_found, int) else 0


def _aligned_again(
    row: Mapping[str, Any], items: list[Any], edits: Edits, question: str, paragraphs: list[Paragraph]
) -> dict[str, Any]:
    """A built row's labels, in the `paragraphs` that were made from the `items` of its context."""
    support = support_of(row, items, edits)
    for paragraph, item, is_supporting in zip(paragraphs, items, support.is_supporting, strict=True):
        if is_built_paragraph(item):
            paragraph["is_supporting"] = is_supporting
    labels = {**row, "is_impossible": row.get("answer") == "", "supporting_facts": support.facts}
    stale_notes = (*_LABEL_NOTES, _NO_PARAGRAPHS) if paragraphs else _LABEL_NOTES
    notes = [note for note in as_texts(optional_list(row, "notes"), "notes") if note not in stale_notes]
    return _label_columns(labels, question, paragraphs, notes)


def _paragraphs_of_row(
    items: list[Any], row: Mapping[str, Any], edits: Edits, config: GITConfig, keep_metadata: bool
) -> tuple[list[Paragraph], bool]:
    """A built row's paragraphs without their labels, and whether any had to be split into sentences again."""
    if items or _NO_PARAGRAPHS not in optional_list(row, "notes"):
        read_context(items, config)  # For its checks, which come before any slow work.
    paragraphs: list[Paragraph] = []
    was_split_again = False
    for index, item in enumerate(items):
        given = read_paragraph(item, f"context[{index}]")
        if not is_built_paragraph(item):
            paragraphs.append(_split(given, config, keep_metadata))
            was_split_again = True
            continue
        paragraph: Any = {"origin": None, "came_split": False, **item}
        paragraph |= {"title": given.title, "text": given.body, "supporting_sentences": []}
        if not isinstance(given.body, str) or not keeps_its_sentences(item, row, edits, config):
            paragraph |= split_paragraph(given, config.language)
            was_split_again = True
            if not edits.touch("facts"):
                check_support_still_fits(item, paragraph, f"context[{index}]")
        paragraphs.append(paragraph)
    _check_paragraphs(paragraphs, config)
    return paragraphs, was_split_again
