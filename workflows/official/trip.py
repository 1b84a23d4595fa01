"""TRIP: which of two stories is plausible, which two sentences of the other conflict, and the states that show it."""

import json
from dataclasses import replace
from typing import IO, Any

from edgewise.data_builders.formats.base.splits import split_name, usual_split
from edgewise.data_builders.formats.beliefs.trip_files import pair_records, read_pair
from edgewise.data_builders.reading import find_data_files
from edgewise.metrics.trip_tiered.trip_results import prediction_record, reference_record
from edgewise.metrics.trip_tiered.trip_scoring import trip_scores

from ..errors import UsageError, naming
from ..outputs import write_json_lines
from ..typedefs import Example, Predictions, Result, Scores
from .evaluation import OfficialEvaluation, ScoringFiles, of_chosen_split, read_scoring_file


def _pair_record(row: Example, result: Result) -> dict[str, Any]:
    """One pair in the official results layout: the prediction, and beside it the gold if there is any."""
    record = prediction_record(row, result)
    if row["plausible"] is not None:
        record |= reference_record(row)
    for index, story in enumerate(row["stories"]):
        record[f"story{index}"] = "\n".join(story["sentences"])
    return record


def _measure(row: Example, result: Result) -> dict[str, Any] | None:
    return None if row["plausible"] is None else _pair_record(row, result)


def _write_results(predictions: Predictions, stream: IO[str]) -> None:
    """One JSON array, written a pair at a time."""
    separator = "[\n"
    for row, result in predictions:
        stream.write(separator + json.dumps(_pair_record(row, result)))
        separator = ",\n"
    stream.write("\n]\n")


def _score_files(files: ScoringFiles) -> Scores:
    if files.format or files.columns or files.aliases or (files.split and not files.references):
        raise UsageError("score trip takes only --encoding, and --split to choose among the pairs of a second file")
    predictions = read_scoring_file(files.predictions)
    if not files.references:
        with naming(files.predictions):
            return trip_scores(predictions)
    references = _read_references(files, files.references)
    with naming(f"{files.predictions} against {files.references}"):
        return trip_scores(predictions, references)


def _read_references(files: ScoringFiles, path: str) -> list[dict[str, Any]]:
    """From a file of results, or from the data set itself."""
    results = []
    for file in find_data_files([path]):
        results += [{"split": file.split} | each for each in read_scoring_file(str(file.path), encoding=files.encoding)]
    if not results or "story_label" in results[0]:
        return of_chosen_split(results, [usual_split(result["split"]) for result in results], files)
    pairs = []
    for file in find_data_files([path]):
        for pair in read_scoring_file(str(file.path), read_pair, pair_records, files.encoding):
            pairs.append(pair._replace(split=pair.split or file.split))
    chosen = of_chosen_split(pairs, [pair.split and split_name(pair.split) for pair in pairs], files)
    with naming(path):
        return [pair.gold_result() for pair in chosen]


TRIP = OfficialEvaluation(
    name="trip",
    measure=_measure,
    aggregate=trip_scores,
    main_scores=("consistency", "accuracy"),
    count_key="pair_examples",
    write_predictions=_write_results,
    score_files=_score_files,
)
# TRIP's first two tiers, for pairs of stories whose propositions are the user's own.
STORY_PAIRS = replace(TRIP, name="story-pairs", write_predictions=write_json_lines, score_files=None)
