"""Encoded texts, kept so that one that comes again is not encoded again."""

from collections.abc import Callable, Hashable, Sequence

import torch
from torch import Tensor

from ..common.backbones import group_by_length

# From inputs [N, T, 2] and an attention mask [N, T] to states [N, at most T, D].
Encode = Callable[[Tensor, Tensor], Tensor]


class StateCache:
    """The states of texts under one set of weights. Once it holds `max_tokens`, it takes no more."""

    def __init__(self, max_tokens: int) -> None:
        self.max_tokens = max_tokens
        self._states: dict[bytes, Tensor] = {}
        self._num_tokens = 0
        self._weights_version: Hashable = None

    def clear(self) -> None:
        self._states = {}
        self._num_tokens = 0

    def follow_weights(self, version: Hashable) -> None:
        """Forget everything if the weights are not those of the last call."""
        if version != self._weights_version:
            self.clear()
            self._weights_version = version

    def encode_rows(
        self, encode: Encode, inputs: Tensor, lengths: Sequence[int], *, look_up: bool, store: bool
    ) -> list[Tensor]:
        """Encode each distinct row once, in groups of like length.

        Args:
            encode: What to run. Each function has entries of its own.
            inputs: [N, T, 2], two integers for each token.
            lengths: The real tokens at the start of each row.
            look_up: Take the states that earlier calls stored.
            store: Keep the new states for later calls.

        Returns:
            The states of each row, without padding.
        """
        keys = []
        for row, length in zip(inputs.cpu().numpy(), lengths, strict=True):
            keys.append(encode.__name__.encode() + row[:length].tobytes())

        states: dict[bytes, Tensor] = {}
        row_of_missing_key = {}
        for row_index, key in enumerate(keys):
            if look_up and key in self._states:
                states[key] = self._states[key]
            else:
                row_of_missing_key[key] = row_index

        missing_rows = list(row_of_missing_key.values())
        for group in group_by_length([lengths[row] for row in missing_rows]):
            rows = [missing_rows[index] for index in group]
            group_lengths = [lengths[row] for row in rows]
            width = max(group_lengths)
            positions = torch.arange(width, device=inputs.device)
            attention_mask = positions < torch.tensor(group_lengths, device=inputs.device)[:, None]
            group_states = encode(inputs[rows, :width], attention_mask.long())

            for row, row_states in zip(rows, group_states, strict=True):
                states[keys[row]] = row_states[: lengths[row]]
                if store:
                    self._store(keys[row], states[keys[row]])
        return [states[key] for key in keys]

    def _store(self, key: bytes, states: Tensor) -> None:
        if self._num_tokens + len(states) <= self.max_tokens:
            self._states[key] = states.detach().clone()  # A view would keep its whole group in memory.
            self._num_tokens += len(states)
