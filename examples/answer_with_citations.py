"""Answer a question over a folder of text files, and cite the sentences.

python examples/answer_with_citations.py out/git notes/ "Where was the author of Blue Tide born?"
"""

import re
import sys
from pathlib import Path

from transformers import pipeline

import edgewise.modeling  # noqa: F401 (registers the pipeline)


def main(checkpoint: str, folder: str, question: str) -> None:
    # The selector follows titles from one paragraph to the next, so name each file after its subject.
    context = [
        {"title": path.stem.replace("_", " "), "text": paragraph}
        for path in sorted(Path(folder).glob("*.txt"))
        for paragraph in re.split(r"\n\s*\n", path.read_text("utf-8").strip())
    ]
    result = pipeline("multi-hop-qa", model=checkpoint)({"question": question, "context": context})
    print(f"{result['answer']} (score {result['score']:.2f})")
    for fact in result["supporting_facts"]:
        print(f"  [{fact['title']}] {fact['text']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
