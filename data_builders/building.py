"""From plain examples to a `datasets.Dataset` that also holds their structure."""

import json
import logging
import os
import signal
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow
import torch
from datasets import ArrowBasedBuilder, Dataset, DatasetInfo, SplitGenerator
from datasets.exceptions import DatasetGenerationError

from edgewise.modeling.common.inputs import optional_text, plain_values

from .built_rows import check_types, without_local_paths
from .errors import DataError, placed
from .fingerprints import file_digest, fingerprint, rows_digest
from .formats.base.columns import parse_columns
from .formats.base.format import Example, Format
from .formats.base.splits import split_name
from .formats.catalogue import FORMATS, format_named
from .io.sources import MAX_RECORD_SIZE, PathLike
from .reading import ExampleReader, OnInvalid, PlacedExample, ReadingOptions, aliases_file, find_data_files, refuse
from .schemas import schema_of

logger = logging.getLogger(__name__)

_WRITER_BATCH_SIZE = 256  # rows in memory at once; a multi-hop row can be large
_MAX_GROUP_LENGTH = 200_000  # of the rows in memory at once, together; a cloze row can be a book
_CHUNK_SIZE = 64  # rows that go to a process, or come from a selection, at once
_CHUNKS_PER_PROCESS = 2  # in flight, so that a process never waits for its next one
_NOTES_BATCH_SIZE = 1024
_WARNINGS_FILE = "warnings.json"


@dataclass(frozen=True, kw_only=True)
class BuildOptions(ReadingOptions):
    """
    Args:
        skip_invalid: Log each record that cannot be used and go on, instead of raising `DataError`.
        num_proc: Processes that find the structure.
        is_cached: False keeps the rows in memory, and leaves nothing on disk.
        keeps_paths: Leave absolute paths in the paragraphs' `origin`, for rows that are only cited and never shared.
    """

    skip_invalid: bool = False
    num_proc: int = 1
    is_cached: bool = True
    keeps_paths: bool = False


class _RowsBuilder(ArrowBasedBuilder):
    """Caches rows under its `config_name`. `Dataset.from_generator` takes such a name only in recent releases."""

    def __init__(self, make_rows: Callable[[], Iterator[Example]], **options: Any) -> None:
        self._make_rows = make_rows
        super().__init__(dataset_name="edgewise", **options)

    def _info(self) -> DatasetInfo:
        return DatasetInfo()

    def _split_generators(self, dl_manager: Any) -> list[SplitGenerator]:
        return [SplitGenerator("train")]

    def _generate_tables(self) -> Iterator[tuple[int, pyarrow.Table]]:
        schema = self.info.features.arrow_schema
        for index, rows in enumerate(bounded_groups(self._make_rows(), _WRITER_BATCH_SIZE)):
            yield index, pyarrow.Table.from_pylist(rows, schema)


def build_dataset(
    method: str,
    data: PathLike | Iterable[PathLike] | Iterable[Mapping[str, Any]],
    *,
    config: Any = None,
    format: str | None = None,
    columns: Mapping[str, str] | str | None = None,
    aliases: PathLike | None = None,
    skip_invalid: bool = False,
    num_proc: int = 1,
    max_record_size: int = MAX_RECORD_SIZE,
    encoding: str | None = None,
) -> Dataset:
    """Read data and add its structure.

    Args:
        method: `"git"`, `"breakpoint"` or `"mage"`.
        data: Files, folders, archives or patterns; or rows, as a `Dataset`, a `DataFrame` or a list of dicts.
            Rows that were built before are built again where they were edited, or had other settings.
        config: The method's config, for its limits and its way of finding structure.
        format: A format's name, to override what the content suggests.
        columns: For a table in a layout of your own, its field for each of ours, such as `{"question": "query"}`.
        aliases: 2WikiMultihopQA's `id_aliases.json`, if it does not lie beside the data.
        skip_invalid: Log each record that cannot be used and go on, instead of raising `DataError`.
        num_proc: Processes that find the structure.
        max_record_size: The most characters in one record of a file.
        encoding: That of text files which are not Unicode, such as `"cp1252"`.

    Returns:
        A dataset of text and structure, without token ids. It lies on disk, and is reused while the data, the options
        and the code stay the same.

    Example:
        >>> build_dataset("mage", [{"context": "Ana ran. She fell.", "query": "Who fell?"}])[0]["chains"]
        [[[0, 1], [3, 4]]]
    """
    options = BuildOptions(
        format=format,
        columns=parse_columns(columns) if columns else {},
        aliases=aliases,
        skip_invalid=skip_invalid,
        num_proc=num_proc,
        max_record_size=max_record_size,
        encoding=encoding,
    )
    return build_rows(method, data, config or schema_of(method).processor.config_class(), options)


def build_rows(method: str, data: Any, config: Any, options: BuildOptions) -> Dataset:
    """`build_dataset`, with the options that only the commands need."""
    skipped: list[DataError] = []
    on_invalid = skipped.append if options.skip_invalid else refuse
    reader = ExampleReader(method, _formats_for(method), options, on_invalid)

    items = _as_collection(data)
    files = []
    if isinstance(items, list) and all(isinstance(item, str | os.PathLike) for item in items):
        files = find_data_files(items)
        read_examples = partial(reader.read_files, files)
        content_digests = [(file_digest(file.path), file.split) for file in files]
    else:
        read_examples = partial(reader.read_rows, items)
        content_digests = [(rows_digest(items), None)]
    aliases = aliases_file(files, options)
    settings = {name: getattr(config, name) for name in config.structure_settings}
    choices = vars(options) | {"aliases": aliases and file_digest(aliases), "num_proc": None}

    with ExitStack() as cleanup:
        builder = _RowsBuilder(
            lambda: _rows(read_examples(), config, on_invalid, options),
            features=schema_of(method).features,
            config_name=fingerprint(method, content_digests, settings, choices),
            writer_batch_size=_WRITER_BATCH_SIZE,
            cache_dir=None if options.is_cached else cleanup.enter_context(tempfile.TemporaryDirectory()),
        )
        try:
            builder.download_and_prepare()
            dataset: Dataset = builder.as_dataset("train", in_memory=not options.is_cached)
        except DatasetGenerationError as error:
            _log(_skip_messages(skipped))
            raise (error.__cause__ or error) from None
    _log(_remembered(dataset, reader.warnings + _skip_messages(skipped)))
    return dataset


def stream_batches(dataset: Dataset) -> Iterator[Any]:
    """Arrow batches read from the cache file. Through the dataset's memory map, every page read would stay resident."""
    built_split = (dataset.info.splits or {}).get("train")  # Datasets that were joined have none.
    is_whole = dataset._indices is None and built_split is not None and len(dataset) == built_split.num_examples
    if not is_whole or not dataset.cache_files:
        yield from dataset.with_format("arrow").iter(_CHUNK_SIZE)
        return
    for file in dataset.cache_files:
        with pyarrow.OSFile(file["filename"]) as stream:
            yield from pyarrow.ipc.open_stream(stream)


def stream_rows(dataset: Dataset) -> Iterator[Example]:
    """A built dataset's rows, with one batch of them in memory at a time."""
    for batch in stream_batches(dataset):
        yield from batch.to_pylist()


def bounded_groups(rows: Iterable[Example], max_rows: int, multiple_of: int = 1) -> Iterator[list[Example]]:
    """Built rows, `max_rows` at a time. A group of very long ones ends sooner, at a `multiple_of` rows."""
    group: list[Example] = []
    length = 0
    for row in rows:
        group.append(row)
        length += row["length"]
        if len(group) == max_rows or (length >= _MAX_GROUP_LENGTH and len(group) % multiple_of == 0):
            yield group
            group = []
            length = 0
    if group:
        yield group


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
    if isinstance(data, Dataset):
        return data if data.format["type"] is None else data.with_format(None)
    if hasattr(data, "iloc") and hasattr(data, "columns"):  # A DataFrame, which would give its columns' names.
        data = data.to_dict("records")
    if isinstance(data, Mapping):
        raise DataError(f"expected files or rows; got a {type(data).__name__}. Give a list of examples, or one split")
    return [plain_values(item) for item in data]


def _formats_for(method: str) -> tuple[Format, ...]:
    """A method needs no format to start with: each record then goes to its processor as it is."""
    if any(layout.method == method for layout in FORMATS):
        return FORMATS
    any_column = "|".join(schema_of(method).features)
    return (Format(name="records", method=method, fields=(any_column,)),)


def _remembered(dataset: Dataset, warnings: list[str]) -> list[str]:
    """The warnings are kept beside the cached rows, so that a run that builds nothing gives them too."""
    if not dataset.cache_files:
        return warnings
    path = Path(dataset.cache_files[0]["filename"]).with_name(_WARNINGS_FILE)
    if warnings:
        path.write_text(json.dumps(warnings), encoding="utf-8")
    if not path.exists():
        return []
    remembered: list[str] = json.loads(path.read_text(encoding="utf-8"))
    return remembered


def _skip_messages(skipped: list[DataError]) -> list[str]:
    total = [f"invalid records skipped: {len(skipped)}"] if skipped else []
    return [f"skipped {error}" for error in skipped] + total


def _log(warnings: list[str]) -> None:
    for warning in warnings:
        logger.warning("%s", warning)


def _rows(
    examples: Iterator[PlacedExample], config: Any, on_invalid: OnInvalid, options: BuildOptions
) -> Iterator[Example]:
    """The built rows, each with a group, and with an id of its own in its split."""
    ids = _Ids()
    for outcome in _with_structure(examples, config, options):
        if isinstance(outcome, DataError):
            on_invalid(outcome)
            continue
        place, row = outcome
        row["id"] = row["id"] or f"example-{ids.count}"
        row["group"] = row["group"] or row["id"]
        if ids.add(row):
            yield row
        else:
            on_invalid(DataError(f"{place}: field 'id' is {row['id']!r}, which an earlier record has too"))
    if not ids.count:
        raise DataError(f"{options.name or 'the data'} has no usable examples")


class _Ids:
    """The ids so far. In MuSiQue-Full each stands twice, for a question and its unanswerable twin."""

    def __init__(self) -> None:
        self.count = 0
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
        elif not may_have_a_twin or key not in self.answers_awaiting_a_twin:
            return False
        else:
            answers = [self.answers_awaiting_a_twin.pop(key), row["answer"]]
            if answers.count("") != 1 and answers != [None, None]:  # The test file has no labels.
                return False
        self.count += 1
        return True


def _with_structure(
    examples: Iterator[PlacedExample], config: Any, options: BuildOptions
) -> Iterator[PlacedExample | DataError]:
    build_row = partial(_build_row, config, options.keeps_paths)
    num_proc = options.num_proc
    if num_proc <= 1:
        yield from map(build_row, examples)
        return
    window_size = _CHUNKS_PER_PROCESS * _CHUNK_SIZE * num_proc
    with ProcessPoolExecutor(num_proc, initializer=_start_worker) as pool:
        # One window is read while the last is worked on. `pool.map` alone would read the whole input at once.
        previous_window: Iterable[PlacedExample | DataError] = ()
        for window in iter(lambda: list(islice(examples, window_size)), []):
            current_window = pool.map(build_row, window, chunksize=_CHUNK_SIZE)
            yield from previous_window
            previous_window = current_window
        yield from previous_window


def _start_worker() -> None:
    torch.set_num_threads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C the main process ends the pool, with one message.


def _build_row(config: Any, keeps_paths: bool, placed_example: PlacedExample) -> PlacedExample | DataError:
    """An error is returned and not raised, so that it does not end a process's whole chunk."""
    place, example = placed_example
    schema = schema_of(config.method)
    try:
        row = {"source": example.get("source"), "split": example.get("split")}
        row |= schema.processor.add_structure(example, config)
        split = optional_text(row, "split")
        row["split"] = split and split_name(split)
        for name in schema.features:
            if name not in row:
                raise DataError(f"field {name!r} of a built dataset is missing")
        if example.get("format_version") is not None:
            check_types(row, schema.features)
        row = row if keeps_paths else without_local_paths(row)
    except ValueError as error:
        return placed(place, error)
    return PlacedExample(place, {name: row[name] for name in schema.features})
