"""The columns of each method's built dataset, and what fills them."""

from typing import Any, NamedTuple

from datasets import Features, List, Value

from edgewise.modeling import MageProcessor

from .errors import DataError

_TEXT, _NUMBER = Value("string"), Value("int32")
_SHARED = {
    "id": _TEXT,
    "group": _TEXT,
    "source": _TEXT,
    "length": _NUMBER,
    "notes": List(_TEXT),
    "format_version": _NUMBER,
}


class Schema(NamedTuple):
    processor: Any
    features: Features


SCHEMAS = {
    "mage": Schema(
        MageProcessor,
        Features(
            context=List(_TEXT),
            query=_TEXT,
            answer=_TEXT,
            candidates=List(_TEXT),
            tokens=List(_TEXT),
            token_starts=List(_NUMBER),
            sequence_starts=List(_NUMBER),
            chains=List(List(List(_NUMBER))),
            edges={"source": List(_NUMBER), "target": List(_NUMBER), "type": List(_TEXT)},
            **_SHARED,
        ),
    ),
}


def schema_of(method: str) -> Schema:
    if method not in SCHEMAS:
        raise DataError(f"there is no method {method!r}; the methods are {', '.join(SCHEMAS)}")
    return SCHEMAS[method]
