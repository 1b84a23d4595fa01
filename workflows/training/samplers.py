"""The order in which training rows are drawn, and rows that are made anew at each draw.

Both depend only on the seed and on the number of the draw. So they are the same in any of the loader's workers, and in
a resumed run.
"""

import math
import random
from collections.abc import Iterator
from typing import Any, NamedTuple

import datasets
import torch
from torch.utils.data import Dataset, Sampler
from transformers import TrainingArguments

from edgewise.modeling.common.compat import private_name

from ..typedefs import Example, Variation


class _SeededSampler(Sampler[int]):
    def __init__(self, num_rows: int, seed: int) -> None:
        self.num_rows = num_rows
        self.seed = seed
        self.epoch = 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return self.num_rows

    def _epoch_generator(self) -> torch.Generator:
        return torch.Generator().manual_seed(self.seed + self.epoch)


class OrderedThenShuffledSampler(_SeededSampler):
    """Takes the first epoch's rows as they stand, as a curriculum needs."""

    def __iter__(self) -> Iterator[int]:
        if self.epoch == 0:
            return iter(range(self.num_rows))
        return iter(torch.randperm(self.num_rows, generator=self._epoch_generator()).tolist())


class SeededLengthGroupedSampler(_SeededSampler):
    """The stock sampler draws on the global generator, so a resumed epoch would come in another order."""

    def __init__(self, batch_size: int, lengths: list[int], seed: int) -> None:
        super().__init__(len(lengths), seed)
        self.batch_size = batch_size
        self.lengths = lengths

    def __iter__(self) -> Iterator[int]:
        grouped_indices = private_name("transformers.trainer_pt_utils", "get_length_grouped_indices")
        indices: list[int] = grouped_indices(self.lengths, self.batch_size, generator=self._epoch_generator())
        return iter(indices)


class Draw(NamedTuple):
    row_index: int
    number: int  # Among all of the run's draws.


class DrawSampler(Sampler[Draw]):
    """Numbers the draws of another sampler, through all epochs."""

    def __init__(self, sampler: Any) -> None:
        self.row_sampler = sampler
        self.epoch = 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch
        self.row_sampler.set_epoch(epoch)

    def __len__(self) -> int:
        return len(self.row_sampler)

    def __iter__(self) -> Iterator[Draw]:
        for number, row_index in enumerate(self.row_sampler, start=self.epoch * len(self)):
            yield Draw(row_index, number)


class VariedRows(Dataset[Example]):
    """Indexed by `Draw`.

    Args:
        rows: A built dataset.
        variation: Makes a batch's examples from its rows.
        arguments: For the seed and the run's length.
    """

    def __init__(self, rows: datasets.Dataset, variation: Variation, arguments: TrainingArguments) -> None:
        self.rows = rows
        self.variation = variation
        self.seed = arguments.seed
        self.num_draws = arguments.num_train_epochs * len(rows)
        if arguments.max_steps > 0:
            rows_per_step = arguments.train_batch_size * arguments.gradient_accumulation_steps * arguments.world_size
            steps_per_epoch = math.ceil(len(rows) / rows_per_step)  # An epoch's last step may have fewer rows.
            self.num_draws = arguments.max_steps / steps_per_epoch * len(rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitems__(self, draws: list[Draw]) -> list[Example]:
        rows = self.rows.__getitems__([draw.row_index for draw in draws])
        first_number = draws[0].number
        return self.variation(rows, first_number / self.num_draws, random.Random(f"{self.seed} {first_number}"))
