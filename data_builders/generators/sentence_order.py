"""A built cloze example with its sentences in another order. Its links move with the words, so no linker runs."""

import random
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from edgewise.modeling.mage.links import Links
from edgewise.modeling.mage.structure import with_digests
from edgewise.modeling.text.sentences import sentence_spans

from ..formats.base.format import Example


def shuffled_sentences(row: Example, rng: random.Random) -> Example:
    """The same row, with each passage's sentences shuffled. Each chain joins the mentions that are now neighbours."""
    tokens = row["tokens"]
    old_positions: list[int] = []
    token_starts: list[int] = []
    passages = []
    for index, passage in enumerate(row["context"]):
        sentences = list(_sentences_of(row, index))
        rng.shuffle(sentences)
        text = ""
        for sentence in sentences:
            starts = [row["token_starts"][position] for position in sentence]
            old_positions.extend(sentence)
            token_starts.extend(len(text) + start - starts[0] for start in starts)
            text += passage[starts[0] : starts[-1] + len(tokens[sentence[-1]])] + " "
        passages.append(text.rstrip())
    query_start = row["sequence_starts"][-1]
    old_positions.extend(range(query_start, len(tokens)))
    token_starts.extend(row["token_starts"][query_start:])

    new_positions = {old: new for new, old in enumerate(old_positions)}
    links = Links.as_stored(row).moved(new_positions)
    text_columns = {
        "context": passages,
        "tokens": [tokens[position] for position in old_positions],
        "token_starts": token_starts,
    }
    return with_digests(row | text_columns | links.as_columns())


def _sentences_of(row: Example, passage_index: int) -> Iterator[range]:
    """Each sentence's tokens. Sentences that a mention runs across stay together."""
    first, end = row["sequence_starts"][passage_index : passage_index + 2]
    boundaries = {first, end}
    for start, _ in sentence_spans(row["context"][passage_index]):
        boundaries.add(bisect_left(row["token_starts"], start, first, end))
    for chain in row["chains"]:
        for mention_start, mention_end in chain:
            boundaries.difference_update(range(mention_start + 1, mention_end))
    for start, next_start in pairwise(sorted(boundaries)):
        yield range(start, next_start)
