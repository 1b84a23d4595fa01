"""The rows to train on and the rows to validate on."""

import logging
import random
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from datasets import Dataset, concatenate_datasets

from edgewise.data_builders.building import build_dataset
from edgewise.data_builders.formats.catalogue import format_named
from edgewise.modeling.common.configuration import ReaderConfig

from ..errors import UsageError, naming
from ..methods.method import Method
from ..methods.registry import METHODS
from ..prediction.data import DataSource, HubDataset, labelled_rows, of_split, read_rows, split_names
from ..typedefs import Example, Splits
from .held_out import hold_out, unseen_indices, without_contexts_of
from .run_arguments import RunArguments

logger = logging.getLogger(__name__)


def find_sources(arguments: RunArguments, given: Mapping[str, DataSource]) -> dict[str, DataSource]:
    """The data for `"train"`, and for `"validation"` if there is any: what is given, or else what the flags name."""
    sources = {}
    if arguments.train_file:
        sources["train"] = DataSource.of_files(arguments.train_file)
    elif arguments.dataset_name and "train" not in given:
        sources = _hub_sources(arguments)
    if arguments.validation_file:
        sources["validation"] = DataSource.of_files(arguments.validation_file)
    sources |= given
    if "train" not in sources:
        raise UsageError("there is no training data: give --train_file or --dataset_name")
    return sources


def make_splits(sources: dict[str, DataSource], config: ReaderConfig, arguments: RunArguments, seed: int) -> Splits:
    """Build, divide, sample and extend the data. Extra examples come last, and from the training rows alone."""
    train, validation = _read_splits(sources, config, arguments)
    splits = _divided(train, validation, METHODS[config.method], arguments, seed)
    if arguments.extra_examples > 0:
        extra_rows = _extra_rows(splits, config, arguments.extra_examples, seed)
        splits = splits._replace(train=concatenate_datasets([splits.train, extra_rows]))
    if arguments.curriculum_examples > 0:
        splits = splits._replace(train=_after_curriculum(splits, config, arguments.curriculum_examples, seed))
    return splits


def _divided(train: Dataset, validation: Dataset | None, method: Method, arguments: RunArguments, seed: int) -> Splits:
    """Samples of the training rows, and of validation rows whose context is not among them."""
    if validation is not None:
        splits = _without_seen(sample_rows(train, arguments.max_train_samples, seed), validation, method)
    elif arguments.validation_fraction:
        train, validation = hold_out(train, method, arguments.validation_fraction, seed)
        splits = Splits(sample_rows(train, arguments.max_train_samples, seed), validation)
        if arguments.validation_format:
            logger.warning(
                "without a --validation_file, the scores are on a held-out part of the training data, and not on %s",
                arguments.validation_format,
            )
    else:
        return Splits(sample_rows(train, arguments.max_train_samples, seed), None)
    return splits._replace(validation=sample_rows(splits.validation, arguments.max_eval_samples, seed))


def _without_seen(train: Dataset, validation: Dataset, method: Method) -> Splits:
    unseen = unseen_indices(validation, train, method)
    num_seen = len(validation) - len(unseen)
    if not num_seen:
        return Splits(train, validation)
    overlap = f"{num_seen:,} of {len(validation):,} validation examples overlap with training, which has their context"
    if unseen:
        logger.warning("%s; they are left out of the scores", overlap)
        return Splits(train, validation.select(unseen), num_seen)
    logger.warning("%s; nothing is held out, so the scores are named seen_... and stay out of the card", overlap)
    return Splits(train, validation, num_seen, is_held_out=False)


def _hub_sources(arguments: RunArguments) -> dict[str, DataSource]:
    dataset = HubDataset(arguments)
    train_split = arguments.train_split or "train"
    sources = {"train": dataset.source(train_split, "--train_split")}
    usual_validation = dataset.find_split("validation")
    is_trained_on = usual_validation in map(dataset.find_split, re.findall(r"\w+", train_split))
    validation_split = arguments.validation_split or (None if is_trained_on else usual_validation)
    if validation_split and not arguments.validation_file:
        sources["validation"] = dataset.source(validation_split, "--validation_split")
    return sources


def _read_splits(
    sources: dict[str, DataSource], config: ReaderConfig, arguments: RunArguments
) -> tuple[Dataset, Dataset | None]:
    """Files that hold several splits give only the one that they are asked for."""
    origin = sources["train"].name
    rows = read_rows(sources["train"], config, arguments)
    train_split = arguments.train_split if arguments.train_file else None
    train = _one_split(rows, origin, train_split, "train")

    validation = None
    validation_origin = origin
    if "validation" in sources:
        validation_origin = sources["validation"].name
        reading = arguments
        if arguments.validation_file and arguments.validation_format:
            reading = replace(arguments, format=arguments.validation_format, columns=None)
        validation_split = arguments.validation_split if arguments.validation_file else None
        validation_rows = read_rows(sources["validation"], config, reading)
        validation = _one_split(validation_rows, validation_origin, validation_split, "validation")
    elif arguments.validation_split or "validation" in set(split_names(rows)).difference(split_names(train)):
        validation = _one_split(rows, origin, arguments.validation_split or "validation", "validation")

    missing_label = METHODS[config.method].missing_training_label
    train = labelled_rows(train, origin, missing_label, arguments.skip_invalid)
    if validation is not None:
        validation = labelled_rows(validation, validation_origin, missing_label, arguments.skip_invalid)
    return train, validation


def _one_split(rows: Dataset, origin: str, asked_split: str | None, usual_split: str) -> Dataset:
    """Unasked, that is the usual split with the rows that belong to none."""
    splits = rows["split"][:]
    if asked_split is None and len(set(splits)) < 2:
        return rows
    if asked_split is None and None in splits:
        chosen = rows.select([index for index, split in enumerate(splits) if split in (usual_split, None)])
    else:
        with naming(origin):
            chosen = of_split(rows, asked_split or usual_split)
    left_out = [name for name in split_names(rows) if name not in split_names(chosen)]
    if left_out:
        logger.info("%s: leaving %s out of the %s data", origin, " and ".join(left_out), usual_split)
    return chosen


def sample_rows(rows: Dataset, size: int | None, seed: int) -> Dataset:
    """At most `size` of the rows, in their own order."""
    if size is None or size >= len(rows):
        return rows
    indices = random.Random(seed).sample(range(len(rows)), size)
    return rows.select(sorted(indices))


def _after_curriculum(splits: Splits, config: ReaderConfig, count: int, seed: int) -> Dataset:
    """The rows in the order of a first epoch: the curriculum, with the others spread through its last third."""
    make_examples = METHODS[config.method].curriculum_examples
    if make_examples is None:
        raise UsageError(f"--curriculum_examples: {config.method} has no curriculum")
    curriculum = _built_for_training(make_examples(splits.train, count, seed), splits, config)
    logger.info("made a curriculum of %s examples", f"{len(curriculum):,}")

    rows = concatenate_datasets([curriculum, splits.train])
    num_in_order = 2 * len(curriculum) // 3
    shuffled = random.Random(seed).sample(range(num_in_order, len(rows)), len(rows) - num_in_order)
    return rows.select([*range(num_in_order), *shuffled])


def _built_for_training(made_examples: Iterable[Example], splits: Splits, config: ReaderConfig) -> Dataset:
    rows = build_dataset(config.method, made_examples, config=config)
    if splits.validation is None:
        return rows
    return without_contexts_of(splits.validation, rows, METHODS[config.method])


def _extra_rows(splits: Splits, config: ReaderConfig, count: int, seed: int) -> Dataset:
    """Examples made in the format's own way if it has one, and otherwise in the method's."""
    make_examples = METHODS[config.method].extra_examples
    data_format = format_named(splits.train[0]["source"])
    if data_format and data_format.extra_examples:
        make_examples = data_format.extra_examples
    if make_examples is None:
        raise UsageError(f"--extra_examples: {config.method} cannot make examples")
    rows = _built_for_training(make_examples(splits.train, count, seed), splits, config)
    logger.info("made %s extra training examples", f"{len(rows):,}")
    return rows
