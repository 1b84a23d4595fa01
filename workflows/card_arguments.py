"""The flags by which a user says what a card may claim."""

from collections.abc import Iterable
from dataclasses import dataclass

from .arguments import ConfigArguments, option
from .errors import UsageError, check_name
from .hub.licences import HUB_LICENCES


@dataclass(kw_only=True)
class CardArguments(ConfigArguments):
    """A card names a source or a licence only if the user does."""

    credit: list[str] | None = option(
        "a public data set that the rows are from, as in squad, for the card; may be repeated", action="append"
    )
    license: str | None = option("for the card: one of the Hub's identifiers, such as apache-2.0")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_credits(self.credit or ())
        if self.license is not None:
            check_name(self.license, HUB_LICENCES, "--license takes one of the Hub's identifiers, or other; it has no")


def check_credits(names: Iterable[str]) -> None:
    """Refuse a value of `--credit` that is no public data set's."""
    for name in names:
        from edgewise.data_builders.formats.catalogue import CREDITS  # Slow to import, so only for a given flag.

        if name not in CREDITS:
            raise UsageError(f"--credit takes one of {', '.join(sorted(CREDITS))}; got {name!r}")
