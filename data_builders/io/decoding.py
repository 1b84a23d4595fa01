"""From bytes to text. Unicode shows itself; any other encoding must be named, since code pages look alike."""

import codecs
import io
import json
from collections.abc import Iterable

from ..errors import DataError, UnusableFileError


def encoding_of(first_bytes: bytes, content: Iterable[bytes], given: str | None) -> str:
    """The Unicode encoding that a file shows, or else the given one, so that files of both kinds can be mixed."""
    shown = json.detect_encoding(first_bytes)
    if shown != "utf-8" or given is None or given == shown:
        return shown
    try:
        is_ascii = [text.isascii() for text in codecs.iterdecode(content, shown)]
    except UnicodeDecodeError:
        return given
    return given if all(is_ascii) else shown  # ISO-2022 writes Japanese in ASCII's bytes.


def decode_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """Decode a whole file that is already in memory.

    Args:
        data: The file's bytes.
        name: The file's name, for messages.
        encoding: For a file that is not Unicode, such as `"cp1250"`.

    Returns:
        The text, without its byte-order mark. Bytes that are not text in that encoding raise `DataError`.

    Example:
        >>> decode_text("Zoë".encode("utf-16"), "note.txt")
        'Zoë'
    """
    encoding = encoding_of(data, [data], encoding)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line_number = error.object[: error.start].decode(encoding, errors="replace").count("\n") + 1
        raise undecodable(f"{name}, line {line_number}", encoding, can_be_named=True) from None


def undecodable(place: str, encoding: str, can_be_named: bool) -> UnusableFileError:
    """The error for bytes that are not text in this encoding."""
    name = encoding.upper().removesuffix("-SIG")
    or_else = ", or name its encoding, as in --encoding cp1252" if can_be_named else ""
    return UnusableFileError(f"{place}: this is not {name} text; save it as UTF-8{or_else}")


def known_encoding(name: str) -> str:
    """The name as it is, if Python has such an encoding of text."""
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise DataError(f"--encoding: there is no encoding {name!r}; usual ones are cp1252, cp1250 and gbk") from None
    return name
