"""The rows that a command's flags ask for."""

import logging
import random
from argparse import Namespace
from collections import Counter
from typing import Any

from datasets import Dataset, concatenate_datasets, load_dataset

from edgewise.data_builders.building import build_dataset, count_notes, stream_rows
from edgewise.data_builders.formats.format import SPLIT_NOTE, split_note

from .errors import UsageError
from .methods.method import Method

logger = logging.getLogger(__name__)


def read_rows(data: Any, name: str, config: Any, arguments: Namespace) -> Dataset:
    options = {
        option: getattr(arguments, option) for option in ("format", "skip_invalid", "num_proc", "max_record_size")
    }
    rows = build_dataset(config.method, data, config=config, **options)
    notes = "".join(f"; {note.replace('_', ' ')}: {count:,}" for note, count in sorted(count_notes(rows).items()))
    logger.info("%s: examples: %s%s", name, f"{len(rows):,}", notes)
    return rows


def read_labelled_rows(data: Any, name: str, method: Method, config: Any, arguments: Namespace) -> Dataset:
    rows = read_rows(data, name, config, arguments)
    unlabelled = {index: row["id"] for index, row in enumerate(stream_rows(rows)) if not method.is_labelled(row)}
    if unlabelled and (not arguments.skip_invalid or len(unlabelled) == len(rows)):
        raise UsageError(
            f"{name}: {len(unlabelled):,} of {len(rows):,} examples have no answer or labels, starting with number "
            f"{min(unlabelled) + 1} (id {unlabelled[min(unlabelled)]}); edgewise predict takes such data"
        )
    for identifier in unlabelled.values():
        logger.warning("skipped %s, id %s: it has no answer or labels", name, identifier)
    return rows.select([index for index in range(len(rows)) if index not in unlabelled]) if unlabelled else rows


def training_rows(method: Method, config: Any, arguments: Namespace) -> tuple[Dataset, Dataset | None]:
    """Rows to train on and to validate on. Extra examples are made after the split, from the first alone."""
    given = _hub_splits(arguments) if arguments.dataset_name and not arguments.train_file else {}
    for split, files in [("train", arguments.train_file), ("validation", arguments.validation_file)]:
        if files:
            given[split] = files, ", ".join(map(str, files)) if isinstance(files[0], str) else "generated stories"
    if "train" not in given:
        raise UsageError("there is no training data: give --train_file or --dataset_name")
    built = {split: read_labelled_rows(data, name, method, config, arguments) for split, (data, name) in given.items()}
    train, validation = built["train"], built.get("validation")
    if len(splits := _splits(train)) > 1:
        logger.info("the training data holds several splits: training on train alone")
        if validation is None and "validation" in splits:
            validation = of_split(train, "validation")
        train = of_split(train, "train")
    if validation is not None and len(_splits(validation)) > 1:
        validation = of_split(validation, "validation")
    # Not --seed, so that runs which differ in it are compared on the same rows.
    seed = arguments.data_seed or 0
    if validation is None and arguments.validation_fraction:
        train, validation = hold_out(train, arguments.validation_fraction, seed)
    train = _sample(train, arguments.max_train_samples, seed)
    if arguments.extra_examples > 0:
        if method.extra_examples is None:
            raise UsageError(f"--extra_examples: {config.method} cannot make examples")
        extra = build_dataset(
            config.method, method.extra_examples(train, arguments.extra_examples, seed), config=config
        )
        logger.info("made %s extra training examples", f"{len(extra):,}")
        train = concatenate_datasets([train, extra])
    return train, validation and _sample(validation, arguments.max_eval_samples, seed)


def of_split(rows: Dataset, split: str | None) -> Dataset:
    """The rows of one split, for a file or an archive that holds several."""
    splits = _splits(rows)
    if split is None:
        if len(splits) > 1:
            logger.warning("all of the splits %s are read together; choose one with --split", ", ".join(splits))
        return rows
    note = split_note(split)
    if not (kept := [index for index, notes in enumerate(rows["notes"]) if note in notes]):
        raise UsageError(f"the data has no split named {split!r}; it names {', '.join(splits) or 'none'}")
    return rows.select(kept)


def _splits(rows: Dataset) -> list[str]:
    return [note.removeprefix(SPLIT_NOTE) for note in count_notes(rows) if note.startswith(SPLIT_NOTE)]


def hold_out(rows: Dataset, fraction: float, seed: int) -> tuple[Dataset, Dataset]:
    """Examples of one story stay together."""
    groups = rows["group"][:]
    sizes = Counter(groups)
    if len(sizes) < 2:
        raise UsageError("one story cannot be split: give --validation_file, or --validation_fraction 0")
    held, count = set(), 0
    for group in random.Random(seed).sample(list(sizes), len(sizes) - 1):
        if count < fraction * len(rows):
            held.add(group)
            count += sizes[group]
    train, validation = (
        [index for index, group in enumerate(groups) if (group in held) == side] for side in (False, True)
    )
    return rows.select(train), rows.select(validation)


def _sample(rows: Dataset, count: int | None, seed: int) -> Dataset:
    if count is None or count >= len(rows):
        return rows
    return rows.select(sorted(random.Random(seed).sample(range(len(rows)), count)))


def _hub_splits(arguments: Namespace) -> dict[str, tuple[Any, str]]:
    name = arguments.dataset_name
    try:
        splits = load_dataset(name, arguments.dataset_config_name)
    except (OSError, ValueError, RuntimeError) as error:
        raise UsageError(f"--dataset_name {name}: cannot be loaded: {str(error).splitlines()[0]}") from None
    return {split: (splits[split], f"{name} ({split})") for split in ("train", "validation") if split in splits}
