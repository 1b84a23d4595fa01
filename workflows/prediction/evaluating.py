"""Scoring a reader on labelled data: the work of `edgewise evaluate`."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from os import PathLike, fspath
from typing import Any

from datasets import Dataset

from edgewise.data_builders.building import stream_rows
from edgewise.modeling.common.configuration import ReaderConfig
from edgewise.modeling.common.pipeline import ReaderPipeline

from ..arguments import STANDARD_INPUT, InferenceArguments
from ..errors import UsageError, naming
from ..methods.method import Method
from ..methods.registry import METHODS, method_named
from ..processes import count_processes
from ..scoring.reports import Detail, make_report, report_against
from ..typedefs import Result, ScoreReport
from .data import DataSource, labelled_rows, of_split, read_inference_rows, read_rows, scoring_options
from .loading import load_pipeline
from .running import predicting

System = str | PathLike[str] | ReaderPipeline | Sequence[Result]


def evaluate(
    system: System,
    data: Any = None,
    *,
    by: str | Sequence[str] | None = None,
    per_example: bool = False,
    against: System | None = None,
    method: str | None = None,
    **flags: Any,
) -> ScoreReport:
    """Do what `edgewise evaluate` does: run a reader on labelled data, and score it by the data's own rules.

    Args:
        system: A checkpoint's folder or name, or a pipeline. For a baseline of your own, a list with its result for
            each example, in the form that the pipeline gives.
        data: Files, a `Dataset` or a list of examples, raw or built. None with `dataset_name`.
        by: Columns of the data, each of whose values gets scores of its own.
        per_example: Whether to list each example's scores, which `compare` takes.
        against: Another system, to be compared with this one on the same examples.
        method: `git`, `breakpoint` or `mage`. It is needed only where both systems are lists of results.
        flags: The command's, such as `split="test"`, `batch_size=32` or `bf16=True`.

    Returns:
        The scores and the number of `examples`, with `by`, `per_example` and `against` if they were asked for.

    Example:
        >>> data = [{"context": "Ana went to the barn.", "query": "Ana is in the ___.", "answer": "barn"}]
        >>> evaluate([{"answer": "barn"}], data, method="mage")["accuracy"]
        1.0
    """
    arguments, source = _as_arguments(data, flags)
    if against is not None and (count_processes() > 1 or STANDARD_INPUT in arguments.files):
        raise UsageError("--against reads the data twice in one process, so it takes files and no launcher")
    first = _loaded(system, arguments)
    other = None if against is None else _loaded(against, arguments)
    configs = [each.model.config for each in (first, other) if isinstance(each, ReaderPipeline)]
    scored = _common_method(configs, method)

    def report_of(each: ReaderPipeline | Sequence[Result], detail: Detail) -> ScoreReport:
        config = each.model.config if isinstance(each, ReaderPipeline) else next(iter(configs), scored.config_class())
        rows, origin = _labelled_rows(scored, config, arguments, source, detail)
        with naming(origin):
            if not isinstance(each, ReaderPipeline):
                return make_report(scored, zip(stream_rows(rows), _checked(each, rows), strict=True), detail)
            with predicting(each, rows, arguments, **scoring_options(rows, each.processor)) as predictions:
                return make_report(scored, predictions, detail)

    return report_against(report_of, first, other, Detail.of(by, per_example))


def _as_arguments(data: Any, flags: Mapping[str, Any]) -> tuple[InferenceArguments, DataSource | None]:
    """The command's arguments, and the data unless those name it."""
    known = {field.name for field in fields(InferenceArguments)} - {"checkpoint", "files"}
    if not flags.keys() <= known:
        raise UsageError(f"evaluate takes no {min(flags.keys() - known)!r}; its flags are {', '.join(sorted(known))}")
    names = () if data is None else data
    if isinstance(names, str | PathLike):
        names = [names]
    if not isinstance(names, list | tuple) or not all(isinstance(name, str | PathLike) for name in names):
        return InferenceArguments(checkpoint="", **flags), DataSource(data, "the data")
    arguments = InferenceArguments(checkpoint="", files=tuple(map(fspath, names)), **flags)
    if not arguments.has_data:
        raise UsageError("give files of labelled examples, or - for standard input, or --dataset_name")
    return arguments, None


def _loaded(system: System, arguments: InferenceArguments) -> ReaderPipeline | Sequence[Result]:
    if not isinstance(system, PathLike | ReaderPipeline | Sequence):
        raise UsageError(f"expected a checkpoint's name, a pipeline or a list of results; got {type(system).__name__}")
    if isinstance(system, str | PathLike):
        return load_pipeline(fspath(system), arguments)
    is_for_loading = arguments.int8 or arguments.float32 or arguments.device or arguments.config_overrides
    if isinstance(system, ReaderPipeline) and is_for_loading:
        raise UsageError(
            "int8, float32, device and config_overrides are for loading a checkpoint; a pipeline runs as it is"
        )
    return system


def _common_method(configs: Sequence[ReaderConfig], given_name: str | None) -> Method:
    names = {config.method for config in configs}
    if given_name:
        names.add(given_name)
    if not names:
        raise UsageError(f"a list of results needs its method, which is one of {', '.join(METHODS)}")
    if len(names) > 1:
        raise UsageError(f"readers of the methods {' and '.join(sorted(names))} cannot be scored on the same data")
    return method_named(names.pop())


def _labelled_rows(
    method: Method, config: ReaderConfig, arguments: InferenceArguments, source: DataSource | None, detail: Detail
) -> tuple[Dataset, str]:
    """The rows, with the structure that this config asks for, and what messages call their origin."""
    if source is None:
        rows, origin = read_inference_rows(arguments, config, is_scored=True, keeps_own_columns=bool(detail.by))
    else:
        rows = read_rows(source, config, arguments, keeps_own_columns=bool(detail.by))
        rows, origin = of_split(rows, arguments.split, is_scored=True), source.name
    detail.check_columns(rows.column_names)
    return labelled_rows(rows, origin, method.missing_label, arguments.skip_invalid), origin


def _checked(results: Sequence[Result], rows: Dataset) -> Sequence[Result]:
    if len(results) != len(rows) or not all(isinstance(result, Mapping) for result in results):
        raise UsageError(f"expected a dict, as the pipeline gives, for each of {len(rows):,} examples, in their order")
    return results
