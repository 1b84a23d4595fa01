"""The splits of data that holds several: how they are named, and which of them a command reads."""

import logging
import re
from collections.abc import Collection
from pathlib import Path, PurePath

from ...errors import DataError

logger = logging.getLogger(__name__)

# Starts the splits of TRIP's Order set. Published figures are on its Cloze set, so this one is read only on request.
ON_REQUEST = "order_"

_SYNONYMS = {
    "training": "train",
    "trainset": "train",
    "testing": "test",
    "testset": "test",
    "devset": "validation",
    "dev": "validation",
    "development": "validation",
    "valid": "validation",
    "val": "validation",
}
_USUAL_SPLITS = ("train", "validation", "test")
# The Hub's copy of TRIP has ClozeDev, OrderTest and so on.
_SET_AND_SPLIT = re.compile(r"(?:cloze_?|(?P<order>order_?))?(?P<split>.+)", re.DOTALL)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_HUB_SHARD = re.compile(r"(?!data-)(?P<split>\w+)-\d{5}-of-\d{5}")  # `save_to_disk` calls each of its own "data".


def split_name(given: str) -> str:
    """One spelling of a split's name.

    Example:
        >>> split_name("dev"), split_name("ClozeTest"), split_name("OrderDev")
        ('validation', 'test', 'order_validation')
    """
    match = _SET_AND_SPLIT.fullmatch(given.lower())
    split = match and _SYNONYMS.get(match["split"], match["split"])
    if not match or split not in _USUAL_SPLITS:
        return given
    return ON_REQUEST + split if match["order"] else split


def usual_split(name: object) -> str | None:
    """The split that this is a usual name of, if any."""
    split = split_name(str(name).strip())
    return split if split.removeprefix(ON_REQUEST) in _USUAL_SPLITS else None


def choose_splits(splits: Collection[str | None], wanted: str | None, is_scored: bool = False) -> set[str | None]:
    """The splits to read.

    Args:
        splits: Those that the data has. None stands for examples without one.
        wanted: One of them, or several as `train+test`. None is all, but for those that are read only on request.
        is_scored: Refuse to take several unasked, since a score over training and test data means nothing.
    """
    names = [name for name in dict.fromkeys(splits) if name is not None]
    if wanted is not None:
        for part in wanted.split("+"):
            if split_name(part) not in names:
                raise DataError(f"the data has no split named {part!r}; it names {', '.join(names) or 'none'}")
        return {split_name(part) for part in wanted.split("+")}

    usual_names = [name for name in names if not name.startswith(ON_REQUEST)] or names
    if is_scored and len(usual_names) + (None in splits) > 1:
        others = " and examples of none" if None in splits else ""
        raise DataError(f"the data has the splits {', '.join(names)}{others}; choose one with --split, or give a file")
    left_out = [name for name in names if name not in usual_names]
    if left_out:
        logger.warning("TRIP's Order set is left out; --split chooses one of %s", ", ".join(left_out))
    return {*usual_names, None}


def split_in_folder(folder: Path, file: Path) -> str | None:
    """The split that a file in this folder is named for, or that the folder itself is."""
    path = file.relative_to(folder)
    if (folder / "dataset_dict.json").is_file():
        return split_name(path.parts[0])
    return split_in_path(path) or usual_split(folder.name)


def split_in_path(path: PurePath) -> str | None:
    """The split that a file is named for, or a folder above it is. The path starts within a folder or an archive.

    Example:
        >>> [split_in_path(PurePath(path)) for path in ("dev/a.json", "qa1_train.txt", "train_and_dev.csv")]
        ['validation', 'train', None]
    """
    shard = _HUB_SHARD.match(path.name)
    for name in (path.parent.name, path.name.partition(".")[0], *reversed(path.parent.parts)):
        if usual_split(name):
            return usual_split(name)
    if shard:
        return split_name(shard["split"])
    splits = set(map(usual_split, _WORD.findall(path.name))) - {None}
    return splits.pop() if len(splits) == 1 else None
