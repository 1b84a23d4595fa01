"""Cloze examples from running text: LAMBADA's passages, and examples made from any corpus."""

import random
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from edgewise.modeling.common.inputs import as_text, require
from edgewise.modeling.text.mentions import find_mentions
from edgewise.modeling.text.words import PLACEHOLDER, SENTENCE_ENDS, fold, is_content_word, split_words

from ...errors import DataError
from ...io.records import Record
from ...io.sources import Source
from ..base.format import Credit, Example, Format, digest

_CONTEXT_TOKENS = 60  # A made example goes back by whole sentences until it has about as many as LAMBADA's.
_MIN_CONTEXT_TOKENS = 20  # With fewer there is little to choose from.
_MIN_QUERY_TOKENS = 2  # With fewer nothing points to the answer.
_LONGEST_SENTENCE = 200  # tokens; text without full stops is cut here
_CHUNK_SIZE = 50_000  # characters of a plain text that are in memory at once
# Joins two words without a space, as in "thought...Ana". A hyphen, an apostrophe or the stop of 3.5 is within one.
_MARK_BETWEEN_WORDS = re.compile(
    r"""
    (?: \.\.+ | -- | […—–;!?"“”(] | (?<!\d)[,:]
      | (?<=[a-z]{2}) \. (?=[A-Z])      # a sentence's end
      | (?<=s) ['’] (?=[a-z]{3})        # a plural's possessive
    ) (?=\W*\w)
    """,
    re.VERBOSE,
)


class Gap(NamedTuple):
    """A word to hide, and the text that leads up to it, as token numbers."""

    context_start: int
    query_start: int
    hidden_word: int


def make_cloze_examples(text: str) -> Iterator[Example]:
    """Make examples from plain text, by hiding names and nouns that also stand in the sentences before.

    Args:
        text: Running English text.

    Returns:
        Examples with `context`, `query`, `answer` and `group`. The query stops at the hidden word, as LAMBADA's does.

    Example:
        >>> story = "Ines kept her lantern by the door of the old mill, where the wind could not reach it at night. "
        >>> [(each["query"], each["answer"]) for each in make_cloze_examples(story + "Tom lit the lantern.")]
        [('Tom lit the @placeholder', 'lantern')]
    """
    words = split_words(text)
    tokens = [word.text for word in words]
    group = digest(text)
    for gap in find_gaps(tokens):
        if PLACEHOLDER in tokens[gap.query_start : gap.hidden_word]:
            continue
        context = text[words[gap.context_start].start : words[gap.query_start - 1].end]
        query = text[words[gap.query_start].start : words[gap.hidden_word].start] + PLACEHOLDER
        yield {"context": context, "query": query, "answer": tokens[gap.hidden_word], "group": group}


def examples_from_rows(rows: Iterable[Mapping[str, Any]], count: int, seed: int) -> list[Example]:
    """Up to `count` more examples, made from the passages of built training rows."""
    passages = dict.fromkeys(passage for row in rows for passage in row["context"])
    examples: list[Example] = []
    for passage in passages:
        examples += make_cloze_examples(passage)
    if not examples:
        raise DataError(
            f"no examples can be made: no passage repeats a name or noun after its first {_MIN_CONTEXT_TOKENS} words"
        )
    return random.Random(seed).sample(examples, min(count, len(examples)))


def find_gaps(tokens: Sequence[str]) -> Iterator[Gap]:
    """The names and nouns that also stand in the sentences before theirs."""
    words = [fold(token) for token in tokens]
    sentence_starts = _sentence_starts(words)

    def start_of_sentence_at(position: int) -> int:
        return sentence_starts[bisect_right(sentence_starts, max(position, 0)) - 1]

    for mention in find_mentions(tokens):
        if mention.kind == "pronoun":
            continue
        hidden_word = mention.end - 1
        query_start = start_of_sentence_at(hidden_word)
        context_start = start_of_sentence_at(query_start - _CONTEXT_TOKENS)
        context = words[context_start:query_start]
        is_long_enough = len(context) >= _MIN_CONTEXT_TOKENS and hidden_word - query_start >= _MIN_QUERY_TOKENS
        if is_long_enough and words[hidden_word] in context:
            yield Gap(context_start, query_start, hidden_word)


def _sentence_starts(words: Sequence[str]) -> list[int]:
    """Split folded words into sentences. A closing quotation mark stays with its sentence."""
    starts = [0]
    is_in_quotes = False
    for index, word in enumerate(words[:-1]):
        if word == '"':
            is_in_quotes = not is_in_quotes
        closing_quote_follows = is_in_quotes and words[index + 1] == '"'
        ends_sentence = word in SENTENCE_ENDS and not closing_quote_follows
        ends_quoted_sentence = word == '"' and not is_in_quotes and words[index - 1] in SENTENCE_ENDS
        is_too_long = index - starts[-1] >= _LONGEST_SENTENCE
        if ends_sentence or ends_quoted_sentence or is_too_long:
            starts.append(index + 1)
    return starts


def _text_of(record: Record) -> str:
    """A record is a text file's line, or a table's row."""
    text = record.value if isinstance(record.value, str) else require(record.fields(), "text")
    return as_text(text, "text")


def _parse_lambada(record: Record) -> Iterator[Example]:
    text = _text_of(record).strip()
    last_word = _MARK_BETWEEN_WORDS.split(text.split()[-1])[-1]
    answer = re.sub(r"^\W+", "", last_word)
    passage = text.removesuffix(answer)
    words = split_words(passage)
    if not answer or not words or answer.endswith((".", "!", "?", '"')):
        raise DataError("expected a passage that ends in the word to guess; for other text, pass --format text")

    # The query is the last sentence that has a word of its own. A passage of one sentence is all context.
    folded_words = [fold(word.text) for word in words]
    query_start = len(passage)
    for start in _sentence_starts(folded_words)[1:]:
        if any(is_content_word(word) for word in folded_words[start:]):
            query_start = words[start].start
    yield {
        "context": passage[:query_start].rstrip(),
        "query": passage[query_start:] + PLACEHOLDER,
        "answer": answer,
        "single_word": True,
        "group": digest(text),
    }


def _parse_plain_text(record: Record) -> Iterator[Example]:
    return make_cloze_examples(_text_of(record))


def _split_lines(source: Source) -> Iterator[Record]:
    for line in source.filled_lines():
        yield Record(line.place, line.text)


def _split_chunks(source: Source) -> Iterator[Record]:
    """Chunks of whole lines, so that a book is never in memory at once."""
    lines = []
    size = 0
    first_line_number = 1
    for number, line in source.lines():
        lines.append(line)
        size += len(line.strip())
        if size >= _CHUNK_SIZE:
            yield Record(source.place(first_line_number), "".join(lines))
            lines = []
            size = 0
            first_line_number = number + 1
    if size:
        yield Record(source.place(first_line_number), "".join(lines))


LAMBADA = Format(
    name="lambada",
    method="mage",
    parse=_parse_lambada,
    fields=("text",),
    absent_fields=("context", "query", "question", "story", "propositions"),
    # Long lines in lower case, with spaces around punctuation, that end in a word.
    text_start=re.compile(r"(?=[^\n]*\s[.,?!]\s)[^\nA-Z\t]{60,}\w[ \t]*(\n|$)"),
    split_text=_split_lines,
    credit=Credit("LAMBADA", "Paperno et al. (2016)", "cc-by-4.0"),
)
PLAIN_TEXT = Format(
    name="text",
    method="mage",
    parse=_parse_plain_text,
    fields=("text",),
    split_text=_split_chunks,
    by_name_only=True,
)
