"""From plain examples to the rows of a built dataset: their structure, their ids, and what they must not share."""

import json
import re
import signal
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple

import pyarrow
import torch
from datasets import Features

from edgewise.modeling.common.configuration import ReaderConfig
from edgewise.modeling.common.edge_finders import EdgeFinder, register_edge_finder, registered_edge_finder
from edgewise.modeling.common.inputs import optional_text

from .errors import DataError, placed
from .formats.base.format import Example
from .formats.base.splits import split_name
from .formats.catalogue import format_named
from .reading import OWN_COLUMNS, OnInvalid, PlacedExample, ReadingOptions
from .schemas import schema_of

_CHUNK_SIZE = 64  # rows that go to a process at once
_CHUNKS_PER_PROCESS = 2  # in flight, so that a process never waits for its next one
_FILE_SCHEME = "file://"
_NUMBERED_ID = re.compile(r"example-\d+")


@dataclass(frozen=True, kw_only=True)
class BuildOptions(ReadingOptions):
    """
    Args:
        skip_invalid: Log each record that cannot be used and go on, instead of raising `DataError`.
        num_proc: Processes that find the structure.
        is_cached: False keeps the rows in memory, and leaves nothing on disk.
        keeps_paths: Leave absolute paths in the paragraphs' `origin`, for rows that are only cited and never shared.
        divides_splits: Data that names several splits is built into these, and not into one.
    """

    skip_invalid: bool = False
    num_proc: int = 1
    is_cached: bool = True
    keeps_paths: bool = False
    divides_splits: bool = False


class BuiltRow(NamedTuple):
    """A row's place in the data, its method's columns, and the user's own."""

    place: str
    columns: Example
    own_columns: Example


def built_rows(
    examples: Iterator[PlacedExample], config: ReaderConfig, options: BuildOptions, on_invalid: OnInvalid
) -> Iterator[BuiltRow]:
    """The examples with their structure, each with an id and a group."""
    for number, outcome in enumerate(_with_structure(examples, config, options)):
        if isinstance(outcome, DataError):
            on_invalid(outcome)
            continue
        row = outcome.columns
        row["id"] = row["id"] or f"example-{number}"
        row["group"] = row["group"] or row["id"]
        yield outcome


def with_unique_ids(rows: Iterable[BuiltRow], on_invalid: OnInvalid) -> Iterator[BuiltRow]:
    """The rows whose id no earlier one of their split has."""
    ids = _Ids()
    for number, row in enumerate(rows):
        if _NUMBERED_ID.fullmatch(row.columns["id"]) and (row.columns["id"], row.columns["split"]) in ids.seen:
            row.columns["id"] = f"example-{number}"  # Datasets that were built apart each count from 0.
        if ids.add(row.columns):
            yield row
        else:
            on_invalid(DataError(f"{row.place}: field 'id' is {row.columns['id']!r}, which an earlier record has too"))


class _Ids:
    """The ids so far. In MuSiQue-Full each stands twice, for a question and its unanswerable twin."""

    def __init__(self) -> None:
        self.seen: set[tuple[str, str | None]] = set()
        self.answers_awaiting_a_twin: dict[tuple[str, str | None], str | None] = {}

    def add(self, row: Example) -> bool:
        """Whether the row's id is free."""
        key = (row["id"], row["split"])
        layout = format_named(row["source"])
        may_have_a_twin = layout is not None and layout.has_unanswerable_twins
        if key not in self.seen:
            self.seen.add(key)
            if may_have_a_twin:
                self.answers_awaiting_a_twin[key] = row["answer"]
            return True
        if not may_have_a_twin or key not in self.answers_awaiting_a_twin:
            return False
        answers = [self.answers_awaiting_a_twin.pop(key), row["answer"]]
        return answers.count("") == 1 or answers == [None, None]  # The test file has no labels.


def _with_structure(
    examples: Iterator[PlacedExample], config: ReaderConfig, options: BuildOptions
) -> Iterator[BuiltRow | DataError]:
    build_row = partial(_build_row, config, options.keeps_paths)
    num_proc = options.num_proc
    if num_proc <= 1:
        yield from map(build_row, examples)
        return
    window_size = _CHUNKS_PER_PROCESS * _CHUNK_SIZE * num_proc
    finder_name = getattr(config, "edge_finder", None)
    edge_finder = registered_edge_finder(finder_name) if finder_name else None
    with ProcessPoolExecutor(num_proc, initializer=_start_worker, initargs=(edge_finder,)) as pool:
        # One window is read while the last is worked on. `pool.map` alone would read the whole input at once.
        previous_window: Iterable[BuiltRow | DataError] = ()
        for window in iter(lambda: list(islice(examples, window_size)), []):
            current_window = pool.map(build_row, window, chunksize=_CHUNK_SIZE)
            yield from previous_window
            previous_window = current_window
        yield from previous_window


def _start_worker(edge_finder: EdgeFinder | None) -> None:
    if edge_finder is not None:  # A process that is spawned, and not forked, starts without it.
        register_edge_finder(edge_finder)
    torch.set_num_threads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C the main process ends the pool, with one message.


def _build_row(config: ReaderConfig, keeps_paths: bool, placed_example: PlacedExample) -> BuiltRow | DataError:
    """An error is returned and not raised, so that it does not end a process's whole chunk."""
    place = placed_example.place
    example = dict(placed_example.example)
    own_columns = example.pop(OWN_COLUMNS, {})
    processor, features = schema_of(config.method)
    try:
        row = {"source": example.get("source"), "split": example.get("split")}
        row |= processor.add_structure(example, config)
        split = optional_text(row, "split")
        row["split"] = split and split_name(split)
        for name in features:
            if name not in row:
                raise DataError(f"field {name!r} of a built dataset is missing")
        if example.get("format_version") is not None:
            _check_types(row, features)
            own_columns = {name: value for name, value in own_columns.items() if name not in features}
        row = row if keeps_paths else without_local_paths(row)
    except ValueError as error:
        return placed(place, error)
    return BuiltRow(place, {name: row[name] for name in features}, own_columns)


def _check_types(row: Example, features: Features) -> None:
    """Name the column of a row built before that no longer has its type."""
    for column in features.type:
        try:
            pyarrow.scalar(row[column.name], column.type)
        except (pyarrow.ArrowException, TypeError, OverflowError) as error:
            raise DataError(f"field {column.name!r} of a built dataset is damaged: {error}") from None


def without_local_paths(row: Example) -> Example:
    """The row with only the file's name where a paragraph's `origin` has an absolute path, since rows are shared."""
    paragraphs = row.get("context")
    if not isinstance(paragraphs, list):
        return row
    return row | {"context": [_with_shareable_origin(paragraph) for paragraph in paragraphs]}


def _with_shareable_origin(paragraph: object) -> object:
    if not isinstance(paragraph, dict) or not paragraph.get("origin"):
        return paragraph
    origin = {}
    for key, value in json.loads(paragraph["origin"]).items():
        origin[key] = PureWindowsPath(value).name if _is_local_path(key, value) else value
    return paragraph | {"origin": json.dumps(origin, ensure_ascii=False)}


def _is_local_path(key: str, value: object) -> bool:
    """An id or a URL may start with a slash too, as `/wiki/Porto` does. It is a path if it starts in a real folder."""
    if not isinstance(value, str):
        return False
    if value.startswith(_FILE_SCHEME) or (not value.startswith("//") and PureWindowsPath(value).is_absolute()):
        return True
    path = PurePosixPath(value)
    if not path.is_absolute():
        return False
    return key == "source" or any(folder == Path(*path.parts[:2]) for folder in Path("/").iterdir())
