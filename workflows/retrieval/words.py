"""Search by words: what the index holds of a passage, and how a query is matched with it by tantivy's BM25."""

import re
import unicodedata

import regex
from tantivy import Filter, Occur, Query, SchemaBuilder, TextAnalyzerBuilder, Tokenizer

from ..documents.passages import subject_of_title

# Beside a weight of 1 for a word. Chosen on HotpotQA's training split.
WEIGHTS = {"title word": 0.25, "whole subject": 1.0}

_LONGEST_SUBJECT = 8  # Words.
_LONGEST_WORD = 130  # Bytes, enough for a SHA-512. Anything longer is an encoded blob.
_UNSPACED_SCRIPT = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_MAY_BE_UNSPACED = re.compile("[\u0e00-\u1fff\u2e80-\U0010ffff]")  # Far quicker to look for.
_SURROGATE = re.compile(r"[\ud800-\udfff]")

# The analyzer cuts these into pieces, and drops their signs: KX-200, ISO 9001, v1.2.3, 1,000, C++ and C#.
_CODE = re.compile(r"\b(?:[A-Z]{2,5} (?=\d))?[^\W_]++(?:(?:[-‐–_./:]|,(?=\d{3}\b))[^\W_]++)*+(?:\+\+|[+#](?!\w))?")
_SIGN_OF_A_CODE = re.compile(r"[\d+#]\S*")
_LONGEST_PREFIX = 5  # Letters, such as those of ISO.
_BEFORE_A_VERSION = re.compile(r"^[vV](?=\d+\.\d)")
_AS_ONE_WORD = str.maketrans({".": "dot", "+": "plus", "#": "sharp"} | dict.fromkeys(" -‐–_/:,", ""))

ANALYZER_NAME = "words"
ANALYZER = (
    TextAnalyzerBuilder(Tokenizer.simple())
    .filter(Filter.remove_long(_LONGEST_WORD))
    .filter(Filter.lowercase())
    .filter(Filter.ascii_fold())
    .filter(Filter.stemmer("english"))
    .build()
)

SCHEMA = (
    SchemaBuilder()
    .add_text_field("body", tokenizer_name=ANALYZER_NAME, index_option="freq")
    .add_text_field("title", tokenizer_name=ANALYZER_NAME, index_option="freq")
    .add_text_field("subject", tokenizer_name="raw", index_option="basic")
    .add_text_field("file", stored=True, tokenizer_name="raw", index_option="basic")
    .add_integer_field("key", fast=True)  # That of its vector.
    .add_integer_field("file_size", fast=True)  # In passages.
    .add_bytes_field("content", stored=True)
    .build()
)

# These are in most passages, so they cost the most time and tell the least.
_STOP_WORDS = frozenset(
    ANALYZER.analyze(
        """a an and are as at be been by did do does for from had has have he her his how in is it its of on or s she
        that the their they this to was were what when where which who whom whose why with"""
    )
)


def searchable_fields(title: str, title_and_text: str) -> dict[str, str]:
    title = _normalized(title)
    body = _normalized(title_and_text)
    return {
        "body": " ".join([body, *codes_in(body)]),
        "title": title,
        "subject": " ".join(ANALYZER.analyze(subject_of_title(title))),
    }


def build_query(text: str, weights: dict[str, float]) -> Query:
    """Match any of the text's words, and prefer passages whose subject the text names.

    The text is never parsed, so no character in a question is an operator.
    """
    text = _normalized(text)
    words = ANALYZER.analyze(text)
    content_words = [word for word in words if word not in _STOP_WORDS] or words
    content_words = content_words + ANALYZER.analyze(" ".join(codes_in(text)))
    clauses = []
    for word in dict.fromkeys(content_words):
        clauses.append(Query.term_query(SCHEMA, "body", word, index_option="freq"))
        in_title = Query.term_query(SCHEMA, "title", word, index_option="freq")
        clauses.append(Query.boost_query(in_title, weights["title word"]))
    for phrase in _phrases(words):
        is_subject = Query.term_query(SCHEMA, "subject", phrase, index_option="basic")
        clauses.append(Query.boost_query(is_subject, weights["whole subject"]))
    return Query.boolean_query([(Occur.Should, clause) for clause in clauses])


def codes_in(text: str) -> list[str]:
    """Each code, version and number as one word, which is the same however it is punctuated.

    Example:
        >>> codes_in("The KX-200 costs 1,000 and runs v1.2 of C++.")
        ['KX200', '1000', '1dot2', 'Cplusplus']
    """
    found: list[str] = []
    end = 0
    for sign in _SIGN_OF_A_CODE.finditer(text):  # The whole pattern would be slow on the prose between them.
        space = text.rfind(" ", end, sign.start())
        found += _CODE.findall(text, max(end, space - _LONGEST_PREFIX), sign.end())
        end = sign.end()
    codes = [code for code in found if not code.isalnum() and _SIGN_OF_A_CODE.search(code)]
    return [_BEFORE_A_VERSION.sub("", code).translate(_AS_ONE_WORD) for code in codes]


def without_surrogates(text: str) -> str:
    """They stand for bytes that could not be decoded, and no tokenizer takes them."""
    return _SURROGATE.sub(" ", text)


def _phrases(words: list[str]) -> list[str]:
    """Every run of words that could be a title's subject."""
    phrases = []
    for start in range(len(words)):
        for end in range(start + 1, min(len(words), start + _LONGEST_SUBJECT) + 1):
            if not _STOP_WORDS.issuperset(words[start:end]):
                phrases.append(" ".join(words[start:end]))
    return list(dict.fromkeys(phrases))


def _normalized(text: str) -> str:
    if text.isascii():
        return text
    composed = unicodedata.normalize("NFKC", without_surrogates(text))  # The analyzer takes off composed accents only.
    if not _MAY_BE_UNSPACED.search(composed):
        return composed
    return str(_UNSPACED_SCRIPT.sub(r" \g<0> ", composed))  # Such scripts are matched a character at a time.
