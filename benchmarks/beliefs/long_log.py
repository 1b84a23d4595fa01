"""What a late line of a log costs a tracker beside line 50, how its memory grows, and what a slot costs.

Times are CPU time on one thread, as the mean over 40 lines. An early and a late tracker take turns on the same lines,
so that a change in the machine's load reaches both alike. Memory is all that a tracker holds but for the model: its
tensors, and its Python objects by `sys.getsizeof`.
"""

import gc
import random
import statistics
import sys
from collections.abc import Sequence
from functools import partial
from types import FunctionType, ModuleType

import torch
from transformers import Pipeline

from benchmarks.beliefs.prose import load_pipeline
from benchmarks.runs import parser, print_row
from benchmarks.timing import cpu_seconds
from edgewise.modeling.breakpoint.heads.inputs import HeadInputs
from edgewise.modeling.breakpoint.tracking.tracker import BeliefTracker

EARLY_LINE = 50
TIMED_LINES = 40
PROPOSITIONS = ["The queue is empty", "The database is reachable", "A backup is running", "The disk is full"]
SLOT = "The job is running on ___"
EVENTS = [
    "INFO the job was moved to host-{number}",
    "WARN the queue holds {number} messages",
    "ERROR the database refused the connection after {number} ms",
    "INFO the database accepted a connection",
    "INFO backup {number} has started",
    "INFO backup {number} has finished",
    "WARN the disk is {number}% full",
    "INFO served request {number}",
]


def log_lines(count: int) -> list[str]:
    rng = random.Random(0)
    times = (f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}" for second in range(count))
    return [f"{time} {rng.choice(EVENTS).format(number=rng.randrange(100))}" for time in times]


def bytes_held(tracker: BeliefTracker) -> int:
    shared_types = (torch.nn.Module, HeadInputs, type, ModuleType, FunctionType)
    sizes: dict[int, int] = {}
    pending: list[object] = [tracker]
    while pending:
        value = pending.pop()
        if isinstance(value, torch.Tensor):
            sizes[id(value)] = value.untyped_storage().nbytes()
        elif id(value) not in sizes and not isinstance(value, shared_types):
            sizes[id(value)] = sys.getsizeof(value)
            pending += gc.get_referents(value)
    return sum(sizes.values())


def mean_milliseconds(trackers: Sequence[BeliefTracker], lines: Sequence[str]) -> list[float]:
    times = [[cpu_seconds(partial(tracker.add, line)) for tracker in trackers] for line in lines]
    return [1000 * statistics.mean(column) for column in zip(*times, strict=True)]


def tracker_after(track: Pipeline, lines: Sequence[str]) -> BeliefTracker:
    tracker: BeliefTracker = track.start(PROPOSITIONS, slots=[SLOT])
    for line in lines:
        tracker.add(line)
    return tracker


def growth(track: Pipeline, late_line: int) -> dict[str, float]:
    lines = log_lines(late_line + TIMED_LINES // 2)
    early_start, late_start = EARLY_LINE - TIMED_LINES // 2, late_line - TIMED_LINES // 2
    trackers = [tracker_after(track, lines[:start]) for start in (early_start, late_start)]
    early, late = mean_milliseconds(trackers, lines[late_start:])
    return {
        f"line {EARLY_LINE}, ms": round(early, 1),
        f"line {late_line}, ms": round(late, 1),
        "late / early": round(late / early, 2),
        "bytes of text between them": sum(len(line.encode()) for line in lines[early_start:late_start]),
        "bytes of memory gained": bytes_held(trackers[1]) - bytes_held(trackers[0]),
    }


def slot_cost(track: Pipeline) -> dict[str, float]:
    """Each is what it adds to a line that is read for nothing else. The first slot reads the line once more."""
    trackers = [track.start(), track.start(PROPOSITIONS), track.start(slots=[SLOT]), track.start(slots=[SLOT] * 2)]
    bare, with_propositions, one_slot, two_slots = mean_milliseconds(trackers, log_lines(TIMED_LINES))
    proposition = (with_propositions - bare) / len(PROPOSITIONS)
    return {
        "a line alone, ms": round(bare, 1),
        "a proposition, ms": round(proposition, 1),
        "the first slot, in propositions": round((one_slot - bare) / proposition, 1),
        "a further slot, in propositions": round((two_slots - one_slot) / proposition, 1),
    }


def main() -> None:
    flags = parser(__doc__, data=False, bf16=True)
    flags.add_argument("--reader", default="belief-tracking", help="a name or a checkpoint")
    flags.add_argument("--line", type=int, default=5000, help="the late line")
    args = flags.parse_args()

    torch.set_num_threads(1)
    track = load_pipeline(args.reader)
    with torch.autocast("cpu", torch.bfloat16, enabled=args.bf16):
        print_row({"reader": args.reader} | slot_cost(track))
        print_row({"reader": args.reader} | growth(track, args.line))


if __name__ == "__main__":
    main()
