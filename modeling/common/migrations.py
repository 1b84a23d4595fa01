"""What earlier releases stored, in today's form."""

from collections.abc import Mapping
from typing import Any

from .configuration_reader import FORMAT_VERSION, check_format_version
from .errors import InputError
from .inputs import as_mapping, as_texts, optional_list, plain_values

_SPLIT_NOTE = "from_split_"


def migrate_row(row: Mapping[str, Any], method: str) -> dict[str, Any]:
    """A row of a built dataset, with the columns of today's format and with plain Python values.

    Version 1 recorded no digests, so `add_structure` holds such a row's structure against its text.

    Args:
        row: A row of any format version so far.
        method: The method that it was built for.
    """
    has_arrays = not isinstance(row["format_version"], int) or not isinstance(row.get("notes"), list)
    row = plain_values(row) if has_arrays else row
    if isinstance(row["format_version"], list):
        raise InputError("expected one row of a built dataset; got a batch of rows as columns")
    check_format_version(row["format_version"], "the built dataset")
    if row["format_version"] == 1:
        return _row_from_version_1(row, method)
    return dict(row)


def _row_from_version_1(row: Mapping[str, Any], method: str) -> dict[str, Any]:
    notes = as_texts(optional_list(row, "notes"), "notes")
    splits = [note.removeprefix(_SPLIT_NOTE) for note in notes if note.startswith(_SPLIT_NOTE)]
    migrated = {
        **row,
        "split": splits[0] if splits else row.get("split"),
        "notes": [note for note in notes if not note.startswith(_SPLIT_NOTE)],
        "digests": None,
        "format_version": FORMAT_VERSION,
    }
    if method == "git":
        has_found_graph = row.get("entity_finder") is not None
        migrated["graph_builder"] = (row.get("graph_builder") or "sae") if has_found_graph else None
        migrated["language"] = "en"  # The default. For a model of another language, the text is split again.
    elif method == "mage":
        migrated["answer_aliases"] = optional_list(row, "answer_aliases")
    elif method == "breakpoint":
        stories = [as_mapping(story, "stories") for story in optional_list(row, "stories")]
        migrated["stories"] = [{**story, "separators": None} for story in stories]
        migrated["language"] = None
    return migrated
