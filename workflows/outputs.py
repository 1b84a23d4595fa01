"""Writing that leaves either the whole result or nothing."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .errors import UsageError


@contextmanager
def staging_folder(destination: Path) -> Iterator[Path]:
    """A scratch folder on the same file system as `destination`, from which files can be moved in one step."""
    try:
        destination.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=destination, prefix=".edgewise-")
    except OSError as error:
        raise UsageError(f"{destination}: cannot be written: {error.strerror}") from None
    with scratch:
        yield Path(scratch.name)


@contextmanager
def output_stream(path: str | None) -> Iterator[IO[str]]:
    """Standard output if there is no path."""
    if path is None:
        yield sys.stdout
        return
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise UsageError(f"{path}: expected a regular file to write")
    with staging_folder(target.parent) as scratch:
        with (scratch / target.name).open("w", encoding="utf-8") as stream:
            yield stream
        (scratch / target.name).replace(target)
