"""What `evaluate`, `predict` and `score` need to know of a data set's official evaluation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from edgewise.data_builders.errors import DataError, placed
from edgewise.data_builders.io.json_files import is_json
from edgewise.data_builders.io.records import Record
from edgewise.data_builders.io.sources import find_files, open_sources
from edgewise.data_builders.io.tables import read_records

from ..outputs import write_json_lines
from ..typedefs import Example, Predictions, Result, Scores

FileScorer = Callable[[str, str | None], Scores]


@dataclass(frozen=True, kw_only=True)
class OfficialEvaluation:
    """
    Args:
        name: What a format's `evaluation` and `edgewise score` call it.
        measure: The little that scoring keeps of one example and its result. None leaves the example out.
        aggregate: From all the measurements to the scores. Evaluations that share this function are pooled.
        main_scores: Keys of those scores. The first that the data has picks the best checkpoint.
        replaced_scores: Keys of the method's own scores that mean nothing on this data, and are left out.
        write_predictions: Writes the official prediction file.
        score_files: Scores anyone's prediction file against a file of references, which may be missing.
    """

    name: str
    measure: Callable[[Example, Result], Any]
    aggregate: Callable[[list[Any]], Scores]
    main_scores: tuple[str, ...]
    replaced_scores: tuple[str, ...] = ()
    write_predictions: Callable[[Predictions, IO[str]], None] = write_json_lines
    score_files: FileScorer | None = None


def read_scoring_file(
    path: str,
    parse: Callable[[Record], dict[str, Any]] = Record.fields,
    group: Callable[[Iterator[Record]], Iterator[Record]] = iter,
) -> list[dict[str, Any]]:
    """Every record of a file of predictions or references.

    Args:
        path: JSON, JSON Lines or Parquet; or a folder or an archive of them.
        parse: From a record to what is kept of it.
        group: Joins the records that make up one example.
    """
    entries = []
    for source in open_sources(find_files([path])):
        if not source.is_parquet and not is_json(source):
            raise DataError(f"{source.name}: expected JSON, JSON Lines or Parquet")
        for record in group(read_records(source)):
            try:
                entries.append(parse(record))
            except DataError as error:
                raise placed(record.place, error) from None
    return entries
