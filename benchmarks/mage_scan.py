"""Both MAGE scans beside torch.nn.GRU of the same width: bidirectional, forward plus backward, batch 32."""

import json
from collections.abc import Callable

import torch
from timing import median_seconds, peak_bytes

from edgewise.modeling.layers.mage_gru import MageGru

BATCH_SIZE = 32


def training_step(kind: str, tokens: int, sequential_size: int, edge_size: int) -> Callable[[], None]:
    width = sequential_size + edge_size
    inputs = torch.randn(BATCH_SIZE, tokens, width, requires_grad=True)
    output_grads = torch.randn(BATCH_SIZE, tokens, 2 * width)
    if kind == "nn.GRU":
        gru = torch.nn.GRU(width, width, batch_first=True, bidirectional=True)
        return lambda: gru(inputs)[0].backward(output_grads)
    targets = torch.rand(BATCH_SIZE, tokens - 1).argsort()[:, : tokens // 5] + 1
    sources = (torch.rand(targets.shape) * targets).long()
    edges = torch.stack([sources, targets, torch.zeros_like(targets)], dim=-1)
    layer = MageGru(width, sequential_size, (edge_size,), scan="auto" if kind == "compiled" else kind)
    return lambda: layer(inputs, edges).backward(output_grads)


def main() -> None:
    torch.manual_seed(0)
    for shape, rounds in [((400, 48, 16), 15), ((800, 192, 64), 3)]:
        steps = {kind: training_step(kind, *shape) for kind in ("nn.GRU", "compiled", "portable")}
        seconds = median_seconds(steps, rounds)
        ratios = {f"{kind} / nn.GRU": round(seconds[kind] / seconds["nn.GRU"], 2) for kind in ("compiled", "portable")}
        print(json.dumps({"shape": shape, "nn.GRU seconds": round(seconds["nn.GRU"], 3), **ratios}))
    for kind in ("compiled", "portable"):
        steps = {str(tokens): training_step(kind, tokens, 48, 16) for tokens in (2000, 8000)}
        short, long = median_seconds(steps, rounds=2).values()
        small, large = map(peak_bytes, steps.values())
        growth = {"time": round(long / short, 2), "memory": round(large / small, 2)}
        print(json.dumps({"scan": kind, "8,000 / 2,000 tokens": growth}))


if __name__ == "__main__":
    main()
