"""The losses beside that on beliefs. Each is already weighted by its examples' shares of the batch.

`logits` are [B, T, P, 3]. `is_scored` [B, T, P] is false in the padding and for propositions that were not asked.
"""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from ..layers.mask_hooks import as_mask
from .batch import Targets
from .configuration_breakpoint import LABELS, TRUE

MASKED_LOGIT = -1e4  # Vanishes in a softmax, and is still finite in float16.


def constraint_loss(logits: Tensor, is_scored: Tensor, targets: Targets) -> Tensor:
    """The sum over the kinds of constraint of how far, on average, the beliefs are from keeping them.

    That is how far truth adds up past 1 where at most one may be true, how far equivalent beliefs differ, and how far
    a conclusion is less true than its premises together, which are joined as in Łukasiewicz's logic.
    """
    beliefs = logits.softmax(-1) * is_scored[..., None]

    members = targets["at_most_one"]  # [B, K, P]
    total_truth = torch.einsum("btp,bkp->btk", beliefs[..., TRUE], members.float())
    num_groups = members.any(-1).sum(-1)
    num_sentences = is_scored.any(-1).sum(-1)
    mean_excess = (total_truth - 1).relu().sum((1, 2)) / (num_groups * num_sentences).clamp(min=1)

    signs = targets["equivalent"].float()  # [B, K, P]
    are_both_scored = torch.einsum("btp,bkp->btk", is_scored.float(), signs.abs()) == 2
    distances = torch.einsum("btpc,bkp->btkc", beliefs, signs).square().sum(-1) * are_both_scored
    mean_distance = distances.sum((1, 2)) / are_both_scored.sum((1, 2)).clamp(min=1)

    signs = targets["implies"].float()  # [B, K, P]
    num_premises = (signs > 0).sum(-1)[:, None]
    shortfalls = (torch.einsum("btp,bkp->btk", beliefs[..., TRUE], signs) - (num_premises - 1)).relu()
    are_all_scored = (torch.einsum("btp,bkp->btk", (~is_scored).float(), signs.abs()) == 0) & signs.any(-1)[:, None]
    mean_shortfall = (shortfalls * are_all_scored).sum((1, 2)) / are_all_scored.sum((1, 2)).clamp(min=1)

    return ((mean_excess + mean_distance + mean_shortfall) * targets["weight"]).sum()


def option_loss(logits: Tensor, is_scored: Tensor, targets: Targets) -> Tensor:
    """A softmax over each question's options, on the log-odds of the belief behind each. The right one is first."""
    stories, sentences, propositions, labels = targets["options"].unbind(-1)  # [questions, options]
    option_logits = logits[stories, sentences, propositions]
    is_label = labels[..., None] == torch.arange(len(LABELS), device=labels.device)
    label_logit = (option_logits * is_label).sum(-1)
    other_labels_logit = option_logits.masked_fill(is_label, MASKED_LOGIT).logsumexp(-1)

    is_option = (stories >= 0) & is_scored[stories, sentences, propositions]
    log_odds = (label_logit - other_labels_logit).masked_fill(~is_option, MASKED_LOGIT)
    losses = -log_odds.log_softmax(-1)[:, 0]
    return (losses * targets["option_weight"]).sum()


def conflict_loss(conflict_logits: Tensor, targets: Targets) -> Tensor:
    """For each labelled pair, one softmax over the candidates of both stories."""
    index = targets["candidate_index"]  # [pairs, candidates]
    is_candidate = index >= 0
    is_right = targets["conflicts"][index] & is_candidate
    logits = conflict_logits[index]

    all_candidates = logits.masked_fill(~is_candidate, MASKED_LOGIT).logsumexp(1)
    right_candidates = logits.masked_fill(~is_right, MASKED_LOGIT).logsumexp(1)
    losses = (all_candidates - right_candidates) * is_right.any(1)
    return losses.sum() / targets["examples"]


def answer_loss(t5: PreTrainedModel, targets: Targets) -> Tensor:
    """T5's loss on each answer, given the question with its story."""
    # A mask of token pairs is taken as it is. One of tokens would be read on the host, to see if it has padding.
    is_token = targets["question_mask"].bool()
    attention_mask = as_mask(is_token[:, None, None], t5)
    losses = text_losses(t5, targets["answer_ids"], input_ids=targets["question_ids"], attention_mask=attention_mask)
    return (losses * targets["answer_weight"]).sum()


def regeneration_loss(
    t5: PreTrainedModel, breakpoints: Tensor, sentence_index: Tensor, targets: Targets, count: int | None
) -> Tensor:
    """T5's loss on writing a sentence again, given nothing but the state at its breakpoint.

    Args:
        t5: The backbone.
        breakpoints: [S, D].
        sentence_index: [B, T], each story's sentences among the S, and -1 in the padding.
        targets: With the `sentence_ids` [S, tokens].
        count: Take a random this many of each story's sentences. None takes all.
    """
    if count is None:
        sentence_losses = text_losses(t5, targets["sentence_ids"], encoder_outputs=(breakpoints[:, None],))
        losses = sentence_losses[sentence_index]
    else:
        draws = torch.rand(sentence_index.shape, device=sentence_index.device) + (sentence_index < 0)
        sentence_index = sentence_index.gather(1, draws.argsort()[:, :count])
        rows = sentence_index.flatten()
        drawn_losses = text_losses(t5, targets["sentence_ids"][rows], encoder_outputs=(breakpoints[rows, None],))
        losses = drawn_losses.view_as(sentence_index)

    is_sentence = sentence_index >= 0
    story_losses = (losses * is_sentence).sum(1) / is_sentence.sum(1)
    return (story_losses * targets["weight"]).sum()


def with_gradient(loss: Tensor, model: nn.Module) -> Tensor:
    """The same loss, on which `backward` works even if the batch had nothing to learn from and used no weight."""
    if loss.requires_grad or not torch.is_grad_enabled():
        return loss
    for weight in model.parameters():
        if weight.requires_grad:
            return loss + 0 * weight.flatten()[0]
    return loss


def text_losses(t5: PreTrainedModel, target_ids: Tensor, **source: Any) -> Tensor:
    """[N]: T5's mean cross-entropy on each row of `target_ids` [N, T], given `source`."""
    decoder_input_ids = t5.prepare_decoder_input_ids_from_labels(target_ids)
    logits = t5(**source, decoder_input_ids=decoder_input_ids, use_cache=False).logits
    token_losses = nn.functional.cross_entropy(logits.flatten(0, 1).float(), target_ids.flatten(), reduction="none")
    return token_losses.view_as(target_ids).sum(1) / (target_ids >= 0).sum(1)
