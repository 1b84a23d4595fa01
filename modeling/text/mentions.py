"""Find the names, nouns and pronouns of an English text by rule, with no tagger and no list of names."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from .words import DETERMINERS, ENTITY_MARKER, SENTENCE_ENDS, Span, fold, is_content_word, singular, word_set


def _class_of_each_word(words_by_class: Mapping[str, str]) -> dict[str, str]:
    classes = {}
    for word_class, words in words_by_class.items():
        classes.update(dict.fromkeys(words.split(), word_class))
    return classes


GENDER_OF_NOUN = _class_of_each_word(
    {
        "male": """mr mr. sir lord king prince duke father dad daddy papa son brother uncle nephew husband grandfather
            grandpa man boy gentleman lad guy master monsieur""",
        "female": """mrs mrs. ms ms. miss lady madam queen princess duchess mother mom mum mama mamma daughter sister
            aunt niece wife grandmother grandma woman girl maid mistress widow governess""",
    }
)
CLASS_OF_PRONOUN = _class_of_each_word(
    {
        "male": "he him his himself",
        "female": "she her hers herself",
        "neuter": "it its itself",
        "plural": "they them their theirs themselves",
        "speaker": "i me my mine myself",
        "speakers": "we us our ours ourselves",
        "hearer": "you your yours yourself thee thou thy",
    }
)
SPEECH_VERBS = word_set("""
    said says asked asks replied answered whispered cried shouted called muttered murmured added continued exclaimed
    remarked returned observed demanded snapped yelled thought
""")
# A run of words after a determiner ends at one of these, as it does at a word in -ed or -ly.
_COMMON_VERBS = SPEECH_VERBS | word_set("""
    went came got took gave made saw knew told felt left kept held stood sat ran fell found put began brought became
    heard lay met spoke shook threw drew grew led lost meant sent spent caught broke rose wore wrote bought go come
    get take give make see know tell feel keep hold think say want need look seem try find ask mean fit goes comes
    gets takes gives makes sees knows tells feels seems looks fits gone seen known taken given going
""")
_CLAUSE_STARTS = SENTENCE_ENDS | {'"', "'", ":", "--", "—", "(", "_"}
_FOLLOWS_A_SUBJECT_OR_OWNER = _COMMON_VERBS | {"'s", "was", "had", "did"}

_INFLECTED_ENDINGS = ("ed", "ly")
_NOUN_ENDINGS = ("eed", "ily", "lly")  # seed, family, belly
_LONGEST_UNINFLECTED = 4  # bed, shed, fly
_LONGEST_NAME_IN_LY = 6  # Emily and Shelly are names, where Suddenly is not.
_LONGEST_NOUN_PHRASE = 3  # Words after the determiner, as in "the old stone bridge".


class Mention(NamedTuple):
    """Tokens that refer to something. `end` is exclusive."""

    start: int
    end: int
    kind: Literal["name", "noun", "pronoun"]


def find_mentions(tokens: Sequence[str]) -> list[Mention]:
    """The mentions in a text, in order.

    A word that is once plainly a name or a noun is taken as one wherever it stands, in any case and number.

    Example:
        >>> [mention.kind for mention in find_mentions("Ada Byron lost her pen".split())]
        ['name', 'pronoun', 'noun']
    """
    words = [fold(token) for token in tokens]
    nouns = {singular(noun) for noun in _nouns_after_determiners(words)}
    is_cased = any(token[0].isupper() for token in tokens)
    names = _capitalised_names(tokens, words, nouns) if is_cased else _uncased_names(words, nouns)

    mentions: list[Mention] = []
    for index, (token, word) in enumerate(zip(tokens, words, strict=True)):
        is_noun = singular(word) in nouns
        # A text may have both "Rose" and "the rose".
        is_plainly_noun = is_noun and is_cased and token.islower()
        if word in CLASS_OF_PRONOUN:
            mentions.append(Mention(index, index + 1, "pronoun"))
        elif word in names and not is_plainly_noun:
            start = index
            may_continue_name = token[0].isupper() == is_cased and not word.startswith(ENTITY_MARKER)
            if may_continue_name and mentions and mentions[-1].kind == "name" and mentions[-1].end == index:
                start = mentions.pop().start
            mentions.append(Mention(start, index + 1, "name"))
        elif is_noun:
            mentions.append(Mention(index, index + 1, "noun"))
    return mentions


def link_equal_words(tokens: Sequence[str]) -> list[list[Span]]:
    """The linker of `linker="exact"`, which gives a chain to each distinct word that is not a function word."""
    chains: dict[str, list[Span]] = {}
    for index, token in enumerate(tokens):
        word = fold(token)
        if is_content_word(word):
            chains.setdefault(word, []).append((index, index + 1))
    return list(chains.values())


def may_be_noun(word: str) -> bool:
    """Whether a folded word is a content word that looks like neither a verb nor an adverb."""
    if not is_content_word(word) or word in _COMMON_VERBS:
        return False
    has_inflected_ending = word.endswith(_INFLECTED_ENDINGS) and not word.endswith(_NOUN_ENDINGS)
    return not has_inflected_ending or len(word) <= _LONGEST_UNINFLECTED


def _nouns_after_determiners(words: Sequence[str]) -> Iterator[str]:
    """The head of each noun phrase, which is its last word."""
    for index, word in enumerate(words):
        if word not in DETERMINERS:
            continue
        head = None
        for following in words[index + 1 : index + 1 + _LONGEST_NOUN_PHRASE]:
            if not may_be_noun(following):
                break
            head = following
        if head is not None:
            yield head


def _capitalised_names(tokens: Sequence[str], words: Sequence[str], nouns: set[str]) -> set[str]:
    """Capitalised words, but for those that may owe their capital to opening a clause."""
    names = set()
    for index, (token, word) in enumerate(zip(tokens, words, strict=True)):
        if token.islower() or not is_content_word(word):
            continue
        opens_clause = index == 0 or words[index - 1] in _CLAUSE_STARTS
        is_adverb = word.endswith("ly") and len(word) > _LONGEST_NAME_IN_LY
        is_ordinary_word = is_adverb or word in _COMMON_VERBS or singular(word) in nouns
        if not (opens_clause and is_ordinary_word):
            names.add(word)
    return names


def _uncased_names(words: Sequence[str], nouns: set[str]) -> set[str]:
    """Without capitals, a name shows by where it stands."""
    names = set()
    framed_words = [".", *words, "."]
    for index, word in enumerate(words):
        if word.startswith(ENTITY_MARKER):
            names.add(word)
        elif may_be_noun(word) and singular(word) not in nouns:
            before, _, after = framed_words[index : index + 3]
            if _is_place_of_a_name(before, after):
                names.add(word)
    return names


def _is_place_of_a_name(before: str, after: str) -> bool:
    is_subject_or_owner = after in _FOLLOWS_A_SUBJECT_OR_OWNER or after.endswith("ed")
    is_spoken_to = before in (",", '"') and after in (",", ".", "?", "!")
    is_speaker = before in SPEECH_VERBS
    follows_title = before in GENDER_OF_NOUN
    return is_subject_or_owner or is_spoken_to or is_speaker or follows_title
