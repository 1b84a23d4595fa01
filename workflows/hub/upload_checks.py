"""The two checks of an upload: it loads for someone without edgewise, and holds no access token or local path."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

import pyarrow
from pyarrow.parquet import ParquetFile
from safetensors import SafetensorError, safe_open

from ..errors import UsageError, first_line

# Scripts for `check_loads`. Each takes the upload's folder or script as its first argument.
LOAD_MODEL = """
import json, runpy, sys
from transformers import AutoModel, AutoProcessor
model, report = AutoModel.from_pretrained(sys.argv[1], trust_remote_code=True, output_loading_info=True)
if report["missing_keys"] or report["unexpected_keys"]:
    sys.exit("the weights do not fit the config")
del model
AutoProcessor.from_pretrained(sys.argv[1], trust_remote_code=True)
handler = runpy.run_path(sys.argv[2])["EndpointHandler"](sys.argv[1])
json.dumps(handler({"inputs": json.loads(sys.argv[3])}))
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
# PyArrow's reading threads now and then abort Python's shutdown (apache/arrow 45214), which says nothing of the upload.
_WITHOUT_SHUTDOWN = "\nimport os; os._exit(0)"
_EXCEPTION_LINE = re.compile(r"^[\w.]*(?:Error|Exception)\b.*", re.MULTILINE)

# What a match is called, and how it is found.
Secrets = list[tuple[str, re.Pattern[str]]]

_HUB_TOKEN = re.compile(r"hf_[A-Za-z0-9]{30,}")
_MIN_TOKEN_LENGTH = 21  # A shorter one may stand in a file by chance.
_SEPARATOR = r"[\\/]{1,4}"  # JSON doubles a backslash, and JSON within JSON doubles it again.
# The separator that starts a path. It follows no word, unless that is JSON's way to write a line end or a tab.
_ROOT = r"[\\/](?:(?<![\w.].)|(?<=\\[nrt].))"
# The `origin` of a built paragraph that names a file by its whole path, wherever the rows were built.
_ORIGIN_PATH = re.compile(r'"(?:(?:source|id)": ?"(?:/[^/"]+/|[A-Za-z]:[\\/]|\\\\\\\\)|(?:source|id|url)": ?"file:/)')
_ROWS_AT_ONCE = 256


def check_loads(script_and_arguments: Sequence[str], name: str) -> None:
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
        command = [sys.executable, "-c", _WITHOUT_EDGEWISE + script + _WITHOUT_SHUTDOWN, *arguments]
        process = subprocess.run(command, env=environment, cwd=cache, capture_output=True, text=True)
    if process.returncode == 0:
        return
    causes = _EXCEPTION_LINE.findall(process.stderr) or process.stderr.strip().splitlines()
    cause = causes[-1] if causes else f"status {process.returncode}"
    raise UsageError(f"{name}: nothing was sent, since it does not load in a fresh process without edgewise: {cause}")


def check_nothing_private(path: Path, place: str, secrets: Secrets) -> None:
    """Refuse a file that holds one of the secrets in any of its text. `place` is what the message calls the file."""
    try:
        finding = next(_findings_in(path, secrets), None)
    except (pyarrow.ArrowException, OSError) as error:
        raise UsageError(f"{place}: nothing was sent, since it is damaged: {first_line(error)}") from None
    if finding:
        position, what = finding
        raise UsageError(f"{place}, {position}: this holds {what}; remove it and push again")


def secrets_of(source: Path | None, token: str | None) -> Secrets:
    """What must not leave this machine.

    Args:
        source: The folder that the upload was gathered from, whose path counts as a local one.
        token: The token in use, which is searched for whatever its form.
    """
    secrets = [("an access token", _HUB_TOKEN), ("a local path", _ORIGIN_PATH)]
    if token and len(token) >= _MIN_TOKEN_LENGTH:
        secrets.append(("an access token", re.compile(re.escape(token), re.IGNORECASE)))
    local_folders = {Path.cwd(), Path.home()}
    if source is not None:
        local_folders.add(source.resolve())
        if len(source.resolve().parent.parts) > 2:  # One such as /tmp is too common in text.
            local_folders.add(source.resolve().parent)
    for folder in local_folders:
        is_root = folder.parent == folder
        if not is_root:
            secrets.append(("a local path", path_pattern(folder)))
    return secrets


def path_pattern(folder: PurePath) -> re.Pattern[str]:
    """Matches the folder's path as it is typed or as JSON writes it, with either kind of slash."""
    spellings = []
    for part in folder.parts[1:]:
        spellings.append(f"(?:{re.escape(part)}|{re.escape(json.dumps(part)[1:-1])})")
    # A folder such as /data is also a piece in many vocabularies, so it counts only with something in it.
    ending = r"(?!\w)" if len(spellings) > 1 else rf"{_SEPARATOR}\w"
    return re.compile(_ROOT + _SEPARATOR.join(spellings) + ending, re.IGNORECASE if folder.drive else re.NOFLAG)


def _findings_in(path: Path, secrets: Secrets) -> Iterator[tuple[str, str]]:
    """The place and the kind of each secret in a file."""
    if path.suffix == ".parquet":
        yield from _findings_in_table(path, secrets)
    elif path.suffix == ".safetensors":
        for what, _ in _matches(_weights_header(path), secrets):
            yield "header", what
    else:
        text = path.read_text("utf-8", errors="replace")
        for what, start in _matches(text, secrets):
            line_number = text.count("\n", 0, start) + 1
            yield f"line {line_number}", what


def _findings_in_table(path: Path, secrets: Secrets) -> Iterator[tuple[str, str]]:
    """A batch's column is searched as one text. Only after a match are its rows searched apart."""
    with ParquetFile(path) as table:
        header = table.schema_arrow.to_string(truncate_metadata=False) + str(table.metadata.metadata)
        for what, _ in _matches(header, secrets):
            yield "header", what
        num_earlier_rows = 0
        for batch in table.iter_batches(_ROWS_AT_ONCE):
            for name, column in zip(batch.column_names, batch.columns, strict=True):
                if not _matches(_text_of(column), secrets):
                    continue
                for index in range(len(column)):
                    for what, _ in _matches(_text_of(column.slice(index, 1)), secrets):
                        yield f"row {num_earlier_rows + index + 1}, column {name!r}", what
            num_earlier_rows += len(batch)


def _matches(text: str, secrets: Secrets) -> list[tuple[str, int]]:
    """The kind of each secret in the text, and where it first starts."""
    return [(what, match.start()) for what, pattern in secrets if (match := pattern.search(text))]


def _text_of(values: pyarrow.Array) -> str:
    """All the strings and bytes in a column, however deeply they are nested, a line each."""
    if pyarrow.types.is_primitive(values.type):
        return ""
    if pyarrow.types.is_struct(values.type):
        return "\n".join(map(_text_of, values.flatten()))
    if pyarrow.types.is_list(values.type):
        return _text_of(values.flatten())
    return "\n".join(map(str, values.to_pylist()))


def _weights_header(path: Path) -> str:
    try:
        with safe_open(path, framework="numpy") as weights:
            return json.dumps([weights.metadata(), weights.keys()])
    except SafetensorError:  # The check that the upload loads refuses it.
        return ""
