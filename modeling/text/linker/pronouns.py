"""Link "he", "she", "it" and "they": a small network ranks their antecedents, and grammar rules some out."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, get_args

import numpy as np

from ..mentions import CLASS_OF_PRONOUN
from ..words import word_set
from .lexicon import (
    FEMALE,
    FEMALE_NAME_ENDINGS,
    FORMS_OF_BE,
    MALE,
    NEUTER,
    OBJECT_PRONOUNS,
    PLACE_ENDINGS,
    PLURAL,
    WEATHER_AND_TIME,
)
from .phrases import Category, Entity, Kind, Phrase, TaggedText
from .speakers import Quotation
from .tagger import PARTS_OF_SPEECH, Array, softmax

PRONOUN_CLASSES = (MALE, FEMALE, NEUTER, PLURAL)
NUM_EARLIER = 18  # The candidates before a pronoun. A fixed number keeps the linker linear.
NUM_LATER = 2  # And those after it in its sentence, as in "When she woke, Ilka rang".
NO_CANDIDATE = -1

_CUE_WORDS = """
    . , ; : " ( ) -- 's and but or that who which when while after before as because if of to in at on with by for from
    near than the a is was were had has said he him his himself she her herself it its itself they them their
    themselves named called born married
""".split()
_CUE_IDS = {word: len(PARTS_OF_SPEECH) + index for index, word in enumerate(_CUE_WORDS)}
_PART_IDS = {part_of_speech: index for index, part_of_speech in enumerate(PARTS_OF_SPEECH)}
_NUM_WORD_CLASSES = len(_PART_IDS) + len(_CUE_IDS)
_KINDS = get_args(Kind)
_CATEGORIES = get_args(Category)
_GENDERS = (None, *PRONOUN_CLASSES)

# The number of values of each feature. Every value has a row of the stored embeddings, in this order.
_PHRASE_FEATURES = {
    "word_before": _NUM_WORD_CLASSES,
    "second_word_before": _NUM_WORD_CLASSES,
    "first_word": _NUM_WORD_CLASSES,
    "word_after": _NUM_WORD_CLASSES,
    "second_word_after": _NUM_WORD_CLASSES,
    "kind_and_category": len(_KINDS) * len(_CATEGORIES),
    "length": 4,
    "mentions_so_far": 6,
    "mentions_in_all": 6,
    "place_in_sentence": 4,
    "is_quoted_or_bracketed": 4,
    "ending": 4,
    "precedes_weather": 2,
}
_PAIR_FEATURES = {
    "rank": NUM_EARLIER + NUM_LATER,
    "sentences_between": 6,
    "tokens_between": 10,
    "subjects_between": 5,
    "verbs_between": 5,
    "commas_between": 4,
    "quotations": 5,
    "agreement": len(PRONOUN_CLASSES) * 5,
    "same_role": 2,
    "is_latest_of_entity": 2,
}
NUM_PHRASE_VALUES = sum(_PHRASE_FEATURES.values())
NUM_PAIR_VALUES = sum(_PAIR_FEATURES.values())
_COUNT_STEPS = np.array([1, 2, 3, 5, 9])
_DISTANCE_STEPS = np.array([1, 2, 4, 7, 11, 17, 28, 50, 100])
_PRONOUNS_AT_ONCE = 256
_NEGLIGIBLE_PROBABILITY = 1e-4  # A candidate less likely than this is not looked at.
_LONGEST_CLAUSE = 8  # Phrases between an object and its subject.
_VERB_GROUP = ("verb", "participle", "auxiliary", "adverb")
_LEADS_TO_WEATHER = FORMS_OF_BE | word_set("""
    had has would will n't not began begins started starts stopped kept got gets getting grew growing to still already
    now very too so nearly almost
""")


class Pairs(NamedTuple):
    """Some pronouns with their candidates. Both are indices of phrases."""

    pronouns: Array  # [pronouns]
    candidates: Array  # [pronouns, candidates], padded with NO_CANDIDATE
    feature_ids: Array  # [pronouns, candidates, features]


class RankerFeatures:
    """Made when the names and the nouns have their entities, and the pronouns have none yet.

    Attributes:
        phrase_ids: [phrases, features], the values of each phrase's features.
        phrase_tags: [phrases, tags], the tagger's probabilities at each head, and their mean over its entity.
    """

    def __init__(self, text: TaggedText, phrases: list[Phrase], quotations: list[Quotation]) -> None:
        self.text = text
        self.phrases = phrases
        self.starts = np.array([phrase.start for phrase in phrases])
        self.heads = np.array([phrase.end - 1 for phrase in phrases])
        self.sentence_ids = np.array(text.sentence_ids)[self.heads]
        self.classes = [self._pronoun_class(phrase) for phrase in phrases]
        self.quotation_ids = self._quotation_ids(quotations)

        entity_ids: dict[object, int] = {}
        owners = [phrase if phrase.kind == "pronoun" else phrase.entity for phrase in phrases]
        self.entity_ids = np.array([entity_ids.setdefault(owner, len(entity_ids)) for owner in owners])
        self.phrase_ids = self._phrase_ids()
        self.phrase_tags = self._phrase_tags()

    def pairs(self) -> Iterator[Pairs]:
        """The pronouns in order, a few hundred at a time."""
        pronouns, candidates = self._candidates()
        parts_of_speech = np.array(self.text.parts_of_speech)
        counts = np.column_stack(
            [
                np.isin(np.array(self.text.roles), ("subject", "main_subject")),
                (parts_of_speech == "verb") | (parts_of_speech == "auxiliary"),
                [word == "," for word in self.text.words],
            ]
        ).cumsum(0)[self.heads]
        genders = np.array([self._gender_ids(index) for index in range(len(self.phrases))])
        roles = np.array([self.text.roles[head].removeprefix("main_") for head in self.heads.tolist()])
        for start in range(0, len(pronouns), _PRONOUNS_AT_ONCE):
            rows = slice(start, start + _PRONOUNS_AT_ONCE)
            feature_ids = self._pair_ids(pronouns[rows, None], candidates[rows], counts, genders, roles)
            yield Pairs(pronouns[rows], candidates[rows], feature_ids)

    def _pronoun_class(self, phrase: Phrase) -> str | None:
        return CLASS_OF_PRONOUN[self.text.words[phrase.start]] if phrase.kind == "pronoun" else None

    def _quotation_ids(self, quotations: list[Quotation]) -> Array:
        """0 in narration, and otherwise a number for each quotation."""
        num_marks = np.searchsorted([mark for quotation in quotations for mark in quotation], self.heads)
        ids: Array = num_marks * (num_marks % 2)
        return ids

    def _phrase_ids(self) -> Array:
        text = self.text
        word_classes = [_CUE_IDS["."]] * 2
        for word, part_of_speech in zip(text.words, text.parts_of_speech, strict=True):
            word_classes.append(_CUE_IDS.get(word, _PART_IDS[part_of_speech]))
        padded_classes = np.array(word_classes + word_classes[:2])
        bracket_depths = np.cumsum([(word == "(") - (word == ")") for word in text.words])

        counts: dict[int, int] = {}
        rows = []
        for phrase, entity_id in zip(self.phrases, self.entity_ids.tolist(), strict=True):
            counts[entity_id] = counts.get(entity_id, 0) + 1
            category = "unknown" if phrase.kind == "pronoun" else phrase.entity.category
            kind_and_category = _KINDS.index(phrase.kind) * len(_CATEGORIES) + _CATEGORIES.index(category)
            precedes_weather = not WEATHER_AND_TIME.isdisjoint(text.words[phrase.end : phrase.end + 4])
            rows.append((kind_and_category, counts[entity_id], self._ending(phrase), precedes_weather))
        kinds_and_categories, mentions_so_far, endings, precede_weather = np.array(rows).T

        first_of_sentence = np.searchsorted(self.sentence_ids, self.sentence_ids)
        columns = {
            "word_before": padded_classes[self.starts + 1],
            "second_word_before": padded_classes[self.starts],
            "first_word": padded_classes[self.starts + 2],
            "word_after": padded_classes[self.heads + 3],
            "second_word_after": padded_classes[self.heads + 4],
            "kind_and_category": kinds_and_categories,
            "length": np.minimum(self.heads - self.starts, 3),
            "mentions_so_far": _COUNT_STEPS.searchsorted(mentions_so_far),
            "mentions_in_all": _COUNT_STEPS.searchsorted(np.bincount(self.entity_ids)[self.entity_ids]),
            "place_in_sentence": np.clip(np.arange(len(rows)) - first_of_sentence, 0, 3),
            "is_quoted_or_bracketed": 2 * (self.quotation_ids > 0) + (bracket_depths[self.heads] > 0),
            "ending": endings,
            "precedes_weather": precede_weather,
        }
        return _embedding_rows(columns, _PHRASE_FEATURES)

    def _ending(self, phrase: Phrase) -> int:
        """What the spelling suggests: 1 a place, 2 a woman, 3 a common word."""
        if phrase.kind != "name":
            return 3 * (self.text.words[phrase.end - 1] in self.text.common_words)
        first_mention = phrase.entity.phrases[0]
        first_word = self.text.words[first_mention.start]
        if first_mention.end - first_mention.start == 1 and first_word.endswith(PLACE_ENDINGS):
            return 1
        if self.text.words[first_mention.end - 1] in self.text.common_words:
            return 3
        return 2 if first_word.endswith(FEMALE_NAME_ENDINGS) else 0

    def _phrase_tags(self) -> Array:
        at_heads = self.text.probabilities[self.heads]
        sums = np.zeros((self.entity_ids.max() + 1, at_heads.shape[1]), np.float32)
        np.add.at(sums, self.entity_ids, at_heads)
        means = sums / np.bincount(self.entity_ids)[:, None].astype(np.float32)
        return np.concatenate([at_heads, means[self.entity_ids]], axis=1)

    def _gender_ids(self, index: int) -> tuple[int, int]:
        """The certain gender, and the likely one."""
        phrase = self.phrases[index]
        if phrase.kind == "pronoun":
            pronoun_class = self.classes[index]
            return _GENDERS.index(pronoun_class) if pronoun_class in _GENDERS else 0, 0
        return _GENDERS.index(phrase.entity.gender), _GENDERS.index(phrase.entity.likely_gender)

    def _candidates(self) -> tuple[Array, Array]:
        pronouns = np.array([index for index, each in enumerate(self.classes) if each in PRONOUN_CLASSES], int)
        candidates = np.full((len(pronouns), NUM_EARLIER + NUM_LATER), NO_CANDIDATE)
        is_pronoun = np.array([each is not None for each in self.classes])
        offsets = np.concatenate([-1 - np.arange(NUM_EARLIER), 1 + np.arange(NUM_LATER)])
        for pronoun_class in {self.classes[index] for index in pronouns.tolist()}:
            agreeing = []
            for index, phrase in enumerate(self.phrases):
                own_class = self.classes[index]
                if own_class == pronoun_class or (own_class is None and _may_take(phrase, pronoun_class)):
                    agreeing.append(index)
            rows = np.array([self.classes[index] == pronoun_class for index in pronouns.tolist()])
            places = np.searchsorted(agreeing, pronouns[rows])[:, None] + offsets
            found = np.array(agreeing)[places.clip(0, len(agreeing) - 1)]
            is_same_sentence = self.sentence_ids[found] == self.sentence_ids[pronouns[rows], None]
            is_allowed = (offsets < 0) | (is_same_sentence & ~is_pronoun[found])
            candidates[rows] = np.where(is_allowed & (places >= 0) & (places < len(agreeing)), found, NO_CANDIDATE)
        return pronouns, candidates

    def _pair_ids(self, pronouns: Array, candidates: Array, counts: Array, genders: Array, roles: Array) -> Array:
        """`pronouns` is [pronouns, 1]. The last three are for each phrase."""
        between = np.abs(counts[pronouns] - counts[candidates])
        subjects_between, verbs_between, commas_between = between.transpose(2, 0, 1)
        is_quoted = self.quotation_ids > 0
        quotations = 2 * is_quoted[pronouns] + is_quoted[candidates]
        quotations += (quotations == 3) & (self.quotation_ids[pronouns] == self.quotation_ids[candidates])

        pronoun_genders = genders[pronouns, 0]
        likely_genders = genders[candidates, 1]
        agreement = np.where(likely_genders == 0, 0, np.where(likely_genders == pronoun_genders, 1, 2))
        agreement = np.where(genders[candidates, 0] == pronoun_genders, 3, agreement)

        entity_ids = self.entity_ids[candidates]
        has_later_mention = np.tril(entity_ids[:, :, None] == entity_ids[:, None], k=-1).any(-1)
        columns = {
            "rank": np.broadcast_to(np.arange(candidates.shape[1]), candidates.shape),
            "sentences_between": np.minimum(np.abs(self.sentence_ids[pronouns] - self.sentence_ids[candidates]), 5),
            "tokens_between": _DISTANCE_STEPS.searchsorted(np.abs(self.heads[pronouns] - self.heads[candidates])),
            "subjects_between": np.minimum(subjects_between, 4),
            "verbs_between": np.minimum(verbs_between, 4),
            "commas_between": np.minimum(commas_between, 3),
            "quotations": quotations,
            "agreement": (pronoun_genders - 1) * 5 + agreement,
            "same_role": roles[pronouns] == roles[candidates],
            "is_latest_of_entity": ~has_later_mention,
        }
        return _embedding_rows(columns, _PAIR_FEATURES)


def _embedding_rows(columns: Mapping[str, Array], num_values: Mapping[str, int]) -> Array:
    """[..., features]: for each feature's value, its row in the one table that all these features share."""
    first_rows = np.cumsum([0, *num_values.values()])[:-1]
    rows: Array = np.stack([columns[name] for name in num_values], axis=-1) + first_rows
    return rows


def _may_take(phrase: Phrase, pronoun_class: str | None) -> bool:
    """Whether a name, a noun phrase or a group could be meant by such a pronoun."""
    entity = phrase.entity
    if entity.gender is not None:
        return entity.gender == pronoun_class
    if pronoun_class == PLURAL:
        return entity.category in ("collective", "organisation")
    if pronoun_class == NEUTER:
        return entity.category not in ("person", "time")
    is_first_name = entity.category == "time" and entity.likely_gender is not None
    return entity.category in ("person", "animal", "unknown") or is_first_name


def rank_antecedents(features: RankerFeatures, pairs: Pairs, weights: Mapping[str, Array]) -> Array:
    """[pronouns, candidates + 1]: the probability of each candidate, and last that of none."""
    first = int(pairs.candidates[pairs.candidates != NO_CANDIDATE].min(initial=pairs.pronouns[0]))
    phrases = slice(first, max(pairs.candidates.max(), pairs.pronouns[-1]) + 1)
    phrase_states = weights["phrase_features"][features.phrase_ids[phrases]].sum(1)
    phrase_states = np.maximum(phrase_states + features.phrase_tags[phrases] @ weights["phrase_tags"], 0)

    pronoun_states = phrase_states[pairs.pronouns - first]
    hidden_states = (phrase_states @ weights["as_candidate"])[(pairs.candidates - first).clip(0)]
    hidden_states += (pronoun_states @ weights["as_pronoun"])[:, None]
    for feature_ids in np.moveaxis(pairs.feature_ids, -1, 0):
        hidden_states += weights["pair_features"][feature_ids]
    logits = np.maximum(hidden_states, 0) @ weights["score"]
    logits[pairs.candidates == NO_CANDIDATE] = -np.inf
    return softmax(np.column_stack([logits, pronoun_states @ weights["no_antecedent"]]))


def link_pronouns(features: RankerFeatures, weights: Mapping[str, Array]) -> None:
    """Give each pronoun, in order, to the entity whose mentions together are likeliest."""
    for pairs in features.pairs():
        probabilities = rank_antecedents(features, pairs, weights).tolist()
        for row, index in enumerate(pairs.pronouns.tolist()):
            _link_pronoun(features.text, features.phrases, index, pairs.candidates[row].tolist(), probabilities[row])


def _link_pronoun(
    text: TaggedText, phrases: list[Phrase], index: int, candidates: list[int], probabilities: list[float]
) -> None:
    """The last of the probabilities is that of a new entity."""
    pronoun = phrases[index]
    gender = CLASS_OF_PRONOUN[text.words[pronoun.start]]
    subject = _subject_acting_on(text, phrases, index)
    scores = {Entity("thing" if gender == NEUTER else "person"): probabilities[-1]}
    if not _speaks_of_weather(text, pronoun):
        for candidate, probability in zip(candidates, probabilities, strict=False):
            if probability < _NEGLIGIBLE_PROBABILITY:
                continue
            entity = phrases[candidate].entity
            if entity is not subject and (entity.gender in (None, gender) or gender == PLURAL):
                scores[entity] = scores.get(entity, 0) + probability

    entity = max(scores, key=scores.__getitem__)
    if gender != PLURAL:  # A firm may be both "it" and "they".
        entity.gender = gender
    pronoun.join(entity)


def _subject_acting_on(text: TaggedText, phrases: list[Phrase], index: int) -> Entity | None:
    """Who the pronoun cannot be: in "Ilka thanked her", Ilka would be "herself"."""
    position = phrases[index].start
    if text.words[position] not in OBJECT_PRONOUNS or text.parts_of_speech[position] == "possessive":
        return None
    verb = position - 1 - (text.word(position - 1) in ("to", "at", "for"))
    if text.part_of_speech(verb) not in ("verb", "participle"):
        return None
    while verb > position - _LONGEST_CLAUSE and (text.part_of_speech(verb) in _VERB_GROUP or text.word(verb) == "to"):
        verb -= 1

    shares_subject = text.word(verb) in ("and", "but")  # "The masons cut stones and stacked them."
    for phrase in reversed(phrases[max(0, index - _LONGEST_CLAUSE) : index]):
        if text.sentence_ids[phrase.start] != text.sentence_ids[position]:
            break
        is_the_subject = text.is_subject(phrase) if shares_subject else phrase.end - 1 == verb
        if is_the_subject:
            is_of_third_person = phrase.kind != "pronoun" or hasattr(phrase, "entity")
            return phrase.entity if is_of_third_person else None
    return None


def _speaks_of_weather(text: TaggedText, pronoun: Phrase) -> bool:
    """As in "it had started to rain"."""
    if text.words[pronoun.start] != "it" or not text.is_subject(pronoun):
        return False
    position = pronoun.end
    while position < pronoun.end + _LONGEST_CLAUSE and text.word(position) in _LEADS_TO_WEATHER:
        position += 1
    word = text.word(position)
    return word in WEATHER_AND_TIME or (word in ("rain", "snow") and position > pronoun.end)
