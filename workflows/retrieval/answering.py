"""Answer a question from indexed documents."""

import shutil
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from ..report.explanation import report_on, row_that_was_read
from ..report.page import Report
from ..report.views.git import NOT_FOUND, describe_place
from ..typedefs import Result
from .document_index import DocumentIndex, FileCounts

_MAX_WIDTH = 100  # Longer lines are hard to read.


def search_and_read(
    pipeline: Any,
    index: DocumentIndex,
    question: str,
    *,
    top_k: int = 1,
    may_decline: bool = True,
    evidence: bool = False,
) -> Result:
    """The pipeline's result, with its question. One that finds nothing allows for the files that were not read.

    Args:
        pipeline: A `multi-hop-qa` pipeline.
        index: The documents.
        question: The question.
        top_k: Above 1, also give that many `alternatives`.
        may_decline: Give an empty answer, with a `note`, where the documents do not seem to hold one.
        evidence: Also give what the evidence page shows.
    """
    # Where nothing matches the question there is nothing to guess from.
    may_decline = may_decline or not index.search(question, k=1)
    options = {"handle_impossible_answer": may_decline, "top_k": top_k, "evidence": evidence}
    result: Result = pipeline({"question": question}, retriever=index.search, **options) | {"question": question}
    for fact in result["supporting_facts"]:  # It came with the place where its passage starts.
        fact["place"] = describe_place(index.cite(fact))
    if not result["answer"]:
        result["score"] *= _share_read(index.files)
        result["note"] = _not_found_note(index.files, result.get("note"))
    return result


def cited_answer(index: DocumentIndex, result: Result) -> dict[str, Any]:
    """What `edgewise ask` prints as JSON: a result of `search_and_read`, with its facts traced to their files."""
    answer: dict[str, Any] = {key: result[key] for key in ("question", "answer", "score", "note") if key in result}
    if "items" in result:
        answer["items"] = [item["answer"] for item in result["items"]]
    answer["supporting_facts"] = [index.cite(fact) for fact in result["supporting_facts"]]
    answer["closest"] = [index.cite(passage) for passage in result["closest"]]
    if "alternatives" in result:
        answer["alternatives"] = [{"answer": each["answer"], "score": each["score"]} for each in result["alternatives"]]
    return answer | {"files": index.files._asdict()}


def as_text(answer: Mapping[str, Any]) -> list[str]:
    """The lines of a `cited_answer` for a person: the answer and its evidence, or else the closest passages."""
    lines = [f"{answer['answer'] or NOT_FOUND}  ({answer['score']:.2f})"]
    if "note" in answer:
        lines.append(answer["note"].removeprefix("not found: "))
    alternatives = [f"{each['answer'] or NOT_FOUND} ({each['score']:.2f})" for each in answer.get("alternatives", ())]
    if alternatives:
        lines.append(f"Other answers: {', '.join(alternatives)}")
    for fact in answer["supporting_facts"]:
        lines += _quotation(fact)
    if not answer["answer"] and answer["closest"]:
        lines += ["", "The closest passages:"]
        for passage in answer["closest"]:
            lines += _quotation(passage)
    return lines


def _quotation(citation: Mapping[str, Any]) -> list[str]:
    """Terminals and editors open `path:line` on a click."""
    place = describe_place(citation)
    where = f"{citation['path']}:{citation['line']}" if "line" in citation else f"{citation['path']}, {place}"
    width = min(shutil.get_terminal_size().columns, _MAX_WIDTH)
    quoted = textwrap.wrap(" ".join(citation["text"].split()), width, initial_indent="  > ", subsequent_indent="  > ")
    return ["", f"  {where.removesuffix(', ')}  {citation['title']}", *quoted]


def evidence_page(pipeline: Any, results: Sequence[Result], show_uncited: bool) -> Report:
    """One page for results that `search_and_read` gave with `evidence=True`."""
    rows = [row_that_was_read(pipeline, {"question": result["question"]}, result) for result in results]
    return report_on(pipeline.model.config, zip(rows, results, strict=True), len(results), show_uncited)


def _share_read(files: FileCounts) -> float:
    """The answer is taken to be as likely in one file as in another. A file read in part counts as half."""
    return (files.read + files.partly_read / 2) / (files.read + files.partly_read + files.not_read)


def _not_found_note(files: FileCounts, readers_reason: str | None) -> str:
    if readers_reason:
        return f"not found: {readers_reason}"
    gaps = {"not read": files.not_read, "read only in part": files.partly_read, "hidden or excluded": files.excluded}
    counts = [f"{n:,} {'file was' if n == 1 else 'files were'} {fate}" for fate, n in gaps.items() if n]
    if not counts:
        return "not found: the documents do not seem to hold the answer"
    return f"not found: what was read does not seem to hold the answer, but {' and '.join(counts)}"
