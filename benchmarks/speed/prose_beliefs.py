"""The ready-made belief readers' CPU time for 40 sentences and 50 propositions, on one thread, and a plot against F1.

The text is the first prose stories, end to end, with their propositions. The baseline's cost is the same for every
proposition, so it is timed on a sample of the pairs and scaled up. Run `benchmarks.beliefs.prose` first, for the plot.
"""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import torch
from matplotlib.figure import Figure
from transformers import pipeline

from benchmarks.beliefs.story_so_far import StorySoFar
from benchmarks.runs import parser, print_row
from benchmarks.timing import cpu_seconds

NUM_SENTENCES = 40
NUM_PROPOSITIONS = 50
# The baseline is timed after every fourth sentence, on a batch of this many propositions.
SENTENCE_STRIDE = 4
BASELINE_BATCH = 3
NAMES = {"story-so-far": "NLI on the story so far", "belief-tracking": "default", "belief-tracking-fast": "fast"}


def long_example(data: Path) -> tuple[list[str], list[str]]:
    sentences = []
    propositions = []
    for line in (data / "prose-beliefs/dev.jsonl").read_text("utf-8").splitlines():
        story = json.loads(line)
        sentences += story["story"]
        propositions += story["propositions"]
    return sentences[:NUM_SENTENCES], propositions[:NUM_PROPOSITIONS]


def baseline_seconds(sentences: list[str], propositions: list[str]) -> float:
    baseline = StorySoFar()
    baseline(sentences[:1], propositions[:1])
    seconds = 0.0
    for length in range(SENTENCE_STRIDE // 2, NUM_SENTENCES, SENTENCE_STRIDE):
        seconds += cpu_seconds(partial(baseline, sentences[:length], propositions[length : length + BASELINE_BATCH]))
    return seconds * SENTENCE_STRIDE * NUM_PROPOSITIONS / BASELINE_BATCH


def reader_seconds(name: str, sentences: list[str], propositions: list[str]) -> float:
    track = pipeline(name, device="cpu")
    track({"story": sentences[:2], "propositions": propositions[:2]})
    return cpu_seconds(partial(track, {"story": sentences, "propositions": propositions}))


def plot(seconds: Mapping[str, float], folder: Path) -> None:
    figure = Figure(figsize=(5.5, 3.2), layout="constrained")
    axes = figure.subplots()
    for name, label in NAMES.items():
        macro_f1 = json.loads((folder / f"prose-{name}.json").read_text())["macro_f1"]
        axes.scatter(seconds[name], macro_f1, color="tab:gray" if name == "story-so-far" else "tab:blue")
        axes.annotate(label, (seconds[name], macro_f1), xytext=(0, 7), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="CPU seconds for 40 sentences and 50 propositions", ylabel="Macro F1 on prose")
    axes.margins(0.25)
    axes.grid(alpha=0.3)
    figure.savefig(folder / "beliefs-speed.png", dpi=120)


def main() -> None:
    args = parser(__doc__).parse_args()
    torch.set_num_threads(1)
    sentences, propositions = long_example(args.data)
    seconds = {"story-so-far": baseline_seconds(sentences, propositions)}
    for name in ("belief-tracking", "belief-tracking-fast"):
        seconds[name] = reader_seconds(name, sentences, propositions)
    print_row({name: round(value, 1) for name, value in seconds.items()})
    print_row({"baseline / default": round(seconds["story-so-far"] / seconds["belief-tracking"], 1)})
    print_row({"default / fast": round(seconds["belief-tracking"] / seconds["belief-tracking-fast"], 1)})
    plot(seconds, args.output_dir)


if __name__ == "__main__":
    main()
