"""The ready-made belief readers on prose, people's texts and OpenPI-C's dev, with no training, beside baselines.

After a reader's name, `:plain` turns off its `english_rules`, and `:float32` its lower precision.
"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import Pipeline, pipeline

from benchmarks.beliefs.story_so_far import StorySoFar
from benchmarks.runs import parser, print_row
from edgewise.data_builders import build_dataset
from edgewise.modeling.breakpoint.configuration_breakpoint import FALSE, LABELS, NO_LABEL, TRUE, UNKNOWN
from edgewise.modeling.common.checkpoints.ready_made import resolve_checkpoint

DATA_FILES = {"prose": "prose-beliefs/dev.jsonl", "real": "real-beliefs/dev.jsonl", "openpi": "openpi-c/dev.jsonl.gz"}
READERS = ["all-unknown", "coin", "story-so-far", "belief-tracking:plain", "belief-tracking", "belief-tracking-fast"]
CONFIDENT = 0.9
CALIBRATION_BINS = 10

# From sentences, propositions and which beliefs [T, P] are wanted, to probabilities [T, P, 3].
Reader = Callable[[Sequence[str], Sequence[str], Tensor], Tensor]


def all_unknown(sentences: Sequence[str], propositions: Sequence[str], is_wanted: Tensor) -> Tensor:
    return torch.eye(len(LABELS))[UNKNOWN].expand(*is_wanted.shape, -1)


def coin(sentences: Sequence[str], propositions: Sequence[str], is_wanted: Tensor) -> Tensor:
    """True or false at random."""
    return torch.eye(len(LABELS))[torch.where(torch.rand(is_wanted.shape) < 0.5, TRUE, FALSE)]


def story_so_far_reader() -> Reader:
    baseline = StorySoFar()

    def read(sentences: Sequence[str], propositions: Sequence[str], is_wanted: Tensor) -> Tensor:
        probabilities = torch.zeros(*is_wanted.shape, len(LABELS))
        for step, row in enumerate(is_wanted):
            columns = row.nonzero()[:, 0].tolist()
            if columns:
                probabilities[step, columns] = baseline(sentences[: step + 1], [propositions[each] for each in columns])
        return probabilities

    return read


def load_pipeline(name: str) -> Pipeline:
    checkpoint = name.removesuffix(":plain").removesuffix(":float32")
    dtype = "float32" if name.endswith(":float32") else "auto"
    track = pipeline("belief-tracking", model=resolve_checkpoint(checkpoint), dtype=dtype, evidence=True)
    if name.endswith(":plain"):
        track.model.config.english_rules = track.processor.config.english_rules = False
    return track


def pipeline_reader(name: str) -> Reader:
    """A belief depends on no later sentence, so each proposition is followed only as far as its last label."""
    track = load_pipeline(name)

    def read(sentences: Sequence[str], propositions: Sequence[str], is_wanted: Tensor) -> Tensor:
        probabilities = torch.zeros(*is_wanted.shape, len(LABELS))
        lengths = (is_wanted * torch.arange(1, len(sentences) + 1)[:, None]).amax(0)
        for length in lengths[lengths > 0].unique().tolist():
            columns = (lengths == length).nonzero()[:, 0].tolist()
            result = track({"story": sentences[:length], "propositions": [propositions[each] for each in columns]})
            for step, row in enumerate(result["beliefs"]):
                probabilities[step, columns] = torch.tensor([list(each["probabilities"].values()) for each in row])
        return probabilities

    return read


def load_reader(name: str) -> Reader:
    if name == "story-so-far":
        return story_so_far_reader()
    simple_readers: dict[str, Reader] = {"all-unknown": all_unknown, "coin": coin}
    return simple_readers.get(name) or pipeline_reader(name)


def scores(probabilities: Tensor, gold: Tensor) -> dict[str, Any]:
    """Macro F1 is over the classes that the gold labels have."""
    confidence, predicted = probabilities.max(-1)
    is_right = (predicted == gold).float()
    f1_scores = {}
    for label in gold.unique().tolist():
        num_found = is_right[gold == label].sum()
        f1_scores[f"f1_{LABELS[label]}"] = 2 * num_found / ((gold == label).sum() + (predicted == label).sum())

    bins = (confidence * CALIBRATION_BINS).long().clamp(max=CALIBRATION_BINS - 1)
    excess_by_bin = torch.zeros(CALIBRATION_BINS).index_add(0, bins, confidence - is_right)
    is_confident = confidence >= CONFIDENT
    measures = {
        "macro_f1": torch.stack(list(f1_scores.values())).mean(),
        **f1_scores,
        "share_confident": is_confident.float().mean(),
        "right_among_confident": is_right[is_confident].mean(),
        "calibration_error": excess_by_bin.abs().sum() / len(gold),
    }
    return {"beliefs": len(gold)} | {name: round(float(value), 3) for name, value in measures.items()}


def evaluate(read: Reader, data_file: Path, share: float) -> dict[str, Any]:
    generator = torch.Generator().manual_seed(0)
    probabilities = []
    gold = []
    for row in build_dataset("breakpoint", str(data_file)):
        [story] = row["stories"]
        labels = torch.tensor(story["labels"])
        is_labelled = (labels != NO_LABEL) & (torch.rand(labels.shape, generator=generator) < share)
        probabilities.append(read(story["sentences"], story["propositions"], is_labelled)[is_labelled])
        gold.append(labels[is_labelled])
    return scores(torch.cat(probabilities), torch.cat(gold))


def main() -> None:
    flags = parser(__doc__, bf16=True)
    flags.add_argument("--readers", nargs="+", default=READERS, help="baselines, names or checkpoints")
    flags.add_argument("--sets", nargs="+", choices=DATA_FILES, default=list(DATA_FILES))
    flags.add_argument("--share", type=float, default=1.0, help="score a seeded sample of the beliefs")
    args = flags.parse_args()

    args.output_dir.mkdir(parents=True, exist_ok=True)
    for name in args.readers:
        read = load_reader(name)
        for data_set in args.sets:
            torch.manual_seed(0)
            with torch.autocast("cpu", torch.bfloat16, enabled=args.bf16):
                result = evaluate(read, args.data / DATA_FILES[data_set], args.share)
            print_row({"reader": name, "set": data_set} | result)
            (args.output_dir / f"{data_set}-{Path(name).name.replace(':', '-')}.json").write_text(json.dumps(result))


if __name__ == "__main__":
    main()
