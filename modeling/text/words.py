"""Words with their offsets, and the closed classes of English words that the rule-based finders lean on."""

import unicodedata
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import regex

PLACEHOLDER = "@placeholder"  # The gap in a cloze query.
ENTITY_MARKER = "@entity"  # The CNN corpus hides each name behind this and a number.

Span = tuple[int, int]  # The first of some tokens, and the one after their last.

_CACHED_WORDS = 65_536  # Enough for nearly all the words of a corpus.

_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{M}+")
# Unicode does not take these apart into a letter and an accent.
_PLAIN_LETTERS = str.maketrans("øØłŁđĐðÐħĦı", "oOlLdDdDhHi") | str.maketrans({"æ": "ae", "Æ": "Ae", "œ": "oe"})

_WORD = regex.compile(
    r"""
    [A-Za-z]++(?=[ ,]) | [,()]                   # most words, without trying all that follows
    | @placeholder | @entity\d+
    | (?i:n['’]t|['’](?:s|d|m|ll|re|ve))\b       # clitics, so that "Mary's" and "Mary" share a word
    | (?i:mrs?|ms|dr|st|prof)\.                  # titles, whose full stop ends no sentence
    | [\p{Han}\p{Hiragana}]\p{M}*                # scripts without spaces
    | \d+(?:[.,:]\d+)+                           # 3.14, 1,000 and 12:30
    | \w+?(?=(?i:n['’]t)\b)                      # the "do" of "don't"
    | [\w--[\p{Han}\p{Hiragana}]]+               # any other word, through its soft hyphens and the like
      (?: \p{Cf}++ [\w--[\p{Han}\p{Hiragana}\p{Line_Break=Complex_Context}]]+ )*
    | `` | '' | \.\.\. | --                      # marks of several characters
    | (?![\s\p{Cf}])\X                           # any other visible character, with its accents
    """,
    regex.VERBOSE | regex.V1,
)
_WRITTEN_WORD = regex.compile(
    r"""
    (?(DEFINE)
        (?<letter> [\w--[\p{Han}\p{Hiragana}\p{Line_Break=Complex_Context}]] )  # not of a script without spaces
        (?<letters> (?&letter) (?: \p{Cf}*+ (?&letter) )*+ )                    # with soft hyphens and the like
        (?<name> [\p{Han}\p{Hiragana}\p{Katakana}ー]{2,6}+ (?!\w) )
        (?<joint>
            [-‐‑‒/⁄\\&@·]                        # twenty-five, 15/03/2024, AT&T
            | ['’´](?!(?i:s|d|m|ll|re|ve)\b)     # O'Brien, though "Ana's" may be answered with "Ana"
            | (?<=\d)[,:^×](?=\d)                # 1,000 and 12:30
            | (?<=\b\d{1,3})–(?=\d) | –(?=\d\d–\d)  # 2–3 and 2031–04–09, but either year of 1921–1988 may be asked for
            | (?<=\d)[\u00a0\u2009\u202f](?=\d{3}\b)  # thousands, set apart by a space that does not break
            | (?<=\d[eE]|:\d\d)\+(?=\d)          # 1e+6, and a time's zone
            | \.(?!\p{Lu}\p{Ll})                 # 3.14 and notes.txt, but not a sentence that lacks its space
        )
    )
    (?:[A-Za-z]++://|www\.)[^\s<>"]*[\w/]        # an address on the web
    | (?&letters)(?:[-+.'](?&letters))*+@(?&letters)(?:[-.](?&letters))*+  # an e-mail address
    | (?<=[a-z][ ]) (?&name) | (?<!\w) (?&name) (?=[ ][a-z])  # a Chinese or Japanese name among Latin words
    | (?:\p{L}\.){2,}+(?!\w)                     # U.S. and p.m.
    | (?: (?<![\w\p{Pd}.)%]) (?: [-+−–±]?\p{Sc}?[-−]?\.?(?=\d) | [@\#] ) | \p{Lu}{1,3}\p{Sc}(?=\d) )?  # -12, US$5
      (?&letters) (?: \p{Cf}*+ (?&joint) \p{Cf}*+ (?&letters) )*+
      (?: (?<=\d)(?:[%‰\p{Sc}]|°[CF]?) | (?:\+\+?|\#)(?!\w) )?  # 40%, 21°C and C++
    | \X                                         # any other character, with its accents
    """,
    regex.VERBOSE | regex.V1,
)
_LONGEST_WRITTEN_WORD = 256  # Characters. This bounds the search in text that has no spaces.
_INVISIBLE = regex.compile(r"[\p{Cf}--\p{Join_Control}]", regex.V1)  # Joiners are part of Persian and Indic spelling.
_STRAIGHT_QUOTES = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"'})
_TREEBANK_QUOTES = ("``", "''")


def word_set(text: str) -> frozenset[str]:
    """The words of a text that is only a list of them."""
    return frozenset(text.split())


DETERMINERS = word_set("a an the his her its their my your our another each every these those this")
MONTHS = word_set("january february march april may june july august september october november december")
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
_REGULAR_PLURALS = {"ies": "y", "lves": "lf", "aves": "af", "xes": "x", "hes": "h", "sses": "ss", "s": ""}
_SINGULAR_ENDINGS = ("ss", "us", "is")  # glass, virus, crisis
_SHORTEST_PLURAL = 4  # "gas", "has" and "yes" are no plurals.
_NAMES_LIKE_FUNCTION_WORDS = ("Will", "May")


class Word(NamedTuple):
    """A word or a punctuation mark, with its character offsets. `end` is exclusive."""

    text: str
    start: int
    end: int


def split_words(text: str, limit: int | None = None) -> list[Word]:
    """The words and punctuation marks of a text, or the first `limit` of them.

    Example:
        >>> [word.text for word in split_words("Ana's dog didn't bark.")]
        ['Ana', "'s", 'dog', 'did', "n't", 'bark', '.']
    """
    matches = islice(_WORD.finditer(text), limit)
    return [Word(match[0], *match.span()) for match in matches]


def widen_to_words(text: str, start: int, end: int) -> tuple[int, int]:
    """The shortest span around `text[start:end]` that cuts no written word, number, date or address.

    Example:
        >>> widen_to_words("It opens on 2031-04-09.", 17, 19)
        (12, 22)
    """
    if start >= end:
        return start, end
    return _written_word_at(text, start)[0], _written_word_at(text, end - 1)[1]


def _written_word_at(text: str, index: int) -> tuple[int, int]:
    earliest = max(0, index - _LONGEST_WRITTEN_WORD)
    last_space = max(earliest, text.rfind(" ", earliest, index))
    words = _WRITTEN_WORD.finditer(text, last_space, index + _LONGEST_WRITTEN_WORD)
    return next((word.span() for word in words if word.end() > index), (index, index + 1))


def as_displayed(text: str) -> str:
    """What a person reads: the text with its accents composed, and without soft hyphens or other invisible marks."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text) or text)


def fold_text(text: str) -> str:
    """One spelling in any case, with composed or decomposed accents, and with curly or straight quotes."""
    if text.isascii():
        return text.lower()
    composed = unicodedata.normalize("NFKC", as_displayed(text))
    return composed.casefold().translate(_STRAIGHT_QUOTES)


@lru_cache(maxsize=_CACHED_WORDS)
def fold(word: str) -> str:
    """`fold_text` for a single word, which may also be a quotation mark as the Penn Treebank writes it."""
    if word in _TREEBANK_QUOTES:
        return '"'
    return fold_text(word)


def without_accents(text: str) -> str:
    """Latin letters as people type them on a keyboard that has no others.

    Example:
        >>> without_accents("Søren Brânză")
        'Soren Branza'
    """
    if text.isascii():
        return text
    bare: str = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return bare.translate(_PLAIN_LETTERS)


def folded_words(text: str) -> list[str]:
    """The words of a text, each folded, for comparing texts."""
    return [fold(word) for word in _WORD.findall(text)]


@lru_cache(maxsize=_CACHED_WORDS)
def singular(word: str) -> str:
    """A folded noun's singular, by rule. A word that looks singular comes back as it is."""
    if word in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[word]
    if len(word) < _SHORTEST_PLURAL or word.endswith(_SINGULAR_ENDINGS):
        return word
    for plural_ending, singular_ending in _REGULAR_PLURALS.items():
        if word.endswith(plural_ending):
            return word.removesuffix(plural_ending) + singular_ending
    return word


def is_content_word(folded: str) -> bool:
    """Whether a folded word is neither a function word, a number nor punctuation."""
    if folded in FUNCTION_WORDS:
        return False
    return folded[:1].isalpha() or folded.startswith(ENTITY_MARKER)


def is_name(word: str) -> bool:
    """Whether a word, as it was written, is capitalised and could be a name."""
    if not word[:1].isupper():
        return False
    return is_content_word(fold(word)) or word in _NAMES_LIKE_FUNCTION_WORDS
