"""Search indexed documents, and cite their own words."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import tantivy

from .passages import Passage
from .search import WEIGHTS, build_query
from .store import parse_file_key

_HITS_PER_RESULT = 3  # Room for copies of a passage, which would crowd out the rest.


class FileCounts(NamedTuple):
    """What became of the files under the paths. A folder that was not entered counts as one."""

    read: int
    partly_read: int
    not_read: int  # An answer may be missed in these.
    excluded: int  # These are hidden, ignored or excluded, are dependencies, or are links within the paths.


class DocumentIndex:
    """Documents as they stood when `index_documents` returned.

    Attributes:
        files: How many files were `read`, `partly_read`, `not_read` and `excluded`.
    """

    def __init__(self, searcher: tantivy.Searcher, roots: Sequence[Path], num_passages: int, files: FileCounts) -> None:
        self._searcher = searcher
        self._roots = roots
        self.num_passages = num_passages
        self.files = files
        self.weights = dict(WEIGHTS)

    def search(self, query: str, k: int = 10) -> list[dict[str, Any]]:
        """Find the passages that best match some words.

        Args:
            query: Any text.
            k: The most passages to return.

        Returns:
            The best first. Each has a `title`, its `text` without markup, its `source` and a `passage_id`, and where
            the format has them a `page`, `id` or `url`.
        """
        if k < 1:
            return []
        limit = min(k * _HITS_PER_RESULT, self.num_passages)
        hits = self._searcher.search(build_query(query, self.weights), limit, count=False).hits
        paragraphs: dict[tuple[str, str], dict[str, Any]] = {}
        for _, address in hits:
            passage, _, source = self._fetch(address)
            paragraph = {
                "title": passage.title,
                "text": passage.text,
                "source": _valid_unicode(source),
                "passage_id": f"{address.segment_ord}-{address.doc}",
                **passage.blocks[0].metadata,
            }
            paragraphs.setdefault((paragraph["title"], paragraph["text"]), paragraph)
            if len(paragraphs) == k:
                break
        return list(paragraphs.values())

    def cite(self, fact: Mapping[str, Any]) -> dict[str, Any]:
        """Trace a supporting fact back to its file.

        Args:
            fact: One of the `supporting_facts` that the pipeline gave with this index's `search` as its retriever.

        Returns:
            Its `text` as it stands in the file, its `source` under the indexed path, the `path` that opens it, its
            `line` or `page`, its `title` and its `score`.
        """
        segment, number = fact["passage_id"].split("-")
        passage, root, source = self._fetch(tantivy.DocAddress(int(segment), int(number)))
        quoted = passage.quote(fact["start"], fact["end"])
        path = root / source if root.is_dir() else root
        citation: dict[str, Any] = {"text": quoted.text, "source": _valid_unicode(source)}
        if quoted.line is not None:
            citation["line"] = quoted.line
        citation.update(quoted.metadata)
        return citation | {"path": _valid_unicode(str(path)), "title": passage.title, "score": fact["score"]}

    def _fetch(self, address: tantivy.DocAddress) -> tuple[Passage, Path, str]:
        document = self._searcher.doc(address)
        root, source = parse_file_key(document["file"][0])
        return Passage.from_json(document["content"][0].decode()), self._roots[root], source


def printable(text: str) -> str:
    """For a terminal, which would obey a control character in a file's name."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def _valid_unicode(path: str) -> str:
    """A file's name may have any bytes."""
    return os.fsencode(path).decode(errors="replace")
