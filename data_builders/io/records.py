"""A record: one unit of a file, with its place there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ..errors import DataError, placed


@dataclass(frozen=True)
class Record:
    """
    Args:
        place: The file and the line or row, for messages.
        value: A dict for a table's row. A text format, or a joining of rows, chooses its own type.
        fault: Why the record could not be parsed, where the next ones still can.
    """

    place: str
    value: Any
    fault: str | None = None

    def fields(self) -> dict[str, Any]:
        """The value as named fields. Raises `DataError` if it has none."""
        if self.fault:
            raise DataError(self.fault)
        if not isinstance(self.value, dict):
            raise DataError(f"expected an object with named fields; got {type(self.value).__name__}")
        return self.value

    def get(self, name: str) -> Any:
        """One field, or None. It never raises, so rows can be told apart before they are checked."""
        return self.value.get(name) if isinstance(self.value, dict) else None

    @contextmanager
    def placing(self) -> Iterator[dict[str, Any]]:
        """The fields of one row among an example's several. An error within names this row."""
        try:
            yield self.fields()
        except ValueError as error:
            raise placed(self.place, error) from None


def join_rows(*keys: str) -> Callable[[Iterator[Record]], Iterator[Record]]:
    """Make a function that joins the consecutive rows of one example into one record, whose value is those rows.

    Args:
        keys: The fields that tell examples apart. The first that a row fills in counts. A row that leaves them all
            blank goes on with the example above it, as people fill in sheets.
    """

    def starts_another_example(row: Record, first_row: Record) -> bool:
        for key in keys:
            if row.get(key) is not None:
                return bool(row.get(key) != first_row.get(key))
        return False

    return lambda records: join_rows_until(starts_another_example, records)


def join_rows_until(
    starts_another_example: Callable[[Record, Record], bool], records: Iterator[Record]
) -> Iterator[Record]:
    """Join rows into records. `starts_another_example` gets a row, and the first row of the current example."""
    rows: list[Record] = []
    for row in records:
        if rows and starts_another_example(row, rows[0]):
            yield Record(rows[0].place, rows)
            rows = []
        rows.append(row)
    if rows:
        yield Record(rows[0].place, rows)
