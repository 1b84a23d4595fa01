"""The index on disk: each file's passages, and a manifest of the files as they were when they were read.

The manifest is itself a document of the index, so one commit changes both, and a run that is killed changes neither.
"""

import json
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import tantivy
from filelock import FileLock, Timeout

from .documents import Document
from .search import ANALYZER, ANALYZER_NAME, SCHEMA, searchable_fields

logger = logging.getLogger(__name__)

_MANIFEST_KEY = "manifest"


@dataclass
class Manifest:
    """By file key. It is loaded before every question, so it has no object for each file."""

    versions: dict[str, str | None] = field(default_factory=dict)  # A file without one is read again next time.
    omissions: dict[str, list[str]] = field(default_factory=dict)  # Only for the files that have some.
    unread: dict[str, str] = field(default_factory=dict)  # Why a file has no passages.


def file_key(root: int, source: str) -> str:
    """In ASCII, since a file's name need not be valid Unicode."""
    return f"{root} {source.encode('unicode_escape').decode()}"


def parse_file_key(key: str) -> tuple[int, str]:
    root, _, escaped_source = key.partition(" ")
    return int(root), escaped_source.encode().decode("unicode_escape")


class IndexStore:
    """Open one with `open_store`."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)  # It holds a copy of the documents' text.
        self._index = tantivy.Index(SCHEMA, str(folder))
        self._index.register_tokenizer(ANALYZER_NAME, ANALYZER)
        self._index.config_reader(reload_policy="manual")
        self._writer: tantivy.IndexWriter | None = None
        self.manifest = self._read_manifest()

    def searcher(self) -> tantivy.Searcher:
        """A view of the last commit, which later ones by any process leave as it is."""
        self._index.reload()
        return self._index.searcher()

    def count_passages(self) -> int:
        return max(0, self.searcher().num_docs - 1)  # Without the manifest.

    def remove(self, key: str) -> None:
        if key in self.manifest.versions:
            self._get_writer().delete_documents_by_term("file", key)
            del self.manifest.versions[key]
            self.manifest.omissions.pop(key, None)
            self.manifest.unread.pop(key, None)

    def put(self, key: str, version: str | None, document: Document) -> None:
        self.remove(key)
        writer = self._get_writer()
        for passage in document.passages:
            content = passage.to_json().encode()
            writer.add_document(tantivy.Document(file=key, content=content, **searchable_fields(passage)))
        self.manifest.versions[key] = version
        if not document.passages:
            self.manifest.unread[key] = document.omissions[0]
        elif document.omissions:
            self.manifest.omissions[key] = document.omissions

    def commit(self) -> None:
        if self._writer is None:
            return
        self._writer.delete_documents_by_term("file", _MANIFEST_KEY)
        content = json.dumps(vars(self.manifest)).encode()
        self._writer.add_document(tantivy.Document(file=_MANIFEST_KEY, content=content))
        self._writer.commit()

    def close(self) -> None:
        """Drop what has not been committed, and let the next process write."""
        if self._writer is not None:
            self._writer.wait_merging_threads()
            self._writer = None

    def _get_writer(self) -> tantivy.IndexWriter:
        """A run in which nothing has changed writes nothing. One thread keeps up with the reading of files."""
        if self._writer is None:
            self._writer = self._index.writer(num_threads=1)
        return self._writer

    def _read_manifest(self) -> Manifest:
        searcher = self.searcher()
        query = tantivy.Query.term_query(SCHEMA, "file", _MANIFEST_KEY, index_option="basic")
        hits = searcher.search(query, limit=1).hits
        if not hits:
            return Manifest()
        _, address = hits[0]
        return Manifest(**json.loads(searcher.doc(address)["content"][0]))


@contextmanager
def open_store(folder: Path) -> Iterator[IndexStore]:
    """Open or make an index, for this process alone. The system frees the lock if the process is killed."""
    lock = FileLock(folder.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        logger.info("waiting for another run, which is indexing the same documents")
        lock.acquire()
    try:
        store = _open_or_rebuild(folder)
        try:
            yield store
        finally:
            store.close()
    finally:
        lock.release()


def _open_or_rebuild(folder: Path) -> IndexStore:
    try:
        return IndexStore(folder)
    except BaseException as error:
        # tantivy raises ValueError for most damage. For a file that is cut short it panics, which is no Exception.
        if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
            raise
        logger.warning("the index in %s cannot be read, so it is made again", folder)
        shutil.rmtree(folder)
        return IndexStore(folder)
