"""Whether a text is in a language that a reader does not know."""

from collections.abc import Callable, Sequence
from functools import cache

import regex

# A text is foreign if the known languages have less than this probability given its words, and given its common words.
MAX_PROBABILITY_OF_WORDS = 0.005
MAX_PROBABILITY_OF_COMMON_WORDS = 0.05
SAMPLE_CHARACTERS = 600  # A long text is judged by this many from each of its start, its middle and its end.

_NOT_A_LANGUAGE = "zxx"
_LANGUAGE_NAMES = {
    "ar": "Arabic", "bg": "Bulgarian", "bn": "Bengali", "ca": "Catalan", "cs": "Czech", "da": "Danish", "de": "German",
    "el": "Greek", "en": "English", "es": "Spanish", "fa": "Persian", "fi": "Finnish", "fr": "French", "he": "Hebrew",
    "hi": "Hindi", "hr": "Croatian", "hu": "Hungarian", "id": "Indonesian", "it": "Italian", "ja": "Japanese",
    "ko": "Korean", "nl": "Dutch", "no": "Norwegian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian",
    "ru": "Russian", "sk": "Slovak", "sv": "Swedish", "sw": "Swahili", "ta": "Tamil", "th": "Thai", "tl": "Tagalog",
    "tr": "Turkish", "uk": "Ukrainian", "ur": "Urdu", "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip
_TWO_LETTER_CODES = {
    "amh": "am", "ara": "ar", "ben": "bn", "bul": "bg", "cat": "ca", "chi": "zh", "dan": "da", "deu": "de", "dut": "nl",
    "ell": "el", "eng": "en", "fin": "fi", "fra": "fr", "fre": "fr", "ger": "de", "gre": "el", "guj": "gu", "hin": "hi",
    "hye": "hy", "ita": "it", "jpn": "ja", "kan": "kn", "kaz": "kk", "mal": "ml", "mar": "mr", "mya": "my", "nld": "nl",
    "pan": "pa", "pol": "pl", "por": "pt", "rus": "ru", "slk": "sk", "spa": "es", "tam": "ta", "tel": "te", "ukr": "uk",
    "zho": "zh",
}  # fmt: skip
# Frequent in English and in no other language, unlike "is", "was", "in" or "of".
_ENGLISH_WORDS = frozenset({
    "the", "and", "with", "that", "this", "it", "she", "his", "you", "they", "their", "were", "have", "been", "from",
    "where", "what", "who", "which", "when", "how", "did", "does", "not", "would",
})  # fmt: skip

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_TOKEN = regex.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")  # Two letters stand for a word that has no spaces.
_PLAIN_WORD = regex.compile(r"\p{P}*([\p{L}\p{M}]+(?:['’-][\p{L}\p{M}]+)*)\p{P}*")
_FIELD_END = regex.compile(r"[,;:] |[\n\t|、，：]")
_NAME_PARTICLES = regex.compile(
    r"(?<=\p{Lu}\p{L}+) (?:(?:van|von|de[lnr]?|della|l[ao]s?|d[ao]s?|di|du|al|el|bin|ibn) )+(?=\p{Lu})"
)


def unknown_language(text: str, known_languages: Sequence[str]) -> str | None:
    """Name the language of a text that is surely in none of the known ones.

    Names, numbers, paths and code are no evidence, so a text of those alone passes, as does one too short to tell.

    Args:
        text: Any text.
        known_languages: Two-letter ISO 639 codes. With none, every text passes.

    Returns:
        The language's English name (for a rare one, its code), or None if the text may be in a known language.

    Example:
        >>> unknown_language("Het raam staat open. Noor doet het dicht.", ["en"])
        'Dutch'
        >>> unknown_language("张敏 closed the window.", ["en"]) is None
        True
    """
    code = unknown_language_code(text, known_languages)
    return None if code is None else language_name(code)


def unknown_language_code(text: str, known_languages: Sequence[str]) -> str | None:
    """The ISO 639 code of the language that `unknown_language` names, as `known_languages` takes it."""
    if not known_languages:
        return None
    known = {primary_language(code) for code in known_languages}
    words, common_words = _words_of_prose(_sample(text))
    if not words or ("en" in known and _is_plainly_english(words)):
        return None

    probabilities = _probabilities(words)
    if not known <= probabilities.keys():  # The identifier would take such a language for another.
        return None
    if sum(probabilities[code] for code in known) >= MAX_PROBABILITY_OF_WORDS:
        return None
    probabilities_without_names = _probabilities(common_words)
    if sum(probabilities_without_names[code] for code in known) >= MAX_PROBABILITY_OF_COMMON_WORDS:
        return None
    return _likeliest_language(probabilities)


def primary_language(tag: str) -> str:
    """The two-letter code in a language's tag: "de" for "de-DE", "DE_at" and "deu"."""
    code = tag.replace("_", "-").partition("-")[0].lower()
    return _TWO_LETTER_CODES.get(code, code)


def language_name(tag: str) -> str:
    """The English name of a widely used language, and the code of any other."""
    code = primary_language(tag)
    return _LANGUAGE_NAMES.get(code, f"the language {code!r}")


def _sample(text: str) -> str:
    if len(text) <= 3 * SAMPLE_CHARACTERS:
        return text
    starts = (0, (len(text) - SAMPLE_CHARACTERS) // 2, len(text) - SAMPLE_CHARACTERS)
    return "\n".join(text[start : start + SAMPLE_CHARACTERS] for start in starts)


def _words_of_prose(text: str) -> tuple[list[str], list[str]]:
    """The text's words, and those of them that are no names. Both are empty unless much of the text is such words."""
    is_set_in_capitals = text.isupper() and len(text.split()) > 6  # A shorter one is as likely a row of acronyms.
    tokens = _tokens_of_phrases(text.lower() if is_set_in_capitals else text)
    words = [match[1] for token in tokens if (match := _PLAIN_WORD.fullmatch(token))]
    cased_words = [word for word in words if word.lower() != word.upper()]
    caseless_words = [word for word in words if word.lower() == word.upper()]
    common_words = [word for word in cased_words if word.islower()]

    # In a script without capitals, such as Chinese or Arabic, words are names if common words stand among them.
    if len(caseless_words) > 4 * len(common_words):
        words = common_words = caseless_words
    else:
        words = cased_words
    if len(common_words) < max(2, len(tokens) / 3):
        return [], []
    return words, common_words


def _tokens_of_phrases(text: str) -> list[str]:
    """Labels, cells and items of one or two words are left out, as is the "van der" of a name."""
    tokens = []
    for field in _FIELD_END.split(_NAME_PARTICLES.sub(" ", text)):
        field_tokens = [token for token in _TOKEN.findall(field) if any(map(str.isalnum, token))]
        if len(field_tokens) > 2 or field.rstrip().endswith(tuple(".!?。！？")):
            tokens += field_tokens
    return tokens


def _is_plainly_english(words: Sequence[str]) -> bool:
    """Most English text passes here, and so never waits for the identifier to load."""
    return 15 * sum(word.lower() in _ENGLISH_WORDS for word in words) >= len(words)


def _probabilities(words: Sequence[str]) -> dict[str, float]:
    return dict(_language_ranker()(" ".join(words)))


def _likeliest_language(probabilities: dict[str, float]) -> str | None:
    """A few words fit a small language as well as its large neighbour, which is far more often met."""
    code = max(probabilities, key=lambda code: probabilities[code] * (10 if code in _LANGUAGE_NAMES else 1))
    return None if code == _NOT_A_LANGUAGE else code


@cache
def _language_ranker() -> Callable[[str], list[tuple[str, float]]]:
    try:
        from py3langid.langid import MODEL_FILE, LanguageIdentifier
    except ImportError as error:
        raise ImportError("this reader checks the language of its input: pip install py3langid") from error
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    return lambda text: list(identifier.rank(text))
