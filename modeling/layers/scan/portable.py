"""The MAGE scan in plain PyTorch, for any device and dtype.

Both directions advance together: a lane is one row read in one direction, and a slot is one lane at one step. The
backward pass is written out, since autograd would record a dozen small operations a token, and copy the whole history
for each edge.
"""

from collections import defaultdict
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .interface import GATE_RUNS, Activations, EdgeSlice, Scan, ScanCall, ScanGrads, ScanWeights, padding_mask


class _Arrivals(NamedTuple):
    """The edges of one type that arrive at one step."""

    edge_slice: EdgeSlice
    source_slots: Tensor
    target_lanes: Tensor
    shares: Tensor | None  # [edges, 1], each one's part in a mean. None where each is taken whole.


class _Schedule(NamedTuple):
    """What each step's memory is made of. A step that no edge arrives at is in neither dict."""

    sequential_width: int
    arrivals: dict[int, list[_Arrivals]]
    mean_scales: dict[int, Tensor]  # [directions, batch, 1], one over the number of states that arrive.


def _reading_order(call: ScanCall) -> Tensor:
    """[directions, batch, steps], the position that each lane reads at each step, and so the step of each position.

    A lane that has ended goes on through its padding, and nothing reads what comes of it.
    """
    directions, batch_size, _ = call.initial_state.shape
    forward = torch.arange(call.inputs.shape[1], device=call.inputs.device).expand(batch_size, -1)
    backward = torch.where(padding_mask(call), forward, call.graph.lengths[:, None] - 1 - forward)
    return torch.stack([forward, backward][:directions])


def _to_slots(by_token: Tensor, order: Tensor, call: ScanCall) -> Tensor:
    """[batch, tokens, directions, width] to [steps, directions, batch, width], with zeros in the padding."""
    directions, batch_size, _ = order.shape
    rows = torch.arange(batch_size, device=order.device)
    by_slot = by_token[rows, order.permute(2, 0, 1), torch.arange(directions, device=order.device)[:, None]]
    return by_slot.masked_fill_(padding_mask(call).T[:, None, :, None], 0).contiguous()


def _to_tokens(by_slot: Tensor, order: Tensor, call: ScanCall) -> Tensor:
    """The reverse of `_to_slots`."""
    directions, batch_size, _ = order.shape
    rows = torch.arange(batch_size, device=order.device)
    by_token = by_slot[order.permute(1, 2, 0), torch.arange(directions, device=order.device), rows[:, None, None]]
    return by_token.masked_fill_(padding_mask(call)[:, :, None, None], 0).contiguous()


def _schedule(call: ScanCall, order: Tensor) -> _Schedule:
    arrivals = _arrivals_by_step(call, order)
    mean_scales = _mean_scales(arrivals, call.initial_state) if call.layout.carries_mean else {}
    return _Schedule(call.layout.sequential_width, arrivals, mean_scales)


def _arrivals_by_step(call: ScanCall, order: Tensor) -> dict[int, list[_Arrivals]]:
    directions, batch_size, _ = order.shape
    num_lanes = directions * batch_size
    _, edge_starts, sources, types, fan_ins = call.graph
    entries = torch.arange(sources.shape[1], device=order.device).repeat(batch_size, 1)
    keys = torch.searchsorted(edge_starts, entries, right=True) - 1  # 2 × target + direction, and -1 in the padding.

    arrivals = defaultdict(list)
    for edge_type, edge_slice in enumerate(call.layout.edge_slices):
        rows, columns = ((types == edge_type) & (keys % 2 < directions)).nonzero(as_tuple=True)
        edge_directions = keys[rows, columns] % 2
        lanes = edge_directions * batch_size + rows
        source_slots = order[edge_directions, rows, sources[rows, columns]] * num_lanes + lanes
        target_steps, by_step = order[edge_directions, rows, keys[rows, columns] // 2].sort(stable=True)
        steps, counts = target_steps.unique_consecutive(return_counts=True)
        sources_by_step = source_slots[by_step].split(counts.tolist())
        lanes_by_step = lanes[by_step].split(counts.tolist())
        fan_in = fan_ins[rows, keys[rows, columns], edge_type][by_step]
        shares_by_step = fan_in[:, None].to(call.inputs.dtype).reciprocal().split(counts.tolist())
        averaging_steps = set(target_steps[fan_in > 1].tolist()) if call.layout.averages_slices else set()
        for index, step in enumerate(steps.tolist()):
            shares = shares_by_step[index] if step in averaging_steps else None
            arrivals[step].append(_Arrivals(edge_slice, sources_by_step[index], lanes_by_step[index], shares))
    return arrivals


def _mean_scales(arrivals: dict[int, list[_Arrivals]], initial_state: Tensor) -> dict[int, Tensor]:
    directions, batch_size, _ = initial_state.shape
    scales = {}
    for step, step_arrivals in arrivals.items():
        lanes = torch.cat([edges.target_lanes for edges in step_arrivals])
        num_predecessors = initial_state.new_ones(directions * batch_size)  # The previous token is one.
        num_predecessors.index_add_(0, lanes, initial_state.new_ones(len(lanes)))
        scales[step] = num_predecessors.view(directions, batch_size, 1).reciprocal()
    return scales


def _gather_memory(memory: Tensor, previous_state: Tensor, states: Tensor, step: int, schedule: _Schedule) -> None:
    """Fill the step's `memory`, [directions, batch, memory_size], from the states of the steps before it."""
    sequential = slice(schedule.sequential_width)
    memory.zero_()
    memory[..., sequential] = previous_state[..., sequential]
    for edge_slice, source_slots, target_lanes, shares in schedule.arrivals.get(step, ()):
        arriving = states.flatten(0, 2)[source_slots, edge_slice.in_state]
        if shares is not None:
            arriving *= shares
        memory.flatten(0, 1)[:, edge_slice.in_memory].index_add_(0, target_lanes, arriving)


def _scatter_memory_grad(
    memory_grad: Tensor, previous_grad: Tensor, state_grads: Tensor, step: int, schedule: _Schedule
) -> None:
    """The reverse of `_gather_memory`: add the memory's gradient to those of the states that it was made of."""
    sequential = slice(schedule.sequential_width)
    previous_grad[..., sequential].add_(memory_grad[..., sequential])
    for edge_slice, source_slots, target_lanes, shares in schedule.arrivals.get(step, ()):
        returning = memory_grad.flatten(0, 1)[target_lanes, edge_slice.in_memory]
        if shares is not None:
            returning *= shares
        slice_grads = state_grads.flatten(0, 2)[:, edge_slice.in_state]
        slice_grads.index_put_((source_slots,), returning, accumulate=True)


def _carried_state(memory: Tensor, hidden_size: int, mean_scale: Tensor | None) -> Tensor:
    """What the update gate may keep. With a shared state the memory holds a whole state for each edge type."""
    carried = memory
    if memory.shape[-1] > hidden_size:
        carried = memory.unflatten(-1, (-1, hidden_size)).sum(-2)
    return carried if mean_scale is None else carried * mean_scale


def _inputs_by_slot(call: ScanCall, order: Tensor) -> Tensor:
    return _to_slots(call.inputs[:, :, None].expand(-1, -1, len(order), -1), order, call)


def _forward(call: ScanCall, keeps_activations: bool) -> tuple[Tensor, Activations]:
    weights = call.weights
    order = _reading_order(call)
    schedule = _schedule(call, order)
    inputs = _inputs_by_slot(call, order)
    num_steps, directions, batch_size, _ = inputs.shape
    size = call.layout.hidden_size
    input_weight = weights.input_weight.mT.contiguous()
    memory_weight = weights.memory_weight.mT.contiguous()
    input_bias = weights.input_bias[:, None]
    memory_bias = nn.functional.pad(weights.candidate_bias, (2 * size, 0))[:, None]

    num_kept = num_steps if keeps_activations else 1
    gates = inputs.new_empty(num_kept, GATE_RUNS, directions, batch_size, size)
    memories = inputs.new_empty(num_kept, directions, batch_size, call.layout.memory_size)
    states = inputs.new_empty(num_steps, directions, batch_size, size)
    state = call.initial_state
    for step, step_inputs in enumerate(inputs):
        memory = memories[step % num_kept]
        reset, update, candidate, memory_term = gates[step % num_kept]
        _gather_memory(memory, state, states, step, schedule)
        input_terms = torch.baddbmm(input_bias, step_inputs, input_weight).split(size, dim=-1)
        memory_terms = torch.baddbmm(memory_bias, memory, memory_weight).split(size, dim=-1)
        torch.add(input_terms[0], memory_terms[0], out=reset).sigmoid_()
        torch.add(input_terms[1], memory_terms[1], out=update).sigmoid_()
        memory_term.copy_(memory_terms[2])
        torch.addcmul(input_terms[2], reset, memory_term, out=candidate).tanh_()
        carried = _carried_state(memory, size, schedule.mean_scales.get(step))
        state = torch.lerp(carried, candidate, update, out=states[step])

    num_slots = num_kept * batch_size
    activations = Activations(gates.view(directions, num_slots, -1), memories.view(directions, num_slots, -1))
    return _to_tokens(states, order, call), activations


def _backward(call: ScanCall, activations: Activations, output_grads: Tensor) -> ScanGrads:
    order = _reading_order(call)
    schedule = _schedule(call, order)
    inputs = _inputs_by_slot(call, order)
    state_grads = _to_slots(output_grads, order, call)
    num_steps, directions, batch_size, size = state_grads.shape
    gates = activations.gates.view(num_steps, GATE_RUNS, directions, batch_size, size)
    memories = activations.memories.view(num_steps, directions, batch_size, -1)
    input_grads = torch.empty_like(inputs)
    initial_grads = torch.zeros_like(call.initial_state)
    weight_grads = ScanWeights(*[torch.zeros_like(weight) for weight in call.weights])

    for step in reversed(range(num_steps)):
        reset, update, candidate, memory_term = gates[step]
        memory = memories[step]
        mean_scale = schedule.mean_scales.get(step)
        carried = _carried_state(memory, size, mean_scale)

        state_grad = state_grads[step]
        written_grad = state_grad * update
        carried_grad = state_grad - written_grad
        candidate_grad = torch.ops.aten.tanh_backward(written_grad, candidate)
        memory_term_grad = candidate_grad * reset
        reset_grad = torch.ops.aten.sigmoid_backward(candidate_grad * memory_term, reset)
        update_grad = (candidate - carried).mul_(update).mul_(carried_grad)
        input_projection_grad = torch.cat([reset_grad, update_grad, candidate_grad], dim=-1)
        memory_projection_grad = torch.cat([reset_grad, update_grad, memory_term_grad], dim=-1)

        if mean_scale is not None:
            carried_grad *= mean_scale
        states_per_memory = call.layout.states_per_memory
        memory_grad = carried_grad if states_per_memory == 1 else carried_grad.repeat(1, 1, states_per_memory)
        memory_grad.baddbmm_(memory_projection_grad, call.weights.memory_weight)
        previous_grad = state_grads[step - 1] if step else initial_grads
        _scatter_memory_grad(memory_grad, previous_grad, state_grads, step, schedule)

        torch.bmm(input_projection_grad, call.weights.input_weight, out=input_grads[step])
        weight_grads.input_weight.baddbmm_(input_projection_grad.mT, inputs[step])
        weight_grads.memory_weight.baddbmm_(memory_projection_grad.mT, memory)
        weight_grads.input_bias.add_(input_projection_grad.sum(1))
        weight_grads.candidate_bias.add_(memory_term_grad.sum(1))

    return ScanGrads(_to_tokens(input_grads, order, call).sum(2), initial_grads, weight_grads)


PORTABLE_SCAN = Scan(_forward, _backward)
