"""The Triton scan without a GPU: run by Triton's interpreter, and compiled for two generations of card."""

import itertools
import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from unittest.mock import MagicMock

import pytest
import torch
from host_waits import count_step

pytest.importorskip("triton")

from triton.runtime import interpreter

from edgewise.modeling.layers.scan import choice as scan_choice
from edgewise.modeling.layers.scan.gpu import kernels as scan_triton_kernels
from edgewise.modeling.layers.scan.gpu import launch as scan_triton
from edgewise.modeling.layers.scan.gpu.launch import Tiling, choose_tiling, kernel_settings, triton_scan
from edgewise.modeling.layers.scan.graph import plan_graph
from edgewise.modeling.layers.scan.interface import STATES, StateLayout
from edgewise.modeling.layers.scan.portable import PORTABLE_SCAN

CPU = torch.device("cpu")
interpreted = pytest.mark.skipif(torch.cuda.is_available(), reason="test_scan_cuda.py runs the kernels themselves")

COMPILE_SCRIPT = """
import json, sys
import kernels, triton
from triton.backends.compiler import GPUTarget

for capability, settings in json.load(sys.stdin):
    constants = {name: tuple(value) if isinstance(value, list) else value for name, value in settings.items()}
    options = {name: constants.pop(name) for name in settings if name.islower()}
    for kernel in (kernels.forward_kernel, kernels.backward_kernel):
        signature = dict.fromkeys(kernel.arg_names, "*fp32") | dict.fromkeys(constants, "constexpr")
        signature |= dict.fromkeys(["lengths", "edge_starts", "sources", "types", "fan_ins", "counters"], "*i64")
        signature |= dict.fromkeys(["batch_size", "num_steps", "num_entries"], "i32")
        source = triton.compiler.ASTSource(kernel, signature, constants)
        compiled = triton.compile(source, GPUTarget("cuda", capability, 32), options)
        print(compiled.metadata.target.arch, compiled.asm["cubin"][:4].hex(), compiled.metadata.shared)
"""


@pytest.fixture(autouse=True)
def small_gpu_and_trial(monkeypatch):
    monkeypatch.setattr(scan_triton, "_count_processors", lambda device: 20)
    monkeypatch.setattr(scan_choice, "TRIAL_LENGTHS", (4, 0, 3))
    scan_choice._load_triton_scan.cache_clear()
    yield
    scan_choice._load_triton_scan.cache_clear()


@pytest.fixture
def concurrent_programs(monkeypatch):
    """The interpreter runs programs one after another. Those of a split layer wait for each other, so need threads."""
    local = threading.local()
    program_index = property(lambda _: local.index, lambda _, index: setattr(local, "index", index))
    monkeypatch.setattr(interpreter.InterpreterBuilder, "grid_idx", program_index, raising=False)
    launch = interpreter.GridExecutor.__call__

    def launch_in_threads(executor, *args, **kwargs):
        kernel = executor.fn
        threads = []

        def run_program(index, arguments):
            local.index = index
            kernel(**arguments)

        def start_program(**arguments):
            threads.append(threading.Thread(target=run_program, args=(local.index, arguments), daemon=True))
            threads[-1].start()
            if len(threads) == torch.Size(executor.grid).numel():
                for thread in threads:
                    thread.join(timeout=60)
                    assert not thread.is_alive(), "the programs wait for each other for ever"

        def start_programs_from_now(*_, **__):  # The interpreter has read the kernel's signature by the time of this.
            monkeypatch.setattr(interpreter.interpreter_builder, "set_grid_dim", set_grid_dim)
            set_grid_dim(*executor.grid)
            executor.fn = start_program

        set_grid_dim = interpreter.interpreter_builder.set_grid_dim
        monkeypatch.setattr(interpreter.interpreter_builder, "set_grid_dim", start_programs_from_now)
        launch(executor, *args, **kwargs)

    monkeypatch.setattr(interpreter.GridExecutor, "__call__", launch_in_threads)


@interpreted
@pytest.mark.parametrize(
    ("layout", "directions"),
    [*[(StateLayout(3, (2, 1), state), 2) for state in STATES], (StateLayout(4, (), "sliced"), 1)],
)
def test_one_program_a_row_equals_the_portable_scan(layout, directions):
    call = scan_choice.trial_call(layout, directions, CPU)
    call.inputs[1] = call.inputs[2, 3] = torch.nan  # The padding.
    assert scan_choice.difference_from_portable(triton_scan(choose_tiling(layout, directions, CPU)), call) < 1e-5


@interpreted
def test_edges_that_meet_are_averaged_by_type_as_in_the_portable_scan():
    layout = StateLayout(3, (2, 1), "sliced")
    call = scan_choice.trial_call(layout, 2, CPU)
    edges = [[(0, 3, 0), (1, 3, 0), (3, 2, 0), (3, 0, 0), (0, 2, 1), (0, 3, 1), (0, 1, 0)], [], [(0, 2, 1), (1, 2, 1)]]
    call = call._replace(graph=plan_graph(call.inputs, edges, call.graph.lengths, 2))
    assert scan_choice.difference_from_portable(triton_scan(choose_tiling(layout, 2, CPU)), call) < 1e-5


@interpreted
@pytest.mark.usefixtures("concurrent_programs")
@pytest.mark.parametrize(("state", "directions"), [("sliced", 2), ("shared", 1)])
def test_a_layer_split_over_programs_equals_the_portable_scan(state, directions):
    """With both directions the rows take two turns, and with one they are read side by side."""
    layout = StateLayout(4, (2,), state)
    scan = triton_scan(Tiling(units=4, rows=2, warps=1, processors=4))
    assert scan_choice.difference_from_portable(scan, scan_choice.trial_call(layout, directions, CPU)) < 1e-5


def test_the_host_never_waits_around_the_kernels_and_launches_each_once(monkeypatch):
    for name in ("forward_kernel", "backward_kernel"):
        monkeypatch.setattr(scan_triton, name, MagicMock())
    layout = StateLayout(48, (16,), "sliced")
    scan, call = triton_scan(choose_tiling(layout, 2, CPU)), scan_choice.trial_call(layout, 2, CPU)

    def both_passes():
        states, activations = scan.forward(call, True)
        scan.backward(call, activations, states)

    counts = count_step(both_passes)
    assert counts.waits == [] and counts.launches <= 20
    for kernel in (scan_triton.forward_kernel, scan_triton.backward_kernel):
        kernel[:].assert_called_once()


@interpreted
def test_the_first_use_takes_a_scan_that_agrees_and_leaves_the_seed_alone():
    seed = torch.get_rng_state()
    assert scan_choice._load_triton_scan(StateLayout(2, (2,), "sliced"), 1, CPU) is not PORTABLE_SCAN
    assert torch.equal(torch.get_rng_state(), seed)


def slightly_wrong_backward(call, activations, state_grads):
    grads = PORTABLE_SCAN.backward(call, activations, state_grads)
    return grads._replace(initial_state=1.01 * grads.initial_state)


def nan_backward(call, activations, state_grads):
    return PORTABLE_SCAN.backward(call, activations, state_grads * torch.nan)


def failing_backward(*_):
    raise RuntimeError("Failed to find C compiler")


@pytest.mark.parametrize(
    ("backward", "message"),
    [(slightly_wrong_backward, "by 1.0e-02"), (nan_backward, "by nan"), (failing_backward, "could not run.*compiler")],
)
def test_the_first_use_warns_of_a_faulty_scan_and_takes_the_portable_one(monkeypatch, backward, message):
    monkeypatch.setattr(scan_triton, "triton_scan", lambda tiling: PORTABLE_SCAN._replace(backward=backward))
    with pytest.warns(UserWarning, match=message):
        assert scan_choice._load_triton_scan(StateLayout(2, (2,), "sliced"), 1, CPU) is PORTABLE_SCAN


def test_without_triton_or_without_enough_registers_the_portable_scan_runs(monkeypatch):
    assert scan_choice._load_triton_scan(StateLayout(2048, (), "sliced"), 2, CPU) is PORTABLE_SCAN
    monkeypatch.setitem(sys.modules, scan_triton.__name__, None)
    assert scan_choice._load_triton_scan(StateLayout(2, (), "sliced"), 2, CPU) is PORTABLE_SCAN


def test_the_kernels_compile_for_sm_80_and_sm_90():
    layouts = [StateLayout(10, (2,), "shared"), StateLayout(192, (64,), "sliced")]  # One program wide, and split.
    settings = [kernel_settings(layout, 2, choose_tiling(layout, 2, CPU)) for layout in layouts]
    jobs = list(itertools.product([80, 90], settings))
    variables = os.environ | {"TRITON_INTERPRET": "0"}  # Triton's cache is keyed by the source, so it may be used.
    folder = Path(scan_triton_kernels.__file__).parent  # The kernels' file imports nothing of ours, nor torch.
    command = [sys.executable, "-c", COMPILE_SCRIPT]
    process = subprocess.run(command, input=json.dumps(jobs), cwd=folder, env=variables, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    binaries = [line.split() for line in process.stdout.splitlines()]
    assert [binary[:2] for binary in binaries] == [["80", b"\x7fELF".hex()]] * 4 + [["90", b"\x7fELF".hex()]] * 4
    assert max(int(shared_bytes) for _, _, shared_bytes in binaries) <= 48 * 1024
