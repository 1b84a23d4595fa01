"""What `evaluate`, `predict` and `score` need to know of a data set's official evaluation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO, Any, TypeVar

from edgewise.data_builders.errors import DataError, placed
from edgewise.data_builders.formats.base.splits import choose_splits
from edgewise.data_builders.io.json_files import is_json
from edgewise.data_builders.io.records import Record
from edgewise.data_builders.io.sources import find_files, open_sources
from edgewise.data_builders.io.tables import read_records

from ..errors import naming
from ..outputs import write_json_lines
from ..typedefs import Example, ExampleScores, Predictions, Result, Scores

Item = TypeVar("Item")


@dataclass(frozen=True, kw_only=True)
class ScoringFiles:
    """What `edgewise score` was given. The flags say how to read the references, as they do for `edgewise evaluate`."""

    metric: str
    predictions: str
    references: str | None = None
    by: Sequence[str] = ()
    split: str | None = None
    format: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    aliases: str | None = None
    encoding: str = "utf-8"
    skip_invalid: bool = False


PredictionWriter = Callable[[Predictions, IO[str]], None]
# Each reference's `id` and other columns, with the measurement of its prediction.
Measured = list[tuple[Example, Any]]


@dataclass(frozen=True, kw_only=True)
class OfficialEvaluation:
    """
    Args:
        name: What a format's `evaluation` and `edgewise score` call it.
        measure: The little that scoring keeps of one example and its result. None leaves the example out.
        aggregate: From all the measurements to the scores. Evaluations that share this function are pooled.
        itemize: From all the measurements to each one's own scores. By default, the aggregate of it alone.
        main_scores: Keys of those scores. The first that the data has picks the best checkpoint.
        count_key: The key that counts the examples that these scores are over, where those are not all.
        may_lack_answers: Some of the data set's questions have no answer, so a file without labels may hold such.
        write_predictions: Writes the official prediction file.
        measure_files: Measures anyone's prediction file against a file of references, which may be missing.
    """

    name: str
    measure: Callable[[Example, Result], Any]
    aggregate: Callable[[list[Any]], Scores]
    itemize: Callable[[list[Any]], list[ExampleScores]] | None = None
    main_scores: tuple[str, ...]
    count_key: str | None = None
    may_lack_answers: bool = False
    write_predictions: PredictionWriter = write_json_lines
    measure_files: Callable[[ScoringFiles], Measured] | None = None

    def example_scores(self, measurements: list[Any]) -> list[ExampleScores]:
        if self.itemize:
            return self.itemize(measurements)
        return [ExampleScores(self.aggregate([measurement]), {}) for measurement in measurements]


def of_chosen_split(items: list[Item], splits: list[str | None], files: ScoringFiles) -> list[Item]:
    """The references that `edgewise evaluate` would take, with the same `--split` or none."""
    with naming(str(files.references)):
        wanted = choose_splits(splits, files.split, is_scored=True)
    return [item for item, split in zip(items, splits, strict=True) if split in wanted]


def read_scoring_file(
    path: str,
    parse: Callable[[Record], Any] = Record.fields,
    group: Callable[[Iterator[Record]], Iterator[Record]] = iter,
    encoding: str | None = None,
) -> list[Any]:
    """Every record of a file of predictions or references.

    Args:
        path: JSON, JSON Lines or Parquet; or a folder or an archive of them.
        parse: From a record to what is kept of it.
        group: Joins the records that make up one example.
        encoding: For a file that is not Unicode.
    """
    entries = []
    for source in open_sources(find_files([path]), encoding=encoding):
        if not source.is_columnar and not is_json(source):
            raise DataError(f"{source.name}: expected JSON, JSON Lines or Parquet")
        for record in group(read_records(source)):
            try:
                entries.append(parse(record))
            except DataError as error:
                raise placed(record.place, error) from None
    return entries
