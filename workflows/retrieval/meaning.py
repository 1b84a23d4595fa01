"""Search by meaning: embed the passages that have no vector yet, and compare a query with all that have."""

import logging
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import tantivy
from tqdm import tqdm

from .store import IndexStore, passage_at
from .vectors import Keys, VectorFile, Vectors, embedded_text

if TYPE_CHECKING:  # It imports torch, which a search by words has no use for.
    from .embedder import Embedder

logger = logging.getLogger(__name__)

EMBEDDING_MODEL = "intfloat/e5-small-v2"
_COMMIT = "ffb93f3bd4047442299a41ebb6fa998a38507c52"
_LANGUAGES = ("en",)

# About three minutes of one core, which bounds the wait for a first answer.
MAX_EMBEDDED = 10_000
_PASSAGES_PER_WRITE = 256  # The most work that a stopped run loses.


@dataclass(frozen=True)
class MeaningSearch:
    """An exact search, which takes far less time than the reader does up to a million passages."""

    embedder: "Embedder"
    keys: Keys
    vectors: Vectors
    addresses: dict[int, tantivy.DocAddress]  # By key, of the passages that have a vector.

    def similarities(self, query: str, count: int) -> dict[int, float]:
        """The cosines of the closest passages, by key. There are none for a query that the model cannot read."""
        if not self.addresses or not self.embedder.knows(query):
            return {}
        cosines = self.vectors @ self.embedder.embed_query(query)
        best = np.argpartition(-cosines, min(count, len(cosines)) - 1)[:count]
        return dict(zip(self.keys[best].tolist(), cosines[best].tolist(), strict=True))


def load_embedder(name: str, device: str | None) -> "Embedder | None":
    """Without a network the default model may be missing, and words still find most answers."""
    from edgewise.modeling.common.checkpoints.downloads import backbone_folder
    from edgewise.modeling.common.errors import DownloadError

    from .embedder import cached_embedder

    if name != EMBEDDING_MODEL:
        return cached_embedder(backbone_folder(name), device)
    try:
        return cached_embedder(backbone_folder(name, _COMMIT), device, _LANGUAGES)
    except DownloadError as error:
        logger.warning("only words are matched: search by meaning %s", str(error).removeprefix("this reader "))
        return None


def embed_passages(store: IndexStore, embedder: "Embedder", max_embedded: int) -> MeaningSearch:
    """Give vectors to the passages of the smallest files, so that one huge table does not use up the limit."""
    addresses = store.addresses_by_key()
    file = VectorFile.of_model(store.folder, embedder.id, embedder.size)
    keys, vectors = file.read(addresses)
    known_keys = set(keys.tolist())
    missing = {key: address for key, address in islice(addresses.items(), max_embedded) if key not in known_keys}
    if len(missing) > _PASSAGES_PER_WRITE:
        advice = "A stopped run keeps its work, and --embedding_model none matches words alone, with no wait"
        logger.info("embedding %s passages for the search by meaning, once. %s", f"{len(missing):,}", advice)
    if missing:
        _embed(missing, store.searcher(), embedder, file)
        keys, vectors = file.read(addresses)

    embedded = {key: addresses[key] for key in keys.tolist()}
    if len(embedded) < len(addresses):
        counts = f"{len(addresses) - len(embedded):,} of {len(addresses):,}"
        logger.warning("%s passages, of the largest files, are matched only by words; raise --max_embedded", counts)
    return MeaningSearch(embedder, keys, vectors, embedded)


def _embed(
    addresses: dict[int, tantivy.DocAddress], searcher: tantivy.Searcher, embedder: "Embedder", file: VectorFile
) -> None:
    keys = list(addresses)
    with tqdm(total=len(keys), unit=" passages", leave=False, delay=1, mininterval=1) as progress:
        for start in range(0, len(keys), _PASSAGES_PER_WRITE):
            batch = keys[start : start + _PASSAGES_PER_WRITE]
            texts = [embedded_text(passage_at(searcher, addresses[key])) for key in batch]
            file.append(batch, embedder.embed_passages(texts))
            progress.update(len(texts))
