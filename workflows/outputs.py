"""Writing that leaves either the whole result or nothing, and that keeps a user's text as text."""

import json
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .errors import UsageError
from .typedefs import Predictions

_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")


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
    """A stream that replaces the file at `path` once it is complete. Without a path, standard output."""
    if path is None:
        yield sys.stdout
        return
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise UsageError(f"{path}: expected a regular file to write")
    with staging_folder(target.parent) as scratch:
        staged_file = scratch / target.name
        with staged_file.open("w", encoding="utf-8") as stream:
            yield stream
        staged_file.replace(target)


def write_json_lines(predictions: Predictions, stream: IO[str]) -> None:
    """Write each result on a line of its own, with its example's id."""
    for example, result in predictions:
        record = {"id": example["id"], **result}
        print(json.dumps(record, ensure_ascii=False), file=stream)


def write_for_terminal(lines: Iterable[str], stream: IO[str]) -> None:
    """Write a paragraph with its control characters spelled out, since a terminal would obey them."""
    for line in lines:
        print(_CONTROL_CHARACTER.sub(_spelled_out, line), file=stream)
    print(file=stream)


def _spelled_out(match: re.Match[str]) -> str:
    return match[0].encode("unicode_escape").decode()
