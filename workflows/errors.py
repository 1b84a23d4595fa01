from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors import SafetensorError


class UsageError(ValueError):
    """A command that cannot be carried out as given. The message says what to do."""

    is_user_mistake = True  # The command line prints such errors without a traceback.


@contextmanager
def naming(origin: str) -> Iterator[None]:
    """Put the files' names in front of a user's mistake that was found after they were read."""
    try:
        yield
    except ValueError as error:
        if not hasattr(error, "is_user_mistake") or isinstance(error, UsageError):
            raise
        raise UsageError(f"{origin}: {error}") from None


@contextmanager
def loading(*names: str) -> Iterator[None]:
    """One line in place of the long errors that transformers gives for a folder or a repository."""
    try:
        yield
    except (OSError, ValueError, SafetensorError) as error:
        name = next((name for name in reversed(names) if name in str(error)), names[0])
        if hasattr(error, "is_user_mistake"):
            raise UsageError(str(error) if str(error).startswith(name) else f"{name}: {error}") from None
        cause = str(error).strip().partition("\n")[0]
        if not Path(name).exists():
            cause = f"there is no such folder, and it could not be downloaded from the Hub ({cause})"
        raise UsageError(f"{name}: cannot be loaded: {cause}") from None
