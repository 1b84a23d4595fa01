"""Which propositions and labels a training step takes. The host draws them, since they decide what is encoded."""

from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor

from .batch import Array, BeliefBatch, HostLayout, indices_to_device, to_device
from .configuration_breakpoint import LABELS, NO_LABEL, TRUE
from .encoding.cache import group_rows
from .encoding.windows import NO_WORD, EncoderInputs, HostWindows


class Sample(NamedTuple):
    """What a step takes of B stories.

    Attributes:
        is_asked: [B, P], the propositions that are classified.
        is_drawn: [B, T, P], the labels that count. None if all those of the asked propositions do.
    """

    is_asked: Array
    is_drawn: Array | None


@torch.compiler.disable
def draw_sample(batch: BeliefBatch, num_propositions: int | None, labels_per_sentence: int | None) -> Sample:
    """Draw some of each story's propositions, and then some of their labels after each sentence.

    Args:
        batch: It need not have labels.
        num_propositions: The most for a story. None takes all.
        labels_per_sentence: The most for a sentence. None takes all.
    """
    is_proposition = batch.host_layout.proposition_index >= 0
    targets = batch.labels or {}

    # A question teaches nothing without the proposition of its right answer.
    is_right_answer = np.zeros_like(is_proposition)
    if "options" in targets:
        stories, columns = targets["host_right_options"].values.T
        is_right_answer[stories, columns] = True

    is_asked = is_proposition
    if num_propositions:
        is_asked = _draw(num_propositions, among=is_proposition, first=is_right_answer)
    if not labels_per_sentence or not targets:
        return Sample(is_asked, None)

    is_drawn = draw_labels(targets["host_beliefs"].values, is_asked, labels_per_sentence)
    return Sample(is_drawn.any(1) | (is_asked & is_right_answer), is_drawn)


def draw_labels(labels: Array, is_asked: Array, count: int) -> Array:
    """[B, T, P]: at most `count` of each sentence's `labels`, first those that it has made true, as the authors do."""
    is_true = labels == TRUE
    is_newly_true = is_true.copy()
    is_newly_true[:, 1:] &= ~is_true[:, :-1]
    return _draw(count, among=(labels != NO_LABEL) & is_asked[:, None], first=is_newly_true)


@torch.compiler.disable
def sample_to_device(sample: Sample, device: torch.device) -> tuple[Tensor, Tensor | None]:
    """The sample's `is_asked` and `is_drawn` as tensors."""
    is_drawn = None if sample.is_drawn is None else to_device(sample.is_drawn, device)
    return to_device(sample.is_asked, device), is_drawn


@torch.compiler.disable
def select_propositions(batch: BeliefBatch, sample: Sample) -> tuple[Tensor, BeliefBatch]:
    """The columns [B, K] that hold the asked propositions, and a batch in which only those are encoded."""
    device = batch.proposition_index.device
    num_columns = max(1, sample.is_asked.sum(1).max())
    columns = np.argsort(~sample.is_asked, axis=1, kind="stable")[:, :num_columns]

    # A story that asks fewer than K is filled up with a row that is encoded anyway.
    all_rows = batch.host_layout.proposition_index
    asked_rows = np.where(sample.is_asked, all_rows, all_rows[sample.is_asked].max(initial=0))
    rows, index = np.unique(np.take_along_axis(asked_rows, columns, axis=1), return_inverse=True)

    proposition_index = index.reshape(columns.shape)
    sampled_batch = batch._replace(
        propositions=_select_rows(cast(EncoderInputs, batch.propositions), rows),
        proposition_index=indices_to_device(proposition_index, device),
        host_layout=HostLayout(batch.host_layout.sentence_index, proposition_index),
        sampled_rows=indices_to_device(rows, device),
    )
    return indices_to_device(columns, device), sampled_batch


def restore_columns(sampled_logits: Tensor, columns: Tensor, is_asked: Tensor) -> Tensor:
    """From the logits [B, T, K, 3] of such a batch to [B, T, P, 3], with zeros for the propositions left out."""
    logits = sampled_logits.new_zeros(*sampled_logits.shape[:2], is_asked.shape[1], len(LABELS))
    logits = logits.scatter(2, columns[:, None, :, None].expand_as(sampled_logits), sampled_logits)
    return logits * is_asked[:, None, :, None]


def _select_rows(propositions: EncoderInputs, rows: Array) -> EncoderInputs:
    """The encoder's arguments for some of the propositions, each of which is one window."""
    host = propositions["host"]
    lengths = host.lengths[rows]
    word_counts = host.word_counts[rows]
    rows_by_length, group_shapes = group_rows(lengths.tolist())
    max_words = int(word_counts.max())
    selected_host = HostWindows(host.input_ids[rows], lengths, group_shapes, word_counts, max_words)
    device = propositions["input_ids"].device
    row_index = indices_to_device(rows, device)

    # A token's place counts through all rows of words, and both the rows and their width have changed.
    old_places = propositions["word_of_token"][row_index]
    row_starts = max_words * torch.arange(len(rows), device=device)
    new_places = row_starts[:, None] + old_places % host.max_words
    return {
        "input_ids": propositions["input_ids"][row_index],
        "segment_ids": propositions["segment_ids"][row_index],
        "word_of_token": new_places.masked_fill(old_places == NO_WORD, NO_WORD),
        "word_counts": propositions["word_counts"][row_index],
        "rows_by_length": indices_to_device(rows_by_length, device),
        "host": selected_host,
    }


def _draw(count: int, among: Array, first: Array) -> Array:
    """A mask of at most `count` random places of `among` in its last dimension. Those of `first` go before others."""
    draws = np.empty(among.shape, np.float32)
    torch.from_numpy(draws).uniform_()  # From torch's generator, which a Trainer saves and restores.
    draws -= first  # The lowest draws win.
    draws[~among] = np.inf
    is_drawn = np.zeros_like(among)
    np.put_along_axis(is_drawn, draws.argsort(-1)[..., :count], True, axis=-1)
    result: Array = is_drawn & among
    return result
