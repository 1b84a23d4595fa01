"""The errors that a user can mend, and the way to say which example caused one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import torch
from torch import Tensor

Result = TypeVar("Result")


class InputError(ValueError):
    """An input or a setting that a reader cannot use. The message says which, and what was expected."""

    is_user_mistake = True  # The command line prints such errors without a traceback.


class DownloadError(Exception):
    """A ready-made reader's backbone could not be fetched. The message names it, and says how to download it.

    It is no `OSError`, because `pipeline` answers those by trying again and then printing both tracebacks.
    """

    is_user_mistake = True


def is_user_mistake(error: Exception) -> bool:
    """`isinstance` would not do: each copy of a checkpoint's remote code has error classes of its own."""
    return hasattr(error, "is_user_mistake")


def check_finite(*scores: Tensor | float) -> None:
    """Refuse to make a result from probabilities that are NaN or infinite, since their ranking means nothing."""
    if not all(torch.as_tensor(score).isfinite().all() for score in scores):
        raise InputError(
            "the model gave a score that is not finite, so it has no result: either its weights have diverged, or its "
            "states overflowed in float16, which bfloat16 and float32 avoid"
        )


@contextmanager
def naming_example(example: object, position: int) -> Iterator[None]:
    """Put the example's id, or else its position, in front of a user's mistake."""
    try:
        yield
    except ValueError as error:
        if not is_user_mistake(error):
            raise
        identifier = example.get("id") if isinstance(example, Mapping) else None
        name = f"example {position}" if identifier is None else f"the example with id {identifier!r}"
        raise type(error)(f"{name}: {error}") from None


def run_and_name_faulty_example(
    work: Callable[[Sequence[Any]], Result], examples: Sequence[Any], first: int = 0
) -> Result:
    """Run `work` on a batch. If it refuses the batch, try the examples one by one, to say which is at fault.

    Args:
        work: Takes a batch of examples.
        examples: The batch.
        first: The position of the batch's first example among all of the user's.
    """
    if len(examples) == 1:
        with naming_example(examples[0], first):
            return work(examples)
    try:
        return work(examples)
    except ValueError as error:
        if is_user_mistake(error):
            for position, example in enumerate(examples, first):
                with naming_example(example, position):
                    work([example])
        raise
