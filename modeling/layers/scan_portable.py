"""The MAGE scan in plain PyTorch, for any device and dtype.

Both directions advance together, and the backward pass is written out: autograd would record a dozen small operations
a token, and copy the whole history for each edge.
"""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from .scan_graph import ScanGraph, ScanWeights, Slice

# For each step: an edge type's slice, the sources among all T × lanes states, and the targets among the step's lanes.
Schedule = dict[int, list[tuple[Slice, Tensor, Tensor]]]
# For the steps that carry a mean: [directions, B, 1], one over the number of states that arrive.
Shares = dict[int, Tensor]


def portable_scan(tokens: Tensor, weights: ScanWeights, graph: ScanGraph) -> Tensor:
    """`tokens` [N, D] to states [N, directions, H]."""
    directions, batch_size, steps = len(weights.memory_weight), len(graph.lengths), int(graph.lengths.max())
    lanes = directions * batch_size
    rows = torch.repeat_interleave(graph.lengths)
    positions = torch.arange(len(rows)) - graph.starts[rows]
    forward_cells = positions * lanes + rows
    backward_cells = (graph.lengths[rows] - 1 - positions) * lanes + batch_size + rows
    cells = torch.stack([forward_cells, backward_cells][:directions], dim=1)

    # A lane that has ended reads token 0, and nothing reads what comes of it.
    token_of_cell = torch.zeros(steps * lanes, dtype=torch.long).index_put_((cells,), torch.arange(len(rows))[:, None])
    by_step = tokens.index_select(0, token_of_cell.to(tokens.device)).view(steps, directions, batch_size, -1)
    schedule = _schedule(graph, cells, lanes, tokens.device)
    shares = _shares(schedule, by_step) if graph.carries_mean else {}
    states: Tensor = _Scan.apply(schedule, shares, graph.sequential_width, by_step, *weights)  # type: ignore[no-untyped-call]
    return states.flatten(0, 2).index_select(0, cells.flatten().to(tokens.device)).view(*cells.shape, -1)


def _schedule(graph: ScanGraph, cells: Tensor, lanes: int, device: torch.device) -> Schedule:
    schedule: Schedule = defaultdict(list)
    ends = [cells[torch.stack(graph.ends(direction)), direction] for direction in range(cells.shape[1])]
    for edge_type, piece in enumerate(graph.slices):
        sources, targets = torch.cat([pairs[:, graph.types == edge_type] for pairs in ends], dim=1)
        targets, order = targets.sort(stable=True)
        steps, counts = (part.tolist() for part in (targets // lanes).unique_consecutive(return_counts=True))
        step_sources, step_targets = sources[order].to(device).split(counts), (targets % lanes).to(device).split(counts)
        for index, step in enumerate(steps):
            schedule[step].append((piece, step_sources[index], step_targets[index]))
    return schedule


def _shares(schedule: Schedule, inputs: Tensor) -> Shares:
    shares = {}
    for step, arrivals in schedule.items():
        counts = 1 + torch.cat([targets for *_, targets in arrivals]).bincount(minlength=inputs.shape[1:3].numel())
        shares[step] = counts.view(*inputs.shape[1:3], 1).to(inputs.dtype).reciprocal()
    return shares


class _Scan(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, schedule: Schedule, shares: Shares, sequential: int, inputs: Tensor, *parameters: Tensor
    ) -> Tensor:
        """`inputs` is [T, directions, B, D], each row in its direction's reading order."""
        weights = ScanWeights(*parameters)
        size, memory_size = weights.candidate_bias.shape[-1], weights.memory_weight.shape[-1]
        input_weight, memory_weight = weights.input_weight.mT.contiguous(), weights.memory_weight.mT.contiguous()
        input_bias = weights.input_bias[:, None]
        memory_bias = torch.nn.functional.pad(weights.candidate_bias, (2 * size, 0))[:, None]
        states = inputs.new_empty(*inputs.shape[:-1], size)
        all_states, history = states.view(-1, size), list[Tensor]()

        for step, (step_inputs, state) in enumerate(zip(inputs, states, strict=True)):
            memory = inputs.new_zeros(*state.shape[:-1], memory_size)
            if step:
                memory[..., :sequential] = states[step - 1, ..., :sequential]
            for (read, write, width), sources, targets in schedule.get(step, ()):
                arriving = all_states[sources, read : read + width]
                memory.view(-1, memory_size)[:, write : write + width].index_add_(0, targets, arriving)
            projected_gates, projected = torch.baddbmm(input_bias, step_inputs, input_weight).split(2 * size, dim=-1)
            recalled_gates, recalled = torch.baddbmm(memory_bias, memory, memory_weight).split(2 * size, dim=-1)
            reset, update = (projected_gates + recalled_gates).sigmoid_().chunk(2, dim=-1)
            candidate = torch.addcmul(projected, reset, recalled).tanh_()
            torch.lerp(_carried(memory, size, shares.get(step)), candidate, update, out=state)
            if any(ctx.needs_input_grad):
                history += memory, reset, update, candidate, recalled * reset

        ctx.save_for_backward(inputs, weights.input_weight, weights.memory_weight, *history)
        ctx.schedule, ctx.shares, ctx.sequential = schedule, shares, sequential
        return states

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, output_grads: Tensor) -> tuple[Tensor | None, ...]:
        inputs, input_weight, memory_weight, *history = ctx.saved_tensors
        size, memory_size, sequential = output_grads.shape[-1], memory_weight.shape[-1], ctx.sequential
        state_grads = output_grads.clone(memory_format=torch.contiguous_format)
        all_state_grads = state_grads.view(-1, size)
        input_grads = torch.empty_like(inputs)
        # Sums over all steps need more digits than a half-precision weight has.
        wide = torch.promote_types(inputs.dtype, torch.float32)
        sums = ScanWeights(
            input_weight=torch.zeros_like(input_weight, dtype=wide),
            input_bias=inputs.new_zeros(len(input_weight), 3 * size, dtype=wide),
            memory_weight=torch.zeros_like(memory_weight, dtype=wide),
            candidate_bias=inputs.new_zeros(len(input_weight), size, dtype=wide),
        )

        for step in reversed(range(len(inputs))):
            memory, reset, update, candidate, gated = history[5 * step : 5 * step + 5]
            state_grad = state_grads[step]
            written = state_grad * update
            kept = state_grad - written
            candidate_grad = torch.ops.aten.tanh_backward(written, candidate)
            recalled_grad = candidate_grad * reset
            reset_grad = (candidate_grad - recalled_grad).mul_(gated)
            update_grad = (candidate - _carried(memory, size, ctx.shares.get(step))).mul_(update).mul_(kept)
            input_side = torch.cat([reset_grad, update_grad, candidate_grad], dim=-1)
            memory_side = torch.cat([reset_grad, update_grad, recalled_grad], dim=-1)

            if step in ctx.shares:
                kept *= ctx.shares[step]
            memory_grad = kept if memory_size == size else kept.repeat(1, 1, memory_size // size)
            memory_grad.baddbmm_(memory_side, memory_weight)
            if step:
                state_grads[step - 1, ..., :sequential].add_(memory_grad[..., :sequential])
            for (read, write, width), sources, targets in ctx.schedule.get(step, ()):
                returning = memory_grad.view(-1, memory_size)[targets, write : write + width]
                all_state_grads[:, read : read + width].index_put_((sources,), returning, accumulate=True)

            torch.bmm(input_side, input_weight, out=input_grads[step])
            sums.input_weight.baddbmm_(input_side.mT.to(wide), inputs[step].to(wide))
            sums.memory_weight.baddbmm_(memory_side.mT.to(wide), memory.to(wide))
            sums.input_bias.add_(input_side.sum(1))
            sums.candidate_bias.add_(recalled_grad.sum(1))

        return None, None, None, input_grads, *sums


def _carried(memory: Tensor, size: int, share: Tensor | None) -> Tensor:
    """With a shared state the memory holds a whole state for each edge type."""
    total = memory if memory.shape[-1] == size else memory.unflatten(-1, (-1, size)).sum(-2)
    return total if share is None else total * share
