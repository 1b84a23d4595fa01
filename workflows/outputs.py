"""Writing that leaves the whole result or nothing, spares the inputs, and lets no text command a terminal."""

import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from .errors import UsageError, writing
from .typedefs import Predictions

SCRATCH_PREFIX = ".edgewise-"  # Of everything that we keep in a user's folder only while a command runs.

# Control characters, line separators, the marks that reorder a line, and the halves that stand for undecodable bytes.
_UNSAFE_CHARACTERS = r"\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_UNSAFE_IN_TEXT = re.compile(rf"[\x00-\x1f{_UNSAFE_CHARACTERS}]")
_UNSAFE_IN_JSON = re.compile(rf"[{_UNSAFE_CHARACTERS}]")  # json.dumps escapes the others.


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


def one_line(text: str) -> str:
    r"""The text with its control characters spelled out, line ends among them.

    Example:
        >>> print(one_line("\x1b[31mred\n"))
        \x1b[31mred\n
    """
    return _UNSAFE_IN_TEXT.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def as_json(value: Any, encoding: str | None, indent: int | None = None) -> str:
    """JSON for a stream of that encoding, with letters as they are where it can take them."""
    takes_any_character = (encoding or "utf-8").lower().startswith("utf")
    text = json.dumps(value, indent=indent, ensure_ascii=not takes_any_character)
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def print_json(value: Any) -> None:
    """Print a command's result."""
    print_text(as_json(value, sys.stdout.encoding, indent=2))


def print_text(text: str) -> None:
    with output_stream(None) as stream:
        print(text, file=stream)


def print_for_terminal(lines: Iterable[str]) -> None:
    """Print at once, spelling out control characters and any that the terminal's encoding lacks."""
    text = "".join(f"{one_line(line)}\n" for line in lines)
    print_text(text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))


def write_json_lines(predictions: Predictions, stream: IO[str]) -> None:
    """Write each result on a line of its own, with its example's id."""
    encoding = getattr(stream, "encoding", None)
    for example, result in predictions:
        record = {"id": example["id"], **result}
        print(as_json(record, encoding), file=stream)
