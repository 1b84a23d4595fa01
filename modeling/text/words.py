"""Words with their offsets, and the closed classes of English words that the rule-based finders lean on."""

import unicodedata
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import regex

PLACEHOLDER = "@placeholder"

_WORD = regex.compile(
    r"""
    [A-Za-z]++(?=[ ,]) | [,()]                   # most words, without trying all that follows
    | @placeholder | @entity\d+
    | (?i:n['’]t|['’](?:s|d|m|ll|re|ve))\b       # clitics, so that "Mary's" and "Mary" share a word
    | (?i:mrs?|ms|dr|st|prof)\.
    | [\p{Han}\p{Hiragana}]\p{M}*                # scripts without spaces
    | \d+(?:[.,:]\d+)+
    | \w+?(?=(?i:n['’]t)\b) | [\w--[\p{Han}\p{Hiragana}]]+
    | `` | '' | \.\.\. | -- | (?=\S)\X
    """,
    regex.VERBOSE | regex.V1,
)
_PLAIN_QUOTES = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"'})


class Word(NamedTuple):
    text: str
    start: int
    end: int


def split_words(text: str, limit: int | None = None) -> list[Word]:
    return [Word(match[0], *match.span()) for match in islice(_WORD.finditer(text), limit)]


def fold_text(text: str) -> str:
    """One spelling in any case, with composed or decomposed accents, and with curly or straight quotes."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).casefold().translate(_PLAIN_QUOTES)


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    return '"' if word in ("``", "''") else fold_text(word)


def folded_words(text: str) -> list[str]:
    return [fold(word) for word in _WORD.findall(text)]


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = word_set("a an the his her its their my your our another each every these those this")
FUNCTION_WORDS = DETERMINERS | word_set("""
    i me mine myself you yours yourself yourselves he him himself she hers herself it itself we us ours ourselves
    they them theirs themselves thee thou thy who whom whose which what when where why how whether whatever whoever
    that some any no none all both either neither few many much more most less least other others such several one
    someone something somebody anyone anything anybody everyone everything everybody nobody nothing
    about above across after against along among around as at before behind below beneath beside besides between
    beyond by despite down during except following for from in inside into like near of off on onto out outside over
    past per since through throughout till to toward towards under until up upon with within without
    and or but nor so yet because although though if unless while whereas than
    am is are was were be been being do does did done have has had having will would shall should can could may might
    must ca wo n't 's 'd 'm 'll 're 've not never ever always often sometimes again already also just only even still
    too very quite rather almost enough perhaps maybe indeed however therefore thus instead anyway else
    here there now then today tomorrow yesterday tonight soon later earlier afterwards meanwhile once finally next
    away back together well yes yeah oh ah hey okay ok please let
""")
SENTENCE_ENDS = word_set(". ! ? ...")

_IRREGULAR_PLURALS = {
    "men": "man", "women": "woman", "children": "child", "people": "person", "mice": "mouse", "geese": "goose",
    "feet": "foot", "teeth": "tooth", "oxen": "ox", "wives": "wife", "knives": "knife", "lives": "life",
}  # fmt: skip


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    if word in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[word]
    if len(word) < 4 or word.endswith(("ss", "us", "is")):
        return word
    for plural, ending in [("ies", "y"), ("lves", "lf"), ("aves", "af"), ("xes", "x"), ("hes", "h"), ("sses", "ss")]:
        if word.endswith(plural):
            return word.removesuffix(plural) + ending
    return word.removesuffix("s")


def is_content_word(folded: str) -> bool:
    return folded not in FUNCTION_WORDS and folded != PLACEHOLDER and (folded[:1].isalpha() or folded[:7] == "@entity")


def is_name(word: str) -> bool:
    """Any capitalised word that could be a name. Will and May are function words too."""
    return word[:1].isupper() and (is_content_word(fold(word)) or word in ("Will", "May"))
