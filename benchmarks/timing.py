"""Timing shared by the benchmarks."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate

from torch.profiler import ProfilerActivity, profile


def median_seconds(tasks: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Time the tasks in turns, after a warm-up, so that a change in the machine's load reaches them all alike."""
    for task in tasks.values():
        task()
    seconds: dict[str, list[float]] = {name: [] for name in tasks}
    for _ in range(rounds):
        for name, task in tasks.items():
            start = time.perf_counter()
            task()
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(times) for name, times in seconds.items()}


def cpu_seconds(task: Callable[[], object]) -> float:
    """The CPU time of one call, over all of this process's threads. It leaves out waiting for a busy processor."""
    start = time.process_time()
    task()
    return time.process_time() - start


def peak_bytes(task: Callable[[], object]) -> int:
    """The most tensor memory that the task holds at once, beyond what was held before it."""
    with profile(activities=[ProfilerActivity.CPU], profile_memory=True) as profiler:
        task()
    events = profiler.profiler.kineto_results.events()
    allocations = [event for event in events if event.name() == "[memory]"]  # Freeing counts as a negative one.
    allocations.sort(key=lambda event: event.start_ns())
    bytes_held = accumulate(int(event.nbytes()) for event in allocations)
    return max(bytes_held)


def run_program(command: Sequence[object], stdin: str = "") -> tuple[float, str]:
    """A program's CPU seconds from its start to its exit, on one thread, and its output."""
    before = os.times()
    variables = os.environ | {"OMP_NUM_THREADS": "1"}
    finished = subprocess.run(list(map(str, command)), input=stdin, env=variables, capture_output=True, text=True)
    if finished.returncode:
        raise SystemExit(finished.stderr)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system, finished.stdout
