"""A gradient for the weights that a batch does not use, such as the conflict head's on single stories."""

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from ..common.compat import missing_from_library


def with_idle_weights(loss: Tensor, model: nn.Module) -> Tensor:
    """The same loss, which also gives a gradient of zero to unused weights, where training would fail without one.

    That is where no weight is used at all, and under a `DistributedDataParallel` that waits for every weight, as a
    Trainer's does with gradient checkpointing. Elsewhere they are left without a gradient, which costs no update.
    """
    if not torch.is_grad_enabled():
        return loss
    is_distributed = torch.distributed.is_available() and torch.distributed.is_initialized()
    if not loss.requires_grad or (is_distributed and _waits_for_every_weight()):
        loss = _touch_idle_weights(loss, model)
    return loss


@torch.compiler.disable
def _waits_for_every_weight() -> bool:
    if not hasattr(DistributedDataParallel, "_get_active_ddp_module"):
        raise missing_from_library("torch", "DistributedDataParallel._get_active_ddp_module")
    wrapper = DistributedDataParallel._get_active_ddp_module()
    return wrapper is not None and not wrapper.find_unused_parameters


@torch.compiler.disable
def _touch_idle_weights(loss: Tensor, model: nn.Module) -> Tensor:
    nodes = _backward_nodes(loss)
    # Reentrant checkpointing hides the weights that it uses, and a second gradient for them would be an error.
    if any(node.name() == "CheckpointFunctionBackward" for node in nodes):
        return loss
    used_weights = {node.variable for node in nodes if hasattr(node, "variable")}
    for weight in model.parameters():
        if weight.requires_grad and weight not in used_weights:
            loss = loss + 0 * weight.flatten()[0]
    return loss


def _backward_nodes(loss: Tensor) -> set[torch.autograd.graph.Node]:
    nodes = set()
    waiting = [loss.grad_fn]
    while waiting:
        node = waiting.pop()
        if node is not None and node not in nodes:
            nodes.add(node)
            waiting += [earlier for earlier, _ in node.next_functions]
    return nodes
