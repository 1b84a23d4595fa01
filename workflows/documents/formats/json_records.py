"""JSON and JSON Lines: each record is a document with a text, and perhaps a title."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from edgewise.data_builders import DataError
from edgewise.data_builders.io.json_files import json_records
from edgewise.data_builders.io.records import Record
from edgewise.data_builders.io.sources import Source

from ..model import TITLE_LEVEL, Block, DocumentFile, Table
from ..passages import reads_like_heading
from .plain_text import text_elements

# As Hub data sets, Haystack, Pyserini, LangChain and mail exports name them.
_TEXT_FIELDS = ("text", "content", "contents", "page_content", "body", "paragraph", "sentences")
_TITLE_FIELDS = ("title", "name", "subject")
_LIST_FIELDS = ("documents", "docs", "passages", "sections", "texts")
_METADATA_FIELDS = ("metadata", "meta")
_CITED_FIELDS = {"id": "id", "_id": "id", "url": "url", "page": "page"}
_LINE_IN_PLACE = re.compile(r"line (\d+)(?:, record \d+)?$")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read(file: DocumentFile) -> Iterator[Block | Table]:
    data = file.text().encode()
    for outer in json_records(Source(file.name, lambda: io.BytesIO(data))):
        for record in _unwrapped(outer):
            try:
                yield from _record_elements(record)
            except DataError as error:
                file.omissions.append(f"{record.place.removeprefix(f'{file.name}, ')}: {error}")


def _unwrapped(record: Record) -> list[Record]:
    """The record with its sections, or those that it only holds, as `{"data": {"documents": [...]}}` does."""
    if record.fault or not isinstance(record.value, dict):
        return [record]
    inner = _inner_records(record.value, record.place)
    return [record, *inner] if _has_text(record.value) or not inner else inner


def _inner_records(fields: dict[str, Any], place: str) -> list[Record]:
    is_wrapper = not _has_text(fields)
    # One object with a "content" among others that have none is a program's setting.
    is_keyed = all(_has_text(value) for value in fields.values() if isinstance(value, dict))
    inner = []
    for name, value in fields.items():
        items = value if isinstance(value, list) else [value] if is_keyed else []
        is_list_of_texts = isinstance(value, list) and name.lower() in _LIST_FIELDS
        if is_list_of_texts or (is_wrapper and any(map(_has_text, items))):
            for number, item in enumerate(items):
                inner += _unwrapped(Record(f"{place}, {name}[{number}]", item))
        elif is_wrapper and isinstance(value, dict):
            inner += _inner_records(value, f"{place}, {name}")
    return inner


def _has_text(value: object) -> bool:
    return isinstance(value, dict) and bool(_text_of(_flat_fields(value)))


def _record_elements(record: Record) -> list[Block | Table]:
    own_fields = {"text": record.value} if isinstance(record.value, str) else record.fields()
    fields = _flat_fields(own_fields)
    title, text = _title_and_text(fields)
    others = list(_facts(own_fields, title, text))
    if _SURROGATE.search(" ".join([title, text, *others])):
        raise DataError("the text has half of a surrogate pair")

    line = _LINE_IN_PLACE.search(record.place)
    place: dict[str, str | int] = {"line": int(line[1])} if line else {}
    place.update({key: fields[name] for name, key in _CITED_FIELDS.items() if isinstance(fields.get(name), str | int)})
    # Even a blank heading ends the title of the record before.
    elements: list[Block | Table] = [Block(title, "heading", TITLE_LEVEL, place=place)]
    for element in text_elements(text.replace("\r\n", "\n"), has_title=bool(title)):
        if isinstance(element, Table):
            elements.append(Table([row._replace(line=None, place=place) for row in element.rows]))
        else:
            elements.append(replace(element, line=None, place=place))
    return elements + [Block(other, "item", 1, place=place) for other in others]


def _flat_fields(record: dict[str, Any]) -> dict[str, Any]:
    """The record's fields and its metadata's, by their names in lower case."""
    fields = {}
    for group in [*map(record.get, _METADATA_FIELDS), record]:
        if isinstance(group, dict):
            fields.update({name.strip().lower(): value for name, value in group.items()})
    return fields


def _text_of(fields: dict[str, Any]) -> str:
    for name in _TEXT_FIELDS:
        value = fields.get(name)
        if isinstance(value, list) and all(isinstance(sentence, str) for sentence in value):
            value = " ".join(sentence.strip() for sentence in value)
        if isinstance(value, str) and value.strip():
            return value
    return ""


def _title_and_text(fields: dict[str, Any]) -> tuple[str, str]:
    text = _text_of(fields)
    if not text:
        raise DataError(f"the record has no text; expected a field named {', '.join(_TEXT_FIELDS[:-1])} or sentences")
    title = next((str(fields[name]) for name in _TITLE_FIELDS if fields.get(name)), "")
    first_line, _, rest = text.partition("\n")
    first_line = first_line.strip()
    is_quoted = first_line[:1] == first_line[-1:] == '"'
    # FlashRAG's and Pyserini's corpora have the title as the first line of `contents`.
    if not title and rest and text == fields.get("contents") and (is_quoted or reads_like_heading(first_line)):
        return first_line.strip('"'), rest
    return title, text


def _facts(fields: dict[str, Any], title: str, text: str) -> Iterator[str]:
    """The fields that say something beside the text, as "born" or "tags" does."""
    for name, value in fields.items():
        key = name.strip().lower()
        if isinstance(value, list) and key not in (*_TEXT_FIELDS, *_LIST_FIELDS):
            value = ", ".join(item for item in value if isinstance(item, str))
        is_used = key in _CITED_FIELDS or key.endswith("_id") or str(value) == title
        if isinstance(value, str | int | float) and str(value).strip() and not (is_used or str(value).endswith(text)):
            yield f"{name}: {value}"
