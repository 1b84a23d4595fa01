"""Read one file of any supported format into passages."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path, PurePath
from typing import NamedTuple

from edgewise.data_builders import DataError

from .model import DocumentFile
from .passages import Passage, make_passages

FORMAT_NAMES = "text, Markdown, HTML, PDF, Word, Excel, PowerPoint, CSV or JSON"

# The module of `formats` for each ending of a file's name, in lower case. It is imported when it is first needed.
FORMATS = {
    **dict.fromkeys(["", ".txt", ".text"], "plain_text"),
    **dict.fromkeys([".md", ".markdown", ".mdx"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "json_records"),
    **dict.fromkeys([".csv", ".tsv"], "delimited"),
    ".rst": "rst",
    ".org": "org",
    ".pdf": "pdf",
    **dict.fromkeys([".docx", ".docm", ".dotx"], "docx"),
    **dict.fromkeys([".xlsx", ".xlsm", ".xltx"], "xlsx"),
    **dict.fromkeys([".pptx", ".pptm"], "pptx"),
}

_OMISSIONS_TO_NAME = 10


class Document(NamedTuple):
    """`omissions` says what was left out and why. Where there are no passages, that is the whole file."""

    passages: list[Passage]
    omissions: list[str]


def ending_of(file_name: str) -> str:
    stem, dot, ending = file_name.rpartition(".")
    return f".{ending.lower()}" if stem and dot else ""


def read_document(path: Path, name: str, encoding: str | None = None) -> Document:
    """Read a file whose ending is one of `FORMATS`. A fault in its content is an omission, and raises no error.

    Args:
        path: The file.
        name: What to call it in messages and, without its folders and its ending, in titles.
        encoding: That of the file, if it turns out not to be Unicode and does not declare its own.
    """
    file = DocumentFile(name, path.read_bytes(), encoding)
    read = import_module(f".formats.{FORMATS[ending_of(path.name)]}", __package__).read
    try:
        with _paused_collector():
            passages = list(make_passages(read(file), PurePath(name).stem))
    except DataError as error:
        return Document([], [str(error).removeprefix(name).lstrip(":, ")])
    except RecursionError:
        return Document([], ["it is nested too deeply"])
    except BaseException as error:  # Damage surfaces as whichever error a parser meets, or as a panic in Rust.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        return Document([], [f"it is damaged, or is not what its ending says ({type(error).__name__})"])
    if not passages:
        return Document([], file.omissions[:1] or ["it has no text"])
    omissions = file.omissions[:_OMISSIONS_TO_NAME]
    if len(file.omissions) > _OMISSIONS_TO_NAME:
        omissions.append(f"{len(file.omissions) - _OMISSIONS_TO_NAME:,} more parts that cannot be read")
    return Document(passages, omissions)


@contextmanager
def _paused_collector() -> Iterator[None]:
    """Python would search a large file's passages for cycles again and again, and they have none."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
