"""Records from JSON Lines, and from JSON of any size, with one record in memory at a time."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from ..errors import DataError
from .records import Record
from .sources import Source

_PIECE_SIZE = 1 << 16  # characters that are read at once
_MAX_LEADING_LINES = 50
# A value that the end of the buffer cuts fails within this many characters of it, as "-Infinit" or half a "\\u" pair.
_LONGEST_CUT_TOKEN = 12

_JSON_START = re.compile(r'\{\s*["}]|\[\s*[\[{\]]')
_WHOLE_OBJECT = re.compile(r'\{\s*(".*)?\}')
_SPACE = re.compile(r"[\s\ufeff]*")
_WHOLE_FIELD = re.compile(r'"(\w+)"\s*:\s*("(?:[^"\\]++|\\.)*+"|\[[^\[\]]*+\]|-?\d+(?=\s*[,}]))')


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
    except (ValueError, RecursionError) as error:
        raise DataError(_fault(error)) from None


def _fault(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "not valid JSON: nested too deeply"
    cause = _without_position(error) if isinstance(error, json.JSONDecodeError) else error
    return f"not valid JSON: {cause}"


def _without_position(error: json.JSONDecodeError) -> str:
    """Some of the json module's messages end in words that lead up to a position, which we give ourselves."""
    return error.msg.removesuffix(" at").removesuffix(" starting")


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(repeated_key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {repeated_key!r} stands twice")
    return fields


def _float_or_text(digits: str) -> float | str:
    """A number too large for a float, such as the id 1e400, stays as it was written."""
    number = float(digits)
    return digits if math.isinf(number) else number


# NaN and Infinity count as null, since that is how Python and pandas write an empty cell.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_without_repeated_keys, parse_float=_float_or_text, parse_constant=lambda _: None
)


def _is_json_lines(head: str) -> bool:
    first_lines = head.split("\n", _MAX_LEADING_LINES)[:_MAX_LEADING_LINES]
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
            record = Record(line.place, _whole_fields(line.text), fault=str(error))
        yield record


def _whole_fields(broken_line: str) -> dict[str, Any]:
    """What can still be read of a broken line. It may tell which example the line was a row of."""
    fields: dict[str, Any] = {}
    for name, value in _WHOLE_FIELD.findall(broken_line):
        with suppress(DataError):
            fields.setdefault(name, parse_json(value))
    return fields


def _streamed_records(source: Source) -> Iterator[Record]:
    with source.open_text() as stream:
        values = _ValueReader(source, stream)
        if not values.accept("["):
            while values.next_character():
                yield values.read_record()
            return

        while not values.accept("]"):
            if values.num_records and not values.accept(","):
                raise values.error("expected ',' or ']'")
            yield values.read_record()
        if values.next_character():
            raise DataError(f"{source.place(values.line_number)}: expected nothing after the closing ']'")


class _ValueReader:
    """Gives the json module one value at a time, from a buffer that grows until the value is whole."""

    def __init__(self, source: Source, stream: IO[str]) -> None:
        self.source = source
        self.stream = stream
        self.buffer = ""
        self.position = 0
        self.line_number = 1  # at `position`
        self.num_records = 0

    def next_character(self) -> str:
        """Pass over white space, and show what follows it. Empty at the end of the file."""
        while True:
            space = next(_SPACE.finditer(self.buffer, self.position))
            self._advance(space.end())
            if self.position < len(self.buffer) or not self._read_more():
                return self.buffer[self.position : self.position + 1]

    def accept(self, character: str) -> bool:
        """Pass over this character, if it comes next."""
        if self.next_character() != character:
            return False
        self._advance(self.position + 1)
        return True

    def read_record(self) -> Record:
        self.next_character()
        self.num_records += 1
        place = f"{self.source.place(self.line_number)}, record {self.num_records}"
        value, end = self._decode()
        self.source.check_size(end - self.position, self.line_number)
        self._advance(end)
        return Record(place, value)

    def error(self, cause: str) -> DataError:
        """An error at the current position, where the end of the file is the likelier cause."""
        if not self.next_character():
            cause = "the file seems to be cut short"
        return DataError(f"{self.source.place(self.line_number)}: not valid JSON: {cause}")

    def _decode(self) -> tuple[Any, int]:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.buffer, self.position)
            except json.JSONDecodeError as error:
                is_open_string = error.msg.startswith("Unterminated string")
                if (is_open_string or self._is_near_the_end(error.pos)) and self._read_more():
                    continue
                self._advance(len(self.buffer) if is_open_string else error.pos)
                raise self.error(_without_position(error)) from None
            except (ValueError, RecursionError) as error:
                raise DataError(f"{self.source.place(self.line_number)}: {_fault(error)}") from None
            # A number may go on in the next piece.
            if not self._is_near_the_end(end) or not self._read_more():
                return value, end

    def _is_near_the_end(self, position: int) -> bool:
        return len(self.buffer) - position <= _LONGEST_CUT_TOKEN

    def _read_more(self) -> bool:
        """Reading as much again keeps the repeated attempts at one large value linear in its size."""
        num_pending = len(self.buffer) - self.position
        self.source.check_size(num_pending - _LONGEST_CUT_TOKEN, self.line_number)
        text = self.stream.read(min(max(_PIECE_SIZE, num_pending), self.source.max_record_size))
        if text:
            self.buffer = self.buffer[self.position :] + text
            self.position = 0
        return bool(text)

    def _advance(self, position: int) -> None:
        self.line_number += self.buffer.count("\n", self.position, position)
        self.position = position
