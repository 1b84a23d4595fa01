"""The many ways to give a paragraph, read into one form."""

import html
import json
import re
from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

from ...common.errors import InputError
from ...common.inputs import as_flag, as_list, as_mapping, as_text, as_texts
from ...text.sentences import sentence_spans
from ..configuration_git import GITConfig
from ..types import Paragraph

# Where LangChain's, Haystack's and LlamaIndex's documents keep their text, their metadata and their id.
_DOCUMENT_LAYOUTS = (("page_content", "metadata", "id"), ("content", "meta", "id"), ("text", "metadata", "id_"))
# Haystack's and LlamaIndex's dicts may have a `text` as ours do, and are known by one of these.
_MARKS_OF_A_DUMP = frozenset({"sparse_embedding", "id_"})
_UNCITED_FIELDS = ("embedding", "sparse_embedding", "blob")
_PARAGRAPH_FIELDS = ("title", "text", "sentences", "is_supporting")
# The caller's keys that a built dataset keeps. Others could be large, or not meant to be shared with it.
_ORIGIN_FIELDS = ("id", "source", "url", "page")
_QUALIFIER = re.compile(r"\s\([^()]*\)$")


class GivenParagraph(NamedTuple):
    """A paragraph as the caller gave it, checked but not yet split."""

    title: str | None
    body: str | list[str]
    is_supporting: bool
    metadata: dict[str, Any]  # The caller's own keys, such as `id` or `url`.

    @property
    def num_characters(self) -> int:
        return len(self.body) if isinstance(self.body, str) else sum(map(len, self.body))


def read_context(context: Any, config: GITConfig) -> list[GivenParagraph]:
    """Check an example's `context`, and its size, before any slow work is done on it."""
    if isinstance(context, Mapping) and isinstance(context.get("title"), list):
        context = columns_to_rows(context, "context", "title", "sentences")
    is_one_paragraph = isinstance(context, str) or _document_fields(context) is not None
    items = [context] if is_one_paragraph else as_list(context, "context")
    if not items:
        raise InputError("field 'context' has no paragraphs")
    config.check_limit("max_paragraphs", len(items), "paragraphs")

    given = [read_paragraph(item, f"context[{index}]") for index, item in enumerate(items)]
    config.check_limit("max_characters", sum(paragraph.num_characters for paragraph in given), "characters")
    return given


def read_paragraph(item: Any, field: str) -> GivenParagraph:
    """A string, a list of sentences, HotpotQA's [title, sentences], a dict, or another library's document."""
    is_sequence = isinstance(item, list | tuple)
    is_pair = is_sequence and len(item) == 2
    if is_pair and isinstance(item[1], Real) and _document_fields(item[0]):  # A document with its score.
        return read_paragraph(item[0], field)
    if is_pair and isinstance(item[1], list | tuple):
        fields: Mapping[str, Any] = {"title": item[0], "sentences": item[1]}
    elif is_sequence or isinstance(item, str):
        fields = {"text": item}
    else:
        fields = _document_fields(item) or as_mapping(item, field)

    title = fields.get("title")
    if title is not None:
        title = as_text(title, f"{field}.title", allow_blank=True)
    body = fields.get("text") if fields.get("sentences") is None else fields["sentences"]
    if isinstance(body, list | tuple):
        body = as_texts(body, f"{field}.text", allow_blank=True)
    else:
        body = as_text(body, f"{field}.text", allow_blank=True)
    is_supporting = as_flag(fields.get("is_supporting"), f"{field}.is_supporting")
    metadata = {name: value for name, value in fields.items() if name not in _PARAGRAPH_FIELDS}
    return GivenParagraph(title, body, is_supporting, metadata)


def _document_fields(item: Any) -> dict[str, Any] | None:
    """A document of another library's, or the dict that it was dumped to, as a flat dict. None for anything else."""
    is_dump = isinstance(item, Mapping)
    if is_dump and item.get("class_name") == "NodeWithScore":
        return _document_fields(item.get("node"))
    if is_dump and ("text" in item or "sentences" in item) and not _MARKS_OF_A_DUMP.intersection(item):
        return None
    for text_name, metadata_name, id_name in _DOCUMENT_LAYOUTS:
        if is_dump and text_name in item and "id_" in item:  # The rest are LlamaIndex's settings.
            attributes = {name: item.get(name) for name in (text_name, metadata_name, id_name)}
        elif is_dump and text_name in item:
            attributes = {name: value for name, value in item.items() if name not in _UNCITED_FIELDS}
        elif not is_dump and hasattr(item, text_name):
            attributes = {name: getattr(item, name, None) for name in (text_name, metadata_name, id_name)}
        else:
            continue
        text = attributes.pop(text_name)
        metadata = as_mapping(attributes.pop(metadata_name, None) or {}, metadata_name)
        attributes["id"] = attributes.pop(id_name, None)
        present = {name: value for name, value in attributes.items() if value is not None}
        return {**present, **metadata, "text": text, "sentences": None}
    return None


def split_paragraph(given: GivenParagraph, language: str) -> Paragraph:
    """Find the sentences of a string, or join a list of sentences into one."""
    if isinstance(given.body, str):
        text = given.body
        spans = sentence_spans(text, language)
    else:
        text, spans = _join_sentences(given.body)
    return {
        "title": given.title,
        "text": text,
        "sentence_spans": spans,
        "came_split": not isinstance(given.body, str),
        "is_supporting": given.is_supporting,
        "supporting_sentences": [],
    }


def _join_sentences(sentences: list[str]) -> tuple[str, list[tuple[int, int]]]:
    parts = []
    spans = []
    length = 0
    for sentence in sentences:
        needs_space = length > 0 and bool(sentence[:1].strip())
        if needs_space:
            parts.append(" ")
            length += 1
        parts.append(sentence)
        spans.append((length, length + len(sentence)))
        length += len(sentence)
    return "".join(parts), spans


def columns_to_rows(columns: Mapping[str, Any], field: str, *names: str) -> list[dict[str, Any]]:
    """The Hub keeps a list of objects as an object of lists."""
    lists = [as_list(columns.get(name), f"{field}.{name}") for name in names]
    if len(set(map(len, lists))) > 1:
        raise InputError(f"field {field!r} has lists of different lengths for {' and '.join(names)}")
    return [dict(zip(names, values, strict=True)) for values in zip(*lists, strict=True)]


def encode_origin(metadata: Mapping[str, Any]) -> str | None:
    """Where a paragraph is from, as JSON, since a column has one type and ids may be numbers or text."""
    origin = {name: metadata[name] for name in _ORIGIN_FIELDS if metadata.get(name) is not None}
    return json.dumps(origin, ensure_ascii=False, default=str) if origin else None


def metadata_of(paragraph: Paragraph) -> dict[str, Any]:
    """The caller's own keys: all of them for a raw example, and for a built one those that say where it is from."""
    origin = paragraph.get("origin")
    if origin is None:
        return dict(paragraph.get("metadata") or {})
    try:
        return dict(json.loads(origin))
    except (TypeError, ValueError):
        raise InputError("field 'origin' of a built dataset is damaged: expected a JSON object") from None


def sentences_of(paragraph: Paragraph) -> list[str]:
    return [paragraph["text"][start:end] for start, end in paragraph["sentence_spans"]]


def subject_of(title: str | None) -> str:
    """What text calls the thing that a title names: "Mercury" for "Mercury (planet)"."""
    return _QUALIFIER.sub("", html.unescape(title or ""))


def title_of(paragraph: Mapping[str, Any], index: int) -> str:
    """An untitled paragraph is cited by its number."""
    return str(paragraph["title"] or index)
