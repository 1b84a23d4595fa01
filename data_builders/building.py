"""From plain examples to a `datasets.Dataset` that also holds their structure."""

import hashlib
import json
import logging
import os
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow
import torch
from datasets import Dataset
from datasets.exceptions import DatasetGenerationError

import edgewise.modeling

from .errors import DataError, placed
from .formats.format import Example
from .io.records import Record
from .io.sources import MAX_RECORD_SIZE, PathLike, find_files, open_sources
from .reading import OnInvalid, read_source, read_table, refuse
from .schemas import schema_of

logger = logging.getLogger(__name__)

PlacedExamples = Iterator[tuple[str, Example]]

_CHUNK = 64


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
    """Read data and add its structure. The result is on disk, and is reused while data, options and code stay the same.

    Args:
        method: `"git"`, `"breakpoint"` or `"mage"`.
        data: Files, folders, archives or patterns; or rows, as a `Dataset` or a list of dicts.
        config: The method's config, for its limits and its way of finding structure.
        format: A format's name, to override what the content suggests.
        skip_invalid: Log each record that cannot be used and go on, instead of raising `DataError`.
        num_proc: Processes that find the structure.
        max_record_size: The most characters in one record of a file.

    Example:
        >>> build_dataset("mage", [{"context": "Ana ran. She fell.", "query": "Who fell?"}])[0]["chains"]
        [[[0, 1], [3, 4]]]
    """
    schema = schema_of(method)
    config = config or schema.processor.config_class()
    items: Any = [data] if isinstance(data, str | os.PathLike) else data if isinstance(data, Dataset) else list(data)
    read: Callable[[OnInvalid], PlacedExamples]
    if isinstance(items, list) and all(isinstance(item, str | os.PathLike) for item in items):
        files = find_files(items)
        read, content = partial(_read_files, files, method, format, max_record_size), list(map(_file_digest, files))
    else:
        read, content = partial(_read_rows, items, method, format), [_rows_digest(items)]
    settings = {name: getattr(config, name) for name in config.structure_settings}
    key = json.dumps([method, content, settings, format, skip_invalid, max_record_size, _code_digest()])

    skipped: list[str] = []
    on_invalid = (lambda error: skipped.append(str(error))) if skip_invalid else refuse
    try:
        dataset = Dataset.from_generator(
            lambda: _rows(read(on_invalid), config, on_invalid, num_proc),
            features=schema.features,
            fingerprint=hashlib.sha256(key.encode()).hexdigest()[:32],
            writer_batch_size=256,
        )
    except DatasetGenerationError as error:
        _log_skipped(skipped)
        raise (error.__cause__ or error) from None
    # Kept beside the cached rows, so that the next run reports them too.
    record = Path(dataset.cache_files[0]["filename"]).with_name("skipped.json")
    if skipped:
        record.write_text(json.dumps(skipped), encoding="utf-8")
    _log_skipped(json.loads(record.read_text(encoding="utf-8")) if record.exists() else [])
    return dataset


def stream_batches(dataset: Dataset) -> Iterator[Any]:
    """Arrow batches read from the cache file. Through the dataset's memory map, every page read would stay resident."""
    is_whole = dataset._indices is None and len(dataset) == dataset.info.splits["train"].num_examples
    if not is_whole:
        yield from dataset.with_format("arrow").iter(_CHUNK)
        return
    for file in dataset.cache_files:
        with pyarrow.OSFile(file["filename"]) as stream:
            yield from pyarrow.ipc.open_stream(stream)


def stream_rows(dataset: Dataset) -> Iterator[Example]:
    return (row for batch in stream_batches(dataset) for row in batch.to_pylist())


def count_notes(dataset: Dataset) -> dict[str, int]:
    """How often the builder met each thing worth knowing, such as an answer that is not in the text."""
    return dict(
        Counter(note for batch in dataset.select_columns("notes").iter(1024) for row in batch["notes"] for note in row)
    )


def _log_skipped(messages: list[str]) -> None:
    for message in messages:
        logger.warning("skipped %s", message)
    if messages:
        logger.warning("invalid records skipped: %d", len(messages))


def _read_files(files: list[Path], method: str, name: str | None, limit: int, on_invalid: OnInvalid) -> PlacedExamples:
    for source in open_sources(files, limit):
        yield from read_source(source, method, name, on_invalid)


def _read_rows(rows: Iterable[Any], method: str, name: str | None, on_invalid: OnInvalid) -> PlacedExamples:
    records = (Record(f"row {index}", row) for index, row in enumerate(rows))
    return read_table(records, "the rows", method, name, on_invalid)


def _rows(examples: PlacedExamples, config: Any, on_invalid: OnInvalid, num_proc: int) -> Iterator[Example]:
    seen: set[str] = set()
    for place, row in _structured(examples, config, num_proc):
        if isinstance(row, DataError):
            on_invalid(row)
            continue
        row["id"] = row["id"] or f"example-{len(seen)}"
        if row["id"] in seen:
            on_invalid(DataError(f"{place}: field 'id' is {row['id']!r}, which an earlier record has too"))
            continue
        seen.add(row["id"])
        yield row | {"group": row["group"] or row["id"]}
    if not seen:
        raise DataError("the data has no usable examples")


def _structured(examples: PlacedExamples, config: Any, num_proc: int) -> Iterator[tuple[str, Example | DataError]]:
    structure = partial(_structure, config)
    if num_proc <= 1:
        yield from map(structure, examples)
        return
    with ProcessPoolExecutor(num_proc, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        # One window is read while the last is worked on. `pool.map` alone would read the whole input at once.
        pending: Iterable[tuple[str, Example | DataError]] = ()
        while window := list(islice(examples, 2 * _CHUNK * num_proc)):
            finished, pending = pending, pool.map(structure, window, chunksize=_CHUNK)
            yield from finished
        yield from pending


def _structure(config: Any, item: tuple[str, Example]) -> tuple[str, Example | DataError]:
    place, example = item
    schema = schema_of(config.method)
    try:
        row = {"source": example.get("source"), **schema.processor.add_structure(example, config)}
        if missing := [name for name in schema.features if name not in row]:
            raise DataError(f"field {missing[0]!r} of a built dataset is missing")
        if example.get("format_version") is not None:
            _check_types(row, schema.features)
    except ValueError as error:
        return place, placed(place, error)
    return place, {name: row[name] for name in schema.features}


def _check_types(row: Example, features: Any) -> None:
    """A built row passes without other checks."""
    for column in features.type:
        try:
            pyarrow.scalar(row[column.name], column.type)
        except (pyarrow.ArrowException, TypeError, OverflowError) as error:
            raise DataError(f"field {column.name!r} of a built dataset is damaged: {error}") from None


def _file_digest(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return f"{path}:{hashlib.file_digest(stream, 'sha256').hexdigest()}"
    except OSError as error:
        raise DataError(f"{path}: cannot be read: {error.strerror}") from None


def _rows_digest(rows: Iterable[Any]) -> str:
    content = hashlib.sha256()
    for row in rows:
        # An object that JSON cannot show gets a name of its own, so that it never meets a stale cache.
        content.update(json.dumps(row, default=lambda _: uuid.uuid4().hex).encode())
    return content.hexdigest()


@cache
def _code_digest() -> str:
    folders = Path(__file__).parent, Path(edgewise.modeling.__file__).parent
    files = sorted(file for folder in folders for file in folder.rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
