"""JSON Lines, or a JSON array: each record is a document with a text, and perhaps a title."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from edgewise.data_builders import DataError
from edgewise.data_builders.io.json_files import json_records
from edgewise.data_builders.io.records import Record
from edgewise.data_builders.io.sources import Source

from ..blocks import TOP_LEVEL, Block, DocumentFile
from .plain_text import split_text, text_of

# As Hub data sets, Haystack, Pyserini, LangChain and mail exports name it.
_TEXT_FIELDS = ("text", "content", "contents", "page_content", "body", "paragraph", "sentences")
_METADATA_FIELDS = ("metadata", "meta")
_CITED_FIELDS = {"id": "id", "_id": "id", "url": "url", "page": "page"}
_LINE_IN_PLACE = re.compile(r"line (\d+)(?:, record \d+)?$")
_RECORDS_TO_NAME = 10


def read_json_lines(file: DocumentFile) -> Iterator[Block]:
    data = text_of(file).encode()
    faults = []
    num_records = 0
    for record in json_records(Source(file.name, lambda: io.BytesIO(data))):
        num_records += 1
        try:
            yield from _record_blocks(record)
        except DataError as error:
            faults.append(f"{record.place.removeprefix(f'{file.name}, ')}: {error}")

    if faults and len(faults) == num_records:
        raise DataError(faults[0])
    file.omissions.extend(faults[:_RECORDS_TO_NAME])
    if len(faults) > _RECORDS_TO_NAME:
        file.omissions.append(f"{len(faults) - _RECORDS_TO_NAME:,} more records that cannot be used")


def _record_blocks(record: Record) -> list[Block]:
    fields = _flat_fields(record.fields())
    text = _text_field(fields)
    title = str(fields.get("title") or "")
    try:
        (title + text).encode()
    except UnicodeEncodeError:
        raise DataError("the text has half of a surrogate pair") from None

    metadata: dict[str, Any] = {}
    line = _LINE_IN_PLACE.search(record.place)
    if line:
        metadata["line"] = int(line[1])
    for name, key in _CITED_FIELDS.items():
        if isinstance(fields.get(name), str | int):
            metadata[key] = fields[name]

    # Even a blank heading ends the title of the record before.
    blocks = [Block(title, heading_level=TOP_LEVEL, metadata=metadata)]
    for block in split_text(text):
        blocks.append(replace(block, line=None, metadata=metadata))
    return blocks


def _flat_fields(record: dict[str, Any]) -> dict[str, Any]:
    """The record's fields and its metadata's, by their names in lower case."""
    fields = {}
    for group in [*map(record.get, _METADATA_FIELDS), record]:
        if isinstance(group, dict):
            fields.update({name.strip().lower(): value for name, value in group.items()})
    return fields


def _text_field(fields: dict[str, Any]) -> str:
    for name in _TEXT_FIELDS:
        value = fields.get(name)
        if isinstance(value, str):
            return value
        if isinstance(value, list) and all(isinstance(sentence, str) for sentence in value):
            return " ".join(sentence.strip() for sentence in value)
    raise DataError(f"the record has no text; expected a field named {', '.join(_TEXT_FIELDS[:-1])} or sentences")
