"""Following slots through a story with the entailment head.

After each sentence, a slot's gap is filled with each of the sentence's candidates, with the slot's value so far, and
with the values that were only offered, which a later turn may accept. The head judges these as it does any
propositions, so whatever trains it on propositions trains it on slots.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor

from ..configuration_breakpoint import FALSE, TRUE
from ..heads.entailment.inputs import EntailmentInputs
from ..heads.entailment.model import StoryState
from ..heads.entailment.stream import EntailmentStream
from ..modeling_breakpoint import BreakpointForPropositionCls
from ..structure import UNREAD
from ..tracking.transcript import Transcript
from ..types import SlotValue
from .guesses import Guess, fill, guesses_for, utterances_at

MAX_OFFERS = 2
MIN_OFFER_PROBABILITY = 0.01
MAX_SCORE_AFTER_UNREAD = 0.5
MIN_PROBABILITY = 1e-6  # Odds need it.


class SlotState(NamedTuple):
    """All that is carried of one slot from one sentence to the next.

    Attributes:
        slot: Its text.
        held: Its value.
        score: The probability that this value, or the lack of one, is right.
        since: The sentence that set or withdrew the value.
        offers: The latest values that were plausible and were not taken.
    """

    slot: str
    held: Guess | None = None
    score: float = 1.0
    since: int | None = None
    offers: Sequence[Guess] = ()

    @property
    def guesses(self) -> list[Guess]:
        """Those that the next sentence may bear on without naming them. Any value comes first."""
        return [self.held, *self.offers] if self.held else list(self.offers)

    def after(self, index: int, guesses: list[Guess], verdicts: Tensor) -> Self:
        """The state after a sentence, which makes each guess false or true with the probabilities [guesses, 3]."""
        if not guesses:
            return self
        probabilities = verdicts[:, TRUE]
        # A slot has one value, so the guesses compete with each other and with none of them.
        odds = probabilities / (1 - probabilities).clamp(min=MIN_PROBABILITY)
        shares = (odds / (1 + odds.sum())).tolist()
        best = int(probabilities.argmax())
        withdrawal = float(verdicts[0, FALSE]) if self.held else 0.0

        if probabilities[best] > 0.5 and self.held and guesses[best].is_same_as(self.held):
            state = self._replace(score=max(self.score, shares[best]))
        elif probabilities[best] > 0.5:
            state = self._replace(held=guesses[best], score=shares[best], since=index)
        elif withdrawal > 0.5:
            state = self._replace(held=None, score=withdrawal * (1 - sum(shares)), since=index)
        else:
            rivals = sum(shares[1:] if self.held else shares)
            state = self._replace(score=min(self.score, 1 - max(rivals, withdrawal)))

        if state.held != self.held:
            return state._replace(offers=())
        ranked = [guesses[each] for each in probabilities.argsort(descending=True, stable=True).tolist()]
        plausible = ranked[: int((probabilities >= MIN_OFFER_PROBABILITY).sum())]
        new_offers = [guess for guess in plausible if guess not in self.guesses]
        return state._replace(offers=[*new_offers, *self.offers][:MAX_OFFERS])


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
        max_score = MAX_SCORE_AFTER_UNREAD if self.is_doubted else 1.0
        return [
            {"slot": slot, "value": held.value if held else None, "score": min(score, max_score), "since": since}
            for slot, held, score, since, _ in self.states
        ]

    def read(self, story: Sequence[str]) -> Self:
        """The slots after the story's last sentence, which is new."""
        index = len(story) - 1
        utterances = utterances_at(story, index)
        guesses = [guesses_for(state.slot, utterances, state.guesses) for state in self.states]
        texts = []
        for state, row in zip(self.states, guesses, strict=True):
            texts += [fill(state.slot, guess.wording) for guess in row]
        logits, story_state = self.stream.verdicts(self.story_state, story, texts)

        verdicts = slot_verdicts(logits.cpu(), *self.stream.model.config.slot_calibration)
        states = []
        for state, row, rows_verdicts in zip(
            self.states, guesses, verdicts.split(list(map(len, guesses))), strict=True
        ):
            states.append(state.after(index, row, rows_verdicts))
        return self._replace(story_state=story_state, states=states, is_doubted=story[index] == UNREAD)

    def read_story(
        self, sentences: Iterable[str], earlier: Transcript | None = None
    ) -> tuple[Self, list[list[SlotValue]]]:
        """The slots after more sentences, and their values after each of those."""
        reader = self
        rows = []
        story = earlier or Transcript()
        for sentence in sentences:
            story = story.extended([sentence])
            reader = reader.read(story)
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
            SlotState(slot, held and Guess(*held), score, since, [Guess(*offer) for offer in offers])
            for slot, held, score, since, offers in states
        ]
        return self._replace(story_state=StoryState(**tensors), states=restored, is_doubted=UNREAD in story[-1:])


def slot_verdicts(
    logits: Tensor, scale: float | Tensor, true_bias: float | Tensor, false_bias: float | Tensor
) -> Tensor:
    """From what a sentence says of each guess [..., 3] to probabilities, with the config's `slot_calibration`."""
    labels = torch.arange(logits.shape[-1])
    return (scale * logits + true_bias * (labels == TRUE) + false_bias * (labels == FALSE)).softmax(-1)
