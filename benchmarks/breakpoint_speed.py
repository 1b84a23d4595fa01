"""One reading of 40 sentences and 50 propositions, beside multi-pass and a cross-encoder, all on the same encoder.

Both of our modes encode each proposition once. They are timed without the cache of propositions, and with it.
"""

import json
import random
import sys
from collections.abc import Callable
from functools import partial

import torch
from timing import median_seconds
from transformers import AutoModel, AutoTokenizer

from edgewise.data_builders.generators.stories import generate_story
from edgewise.data_builders.generators.world_beliefs import Cast
from edgewise.modeling import BreakpointForPropositionCls, BreakpointProcessor

SENTENCES, PROPOSITIONS, SAMPLED_PROPOSITIONS = 40, 50, 2


@torch.inference_mode()
def cross_encode(encoder: torch.nn.Module, tokenizer: AutoTokenizer, sentences: list[str], asked: list[str]) -> None:
    """A batch for each prefix, so that nothing is padded."""
    for end in range(1, len(sentences) + 1):
        encoder(**tokenizer([" ".join(sentences[:end])] * len(asked), asked, padding=True, return_tensors="pt"))


def main(backbone: str = "sentence-transformers/all-MiniLM-L6-v2") -> None:
    stories = (generate_story(random.Random(seed), SENTENCES) for seed in range(1000))
    story = next(story for story in stories if len(Cast(story.events).propositions()) >= PROPOSITIONS)
    propositions = Cast(story.events).propositions()[:PROPOSITIONS]
    calls: dict[str, Callable[[], object]] = {}
    for multi_pass in (False, True):
        for cached in (False, True):
            model = BreakpointForPropositionCls.from_backbone(
                backbone, multi_pass=multi_pass, cache_tokens=1000 * cached
            )
            examples = [{"story": story.sentences, "propositions": propositions}]
            calls[f"{multi_pass} {cached}"] = partial(
                BreakpointProcessor.from_config(model.config).predict, model, examples
            )
    pretrained = AutoModel.from_pretrained(backbone), AutoTokenizer.from_pretrained(backbone)
    calls["sample"] = partial(cross_encode, *pretrained, story.sentences, propositions[:SAMPLED_PROPOSITIONS])
    seconds = median_seconds(calls, rounds=3)
    for cached in (False, True):
        once = seconds[f"False {cached}"]
        ratios = {
            "multi-pass / one reading": round(seconds[f"True {cached}"] / once, 1),
            "cross-encoder / one reading": round(seconds["sample"] * PROPOSITIONS / SAMPLED_PROPOSITIONS / once),
        }
        print(json.dumps({"cached propositions": cached, "one reading, seconds": round(once, 3), **ratios}))


if __name__ == "__main__":
    main(*sys.argv[1:])
