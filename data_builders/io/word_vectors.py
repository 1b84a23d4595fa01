"""Word vectors from a GloVe or word2vec text file, or from a pretrained model's input embeddings."""

from collections.abc import Collection, Generator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

from edgewise.modeling.text.subwords import SubwordTokenizer
from edgewise.modeling.text.words import fold

from ..errors import DataError
from .sources import Source, open_sources

Vectors = dict[str, NDArray[np.float32]]

_SMALLEST_SPREAD = 1e-6  # so that identical vectors are not divided by zero


class _Entry(NamedTuple):
    """A line of a file. Its numbers stay text, since most lines are never needed."""

    place: str
    word: str
    numbers: list[str]


def load_word_vectors(
    name_or_path: str, wanted: Collection[str], further_words: int = 0, width: int | None = None
) -> Vectors:
    """Look up the vectors of some words.

    Args:
        name_or_path: A GloVe or word2vec text file, or a model's name or folder.
        wanted: Folded words.
        further_words: How many of the source's first words to add. In GloVe's files these are the commonest.
        width: Of an archive with a file for each width, as GloVe's is, the narrowest that has this many numbers.

    Returns:
        A vector for each of those words that has one.
    """
    if Path(name_or_path).is_file():
        return _vectors_from_file(name_or_path, wanted, further_words, width)
    return _vectors_from_model(name_or_path, wanted, further_words)


def as_embeddings(vectors: Vectors, size: int) -> torch.Tensor:
    """The vectors' `size` principal components, with the spread that the reader's other embeddings start with."""
    matrix = torch.from_numpy(np.stack(list(vectors.values())))  # [words, width]
    matrix = matrix - matrix.mean(0)
    if size < matrix.shape[1]:
        components = torch.linalg.eigh(matrix.T @ matrix).eigenvectors  # [width, width], the strongest last
        matrix = matrix @ components[:, -size:]
    spread = matrix.square().mean().sqrt()
    return matrix / spread.clamp(min=_SMALLEST_SPREAD)


def _file_of_width(path: str, width: int | None) -> str:
    """The name of the source to read."""
    widths = {}
    for source in open_sources([Path(path)]):
        with closing(_read_entries(source)) as entries:
            widths[source.name] = len(next(entries, _Entry(source.name, "", [])).numbers)
    if len(widths) == 1:
        return next(iter(widths))
    if not widths:
        raise DataError(f"{path}: the archive has no data files")

    wide_enough = [found for found in widths.values() if width is not None and found >= width]
    best_width = min(wide_enough, default=None)
    names = [name for name in widths if widths[name] == best_width]
    if len(names) != 1:
        choices = ", ".join(f"{Path(name).name} (width {found})" for name, found in widths.items())
        raise DataError(
            f"{path}: the archive has {choices}; choose one with --config_overrides embedding_size=WIDTH, or extract it"
        )
    return names[0]


def _vectors_from_file(path: str, wanted: Collection[str], further_words: int, width: int | None) -> Vectors:
    chosen_name = _file_of_width(path, width)
    vectors: Vectors = {}
    for source in open_sources([Path(path)]):
        if source.name != chosen_name:
            continue
        for rank, entry in enumerate(_read_entries(source)):
            word = fold(entry.word)
            is_needed = rank < further_words or word in wanted
            if is_needed and word not in vectors:
                vectors[word] = _parse_vector(entry)
    if vectors.keys().isdisjoint(wanted):
        raise DataError(f"{path}: none of the training data's words has a vector here")
    return vectors


def _parse_vector(entry: _Entry) -> NDArray[np.float32]:
    try:
        return np.asarray_chkfinite(entry.numbers, np.float32)
    except ValueError:
        raise DataError(f"{entry.place}: expected a word and then {len(entry.numbers)} finite numbers") from None


def _read_entries(source: Source) -> Generator[_Entry, None, None]:
    width = 0
    for number, line in source.lines():
        # Other white space, such as a no-break space, is a word in some files.
        parts = line.strip(" \t\n").replace("\t", " ").split(" ")
        if parts == [""]:
            continue
        is_word2vec_header = not width and len(parts) == 2 and all(part.isdecimal() for part in parts)
        if is_word2vec_header:
            width = int(parts[1])
            continue
        width = width or len(parts) - 1
        # Some of GloVe's words have spaces in them, but none goes on with a number.
        has_extra_numbers = any(_is_decimal_fraction(part) for part in parts[1:-width])
        if not 0 < width < len(parts) or has_extra_numbers:
            raise DataError(
                f"{source.place(number)}: expected a word and then {width or 'some'} numbers; found {len(parts) - 1}"
            )
        yield _Entry(source.place(number), " ".join(parts[:-width]), parts[-width:])


def _is_decimal_fraction(text: str) -> bool:
    return "." in text and text.strip("-.").replace(".", "").isdecimal()


def _vectors_from_model(name: str, wanted: Collection[str], further_words: int) -> Vectors:
    """A word's vector is the mean of its pieces'."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    embeddings = AutoModel.from_pretrained(name).get_input_embeddings()
    table = embeddings.weight.detach().float().numpy()  # [pieces, width]

    words = list(wanted)
    for piece_id in range(min(len(tokenizer), further_words)):
        piece = tokenizer.decode([piece_id]).strip()
        if piece.isalpha():
            words.append(fold(piece))
    words = list(dict.fromkeys(words))

    vectors = {}
    for word, pieces in zip(words, SubwordTokenizer(tokenizer).split(words), strict=True):
        if pieces.ids:
            vectors[word] = table[pieces.ids].mean(0)
    return vectors
