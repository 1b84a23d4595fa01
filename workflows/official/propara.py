"""ProPara: what a process takes in, puts out, converts and moves, scored from each participant's actions."""

from itertools import chain
from typing import IO, NamedTuple

from edgewise.data_builders.errors import DataError, placed
from edgewise.data_builders.io.sources import find_files, open_sources
from edgewise.metrics.propara.propara_actions import Action, read_action, read_processes
from edgewise.metrics.propara.propara_grids import gold_actions, predicted_actions
from edgewise.metrics.propara.propara_scoring import check_paragraphs, propara_scores

from ..errors import UsageError, naming
from ..typedefs import Example, Predictions, Result, Scores
from .evaluation import Measured, OfficialEvaluation, ScoringFiles


class _Paragraph(NamedTuple):
    predicted: list[Action]
    gold: list[Action]


def _measure(row: Example, result: Result) -> _Paragraph:
    return _Paragraph(predicted_actions(row, result), gold_actions(row))


def _aggregate(paragraphs: list[_Paragraph]) -> Scores:
    predicted = chain.from_iterable(paragraph.predicted for paragraph in paragraphs)
    gold = chain.from_iterable(paragraph.gold for paragraph in paragraphs)
    return propara_scores(predicted, gold)


def _write_actions(predictions: Predictions, stream: IO[str]) -> None:
    for row, result in predictions:
        for action in predicted_actions(row, result):
            print(*action, sep="\t", file=stream)


def _measure_files(files: ScoringFiles) -> Measured:
    if files.split or files.format or files.columns or files.aliases:
        raise UsageError("score propara takes two action files, of which only --encoding says how to read them")
    if files.references is None:
        raise UsageError("score propara needs the answers, as a second file")
    predictions = _read_action_file(files.predictions)
    answers = _read_action_file(files.references, files.encoding)
    with naming(f"{files.predictions} against {files.references}"):
        check_paragraphs(read_processes(predictions, "predictions"), read_processes(answers, "answers"))
    paragraphs = {action.paragraph_id: _Paragraph([], []) for action in answers}
    for action in answers:
        paragraphs[action.paragraph_id].gold.append(action)
    for action in predictions:
        if action.paragraph_id in paragraphs:
            paragraphs[action.paragraph_id].predicted.append(action)
    return [({"id": identifier}, paragraph) for identifier, paragraph in paragraphs.items()]


def _read_action_file(path: str, encoding: str | None = None) -> list[Action]:
    actions = []
    for source in open_sources(find_files([path]), encoding=encoding):
        for number, line in source.lines():
            if not line.strip():
                continue
            # Split before trimming: a row that does nothing may end in two empty cells.
            cells = [cell.strip() for cell in line.split("\t")]
            try:
                actions.append(read_action(cells))
            except ValueError as error:
                raise placed(source.place(number), error) from None
    if not actions:
        raise DataError(f"{path}: the file is empty")
    return actions


PROPARA = OfficialEvaluation(
    name="propara",
    measure=_measure,
    aggregate=_aggregate,
    main_scores=("f1",),
    count_key="propara_examples",
    write_predictions=_write_actions,
    measure_files=_measure_files,
)
