"""Records from JSON Lines, and from JSON of any size, with one record in memory at a time."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import ijson

from ..errors import EXCERPT_LENGTH, DataError
from .records import Record
from .sources import Source

# ijson's compiled parser refuses integers past 64 bits, and turns half a surrogate pair into "?" without an error.
_PARSER = ijson.get_backend("python")

_MAX_DEPTH = 200  # far beyond any layout, and within what Python can print and pickle
_PIECE_SIZE = 1 << 16  # characters given to the parser at once
_LINES_TO_JUDGE = 50

_JSON_START = re.compile(r'\{\s*["}]|\[\s*[\[{\]]')
_WHOLE_OBJECT = re.compile(r'\{\s*(".*)?\}')
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_UP_TO_AN_OPEN_STRING = re.compile(rf'(?:[^"]++|{_STRING})*+')
_STRING_OR_NON_FINITE = re.compile(rf"({_STRING})|NaN|-?Infinity")
_NON_FINITE_LETTERS = "NaN-Infinity"


class _RepeatedKeyError(ValueError):
    def __init__(self, key: str) -> None:
        super().__init__(f"the key {key!r} stands twice")


def is_json(source: Source) -> bool:
    """Whether the source holds JSON or JSON Lines."""
    return bool(_JSON_START.match(source.head)) or _is_json_lines(source.head)


def json_records(source: Source) -> Iterator[Record]:
    """The lines of JSON Lines, the items of a top-level array, or a run of top-level values.

    A broken line of JSON Lines becomes a record with a fault. Other JSON cannot be read past a break, so it raises.
    """
    if _is_json_lines(source.head):
        return _line_records(source)
    return _streamed_records(source)


def parse_json(text: str) -> Any:
    """Parse one value. Raises `DataError` for invalid JSON, and for a repeated key, which would lose a value."""
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise DataError(f"not valid JSON: {error.msg}") from None
    except ValueError as error:
        raise DataError(f"not valid JSON: {error}") from None
    except RecursionError:
        raise DataError("not valid JSON: nested too deeply") from None


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise _RepeatedKeyError(key)
        fields[key] = value
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeated_keys)


def _is_json_lines(head: str) -> bool:
    first_lines = head.split("\n", _LINES_TO_JUDGE)[:_LINES_TO_JUDGE]
    lines = [line.rstrip() for line in first_lines if line.strip()]
    if len(lines) < 2 or head.startswith("["):
        return False
    if lines[0].startswith('{"') and lines[1].startswith("{"):
        return True
    # One of the first two lines may be broken, or may be laid out with spaces.
    whole_objects = sum(_WHOLE_OBJECT.fullmatch(line) is not None for line in lines)
    return whole_objects > len(lines) / 2


def _line_records(source: Source) -> Iterator[Record]:
    for line in source.filled_lines():
        try:
            record = Record(line.place, parse_json(line.text))
        except DataError as error:
            record = Record(line.place, None, fault=str(error))
        yield record


def _streamed_records(source: Source) -> Iterator[Record]:
    parser = _StreamParser(source)
    events = parser.events()
    is_array = source.head.startswith("[")
    if is_array:
        next(events)  # the opening bracket
    for number, (event, value) in enumerate(events, start=1):
        if event == "end_array":
            break
        place = f"{source.place(parser.line_number)}, record {number}"
        parser.record_size = 0
        yield Record(place, parser.build_value(event, value, events))
    if next(events, None) is not None:
        raise DataError(f"{source.place(parser.line_number)}: expected nothing after the closing ']'")


class _StreamParser:
    """Feeds a source to ijson a line at a time, so that messages have a line and records a size limit."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.line_number = 1
        self.record_size = 0

    def events(self) -> Iterator[tuple[str, Any]]:
        parsed = ijson.sendable_list()
        parser = _PARSER.basic_parse_coro(parsed, multiple_values=True, use_float=True)
        try:
            for piece in self._pieces():
                self._feed(parser, piece)
                yield from parsed
                parsed.clear()
            self._finish(parser)
            yield from parsed
        finally:
            # A parser that is dropped midway would complain of incomplete JSON when it is collected.
            with suppress(ijson.JSONError):
                parser.close()

    def build_value(self, event: str, value: Any, events: Iterator[tuple[str, Any]], depth: int = 0) -> Any:
        """The value that starts with this event. ijson's own builder lets a repeated key replace a value."""
        if depth > _MAX_DEPTH:
            raise self._error("nested too deeply")
        if event == "start_array":
            items: list[Any] = []
            for item_event, item in events:
                if item_event == "end_array":
                    return items
                items.append(self.build_value(item_event, item, events, depth + 1))
        if event == "start_map":
            fields: dict[str, Any] = {}
            for key_event, key in events:
                if key_event == "end_map":
                    return fields
                if key in fields:
                    raise self._error(str(_RepeatedKeyError(key)))
                fields[key] = self.build_value(*next(events), events, depth + 1)
        return value

    def _feed(self, parser: Any, piece: str) -> None:
        try:
            parser.send(piece.encode())
        except (ijson.JSONError, ValueError) as error:
            cause = re.sub(r" at \d+$", "", getattr(error, "msg", str(error)))
            raise self._error(cause[:EXCERPT_LENGTH]) from None

    def _finish(self, parser: Any) -> None:
        try:
            parser.close()
        except (ijson.JSONError, ValueError):
            raise self._error("the file seems to be cut short") from None

    def _pieces(self) -> Iterator[str]:
        """Text that ends outside a string or a word, with null for the NaN that Python writes and JSON lacks."""
        pending = ""
        with self.source.open_text() as stream:
            while True:
                # Reading as much again keeps the repeated scans of one long string linear in its size.
                size = min(max(_PIECE_SIZE, len(pending)), self.source.max_record_size)
                text = stream.readline(size)
                if not text:
                    break
                self.source.check_size(self.record_size + len(pending), self.line_number)
                pending += text
                piece = pending if text.endswith("\n") else _complete_part(pending)
                pending = pending[len(piece) :]
                self.record_size += len(piece)
                if piece:
                    yield _with_null_for_non_finite(piece)
                self.line_number += text.endswith("\n")
        if pending:
            yield pending

    def _error(self, cause: str) -> DataError:
        return DataError(f"{self.source.place(self.line_number)}: not valid JSON: {cause}")


def _complete_part(text: str) -> str:
    up_to_an_open_string = next(_UP_TO_AN_OPEN_STRING.finditer(text))[0]
    return up_to_an_open_string.rstrip(_NON_FINITE_LETTERS)


def _with_null_for_non_finite(text: str) -> str:
    if "NaN" not in text and "Infinity" not in text:
        return text
    return _STRING_OR_NON_FINITE.sub(lambda match: match[1] or "null", text)
