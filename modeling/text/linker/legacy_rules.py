"""The linker of `linker="rules"`: names and their short forms, repeated nouns, and pronouns by agreement.

The ranker is better. Checkpoints that were trained with these rules still compute with them, so they must not change.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..mentions import CLASS_OF_PRONOUN, GENDER_OF_NOUN, Mention, find_mentions
from ..words import DETERMINERS, SENTENCE_ENDS, Span, fold, singular

# The gender of a name's title, if it has one, and the name's other words.
_NameKey = tuple[str | None, tuple[str, ...]]

_RECENT_MENTIONS = 30  # How far back a pronoun looks, which also keeps the linker linear in the text's length.

# An antecedent's salience, in units of one sentence of distance. These were tuned on two documents of LitBank.
_TOKEN_DISTANCE_PENALTY = 0.01
_SUBJECT_BONUS = 0.5
_PRONOUN_BONUS = 0.4
_KNOWN_GENDER_BONUS = 0.3
_COMMON_NOUN_PENALTY = 0.5
_QUOTATION_BOUNDARY_PENALTY = 1.0

_PRECEDES_A_SUBJECT = SENTENCE_ENDS | {'"', ",", ";", "and", "but", "that", "when", "as", "then", "if", "while"}
_PRECEDES_A_PLACE_OR_THING = ("the", "in", "at")
_PARTICIPANTS_IN_SPEECH = ("speaker", "speakers", "hearer")
_NARRATION = 0


def link_by_rules(tokens: Sequence[str]) -> list[list[Span]]:
    """Find which tokens refer to the same entity.

    Returns:
        A chain of token spans for each entity, including those that are mentioned once.

    Example:
        >>> link_by_rules("Tom dropped the lamp and he left".split())
        [[(0, 1), (5, 6)], [(3, 4)]]
    """
    return _Linker(tokens).link()


@dataclass
class _Entity:
    gender: str | None = None  # A class of pronouns, once it is known.
    is_named: bool = False
    spans: list[Span] = field(default_factory=list)


class _Linker:
    """Goes through a text's mentions once, giving each to an earlier entity or to a new one."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = tokens
        self.words = [fold(token) for token in tokens]
        self.sentence_ids = _sentence_ids(self.words)
        self.quotation_ids = _quotation_ids(self.words)

        self.by_name: dict[_NameKey, _Entity] = {}
        self.by_noun: dict[str, _Entity] = {}
        self.by_role_and_quotation: dict[tuple[str, int], _Entity] = {}
        self.recent: deque[tuple[Mention, _Entity]] = deque(maxlen=_RECENT_MENTIONS)

    def link(self) -> list[list[Span]]:
        resolvers = {"name": self._resolve_name, "noun": self._resolve_noun, "pronoun": self._resolve_pronoun}
        chains = []
        for mention in find_mentions(self.tokens):
            entity = resolvers[mention.kind](mention)
            if not entity.spans:
                chains.append(entity.spans)
            entity.spans.append((mention.start, mention.end))
            self.recent.append((mention, entity))
        return chains

    def _resolve_name(self, mention: Mention) -> _Entity:
        """Takes "Emma" for "Emma Woodhouse", and "Mr. Bennet" and "Mrs. Bennet" for two people."""
        name = tuple(self.words[mention.start : mention.end])
        gender = GENDER_OF_NOUN.get(name[0])
        if gender and len(name) > 1:
            name = name[1:]
        full_name = (gender, name)
        short_names: list[_NameKey] = []
        if gender or len(name) > 1:
            short_names = [(None, name[:1]), (None, name[-1:])]

        entity = self._entity_named(full_name, short_names)
        if entity is None:
            is_place_or_thing = self._word_before(mention) in _PRECEDES_A_PLACE_OR_THING
            entity = _Entity("neuter" if is_place_or_thing else None, is_named=True)
        if gender:
            entity.gender = gender
        for key in (full_name, *short_names):
            self.by_name.setdefault(key, entity)
        return entity

    def _entity_named(self, full_name: _NameKey, short_names: list[_NameKey]) -> _Entity | None:
        if full_name in self.by_name:
            return self.by_name[full_name]
        gender, name = full_name
        # A new first name with a known surname is another member of the family.
        if len(name) > 1 and (None, name[:1]) not in self.by_name:
            return None
        for short_name in short_names:
            entity = self.by_name.get(short_name)
            if entity is not None and (gender is None or entity.gender in (None, gender)):
                return entity
        return None

    def _resolve_noun(self, mention: Mention) -> _Entity:
        word = self.words[mention.start]
        noun = singular(word)
        gender = GENDER_OF_NOUN.get(word, "neuter") if noun == word else "plural"
        return self.by_noun.setdefault(noun, _Entity(gender))

    def _resolve_pronoun(self, pronoun: Mention) -> _Entity:
        gender = CLASS_OF_PRONOUN[self.words[pronoun.start]]
        if gender in _PARTICIPANTS_IN_SPEECH:  # "I" and "you" keep their meaning only within one quotation.
            key = (gender, self.quotation_ids[pronoun.start])
            return self.by_role_and_quotation.setdefault(key, _Entity(gender))

        antecedents = [(mention, entity) for mention, entity in self.recent if self._agrees(gender, mention, entity)]
        if not antecedents:
            return _Entity(gender)
        _, entity = max(antecedents, key=lambda antecedent: self._salience(pronoun, *antecedent))
        if gender != "plural":
            entity.gender = gender
        return entity

    def _agrees(self, gender: str, mention: Mention, entity: _Entity) -> bool:
        if entity.gender is not None:
            return entity.gender == gender
        if gender == "plural":  # "Ana and Omar" are "they".
            return mention.kind == "name" and mention.start > 1 and self._word_before(mention) == "and"
        return gender != "neuter"

    def _salience(self, pronoun: Mention, mention: Mention, entity: _Entity) -> float:
        """Near mentions win, then subjects, pronouns and entities whose gender is already known."""
        word_before = self._word_before(mention)
        sentence_distance = self.sentence_ids[pronoun.start] - self.sentence_ids[mention.start]
        token_distance = pronoun.start - mention.start

        salience = -sentence_distance - _TOKEN_DISTANCE_PENALTY * token_distance
        if word_before in _PRECEDES_A_SUBJECT:
            salience += _SUBJECT_BONUS
        if mention.kind == "pronoun":
            salience += _PRONOUN_BONUS
        if entity.gender is not None:
            salience += _KNOWN_GENDER_BONUS
        if word_before in DETERMINERS and not entity.is_named:
            salience -= _COMMON_NOUN_PENALTY
        if self._is_quoted(mention) != self._is_quoted(pronoun):
            salience -= _QUOTATION_BOUNDARY_PENALTY
        return salience

    def _word_before(self, mention: Mention) -> str:
        return self.words[mention.start - 1] if mention.start else "."

    def _is_quoted(self, mention: Mention) -> bool:
        return self.quotation_ids[mention.start] != _NARRATION


def _sentence_ids(words: Sequence[str]) -> list[int]:
    ids = []
    sentence = 0
    for word in words:
        ids.append(sentence)
        if word in SENTENCE_ENDS:
            sentence += 1
    return ids


def _quotation_ids(words: Sequence[str]) -> list[int]:
    """A number of its own for each quotation's words."""
    ids = []
    num_quotation_marks = 0
    for word in words:
        is_quoted = num_quotation_marks % 2 == 1
        ids.append(num_quotation_marks if is_quoted else _NARRATION)
        if word == '"':
            num_quotation_marks += 1
    return ids
