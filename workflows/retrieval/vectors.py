"""The passages' vectors on disk: in an index's folder, a file of records for each embedding model.

A vector is kept under a hash of its passage, so a file that is moved or edited costs only its new passages.
"""

import hashlib
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..documents.passages import Passage

Keys = NDArray[np.int64]
Vectors = NDArray[np.float32]  # Each has a length of 1.


def embedded_text(passage: Passage) -> str:
    return f"{passage.title}\n{passage.text}"


def key_of(text: str) -> int:
    """Copies of a passage share their key."""
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


class VectorFile:
    """Records are added at its end, so a run that is stopped keeps all that it has embedded."""

    def __init__(self, path: Path) -> None:
        self.path = path
        size = int(path.stem.rpartition("-")[2])
        self._record = np.dtype([("key", "<i8"), ("checksum", "<u4"), ("vector", "<f4", size)])

    @classmethod
    def of_model(cls, folder: Path, model_id: str, size: int) -> "VectorFile":
        return cls(folder / f"{model_id}-{size}.vectors")

    def read(self, keys: Collection[int]) -> tuple[Keys, Vectors]:
        """Those of these keys that have a vector, and their vectors. A damaged one counts as none."""
        records = self._records_of(keys)
        return records["key"], records["vector"]

    def append(self, keys: Sequence[int], vectors: Vectors) -> None:
        records = np.zeros(len(keys), self._record)
        records["key"] = keys
        records["vector"] = vectors
        records["checksum"] = _checksums(records)
        with self.path.open("ab") as stream:
            stream.truncate(stream.tell() - stream.tell() % self._record.itemsize)  # A killed run's half record.
            stream.write(records.tobytes())

    def keep_only(self, keys: Collection[int]) -> None:
        """Erase the other vectors, since much of a text can be recovered from its vector."""
        scratch_file = self.path.with_suffix(".part")
        scratch_file.write_bytes(self._records_of(keys).tobytes())
        scratch_file.replace(self.path)

    def _records_of(self, keys: Collection[int]) -> NDArray[np.void]:
        self.path.touch()
        records = np.fromfile(self.path, self._record)
        is_wanted = np.isin(records["key"], np.fromiter(keys, np.int64, len(keys)))
        is_wanted &= records["checksum"] == _checksums(records)
        return records if is_wanted.all() else records[is_wanted]


def purge_vectors(folder: Path, keys: Collection[int]) -> None:
    """Leave only the vectors with these keys, of whichever model."""
    for path in folder.glob("*.vectors"):
        VectorFile(path).keep_only(keys)


def _checksums(records: NDArray[np.void]) -> NDArray[np.uint32]:
    checksums: NDArray[np.uint32] = records["vector"].view("<u4").sum(axis=1, dtype=np.uint32)
    return checksums
