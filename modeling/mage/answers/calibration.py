"""Refit the reader's temperature, and its bias toward declining, to examples that it was not trained on."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ...common.batches import move_to_device
from ...common.errors import InputError
from ..configuration_mage import MageConfig
from ..modeling_mage import MageGruForCloze

# The standard deviations of normal priors around the present fit, which keep a few examples from moving it far.
_LOG_SCALE_PRIOR = 0.5
_BIAS_PRIOR = 1.0


class HeldOutLogits(NamedTuple):
    """The logits of the choices of one example that has a label."""

    logits: Tensor
    is_right: Tensor
    is_decline: Tensor


@torch.no_grad()
def held_out_logits(model: MageGruForCloze, batches: Iterable[dict[str, Any]]) -> list[HeldOutLogits]:
    """Read labelled batches without dropout, and keep the examples whose answers are among their choices."""
    was_training = model.training
    model.eval()
    held_out = []
    try:
        for batch in batches:
            all_logits = model(**move_to_device(batch, model.device), return_dict=True).logits.cpu()
            no_answer_column = batch["input_ids"].shape[1] if model.config.can_abstain else -1
            is_decline = torch.arange(all_logits.shape[1]) == no_answer_column
            for logits, is_choice, is_right in zip(all_logits, batch["choices"], batch["labels"], strict=True):
                if is_right.any():
                    held_out.append(HeldOutLogits(logits[is_choice], is_right[is_choice], is_decline[is_choice]))
    finally:
        model.train(was_training)
    return held_out


@torch.enable_grad()
def refit(config: MageConfig, held_out: Sequence[HeldOutLogits]) -> tuple[float, float]:
    """The likeliest `temperature` and `decline_bias`, for logits that were made with those of `config`.

    Only examples of both kinds, with an answer and without, show how often to decline. Otherwise no bias is added.
    """
    if not held_out:
        raise InputError("calibration needs labelled examples whose answers the reader could give")
    kinds = {bool((example.is_right & example.is_decline).any()) for example in held_out}
    log_scale = torch.zeros((), dtype=torch.float64, requires_grad=True)
    bias = torch.zeros((), dtype=torch.float64, requires_grad=len(kinds) == 2)
    optimizer = torch.optim.LBFGS([log_scale, bias], line_search_fn="strong_wolfe")

    def negative_log_posterior() -> Tensor:
        optimizer.zero_grad()
        loss = ((log_scale / _LOG_SCALE_PRIOR) ** 2 + (bias / _BIAS_PRIOR) ** 2) / 2
        for logits, is_right, is_decline in held_out:
            calibrated = logits.double() * log_scale.exp() + bias * is_decline
            loss = loss + calibrated.logsumexp(0) - calibrated[is_right].logsumexp(0)
        loss.backward()
        return loss

    optimizer.step(negative_log_posterior)
    scale = log_scale.exp().item()
    return config.temperature / scale, config.decline_bias * scale + bias.item()
