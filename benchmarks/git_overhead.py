"""GIT's forward time and peak memory over the bare backbone's: 512 tokens, batch 8, mask building included.

Memory is what a call takes beyond the weights, which is the harder of the two ways to count it.
"""

import json
import sys

import torch
from timing import median_seconds, peak_bytes
from transformers import AutoModel

from edgewise.modeling import GITModel

BATCH_SIZE, TOKENS, NODES, EDGES = 8, 512, 20, 60


@torch.inference_mode()
def main(name: str = "deepset/tinyroberta-squad2") -> None:
    torch.manual_seed(0)
    bare, git = AutoModel.from_pretrained(name), GITModel.from_backbone(name, git_layers=[2, 3, 4])
    input_ids = torch.randint(100, 1000, (BATCH_SIZE, TOKENS))
    attention_mask = (torch.arange(TOKENS) < TOKENS - 8 * torch.arange(BATCH_SIZE)[:, None]).long()
    node_mask = ((torch.arange(TOKENS) - 32) // 20 == torch.arange(NODES)[:, None]).expand(BATCH_SIZE, -1, -1)
    edges = torch.stack([torch.randint(limit, (BATCH_SIZE, EDGES)) for limit in (NODES, NODES, 3)], dim=-1)
    calls = {
        "bare": lambda: bare(input_ids, attention_mask),
        "git": lambda: git(input_ids, attention_mask, node_mask=node_mask, edges=edges),
    }
    seconds = median_seconds(calls, rounds=5)
    ratios = {"time": seconds["git"] / seconds["bare"], "memory": peak_bytes(calls["git"]) / peak_bytes(calls["bare"])}
    print(json.dumps({"backbone": name, **{f"git / bare, {what}": round(ratio, 3) for what, ratio in ratios.items()}}))


if __name__ == "__main__":
    main(*sys.argv[1:])
