"""A batch's edges, sorted for the scans. They are checked here, once, so that the scans need no bounds checks.

Nothing here waits for a GPU. Tensors on the CPU are checked at once, and a fault is named. Those on a GPU are checked
there, by an assertion, as PyTorch checks the indices of an embedding.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ...common.errors import InputError

Edges = Tensor | Sequence[Sequence[Sequence[int]]]

FORWARD = 0  # The first direction. Reading backward is 1.

# A checkpoint's copy of this code may share a process with the package and with other checkpoints' copies.
OPERATOR_NAMESPACE = "edgewise" if __name__.startswith("edgewise.") else re.sub(r"\W", "_", __name__, flags=re.ASCII)

_DEVICE_FAULT = "MageGru was given an edge or a length that is out of range; run the batch on the CPU to have it named"


class ScanGraph(NamedTuple):
    """Each edge is listed twice in its row: at its later token for reading forward, and at its earlier for backward.

    The edges that arrive at token `t` in direction `d` are the entries from `edge_starts[row, 2 * t + d]` up to the
    next start. Those that leave a token are those that arrive at it in the other direction. Equal edges count once.
    """

    lengths: Tensor  # [batch]
    edge_starts: Tensor  # [batch, 2 × tokens + 1]
    sources: Tensor  # [batch, 2 × edges], the token at each entry's other end
    types: Tensor  # [batch, 2 × edges]
    fan_ins: Tensor  # [batch, 2 × tokens, edge types], how many edges of each type arrive at `2 * t + d`

    def to(self, device: torch.device) -> "ScanGraph":
        # A copy to the CPU that did not block could be read before it has arrived.
        return ScanGraph(*[part.to(device, non_blocking=part.is_cpu) for part in self])


def plan_graph(inputs: Tensor, edges: Edges | None, lengths: Tensor | list[int] | None, num_types: int) -> ScanGraph:
    """Check and sort a batch's edges, for any number of layers to read.

    Args:
        inputs: [batch, tokens, ...], for its shape and its device.
        edges: [batch, edges, 3] of (source, target, type), padded with rows of -1. Lists need no padding.
        lengths: [batch], the real tokens at the start of each row. None means that there is no padding.
        num_types: The number of edge types.
    """
    batch_size, num_steps = inputs.shape[:2]
    if lengths is not None:
        lengths = torch.as_tensor(lengths)
        if lengths.shape != (batch_size,) or lengths.is_floating_point():
            raise InputError(f"lengths must be {batch_size} integers, one a row; got shape {tuple(lengths.shape)}")
    if edges is not None and not isinstance(edges, Tensor):
        edges = _as_padded_tensor(edges)
    if edges is not None and (edges.ndim != 3 or edges.shape[::2] != (batch_size, 3) or edges.is_floating_point()):
        raise InputError(
            f"edges must be integers of shape [{batch_size}, E, 3]; got {edges.dtype} of shape {list(edges.shape)}"
        )

    given = [part for part in (edges, lengths) if part is not None]
    is_on_cpu = len(given) > 0 and all(part.is_cpu for part in given)
    device = torch.device("cpu") if is_on_cpu else inputs.device
    if lengths is None:
        lengths = torch.full((batch_size,), num_steps, device=device)
    if edges is None:
        edges = torch.empty(batch_size, 0, 3, dtype=torch.long, device=device)
    lengths = lengths.to(device, torch.long, non_blocking=lengths.is_cpu).contiguous()
    edges = edges.to(device, torch.long, non_blocking=edges.is_cpu)
    return ScanGraph(lengths, *_check_and_sort(edges, lengths, num_steps, num_types)).to(inputs.device)


def _as_padded_tensor(edges: Sequence[Sequence[Sequence[int]]]) -> Tensor:
    no_edges = torch.empty(0, 3, dtype=torch.long, device="cpu")
    try:
        rows = [torch.as_tensor(row, device="cpu") if len(row) else no_edges for row in edges]
        dtype = torch.float32 if any(row.is_floating_point() for row in rows) else torch.long
        return pad_sequence([row.to(dtype) for row in rows], batch_first=True, padding_value=-1)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"edges must hold, for each row, a list of (source, target, type): {error}") from error


def check_edges(edges: Tensor, lengths: Tensor, num_types: int) -> None:
    """Raise an `InputError` that names a faulty edge, if there is one. The arguments are those of `plan_graph`."""
    is_edge = (edges != -1).any(-1)
    earlier, later = edges[..., :2].aminmax(dim=-1)
    types = edges[..., 2]
    faults = {
        "is out of range: that row has {length} tokens": (earlier < 0) | (later >= lengths[:, None]),
        "joins a token to itself": earlier == later,
        f"has a type out of range: the layer has {num_types} edge types": (types < 0) | (types >= num_types),
    }
    for cause, is_faulty in faults.items():
        for row, column in (is_faulty & is_edge).nonzero()[:1].tolist():
            edge = tuple(edges[row, column].tolist())
            raise InputError(f"edges[{row}, {column}] = {edge} {cause.format(length=int(lengths[row]))}")


def assert_on_device(edges: Tensor, lengths: Tensor, num_steps: int, num_types: int) -> None:
    """The checks of the CPU in few launches, and without reading their result."""
    torch._assert_async((lengths == lengths.clamp(0, num_steps)).all(), _DEVICE_FAULT)
    if edges.numel():
        earlier, later = edges[..., :2].aminmax(dim=-1)
        lowest, highest = edges.aminmax(dim=-1)
        is_valid = (lowest >= 0) & (earlier < later) & (later < lengths[:, None]) & (edges[..., 2] < num_types)
        is_padding = (lowest == -1) & (highest == -1)
        torch._assert_async((is_valid | is_padding).all(), _DEVICE_FAULT)


def sort_edges(edges: Tensor, num_steps: int, num_types: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The fields of a `ScanGraph` after its lengths, for edges that have been checked."""
    edges = _without_repeats(edges, num_steps)
    targets = edges[..., :2]
    sources = targets.flip(-1)
    is_backward = sources > targets
    keys, order = torch.add(is_backward, targets, alpha=2).flatten(1).sort(stable=True)  # The padding comes first.
    every_key = torch.arange(2 * num_steps + 1, device=edges.device).repeat(len(edges), 1)
    edge_starts = torch.searchsorted(keys.contiguous(), every_key)
    types = edges[..., 2].gather(1, order // 2)

    fan_ins = edges.new_zeros(len(edges), 2 * num_steps, num_types)
    places = torch.add(types, keys, alpha=num_types).clamp_(min=0)
    fan_ins.flatten(1).scatter_add_(1, places, (keys >= 0).long())
    return edge_starts, sources.flatten(1).gather(1, order), types, fan_ins


def _without_repeats(edges: Tensor, num_steps: int) -> Tensor:
    """Padding takes the place of each edge that its row already has, either way round."""
    earlier, later = edges[..., :2].aminmax(dim=-1)
    identities = later.add(earlier, alpha=num_steps).add_(edges[..., 2], alpha=num_steps**2)
    identities, order = identities.sort(stable=True)
    is_repeat = torch.zeros_like(identities, dtype=torch.bool)
    is_repeat.scatter_(1, order[:, 1:], identities[:, 1:] == identities[:, :-1])
    return edges.masked_fill(is_repeat[..., None], -1)


@torch.library.custom_op(f"{OPERATOR_NAMESPACE}::check_and_sort_edges", mutates_args=())
def _check_and_sort(
    edges: Tensor, lengths: Tensor, num_steps: int, num_types: int
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """As an operator, this checks the edges in compiled and traced models too."""
    if not edges.is_cpu:
        assert_on_device(edges, lengths, num_steps, num_types)
    elif (lengths != lengths.clamp(0, num_steps)).any():
        raise InputError(f"lengths must lie between 0 and {num_steps}; got {lengths.tolist()}")
    elif edges.numel():
        check_edges(edges, lengths, num_types)

    if edges.numel() and num_steps and num_types:
        return sort_edges(edges, num_steps, num_types)
    edge_starts, sources, types, fan_ins = _empty_graph(edges, lengths, num_steps, num_types)
    return edge_starts.zero_(), sources.fill_(-1), types.fill_(-1), fan_ins.zero_()


def _empty_graph(
    edges: Tensor, lengths: Tensor, num_steps: int, num_types: int
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    batch_size, num_edges, _ = edges.shape
    edge_starts = edges.new_empty(batch_size, 2 * num_steps + 1)
    sources = edges.new_empty(batch_size, 2 * num_edges)
    return edge_starts, sources, torch.empty_like(sources), edges.new_empty(batch_size, 2 * num_steps, num_types)


_check_and_sort.register_fake(_empty_graph)
