"""The values that a sentence puts forward for a slot, and the propositions that they make."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...text.words import fold_text, folded_words
from ..english.turns import Turn, in_third_person, reference_to, turns_read_at
from ..texts import GAP
from .candidates import Candidate, candidates_for, find_candidates

MAX_CANDIDATES = 16  # of one sentence for one slot, which bounds a sentence's cost
FIRST_PERSON = frozenset({"i", "me", "mine"})
ARTICLES = ("the", "a", "an")


class Guess(NamedTuple):
    """A value of a slot.

    Attributes:
        value: In the story's own words.
        wording: As it fills the gap, with a name for any "I" or "you", and with a number's unit.
    """

    value: str
    wording: str

    def is_same_as(self, other: "Guess") -> bool:
        """The "4" of "4 seats" is that of "4 people", but one speaker's "my bag" is not another's."""
        return self == other or (self.value == other.value and self.wording.startswith(self.value))


class Utterance(NamedTuple):
    """The candidates of some words, and the turn that those belong to, if any."""

    candidates: list[Candidate]
    turn: Turn | None


def utterances_at(story: Sequence[str], index: int) -> list[Utterance]:
    """What is read at one of the story's sentences. A speaker who says "I" is a candidate too."""
    turns = turns_read_at(story, index)
    if not turns:
        return [Utterance(find_candidates(story[index]), None)]
    utterances = []
    for turn in turns:
        speaker = [] if FIRST_PERSON.isdisjoint(folded_words(turn.text)) else [Candidate(turn.speaker, "speaker")]
        utterances.append(Utterance(find_candidates(turn.text) + speaker, turn))
    return utterances


def guesses_for(slot: str, utterances: Sequence[Utterance], earlier: Iterable[Guess] = ()) -> list[Guess]:
    """The `earlier` guesses and then the new ones. None stands twice."""
    guesses = list(earlier)
    for candidates, turn in utterances:
        values = candidates_for(slot, candidates)[:MAX_CANDIDATES]
        # "The number of rooms is 4 days" is plainly wrong, where the bare number would be plausible.
        measures = [text for text, kind in candidates if kind == "measure" and text not in values]
        for value in values:
            with_units = [Guess(value, text) for text in measures if text.rpartition(" ")[0] == value]
            guesses += with_units or [_guess(value, turn)]
    distinct: dict[str, Guess] = {}
    for guess in guesses:
        distinct.setdefault(_without_article(fold_text(guess.wording)), guess)
    return list(distinct.values())


def fill(slot: str, value: str) -> str:
    """The proposition that a slot has this value. An article before the gap stands only once.

    Example:
        >>> fill("The parcel is in the ___", "the van"), fill("___ has the key", "the porter")
        ('The parcel is in the van', 'The porter has the key')
    """
    before, after = GAP.split(slot)
    if not before.strip():
        return value[:1].upper() + value[1:] + after
    return before + (_without_article(value) if before.lower().split()[-1] in ARTICLES else value) + after


def _guess(value: str, turn: Turn | None) -> Guess:
    if turn is None:
        return Guess(value, value)
    return Guess(value, reference_to(value) if value == turn.speaker else in_third_person(value, turn))


def _without_article(words: str) -> str:
    first_word, _, others = words.partition(" ")
    return others if others and first_word.lower() in ARTICLES else words
