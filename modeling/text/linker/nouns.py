"""Which noun phrases are the same: "a red key" and "the key" are, and "a red key" and "a blue key" are not."""

from collections import defaultdict, deque
from dataclasses import dataclass

from ..mentions import CLASS_OF_PRONOUN
from ..words import singular, word_set
from .lexicon import (
    ANIMAL_NOUNS,
    COLLECTIVE_NOUNS,
    DEFINITE_DETERMINERS,
    FEMALE,
    FEMALE_NOUNS,
    FIRM_NOUNS,
    FORMS_OF_BE,
    INDEFINITE_DETERMINERS,
    MALE,
    MALE_NOUNS,
    PERSON_NOUNS,
    PLACE_NOUNS,
    PLURAL,
    POSSESSIVE_PRONOUNS,
    THINGS_LIKE_PERSONS,
    UNSPECIFIC_NOUNS,
)
from .phrases import Category, Entity, Phrase, TaggedText

_OF_A_NOUN = 8  # The entities remembered for each noun, which keeps the work linear.
_NEARBY = 100  # Tokens. "Her hand" or a bare "milk" means the same only this near.
_AGENT_ENDINGS = ("er", "or", "ist", "ian", "man", "ant", "ent", "ee", "smith", "wright", "ess")
_SAME_IN_THE_PLURAL = word_set("sheep deer fish")
_MARKS_ANOTHER = word_set("other second third next different")
_ENDS_AN_APPOSITION = word_set(", . ; ) who of from at in")


@dataclass(slots=True)
class _Description:
    noun: str  # In the singular.
    is_plural: bool
    determiner: str  # "definite", "indefinite", "possessive" or "bare"
    modifiers: frozenset[str]
    owner: str | None
    complement: str | None  # The "chocolates" of "the box of chocolates".


@dataclass(slots=True, eq=False)
class _Referent:
    entity: Entity
    description: _Description
    position: int


class NounLinker:
    """Gives each noun phrase, in order, to the latest entity that it fits, or to a new one."""

    def __init__(self, text: TaggedText) -> None:
        self.text = text
        self.referents: defaultdict[tuple[str, bool], deque[_Referent]] = defaultdict(lambda: deque(maxlen=_OF_A_NOUN))
        self.classes: dict[str, _Referent] = {}

    def link(self, phrase: Phrase, names: list[Phrase]) -> None:
        """`names` stand beside the phrase, and one may be that of the same entity."""
        description = self._describe(phrase)
        referents = self.referents[description.noun, description.is_plural]
        category, gender = _category_and_gender(description)

        for name_before in names:
            if name_before.start < phrase.start and self.text.word(name_before.end) in FORMS_OF_BE - {"'s"}:
                _learn_from_predicate(name_before.entity, description)
        name = next((name for name in names if self._is_apposition(phrase, name, description, category)), None)
        if name is not None:
            referent = _Referent(name.entity, description, phrase.start)
            name.entity.gender = name.entity.gender or gender
            if name.entity.category == "unknown" and category in ("person", "animal"):
                name.entity.category = category
        else:
            referent = self._find(phrase, description) or _Referent(Entity(category, gender), description, 0)
        phrase.join(referent.entity)

        referent.position = phrase.start
        if description.modifiers - referent.description.modifiers or description.owner:
            referent.description = description
        if referent in referents:
            referents.remove(referent)
        referents.appendleft(referent)
        if self._names_a_class(phrase, description):
            self.classes[description.noun] = referent

    def _describe(self, phrase: Phrase) -> _Description:
        text = self.text
        *modifiers, head = text.words[phrase.start : phrase.end]
        before = text.word(phrase.start - 1)
        determiner = "bare"
        owner = None
        if modifiers and modifiers[0] in DEFINITE_DETERMINERS:
            determiner = "definite"
            del modifiers[0]
        elif modifiers and (modifiers[0] in INDEFINITE_DETERMINERS or text.parts_of_speech[phrase.start] == "number"):
            determiner = "indefinite"
            del modifiers[0]
        elif before in POSSESSIVE_PRONOUNS:
            determiner = "possessive"
            owner = CLASS_OF_PRONOUN[before]
        elif text.part_of_speech(phrase.start - 1) == "possessive":
            determiner = "possessive"
            owner = text.word(phrase.start - 2)

        complement = None
        if text.word(phrase.end) == "of":
            has_determiner = text.part_of_speech(phrase.end + 1) in ("determiner", "possessive")
            complement = text.word(phrase.end + 1 + has_determiner)
        noun = singular(head)
        is_plural = noun != head and (text.parts_of_speech[phrase.end - 1] != "noun" or noun in text.common_words)
        return _Description(noun if is_plural else head, is_plural, determiner, frozenset(modifiers), owner, complement)

    def _find(self, phrase: Phrase, description: _Description) -> _Referent | None:
        if description.noun in UNSPECIFIC_NOUNS and self.text.words[phrase.start] != "this":
            return None
        of_class = self.classes.get(description.noun)
        if of_class and self._names_a_class(phrase, description) and phrase.start - of_class.position < _NEARBY:
            return of_class
        # "Who has a key?" asks after a key that is known.
        if description.determiner == "indefinite" and not self.text.is_in_question(phrase.start):
            return None

        for referent in self.referents[description.noun, description.is_plural]:
            is_lasting = description.determiner == "definite" or referent.entity.category == "person"
            is_near = phrase.start - referent.position < _NEARBY
            if (is_near or (is_lasting and description.determiner != "bare")) and _fits(description, referent):
                return referent
        return None

    def _names_a_class(self, phrase: Phrase, description: _Description) -> bool:
        """Both do in "Mice fear wolves. Quill is a mouse."."""
        if description.modifiers or description.complement:
            return False
        if description.determiner == "indefinite":
            return self.text.word(phrase.start - 1) in FORMS_OF_BE and self.text.word(phrase.start - 2) != "there"
        return description.determiner == "bare" and (description.is_plural or description.noun in _SAME_IN_THE_PLURAL)

    def _is_apposition(self, phrase: Phrase, name: Phrase, description: _Description, category: Category) -> bool:
        """As in "Odile Varnek, the mason, ..." or "her cousin Luis"."""
        text = self.text
        if description.is_plural or name.entity.category == "time":
            return False
        is_animate = category in ("person", "animal")
        if phrase.end == name.start or text.words[phrase.end : name.start] in (["named"], ["called"]):
            return is_animate
        if is_animate and name.entity.category in ("place", "organisation"):
            return False
        if name.entity.category == "person" and category not in ("person", "animal", "unknown"):
            return False

        first, second = (name, phrase) if name.start < phrase.start else (phrase, name)
        if text.word(first.end) != "," or text.word(second.end) not in _ENDS_AN_APPOSITION:
            return False
        if description.determiner == "bare" or text.word(first.start - 1) in (",", "of"):
            return False
        is_list = text.word(second.end + 1) in ("and", "or") and text.roles[second.end - 1] != "apposition"
        return not is_list and (text.roles[second.end - 1] == "apposition" or is_animate)


def _category_and_gender(description: _Description) -> tuple[Category, str | None]:
    noun = description.noun
    category: Category = "thing"
    if noun in PERSON_NOUNS:
        category = "person"
    elif noun in ANIMAL_NOUNS:
        category = "animal"
    elif noun in COLLECTIVE_NOUNS:
        category = "collective"
    elif noun in UNSPECIFIC_NOUNS:
        category = "time"
    elif noun.endswith(_AGENT_ENDINGS) and noun not in THINGS_LIKE_PERSONS:
        category = "unknown"

    if description.is_plural:
        return category, PLURAL
    if noun in MALE_NOUNS:
        return category, MALE
    return category, FEMALE if noun in FEMALE_NOUNS else None


def _learn_from_predicate(entity: Entity, description: _Description) -> None:
    """A name's kind may show only in what is said of it, as in "Dunmere is a port"."""
    if entity.category != "unknown":
        return
    if description.noun in PLACE_NOUNS:
        entity.category = "place"
    elif description.noun in FIRM_NOUNS:
        entity.category = "organisation"
    elif description.noun in PERSON_NOUNS and not description.is_plural:
        entity.category, entity.gender = _category_and_gender(description)


def _fits(description: _Description, referent: _Referent) -> bool:
    known = referent.description
    # "A box of matches" may become "the box". Beside "the box of matches", that is another.
    may_drop_complement = description.complement is None and known.determiner != "definite"
    if description.complement != known.complement and not may_drop_complement:
        return False
    # "Ilka's key" may become "her key", and never "Bram's key".
    may_be_same_owner = description.owner in (MALE, FEMALE) and known.owner not in CLASS_OF_PRONOUN.values()
    if description.owner and known.owner and description.owner != known.owner and not may_be_same_owner:
        return False
    if description.modifiers <= known.modifiers:
        return True
    # "A key" may become "the little key".
    return known.determiner == "indefinite" and not known.modifiers and not description.modifiers & _MARKS_ANOTHER
