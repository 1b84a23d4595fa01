"""From the paths a user gives to lines of text, whatever the folder, archive, compression or encoding."""

import codecs
import glob
import gzip
import io
import logging
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, Any

from ..errors import DataError

logger = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]

MAX_RECORD_SIZE = 100_000_000
HEAD_SIZE = 1 << 16
_CHUNK_SIZE = 1 << 20
_BYTE_ORDER_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_NOT_DATA = re.compile(r"\..*|__MACOSX|(readme|licen[cs]e)(\.\w+)?", re.IGNORECASE)
_DAMAGE = (OSError, EOFError, zlib.error, tarfile.TarError, zipfile.BadZipFile, NotImplementedError)


@dataclass(frozen=True)
class Source:
    """One file, or one member of an archive."""

    name: str
    open_stored: Callable[[], IO[bytes]]
    max_record_size: int = MAX_RECORD_SIZE

    @contextmanager
    def open_bytes(self) -> Iterator[Any]:
        with _naming_damage(self.name), self.open_stored() as stored:
            is_compressed = stored.read(2) == b"\x1f\x8b"
            stored.seek(0)
            yield gzip.GzipFile(fileobj=stored) if is_compressed else stored

    @contextmanager
    def open_text(self, newline: str | None = None) -> Iterator[IO[str]]:
        encoding = self.encoding
        with self.open_bytes() as stream:
            try:
                yield io.TextIOWrapper(stream, encoding, newline=newline)
            except UnicodeError as error:
                raise DataError(f"{self.name}: damaged {encoding} text: {error}") from None

    def lines(self, newline: str | None = None) -> Iterator[tuple[int, str]]:
        """Numbered lines, with their ends."""
        with self.open_text(newline) as stream:
            for number, line in enumerate(iter(partial(stream.readline, self.max_record_size + 1), ""), start=1):
                self.check_size(len(line), number)
                # Files joined with `cat` have a byte-order mark in the middle.
                yield number, line.removeprefix("\ufeff")

    def check_size(self, size: int, line: int) -> None:
        if size > self.max_record_size:
            raise DataError(
                f"{self.name}, line {line}: a record is over the limit of {self.max_record_size:,} characters; "
                "raise --max_record_size"
            )

    @cached_property
    def first_bytes(self) -> bytes:
        with self.open_bytes() as stream:
            return bytes(stream.read(512))

    @property
    def is_parquet(self) -> bool:
        return self.first_bytes.startswith(b"PAR1")

    @cached_property
    def head(self) -> str:
        """The start of the text, without leading white space."""
        if self.is_parquet:
            return ""
        with self.open_text() as stream:
            while chunk := stream.read(HEAD_SIZE):
                if chunk.strip():
                    return (chunk + stream.read(HEAD_SIZE)).lstrip()
        raise DataError(f"{self.name}: the file is empty")

    @cached_property
    def encoding(self) -> str:
        start = self.first_bytes
        for mark, encoding in _BYTE_ORDER_MARKS:
            if start.startswith(mark):
                return encoding
        even_zeros, odd_zeros = start[::2].count(0), start[1::2].count(0)
        if max(even_zeros, odd_zeros) > len(start) / 4 and min(even_zeros, odd_zeros) < len(start) / 16:
            return "utf-16-be" if even_zeros > odd_zeros else "utf-16-le"
        if even_zeros or odd_zeros:
            raise DataError(f"{self.name}: expected text, Parquet or an archive, and found other binary data")
        return self._eight_bit_encoding()

    def _eight_bit_encoding(self) -> str:
        """Windows-1252 only if nothing in the file is UTF-8: a mixture would be garbled either way."""
        decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        lines, bad_line, has_utf8 = 1, None, False
        with self.open_bytes() as stream:
            while True:
                chunk = stream.read(_CHUNK_SIZE)
                text = decoder.decode(chunk, final=not chunk)
                if not text.isascii():
                    has_utf8 = has_utf8 or bool(re.search("[^\x00-\x7f\udc80-\udcff]", text))
                    if bad_line is None and (bad := re.search("[\udc80-\udcff]", text)):
                        bad_line = lines + text.count("\n", 0, bad.start())
                lines += text.count("\n")
                if not chunk:
                    break
        if bad_line is None:
            return "utf-8"
        if has_utf8:
            raise DataError(f"{self.name}, line {bad_line}: the file is UTF-8 elsewhere but not here; save it as UTF-8")
        logger.warning("%s, line %d: not UTF-8, so the file is read as Windows-1252", self.name, bad_line)
        return "cp1252"


def find_files(paths: Iterable[PathLike]) -> list[Path]:
    """A path is taken literally if it exists, and otherwise as a pattern. Folders are searched in depth."""
    files = []
    for path in (Path(given).expanduser() for given in paths):
        matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
        if not matches:
            raise DataError(f"{path}: no such file or folder")
        for match in matches:
            inside = sorted(file for file in match.rglob("*") if file.is_file() and _is_data(file.relative_to(match)))
            if match.is_dir() and not inside:
                raise DataError(f"{match}: the folder has no data files")
            if not match.is_dir() and not match.is_file():
                raise DataError(f"{match}: expected a regular file, since data is read more than once")
            files += inside or [match]
    return files


def file_source(path: Path, max_record_size: int = MAX_RECORD_SIZE) -> Source:
    return Source(str(path), lambda: path.open("rb"), max_record_size)


def open_sources(files: Iterable[Path], max_record_size: int = MAX_RECORD_SIZE) -> Iterator[Source]:
    """Members of archives are read where they lie, and never extracted."""
    for path in files:
        source = file_source(path, max_record_size)
        if source.first_bytes.startswith(b"PK\x03\x04"):
            yield from _zip_members(path, max_record_size)
        elif source.first_bytes[257:262] == b"ustar":
            yield from _tar_members(path, max_record_size)
        else:
            yield source


def _zip_members(path: Path, max_record_size: int) -> Iterator[Source]:
    with _naming_damage(str(path)), zipfile.ZipFile(path) as archive:
        if "[Content_Types].xml" in archive.namelist():
            raise DataError(f"{path}: this is an Office file; save it as CSV")
        for member in archive.infolist():
            if member.flag_bits & 1:
                raise DataError(f"{path}: the archive is encrypted")
            if not member.is_dir() and _is_data(PurePath(member.filename)):
                opener: Callable[[], Any] = partial(archive.open, member)
                yield Source(f"{path}/{member.filename}", opener, max_record_size)


def _tar_members(path: Path, max_record_size: int) -> Iterator[Source]:
    with _naming_damage(str(path)), tarfile.open(path) as archive:
        for member in archive:
            if member.isfile() and _is_data(PurePath(member.name)):
                opener: Callable[[], Any] = partial(archive.extractfile, member)
                if member.size <= _CHUNK_SIZE:  # Seeking back in a compressed archive starts it over.
                    opener = partial(io.BytesIO, opener().read())
                yield Source(f"{path}/{member.name}", opener, max_record_size)


def _is_data(path: PurePath) -> bool:
    return not any(_NOT_DATA.fullmatch(part) for part in path.parts if part != "..")


@contextmanager
def _naming_damage(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise DataError(f"{name}: cannot be read: {getattr(error, 'strerror', None) or error}") from None
