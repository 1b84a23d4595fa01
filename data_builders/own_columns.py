"""The user's own columns, which a built dataset keeps after its method's."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import pyarrow
from datasets import Features, Value

from .formats.base.format import Example

_CONVERSION_ERRORS = (pyarrow.ArrowException, TypeError, ValueError, OverflowError)
# Objects whose keys are data, such as titles, would get a type with a field for every key.
_LONGEST_TYPE = 2_000


def kept_name(name: str, features: Features) -> str:
    """An own column gives way to a built one of the same name."""
    return f"original_{name}" if name in features else name


class OwnColumns:
    """Finds a type for each own column, and makes its arrays. One whose values have no common type holds JSON.

    Args:
        read_groups: Gives the own columns of all the rows, a few rows at a time. It is called twice.
        declared: The features of the dataset that the rows came from, which are kept.
    """

    def __init__(self, read_groups: Callable[[], Iterable[Sequence[Example]]], declared: Features) -> None:
        types: dict[str, pyarrow.DataType | None] = {}
        for rows in read_groups():
            for name in dict.fromkeys(name for row in rows for name in row):
                known_type = types.get(name, pyarrow.null())
                types[name] = None if name in declared else _common_type(known_type, _values_of(name, rows))
        # A type that was widened may not hold the earlier values, as a float does not hold every whole number.
        for rows in read_groups():
            for name, arrow_type in types.items():
                if arrow_type is not None and not _holds(arrow_type, _values_of(name, rows)):
                    types[name] = None

        self.declared = declared
        self.inferred = {name: arrow_type for name, arrow_type in types.items() if arrow_type is not None}
        known = {**Features.from_arrow_schema(pyarrow.schema(self.inferred)), **declared}
        self.features = Features({name: known.get(name, Value("string")) for name in types})

    def arrays(self, rows: Sequence[Example]) -> list[pyarrow.Array]:
        """An array for each of `features`."""
        arrays = []
        for field in self.features.arrow_schema:
            values = _values_of(field.name, rows)
            if field.name in self.declared:
                values = self.declared.encode_column(values, field.name)
            elif field.name not in self.inferred:
                values = [_as_text(value) for value in values]
            arrays.append(pyarrow.array(values, field.type, from_pandas=True))
        return arrays


def _values_of(name: str, rows: Sequence[Example]) -> list[Any]:
    return [row.get(name) for row in rows]


def _common_type(known_type: pyarrow.DataType | None, values: list[Any]) -> pyarrow.DataType | None:
    if known_type is None:
        return None
    with suppress(*_CONVERSION_ERRORS):
        types = (known_type, pyarrow.array(values, from_pandas=True).type)
        schemas = [pyarrow.schema({"column": each}) for each in types]
        common_type = pyarrow.unify_schemas(schemas, promote_options="permissive").field(0).type
        if len(str(common_type)) <= _LONGEST_TYPE:
            return common_type
    return None


def _holds(arrow_type: pyarrow.DataType, values: list[Any]) -> bool:
    """Parquet cannot store an object without fields, and `datasets` has no feature for some of Arrow's types."""
    try:
        pyarrow.array(values, arrow_type, from_pandas=True)
        Features.from_arrow_schema(pyarrow.schema({"column": arrow_type}))
    except _CONVERSION_ERRORS:
        return False
    return "struct<>" not in str(arrow_type)


def _as_text(value: object) -> str | None:
    if value is None:
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return text.encode(errors="backslashreplace").decode()
