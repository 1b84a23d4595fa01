"""The entailment head, a sentence at a time."""

from collections.abc import Mapping, Sequence
from typing import cast

import torch
from torch import Tensor

from ...configuration_breakpoint import LABELS
from ...modeling_breakpoint import BreakpointForPropositionCls
from ...tracking.stream import BeliefStream, as_probabilities
from .encoder import EntailmentEncoder
from .inputs import EntailmentInputs
from .model import EncodedPropositions, EntailmentHead, StoryState, with_negations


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
        probabilities, self._state = self.read_from(self._state, sentences, first, propositions, self._propositions)
        return probabilities[0]

    def add_propositions(self, sentences: Sequence[str], propositions: Sequence[str], first_new: int) -> Tensor:
        """The memory holds only the story's end, so the story is read once more, for the new propositions alone."""
        added = self._encode(propositions, first_new)
        state = self._head.start(self._encoder, len(added.ids))
        probabilities = torch.zeros(0, len(added.ids), len(LABELS), device=self.model.device)
        if sentences:
            probabilities, state = self.read_from(state, sentences, 0, propositions[first_new:], added)

        earlier = self._propositions
        self._propositions = EncodedPropositions(earlier.ids + added.ids, earlier.states + added.states)
        self._state = self._state._replace(beliefs=torch.cat([self._state.beliefs, state.beliefs]))
        return probabilities

    def read_from(
        self,
        state: StoryState,
        story: Sequence[str],
        first: int,
        propositions: Sequence[str],
        encoded: EncodedPropositions | None = None,
    ) -> tuple[Tensor, StoryState]:
        """The probabilities [T, P, 3] after the story's sentences from `first` on. The stream's own state stays."""
        sentences = [ids.to(self.model.device) for ids in self.inputs.sentence_ids(story, first)]
        bearings = self.inputs.bearings(story, first, propositions)
        output = self._head.read(self._encoder, state, sentences, encoded or self._encode(propositions, 0), bearings)
        return as_probabilities(with_negations(output.logits, self.inputs.is_negated(propositions))), output.state

    def state_dict(self) -> dict[str, Tensor]:
        return self._state._asdict()

    def load_state_dict(
        self, tensors: Mapping[str, Tensor], sentences: Sequence[str], propositions: Sequence[str]
    ) -> None:
        self._propositions = self._encode(propositions, first=0)
        self._state = StoryState(**tensors)

    def _encode(self, propositions: Sequence[str], first: int) -> EncodedPropositions:
        rows = [ids.to(self.model.device) for ids in self.inputs.proposition_ids(propositions[first:], first)]
        return EncodedPropositions(rows, self._encoder.encode_propositions(rows))
