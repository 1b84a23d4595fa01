"""Which scan reads a batch: Numba's on the CPU, Triton's on an NVIDIA GPU, and the portable one everywhere else."""

import warnings
from functools import cache

import torch
from torch import Tensor

from .graph import plan_graph
from .interface import NUM_GATES, Scan, ScanCall, ScanWeights, StateLayout
from .portable import PORTABLE_SCAN

# The batch on which a Triton scan is tried: rows of unequal length, with enough edges that some meet at a token.
TRIAL_LENGTHS = (12, 7, 0, 1, 12, 9, 2, 11, 5)
TRIAL_EDGES = 8
TRIAL_INPUT_SIZE = 8
# Relative to the norm. Where a user allows TF32, the products around the loop are off by about 5e-4.
TRIAL_TOLERANCE = 3e-3


def choose_scan(call: ScanCall, scan: str) -> Scan:
    """The same for both passes over a batch. `scan` is the argument of `MageGru`."""
    inputs = call.inputs
    if scan == "portable" or inputs.dtype != torch.float32:
        return PORTABLE_SCAN
    if inputs.is_cpu:
        return _load_compiled_scan()
    if inputs.is_cuda and torch.version.hip is None:
        return _load_triton_scan(call.layout, len(call.initial_state), inputs.device)
    return PORTABLE_SCAN


@cache
def _load_compiled_scan() -> Scan:
    try:
        from .compiled.launch import COMPILED_SCAN
    except ImportError:  # As where a checkpoint's code runs without edgewise, and so without Numba.
        return PORTABLE_SCAN
    return COMPILED_SCAN


@cache
def _load_triton_scan(layout: StateLayout, directions: int, device: torch.device) -> Scan:
    """Each layout has kernels of its own, so each is compared with the portable scan before its first use."""
    try:
        from .gpu.launch import choose_tiling, triton_scan
    except ImportError:
        return PORTABLE_SCAN
    tiling = choose_tiling(layout, directions, device)
    if tiling is None:
        return PORTABLE_SCAN

    scan = triton_scan(tiling)
    try:
        difference = difference_from_portable(scan, trial_call(layout, directions, device))
    except torch.OutOfMemoryError:
        raise
    except Exception as error:  # Triton builds its launcher with a C compiler, which many images lack.
        fault = f"could not run ({type(error).__name__}: {error})"
    else:
        if difference <= TRIAL_TOLERANCE:
            return scan
        fault = f"differs from the portable scan by {difference:.1e} on a trial batch"
    warnings.warn(f"MageGru uses its slower, portable scan on {device}: the Triton scan {fault}", stacklevel=1)
    return PORTABLE_SCAN


def trial_call(layout: StateLayout, directions: int, device: torch.device) -> ScanCall:
    """A small batch, always the same. It is drawn from a generator of its own, so the user's seed is not touched."""
    generator = torch.Generator().manual_seed(0)

    def draw(*shape: int, scale: float = 1.0) -> Tensor:
        return (scale * torch.randn(shape, generator=generator, dtype=torch.float32, device="cpu")).to(device)

    size = layout.hidden_size
    weights = ScanWeights(
        input_weight=draw(directions, NUM_GATES * size, TRIAL_INPUT_SIZE, scale=TRIAL_INPUT_SIZE**-0.5),
        input_bias=draw(directions, NUM_GATES * size),
        memory_weight=draw(directions, NUM_GATES * size, layout.memory_size, scale=layout.memory_size**-0.5),
        candidate_bias=draw(directions, size),
    )
    batch_size = len(TRIAL_LENGTHS)
    num_types = len(layout.edge_sizes)
    edges = torch.full((batch_size, TRIAL_EDGES, 3), -1, device="cpu")
    for row, length in enumerate(TRIAL_LENGTHS):
        for index in range(TRIAL_EDGES if num_types and length > 1 else 0):
            edges[row, index, :2] = torch.randperm(length, generator=generator, device="cpu")[:2]
            edges[row, index, 2] = (row + index) % num_types

    inputs = draw(batch_size, max(TRIAL_LENGTHS), TRIAL_INPUT_SIZE)
    graph = plan_graph(inputs, edges, list(TRIAL_LENGTHS), num_types)
    return ScanCall(inputs, draw(directions, batch_size, size), weights, graph, layout)


def difference_from_portable(scan: Scan, call: ScanCall) -> float:
    """The largest relative error, over the states and each gradient, from the portable scan in float64. Or NaN."""
    exact_call = call._replace(
        inputs=call.inputs.double(),
        initial_state=call.initial_state.double(),
        weights=ScanWeights(*[weight.double() for weight in call.weights]),
    )
    errors = []
    for actual, expected in zip(_both_passes(scan, call), _both_passes(PORTABLE_SCAN, exact_call), strict=True):
        errors.append((actual - expected).norm() / expected.norm())
    return float(torch.stack(errors).max())


def _both_passes(scan: Scan, call: ScanCall) -> list[Tensor]:
    states, activations = scan.forward(call, True)
    places = torch.arange(states.numel(), dtype=states.dtype, device=states.device)
    grads = scan.backward(call, activations, places.sin().view_as(states))
    return [states, grads.inputs, grads.initial_state, *grads.weights]
