"""`edgewise score`: anyone's predictions against references, without torch."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator
from typing import Any

from edgewise.data_builders.errors import DataError, placed
from edgewise.data_builders.formats.trip_files import pair_records, read_pair
from edgewise.data_builders.io.json_files import is_json
from edgewise.data_builders.io.records import Record
from edgewise.data_builders.io.sources import find_files, open_sources
from edgewise.data_builders.io.tables import read_records
from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import hotpotqa_scores
from edgewise.metrics.trip_tiered.trip_scoring import trip_scores

from ..errors import UsageError, naming


def score(arguments: Namespace) -> None:
    if arguments.metric == "hotpotqa" and arguments.references is None:
        raise UsageError("score hotpotqa needs the references, as a second file")
    predictions: Any = _records(arguments.predictions)
    references = _records(arguments.references) if arguments.references else None
    if arguments.metric == "trip" and references and "story_label" not in references[0]:
        references = _trip_references(arguments.references)
    with naming(" against ".join(filter(None, [arguments.predictions, arguments.references]))):
        if arguments.metric == "trip":
            scores = trip_scores(predictions, references)
        else:
            is_submission = len(predictions) == 1 and not predictions[0].keys() & {"id", "_id"}
            scores = hotpotqa_scores(predictions[0] if is_submission else predictions, references or ())
    print(json.dumps(scores, indent=2))


def _records(path: str) -> list[dict[str, Any]]:
    return list(_each(path, lambda records: records, Record.fields))


def _trip_references(path: str) -> list[dict[str, Any]]:
    """From the data set's own files."""
    return list(_each(path, pair_records, lambda record: read_pair(record).gold_result()))


def _each(
    path: str, group: Callable[[Iterator[Record]], Iterator[Record]], parse: Callable[[Record], dict[str, Any]]
) -> Iterator[dict[str, Any]]:
    for source in open_sources(find_files([path])):
        if not source.is_parquet and not is_json(source):
            raise DataError(f"{source.name}: expected JSON, JSON Lines or Parquet")
        for record in group(read_records(source)):
            try:
                yield {name: value for name, value in parse(record).items() if name != "context"}
            except DataError as error:
                raise placed(record.place, error) from None
