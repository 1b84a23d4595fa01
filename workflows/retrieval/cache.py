"""Where the indexes are kept, and how the cache is rid of text that the user no longer has."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from huggingface_hub import constants

from .folders import FoundFile
from .ignoring import folder_key
from .index_files import PATHS_FILE, is_index, remove_index
from .store import locked, open_store, parse_file_key

# Raise it with any change to how files are read or passages are indexed. The next run then removes the older indexes.
INDEX_VERSION = 5


def cache_folder() -> Path:
    return Path(constants.HF_ASSETS_CACHE, "edgewise")


def index_folder(real_paths: Sequence[Path]) -> Path:
    """The same documents have the same index, from whichever folder the command is run."""
    name = hashlib.sha256(b"\0".join(map(os.fsencode, real_paths))).hexdigest()[:32]
    return cache_folder() / f"indexes-v{INDEX_VERSION}" / name


def record_paths(folder: Path, real_paths: Sequence[Path]) -> None:
    """Before any text goes into an index, so that it can be removed once its paths are gone."""
    if _recorded_paths(folder) is None:
        (folder / PATHS_FILE).write_text(json.dumps([str(path) for path in real_paths]))


def remove_abandoned_indexes() -> None:
    """Those that no run can bring up to date: of an older version, or of paths of which one is gone."""
    for version, folder in _indexes():
        with suppress(OSError):  # It is in use or cannot be changed, which need not stop this run.
            if version < INDEX_VERSION or _has_lost_a_path(folder):
                _remove(folder)


def purge_other_indexes(real_paths: Sequence[Path], files: Mapping[str, FoundFile]) -> None:
    """A file may be in several indexes, as in its folder's and in that folder's parent's.

    Args:
        real_paths: The paths that were just searched.
        files: What was found there. The other indexes lose whatever else they hold from under these paths.
    """
    own_folder = index_folder(real_paths)
    prefixes = tuple(map(folder_key, real_paths))
    for version, folder in _indexes():
        other_paths = _recorded_paths(folder) if version == INDEX_VERSION and folder != own_folder else None
        if other_paths and _overlap(prefixes, tuple(map(folder_key, other_paths))):
            with suppress(OSError):  # It is in use or cannot be changed.
                _purge(folder, other_paths, prefixes, files)


def _indexes() -> Iterator[tuple[int, Path]]:
    """Each index of this version or an older one, with its version."""
    for parent in cache_folder().glob("indexes-v*"):
        match = re.fullmatch(r"indexes-v([0-9]+)", parent.name)
        if match and int(match[1]) <= INDEX_VERSION:
            with suppress(OSError):
                yield from [(int(match[1]), folder) for folder in parent.iterdir() if is_index(folder)]


def _recorded_paths(folder: Path) -> list[Path] | None:
    try:
        return [Path(path) for path in json.loads((folder / PATHS_FILE).read_bytes())]
    except (OSError, ValueError, TypeError):
        return None


def _has_lost_a_path(folder: Path) -> bool:
    """A path that is now a link has another index."""
    return any(not path.exists() or path.is_symlink() for path in _recorded_paths(folder) or ())


def _remove(folder: Path) -> None:
    with locked(folder, wait=False):
        remove_index(folder)
    folder.with_suffix(".lock").unlink(missing_ok=True)


def _overlap(prefixes: tuple[str, ...], others: tuple[str, ...]) -> bool:
    return any(other.startswith(prefixes) for other in others) or any(each.startswith(others) for each in prefixes)


def _purge(folder: Path, roots: Sequence[Path], prefixes: tuple[str, ...], files: Mapping[str, FoundFile]) -> None:
    versions = {file.real_path: file.version for file in files.values()}
    root_folders = [folder_key(root) if root.is_dir() else None for root in roots]
    with open_store(folder, wait=False) as store:
        record_paths(folder, roots)  # Again, if the index was damaged.
        for key, version in list(store.manifest.versions.items()):
            root, source = parse_file_key(key)
            root_folder = root_folders[root]
            real_path = root_folder + source if root_folder else roots[root].as_posix()
            if f"{real_path}/".startswith(prefixes) and (version is None or versions.get(real_path) != version):
                store.remove(key)
        store.finish()
