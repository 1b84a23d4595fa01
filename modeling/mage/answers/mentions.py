"""From the word that the reader points at to the whole mention that answers the query: "mill" to "the old mill"."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ...text.amounts import widen_to_amount
from ...text.linker.capitals import in_ordinary_case
from ...text.linker.lexicon import DEFINITE_DETERMINERS, INDEFINITE_DETERMINERS, POSSESSIVE_PRONOUNS
from ...text.linker.ranker import load_linker
from ...text.mentions import may_be_noun
from ...text.words import FUNCTION_WORDS, Span, fold, widen_to_words
from ..configuration_mage import MageConfig
from ..links import find_chains
from ..tokens import find_gap, place_of, tokens_at, whole_words
from ..types import ClozeExample

_LEADING_WORDS = DEFINITE_DETERMINERS | INDEFINITE_DETERMINERS | POSSESSIVE_PRONOUNS | {"'s"}

_LONGEST_MENTION = 12  # Tokens. A user's cluster may hold a whole clause, which is no answer to a gap.
_MOST_ADJECTIVES = 2
_PRONOUNS_OF_SPEECH = ("i", "me", "you")


def best_mention(example: ClozeExample, probabilities: Mapping[int, float], config: MageConfig) -> tuple[Span, float]:
    """The likeliest mention and its probability. Tokens that lead to the same words add up, as "Ana" and "Roca" do.

    Args:
        example: An example with its structure.
        probabilities: Those of some tokens of its passages, by their positions, likeliest first.
        config: Its linker finds the mentions that a user's own clusters leave out.
    """
    finder = _MentionFinder(example, config)
    spans: dict[tuple[str, ...], Span] = {}
    scores: defaultdict[tuple[str, ...], float] = defaultdict(float)
    for position, probability in probabilities.items():
        start, end = finder.answer_span(position)
        has_leading_word = end - start > 1 and finder.words[start] in _LEADING_WORDS
        words = tuple(finder.words[start + has_leading_word : end])
        spans.setdefault(words, (start, end))
        scores[words] += probability
    best = max(scores, key=scores.__getitem__)
    return spans[best], scores[best]


def _all_chains(example: ClozeExample, config: MageConfig) -> Sequence[Sequence[Sequence[int]]]:
    """Coreference systems leave out what is mentioned only once, which may be the answer all the same."""
    chains = example["chains"]
    if example["linker"] is not None:
        return chains
    covered = {position for chain in chains for span in chain for position in range(*span)}
    found = find_chains(example["tokens"], config)
    return [*chains, *([span for span in chain if covered.isdisjoint(range(*span))] for chain in found)]


class _MentionFinder:
    """Widens words of the passages to the mentions of an example's chains."""

    def __init__(self, example: ClozeExample, config: MageConfig) -> None:
        self.example = example
        self.tokens = in_ordinary_case(example["tokens"], load_linker(config.linker_weights()).tagger)
        self.words = [fold(token) for token in self.tokens]
        self.sequence_starts = set(example["sequence_starts"])
        self.query_start = example["sequence_starts"][-1]
        self.gap = find_gap(example["tokens"][self.query_start :])

        # Each token's shortest mention, and for each word of a chain the longest mention that has it.
        self.mention_of_token: dict[int, tuple[Span, int]] = {}
        self.fullest: dict[tuple[int, str], tuple[Span, int]] = {}
        mentions = []
        for chain_id, chain in enumerate(_all_chains(example, config)):
            for start, end in chain:
                if end <= self.query_start and end - start <= _LONGEST_MENTION:
                    mentions.append(((start, end), chain_id))
        for span, chain_id in sorted(mentions, key=lambda mention: mention[0][0] - mention[0][1]):
            for position in range(*span):
                self.mention_of_token[position] = (span, chain_id)
                self.fullest.setdefault((chain_id, self.words[position]), (span, position))

    def answer_span(self, position: int) -> Span:
        """The answer that pointing at this token stands for. It cuts no written word, amount or date."""
        passage, start, end = place_of(self.example, self._mention_at(self._speaker_for(position)))
        text = self.example["context"][passage]
        start, end = widen_to_amount(text, *widen_to_words(text, start, end), self.example["query"])
        return tokens_at(self.example, passage, *widen_to_words(text, start, end))

    def _speaker_for(self, position: int) -> int:
        """An "I" or a "you" tells nobody who is meant, so a name of its chain answers in its place, if there is one."""
        if self.words[position] not in _PRONOUNS_OF_SPEECH or position not in self.mention_of_token:
            return position
        _, own_chain = self.mention_of_token[position]
        for (chain_id, word), ((_, end), other) in self.fullest.items():
            if chain_id == own_chain and other == end - 1 and word not in FUNCTION_WORDS:
                return other
        return position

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
        if has_owner and not is_name and self.words[start] not in _LEADING_WORDS:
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
        if not before or before[-1] not in _LEADING_WORDS:
            return start, end
        if num_adjectives and not is_name:  # "the shiny ___"
            return position, end
        return start + (start < position and self.words[start] in _LEADING_WORDS), end
