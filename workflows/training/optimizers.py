"""Which weights train at which rate, and by which rule.

Under Muon (Jordan et al., 2024) a weight matrix moves by its momentum with all singular values brought near 1.
Adam's steps lie mostly along a few directions, and a small reader may then stay at the level of guessing for a whole
run. `torch.optim.Muon` takes no stack of matrices, such as a recurrent layer's two directions, and has no float32.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import Any

import torch
from torch import Tensor, nn
from transformers import TrainingArguments

from edgewise.modeling.common.lora import named_backbones

from ..errors import UsageError

MOMENTUM = 0.95
# As in `torch.optim.Muon`.
NEWTON_SCHULZ_STEPS = 5
NEWTON_SCHULZ_COEFFICIENTS = (3.4445, -4.775, 2.0315)
ADAM_UPDATE_RMS = 0.2  # Updates of this size let both rules share a learning rate.


def pretrained_parameters(model: nn.Module) -> set[nn.Parameter]:
    """The backbones' weights, with any adapters in them."""
    return {parameter for _, backbone in named_backbones(model) for parameter in backbone.parameters()}


def check_precision(arguments: TrainingArguments, model: nn.Module) -> None:
    """Refuse float16 for a T5. It was pretrained in bfloat16, and its activations pass float16's largest number."""
    if arguments.fp16 and any(backbone.config.model_type == "t5" for _, backbone in named_backbones(model)):
        raise UsageError("--fp16 cannot train a T5, whose activations overflow float16; pass --bf16, or neither")


def parameter_groups(
    model: nn.Module,
    arguments: TrainingArguments,
    decaying_names: Collection[str],
    head_learning_rate: float | None,
    muon: bool,
    muon_learning_rate: float | None,
) -> list[dict[str, Any]]:
    """An optimizer's group for each learning rate, weight decay and rule of update. `ReaderTrainer` has the flags."""
    pretrained = pretrained_parameters(model)
    matrices = weight_matrices(model)
    head_rate = arguments.learning_rate if head_learning_rate is None else head_learning_rate

    def rate_and_rule(parameter: nn.Parameter) -> tuple[float, bool]:
        if parameter not in pretrained:
            return head_rate, muon and parameter in matrices
        if muon_learning_rate and parameter in matrices:
            return muon_learning_rate, True
        return arguments.learning_rate, False

    groups = defaultdict(list)
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            decay = arguments.weight_decay if name in decaying_names else 0.0
            groups[*rate_and_rule(parameter), decay].append(parameter)
    return [
        {"params": group, "lr": rate, "weight_decay": decay, "is_orthogonalised": is_orthogonalised}
        for (rate, is_orthogonalised, decay), group in groups.items()
    ]


def weight_matrices(model: nn.Module) -> set[nn.Parameter]:
    """Those that multiply an input. An embedding's rows are looked up instead, even if an output layer shares them."""
    embeddings = {module.weight for module in model.modules() if isinstance(module, nn.Embedding)}
    weights = {parameter for name, parameter in model.named_parameters() if name.endswith("weight")}
    return {weight for weight in weights if weight.ndim > 1 and weight not in embeddings}


def orthogonalised(matrices: Tensor) -> Tensor:
    """[..., rows, columns], with the same singular vectors and singular values near 1."""
    if matrices.shape[-2] > matrices.shape[-1]:  # The smaller Gram matrix costs less.
        return orthogonalised(matrices.mT).mT
    linear, cubic, quintic = NEWTON_SCHULZ_COEFFICIENTS
    matrices = nn.functional.normalize(matrices.flatten(-2), dim=-1).view_as(matrices)
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = matrices @ matrices.mT
        matrices = linear * matrices + (cubic * gram + quintic * gram @ gram) @ matrices
    return matrices


class Muon(torch.optim.AdamW):
    """Muon for the groups in which `is_orthogonalised` is true, and PyTorch's AdamW for the others.

    Args:
        groups: Each has its `params`, `lr`, `weight_decay` and `is_orthogonalised`.
        betas: AdamW's.
        eps: AdamW's.
        bf16: Orthogonalise in bfloat16, which is precise enough and several times as fast where it is native.
    """

    def __init__(
        self, groups: list[dict[str, Any]], betas: tuple[float, float], eps: float, bf16: bool = False
    ) -> None:
        super().__init__(groups, betas=betas, eps=eps)
        self.bf16 = bf16

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        all_groups = self.param_groups
        self.param_groups = [group for group in all_groups if not group["is_orthogonalised"]]
        try:
            loss = super().step(closure)
        finally:
            self.param_groups = all_groups
        for group in all_groups:
            if group["is_orthogonalised"]:
                self._step_matrices(group)
        return loss

    @torch.no_grad()
    def _step_matrices(self, group: dict[str, Any]) -> None:
        for parameter in group["params"]:
            if parameter.grad is None:
                continue
            state = self.state[parameter]
            if not state:
                state["momentum"] = torch.zeros_like(parameter)
            momentum = state["momentum"].lerp_(parameter.grad, 1 - MOMENTUM)
            update = parameter.grad.lerp(momentum, MOMENTUM)  # Nesterov's look ahead.
            direction = orthogonalised(update.bfloat16() if self.bf16 else update)
            scale = ADAM_UPDATE_RMS * math.sqrt(max(parameter.shape[-2:]))
            parameter.mul_(1 - group["lr"] * group["weight_decay"])
            parameter.sub_(direction, alpha=group["lr"] * scale)

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """A checkpoint may name AdamW's moments `mean` and `mean_square`, and lack its other settings."""
        names = {"mean": "exp_avg", "mean_square": "exp_avg_sq"}
        states = {}
        for index, state in state_dict["state"].items():
            states[index] = {"step": 0} | {names.get(name, name): value for name, value in state.items()}
        groups = [self.defaults | group for group in state_dict["param_groups"]]
        super().load_state_dict({"state": states, "param_groups": groups})
