"""A command on 90,000 HotpotQA questions over the same on 9,000: the sample, repeated under new ids.

Memory is the largest resident size that any of its processes reaches. Time is counted without the start-up, which is
measured on ten questions and would otherwise flatter the ratio. `evaluate` and `predict` run a tiny model, so that the
data is most of their memory.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from runs import parser

COMMAND = [sys.executable, "-c", "import sys; from edgewise.workflows.cli import main; sys.exit(main())"]


TINY_MODEL = Path(__file__).parent.parent / "tests/released/v1/git/checkpoint"
FLAGS = {
    "build": ["--method", "git", "--output_dir", "built"],
    "evaluate": [str(TINY_MODEL.resolve()), "--config_overrides", "use_gold_paragraphs=true"],
    "predict": [str(TINY_MODEL.resolve()), "--config_overrides", "use_gold_paragraphs=true", "--output", "out.json"],
}


def seconds_and_memory(sample: list[dict[str, Any]], count: int, command: list[str]) -> tuple[float, int]:
    with tempfile.TemporaryDirectory() as scratch:
        with Path(scratch, "questions.json").open("w") as stream:
            for number, question in enumerate(islice(cycle(sample), count)):
                stream.write(("," if number else "[") + json.dumps(question | {"_id": str(number)}))
            stream.write("]")
        start, environment = time.perf_counter(), os.environ | {"HF_DATASETS_CACHE": scratch}
        process = subprocess.Popen(
            [*COMMAND, *command, "questions.json"], cwd=scratch, env=environment, stdout=sys.stderr
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{command[0]} failed on {count} questions")
        return time.perf_counter() - start, usage.ru_maxrss


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--command", choices=FLAGS, default="build")
    flags.add_argument("--questions", type=int, default=90_000)
    flags.add_argument("--num_proc", default="2")
    given = flags.parse_args()
    sample = json.loads(gzip.decompress((given.data / "hotpotqa/train.json.gz").read_bytes()))
    if given.command != "build":  # The tiny model's window is too short for the longest questions.
        sample = [question for question in sample if len(question["question"]) <= 150]
    command = [given.command, *FLAGS[given.command], "--num_proc", given.num_proc]
    counts = 10, given.questions // 10, given.questions
    (start_up, _), (short, small), (long, large) = (seconds_and_memory(sample, count, command) for count in counts)
    ratios = {"time": round((long - start_up) / (short - start_up), 2), "memory": round(large / small, 2)}
    print(json.dumps({"command": given.command, "questions": given.questions, "seconds": round(long), **ratios}))


if __name__ == "__main__":
    main()
