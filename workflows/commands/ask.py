"""`edgewise ask`."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from ..arguments import ModelArguments, count, option, positional, required_option, switch
from ..errors import UsageError
from ..retrieval.indexing import MAX_FILE_SIZE, index_documents
from .parsing import parse_arguments

TASK = "multi-hop-qa"


@dataclass(kw_only=True)
class AskArguments(ModelArguments):
    """Answer a question from your own documents, citing the sentences that the answer rests on."""

    paths: list[str] = positional(
        "files and folders of text, Markdown, HTML, PDF and JSON Lines", nargs="+", metavar="PATH"
    )
    question: str = required_option("in English")
    model: str = option("a multi-hop checkpoint; the ready-made reader otherwise", TASK, metavar="CHECKPOINT")
    top_k: int = count("above 1, also print this many alternative answers", 1)
    always_answer: bool = switch("give the best guess where the answer does not seem to be in the documents")
    output: str | None = option("also write a page that shows the evidence", metavar="PAGE.html")
    max_file_size: int = count("the largest file to read, in megabytes", MAX_FILE_SIZE)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.question.strip():
            raise UsageError("--question is empty")
        try:
            self.question.encode()
        except UnicodeEncodeError:
            raise UsageError("--question has bytes that are not text in this terminal's encoding") from None


def main(argv: Sequence[str]) -> None:
    arguments = parse_arguments(AskArguments, argv, "ask")
    index = index_documents(arguments.paths, arguments.max_file_size)  # Before torch, so that a wrong path fails fast.
    from ..loading import load_pipeline, precision
    from ..retrieval.answering import answer_question

    pipeline = load_pipeline(arguments.model, arguments)
    if pipeline.task != TASK:
        raise UsageError(f"{arguments.model}: this model is for {pipeline.task}, and ask needs one for {TASK}")
    with precision(pipeline, arguments):
        answer = answer_question(
            pipeline,
            index,
            arguments.question,
            top_k=arguments.top_k,
            may_decline=not arguments.always_answer,
            page_file=arguments.output,
        )
    takes_any_character = (sys.stdout.encoding or "").lower().startswith("utf")
    print(json.dumps(answer, indent=2, ensure_ascii=not takes_any_character))
