"""Find the names, nouns and pronouns of an English text by rule, with no tagger and no list of names."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from .words import DETERMINERS, SENTENCE_ENDS, fold, is_content_word, singular, word_set

Gender = Literal["male", "female", "neuter", "plural"]

_GENDERED_WORDS: dict[Gender, str] = {
    "male": """mr mr. sir lord king prince duke father dad daddy papa son brother uncle nephew husband grandfather
        grandpa man boy gentleman lad guy master monsieur""",
    "female": """mrs mrs. ms ms. miss lady madam queen princess duchess mother mom mum mama mamma daughter sister aunt
        niece wife grandmother grandma woman girl maid mistress widow governess""",
}
GENDER_OF_NOUN = {word: gender for gender, words in _GENDERED_WORDS.items() for word in words.split()}
_PRONOUNS: dict[Gender | Literal["speaker", "hearer", "speakers"], str] = {
    "male": "he him his himself",
    "female": "she her hers herself",
    "neuter": "it its itself",
    "plural": "they them their theirs themselves",
    "speaker": "i me my mine myself",
    "speakers": "we us our ours ourselves",
    "hearer": "you your yours yourself thee thou thy",
}
CLASS_OF_PRONOUN = {word: kind for kind, words in _PRONOUNS.items() for word in words.split()}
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


class Mention(NamedTuple):
    start: int
    end: int
    kind: Literal["name", "noun", "pronoun"]


def find_mentions(tokens: Sequence[str]) -> list[Mention]:
    """A word that is once plainly a name or a noun is taken as one wherever it stands, in any case and number."""
    words = [fold(token) for token in tokens]
    nouns = {singular(words[head]) for head in _noun_heads(words)}
    cased = any(token[0].isupper() for token in tokens)
    names = _capitalised_names(tokens, words, nouns) if cased else _uncased_names(words, nouns)
    mentions: list[Mention] = []
    for index, word in enumerate(words):
        if word in CLASS_OF_PRONOUN:
            mentions.append(Mention(index, index + 1, "pronoun"))
        elif word in names and not (tokens[index].islower() and cased and singular(word) in nouns):
            continues = mentions and mentions[-1].kind == "name" and mentions[-1].end == index
            start = (
                mentions.pop().start if continues and tokens[index][0].isupper() == cased and word[0] != "@" else index
            )
            mentions.append(Mention(start, index + 1, "name"))
        elif singular(word) in nouns:
            mentions.append(Mention(index, index + 1, "noun"))
    return mentions


def may_be_noun(word: str) -> bool:
    looks_inflected = len(word) > 4 and word.endswith(("ed", "ly")) and not word.endswith(("eed", "ily", "lly"))
    return is_content_word(word) and word not in _COMMON_VERBS and not looks_inflected


def _noun_heads(words: Sequence[str]) -> Iterator[int]:
    """The last word of each short run after a determiner."""
    for index, word in enumerate(words):
        if word in DETERMINERS:
            end = index + 1
            while end < min(len(words), index + 4) and may_be_noun(words[end]):
                end += 1
            if end > index + 1:
                yield end - 1


def _capitalised_names(tokens: Sequence[str], words: Sequence[str], nouns: set[str]) -> set[str]:
    names = set()
    for index, (token, word) in enumerate(zip(tokens, words, strict=True)):
        if is_content_word(word) and not token.islower():
            opens_clause = index == 0 or words[index - 1] in _CLAUSE_STARTS
            doubtful = word in _COMMON_VERBS or singular(word) in nouns or (word.endswith("ly") and len(word) > 6)
            if not (opens_clause and doubtful):
                names.add(word)
    return names


def _uncased_names(words: Sequence[str], nouns: set[str]) -> set[str]:
    """Without capitals, a name shows by where it stands: as a subject, an owner, a speaker or one spoken to."""
    names = set()
    for before, word, after in zip([".", *words], words, [*words[1:], "."], strict=False):
        if word.startswith("@entity"):
            names.add(word)
        elif may_be_noun(word) and singular(word) not in nouns:
            acts = after in _COMMON_VERBS or after.endswith("ed") or after in ("'s", "was", "had", "did")
            addressed = before in (",", '"') and after in (",", ".", "?", "!")
            if acts or addressed or before in SPEECH_VERBS or before in GENDER_OF_NOUN:
                names.add(word)
    return names
