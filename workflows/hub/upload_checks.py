"""What an upload must pass before it is sent: it gives nothing away, and it loads for someone without edgewise."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import UsageError

# Scripts for `check_loads`. Each takes the upload's folder or script as its first argument.
LOAD_MODEL = """
import json, sys
from transformers import AutoModel, AutoProcessor, pipeline
model, report = AutoModel.from_pretrained(sys.argv[1], trust_remote_code=True, output_loading_info=True)
if report["missing_keys"] or report["unexpected_keys"]:
    sys.exit("the weights do not fit the config")
processor = AutoProcessor.from_pretrained(sys.argv[1], trust_remote_code=True)
pipeline(model.config.task, model=sys.argv[1], trust_remote_code=True)(json.loads(sys.argv[2]))
"""
LOAD_DATASET = """
import sys, datasets
for split in datasets.load_dataset(sys.argv[1], streaming=True).values():
    if not all(all(batch["format_version"]) for batch in split.iter(1000)):
        sys.exit("a row has no format_version")
"""
LOAD_METRIC = "import sys, evaluate; evaluate.load(sys.argv[1])"

_HUB_TOKEN = r"\bhf_[A-Za-z0-9]{30,}"
_MIN_TOKEN_LENGTH = 21  # A shorter one may stand in a file by chance.
_NOT_SEARCHED = (".safetensors", ".parquet", "tokenizer.json")  # Weights, data and vocabularies are meant to be shared.
_EXCEPTION_LINE = re.compile(r"^[\w.]*(?:Error|Exception)\b.*", re.MULTILINE)


def check_nothing_private(folder: Path, files: Iterable[str], source: Path, token: str | None) -> None:
    """Refuse a text file that holds an access token or a path of this machine.

    Args:
        folder: Where the upload was gathered.
        files: Its files, relative to that.
        source: The user's folder, which messages name.
        token: The one in use, which is searched for whatever its form.
    """
    patterns = [("an access token", _HUB_TOKEN)]
    if token and len(token) >= _MIN_TOKEN_LENGTH:
        patterns.append(("an access token", re.escape(token)))
    for local_folder in (source.resolve(), Path.cwd(), Path.home()):
        is_root = local_folder.parent == local_folder
        if not is_root:
            patterns.append(("a local path", rf"(?<![\w.]){re.escape(str(local_folder))}\b"))

    for name in files:
        if name.endswith(_NOT_SEARCHED):
            continue
        text = (folder / name).read_text("utf-8", errors="replace")
        for what, pattern in patterns:
            match = re.search(pattern, text)
            if match:
                line_number = text.count("\n", 0, match.start()) + 1
                raise UsageError(f"{source / name}, line {line_number}: this holds {what}; remove it and push again")


def check_loads(script_and_arguments: Sequence[str], source: Path) -> None:
    """Run a loading script as on a stranger's machine: offline, with empty caches, and without importing edgewise."""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {
            "HF_HUB_OFFLINE": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "PYTHONDONTWRITEBYTECODE": "1",
            "HF_MODULES_CACHE": cache,
            "HF_DATASETS_CACHE": cache,
        }
        command = [sys.executable, "-c", *script_and_arguments]
        process = subprocess.run(command, env=environment, cwd=cache, capture_output=True, text=True)
    if process.returncode == 0:
        return
    causes = _EXCEPTION_LINE.findall(process.stderr) or process.stderr.strip().splitlines()
    cause = causes[-1] if causes else f"status {process.returncode}"
    raise UsageError(f"{source}: nothing was sent, since it does not load in a fresh process: {cause}")
