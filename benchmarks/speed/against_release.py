"""The ready-made readers' CPU time beside an earlier release's, both with default settings, on one thread.

`--baseline` is the Python of an installation of that release. The two take turns, each in a process of its own, and a
first example warms each up. Then one `ask` with ten questions is timed against ten commands, from start to exit.
"""

import gzip
import json
import statistics
import sys
from pathlib import Path
from typing import Any

from benchmarks.data_files import hotpotqa_dev
from benchmarks.multi_hop.ask_handbook import unpacked
from benchmarks.runs import parser, print_row
from benchmarks.timing import run_program

NUM_ASKED = 10
TIME_A_PIPELINE = """
import json, sys, time
import edgewise.modeling
from transformers import pipeline

read = pipeline(sys.argv[1], device="cpu")
first, *examples = json.load(sys.stdin)
read(first)
start = time.process_time()
for example in examples:
    read(example)
print((time.process_time() - start) / len(examples))
"""


def examples_by_task(data: Path, size: int) -> dict[str, list[dict[str, Any]]]:
    """The last of each file, since the first were profiled."""
    questions = [{"question": row["question"], "context": row["context"]} for row in hotpotqa_dev(data)[-size:]]
    rows = map(json.loads, (data / "prose-beliefs/dev.jsonl").read_text("utf-8").splitlines()[-size:])
    stories = [{"story": row["story"], "propositions": row["propositions"]} for row in rows]
    gaps = []
    for line in gzip.decompress((data / "lambada/lambada_test.jsonl.gz").read_bytes()).splitlines()[-size:]:
        context, _, last_sentence = json.loads(line)["text"].rpartition(". ")
        gaps += [{"context": f"{context}.", "query": f"{last_sentence.rpartition(' ')[0]} ___"}] if context else []
    return {"multi-hop-qa": questions, "belief-tracking": stories, "belief-tracking-fast": stories, "cloze": gaps}


def time_many_questions(data: Path, folder: Path) -> dict[str, float]:
    lines = (data / "handbook/questions.jsonl").read_text("utf-8").splitlines()[:NUM_ASKED]
    questions = [json.loads(line)["question"] for line in lines]
    ask = [sys.executable, "-m", "edgewise.workflows", "ask", unpacked(data / "handbook/pages.tar.gz", folder)]
    run_program([*ask, "--question", questions[0]])  # This makes the index.
    together, _ = run_program(ask, stdin="\n".join(questions))
    apart = sum(run_program([*ask, "--question", question])[0] for question in questions)
    return {"one ask": round(together, 1), "a command each": round(apart, 1), "ratio": round(together / apart, 2)}


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--baseline", required=True, metavar="PYTHON")
    flags.add_argument("--examples", type=int, default=12)
    flags.add_argument("--rounds", type=int, default=2)
    args = flags.parse_args()

    for task, examples in examples_by_task(args.data, args.examples + 1).items():
        seconds: dict[str, list[float]] = {args.baseline: [], sys.executable: []}
        for python in [*seconds] * args.rounds:
            _, output = run_program([python, "-c", TIME_A_PIPELINE, task], json.dumps(examples))
            seconds[python].append(float(output))
        release, ours = map(statistics.mean, seconds.values())
        print_row(
            {"task": task, "release": round(release, 3), "ours": round(ours, 3), "ratio": round(ours / release, 2)}
        )
    print_row({"questions": NUM_ASKED} | time_many_questions(args.data, args.output_dir / "ask-handbook"))


if __name__ == "__main__":
    main()
