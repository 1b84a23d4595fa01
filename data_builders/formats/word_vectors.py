"""Word vectors from a GloVe or word2vec text file, or from a pretrained model's input embeddings."""

from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

from edgewise.modeling.common.subwords import SubwordTokenizer
from edgewise.modeling.text.words import fold

from ..errors import DataError
from ..io.sources import Source, open_sources

Vectors = dict[str, NDArray[np.float32]]


def load_word_vectors(name_or_path: str, wanted: Collection[str], further_words: int = 0) -> Vectors:
    """Vectors for the folded words in `wanted` that have one, and for the source's first `further_words` words."""
    if not Path(name_or_path).is_file():
        return _from_model(name_or_path, wanted, further_words)
    vectors: Vectors = {}
    source = next(open_sources([Path(name_or_path)]))
    for count, (place, word, numbers) in enumerate(_entries(source)):
        if (word := fold(word)) not in vectors and (count < further_words or word in wanted):
            try:
                vectors[word] = np.array(numbers, np.float32)
                np.asarray_chkfinite(vectors[word])
            except ValueError:
                raise DataError(f"{place}: expected a word and then {len(numbers)} finite numbers") from None
    if not vectors.keys() & set(wanted):
        raise DataError(f"{name_or_path}: none of the training data's words has a vector here")
    return vectors


def _entries(source: Source) -> Iterator[tuple[str, str, list[str]]]:
    size = 0
    for number, line in source.lines():
        parts, place = line.strip(" \t\n").replace("\t", " ").split(" "), f"{source.name}, line {number}"
        if not size and len(parts) == 2 and all(part.isdecimal() for part in parts):
            size = int(parts[1])  # word2vec starts with its count and width.
        elif parts != [""]:
            size = size or len(parts) - 1
            # Some of GloVe's words have spaces in them, but none goes on with a number.
            if not 0 < size < len(parts) or any(
                "." in part and part.strip("-.").replace(".", "").isdecimal() for part in parts[1:-size]
            ):
                raise DataError(f"{place}: expected a word and then {size or 'some'} numbers; found {len(parts) - 1}")
            yield place, " ".join(parts[:-size]), parts[-size:]


def _from_model(name: str, wanted: Collection[str], further_words: int) -> Vectors:
    """A word's vector is the mean of its pieces'."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    with torch.no_grad():
        table = AutoModel.from_pretrained(name).get_input_embeddings().weight.float().numpy()
    pieces = (tokenizer.decode([index]).strip() for index in range(min(len(tokenizer), further_words)))
    words = list(dict.fromkeys([*wanted, *(fold(piece) for piece in pieces if piece.isalpha())]))
    split = zip(words, SubwordTokenizer(tokenizer).split(words), strict=True)
    return {word: table[own.ids].mean(0) for word, own in split if own.ids}


def as_embeddings(vectors: Vectors, size: int) -> torch.Tensor:
    """The vectors' `size` principal components, with the spread that the reader's other embeddings start with."""
    matrix = torch.from_numpy(np.stack(list(vectors.values())))
    matrix = matrix - matrix.mean(0)
    if size < matrix.shape[1]:
        matrix = matrix @ torch.linalg.eigh(matrix.T @ matrix).eigenvectors[:, -size:]
    return matrix / matrix.square().mean().sqrt().clamp(min=1e-6)
