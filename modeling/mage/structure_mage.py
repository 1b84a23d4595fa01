"""From a cloze example's text to its tokens, coreference chains and edges."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

from ..common.configuration_reader import FORMAT_VERSION
from ..common.errors import InputError
from ..common.inputs import (
    as_index,
    as_list,
    as_mapping,
    as_text,
    as_texts,
    builder_notes,
    describe,
    is_built,
    optional_list,
    optional_text,
    require,
)
from ..text.coreference import Span, link_by_rules, link_equal_words
from ..text.words import PLACEHOLDER, Word, fold, folded_words, split_words
from .configuration_mage import MageConfig

COREFERENCE = "coreference"
_LINKERS = {"rules": link_by_rules, "exact": link_equal_words}


def add_structure(example: Mapping[str, Any], config: MageConfig) -> dict[str, Any]:
    """Tokens are numbered through the passages and then the query. The answer plays no part in the structure."""
    if is_built(example, "chains"):
        return dict(example)
    text = _JoinedText([*_sequences(example, "context", config), *_sequences(example, "query", config)])
    *passages, query = text.texts
    tokens = [word.text for word in text.words]
    config.check_limit("max_tokens", len(tokens), "tokens")
    if tokens[text.starts[-2] :].count(PLACEHOLDER) > 1:
        raise InputError(f"field 'query' has more than one {PLACEHOLDER}")

    chains = _given_chains(example, text, config)
    if chains is None:
        chains = _LINKERS[config.linker](tokens) if config.linker != "none" else []
    anchors = [sorted({end - 1 for _, end in chain}) for chain in chains]
    edges = [(source, target, COREFERENCE) for chain in anchors for source, target in pairwise(chain)]
    edges += _given_edges(example, text, config)
    config.check_limit("max_edges", len(edges), "edges")

    answer = optional_text(example, "answer")
    candidates = [candidate.strip() for candidate in as_texts(optional_list(example, "candidates"), "candidates")]
    context_words = [fold(token) for token in tokens[: text.starts[-2]]]
    return {
        "id": optional_text(example, "id"),
        "group": optional_text(example, "group"),
        "context": passages,
        "query": query,
        "answer": answer,
        "candidates": candidates,
        "tokens": tokens,
        "token_starts": [word.start for word in text.words],
        "sequence_starts": text.starts[:-1],
        "chains": [[list(span) for span in chain] for chain in chains],
        "edges": {name: [edge[part] for edge in edges] for part, name in enumerate(["source", "target", "type"])},
        "length": len(tokens),
        "notes": _notes(answer, candidates, context_words) + builder_notes(example),
        "format_version": FORMAT_VERSION,
    }


def occurrences(phrase: str, words: Sequence[str]) -> list[int]:
    """Where the phrase starts among folded words."""
    wanted = folded_words(phrase)
    starts = [index for index, word in enumerate(words) if word == wanted[0]] if wanted else []
    return [start for start in starts if words[start : start + len(wanted)] == wanted]


def _notes(answer: str | None, candidates: list[str], context_words: list[str]) -> list[str]:
    if answer is None:
        return []
    if candidates and folded_words(answer) not in map(folded_words, candidates):
        raise InputError(f"field 'answer' is {describe(answer)}, which is not among the candidates")
    if not occurrences(answer, context_words):
        return ["answer_not_in_passage"]
    # The pointer takes one word, unless candidates say where a phrase ends.
    return ["answer_of_several_words"] if not candidates and len(folded_words(answer)) > 1 else []


def _sequences(example: Mapping[str, Any], field: str, config: MageConfig) -> Iterator[tuple[str, list[Word]]]:
    """The text and words of the query, or of each passage. Under `{field}_tokens`, the user has split it."""
    if example.get(field) is None and example.get(f"{field}_tokens") is not None:
        tokens = as_texts(example[f"{field}_tokens"], f"{field}_tokens")
        starts = accumulate((len(token) + 1 for token in tokens), initial=0)
        words = [Word(token, start, start + len(token)) for token, start in zip(tokens, starts, strict=False)]
        yield as_text(" ".join(tokens), f"{field}_tokens"), words
        return
    given, count = require(example, "query", "question") if field == "query" else require(example, field), 0
    is_list = field == "context" and isinstance(given, list | tuple)
    for text in as_texts(given or [""], field) if is_list else [as_text(given, field)]:
        if not (words := split_words(text, limit=config.max_tokens + 1)):
            raise InputError(f"field {field!r} has no words")
        config.check_limit("max_tokens", count := count + len(words), "or more tokens")
        yield text, words


class _JoinedText:
    """Passages and query end to end, and the way from a user's spans to their tokens."""

    def __init__(self, sequences: list[tuple[str, list[Word]]]) -> None:
        self.texts, self.sequences = [text for text, _ in sequences], [words for _, words in sequences]
        self.words = [word for words in self.sequences for word in words]
        self.starts = list(accumulate(map(len, self.sequences), initial=0))

    def span(self, given: object, field: str, in_tokens: bool) -> Span:
        """`given` is [start, end] in the first passage, or [passage index or "query", start, end]; end is exclusive."""
        parts = as_list(given, field)
        if len(parts) not in (2, 3):
            raise InputError(f"field {field!r} must be [start, end] or [passage, start, end]; got {describe(given)}")
        query = len(self.sequences) - 1
        sequence = 0 if len(parts) == 2 else query if parts[0] == "query" else as_index(parts[0], field)
        if sequence > query:
            raise InputError(f"field {field!r} names passage {sequence}, and there are {query}")
        words, (start, end) = self.sequences[sequence], (as_index(part, field) for part in parts[-2:])
        size, unit = (len(words), "tokens") if in_tokens else (len(self.texts[sequence]), "characters")
        if not start < end <= size:
            raise InputError(f"field {field!r} is {describe(given)}; expected start < end <= {size} {unit}")
        if not in_tokens:
            start = bisect_right(words, start, key=lambda word: word.end)
            end = bisect_left(words, end, key=lambda word: word.start)
        if start >= end:
            raise InputError(f"field {field!r} is {describe(given)}, which covers no word")
        return self.starts[sequence] + start, self.starts[sequence] + end


def _given_chains(example: Mapping[str, Any], text: _JoinedText, config: MageConfig) -> list[list[Span]] | None:
    fields = [field for field in ("clusters", "token_clusters") if example.get(field) is not None]
    if not fields:
        return None
    chains = []
    for field in fields:
        for index, cluster in enumerate(as_list(example[field], field)):
            mentions = as_list(cluster, f"{field}[{index}]")
            config.check_limit("max_edges", len(mentions), "mentions")
            chains.append(sorted({text.span(span, f"{field}[{index}]", field != "clusters") for span in mentions}))
    return [chain for chain in chains if chain]


def _given_edges(example: Mapping[str, Any], text: _JoinedText, config: MageConfig) -> list[tuple[int, int, str]]:
    edges, given = [], optional_list(example, "edges")
    config.check_limit("max_edges", len(given), "edges")
    for index, item in enumerate(given):
        field = f"edges[{index}]"
        edge = as_mapping(item, field)
        ends = sorted(
            text.span(edge.get(end), f"{field}.{end}", in_tokens=False)[1] - 1 for end in ("source", "target")
        )
        if ends[0] == ends[1]:
            raise InputError(f"field {field!r} joins a word to itself")
        edges.append((ends[0], ends[1], as_text(edge.get("type"), f"{field}.type")))
    return edges
