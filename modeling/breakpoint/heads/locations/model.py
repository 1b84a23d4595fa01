"""A head for "X exists" and "X is in Y", whose beliefs tell one consistent history of each subject."""

from typing import cast

import torch
from torch import Tensor

from ....common.errors import InputError
from ...batch import BeliefBatch, Targets
from ...configuration_breakpoint import FALSE, LABELS, TRUE, UNKNOWN, BreakpointConfig
from ...encoding.backbone import Encoder
from ...losses import MASKED_LOGIT
from ..base import BeliefHead, HeadOutput, encode_stories
from .chain import (
    FIRST_PLACE,
    GONE,
    NOT_YET,
    SOMEWHERE,
    UNLABELLED,
    UNLISTED_PLACE,
    ChainScores,
    best_path_scores,
    chain_losses,
)
from .inputs import NO_PLACE, LocationInputs, LocationTensors
from .network import LocationNetwork


class LocationHead(BeliefHead):
    """Follows each subject as it is created, moved and destroyed, and labels its propositions by the likeliest history.

    "X is in Y" is true if that history has X at Y, unknown if it has X at an unknown place, and otherwise false. The
    places are those that the story's propositions name, and one is believed only if the story names it too.
    """

    inputs_class = LocationInputs
    settings = frozenset({"lookahead", "multi_pass", "belief_layers", "conflict_evidence"})

    def __init__(self, config: BreakpointConfig, encoder_size: int) -> None:
        super().__init__(config, encoder_size)
        if not config.sees_later_sentences:
            raise InputError("the locations head reads a story whole; set lookahead, and not multi_pass")
        self.network = LocationNetwork(encoder_size, config.head_size)

    def predict(self, encoder: Encoder, batch: BeliefBatch) -> HeadOutput:
        """The logits carry no gradient. The head has a loss of its own, on the labelled histories."""
        sentences = encode_stories(encoder, batch)
        tensors = cast(LocationTensors, batch.head_tensors)
        story_of_subject = tensors["story_of_subject"]
        if len(story_of_subject) == 0:
            logits = torch.zeros(*batch.sentence_index.shape, 0, len(LABELS), device=story_of_subject.device)
            return HeadOutput(logits, sentences, sentences.hidden_states, sentences.attentions)

        # The layers are small, and a recurrence gains nothing from half precision.
        with torch.autocast(sentences.states.device.type, enabled=False):
            word_states = sentences.states.to(self.network.word_projection.weight.dtype)
            scores = self.network(word_states, sentences.counts, batch.sentence_index, tensors)
        path_scores = best_path_scores(scores, is_sentence=batch.sentence_index[story_of_subject] >= 0)
        logits = _belief_logits(path_scores, tensors["queries"])
        loss = None if batch.labels is None else _history_loss(scores, tensors, batch.labels)
        return HeadOutput(logits, sentences, sentences.hidden_states, sentences.attentions, belief_loss=loss)


def _history_loss(scores: ChainScores, tensors: LocationTensors, targets: Targets) -> Tensor:
    """The negative log-likelihood of each subject's labelled history. A story's subjects share its weight."""
    story_of_subject = tensors["story_of_subject"]
    gold_states = _gold_states(targets["beliefs"], tensors["queries"], len(story_of_subject))
    subject_losses = chain_losses(scores, gold_states).sum(1)
    weights = targets["weight"][story_of_subject] / tensors["subjects_in_story"][story_of_subject]
    return (subject_losses * weights).sum()


def _belief_logits(path_scores: Tensor, queries: Tensor) -> Tensor:
    """[B, T, P, 3]: for each label, the score of the best history in which the proposition has it."""
    absent = path_scores[..., :SOMEWHERE].amax(-1, keepdim=True)  # [E, T, 1]
    somewhere = path_scores[..., SOMEWHERE:FIRST_PLACE]
    at_place = path_scores[..., FIRST_PLACE:]  # [E, T, K]

    absent_or_at_place = torch.cat([absent, at_place], dim=-1)
    best, runner_up = absent_or_at_place.topk(2).values.split(1, dim=-1)
    not_at_place = torch.where(at_place == best, runner_up, best)
    place_logits = _stack_labels(false=not_at_place, unknown=somewhere.expand_as(at_place), true=at_place)

    exists = path_scores[..., SOMEWHERE:].amax(-1, keepdim=True)
    existence_logits = _stack_labels(false=absent, unknown=torch.full_like(exists, MASKED_LOGIT), true=exists)

    logits = torch.cat([existence_logits, place_logits], dim=2)  # [E, T, 1 + K, 3]
    subject, place = queries.unbind(-1)
    return logits[subject, :, place - NO_PLACE].transpose(1, 2).float().contiguous()


def _stack_labels(false: Tensor, unknown: Tensor, true: Tensor) -> Tensor:
    return torch.stack([false, unknown, true], dim=-1)


def _gold_states(labels: Tensor, queries: Tensor, num_subjects: int) -> Tensor:
    """[E, T]: the chain's state that `labels` [B, T, P] give each subject after each sentence."""
    subject, place = queries.flatten(0, 1).unbind(-1)  # [B × P]
    subject = subject.masked_fill(subject < 0, num_subjects)  # One more subject takes the padding.
    labels = labels.transpose(1, 2).flatten(0, 1)  # [B × P, T]
    is_on_place = (place != NO_PLACE)[:, None]

    def highest_by_subject(values: Tensor) -> Tensor:
        lowest = labels.new_zeros(num_subjects + 1, labels.shape[1])
        highest = lowest.scatter_reduce(0, subject[:, None].expand_as(labels), values.long(), reduce="amax")
        return highest[:num_subjects]

    true_place = highest_by_subject((is_on_place & (labels == TRUE)) * (FIRST_PLACE + place[:, None]))
    has_unknown_place = highest_by_subject(is_on_place & (labels == UNKNOWN)) > 0
    exists = highest_by_subject(~is_on_place & (labels == TRUE)) > 0
    is_absent = highest_by_subject(~is_on_place & (labels == FALSE)) > 0

    states = torch.full_like(true_place, UNLABELLED)
    states = states.masked_fill(exists, UNLISTED_PLACE).masked_fill(has_unknown_place, SOMEWHERE)
    states = torch.where(true_place > 0, true_place, states)
    has_existed = ((states != UNLABELLED) & ~is_absent).cumsum(1) > 0
    return torch.where(is_absent, torch.where(has_existed, GONE, NOT_YET), states)
