"""The rows to train on and the rows to validate on."""

import logging
import random
from collections import Counter
from typing import Any, NamedTuple

from datasets import Dataset, concatenate_datasets, load_dataset

from edgewise.data_builders.building import build_dataset
from edgewise.data_builders.formats.catalogue import format_named

from ..data import DataSource, of_split, read_labelled_rows, split_names
from ..errors import UsageError, first_line
from ..methods.registry import METHODS
from .run_arguments import RunArguments

logger = logging.getLogger(__name__)


class Splits(NamedTuple):
    train: Dataset
    validation: Dataset | None


def find_sources(arguments: RunArguments) -> dict[str, DataSource]:
    """The data that the flags name for `"train"`, and for `"validation"` if they name any."""
    sources = {}
    if arguments.train_file:
        sources["train"] = DataSource.of_files(arguments.train_file)
    elif arguments.dataset_name:
        sources = _hub_sources(arguments.dataset_name, arguments.dataset_config_name)
    if arguments.validation_file:
        sources["validation"] = DataSource.of_files(arguments.validation_file)
    if "train" not in sources:
        raise UsageError("there is no training data: give --train_file or --dataset_name")
    return sources


def make_splits(sources: dict[str, DataSource], config: Any, arguments: RunArguments, seed: int) -> Splits:
    """Build, divide, sample and extend the data. Extra examples come last, and from the training rows alone."""
    train, validation = _read_splits(sources, config, arguments)
    if validation is None and arguments.validation_fraction:
        train, validation = hold_out(train, arguments.validation_fraction, seed)
    train = _sample(train, arguments.max_train_samples, seed)
    if validation is not None:
        validation = _sample(validation, arguments.max_eval_samples, seed)
    if arguments.extra_examples > 0:
        extra_rows = _extra_rows(train, config, arguments.extra_examples, seed)
        train = concatenate_datasets([train, extra_rows])
    return Splits(train, validation)


def hold_out(rows: Dataset, fraction: float, seed: int) -> tuple[Dataset, Dataset]:
    """Divide rows into training and validation, so that the examples of one story stay together."""
    groups = rows["group"][:]
    group_sizes = Counter(groups)
    if len(group_sizes) < 2:
        raise UsageError("one story cannot be split: give --validation_file, or --validation_fraction 0")

    held_groups = set()
    num_held_rows = 0
    # All groups but one are candidates, so that something is left to train on.
    for group in random.Random(seed).sample(list(group_sizes), len(group_sizes) - 1):
        if num_held_rows >= fraction * len(rows):
            break
        held_groups.add(group)
        num_held_rows += group_sizes[group]

    train_indices = [index for index, group in enumerate(groups) if group not in held_groups]
    validation_indices = [index for index, group in enumerate(groups) if group in held_groups]
    return rows.select(train_indices), rows.select(validation_indices)


def _hub_sources(name: str, config_name: str | None) -> dict[str, DataSource]:
    try:
        dataset = load_dataset(name, config_name)
    except (OSError, ValueError, RuntimeError) as error:
        raise UsageError(f"--dataset_name {name}: cannot be loaded: {first_line(error)}") from None
    sources = {}
    for split in ("train", "validation"):
        if split in dataset:
            sources[split] = DataSource(dataset[split], f"{name} ({split})")
    return sources


def _read_splits(sources: dict[str, DataSource], config: Any, arguments: RunArguments) -> Splits:
    """A file that holds several splits gives only the one that it is asked for."""
    train = read_labelled_rows(sources["train"], config, arguments)
    validation = None
    if "validation" in sources:
        validation = read_labelled_rows(sources["validation"], config, arguments)
        if len(split_names(validation)) > 1:
            validation = of_split(validation, "validation")

    splits_in_train = split_names(train)
    if len(splits_in_train) > 1:
        logger.info("the training data holds several splits: training on train alone")
        if validation is None and "validation" in splits_in_train:
            validation = of_split(train, "validation")
        train = of_split(train, "train")
    return Splits(train, validation)


def _sample(rows: Dataset, size: int | None, seed: int) -> Dataset:
    if size is None or size >= len(rows):
        return rows
    indices = random.Random(seed).sample(range(len(rows)), size)
    return rows.select(sorted(indices))


def _extra_rows(train: Dataset, config: Any, count: int, seed: int) -> Dataset:
    """Examples made in the format's own way if it has one, and otherwise in the method's."""
    make_examples = METHODS[config.method].extra_examples
    data_format = format_named(train[0]["source"])
    if data_format and data_format.extra_examples:
        make_examples = data_format.extra_examples
    if make_examples is None:
        raise UsageError(f"--extra_examples: {config.method} cannot make examples")
    rows = build_dataset(config.method, make_examples(train, count, seed), config=config)
    logger.info("made %s extra training examples", f"{len(rows):,}")
    return rows
