"""Running a pipeline over a built dataset in batches of like length, in one process or in several."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from datasets import Dataset
from tqdm.auto import tqdm

from edgewise.data_builders.building import bounded_groups, stream_rows
from edgewise.modeling.common.pipeline import ReaderPipeline

from ..arguments import InferenceArguments
from ..processes import count_processes, help_first_process, is_first_process, leading, share
from ..typedefs import Example, Predictions, Result
from .loading import load_pipeline, precision

# Rows are sorted by length within so many batches: enough to save most padding, and few enough to hold in memory.
BATCHES_SORTED_TOGETHER = 16
SECONDS_BEFORE_PROGRESS_BAR = 2


Options = dict[str, Any]


class _Batch(NamedTuple):
    rows: list[Example]
    options: Options


def run_on_all_processes(work: Callable[[], None], arguments: InferenceArguments) -> None:
    """Do a command's work. Of several launched processes the first does it, and the others help in `predict_rows`."""
    if is_first_process():
        with leading():
            work()
    else:
        help_first_process(partial(_load_helper, arguments))


@contextmanager
def predict_rows(pipeline: ReaderPipeline, rows: Dataset, batch_size: int, **options: Any) -> Iterator[Predictions]:
    """Give each row with its result, in the rows' order, with only a few batches in memory.

    The batches are the same however many processes share them, and so are the results, to the last digit. The progress
    bar ends with the block, so that the message of a failure within it has a line to itself.

    Args:
        pipeline: One of ours.
        rows: A built dataset.
        batch_size: Examples that run together. Rows of like length are put in the same batch.
        options: The pipeline's, such as `evidence`.
    """
    progress = tqdm(
        total=len(rows), desc="reading", unit=" examples", delay=SECONDS_BEFORE_PROGRESS_BAR, leave=False, smoothing=0
    )
    with progress:
        yield _predictions(pipeline, stream_rows(rows), batch_size, options, progress)


def _predictions(
    pipeline: ReaderPipeline, remaining_rows: Iterator[Example], batch_size: int, options: Options, progress: tqdm
) -> Predictions:
    groups = bounded_groups(remaining_rows, batch_size * BATCHES_SORTED_TOGETHER, multiple_of=batch_size)
    while True:
        chunk: list[Example] = []
        sort_keys: list[tuple[int, int]] = []
        for number, group in enumerate(islice(groups, count_processes())):
            chunk.extend(group)
            sort_keys.extend((number, row["length"]) for row in group)
        if not chunk:
            return
        order = sorted(range(len(chunk)), key=sort_keys.__getitem__)
        sorted_results = _read_rows(pipeline, [chunk[index] for index in order], batch_size, options)
        results = {}
        for index, result in zip(order, sorted_results, strict=True):
            results[index] = result
            progress.update()
        for index, row in enumerate(chunk):
            yield row, results[index]


def _read_rows(pipeline: ReaderPipeline, rows: list[Example], batch_size: int, options: Options) -> Iterable[Result]:
    """The rows' results in order."""
    if count_processes() == 1:
        results: Iterable[Result] = pipeline(iter(rows), batch_size=batch_size, **options)
        return results
    batches = [_Batch(rows[start : start + batch_size], options) for start in range(0, len(rows), batch_size)]
    return chain.from_iterable(share(partial(_read_batch, pipeline), batches))


def _read_batch(pipeline: ReaderPipeline, batch: _Batch) -> list[Result]:
    return list(pipeline(batch.rows, batch_size=len(batch.rows), **batch.options))


def _load_helper(arguments: InferenceArguments) -> Callable[[_Batch], list[Result]]:
    pipeline = load_pipeline(arguments.checkpoint, arguments)

    def read(batch: _Batch) -> list[Result]:
        with precision(pipeline, arguments):
            return _read_batch(pipeline, batch)

    return read
