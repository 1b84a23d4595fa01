"""From a cloze example's text to its tokens, coreference chains and edges."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, cast

from ..common.batches import ColumnType
from ..common.edge_finders import check_has_edge_finder
from ..common.errors import InputError
from ..common.inputs import (
    Edits,
    as_flag,
    as_index,
    as_texts,
    builder_notes,
    cannot_rebuild,
    describe,
    digest,
    find_edits,
    is_built,
    optional_list,
    optional_phrases,
    optional_text,
    plain_example,
    reading_column,
)
from ..common.migrations import FORMAT_VERSION, migrate_row
from ..text.words import PLACEHOLDER, fold
from .answers.matches import find_matches
from .configuration_mage import COREFERENCE, NO_ANSWER, MageConfig
from .links import CLUSTER_FIELDS, Links, checked_edges, find_chains, given_chains, has_clusters, linker_columns
from .tokens import JoinedText, answer_key
from .types import ANSWER_NOT_IN_PASSAGE, ANSWER_OF_SEVERAL_WORDS, SINGLE_WORD, ClozeExample

# The columns that each of a row's digests covers.
_PARTS = {
    "text": ("context", "query"),
    "tokens": ("tokens", "token_starts", "sequence_starts"),
    "chains": ("chains",),
    "edges": ("edges",),
    "answer": ("answer", "candidates"),
}

# What `add_structure` gives a built dataset, beside the columns that every method has.
DATASET_COLUMNS: dict[str, ColumnType] = {
    "context": ["string"],
    "query": "string",
    "answer": "string",
    "answer_aliases": ["string"],
    "candidates": ["string"],
    "tokens": ["string"],
    "token_starts": ["int32"],
    "sequence_starts": ["int32"],
    "chains": [[["int32"]]],
    "edges": {"source": ["int32"], "target": ["int32"], "type": ["string"]},
    "num_found_edges": "int32",
    "linker": "string",
    "linker_digest": "string",
    "edge_finder": "string",
    "digests": dict.fromkeys(_PARTS, "string"),
}


def add_structure(example: Mapping[str, Any], config: MageConfig) -> ClozeExample:
    """Check an example and find its structure, in which the answer plays no part.

    Args:
        example: A raw example, or a built row. That is built again if it was edited, or had another linker or
            edge finder. An `answer` of "", or `is_impossible`, says that the passages hold no answer.
        config: For the linker, the edge finder and the limits.

    Example:
        >>> add_structure({"context": "Ana fell.", "query": "Is Ana hurt?"}, MageConfig())["edges"]
        {'source': [0], 'target': [4], 'type': ['coreference']}
    """
    if is_built(example, "chains"):
        row = _up_to_date(migrate_row(example, config.method), config)
        _check_size(row, config)
    else:
        row = _built(plain_example(example), config)
    config.check_limit("max_edges", len(row["edges"]["source"]), "edges")
    return cast(ClozeExample, row)


def with_digests(row: Mapping[str, Any]) -> dict[str, Any]:
    """The row, marked as having the structure that belongs to its text."""
    return {**row, "digests": _digests(row)}


def _built(example: Mapping[str, Any], config: MageConfig) -> dict[str, Any]:
    text = JoinedText(example, config)
    row = _text_columns(text, config)
    links = Links(own_edges=checked_edges(optional_list(example, "edges"), "edges", text, config))
    links = links.with_finder_edges(text, config)
    if has_clusters(example):
        links = links.with_chains(given_chains(example, text, config))
    else:
        links = links.with_chains(find_chains(row["tokens"], config), found_by=config)

    notes = [SINGLE_WORD] if as_flag(example.get(SINGLE_WORD), SINGLE_WORD) else []
    row |= links.as_columns()
    row |= _answer_columns(example, row, notes + builder_notes(example), config)
    names = {"id": optional_text(example, "id"), "group": optional_text(example, "group")}
    return with_digests({**names, **row, "format_version": FORMAT_VERSION})


def _up_to_date(row: dict[str, Any], config: MageConfig) -> dict[str, Any]:
    """A built row, with all that depends on an edited part or on other settings found again."""
    edits = find_edits(row, _digests(row), settings=("linker", "num_found_edges"))
    if as_flag(row.pop("is_impossible", None), "is_impossible") and not edits.touch("answer"):
        return _up_to_date(row | {"answer": NO_ANSWER}, config)
    has_same_linker = row.get("linker") is None or (row["linker"], row.get("linker_digest")) == linker_columns(config)
    has_same_finder = row.get("edge_finder") == config.edge_finder
    if not has_same_finder and set(config.edge_types) - {COREFERENCE}:
        check_has_edge_finder(row.get("edge_finder"), config.edge_finder, "the built row")
    if edits.is_intact and has_same_linker and has_same_finder and not has_clusters(row):
        return row

    with reading_column("tokens"):
        text = JoinedText(_text_of(row, edits), config)
    columns = _text_columns(text, config)
    has_new_tokens = columns["tokens"] != row["tokens"] or columns["sequence_starts"] != row["sequence_starts"]
    links = Links.of_row(row, edits, config)
    brings_clusters = has_clusters(row) and not edits.touch("chains")
    has_other_linker = (links.linker, links.linker_digest) != linker_columns(config)
    needs_linking = links.linker is not None and (has_other_linker or has_new_tokens or edits.touch("tokens"))
    if brings_clusters or needs_linking:
        links = links.without_chains()
    if has_new_tokens:
        links = replace(links, finder_edges=[]).moved(_new_positions(row, columns))
    has_new_links = brings_clusters or needs_linking or links.edge_finder != config.edge_finder
    if has_new_links or has_new_tokens or edits.touch("text"):
        links = links.with_finder_edges(text, config)
    if brings_clusters:
        links = links.with_chains(given_chains(row, text, config))
    elif needs_linking:
        links = links.with_chains(find_chains(columns["tokens"], config), found_by=config)

    notes = as_texts(optional_list(row, "notes"), "notes")
    notes = [note for note in notes if note not in (ANSWER_NOT_IN_PASSAGE, ANSWER_OF_SEVERAL_WORDS)]
    columns |= links.as_columns() | _answer_columns(row, columns, notes, config)
    kept_columns = {name: value for name, value in row.items() if name not in CLUSTER_FIELDS}
    return with_digests(kept_columns | columns)


def _digests(row: Mapping[str, Any]) -> dict[str, str]:
    return {part: digest(*map(row.get, columns)) for part, columns in _PARTS.items()}


def _text_of(row: Mapping[str, Any], edits: Edits) -> dict[str, Any]:
    """A built row's text as a raw example. Tokens that still spell it are kept, since they may be the user's own."""
    context = [row["context"]] if isinstance(row["context"], str) else row["context"]
    text = {"context": context, "query": row["query"]}
    sequence_starts = [as_index(start, "sequence_starts") for start in row["sequence_starts"]]
    bounds = list(pairwise([*sequence_starts, len(row["tokens"])]))
    query_start, _ = bounds[-1]
    if _tokens_spell(context, bounds[:-1], row):
        text["context_tokens"] = row["tokens"][:query_start]
    if _tokens_spell([row["query"]], bounds[-1:], row):
        text["query_tokens"] = row["tokens"][query_start:]
    if edits.touch("tokens") and not edits.touch("text") and not {"context_tokens", "query_tokens"} <= text.keys():
        raise cannot_rebuild("its tokens were edited, and are no longer those of its context and query")
    return text


def _tokens_spell(texts: Sequence[object], bounds: Sequence[tuple[int, int]], row: Mapping[str, Any]) -> bool:
    """Whether each text has the row's tokens at their offsets, and only white space beside them."""
    if len(texts) != len(bounds):
        return False
    for text, (first, last) in zip(texts, bounds, strict=True):
        if not isinstance(text, str):
            return False
        end = 0
        for token, start in zip(row["tokens"][first:last], row["token_starts"][first:last], strict=True):
            if text[end:start].strip() or not text.startswith(token, start):
                return False
            end = start + len(token)
        if text[end:].strip():
            return False
    return True


def _new_positions(old_row: Mapping[str, Any], new_row: Mapping[str, Any]) -> dict[int, int]:
    """Where the tokens now stand that lie before and after the edits, in the passages and in the query."""
    old_tokens, new_tokens = old_row["tokens"], new_row["tokens"]
    old_query_start, new_query_start = old_row["sequence_starts"][-1], new_row["sequence_starts"][-1]
    passages = (range(old_query_start), range(new_query_start))
    query = (range(old_query_start, len(old_tokens)), range(new_query_start, len(new_tokens)))

    positions = {}
    for old_range, new_range in (passages, query):
        for _ in ("from the start", "from the end"):
            num_equal = 0
            for old, new in zip(old_range, new_range, strict=False):
                if old_tokens[old] != new_tokens[new]:
                    break
                positions[old] = new
                num_equal += 1
            old_range, new_range = old_range[num_equal:][::-1], new_range[num_equal:][::-1]
    return positions


def _text_columns(text: JoinedText, config: MageConfig) -> dict[str, Any]:
    columns: dict[str, Any] = {
        "context": [passage.text for passage in text.passages],
        "query": text.query.text,
        "tokens": [word.text for word in text.words],
        "token_starts": [word.start for word in text.words],
        "sequence_starts": text.sequence_starts,
        "length": len(text.words),
    }
    _check_size(columns, config)
    if columns["tokens"][text.sequence_starts[-1] :].count(PLACEHOLDER) > 1:
        raise InputError(f"field 'query' has more than one {PLACEHOLDER}")
    return columns


def _check_size(row: Mapping[str, Any], config: MageConfig) -> None:
    config.check_limit("max_tokens", len(row["tokens"]), "tokens")
    config.check_limit("max_query_tokens", len(row["tokens"]) - row["sequence_starts"][-1], "tokens in the query")


def _answer_columns(
    example: Mapping[str, Any], text_columns: Mapping[str, Any], other_notes: list[str], config: MageConfig
) -> dict[str, Any]:
    answer = optional_text(example, "answer")
    is_blank = answer is None and isinstance(example.get("answer"), str)
    if is_blank or as_flag(example.get("is_impossible"), "is_impossible"):
        answer = NO_ANSWER
    candidates = [candidate.strip() for candidate in optional_phrases(example, "candidates")]
    passage_tokens = text_columns["tokens"][: text_columns["sequence_starts"][-1]]
    return {
        "answer": answer,
        "answer_aliases": optional_phrases(example, "answer_aliases", allow_blank=True),
        "candidates": candidates,
        "notes": _answer_notes(answer, candidates, passage_tokens, config) + other_notes,
    }


def _answer_notes(
    answer: str | None, candidates: list[str], passage_tokens: list[str], config: MageConfig
) -> list[str]:
    """The candidates are looked for even without an answer, so that too many matches are refused here."""
    key = answer_key(answer or "")
    candidate_keys = [answer_key(candidate) for candidate in candidates]
    if answer and candidates and key not in candidate_keys:
        raise InputError(f"field 'answer' is {describe(answer)}, which is not among the candidates")
    starts = find_matches([key, *candidate_keys], [fold(token) for token in passage_tokens], config)
    if answer is None:
        return []
    if not starts[key]:
        return [ANSWER_NOT_IN_PASSAGE]
    if " " in key and not candidates:  # A reader of words needs candidates to say where such an answer ends.
        return [ANSWER_OF_SEVERAL_WORDS]
    return []
