"""`edgewise evaluate` and `edgewise predict`."""

import json
from argparse import Namespace
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from tqdm.auto import tqdm

from edgewise.data_builders.building import stream_rows

from .data import of_split, read_labelled_rows, read_rows
from .errors import UsageError, naming
from .method import Example, Predictions, write_json_lines
from .methods import load_checkpoint
from .outputs import output_stream
from .settings import parse_overrides

_SORTED_BATCHES = 16


def evaluate(arguments: Namespace) -> None:
    method, model, processor = _load(arguments)
    rows = read_labelled_rows(arguments.files, ", ".join(arguments.files), method, model.config, arguments)
    rows = of_split(rows, arguments.split)
    with naming(", ".join(arguments.files)):
        scores = method.score(predict_rows(model, processor, with_progress(rows), arguments.batch_size))
    print(json.dumps({**scores, "examples": len(rows)}, indent=2))


def predict(arguments: Namespace) -> None:
    if arguments.output and Path(arguments.output).resolve() in [Path(file).resolve() for file in arguments.files]:
        raise UsageError(f"{arguments.output}: the output would overwrite the input")
    method, model, processor = _load(arguments)
    rows = read_rows(arguments.files, ", ".join(arguments.files), model.config, arguments)
    rows = of_split(rows, arguments.split)
    write = write_json_lines if arguments.json_lines else method.write_predictions
    with naming(", ".join(arguments.files)), output_stream(arguments.output) as stream:
        write(predict_rows(model, processor, with_progress(rows), arguments.batch_size), stream)


def with_progress(rows: Any) -> Any:
    return tqdm(stream_rows(rows), total=len(rows), desc="reading", unit=" examples", delay=2, leave=False)


def predict_rows(model: Any, processor: Any, rows: Iterable[Example], batch_size: int, **options: Any) -> Predictions:
    """In the rows' order, with a few batches in memory. Within those, rows of like length run together."""
    pipeline = processor.pipeline_class(model, processor, device=model.device)
    remaining = iter(rows)
    while window := list(islice(remaining, batch_size * _SORTED_BATCHES)):
        order = sorted(range(len(window)), key=lambda index: window[index]["length"])
        results = dict(zip(order, pipeline([window[i] for i in order], batch_size=batch_size, **options), strict=True))
        yield from ((row, results[index]) for index, row in enumerate(window))


def _load(arguments: Namespace) -> tuple[Any, Any, Any]:
    method, model, processor = load_checkpoint(arguments.checkpoint, parse_overrides(arguments.config_overrides))
    try:
        model.to(arguments.device or torch.accelerator.current_accelerator(check_available=True) or "cpu")
    except (RuntimeError, AssertionError) as error:
        raise UsageError(f"--device {arguments.device}: {str(error).splitlines()[0]}") from None
    return method, model, processor
