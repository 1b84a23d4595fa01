"""What the page does, in plain Python: each job takes a visitor's texts, and gives an evidence page and a result."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from edgewise.modeling.breakpoint.structure import add_structure
from edgewise.modeling.common.pipeline import ReaderPipeline

from ..arguments import ModelArguments
from ..errors import UsageError
from ..prediction.loading import load_pipeline, precision, reader_method_of
from ..report.explanation import report_on
from ..report.page import Report
from ..retrieval.answering import cited_answer, evidence_page, search_and_read
from ..retrieval.document_index import DocumentIndex
from ..retrieval.indexing import index_documents
from ..typedefs import Example, Result

# Every other visitor waits while a story is read, and its time is the product of these.
MAX_SENTENCES = 200
MAX_FOLLOWED = 20


class Readers:
    """The three readers, each loaded when it is first used. It is for one thread at a time.

    Args:
        paths: The documents that every visitor may ask about.
        checkpoints: Each takes the place of the ready-made reader for its task.
        arguments: Where and how the readers run.
        index_options: Those of `index_documents`.
    """

    def __init__(
        self,
        paths: Sequence[str],
        checkpoints: Sequence[str],
        arguments: ModelArguments,
        index_options: Mapping[str, Any],
    ) -> None:
        self.paths = paths
        self._checkpoints = {reader_method_of(name).config_class.task: name for name in checkpoints}
        self._arguments = arguments
        self._index_options = {"device": arguments.device, **index_options}
        self._pipelines: dict[str, ReaderPipeline] = {}

    def index(self, paths: Sequence[str]) -> DocumentIndex:
        """The documents as they stand now."""
        index = index_documents(paths, **self._index_options)
        if not index.matches_meaning:  # A download that failed is not waited for again at each question.
            self._index_options["embedding_model"] = None
        return index

    def ask(self, question: str, files: Sequence[str], tell: Callable[[str], None]) -> tuple[Report, Result]:
        """Answer from a visitor's own files if there are any, which no other visitor's question searches."""
        if not question.strip():
            raise UsageError("type a question")
        if not (files or self.paths):
            raise UsageError("there is nothing to read yet; drop in some files")
        tell("Reading the documents")
        index = self.index(files or self.paths)
        pipeline = self._pipeline("multi-hop-qa", tell)
        with precision(pipeline, self._arguments):
            result = search_and_read(pipeline, index, question.strip(), top_k=1, may_decline=True, evidence=True)
        answer = cited_answer(index, result)
        for citation in [*answer["supporting_facts"], *answer["closest"]]:
            del citation["path"]  # A visitor has no use for the server's folders.
        return evidence_page(pipeline, [result], show_uncited=not result["answer"]), answer

    def track(self, story: str, propositions: str, slots: str, tell: Callable[[str], None]) -> tuple[Report, Result]:
        """The propositions and the slots are given one a line."""
        example = {"story": story, "propositions": _lines(propositions), "slots": _lines(slots)}
        if not (example["propositions"] or example["slots"]):
            raise UsageError("give a proposition or a slot to follow")
        config = self._pipeline("belief-tracking", tell).model.config
        [built] = add_structure(example, config)["stories"]
        if len(built["sentences"]) > MAX_SENTENCES or len(built["propositions"] + built["slots"]) > MAX_FOLLOWED:
            raise UsageError(f"the limit is {MAX_SENTENCES} sentences, and {MAX_FOLLOWED} propositions and slots")
        return self._explain("belief-tracking", example, tell)

    def fill(self, text: str, query: str, tell: Callable[[str], None]) -> tuple[Report, Result]:
        """The query is a question, or a sentence with a gap."""
        return self._explain("cloze", {"context": text, "query": query}, tell)

    def _explain(self, task: str, example: Example, tell: Callable[[str], None]) -> tuple[Report, Result]:
        pipeline = self._pipeline(task, tell)
        with precision(pipeline, self._arguments):
            result = pipeline(example, evidence=True)
        return report_on(pipeline.model.config, [(dict(pipeline.preprocess(example)), result)], total=1), result

    def _pipeline(self, task: str, tell: Callable[[str], None]) -> ReaderPipeline:
        if task not in self._pipelines:
            tell("Loading the reader, which may first be downloaded")
            self._pipelines[task] = load_pipeline(self._checkpoints.get(task, task), self._arguments)
        tell("Reading")
        return self._pipelines[task]


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
