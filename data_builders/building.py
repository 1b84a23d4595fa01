"""The `datasets` builders, which add each method's structure to text, and ways to go through what they built."""

import json
import logging
import os
import pickle
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import fields, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import IO, Any, ClassVar, NamedTuple

import pyarrow
from datasets import (
    ArrowBasedBuilder,
    Dataset,
    DatasetDict,
    DatasetInfo,
    DownloadManager,
    Features,
    IterableDataset,
    IterableDatasetDict,
    NamedSplit,
    SplitGenerator,
)
from datasets.iterable_dataset import ExamplesIterable
from datasets.utils import tqdm

from edgewise.modeling.common.configuration import ReaderConfig

from .built_rows import BuildOptions as BuildOptions
from .built_rows import built_rows, with_unique_ids
from .errors import DataError
from .fingerprints import fingerprint
from .formats.base.columns import parse_columns
from .formats.base.format import Example
from .inputs import Data, DataPart, data_parts
from .io.sources import MAX_RECORD_SIZE, PathLike
from .own_columns import OwnColumns, kept_name
from .reading import OWN_COLUMNS, DataFile, refuse
from .schemas import schema_of

logger = logging.getLogger(__name__)

_WRITER_BATCH_SIZE = 256  # rows in memory at once; a multi-hop row can be large
_MAX_GROUP_LENGTH = 200_000  # of the rows in memory at once, together; a cloze row can be a book
_SELECTION_BATCH_SIZE = 64
_NOTES_BATCH_SIZE = 1024
_WARNINGS_FILE = "warnings.json"
_DEFAULT_SPLIT = "train"


class _Group(NamedTuple):
    """A few built rows, which wait on disk until all the splits and the types of the own columns are known."""

    splits: list[str | None]
    table: pyarrow.Table
    own_columns: list[Example]


class StructureBuilder(ArrowBasedBuilder):
    """Reads text in any known layout, and adds the structure of the method that a subclass names.

    The rows hold no token ids, so they suit any backbone. They are cached while the data, the settings and the code
    stay the same.

    Args:
        data: Files, folders, archives or patterns; rows, as a `Dataset`, an `IterableDataset`, a `DataFrame` or a list
            of dicts; or a dict of these by split. Without a dict, the splits are those that the files or the rows
            name, if they name several, and otherwise there is only `train`.
        data_files: The same as `data`, under the name that `datasets` has for it.
        data_dir: The folder in which `data_files` lie. Without those, all of it is read.
        config: The model's config, for its limits and its way of finding structure.
        cache_dir: Where the rows are kept, in place of the cache of `datasets`.
        settings: Any of the config's settings, and the options of `build_dataset`, such as `columns`.
    """

    method: ClassVar[str]

    def __init__(
        self,
        data: Data | Mapping[str, Data] | None = None,
        *,
        data_files: Data | Mapping[str, Data] | None = None,
        data_dir: PathLike | None = None,
        config: ReaderConfig | None = None,
        cache_dir: PathLike | None = None,
        **settings: Any,
    ) -> None:
        given = [each for each in (data, data_files) if each is not None]
        if len(given) > 1 or not (given or data_dir):
            raise DataError("give the builder either data_files, data_dir, or rows as its first argument")
        self.parts = data_parts(given[0], data_dir) if given else data_parts(str(data_dir))
        self.options = _take_options(settings)
        self.model_config = self._model_config(config, settings)
        self.built_features = schema_of(self.method).features
        self.warnings: list[str] = []
        self._spool: IO[bytes] | None = None  # Holds the built groups while the splits are prepared.
        super().__init__(
            cache_dir=cache_dir,
            dataset_name="edgewise",
            config_name=self._fingerprint(),
            writer_batch_size=_WRITER_BATCH_SIZE,
        )
        # A Trainer's card takes a builder's name for that of a data set on the Hub, unless it is a file format's.
        self.info.builder_name = "parquet"
        self.info.config_name = "default"
        self.info.dataset_name = None

    def _model_config(self, config: ReaderConfig | None, settings: Mapping[str, Any]) -> ReaderConfig:
        config = config or schema_of(self.method).processor.config_class()
        if getattr(config, "method", None) != self.method:
            raise DataError(f"config must be that of a {self.method} model; got {type(config).__name__}")
        return config.updated(**settings) if settings else config

    def _fingerprint(self) -> str:
        contents = [part.digests(self.options) for part in self.parts]
        settings = {name: getattr(self.model_config, name) for name in self.model_config.structure_settings}
        choices = vars(self.options) | {"aliases": None, "num_proc": None}
        return fingerprint(self.method, contents, settings, choices)

    def _info(self) -> DatasetInfo:
        return DatasetInfo(features=self.built_features)

    def download_and_prepare(
        self, output_dir: PathLike | None = None, *args: Any, num_proc: int | None = None, **kwargs: Any
    ) -> None:
        """As in `datasets`. Data that cannot be used raises `DataError`, which names the file and the line."""
        self.options = replace(self.options, num_proc=num_proc or self.options.num_proc)
        self.warnings = []
        warnings_file = Path(self.cache_dir, _WARNINGS_FILE)
        try:
            with tempfile.TemporaryFile(dir=self._cache_dir_root) as self._spool:
                super().download_and_prepare(output_dir and str(output_dir), *args, **kwargs)
            # The warnings are kept beside the cached rows, so that a run that builds nothing gives them too.
            if output_dir is None and self.warnings:
                warnings_file.write_text(json.dumps(self.warnings), encoding="utf-8")
            elif output_dir is None and warnings_file.exists():
                self.warnings = json.loads(warnings_file.read_text(encoding="utf-8"))
        finally:
            self._spool = None
            _log_and_clear(self.warnings)

    def _split_generators(self, dl_manager: DownloadManager) -> list[SplitGenerator]:
        assert self._spool is not None
        splits: dict[str | None, None] = {}
        for part in self.parts:
            for group in self._build_groups(part):
                pickle.dump(group, self._spool)
                splits |= dict.fromkeys(group.splits)

        declared = Features({name: feature for part in self.parts for name, feature in part.features.items()})
        own_columns = OwnColumns(lambda: (group.own_columns for group in self._spooled_groups()), declared)
        own_features = {kept_name(name, self.built_features): each for name, each in own_columns.features.items()}
        self.info.features = Features({**self.built_features, **own_features})

        is_divided = len(splits) > 1 or self.parts[0].split is not None
        sources_by_split: dict[str, set[str | None]] = defaultdict(set)
        for source in splits:
            sources_by_split[source if is_divided and source else _DEFAULT_SPLIT].add(source)
        return [
            SplitGenerator(split, {"sources": sources, "own_columns": own_columns})
            for split, sources in sources_by_split.items()
        ]

    def _build_groups(self, part: DataPart) -> Iterator[_Group]:
        skipped: list[DataError] = []

        def skip(error: DataError) -> None:
            skipped.append(error)
            self.warnings.append(f"skipped {error}")

        on_invalid = skip if self.options.skip_invalid else refuse
        examples = part.examples(self.method, self.options, on_invalid, self.warnings)
        rows = with_unique_ids(built_rows(examples, self.model_config, self.options, on_invalid), on_invalid)
        progress = tqdm(rows, desc="Adding structure", unit=" examples", leave=False)
        whole_rows = (row.columns | {OWN_COLUMNS: row.own_columns} for row in progress)
        is_empty = True
        for group in bounded_groups(whole_rows, _WRITER_BATCH_SIZE):
            is_empty = False
            splits = [part.split or (row["split"] if self.options.divides_splits else None) for row in group]
            table = pyarrow.Table.from_pylist(group, self.built_features.arrow_schema)
            yield _Group(splits, table, [row[OWN_COLUMNS] for row in group])
        if skipped:
            self.warnings.append(f"invalid records skipped: {len(skipped)}")
        if is_empty:
            raise DataError(f"{self.options.name or part.split or 'the data'} has no usable examples")

    def _spooled_groups(self) -> Iterator[_Group]:
        assert self._spool is not None
        end = self._spool.seek(0, os.SEEK_END)
        self._spool.seek(0)
        while self._spool.tell() < end:
            yield pickle.load(self._spool)

    def _generate_tables(
        self, sources: set[str | None], own_columns: OwnColumns
    ) -> Iterator[tuple[int, pyarrow.Table]]:
        for index, group in enumerate(self._spooled_groups()):
            is_wanted = [split in sources for split in group.splits]
            if any(is_wanted):
                table = group.table if all(is_wanted) else group.table.filter(is_wanted)
                arrays = table.columns + own_columns.arrays(list(compress(group.own_columns, is_wanted)))
                yield index, pyarrow.Table.from_arrays(arrays, schema=self.info.features.arrow_schema)

    def as_streaming_dataset(
        self, split: str | None = None, base_path: str | None = None
    ) -> IterableDataset | IterableDatasetDict:
        """Rows that are built as they are read, with nothing on disk. Their `features` are None, as after a `map`."""
        streams = IterableDatasetDict()
        for part in self._parts_by_split():
            name = part.split or _DEFAULT_SPLIT
            streams[name] = IterableDataset(ExamplesIterable(self._stream, {"part": part}), split=NamedSplit(name))
        if split is not None and str(split) not in streams:
            raise DataError(f"the data has no split named {str(split)!r}; it names {', '.join(streams)}")
        return streams if split is None else streams[str(split)]

    def _parts_by_split(self) -> list[DataPart]:
        """Before any row is read, only the files' names can tell the splits."""
        part = self.parts[0]
        if part.split or not self.options.divides_splits or not any(file.split for file in part.files):
            return self.parts
        files_by_split: dict[str, list[DataFile]] = {}
        for file in part.files:
            files_by_split.setdefault(file.split or _DEFAULT_SPLIT, []).append(file)
        return [DataPart(split, files) for split, files in files_by_split.items()]

    def _stream(self, part: DataPart) -> Iterator[tuple[int, Example]]:
        warnings: list[str] = []
        on_invalid = partial(logger.warning, "skipped %s") if self.options.skip_invalid else refuse
        examples = part.examples(self.method, self.options, on_invalid, warnings)
        schema = self.built_features.arrow_schema
        splits = set()
        for index, row in enumerate(built_rows(examples, self.model_config, self.options, on_invalid)):
            _log_and_clear(warnings)
            splits.add(row.columns["split"])
            if len(splits) > 1 and self.options.divides_splits:
                raise DataError(f"{row.place}: the rows name several splits, which only download_and_prepare divides")
            [columns] = pyarrow.Table.from_pylist([row.columns], schema).to_pylist()
            own_columns = {kept_name(name, self.built_features): each for name, each in row.own_columns.items()}
            yield index, columns | own_columns


class GraphEdgesBuilder(StructureBuilder):
    """Multi-hop questions, with their sentences, the nodes and typed edges of GIT's graph, and their labels' places.

    The arguments are those of `StructureBuilder`. Its settings include `graph_builder`, `edge_finder` and `language`.

    Example:
        >>> builder = GraphEdgesBuilder([{"question": "Who sang?", "context": ["Ana sang. Rui danced."]}])
        >>> builder.download_and_prepare()
        >>> builder.as_dataset("train")[0]["edges"][0]["type"]
        'same-paragraph'
    """

    method = "git"


class BreakpointPropositionsBuilder(StructureBuilder):
    """Stories as sentences, with propositions, a label for each after every sentence, constraints and questions.

    The arguments are those of `StructureBuilder`. Its settings include `language`.
    """

    method = "breakpoint"


class CoreferenceDagBuilder(StructureBuilder):
    """Cloze examples as tokens, with their coreference chains and the edges that MAGE-GRU reads as two DAGs.

    The arguments are those of `StructureBuilder`. Its settings include `linker` and `edge_finder`.
    """

    method = "mage"


BUILDERS = {
    builder.method: builder for builder in (GraphEdgesBuilder, BreakpointPropositionsBuilder, CoreferenceDagBuilder)
}


def _take_options(settings: dict[str, Any]) -> BuildOptions:
    """Remove the options of reading and building from the settings, which leaves the model's."""
    options = {field.name: settings.pop(field.name) for field in fields(BuildOptions) if field.name in settings}
    options["columns"] = parse_columns(options["columns"]) if options.get("columns") else {}
    return replace(BuildOptions(keeps_own_columns=True, divides_splits=True), **options)


def _log_and_clear(warnings: list[str]) -> None:
    while warnings:
        logger.warning("%s", warnings.pop(0))


def build_dataset(
    method: str,
    data: Data | Mapping[str, Data],
    *,
    config: ReaderConfig | None = None,
    format: str | None = None,
    columns: Mapping[str, str] | str | None = None,
    aliases: PathLike | None = None,
    skip_invalid: bool = False,
    num_proc: int = 1,
    max_record_size: int = MAX_RECORD_SIZE,
    encoding: str | None = None,
) -> Dataset | DatasetDict | IterableDataset | IterableDatasetDict:
    """Read data and add its structure, with the method's builder.

    Args:
        method: `"git"`, `"breakpoint"` or `"mage"`.
        data: Files, folders, archives or patterns; rows, as a `Dataset`, an `IterableDataset`, a `DataFrame` or a list
            of dicts; or a dict of these by split. Rows that were built before are built again where they were edited,
            or had other settings.
        config: The model's config, for its limits and its way of finding structure.
        format: A format's name, to override what the content suggests.
        columns: For a table in a layout of your own, its field for each of ours, such as `{"question": "query"}`.
        aliases: 2WikiMultihopQA's `id_aliases.json`, if it does not lie beside the data.
        skip_invalid: Log each record that cannot be used and go on, instead of raising `DataError`.
        num_proc: Processes that find the structure.
        max_record_size: The most characters in one record of a file.
        encoding: That of text files which are not Unicode, such as `"cp1252"`.

    Returns:
        A dataset of text and structure, followed by the columns that were not read. A dict of splits gives a
        `DatasetDict`, and a stream gives a stream. Anything else gives one `Dataset`, with each row's `split`.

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
        keeps_own_columns=True,
    )
    return build_rows(method, data, config, options)


def build_rows(
    method: str, data: Data | Mapping[str, Data], config: ReaderConfig | None, options: BuildOptions
) -> Dataset | DatasetDict | IterableDataset | IterableDatasetDict:
    """`build_dataset`, with the options that only the commands need."""
    if method not in BUILDERS:
        raise DataError(f"there is no method {method!r}; the methods are {', '.join(sorted(BUILDERS))}")
    with ExitStack() as cleanup:
        cache_dir = None if options.is_cached else cleanup.enter_context(tempfile.TemporaryDirectory())
        builder = BUILDERS[method](data, config=config, cache_dir=cache_dir, **vars(options))
        split = None if builder.parts[0].split else _DEFAULT_SPLIT
        if any(isinstance(part.rows, IterableDataset) for part in builder.parts):
            return builder.as_streaming_dataset(split)
        builder.download_and_prepare()
        return builder.as_dataset(split, in_memory=not options.is_cached)


def stream_batches(dataset: Dataset) -> Iterator[pyarrow.RecordBatch | pyarrow.Table]:
    """Arrow batches read from the cache file. Through the dataset's memory map, every page read would stay resident."""
    if not _is_as_on_disk(dataset):
        yield from dataset.with_format("arrow").iter(_SELECTION_BATCH_SIZE)
        return
    for file in dataset.cache_files:
        with pyarrow.OSFile(file["filename"]) as stream:
            yield from pyarrow.ipc.open_stream(stream)


def _is_as_on_disk(dataset: Dataset) -> bool:
    """Choosing rows, and adding, renaming or removing columns, leave the cache files as they were."""
    built_split = (dataset.info.splits or {}).get(str(dataset.split))  # Datasets that were joined have none.
    has_all_rows = dataset._indices is None and built_split is not None and len(dataset) == built_split.num_examples
    blocks = getattr(dataset.data, "blocks", [[dataset.data]])
    if not has_all_rows or not dataset.cache_files or any(len(side_by_side) > 1 for side_by_side in blocks):
        return False
    with pyarrow.OSFile(dataset.cache_files[0]["filename"]) as stream:
        return bool(pyarrow.ipc.open_stream(stream).schema.equals(dataset.data.schema))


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


def describe_rows(dataset: Dataset) -> str:
    """One line that counts a built dataset's examples, its splits and its notes."""
    counts = [f"examples: {len(dataset):,}"]
    counts += [f"split {name}: {count:,}" for name, count in Counter(dataset["split"][:]).items() if name]
    for note, count in sorted(count_notes(dataset).items()):
        counts.append(f"{note.replace('_', ' ')}: {count:,}")
    return "; ".join(counts)
