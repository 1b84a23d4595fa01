"""The `multi-hop-qa` pipeline."""

from typing import Any

from ..common.pipeline import CheckedExample, Options, ReaderPipeline
from .graph.structure import add_structure


class MultiHopPipeline(ReaderPipeline):
    """Answers a question from paragraphs, and cites the sentences that it used.

    The options of a call are those of `GITProcessor.predict`.
    """

    def _sanitize_parameters(self, **options: Any) -> tuple[Options, Options, Options]:
        preprocess_options, forward_options, postprocess_options = super()._sanitize_parameters(**options)
        if "retriever" in options:  # Only whether there is one, since it may not survive the way to a worker process.
            preprocess_options = preprocess_options | {"has_retriever": options["retriever"] is not None}
        return preprocess_options, forward_options, postprocess_options

    def preprocess(self, example: Any, has_retriever: bool = False) -> Any:
        """Check an example and find its structure, unless its paragraphs are still to be retrieved."""
        if has_retriever:
            return example
        return CheckedExample(add_structure(example, self.model.config, keep_metadata=True))
