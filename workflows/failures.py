"""Failures of the machine, such as a full disk, told in one line whichever library met them."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import UsageError, as_sentence, first_line, is_user_mistake

# safetensors, tokenizers and tantivy are written in Rust. Their errors hold the system's number only as text.
_RUST_ERROR_NUMBER = re.compile(r"(?:\(os error |Os \{ code: )(?P<number>\d+)")
_TORCH_WRITE_FAILURE = re.compile(r"PytorchStreamWriter failed|inline_container\.cc.*unexpected pos")
_TORCH_MEMORY_FAILURE = re.compile(r"out of memory|can't allocate memory")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_ACCESS = (errno.EACCES, errno.EPERM, errno.EROFS)


@contextmanager
def writing(name: str | Path) -> Iterator[None]:
    """Name what was being written, should the system refuse it."""
    try:
        yield
    except BrokenPipeError:
        raise
    except Exception as error:
        number = _error_number(error)
        if number is None or is_user_mistake(error):
            raise
        raise UsageError(f"{name}: cannot be written: {os.strerror(number)}") from None


def describe_library_error(error: BaseException) -> str:
    """The system's own words for a failure, if the library has kept its number, and otherwise the library's."""
    number = _error_number(error)
    return as_sentence(error) if number is None else os.strerror(number)


def was_interrupted(error: BaseException) -> bool:
    """A library may wrap Ctrl-C in an error of its own, as while it is being imported."""
    return any(isinstance(cause, KeyboardInterrupt) for cause in causes_of(error))


def describe_failure(error: BaseException) -> str | None:
    """One line for a failure that the user can mend. None for a fault in the code, which needs its traceback."""
    if is_user_mistake(error):
        return str(error)
    for cause in causes_of(error):
        number = _error_number(cause)
        if number is not None:
            return _describe_system_error(number, getattr(cause, "filename", None))
    if _is_out_of_memory(error):
        return "there is not enough memory; try a smaller batch size, or shorter examples"
    is_missing_package = isinstance(error, ImportError) and not (error.name or "").startswith("edgewise")
    if is_missing_package or isinstance(error, OSError):
        return as_sentence(error)
    return None


def _is_out_of_memory(error: BaseException) -> bool:
    is_from_torch = isinstance(error, RuntimeError) and _TORCH_MEMORY_FAILURE.search(first_line(error)) is not None
    return is_from_torch or isinstance(error, MemoryError)


def causes_of(error: BaseException) -> list[BaseException]:
    """The error, the one that led to it, and so on."""
    causes: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in causes:
        causes.append(cause)
        cause = cause.__cause__ or (None if cause.__suppress_context__ else cause.__context__)
    return causes


def _error_number(error: BaseException) -> int | None:
    if isinstance(error, OSError) and error.errno in errno.errorcode:
        return error.errno
    match = _RUST_ERROR_NUMBER.search(str(error))
    if match:
        return int(match["number"])
    if isinstance(error, RuntimeError) and _TORCH_WRITE_FAILURE.search(str(error)):
        return errno.ENOSPC  # torch.save keeps the number to itself, and this is the usual one.
    return None


def _describe_system_error(number: int, file_name: object) -> str:
    """Our own outputs are named by `writing`, so what fails here is mostly a library's cache or a scratch file."""
    from huggingface_hub.constants import HF_HOME

    cause = os.strerror(number)
    if isinstance(file_name, str | Path):
        is_in_cache = Path(file_name).is_relative_to(HF_HOME) or Path(HF_HOME).is_relative_to(file_name)
        if is_in_cache and number in (*_NO_ROOM, *_NO_ACCESS):
            return f"{file_name}: the cache cannot be kept there ({cause}); set HF_HOME to another folder"
        return f"{file_name}: {cause}"
    if number in _NO_ROOM:
        return f"a file cannot be written: {cause}; make room for the cache (HF_HOME, now {HF_HOME}) and for TMPDIR"
    return cause
