"""Users' own cloze examples: a record for each, in the pipeline's layout."""

from collections.abc import Iterator

from ..io.records import Record, list_cell
from .format import Example, Format, digest


def _parse(record: Record) -> Iterator[Example]:
    fields = record.fields()
    lists = {name: list_cell(fields.get(name), name) for name in ("candidates", "clusters", "token_clusters", "edges")}
    story = fields.get("context") or fields.get("context_tokens")
    yield {**fields, **lists, "group": fields.get("group") or digest(story)}


OWN = Format(
    name="cloze", method="mage", parse=_parse, fields=("context|context_tokens", "query|question|query_tokens")
)
