"""What the model asks of a head, and what the heads over word states share."""

from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from .breakpoint_encoder import BreakpointEncoder, WordStates
from .breakpoint_windows import NO_WORD
from .configuration_breakpoint import LABELS, BreakpointConfig

Inputs = dict[str, Tensor]


class Layout(NamedTuple):
    """How B stories draw on the S sentences and Q distinct propositions of a batch. Padding is -1.

    Attributes:
        sentence_index: [B, T], each story's sentences.
        proposition_index: [B, P], each story's propositions.
        sentence_keys: [S, L], equal for equal content words, and -1 for other words. For the relations head, a
            name's number in its story.
        proposition_keys: [Q, M], likewise. For the relations head, two names and then a relation.
    """

    sentence_index: Tensor
    proposition_index: Tensor
    sentence_keys: Tensor
    proposition_keys: Tensor


class BeliefBatch(NamedTuple):
    """The arguments of the model's `forward`, as a head gets them."""

    stories: Inputs
    propositions: Inputs
    layout: Layout
    labels: Inputs | None = None
    output_hidden_states: bool = False
    output_attentions: bool = False


class Judgement(NamedTuple):
    """A head's beliefs about a batch.

    Attributes:
        logits: [B, T, P, 3], for false, unknown and true.
        is_asked: [B, P], false in the padding and for propositions that a training step left out.
        sentences: The encoded sentences, which pairs of stories and T5's losses need.
        hidden_states: Those of the backbone over the stories, if the batch asks for them.
        attentions: Likewise.
        belief_loss: The head's own loss on the batch's labels, in place of the cross-entropy of `logits`.
    """

    logits: Tensor
    is_asked: Tensor
    sentences: WordStates | None = None
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: tuple[Tensor, ...] | None = None
    belief_loss: Tensor | None = None


class BeliefHead(nn.Module):
    """The part of the model that `config.head` names.

    Attributes:
        encoder_class: What holds the backbone. It is made from the config, and has `backbone`, `size`,
            `load_backbone` and `apply_freezing`.
    """

    encoder_class: ClassVar[Any] = BreakpointEncoder

    def __init__(self, config: BreakpointConfig, encoder_size: int) -> None:
        super().__init__()

    def apply_freezing(self) -> None:
        """Keep fixed the parts of the head that the losses do not train."""

    def judge(self, encoder: Any, batch: BeliefBatch) -> Judgement:
        """Read the batch with the model's encoder, and judge each proposition after each sentence."""
        raise NotImplementedError


class WordStateHead(BeliefHead):
    """A head whose `forward` takes stories and propositions that were encoded apart."""

    def __init__(self, config: BreakpointConfig, encoder_size: int) -> None:
        super().__init__(config, encoder_size)
        self.train_propositions = config.train_propositions

    def forward(self, sentences: WordStates, propositions: WordStates, layout: Layout) -> Tensor:
        """Logits [B, T, P, 3]."""
        raise NotImplementedError

    def judge(self, encoder: BreakpointEncoder, batch: BeliefBatch) -> Judgement:
        sentences, hidden_states, attentions = read_stories(encoder, batch)
        encodes_propositions = len(batch.propositions["input_ids"]) > 0
        if self.training and self.train_propositions and encodes_propositions and batch.labels is not None:
            columns = _draw_columns(batch.layout.proposition_index, self.train_propositions, batch.labels)
            logits, is_asked = self._judge_columns(encoder, sentences, batch, columns)
        else:
            logits = self._logits(encoder, sentences, batch.propositions, batch.layout)
            is_asked = batch.layout.proposition_index >= 0
        return Judgement(logits, is_asked, sentences, hidden_states, attentions)

    def _logits(
        self, encoder: BreakpointEncoder, sentences: WordStates, propositions: Inputs, layout: Layout
    ) -> Tensor:
        if not layout.proposition_index.numel():
            return torch.zeros(*layout.sentence_index.shape, 0, len(LABELS), device=layout.sentence_index.device)
        logits: Tensor = self(sentences, encoder(**propositions, reuse=True), layout)
        return logits.float()

    def _judge_columns(
        self, encoder: BreakpointEncoder, sentences: WordStates, batch: BeliefBatch, columns: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Judge only `columns` [B, K] of each story's propositions. The others are not even encoded, and get zeros."""
        proposition_index = batch.layout.proposition_index
        propositions, layout = _select_propositions(batch.propositions, batch.layout, columns)
        sampled_logits = self._logits(encoder, sentences, propositions, layout)  # [B, T, K, 3]

        logits = sampled_logits.new_zeros(*sampled_logits.shape[:2], proposition_index.shape[1], len(LABELS))
        logits = logits.scatter(2, columns[:, None, :, None].expand_as(sampled_logits), sampled_logits)
        is_drawn = torch.zeros_like(proposition_index, dtype=torch.bool).scatter(1, columns, True)
        return logits, is_drawn & (proposition_index >= 0)


def read_stories(
    encoder: BreakpointEncoder, batch: BeliefBatch
) -> tuple[WordStates, tuple[Tensor, ...] | None, tuple[Tensor, ...] | None]:
    """The encoded sentences, and the backbone's hidden states and attentions if the batch asks for them."""
    if not batch.output_hidden_states and not batch.output_attentions:
        return encoder(**batch.stories), None, None
    sentences, layers = encoder.forward_with_layers(**batch.stories, output_attentions=batch.output_attentions)
    return sentences, layers.hidden_states if batch.output_hidden_states else None, layers.attentions


def _draw_columns(proposition_index: Tensor, count: int, labels: Inputs) -> Tensor:
    """[B, count]: random columns of `proposition_index`. The lowest draws win, so padding comes last."""
    draws = torch.rand(proposition_index.shape, device=proposition_index.device)
    draws += proposition_index < 0
    if "options" in labels:  # A question teaches nothing without its right answer, which is its first option.
        stories, _, right_columns, _ = labels["options"][:, 0].unbind(-1)
        draws[stories, right_columns] -= 1
    return draws.argsort()[:, :count]


def _select_propositions(propositions: Inputs, layout: Layout, columns: Tensor) -> tuple[Inputs, Layout]:
    """The inputs and layout of a batch that has only these columns. Each proposition is one row of the inputs."""
    selected_index = layout.proposition_index.gather(1, columns).clamp(min=0)
    rows, proposition_index = selected_index.unique(return_inverse=True)
    selected = {name: tensor[rows] for name, tensor in propositions.items()}

    # A token's place counts through all rows of words, and both the rows and their width have changed.
    old_width = layout.proposition_keys.shape[1]
    new_width = int(selected["word_counts"].max())
    old_places = selected["word_of_token"]
    row_starts = new_width * torch.arange(len(rows), device=rows.device)
    new_places = row_starts[:, None] + old_places % old_width
    selected["word_of_token"] = new_places.masked_fill(old_places == NO_WORD, NO_WORD)

    proposition_keys = layout.proposition_keys[rows, :new_width]
    return selected, layout._replace(proposition_index=proposition_index, proposition_keys=proposition_keys)
