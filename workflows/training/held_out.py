"""Which rows read the same text, so that validation is on text that training has not seen."""

import logging
import random
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from datasets import Dataset

from edgewise.data_builders.building import stream_rows

from ..errors import UsageError
from ..methods.method import Method, Passages

logger = logging.getLogger(__name__)

# A passage's first two sentences, which a story keeps as it grows from one question to the next.
_OPENING = re.compile(r"(?:[^.!?。]+[.!?。]+){2}")
_MAX_OPENING_LENGTH = 1000


class _Keys(NamedTuple):
    """Digests of a row's text. Rows that have one in common are tied, more closely from each field to the next.

    Args:
        passages: One for each passage's opening, distractors included.
        supporting: One for each passage that the answer rests on.
        context: One for all passages together, and one for the supporting ones together.
    """

    passages: list[int]
    supporting: list[int]
    context: list[int]


def hold_out(rows: Dataset, method: Method, fraction: float, seed: int) -> tuple[Dataset, Dataset]:
    """Divide rows into training and validation, with as little text on both sides as the data allows.

    Rows with the same `group` or the same context always stay together. So do rows that share any passage. Where
    that ties nearly all of them into one, as a corpus's distractors do, only the supporting passages count.
    """
    keys = [_keys_of(passages) for passages in _passages_of(rows, method)]
    closest_ties = [[group, *row.context] for group, row in zip(rows["group"][:], keys, strict=True)]
    supporting_ties = [[*ties, *row.supporting] for ties, row in zip(closest_ties, keys, strict=True)]
    all_ties = [[*ties, *row.passages] for ties, row in zip(supporting_ties, keys, strict=True)]

    num_wanted = fraction * len(rows)
    # Keeping text apart is worth a larger validation part than was asked for, up to this share of the rows.
    for ties, max_share in [(all_ties, 1 / 3), (supporting_ties, 1 / 2)]:
        held = _draw(_clusters(ties), num_wanted, seed)
        if num_wanted / 2 <= len(held) <= max(2 * num_wanted, max_share * len(rows)):
            break
    else:
        held = _draw(_clusters(closest_ties), num_wanted, seed)
    if not held:
        raise UsageError("one story or context cannot be split: give --validation_file, or --validation_fraction 0")

    kept = [index for index in range(len(rows)) if index not in held]
    _report_shared_support([keys[index] for index in kept], [keys[index] for index in held])
    return rows.select(kept), rows.select(sorted(held))


def unseen_indices(validation: Dataset, train: Dataset, method: Method) -> list[int]:
    """The validation rows whose context no training row has, in any order, case or spacing."""
    train_keys = [_keys_of(passages) for passages in _passages_of(train, method)]
    seen = {key for row in train_keys for key in row.context}
    unseen = {}
    for index, passages in enumerate(_passages_of(validation, method)):
        keys = _keys_of(passages)
        if seen.isdisjoint(keys.context):
            unseen[index] = keys
    _report_shared_support(train_keys, list(unseen.values()))
    return list(unseen)


def without_contexts_of(validation: Dataset, rows: Dataset, method: Method) -> Dataset:
    """Made examples without those that repeat a validation context, as a generator with the same seed would."""
    held = {key for passages in _passages_of(validation, method) for key in _keys_of(passages).context}
    keys = map(_keys_of, _passages_of(rows, method))
    indices = [index for index, row in enumerate(keys) if held.isdisjoint(row.context)]
    return rows if len(indices) == len(rows) else rows.select(indices)


def _passages_of(rows: Dataset, method: Method) -> Iterable[Passages]:
    return map(method.passages_of, stream_rows(rows))


def _keys_of(passages: Passages) -> _Keys:
    texts = {passage: _folded(passage) for passage in passages.all if passage.strip()}
    supporting = frozenset(texts[passage] for passage in passages.supporting if passage in texts)
    contexts = {frozenset(texts.values()), supporting}
    return _Keys(
        passages=[hash(_opening_of(text)) for text in texts.values()],
        supporting=list(map(hash, supporting)),
        context=[hash(context) for context in contexts if context],
    )


def _folded(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _opening_of(text: str) -> str:
    match = _OPENING.match(text, endpos=_MAX_OPENING_LENGTH)
    return match[0] if match else text


def _clusters(ties_by_row: Sequence[Sequence[Hashable]]) -> list[int]:
    """For each row, the first of the rows that a chain of common ties joins it to."""
    leaders = list(range(len(ties_by_row)))

    def leader_of(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    first_rows: dict[Hashable, int] = {}
    for index, ties in enumerate(ties_by_row):
        for tie in ties:
            earlier, later = sorted([leader_of(first_rows.setdefault(tie, index)), leader_of(index)])
            leaders[later] = earlier
    return [leader_of(index) for index in range(len(leaders))]


def _draw(clusters: Sequence[int], num_wanted: float, seed: int) -> set[int]:
    """The rows of some random clusters, but never of all. One that would far overshoot is passed over."""
    sizes = Counter(clusters)
    max_rows = max(2 * num_wanted, min(sizes.values()))
    held_clusters = set()
    num_held = 0
    for cluster in random.Random(seed).sample(list(sizes), len(sizes)):
        if num_held >= num_wanted:
            break
        if num_held + sizes[cluster] <= min(max_rows, len(clusters) - 1):
            held_clusters.add(cluster)
            num_held += sizes[cluster]
    return {index for index, cluster in enumerate(clusters) if cluster in held_clusters}


def _report_shared_support(train: Sequence[_Keys], validation: Sequence[_Keys]) -> None:
    seen = {key for row in train for key in row.supporting}
    num_sharing = sum(not seen.isdisjoint(row.supporting) for row in validation)
    if num_sharing:
        logger.warning(
            "%s of %s validation examples have a context of their own, but share a supporting passage with training",
            f"{num_sharing:,}",
            f"{len(validation):,}",
        )
