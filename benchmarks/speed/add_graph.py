"""The CPU time of a forward pass with `add_graph` and a text's graph, as a ratio to the bare model's.

The long texts are HotpotQA's paragraphs, and the graph is `text_graph`'s. A causal model computes its last logits
only, which leaves out work that both would share. The two take turns, and the ratio is the rounds' median.
"""

import copy
import statistics
from functools import partial

import torch
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

from benchmarks.data_files import hotpotqa_dev
from benchmarks.runs import parser, print_row
from benchmarks.timing import cpu_seconds
from edgewise.modeling import add_graph, text_graph

# Each with its class, and how many paragraphs make its long input.
MODELS = {
    "sentence-transformers/all-MiniLM-L6-v2": (AutoModel, 3),
    "HuggingFaceTB/SmolLM2-135M-Instruct": (AutoModelForCausalLM, 10),
}
SHORT = (["Blue Tide is a novel by Ines Roca.", "Ines Roca was born in Porto."], "Where was its author born?")
SECONDS = 2  # For each model and input, unless that gives fewer than the rounds below.
MIN_ROUNDS = 5


@torch.no_grad()
def main() -> None:
    args = parser(__doc__, bf16=True).parse_args()
    example = hotpotqa_dev(args.data)[0]
    for name, (auto_class, num_paragraphs) in MODELS.items():
        tokenizer = AutoTokenizer.from_pretrained(name)
        bare = auto_class.from_pretrained(name, dtype=torch.bfloat16 if args.bf16 else torch.float32)
        model = add_graph(copy.deepcopy(bare))
        options = {"logits_to_keep": 1} if bare.can_generate() else {}
        for paragraphs, question in (SHORT, (example["context"][:num_paragraphs], example["question"])):
            find = partial(text_graph, paragraphs, tokenizer, question)
            inputs = find()
            without = partial(bare, input_ids=inputs["input_ids"], attention_mask=inputs["attention_mask"], **options)
            with_graph = partial(model, **inputs, **options)
            rounds = max(MIN_ROUNDS, int(SECONDS / (cpu_seconds(without) + cpu_seconds(with_graph))))
            pairs = [(cpu_seconds(without), cpu_seconds(with_graph)) for _ in range(rounds)]
            _, nodes, tokens = inputs["node_mask"].shape
            row = {"model": name, "tokens": tokens, "nodes": nodes, "rounds": rounds}
            row["bare_ms"] = round(1000 * statistics.median(first for first, _ in pairs), 1)
            row["ratio"] = round(statistics.median(second / first for first, second in pairs), 3)
            print_row(row | {"text_graph_ms": round(1000 * cpu_seconds(find), 1)})


if __name__ == "__main__":
    main()
