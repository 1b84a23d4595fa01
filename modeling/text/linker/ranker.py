"""The default linker: English coreference in linear time, with no download.

A small tagger finds the mentions. Rules link names, nouns and the speakers of quotations and transcripts, and a small
ranker links the pronouns of the third person. `scripts/remake/linker/remake.py` trains both networks.
"""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from safetensors.numpy import load

from ..words import Span
from .capitals import in_ordinary_case
from .lexicon import PLURAL
from .names import NameLinker
from .nouns import NounLinker
from .phrases import Entity, Phrase, TaggedText, find_phrases
from .pronouns import RankerFeatures, link_pronouns
from .speakers import SpeakerLinker, find_quotations
from .tagger import Array, Tagger
from .transcripts import find_lines
from .weights import find_weights

WORD_LISTS = ("vocabulary", "common_words")
SCALE_SUFFIX = "_scale"

_LARGEST_GROUP = 6


class Linker:
    """Finds which tokens refer to the same entity.

    Args:
        vocabulary: The folded words that the tagger has an embedding for.
        common_words: The words that are mostly written in lower case.
        weights: The arrays of the tagger and of the ranker.

    Example:
        >>> load_linker()("Tom dropped the old lamp and he left".split())
        [[(0, 1), (6, 7)], [(2, 5)]]
    """

    def __init__(self, vocabulary: Sequence[str], common_words: Sequence[str], weights: Mapping[str, Array]) -> None:
        self.tagger = Tagger(vocabulary, common_words, weights)
        self.weights = weights

    def __call__(self, tokens: Sequence[str]) -> list[list[Span]]:
        """Link English words and punctuation marks, with or without capitals.

        Returns:
            A chain of token spans for each entity, including those that are mentioned once. A span is a whole mention,
            less any possessive, which is a mention of its own. Only a group's, such as "Ana and Omar", holds others.
        """
        if not tokens:
            return []
        text, phrases = self.link_names_and_nouns(in_ordinary_case(tokens, self.tagger))
        if not phrases:
            return []
        quotations = find_quotations(text)
        link_pronouns(RankerFeatures(text, phrases, quotations), self.weights)
        lines = find_lines(text, phrases)
        SpeakerLinker(text, phrases, quotations, lines).link()
        return _chains(phrases)

    def link_names_and_nouns(self, tokens: Sequence[str]) -> tuple[TaggedText, list[Phrase]]:
        """The text's phrases in the order of their heads. All but the pronouns have their entities."""
        text = TaggedText(tokens, self.tagger)
        phrases = find_phrases(text)
        names = NameLinker(text)
        for phrase in phrases:
            if phrase.kind == "name":
                names.link(phrase)
        nouns = NounLinker(text)
        for index, phrase in enumerate(phrases):
            if phrase.kind == "noun":
                nouns.link(phrase, _names_beside(phrases, index))
        return text, _with_groups(text, phrases)


@cache
def load_linker(file_contents: bytes | None = None) -> Linker:
    """The linker in a `linker.safetensors`, and by default in ours. Its embeddings are stored as 8-bit integers."""
    stored = load(file_contents or find_weights())
    vocabulary, common_words = (stored.pop(name).tobytes().decode().split("\n") for name in WORD_LISTS)
    weights = {}
    for name, values in stored.items():
        if not name.endswith(SCALE_SUFFIX):
            weights[name] = values.astype(np.float32) * stored.get(name + SCALE_SUFFIX, np.float32(1))
    return Linker(vocabulary, common_words, weights)


def _names_beside(phrases: list[Phrase], index: int) -> list[Phrase]:
    """The names just after and just before a noun phrase, looking past its owner."""
    noun = phrases[index]
    has_owner = index > 0 and phrases[index - 1].kind == "pronoun" and phrases[index - 1].end == noun.start
    before = index - 1 - has_owner
    names = []
    if index + 1 < len(phrases) and phrases[index + 1].start <= noun.end + 1:
        names.append(phrases[index + 1])
    if before >= 0 and phrases[before].end + 1 + has_owner == noun.start:
        names.append(phrases[before])
    return [phrase for phrase in names if phrase.kind == "name"]


def _with_groups(text: TaggedText, phrases: list[Phrase]) -> list[Phrase]:
    """Add a phrase for each "Ilka and Bram", after its last member."""
    extended = []
    for index, last in enumerate(phrases):
        extended.append(last)
        has_owner = index > 0 and text.part_of_speech(last.start - 1) == "possessive"
        first = index - 1 - (has_owner and phrases[index - 1].end == last.start)
        if first < 0 or last.kind == "pronoun" or text.words[phrases[first].end : phrases[first + 1].start] != ["and"]:
            continue
        if text.is_subject(last) and text.roles[phrases[first].end - 1] in ("object", "prepositional"):
            continue  # "Ilka fed the cat and Bram fed the dog."
        while first > max(0, index - _LARGEST_GROUP) and _is_listed_before(text, phrases[first - 1], phrases[first]):
            first -= 1
        group = Phrase(phrases[first].start, last.end, "group")
        group.join(Entity(last.entity.category, PLURAL))
        extended.append(group)
    return extended


def _is_listed_before(text: TaggedText, phrase: Phrase, following: Phrase) -> bool:
    is_alike = phrase.kind == following.kind != "pronoun" and phrase.entity.category != "time"
    return is_alike and following.start == phrase.end + 1 and text.words[phrase.end] == ","


def _chains(phrases: list[Phrase]) -> list[list[Span]]:
    """Groups come first, so that whoever marks tokens chain by chain leaves each member with its own."""
    groups = []
    others = []
    for entity in dict.fromkeys(phrase.entity for phrase in phrases):
        spans = sorted((phrase.start, phrase.end) for phrase in entity.phrases)
        if entity.phrases[0].kind != "group":
            others.append(spans)
        elif len(spans) > 1:
            groups.append(spans)
    return groups + others
