"""What the model asks of a belief head. A new head needs only its layers and a `forward`."""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from ..batch import BeliefBatch
from ..configuration_breakpoint import LABELS, BreakpointConfig
from ..encoding.backbone import Encoder, WordStates
from ..sampling import draw_sample, restore_columns, sample_to_device, select_propositions
from .inputs import HeadInputs


class HeadOutput(NamedTuple):
    """A head's beliefs about a batch.

    Attributes:
        logits: [B, T, P, 3], for false, unknown and true.
        sentences: The encoded sentences, which pairs of stories and T5's losses need.
        hidden_states: Those of the backbone over the stories, if the batch asks for them.
        attentions: Its attention weights over them, if the batch asks for them.
        is_asked: [B, P], the propositions that a training step has drawn, if it takes only some.
        is_drawn: [B, T, P], the labels that it has drawn, if it takes only some of those propositions'.
        belief_loss: The head's own loss on the batch's labels, in place of the cross-entropy of `logits`.
    """

    logits: Tensor
    sentences: WordStates | None = None
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: tuple[Tensor, ...] | None = None
    is_asked: Tensor | None = None
    is_drawn: Tensor | None = None
    belief_loss: Tensor | None = None


class BeliefHead(nn.Module):
    """The part of the model that `config.head` names in `registry.py`.

    Unless the config has `lookahead`, a head's belief after a sentence must not depend on later sentences.

    Attributes:
        inputs_class: What makes the head's tensors.
        stream: What reads a story for a tracker, as a reference for `load_part`. The default runs the model again on
            the story so far, which suits any head.
        slot_reader: What follows slots, as such a reference, if the head can.
        encoder_class: What holds the backbone, if it is not the paper's `BreakpointEncoder`.
        settings: The settings that it takes, among those that the config refuses for some heads.
    """

    inputs_class: ClassVar[type[HeadInputs]] = HeadInputs
    stream: ClassVar[str] = "breakpoint.tracking.stream.BeliefStream"
    slot_reader: ClassVar[str | None] = None
    encoder_class: ClassVar[type[Encoder] | None] = None
    settings: ClassVar[frozenset[str]] = frozenset({
        "lookahead", "multi_pass", "sentence_positions", "belief_layers", "conflict_evidence",
        "train_propositions", "labels_per_sentence", "true_weight", "constraint_loss_weight",
    })  # fmt: skip

    def __init__(self, config: BreakpointConfig, encoder_size: int) -> None:
        super().__init__()
        self.train_propositions = config.train_propositions if "train_propositions" in self.settings else None
        self.labels_per_sentence = config.labels_per_sentence

    def forward(self, sentences: WordStates, propositions: WordStates, batch: BeliefBatch) -> Tensor:
        """Logits [B, T, P, 3], from the batch's S sentences and Q propositions, which were encoded apart."""
        raise NotImplementedError

    def predict(self, encoder: Encoder, batch: BeliefBatch) -> HeadOutput:
        """Encode the batch and call `forward`. A head that reads in another way overrides this instead."""
        sentences = encode_stories(encoder, batch)
        draws_sample = self.train_propositions or self.labels_per_sentence
        if not (draws_sample and self.training and batch.labels is not None):
            logits = self._logits(encoder, sentences, batch)
            return HeadOutput(logits, sentences, sentences.hidden_states, sentences.attentions)

        sample = draw_sample(batch, self.train_propositions, self.labels_per_sentence)
        is_asked, is_drawn = sample_to_device(sample, batch.proposition_index.device)
        if len(batch.propositions["input_ids"]) == 0:  # Nothing is encoded, so nothing would be saved.
            logits = self._logits(encoder, sentences, batch)
        else:
            columns, sampled_batch = select_propositions(batch, sample)
            logits = restore_columns(self._logits(encoder, sentences, sampled_batch), columns, is_asked)
        return HeadOutput(logits, sentences, sentences.hidden_states, sentences.attentions, is_asked, is_drawn)

    def apply_freezing(self) -> None:
        """Keep fixed the parts of the head that the losses do not train."""

    def calibrate(self, encoder: Encoder, batches: Iterable[BeliefBatch], config: BreakpointConfig) -> bool:
        """Refit whatever makes a score the probability of being right, and say whether the head has done so."""
        return False

    def _logits(self, encoder: Encoder, sentences: WordStates, batch: BeliefBatch) -> Tensor:
        if not batch.proposition_index.numel():
            return torch.zeros(*batch.sentence_index.shape, 0, len(LABELS), device=batch.sentence_index.device)
        propositions = encoder(**batch.propositions, reuse=True)
        logits: Tensor = self(sentences, propositions, batch)
        return logits.float().contiguous()


def encode_stories(encoder: Encoder, batch: BeliefBatch) -> WordStates:
    """The encoded sentences, with the backbone's hidden states and attentions if the batch asks for them."""
    sentences: WordStates = encoder(
        **batch.stories, output_hidden_states=batch.output_hidden_states, output_attentions=batch.output_attentions
    )
    return sentences
