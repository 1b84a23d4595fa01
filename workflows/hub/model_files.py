"""Which of a folder's files are a model's, as against those that a user keeps beside it, and how to replace them."""

import json
import shutil
from pathlib import Path

from transformers.utils import ADAPTER_CONFIG_NAME, ADAPTER_SAFE_WEIGHTS_NAME

from edgewise.modeling.common.checkpoints.code import code_files
from edgewise.modeling.common.checkpoints.saving import THIN_WEIGHTS_NAME
from edgewise.modeling.text.linker.weights import LINKER_WEIGHTS_NAME

from ..outputs import SCRATCH_PREFIX, flush_to_disk

CONFIG_FILE = "config.json"
SCORES_FILE = "validation_scores.json"
WEIGHT_FILES = ("model.safetensors", "model-[0-9]*-of-[0-9]*.safetensors", "model.safetensors.index.json")
# With its code, all that it takes to run a checkpoint. A processor's further tokenizers have a folder each.
CHECKPOINT_FILES = (
    CONFIG_FILE,
    "processor_config.json",
    *WEIGHT_FILES,
    LINKER_WEIGHTS_NAME,
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "*_tokenizer/tokenizer.json",
    "*_tokenizer/tokenizer_config.json",
    "*_tokenizer/special_tokens_map.json",
)
ADAPTER_FILES = (ADAPTER_CONFIG_NAME, ADAPTER_SAFE_WEIGHTS_NAME)
# What else a saved model may have, which is never sent.
_OTHER_FILES = (
    SCORES_FILE,
    THIN_WEIGHTS_NAME,
    *ADAPTER_FILES,
    "chat_template.jinja",
    "*_tokenizer/chat_template.jinja",
)
_NEW_MODEL_FOLDER = f"{SCRATCH_PREFIX}new-model"


def model_files(folder: Path) -> list[Path]:
    """The files of the transformers model in a folder, without its card. There are none without a model's config."""
    try:
        settings = json.loads((folder / CONFIG_FILE).read_bytes())
    except (OSError, ValueError):
        return []
    if not isinstance(settings, dict) or "model_type" not in settings:
        return []
    files: list[Path] = []
    for pattern in (*CHECKPOINT_FILES, *_OTHER_FILES, *code_files(folder, missing_ok=True)):
        files.extend(folder.glob(pattern))
    return files


def replace_model(folder: Path, staged: Path) -> None:
    """Move a whole saved model into a folder, in place of the one there. The caller holds the folder's lock.

    Up to the first step, which is one rename, the folder holds the earlier model. From then on it holds all of the
    new one, and if this process is killed, `finish_replacing` does the rest.
    """
    for path in _files_in(staged):
        flush_to_disk(path)
    staged.rename(folder / _NEW_MODEL_FOLDER)
    try:
        finish_replacing(folder)
    except KeyboardInterrupt:
        finish_replacing(folder)
        raise


def is_being_replaced(folder: Path) -> bool:
    return (folder / _NEW_MODEL_FOLDER).is_dir()


def finish_replacing(folder: Path) -> None:
    """The config goes first and comes last, so that a mixture of two models never loads."""
    new_model = folder / _NEW_MODEL_FOLDER
    new_config = new_model / CONFIG_FILE
    if new_config.exists():
        earlier_files = model_files(folder)
        (folder / CONFIG_FILE).unlink(missing_ok=True)
        for path in earlier_files:
            if path.suffix != ".py":  # The code may be a user's own subclass, and does no harm where it is.
                path.unlink(missing_ok=True)
        for path in sorted(_files_in(new_model), key=lambda path: path == new_config):
            target = folder / path.relative_to(new_model)
            target.parent.mkdir(exist_ok=True)
            path.replace(target)
    shutil.rmtree(new_model, ignore_errors=True)


def _files_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]
