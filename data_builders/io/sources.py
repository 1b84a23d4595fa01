"""From the paths that a user gives to lines of text, whatever the folder, archive, compression or encoding."""

import glob
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, NamedTuple

from ..errors import DataError, UnusableFileError
from .archives import decompressed, is_tar, is_zip, naming_read_errors, tar_members, zip_members
from .decoding import encoding_of, undecodable

PathLike = str | os.PathLike[str]

# In characters. It is above TRIP's official file, which is one record, and well below a small machine's memory.
MAX_RECORD_SIZE = 100_000_000

_HEAD_SIZE = 1 << 16  # characters, enough for several records of any public data set
_FIRST_BYTES_SIZE = 512  # a tar header, which has the farthest signature
_PARQUET_SIGNATURE = b"PAR1"
ARROW_FILE_SIGNATURE = b"ARROW1"
_ARROW_STREAM_SIGNATURE = b"\xff\xff\xff\xff"
_NOT_DATA = re.compile(
    r"""
    \..* | __MACOSX | (readme|licen[cs]e)(\.\w+)?
    | dataset_(infos?|dict)\.json | cache-[0-9a-f]{16}\w*\.arrow    # what `datasets` keeps beside its rows
    """,
    re.IGNORECASE | re.VERBOSE,
)


class PlacedLine(NamedTuple):
    """A line's text without the white space around it, and its file and number for messages."""

    place: str
    text: str


@dataclass(frozen=True)
class Source:
    """One file, or one member of an archive. It can be read any number of times.

    Args:
        name: The path to show in messages.
        open_stored: Opens the bytes as they are stored, which may be compressed.
        max_record_size: The most characters in one line or record.
        member_path: Its path in the archive, if it is in one.
        encoding: For text that is not Unicode. None stands for a file whose encoding the user has no way to name.
    """

    name: str
    open_stored: Callable[[], IO[bytes]]
    max_record_size: int = MAX_RECORD_SIZE
    member_path: str = ""
    encoding: str | None = None

    @contextmanager
    def open_bytes(self) -> Iterator[IO[bytes]]:
        """Open the decompressed content."""
        with naming_read_errors(self.name), self.open_stored() as stored:
            yield decompressed(stored)

    @contextmanager
    def open_text(self, newline: str | None = None) -> Iterator[IO[str]]:
        """Open the decoded text. `newline` is as in `open`."""
        encoding = self._text_encoding
        try:
            with self.open_bytes() as stream:
                yield io.TextIOWrapper(stream, encoding, newline=newline)
        except UnicodeError:
            place = self.place(self._first_undecodable_line(encoding))
            raise undecodable(place, encoding, can_be_named=self.encoding is not None) from None

    def lines(self, newline: str | None = None) -> Iterator[tuple[int, str]]:
        """Each line with its number from 1, and with its line end."""
        with self.open_text(newline) as stream:
            for number, line in enumerate(self._bounded_lines(stream), start=1):
                self.check_size(len(line), number)
                # Files joined with `cat` have a byte-order mark in the middle.
                yield number, line.removeprefix("\ufeff")

    def filled_lines(self) -> Iterator[PlacedLine]:
        """The lines that are not blank."""
        for number, line in self.lines():
            if line.strip():
                yield PlacedLine(self.place(number), line.strip())

    def place(self, line_number: int) -> str:
        return f"{self.name}, line {line_number}"

    def check_size(self, size: int, line_number: int) -> None:
        """Refuse a record that has reached `size` characters, if that is over the limit."""
        if size > self.max_record_size:
            raise DataError(
                f"{self.place(line_number)}: a record is over the limit of {self.max_record_size:,} characters; "
                "raise --max_record_size"
            )

    @cached_property
    def first_bytes(self) -> bytes:
        with self.open_bytes() as stream:
            return stream.read(_FIRST_BYTES_SIZE)

    @property
    def is_parquet(self) -> bool:
        return self.first_bytes.startswith(_PARQUET_SIGNATURE)

    @property
    def is_columnar(self) -> bool:
        """Parquet, or Arrow as `save_to_disk` and Feather write it."""
        return self.first_bytes.startswith((_PARQUET_SIGNATURE, ARROW_FILE_SIGNATURE, _ARROW_STREAM_SIGNATURE))

    @cached_property
    def head(self) -> str:
        """The start of the text, without leading white space. Formats recognise their files by it."""
        if self.is_columnar:
            return ""
        with self.open_text() as stream:
            for chunk in iter(partial(stream.read, _HEAD_SIZE), ""):
                if chunk.strip():
                    return (chunk + stream.read(_HEAD_SIZE)).lstrip()
        raise UnusableFileError(f"{self.name}: the file is empty")

    @cached_property
    def _text_encoding(self) -> str:
        with self.open_bytes() as stream:
            return encoding_of(self.first_bytes, iter(partial(stream.read, _HEAD_SIZE), b""), self.encoding)

    def _bounded_lines(self, stream: IO[str]) -> Iterator[str]:
        """A line that is over the limit is cut one character past it, so it is never in memory whole."""
        return iter(partial(stream.readline, self.max_record_size + 1), "")

    def _first_undecodable_line(self, encoding: str) -> int:
        """Text is decoded a block at a time, so the decoder's own error does not know the line."""
        with self.open_bytes() as stream:
            lines = self._bounded_lines(io.TextIOWrapper(stream, encoding, errors="replace"))
            for number, line in enumerate(lines, start=1):
                if "\N{REPLACEMENT CHARACTER}" in line:
                    return number
        return 1


def file_source(path: Path, max_record_size: int = MAX_RECORD_SIZE, name: str | None = None) -> Source:
    """The source of one file on disk. Messages call it by `name`, or else by its path."""
    return Source(name or str(path), lambda: path.open("rb"), max_record_size)


def open_sources(
    files: Iterable[Path], max_record_size: int = MAX_RECORD_SIZE, name: str | None = None, encoding: str | None = None
) -> Iterator[Source]:
    """A source for each file, or for each member where the file is a zip or tar archive.

    Args:
        files: Regular files, as `find_files` gives them.
        max_record_size: The most characters in one line or record.
        name: What messages call the files, where they are only a copy of the user's data.
        encoding: As in `Source`.

    Returns:
        The sources. A member can be read until the next source is asked for.
    """
    for path in files:
        for source in _sources_in(file_source(path, max_record_size, name)):
            if not _is_state_of_saved_dataset(source):
                yield replace(source, encoding=encoding) if encoding else source


def _sources_in(file: Source) -> Iterator[Source]:
    if is_zip(file.first_bytes):
        list_members = zip_members
    elif is_tar(file.first_bytes):
        list_members = tar_members
    else:
        yield file
        return
    with file.open_bytes() as stream:
        for member in list_members(stream, file.name, _is_data):
            yield Source(f"{file.name}/{member.path}", member.open, file.max_record_size, member.path)


def _is_state_of_saved_dataset(source: Source) -> bool:
    """The name alone could be that of a user's own file."""
    return PurePath(source.name).name == "state.json" and b'"_data_files"' in source.first_bytes


def find_files(paths: Iterable[PathLike]) -> list[Path]:
    """The data files that paths stand for.

    Args:
        paths: Files, folders or glob patterns. A path is taken literally if it exists.

    Returns:
        The files, sorted within each path. Folders are searched in depth and through links, passing over hidden
        files, READMEs, licences, and what `datasets` saves beside its rows.
    """
    files = []
    for given in paths:
        for match in _matches(Path(given).expanduser()):
            if match.is_dir():
                files += _files_in_folder(match)
            elif match.is_file():
                files.append(match)
            else:
                raise DataError(f"{match}: expected a regular file, since data is read more than once")
    return files


def _matches(path: Path) -> list[Path]:
    if path.exists():
        return [path]
    names = glob.glob(str(path), recursive=True)  # noqa: PTH207 (Path.glob refuses an absolute pattern)
    if not names:
        raise DataError(f"{path}: no such file or folder")
    return sorted(Path(name) for name in names)


def _files_in_folder(folder: Path) -> list[Path]:
    # A link back to the folder, or to one above it, would loop.
    visited = {folder.resolve(), *folder.resolve().parents}
    files = list(_walk(folder, visited))
    if not files:
        raise DataError(f"{folder}: the folder has no data files")
    return files


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """Each folder is read once, however many links lead to it."""
    with naming_read_errors(str(folder)):
        entries = sorted(folder.iterdir())
    for entry in entries:
        if not _is_data(entry.name):
            continue
        if not entry.exists():
            raise DataError(f"{entry}: the link leads to no file")
        if entry.is_file():
            yield entry
        elif entry.is_dir() and entry.resolve() not in visited:
            visited.add(entry.resolve())
            yield from _walk(entry, visited)


def _is_data(relative_path: str) -> bool:
    names = [name for name in PurePath(relative_path).parts if name != ".."]
    return not any(_NOT_DATA.fullmatch(name) for name in names)
