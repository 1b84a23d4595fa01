"""Multi-hop questions. `evaluate` and `score` read the same formats and call the same scorer, so they agree."""

import json
import logging
from dataclasses import replace
from functools import partial
from typing import IO, Any, NamedTuple

from edgewise.data_builders.errors import DataError, placed
from edgewise.data_builders.formats.multi_hop.catalogue import MULTI_HOP_FORMATS
from edgewise.data_builders.formats.multi_hop.hotpotqa import MULTI_HOP, parse_question
from edgewise.data_builders.formats.multi_hop.id_aliases import NO_ALIASES_NOTE
from edgewise.data_builders.reading import (
    OWN_COLUMNS,
    ExampleReader,
    OnInvalid,
    ReadingOptions,
    find_data_files,
    refuse,
)
from edgewise.metrics.hotpotqa_joint.hotpotqa_layouts import RULES_OF_SOURCE, built_reference, scored_part
from edgewise.metrics.hotpotqa_joint.hotpotqa_paragraphs import Paragraphs
from edgewise.metrics.hotpotqa_joint.hotpotqa_records import EntryReader, Reference, Rules, ScoringError, id_of
from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import (
    Measurement,
    measure,
    measure_all,
    pooled_scores,
    scores_of_each,
)

from ..errors import UsageError, naming
from ..typedefs import Example, ExampleScores, Predictions, Result
from .evaluation import Measured, OfficialEvaluation, PredictionWriter, ScoringFiles, of_chosen_split, read_scoring_file

logger = logging.getLogger(__name__)

# References need no question and no paragraphs.
_BARE_REFERENCES = replace(
    MULTI_HOP, parse=parse_question, fields=("answer|answers|golden_answers",), absent_fields=("text",)
)
_READ_COLUMNS = ("question", "answer", "group", "source", "split")  # Scores can be given by these too.


class _Labels(NamedTuple):
    """A reference before it is checked, since one of another split may have no labels."""

    number: int
    place: str
    record: Example
    rules: Rules
    notes: list[str]
    columns: Example

    @property
    def split(self) -> str | None:
        """Built rows of format version 1 have it among the notes, and their migration would import torch."""
        noted = (note.removeprefix("from_split_") for note in self.notes if note.startswith("from_split_"))
        return next(noted, self.record.get("split"))


def _measure(rules: Rules, row: Example, result: Result) -> Measurement:
    reader = EntryReader()
    reference = reader.read_reference(built_reference(row), rules)
    return measure(reader.read_prediction(result | {"evidence": []}, reference), reference)


def _itemize(measurements: list[Measurement]) -> list[ExampleScores]:
    return [ExampleScores(scores, {}) for scores in scores_of_each(measurements)]


def _write_submission(predictions: Predictions, stream: IO[str]) -> None:
    """HotpotQA's one object. 2Wiki's script also looks up each id's evidence, of which the reader gives none."""
    submission: dict[str, dict[str, Any]] = {"answer": {}, "sp": {}}
    for row, result in predictions:
        names = Paragraphs(row["context"]).names
        submission["answer"][row["id"]] = result["answer"]
        submission["sp"][row["id"]] = [
            (names[fact["paragraph"]], fact["sent_id"]) for fact in result["supporting_facts"]
        ]
        if row["source"] == "2wiki":
            submission.setdefault("evidence", {})[row["id"]] = []
    print(json.dumps(submission), file=stream)


def _write_musique_lines(predictions: Predictions, stream: IO[str]) -> None:
    for row, result in predictions:
        line = {
            "id": row["id"],
            "predicted_answer": result["answer"],
            "predicted_support_idxs": result["paragraphs"],
            "predicted_answerable": result["answer"] != "",
        }
        print(json.dumps(line), file=stream)


def _write_answers(predictions: Predictions, stream: IO[str]) -> None:
    print(json.dumps({row["id"]: result["answer"] for row, result in predictions}), file=stream)


def _measure_files(default_rules: Rules, files: ScoringFiles) -> Measured:
    """A public data set's references are scored by its own rules, whichever of these metrics was named."""
    if files.references is None:
        raise UsageError(f"score {files.metric} needs the references, as a second file")
    predictions = _read_predictions(files.predictions)
    reader = EntryReader()
    rows, references = _read_references(files, default_rules, reader)
    with naming(f"{files.predictions} against {files.references}"):
        return list(zip(rows, measure_all(predictions, references, reader), strict=True))


def _read_predictions(path: str) -> Any:
    """One object for all questions, or a record for each."""
    records = read_scoring_file(path)
    if len(records) != 1 or id_of(records[0]) is not None:
        return records
    is_one_result = isinstance(records[0].get("answer", records[0].get("predicted_answer")), str)
    return records if is_one_result else records[0]


def _read_references(
    files: ScoringFiles, default_rules: Rules, reader: EntryReader
) -> tuple[list[Example], list[Reference]]:
    """The columns of each reference of the chosen split, and its labels."""
    on_invalid = partial(logger.warning, "skipped %s") if files.skip_invalid else refuse
    labels = _read_labels(files, default_rules, on_invalid)
    chosen = of_chosen_split(labels, [each.split for each in labels], files)
    if any(NO_ALIASES_NOTE in each.notes for each in chosen):
        logger.warning("2Wiki's official script also accepts each entity's other names; give them with --aliases")

    rows = []
    references: list[Reference] = []
    for each in chosen:
        # The reader numbers examples without an id. Where that number is just the place, it identifies nothing.
        is_numbered = each.record.get("id") == f"example-{len(references)}" and len(chosen) == len(labels)
        record = each.record | {"id": None} if is_numbered and "format_version" not in each.record else each.record
        try:
            references.append(reader.read_reference(record, each.rules, each.number))
            rows.append(each.columns)
        except ScoringError as error:
            on_invalid(placed(each.place, error))
    return rows, references


def _read_labels(files: ScoringFiles, default_rules: Rules, on_invalid: OnInvalid) -> list[_Labels]:
    """What scoring needs of each example in the references, of any split."""
    assert files.references is not None
    options = ReadingOptions(
        format=files.format,
        columns=files.columns,
        aliases=files.aliases,
        encoding=files.encoding,
        keeps_own_columns=bool(files.by),
    )
    reader = ExampleReader("git", (*MULTI_HOP_FORMATS, _BARE_REFERENCES), options, on_invalid)
    labels = []
    for number, (place, example) in enumerate(reader.read_files(find_data_files([files.references]))):
        is_built = example.get("format_version") is not None
        notes = example.get("notes" if is_built else "builder_notes")
        notes = list(map(str, notes)) if isinstance(notes, list) else []
        columns = example.pop(OWN_COLUMNS, {}) | {name: example.get(name) for name in _READ_COLUMNS}
        columns = {name: value if name in files.by else None for name, value in columns.items()}
        record = scored_part(_checked_reference(example, place) if is_built else example)
        rules = RULES_OF_SOURCE.get(str(example.get("source")), default_rules)
        labels.append(_Labels(number, place, record, rules, notes, columns | {"id": record.get("id")}))
    for warning in reader.warnings:
        logger.warning("%s", warning)
    return labels


def _checked_reference(built_row: Example, place: str) -> Example:
    try:
        return built_reference(built_row)
    except (KeyError, TypeError):
        raise DataError(f"{place}: this built dataset is damaged, or not for multi-hop questions") from None


def _evaluation(name: str, write_predictions: PredictionWriter, can_be_named: bool = True) -> OfficialEvaluation:
    rules = RULES_OF_SOURCE.get(name, "squad")
    return OfficialEvaluation(
        name=name,
        measure=partial(_measure, rules),
        aggregate=pooled_scores,
        itemize=_itemize,
        main_scores=("joint_f1_without_evidence", "joint_f1", "answer_f1", "f1", "answerability_accuracy"),
        may_lack_answers=rules == "squad",
        write_predictions=write_predictions,
        measure_files=partial(_measure_files, rules) if can_be_named else None,
    )


HOTPOTQA = _evaluation("hotpotqa", _write_submission)
TWO_WIKI = _evaluation("2wiki", _write_submission)
MUSIQUE = _evaluation("musique", _write_musique_lines)
SQUAD = _evaluation("squad", _write_answers)
# LongBench and retrieval sets score answers as SQuAD does. They have no file of their own; this one has citations.
ANSWERS = _evaluation("answers", _write_submission, can_be_named=False)
