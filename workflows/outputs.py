"""Writing that leaves either the whole result or nothing, and that spares the inputs."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from .errors import UsageError
from .escaping import as_json, one_line
from .failures import writing
from .typedefs import Predictions

SCRATCH_PREFIX = ".edgewise-"  # Of everything that we keep in a user's folder only while a command runs.


@contextmanager
def staging_folder(destination: Path) -> Iterator[Path]:
    """A scratch folder on the same file system as `destination`, from which files can be moved in one step."""
    with writing(destination):
        destination.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=destination, prefix=SCRATCH_PREFIX)
    with scratch:
        yield Path(scratch.name)


@contextmanager
def output_stream(path: str | Path | None) -> Iterator[IO[str]]:
    """A stream that replaces the file at `path` once it is complete. Without a path, standard output."""
    if path is None:
        with writing("standard output"):
            yield sys.stdout
            sys.stdout.flush()
        return
    check_output_file(path)
    target = Path(path).resolve()
    with staging_folder(target.parent) as scratch, writing(path):
        staged_file = scratch / target.name
        # Text that could not be decoded is spelled out, as it is in a log.
        with staged_file.open("w", encoding="utf-8", errors="backslashreplace") as stream:
            yield stream
        flush_to_disk(staged_file)
        if target.exists():
            shutil.copymode(target, staged_file)
        staged_file.replace(target)


def flush_to_disk(path: Path) -> None:
    """Before a file takes another's place, since some file systems report a full disk only now."""
    with path.open("r+b") as stream:
        os.fsync(stream.fileno())


def check_output_file(output: str | Path, inputs: Iterable[str | Path | int] = ()) -> None:
    """Refuse to replace what is read-only, is no regular file, or is one of the inputs under any name.

    Args:
        output: The file to write, which need not exist.
        inputs: Paths, or descriptors of open files. They are gone through only if the output exists.
    """
    with writing(output):
        if not Path(output).exists():
            return
    if not Path(output).is_file():
        raise UsageError(f"{output}: expected a regular file to write")
    for path in inputs:
        with suppress(OSError):  # Whoever reads that input reports it.
            if is_same_file(output, path):
                raise UsageError(f"{output}: the output would overwrite the input")
    if not os.access(output, os.W_OK):
        raise UsageError(f"{output}: cannot be written: the file is read-only")


def is_same_file(path: str | Path, other: str | Path | int) -> bool:
    """Whether two names, or a name and a descriptor, lead to one file. Some network drives number every file 0."""
    status = Path(path).stat()
    other_status = os.stat(other)  # noqa: PTH116 (it takes descriptors too)
    if status.st_ino and other_status.st_ino:
        return os.path.samestat(status, other_status)
    return not isinstance(other, int) and Path(path).resolve() == Path(other).resolve()


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Keep other commands from writing to a folder. The system frees the lock if this process is killed.

    The folder is made if need be, and is then taken away again if it is left empty.
    """
    from filelock import FileLock, Timeout

    lock_file = folder / f"{SCRATCH_PREFIX}lock"
    with ExitStack() as cleanup:
        with writing(folder):
            if not folder.exists():
                cleanup.callback(_remove_if_empty, folder)
            folder.mkdir(parents=True, exist_ok=True)
            try:
                cleanup.enter_context(FileLock(lock_file, timeout=0))
            except Timeout:
                raise UsageError(f"{folder}: another run is writing to this folder; wait, or choose another") from None
        cleanup.callback(_remove_lock_file, lock_file)
        yield


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _remove_lock_file(path: Path) -> None:
    with suppress(OSError):  # Windows does not remove a file that is open.
        path.unlink()


def print_json(value: Any) -> None:
    """Print a command's result."""
    print_text(as_json(value, sys.stdout.encoding, indent=2))


def print_text(text: str) -> None:
    with output_stream(None) as stream:
        print(text, file=stream)


def write_json_lines(predictions: Predictions, stream: IO[str]) -> None:
    """Write each result on a line of its own, with its example's id."""
    encoding = getattr(stream, "encoding", None)
    for example, result in predictions:
        record = {"id": example["id"], **result}
        print(as_json(record, encoding), file=stream)


def write_for_terminal(lines: Iterable[str], stream: IO[str]) -> None:
    """Write a paragraph with its control characters spelled out, since a terminal would obey them."""
    for line in lines:
        print(one_line(line), file=stream)
    print(file=stream)
