"""Text that is set in capitals, written again as prose would be. Otherwise each of its words would pass for a name."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..words import PLACEHOLDER, SENTENCE_ENDS, fold, is_content_word
from .lexicon import FIRST_NAMES, ORGANISATION_WORDS, PLACE_CLOSERS, TITLES
from .tagger import Tagger

_FEWEST_WORDS_INSIDE_PROSE = 4  # Fewer, as in "BANK OF GHANA", are likelier to be a name.
# The tagger may take a rare past tense for a name. "Mildred" and "Mohammed" are names all the same.
_LONG_PAST_TENSE = re.compile(r"\w{5,}(?<!m)(?<![df]r)ed")


def in_ordinary_case(tokens: Sequence[str], tagger: Tagger) -> list[str]:
    """The tokens, with prose in capitals in lower case but for its names and the starts of its sentences.

    A few words in capitals inside other prose may be a name or acronyms, so only a verb among them is changed.
    """
    spans = list(_spans_in_capitals(tokens))
    if not spans:
        return list(tokens)
    lowered = list(tokens)
    for span in spans:
        lowered[span.start : span.stop] = [tokens[position].lower() for position in span]
    parts_of_speech = tagger(lowered).parts_of_speech

    recased = list(tokens)
    for span in spans:
        is_prose = _is_prose(tokens, span)
        for position in span:
            word = lowered[position]
            is_word = word[:1].isalpha() or word.startswith(("'", "’"))
            is_gap = not tokens[position].strip("X")
            if is_word and not is_gap and (is_prose or parts_of_speech[position] == "verb"):
                is_name = word == "i" or _is_name(fold(word), parts_of_speech[position], tagger)
                is_name = is_name or (position > 0 and _closes_name(lowered, parts_of_speech, position))
                recased[position] = word.capitalize() if is_name or _opens_sentence(tokens, position) else word
    return recased


def _spans_in_capitals(tokens: Sequence[str]) -> Iterator[range]:
    """The spans of two or more words in capitals that have no other word between them."""
    for is_in_capitals, group in groupby(range(len(tokens)), key=lambda index: _has_no_lower_case(tokens[index])):
        words = [position for position in group if tokens[position].isupper()] if is_in_capitals else []
        if len(words) > 1:
            yield range(words[0], words[-1] + 1)


def _has_no_lower_case(token: str) -> bool:
    return token == token.upper() or token == PLACEHOLDER


def _is_prose(tokens: Sequence[str], span: range) -> bool:
    """A whole sentence is, and so is a clause with a function word. Initials and a list of acronyms are not."""
    words = [tokens[position] for position in span if len(tokens[position]) > 1 and tokens[position].isupper()]
    has_function_word = not all(is_content_word(fold(word)) for word in words)
    if has_function_word and len(words) >= _FEWEST_WORDS_INSIDE_PROSE:
        return True
    rest = (tokens[position] for position in range(span.stop, len(tokens)))
    following = next((token for token in rest if token in SENTENCE_ENDS or token[:1].isalpha()), ".")
    spans_sentences = not SENTENCE_ENDS.isdisjoint(tokens[span.start : span.stop])
    return len(words) > 1 and _opens_sentence(tokens, span.start) and (following in SENTENCE_ENDS or spans_sentences)


def _opens_sentence(tokens: Sequence[str], position: int) -> bool:
    for index in reversed(range(position)):
        if tokens[index] in SENTENCE_ENDS or tokens[index] == ":":
            return True
        if tokens[index][:1].isalnum():
            return False
    return True


def _closes_name(words: Sequence[str], parts_of_speech: Sequence[str], position: int) -> bool:
    """As "county" does in "kerry county", where the tagger sees a common noun."""
    is_closer = words[position] in PLACE_CLOSERS or words[position] in ORGANISATION_WORDS
    return is_closer and parts_of_speech[position - 1] == "name" and parts_of_speech[position] != "verb"


def _is_name(word: str, part_of_speech: str, tagger: Tagger) -> bool:
    if not is_content_word(word):
        return False
    if word in FIRST_NAMES:
        return word not in tagger.common_words or part_of_speech != "verb"
    if _LONG_PAST_TENSE.fullmatch(word):
        return False
    return part_of_speech == "name" or (word in TITLES and word.endswith("."))
