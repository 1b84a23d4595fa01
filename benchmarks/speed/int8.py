"""The CPU time of `edgewise evaluate` on HotpotQA, from process start to exit, with and without `--int8`.

`--baseline` is the `edgewise` program of another installation, such as an earlier release. Each command gets one thread
and an empty cache of datasets. Joint F1 is also compared on a larger sample, since on 60 questions one changed answer
moves it by 0.017.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Sequence

from benchmarks.data_files import dev_sample
from benchmarks.runs import parser, print_row

EDGEWISE = [sys.executable, "-c", "import sys; from edgewise.workflows.cli import main; sys.exit(main())"]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def evaluate(program: Sequence[str], *words: object) -> dict[str, float]:
    command = [*program, "evaluate", *map(str, words), "--device", "cpu"]
    with tempfile.TemporaryDirectory() as cache:
        variables = os.environ | {"OMP_NUM_THREADS": "1", "HF_DATASETS_CACHE": cache}
        start = children_seconds()
        output = subprocess.run(command, env=variables, stdout=subprocess.PIPE, check=True).stdout
        seconds = children_seconds() - start
    scores = json.loads(output)
    return {"questions": scores["examples"], "seconds": round(seconds, 1), "joint_f1": round(scores["joint_f1"], 4)}


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("checkpoint", help="a GIT checkpoint, or multi-hop-qa")
    flags.add_argument("--baseline", help="without it, times are relative to our own float32")
    flags.add_argument("--config_overrides", help="for our commands, such as settings that the baseline lacks")
    flags.add_argument("--questions", type=int, default=60, help="to time; 0 for none")
    flags.add_argument("--dev_step", type=int, default=8, help="to score, take one question in so many; 0 for none")
    args = flags.parse_args()
    overrides = ["--config_overrides", args.config_overrides] if args.config_overrides else []
    our_flags = {"float32": overrides, "int8": [*overrides, "--int8"]}

    if args.questions:
        file = dev_sample(args, step=1, limit=args.questions)
        runs = {"baseline": evaluate([args.baseline], args.checkpoint, file)} if args.baseline else {}
        for name, words in our_flags.items():
            runs[name] = evaluate(EDGEWISE, args.checkpoint, file, *words)
        first_run = next(iter(runs.values()))
        for name, run in runs.items():
            print_row({"run": name, **run, "ratio": round(run["seconds"] / first_run["seconds"], 2)})

    if args.dev_step:
        file = dev_sample(args, args.dev_step)
        for name, words in our_flags.items():
            print_row({"run": name, **evaluate(EDGEWISE, args.checkpoint, file, *words)})


if __name__ == "__main__":
    main()
