"""Users' own cloze examples: a record for each, in the pipeline's layout."""

from collections.abc import Iterator

from ..io.csv_files import list_cell
from ..io.records import Record
from .format import Example, Format, digest


def _parse(record: Record) -> Iterator[Example]:
    example = dict(record.fields())
    for name in ("candidates", "clusters", "token_clusters", "edges"):
        example[name] = list_cell(example.get(name), name)
    if not example.get("group"):
        example["group"] = digest(example.get("context") or example.get("context_tokens"))
    yield example


CLOZE = Format(
    name="cloze",
    method="mage",
    parse=_parse,
    fields=("context|context_tokens", "query|question|query_tokens"),
)
