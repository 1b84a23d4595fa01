"""The words of a question and of its paragraphs, as the lexical features see them.

A word is folded and singular. A term is a word that is not a function word.
"""

import copy
import math
import re
from collections import Counter
from collections.abc import Container, Iterable
from typing import Self

from ..text.words import FUNCTION_WORDS, folded_words, singular
from .graph.paragraphs import Paragraph, sentences_of, subject_of

_WORD = re.compile(r"\w+")
# Words that share this many first letters count as forms of one: "directed" and "director".
_STEM_LENGTH = 5


def words_of(text: str) -> list[str]:
    words = []
    for word in folded_words(text):
        if word[:1].isalnum():
            words.append(word if word in FUNCTION_WORDS else singular(word))
    return words


def terms_of(words: Iterable[str]) -> set[str]:
    return set(words) - FUNCTION_WORDS


def stems_of(terms: Iterable[str]) -> set[str]:
    return {term[:_STEM_LENGTH] for term in terms}


def name_terms_of(text: str) -> set[str]:
    """The terms that are written with a capital."""
    capitalised = [word for word in _WORD.findall(text) if word[0].isupper()]
    return terms_of(words_of(" ".join(capitalised)))


def as_phrase(words: Iterable[str]) -> str:
    """With a space at each end, so that `in` finds one phrase in another only as whole words."""
    return f" {' '.join(words)} "


def share_of(wanted: set[str], present: set[str]) -> float:
    return len(wanted & present) / max(1, len(wanted))


class ParagraphWords:
    """One paragraph's words."""

    def __init__(self, paragraph: Paragraph) -> None:
        self.sentences = [words_of(sentence) for sentence in sentences_of(paragraph)]
        self._set_title(paragraph["title"])
        self.terms = self.title_terms.union(*map(terms_of, self.sentences))

    def _set_title(self, title: str | None) -> None:
        self.subject = words_of(subject_of(title))
        self.subject_phrase = as_phrase(self.subject)
        self.subject_terms = terms_of(self.subject)
        self.title_terms = terms_of(words_of(title or ""))

    def retitled(self, title: str) -> Self:
        other = copy.copy(self)
        other._set_title(title)
        return other


class ContextWords:
    """A question's words and its paragraphs'. A term weighs more the fewer of these paragraphs have it."""

    def __init__(self, question: str, paragraphs: Iterable[Paragraph]) -> None:
        self.question = words_of(question)
        self.question_terms = terms_of(self.question)
        self.paragraphs = [ParagraphWords(paragraph) for paragraph in paragraphs]

        counts = Counter(term for paragraph in self.paragraphs for term in paragraph.terms)
        self.rarity = {}
        for term in {*counts, *self.question_terms}:
            self.rarity[term] = math.log(1 + len(self.paragraphs) / (counts[term] + 0.5))  # As in BM25.

        self.sentence_relevance = []  # The share of the question that each sentence of each paragraph has.
        for paragraph in self.paragraphs:
            shares = [self.weighted_share(self.question_terms, set(words)) for words in paragraph.sentences]
            self.sentence_relevance.append(shares)

    def retitled(self, titles: Iterable[str]) -> Self:
        other = copy.copy(self)
        other.paragraphs = list(map(ParagraphWords.retitled, self.paragraphs, titles))
        return other

    def weighted_share(self, wanted: Iterable[str], present: Container[str]) -> float:
        total = 0.0
        found = 0.0
        for term in sorted(wanted):  # In a fixed order, so that rounding is the same in every process.
            weight = self.rarity.get(term, 1.0)
            total += weight
            if term in present:
                found += weight
        return found / total if total else 0.0
