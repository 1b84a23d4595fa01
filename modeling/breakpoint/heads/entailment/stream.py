"""The entailment head, a sentence at a time."""

from collections.abc import Mapping, Sequence
from typing import cast

import torch
from torch import Tensor

from ....common.errors import check_finite
from ...batch import Array
from ...configuration_breakpoint import LABELS
from ...modeling_breakpoint import BreakpointForPropositionCls
from ...tracking.stream import BeliefStream, as_probabilities
from .encoder import EntailmentEncoder
from .inputs import EntailmentInputs
from .model import (
    EncodedPropositions,
    EntailmentHead,
    StoryOutput,
    StoryState,
    initial_beliefs,
    verdict_logits,
    with_negations,
)


class EntailmentStream(BeliefStream):
    """Carries the head's `StoryState` from one sentence to the next, so a sentence's cost does not grow."""

    inputs: EntailmentInputs

    def __init__(self, model: BreakpointForPropositionCls, inputs: EntailmentInputs) -> None:
        super().__init__(model, inputs)
        self._encoder = cast(EntailmentEncoder, model.encoder)
        self._head = cast(EntailmentHead, model.head)
        self._propositions = EncodedPropositions(ids=[], states=[])
        self._state = self._head.start(self._encoder, num_propositions=0)

    def read(self, sentences: Sequence[str], propositions: Sequence[str]) -> Tensor:
        first = len(sentences) - 1
        output, _ = self._read_from(self._state, sentences, first, propositions, self._propositions)
        probabilities = self._probabilities(output, propositions)
        self._state = output.state
        return probabilities[0]

    def add_propositions(self, sentences: Sequence[str], propositions: Sequence[str], first_new: int) -> Tensor:
        """The memory holds only the story's end, so the story is read once more, for the new propositions alone."""
        added = self._encode(propositions, first_new)
        state = self._head.start(self._encoder, len(added.ids))
        probabilities = torch.zeros(0, len(added.ids), len(LABELS), device=self.model.device)
        if sentences:
            output, _ = self._read_from(state, sentences, 0, propositions[first_new:], added)
            probabilities, state = self._probabilities(output, propositions[first_new:]), output.state

        earlier = self._propositions
        self._propositions = EncodedPropositions(earlier.ids + added.ids, earlier.states + added.states)
        self._state = self._state._replace(beliefs=torch.cat([self._state.beliefs, state.beliefs]))
        return probabilities

    def verdicts(
        self, state: StoryState, story: Sequence[str], propositions: Sequence[str]
    ) -> tuple[Tensor, StoryState]:
        """The logits [P, 3] of what the story's last sentence itself says, and the state after it, with no beliefs.

        The stream's own state stays as it is.
        """
        before = state._replace(beliefs=initial_beliefs(len(propositions), self.model.device))
        output, bearings = self._read_from(before, story, len(story) - 1, propositions, self._encode(propositions, 0))
        logits = verdict_logits(output, bearings)[0]
        check_finite(logits)
        logits = with_negations(logits, self.inputs.is_negated(propositions))
        return logits, output.state._replace(beliefs=state.beliefs)

    def state_dict(self) -> dict[str, Tensor]:
        return self._state._asdict()

    def load_state_dict(
        self, tensors: Mapping[str, Tensor], sentences: Sequence[str], propositions: Sequence[str]
    ) -> None:
        self._propositions = self._encode(propositions, first=0)
        self._state = StoryState(**tensors)

    def _read_from(
        self,
        state: StoryState,
        story: Sequence[str],
        first: int,
        propositions: Sequence[str],
        encoded: EncodedPropositions,
    ) -> tuple[StoryOutput, Array]:
        """What the story's sentences from `first` on say, and their bearings [T, P]."""
        sentences = [ids.to(self.model.device) for ids in self.inputs.sentence_ids(story, first)]
        bearings = self.inputs.bearings(story, first, propositions)
        return self._head.read(self._encoder, state, sentences, encoded, bearings), bearings

    def _probabilities(self, output: StoryOutput, propositions: Sequence[str]) -> Tensor:
        return as_probabilities(with_negations(output.logits, self.inputs.is_negated(propositions)))

    def _encode(self, propositions: Sequence[str], first: int) -> EncodedPropositions:
        rows = [ids.to(self.model.device) for ids in self.inputs.proposition_ids(propositions[first:], first)]
        return EncodedPropositions(rows, self._encoder.encode_propositions(rows))
