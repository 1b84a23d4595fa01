"""Bring the index of some documents up to date. Only files that are new or have changed are read."""

import hashlib
import logging
import os
import time
from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import constants
from tqdm import tqdm

from ..errors import UsageError
from .document_index import DocumentIndex, printable
from .documents import FORMAT_NAMES, Document, read_document
from .folders import FoundFile, Skipped, check_paths, describe_os_error, find_documents
from .store import IndexStore, Manifest, file_key, open_store

logger = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]

# Raise it with any change to how files are read or passages are indexed, so that older indexes are not used.
INDEX_VERSION = 2
# In megabytes. A file is read whole, and all its passages are in memory at once.
MAX_FILE_SIZE = 100

_SLOW_FILE_SIZE = 1_000_000  # Bytes, which take about a second.
_SECONDS_BETWEEN_COMMITS = 30  # The most work that a killed run loses.
# Some file systems keep times to two seconds, so a file this fresh could change again and keep its version.
_TIMESTAMP_RESOLUTION_NS = 2_000_000_000


def index_documents(paths: PathLike | Sequence[PathLike], max_file_size: int = MAX_FILE_SIZE) -> DocumentIndex:
    """Make the documents in some files or folders searchable. Nothing is written into them.

    The index is kept in the Hugging Face cache, and each call follows the edits, deletions and renames since the last.
    Each file that is skipped, whole or in part, is logged with the reason.

    Args:
        paths: Files and folders of text, Markdown, HTML, PDF and JSON Lines.
        max_file_size: The largest file to read, in megabytes.

    Returns:
        The index as it now stands. Its `search` is a retriever for the `multi-hop-qa` pipeline.

    Example:
        >>> index = index_documents("examples/notes")
        >>> index.search("Who wrote Blue Tide?", k=1)[0]["source"]
        'books/blue-tide.md'
    """
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    roots = [Path(path).expanduser() for path in given]
    check_paths(roots)
    folder = _index_folder(roots)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with open_store(folder) as store:
            files = _find_files(roots, max_file_size, folder.parent)
            _update(store, files)
            searcher = store.searcher()
            num_passages = store.count_passages()
    except OSError as error:
        raise UsageError(
            f"{folder.parent}: the index cannot be kept there ({error.strerror}); set HF_HOME to another folder"
        ) from None

    _log_omissions(store.manifest, files)
    if not num_passages:
        raise UsageError(f"{', '.join(map(str, roots))}: there is no document to read; expected {FORMAT_NAMES}")
    return DocumentIndex(searcher, roots, num_passages)


def _index_folder(roots: Sequence[Path]) -> Path:
    """The same documents have the same index, from whichever folder the command is run."""
    real_paths = b"\0".join(os.fsencode(root.resolve()) for root in roots)
    name = hashlib.sha256(real_paths).hexdigest()[:32]
    return Path(constants.HF_ASSETS_CACHE, "edgewise", f"indexes-v{INDEX_VERSION}", name)


def _find_files(roots: Sequence[Path], max_file_size: int, cache_folder: Path) -> dict[str, FoundFile]:
    files = {}
    for entry in find_documents(roots, max_file_size, cache_folder):
        if isinstance(entry, Skipped):
            logger.warning("skipped %s: %s", printable(entry.path), printable(entry.reason))
        else:
            files[file_key(entry.root, entry.source)] = entry
    return files


def _version_of(file: FoundFile) -> str:
    return f"{file.size} {file.modified} {file.changed}"


def _update(store: IndexStore, files: dict[str, FoundFile]) -> None:
    versions = store.manifest.versions
    for key in versions.keys() - files.keys():
        store.remove(key)
    stale_keys = []
    for key, file in files.items():
        if versions.get(key) != _version_of(file):
            stale_keys.append(key)
    if stale_keys:
        logger.info("indexing %s of %s files", f"{len(stale_keys):,}", f"{len(files):,}")
        _index_files(store, [(key, files[key]) for key in stale_keys])
    store.commit()


def _index_files(store: IndexStore, files: Sequence[tuple[str, FoundFile]]) -> None:
    total_size = sum(file.size for _, file in files)
    last_commit = time.monotonic()
    with tqdm(total=total_size, unit="B", unit_scale=True, leave=False, delay=1, mininterval=1) as progress:
        for key, file in files:
            # The bar stands still during a file, so it names the one that it is waiting for.
            progress.set_postfix_str(printable(file.source), refresh=file.size > _SLOW_FILE_SIZE)
            _index_file(store, key, file)
            progress.update(file.size)
            if time.monotonic() - last_commit > _SECONDS_BETWEEN_COMMITS:
                store.commit()
                last_commit = time.monotonic()


def _index_file(store: IndexStore, key: str, file: FoundFile) -> None:
    is_settled = time.time_ns() - file.changed > _TIMESTAMP_RESOLUTION_NS
    version = _version_of(file) if is_settled else None
    try:
        document = read_document(Path(file.path), printable(file.path))
    except OSError as error:  # It may pass, so the file is tried again next time.
        document = Document([], [describe_os_error(error)])
        version = None
    store.put(key, version, document)


def _log_omissions(manifest: Manifest, files: dict[str, FoundFile]) -> None:
    """On every run, since an answer may be missing for this reason."""
    for key, reason in manifest.unread.items():
        logger.warning("skipped %s: %s", printable(files[key].path), printable(reason))
    for key, omissions in manifest.omissions.items():
        for omission in omissions:
            logger.warning("skipped part of %s: %s", printable(files[key].path), printable(omission))
