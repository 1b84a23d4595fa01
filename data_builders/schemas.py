"""The columns of a method's built dataset, and the processor that fills them."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from datasets import Features, List, Value

from edgewise.modeling.common.processing_reader import ReaderProcessor

from .errors import DataError

# Every built dataset has these after its method's own.
_SHARED_COLUMNS = {
    "id": "string",
    "group": "string",
    "source": "string",
    "length": "int32",
    "notes": ["string"],
    "format_version": "int32",
}

_SPAN = {"paragraph": "int32", "start": "int32", "end": "int32"}
_COLUMNS = {
    "git": {
        "question": "string",
        "context": [
            {
                "title": "string",
                "text": "string",
                "sentence_spans": [["int32"]],
                "came_split": "bool",
                "is_supporting": "bool",
                "supporting_sentences": ["int32"],
            }
        ],
        "nodes": [_SPAN],
        "edges": [{"type": "string", "nodes": ["int32"], "entity": "string"}],
        "entity_finder": "string",
        "answer": "string",
        "answer_aliases": ["string"],
        "answer_spans": [_SPAN],
        "supporting_facts": [{"title": "string", "sent_id": "int32"}],
    },
    "breakpoint": {
        "stories": [
            {
                "sentences": ["string"],
                "propositions": ["string"],
                "labels": [["int8"]],
                "constraints": [{"kind": "string", "propositions": ["int32"]}],
                "questions": [
                    {
                        "question": "string",
                        "sentence": "int32",
                        "answer": "string",
                        "kind": "string",
                        "options": [{"answer": "string", "proposition": "int32", "label": "int8"}],
                    }
                ],
            }
        ],
        "plausible": "int32",
        "conflict": ["int32"],
    },
    "mage": {
        "context": ["string"],
        "query": "string",
        "answer": "string",
        "candidates": ["string"],
        "tokens": ["string"],
        "token_starts": ["int32"],
        "sequence_starts": ["int32"],
        "chains": [[["int32"]]],
        "edges": {"source": ["int32"], "target": ["int32"], "type": ["string"]},
    },
}


class Schema(NamedTuple):
    processor: Any
    features: Features


@cache
def schema_of(method: str) -> Schema:
    """Find a method's processor, and the features that its `dataset_columns` describe.

    Args:
        method: The `method` of the processor's config class.

    Returns:
        The processor's class, and the built dataset's features.

    Example:
        >>> schema_of("mage").features["tokens"]
        List(Value('string'))
    """
    processors = {processor.config_class.method: processor for processor in ReaderProcessor.__subclasses__()}
    if method not in processors:
        raise DataError(f"there is no method {method!r}; the methods are {', '.join(sorted(processors))}")
    processor = processors[method]
    columns = {**(_COLUMNS.get(method) or getattr(processor, "dataset_columns")), **_SHARED_COLUMNS}  # noqa: B009
    return Schema(processor, Features(_as_feature(columns)))


def _as_feature(column: Any) -> Any:
    """A column is a type's name, a list of one column, or a dict of columns."""
    if isinstance(column, Mapping):
        return {name: _as_feature(field) for name, field in column.items()}
    if isinstance(column, list):
        return List(_as_feature(column[0]))
    return Value(column)
