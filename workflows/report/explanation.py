"""`edgewise explain`, and the same page for a notebook."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..methods.method import Predictions
from ..methods.registry import METHODS
from .page import Report, make_report


def explain(pipeline: Any, examples: Mapping[str, Any] | Iterable[Mapping[str, Any]]) -> Report:
    """Show why one of our pipelines answers as it does. The report has `html` and `save`, and shows in a notebook."""
    rows = [pipeline.preprocess(example) for example in ([examples] if isinstance(examples, Mapping) else examples)]
    return report_on(pipeline.model.config, zip(rows, pipeline(rows, evidence=True), strict=True), len(rows))


def report_on(config: Any, predictions: Predictions, total: int) -> Report:
    as_page = METHODS[config.method].as_page
    views = [(row["id"] or f"example {n}", as_page(row, result)) for n, (row, result) in enumerate(predictions)]
    return make_report(f"Edgewise: {config.task}", views, total)
