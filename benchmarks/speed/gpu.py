"""On a GPU: the MAGE scan beside cuDNN's GRU, and GIT beside its bare backbone. Nothing is downloaded.

Times are those of the host's clock, from a step's first launch until the GPU has finished it. The scan's include
checking and sorting the edges. PyTorch's defaults hold, so cuDNN may use TF32 and the scan does not.
"""

import tempfile
from collections.abc import Callable, Mapping
from functools import partial

import torch
from torch import Tensor
from transformers import RobertaConfig, RobertaModel

from benchmarks.runs import parser, print_row
from benchmarks.speed.mage_scan import Shape, training_step
from benchmarks.timing import median_seconds
from edgewise.modeling import GITModel

Step = Callable[[], object]

GIT_LAYERS = [8, 9, 10]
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


def median_milliseconds(steps: Mapping[str, Step], rounds: int) -> dict[str, float]:
    def finish(step: Step) -> None:
        step()
        torch.cuda.synchronize()

    seconds = median_seconds({name: partial(finish, step) for name, step in steps.items()}, rounds)
    return {name: round(1000 * value, 2) for name, value in seconds.items()}


def print_scan(shape: Shape) -> None:
    with torch.device("cuda"):
        steps = {kind: training_step(kind, shape) for kind in ("nn.GRU", "compiled")}
        portable_step = training_step("portable", shape)
    times = median_milliseconds(steps, rounds=50) | median_milliseconds({"portable": portable_step}, rounds=2)
    ratio = round(times["compiled"] / times["nn.GRU"], 2)
    print_row({"shape": shape, "milliseconds": times, "compiled / nn.GRU": ratio})


def run_encoder(model: torch.nn.Module, inputs: Mapping[str, object], dtype: torch.dtype) -> None:
    """A forward pass, and in training a backward one."""
    with torch.set_grad_enabled(model.training), torch.autocast("cuda", dtype, enabled=dtype != torch.float32):
        states = model(**inputs).last_hidden_state
    if model.training:
        model.zero_grad()
        states.sum().backward()


def print_git() -> None:
    """RoBERTa-base's shape with random weights, on a batch of random tokens and edges."""
    bare = RobertaModel(RobertaConfig(max_position_embeddings=514), add_pooling_layer=False)
    with tempfile.TemporaryDirectory() as folder:
        bare.save_pretrained(folder)
        git: torch.nn.Module = GITModel.from_backbone(folder, git_layers=GIT_LAYERS).cuda()
    bare.cuda()
    with torch.device("cuda"):
        text = random_text()
        graph = random_graph()
    for is_training in (False, True):
        bare.train(is_training)
        git.train(is_training)
        for dtype in (torch.float32, torch.bfloat16):
            steps = {
                "bare": partial(run_encoder, bare, text, dtype),
                "git": partial(run_encoder, git, text | graph | {"check_graph": False}, dtype),
            }
            times = median_milliseconds(steps, rounds=20)
            ratio = round(times["git"] / times["bare"], 3)
            print_row({"training": is_training, "dtype": str(dtype), "milliseconds": times, "git / bare": ratio})


def main() -> None:
    parser(__doc__, data=False).parse_args()
    if not torch.cuda.is_available():
        raise SystemExit("This benchmark needs an NVIDIA GPU.")
    torch.manual_seed(0)
    print_row({"gpu": torch.cuda.get_device_name(), "torch": torch.__version__})
    print_scan(Shape(400))
    print_scan(Shape(800, sequential_size=192, edge_size=64))
    print_git()


if __name__ == "__main__":
    main()
