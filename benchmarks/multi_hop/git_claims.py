"""The GIT paper's claim that with little data a graph in the attention beats a graph module, on gold paragraphs.

Each run is `edgewise train git-claims-cpu`, with the frozen layers computed once for all runs. Seeds change the new
weights and the order of the examples, not which examples are used. A run that has finished is not repeated.
"""

import json
import sys
import tempfile
import time
from argparse import Namespace
from contextlib import redirect_stdout
from functools import partial

from benchmarks.data_files import dev_sample
from benchmarks.multi_hop.frozen_states import share_frozen_layers
from benchmarks.runs import Scores, over_seeds, parser, print_row, write_table
from edgewise.workflows.commands.train import parse_flags
from edgewise.workflows.training.job import make_job
from edgewise.workflows.training.run import make_trainer
from edgewise.workflows.training.run_folder import open_run_folder

GRAPHS = {name: f"graph={name}" for name in ("none", "module", "git", "both")}
BUILDERS = {name: f"graph=git,graph_builder={name}" for name in ("dfgn", "hgn")}
SCORES = ("f1", "sp_em", "sp_f1", "joint_em", "joint_f1", "loss")


def train_and_score(args: Namespace, overrides: str, seed: int) -> Scores:
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        flags = {
            "train_file": args.data / "hotpotqa/train.json.gz",
            "max_train_samples": args.questions,
            "validation_file": dev_sample(args, args.dev_step),
            "config_overrides": overrides,
            "seed": seed,
            "bf16": args.bf16,
            "output_dir": folder,
        }
        job = make_job(parse_flags(["git-claims-cpu", *(f"--{name}={value}" for name, value in flags.items())]))
        with open_run_folder(job) as run_folder:
            trainer = make_trainer(job, run_folder=run_folder)
            share_frozen_layers(trainer.model.git)
            trainer.train()
            scores = trainer.validation_scores()
    return {name: scores[name] for name in SCORES}


def run_once(args: Namespace, name: str, seed: int) -> Scores:
    file = args.output_dir / f"git-{args.questions}-{args.dev_step}-{name}-{seed}.json"
    if not file.exists():
        start = time.process_time()
        scores = train_and_score(args, (GRAPHS | BUILDERS)[name], seed)
        file.write_text(json.dumps(scores), encoding="utf-8")
        print_row({"run": name, "seed": seed, **scores, "cpu_seconds": round(time.process_time() - start)})
    return dict(json.loads(file.read_text(encoding="utf-8")))


def main() -> None:
    flags = parser(__doc__, bf16=True, seeds=True)
    flags.add_argument("--questions", type=int, default=226, help="to train on; the paper's least is 904")
    flags.add_argument("--dev_step", type=int, default=6, help="to score, take one question in so many")
    args = flags.parse_args()

    for seed in range(args.seeds):  # In this order, a stopped command leaves runs that can be compared.
        for name in GRAPHS:
            run_once(args, name, seed)

    table: dict[str, object] = {}
    for name in GRAPHS:
        table[name] = over_seeds(partial(run_once, args, name), args.seeds)
    for name in BUILDERS:
        table[name] = run_once(args, name, seed=0)
    write_table(args.output_dir / "git-claims.json", table)


if __name__ == "__main__":
    main()
