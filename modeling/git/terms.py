"""What the lexical features and the rules see in English: terms, the forms of questions, and paragraphs' subjects.

A word is folded, singular and without accents. A term is a word that is not a function word.
"""

import copy
import math
import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise
from typing import Self

from ..text.words import FUNCTION_WORDS, folded_words, singular, without_accents
from .graph.paragraphs import sentences_of, subject_of
from .types import Paragraph

# Features divide the logarithm of a count by this, which brings those of usual texts between 0 and 1.
LOG_COUNT_DIVISOR = 4


_WORD = re.compile(r"\w+")
# Words that share this many first letters count as forms of one: "directed" and "director".
_STEM_LENGTH = 5


def words_of(text: str) -> list[str]:
    words = []
    for word in folded_words(without_accents(text)):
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


def phrase_of(words: Iterable[str]) -> str:
    """With a space at each end, so that `in` finds one phrase in another only as whole words."""
    return f" {' '.join(words)} "


def share_of(wanted: set[str], present: set[str]) -> float:
    return len(wanted & present) / max(1, len(wanted))


def as_spelt_in(question: str, paragraphs: Iterable[Paragraph]) -> str:
    """The question with the paragraphs' own accents, since to a tokenizer "Zoe" and "Zoë" have little in common."""
    text = " ".join(f"{paragraph['title'] or ''} {paragraph['text']}" for paragraph in paragraphs)
    if text.isascii() and question.isascii():
        return question
    written = dict.fromkeys(_WORD.findall(text))
    spellings = {without_accents(word).lower(): word for word in written}

    def respelt(match: re.Match[str]) -> str:
        spelling = spellings.get(without_accents(match[0]).lower(), match[0])
        return match[0] if match[0] in written or spelling.lower() == match[0].lower() else spelling

    return _WORD.sub(respelt, question)


class ParagraphWords:
    """One paragraph's words."""

    def __init__(self, paragraph: Paragraph) -> None:
        self.sentences = [words_of(sentence) for sentence in sentences_of(paragraph)]
        self._set_title(paragraph["title"])
        self.terms = self.title_terms.union(*map(terms_of, self.sentences))

    def _set_title(self, title: str | None) -> None:
        self.subject = words_of(subject_of(title))
        self.subject_phrase = phrase_of(self.subject)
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


# What the wording of a question says about its answer.

_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|may|must)"
_OPENS_WITH_AUXILIARY = re.compile(rf"(?:^|[.,;:]\s+){_AUXILIARY}(?:n['’]t)?\s[^.]*$|^{_AUXILIARY}\s", re.IGNORECASE)
_QUESTION_WORD = re.compile(r"\b(?:who|whom|whose|what|which|when|where|why|how)\b", re.IGNORECASE)
_STARTS_WITH_AUXILIARY = re.compile(rf"{_AUXILIARY}(?:n['’]t)?\s", re.IGNORECASE)
_ASKS_IF_TRUE = re.compile(r"is it (?:true|correct|the case) that\b", re.IGNORECASE)
_POLITE_REQUEST = re.compile(r"(?:can|could|would|will|do) you\b", re.IGNORECASE)
_ASKS_FOR_NUMBER = re.compile(
    r"^when\b|\bwhen\W*$|\b(?:what|which) (?:year|date|day|time|century|decade)\b|\bhow (?:many|much|old|long)\b"
    r"|\bpopulation\b",
    re.IGNORECASE,
)
_ASKS_FOR_NAME = re.compile(r"^(?:who|where)\b|\b(?:whom?|where)\W*$", re.IGNORECASE)


def offers_choice(question: str) -> bool:
    return " or " in question and " or not" not in question


def is_yes_no(question: str) -> bool:
    """Whether only yes or no can answer it."""
    question = question.strip()
    if _ASKS_IF_TRUE.match(question):
        return True
    if offers_choice(question) or _POLITE_REQUEST.match(question):
        return False
    may_start_with_name = question.startswith(("Will ", "May "))
    if _STARTS_WITH_AUXILIARY.match(question) and not may_start_with_name:
        return True
    return bool(_OPENS_WITH_AUXILIARY.search(question)) and not _QUESTION_WORD.search(question)


def may_be_yes_no(question: str) -> bool:
    """Also for a statement with a question mark, and for "Is it Ana's or Rui's?"."""
    return is_yes_no(question) or not _QUESTION_WORD.search(question)


def asks_for_number(question: str) -> bool:
    """Dates count as numbers."""
    return bool(_ASKS_FOR_NUMBER.search(question.strip()))


def asks_for_name(question: str) -> bool:
    return bool(_ASKS_FOR_NAME.search(question.strip()))


# The names of what a paragraph is about, from its first sentence. They stand in for a title that it lacks. A text opens
# with a full name, such as "Heather Miriam Watson", where questions and other texts use a shorter one.

_END_OF_OPENING_NAME = re.compile(r"\s*[(,;:]|\s(?:is|was|are|were)\s")
_MAX_OPENING_WORDS = 8
_ARTICLES = ("The", "A", "An")
_AFTER_SURNAME = re.compile(r"[JS]r\.?|[A-Z]{2,}")  # "Jr.", "III" and "MBE".
_ALIAS = re.compile(
    r"\b(?:known (?:\w+ )?as|called|(?:stage|pen|ring) name|stylized as|shortened to|or(?: simply)?),? (?:the )?"
    r"[\"“]?([A-Z][\w.'’-]*(?: (?:of |the )*[A-Z][\w.'’-]*)*)"
)
# "Sam" and "Andy" are taken for short forms of "Samuel" and "Andrew".
_SHORT_FORM_LETTERS = 2


def subject_names(paragraph: Paragraph) -> list[str]:
    """What the paragraph's subject may be called. The first is the name that it opens with."""
    name = _without_article(_opening_name(paragraph).split())
    description = _without_article(_opening_words(paragraph))
    names = [" ".join(name)]
    if len(description) <= _MAX_OPENING_WORDS:
        names.append(" ".join(description))

    personal_name = _personal_name(paragraph)
    for given_name in personal_name[:-1]:
        names.append(f"{given_name} {personal_name[-1]}")
    if personal_name:  # A second surname, or a married name, may be left off.
        names += [f"{personal_name[0]} {surname}" for surname in personal_name[1:-1]]

    first_sentence = next(iter(sentences_of(paragraph)), "")
    names += _ALIAS.findall(first_sentence)
    return [name for name in dict.fromkeys(names) if name]


def usual_names(paragraphs: Sequence[Paragraph], words: ContextWords) -> list[str]:
    """For each paragraph, the name of its subject that the question uses, or else that the other paragraphs do."""
    question = phrase_of(words.question)
    texts = ["|".join(map(phrase_of, paragraph.sentences)) for paragraph in words.paragraphs]
    chosen = []
    for index, paragraph in enumerate(paragraphs):
        other_texts = "|".join(texts[:index] + texts[index + 1 :])
        usage = {}
        for name in [*subject_names(paragraph), *_familiar_names(paragraph, words.question)]:
            name_words = words_of(name)
            if not FUNCTION_WORDS.issuperset(name_words):
                phrase = phrase_of(name_words)
                usage[name] = (len(name_words) * (phrase in question), len(name_words) * (phrase in other_texts))
        chosen.append(max(usage, key=usage.__getitem__, default=""))
    return chosen


def _opening_words(paragraph: Paragraph) -> list[str]:
    """Those before the first "is", comma or bracket."""
    first_sentence = next(iter(sentences_of(paragraph)), "")
    return _END_OF_OPENING_NAME.split(first_sentence.strip(), maxsplit=1)[0].split()


def _opening_name(paragraph: Paragraph) -> str:
    """The name that a paragraph starts with."""
    opening = _opening_words(paragraph)
    name = []
    for word in opening[:_MAX_OPENING_WORDS]:
        if word.islower() and word not in FUNCTION_WORDS:
            break
        name.append(word)
    while name and name[-1].lower() in FUNCTION_WORDS:
        name.pop()
    if not name and len(opening) <= _MAX_OPENING_WORDS:  # Such as "The billing service".
        name = opening
    return " ".join(name)


def _without_article(words: list[str]) -> list[str]:
    return words[1:] if len(words) > 1 and words[0] in _ARTICLES else words


def _personal_name(paragraph: Paragraph) -> list[str]:
    """The words of an opening name that could be a person's, with the surname last. Otherwise none."""
    name = [word.strip('"“”') for word in _opening_name(paragraph).split()]
    while len(name) > 2 and _AFTER_SURNAME.fullmatch(name[-1]):
        name.pop()
    could_be_person = len(name) > 1 and name[0] not in _ARTICLES and all(word[:1].isupper() for word in name)
    return name if could_be_person else []


def _familiar_names(paragraph: Paragraph, question: list[str]) -> list[str]:
    """Where the question has the subject's surname after a short form of a given name."""
    name = words_of(" ".join(_personal_name(paragraph)))
    found = []
    for first, second in pairwise(question):
        is_short_form = any(given.startswith(first[:_SHORT_FORM_LETTERS]) for given in name[:-1])
        if is_short_form and second == name[-1] and first not in FUNCTION_WORDS:
            found.append(f"{first} {second}")
    return found
