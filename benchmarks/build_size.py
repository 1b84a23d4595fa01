"""`edgewise build` on 90,000 HotpotQA questions over the same on 9,000: the sample, repeated under new ids.

Memory is the largest resident size that any of its processes reaches. Time is counted without the start-up, which is
measured on ten questions and would otherwise flatter the ratio.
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


def seconds_and_bytes(sample: list[dict[str, Any]], count: int, processes: int) -> tuple[float, int]:
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, "questions.json")
        with data.open("w") as stream:
            for number, question in enumerate(islice(cycle(sample), count)):
                stream.write(("," if number else "[") + json.dumps(question | {"_id": str(number)}))
            stream.write("]")
        flags = [
            "build",
            "--method",
            "git",
            str(data),
            "--output_dir",
            f"{scratch}/built",
            "--num_proc",
            str(processes),
        ]
        start = time.perf_counter()
        process = subprocess.Popen(
            [*COMMAND, *flags], env=os.environ | {"HF_DATASETS_CACHE": scratch}, stdout=sys.stderr
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"the build of {count} questions failed")
        return time.perf_counter() - start, usage.ru_maxrss


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--num_proc", type=int, default=2)
    given = flags.parse_args()
    sample = json.loads(gzip.decompress((given.data / "hotpotqa/train.json.gz").read_bytes()))
    (start_up, _), (short, small), (long, large) = (
        seconds_and_bytes(sample, n, given.num_proc) for n in (10, 9000, 90_000)
    )
    ratios = {"time": round((long - start_up) / (short - start_up), 2), "memory": round(large / small, 2)}
    print(json.dumps({"seconds for 90,000": round(long), **ratios}))


if __name__ == "__main__":
    main()
