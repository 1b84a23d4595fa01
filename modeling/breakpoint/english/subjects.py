"""Which sentences are about something else than a proposition: another identifier or party, or what usually happens.

An entailment model was taught that its two texts are about the same things, so it takes change 4388 for change 4410.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...text.words import folded_words, is_content_word, singular, word_set
from ..batch import Array
from .sums import changed_units, needs_a_sum
from .turns import Turn, in_third_person, reference_to, turns_read_at
from .verbs import AUXILIARIES, PAST_FORMS

# How far a sentence may change a belief.
FULLY = 0
ONLY_TO_END_IT = 1  # From true to false, as "I took the key" does to "Ana has the key" when another says it.
NOT_AT_ALL = 2
TO_UNKNOWN = 3  # It changes an amount, and only a sum would give the result.

_CODE = r"(?:[a-z]++[-_]?)?\d[a-z0-9]*+(?:[-_][a-z0-9]++)*+(?![\w%]|[.,:/]\d)"
_IDENTIFIER = re.compile(rf"(?:\b(?P<label>[a-z]+) (?:no\. |number )?)?#?(?<![\w.,:/$-])(?P<code>{_CODE})")
_SUBJECT = re.compile(rf"(?:the )?(?:[a-z]+ )??{_IDENTIFIER.pattern}(?P<predicate>.*)", re.DOTALL)
# One of these takes another's place, so that what is said of one bears on the other.
_SUCCESSIVE = word_set("version release revision build step stage phase round day week plan option")
_SOLE_ROLE = re.compile(r"\s(?:is|was) (?:now |still )?the ")  # If db-2 is the primary, db-1 no longer is.
_POINTS_BACK = word_set("it its he she they them this that")
_INCLUDES_OTHERS = word_set("all both every each other others rest except instead too also")
_HABITUAL = word_set("usually generally typically often sometimes occasionally tend tends")
_SIGNS_OF_AN_EVENT = PAST_FORMS | word_set("were been has have but now today")
_PAST_EVENT = re.compile(r"\b(?:was|were|(?:has|have|had) (?:been|\w+ed))\b")
_PASSIVE = re.compile(r" (?:(?:has|had) been|is|was) \w+(?:ed|en|id|nt|ld)\b")
_STATE_OF_MIND = re.compile(r" (?:has )?(?:want|prefer|like|wish|intend|cho+se|pick|accept|agree|decide)")


class Identifier(NamedTuple):
    """A code such as "a-771", with the singular noun before it, if there is one."""

    label: str | None
    code: str

    def is_rival_of(self, other: "Identifier") -> bool:
        """Whether it names another thing of the same kind. A short bare number may well be an amount."""
        has_same_shape = re.sub(r"\d", "0", self.code) == re.sub(r"\d", "0", other.code)
        is_telling = not self.code.isdecimal() or len(self.code) >= 4
        has_same_label = self.label is not None and self.label == other.label
        return self.code != other.code and (has_same_label or (has_same_shape and is_telling))


def bearings(story: Sequence[str], first: int, propositions: Sequence[str]) -> Array:
    """[T, P]: how far each of the story's sentences from `first` on may change the belief in each proposition.

    Example:
        >>> bearings(["Ticket 12 is closed.", "Ticket 21 is open."], 0, ["Ticket 12 is open"]).tolist()
        [[0], [2]]
    """
    claims = [proposition.lower().replace("’", "'") for proposition in propositions]
    subjects = [_subject_identifier(claim) for claim in claims]
    table = np.full((len(story) - first, len(claims)), FULLY, np.int8)
    for row, index in enumerate(range(first, len(story))):
        turns = turns_read_at(story, index)
        text = " ".join(turn.text for turn in turns).lower() if turns else story[index].lower()
        is_generality = _is_generality(text)
        units = changed_units(text)
        for column, (claim, subject) in enumerate(zip(claims, subjects, strict=True)):
            if subject and _names_only_a_rival(text, subject):
                table[row, column] = ONLY_TO_END_IT if _SOLE_ROLE.search(claim) else NOT_AT_ALL
            elif is_generality and _PAST_EVENT.search(claim):
                table[row, column] = NOT_AT_ALL
            elif turns and _is_of_the_other_party(turns, claim):
                table[row, column] = ONLY_TO_END_IT
            elif units and not _PAST_EVENT.search(claim) and needs_a_sum(text, units, claim):
                table[row, column] = TO_UNKNOWN
    return table


def _is_generality(sentence: str) -> bool:
    """Whether it says only what tends to happen, and so not that anything has happened."""
    words = folded_words(sentence)
    tells_of_an_event = any(word.endswith("ed") or word in _SIGNS_OF_AN_EVENT for word in words)
    return not _HABITUAL.isdisjoint(words) and not tells_of_an_event


def _is_of_the_other_party(turns: Sequence[Turn], claim: str) -> bool:
    """Whether the claim's subject is the speaker or the addressee, and the words are about the other of the two."""
    turn = turns[-1]
    if turn.addressee is None:
        return False
    speaker, addressee = (reference_to(name).lower() for name in (turn.speaker, turn.addressee))
    subject = re.match(rf"(?:{re.escape(speaker)}|{re.escape(addressee)})\b", claim)
    if subject is None:
        return False
    other = addressee if subject[0] == speaker else speaker
    predicate = claim[subject.end() :]
    if subject[0] == addressee and _STATE_OF_MIND.match(predicate):  # Only they can say what they want.
        return True
    words = " ".join(in_third_person(each.text, each) for each in turns).lower()
    if _mentions(words, subject[0]) or _PASSIVE.match(predicate) or _STATE_OF_MIND.match(predicate):
        return False
    return _mentions(words, f"{other}'s" if predicate.startswith("'s") else other)


def _mentions(text: str, words: str) -> bool:
    return re.search(rf"(?<![^\W_]){re.escape(words)}(?![^\W_])", text) is not None


def _identifier(match: re.Match[str]) -> Identifier:
    label = match["label"]
    return Identifier(singular(label) if label and is_content_word(label) else None, match["code"])


def _subject_identifier(proposition: str) -> Identifier | None:
    """In "Ana is in room 12" the number is a value, which a sentence about room 14 does change."""
    match = _SUBJECT.match(proposition)
    if match is None or not AUXILIARIES.isdisjoint(proposition[: match.start("code")].split()):
        return None
    subject = _identifier(match)
    is_amount = subject.label is None and subject.code[0].isdigit() and "#" not in proposition
    if is_amount or subject.label in _SUCCESSIVE:
        return None
    # A verb follows a subject, where the "litres" of "Ana drank 5 litres" ends the proposition.
    next_words = folded_words(match["predicate"])
    has_verb = not AUXILIARIES.isdisjoint(next_words[:3]) or not subject.code.isdecimal()
    is_first = match.start("label" if match["label"] else "code") <= len("the ")
    return subject if next_words and (has_verb or is_first) else None


def _names_only_a_rival(sentence: str, subject: Identifier) -> bool:
    if _mentions(sentence, subject.code):
        return False
    rivals = (match for match in _IDENTIFIER.finditer(sentence) if _identifier(match).is_rival_of(subject))
    rival = next(rivals, None)
    if rival is None or not _INCLUDES_OTHERS.isdisjoint(folded_words(sentence)):
        return False
    return _POINTS_BACK.isdisjoint(folded_words(sentence[: rival.start()]))
