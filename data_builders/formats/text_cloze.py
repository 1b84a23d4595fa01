"""Cloze examples from running text: LAMBADA's passages, and examples made from any corpus."""

import random
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from edgewise.modeling.common.inputs import as_text, require
from edgewise.modeling.text.mentions import find_mentions
from edgewise.modeling.text.words import PLACEHOLDER, SENTENCE_ENDS, Word, fold, is_content_word, split_words

from ..errors import DataError
from ..io.records import Record
from ..io.sources import Source
from .format import Credit, Example, Format, digest

_LAMBADA = Credit("LAMBADA", "Paperno et al. (2016)", "cc-by-4.0")
CONTEXT_TOKENS = 60  # A made example goes back by whole sentences until it has about as many as LAMBADA's.
_MIN_CONTEXT_TOKENS = 20
_MIN_QUERY_TOKENS = 2
_LONGEST_SENTENCE = 200
_DOCUMENT_SIZE = 50_000


class Gap(NamedTuple):
    """Token numbers: the context starts at `start`, the query at `query`, and `target` is the word to hide."""

    start: int
    query: int
    target: int


def sentence_starts(words: Sequence[str]) -> list[int]:
    """A closing quotation mark stays with its sentence."""
    starts, quotes = [0], 0
    for index, word in enumerate(words[:-1]):
        quotes += word == '"'
        closes_next = words[index + 1] == '"' and quotes % 2
        after_closing = word == '"' and not quotes % 2 and words[index - 1] in SENTENCE_ENDS
        if (word in SENTENCE_ENDS and not closes_next) or after_closing or index - starts[-1] >= _LONGEST_SENTENCE:
            starts.append(index + 1)
    return starts


def find_gaps(tokens: Sequence[str]) -> Iterator[Gap]:
    """Names and nouns that also stand in the sentences before theirs."""
    words = [fold(token) for token in tokens]
    starts = sentence_starts(words)
    for mention in find_mentions(tokens):
        target = mention.end - 1
        if mention.kind == "pronoun":
            continue
        query = starts[bisect_right(starts, target) - 1]
        start = starts[max(0, bisect_right(starts, query - CONTEXT_TOKENS) - 1)]
        if (
            query - start >= _MIN_CONTEXT_TOKENS
            and target - query >= _MIN_QUERY_TOKENS
            and words[target] in words[start:query]
        ):
            yield Gap(start, query, target)


def make_cloze_examples(text: str) -> Iterator[Example]:
    """Examples from plain text. The query stops at the hidden word, as LAMBADA's does.

    Example:
        >>> story = "Ines kept her lantern by the door of the old mill, where the wind could not reach it at night. "
        >>> [(each["query"], each["answer"]) for each in make_cloze_examples(story + "Tom lit the lantern.")]
        [('Tom lit the @placeholder', 'lantern')]
    """
    words, group = split_words(text), digest(text)
    for gap in find_gaps([word.text for word in words]):
        if PLACEHOLDER not in (word.text for word in words[gap.query : gap.target]):
            yield _example(text, words, gap) | {"group": group}


def examples_from_rows(rows: Iterable[Mapping[str, Any]], count: int, seed: int) -> list[Example]:
    """Up to `count` more examples from the passages of training rows."""
    passages = dict.fromkeys(passage for row in rows for passage in row["context"])
    made = [example for passage in passages for example in make_cloze_examples(passage)]
    if not made:
        raise DataError("no examples can be made: no passage repeats a name or noun after its first 20 words")
    return random.Random(seed).sample(made, min(count, len(made)))


def _example(text: str, words: list[Word], gap: Gap) -> Example:
    return {
        "context": text[words[gap.start].start : words[gap.query - 1].end],
        "query": text[words[gap.query].start : words[gap.target].start] + PLACEHOLDER,
        "answer": words[gap.target].text,
    }


def _text_of(record: Record) -> str:
    return as_text(record.value if isinstance(record.value, str) else require(record.fields(), "text"), "text")


def _lambada(record: Record) -> Iterator[Example]:
    text = _text_of(record).strip()
    last = text.split()[-1]
    first_letter = re.search(r"\w", last)
    words = split_words(text[: len(text) - len(last) + (first_letter.start() if first_letter else 0)])
    if not first_letter or not words or last.endswith((".", "!", "?", '"')):
        raise DataError("expected a passage that ends in the word to guess; for other text, pass --format text")
    answer = last[first_letter.start() :]
    # The query is the last sentence that has a word of its own. A passage of one sentence is all context.
    folded = [fold(word.text) for word in words]
    starts = [start for start in sentence_starts(folded)[1:] if any(map(is_content_word, folded[start:]))]
    query_start = words[starts[-1]].start if starts else len(text) - len(answer)
    query = text[query_start : len(text) - len(answer)] + PLACEHOLDER
    yield {"context": text[:query_start].rstrip(), "query": query, "answer": answer, "group": digest(text)}


def _lines(source: Source) -> Iterator[Record]:
    return (Record(f"{source.name}, line {number}", line) for number, line in source.lines() if line.strip())


def _documents(source: Source) -> Iterator[Record]:
    """Stretches of whole lines, so that a book is never in memory at once."""
    lines, size, first = [], 0, 1
    for number, line in source.lines():
        lines.append(line)
        if (size := size + len(line.strip())) >= _DOCUMENT_SIZE:
            yield Record(f"{source.name}, line {first}", "".join(lines))
            lines, size, first = [], 0, number + 1
    if size:
        yield Record(f"{source.name}, line {first}", "".join(lines))


LAMBADA = Format(
    name="lambada",
    method="mage",
    parse=_lambada,
    fields=("text",),
    absent_fields=("context", "query", "question", "story", "propositions"),
    # Long lines in lower case, with spaces around punctuation, that end in a word.
    text_start=re.compile(r"(?=[^\n]*\s[.,?!]\s)[^\nA-Z\t]{60,}\w[ \t]*(\n|$)"),
    split=_lines,
    credit=_LAMBADA,
)
TEXT = Format(
    name="text",
    method="mage",
    parse=lambda record: make_cloze_examples(_text_of(record)),
    fields=("text",),
    split=_documents,
    by_name_only=True,
)
