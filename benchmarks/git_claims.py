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


def half_of_dev(given: Namespace) -> Path:
    """Every second question: scoring them all would take as long as the training."""
    path: Path = given.output_dir / "hotpotqa-dev-half.json"
    if not path.exists():
        questions = json.loads(gzip.decompress((given.data / "hotpotqa/dev.json.gz").read_bytes()))
        with output_stream(str(path)) as stream:
            json.dump(questions[::2], stream)
    return path


def run(given: Namespace, setting: str, size: int, seed: int) -> Scores:
    folder = given.output_dir / f"git-claims-{setting}-{size}-{seed}"
    precision = ["--bf16"] if given.bf16 else []
    flags = ["--config_overrides", SETTINGS[setting], "--max_train_samples", size, "--seed", seed, *precision]
    validation = trained(folder, "git-claims-cpu.yaml", "--train_file", given.data / "hotpotqa/train.json.gz", *flags)
    dev = evaluated(folder, "dev", half_of_dev(given), "--batch_size", 4, *precision)
    scores = {name: dev[name] for name in ("f1", "sp_f1", "joint_em", "joint_f1")}
    return scores | {"validation_joint_f1": validation["joint_f1"]}


def plot_sizes(table: Mapping[str, Summary], path: Path) -> None:
    figure = Figure(figsize=(8, 3), layout="constrained")
    for axes, score, title in zip(figure.subplots(1, 2), ("joint_em", "joint_f1"), ("EM", "F1"), strict=True):
        for setting, label, style in [("git", "GIT", "o-"), ("module", "Graph module", "s--")]:
            points = [table[f"{setting}-{size}"][score] for size in SIZES]
            means, spreads = ([point[part] for point in points] for part in ("mean", "sd"))
            axes.errorbar(SIZES, means, spreads, fmt=style, capsize=3, label=label)
        axes.set(xticks=SIZES, xlabel="Training questions", ylabel=f"Joint {title} on dev")
    axes.legend()
    figure.savefig(path)


def main() -> None:
    given = parse(__doc__, TABLES)
    for name in given.tables:
        table = {
            f"{setting}-{size}": over_seeds(partial(run, given, setting, size), given.seeds)
            for setting, size in TABLES[name]
        }
        write_table(given.output_dir / f"git-{name}.json", table)
        if name == "sizes":
            plot_sizes(table, given.output_dir / "git-sizes.png")


if __name__ == "__main__":
    main()
