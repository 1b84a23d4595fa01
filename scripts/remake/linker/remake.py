"""Remake the weights of the default linker, in modeling/text/linker/linker.safetensors.

    python -m spacy download en_core_web_sm
    python scripts/remake/linker/remake.py DATA out/linker

DATA holds gap/, litbank-90/, tales/, hotpotqa/ and babi/. It takes about five minutes of one core. The tagger is kept
in the second folder, so that a second run trains only the ranker.

With --held_out, the ranker does not see a fifth of GAP and LitBank, and the linker is written to held-out.safetensors
in that folder. `python -m benchmarks.cloze.coreference --held_out` scores it on that fifth, which is how settings are
chosen.

New weights have a new digest, which the script prints. `test_linker_weights.py` says what shipping them takes.
"""

import argparse
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from linker_corpora import HELD_OUT_EVERY, Document, read_gap, read_litbank
from linker_patterns import pattern_texts
from ranker_training import GAP_REPEATS, Choices, document_choices, gap_choices, train_ranker
from safetensors.numpy import save
from tagger_training import common_words, label_texts, train_tagger, vocabulary_of

from edgewise.modeling.text.linker.ranker import SCALE_SUFFIX, WORD_LISTS, Linker, load_linker
from edgewise.modeling.text.linker.tagger import Array
from edgewise.modeling.text.linker.weights import SHIPPED_WEIGHTS, register_weights

NUM_PATTERN_TEXTS = 2500
LOWER_CASE_EVERY = 7  # One document in so many loses its capitals, as some corpora have.
EIGHT_BIT_TABLES = ("words", "endings")
EMBEDDING_LEVELS = 31  # To either side of zero. Finer steps change no score.
CREDITS = (
    "The ranker learned from GAP (Webster et al., 2018; Apache-2.0) and LitBank (Bamman et al., 2020; CC BY 4.0). "
    "The tagger learned from the labels that spaCy's en_core_web_sm (MIT) gave to their texts, and to some of "
    "FairytaleQA's (Apache-2.0), HotpotQA's (CC BY-SA 4.0) and bAbI's (CC BY 3.0). "
    "Both also learned from model-written texts."
)


def pack(word_lists: Sequence[Sequence[str]], weights: Mapping[str, Array]) -> bytes:
    """The contents of a file that `load_linker` reads."""
    stored = {}
    for name, words in zip(WORD_LISTS, word_lists, strict=True):
        stored[name] = np.frombuffer("\n".join(words).encode(), np.uint8)
    for name, values in weights.items():
        if name in EIGHT_BIT_TABLES:
            scales = np.abs(values).max(1, keepdims=True) / EMBEDDING_LEVELS
            stored[name] = np.round(values / scales).astype(np.int8)
            stored[name + SCALE_SUFFIX] = scales.astype(np.float16)
        else:
            stored[name] = values.astype(np.float16)
    contiguous = {name: np.ascontiguousarray(values) for name, values in stored.items()}
    return save(contiguous, metadata={"credits": CREDITS})


def ranker_choices(linker: Linker, data: Path, held_out: bool) -> list[Choices]:
    choices = []
    for index, document in enumerate(read_litbank(data, "train")):
        if index % HELD_OUT_EVERY or not held_out:
            choices += document_choices(linker, _in_either_case(document, index), labels_things=False)
    for index, row in enumerate(read_gap(data, "development")):
        if index % HELD_OUT_EVERY or not held_out:
            choices += gap_choices(linker, row) * GAP_REPEATS
    for index, text in enumerate(pattern_texts(NUM_PATTERN_TEXTS, seed=1)):
        choices += document_choices(linker, _in_either_case(text.document, index), labels_things=True)
    return choices


def _in_either_case(document: Document, index: int) -> Document:
    if index % LOWER_CASE_EVERY:
        return document
    return document._replace(tokens=[token.lower() for token in document.tokens])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("folder", type=Path, help="where to keep the tagger")
    parser.add_argument("--held_out", action="store_true")
    parser.add_argument("--spacy_model", default="en_core_web_sm", help="its name or its folder")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.set_flush_denormal(True)

    tagger_file = arguments.folder / "tagger.safetensors"
    if not tagger_file.exists():
        texts = label_texts(arguments.data, arguments.spacy_model)
        word_lists = (vocabulary_of(texts), common_words(arguments.data))
        arguments.folder.mkdir(parents=True, exist_ok=True)
        tagger_file.write_bytes(pack(word_lists, train_tagger(texts, *word_lists)))

    linker = load_linker(tagger_file.read_bytes())
    ranker = train_ranker(ranker_choices(linker, arguments.data, arguments.held_out))
    packed = pack([list(linker.tagger.word_ids), sorted(linker.tagger.common_words)], {**linker.weights, **ranker})
    file = arguments.folder / "held-out.safetensors" if arguments.held_out else SHIPPED_WEIGHTS
    file.write_bytes(packed)
    logging.info("wrote %s, whose digest is %s", file, register_weights(packed))


if __name__ == "__main__":
    main()
