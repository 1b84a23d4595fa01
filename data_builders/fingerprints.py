"""Digests of data and code. A built dataset is cached under them, so a change in either builds it again."""

import hashlib
import json
import uuid
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import edgewise.modeling

from .io.archives import naming_read_errors

# The builders, and the processors that find the structure.
CODE_FOLDERS = (Path(__file__).parent, Path(edgewise.modeling.__file__).parent)

_FINGERPRINT_LENGTH = 32  # `datasets` puts it in a folder's name


def fingerprint(*parts: Any) -> str:
    """A name for a dataset that depends on `parts`, which JSON must be able to show, and on the code."""
    description = json.dumps([*parts, code_digest(CODE_FOLDERS)])
    return hashlib.sha256(description.encode()).hexdigest()[:_FINGERPRINT_LENGTH]


def file_digest(path: Path) -> str:
    """The path counts as well as the content, since a folder's name can tell the split."""
    with naming_read_errors(str(path)), path.open("rb") as stream:
        return f"{path}:{hashlib.file_digest(stream, 'sha256').hexdigest()}"


def rows_digest(rows: Iterable[Any]) -> str:
    digest = hashlib.sha256()
    for row in rows:
        # An object that JSON cannot show gets a name of its own, so that it never meets a stale cache.
        digest.update(json.dumps(row, default=lambda _: uuid.uuid4().hex).encode())
    return digest.hexdigest()


@cache
def code_digest(folders: tuple[Path, ...]) -> str:
    """A digest of the Python files in the folders, at any depth."""
    digest = hashlib.sha256()
    for folder in folders:
        for file in sorted(folder.rglob("*.py")):
            digest.update(file.read_bytes())
    return digest.hexdigest()
