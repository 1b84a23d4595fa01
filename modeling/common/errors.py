from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

Result = TypeVar("Result")


class InputError(ValueError):
    """An input or a setting that a reader cannot use. The message says which, and what was expected."""

    is_user_mistake = True  # The command line prints such errors without a traceback.


def run_and_name_faulty_example(
    work: Callable[[Sequence[Any]], Result], examples: Sequence[Any], first: int = 0
) -> Result:
    """Run `work` on a batch. If it refuses the batch, try the examples one by one, to say which is at fault."""
    try:
        return work(examples)
    except ValueError as error:
        if not hasattr(error, "is_user_mistake"):  # Not isinstance: remote code has a class of its own for these.
            raise
        if len(examples) > 1:
            for offset, example in enumerate(examples):
                run_and_name_faulty_example(work, [example], first + offset)
            raise
        identifier = examples[0].get("id") if isinstance(examples[0], Mapping) else None
        name = f"example {first}" if identifier is None else f"the example with id {identifier!r}"
        raise type(error)(f"{name}: {error}") from None
