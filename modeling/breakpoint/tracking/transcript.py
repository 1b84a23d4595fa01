"""The sentences that a tracker has read. A log has no end, so all but the latest are kept compressed."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

BLOCK_SENTENCES = 64


@dataclass(frozen=True)
class Transcript(Sequence[str]):
    """Adding sentences gives a new one, at a cost that hardly grows with its length.

    Example:
        >>> transcript = Transcript().extended(map(str, range(500)))
        >>> len(transcript), transcript[3], transcript[-2:]
        (500, '3', ['498', '499'])
    """

    blocks: tuple[bytes, ...] = ()
    latest: tuple[str, ...] = ()

    def extended(self, sentences: Iterable[str]) -> Self:
        latest = (*self.latest, *sentences)
        starts = range(0, len(latest) - 2 * BLOCK_SENTENCES, BLOCK_SENTENCES)
        blocks = tuple(zlib.compress(json.dumps(latest[start : start + BLOCK_SENTENCES]).encode()) for start in starts)
        return type(self)(self.blocks + blocks, latest[BLOCK_SENTENCES * len(blocks) :])

    def __len__(self) -> int:
        return BLOCK_SENTENCES * len(self.blocks) + len(self.latest)

    def __iter__(self) -> Iterator[str]:
        for block in self.blocks:
            yield from json.loads(zlib.decompress(block))
        yield from self.latest

    def __getitem__(self, index: Any) -> Any:
        positions = range(len(self))[index]
        if isinstance(positions, range):
            return [self[position] for position in positions]
        block, offset = divmod(positions, BLOCK_SENTENCES)
        if block < len(self.blocks):
            return json.loads(zlib.decompress(self.blocks[block]))[offset]
        return self.latest[positions - BLOCK_SENTENCES * len(self.blocks)]
