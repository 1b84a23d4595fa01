"""The columns of a method's built dataset, what each holds, and the processor that fills them."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from datasets import ClassLabel, Features, List, Value
from datasets.features.features import FeatureType

from edgewise.modeling import BreakpointProcessor, GITProcessor, MageProcessor
from edgewise.modeling.common.batches import SHARED_COLUMNS, ColumnType
from edgewise.modeling.common.processing import ReaderProcessor

from .errors import DataError

PROCESSORS: dict[str, type[ReaderProcessor]] = {
    "git": GITProcessor,
    "breakpoint": BreakpointProcessor,
    "mage": MageProcessor,
}

_SHARED_DESCRIPTIONS = {
    "answer": "The right answer. It is empty where the text holds none, and null without a label.",
    "answer_aliases": "Other answers that count as right.",
    "num_found_edges": "How many of `edges` the builder found. Any after those were added to the row.",
    "edge_finder": "The function that found further edges, if any, by its name and a digest of its code.",
    "language": "The language by whose rules the text was split into sentences.",
    "digests": "Hashes of the row's parts, by which an edited row is noticed and built again.",
    "id": "The example's own id, or else `example-N`.",
    "group": "Examples of one group stay on one side of a validation split.",
    "source": "The layout that the example was read in, which also decides how it is scored. It is not its origin.",
    "split": "The split that the example came from, if the data named one.",
    "notes": "What the builder met, such as an answer that is not in the text.",
    "format_version": "The version of this layout of columns.",
}
_DESCRIPTIONS = {
    "git": {
        "question": "The question.",
        "context": (
            "The paragraphs. Each has its `title`, `text`, the character ranges `[start, end)` of its sentences, "
            "whether it `came_split` into these, its `origin` as JSON, and which of it supports the answer."
        ),
        "nodes": "The graph's nodes, each a range of characters in a paragraph's text, or in the `part` named.",
        "edges": (
            "Each entry has a `type` and joins all pairs of its `nodes`, or for SAE's two entity types all pairs from "
            "different paragraphs. `entity` is the name that they share."
        ),
        "graph_builder": "Whose graph this is: `sae`, `dfgn`, `hgn` or `none`. It is null for the data's own.",
        "entity_finder": "What found the entities behind the edges.",
        "answer_spans": "Where the answer stands, as a paragraph's number and a range of characters in its text.",
        "supporting_facts": "The sentences that the answer rests on, by their paragraph's `title` and their number.",
        "length": "The example's size, by which examples are batched.",
    },
    "breakpoint": {
        "stories": (
            "One story, or a pair. Each has its `sentences` and the `separators` between them, `propositions`, "
            "`slots`, `labels` by sentence and proposition (-1 for none), `constraints` among propositions, and "
            "`questions`."
        ),
        "plausible": "For a pair, the number of the plausible story.",
        "conflict": "For a pair, the numbers of the two sentences that conflict in the other story.",
        "length": "The number of sentences, by which examples are batched.",
    },
    "mage": {
        "context": "The passages.",
        "query": "The question, or the sentence with a gap.",
        "candidates": "The answers to choose among, if the data gives any.",
        "tokens": "The words of the passages and then of the query. Chains and edges count in these.",
        "token_starts": "The character at which each token starts in its passage or in the query.",
        "sequence_starts": "The token at which each passage, and the query, starts.",
        "chains": "For each entity, the token ranges `[start, end)` of its mentions.",
        "edges": "Typed links between tokens, such as from a mention to the next of its chain, as three lists.",
        "linker": "What found the chains. It is null for chains that came with the data.",
        "linker_digest": "A hash of the weights of the linker that found the chains.",
        "length": "The number of tokens, by which examples are batched.",
    },
}


class Schema(NamedTuple):
    processor: type[ReaderProcessor]
    features: Features


@cache
def schema_of(method: str) -> Schema:
    """A method's processor, and the features that its `dataset_columns` describe.

    Example:
        >>> schema_of("mage").features["tokens"]
        List(Value('string'))
    """
    if method not in PROCESSORS:
        raise DataError(f"there is no method {method!r}; the methods are {', '.join(sorted(PROCESSORS))}")
    processor = PROCESSORS[method]
    return Schema(processor, Features(_as_feature({**processor.dataset_columns, **SHARED_COLUMNS})))


def column_descriptions(method: str) -> dict[str, str]:
    """What each column of a built dataset holds, in Markdown, for its card."""
    descriptions = _SHARED_DESCRIPTIONS | _DESCRIPTIONS.get(method, {})
    return {name: descriptions[name] for name in schema_of(method).features if name in descriptions}


def _as_feature(column: ColumnType) -> FeatureType:
    if isinstance(column, Mapping):
        return {name: _as_feature(field) for name, field in column.items()}
    if isinstance(column, list):
        return List(_as_feature(column[0]))
    if isinstance(column, tuple):
        return ClassLabel(names=list(column))
    return Value(column)
