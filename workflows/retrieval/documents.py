"""Read one file of any supported format into passages."""

from collections.abc import Callable, Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from edgewise.data_builders import DataError
from edgewise.data_builders.io.decoding import decode_text

from .blocks import Block, DocumentFile
from .formats.html import read_html
from .formats.json_lines import read_json_lines
from .formats.markdown import read_markdown
from .formats.pdf import read_pdf
from .formats.plain_text import read_plain_text
from .passages import Passage, make_passages

FORMAT_NAMES = "text, Markdown, HTML, PDF or JSON Lines"

# By the ending of a file's name, in lower case.
READERS: dict[str, Callable[[DocumentFile], Iterator[Block]]] = {
    **dict.fromkeys(["", ".txt", ".text", ".rst", ".org"], read_plain_text),
    **dict.fromkeys([".md", ".markdown", ".mdx"], read_markdown),
    **dict.fromkeys([".html", ".htm", ".xhtml"], read_html),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], read_json_lines),
    ".pdf": read_pdf,
}


class Document(NamedTuple):
    """`omissions` says what was left out and why. Where there are no passages, that is the whole file."""

    passages: list[Passage]
    omissions: list[str]


def ending_of(file_name: str) -> str:
    stem, dot, ending = file_name.rpartition(".")
    return f".{ending.lower()}" if stem and dot else ""


def read_document(path: Path, name: str, encoding: str | None = None) -> Document:
    """Read a file whose ending is one of `READERS`. A fault in its content is an omission, and raises no error.

    Args:
        path: The file.
        name: What to call it in messages and, without its folders and its ending, in titles.
        encoding: That of the file, if it turns out not to be Unicode.
    """
    data = path.read_bytes()
    read_blocks = READERS[ending_of(path.name)]
    try:
        if encoding is not None and read_blocks is not read_pdf:
            data = decode_text(data, name, encoding).encode()
        file = DocumentFile(name, data)
        passages = list(make_passages(read_blocks(file), PurePath(name).stem))
    except DataError as error:
        cause = str(error).removeprefix(name).lstrip(":, ")
        return Document([], [cause])
    if not passages:
        return Document([], ["it has no text"])
    return Document(passages, file.omissions)
