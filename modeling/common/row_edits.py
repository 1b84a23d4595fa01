"""How a row of a built dataset tells what has been changed in it since it was built.

A row records the settings that it was built with, and under `digests` a digest of each of its parts. Each method's
`add_structure` lets a row pass whose digests and settings still hold. Otherwise it finds again whatever depends on a
changed part, and keeps what the user brought.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from .errors import InputError

_DIGEST_BYTES = 8
_encode = json.JSONEncoder(sort_keys=True, default=str, check_circular=False, separators=(",", ":")).encode


class Edits(NamedTuple):
    """The parts of a row that differ from what was built. For a row without digests, none is known to."""

    parts: frozenset[str]
    are_known: bool

    @property
    def is_intact(self) -> bool:
        """Whether the row is certainly as it was built."""
        return self.are_known and not self.parts

    def touch(self, *parts: str) -> bool:
        """Whether any of these parts is known to have changed."""
        return not self.parts.isdisjoint(parts)


def digest(*values: object) -> str:
    """A short name for values, which is the same after they were stored as JSON or Parquet."""
    return hashlib.blake2b(_encode(values).encode(), digest_size=_DIGEST_BYTES).hexdigest()


def find_edits(row: Mapping[str, Any], digests: Mapping[str, object], settings: Iterable[str]) -> Edits:
    """Compare the digests that a row recorded with those of its parts as they are now.

    Args:
        row: A built row.
        digests: Those of its parts now.
        settings: The columns that say how it was built. Without them its structure would pass for the user's own.
    """
    recorded = row.get("digests")
    if not isinstance(recorded, Mapping):
        return Edits(frozenset(), are_known=False)
    for name in settings:
        if name not in row:
            raise InputError(f"field {name!r} of a built dataset is missing")
    return Edits(frozenset(part for part in digests if digests[part] != recorded.get(part)), are_known=True)


@contextmanager
def reading_column(name: str) -> Iterator[None]:
    """Name the column, if what is read from it has not the shape that the builder gave it."""
    try:
        yield
    except InputError:
        raise
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        raise InputError(f"field {name!r} of a built dataset is damaged or missing: {error}") from None


def cannot_rebuild(cause: str) -> InputError:
    """The refusal of a row that could only be built again by losing or misplacing something of the user's."""
    return InputError(f"this built row cannot be built again: {cause}. Change the raw example, and build that")
