"""The tensors that tell the model an example's tokens, sequences and edges."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import PreTrainedTokenizerFast

from ..common.batches import pad
from ..common.inputs import check_edge_types
from ..layers.scan.graph import check_edges
from ..text.words import fold, is_content_word
from .configuration_mage import PLACEHOLDER_ID, UNKNOWN_ID, MageConfig
from .embeddings import TOKEN_FEATURES
from .sequences import PADDING_SEQUENCE, QUERY_SEQUENCE
from .tokens import find_gap
from .types import ClozeExample

Array = NDArray[Any]


def encode_graphs(
    examples: Sequence[ClozeExample], tokenizer: PreTrainedTokenizerFast, config: MageConfig
) -> dict[str, Tensor]:
    """The padded arguments of `MageModel.forward`, but for a backbone's."""
    rows = [_encode_tokens(example, tokenizer, config) for example in examples]
    inputs = {}
    for name in ("input_ids", "word_ids", "chain_ids"):
        inputs[name] = pad([row[name] for row in rows])
    inputs["sequence_ids"] = pad([row["sequence_ids"] for row in rows], fill=PADDING_SEQUENCE)
    inputs["features"] = pad([row["features"] for row in rows], dtype=np.float32, item_shape=(len(TOKEN_FEATURES),))

    query_lengths = (inputs["sequence_ids"] == QUERY_SEQUENCE).sum(1)
    inputs["query_mask"] = torch.arange(int(query_lengths.max())) < query_lengths[:, None]
    if config.uses_edges:
        inputs["edges"] = pad([_encode_edges(example, config) for example in examples], fill=-1, item_shape=(3,))
        lengths = (inputs["sequence_ids"] != PADDING_SEQUENCE).sum(1)
        check_edges(inputs["edges"], lengths, len(config.edge_types))  # On a GPU a fault could not be named.
    return inputs


def _encode_tokens(example: ClozeExample, tokenizer: PreTrainedTokenizerFast, config: MageConfig) -> dict[str, Array]:
    """One example's unpadded rows. What depends on the word alone is found once for each distinct word."""
    words = [fold(token) for token in example["tokens"]]
    distinct_words = {word: word_id for word_id, word in enumerate(dict.fromkeys(words))}
    word_ids = np.array([distinct_words[word] for word in words])
    word_is_content = np.array([is_content_word(word) for word in distinct_words])

    *passage_starts, query_start = example["sequence_starts"]
    sequence_ids = np.searchsorted(passage_starts, np.arange(len(words)), side="right")
    sequence_ids[query_start:] = QUERY_SEQUENCE
    word_is_in_query = np.zeros(len(distinct_words), bool)
    if config.query_feature:
        word_is_in_query[word_ids[query_start:]] = True

    chain_ids = np.zeros(len(words), np.int64)
    for chain_id, chain in enumerate(example["chains"], start=1):
        for start, end in chain:
            chain_ids[start:end] = chain_id

    features = {
        "is_capitalised": np.array([token[0].isupper() for token in example["tokens"]]),
        "is_in_query": word_is_in_query[word_ids] & (sequence_ids != QUERY_SEQUENCE),
        "is_content_word": word_is_content[word_ids],
    }
    return {
        "input_ids": _gap_marks(example) if config.backbone else _vocabulary_ids(distinct_words, tokenizer)[word_ids],
        "word_ids": word_ids,
        "sequence_ids": sequence_ids,
        "chain_ids": chain_ids,
        "features": np.column_stack([features[name] for name in TOKEN_FEATURES]),
    }


def _vocabulary_ids(words: Iterable[str], tokenizer: PreTrainedTokenizerFast) -> Array:
    """They are asked of the tokenizer itself, so that words from `tokenizer.add_tokens` count."""
    found_ids = map(tokenizer.backend_tokenizer.token_to_id, words)
    return np.array([UNKNOWN_ID if found is None else found for found in found_ids])


def _gap_marks(example: ClozeExample) -> Array:
    """The `input_ids` of a reader with a backbone, which only mark the gap."""
    input_ids = np.full(len(example["tokens"]), UNKNOWN_ID)
    query_start = example["sequence_starts"][-1]
    gap = find_gap(example["tokens"][query_start:])
    if gap is not None:
        input_ids[query_start + gap.start] = PLACEHOLDER_ID
    return input_ids


def _encode_edges(example: ClozeExample, config: MageConfig) -> Array:
    edges = example["edges"]
    check_edge_types(edges["type"], config.edge_types)
    type_ids = list(map(config.edge_types.index, edges["type"]))
    return np.column_stack([edges["source"], edges["target"], type_ids])
