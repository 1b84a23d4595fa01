"""The MAGE scan as a PyTorch operator, which `torch.compile`, `torch.export` and tracing call as it is."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .choice import choose_scan
from .graph import OPERATOR_NAMESPACE, ScanGraph
from .interface import GATE_RUNS, Activations, ScanCall, ScanWeights, StateLayout

# An operator takes no records, so a `ScanCall` travels as two lists of tensors and the fields of its layout.
# `floats` are the inputs, the initial state and the four weights.


def run_scan(call: ScanCall, scan: str) -> Tensor:
    """The states, [batch, tokens, directions, hidden_size]. `scan` is the argument of `MageGru`."""
    floats = [call.inputs, call.initial_state, *call.weights]
    # A trace is replayed with gradients or without, whichever way it was made.
    is_tracing = torch.jit.is_tracing()  # type: ignore[attr-defined, no-untyped-call]
    needs_grad = is_tracing or (torch.is_grad_enabled() and any(part.requires_grad for part in floats))
    sequential_size, edge_sizes, state = call.layout
    states: Tensor = _scan(floats, list(call.graph), sequential_size, list(edge_sizes), state, scan, needs_grad)[0]
    return states


def _as_call(
    floats: Sequence[Tensor], graph: Sequence[Tensor], sequential_size: int, edge_sizes: Sequence[int], state: str
) -> ScanCall:
    inputs, initial_state, *weights = [part.detach().contiguous() for part in floats]
    contiguous_graph = ScanGraph(*[part.contiguous() for part in graph])
    layout = StateLayout(sequential_size, tuple(edge_sizes), state)
    return ScanCall(inputs, initial_state, ScanWeights(*weights), contiguous_graph, layout)


def _empty_outputs(
    floats: Sequence[Tensor],
    graph: Sequence[Tensor],
    sequential_size: int,
    edge_sizes: Sequence[int],
    state: str,
    scan: str,
    keeps_activations: bool,
) -> tuple[Tensor, Tensor, Tensor]:
    inputs, _, *weights = floats
    batch_size, num_steps, _ = inputs.shape
    directions, size = ScanWeights(*weights).candidate_bias.shape
    memory_size = ScanWeights(*weights).memory_weight.shape[2]
    num_kept = batch_size * num_steps if keeps_activations else 0
    states = inputs.new_empty(batch_size, num_steps, directions, size)
    gates = inputs.new_empty(directions, num_kept, GATE_RUNS * size)
    memories = inputs.new_empty(directions, num_kept, memory_size)
    return states, gates, memories


@torch.library.custom_op(f"{OPERATOR_NAMESPACE}::mage_scan", mutates_args=())
def _scan(
    floats: Sequence[Tensor],
    graph: Sequence[Tensor],
    sequential_size: int,
    edge_sizes: Sequence[int],
    state: str,
    scan: str,
    keeps_activations: bool,
) -> tuple[Tensor, Tensor, Tensor]:
    """The states and the `Activations`."""
    call = _as_call(floats, graph, sequential_size, edge_sizes, state)
    if not call.inputs.numel():
        return _empty_outputs(floats, graph, sequential_size, edge_sizes, state, scan, keeps_activations)
    with torch.autocast(call.inputs.device.type, enabled=False):  # Rounding would add up along the text.
        states, (gates, memories) = choose_scan(call, scan).forward(call, keeps_activations)
    if keeps_activations:
        return states, gates, memories
    return states, gates[:, :0].clone(), memories[:, :0].clone()


@torch.library.custom_op(f"{OPERATOR_NAMESPACE}::mage_scan_backward", mutates_args=())
def _scan_backward(
    floats: Sequence[Tensor],
    graph: Sequence[Tensor],
    sequential_size: int,
    edge_sizes: Sequence[int],
    state: str,
    scan: str,
    activations: Sequence[Tensor],
    state_grads: Tensor,
) -> list[Tensor]:
    """The gradients of `floats`."""
    call = _as_call(floats, graph, sequential_size, edge_sizes, state)
    if not call.inputs.numel():
        return [part.new_zeros(part.shape) for part in floats]
    chosen = choose_scan(call, scan)
    with torch.autocast(call.inputs.device.type, enabled=False):
        kept = Activations(*[part.contiguous() for part in activations])
        if not kept.gates.numel():  # A model that was exported without gradients is being trained.
            _, kept = chosen.forward(call, True)
        grads = chosen.backward(call, kept, state_grads.contiguous())
    return [grads.inputs, grads.initial_state, *grads.weights]


def _empty_grads(floats: Sequence[Tensor], *_: Any) -> list[Tensor]:
    return [part.new_empty(part.shape) for part in floats]


def _save_for_backward(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, ...]) -> None:
    floats, graph, *settings, _ = inputs
    _, gates, memories = output
    ctx.save_for_backward(gates, memories, *floats, *graph)
    ctx.settings = settings
    ctx.mark_non_differentiable(gates, memories)
    ctx.set_materialize_grads(False)  # The activations' gradients would be large tensors of zeros.


def _backward(ctx: Any, state_grads: Tensor | None, *_: None) -> tuple[Any, ...]:
    gates, memories, *tensors = ctx.saved_tensors
    graph_size = len(ScanGraph._fields)
    floats = tensors[:-graph_size]
    graph = tensors[-graph_size:]
    grads = [None] * len(floats)
    if state_grads is not None:
        grads = _scan_backward(floats, graph, *ctx.settings, [gates, memories], state_grads)
    # The result mirrors the arguments, in which PyTorch takes an empty list for one of tensors.
    _, edge_sizes, _, _ = ctx.settings
    return grads, [None] * graph_size, None, None if edge_sizes else [], None, None, None


_scan.register_fake(_empty_outputs)
_scan.register_autograd(_backward, setup_context=_save_for_backward)
_scan_backward.register_fake(_empty_grads)
