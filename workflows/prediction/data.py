"""From what a command was given to the rows of a built dataset."""

import logging
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

from datasets import Dataset, IterableDataset, load_dataset

from edgewise.data_builders.building import BuildOptions, build_rows, describe_rows, stream_rows
from edgewise.data_builders.formats.base.columns import parse_columns
from edgewise.data_builders.formats.base.splits import choose_splits, split_name
from edgewise.data_builders.io.decoding import known_encoding
from edgewise.data_builders.io.json_files import is_json
from edgewise.data_builders.io.sources import find_files, open_sources
from edgewise.modeling.common.configuration import ReaderConfig
from edgewise.modeling.common.migrations import FORMAT_VERSION
from edgewise.modeling.common.processing import ReaderProcessor

from ..arguments import STANDARD_INPUT, DatasetArguments, InferenceArguments, ReadingArguments
from ..errors import UsageError, first_line, naming
from ..typedefs import Example

logger = logging.getLogger(__name__)

# Why an example cannot be trained on, or cannot be scored. None if it can.
MissingLabel = Callable[[Example], str | None]


class DataSource(NamedTuple):
    """Anything that `build_dataset` takes, with the name that messages call it by.

    `is_private` marks text that was typed or piped in, of which no copy is kept.
    """

    data: Any
    name: str
    is_private: bool = False

    @classmethod
    def of_files(cls, files: Sequence[str]) -> Self:
        return cls(list(files), ", ".join(files))


class HubDataset:
    """The splits of the data set that `--dataset_name` names."""

    def __init__(self, arguments: DatasetArguments) -> None:
        self.arguments = arguments
        self.splits: dict[str, Dataset] = self._load(split=None)

    def find_split(self, wanted: str) -> str | None:
        """The data set's own name for a split, such as `dev` for `validation`."""
        if wanted in self.splits:
            return wanted
        return next((name for name in self.splits if split_name(name) == split_name(wanted)), None)

    def source(self, wanted: str | None, flag: str) -> DataSource:
        """One split, or a slice such as `test[:100]`. Without a name, the only split. `flag` is for the message."""
        name = self.arguments.dataset_name
        if wanted is not None and re.search(r"[\[+]", wanted):
            return DataSource(self._load(wanted), f"{name} ({wanted})")
        only_split = next(iter(self.splits)) if len(self.splits) == 1 else None
        split = only_split if wanted is None else self.find_split(wanted)
        if split is None:
            lack = "" if wanted is None else f"no split named {wanted!r}, only "
            raise UsageError(f"{name} has {lack}the splits {', '.join(self.splits)}; choose one with {flag}")
        return DataSource(self.splits[split], f"{name} ({split})")

    def _load(self, split: str | None) -> Any:
        name = self.arguments.dataset_name
        revision = self.arguments.dataset_revision
        if revision and Path(str(name)).is_dir():
            raise UsageError(f"--dataset_revision {revision}: {name} is a folder, which has no revisions")
        try:
            return load_dataset(name, self.arguments.dataset_config_name, split=split, revision=revision)
        except Exception as error:  # `datasets` has many kinds for a bad name, split or file, and no common base.
            raise UsageError(f"--dataset_name {name}: cannot be loaded: {first_line(error)}") from None


def read_inference_rows(
    arguments: InferenceArguments, config: ReaderConfig, is_scored: bool = False, keeps_own_columns: bool = False
) -> tuple[Dataset, str]:
    """The rows of the files, of standard input or of the Hub's data set, and what messages call their origin."""
    if arguments.dataset_name:
        source = HubDataset(arguments).source(arguments.split, "--split")
        return read_rows(source, config, arguments, keeps_paths=True, keeps_own_columns=keeps_own_columns), source.name
    with _files_or_standard_input(arguments.files) as source:
        rows = read_rows(source, config, arguments, keeps_paths=True, keeps_own_columns=keeps_own_columns)
    with naming(source.name):
        return of_split(rows, arguments.split, is_scored), source.name


def read_rows(
    source: DataSource,
    config: ReaderConfig,
    arguments: ReadingArguments,
    keeps_paths: bool = False,
    keeps_own_columns: bool = False,
) -> Dataset:
    """Build the dataset for the config's method, and log what the builder noted. `keeps_paths` is for citations."""
    has_file_names = isinstance(source.data, list) and not source.is_private
    options = BuildOptions(
        format=arguments.format,
        columns=parse_columns(arguments.columns) if arguments.columns else {},
        aliases=arguments.aliases,
        encoding=arguments.encoding,
        max_record_size=arguments.max_record_size,
        name=None if has_file_names else source.name,
        skip_invalid=arguments.skip_invalid,
        num_proc=arguments.num_proc,
        keeps_paths=keeps_paths,
        keeps_own_columns=keeps_own_columns,
        is_cached=not source.is_private,
    )
    rows = _built(source.data, source.name, config, options)
    logger.info("%s: %s", source.name, describe_rows(rows))
    return rows


def as_built(examples: Any, config: ReaderConfig) -> Dataset:
    """A script's examples as a built dataset. One that is built already is left as it is, repeated rows included."""
    if isinstance(examples, Dataset) and {"format_version", "length", "id"} <= set(examples.column_names):
        rows = examples if examples.format["type"] is None else examples.with_format(None)
        if set(rows["format_version"][:]) == {FORMAT_VERSION} and None not in rows["id"][:]:
            return rows
    options = BuildOptions(divides_splits=isinstance(examples, str | PathLike))
    return _built(examples, "the data", config, options)


def _built(data: Any, name: str, config: ReaderConfig, options: BuildOptions) -> Dataset:
    """One dataset on disk, even of a stream. Several splits are never joined unasked."""
    rows = build_rows(config.method, list(data) if isinstance(data, IterableDataset) else data, config, options)
    if isinstance(rows, Mapping) and len(rows) > 1:
        raise UsageError(f"{name} has the splits {', '.join(rows)}; give one of them")
    return next(iter(rows.values())) if isinstance(rows, Mapping) else rows


def labelled_rows(rows: Dataset, origin: str, missing_label: MissingLabel, skip_invalid: bool = False) -> Dataset:
    """Refuse an example without labels, or with `skip_invalid` report it and leave it out."""
    faults = {}
    for index, row in enumerate(stream_rows(rows)):
        lack = missing_label(row)
        if lack is not None:
            faults[index] = (row["id"], lack)
    if not faults:
        return rows

    if not skip_invalid or len(faults) == len(rows):
        first_index = min(faults)
        first_id, first_lack = faults[first_index]
        num_alike = sum(lack == first_lack for _, lack in faults.values())
        raise UsageError(
            f"{origin}: {num_alike:,} of {len(rows):,} examples have {first_lack}, starting with "
            f"number {first_index + 1} (id {first_id}); edgewise predict takes such data"
        )
    for identifier, lack in faults.values():
        logger.warning("skipped %s, id %s: it has %s", origin, identifier, lack)
    return rows.select([index for index in range(len(rows)) if index not in faults])


def scoring_options(rows: Dataset, processor: ReaderProcessor) -> dict[str, bool]:
    """The pipeline's options for labelled rows. Where each has an answer, declining can only lose, so it guesses."""
    can_guess = "handle_impossible_answer" in processor.options
    return {"handle_impossible_answer": False} if can_guess and "" not in rows["answer"][:] else {}


def read_texts(arguments: InferenceArguments) -> list[str]:
    """The whole text of each file, or of standard input."""
    texts = []
    with _files_or_standard_input(arguments.files) as data:
        paths, name = ([data.data], data.name) if data.is_private else (find_files(data.data), None)
        encoding = known_encoding(arguments.encoding or "utf-8")
        for source in open_sources(paths, arguments.max_record_size, name, encoding):
            if source.is_columnar or is_json(source):
                raise UsageError(f"{source.name} holds records, which take no --question or --proposition beside them")
            with source.open_text() as stream:
                texts.append(stream.read(source.max_record_size + 1))
            source.check_size(len(texts[-1]), line_number=1)
    return texts


def split_names(rows: Dataset) -> list[str]:
    """The splits that the rows came from, if their file, folder or archive named any."""
    return [name for name in dict.fromkeys(rows["split"][:]) if name]


def of_split(rows: Dataset, split: str | None, is_scored: bool = False) -> Dataset:
    """The rows of one split, for data that holds several. The arguments are as for `choose_splits`."""
    splits = rows["split"][:]
    wanted = choose_splits(splits, split, is_scored)
    indices = [index for index, name in enumerate(splits) if name in wanted]
    chosen = rows if len(indices) == len(rows) else rows.select(indices)
    if split is None and len(split_names(chosen)) > 1 and len(set(chosen["id"])) < len(chosen):
        raise UsageError("the data's splits use the same ids; choose one with --split")
    return chosen


@contextmanager
def _files_or_standard_input(files: tuple[str, ...]) -> Iterator[DataSource]:
    if list(files) != [STANDARD_INPUT]:
        yield DataSource.of_files(files)
        return
    # The builder reads its data more than once, so the stream is copied to a file.
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "standard-input")
        with copy.open("wb") as stream:
            shutil.copyfileobj(sys.stdin.buffer, stream)
        yield DataSource(copy, "standard input", is_private=True)
