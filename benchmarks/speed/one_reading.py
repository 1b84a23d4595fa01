"""One reading of 40 sentences and 50 propositions, beside multi-pass and a cross-encoder, all on the same encoder.

Both of our modes encode each proposition once. They are timed without the cache of propositions, and with it.
"""

import itertools
import random
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase

from benchmarks.runs import parser, print_row
from benchmarks.timing import median_seconds
from edgewise.data_builders.generators.stories import generate_story
from edgewise.data_builders.generators.world_beliefs import Cast
from edgewise.modeling import BreakpointForPropositionCls, BreakpointProcessor

NUM_SENTENCES = 40
NUM_PROPOSITIONS = 50
# The cross-encoder is timed on this many propositions after every fourth sentence, and its time scaled up.
NUM_CROSS_ENCODED = 2
SENTENCE_STRIDE = 4
CACHE_TOKENS = {"new": 0, "cached": 1000}


def make_example() -> dict[str, list[str]]:
    """The first generated story that has enough propositions."""
    seeds = itertools.count()
    while True:
        story = generate_story(random.Random(next(seeds)), NUM_SENTENCES)
        propositions = Cast(story.events).propositions()
        if len(propositions) >= NUM_PROPOSITIONS:
            return {"story": story.sentences, "propositions": propositions[:NUM_PROPOSITIONS]}


def belief_reading(backbone: str, example: dict[str, list[str]], **settings: Any) -> Callable[[], object]:
    model = BreakpointForPropositionCls.from_backbone(backbone, **settings)
    processor = BreakpointProcessor.from_config(model.config)
    return partial(processor.predict, model, [example])


@torch.inference_mode()
def cross_encode(encoder: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, example: dict[str, list[str]]) -> None:
    """A batch for each prefix of the story, so that little is padded."""
    propositions = example["propositions"][:NUM_CROSS_ENCODED]
    for end in range(SENTENCE_STRIDE // 2, NUM_SENTENCES, SENTENCE_STRIDE):
        prefix = " ".join(example["story"][:end])
        encoder(**tokenizer([prefix] * len(propositions), propositions, padding=True, return_tensors="pt"))


def main() -> None:
    flags = parser(__doc__, data=False)
    flags.add_argument("--backbone", default="sentence-transformers/all-MiniLM-L6-v2")
    flags.add_argument("--head", choices=["published", "memory"], default="published")
    args = flags.parse_args()

    example = make_example()
    tasks = {}
    for cache, cache_tokens in CACHE_TOKENS.items():
        reading = partial(belief_reading, args.backbone, example, head=args.head, cache_tokens=cache_tokens)
        tasks[f"{cache}, once"] = reading()
        tasks[f"{cache}, multi-pass"] = reading(multi_pass=True)
    encoder = AutoModel.from_pretrained(args.backbone)
    tasks["cross-encoder"] = partial(cross_encode, encoder, AutoTokenizer.from_pretrained(args.backbone), example)

    seconds = median_seconds(tasks, rounds=3)
    cross_encoder_seconds = seconds["cross-encoder"] * SENTENCE_STRIDE * NUM_PROPOSITIONS / NUM_CROSS_ENCODED
    for cache in CACHE_TOKENS:
        once = seconds[f"{cache}, once"]
        row = {
            "propositions": cache,
            "one reading, seconds": round(once, 3),
            "multi-pass / one reading": round(seconds[f"{cache}, multi-pass"] / once, 1),
            "cross-encoder / one reading": round(cross_encoder_seconds / once),
        }
        print_row(row)


if __name__ == "__main__":
    main()
