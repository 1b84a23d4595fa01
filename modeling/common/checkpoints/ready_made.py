"""Where the ready-made readers are, and how a pipeline's name comes to stand for one."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path

from transformers.utils import CONFIG_NAME

from ..errors import InputError

READY_MADE_FOLDER = Path(__file__).parents[2] / "ready_made"

# Filled when edgewise.modeling is imported. It stays empty in a checkpoint's remote code, which has no such readers.
_TASKS: set[str] = set()


def ready_made_path(name: str) -> str:
    """The folder of a ready-made reader, which `AutoModel`, `AutoProcessor` and `AutoConfig` load.

    Args:
        name: `"multi-hop-qa"`, `"belief-tracking"`, `"belief-tracking-fast"` or `"cloze"`.

    Example:
        >>> from transformers import AutoConfig
        >>> AutoConfig.from_pretrained(ready_made_path("cloze")).backbone_name_or_path
        'FacebookAI/roberta-base'
    """
    if name not in _TASKS:
        raise InputError(f"there is no ready-made reader {name!r}; they are {', '.join(sorted(_TASKS))}")
    folder = READY_MADE_FOLDER / name
    if not (folder / CONFIG_NAME).is_file():
        raise InputError(
            f"{name} has no ready-made reader: train one with `edgewise train`, and give its folder as the model"
        )
    return str(folder)


def resolve_checkpoint(name_or_path: str | os.PathLike[str]) -> str:
    """The ready-made reader's folder for a pipeline's name, and any other name as it is.

    A checkpoint of the user's in a folder of that name comes first.
    """
    name = os.fspath(name_or_path)
    if name not in _TASKS or Path(name, CONFIG_NAME).is_file():
        return name
    return ready_made_path(name)


def is_ready_made(checkpoint: str) -> bool:
    """Whether a checkpoint's name or folder is that of a reader in this package."""
    return Path(resolve_checkpoint(checkpoint)).resolve().parent == READY_MADE_FOLDER.resolve()


class DefaultModel:
    """The pair (model, revision) that transformers unpacks when `pipeline(task)` is given no model.

    It is looked up only then, so that a task without a ready-made reader can say so.
    """

    def __init__(self, task: str) -> None:
        self.task = task
        _TASKS.add(task)

    def __iter__(self) -> Iterator[str]:
        return iter((ready_made_path(self.task), "main"))


def is_not_about_a_default_reader(record: logging.LogRecord) -> bool:
    """A filter for transformers' advice to pin a default model's revision. Ours pins its backbones itself."""
    return not record.getMessage().startswith(f"No model was supplied, defaulted to {READY_MADE_FOLDER}")
