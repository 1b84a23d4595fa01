"""The files in an index's folder, for what tantivy's Python interface does not tell or do.

An index is made of segments, each a few files named after its id. `meta.json` lists the segments of the last commit.
"""

import json
import re
import struct
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PATHS_FILE = "paths.json"  # The real paths that the index was made for.
PURGE_MARK = "purge-due"  # It exists from before text is deleted until that text has left the files.

_TANTIVY_MARK = ".managed.json"
_SEGMENT_FILE = re.compile(
    r"(?P<id>[0-9a-f]{32})\.(?:idx|pos|term|store|store\.temp|fast|fieldnorm|(?P<opstamp>\d+)\.del)"
)
_OTHER_FILE = re.compile(
    rf"meta\.json|\.tantivy-(?:meta|writer)\.lock|\.tmp\w{{6}}|{PURGE_MARK}|[0-9a-f]{{16}}-\d+\.(?:vectors|part)"
)
_FOOTER_END = struct.Struct("<II")  # The length of the footer's JSON, and a magic number.
_BLOCK_SIZE = 1 << 20


class Segment(NamedTuple):
    id: str
    deletions: int | None  # The number of the commit that last deleted from it, if any has.


def read_segments(folder: Path) -> list[Segment]:
    """In the order in which a searcher numbers them."""
    segments = []
    for segment in json.loads((folder / "meta.json").read_bytes())["segments"]:
        deletions = segment["deletes"]["opstamp"] if segment["deletes"] else None
        segments.append(Segment(segment["segment_id"].replace("-", ""), deletions))
    return segments


def check_segments(folder: Path) -> None:
    """Raise `ValueError` for a damaged file. tantivy would fail only in the search that reaches the damage, if then."""
    for file, is_used in _segment_files(folder).items():
        if is_used and not _matches_its_checksum(file):
            raise ValueError(f"{file} is damaged")


def remove_unused_segments(folder: Path) -> None:
    """Such as those that a killed run had not committed."""
    for file, is_used in _segment_files(folder).items():
        if not is_used:
            with suppress(PermissionError):  # Windows keeps a file that an open index maps. A later run removes it.
                file.unlink()


def is_index(folder: Path) -> bool:
    has_our_name = re.fullmatch("[0-9a-f]{32}", folder.name) is not None
    return has_our_name and not folder.is_symlink() and (folder / _TANTIVY_MARK).is_file()


def remove_index(folder: Path) -> None:
    """Remove the files that an index is made of, and no others. Those that mark it as an index go last."""
    for file in list(folder.iterdir()):
        if _SEGMENT_FILE.fullmatch(file.name) or _OTHER_FILE.fullmatch(file.name):
            file.unlink()
    for name in (PATHS_FILE, _TANTIVY_MARK):
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()


def _segment_files(folder: Path) -> dict[Path, bool]:
    """Each file of a segment, and whether the last commit uses it."""
    deletions = dict(read_segments(folder))
    files = {}
    for file in folder.iterdir():
        match = _SEGMENT_FILE.fullmatch(file.name)
        if match:
            files[file] = match["id"] in deletions and match["opstamp"] in (None, str(deletions[match["id"]]))
    return files


def _matches_its_checksum(file: Path) -> bool:
    """A segment's file ends in a footer, which holds the CRC-32 of all that comes before it."""
    size = file.stat().st_size
    if size < _FOOTER_END.size:
        return False
    with file.open("rb") as stream:
        stream.seek(size - _FOOTER_END.size)
        footer_size, _ = _FOOTER_END.unpack(stream.read())
        body_size = size - _FOOTER_END.size - footer_size
        if body_size < 0:
            return False
        stream.seek(0)
        checksum = 0
        for start in range(0, body_size, _BLOCK_SIZE):
            checksum = zlib.crc32(stream.read(min(_BLOCK_SIZE, body_size - start)), checksum)
        return bool(json.loads(stream.read(footer_size)).get("crc") == checksum)
