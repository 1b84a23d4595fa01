"""Answer a question from indexed documents."""

from typing import Any

from ..explanation import report_on, row_that_was_read
from ..outputs import output_stream
from .document_index import DocumentIndex

NOT_FOUND = "not found: the documents do not seem to hold the answer"


def answer_question(
    pipeline: Any,
    index: DocumentIndex,
    question: str,
    *,
    top_k: int = 1,
    may_decline: bool = True,
    page_file: str | None = None,
) -> dict[str, Any]:
    """What `edgewise ask` prints.

    Args:
        pipeline: A `multi-hop-qa` pipeline.
        index: The documents.
        question: The question.
        top_k: Above 1, also give that many `alternatives`.
        may_decline: Give an empty answer, with a `note`, where the documents do not seem to hold one.
        page_file: Where to write the evidence page.
    """
    example = {"question": question}
    # Where nothing matches the question there is nothing to guess from.
    may_decline = may_decline or not index.search(question, k=1)
    result = pipeline(
        example,
        retriever=index.search,
        handle_impossible_answer=may_decline,
        top_k=top_k,
        evidence=page_file is not None,
    )
    if page_file is not None:
        report = report_on(pipeline.model.config, [(row_that_was_read(pipeline, example, result), result)], total=1)
        with output_stream(page_file) as stream:
            stream.write(report.html)

    answer = {"question": question, "answer": result["answer"], "score": result["score"]}
    if not result["answer"]:
        answer["note"] = NOT_FOUND
    answer["supporting_facts"] = [index.cite(fact) for fact in result["supporting_facts"]]
    if top_k > 1:
        alternatives = result.get("alternatives", [])
        answer["alternatives"] = [{"answer": other["answer"], "score": other["score"]} for other in alternatives]
    return answer
