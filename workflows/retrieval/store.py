"""The index on disk: each file's passages, and a manifest of the files as they were when they were read.

The manifest is itself a document of the index, so one commit changes both, and a run that is killed changes neither.
"""

import json
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import cast

import tantivy
from filelock import FileLock, Timeout

from ..documents.passages import Passage
from ..documents.reading import Document
from ..errors import describe_library_error
from .index_files import PURGE_MARK, check_segments, read_segments, remove_index, remove_unused_segments
from .vectors import embedded_text, key_of, purge_vectors
from .words import ANALYZER, ANALYZER_NAME, SCHEMA, searchable_fields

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
    """Open one with `open_store`. A failure to write raises `OSError`."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)  # It holds a copy of the documents' text.
        self.folder = folder
        self._index = tantivy.Index(SCHEMA, str(folder))
        check_segments(folder)
        remove_unused_segments(folder)
        self._index.register_tokenizer(ANALYZER_NAME, ANALYZER)
        self._index.config_reader(reload_policy="manual")
        self._writer: tantivy.IndexWriter | None = None
        self._is_purge_due = (folder / PURGE_MARK).exists()
        self._index.reload()
        manifests = self._contents_of(_MANIFEST_KEY)
        self.manifest = Manifest(**json.loads(manifests[0])) if manifests else Manifest()

    def searcher(self) -> tantivy.Searcher:
        """A view of the last commit, which later ones by any process leave as it is."""
        self._index.reload()
        return self._index.searcher()

    def count_passages(self) -> int:
        return max(0, self.searcher().num_docs - 1)  # Without the manifest.

    def addresses_by_key(self) -> dict[int, tantivy.DocAddress]:
        """One of each passage's copies, with those of the files that have the fewest passages first."""
        searcher = self.searcher()
        limit = max(1, searcher.num_docs)
        addresses = [address for _, address in searcher.search(tantivy.Query.all_query(), limit, count=False).hits]
        sizes = searcher.fast_field_values("file_size", addresses)
        keys = searcher.fast_field_values("key", addresses)
        passages = [entry for entry in zip(sizes, keys, addresses, strict=True) if entry[0]]  # Not the manifest.
        return {cast(int, key): address for _, key, address in sorted(passages, key=itemgetter(0, 1))}

    def remove(self, key: str) -> None:
        """Take a file out of the index. Its text leaves the disk in `finish`."""
        self._is_purge_due = True
        self._delete(key)
        del self.manifest.versions[key]
        self.manifest.omissions.pop(key, None)
        self.manifest.unread.pop(key, None)

    def put(self, key: str, version: str | None, document: Document) -> None:
        contents = [passage.to_json().encode() for passage in document.passages]
        if key in self.manifest.versions:
            self._make_way(key, contents, document.omissions)
        for passage, content in zip(document.passages, contents, strict=True):
            self._add(key, content, passage, len(contents))
        self._get_writer()  # Even a file without passages changes the manifest.
        self.manifest.versions[key] = version
        if not document.passages:
            self.manifest.unread[key] = document.omissions[0]
        elif document.omissions:
            self.manifest.omissions[key] = document.omissions

    def commit(self) -> None:
        if self._writer is None:
            return
        if self._is_purge_due:
            (self.folder / PURGE_MARK).touch()
        self._delete(_MANIFEST_KEY)
        self._add(_MANIFEST_KEY, json.dumps(vars(self.manifest)).encode())
        with _as_os_error():
            self._writer.commit()

    def finish(self) -> None:
        """Commit, and leave nothing in the index's files of the text that was removed, nor of its vectors.

        tantivy only marks a passage as deleted, but it drops a segment in which all are. So the other passages of each
        segment with deletions are written again. A file may span segments, which then have deletions in their turn.
        """
        self.commit()
        self.close()
        if not self._is_purge_due:
            return
        while segments := {n for n, segment in enumerate(read_segments(self.folder)) if segment.deletions is not None}:
            self._rewrite(self._keys_in(segments))
        remove_unused_segments(self.folder)
        purge_vectors(self.folder, self.addresses_by_key())
        (self.folder / PURGE_MARK).unlink(missing_ok=True)
        self._is_purge_due = False

    def close(self) -> None:
        """Drop what has not been committed, and let the next process write."""
        writer, self._writer = self._writer, None
        if writer is not None:
            with _as_os_error():
                writer.wait_merging_threads()

    def _make_way(self, key: str, new_contents: list[bytes], new_omissions: list[str]) -> None:
        """A file that was only touched or added to has lost no text, which saves a purge."""
        old_omissions = {*self.manifest.omissions.get(key, ()), self.manifest.unread.get(key)} - {None}
        keeps_its_text = set(self._contents_of(key)) <= set(new_contents) and old_omissions <= set(new_omissions)
        is_purge_due = self._is_purge_due or not keeps_its_text
        self.remove(key)
        self._is_purge_due = is_purge_due

    def _keys_in(self, segments: set[int]) -> list[str]:
        searcher = self.searcher()
        addresses = _find_all(searcher, tantivy.Query.all_query())
        keys = (searcher.doc(address)["file"][0] for address in addresses if address.segment_ord in segments)
        return list(dict.fromkeys(keys))

    def _rewrite(self, keys: Iterable[str]) -> None:
        for key in keys:
            self._delete(key)
            contents = self._contents_of(key)
            for content in contents:
                passage = None if key == _MANIFEST_KEY else Passage.from_json(content.decode())
                self._add(key, content, passage, len(contents))
        with _as_os_error():
            self._get_writer().commit()
        self.close()

    def _contents_of(self, key: str) -> list[bytes]:
        """As they were when the index was last loaded."""
        searcher = self._index.searcher()
        query = tantivy.Query.term_query(SCHEMA, "file", key, index_option="basic")
        addresses = _find_all(searcher, query, at_most=searcher.doc_freq("file", key))
        return [searcher.doc(address)["content"][0] for address in addresses]

    def _add(self, key: str, content: bytes, passage: Passage | None = None, file_size: int = 0) -> None:
        fields: dict[str, str | int] = {}
        if passage:
            text = embedded_text(passage)
            fields = {**searchable_fields(passage.title, text), "key": key_of(text), "file_size": file_size}
        document = tantivy.Document(file=key, content=content, **fields)
        with _as_os_error():
            self._get_writer().add_document(document)

    def _delete(self, key: str) -> None:
        with _as_os_error():
            self._get_writer().delete_documents_by_term("file", key)

    def _get_writer(self) -> tantivy.IndexWriter:
        """A run in which nothing has changed writes nothing. One thread keeps up with the reading of files."""
        if self._writer is None:
            with _as_os_error():
                self._writer = self._index.writer(num_threads=1)
        return self._writer


def passage_at(searcher: tantivy.Searcher, address: tantivy.DocAddress) -> Passage:
    return Passage.from_json(searcher.doc(address)["content"][0].decode())


@contextmanager
def open_store(folder: Path, wait: bool = True) -> Iterator[IndexStore]:
    """Open or make an index, for this process alone."""
    with locked(folder, wait):
        store = _open_or_rebuild(folder)
        try:
            yield store
        finally:
            store.close()


@contextmanager
def locked(folder: Path, wait: bool) -> Iterator[None]:
    """Without `wait`, an index that is in use raises `TimeoutError`. The system frees the lock of a killed process."""
    lock = FileLock(folder.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if not wait:
            raise
        logger.info("waiting for another run, which is indexing the same documents")
        lock.acquire()
    try:
        yield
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
        remove_index(folder)
        with _as_os_error():
            return IndexStore(folder)


def _find_all(searcher: tantivy.Searcher, query: tantivy.Query, at_most: int | None = None) -> list[tantivy.DocAddress]:
    """In the order in which they were added."""
    limit = searcher.num_docs if at_most is None else at_most
    hits = searcher.search(query, max(1, limit), count=False).hits
    return sorted((address for _, address in hits), key=lambda address: (address.segment_ord, address.doc))


@contextmanager
def _as_os_error() -> Iterator[None]:
    """tantivy raises `ValueError` for a failed write, and gives no cause where the write was its worker thread's."""
    try:
        yield
    except ValueError as error:
        raise OSError(None, describe_library_error(error)) from None
