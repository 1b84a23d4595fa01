"""What goes up to the Hub for a checkpoint, a built dataset or a metric: chosen files, checked in a fresh process."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from transformers.dynamic_module_utils import get_relative_import_files

from ..errors import UsageError, loading
from ..methods.registry import method_of
from .cards import metric_card, model_card, with_repository

_TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
_CHECKPOINT_FILES = (
    *("README.md", "config.json", "processor_config.json", "model*.safetensors", "model.safetensors.index.json"),
    *(f"{folder}{name}" for folder in ("", "selector_tokenizer/") for name in _TOKENIZER_FILES),
)
# Each is run where edgewise is not imported, as on a stranger's machine.
_LOAD_MODEL = """
import json, sys
from transformers import AutoModel, AutoProcessor, pipeline
model, report = AutoModel.from_pretrained(sys.argv[1], trust_remote_code=True, output_loading_info=True)
if report["missing_keys"] or report["unexpected_keys"]:
    sys.exit("the weights do not fit the config")
processor = AutoProcessor.from_pretrained(sys.argv[1], trust_remote_code=True)
pipeline(model.config.task, model=sys.argv[1], trust_remote_code=True)(json.loads(sys.argv[2]))
"""
_LOAD_DATASET = """
import sys, datasets
for split in datasets.load_dataset(sys.argv[1], streaming=True).values():
    if not all(all(batch["format_version"]) for batch in split.iter(1000)):
        sys.exit("a row has no format_version")
"""
_LOAD_METRIC = "import sys, evaluate; evaluate.load(sys.argv[1])"


class Parcel(NamedTuple):
    repo_type: str
    folder: Path

    @property
    def files(self) -> list[str]:
        return sorted(path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*") if path.is_file())


def pack(source: Path, repo_id: str, scratch: Path, token: str | None) -> Parcel:
    """Gather the files in `scratch`, and refuse them unless they load and give nothing away."""
    if not source.is_dir():
        raise UsageError(f"{source}: no such folder")
    script = source / f"{source.resolve().name}.py"
    if (source / "config.json").exists():
        parcel, check = (
            Parcel("model", scratch),
            [_LOAD_MODEL, str(scratch), _pack_checkpoint(source, repo_id, scratch)],
        )
    elif any(source.glob("*.parquet")):
        _gather(source, ["README.md", "*.parquet"], scratch)
        parcel, check = Parcel("dataset", scratch), [_LOAD_DATASET, str(scratch)]
    elif script.exists():
        parcel, check = Parcel("space", scratch), [_LOAD_METRIC, str(_pack_metric(script, repo_id, scratch))]
    else:
        raise UsageError(f"{source}: expected a checkpoint, a dataset from edgewise build, or a metric's folder")
    _check_private_details(parcel, source, token)
    _check_loads(check, source)
    return parcel


def _gather(source: Path, patterns: Iterable[str], scratch: Path) -> None:
    for path in (path for pattern in patterns for path in source.glob(pattern)):
        target = scratch / path.relative_to(source)
        target.parent.mkdir(exist_ok=True)
        shutil.copyfile(path, target)


def _pack_checkpoint(source: Path, repo_id: str, scratch: Path) -> str:
    """Returns an example for the pipeline, as JSON."""
    if not (method := method_of(str(source))):
        raise UsageError(f"{source}: this is not an edgewise checkpoint")
    with loading(str(source)):
        _gather(source, [*_CHECKPOINT_FILES, *_code_files(source)], scratch)
    card = scratch / "README.md"
    with loading(str(source)):
        text = (
            card.read_text("utf-8")
            if card.exists()
            else str(model_card(method, method.config_class.from_pretrained(source)))
        )
    card.write_text(with_repository(text, repo_id), "utf-8")
    return json.dumps(method.card.example)


def _code_files(checkpoint: Path) -> set[str]:
    """The files that the checkpoint's own configs name, and all that those import, whichever release saved them."""
    names = set()
    for settings_file in ("config.json", "processor_config.json"):
        settings = json.loads((checkpoint / settings_file).read_text("utf-8"))
        for reference in settings.get("auto_map", {}).values():
            module_file = checkpoint / f"{reference.partition('.')[0]}.py"
            names.add(module_file.name)
            names.update(Path(imported).name for imported in get_relative_import_files(module_file))
    return names


def _pack_metric(script: Path, repo_id: str, scratch: Path) -> Path:
    """evaluate.load looks for a script with the Space's own name."""
    _gather(script.parent, ["[!_]*.py"], scratch)
    renamed = scratch / f"{repo_id.rpartition('/')[2]}.py"
    if renamed.exists() and renamed.name != script.name:
        raise UsageError(f"{repo_id}: the metric has another file called {renamed.name}; choose another name")
    (scratch / script.name).rename(renamed)
    card, page = metric_card(renamed.read_text("utf-8"), repo_id)
    card.save(scratch / "README.md")
    (scratch / "index.html").write_text(page, "utf-8")
    return renamed


def _check_private_details(parcel: Parcel, source: Path, token: str | None) -> None:
    folders = {source.resolve(), Path.cwd(), Path.home()}
    paths = "|".join(rf"(?<![\w.]){re.escape(str(folder))}\b" for folder in folders if folder.parent != folder)
    secrets = {
        "an access token": "|".join(
            [r"\bhf_[A-Za-z0-9]{30,}", *([re.escape(token)] if token and len(token) > 20 else [])]
        ),
        "a local path": paths,
    }
    for name in parcel.files:
        if not name.endswith((".safetensors", ".parquet", "tokenizer.json")):
            text = (parcel.folder / name).read_text("utf-8", errors="replace")
            for what, pattern in secrets.items():
                if found := re.search(pattern, text):
                    line = text.count("\n", 0, found.start()) + 1
                    raise UsageError(f"{source / name}, line {line}: this holds {what}; remove it and push again")


def _check_loads(check: list[str], source: Path) -> None:
    with tempfile.TemporaryDirectory() as cache:
        offline = {"HF_HUB_OFFLINE": "1", "HF_UPDATE_DOWNLOAD_COUNTS": "0", "PYTHONDONTWRITEBYTECODE": "1"}
        environment = os.environ | offline | {"HF_MODULES_CACHE": cache, "HF_DATASETS_CACHE": cache}
        done = subprocess.run(
            [sys.executable, "-c", *check], env=environment, cwd=cache, capture_output=True, text=True
        )
    if done.returncode:
        errors = re.findall(r"^[\w.]*(?:Error|Exception)\b.*", done.stderr, re.MULTILINE)
        cause = (errors or done.stderr.strip().splitlines() or [f"status {done.returncode}"])[-1]
        raise UsageError(f"{source}: nothing was sent, since it does not load in a fresh process: {cause}")
