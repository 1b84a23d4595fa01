"""The files of the public data sets that several benchmarks read."""

import gzip
import json
from argparse import Namespace
from pathlib import Path
from typing import Any


def read_json(path: Path) -> Any:
    return json.loads(gzip.decompress(path.read_bytes()))


def babi_files(data: Path, task: int) -> tuple[Path, Path]:
    """The training file and the test file of a bAbI task."""
    train_file = next(data.glob(f"babi/qa{task}_*_train.txt"))
    test_file = next(data.glob(f"babi/qa{task}_*_test.txt"))
    return train_file, test_file


def hotpotqa_dev(data: Path) -> list[dict[str, Any]]:
    return list(read_json(data / "hotpotqa/dev.json.gz"))


def dev_sample(args: Namespace, step: int, limit: int | None = None) -> Path:
    """A file of one in every `step` of HotpotQA's dev questions, and at most `limit` of them."""
    questions = hotpotqa_dev(args.data)[::step][:limit]
    path: Path = args.output_dir / f"hotpotqa-dev-{len(questions)}-one-in-{step}.json"
    args.output_dir.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(questions), encoding="utf-8")
    return path
