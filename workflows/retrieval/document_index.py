"""Search indexed documents, and cite their own words."""

import heapq
import os
from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

import tantivy

from ..documents.model import Block
from ..documents.passages import Passage
from .meaning import MeaningSearch
from .store import parse_file_key, passage_at
from .words import WEIGHTS, build_query

MEANING_WEIGHT = 0.5  # Words have the rest. `benchmarks.multi_hop.ask_search` compares others.

_CANDIDATES = 100  # From each of the two searches.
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
        num_passages: How many passages they gave.
        matches_meaning: False if only words are matched.
    """

    def __init__(
        self, searcher: tantivy.Searcher, meaning: MeaningSearch | None, roots: Sequence[Path], files: FileCounts
    ) -> None:
        self._searcher = searcher
        self._meaning = meaning
        self._roots = roots
        self.num_passages = searcher.num_docs - 1  # Without the manifest.
        self.matches_meaning = meaning is not None
        self.files = files
        self.weights = WEIGHTS | {"meaning": MEANING_WEIGHT}

    def search(self, query: str, k: int = 10) -> list[dict[str, Any]]:
        """Find the passages that best match a query, in its words and in its meaning.

        Args:
            query: Any text.
            k: The most passages to return.

        Returns:
            The best first. Each has a `title`, its `text` without markup, its `source`, a `passage_id`, and the place
            where it starts: a `line`, `page`, `slide`, `sheet` and `cell`, `id` or `url`.
        """
        if k < 1:
            return []
        count = min(max(_CANDIDATES, k * _HITS_PER_RESULT), self.num_passages)
        scores, addresses = self._match_words(query, count)
        if self._meaning and (cosines := self._meaning.similarities(query, count)):
            scores = _fuse(scores, cosines, self._meaning.addresses, self.weights["meaning"])
            addresses |= {key: self._meaning.addresses[key] for key in cosines.keys() - addresses.keys()}
        return [
            self._paragraph(addresses[key]) for key in heapq.nlargest(k, scores, key=lambda key: (scores[key], key))
        ]

    def cite(self, fact: Mapping[str, Any]) -> dict[str, Any]:
        """Trace a supporting fact, or a whole passage, back to its file.

        Args:
            fact: One of the `supporting_facts` or the `closest` that the pipeline gave with this index's `search` as
                its retriever, or one of that search's results.

        Returns:
            Its `source` under the indexed path, the `path` that opens it, its `title`, and its place, such as `line`
            or `page`. A fact has its `text` as it stands in the file, and its `score`.
        """
        address = _address_of(fact)
        passage = passage_at(self._searcher, address)
        root, source = self._file_at(address)
        is_sentence = "start" in fact
        block = passage.quote(fact["start"], fact["end"]) if is_sentence else passage.blocks[0]
        citation = {
            "text": block.text if is_sentence else passage.text,
            "source": _valid_unicode(source),
            **_place_of(block),
            "path": _valid_unicode(str(root / source if root.is_dir() else root)),
            "title": passage.title,
        }
        return citation | {"score": fact["score"]} if is_sentence else citation

    def passage(self, found: Mapping[str, Any]) -> Passage:
        """The passage of a search's result or of a fact, with its `blocks`, `number`, `parent`, `table` and `links`."""
        return passage_at(self._searcher, _address_of(found))

    def _match_words(self, query: str, count: int) -> tuple[dict[int, float], dict[int, tantivy.DocAddress]]:
        """The best passages' scores and addresses by key, so that copies count once."""
        hits = self._searcher.search(build_query(query, self.weights), count, count=False).hits
        keys = cast(list[int], self._searcher.fast_field_values("key", [address for _, address in hits]))
        scores: dict[int, float] = {}
        addresses: dict[int, tantivy.DocAddress] = {}
        for key, (score, address) in zip(keys, hits, strict=True):
            scores.setdefault(key, score)
            addresses.setdefault(key, address)
        return scores, addresses

    def _paragraph(self, address: tantivy.DocAddress) -> dict[str, Any]:
        passage = passage_at(self._searcher, address)
        return {
            "title": passage.title,
            "text": passage.text,
            "source": _valid_unicode(self._file_at(address)[1]),
            "passage_id": f"{address.segment_ord}-{address.doc}",
            **_place_of(passage.blocks[0]),
        }

    def _file_at(self, address: tantivy.DocAddress) -> tuple[Path, str]:
        root, source = parse_file_key(self._searcher.doc(address)["file"][0])
        return self._roots[root], source


def _fuse(
    word_scores: Mapping[int, float], cosines: Mapping[int, float], embedded: Container[int], weight: float
) -> dict[int, float]:
    """A weighted mean of both scores, each scaled to at most 1. A passage without a vector counts by its words alone.

    Unlike a fusion of ranks, this keeps the lead of the one passage that has a rare word, such as a code.
    """
    best_score = max(word_scores.values(), default=1)
    lowest, highest = min(cosines.values()), max(cosines.values())
    fused = {key: score / best_score * (1 - weight * (key in embedded)) for key, score in word_scores.items()}
    for key, cosine in cosines.items():
        fused[key] = fused.get(key, 0) + weight * (cosine - lowest) / (highest - lowest or 1)
    return fused


def _address_of(found: Mapping[str, Any]) -> tantivy.DocAddress:
    segment, number = found["passage_id"].split("-")
    return tantivy.DocAddress(int(segment), int(number))


def _place_of(block: Block) -> dict[str, str | int]:
    return {"line": block.line, **block.place} if block.line else dict(block.place)


def _valid_unicode(path: str) -> str:
    """A file's name may have any bytes."""
    return os.fsencode(path).decode(errors="replace")
