"""HotpotQA's paragraphs, written out as a folder of Markdown files for `edgewise ask`."""

import gzip
import json
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

FILES_PER_SUBFOLDER = 1000


def read_questions(data: Path, split: str) -> list[dict[str, Any]]:
    with gzip.open(data / f"hotpotqa/{split}.json.gz") as stream:
        return list(json.load(stream))


def paragraphs_of(questions: Iterable[dict[str, Any]]) -> dict[str, str]:
    """The text of each title, from the gold paragraphs and the distractors alike."""
    paragraphs = {}
    for question in questions:
        for title, sentences in question["context"]:
            paragraphs[title] = "".join(sentences)
    return paragraphs


def write_folder(folder: Path, paragraphs: Iterable[tuple[str, str]], paragraphs_per_file: int) -> Path:
    """Each paragraph stands under its title as a heading. A folder that was written before is left as it is."""
    if folder.exists():
        return folder
    partial_folder = folder.with_suffix(".part")
    sections = (f"# {title}\n\n{text}\n\n" for title, text in paragraphs)
    number = 0
    while True:
        content = "".join(islice(sections, paragraphs_per_file))
        if not content:
            return partial_folder.rename(folder)
        path = partial_folder / str(number // FILES_PER_SUBFOLDER) / f"{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8")
        number += 1
