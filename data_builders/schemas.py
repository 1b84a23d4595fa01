"""The columns of each method's built dataset, and what fills them."""

from typing import Any, NamedTuple

from datasets import Features, List, Value

from edgewise.modeling import BreakpointProcessor, GITProcessor, MageProcessor

from .errors import DataError

_TEXT, _NUMBER, _FLAG = Value("string"), Value("int32"), Value("bool")
_SPAN = {"paragraph": _NUMBER, "start": _NUMBER, "end": _NUMBER}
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
    "git": Schema(
        GITProcessor,
        Features(
            question=_TEXT,
            context=List(
                {
                    "title": _TEXT,
                    "text": _TEXT,
                    "sentence_spans": List(List(_NUMBER)),
                    "came_split": _FLAG,
                    "is_supporting": _FLAG,
                    "supporting_sentences": List(_NUMBER),
                }
            ),
            nodes=List(_SPAN),
            edges=List({"type": _TEXT, "nodes": List(_NUMBER), "entity": _TEXT}),
            entity_finder=_TEXT,
            answer=_TEXT,
            answer_aliases=List(_TEXT),
            answer_spans=List(_SPAN),
            supporting_facts=List({"title": _TEXT, "sent_id": _NUMBER}),
            **_SHARED,
        ),
    ),
    "breakpoint": Schema(
        BreakpointProcessor,
        Features(
            stories=List(
                {
                    "sentences": List(_TEXT),
                    "propositions": List(_TEXT),
                    "labels": List(List(Value("int8"))),
                    "constraints": List({"kind": _TEXT, "propositions": List(_NUMBER)}),
                    "questions": List(
                        {
                            "question": _TEXT,
                            "sentence": _NUMBER,
                            "answer": _TEXT,
                            "kind": _TEXT,
                            "options": List({"answer": _TEXT, "proposition": _NUMBER, "label": Value("int8")}),
                        }
                    ),
                }
            ),
            plausible=_NUMBER,
            conflict=List(_NUMBER),
            **_SHARED,
        ),
    ),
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
