"""Running a checkpoint over data: the work of `edgewise evaluate`, `edgewise predict` and `edgewise explain`."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from datasets import Dataset
from tqdm.auto import tqdm

from edgewise.data_builders.building import stream_rows

from .arguments import STANDARD_INPUT, ExampleArguments, InferenceArguments
from .data import DataSource, of_split, read_labelled_rows, read_rows
from .errors import UsageError, naming
from .explanation import report_on
from .loading import load_pipeline, precision
from .methods.registry import METHODS
from .outputs import output_stream, write_for_terminal, write_json_lines
from .typedefs import Predictions, Scores

# Rows are sorted by length within so many batches: enough to save most padding, and few enough to hold in memory.
BATCHES_SORTED_TOGETHER = 16
SECONDS_BEFORE_PROGRESS_BAR = 2


def evaluate_checkpoint(arguments: InferenceArguments) -> Scores:
    """The checkpoint's scores on labelled files, and the number of `examples`."""
    if not arguments.files:
        raise UsageError("give files of labelled examples, or - for standard input")
    pipeline = load_pipeline(arguments.checkpoint, arguments)
    config = pipeline.model.config
    with _files_or_standard_input(arguments.files) as source:
        rows = of_split(read_labelled_rows(source, config, arguments), arguments.split)
    with naming(source.name), precision(pipeline, arguments):
        predictions = predict_rows(pipeline, rows, arguments.batch_size)
        scores = METHODS[config.method].score(predictions)
    return {**scores, "examples": len(rows)}


def write_predictions(arguments: ExampleArguments, output: str | None, *, as_json_lines: bool) -> None:
    """Write for a person on a terminal; otherwise the data's official file, or a line of JSON for each example."""
    _check_input(arguments, output)
    pipeline = load_pipeline(arguments.checkpoint, arguments)
    method = METHODS[pipeline.model.config.method]
    rows, origin = _read_examples(arguments, pipeline.model.config)
    with naming(origin), precision(pipeline, arguments), output_stream(output) as stream:
        predictions = predict_rows(pipeline, rows, arguments.batch_size)
        if stream.isatty() and not as_json_lines:
            for row, result in predictions:
                write_for_terminal(method.as_text(row, result), stream)
        elif as_json_lines or not arguments.files:
            write_json_lines(predictions, stream)
        else:
            method.write_predictions(predictions, stream)


def write_evidence_page(arguments: ExampleArguments, output: str, max_examples: int) -> None:
    """Write one HTML page for the first `max_examples`."""
    _check_input(arguments, output)
    pipeline = load_pipeline(arguments.checkpoint, arguments)
    rows, origin = _read_examples(arguments, pipeline.model.config)
    shown_rows = rows.select(range(min(len(rows), max_examples)))
    with naming(origin), precision(pipeline, arguments), output_stream(output) as stream:
        predictions = predict_rows(pipeline, shown_rows, arguments.batch_size, evidence=True)
        report = report_on(pipeline.model.config, predictions, len(rows))
        stream.write(report.html)


def predict_rows(pipeline: Any, rows: Dataset, batch_size: int, **options: Any) -> Predictions:
    """Each row with its result, in the rows' order, with only a few batches in memory.

    Args:
        pipeline: One of ours.
        rows: A built dataset.
        batch_size: Examples that run together. Rows of like length are put in the same batch.
        options: The pipeline's, such as `evidence`.
    """
    remaining_rows = stream_rows(rows)
    progress = tqdm(
        total=len(rows), desc="reading", unit=" examples", delay=SECONDS_BEFORE_PROGRESS_BAR, leave=False, smoothing=0
    )
    with progress:
        while True:
            chunk = list(islice(remaining_rows, batch_size * BATCHES_SORTED_TOGETHER))
            if not chunk:
                return
            lengths = [row["length"] for row in chunk]
            order = sorted(range(len(chunk)), key=lengths.__getitem__)
            sorted_results = pipeline((chunk[index] for index in order), batch_size=batch_size, **options)
            results = {}
            for index, result in zip(order, sorted_results, strict=True):
                results[index] = result
                progress.update()
            for index, row in enumerate(chunk):
                yield row, results[index]


def _check_input(arguments: ExampleArguments, output: str | None) -> None:
    if bool(arguments.typed_example()) == bool(arguments.files):
        raise UsageError("give files, or - for standard input, or else one example in flags such as --context")
    input_paths = [Path(file).resolve() for file in arguments.files]
    if output and Path(output).resolve() in input_paths:
        raise UsageError(f"{output}: the output would overwrite the input")


def _read_examples(arguments: ExampleArguments, config: Any) -> tuple[Dataset, str]:
    """The rows, and what messages call their origin."""
    if arguments.files:
        with _files_or_standard_input(arguments.files) as source:
            rows = read_rows(source, config, arguments)
    else:
        source = DataSource([arguments.typed_example()], "the flags")
        rows = read_rows(source, config, arguments)
    return of_split(rows, arguments.split), source.name


@contextmanager
def _files_or_standard_input(files: tuple[str, ...]) -> Iterator[DataSource]:
    if list(files) != [STANDARD_INPUT]:
        yield DataSource.of_files(files)
        return
    # The builder reads its data more than once, so the stream is copied to a file.
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "standard-input")
        with copy.open("wb") as stream:
            shutil.copyfileobj(sys.stdin.buffer, stream)
        yield DataSource(copy, "standard input")
