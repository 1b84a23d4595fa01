"""What a batch of stories is made of. Some of it stays on the host, so that `forward` never waits for the device."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypedDict

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

Array = NDArray[Any]
# A group of tensors and `HostData` whose names depend on the head. Each head declares its own as a `TypedDict`.
TensorGroup = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class HostData:
    """Numbers that decide shapes and loops. They travel in a batch beside its tensors, and no `to` moves them."""

    def to(self, *args: Any, **kwargs: Any) -> Self:
        return self

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return all(np.array_equal(values, getattr(other, name)) for name, values in vars(self).items())


@dataclass(frozen=True, eq=False)
class HostArray(HostData):
    values: Array


@dataclass(frozen=True, eq=False)
class HostLayout(HostData):
    """The host's copies of a batch's `sentence_index` and `proposition_index`."""

    sentence_index: Array
    proposition_index: Array


class Targets(TypedDict, total=False):
    """The labels of a batch of B stories. A loss is taken if its targets are there."""

    beliefs: Tensor  # [B, T, P], with `NO_LABEL` in the padding and where a story has none
    host_beliefs: HostArray  # the same on the host, from which a training step draws
    weight: Tensor  # [B], each story's share of the batch
    # Constraints [B, K, P], each with 1 at its propositions, but -1 at the last of an equivalence or implication.
    at_most_one: Tensor
    equivalent: Tensor
    implies: Tensor
    # Questions that beliefs answer.
    options: Tensor  # [questions, options, 4] of story, sentence, proposition and label, the right one first
    option_weight: Tensor  # [questions]
    host_right_options: HostArray  # [questions, 2] of story and proposition
    # Questions that T5 answers, and the sentences that it regenerates, as rows of token ids.
    question_ids: Tensor
    question_mask: Tensor
    answer_ids: Tensor
    answer_weight: Tensor
    sentence_ids: Tensor
    # Pairs of stories, with C candidates for the conflict among them.
    conflicts: Tensor  # [C], true for the right ones
    candidate_index: Tensor  # [pairs, candidates], each pair's among the C, and -1 in the padding
    examples: Tensor  # how many the batch has


class BeliefBatch(NamedTuple):
    """The arguments of the model's `forward`, which explains them, as a head gets them.

    Attributes:
        sampled_rows: Which of the distinct propositions are left, in a training step that has drawn only some.
    """

    stories: TensorGroup
    propositions: TensorGroup
    sentence_index: Tensor
    proposition_index: Tensor
    host_layout: HostLayout
    head_tensors: TensorGroup
    labels: Targets | None = None
    output_hidden_states: bool = False
    output_attentions: bool = False
    sampled_rows: Tensor | None = None


def to_device(values: ArrayLike, device: torch.device) -> Tensor:
    """A tensor on `device`. Unlike `torch.tensor(values, device=device)`, it does not wait for the queued work."""
    tensor = torch.from_numpy(np.array(values))
    if device.type == "cuda":
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


def indices_to_device(indices: ArrayLike, device: torch.device) -> Tensor:
    """As `to_device`, with integers even from an empty list."""
    return to_device(np.asarray(indices, dtype=np.int64), device)
