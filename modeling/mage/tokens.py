"""A cloze example's passages and query as one run of tokens: where its gap is, and how spans of text map to it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..common.errors import InputError
from ..common.inputs import as_index, as_list, as_text, as_texts, count_characters, describe, require
from ..text.words import PLACEHOLDER, Span, Word, folded_words, split_words, widen_to_words
from .configuration_mage import MageConfig
from .types import ClozeExample

# `max_tokens` alone would let text of any length through, as white space or as one endless word.
_MAX_CHARACTERS_PER_TOKEN = 50
_MIN_CHARACTER_LIMIT = 100_000
_NAMES_OF_FIELD = {"context": ("context",), "query": ("query", "question")}
_ONE_TOKEN_GAP = re.compile(r"_+|X{4,}")
_BRACKETS = {"[": "]", "<": ">", "{": "}"}
_BRACKETED_WORDS = ("mask", "blank", "gap")


class WordSequence(NamedTuple):
    """A passage or the query."""

    text: str
    words: list[Word]


class JoinedText:
    """The passages and then the query.

    Args:
        example: A raw example. Under `context_tokens` or `query_tokens`, the user has split the text already.
            These may stand in place of the text, or beside it.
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


def find_gap(query_tokens: Sequence[str]) -> range | None:
    """The tokens of the query's `@placeholder`, or else of a blank such as `___`, `[MASK]` or `<mask>`.

    Example:
        >>> find_gap(["Ana", "took", "the", "[", "MASK", "]", "."])
        range(3, 6)
    """
    if PLACEHOLDER in query_tokens:
        position = query_tokens.index(PLACEHOLDER)
        return range(position, position + 1)

    gaps: list[range] = []
    for position, token in enumerate(query_tokens):
        following = [word.lower() for word in query_tokens[position + 1 : position + 3]]
        if _ONE_TOKEN_GAP.fullmatch(token):
            continues_gap = bool(gaps) and gaps[-1].stop == position  # As in "_ _ _".
            start = gaps.pop().start if continues_gap else position
            gaps.append(range(start, position + 1))
        elif len(following) == 2 and following[0] in _BRACKETED_WORDS and following[1] == _BRACKETS.get(token):
            gaps.append(range(position, position + 3))
    if len(gaps) > 1:
        raise InputError(f"field 'query' has {len(gaps)} blanks; ask for one at a time")
    return gaps[0] if gaps else None


def place_of(example: ClozeExample, span: Span) -> tuple[int, int, int]:
    """The passage that a span of tokens is in, and its first and last offsets there."""
    passage = bisect_right(example["sequence_starts"], span[0]) - 1
    last = min(span[1], example["sequence_starts"][passage + 1]) - 1
    return passage, example["token_starts"][span[0]], example["token_starts"][last] + len(example["tokens"][last])


def whole_words(example: ClozeExample, span: Span) -> Span:
    """The span with the other tokens of any written word that it cuts, such as a date or "twenty-five"."""
    passage, start, end = place_of(example, span)
    return tokens_at(example, passage, *widen_to_words(example["context"][passage], start, end))


def tokens_at(example: ClozeExample, passage: int, start: int, end: int) -> Span:
    """The tokens that these characters of a passage touch."""
    first, stop = example["sequence_starts"][passage : passage + 2]
    token_starts = example["token_starts"]
    return bisect_right(token_starts, start, first + 1, stop) - 1, bisect_left(token_starts, end, first, stop)


def answer_key(answer: str) -> str:
    """Equal for answers that differ only in case, spacing or the form of their accents and quotes."""
    return " ".join(folded_words(answer))


def _read_field(example: Mapping[str, Any], field: str, config: MageConfig) -> list[WordSequence]:
    tokens_field = f"{field}_tokens"
    has_text = any(example.get(name) is not None for name in _NAMES_OF_FIELD[field])
    if example.get(tokens_field) is not None:
        given = as_list(example[tokens_field], tokens_field)
        config.check_limit("max_tokens", len(given), "tokens")
        _check_characters(given, tokens_field, config)
        tokens = as_texts(given, tokens_field)
        texts = _texts_of(example, field, config) if has_text else [as_text(" ".join(tokens), tokens_field)]
        return _placed_tokens(tokens, texts, field)

    sequences = []
    num_tokens = 0
    for text in _texts_of(example, field, config):
        words = split_words(text, limit=config.max_tokens + 1)  # A huge text is refused before it is all split.
        if not words:
            raise InputError(f"field {field!r} has no words")
        num_tokens += len(words)
        config.check_limit("max_tokens", num_tokens, "or more tokens")
        sequences.append(WordSequence(text, words))
    return sequences


def _texts_of(example: Mapping[str, Any], field: str, config: MageConfig) -> list[str]:
    value = require(example, *_NAMES_OF_FIELD[field])
    if field == "context" and isinstance(value, list | tuple):
        config.check_limit("max_tokens", len(value), "or more tokens")
        _check_characters(value, field, config)
        return as_texts(value or [""], field)  # No passages are refused as an empty one is.
    _check_characters(value, field, config)
    return [as_text(value, field)]


def _check_characters(value: object, field: str, config: MageConfig) -> None:
    count = count_characters(value)
    limit = max(_MIN_CHARACTER_LIMIT, _MAX_CHARACTERS_PER_TOKEN * config.max_tokens)
    if count > limit:
        raise InputError(
            f"field {field!r} has {count:,} characters, over the limit of {limit:,}; raise the config's max_tokens"
        )


def _placed_tokens(tokens: list[str], texts: list[str], field: str) -> list[WordSequence]:
    """The user's tokens at their places in the texts, which they must spell in order, but for white space."""
    sequences = []
    index = 0
    for text in texts:
        words = []
        end = 0
        text_end = len(text.rstrip())
        while end < text_end:
            start = text.find(tokens[index], end) if index < len(tokens) else -1
            if start < 0 or text[end:start].strip():
                token = describe(tokens[index]) if index < len(tokens) else "no more"
                raise InputError(
                    f"field '{field}_tokens' has {token} as token {index}, where {field!r} goes on with "
                    f"{describe(text[end:].lstrip())}; give tokens that spell the text, or only one of the two fields"
                )
            end = start + len(tokens[index])
            words.append(Word(tokens[index], start, end))
            index += 1
        sequences.append(WordSequence(text, words))
    if index < len(tokens):
        raise InputError(f"field '{field}_tokens' goes on after the end of {field!r}, with {describe(tokens[index])}")
    return sequences
