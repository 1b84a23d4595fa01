"""Cards on disk. A user's own README is never written over, and neither is what they added to one of our cards."""

import hashlib
import logging
import re
import shutil
import string
from itertools import count
from pathlib import Path
from typing import Any, Literal

import yaml

from ..errors import UsageError, writing
from ..outputs import one_line

logger = logging.getLogger(__name__)

CARD_FILE = "README.md"
SPARE_CARD_FILE = "MODEL_CARD.md"  # Where a model's card goes if README.md is the user's own.
TAG = "edgewise"

# A card's last line holds a digest of the rest, which tells whether anyone has edited it.
_SEAL = re.compile(r"\n<!-- edgewise card [0-9a-f]+ -->\n")
_SEAL_LENGTH = 16
_PLAIN_VALUE = re.compile(r"[^\W_]+([ _-][^\W_]+)*|[-+.e\d]+")  # words, or a number
# These end a code span or a table's cell, or are HTML to a renderer that knows no code spans.
_UNSAFE_IN_CODE = re.compile(r"[`|<>&]")
_METADATA = re.compile(r"\s*---\n(?P<yaml>.*?\n)---(\n|$)", re.DOTALL)


def sealed(card_text: str) -> str:
    digest = hashlib.sha256(card_text.encode()).hexdigest()
    return f"{card_text}\n<!-- edgewise card {digest[:_SEAL_LENGTH]} -->\n"


def read_card(path: Path) -> str:
    """A card's text, without its seal."""
    try:
        return _SEAL.sub("", path.read_text("utf-8-sig"))
    except UnicodeError:
        raise UsageError(f"{path}: the card is not UTF-8; save it as that") from None


def split_card(card_text: str, name: str | Path) -> tuple[dict[str, Any], str]:
    """A card's metadata, and the text below it. `name` is for messages."""
    match = _METADATA.match(card_text)
    if match is None:
        return {}, card_text
    try:
        metadata = yaml.safe_load(match["yaml"]) or {}
    except yaml.YAMLError as error:
        raise UsageError(f"{name}: the card's metadata is not valid YAML: {getattr(error, 'problem', error)}") from None
    if not isinstance(metadata, dict):
        raise UsageError(f"{name}: expected the card's metadata to have lines such as 'license: mit'")
    return metadata, card_text[match.end() :]


def join_card(metadata: dict[str, Any], text: str) -> str:
    return f"---\n{yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True)}---\n{text}"


def values_of(metadata: dict[str, Any], key: str) -> list[Any]:
    """Most keys take one value or a list."""
    value = metadata.get(key) or []
    return value if isinstance(value, list) else [value]


def kind_of_card(path: Path) -> Literal["model", "dataset", "absent", "foreign"]:
    """Which of our cards a file began as. Anything else that is there is foreign, such as a user's notes."""
    if not path.exists():
        return "absent"
    try:
        metadata, _ = split_card(read_card(path), path)
    except (OSError, UsageError):
        return "foreign"
    if TAG not in values_of(metadata, "tags"):
        return "foreign"
    return "dataset" if "configs" in metadata else "model"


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
