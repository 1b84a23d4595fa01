"""Bring the index of some documents up to date. Only files that are new or have changed are read."""

import logging
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from edgewise.data_builders.io.decoding import known_encoding

from ..documents.reading import FORMAT_NAMES, Document, read_document
from ..errors import UsageError
from ..outputs import one_line
from .cache import cache_folder, index_folder, purge_other_indexes, record_paths, remove_abandoned_indexes
from .document_index import DocumentIndex, FileCounts
from .folders import FoundFile, Skipped, check_paths, describe_os_error, find_documents
from .ignoring import IGNORED_BY, check_patterns
from .meaning import EMBEDDING_MODEL, MAX_EMBEDDED, embed_passages, load_embedder
from .store import IndexStore, Manifest, file_key, open_store

logger = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]

# In megabytes. A file is read whole, and all its passages are in memory at once.
MAX_FILE_SIZE = 100

_SLOW_FILE_SIZE = 1_000_000  # Bytes, which take about a second.
_SECONDS_BETWEEN_COMMITS = 30  # The most work that a killed run loses.
# Some file systems keep times to two seconds, so a file this fresh could change again and keep its version.
_TIMESTAMP_RESOLUTION_NS = 2_000_000_000


def index_documents(
    paths: PathLike | Sequence[PathLike],
    max_file_size: int = MAX_FILE_SIZE,
    *,
    exclude: str | Sequence[str] = (),
    encoding: str | None = None,
    embedding_model: PathLike | None = EMBEDDING_MODEL,
    max_embedded: int = MAX_EMBEDDED,
    device: str | None = None,
) -> DocumentIndex:
    """Make the documents in some files or folders searchable by words and by meaning. Nothing is written into them.

    Within a folder, it leaves out what is hidden, what `.gitignore` and `.ignore` rule out, dependencies, links, and
    files with no ending. Each file that is skipped, whole or in part, is logged with the reason.

    The index is kept in the Hugging Face cache. Each call follows the edits, deletions and renames since the last, and
    erases from the cache the text that has been deleted or excluded.

    Args:
        paths: Files and folders of text, Markdown, HTML, PDF, Word, Excel, PowerPoint, CSV and JSON.
        max_file_size: The largest file to read, in megabytes.
        exclude: Patterns of what else to leave out, as in `.gitignore`. One that starts with `!` takes something in.
        encoding: That of the files that are not Unicode, such as `"cp1252"`. Without it they are skipped.
        embedding_model: The name or folder of an encoder whose mean state stands for a text. With None, or where the
            default one cannot be downloaded, only words are matched.
        max_embedded: The most passages to embed, from the smallest files on. The rest are matched only by words.
        device: Where to embed. By default, on the first accelerator.

    Returns:
        The index as it now stands. Its `search` is a retriever for the `multi-hop-qa` pipeline.

    Example:
        >>> _ = Path("blue-tide.md").write_text("Ines Duarte wrote Blue Tide.")
        >>> index = index_documents(".")
        >>> index.search("Who wrote Blue Tide?", k=1)[0]["source"]
        'blue-tide.md'
    """
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    roots = [Path(path).expanduser() for path in given]
    patterns = [exclude] if isinstance(exclude, str) else [os.fspath(pattern) for pattern in exclude]
    remove_abandoned_indexes()
    check_paths(roots)
    check_patterns(patterns)
    encoding = encoding and known_encoding(encoding)
    real_paths = [root.resolve() for root in roots]
    with _open_index(real_paths) as store:
        files, skipped = _find_files(roots, max_file_size, patterns)
        _update(store, files, encoding)
        purge_other_indexes(real_paths, files)
        _log_omissions(store.manifest, files)
        num_passages = store.count_passages()
        if not num_passages:
            raise UsageError(f"{', '.join(map(str, roots))}: there is no document to read; {_advice(skipped)}")
        embedder = load_embedder(os.fspath(embedding_model), device) if embedding_model else None
        meaning = embed_passages(store, embedder, max_embedded) if embedder else None
        return DocumentIndex(store.searcher(), meaning, roots, _count_files(store.manifest, skipped))


@contextmanager
def _open_index(real_paths: Sequence[Path]) -> Iterator[IndexStore]:
    folder = index_folder(real_paths)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with open_store(folder) as store:
            record_paths(folder, real_paths)
            yield store
    except OSError as error:
        raise UsageError(
            f"{folder.parent}: the index cannot be kept there ({error.strerror}); set HF_HOME to another folder"
        ) from None


def _find_files(
    roots: Sequence[Path], max_file_size: int, exclude: Sequence[str]
) -> tuple[dict[str, FoundFile], list[Skipped]]:
    files = {}
    skipped = []
    for entry in find_documents(roots, max_file_size, exclude, cache_folder()):
        if isinstance(entry, Skipped):
            logger.warning("skipped %s: %s", one_line(entry.path), one_line(entry.reason))
            skipped.append(entry)
        else:
            files[file_key(entry.root, entry.source)] = entry
    return files, skipped


def _version_of(file: FoundFile, encoding: str | None) -> str:
    return f"{file.version} {encoding}" if encoding else file.version


def _update(store: IndexStore, files: dict[str, FoundFile], encoding: str | None) -> None:
    versions = store.manifest.versions
    for key in versions.keys() - files.keys():
        store.remove(key)
    stale = {key: file for key, file in files.items() if versions.get(key) != _version_of(file, encoding)}
    if stale:
        logger.info("indexing %s of %s files", f"{len(stale):,}", f"{len(files):,}")
        _index_files(store, stale, encoding)
    store.finish()


def _index_files(store: IndexStore, files: dict[str, FoundFile], encoding: str | None) -> None:
    total_size = sum(file.size for file in files.values())
    last_commit = time.monotonic()
    with tqdm(total=total_size, unit="B", unit_scale=True, leave=False, delay=1, mininterval=1) as progress:
        for key, file in files.items():
            # The bar stands still during a file, so it names the one that it is waiting for.
            progress.set_postfix_str(one_line(file.source), refresh=file.size > _SLOW_FILE_SIZE)
            _index_file(store, key, file, encoding)
            progress.update(file.size)
            if time.monotonic() - last_commit > _SECONDS_BETWEEN_COMMITS:
                store.commit()
                last_commit = time.monotonic()


def _index_file(store: IndexStore, key: str, file: FoundFile, encoding: str | None) -> None:
    is_settled = time.time_ns() - file.changed > _TIMESTAMP_RESOLUTION_NS
    version = _version_of(file, encoding) if is_settled else None
    try:
        document = read_document(Path(file.path), one_line(file.path), encoding)
    except OSError as error:  # It may pass, so the file is tried again next time.
        document = Document([], [describe_os_error(error)])
        version = None
    store.put(key, version, document)


def _count_files(manifest: Manifest, skipped: Sequence[Skipped]) -> FileCounts:
    num_excluded = sum(entry.is_excluded for entry in skipped)
    return FileCounts(
        read=len(manifest.versions) - len(manifest.unread) - len(manifest.omissions),
        partly_read=len(manifest.omissions),
        not_read=len(manifest.unread) + len(skipped) - num_excluded,
        excluded=num_excluded,
    )


def _advice(skipped: Sequence[Skipped]) -> str:
    advice = f"expected {FORMAT_NAMES}"
    if any(entry.reason.startswith(IGNORED_BY) for entry in skipped):
        advice += ". To read what is ignored, give it as a path, or add --exclude '!*'"
    return advice


def _log_omissions(manifest: Manifest, files: dict[str, FoundFile]) -> None:
    """On every run, since an answer may be missing for this reason."""
    for key, reason in manifest.unread.items():
        logger.warning("skipped %s: %s", one_line(files[key].path), one_line(reason))
    for key, omissions in manifest.omissions.items():
        for omission in omissions:
            logger.warning("skipped part of %s: %s", one_line(files[key].path), one_line(omission))
