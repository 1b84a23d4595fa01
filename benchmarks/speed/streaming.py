"""What a tracker's 600th sentence costs beside its 60th, in CPU time on one thread.

A model is a ready-made reader, a checkpoint, or `untrained:SETTINGS` for a new model on `--backbone`, since time
does not depend on what the weights are. Each figure is the mean over the 41 sentences around that one. Two trackers of
the same story take turns, one early in it and one late, so that a change in the machine's load reaches both alike.
Beside them stands one call on the first 600 sentences, which is what a new sentence costs without a tracker.
"""

import random
import statistics
from functools import partial

import torch
import yaml
from transformers import Pipeline, pipeline

from benchmarks.runs import parser, print_row
from benchmarks.timing import cpu_seconds
from edgewise.data_builders.generators.stories import generate_story
from edgewise.data_builders.generators.world_beliefs import Cast
from edgewise.modeling import BreakpointForPropositionCls, BreakpointProcessor
from edgewise.modeling.common.checkpoints.ready_made import resolve_checkpoint

EARLY_SENTENCE = 60
LATE_SENTENCE = 600
NEIGHBOURS = 20  # on each side
UNTRAINED = "untrained:"
DEFAULT_MODELS = ["untrained:head=memory", "untrained:head=published", "untrained:head=memory,encoder_layers=1"]


def load_pipeline(name: str, backbone: str) -> Pipeline:
    if not name.startswith(UNTRAINED):
        return pipeline("belief-tracking", model=resolve_checkpoint(name), device="cpu")
    settings = {}
    for setting in name.removeprefix(UNTRAINED).split(","):
        key, value = setting.split("=")
        settings[key] = yaml.safe_load(value)
    model = BreakpointForPropositionCls.from_backbone(backbone, **settings)
    processor = BreakpointProcessor.from_config(model.config)
    return pipeline("belief-tracking", model=model, processor=processor, device="cpu")


def measure(track: Pipeline, sentences: list[str], propositions: list[str]) -> dict[str, float]:
    early_start = EARLY_SENTENCE - 1 - NEIGHBOURS
    late_start = LATE_SENTENCE - 1 - NEIGHBOURS
    early_tracker = track.start(propositions)
    late_tracker = track.start(propositions)
    for sentence in sentences[:early_start]:
        early_tracker.add(sentence)
    for sentence in sentences[:late_start]:
        late_tracker.add(sentence)

    early_times = []
    late_times = []
    for offset in range(2 * NEIGHBOURS + 1):
        early_times.append(cpu_seconds(partial(early_tracker.add, sentences[early_start + offset])))
        late_times.append(cpu_seconds(partial(late_tracker.add, sentences[late_start + offset])))
    early = 1000 * statistics.mean(early_times)
    late = 1000 * statistics.mean(late_times)
    one_call = 1000 * cpu_seconds(partial(track, {"story": sentences[:LATE_SENTENCE], "propositions": propositions}))

    return {
        f"sentence {EARLY_SENTENCE}, ms": round(early, 1),
        f"sentence {LATE_SENTENCE}, ms": round(late, 1),
        "late / early": round(late / early, 2),
        f"one call on {LATE_SENTENCE} sentences, ms": round(one_call),
    }


def main() -> None:
    flags = parser(__doc__, data=False, bf16=True)
    flags.add_argument("models", nargs="*", default=DEFAULT_MODELS, metavar="MODEL")
    flags.add_argument("--backbone", default="sentence-transformers/all-MiniLM-L6-v2")
    flags.add_argument("--propositions", type=int, default=10, help="the most that are followed")
    args = flags.parse_args()

    torch.set_num_threads(1)
    story = generate_story(random.Random(0), LATE_SENTENCE + NEIGHBOURS)
    propositions = Cast(story.events).propositions()[: args.propositions]
    for name in args.models:
        track = load_pipeline(name, args.backbone)
        with torch.autocast("cpu", torch.bfloat16, enabled=args.bf16):
            figures = measure(track, story.sentences, propositions)
        print_row({"model": name, "propositions": len(propositions), **figures})


if __name__ == "__main__":
    main()
