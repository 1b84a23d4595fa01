"""The MAGE scan in plain PyTorch, for any device and dtype.

Both directions advance together: a lane is one row read in one direction, and a slot is one lane at one step. The
backward pass is written out, since autograd would record a dozen small operations a token, and copy the whole history
for each edge.
"""

from collections import defaultdict
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from .scan_graph import EdgeSlice, ScanGraph, ScanWeights


class _Arrivals(NamedTuple):
    """The edges of one type that arrive at one step."""

    edge_slice: EdgeSlice
    source_slots: Tensor
    target_lanes: Tensor


class _Schedule(NamedTuple):
    """What each step's memory is made of. A step that no edge arrives at is in neither dict."""

    sequential_width: int
    arrivals: dict[int, list[_Arrivals]]
    mean_scales: dict[int, Tensor]  # [directions, batch, 1], one over the number of states that arrive.


class _Activations(NamedTuple):
    """What the backward pass needs of one step. Each is [directions, batch, width]."""

    memory: Tensor
    reset: Tensor
    update: Tensor
    candidate: Tensor
    gated_memory_term: Tensor


def portable_scan(tokens: Tensor, weights: ScanWeights, graph: ScanGraph) -> Tensor:
    """`tokens` [tokens, input_size] to states [tokens, directions, hidden_size]."""
    directions = len(weights.memory_weight)
    batch_size = len(graph.lengths)
    num_steps = int(graph.lengths.max())
    slots = _slots_of_tokens(graph, directions)  # [tokens, directions]

    # A lane that has ended reads token 0, and nothing reads what comes of it.
    token_of_slot = torch.zeros(num_steps * directions * batch_size, dtype=torch.long)
    token_of_slot[slots] = torch.arange(len(tokens))[:, None]
    inputs = tokens.index_select(0, token_of_slot.to(tokens.device))
    inputs = inputs.view(num_steps, directions, batch_size, -1)

    arrivals = _arrivals_by_step(graph, slots, tokens.device)
    mean_scales = _mean_scales(arrivals, inputs) if graph.carries_mean else {}
    schedule = _Schedule(graph.sequential_width, arrivals, mean_scales)
    states: Tensor = _PortableScan.apply(schedule, inputs, *weights)  # type: ignore[no-untyped-call]

    token_states = states.flatten(0, 2).index_select(0, slots.flatten().to(tokens.device))
    return token_states.view(len(tokens), directions, -1)


def _slots_of_tokens(graph: ScanGraph, directions: int) -> Tensor:
    batch_size = len(graph.lengths)
    num_lanes = directions * batch_size
    rows = torch.repeat_interleave(graph.lengths)
    forward_steps = torch.arange(len(rows)) - graph.starts[rows]
    backward_steps = graph.lengths[rows] - 1 - forward_steps
    forward_slots = forward_steps * num_lanes + rows
    backward_slots = backward_steps * num_lanes + batch_size + rows
    return torch.stack([forward_slots, backward_slots][:directions], dim=1)


def _arrivals_by_step(graph: ScanGraph, slots: Tensor, device: torch.device) -> dict[int, list[_Arrivals]]:
    directions = slots.shape[1]
    num_lanes = directions * len(graph.lengths)
    ends_by_direction = []
    for direction in range(directions):
        end_tokens = torch.stack(graph.ends(direction))
        ends_by_direction.append(slots[end_tokens, direction])
    end_slots = torch.stack(ends_by_direction, dim=1)  # [2, directions, edges]

    arrivals = defaultdict(list)
    for edge_type, edge_slice in enumerate(graph.edge_slices):
        source_slots, target_slots = end_slots[..., graph.types == edge_type].flatten(1)
        target_slots, order = target_slots.sort(stable=True)
        steps, counts = (target_slots // num_lanes).unique_consecutive(return_counts=True)
        sources_by_step = source_slots[order].to(device).split(counts.tolist())
        lanes_by_step = (target_slots % num_lanes).to(device).split(counts.tolist())
        for index, step in enumerate(steps.tolist()):
            arrivals[step].append(_Arrivals(edge_slice, sources_by_step[index], lanes_by_step[index]))
    return arrivals


def _mean_scales(arrivals: dict[int, list[_Arrivals]], inputs: Tensor) -> dict[int, Tensor]:
    _, directions, batch_size, _ = inputs.shape
    scales = {}
    for step, step_arrivals in arrivals.items():
        lanes = torch.cat([edges.target_lanes for edges in step_arrivals])
        num_predecessors = 1 + lanes.bincount(minlength=directions * batch_size)  # With the previous token.
        scales[step] = num_predecessors.view(directions, batch_size, 1).to(inputs.dtype).reciprocal()
    return scales


def _gather_memory(states: Tensor, step: int, memory_size: int, schedule: _Schedule) -> Tensor:
    """The step's memory, [directions, batch, memory_size], from the states of the steps before it."""
    _, directions, batch_size, hidden_size = states.shape
    memory = states.new_zeros(directions, batch_size, memory_size)
    if step > 0:
        sequential = slice(schedule.sequential_width)
        memory[..., sequential] = states[step - 1, ..., sequential]
    for edge_slice, source_slots, target_lanes in schedule.arrivals.get(step, ()):
        arriving = states.view(-1, hidden_size)[source_slots, edge_slice.in_state]
        memory.view(-1, memory_size)[:, edge_slice.in_memory].index_add_(0, target_lanes, arriving)
    return memory


def _scatter_memory_grad(memory_grad: Tensor, state_grads: Tensor, step: int, schedule: _Schedule) -> None:
    """The reverse of `_gather_memory`: add the memory's gradient to those of the states that it was made of."""
    if step > 0:
        sequential = slice(schedule.sequential_width)
        state_grads[step - 1, ..., sequential].add_(memory_grad[..., sequential])
    for edge_slice, source_slots, target_lanes in schedule.arrivals.get(step, ()):
        returning = memory_grad.flatten(0, 1)[target_lanes, edge_slice.in_memory]
        slice_grads = state_grads.flatten(0, 2)[:, edge_slice.in_state]
        slice_grads.index_put_((source_slots,), returning, accumulate=True)


def _carried_state(memory: Tensor, hidden_size: int, mean_scale: Tensor | None) -> Tensor:
    """What the update gate may keep. With a shared state the memory holds a whole state for each edge type."""
    carried = memory
    if memory.shape[-1] > hidden_size:
        carried = memory.unflatten(-1, (-1, hidden_size)).sum(-2)
    return carried if mean_scale is None else carried * mean_scale


def _zero_grads(input_weight: Tensor, memory_weight: Tensor, hidden_size: int) -> ScanWeights:
    """Sums over all steps need more digits than a half-precision weight has."""
    dtype = torch.promote_types(input_weight.dtype, torch.float32)
    directions, gates_size, _ = input_weight.shape
    return ScanWeights(
        input_weight=torch.zeros_like(input_weight, dtype=dtype),
        input_bias=input_weight.new_zeros(directions, gates_size, dtype=dtype),
        memory_weight=torch.zeros_like(memory_weight, dtype=dtype),
        candidate_bias=input_weight.new_zeros(directions, hidden_size, dtype=dtype),
    )


class _PortableScan(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, schedule: _Schedule, inputs: Tensor, *parameters: Tensor) -> Tensor:
        """`inputs` is [steps, directions, batch, input_size], each row in its direction's reading order."""
        weights = ScanWeights(*parameters)
        size = weights.candidate_bias.shape[-1]
        memory_size = weights.memory_weight.shape[-1]
        input_weight = weights.input_weight.mT.contiguous()
        memory_weight = weights.memory_weight.mT.contiguous()
        input_bias = weights.input_bias[:, None]
        memory_bias = nn.functional.pad(weights.candidate_bias, (2 * size, 0))[:, None]
        needs_grad = any(ctx.needs_input_grad)

        states = inputs.new_empty(*inputs.shape[:-1], size)
        history: list[Tensor] = []
        for step, (step_inputs, state) in enumerate(zip(inputs, states, strict=True)):
            memory = _gather_memory(states, step, memory_size, schedule)
            input_gates, input_term = torch.baddbmm(input_bias, step_inputs, input_weight).split(2 * size, dim=-1)
            memory_gates, memory_term = torch.baddbmm(memory_bias, memory, memory_weight).split(2 * size, dim=-1)
            reset, update = (input_gates + memory_gates).sigmoid_().chunk(2, dim=-1)
            candidate = torch.addcmul(input_term, reset, memory_term).tanh_()
            carried = _carried_state(memory, size, schedule.mean_scales.get(step))
            torch.lerp(carried, candidate, update, out=state)
            if needs_grad:
                history.extend(_Activations(memory, reset, update, candidate, reset * memory_term))

        ctx.save_for_backward(inputs, weights.input_weight, weights.memory_weight, *history)
        ctx.schedule = schedule
        return states

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, output_grads: Tensor) -> tuple[Tensor | None, ...]:
        inputs, input_weight, memory_weight, *history = ctx.saved_tensors
        saved_per_step = len(_Activations._fields)
        size = output_grads.shape[-1]
        states_per_memory = memory_weight.shape[-1] // size
        state_grads = output_grads.clone(memory_format=torch.contiguous_format)
        input_grads = torch.empty_like(inputs)
        weight_grads = _zero_grads(input_weight, memory_weight, size)
        sum_dtype = weight_grads.input_weight.dtype

        for step in reversed(range(len(inputs))):
            saved = _Activations(*history[step * saved_per_step : (step + 1) * saved_per_step])
            mean_scale = ctx.schedule.mean_scales.get(step)
            carried = _carried_state(saved.memory, size, mean_scale)

            # The gates' gradients are those before their activations.
            state_grad = state_grads[step]
            written_grad = state_grad * saved.update
            carried_grad = state_grad - written_grad
            candidate_grad = torch.ops.aten.tanh_backward(written_grad, saved.candidate)
            memory_term_grad = candidate_grad * saved.reset
            reset_grad = (candidate_grad - memory_term_grad).mul_(saved.gated_memory_term)
            update_grad = (saved.candidate - carried).mul_(saved.update).mul_(carried_grad)
            input_projection_grad = torch.cat([reset_grad, update_grad, candidate_grad], dim=-1)
            memory_projection_grad = torch.cat([reset_grad, update_grad, memory_term_grad], dim=-1)

            if mean_scale is not None:
                carried_grad *= mean_scale
            memory_grad = carried_grad if states_per_memory == 1 else carried_grad.repeat(1, 1, states_per_memory)
            memory_grad.baddbmm_(memory_projection_grad, memory_weight)
            _scatter_memory_grad(memory_grad, state_grads, step, ctx.schedule)

            torch.bmm(input_projection_grad, input_weight, out=input_grads[step])
            weight_grads.input_weight.baddbmm_(input_projection_grad.mT.to(sum_dtype), inputs[step].to(sum_dtype))
            weight_grads.memory_weight.baddbmm_(memory_projection_grad.mT.to(sum_dtype), saved.memory.to(sum_dtype))
            weight_grads.input_bias.add_(input_projection_grad.sum(1))
            weight_grads.candidate_bias.add_(memory_term_grad.sum(1))

        return None, input_grads, *weight_grads
