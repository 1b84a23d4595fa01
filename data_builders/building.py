"""From plain examples to a `datasets.Dataset` that also holds their structure."""

import json
import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow
import torch
from datasets import Dataset, Features
from datasets.exceptions import DatasetGenerationError

from .errors import DataError, placed
from .fingerprints import file_digest, fingerprint, rows_digest
from .formats.format import Example
from .io.sources import MAX_RECORD_SIZE, PathLike, find_files
from .reading import ExampleReader, OnInvalid, PlacedExample, refuse
from .schemas import schema_of

logger = logging.getLogger(__name__)

_WRITER_BATCH_SIZE = 256  # rows in memory at once; a multi-hop row can be large
_CHUNK_SIZE = 64  # rows that go to a process, or come from a selection, at once
_CHUNKS_PER_PROCESS = 2  # in flight, so that a process never waits for its next one
_NOTES_BATCH_SIZE = 1024
_SKIPPED_FILE = "skipped.json"


def build_dataset(
    method: str,
    data: PathLike | Iterable[PathLike] | Iterable[Mapping[str, Any]],
    *,
    config: Any = None,
    format: str | None = None,
    skip_invalid: bool = False,
    num_proc: int = 1,
    max_record_size: int = MAX_RECORD_SIZE,
) -> Dataset:
    """Read data and add its structure.

    Args:
        method: `"git"`, `"breakpoint"` or `"mage"`.
        data: Files, folders, archives or patterns; or rows, as a `Dataset` or a list of dicts.
        config: The method's config, for its limits and its way of finding structure.
        format: A format's name, to override what the content suggests.
        skip_invalid: Log each record that cannot be used and go on, instead of raising `DataError`.
        num_proc: Processes that find the structure.
        max_record_size: The most characters in one record of a file.

    Returns:
        A dataset of text and structure, without token ids. It lies on disk, and is reused while the data, the options
        and the code stay the same.

    Example:
        >>> build_dataset("mage", [{"context": "Ana ran. She fell.", "query": "Who fell?"}])[0]["chains"]
        [[[0, 1], [3, 4]]]
    """
    schema = schema_of(method)
    config = config or schema.processor.config_class()
    skipped: list[DataError] = []
    on_invalid = skipped.append if skip_invalid else refuse
    reader = ExampleReader(method, format, on_invalid)

    items = _as_collection(data)
    if isinstance(items, list) and all(isinstance(item, str | os.PathLike) for item in items):
        files = find_files(items)
        read_examples = partial(reader.read_files, files, max_record_size)
        content_digests = [file_digest(file) for file in files]
    else:
        read_examples = partial(reader.read_rows, items)
        content_digests = [rows_digest(items)]
    settings = {name: getattr(config, name) for name in config.structure_settings}

    try:
        dataset = Dataset.from_generator(
            lambda: _rows(read_examples(), config, on_invalid, num_proc),
            features=schema.features,
            fingerprint=fingerprint(method, content_digests, settings, format, skip_invalid, max_record_size),
            writer_batch_size=_WRITER_BATCH_SIZE,
        )
    except DatasetGenerationError as error:
        _log_skipped([str(skipped_error) for skipped_error in skipped])
        raise (error.__cause__ or error) from None
    _log_skipped(_remember_skipped(dataset, skipped))
    return dataset


def stream_batches(dataset: Dataset) -> Iterator[Any]:
    """Arrow batches read from the cache file. Through the dataset's memory map, every page read would stay resident."""
    is_whole = dataset._indices is None and len(dataset) == dataset.info.splits["train"].num_examples
    if not is_whole:
        yield from dataset.with_format("arrow").iter(_CHUNK_SIZE)
        return
    for file in dataset.cache_files:
        with pyarrow.OSFile(file["filename"]) as stream:
            yield from pyarrow.ipc.open_stream(stream)


def stream_rows(dataset: Dataset) -> Iterator[Example]:
    """A built dataset's rows, with one batch of them in memory at a time."""
    for batch in stream_batches(dataset):
        yield from batch.to_pylist()


def count_notes(dataset: Dataset) -> dict[str, int]:
    """How often the builder met each thing worth knowing, such as an answer that is not in the text."""
    counts: Counter[str] = Counter()
    for batch in dataset.select_columns("notes").iter(_NOTES_BATCH_SIZE):
        for notes in batch["notes"]:
            counts.update(notes)
    return dict(counts)


def _as_collection(data: Any) -> Any:
    """Paths or rows that can be gone through twice: for the fingerprint, and to build."""
    if isinstance(data, str | os.PathLike):
        return [data]
    return data if isinstance(data, Dataset) else list(data)


def _remember_skipped(dataset: Dataset, skipped: list[DataError]) -> list[str]:
    """The messages are kept beside the cached rows, so that a run that builds nothing reports them too."""
    path = Path(dataset.cache_files[0]["filename"]).with_name(_SKIPPED_FILE)
    if skipped:
        path.write_text(json.dumps([str(error) for error in skipped]), encoding="utf-8")
    if not path.exists():
        return []
    messages: list[str] = json.loads(path.read_text(encoding="utf-8"))
    return messages


def _log_skipped(messages: list[str]) -> None:
    for message in messages:
        logger.warning("skipped %s", message)
    if messages:
        logger.warning("invalid records skipped: %d", len(messages))


def _rows(examples: Iterator[PlacedExample], config: Any, on_invalid: OnInvalid, num_proc: int) -> Iterator[Example]:
    """The built rows, each with an id of its own and a group."""
    seen_ids: set[str] = set()
    for outcome in _build_rows(examples, config, num_proc):
        if isinstance(outcome, DataError):
            on_invalid(outcome)
            continue
        place, row = outcome
        row["id"] = row["id"] or f"example-{len(seen_ids)}"
        row["group"] = row["group"] or row["id"]
        if row["id"] in seen_ids:
            on_invalid(DataError(f"{place}: field 'id' is {row['id']!r}, which an earlier record has too"))
            continue
        seen_ids.add(row["id"])
        yield row
    if not seen_ids:
        raise DataError("the data has no usable examples")


def _build_rows(examples: Iterator[PlacedExample], config: Any, num_proc: int) -> Iterator[PlacedExample | DataError]:
    build_row = partial(_build_row, config)
    if num_proc <= 1:
        yield from map(build_row, examples)
        return
    window_size = _CHUNKS_PER_PROCESS * _CHUNK_SIZE * num_proc
    with ProcessPoolExecutor(num_proc, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        # One window is read while the last is worked on. `pool.map` alone would read the whole input at once.
        previous_window: Iterable[PlacedExample | DataError] = ()
        for window in iter(lambda: list(islice(examples, window_size)), []):
            current_window = pool.map(build_row, window, chunksize=_CHUNK_SIZE)
            yield from previous_window
            previous_window = current_window
        yield from previous_window


def _build_row(config: Any, placed_example: PlacedExample) -> PlacedExample | DataError:
    """An error is returned and not raised, so that it does not end a process's whole chunk."""
    place, example = placed_example
    schema = schema_of(config.method)
    try:
        row = {"source": example.get("source"), **schema.processor.add_structure(example, config)}
        for name in schema.features:
            if name not in row:
                raise DataError(f"field {name!r} of a built dataset is missing")
        if example.get("format_version") is not None:
            _check_types(row, schema.features)
    except ValueError as error:
        return placed(place, error)
    return PlacedExample(place, {name: row[name] for name in schema.features})


def _check_types(row: Example, features: Features) -> None:
    """A row that was built before passes the processor unchecked."""
    for column in features.type:
        try:
            pyarrow.scalar(row[column.name], column.type)
        except (pyarrow.ArrowException, TypeError, OverflowError) as error:
            raise DataError(f"field {column.name!r} of a built dataset is damaged: {error}") from None
