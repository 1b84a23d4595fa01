"""Answer a question over a folder of documents, and cite the sentences: `edgewise ask`, from Python.

python examples/answer_with_citations.py multi-hop-qa examples/notes "Where was the author of Blue Tide born?"
"""

import sys

from transformers import pipeline

import edgewise.modeling  # noqa: F401 (registers the pipeline)
from edgewise.modeling.common.checkpoints.ready_made import resolve_checkpoint
from edgewise.workflows import index_documents


def main(checkpoint: str, folder: str, question: str) -> None:
    index = index_documents(folder)
    answer = pipeline("multi-hop-qa", model=resolve_checkpoint(checkpoint))
    result = answer({"question": question}, retriever=index.search)
    print(f"{result['answer']} (score {result['score']:.2f})")
    for fact in result["supporting_facts"]:
        citation = index.cite(fact)
        print(f"  [{citation['source']}] {citation['text']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
