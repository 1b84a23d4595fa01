"""Find the two things that a question compares, and the paragraph that each is the subject of."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...text.words import FUNCTION_WORDS, fold_text
from ..graph.paragraphs import subject_of
from ..terms import phrase_of, share_of, subject_names
from ..types import Example

_WORD = re.compile(r"[^\W_]+")
_MAX_NAME_WORDS = 14
_MAX_WORDS_BEFORE_NAME = 4  # As in "the director of film Dune".
# A paragraph is about a thing if it has more than this share of the words of its name.
_MIN_NAME_SHARE = 0.6

Word = re.Match[str]


class Entity(NamedTuple):
    """One of the two things, as the question names it."""

    start: int  # Of its name in the question.
    end: int
    paragraph: int
    is_named: bool  # It has a capital or is a paragraph's subject, where others are only words that the text has.


class _Name(NamedTuple):
    is_subject: bool  # Whether it is exactly some paragraph's subject.
    words: Sequence[Word]


class Subjects:
    """What some paragraphs are about."""

    def __init__(self, example: Example, indices: Sequence[int]) -> None:
        self.names: dict[int, list[str]] = {}  # Each paragraph's title, and the names that it opens with.
        self.phrases: dict[int, str] = {}  # All of each paragraph's words.
        for index in indices:
            paragraph = example["context"][index]
            self.names[index] = [name for name in (subject_of(paragraph["title"]), *subject_names(paragraph)) if name]
            self.phrases[index] = _phrase(f"{paragraph['title'] or ''} {paragraph['text']}")
        self.subject_phrases = {_phrase(name) for names in self.names.values() for name in names}

    def find_pair(
        self, question: str, connective: str, first_follows_verb: bool = False
    ) -> tuple[Entity, Entity] | None:
        """The things on either side of a connective, such as "or".

        With `first_follows_verb`, the first is looked for after the question's first word: "Is A older than B?".
        """
        words = list(_WORD.finditer(question))
        pairs = []
        for position, word in enumerate(words):
            if not re.fullmatch(connective, word[0]):
                continue
            before = words[:position]
            first = self._name_at_start(before[1:]) if first_follows_verb else self._name_at_end(before)
            second = self._name_at_start(words[position + 1 :])
            if first.words and second.words:
                pairs.append((first, second))
        if not pairs:
            return None

        # A name may have the connective in it too, so the best pair is that of whole subjects.
        first, second = max(pairs, key=lambda pair: pair[0].is_subject + pair[1].is_subject)
        first_entity = self._entity(first)
        second_entity = self._entity(second)
        return (first_entity, second_entity) if first_entity and second_entity else None

    def _name_at_start(self, words: Sequence[Word]) -> _Name:
        names = []
        for skipped, word in enumerate(words[: _MAX_WORDS_BEFORE_NAME + 1]):
            lengths = range(1, min(_MAX_NAME_WORDS, len(words) - skipped) + 1)
            names.append(self._longest_name([words[skipped : skipped + length] for length in lengths]))
            if not word[0].islower():
                break
        subjects = [name for name in names if name.is_subject]
        capitalised = [name for name in names if name.words and not name.words[0][0].islower()]
        return next(iter([*subjects, *capitalised, *names]), _Name(False, []))

    def _name_at_end(self, words: Sequence[Word]) -> _Name:
        lengths = range(1, min(_MAX_NAME_WORDS, len(words)) + 1)
        return self._longest_name([words[-length:] for length in lengths])

    def _longest_name(self, runs: list[Sequence[Word]]) -> _Name:
        """Of runs that grow by a word: the longest that is a subject, or else that some paragraph has."""
        subject: Sequence[Word] = []
        mentioned: Sequence[Word] = []
        for run in runs:
            phrase = phrase_of(fold_text(word[0]) for word in run)
            has_clean_end = run[-1][0] not in FUNCTION_WORDS
            has_clean_ends = has_clean_end and run[0][0] not in FUNCTION_WORDS
            # The text may put a middle name between two words of the question's.
            is_full_name = len(run) == 2 and all(word[0].istitle() and word.start() > 0 for word in run)
            if phrase in self.subject_phrases or (has_clean_end and self._opens_paragraph(phrase)):
                subject = run
            elif has_clean_ends and (is_full_name or any(phrase in text for text in self.phrases.values())):
                mentioned = run
        return _Name(bool(subject), subject or mentioned)

    def _opens_paragraph(self, phrase: str) -> bool:
        """For a description such as "the Lyon office", which does not end where its capitals do."""
        return phrase.startswith(" the ") and any(text.startswith(phrase) for text in self.phrases.values())

    def _entity(self, name: _Name) -> Entity | None:
        terms = {fold_text(word[0]) for word in name.words}

        def fit(index: int) -> tuple[float, float]:
            overlaps = []
            for subject in self.names[index]:
                subject_terms = set(_phrase(subject).split())
                overlaps.append(len(terms & subject_terms) / len(terms | subject_terms))
            return max(overlaps, default=0), share_of(terms, set(self.phrases[index].split()))

        holders = [index for index in self.names if fit(index)[1] > _MIN_NAME_SHARE]
        if not holders:
            return None
        is_named = name.is_subject or not all(word[0].islower() for word in name.words)
        return Entity(name.words[0].start(), name.words[-1].end(), max(holders, key=fit), is_named)

    def is_subject(self, name: str) -> bool:
        phrase = _phrase(name)
        return phrase in self.subject_phrases or (len(phrase.split()) > 1 and self._opens_paragraph(phrase))

    def named_in(self, index: int, excluded: Sequence[int]) -> int | None:
        """The first paragraph, other than the `excluded` ones, whose subject the paragraph at `index` names."""
        words = set(self.phrases[index].split())
        for other, names in self.names.items():
            shares = [share_of(set(_phrase(name).split()) - FUNCTION_WORDS, words) for name in names]
            if other not in excluded and max(shares, default=0) > _MIN_NAME_SHARE:
                return other
        return None


def _phrase(text: str) -> str:
    return phrase_of(_WORD.findall(fold_text(text)))
