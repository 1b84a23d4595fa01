"""The GIT paper's claims, on gold paragraphs: that the graph helps, most with little data, and best in late layers.

Seeds change the new weights and the order of the examples, not which examples are used. Tables share their runs.
"""

import gzip
import json
from argparse import Namespace
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from claims import Scores, Summary, over_seeds, parse, write_table
from matplotlib.figure import Figure
from runs import evaluated, trained

from edgewise.workflows.outputs import output_stream

SIZES = (226, 452, 904)  # The last is the paper's 1% of HotpotQA.
SETTINGS = {
    "none": "graph=none",
    "module": "graph=module",
    "git": "graph=git,git_layers=[3,4]",
    "both": "graph=both,git_layers=[3,4]",
    "all": "graph=git,git_layers=[0,1,2,3,4,5]",
    "low": "graph=git,git_layers=[0,1]",
    "middle": "graph=git,git_layers=[2,3]",
    "on-top": "graph=git,num_extra_layers=2",
}
TABLES = {
    "graph": [(setting, SIZES[-1]) for setting in ("none", "module", "git", "both")],
    "sizes": [(setting, size) for size in SIZES for setting in ("module", "git")],
    "layers": [(setting, SIZES[0]) for setting in ("all", "low", "middle", "git", "on-top")],
}
SCORES = ("f1", "sp_f1", "joint_em", "joint_f1")
PANELS = {"joint_em": "Joint EM on dev", "joint_f1": "Joint F1 on dev"}
CURVES = {"git": ("GIT", "o-"), "module": ("Graph module", "s--")}


def half_of_dev(args: Namespace) -> Path:
    """Every second question: scoring them all would take as long as the training."""
    path: Path = args.output_dir / "hotpotqa-dev-half.json"
    if not path.exists():
        with gzip.open(args.data / "hotpotqa/dev.json.gz") as dev_stream:
            questions = json.load(dev_stream)
        with output_stream(str(path)) as stream:
            json.dump(questions[::2], stream)
    return path


def run(args: Namespace, setting: str, size: int, seed: int) -> Scores:
    folder = args.output_dir / f"git-claims-{setting}-{size}-{seed}"
    train_file = args.data / "hotpotqa/train.json.gz"
    precision = ["--bf16"] if args.bf16 else []
    flags = ["--config_overrides", SETTINGS[setting], "--max_train_samples", size, "--seed", seed]
    validation = trained(folder, "git-claims-cpu.yaml", "--train_file", train_file, *flags, *precision)
    dev = evaluated(folder, "dev", half_of_dev(args), "--batch_size", 4, *precision)
    scores = {name: dev[name] for name in SCORES}
    scores["validation_joint_f1"] = validation["joint_f1"]
    return scores


def plot_sizes(table: Mapping[str, Summary], path: Path) -> None:
    figure = Figure(figsize=(8, 3), layout="constrained")
    for axes, score in zip(figure.subplots(1, len(PANELS)), PANELS, strict=True):
        for setting, (label, style) in CURVES.items():
            points = [table[f"{setting}-{size}"][score] for size in SIZES]
            means = [point["mean"] for point in points]
            deviations = [point["sd"] for point in points]
            axes.errorbar(SIZES, means, deviations, fmt=style, capsize=3, label=label)
        axes.set(xticks=SIZES, xlabel="Training questions", ylabel=PANELS[score])
    axes.legend()
    figure.savefig(path)


def main() -> None:
    args = parse(__doc__, TABLES)
    for name in args.tables:
        table = {}
        for setting, size in TABLES[name]:
            table[f"{setting}-{size}"] = over_seeds(partial(run, args, setting, size), args.seeds)
        write_table(args.output_dir / f"git-{name}.json", table)
        if name == "sizes":
            plot_sizes(table, args.output_dir / "git-sizes.png")


if __name__ == "__main__":
    main()
