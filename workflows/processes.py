"""Work that is shared between the processes which torchrun or accelerate starts.

To predict, the first process reads the data and writes the results, as a lone one would. It deals its batches out
among all, so the others need only the checkpoint.
"""

import atexit
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, TypeVar

import torch.distributed as distributed

from .errors import ToldByFirstProcess, UsageError, describe_failure

Value = TypeVar("Value")

# The others wait while the first builds a large data set. A process that has died is noticed at once all the same.
_PATIENCE = timedelta(days=1)


def count_processes() -> int:
    """A cluster may set WORLD_SIZE for a whole job. Only a launcher also sets LOCAL_RANK."""
    return int(os.environ.get("WORLD_SIZE", "1")) if "LOCAL_RANK" in os.environ else 1


def is_first_process() -> bool:
    return count_processes() == 1 or os.environ.get("RANK", "0") == "0"


def local_rank() -> int:
    """This process's number on its machine."""
    return int(os.environ["LOCAL_RANK"]) if count_processes() > 1 else 0


def on_first_process(work: Callable[[], Value]) -> Value:
    """Give every process the result of work that only the first does, or end them all with its failure."""
    if count_processes() == 1:
        return work()
    outcomes: list[Any] = [_attempt(work) if is_first_process() else None]
    with _exchanging():
        distributed.broadcast_object_list(outcomes)
    [outcome] = outcomes
    if isinstance(outcome, UsageError):
        raise outcome if is_first_process() else ToldByFirstProcess
    result: Value = outcome
    return result


@contextmanager
def leading() -> Iterator[None]:
    """For the first process. Within this, the others are in `help_first_process`, waiting for it to `share`."""
    if count_processes() == 1:
        yield
        return
    _connect()
    try:
        yield
    except Exception:  # Not Ctrl-C, which reaches the others too, and may find them in the middle of an exchange.
        with suppress(UsageError):
            _deal([None] * count_processes())
        raise
    _deal([None] * count_processes())


def share(work: Callable[[Any], Value], parts: Sequence[Any]) -> list[Value]:
    """Do the first of `parts` here, and have each other process do one. Returns their results in order."""
    _deal(parts)
    outcomes: list[Any] = [None] * count_processes()
    try:
        first_result = work(parts[0])
    finally:
        with _exchanging():
            distributed.gather_object(None, outcomes)
    for outcome in outcomes:
        if isinstance(outcome, UsageError):
            raise outcome
    return [first_result, *outcomes[1:]]


def help_first_process(prepare: Callable[[], Callable[[Any], Any]]) -> None:
    """Do the parts that the first process deals out, until it has no more. Failures go to it too, to be told once.

    Args:
        prepare: Returns the function that does a part, as by loading a model.
    """
    _connect()
    work = _attempt(prepare)
    while True:
        part = _deal(None)
        if part is None:
            return
        outcome = work if isinstance(work, UsageError) else _attempt(work, part)
        with _exchanging():
            distributed.gather_object(outcome)


def _connect() -> None:
    """Through gloo on any device, since only plain Python values are sent."""
    if not distributed.is_initialized():
        distributed.init_process_group("gloo", timeout=_PATIENCE)
        atexit.register(distributed.destroy_process_group)


def _deal(parts: Sequence[Any] | None) -> Any:
    received: list[Any] = [None]
    with _exchanging():
        distributed.scatter_object_list(received, None if parts is None else list(parts))
    return received[0]


def _attempt(work: Callable[..., Value], *arguments: Any) -> Value | UsageError:
    """A failure is returned, so that it can be sent to another process."""
    try:
        return work(*arguments)
    except Exception as error:
        message = describe_failure(error)
        if message is None:
            raise
        return UsageError(message)


@contextmanager
def _exchanging() -> Iterator[None]:
    try:
        yield
    except RuntimeError:
        raise UsageError("another of the launched processes has stopped") from None
