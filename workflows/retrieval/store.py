"""The index on disk: each file's passages, and a manifest of the files as they were when they were read.

The manifest is itself a document of the index, so one commit changes both, and a run that is killed changes neither.
"""

import json
import logging
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import tantivy
from filelock import FileLock, Timeout

from .passages import Passage
from .search import ANALYZER, ANALYZER_NAME, SCHEMA, searchable_fields

logger = logging.getLogger(__name__)

_MANIFEST_KEY = "manifest"


class FileRecord(NamedTuple):
    """What the manifest knows of a file. Without a `version`, it is read again next time."""

    version: str | None
    num_passages: int
    omissions: list[str]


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

    def remove(self, key: str) -> None:
        if self.manifest.pop(key, None) is not None:
            self._get_writer().delete_documents_by_term("file", key)

    def put(self, key: str, record: FileRecord, passages: Iterable[Passage]) -> None:
        self.remove(key)
        writer = self._get_writer()
        for passage in passages:
            content = passage.to_json().encode()
            writer.add_document(tantivy.Document(file=key, content=content, **searchable_fields(passage)))
        self.manifest[key] = record

    def commit(self) -> None:
        if self._writer is None:
            return
        self._writer.delete_documents_by_term("file", _MANIFEST_KEY)
        self._writer.add_document(tantivy.Document(file=_MANIFEST_KEY, content=json.dumps(self.manifest).encode()))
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

    def _read_manifest(self) -> dict[str, FileRecord]:
        searcher = self.searcher()
        query = tantivy.Query.term_query(SCHEMA, "file", _MANIFEST_KEY, index_option="basic")
        hits = searcher.search(query, limit=1).hits
        if not hits:
            return {}
        _, address = hits[0]
        records = json.loads(searcher.doc(address)["content"][0])
        return {key: FileRecord(*record) for key, record in records.items()}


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
