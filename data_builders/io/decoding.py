"""From bytes to text. Unicode shows itself; any other encoding must be named, since code pages look alike."""

import io
import json

from ..errors import DataError, UnusableFileError


def encoding_of(first_bytes: bytes, given: str | None = None) -> str:
    """The encoding that a byte-order mark or wide characters show. Without those, the given one, or else UTF-8."""
    shown = json.detect_encoding(first_bytes)
    return given if given and shown == "utf-8" else shown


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
    encoding = encoding_of(data, encoding)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line_number = error.object[: error.start].decode(encoding, errors="replace").count("\n") + 1
        raise undecodable(f"{name}, line {line_number}", encoding) from None


def undecodable(place: str, encoding: str) -> UnusableFileError:
    """The error for bytes that are not text in this encoding."""
    name = encoding.upper().removesuffix("-SIG")
    return UnusableFileError(
        f"{place}: this is not {name} text; save it as UTF-8, or name its encoding, as in --encoding cp1252"
    )


def known_encoding(name: str) -> str:
    """The name as it is, if Python has such an encoding of text."""
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise DataError(f"--encoding: there is no encoding {name!r}; usual ones are cp1252, cp1250 and gbk") from None
    return name
