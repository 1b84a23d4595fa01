"""Refit the reader's temperature, and its bias toward declining, to examples that it was not trained on."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ..configuration_mage import MageConfig

# The standard deviations of normal priors around the present fit, which keep a few examples from moving it far.
_LOG_SCALE_PRIOR = 0.5
_BIAS_PRIOR = 1.0


class HeldOutLogits(NamedTuple):
    """The logits of the choices of one example that has a label."""

    logits: Tensor
    is_right: Tensor
    is_decline: Tensor


def refit(config: MageConfig, held_out: Sequence[HeldOutLogits]) -> tuple[float, float]:
    """The likeliest `temperature` and `decline_bias`, for logits that were made with those of `config`.

    Only examples of both kinds, with an answer and without, show how often to decline. Otherwise no bias is added.
    """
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
        loss.backward()  # type: ignore[no-untyped-call]
        return loss

    optimizer.step(negative_log_posterior)  # type: ignore[no-untyped-call]
    scale = log_scale.exp().item()
    return config.temperature / scale, config.decline_bias * scale + bias.item()
