"""Reading and writing cards. A user's own README is never written over, nor what they added to one of our cards."""

import hashlib
import logging
import re
import shutil
import string
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import count
from pathlib import Path
from typing import Any, Literal, NamedTuple

import yaml
from huggingface_hub import RepoCard

from ..errors import UsageError, writing
from ..outputs import one_line, output_stream

logger = logging.getLogger(__name__)

CARD_FILE = "README.md"
SPARE_CARD_FILE = "MODEL_CARD.md"  # Where a model's card goes if README.md is the user's own.
TAG = "edgewise"
DEFAULT_CONFIG = "default"

# load_dataset keys its cache on the card and not on the data. The card names this file, so the name holds a digest.
DIGEST_LENGTH = 16
DATA_FILE = re.compile(rf"data-[0-9a-f]{{{DIGEST_LENGTH}}}\.parquet")

# A card's last line holds a digest of the rest, which tells whether anyone has edited it.
_SEAL = re.compile(r"\n<!-- edgewise card [0-9a-f]+ -->\n")
_SEAL_LENGTH = 16
_PLAIN_VALUE = re.compile(r"[^\W_]+([ _-][^\W_]+)*|[-+.e\d]+")  # words, or a number
# These end a code span or a table's cell, or are HTML to a renderer that knows no code spans.
_UNSAFE_IN_CODE = re.compile(r"[`|<>&]")


class SplitName(NamedTuple):
    config: str
    split: str


@dataclass(frozen=True)
class DatasetContents:
    """A dataset's card, read for what it says of the splits.

    Args:
        metadata: The card's metadata.
        text: The rest of the card.
        files: Each split's files, as names or patterns.
    """

    metadata: dict[str, Any]
    text: str
    files: dict[SplitName, list[str]]

    @property
    def all_files(self) -> list[str]:
        return [name for names in self.files.values() for name in names]


def sealed(card_text: str) -> str:
    digest = hashlib.sha256(card_text.encode()).hexdigest()
    return f"{card_text}\n<!-- edgewise card {digest[:_SEAL_LENGTH]} -->\n"


def read_card(path: Path) -> str:
    """A card's text, without its seal."""
    try:
        return _SEAL.sub("", path.read_text("utf-8-sig"))
    except UnicodeError:
        raise UsageError(f"{path}: the card is not UTF-8; save it as that") from None


def parse_card(card_text: str, name: str | Path) -> RepoCard:
    """Refuse a card whose metadata cannot be read. `name` is for the message."""
    if not card_text.lstrip().startswith("---"):  # RepoCard would log a warning.
        card_text = f"---\n{{}}\n---\n{card_text}"
    try:
        return RepoCard(card_text)
    except yaml.YAMLError as error:
        raise UsageError(f"{name}: the card's metadata is not valid YAML: {getattr(error, 'problem', error)}") from None
    except (TypeError, ValueError):
        raise UsageError(f"{name}: expected the card's metadata to have lines such as 'license: mit'") from None


def stated_values(card_text: str, key: str) -> list[Any]:
    """The values of a key in a card's metadata. A README that is no card states none."""
    try:
        return values_of(parse_card(card_text, CARD_FILE).data.to_dict(), key)
    except UsageError:
        return []


def values_of(metadata: dict[str, Any], key: str) -> list[Any]:
    """Most keys take one value or a list."""
    value = metadata.get(key) or []
    return value if isinstance(value, list) else [value]


def read_contents(card_text: str, name: str) -> DatasetContents:
    """Find the files of each split in a dataset's card. `name` is for messages."""
    card = parse_card(card_text, name)
    metadata = card.data.to_dict()
    files: dict[SplitName, list[str]] = {}
    try:
        for config in values_of(metadata, "configs"):
            for entry in values_of(config, "data_files"):
                config_name = config.get("config_name", DEFAULT_CONFIG)
                if isinstance(entry, str):  # The short form, for a dataset of one split.
                    files.setdefault(SplitName(config_name, "train"), []).append(entry)
                else:
                    files[SplitName(config_name, entry["split"])] = list(map(str, values_of(entry, "path")))
    except (AttributeError, KeyError, TypeError):
        raise UsageError(f"{name}: expected each of the card's configs to list splits with their paths") from None
    return DatasetContents(metadata, card.text, files)


def matching(names: Iterable[str], patterns: Collection[str]) -> list[str]:
    """The names of the files that fit one of the patterns, as a card lists them."""
    return [name for name in names if any(fnmatch(name, pattern) for pattern in patterns)]


def kind_of_card(path: Path) -> Literal["model", "dataset", "absent", "foreign"]:
    """Which of our cards a file began as. Anything else that is there is foreign, such as a user's notes."""
    if not path.exists():
        return "absent"
    try:
        card_text = read_card(path)
    except (OSError, UsageError):
        return "foreign"
    if TAG not in stated_values(card_text, "tags"):
        return "foreign"
    return "dataset" if stated_values(card_text, "configs") else "model"


def model_card_file(folder: Path) -> Path:
    """Where a new model's card goes."""
    for name in (CARD_FILE, SPARE_CARD_FILE):
        if kind_of_card(folder / name) in ("absent", "model"):
            return folder / name
    raise UsageError(f"{folder}: the model's card would overwrite your {CARD_FILE} or {SPARE_CARD_FILE}; move one")


def saved_card_file(folder: Path) -> Path | None:
    """The card of the model that is in a folder: ours if there is one, and otherwise any README."""
    for name in (CARD_FILE, SPARE_CARD_FILE):
        if kind_of_card(folder / name) == "model":
            return folder / name
    return folder / CARD_FILE if (folder / CARD_FILE).is_file() else None


def keep_edits(path: Path) -> None:
    """Before one of our cards is replaced, copy it aside unless it is just as we wrote it."""
    if not path.exists() or path.read_text("utf-8-sig") == sealed(read_card(path)):
        return
    # Not .md, which would be taken for data in a built dataset's folder.
    names = (path.with_suffix(f".old{number}") for number in count(1))
    copy = next(name for name in names if not name.exists())
    with writing(copy):
        shutil.copyfile(path, copy)
    logger.warning("%s may hold notes of yours, so it is kept as %s", path, copy.name)


def write_model_card(folder: Path, card_text: str) -> None:
    card_file = model_card_file(folder)
    keep_edits(card_file)
    with output_stream(card_file) as stream:
        stream.write(card_text)
    if card_file.name == SPARE_CARD_FILE:
        logger.info("README.md is yours, so the model's card is %s, which edgewise push sends", card_file)


def markdown_code(value: object) -> str:
    """A name as a code span, or where no span can hold it, with each mark as a character reference."""
    text = one_line(str(value))
    if text.strip() and not _UNSAFE_IN_CODE.search(text):
        return f"`{text}`"
    return "".join(f"&#{ord(character)};" if character in string.punctuation else character for character in text)


def markdown_text(value: object) -> str:
    """A word or a number as it is, and anything else as `markdown_code` gives it."""
    text = str(value)
    return text if _PLAIN_VALUE.fullmatch(text) else markdown_code(text)
