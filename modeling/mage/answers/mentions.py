"""From the word that the reader points at to the whole mention that answers the query: "mill" to "the old mill"."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import Any

from ...text.linker.legacy_rules import Span
from ...text.linker.lexicon import DEFINITE_DETERMINERS, INDEFINITE_DETERMINERS, POSSESSIVE_PRONOUNS
from ...text.linker.ranker import as_prose
from ...text.mentions import may_be_noun
from ...text.words import fold, widen_to_words
from ..links import find_chains
from ..tokens import find_gap
from .amounts import widen_to_amount

LEADING_WORDS = DEFINITE_DETERMINERS | INDEFINITE_DETERMINERS | POSSESSIVE_PRONOUNS | {"'s"}

_LONGEST_MENTION = 12  # Tokens. A user's cluster may hold a whole clause, which is no answer to a gap.
_MOST_ADJECTIVES = 2


def place_of(example: Mapping[str, Any], span: Span) -> tuple[int, int, int]:
    """The passage that a span of tokens is in, and its first and last offsets there."""
    passage = bisect_right(example["sequence_starts"], span[0]) - 1
    last = min(span[1], example["sequence_starts"][passage + 1]) - 1
    return passage, example["token_starts"][span[0]], example["token_starts"][last] + len(example["tokens"][last])


def whole_words(example: Mapping[str, Any], span: Span) -> Span:
    """The span with the other tokens of any written word that it cuts, such as a date or "twenty-five"."""
    passage, start, end = place_of(example, span)
    return _tokens_at(example, passage, *widen_to_words(example["context"][passage], start, end))


def _tokens_at(example: Mapping[str, Any], passage: int, start: int, end: int) -> Span:
    first, stop = example["sequence_starts"][passage : passage + 2]
    token_starts = example["token_starts"]
    return bisect_right(token_starts, start, first + 1, stop) - 1, bisect_left(token_starts, end, first, stop)


def _all_chains(example: Mapping[str, Any], linker: str) -> list[list[Span]]:
    """Coreference systems leave out what is mentioned only once, which may be the answer all the same."""
    chains: list[list[Span]] = example["chains"]
    if example.get("linker", linker) is not None:
        return chains
    covered = {position for chain in chains for span in chain for position in range(*span)}
    found = find_chains(example["tokens"], linker)
    return chains + [[span for span in chain if covered.isdisjoint(range(*span))] for chain in found]


class MentionFinder:
    """Widens words of the passages to the mentions of an example's chains.

    Args:
        example: An example with its structure.
        linker: The config's. It finds the mentions that a user's own clusters leave out.
    """

    def __init__(self, example: Mapping[str, Any], linker: str) -> None:
        self.example = example
        self.tokens = as_prose(example["tokens"])
        self.words = [fold(token) for token in self.tokens]
        self.sequence_starts = set(example["sequence_starts"])
        self.query_start: int = example["sequence_starts"][-1]
        self.gap = find_gap(example["tokens"][self.query_start :])

        # Each token's shortest mention, and for each word of a chain the longest mention that has it.
        self.mention_of_token: dict[int, tuple[Span, int]] = {}
        self.fullest: dict[tuple[int, str], tuple[Span, int]] = {}
        mentions = []
        for chain_id, chain in enumerate(_all_chains(example, linker)):
            for start, end in chain:
                if end <= self.query_start and end - start <= _LONGEST_MENTION:
                    mentions.append(((start, end), chain_id))
        for span, chain_id in sorted(mentions, key=lambda mention: mention[0][0] - mention[0][1]):
            for position in range(*span):
                self.mention_of_token[position] = (span, chain_id)
                self.fullest.setdefault((chain_id, self.words[position]), (span, position))

    def answer_span(self, position: int) -> Span:
        """The answer that pointing at this token stands for. It cuts no written word, amount or date."""
        passage, start, end = place_of(self.example, self._mention_at(position))
        text = self.example["context"][passage]
        start, end = widen_to_amount(text, *widen_to_words(text, start, end), self.example["query"])
        return _tokens_at(self.example, passage, *widen_to_words(text, start, end))

    def _mention_at(self, position: int) -> Span:
        """The fullest form of the mention at this token, less the words that the query has around its gap."""
        word_alone = (position, position + 1)
        if position not in self.mention_of_token:
            return word_alone
        (start, end), chain_id = self.mention_of_token[position]
        is_name = self.tokens[position][0].isupper() and self.tokens[end - 1][0].isupper()
        if position < end - 1 and not is_name:  # The "red" of "a red door" answers for itself.
            return word_alone

        (fullest_start, fullest_end), fullest_position = self.fullest[chain_id, self.words[position]]
        if fullest_end - fullest_start > end - start:
            start, end, position = fullest_start, fullest_end, fullest_position
        start, end = self._joined(start, end)
        has_owner = start not in self.sequence_starts and self.words[start - 1] in POSSESSIVE_PRONOUNS
        if has_owner and not is_name and self.words[start] not in LEADING_WORDS:
            start -= 1
        return self._fit_to_gap(start, end, position, is_name)

    def _joined(self, start: int, end: int) -> Span:
        """A written word may lie across two mentions, as "O'Brien" does if they are "Sean O" and "Brien"."""
        word_start, word_end = whole_words(self.example, (start, end))
        if word_start < start and word_start in self.mention_of_token:
            (start, _), _ = self.mention_of_token[word_start]
        if word_end > end and word_end - 1 in self.mention_of_token and self.tokens[word_end - 1][0].isupper():
            (_, end), _ = self.mention_of_token[word_end - 1]
        return min(start, word_start), max(end, word_end)

    def _fit_to_gap(self, start: int, end: int, position: int, is_name: bool) -> Span:
        if self.gap is None:
            return start, end
        gap_start = self.query_start + self.gap.start
        before = self.words[max(self.query_start, gap_start - _MOST_ADJECTIVES - 1) : gap_start]
        after = self.words[self.query_start + self.gap.stop :][:1]
        for index in range(end - 1, position, -1):
            if [self.words[index]] == after:  # "___ Roca"
                end = index
        for index in range(position - 1, start - 1, -1):
            if [self.words[index]] == before[-1:]:  # "the old ___"
                return index + 1, end

        num_adjectives = 0
        while before and may_be_noun(before[-1]):
            before.pop()
            num_adjectives += 1
        if not before or before[-1] not in LEADING_WORDS:
            return start, end
        if num_adjectives and not is_name:  # "the shiny ___"
            return position, end
        return start + (start < position and self.words[start] in LEADING_WORDS), end
