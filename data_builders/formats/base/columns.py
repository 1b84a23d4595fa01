"""The one mechanism behind most layouts, and behind `--columns`: our names for fields, each with a path into a record.

A path is names between dots, as in `metadata.context.title`. It goes into each item of a list, or with a number into
one, so a list of objects and the Hub's object of lists read alike. `a|b` is the first of the two that has a value,
`a+b` joins two texts, and `part_*` is a list of all the fields that are so named.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from ...errors import DataError, excerpt
from ...io.cells import list_cell, text_or_list_cell
from ...io.csv_files import column_name
from ...io.records import Record

Columns = Mapping[str, str]

# In place of a field's name: the path to lists whose every item is an example, as SQuAD's `data.paragraphs.qas`.
EACH = "each"

_ABSENT = object()
_NO_ITEMS = object()  # The path leads into an empty list, so it cannot be told whether the rest of it fits.


class _Matches(dict[str, Any]):
    """The values at a path with a `*`, by what it stands for in each."""


def parse_columns(given: str | Columns) -> dict[str, str]:
    """Read the value of `--columns`.

    Example:
        >>> parse_columns("question=query, context.text=docs.body")
        {'question': 'query', 'context.text': 'docs.body'}
    """
    assignments = given.split(",") if isinstance(given, str) else [f"{name}={path}" for name, path in given.items()]
    columns: dict[str, str] = {}
    for assignment in assignments:
        name, _, path = map(str.strip, assignment.partition("="))
        if not name or not path or name.count(".") > 1:
            raise DataError(
                f"--columns: expected our name=your field, as in question=query,context.text=docs.body; "
                f"got {excerpt(assignment)}"
            )
        if name in columns:
            raise DataError(f"--columns: {name!r} stands twice")
        columns[name] = path
    for name in columns:
        if "." in name and root_of(name) in columns:
            raise DataError(f"--columns: give {root_of(name)!r} either whole or by its parts, such as {name!r}")
    return columns


def root_of(path: str) -> str:
    return path.partition(".")[0]


def roots_of(path: str) -> list[str]:
    """The record's own fields that a path may start from."""
    return [root_of(alternative) for alternative in path.split("|")]


def fields_named(step: str, names: Collection[str]) -> list[str]:
    """Those of a record's names that one step of a path reads."""
    return [*step.split("+"), step, column_name(step), *_starred_names(step, names).values()]


def has_path(fields: Mapping[str, Any], path: str) -> bool:
    """Whether the path exists, if only with a blank. A damaged cell that mentions it counts, and fails when read."""
    for alternative in path.split("|"):
        try:
            value = _follow(fields, alternative.split("."), alternative)
        except DataError:
            value = None if alternative.rpartition(".")[2] in str(list(fields.values())) else _ABSENT
        if value is not _ABSENT and value is not _NO_ITEMS:
            return True
    return False


def value_at(fields: Mapping[str, Any], path: str) -> Any:
    """The value at the end of a path, or None.

    Example:
        >>> value_at({"docs": [{"body": "A."}, {"body": "B."}]}, "passages|docs.body")
        ['A.', 'B.']
    """
    value = _first_value(fields, path)
    return list(value.values()) if isinstance(value, _Matches) else value


def _first_value(fields: Mapping[str, Any], path: str) -> Any:
    for alternative in path.split("|"):
        value = _follow(fields, alternative.split("."), alternative)
        if value is _NO_ITEMS:
            return []
        if value is not _ABSENT and value is not None:
            return value
    return None


def renamed_fields(fields: Mapping[str, Any], columns: Columns) -> dict[str, Any]:
    """The fields that `columns` name and the record has. Names such as `context.title` are parts of one field.

    Example:
        >>> record = {"q": "Who?", "names": ["A", "B"], "bodies": ["a", "b"]}
        >>> renamed_fields(record, {"question": "q", "context.title": "names", "context.text": "bodies"})
        {'question': 'Who?', 'context': [{'title': 'A', 'text': 'a'}, {'title': 'B', 'text': 'b'}]}
    """
    renamed = {}
    parts_by_field: dict[str, dict[str, Any]] = defaultdict(dict)
    for name, path in columns.items():
        value = None if name == EACH else _first_value(fields, path)
        if value is None:
            continue
        field, _, part = name.partition(".")
        if part:
            parts_by_field[field][part] = text_or_list_cell(value, path)
        else:
            renamed[field] = list(value.values()) if isinstance(value, _Matches) else value
    for field, parts in parts_by_field.items():
        renamed[field] = _joined_parts(parts, field)
    return renamed


def nested_records(record: Record, path: str | None) -> Iterator[Record]:
    """A record for each item of the lists along a path. It has its own fields, and those of the objects around it."""
    if not path or record.fault:
        yield record
        return
    name, _, rest_of_path = path.partition(".")
    try:
        fields = record.fields()
        items = objects_in(value_at(fields, name), name)
    except DataError as error:
        yield Record(record.place, None, fault=str(error))
        return
    outer_fields = {key: value for key, value in fields.items() if key not in (name, column_name(name))}
    separator = "." if record.place.endswith("]") else ", "
    for index, item in enumerate(items):
        inner = replace(record, place=f"{record.place}{separator}{name}[{index}]", value=outer_fields | item)
        yield from nested_records(inner, rest_of_path)


def objects_in(value: Any, field: str) -> list[dict[str, Any]]:
    """A list of objects, which the Hub keeps as an object of lists, a sheet as text, and others by their ids."""
    value = list_cell(value, field)
    if _has_only_objects(value):
        return [{"id": key} | item for key, item in value.items()]
    if isinstance(value, dict) and all(isinstance(column, list) for column in value.values()):
        if len(set(map(len, value.values()))) > 1:
            raise DataError(f"field {field!r} has lists of different lengths for {' and '.join(value)}")
        return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        shown = "nothing" if value is None else excerpt(str(value))
        raise DataError(f"field {field!r} must be a list of objects; got {shown}")
    return value


def rows_of_frame(record: Record) -> Iterator[Record]:
    """Undo what `DataFrame.to_json` does by default: an object for each column, from each row's number to its cell."""
    columns = list(record.value.values()) if isinstance(record.value, dict) and not record.fault else []
    numbers = columns[0].keys() if columns and isinstance(columns[0], dict) else None
    is_frame = (
        bool(numbers)
        and all(isinstance(column, dict) and column.keys() == numbers for column in columns)
        and all(str(number).isdecimal() for number in columns[0])
    )
    if not is_frame:
        yield record
        return
    for number in columns[0]:
        yield Record(f"{record.place}, row {number}", {name: cells[number] for name, cells in record.value.items()})


def keyed_rows(record: Record, known_fields: Collection[str]) -> Iterator[Record]:
    """The rows of an object that holds each under its number or its id, as `to_json(orient="index")` writes them."""
    rows = record.value
    if record.fault or not _has_only_objects(rows) or not _are_rows(rows, known_fields):
        yield record
        return
    for key, row in zip(rows, objects_in(rows, "rows"), strict=True):
        yield Record(f"{record.place}, row {key}", row)


def _are_rows(objects: Mapping[str, dict[str, Any]], known_fields: Collection[str]) -> bool:
    """Rows share a field, unlike the parts of one record, such as `input` and `output`."""
    if any(key in known_fields for key in objects):
        return False
    counts = Counter(name for item in objects.values() for name in item if name in known_fields)
    are_numbered = all(str(key).isdecimal() for key in objects)
    return max(counts.values(), default=0) >= (1 if are_numbered else 2)


def _has_only_objects(value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and all(isinstance(item, dict) for item in value.values())


def unflattened(record: Record, known_fields: Collection[str]) -> Record:
    """Undo what `json_normalize` and `Dataset.flatten` do: columns such as `answers.text` become parts of one field."""
    if record.fault or not isinstance(record.value, dict):
        return record
    flattened_names = []
    for name in record.value:
        if "." in str(name) and root_of(name) in known_fields and root_of(name) not in record.value:
            flattened_names.append(name)
    if not flattened_names:
        return record

    fields = dict(record.value)
    # Deeper names come last, and only into objects, so that `a.b.c` beside `a.b` loses nothing but a blank.
    for name in sorted(flattened_names, key=lambda name: name.count(".")):
        *outer_names, last_name = name.split(".")
        holder = fields
        for outer_name in outer_names:
            if holder.get(outer_name) is None:
                holder[outer_name] = {}
            holder = holder[outer_name]
            if not isinstance(holder, dict):
                return replace(record, fault=f"the column {name!r} is part of another column that has a value")
        try:
            holder[last_name] = text_or_list_cell(fields.pop(name), name)
        except DataError as error:
            return replace(record, fault=str(error))
    return replace(record, value=fields)


def _follow(value: Any, steps: list[str], path: str) -> Any:
    if not steps:
        return value
    value = text_or_list_cell(value, root_of(path))
    step = steps[0]
    if isinstance(value, Mapping):
        return _follow_in_object(value, steps, path)
    if not isinstance(value, list | tuple):
        return _ABSENT
    if step.isdecimal():
        return _follow(value[int(step)], steps[1:], path) if int(step) < len(value) else _ABSENT
    if not value:
        return _NO_ITEMS

    found = [_follow(item, steps, path) if isinstance(item, Mapping) else _ABSENT for item in value]
    if all(item is _ABSENT for item in found):
        return _ABSENT
    return [None if item is _ABSENT or item is _NO_ITEMS else item for item in found]


def _follow_in_object(value: Mapping[str, Any], steps: list[str], path: str) -> Any:
    step, *rest = steps
    for name in (step, column_name(step)):  # A sheet's headers are kept in lower case.
        if name in value:
            return _follow(value[name], rest, path)
    if "+" in step:
        parts = [_follow(value, [name, *rest], path) for name in step.split("+")]
        if any(part is _ABSENT for part in parts):
            return _ABSENT
        if any(isinstance(part, list | dict) for part in parts):
            raise DataError(f"--columns: {step!r} can join texts and numbers, but not lists or objects")
        return ": ".join(str(part) for part in parts if part not in (None, ""))

    found = {star: _follow(value[name], rest, path) for star, name in _starred_names(step, value).items()}
    present = {star: item for star, item in found.items() if item is not _ABSENT and item is not _NO_ITEMS}
    return _Matches(present) or _ABSENT


def _starred_names(step: str, names: Collection[str]) -> dict[str, str]:
    """The names that fit a step with a `*`, by what it stands for. Numbers are put in order."""
    start, star, end = step.partition("*")
    if not star:
        return {}
    pattern = re.compile(f"{re.escape(start)}(.+){re.escape(end)}", re.IGNORECASE)
    found = {match[1]: name for name in names if (match := pattern.fullmatch(str(name)))}
    numbers = sorted(filter(str.isdecimal, found), key=int)
    return {number: found[number] for number in numbers} | found


def _joined_parts(parts: dict[str, Any], field: str) -> list[dict[str, Any]]:
    """Lists give an object for each of their items. A single value beside them, as a title may be, goes into all.

    Paths with a `*` are matched by what it stands for, and a title without a text is no paragraph.
    """
    starred = {name: value for name, value in parts.items() if isinstance(value, _Matches)}
    stars = starred.get("text") or dict.fromkeys(star for matches in starred.values() for star in matches)
    parts = parts | {name: [matches.get(star) for star in stars] for name, matches in starred.items()}
    lists = {name: value for name, value in parts.items() if isinstance(value, list)}
    if not lists:
        return [parts]
    return [parts | item for item in objects_in(lists, field)]
