"""The paper's head, a sentence at a time."""

from collections.abc import Mapping, Sequence
from typing import cast

import torch
from torch import Tensor, nn

from ...modeling_breakpoint import BreakpointEncoder, BreakpointForPropositionCls, PublishedHead
from ...tracking.stream import BeliefStream, StreamEncoder, as_probabilities
from ..inputs import HeadInputs


class PublishedStream(BeliefStream):
    """Keeps each breakpoint's key, value and situation. None of them depends on the propositions."""

    def __init__(self, model: BreakpointForPropositionCls, inputs: HeadInputs) -> None:
        super().__init__(model, inputs)
        self._head = cast(PublishedHead, model.head)
        self._encoder = StreamEncoder(cast(BreakpointEncoder, model.encoder), inputs.packer)
        no_rows = torch.zeros(0, self._head.size, dtype=model.dtype, device=model.device)
        self._keys = no_rows  # [T, H]
        self._values = no_rows  # [T, H]
        self._situations = no_rows  # [T, H]
        self._proposition_vectors = no_rows  # [P, H]

    def read(self, sentences: Sequence[str], propositions: Sequence[str]) -> Tensor:
        tokens = self._encoder.tokenize(sentences)
        breakpoint_vector = self._head.project_breakpoints(self._encoder.encode(tokens).breakpoints)  # [1, H]
        query, key, value = self._head.attend(breakpoint_vector).chunk(3, dim=-1)
        keys = torch.cat([self._keys, key])
        values = torch.cat([self._values, value])
        context = nn.functional.scaled_dot_product_attention(query, keys, values)
        situation = self._head.add_context(breakpoint_vector, context)
        probabilities = self._probabilities(situation, self._proposition_vectors)[0]

        self._encoder.append(tokens)
        self._keys = keys
        self._values = values
        self._situations = torch.cat([self._situations, situation])
        return probabilities

    def add_propositions(self, sentences: Sequence[str], propositions: Sequence[str], first_new: int) -> Tensor:
        vectors = self._encode_propositions(propositions[first_new:])
        probabilities = self._probabilities(self._situations, vectors)
        self._proposition_vectors = torch.cat([self._proposition_vectors, vectors])
        return probabilities

    def state_dict(self) -> dict[str, Tensor]:
        return {"keys": self._keys, "values": self._values, "situations": self._situations}

    def load_state_dict(
        self, tensors: Mapping[str, Tensor], sentences: Sequence[str], propositions: Sequence[str]
    ) -> None:
        self._encoder.skip(sentences)
        self._keys = tensors["keys"]
        self._values = tensors["values"]
        self._situations = tensors["situations"]
        self._proposition_vectors = self._encode_propositions(propositions)

    def _encode_propositions(self, propositions: Sequence[str]) -> Tensor:
        _, words = self._encoder.encode_propositions(propositions, first_index=len(self._proposition_vectors))
        return self._head.project_propositions(words.breakpoints)

    def _probabilities(self, situations: Tensor, proposition_vectors: Tensor) -> Tensor:
        """[T, H] and [P, H] to [T, P, 3]."""
        return as_probabilities(self._head.compare(situations[None], proposition_vectors[None])[0])
