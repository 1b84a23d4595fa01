"""Training the reader: the labels of windows, the support loss, and rows as a `Trainer` needs them.

A Trainer takes a row to be an example. It cuts its last batch down to the number of examples that are left, and joins
batches along two dimensions only. So it gets each example's windows side by side in one row.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ...common.batches import pad
from ...common.modeling import TRAINER_PADDING
from ..graph.labels import answer_type, supporting_paragraphs
from ..types import NO_LABEL, Example, SentenceId, TokenMask, Window

_NO_WINDOW = -1


def is_labelled(example: Example) -> bool:
    is_impossible = example["answer"] == ""
    return is_impossible or bool(example["answer"] and supporting_paragraphs(example))


def reader_labels(windows_by_example: Sequence[Sequence[Window]]) -> dict[str, Tensor]:
    """The labels of each window. However many windows an example has, it weighs as much as any other."""
    examples = [windows[0].example for windows in windows_by_example]
    starts = []
    ends = []
    types = []
    support = []
    weights = []
    marks = []
    for example, windows in zip(examples, windows_by_example, strict=True):
        marks.append([paragraph["is_supporting"] for paragraph in example["context"]])
        supporting = [set(paragraph["supporting_sentences"]) for paragraph in example["context"]]
        for window in windows:
            is_start, is_end = _answer_bounds(window)
            starts.append(is_start)
            ends.append(is_end)
            types.append(answer_type(example["answer"] or ""))
            support.append([_support_label(supporting, sentence) for sentence in window.sentences])
            weights.append(1 / len(windows) / len(windows_by_example))
    return {
        "start": pad(starts, dtype=bool),
        "end": pad(ends, dtype=bool),
        "type": torch.tensor(types),
        "support": pad(support, fill=NO_LABEL),
        "weight": torch.tensor(weights),
        "paragraphs": pad(marks, dtype=bool),
        "is_impossible": torch.tensor([example["answer"] == "" for example in examples]),
    }


def lacks_answer(window: Window) -> bool:
    """Whether the question has no answer, or has it in another window."""
    if window.example["answer"] == "":
        return True
    return bool(window.example["answer_spans"]) and not window.answers


def _answer_bounds(window: Window) -> tuple[TokenMask, TokenMask]:
    """Where the answer may start and end. The first token stands for "not in this window"."""
    is_start = np.zeros(len(window.ids), bool)
    is_end = np.zeros(len(window.ids), bool)
    for positions in [range(1)] if lacks_answer(window) else window.answers:
        is_start[positions[0]] = True
        is_end[positions[-1]] = True
    return is_start, is_end


def _support_label(supporting: Sequence[set[int]], sentence: SentenceId) -> int:
    """`supporting` has the numbers of each paragraph's supporting sentences."""
    index, number = sentence
    if not supporting[index]:
        return NO_LABEL
    return int(number in supporting[index])


def support_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The mean over the sentences that have a label. Both are [windows, sentences]."""
    has_label = labels != NO_LABEL
    losses = nn.functional.binary_cross_entropy_with_logits(
        logits, labels.clamp(min=0).float(), weight=has_label.float(), reduction="none"
    )
    return losses.sum(-1) / has_label.sum(-1).clamp(min=1)


def number_windows(windows_by_example: Sequence[Sequence[Window]]) -> Tensor:
    """[examples, most windows]: the rows that each example has in the batch."""
    rows = []
    first = 0
    for windows in windows_by_example:
        rows.append(range(first, first + len(windows)))
        first += len(windows)
    return pad(rows, fill=_NO_WINDOW)


def labels_by_example(labels: Mapping[str, Tensor], example_windows: Tensor) -> dict[str, Tensor]:
    """The labels as a `Trainer` needs them, with each example's windows side by side.

    `windows`, `window_tokens` and for a T5 `answer_tokens` say how to take a row apart again.
    """
    num_examples = len(example_windows)
    by_example = {
        "start": side_by_side(labels["start"], example_windows, fill=False),
        "end": side_by_side(labels["end"], example_windows, fill=False),
        "type": labels["type"][example_windows[:, 0]],
        "support": side_by_side(labels["support"], example_windows, fill=NO_LABEL),
        "weight": torch.full([num_examples], 1 / num_examples),
        "paragraphs": labels["paragraphs"],
        "is_impossible": labels["is_impossible"],
        "windows": (example_windows != _NO_WINDOW).sum(1),
        "window_tokens": torch.full([num_examples], labels["start"].shape[1]),
    }
    if "answer_ids" in labels:
        by_example["answer_ids"] = side_by_side(labels["answer_ids"], example_windows, fill=NO_LABEL)
        by_example["answer_tokens"] = torch.full([num_examples], labels["answer_ids"].shape[1])
    return by_example


def blank_labels(inputs: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The same for a batch without labels: every class is -100, no token is marked, and no answer has a token."""
    num_windows, num_sentences, _ = inputs["sentence_mask"].shape
    num_examples = len(inputs["example_windows"])
    labels = {
        "start": torch.zeros_like(inputs["question_mask"]),
        "end": torch.zeros_like(inputs["question_mask"]),
        "type": torch.full([num_windows], TRAINER_PADDING),
        "support": torch.full([num_windows, num_sentences], TRAINER_PADDING),
        "paragraphs": torch.zeros(num_examples, 0, dtype=torch.bool),
        "is_impossible": torch.zeros(num_examples, dtype=torch.bool),
    }
    if "sentence_features" in inputs:
        labels["answer_ids"] = torch.full([num_windows, 0], TRAINER_PADDING)
    return labels_by_example(labels, inputs["example_windows"])


def side_by_side(rows: Tensor, example_windows: Tensor, fill: int = TRAINER_PADDING) -> Tensor:
    """From [windows, width, ...] to [examples, most windows × width, ...].

    Args:
        rows: A row for each window.
        example_windows: [examples, most windows], the numbers of each example's windows, padded with `_NO_WINDOW`.
        fill: What follows an example's last window.
    """
    by_example = rows[example_windows.clamp(min=0)]  # [examples, most windows, width, ...]
    is_padding = example_windows == _NO_WINDOW
    is_padding = is_padding.view(*is_padding.shape, *[1] * (rows.ndim - 1))
    return by_example.masked_fill(is_padding, fill).flatten(1, 2)
