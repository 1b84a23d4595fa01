"""`edgewise ask`."""

import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..arguments import ModelArguments, count, option, positional, switch
from ..documents.reading import FORMAT_NAMES
from ..errors import UsageError, is_user_mistake
from ..outputs import as_json, check_output_file, print_for_terminal, print_text
from ..parsing import parse_arguments
from ..retrieval.document_index import DocumentIndex
from ..retrieval.folders import Skipped, check_paths, find_documents
from ..retrieval.indexing import MAX_FILE_SIZE, index_documents
from ..retrieval.meaning import EMBEDDING_MODEL, MAX_EMBEDDED
from ..retrieval.words import without_surrogates
from ..typedefs import Result

if TYPE_CHECKING:
    from edgewise.modeling.common.pipeline import ReaderPipeline

logger = logging.getLogger(__name__)

TASK = "multi-hop-qa"
_PROMPT = "? "
_NO_MODEL = "none"


@dataclass(kw_only=True)
class IndexArguments(ModelArguments):
    """Which documents are read, and how they are searched."""

    exclude: list[str] | None = option(
        "leave out what matches, as in .gitignore; may be repeated", action="append", metavar="PATTERN"
    )
    encoding: str | None = option("that of the files that are not Unicode, such as cp1252; they are skipped otherwise")
    max_file_size: int = count("the largest file to read, in megabytes", MAX_FILE_SIZE)
    embedding_model: str = option(
        "for the search by meaning; none matches words alone", EMBEDDING_MODEL, metavar="NAME"
    )
    max_embedded: int = count("the most passages to embed; the largest files' are matched by words", MAX_EMBEDDED)

    def index_options(self) -> dict[str, Any]:
        """Those of `index_documents`."""
        return {
            "max_file_size": self.max_file_size,
            "exclude": self.exclude or (),
            "encoding": self.encoding,
            "embedding_model": None if self.embedding_model == _NO_MODEL else self.embedding_model,
            "max_embedded": self.max_embedded,
            "device": self.device,
        }


@dataclass(kw_only=True)
class AskArguments(IndexArguments):
    """Answer questions from your own documents, citing the sentences that each answer rests on."""

    paths: list[str] = positional(f"files and folders of {FORMAT_NAMES}", nargs="+", metavar="PATH")
    question: list[str] | None = option(
        "in English; may be repeated. Without it, questions are typed at a prompt or piped, one a line", action="append"
    )
    model: str = option("a multi-hop checkpoint; the ready-made reader otherwise", TASK, metavar="CHECKPOINT")
    top_k: int = count("above 1, also print this many alternative answers", 1)
    always_answer: bool = switch("give the best guess where the answer does not seem to be in the documents")
    output: str | None = option("also write a page that shows the evidence", metavar="PAGE.html")
    show_uncited: bool = switch("on that page, also show the passages that were found but not cited")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.show_uncited and not self.output:
            raise UsageError("--show_uncited needs --output")
        for question in self.question or ():
            _check_question(question, "--question")


def main(argv: Sequence[str]) -> None:
    arguments = parse_arguments(AskArguments, argv, "ask")
    check_paths([Path(path).expanduser() for path in arguments.paths])  # Before torch, so that a wrong one fails fast.
    from ..prediction.loading import checkpoint_inputs, load_pipeline
    from ..retrieval.answering import evidence_page

    if arguments.output:
        documents = _files_under(arguments.paths, arguments.output)
        check_output_file(arguments.output, chain(checkpoint_inputs(arguments.model), documents))
    with each_warning_once():
        index = _index(arguments)
        if not index.matches_meaning:  # A download that failed is not waited for again at each question.
            arguments.embedding_model = _NO_MODEL
        pipeline = load_pipeline(arguments.model, arguments)
        if pipeline.task != TASK:
            raise UsageError(f"{arguments.model}: this model is for {pipeline.task}, and ask needs one for {TASK}")
        if arguments.question:
            results = [_answer(question, index, pipeline, arguments) for question in arguments.question]
        elif sys.stdin.isatty():
            results = list(_answer_typed_questions(pipeline, arguments))
        else:
            results = [_answer(question, _index(arguments), pipeline, arguments) for question in _piped_questions()]
    if arguments.output and results:
        evidence_page(pipeline, results, arguments.show_uncited).save(arguments.output)


def _index(arguments: AskArguments) -> DocumentIndex:
    """The documents as they stand now."""
    return index_documents(arguments.paths, **arguments.index_options())


def _answer(question: str, index: DocumentIndex, pipeline: "ReaderPipeline", arguments: AskArguments) -> Result:
    """Print the answer at once, since a program may wait for it before it asks again."""
    from ..prediction.loading import precision
    from ..retrieval.answering import as_text, cited_answer, search_and_read

    options = {"may_decline": not arguments.always_answer, "evidence": bool(arguments.output)}
    with precision(pipeline, arguments):
        result = search_and_read(pipeline, index, question, top_k=arguments.top_k, **options)
    answer = cited_answer(index, result)
    is_only_one = len(arguments.question or ()) == 1
    if sys.stdout.isatty():
        was_typed = is_only_one or (not arguments.question and sys.stdin.isatty())
        print_for_terminal(as_text(answer) if was_typed else [_PROMPT + question, *as_text(answer)])
    else:
        print_text(as_json(answer, sys.stdout.encoding, indent=2 if is_only_one else None))
    return result


def _answer_typed_questions(pipeline: "ReaderPipeline", arguments: AskArguments) -> Iterator[Result]:
    """A mistake costs only its question, and not the wait for the reader."""
    with suppress(ImportError):  # With it, `input` can recall and edit lines. Windows does so by itself.
        import readline  # noqa: F401
    logger.info("type a question, or end with %s", "Ctrl-Z" if os.name == "nt" else "Ctrl-D")
    while True:
        try:
            with redirect_stdout(sys.stdout if sys.stdout.isatty() else sys.stderr):
                question = input(_PROMPT).strip()
        except (EOFError, KeyboardInterrupt):
            print(file=sys.stderr)
            return
        try:
            if question:
                _check_question(question, "the question")
                yield _answer(question, _index(arguments), pipeline, arguments)
        except ValueError as error:
            if not is_user_mistake(error):
                raise
            logger.error("%s", error)


def _piped_questions() -> Iterator[str]:
    """Each line that is not blank, as soon as it comes."""
    has_question = False
    for number, line in enumerate(sys.stdin.buffer, 1):
        question = line.decode("utf-8-sig", "surrogateescape").strip()
        if question:
            _check_question(question, f"line {number} of standard input")
            has_question = True
            yield question
    if not has_question:
        raise UsageError("there is no question: give --question, or a question a line on standard input")


def _check_question(question: str, origin: str) -> None:
    if not question.strip():
        raise UsageError(f"{origin} is empty")
    if without_surrogates(question) != question:
        raise UsageError(f"{origin} has bytes that are not text; expected UTF-8")


@contextmanager
def each_warning_once() -> Iterator[None]:
    """The index is brought up to date for each question that is read, and would name the same skipped files again."""
    told: set[str] = set()

    def is_news(record: logging.LogRecord) -> bool:
        was_told = record.levelno == logging.WARNING and record.getMessage() in told
        told.add(record.getMessage())
        return not was_told

    handlers = logging.getLogger("edgewise").handlers
    for handler in handlers:
        handler.addFilter(is_news)
    try:
        yield
    finally:
        for handler in handlers:
            handler.removeFilter(is_news)


def _files_under(paths: Sequence[str], output: str) -> Iterator[str]:
    """Those that were skipped too, since they are the user's all the same. So is an output in a skipped folder."""
    roots = [Path(path).expanduser() for path in paths]
    for entry in find_documents(roots, MAX_FILE_SIZE):
        yield entry.path
        if isinstance(entry, Skipped) and Path(output).resolve().is_relative_to(os.path.realpath(entry.path)):
            yield output
