"""Rule-based coreference for English: names and their short forms, repeated nouns, and pronouns by agreement."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from .mentions import CLASS_OF_PRONOUN, GENDER_OF_NOUN, Mention, find_mentions
from .words import DETERMINERS, SENTENCE_ENDS, fold, is_content_word, singular

Span = tuple[int, int]

RECENT_MENTIONS = 30  # how far back a pronoun looks, which also keeps the linker linear in the text's length
_SUBJECT_FOLLOWS = SENTENCE_ENDS | {'"', ",", ";", "and", "but", "that", "when", "as", "then", "if", "while"}


@dataclass(eq=False)
class _Entity:
    gender: str | None = None
    is_named: bool = False
    spans: list[Span] = field(default_factory=list)


def link_by_rules(tokens: Sequence[str]) -> list[list[Span]]:
    """Chains of token spans, one for each entity, including those mentioned once."""
    return _Linker(tokens).link()


def link_equal_words(tokens: Sequence[str]) -> list[list[Span]]:
    """The baseline: a chain for each distinct word, other than function words."""
    chains: dict[str, list[Span]] = {}
    for index, word in enumerate(map(fold, tokens)):
        if is_content_word(word):
            chains.setdefault(word, []).append((index, index + 1))
    return list(chains.values())


class _Linker:
    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens, self.words = tokens, [fold(token) for token in tokens]
        self.by_key: dict[object, _Entity] = {}
        self.recent: deque[tuple[Mention, _Entity]] = deque(maxlen=RECENT_MENTIONS)
        self.sentence_of: list[int] = []
        self.quote_of: list[int] = []  # 0 in narration, and a number of its own for each quotation
        sentence = marks = 0
        for word in self.words:
            self.sentence_of.append(sentence)
            self.quote_of.append(marks if marks % 2 else 0)
            sentence += word in SENTENCE_ENDS
            marks += word == '"'

    def link(self) -> list[list[Span]]:
        entities: dict[_Entity, None] = {}
        resolvers = {"name": self._name, "noun": self._noun, "pronoun": self._pronoun}
        for mention in find_mentions(self.tokens):
            entity = resolvers[mention.kind](mention)
            entity.spans.append((mention.start, mention.end))
            entities[entity] = None
            self.recent.append((mention, entity))
        return [entity.spans for entity in entities]

    def _name(self, mention: Mention) -> _Entity:
        words = self.words[mention.start : mention.end]
        gender = GENDER_OF_NOUN.get(words[0])
        bare = tuple(words[1:] if gender and len(words) > 1 else words)
        # "Mr. Bennet" and "Mrs. Bennet" are two people, and "Emma" is "Emma Woodhouse".
        keys = [(gender, bare), *([(None, bare[:1]), (None, bare[-1:])] if len(bare) > 1 or gender else [])]
        for key in keys[:1] if len(bare) > 1 and (None, bare[:1]) not in self.by_key else keys:
            known = self.by_key.get(key)
            if known and (key == keys[0] or not gender or known.gender in (None, gender)):
                entity = known
                break
        else:
            after_article = mention.start > 0 and self.words[mention.start - 1] in ("the", "in", "at")
            entity = _Entity("neuter" if after_article and not gender else None, is_named=True)
        entity.gender = gender or entity.gender
        for key in keys:
            self.by_key.setdefault(key, entity)
        return entity

    def _noun(self, mention: Mention) -> _Entity:
        word = self.words[mention.start]
        gender = "plural" if singular(word) != word else GENDER_OF_NOUN.get(word, "neuter")
        return self.by_key.setdefault(singular(word), _Entity(gender))

    def _pronoun(self, mention: Mention) -> _Entity:
        kind = CLASS_OF_PRONOUN[self.words[mention.start]]
        if kind in ("speaker", "speakers", "hearer"):
            return self.by_key.setdefault((kind, self.quote_of[mention.start]), _Entity(kind))
        agreeing = [
            (self._salience(mention, earlier, entity), entity)
            for earlier, entity in self.recent
            if entity.gender == kind or (entity.gender is None and (kind != "neuter"))
            if kind != "plural" or entity.gender == kind or self._is_conjoined(earlier)
        ]
        if not agreeing:
            return _Entity(kind)
        entity = max(agreeing, key=lambda scored: scored[0])[1]
        if kind != "plural":
            entity.gender = kind
        return entity

    def _is_conjoined(self, mention: Mention) -> bool:
        return mention.kind == "name" and mention.start > 1 and self.words[mention.start - 1] == "and"

    def _salience(self, pronoun: Mention, earlier: Mention, entity: _Entity) -> float:
        """Near mentions win, then subjects, pronouns and entities whose gender is already known."""
        before = self.words[earlier.start - 1] if earlier.start else "."
        sentences_back = self.sentence_of[pronoun.start] - self.sentence_of[earlier.start]
        return (
            -1.0 * sentences_back
            - 0.01 * (pronoun.start - earlier.start)
            + 0.5 * (before in _SUBJECT_FOLLOWS)
            + 0.4 * (earlier.kind == "pronoun")
            + 0.3 * (entity.gender is not None)
            - 0.5 * (before in DETERMINERS and not entity.is_named)
            - 1.0 * (bool(self.quote_of[earlier.start]) != bool(self.quote_of[pronoun.start]))
        )
