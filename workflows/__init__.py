"""What a user does. All of it is reached through the `edgewise` command, and `explain` also from Python."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .report.explanation import explain as explain


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that the command's help imports no torch."""
    if name != "explain":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .report.explanation import explain

    return explain
