"""What earlier releases stored, in today's form: settings, names of weights and of classes, and built rows.

The rest of the code knows only today's format. All that it would have to remember of the others is here.
"""

import re
from collections.abc import Mapping
from typing import Any

from .errors import InputError
from .inputs import as_mapping, as_texts, optional_list, plain_values

FORMAT_VERSION = 2

# What a version 1 config of each method meant by leaving a setting out, where that is not today's default.
_VERSION_1_DEFAULTS: dict[str, dict[str, Any]] = {
    "git": {"question_edges": False, "reader_heads": "direct", "confidence_features": 28}
}

# How the names of some weights began in version 1, and how they begin today.
_RENAMED_WEIGHTS = {
    # The memory head.
    "head.gist.": "head.sentence_projection.",
    "head.asked.": "head.proposition_projection.",
    "head.recall.": "head.memory_projection.",
    "head.tell.weight": "head.message_projection.weight",
    "head.tell.bias": "head.message_projection.bias",
    "head.decide.": "head.classifier.",
    # The relations head.
    "head.marks.": "head.role_embeddings.",
    "head.tell.0.": "head.relation_classifier.0.",
    "head.tell.1.": "head.relation_classifier.1.",
    # The multi-hop reader.
    "graph_module.itself.": "graph_module.self_projection.",
    "selector.hops.meaning.": "selector.hops.semantic_projection.",
    "selector.hops.words.": "selector.hops.feature_projection.",
    "selector.hops.mix.": "selector.hops.mlp.",
}
WEIGHT_KEY_MAPPING = {f"^{re.escape(old)}": new for old, new in _RENAMED_WEIGHTS.items()}  # As transformers takes it.

_MOVED_CLASSES = {
    '"git_encoder.GITModel"': '"modeling_git.GITModel"',
    '"pipeline_reader.ReaderPipeline"': '"common_pipeline.ReaderPipeline"',
}
_SPLIT_NOTE = "from_split_"


def check_format_version(version: object, what: str) -> None:
    """Refuse a checkpoint, a dataset or a tracker that a later release wrote."""
    if not isinstance(version, int) or not 1 <= version <= FORMAT_VERSION:
        raise InputError(
            f"{what} has format version {version}, and this release reads up to {FORMAT_VERSION}: upgrade edgewise"
        )


def migrate_settings(settings: Mapping[str, Any], method: str) -> dict[str, Any]:
    """A config's settings, of any format version so far, as today's config takes them."""
    version = settings.get("format_version", FORMAT_VERSION)
    check_format_version(version, "the checkpoint")
    if version == 1:
        return {**_VERSION_1_DEFAULTS.get(method, {}), **settings, "format_version": FORMAT_VERSION}
    return dict(settings)


def migrate_weight_name(name: str) -> str:
    """Today's name of a stored weight."""
    for old, new in _RENAMED_WEIGHTS.items():
        if name.startswith(old):
            return new + name.removeprefix(old)
    return name


def weight_name_in_tracker(name: str, version: int) -> str:
    """The name under which a weight enters the digest in a saved tracker of that format version."""
    if version > 1:
        return name
    for old, new in _RENAMED_WEIGHTS.items():
        if name.startswith(new):
            return f"{old}{name.removeprefix(new)}.0"
    return f"{name}.0"


def is_older_processor(processor_json: str) -> bool:
    """Whether the text of a saved processor's settings is of an earlier format version."""
    return any(f'"format_version": {version},' in processor_json for version in range(1, FORMAT_VERSION))


def migrate_class_references(config_json: str) -> str:
    """The text of a saved config, in which each class is named by the file that holds it today."""
    for old, new in _MOVED_CLASSES.items():
        config_json = config_json.replace(old, new)
    return config_json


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
        migrated["edge_finder"] = None
        migrated["language"] = "en"  # The default. For a model of another language, the text is split again.
    elif method == "mage":
        migrated["answer_aliases"] = optional_list(row, "answer_aliases")
        migrated["edge_finder"] = None
    elif method == "breakpoint":
        stories = [as_mapping(story, "stories") for story in optional_list(row, "stories")]
        migrated["stories"] = [{**story, "separators": None} for story in stories]
        migrated["language"] = None
    return migrated
