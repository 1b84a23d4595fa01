"""The check that an upload loads for someone without edgewise."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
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

# Python refuses to import a module that is marked so, wherever it is installed.
_WITHOUT_EDGEWISE = "import sys; sys.modules['edgewise'] = None\n"
_EXCEPTION_LINE = re.compile(r"^[\w.]*(?:Error|Exception)\b.*", re.MULTILINE)


def check_loads(script_and_arguments: Sequence[str], source: Path) -> None:
    """Run a loading script as on a stranger's machine: offline, with no cached code, and without edgewise."""
    script, *arguments = script_and_arguments
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {
            "HF_HUB_OFFLINE": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "PYTHONDONTWRITEBYTECODE": "1",
            "HF_MODULES_CACHE": cache,
            "HF_DATASETS_CACHE": cache,
        }
        command = [sys.executable, "-c", _WITHOUT_EDGEWISE + script, *arguments]
        process = subprocess.run(command, env=environment, cwd=cache, capture_output=True, text=True)
    if process.returncode == 0:
        return
    causes = _EXCEPTION_LINE.findall(process.stderr) or process.stderr.strip().splitlines()
    cause = causes[-1] if causes else f"status {process.returncode}"
    raise UsageError(f"{source}: nothing was sent, since it does not load in a fresh process without edgewise: {cause}")
