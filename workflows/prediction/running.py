"""Running a checkpoint over data: the work of `edgewise predict` and `edgewise explain`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from datasets import Dataset

from edgewise.data_builders.formats.catalogue import format_named
from edgewise.data_builders.formats.multi_hop.id_aliases import aliases_beside
from edgewise.data_builders.io.sources import find_files
from edgewise.modeling.common.configuration import ReaderConfig
from edgewise.modeling.common.pipeline import ReaderPipeline

from ..arguments import STANDARD_INPUT, ExampleArguments, InferenceArguments
from ..errors import naming
from ..methods.registry import METHODS
from ..official.registry import EVALUATIONS
from ..outputs import check_output_file, output_stream, print_for_terminal, write_json_lines
from ..report.explanation import report_on
from ..typedefs import Example, Predictions
from .batching import predict_rows
from .data import DataSource, read_inference_rows, read_rows, read_texts, scoring_options
from .loading import checkpoint_inputs, load_pipeline, precision

logger = logging.getLogger(__name__)

_STANDARD_INPUT_DESCRIPTOR = 0


def write_predictions(arguments: ExampleArguments, output: str | None, *, as_json_lines: bool) -> None:
    """Write for a person on a terminal; otherwise the data's official file, or a line of JSON for each example."""
    _check_output(arguments, output)
    pipeline = load_pipeline(arguments.checkpoint, arguments)
    method = METHODS[pipeline.model.config.method]
    rows, origin = _read_examples(arguments, pipeline.model.config)
    with naming(origin), output_stream(output) as stream:
        is_for_reading = stream.isatty() and not as_json_lines
        is_official = not (is_for_reading or as_json_lines or arguments.is_typed)
        options = _submission_options(rows, pipeline, arguments) if is_official else {}
        with predicting(pipeline, rows, arguments, **options) as predictions:
            if is_official:
                method.write_predictions(predictions, set(rows["source"]), stream)
            elif is_for_reading:
                for row, result in predictions:
                    print_for_terminal(method.as_text(row, result))
            else:
                write_json_lines(predictions, stream)


def write_evidence_page(arguments: ExampleArguments, output: str, max_examples: int, show_uncited: bool) -> None:
    """Write one HTML page for the first `max_examples`."""
    _check_output(arguments, output)
    pipeline = load_pipeline(arguments.checkpoint, arguments)
    rows, origin = _read_examples(arguments, pipeline.model.config)
    shown_rows = rows.select(range(min(len(rows), max_examples)))
    with naming(origin), output_stream(output) as stream:
        with predicting(pipeline, shown_rows, arguments, evidence=True) as predictions:
            report = report_on(pipeline.model.config, predictions, len(rows), show_uncited)
        stream.write(report.html)


@contextmanager
def predicting(
    pipeline: ReaderPipeline, rows: Dataset, arguments: InferenceArguments, **options: Any
) -> Iterator[Predictions]:
    """The rows with their results, in the precision and with the options that the flags ask for."""
    options |= arguments.pipeline_options()
    with precision(pipeline, arguments), predict_rows(pipeline, rows, arguments.batch_size, **options) as predictions:
        yield predictions


def _submission_options(rows: Dataset, pipeline: ReaderPipeline, arguments: InferenceArguments) -> dict[str, bool]:
    """A benchmark in which every question has an answer gets guesses, as in `evaluate`."""
    layouts = [format_named(source) for source in set(rows["source"])]
    evaluations = [EVALUATIONS[layout.evaluation] for layout in layouts if layout and layout.evaluation]
    options = scoring_options(rows, pipeline.processor)
    if len(evaluations) < len(layouts) or not options or arguments.pipeline_options():
        return {}
    if None in rows["answer"][:]:
        has_unanswerable_twins = len(set(rows["id"])) < len(rows)
        if has_unanswerable_twins or any(evaluation.may_lack_answers for evaluation in evaluations):
            return {}
    logger.info("every question of this benchmark has an answer, so the reader guesses where it would decline")
    return options


def _check_output(arguments: ExampleArguments, output: str | None) -> None:
    if output:
        check_output_file(output, _inputs_of(arguments))


def _inputs_of(arguments: InferenceArguments) -> Iterator[Path | int]:
    """Every file that the command reads, whether it was named or lies in a folder or matches a pattern."""
    yield from checkpoint_inputs(arguments.checkpoint)
    if arguments.dataset_name and Path(arguments.dataset_name).is_dir():
        yield from find_files([arguments.dataset_name])
    if arguments.aliases:
        yield from find_files([arguments.aliases])
    for name in arguments.files:
        if name == STANDARD_INPUT:
            yield _STANDARD_INPUT_DESCRIPTOR
        else:
            files = find_files([name])
            yield from files
            yield from filter(None, [aliases_beside(files[:1])])


def _read_examples(arguments: ExampleArguments, config: ReaderConfig) -> tuple[Dataset, str]:
    """The rows, and what messages call their origin."""
    if not arguments.is_typed:
        return read_inference_rows(arguments, config)
    name = ", ".join(arguments.files) or "the flags"
    source = DataSource(_typed_examples(arguments, config), name, is_private=True)
    return read_rows(source, config, arguments), source.name


def _typed_examples(arguments: ExampleArguments, config: ReaderConfig) -> list[Example]:
    """Each file is a story of its own, or one of the passages that a question is asked of."""
    if not arguments.files:
        return [arguments.typed_example()]
    texts = read_texts(arguments)
    if config.task == "belief-tracking":
        return [replace(arguments, files=(), story=text).typed_example() for text in texts]
    return [replace(arguments, files=(), context=texts).typed_example()]
