"""What keeps a trained reader good while it learns from a few new examples.

It learns through adapters, sees unanswerable examples even if the data has none, and is scored before and after.
"""

import logging
import math
import random
import sys
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from datasets import Dataset, concatenate_datasets
from torch import nn

from edgewise.data_builders.building import stream_rows
from edgewise.modeling import lora_config_for
from edgewise.modeling.common.modeling import ReaderPreTrainedModel

from ..errors import UsageError
from ..outputs import one_line
from ..prediction.data import as_built
from ..prediction.loading import Reader
from ..typedefs import Example, Scores
from .splits import sample_rows

if TYPE_CHECKING:  # Slow to import, and only a run with adapters needs it.
    from peft import LoraModel

logger = logging.getLogger(__name__)

_ENOUGH_UNANSWERABLE = 0.05  # Of the examples. Fewer are strays, and teach no reader to decline.
_MAX_CALIBRATION_ROWS = 1000  # A score has a few dozen weights at most.


def add_adapters(model: ReaderPreTrainedModel, rank: int) -> "LoraModel":
    """Put LoRA into the model's backbones, in place. The result's `merge_and_unload` folds it into their weights.

    The model stays a reader, whose heads train in full, so its checkpoints resume as any others do.
    """
    from peft import LoraModel

    config = lora_config_for(model, rank)
    if isinstance(config.target_modules, str):  # PEFT's word for none.
        raise UsageError("--lora_rank: this model has no pretrained layers that are not frozen")
    heads = nn.ModuleList(map(model.get_submodule, config.modules_to_save))
    trainable = [parameter for parameter in heads.parameters() if parameter.requires_grad]

    adapters = LoraModel(model, replace(config, modules_to_save=None), "default")
    for parameter in trainable:
        parameter.requires_grad_(True)
    return adapters


def with_unanswerable_copies(reader: Reader, rows: Dataset, share: float) -> Dataset:
    """The training rows, and for a reader that would forget how to decline, copies of some without their answers."""
    copies = _unanswerable_copies(reader, rows, share)
    if not copies:
        return rows
    logger.info("made %s unanswerable copies of training examples, so that the reader still declines", len(copies))
    return concatenate_datasets([rows, as_built(copies, reader.model.config)])


def calibration_rows(reader: Reader, validation_sets: Iterable[Dataset], share: float) -> list[Example]:
    """Held-out rows on which to fit the score, with that share of unanswerable copies where they have next to none."""
    examples = []
    for rows in validation_sets:
        sample = sample_rows(rows, _MAX_CALIBRATION_ROWS, seed=0)
        examples += sample.to_list()
        if copies := _unanswerable_copies(reader, sample, share):
            examples += as_built(copies, reader.model.config).to_list()
    return examples


def _unanswerable_copies(reader: Reader, rows: Dataset, share: float) -> list[Example]:
    method = reader.method
    if method.without_answer is None or not reader.model.config.can_abstain or not share:
        return []
    is_unanswerable = [method.is_unanswerable(row) for row in stream_rows(rows)]
    if sum(is_unanswerable) >= _ENOUGH_UNANSWERABLE * len(rows):
        return []

    indices = [index for index in range(len(rows)) if not is_unanswerable[index]]
    random.Random(0).shuffle(indices)
    other_indices = [*indices[1:], indices[0]]
    copies = (method.without_answer(rows[one], rows[other]) for one, other in zip(indices, other_indices, strict=True))
    return list(islice(filter(None, copies), math.ceil(share * len(rows))))


def report_change(before: Scores, after: Scores, main_score: str, num_examples: int) -> None:
    """Print the validation scores before and after training, and warn if the main one fell."""
    names = [name for name in after if name in before]
    heading = f"{num_examples:,} validation examples"
    width = max(map(len, [heading, *names]))
    print(f"{heading:<{width}}  {'before':>7}  {'after':>7}", file=sys.stderr)
    for name in names:
        print(one_line(f"{name:<{width}}  {before[name]:7.3f}  {after[name]:7.3f}"), file=sys.stderr)
    if after[main_score] < before[main_score]:
        logger.warning(
            "fine-tuning made the reader worse on the validation examples: %s fell from %.3f to %.3f. "
            "Keep the reader that you started from, or try more examples or a lower --learning_rate",
            main_score,
            before[main_score],
            after[main_score],
        )
