"""From what a command was given to the rows of a built dataset."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from datasets import Dataset

from edgewise.data_builders.building import build_dataset, count_notes, stream_rows
from edgewise.data_builders.formats.format import SPLIT_NOTE, split_note

from .arguments import ReadingArguments
from .errors import UsageError
from .methods.registry import METHODS

logger = logging.getLogger(__name__)


class DataSource(NamedTuple):
    """Anything that `build_dataset` takes, with the name that messages call it by."""

    data: Any
    name: str

    @classmethod
    def of_files(cls, files: Sequence[str]) -> Self:
        return cls(list(files), ", ".join(files))


def read_rows(source: DataSource, config: Any, arguments: ReadingArguments) -> Dataset:
    """Build the dataset for the config's method, and log what the builder noted."""
    rows = build_dataset(
        config.method,
        source.data,
        config=config,
        format=arguments.format,
        skip_invalid=arguments.skip_invalid,
        num_proc=arguments.num_proc,
        max_record_size=arguments.max_record_size,
    )
    counts = [f"examples: {len(rows):,}"]
    for note, count in sorted(count_notes(rows).items()):
        counts.append(f"{note.replace('_', ' ')}: {count:,}")
    logger.info("%s: %s", source.name, "; ".join(counts))
    return rows


def read_labelled_rows(source: DataSource, config: Any, arguments: ReadingArguments) -> Dataset:
    """As `read_rows`, but an example without labels is refused, or with `--skip_invalid` reported and left out."""
    rows = read_rows(source, config, arguments)
    is_labelled = METHODS[config.method].is_labelled
    unlabelled_ids = {}
    for index, row in enumerate(stream_rows(rows)):
        if not is_labelled(row):
            unlabelled_ids[index] = row["id"]
    if not unlabelled_ids:
        return rows

    if not arguments.skip_invalid or len(unlabelled_ids) == len(rows):
        first_index = min(unlabelled_ids)
        raise UsageError(
            f"{source.name}: {len(unlabelled_ids):,} of {len(rows):,} examples have no answer or labels, starting with "
            f"number {first_index + 1} (id {unlabelled_ids[first_index]}); edgewise predict takes such data"
        )
    for identifier in unlabelled_ids.values():
        logger.warning("skipped %s, id %s: it has no answer or labels", source.name, identifier)
    return rows.select([index for index in range(len(rows)) if index not in unlabelled_ids])


def split_names(rows: Dataset) -> list[str]:
    """The splits that the rows came from, if their file or archive named any."""
    return [note.removeprefix(SPLIT_NOTE) for note in count_notes(rows) if note.startswith(SPLIT_NOTE)]


def of_split(rows: Dataset, split: str | None) -> Dataset:
    """The rows of one split, for a file or an archive that holds several. For None, all of them."""
    names = split_names(rows)
    if split is None:
        if len(names) > 1:
            logger.warning("all of the splits %s are read together; choose one with --split", ", ".join(names))
        return rows
    wanted_note = split_note(split)
    indices = [index for index, notes in enumerate(rows["notes"]) if wanted_note in notes]
    if not indices:
        raise UsageError(f"the data has no split named {split!r}; it names {', '.join(names) or 'none'}")
    return rows.select(indices)
