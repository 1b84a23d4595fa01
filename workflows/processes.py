"""Work that is shared between threads, and between the processes which torchrun or accelerate starts.

To predict, the first process reads the data and writes the results, as a lone one would. It deals its batches out
among all, so the others need only the checkpoint.
"""

import atexit
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, TypeVar

import torch
from accelerate import PartialState
from accelerate.utils import broadcast_object_list, gather_object
from torch import nn

from .errors import ToldByFirstProcess, UsageError, describe_failure

Value = TypeVar("Value")

# The others wait while the first builds a large data set. A process that has died is noticed at once all the same.
_TIMEOUT = timedelta(days=1)
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS")
# Below about this much a thread, an operation is over before the threads have met.
_PARAMETERS_PER_THREAD = 500_000


def count_processes() -> int:
    """A cluster may set WORLD_SIZE for a whole job. Only a launcher also sets LOCAL_RANK."""
    return int(os.environ.get("WORLD_SIZE", "1")) if "LOCAL_RANK" in os.environ else 1


def is_first_process() -> bool:
    return count_processes() == 1 or os.environ.get("RANK", "0") == "0"


def local_rank() -> int:
    """This process's number on its machine."""
    return int(os.environ["LOCAL_RANK"]) if count_processes() > 1 else 0


@contextmanager
def threads_for(model: nn.Module) -> Iterator[None]:
    """Run on no more threads than the model can use, unless the user has chosen a number.

    Threads wait for each other at every operation, so too many are far slower.
    """
    num_parameters = 0
    for module in model.modules():
        if not isinstance(module, nn.Embedding):  # Embeddings are only looked up.
            num_parameters += sum(parameter.numel() for parameter in module.parameters(recurse=False))
    default_threads = torch.get_num_threads()  # The physical cores.
    if not any(os.environ.get(name) for name in _THREAD_VARIABLES):
        own_cores = default_threads // int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
        torch.set_num_threads(max(1, min(own_cores, num_parameters // _PARAMETERS_PER_THREAD)))
    try:
        yield
    finally:
        torch.set_num_threads(default_threads)


def on_first_process(work: Callable[[], Value]) -> Value:
    """Give every process the result of work that only the first does, or end them all with its failure."""
    if count_processes() == 1:
        return work()
    outcome = _from_first_process(_attempt(work) if is_first_process() else None)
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
            _from_first_process(None)
        raise
    _from_first_process(None)


def share(work: Callable[[Any], Value], tasks: list[Any]) -> list[Value]:
    """Have each process do some of the tasks. Returns all of their results, in order."""
    _from_first_process(tasks)
    outcomes = _do_own_share(work, tasks)
    for outcome in outcomes:
        if isinstance(outcome, UsageError):
            raise outcome
    return outcomes


def help_first_process(prepare: Callable[[], Callable[[Any], Any]]) -> None:
    """Do a share of the first process's tasks, until it has no more. Failures go to it too, to be told once.

    Args:
        prepare: Returns the function that does a task, as by loading a model.
    """
    _connect()
    work = _attempt(prepare)
    while (tasks := _from_first_process(None)) is not None:
        _do_own_share((lambda task: work) if isinstance(work, UsageError) else work, tasks)


def _connect() -> PartialState:
    """Through gloo on any device, since only plain Python values are sent."""
    if not torch.distributed.is_initialized():
        torch.distributed.init_process_group("gloo", timeout=_TIMEOUT)
        atexit.register(torch.distributed.destroy_process_group)
    return PartialState(cpu=True)


def _from_first_process(value: Any) -> Any:
    """A Trainer's arguments, or `_connect`, have connected the processes by now."""
    with _exchanging():
        return broadcast_object_list([value])[0]


def _do_own_share(work: Callable[[Any], Any], tasks: list[Any]) -> list[Any]:
    """Returns every process's outcomes."""
    with _connect().split_between_processes(tasks) as own_tasks:
        outcomes = [_attempt(work, task) for task in own_tasks]
    with _exchanging():
        all_outcomes: list[Any] = gather_object(outcomes)
    return all_outcomes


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
