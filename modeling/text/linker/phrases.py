"""A tagged text, and the names, noun phrases and pronouns in it, which the later steps give to their entities."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..mentions import CLASS_OF_PRONOUN
from ..words import ENTITY_MARKER, MONTHS, SENTENCE_ENDS, fold, is_content_word, singular, word_set
from .lexicon import (
    DEFINITE_DETERMINERS,
    DIRECTIONS,
    FIRST_NAMES,
    INDEFINITE_DETERMINERS,
    NAME_PARTICLES,
    ORGANISATION_WORDS,
    PERSON_NOUNS,
    TITLES,
    WEEKDAYS_AND_FEASTS,
)
from .tagger import Tagger

Kind = Literal["name", "noun", "pronoun", "group"]
# What an entity is, as far as its words show. "unknown" is mostly a bare name, or a noun such as "cooper".
Category = Literal["unknown", "person", "animal", "thing", "collective", "place", "organisation", "time"]

SUBJECT_ROLES = ("main_subject", "subject")
NOUNS = ("noun", "plural")

_ARTICLES = word_set("the a an")
_DETERMINERS = DEFINITE_DETERMINERS | INDEFINITE_DETERMINERS
_MODIFIERS = ("adjective", "noun", "number", "participle")
_MOST_MODIFIERS = 5
_PRECEDES_A_CAPITAL = SENTENCE_ENDS | word_set("\" ' ` : -- — ( _ * -")
_NAMES_LIKE_FUNCTION_WORDS = word_set("will may")
_DATES = MONTHS | WEEKDAYS_AND_FEASTS


@dataclass(slots=True, eq=False)
class Entity:
    category: Category = "unknown"
    gender: str | None = None  # The class of pronouns that it takes, where that is certain.
    likely_gender: str | None = None  # What its first name suggests.
    phrases: list["Phrase"] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Phrase:
    """A mention. Its last token is its head, and `end` is exclusive."""

    start: int
    end: int
    kind: Kind
    entity: Entity = field(init=False)

    def join(self, entity: Entity) -> None:
        self.entity = entity
        entity.phrases.append(self)


class TaggedText:
    """Tokens with their folded words, tags and sentences."""

    def __init__(self, tokens: Sequence[str], tagger: Tagger) -> None:
        self.tokens = tokens
        self.words = [fold(token) for token in tokens]
        self.parts_of_speech, self.roles, self.probabilities = tagger(tokens)
        self.common_words = tagger.common_words
        self.is_cased = any(token[:1].isupper() for token in tokens)

        self.sentence_ids: list[int] = []
        self.sentence_ends: list[int] = []  # The last token of each sentence.
        for index, word in enumerate(self.words):
            self.sentence_ids.append(len(self.sentence_ends))
            if word in SENTENCE_ENDS and not self.is_initial(index - 1):
                self.sentence_ends.append(index)
        self.sentence_ends.append(len(tokens) - 1)

    def word(self, index: int) -> str:
        """The folded word, with full stops beyond both ends of the text."""
        return self.words[index] if 0 <= index < len(self.words) else "."

    def part_of_speech(self, index: int) -> str:
        return self.parts_of_speech[index] if 0 <= index < len(self.words) else "other"

    def is_initial(self, index: int) -> bool:
        """Whether the token is the "O" of "O. Varnek"."""
        if not 0 <= index < len(self.words) - 2:
            return False
        token = self.tokens[index]
        is_capital = len(token) == 1 and token.isupper() and token != "I"
        return is_capital and self.words[index + 1] == "." and self.parts_of_speech[index + 2] == "name"

    def is_subject(self, phrase: Phrase) -> bool:
        """A group's role is tagged on its first member, and any other phrase's on its head."""
        if phrase.kind == "group":
            return any(role in SUBJECT_ROLES for role in self.roles[phrase.start : phrase.end])
        return self.roles[phrase.end - 1] in SUBJECT_ROLES

    def is_in_question(self, index: int) -> bool:
        return self.words[self.sentence_ends[self.sentence_ids[index]]] == "?"


def find_phrases(text: TaggedText) -> list[Phrase]:
    """The text's phrases, in order. They never overlap."""
    is_name = _name_flags(text)
    is_noun = _noun_flags(text, is_name)
    phrases: list[Phrase] = []
    index = 0
    while index < len(text.words):
        free_from = phrases[-1].end if phrases else 0
        if is_name[index]:
            has_article = index > free_from and text.words[index - 1] == "the"
            end = _end_of_name(text, is_name, index)
            phrases.append(Phrase(index - has_article, end, "name"))
            index = end
            continue
        if text.words[index] in CLASS_OF_PRONOUN and not is_noun[index]:
            phrases.append(Phrase(index, index + 1, "pronoun"))
        elif is_noun[index] and not _modifies_next(text, is_noun, index):
            phrases.append(Phrase(_start_of_noun_phrase(text, index, free_from), index + 1, "noun"))
        index += 1
    return phrases


def _name_flags(text: TaggedText) -> list[bool]:
    """A word that is once plainly a name is one wherever it stands, unless it is also a common word."""
    flags = [_is_plainly_name(text, index) for index in range(len(text.words))]
    names = {word for word, is_name in zip(text.words, flags, strict=True) if is_name}
    for index, word in enumerate(text.words):
        if word in names and not flags[index] and is_content_word(word):
            is_capitalised = text.tokens[index][0].isupper()
            is_bare = text.word(index - 1) not in _DETERMINERS
            is_first_name = word in FIRST_NAMES and is_bare and text.parts_of_speech[index] != "verb"
            flags[index] = is_capitalised or is_first_name or word not in text.common_words
    return flags


def _is_plainly_name(text: TaggedText, index: int) -> bool:
    word = text.words[index]
    part_of_speech = text.parts_of_speech[index]
    if word.startswith(ENTITY_MARKER):
        return True
    if word in FIRST_NAMES and word not in text.common_words:
        return True
    if not text.is_cased:
        is_rare = word not in text.common_words or word in FIRST_NAMES or word in TITLES
        return part_of_speech == "name" and is_rare and is_content_word(word)
    if not text.tokens[index][:1].isupper():
        return False

    opens_clause = text.word(index - 1) in _PRECEDES_A_CAPITAL and not text.is_initial(index - 2)
    if not is_content_word(word):
        may_be_name = word in _NAMES_LIKE_FUNCTION_WORDS and (part_of_speech == "name" or not opens_clause)
        return may_be_name or text.is_initial(index)
    if not opens_clause:
        return part_of_speech != "adjective"  # As "French" is.
    if word in FIRST_NAMES or word in _DATES:
        return part_of_speech != "verb"
    if word not in text.common_words:
        is_subject = text.roles[index] in SUBJECT_ROLES
        return part_of_speech == "name" or (part_of_speech == "noun" and is_subject)
    precedes_capital = index + 1 < len(text.tokens) and text.tokens[index + 1][:1].isupper()
    if precedes_capital and is_content_word(text.words[index + 1]):
        return part_of_speech == "name" or word in TITLES
    return part_of_speech == "name" and word in PERSON_NOUNS  # "Mother said"


def _end_of_name(text: TaggedText, is_name: list[bool], start: int) -> int:
    if text.words[start].startswith(ENTITY_MARKER):
        return start + 1
    end = start + 1
    while True:
        last_word = text.words[end - 1]
        following = end
        while following < end + 2 and text.word(following) in NAME_PARTICLES:  # "de la Sota"
            following += 1
        if text.is_initial(end - 1) or (text.word(end) == "of" and last_word in ORGANISATION_WORDS):
            following = end + 1
        if following >= len(is_name) or not is_name[following] or _starts_another_name(text, end - 1, following):
            return end
        end = following + 1


def _starts_another_name(text: TaggedText, last: int, following: int) -> bool:
    """As in "On Friday Ana left", or "Ana met Omar Friday"."""
    word = text.words[following]
    if word.startswith(ENTITY_MARKER) or word in WEEKDAYS_AND_FEASTS or text.words[last] in WEEKDAYS_AND_FEASTS:
        return True
    if text.words[last] in MONTHS and text.word(last - 1) == "in":
        return True
    return text.is_cased and not text.tokens[following][0].isupper()


def _noun_flags(text: TaggedText, is_name: list[bool]) -> list[bool]:
    """The tagger's nouns, and whatever ends the words after an article, as "square" does in "the red square is"."""
    flags = []
    for word, part_of_speech, name in zip(text.words, text.parts_of_speech, is_name, strict=True):
        flags.append(not name and part_of_speech in (*NOUNS, "name") and is_content_word(word))
    for index, word in enumerate(text.words):
        if word in DIRECTIONS and text.word(index + 1) == "of":  # "What is the garden north of?"
            flags[index] = False
    for index, word in enumerate(text.words):
        if word not in _ARTICLES:
            continue
        last = index + 1
        while last < index + _MOST_MODIFIERS and _is_adjective_before_another(text, last):
            last += 1
        if not is_content_word(text.word(last)) or is_name[last]:
            continue
        following = text.word(last + 1)
        phrase_goes_on = following in ("-", ",", "and") or (
            is_content_word(following)
            and following not in DIRECTIONS
            and text.part_of_speech(last + 1) not in ("verb", "adverb")
        )
        if not phrase_goes_on:
            flags[last] = True
    return flags


def _is_adjective_before_another(text: TaggedText, index: int) -> bool:
    return text.part_of_speech(index) == text.part_of_speech(index + 1) == "adjective"


def _modifies_next(text: TaggedText, is_noun: list[bool], index: int) -> bool:
    if text.word(index + 1) == "-":
        return text.part_of_speech(index + 2) in (*NOUNS, "participle", "adjective")
    precedes_noun = index + 1 < len(is_noun) and is_noun[index + 1]
    word = text.words[index]
    if singular(word) != word and not word.endswith("s"):  # "Mice fear wolves."
        return False
    return precedes_noun and (text.parts_of_speech[index] != "plural" or text.roles[index] == "modifier")


def _start_of_noun_phrase(text: TaggedText, head: int, free_from: int) -> int:
    """A possessive stays outside, since it is a mention of its own."""
    start = head
    while start > max(free_from, head - _MOST_MODIFIERS):
        part_of_speech = text.parts_of_speech[start - 1]
        if text.words[start - 1] == "-" and start - 2 >= free_from and text.words[start - 2].isalnum():
            start -= 2
        elif part_of_speech == "participle" and text.part_of_speech(start - 2) not in ("determiner", "possessive"):
            break
        elif part_of_speech in (*_MODIFIERS, "name") or _lies_after_article(text, start - 1):
            start -= 1
        else:
            break
    if start > free_from and text.words[start - 1] in _DETERMINERS:
        is_conjunction = text.words[start - 1] == "that" and text.parts_of_speech[start - 1] != "determiner"
        start -= not is_conjunction
    return start


def _lies_after_article(text: TaggedText, index: int) -> bool:
    word = text.words[index]
    return text.word(index - 1) in _ARTICLES and word.isalpha() and word not in _DETERMINERS
