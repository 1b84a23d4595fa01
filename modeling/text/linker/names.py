"""Which names are the same: "Dr. Ilka Dorn", "Ilka" and "Dorn" are, and "Mrs. Dorn" and "Bram Dorn" are not."""

from collections import defaultdict, deque
from dataclasses import dataclass

from ..words import MONTHS
from .lexicon import (
    FEMALE,
    FEMALE_NAME_ENDINGS,
    FEMALE_NAMES,
    FEMALE_TITLES,
    MALE,
    MALE_NAMES,
    MALE_TITLES,
    MARRIED_TITLES,
    NAME_PARTICLES,
    NAME_SUFFIXES,
    ORGANISATION_WORDS,
    PERSON_NOUNS,
    PLACE_CLOSERS,
    PLACE_OPENERS,
    TITLES,
    WEEKDAYS_AND_FEASTS,
)
from .phrases import Category, Entity, Phrase, TaggedText

_NAMESAKES = 8  # The entities remembered for each word, which keeps the work linear.
_SHORT_TITLES = {"dr": "doctor", "prof": "professor", "capt": "captain", "rev": "reverend", "mister": "mr"}
_COURTESY_TITLES = ("mr", "ms", "sir", "monsieur", "herr", "signor", "master")  # They go with any rank.
_TRADE_ENDINGS = ("ing", "works", "ery", "ics", "tech", "ware")


@dataclass(slots=True)
class _Name:
    title: str | None
    words: tuple[str, ...]
    category: Category
    is_described: bool  # It ends in a common word, as "Dunmere Pottery" does.

    @property
    def gender(self) -> str | None:
        if self.title in MALE_TITLES:
            return MALE
        return FEMALE if self.title in FEMALE_TITLES else None


@dataclass(slots=True, eq=False)
class _Bearer:
    """An entity with the fullest form of its name so far."""

    entity: Entity
    name: _Name


class NameLinker:
    """Gives each name, in order, to the latest entity that it fits, or to a new one."""

    def __init__(self, text: TaggedText) -> None:
        self.text = text
        self.by_full_name: dict[tuple[str | None, tuple[str, ...]], _Bearer] = {}
        self.by_word: defaultdict[str, deque[_Bearer]] = defaultdict(lambda: deque(maxlen=_NAMESAKES))

    def link(self, phrase: Phrase) -> None:
        name = self._read(phrase)
        bearer = self._find(name) or _Bearer(Entity(name.category), name)
        entity = bearer.entity
        phrase.join(entity)

        if len(name.words) > len(bearer.name.words) or name.title:
            words = max(name.words, bearer.name.words, key=len)
            bearer.name = _Name(name.title or bearer.name.title, words, name.category, name.is_described)
        if entity.category == "unknown":
            entity.category = name.category
        entity.gender = entity.gender or name.gender
        if entity.likely_gender is None and (name.title is None or len(name.words) > 1):
            entity.likely_gender = _gender_of_first_name(name.words[0])

        if name.title or len(name.words) > 1:
            self.by_full_name[name.title, name.words] = bearer
        for word in {name.words[0], name.words[-1]}:
            namesakes = self.by_word[word]
            if bearer in namesakes:
                namesakes.remove(bearer)
            namesakes.appendleft(bearer)

    def _read(self, phrase: Phrase) -> _Name:
        words: list[str] = []
        for word in self.text.words[phrase.start : phrase.end]:
            if word not in ("the", ".") and not (words and word in NAME_PARTICLES):
                words.append(word)
        words = words or [self.text.words[phrase.end - 1]]

        title = None
        is_institution = words[-1] in ORGANISATION_WORDS or words[-1] in PLACE_CLOSERS  # "King Street"
        for index in range(len(words) - 2, -1, -1):
            if words[index] in TITLES and not (is_institution and index == len(words) - 2 and "." not in words[index]):
                title = words[index].removesuffix(".")
                title = _SHORT_TITLES.get(title, title)
                words = words[index + 1 :]
                break
        if len(words) > 1 and words[-1] in NAME_SUFFIXES:  # Father and son stay apart, as two ranks do.
            title = words.pop()

        category = "person" if title else _category_of(words)
        last_word = words[-1]
        is_common = last_word in self.text.common_words and last_word not in PERSON_NOUNS
        is_described = category != "person" and len(words) > 1 and (is_common or last_word.endswith(_TRADE_ENDINGS))
        if is_described and category == "unknown" and last_word.endswith((*_TRADE_ENDINGS, "s")):
            category = "organisation"
        if title is None and len(words) == 1 and last_word in TITLES:  # "Mother", "the King"
            title = last_word
        return _Name(title, tuple(words), category, is_described)

    def _find(self, name: _Name) -> _Bearer | None:
        bearer = self.by_full_name.get((name.title, name.words))
        if bearer is not None:
            return bearer
        namesakes = list(self.by_word[name.words[-1]])
        if len(name.words) > 1:
            namesakes += self.by_word[name.words[0]]
        fitting = [bearer for bearer in namesakes if _fits(name, bearer)]
        # "Varnek" is the latest person of that name, and Varnek Stoneworks only if there is none.
        return min(fitting, key=lambda bearer: _is_institution(bearer.name), default=None)


def _category_of(words: list[str]) -> Category:
    if len(words) == 1 and (words[0] in WEEKDAYS_AND_FEASTS or words[0] in MONTHS):
        return "time"
    if len(words) > 1 and (words[-1] in ORGANISATION_WORDS or "of" in words):
        return "organisation"
    if _gender_of_first_name(words[0]) or len(words[0]) == 1 or (len(words) == 1 and words[0] in PERSON_NOUNS):
        return "person"
    if len(words) > 1 and (words[0] in PLACE_OPENERS or words[-1] in PLACE_CLOSERS):
        return "place"
    return "unknown"


def _gender_of_first_name(word: str) -> str | None:
    if word in MALE_NAMES:
        return MALE
    return FEMALE if word in FEMALE_NAMES else None


def _is_institution(name: _Name) -> bool:
    return name.category in ("organisation", "place")


def _fits(name: _Name, bearer: _Bearer) -> bool:
    known = bearer.name
    if name.words == known.words and name.title == known.title:
        return True
    if _is_institution(name) or (name.is_described and len(name.words) > len(known.words)):
        return name.category == known.category != "unknown" and _is_part_of(name.words, known.words)
    if _is_institution(known):  # A firm goes by its first word.
        return known.category == "organisation" and name.title is None and name.words == known.words[: len(name.words)]
    shorter, longer = sorted([name.words, known.words], key=len)
    return _is_part_of(shorter, longer) and _titles_agree(name, bearer)


def _is_part_of(shorter: tuple[str, ...], longer: tuple[str, ...]) -> bool:
    """Whether the words stand in the longer name in this order. An initial matches any word that begins with it."""
    remaining = iter(longer)
    for word in shorter:
        is_found = any(word in (other, other[0]) or word[0] == other for other in remaining)
        if not is_found:
            return False
    return True


def _titles_agree(name: _Name, bearer: _Bearer) -> bool:
    known = bearer.name
    if name.title and known.title:
        if name.gender and known.gender and name.gender != known.gender:
            return False
        is_courtesy = name.title in _COURTESY_TITLES or known.title in _COURTESY_TITLES
        return name.title == known.title or (is_courtesy and not {name.title, known.title} & NAME_SUFFIXES)

    titled, plain = (name, known) if name.title else (known, name)
    if titled.gender is None:
        return True
    names_first_name = len(plain.words) == 1 or titled.words[0] == plain.words[0]
    if titled.gender == FEMALE and len(titled.words) == 1 and plain.words == titled.words:
        # A bare surname is seldom a Mrs.
        return titled.title not in MARRIED_TITLES
    if names_first_name:
        return True
    # "Mrs. Tollow" is taken for the wife of any Tollow whose first name is not a woman's.
    first_name = plain.words[0]
    gender = _gender_of_first_name(first_name) or (FEMALE if first_name.endswith(FEMALE_NAME_ENDINGS) else None)
    if titled.title in MARRIED_TITLES:
        return gender == FEMALE
    return gender in (None, titled.gender)
