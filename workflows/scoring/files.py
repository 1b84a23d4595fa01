"""Scoring anyone's files of predictions: the work of `edgewise score`."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike, fspath

from edgewise.data_builders.formats.base.columns import parse_columns
from edgewise.data_builders.io.decoding import known_encoding

from ..errors import UsageError, naming
from ..official.evaluation import ScoringFiles
from ..official.registry import FILE_EVALUATIONS
from ..typedefs import ScoreReport
from .reports import Detail, make_report, report_against
from .scorer import Scoring

logger = logging.getLogger(__name__)

FileName = str | PathLike[str]


def score(
    metric: str,
    predictions: FileName,
    references: FileName | None = None,
    *,
    by: str | Sequence[str] | None = None,
    per_example: bool = False,
    against: FileName | None = None,
    split: str | None = None,
    format: str | None = None,
    columns: str | Mapping[str, str] | None = None,
    aliases: FileName | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
) -> ScoreReport:
    """Do what `edgewise score` does: score a file of predictions by a data set's official rules, without torch.

    Args:
        metric: `hotpotqa`, `2wiki`, `musique`, `squad`, `trip` or `propara`.
        predictions: A file in the data set's official layout.
        references: The gold answers, unless the predictions hold them.
        by: Columns of the references, each of whose values gets scores of its own.
        per_example: Whether to list each example's scores, which `compare` takes.
        against: Another system's predictions, to be compared with these.
        split: Of references that hold several.
        format: The references' format, where their content should not decide.
        columns: For references in a layout of your own, its field for each of ours.
        aliases: 2Wiki's `id_aliases.json`, if it does not lie beside the references.
        encoding: Of references that are not Unicode.
        skip_invalid: Whether multi-hop references that cannot be used are reported and left out.

    Returns:
        The scores, with `by`, `per_example` and `against` if they were asked for.
    """
    if metric not in FILE_EVALUATIONS:
        raise UsageError(f"there is no metric {metric!r}; the metrics are {', '.join(FILE_EVALUATIONS)}")
    if not all(isinstance(name, str | PathLike | None) for name in (predictions, references, against)):
        raise UsageError("score takes the names of files; evaluate takes a list of results in place of a checkpoint")
    files = ScoringFiles(
        metric=metric,
        predictions=fspath(predictions),
        references=None if references is None else fspath(references),
        split=split,
        format=format,
        columns=parse_columns(columns) if isinstance(columns, str) else dict(columns or {}),
        aliases=None if aliases is None else fspath(aliases),
        encoding=known_encoding(encoding),
        skip_invalid=skip_invalid,
    )

    def report_of(name: FileName, detail: Detail) -> ScoreReport:
        if against is not None:  # The warnings that follow name no file.
            logger.info("scoring %s", fspath(name))
        return _report_of_files(replace(files, predictions=fspath(name), by=detail.by), detail)

    return report_against(report_of, predictions, against, Detail.of(by, per_example))


def _report_of_files(files: ScoringFiles, detail: Detail) -> ScoreReport:
    evaluation = FILE_EVALUATIONS[files.metric]
    assert evaluation.measure_files is not None
    measured = evaluation.measure_files(files)
    scoring = Scoring(default_evaluation=replace(evaluation, measure=lambda row, measurement: measurement))
    with naming(files.references or files.predictions):
        detail.check_columns({name for row, _ in measured for name in row})
        report = make_report(scoring, measured, detail)
    del report["examples"]  # The keys are the official script's.
    return report
