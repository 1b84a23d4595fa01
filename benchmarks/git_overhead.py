"""GIT's forward time and peak memory over the bare backbone's: 512 tokens, batch 8, mask building included.

Memory is what a call takes beyond the weights, which is the harder of the two ways to count it.
"""

import sys
from functools import partial

import torch
from runs import print_row
from timing import median_seconds, peak_bytes
from torch import Tensor
from transformers import AutoModel

from edgewise.modeling import GITModel

# About the shape of a batch of long HotpotQA examples.
BATCH_SIZE = 8
NUM_TOKENS = 512
QUESTION_TOKENS = 32
NUM_NODES = 20
TOKENS_PER_NODE = 20
NUM_EDGES = 60
NUM_EDGE_TYPES = 3
PADDING_STEP = 8  # Each row is this much shorter than the one before.


def random_text() -> dict[str, Tensor]:
    lengths = NUM_TOKENS - PADDING_STEP * torch.arange(BATCH_SIZE)
    attention_mask = torch.arange(NUM_TOKENS) < lengths[:, None]
    ordinary_ids = torch.randint(100, 1000, (BATCH_SIZE, NUM_TOKENS))
    return {"input_ids": ordinary_ids, "attention_mask": attention_mask.long()}


def random_graph() -> dict[str, Tensor]:
    node_of_token = (torch.arange(NUM_TOKENS) - QUESTION_TOKENS) // TOKENS_PER_NODE
    node_mask = node_of_token == torch.arange(NUM_NODES)[:, None]
    ends = torch.randint(NUM_NODES, (BATCH_SIZE, NUM_EDGES, 2))
    types = torch.randint(NUM_EDGE_TYPES, (BATCH_SIZE, NUM_EDGES, 1))
    return {"node_mask": node_mask.expand(BATCH_SIZE, -1, -1), "edges": torch.cat([ends, types], dim=-1)}


@torch.inference_mode()
def main(backbone: str = "deepset/tinyroberta-squad2") -> None:
    torch.manual_seed(0)
    text = random_text()
    run_bare = partial(AutoModel.from_pretrained(backbone), **text)
    git: torch.nn.Module = GITModel.from_backbone(backbone, git_layers=[2, 3, 4])
    run_git = partial(git, **text, **random_graph())
    seconds = median_seconds({"bare": run_bare, "git": run_git}, rounds=5)
    row = {
        "backbone": backbone,
        "git / bare, time": round(seconds["git"] / seconds["bare"], 3),
        "git / bare, memory": round(peak_bytes(run_git) / peak_bytes(run_bare), 3),
    }
    print_row(row)


if __name__ == "__main__":
    main(*sys.argv[1:])
