"""The evidence page for a pipeline's results, in a file or in a notebook."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..methods.registry import METHODS
from ..typedefs import Example, Result
from .page import Report, Section, make_report


def explain(
    pipeline: Any,
    examples: Mapping[str, Any] | Iterable[Mapping[str, Any]],
    *,
    show_uncited: bool = False,
    **options: Any,
) -> Report:
    """Show why one of our pipelines answers as it does.

    Args:
        pipeline: A `multi-hop-qa`, `belief-tracking` or `cloze` pipeline.
        examples: One of its inputs, or several. Labels, if they have any, are shown beside the results.
        show_uncited: For `multi-hop-qa`, also show the passages that are neither cited nor gold, and the searches.
        options: The pipeline's own, such as `handle_impossible_answer` or `retriever`.

    Returns:
        A page that works offline. It has `html` and `save`, and in a notebook it shows itself.
    """
    example_list = [examples] if isinstance(examples, Mapping) else list(examples)
    results = pipeline(example_list, **options | {"evidence": True})
    predictions = []
    for example, result in zip(example_list, results, strict=True):
        predictions.append((row_that_was_read(pipeline, example, result), result))
    return report_on(pipeline.model.config, predictions, len(predictions), show_uncited)


def row_that_was_read(pipeline: Any, example: Mapping[str, Any], result: Result) -> Example:
    """The example with its structure. Where a retriever was used, its context is what the retriever found."""
    if "context" not in result:
        return dict(pipeline.preprocess(example))
    if not result["context"]:
        return {"id": example.get("id"), "question": example["question"], "context": [], "answer": None}
    return dict(pipeline.preprocess({**example, "context": result["context"]}))


def report_on(
    config: Any, predictions: Iterable[tuple[Example, Result]], total: int, show_uncited: bool = False
) -> Report:
    """The page for built rows and the results that a pipeline gave for them with `evidence=True`.

    Args:
        config: The model's config.
        predictions: The rows to show, each with its result.
        total: How many rows there were, shown or not.
        show_uncited: As for `explain`.
    """
    as_page = METHODS[config.method].as_page
    sections = []
    for number, (row, result) in enumerate(predictions):
        view = as_page(row, result)
        if show_uncited and view.content_with_uncited is not None:
            view = view._replace(content=view.content_with_uncited)
        sections.append(Section(row["id"] or f"example {number}", view))
    return make_report(f"Edgewise: {config.task}", sections, total)
