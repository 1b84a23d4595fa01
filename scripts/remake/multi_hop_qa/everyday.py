"""Questions on everyday notes, as people word them.

Generated questions repeat their note's words, and people's do not. Without these, the score would take every
paraphrase for a missing paragraph.
"""

from pathlib import Path

import yaml
from mix import Example


def everyday_examples() -> list[Example]:
    """Each question with all the notes of its folder."""
    examples = []
    for folder in yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")):
        for question, answer in folder["questions"].items():
            fields = {"question": question, "context": folder["notes"], "answer": answer, "is_impossible": not answer}
            examples.append({"id": question, "source": "everyday", **fields})
    return examples
