"""A cloze example's passages and query as one run of tokens, and the way from a user's spans to those tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..common.errors import InputError
from ..common.inputs import as_index, as_list, as_text, as_texts, describe, require
from ..text.coreference import Span
from ..text.words import Word, split_words
from .configuration_mage import MageConfig


class TokenizedText(NamedTuple):
    """A passage or the query."""

    text: str
    words: list[Word]


class JoinedText:
    """The passages and then the query.

    Args:
        example: A raw example. Under `context_tokens` or `query_tokens`, the user has split the text already.
        config: For its `max_tokens`.
    """

    def __init__(self, example: Mapping[str, Any], config: MageConfig) -> None:
        self.passages = _read_field(example, "context", config)
        self.query = _read_field(example, "query", config)[0]
        self.sequences = [*self.passages, self.query]
        self.words: list[Word] = []
        self.sequence_starts: list[int] = []
        for sequence in self.sequences:
            self.sequence_starts.append(len(self.words))
            self.words.extend(sequence.words)
        config.check_limit("max_tokens", len(self.words), "tokens")

    def token_span(self, span: object, field: str, in_tokens: bool = False) -> Span:
        """The tokens that a user's span touches, numbered through the whole example.

        Args:
            span: [start, end] in the first passage, or [passage index or "query", start, end]. The end is exclusive.
            field: Its place in the example, for messages.
            in_tokens: The span counts tokens. Otherwise it counts characters.
        """
        parts = as_list(span, field)
        if len(parts) not in (2, 3):
            raise InputError(f"field {field!r} must be [start, end] or [passage, start, end]; got {describe(span)}")
        sequence_index = self._sequence_index(parts[0], field) if len(parts) == 3 else 0
        sequence = self.sequences[sequence_index]
        start = as_index(parts[-2], field)
        end = as_index(parts[-1], field)

        size = len(sequence.words) if in_tokens else len(sequence.text)
        if not start < end <= size:
            unit = "tokens" if in_tokens else "characters"
            raise InputError(f"field {field!r} is {describe(span)}; expected start < end <= {size} {unit}")
        if not in_tokens:
            start = bisect_right(sequence.words, start, key=lambda word: word.end)
            end = bisect_left(sequence.words, end, key=lambda word: word.start)
        if start >= end:
            raise InputError(f"field {field!r} is {describe(span)}, which covers no word")
        offset = self.sequence_starts[sequence_index]
        return offset + start, offset + end

    def _sequence_index(self, name: object, field: str) -> int:
        num_passages = len(self.passages)
        if name == "query":
            return num_passages
        index = as_index(name, field)
        if index > num_passages:
            raise InputError(f"field {field!r} names passage {index}, and there are {num_passages}")
        return index


def _read_field(example: Mapping[str, Any], field: str, config: MageConfig) -> list[TokenizedText]:
    tokens_field = f"{field}_tokens"
    if example.get(field) is None and example.get(tokens_field) is not None:
        return [_join_tokens(example[tokens_field], tokens_field)]

    sequences = []
    num_tokens = 0
    for text in _texts_of(example, field):
        words = split_words(text, limit=config.max_tokens + 1)  # A huge text is refused before it is all split.
        if not words:
            raise InputError(f"field {field!r} has no words")
        num_tokens += len(words)
        config.check_limit("max_tokens", num_tokens, "or more tokens")
        sequences.append(TokenizedText(text, words))
    return sequences


def _texts_of(example: Mapping[str, Any], field: str) -> list[str]:
    if field == "query":
        return [as_text(require(example, "query", "question"), field)]
    context = require(example, field)
    if isinstance(context, list | tuple):
        return as_texts(context or [""], field)  # No passages are refused as an empty one is.
    return [as_text(context, field)]


def _join_tokens(given: object, field: str) -> TokenizedText:
    tokens = as_texts(given, field)
    words = []
    start = 0
    for token in tokens:
        words.append(Word(token, start, start + len(token)))
        start += len(token) + 1
    return TokenizedText(as_text(" ".join(tokens), field), words)
