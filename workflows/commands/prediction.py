"""`edgewise evaluate`, `edgewise predict` and `edgewise explain`."""

import json
import re
import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from tqdm.auto import tqdm

from edgewise.data_builders.building import stream_rows

from ..data import of_split, read_labelled_rows, read_rows
from ..errors import UsageError, naming
from ..methods.method import Example, Predictions, write_json_lines
from ..methods.registry import load_checkpoint
from ..outputs import output_stream
from ..report.explanation import report_on
from ..settings import parse_overrides

_SORTED_BATCHES = 16


def evaluate(arguments: Namespace) -> None:
    method, model, processor = _load(arguments)
    with _input(arguments) as (data, name):
        rows = of_split(read_labelled_rows(data, name, method, model.config, arguments), arguments.split)
    with naming(name), _precision(model, arguments):
        scores = method.score(predict_rows(model, processor, rows, arguments.batch_size))
    print(json.dumps({**scores, "examples": len(rows)}, indent=2))


def predict(arguments: Namespace) -> None:
    method, model, processor = _load(arguments)
    with _input(arguments) as (data, name):
        rows = of_split(read_rows(data, name, model.config, arguments), arguments.split)
    with naming(name), _precision(model, arguments), output_stream(arguments.output) as stream:
        predictions = predict_rows(model, processor, rows, arguments.batch_size)
        if stream.isatty() and not arguments.json_lines:
            for row, result in predictions:
                print(*map(_harmless, method.as_text(row, result)), "", sep="\n", file=stream)
        else:
            wants_lines = arguments.json_lines or not arguments.files
            (write_json_lines if wants_lines else method.write_predictions)(predictions, stream)


def explain(arguments: Namespace) -> None:
    _, model, processor = _load(arguments)
    with _input(arguments) as (data, name):
        rows = of_split(read_rows(data, name, model.config, arguments), arguments.split)
    shown = rows.select(range(min(len(rows), arguments.max_examples)))
    with naming(name), _precision(model, arguments), output_stream(arguments.output) as stream:
        predictions = predict_rows(model, processor, shown, arguments.batch_size, evidence=True)
        stream.write(report_on(model.config, predictions, len(rows)).html)


def predict_rows(model: Any, processor: Any, rows: Any, batch_size: int, **options: Any) -> Predictions:
    """In the rows' order, with a few batches in memory. Within those, rows of like length run together."""
    pipeline, remaining = processor.pipeline_class(model, processor, device=model.device), stream_rows(rows)
    with tqdm(total=len(rows), desc="reading", unit=" examples", delay=2, leave=False, smoothing=0) as progress:
        while window := list(islice(remaining, batch_size * _SORTED_BATCHES)):
            order, results = sorted(range(len(window)), key=lambda index: window[index]["length"]), {}
            read = pipeline(iter([window[index] for index in order]), batch_size=batch_size, **options)
            for index, result in zip(order, read, strict=True):
                results[index] = result
                progress.update()
            yield from ((row, results[index]) for index, row in enumerate(window))


@contextmanager
def _input(arguments: Namespace) -> Iterator[tuple[Any, str]]:
    """The data and its name: files, standard input for a dash, or one example from flags."""
    typed = _typed_example(arguments)
    if bool(typed) == bool(arguments.files):
        raise UsageError("give files, or - for standard input, or else one example in flags such as --context")
    output = getattr(arguments, "output", None)
    if output and Path(output).resolve() in [Path(file).resolve() for file in arguments.files]:
        raise UsageError(f"{output}: the output would overwrite the input")
    if arguments.files != ["-"]:
        yield ([typed], "the flags") if typed else (arguments.files, ", ".join(arguments.files))
        return
    with tempfile.TemporaryDirectory() as scratch:  # Data is read more than once.
        with (copy := Path(scratch, "standard-input")).open("wb") as stream:
            shutil.copyfileobj(sys.stdin.buffer, stream)
        yield copy, "standard input"


def _typed_example(arguments: Namespace) -> Example:
    given = {name: getattr(arguments, name, None) for name in ("context", "question", "story", "propositions")}
    if given["story"] and given["question"]:
        given["questions"] = [given.pop("question")]
    return {name: value for name, value in given.items() if value is not None}


def _harmless(line: str) -> str:
    """A terminal would obey control characters in the user's text."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], line)


def _precision(model: Any, arguments: Namespace) -> torch.autocast:
    return torch.autocast(model.device.type, torch.bfloat16, enabled=arguments.bf16)


def _load(arguments: Namespace) -> tuple[Any, Any, Any]:
    method, model, processor = load_checkpoint(arguments.checkpoint, parse_overrides(arguments.config_overrides))
    try:
        model.to(arguments.device or torch.accelerator.current_accelerator(check_available=True) or "cpu")
    except (RuntimeError, AssertionError) as error:
        raise UsageError(f"--device {arguments.device}: {str(error).splitlines()[0]}") from None
    return method, model, processor
