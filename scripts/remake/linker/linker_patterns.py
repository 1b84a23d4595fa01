"""Short labelled texts, made by filling the patterns of patterns.txt with invented and common names.

In a pattern, `(a|b)` is a choice and `{A}` a slot, whose letter gives its kind (see `_Filler`). `{A:him}` is a pronoun
for it. A line that opens with `!` needs people of different genders whose names show it.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from linker_corpora import Document, Span

from edgewise.modeling.text.linker import lexicon
from edgewise.modeling.text.words import MONTHS, SENTENCE_ENDS, split_words

PATTERNS_FILE = Path(__file__).with_name("patterns.txt")

_CHOICE = re.compile(r"(?<!\\)\(((?:[^()\\]|\\.)*)\)")
_SLOT = re.compile(r"\{(?P<letter>[A-Z])(?::(?P<pronoun>\w+))?\}")
_FEMALE_FORMS = {"he": "she", "him": "her", "his": "her", "himself": "herself"}
_NAME_TYPE_OF_LETTER = {
    **dict.fromkeys("ABC", "person"),
    **dict.fromkeys("PQ", "place"),
    **dict.fromkeys("OU", "organisation"),
    "D": "other",
}

_ONSETS = "b br d dr f g h j k kr l m n p r s st t th v w z".split()
_VOWELS = "a e i o u ei ou".split()
_CODAS = "l n r s k m th sk nd rt x".split()
_THINGS = """
    key lamp book cup ladder basket bicycle phone letter coat hammer clock vase kettle ticket wallet box chair rope boat
    camera bottle parcel ring blanket cake map truck bag mirror barrel violin laptop plate knife hat cart bus candle
""".split()
_ROOMS = """
    kitchen garden office barn shop cellar market library garage hall station yard attic bakery harbour school shed
    workshop door window bedroom church
""".split()
_PLURAL_THINGS = """
    apples bricks boxes letters tools shirts nets logs plates coins eggs books ropes flowers tickets shoes planks sacks
""".split()
_WEATHER = """
    Snow Night Darkness Fog Thunder Hail Smoke Silence Wind Dusk Frost Mist Dust Winter Music Water Sleet Rain Dawn
""".split()
_FIRMS = "company firm council school bank club hotel museum".split()
_TRADES = "Pottery Mills Foods Textiles Ironworks Brewing Mining Paper Steel Farms Electric Printing Timber".split()


class PatternText(NamedTuple):
    """A text, and the type of each token that is part of a name."""

    document: Document
    name_types: dict[int, str]


def pattern_texts(count: int, seed: int) -> Iterator[PatternText]:
    """Texts of one to three patterns, so that earlier ones supply wrong antecedents."""
    rng = random.Random(seed)
    lines = PATTERNS_FILE.read_text(encoding="utf-8").splitlines()
    patterns = [line for line in lines if line and not line.startswith("#")]
    for _ in range(count):
        text = PatternText(Document([], []), {})
        for pattern in rng.sample(patterns, rng.choice([1, 1, 2, 3])):
            _append(text, pattern, rng)
        yield text


def _append(text: PatternText, pattern: str, rng: random.Random) -> None:
    filler = _Filler(rng, shows_gender=pattern.startswith("!"))
    pattern = _CHOICE.sub(lambda match: rng.choice(match[1].split("|")), pattern.removeprefix("!"))
    pattern = pattern.replace("\\", "")
    tokens = text.document.tokens
    spans: dict[str, list[Span]] = {}
    done = 0
    for slot in _SLOT.finditer(pattern):
        _extend(tokens, pattern[done : slot.start()])
        done = slot.end()
        letter = slot["letter"]
        start = len(tokens)
        _extend(tokens, filler.pronoun(letter, slot["pronoun"]) if slot["pronoun"] else filler.phrase(letter))
        if letter == "G" and letter not in spans:
            spans[letter] = [(spans["A"][0][0], spans["B"][0][1])]
        spans.setdefault(letter, []).append((start, len(tokens)))
        if letter in _NAME_TYPE_OF_LETTER and not slot["pronoun"]:
            text.name_types.update(dict.fromkeys(range(start, len(tokens)), _NAME_TYPE_OF_LETTER[letter]))
    _extend(tokens, pattern[done:])
    text.document.clusters.extend(spans.values())


def _extend(tokens: list[str], text: str) -> None:
    for word in split_words(text):
        opens_sentence = not tokens or tokens[-1] in SENTENCE_ENDS
        tokens.append(word.text[0].upper() + word.text[1:] if opens_sentence else word.text)


class _Filler:
    """The words for one pattern's slots.

    A, B and C are people, and G is A and B together. R is a noun for a person, W one for several, and Z an animal.
    P and Q are places, O and U firms, and D a day or a month. T and S are things, N and M several things, L and K
    rooms or buildings, F is a noun for a firm, and X is the weather.
    """

    def __init__(self, rng: random.Random, shows_gender: bool) -> None:
        self.rng = rng
        self.shows_gender = shows_gender
        self.is_female = {letter: rng.random() < 0.5 for letter in "ABCR"}
        if shows_gender:
            self.is_female["B"] = not self.is_female["A"]
        self.phrases: dict[str, str] = {}

    def pronoun(self, letter: str, form: str) -> str:
        return _FEMALE_FORMS[form] if self.is_female.get(letter) else form

    def phrase(self, letter: str) -> str:
        while letter not in self.phrases:
            phrase = self._new_phrase(letter)
            if phrase not in self.phrases.values():
                self.phrases[letter] = phrase
        return self.phrases[letter]

    def _new_phrase(self, letter: str) -> str:
        name_type = _NAME_TYPE_OF_LETTER.get(letter)
        if name_type == "person":
            return self._person(self.is_female[letter])
        if name_type == "place":
            return self._place()
        if name_type == "organisation":
            trade = self.rng.choice([self._any(lexicon.ORGANISATION_WORDS).title(), self.rng.choice(_TRADES)])
            return f"{self._invented()} {trade}"
        if letter == "D":
            return self._any(lexicon.WEEKDAYS_AND_FEASTS | MONTHS).title()
        roles = lexicon.PERSON_NOUNS - (lexicon.MALE_NOUNS if self.is_female["R"] else lexicon.FEMALE_NOUNS)
        if letter == "R":
            return self._any(roles)
        if letter == "W":
            return self._any(frozenset(role for role in roles if role.endswith(("er", "or", "nt", "st", "on")))) + "s"
        if letter == "Z":
            return self._any(lexicon.ANIMAL_NOUNS)
        lists = {"T": _THINGS, "S": _THINGS, "N": _PLURAL_THINGS, "M": _PLURAL_THINGS, "X": _WEATHER, "F": _FIRMS}
        return self.rng.choice(lists.get(letter, _ROOMS))

    def _person(self, is_female: bool) -> str:
        first_name = self._invented()
        if self.shows_gender or self.rng.random() < 0.35:
            first_name = self._any(lexicon.FEMALE_NAMES if is_female else lexicon.MALE_NAMES).title()
        return f"{first_name} {self._invented()}" if self.rng.random() < 0.25 else first_name

    def _place(self) -> str:
        with_ending = self._syllable().title() + self.rng.choice(lexicon.PLACE_ENDINGS)
        with_opener = f"{self._any(lexicon.PLACE_OPENERS).title()} {self._invented()}"
        return self.rng.choices([with_ending, with_opener, self._invented()], weights=[4, 1, 4])[0]

    def _invented(self) -> str:
        ending = self.rng.choice(["", self.rng.choice(_VOWELS[:4]), self._syllable()])
        return (self._syllable() + ending).title()

    def _syllable(self) -> str:
        return self.rng.choice(_ONSETS) + self.rng.choice(_VOWELS) + self.rng.choice(_CODAS)

    def _any(self, words: frozenset[str]) -> str:
        return self.rng.choice(sorted(words))
