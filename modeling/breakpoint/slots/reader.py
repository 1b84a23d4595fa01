"""Following slots through a story with the entailment head.

After each sentence, a slot's gap is filled with each of the sentence's candidates, with the slot's value so far, and
with the likeliest value that was not taken, which a later turn may accept. The head judges these as it does any
propositions, so whatever trains it on propositions trains it on slots.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from torch import Tensor

from ...text.words import fold_text, folded_words
from ..configuration_breakpoint import TRUE
from ..english.turns import Turn, in_third_person, reference_to, turns_read_at
from ..heads.entailment.inputs import EntailmentInputs
from ..heads.entailment.model import StoryState
from ..heads.entailment.stream import EntailmentStream
from ..modeling_breakpoint import BreakpointForPropositionCls
from ..structure import UNREAD
from ..texts import GAP
from ..types import SlotValue
from .candidates import Candidate, candidates_for, find_candidates

MAX_CANDIDATES = 16  # of one sentence for one slot, which bounds a sentence's cost
MIN_PROBABILITY = 0.5
MAX_SCORE_AFTER_UNREAD = 0.5
NO_BELIEF = (0.0, 1.0, 0.0)


class Offer(NamedTuple):
    """The candidates of some words, and the turn that those belong to, if any."""

    candidates: list[Candidate]
    turn: Turn | None


class Guess(NamedTuple):
    """A value of a slot.

    Attributes:
        value: In the story's own words.
        wording: As it fills the gap, with a name for any "I" or "you".
        belief: The head's probabilities of false, unknown and true, before calibration.
        probability: That the slot with this value is true.
    """

    value: str
    wording: str
    belief: Sequence[float] = NO_BELIEF
    probability: float = 0.0


class SlotState(NamedTuple):
    """All that is carried of one slot from one sentence to the next."""

    slot: str
    held: Guess | None = None
    runner_up: Guess | None = None
    since: int | None = None

    def as_value(self) -> SlotValue:
        if self.held is not None:
            return {"slot": self.slot, "value": self.held.value, "score": self.held.probability, "since": self.since}
        score = 1 - self.runner_up.probability if self.runner_up else 1.0
        return {"slot": self.slot, "value": None, "score": score, "since": self.since}


class SlotReader(NamedTuple):
    """Some slots at one point of a story. Reading gives a new reader, so a call that fails changes nothing."""

    stream: EntailmentStream
    story_state: StoryState
    states: Sequence[SlotState]
    is_doubted: bool = False  # The latest sentence was not read.

    @classmethod
    def start(cls, model: BreakpointForPropositionCls, inputs: EntailmentInputs, slots: Sequence[str]) -> Self:
        """The slots before a story's first sentence."""
        for index, slot in enumerate(slots):
            inputs.check_fits(slot, f"slot {index}")
        stream = EntailmentStream(model, inputs)
        return cls(stream, StoryState(**stream.state_dict()), [SlotState(slot) for slot in slots])

    @property
    def values(self) -> list[SlotValue]:
        values = [state.as_value() for state in self.states]
        if self.is_doubted:
            return [{**value, "score": min(value["score"], MAX_SCORE_AFTER_UNREAD)} for value in values]
        return values

    def read(self, story: Sequence[str]) -> Self:
        """The slots after the story's last sentence, which is new."""
        index = len(story) - 1
        offers = _offers(story)
        guesses = [_guesses(state, offers) for state in self.states]
        texts = [
            fill(state.slot, each.wording) for state, row in zip(self.states, guesses, strict=True) for each in row
        ]
        beliefs = [guess.belief for row in guesses for guess in row]
        story_state = self.story_state._replace(beliefs=self.story_state.beliefs.new_tensor(beliefs).view(-1, 3))
        probabilities, story_state = self.stream.read_from(story_state, story, index, texts)

        judgements = zip(story_state.beliefs.tolist(), probabilities[0, :, TRUE].tolist(), strict=True)
        states = []
        for state, row in zip(self.states, guesses, strict=True):
            judged = [Guess(guess.value, guess.wording, *next(judgements)) for guess in row]
            states.append(_choose(state, judged, index))
        return self._replace(story_state=story_state, states=states, is_doubted=story[index] == UNREAD)

    def read_story(self, story: Sequence[str], first: int = 0) -> tuple[Self, list[list[SlotValue]]]:
        """The slots after the story's sentences from `first` on, and their values after each of those."""
        reader = self
        rows = []
        story_so_far = list(story[:first])
        for sentence in story[first:]:
            story_so_far.append(sentence)
            reader = reader.read(story_so_far)
            rows.append(reader.values)
        return reader, rows

    def joined(self, other: Self) -> Self:
        """With the slots of another reader of the same story after these."""
        return self._replace(states=[*self.states, *other.states])

    def saved(self) -> tuple[list[Any], dict[str, Tensor]]:
        """The slots' states as JSON values, each starting with its slot, and the tensors of the story's end."""
        return list(self.states), self.story_state._asdict()

    def restored(self, states: Sequence[Any], tensors: Mapping[str, Tensor], story: Sequence[str]) -> Self:
        """The reader that was `saved` after that story."""
        restored = [
            SlotState(slot, held and Guess(*held), runner_up and Guess(*runner_up), since)
            for slot, held, runner_up, since in states
        ]
        return self._replace(story_state=StoryState(**tensors), states=restored, is_doubted=UNREAD in story[-1:])


def fill(slot: str, value: str) -> str:
    """The proposition that a slot has this value. An article before the gap stands only once.

    Example:
        >>> fill("The parcel is in the ___", "the van"), fill("___ has the key", "the porter")
        ('The parcel is in the van', 'The porter has the key')
    """
    before, after = GAP.split(slot)
    if before.lower().split()[-1:] in (["the"], ["a"], ["an"]) and value.lower().startswith(("the ", "a ", "an ")):
        value = value.partition(" ")[2]
    return (before + value if before.strip() else value[:1].upper() + value[1:]) + after


def _offers(story: Sequence[str]) -> list[Offer]:
    """The candidates of what is read at the story's last sentence. A speaker who says "I" is one too."""
    turns = turns_read_at(story, len(story) - 1)
    if not turns:
        return [Offer(find_candidates(story[-1]), None)]
    offers = [Offer(find_candidates(turn.text), turn) for turn in turns]
    for candidates, turn in offers:
        if turn and "i" in folded_words(turn.text):
            candidates.append(Candidate(turn.speaker, "speaker"))
    return offers


def _guesses(state: SlotState, offers: Sequence[Offer]) -> list[Guess]:
    """The values to judge after a sentence. None stands twice."""
    guesses = [guess for guess in (state.held, state.runner_up) if guess is not None]
    for candidates, turn in offers:
        for value in candidates_for(state.slot, candidates)[:MAX_CANDIDATES]:
            if turn is None:
                guesses.append(Guess(value, value))
            else:
                guesses.append(
                    Guess(value, reference_to(value) if value == turn.speaker else in_third_person(value, turn))
                )
    distinct: dict[str, Guess] = {}
    for guess in guesses:
        distinct.setdefault(_key(guess.wording), guess)
    return list(distinct.values())


def _key(wording: str) -> str:
    words = fold_text(wording).split()
    return " ".join(words[1:] if words[0] in ("the", "a", "an") else words)


def _choose(state: SlotState, guesses: list[Guess], index: int) -> SlotState:
    """The likeliest value holds if it is more likely than not."""
    ranked = sorted(guesses, key=lambda guess: -guess.probability)
    held = ranked.pop(0) if ranked and ranked[0].probability > MIN_PROBABILITY else None
    runner_up = next(iter(ranked), None)
    if held and runner_up:  # It lost, so it does not take over unless a later sentence speaks for it.
        runner_up = runner_up._replace(belief=NO_BELIEF)
    has_changed = (held and held.wording) != (state.held and state.held.wording)
    return SlotState(state.slot, held, runner_up, index if has_changed else state.since)
