"""Time and peak memory of a prediction on ten times the usual input, over those on the usual input.

Memory is the tensors' peak plus Python's own. The weights do not matter here, so the heads are untrained.
"""

import json
import random
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

from timing import median_seconds, peak_bytes

from edgewise import modeling
from edgewise.data_builders.generators.stories import generate_story
from edgewise.data_builders.generators.world_beliefs import Cast

BACKBONE = "sentence-transformers/all-MiniLM-L6-v2"


def sentences(count: int, seed: int = 0) -> list[str]:
    return generate_story(random.Random(seed), count).sentences


def total_bytes(call: Callable[[], object]) -> int:
    tracemalloc.start()
    call()
    python_peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return python_peak + peak_bytes(call)


def main() -> None:
    git = modeling.GITForMultiHopQA.from_backbone(BACKBONE, max_hops=2)
    tracker = modeling.BreakpointForPropositionCls.from_backbone(BACKBONE)
    words = modeling.MageProcessor.from_examples([{"context": sentences(50), "query": "Who?"}], modeling.MageConfig())
    cloze = partial(words.predict, modeling.MageGruForCloze(words.config).eval())
    propositions = Cast(generate_story(random.Random(0), 40).events).propositions()

    def paragraphs(count: int) -> list[dict[str, str]]:
        return [{"title": f"Story {seed}", "text": " ".join(sentences(10, seed))} for seed in range(count)]

    cases: dict[str, tuple[Callable[..., Any], Callable[[int], dict[str, Any]]]] = {
        "200 / 20 paragraphs": (
            partial(modeling.GITProcessor.from_config(git.config).predict, git),
            lambda times: {"question": "Where did Ana leave the key?", "context": paragraphs(20 * times)},
        ),
        "400 / 40 sentences": (
            partial(modeling.BreakpointProcessor.from_config(tracker.config).predict, tracker),
            lambda times: {"story": sentences(40 * times), "propositions": propositions},
        ),
        "20,000 / 2,000 tokens": (cloze, lambda times: {"context": " ".join(sentences(300 * times)), "query": "Who?"}),
        "the same, one name 5,000 times": (
            cloze,
            lambda times: {"context": "Ana ran home. " * 500 * times, "query": "Who?"},
        ),
    }
    for name, (predict, example) in cases.items():
        calls = {str(times): partial(predict, [example(times)]) for times in (1, 10)}
        short, long = median_seconds(calls, rounds=3).values()
        small, large = map(total_bytes, calls.values())
        print(
            json.dumps({"input": name, "time": round(long / short, 1), "memory": round(large / small, 1)}), flush=True
        )


if __name__ == "__main__":
    main()
