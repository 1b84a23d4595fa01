"""The questions on documents that the reader learns from.

doc2dial is left out on purpose, as a kind of document that the reader never meets.
"""

import csv
import io
import random
import tarfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.multi_hop.document_sets import (
    Evidence,
    Folder,
    Question,
    indexed,
    load_split,
    pieces,
)
from benchmarks.multi_hop.searched import Searched, search_for

TRAINED_SETS = ("written", "TAT-QA", "ContractNLI", "COVID-QA")
_MAX_QUESTIONS_A_PAPER = 14
_NUM_TALES = 16


def licensed(name: str, split: str, data: Path) -> list[Folder]:
    """The documents that shipped weights may be fitted to. Six of COVID-QA's papers state no licence."""
    folders = load_split(name, split, data)
    return [folder for folder in folders if name != "COVID-QA" or "License: cc-by" in folder.files["paper.md"]]


def searched_questions(data: Path, parent: Path) -> dict[str, list[Searched]]:
    """The training questions of each source, in a random order. The folders are written under `parent`."""
    sources = {name: licensed(name, "train", data) for name in TRAINED_SETS} | {"FairytaleQA": list(_tales(data))}
    rng = random.Random(0)
    by_source = {}
    for source, folders in sources.items():
        searched: list[Searched] = []
        for folder in folders:
            index = indexed(folder, parent)
            questions = folder.questions[:_MAX_QUESTIONS_A_PAPER] if source == "COVID-QA" else folder.questions
            searched += filter(None, (search_for(index, question, source, rng) for question in questions))
        by_source[source] = rng.sample(searched, len(searched))
    return by_source


def _tales(data: Path) -> Iterator[Folder]:
    """FairytaleQA's questions whose answer stands in the tale."""
    with tarfile.open(data / "fairytaleqa/train.tar.gz") as archive:

        def rows(name: str) -> list[dict[str, str]]:
            stream = archive.extractfile(name)
            assert stream is not None
            return list(csv.DictReader(io.TextIOWrapper(stream, encoding="utf-8", newline="")))

        for name in sorted(name for name in archive.getnames() if name.endswith("-questions.csv"))[:_NUM_TALES]:
            tale = Path(name).name.removesuffix("-questions.csv")
            text = "\n\n".join(row["text"] for row in rows(f"section-stories/train/{tale}-story.csv"))
            questions = []
            for row in rows(name):
                answer = row["answer1"].strip().removesuffix(".")
                if len(answer.split()) > 2 and text.count(answer) == 1:
                    questions.append(Question(row["question"], answer, [Evidence(pieces(answer))], "span"))
            yield Folder(f"tale-{tale}", {f"{tale}.md": text}, questions)
