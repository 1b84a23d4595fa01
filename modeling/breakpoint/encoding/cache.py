"""Encoding rows of tokens with little padding, and keeping their states so that a text is not encoded again."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from torch import Tensor, nn

from ...common.backbones import group_by_length
from ..batch import Array, HostData, indices_to_device

# From some integers for each token, [N, T, fields], to states [N, at most T, D].
Encode = Callable[[Tensor], Tensor]

# A pass of the encoder costs about this many tokens before it reads any. Less padding than that is better than a group.
PASS_COST_IN_TOKENS = 24


@dataclass(frozen=True, eq=False)
class HostRows(HostData):
    """What the encoder must know on the host of N padded rows of tokens.

    Attributes:
        input_ids: [N, T].
        lengths: [N], the tokens at the start of each row that are to be encoded.
        group_shapes: The number of rows and the width of each group of like length.
    """

    input_ids: Array
    lengths: Array
    group_shapes: tuple[tuple[int, int], ...]


class RowGroup(NamedTuple):
    """Rows of like length, as indices on the device, and the length of the longest."""

    rows: Tensor
    width: int

    def cut_from(self, padded: Tensor) -> Tensor:
        """From [N, T, ...] to [rows, width, ...]."""
        return padded[self.rows, : self.width]


def group_rows(lengths: Sequence[int]) -> tuple[list[int], tuple[tuple[int, int], ...]]:
    """The rows, group after group, and the `group_shapes` of `HostRows`."""
    rows_by_length = []
    group_shapes: list[tuple[int, int]] = []
    for group in group_by_length(lengths):
        rows_by_length += group
        num_rows = len(group)
        width = lengths[group[0]]
        if group_shapes and 0 < num_rows * (group_shapes[-1][1] - width) <= PASS_COST_IN_TOKENS:
            num_earlier_rows, width = group_shapes.pop()
            num_rows += num_earlier_rows
        group_shapes.append((num_rows, width))
    return rows_by_length, tuple(group_shapes)


def row_groups(rows_by_length: Tensor, group_shapes: Sequence[tuple[int, int]]) -> list[RowGroup]:
    """The groups that `group_rows` made."""
    groups = []
    start = 0
    for num_rows, width in group_shapes:
        groups.append(RowGroup(rows_by_length[start : start + num_rows], width))
        start += num_rows
    return groups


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

    def encode_rows(self, kind: bytes, encode: Encode, inputs: Tensor, rows: HostRows, store: bool) -> list[Tensor]:
        """Encode once each distinct row that is not in the cache, in groups of like length.

        Args:
            kind: Names what `encode` computes. Each kind has entries of its own.
            encode: What to run.
            inputs: [N, T, fields], which must follow from the ids of `rows`.
            rows: The same rows on the host.
            store: Keep the new states for later calls.

        Returns:
            The states of each row, without padding.
        """
        lengths = rows.lengths.tolist()
        keys = []
        for input_ids, length in zip(rows.input_ids, lengths, strict=True):
            keys.append(kind + input_ids[:length].tobytes())

        states: dict[bytes, Tensor] = {}
        row_of_missing_key = {}
        for row, key in enumerate(keys):
            if key in self._states:
                states[key] = self._states[key]
            else:
                row_of_missing_key[key] = row

        for row, row_states in _encode_some(encode, inputs, lengths, list(row_of_missing_key.values())).items():
            states[keys[row]] = row_states
            if store:
                self._store(keys[row], row_states)
        return [states[key] for key in keys]

    def _store(self, key: bytes, states: Tensor) -> None:
        if self._num_tokens + len(states) <= self.max_tokens:
            self._states[key] = states.detach().clone()  # A view would keep its whole group in memory.
            self._num_tokens += len(states)


def weights_version(model: nn.Module) -> Hashable:
    """A value that changes when a weight is changed in place, added or replaced, and when PEFT switches adapters."""
    weights = []
    adapters = []
    for module in model.modules():
        for weight in module._parameters.values():  # `parameters()` would walk the modules a second time.
            if weight is not None:
                weights.append((id(weight), weight._version))
        if is_adapter(module):
            adapters.append(adapter_state(module))
    return tuple(weights), tuple(adapters)


def is_adapter(module: nn.Module) -> bool:
    """Whether a module is one that PEFT has put around a layer. Only those have `disable_adapters` as a property."""
    return isinstance(getattr(type(module), "disable_adapters", None), property)


def adapter_state(layer: Any) -> str:
    """Which adapters a layer of PEFT's applies, and how strongly. Its weights do not show that."""
    active = [] if layer.disable_adapters else layer.active_adapters
    scales = getattr(layer, "scaling", {})
    return repr([(name, scales.get(name)) for name in active])


def _encode_some(encode: Encode, inputs: Tensor, lengths: Sequence[int], rows: Sequence[int]) -> dict[int, Tensor]:
    """The states of each of `rows`, without padding."""
    members_by_length, group_shapes = group_rows([lengths[row] for row in rows])
    rows_by_length = [rows[member] for member in members_by_length]
    padded_states: list[Tensor] = []
    for group in row_groups(indices_to_device(rows_by_length, inputs.device), group_shapes):
        padded_states += encode(group.cut_from(inputs)).unbind()
    return {row: states[: lengths[row]] for row, states in zip(rows_by_length, padded_states, strict=True)}
