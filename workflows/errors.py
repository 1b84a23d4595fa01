"""Errors that the user can mend, such as a mistake or a full disk. They are told in one line, without a traceback."""

import difflib
import errno
import os
import re
from argparse import ArgumentParser
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from safetensors import SafetensorError

# safetensors, tokenizers and tantivy are written in Rust. Their errors hold the system's number only as text.
_RUST_ERROR_NUMBER = re.compile(r"(?:\(os error |Os \{ code: )(?P<number>\d+)")
_TORCH_WRITE_FAILURE = re.compile(r"PytorchStreamWriter failed|inline_container\.cc.*unexpected pos")
_TORCH_MEMORY_FAILURE = re.compile(r"out of memory|can't allocate memory")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_ACCESS = (errno.EACCES, errno.EPERM, errno.EROFS)


class UsageError(ValueError):
    """A command that cannot be carried out as given. The message says what to do."""

    is_user_mistake = True


class ToldByFirstProcess(UsageError):
    """Ends one of several processes without a message, since the first prints it."""


class PlainParser(ArgumentParser):
    """Raises `UsageError` where argparse would print the usage and exit."""

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def is_user_mistake(error: BaseException) -> bool:
    """Each package, and each checkpoint's own code, has its own class for these. They share only this mark."""
    return hasattr(error, "is_user_mistake")


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]


def as_sentence(error: BaseException) -> str:
    """All of a library's message, on one line."""
    return " ".join(str(error).split()) or type(error).__name__


def check_name(name: str, known_names: Collection[str], complaint: str) -> None:
    """Refuse a name that is not known, and suggest the nearest that is."""
    if name in known_names:
        return
    message = f"{complaint} {name!r}"
    nearest = difflib.get_close_matches(str(name), known_names, n=1)
    if nearest:
        message += f"; did you mean {nearest[0]!r}?"
    raise UsageError(message)


@contextmanager
def naming(origin: str) -> Iterator[None]:
    """Put the files' names in front of a user's mistake that was found after they were read."""
    try:
        yield
    except UsageError:
        raise
    except ValueError as error:
        if not is_user_mistake(error):
            raise
        # A DataLoader passes on its worker's error with the traceback in front of the message.
        message = str(error).rpartition(f"{type(error).__name__}: ")[2].strip()
        raise UsageError(f"{origin}: {message}") from None


@contextmanager
def loading(*names: str) -> Iterator[None]:
    """Give one line in place of the long errors that transformers has for a folder or a repository.

    Args:
        names: What is being loaded. The last that the error mentions is blamed, or else the first.
    """
    try:
        yield
    except (OSError, ValueError, SafetensorError) as error:
        message = str(error)
        mentioned_names = [name for name in names if name in message]
        name = mentioned_names[-1] if mentioned_names else names[0]
        if is_user_mistake(error):
            raise UsageError(message if message.startswith(name) else f"{name}: {message}") from None
        cause = first_line(error)
        if not Path(name).exists():
            cause = f"there is no such folder, and it could not be downloaded from the Hub ({cause})"
        raise UsageError(f"{name}: cannot be loaded: {cause}") from None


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
