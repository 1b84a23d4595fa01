"""The public data that the linker learns from, each with a held-out part for choosing settings."""

import csv
import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from edgewise.data_builders import read_conll
from edgewise.modeling.text.words import split_words

HELD_OUT_EVERY = 5  # One document in so many.

Span = tuple[int, int]


class Document(NamedTuple):
    """Tokens with all their coreference."""

    tokens: list[str]
    clusters: list[list[Span]]


class GapRow(NamedTuple):
    """One pronoun, and whether it stands for each of two names."""

    tokens: list[str]
    pronoun: int
    names: list[Span]
    labels: list[bool]


def read_litbank(data: Path, split: str) -> list[Document]:
    documents = []
    for document in read_conll(data / f"litbank-90/{split}.tar.gz"):
        clusters = [[(start, end) for start, end in cluster] for cluster in document["token_clusters"]]
        documents.append(Document(document["context_tokens"], clusters))
    return documents


def read_gap(data: Path, split: str) -> list[GapRow]:
    rows = []
    with gzip.open(data / f"gap/gap-{split}.tsv.gz", "rt", encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            words = split_words(row["Text"])
            spans = []
            for column in ("Pronoun", "A", "B"):
                start = int(row[f"{column}-offset"])
                end = start + len(row[column])
                inside = [index for index, word in enumerate(words) if word.start < end and word.end > start]
                spans.append((inside[0], inside[-1] + 1))
            labels = [row["A-coref"] == "TRUE", row["B-coref"] == "TRUE"]
            rows.append(GapRow([word.text for word in words], spans[0][0], spans[1:], labels))
    return rows


def tales(data: Path) -> Iterator[str]:
    with gzip.open(data / "tales/train.txt.gz", "rt", encoding="utf-8") as file:
        yield from file.read().split("\n\n")


def wikipedia_paragraphs(data: Path) -> Iterator[str]:
    with gzip.open(data / "hotpotqa/train.json.gz", "rt", encoding="utf-8") as file:
        for question in json.load(file):
            for _, sentences in question["context"]:
                yield " ".join(sentences)


def babi_sentences(data: Path, lines_of_a_task: int) -> Iterator[str]:
    """The start of each task's training file, as one text."""
    for file in sorted(data.glob("babi/qa*_train.txt")):
        lines = file.read_text(encoding="utf-8").splitlines()[:lines_of_a_task]
        yield " ".join(line.partition(" ")[2].partition("\t")[0] for line in lines)


def everyday_stories() -> Iterator[str]:
    """The model-written stories of the belief readers, which have the present tense and today's words."""
    for file in sorted(Path(__file__).parents[1].glob("belief_tracking/stories/tidy/*.txt")):
        for story in file.read_text(encoding="utf-8").split("\n\n"):
            yield " ".join(re.findall(r"^\d+ (.*)", story, re.MULTILINE))
