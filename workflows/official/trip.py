"""TRIP: which of two stories is plausible, which two sentences of the other conflict, and the states that show it."""

import json
from typing import IO, Any

from edgewise.data_builders.formats.trip_files import pair_records, read_pair, result_fields
from edgewise.data_builders.formats.trip_states import States, believed_states, states_from
from edgewise.data_builders.io.records import Record
from edgewise.metrics.trip_tiered.trip_scoring import trip_scores

from ..errors import naming
from ..typedefs import Example, Predictions, Result, Scores
from .evaluation import OfficialEvaluation, read_scoring_file


def _pair_record(row: Example, result: Result, predicted_states: States, gold_states: States) -> dict[str, Any]:
    """One pair in the official results layout: the prediction, and beside it the gold if there is any."""
    record = result_fields(row["id"], "pred", result["plausible"], result["conflict"], predicted_states)
    if row["plausible"] is not None:
        record |= result_fields(row["id"], "label", row["plausible"], row["conflict"], gold_states)
    for index, story in enumerate(row["stories"]):
        record[f"story{index}"] = "\n".join(story["sentences"])
    return record


def _record_with_states(row: Example, result: Result) -> dict[str, Any]:
    """Each side's states are those of the story that it takes as implausible."""
    from ..gold_beliefs import gold_labels  # Here, since it imports torch.

    blamed_story = result["stories"][1 - result["plausible"]]
    predicted_states = believed_states(blamed_story["beliefs"], result["conflict"])
    gold_states: States = {}
    if row["plausible"] is not None:
        implausible_story = row["stories"][1 - row["plausible"]]
        gold_states = states_from(implausible_story["propositions"], gold_labels(implausible_story))
    return _pair_record(row, result, predicted_states, gold_states)


def _measure_with_states(row: Example, result: Result) -> dict[str, Any] | None:
    return None if row["plausible"] is None else _record_with_states(row, result)


def _measure_without_states(row: Example, result: Result) -> dict[str, Any] | None:
    return None if row["plausible"] is None else _pair_record(row, result, {}, {})


def _write_results(predictions: Predictions, stream: IO[str]) -> None:
    """One JSON array, written a pair at a time."""
    separator = "[\n"
    for row, result in predictions:
        stream.write(separator + json.dumps(_record_with_states(row, result)))
        separator = ",\n"
    stream.write("\n]\n")


def _score_files(predictions_path: str, references_path: str | None) -> Scores:
    predictions = read_scoring_file(predictions_path)
    if not references_path:
        with naming(predictions_path):
            return trip_scores(predictions)
    references = read_scoring_file(references_path)
    is_the_data_set_itself = references and "story_label" not in references[0]
    if is_the_data_set_itself:
        references = read_scoring_file(references_path, _gold_result, pair_records)
    with naming(f"{predictions_path} against {references_path}"):
        return trip_scores(predictions, references)


def _gold_result(record: Record) -> dict[str, Any]:
    return read_pair(record).gold_result()


TRIP = OfficialEvaluation(
    name="trip",
    measure=_measure_with_states,
    aggregate=trip_scores,
    main_scores=("consistency",),
    write_predictions=_write_results,
    score_files=_score_files,
)
# TRIP's first two tiers, for pairs of stories whose propositions are the user's own.
STORY_PAIRS = OfficialEvaluation(
    name="story-pairs", measure=_measure_without_states, aggregate=trip_scores, main_scores=("consistency",)
)
