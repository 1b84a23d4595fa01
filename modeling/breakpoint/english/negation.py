"""A negated proposition as the affirmative one that it denies. Only that one is read, so the two cannot disagree."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from ...text.mentions import SPEECH_VERBS
from ...text.words import folded_words, is_content_word, singular, word_set
from .verbs import AUXILIARIES, FORMS_OF_BE, FORMS_OF_DO, FORMS_OF_HAVE, past_tense, third_person

_CACHED_CLAIMS = 4096  # A tracker asks for the same ones at every sentence.

_NEGATIONS = word_set("not n't cannot never no none nobody nothing neither nor nowhere")
# With one of these, a negation may deny only a part: "Some tests did not pass" is no denial of "Some tests passed".
_OTHER_SCOPES = word_set("""
    and or but because although though if unless while until whether when where why how what who whom whose which that
    all every everyone everybody everything each both some someone somebody something several many much most few only
    even always usually often sometimes probably possibly perhaps maybe almost nearly either
""")
_REPORTING_VERBS = SPEECH_VERBS | word_set("""
    say think thinks believe believes believed know knows knew claim claims claimed hope hopes hoped fear fears feared
    wish wishes wished told tells report reports reported suspects suspected admits admitted confirms confirmed
""")
_INDEFINITE_ARTICLES = word_set("a an another one two three four five six seven eight nine ten half")
_MASS_NOUNS = word_set("""
    water food milk fuel petrol gas oil ice snow rain smoke blood money cash time work power electricity heating
    access data information evidence damage pain traffic luggage insurance permission space stock news progress
""")
# "Must not" and "may not" forbid or doubt, and so are no denials of "must" and "may".
_DENIABLE = "|".join(sorted(FORMS_OF_BE | FORMS_OF_HAVE | FORMS_OF_DO | {"can", "could", "will"}))

_CONTRACTIONS = {"cannot": "can not", "can't": "can not", "won't": "will not"}
_CONTRACTION = re.compile(r"\b(?:cannot|can't|won't)\b|n't\b")
_NEGATED_SUBJECT = re.compile(r"no(?:body|[ -]one|(?P<thing>thing)| (?P<noun>[a-z]+))\b(?P<rest> .+)", re.IGNORECASE)
_NEGATED_EXISTENCE = re.compile(r"(?P<start>.+ (?:is|are|was|were|has|have|had)) no (?!longer)(?P<noun>[a-z].*)")
_NEGATED_VERB = re.compile(
    rf"(?P<subject>.+?) (?:(?P<auxiliary>{_DENIABLE}) (?:(?:still )?not(?: yet)?|never|no longer)|no longer)"
    r" (?P<verb>\S+)(?P<rest>.*)"
)
_ONLY_UNDER_NEGATION = re.compile(r" (?:yet|any ?more|any longer|at all)$| ever\b")
_ANY = re.compile(r"\bany(?=(?:body|one|thing|where)?\b)")


class Claim(NamedTuple):
    """What the model is asked about a proposition, and whether the answer is to be turned round."""

    text: str
    is_negated: bool


@lru_cache(maxsize=_CACHED_CLAIMS)
def as_claim(proposition: str) -> Claim:
    """Take the negation out of a proposition, if it has just one and that surely denies the whole.

    Example:
        >>> as_claim("Ana didn't sign the form")
        Claim(text='Ana signed the form', is_negated=True)
        >>> as_claim("Some tests did not pass").is_negated
        False
    """
    text = " ".join(proposition.replace("’", "'").split()).removesuffix(".")
    text = _CONTRACTION.sub(lambda match: _CONTRACTIONS.get(match[0], " not"), text)
    affirmative = _affirmative(text) if _has_one_plain_negation(text) else None
    if affirmative is None:
        return Claim(re.sub(r"^([Ss])omebody\b", r"\1omeone", proposition), is_negated=False)
    return Claim(_ANY.sub("some", _ONLY_UNDER_NEGATION.sub("", affirmative)), is_negated=True)


def _has_one_plain_negation(text: str) -> bool:
    words = folded_words(text)
    places = [index for index, word in enumerate(words) if word in _NEGATIONS]
    if len(places) != 1 or not _OTHER_SCOPES.isdisjoint(words[1:]) or not {",", ";", ":", '"', "“"}.isdisjoint(words):
        return False
    if words[0] in _INDEFINITE_ARTICLES or words[0] in _OTHER_SCOPES - {"that"} or words[0][0].isdigit():
        return False
    before = words[: places[0]]
    return _REPORTING_VERBS.isdisjoint(before) and sum(word in AUXILIARIES for word in before) <= 1


def _affirmative(text: str) -> str | None:
    if match := _NEGATED_SUBJECT.fullmatch(text):
        subject = _indefinite(match["noun"]) if match["noun"] else "something" if match["thing"] else "someone"
        return (subject.capitalize() if text[0].isupper() else subject) + match["rest"]
    if match := _NEGATED_EXISTENCE.fullmatch(text):
        return f"{match['start']} {_indefinite(match['noun'])}"
    match = _NEGATED_VERB.fullmatch(text)
    if match is None:
        return None
    auxiliary, verb = match["auxiliary"], match["verb"]
    if auxiliary in FORMS_OF_DO:
        inflected = {"do": verb, "does": third_person(verb), "did": past_tense(verb)}[auxiliary]
        return f"{match['subject']} {inflected}{match['rest']}"
    return " ".join(filter(None, [match["subject"], auxiliary, verb])) + match["rest"]


def _indefinite(noun_phrase: str) -> str:
    """Such as "a backup" or "an error". A plural or a mass noun stands bare."""
    words = list(takewhile(is_content_word, folded_words(noun_phrase)))[:2]
    if any(singular(word) != word or word in _MASS_NOUNS for word in words):
        return noun_phrase
    return f"an {noun_phrase}" if noun_phrase[0] in "aeio" else f"a {noun_phrase}"
