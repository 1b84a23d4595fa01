"""What the reader returns: a row for each window, and for a `Trainer` a row for each example.

A Trainer takes a row to be an example. It cuts its last batch down to the number of examples that are left, and joins
batches along two dimensions only. So it gets each example's windows side by side in one row.
"""

from dataclasses import dataclass

from torch import Tensor
from transformers.utils import ModelOutput

from ..common.modeling import TRAINER_PADDING

NO_WINDOW = -1


@dataclass
class MultiHopOutput(ModelOutput):
    """What `GITForMultiHopQA` returns. Its logits have a row for each window.

    Args:
        loss: The mean over examples, if there are labels.
        start_logits: [windows, tokens], from an encoder backbone. The first token stands for "not in this window".
        end_logits: The same for the answer's end.
        type_logits: [windows, 3] for span, yes and no, from an encoder backbone.
        support_logits: [windows, sentences].
        answer_logits: [windows, answer tokens, vocabulary], from a T5 backbone that is given the labels.
        hidden_states: The encoder's embeddings and each of its layers' outputs, if asked for.
        attentions: Each encoder layer's attention weights, if asked for.
        example_logits: In evaluation mode, the same logits in the same order, with a row for each example. They are
            what `Trainer.predict` gives.
    """

    loss: Tensor | None = None
    start_logits: Tensor | None = None
    end_logits: Tensor | None = None
    type_logits: Tensor | None = None
    support_logits: Tensor | None = None
    answer_logits: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: tuple[Tensor, ...] | None = None
    example_logits: tuple[Tensor, ...] | None = None


def side_by_side(rows: Tensor, example_windows: Tensor, fill: int = TRAINER_PADDING) -> Tensor:
    """From [windows, width, ...] to [examples, most windows × width, ...].

    Args:
        rows: A row for each window.
        example_windows: [examples, most windows], the numbers of each example's windows, padded with `NO_WINDOW`.
        fill: What follows an example's last window.
    """
    by_example = rows[example_windows.clamp(min=0)]  # [examples, most windows, width, ...]
    is_padding = example_windows == NO_WINDOW
    is_padding = is_padding.view(*is_padding.shape, *[1] * (rows.ndim - 1))
    return by_example.masked_fill(is_padding, fill).flatten(1, 2)
