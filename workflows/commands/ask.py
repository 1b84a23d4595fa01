"""`edgewise ask`."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from ..arguments import ModelArguments, count, option, positional, switch
from ..errors import UsageError
from ..outputs import as_json, check_output_file, print_text
from ..retrieval.folders import Skipped, find_documents
from ..retrieval.indexing import MAX_FILE_SIZE, index_documents
from .parsing import parse_arguments

TASK = "multi-hop-qa"


@dataclass(kw_only=True)
class AskArguments(ModelArguments):
    """Answer a question from your own documents, citing the sentences that the answer rests on."""

    paths: list[str] = positional(
        "files and folders of text, Markdown, HTML, PDF and JSON Lines", nargs="+", metavar="PATH"
    )
    question: list[str] = field(metadata={"help": "in English; may be repeated", "action": "append", "required": True})
    exclude: list[str] | None = option(
        "leave out what matches, as in .gitignore; may be repeated", action="append", metavar="PATTERN"
    )
    model: str = option("a multi-hop checkpoint; the ready-made reader otherwise", TASK, metavar="CHECKPOINT")
    top_k: int = count("above 1, also print this many alternative answers", 1)
    always_answer: bool = switch("give the best guess where the answer does not seem to be in the documents")
    output: str | None = option("also write a page that shows the evidence", metavar="PAGE.html")
    show_uncited: bool = switch("on that page, also show the passages that were found but not cited")
    encoding: str | None = option("that of the files that are not Unicode, such as cp1252; they are skipped otherwise")
    max_file_size: int = count("the largest file to read, in megabytes", MAX_FILE_SIZE)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.show_uncited and not self.output:
            raise UsageError("--show_uncited needs --output")
        if not all(question.strip() for question in self.question):
            raise UsageError("--question is empty")
        try:
            "".join(self.question).encode()
        except UnicodeEncodeError:
            raise UsageError("--question has bytes that are not text in this terminal's encoding") from None


def main(argv: Sequence[str]) -> None:
    arguments = parse_arguments(AskArguments, argv, "ask")
    # Before torch, so that a wrong path fails fast.
    index = index_documents(
        arguments.paths, arguments.max_file_size, exclude=arguments.exclude or (), encoding=arguments.encoding
    )
    from ..prediction.loading import checkpoint_inputs, load_pipeline, precision
    from ..retrieval.answering import cited_answer, evidence_page, search_and_read

    if arguments.output:
        documents = _files_under(arguments.paths, arguments.output)
        check_output_file(arguments.output, chain(checkpoint_inputs(arguments.model), documents))
    pipeline = load_pipeline(arguments.model, arguments)
    if pipeline.task != TASK:
        raise UsageError(f"{arguments.model}: this model is for {pipeline.task}, and ask needs one for {TASK}")

    options = {"may_decline": not arguments.always_answer, "evidence": bool(arguments.output)}
    indent = 2 if len(arguments.question) == 1 else None
    results = []
    for question in arguments.question:
        with precision(pipeline, arguments):
            results.append(search_and_read(pipeline, index, question, top_k=arguments.top_k, **options))
        print_text(as_json(cited_answer(index, results[-1]), sys.stdout.encoding, indent))
    if arguments.output:
        evidence_page(pipeline, results, arguments.show_uncited).save(arguments.output)


def _files_under(paths: Sequence[str], output: str) -> Iterator[str]:
    """Those that were skipped too, since they are the user's all the same. So is an output in a skipped folder."""
    roots = [Path(path).expanduser() for path in paths]
    for entry in find_documents(roots, MAX_FILE_SIZE):
        yield entry.path
        if isinstance(entry, Skipped) and Path(output).resolve().is_relative_to(os.path.realpath(entry.path)):
            yield output
