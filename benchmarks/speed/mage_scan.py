"""Both MAGE scans beside torch.nn.GRU of the same width: bidirectional, forward plus backward, batch 32."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from benchmarks.runs import parser, print_row
from benchmarks.timing import median_seconds, peak_bytes
from edgewise.modeling import MageGru

BATCH_SIZE = 32
TOKENS_PER_EDGE = 5
SCANS = {"compiled": "auto", "portable": "portable"}


class Shape(NamedTuple):
    num_tokens: int
    sequential_size: int = 48
    edge_size: int = 16


def random_edges(num_tokens: int) -> Tensor:
    """Each leads to a different token, from anywhere before it."""
    shuffled_tokens = 1 + torch.rand(BATCH_SIZE, num_tokens - 1).argsort()
    targets = shuffled_tokens[:, : num_tokens // TOKENS_PER_EDGE]
    sources = (torch.rand(targets.shape) * targets).long()
    return torch.stack([sources, targets, torch.zeros_like(targets)], dim=-1)


def training_step(kind: str, shape: Shape) -> Callable[[], None]:
    width = shape.sequential_size + shape.edge_size
    inputs = torch.randn(BATCH_SIZE, shape.num_tokens, width, requires_grad=True)
    output_grads = torch.randn(BATCH_SIZE, shape.num_tokens, 2 * width)
    if kind == "nn.GRU":
        gru = torch.nn.GRU(width, width, batch_first=True, bidirectional=True)
        return lambda: gru(inputs)[0].backward(output_grads)
    edges = random_edges(shape.num_tokens)
    layer = MageGru(width, shape.sequential_size, [shape.edge_size], scan=SCANS[kind])
    return lambda: layer(inputs, edges).backward(output_grads)


def print_speed(shape: Shape, rounds: int) -> None:
    steps = {kind: training_step(kind, shape) for kind in ("nn.GRU", *SCANS)}
    seconds = median_seconds(steps, rounds)
    row = {"shape": shape, "nn.GRU seconds": round(seconds["nn.GRU"], 3)}
    for kind in SCANS:
        row[f"{kind} / nn.GRU"] = round(seconds[kind] / seconds["nn.GRU"], 2)
    print_row(row)


def print_growth(kind: str) -> None:
    short_step = training_step(kind, Shape(2000))
    long_step = training_step(kind, Shape(8000))
    seconds = median_seconds({"short": short_step, "long": long_step}, rounds=2)
    growth = {
        "time": round(seconds["long"] / seconds["short"], 2),
        "memory": round(peak_bytes(long_step) / peak_bytes(short_step), 2),
    }
    print_row({"scan": kind, "8,000 / 2,000 tokens": growth})


def main() -> None:
    parser(__doc__, data=False).parse_args()
    torch.manual_seed(0)
    print_speed(Shape(400), rounds=15)
    print_speed(Shape(800, sequential_size=192, edge_size=64), rounds=3)
    for kind in SCANS:
        print_growth(kind)


if __name__ == "__main__":
    main()
