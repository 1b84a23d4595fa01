"""Run a reader on the vectors of a `StateCache`, in place of its backbone."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import torch
from state_cache import Row, StateCache
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from edgewise.modeling import MageGruForCloze, MageProcessor
from edgewise.modeling.common.batches import move_to_device
from edgewise.modeling.mage.types import ClozeExample

BATCH_SIZE = 32


class Batch(NamedTuple):
    inputs: dict[str, Tensor]
    vectors: list[Tensor]


class _WithVectors(NamedTuple):
    """Stands for the model in `MageProcessor.predict`."""

    model: MageGruForCloze
    vectors: list[Tensor]

    @property
    def device(self) -> Any:
        return self.model.device

    def __call__(self, **inputs: Any) -> Any:
        return run(self.model, Batch(inputs, self.vectors))


def make_batch(processor: MageProcessor, rows: Sequence[Row], cache: StateCache) -> Batch:
    inputs = processor.encode([cast(ClozeExample, dict(row)) for row in rows])
    del inputs["backbone_inputs"]
    return Batch(inputs, cache.encode(rows))


def in_groups(rows: Sequence[Any]) -> list[Sequence[Any]]:
    return [rows[start : start + BATCH_SIZE] for start in range(0, len(rows), BATCH_SIZE)]


def run(model: MageGruForCloze, batch: Batch) -> Any:
    vectors = pad_sequence(batch.vectors, batch_first=True).to(model.device, torch.float32)
    return model(**move_to_device(batch.inputs, model.device), backbone_vectors=vectors)


def predict(model: MageGruForCloze, rows: Sequence[Row], cache: StateCache) -> list[dict[str, Any]]:
    """The pipeline's best guesses. `scores_of` works out from them where it would decline."""
    processor = MageProcessor.from_config(model.config)
    cache.encode(rows)  # All at once, so that rows of one length are encoded together.
    results: list[dict[str, Any]] = []
    for group in in_groups(rows):
        reader = cast(MageGruForCloze, _WithVectors(model, cache.encode(group)))
        results += map(dict, processor.predict(reader, group, handle_impossible_answer=False))
    return results
