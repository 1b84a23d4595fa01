"""PDFs are read in a process of their own, so that a crash or a hang of the native parser costs only the one file."""

import atexit
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory
from threading import Lock, Timer

from edgewise.data_builders import DataError

from ...model import Block, DocumentFile, Table

SECONDS = 60
SECONDS_PER_MB = 10

# multiprocessing would run the user's script again, or fork its threads.
_PROGRAM = f"import sys; sys.path = sys.argv[1:]; from {__package__}.reading import serve; serve()"
_LOCK = Lock()


def read(file: DocumentFile) -> Iterator[Block | Table]:
    with _LOCK, TemporaryDirectory() as folder:
        # Given bytes, liteparse would guess their format, and start a system program to convert any but a plain PDF.
        path = Path(folder, "document.pdf")
        path.write_bytes(file.data)
        result = _ask_worker(path, SECONDS + SECONDS_PER_MB * len(file.data) // 1_000_000)
    if isinstance(result, Exception):
        raise result
    file.omissions += result[1]
    yield from result[0]


def _ask_worker(path: Path, seconds: float) -> tuple[list[Block | Table], list[str]] | Exception:
    worker = _worker(os.getpid())
    assert worker.stdin and worker.stdout
    deadline = Timer(seconds, worker.kill)
    deadline.start()
    try:
        pickle.dump(path, worker.stdin)
        worker.stdin.flush()
        return pickle.load(worker.stdout)  # type: ignore[no-any-return]
    except BaseException as error:
        _stop(worker)
        _worker.cache_clear()
        if not isinstance(error, EOFError | OSError | pickle.UnpicklingError):
            raise
        is_late = deadline.finished.wait(0.1)
        return DataError(f"it takes over {seconds} seconds to read" if is_late else "it crashes the PDF parser")
    finally:
        deadline.cancel()


@cache
def _worker(process_id: int) -> Popen[bytes]:
    """A forked process gets one of its own."""
    worker = Popen([sys.executable, "-c", _PROGRAM, *map(str, sys.path)], stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
    atexit.register(_stop, worker)
    return worker


def _stop(worker: Popen[bytes]) -> None:
    worker.kill()
    with suppress(OSError), worker:
        pass  # Leaving it closes its pipes and waits for it.
