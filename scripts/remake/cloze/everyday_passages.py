"""The model-written, model-labelled passages of the ready-made cloze reader. See passages/README.md."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from edgewise.modeling.text.linker.lexicon import FEMALE_NAMES, MALE_NAMES

FOLDER = Path(__file__).with_name("passages")
NOT_SAID = "not-said"  # An answer that stands in no passage.

_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"\{(?P<letter>.)(?::(?P<pronoun>\w+))?\}")
_SENTENCE_START = re.compile(r"(?:^|(?<=[.?] ))[a-z]")
_FEMALE_FORMS = {"he": "she", "him": "her", "his": "her"}
_PEOPLE = "ABC"
_FULL_NAME_SHARE = 0.15
_ADJECTIVE_SHARE = 0.15
_FOREIGN_QUERY_SHARE = 0.12  # Queries about a pattern that the passage lacks.
_TAKE_ADJECTIVES = "TSHGULKJ"

_SURNAMES = "Roca Okafor Lindqvist Tanaka Moreau Novak Haddad Brennan Costa Weiss Kowalski Singh Turner Diaz".split()
_RARE_NAMES = "Ilka Joren Odile Tamsin Keziah Anouk Dashiell Oona Tobiah Sunniva Wren Ozan Thandi Ruairi".split()
_ADJECTIVES = "little big new small wooden dusty narrow large green tiny".split()
# The letters of the slots, and what fills them.
_FILLERS = {
    "TS": """key lamp book cup basket letter coat hammer clock vase ticket wallet rope camera bottle parcel ring blanket
        map mirror violin laptop plate knife hat candle ball phone watch notebook towel pen scarf torch toy remote
        charger necklace spoon photo doll newspaper""",
    "HG": "drawer box bag cupboard suitcase fridge closet chest backpack car locker pocket safe bin cabinet basket",
    "U": "table sofa shelf desk bed chair counter bench stairs piano rug porch windowsill stove",
    "LKJ": """kitchen garden office barn cellar garage hallway yard attic shed bedroom bathroom study library park
        classroom workshop basement lobby orchard gym stable courtyard balcony studio""",
    "WX": "bakery school hospital bank museum market cafe factory hotel pharmacy station theatre supermarket zoo pool",
    "PQO": """Paris London Madrid Oslo Cairo Lima Boston Delhi Tokyo Nairobi Dublin Prague Toronto Sydney Naples Lyon
        Chicago Krakow Denver Istanbul Dunmere Spain Canada Kenya Japan Brazil""",
    "RV": "doctor nurse teacher plumber baker lawyer pilot farmer carpenter dentist painter chef mechanic tailor vet",
    "FEI": "soup pasta rice fish pizza salad chicken cheese curry steak pancakes noodles toast chocolate",
    "NM": "apples eggs stamps pears candles shirts lemons plates pencils roses onions tickets",
    "Zz": "dog cat rabbit parrot goat fox horse mouse duck puppy hamster",
    "Dd": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "#%": "two three four five six seven nine ten twelve 8 11 15 20 34",
    "@&": "red blue yellow black white brown pink grey purple",
    "hi": "six seven eight nine ten noon 7:30 9:15 10:45 midnight",
    "Y": "1948 1963 1975 1982 1990 1997 2004",
}


class Block(NamedTuple):
    passage: str
    queries: list[tuple[str, str]]


def read_passages(name: str) -> list[dict[str, Any]]:
    """The examples of `train`, `validation` or `test`."""
    examples = []
    for block in _read_blocks(name):
        for query, answers in block.queries:
            answer, *aliases = answers.split(" / ")
            examples.append({"context": block.passage, "query": query, "answer": answer, "answer_aliases": aliases})
    return examples


def pattern_examples(count: int, seed: int) -> Iterator[dict[str, Any]]:
    """Passages of one to three patterns that share no word of a slot, with a query about one of them."""
    rng = random.Random(seed)
    blocks = _read_blocks("patterns")
    for _ in range(count):
        taken: set[str] = set()
        asked, *others = rng.sample(blocks, rng.choice([1, 1, 2, 2, 3]))
        filler = _Filler(rng, taken)
        passages = [filler.fill(asked.passage)]
        query, answer = rng.choice(asked.queries)
        names_its_subject = "{" in query
        if not names_its_subject or answer == NOT_SAID:  # Another pattern might answer it too.
            others = others[: names_its_subject and "?" in query]
        if others and names_its_subject and "?" in query and rng.random() < _FOREIGN_QUERY_SHARE:
            passages = []
            answer = NOT_SAID
        query = filler.fill(query)
        answer = filler.words.get(answer.strip("{}"), answer)
        passages += [_Filler(rng, taken).fill(other.passage) for other in others]
        rng.shuffle(passages)
        yield {"context": " ".join(passages), "query": query, "answer": answer}


def _read_blocks(name: str) -> list[Block]:
    blocks = []
    for text in (FOLDER / f"{name}.txt").read_text(encoding="utf-8").strip().split("\n\n"):
        passage, *lines = text.splitlines()
        queries = []
        for line in lines:
            query, _, answer = line.removeprefix("- ").rpartition(" | ")
            queries.append((query, NOT_SAID if answer == "-" else answer))
        blocks.append(Block(passage, queries))
    return blocks


class _Filler:
    """Fills one pattern. A slot's first mention may have a surname or an adjective, which later ones drop."""

    def __init__(self, rng: random.Random, taken: set[str]) -> None:
        self.rng = rng
        self.taken = taken
        self.is_female = {letter: rng.random() < 0.5 for letter in _PEOPLE}
        self.words: dict[str, str] = {}  # What an answer must hold.

    def fill(self, pattern: str) -> str:
        pattern = _CHOICE.sub(lambda match: self.rng.choice(match[1].split("|")), pattern)
        return _SENTENCE_START.sub(lambda match: match[0].upper(), _SLOT.sub(self._fill_slot, pattern))

    def _fill_slot(self, slot: re.Match[str]) -> str:
        letter = slot["letter"]
        if slot["pronoun"]:
            return _FEMALE_FORMS[slot["pronoun"]] if self.is_female[letter] else slot["pronoun"]
        if letter in self.words:
            return self.words[letter]

        word = self.rng.choice([word for word in self._words_for(letter) if word not in self.taken])
        self.taken.add(word)
        self.words[letter] = word
        if letter in _PEOPLE and self.rng.random() < _FULL_NAME_SHARE:
            return f"{word} {self.rng.choice(_SURNAMES)}"
        if letter in _TAKE_ADJECTIVES and self.rng.random() < _ADJECTIVE_SHARE and "@" not in self.words:
            return f"{self.rng.choice(_ADJECTIVES)} {word}"
        return word

    def _words_for(self, letter: str) -> list[str]:
        if letter in _PEOPLE:
            names = FEMALE_NAMES if self.is_female[letter] else MALE_NAMES - {"will"}
            return [name.title() for name in sorted(names)] + _RARE_NAMES * 3
        return next(words for letters, words in _FILLERS.items() if letter in letters).split()
