"""TRIP: which of two stories is plausible, which two sentences of the other conflict, and the states that show it."""

import json
from dataclasses import replace
from typing import IO, Any

from edgewise.data_builders.formats.base.splits import split_name, usual_split
from edgewise.data_builders.formats.beliefs.trip_files import Pair, pair_records, read_pair
from edgewise.data_builders.io.records import Record
from edgewise.data_builders.reading import find_data_files
from edgewise.metrics.trip_tiered.trip_results import prediction_record, reference_record
from edgewise.metrics.trip_tiered.trip_scoring import Measurement, measure_all, pooled_scores, set_prefixes

from ..errors import UsageError, naming
from ..outputs import write_json_lines
from ..typedefs import Example, ExampleScores, Predictions, Result, Scores
from .evaluation import Measured, OfficialEvaluation, ScoringFiles, of_chosen_split, read_scoring_file


def _pair_record(row: Example, result: Result) -> dict[str, Any]:
    """One pair in the official results layout: the prediction, and beside it the gold if there is any."""
    record = prediction_record(row, result)
    if row["plausible"] is not None:
        record |= reference_record(row)
    for index, story in enumerate(row["stories"]):
        record[f"story{index}"] = "\n".join(story["sentences"])
    return record


def _measure(row: Example, result: Result) -> Measurement | None:
    return None if row["plausible"] is None else measure_all([_pair_record(row, result)])[0]


def _itemize(measurements: list[Measurement]) -> list[ExampleScores]:
    examples = []
    for prefix, each in zip(set_prefixes(measurements), measurements, strict=True):
        weights: Scores = {f"{prefix}state_f1": each.num_states} if "state_f1" in each.scores else {}
        examples.append(ExampleScores({prefix + name: value for name, value in each.scores.items()}, weights))
    return examples


def _write_results(predictions: Predictions, stream: IO[str]) -> None:
    """One JSON array, written a pair at a time."""
    separator = "[\n"
    for row, result in predictions:
        stream.write(separator + json.dumps(_pair_record(row, result)))
        separator = ",\n"
    stream.write("\n]\n")


def _measure_files(files: ScoringFiles) -> Measured:
    if files.format or files.columns or files.aliases or (files.split and not files.references):
        raise UsageError("score trip takes no --format, --columns or --aliases, and --split only with a second file")
    predictions = read_scoring_file(files.predictions)
    references = _read_references(files, files.references) if files.references else None
    with naming(f"{files.predictions} against {files.references}" if references is not None else files.predictions):
        measurements = measure_all(predictions, references)
    return [(row | {"id": each.key}, each) for row, each in zip(references or predictions, measurements, strict=True)]


def _read_references(files: ScoringFiles, path: str) -> list[dict[str, Any]]:
    """From a file of results, or from the data set itself."""
    data_files = find_data_files([path])
    results = []
    for file in data_files:
        results += [{"split": file.split} | each for each in read_scoring_file(str(file.path), encoding=files.encoding)]
    if not results or "story_label" in results[0]:
        return of_chosen_split(results, [usual_split(result["split"]) for result in results], files)
    pairs = []
    for file in data_files:
        for pair, columns in read_scoring_file(str(file.path), _pair_with_columns, pair_records, files.encoding):
            split = pair.split or file.split
            pairs.append((pair, columns | {"split": split and split_name(split)}))
    chosen = of_chosen_split(pairs, [columns["split"] for _, columns in pairs], files)
    with naming(path):
        return [columns | pair.gold_result() for pair, columns in chosen]


def _pair_with_columns(record: Record) -> tuple[Pair, Example]:
    """A pair that stands on two lines has no columns of its own."""
    return read_pair(record), record.value if isinstance(record.value, dict) else {}


TRIP = OfficialEvaluation(
    name="trip",
    measure=_measure,
    aggregate=pooled_scores,
    itemize=_itemize,
    main_scores=("consistency", "accuracy"),
    count_key="pair_examples",
    write_predictions=_write_results,
    measure_files=_measure_files,
)
# TRIP's first two tiers, for pairs of stories whose propositions are the user's own.
STORY_PAIRS = replace(TRIP, name="story-pairs", write_predictions=write_json_lines, measure_files=None)
